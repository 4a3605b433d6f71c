"""Exact arithmetic on integer matrices: int64 where a bound rules out overflow, Python integers elsewhere."""

import math
import operator
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Row = Sequence[int]

# Arrays of any shape, by what they hold.
Matrix = NDArray[Any]  # exact integers: int64 where they fit, and Python's integers elsewhere
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

SMALL = 2**62  # two numbers below this can be added in int64

BLOCK_CELLS = 2**18  # 2 MB of floats, which stay in the cache
HASHED_ROWS = 64  # up to here a dict finds repeated rows sooner than numpy does


class Optimum(NamedTuple):
    """A least value and a point that attains it.

    A linear program adds its proof: cost - value * weight - (multipliers / scale) @ rows >= 0.
    """

    value: Fraction
    point: Row
    multipliers: Row = ()
    scale: int = 1


def dot(first: Row, second: Row) -> int:
    return sum(map(operator.mul, first, second))


def masked(row: Row, inside: Row) -> list[int]:
    """The row on the outcomes marked with a one, and zero elsewhere."""
    return [x * flag for x, flag in zip(row, inside, strict=True)]


def coprime(row: Row) -> list[int]:
    """The row divided by its greatest common divisor."""
    divisor = math.gcd(*row)
    return list(row) if divisor <= 1 else [x // divisor for x in row]


def excess_over(ratio: Fraction, cost: Row, weight: Row) -> list[int]:
    """A positive multiple of cost - ratio * weight, which is negative just at the points with a smaller ratio."""
    top, bottom = ratio.as_integer_ratio()
    return [c * bottom - w * top for c, w in zip(cost, weight, strict=True)]


def integers(values: ArrayLike) -> Matrix:
    """An array of Python or numpy integers, in the narrowest form that holds it."""
    try:
        array = np.asarray(values, dtype=np.int64)
    except OverflowError:
        return np.asarray(values, dtype=object)
    return with_headroom(array, magnitude(array))


def matrix(rows: ArrayLike, size: int) -> Matrix:
    """An array of integers with `size` columns even if there are no rows."""
    return integers(rows).reshape(-1, size)


def magnitude(array: Matrix) -> int:
    """The largest absolute value."""
    return max(int(array.max()), -int(array.min())) if array.size else 0


def with_headroom(array: Matrix, bound: int) -> Matrix:
    """`array` in a type in which results up to `bound` are exact."""
    return array if bound < SMALL else array.astype(object, copy=False)


def _operands(first: Matrix, second: Matrix, terms: int) -> tuple[Matrix, Matrix]:
    """Both arrays, in a type in which a sum of `terms` products of their entries is exact."""
    wide = first.dtype == object or second.dtype == object
    bound = SMALL if wide else magnitude(first) * magnitude(second) * terms
    return with_headroom(first, bound), with_headroom(second, bound)


def product(first: Matrix, second: Matrix) -> Matrix:
    """The matrix product."""
    return np.asarray(np.dot(*_operands(first, second, first.shape[-1])))


def times(first: Matrix, second: Matrix, terms: int = 2) -> Matrix:
    """The entrywise product, with room to add up `terms` of them."""
    return np.asarray(np.multiply(*_operands(first, second, terms)))


def totals(rows: Matrix) -> Matrix:
    """The sum of each row."""
    return product(rows, np.ones(rows.shape[1], dtype=np.int64))


def scatter(places: Indices, amounts: Matrix, size: int) -> Matrix:
    """Add each amount to its place, along the first axis. The caller leaves room for the sums."""
    sums = np.zeros((size, *amounts.shape[1:]), dtype=amounts.dtype)
    np.add.at(sums, places, amounts)
    return sums


def primitive(rows: Matrix) -> Matrix:
    """Divide each row by its greatest common divisor."""
    if rows.dtype != object:
        return np.asarray(rows // np.maximum(np.gcd.reduce(rows, axis=1), 1)[:, None])
    divisors = np.fromiter(map(math.gcd, *rows.T.tolist()), dtype=object, count=len(rows))
    return integers(rows // np.where(divisors, divisors, 1)[:, None])


def distinct(rows: Matrix) -> Indices:
    """The index of the first copy of each row, in order."""
    if rows.dtype != object and len(rows) > HASHED_ROWS:
        # Hash each row by its product with random odd numbers, modulo 2^64.
        mixers = np.frombuffer(_noise(8 * rows.shape[1]), dtype=np.int64) | 1
        _, first, group = np.unique(rows @ mixers, return_index=True, return_inverse=True)
        # Equal rows hash alike; this shows that no others did.
        if len(first) == len(rows) or np.array_equal(rows[first[group]], rows):
            return np.sort(first)
    seen: dict[tuple[int, ...], int] = {}
    for index, row in enumerate(rows.tolist()):
        seen.setdefault(tuple(row), index)
    return np.fromiter(seen.values(), dtype=np.intp, count=len(seen))


def _noise(length: int) -> bytes:
    """Random bytes that are the same on every run."""
    return random.Random(0).randbytes(length)


def distinct_rays(rows: Matrix) -> Matrix:
    """The distinct primitive rows, without the zero row."""
    rows = primitive(rows[(rows != 0).any(axis=1)])
    return rows[distinct(rows)]


def in_order(points: Matrix) -> Matrix:
    """The points, sorted as their pmfs are."""
    sums = totals(points)
    # Distinct fractions with denominators up to s differ by 1/s^2 at least, so these floors keep their order.
    keys = times(points, integers([magnitude(sums) ** 2])) // sums[:, None]
    if keys.dtype != object:
        return points[np.lexsort(keys.T[::-1])]
    return points[sorted(range(len(points)), key=keys.tolist().__getitem__)]


def blocks(count: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices of `count` rows of `width` entries, each small enough for the cache and for a prompt Ctrl-C."""
    step = max(1, cells // max(width, 1))
    return (slice(start, start + step) for start in range(0, count, step))


def unit(rows: Matrix) -> Floats:
    """The rows in floats, scaled so that the absolute values in each add up to one."""
    try:
        floats = rows.astype(float) * 2.0**-64  # exact, and the sums cannot overflow
    except OverflowError:
        floats = (rows / np.maximum(abs(rows).max(axis=1, keepdims=True), 1)).astype(float)
    norms = abs(floats) @ np.ones(rows.shape[1])
    return np.asarray(floats / np.where(norms, norms, 1)[:, None])


def rounding_error(size: int) -> float:
    """A bound on the error of the float dot product of two `unit` rows.

    Let u = 2^-53. An entry of a unit row has a relative error of at most (size + 2) u, to first order:
    u from conversion, size u from the norm, u from the division. The dot product, in any order of
    summation, adds size u times the sum of |a_j b_j|, which is at most one. That makes (3 size + 4) u.
    Twice this covers the higher-order terms, underflow (below size 2^-1074), and the rounding of a
    threshold to which the bound is added.
    """
    return (3 * size + 4) * 2.0**-52


def signs(points: Matrix, floats: Floats, row: Matrix) -> Matrix:
    """The exact sign of `row` at each point; `floats` is `unit(points)`."""
    values = floats @ unit(row[None])[0]
    result = np.sign(values).astype(np.int8)
    # Floats decide, except within their rounding error of zero.
    unsure = np.flatnonzero(abs(values) <= rounding_error(len(row)))
    if len(unsure):
        result[unsure] = np.sign(product(points[unsure], row))
    return result
