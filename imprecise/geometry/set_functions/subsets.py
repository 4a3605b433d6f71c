"""Set functions. A set is a bit mask, and a table has one entry for each mask."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import Matrix, Row, integers, magnitude, scatter, with_headroom
from imprecise.support import check_subsets, track


def members(masks: Sequence[int], size: int) -> Matrix:
    """One boolean row for each mask."""
    if size < 63:
        data = np.array(masks, dtype="<i8").view(np.uint8).reshape(len(masks), 8)
    else:
        width = -(-size // 8)
        data = np.frombuffer(b"".join(m.to_bytes(width, "little") for m in masks), dtype=np.uint8).reshape(-1, width)
    return np.unpackbits(data, axis=1, count=size, bitorder="little").view(bool)


def masks_of(flags: Matrix) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(flags, axis=1, bitorder="little")]


def dense(masks: Row, weights: Row, size: int) -> Matrix:
    """The table of a sparse function, with room to add up all its entries."""
    check_subsets(size)
    return scatter(np.array(masks, dtype=np.intp), with_headroom(integers(weights), sum(map(abs, weights))), 2**size)


def sparse(table: Matrix) -> tuple[list[int], list[int]]:
    masks = np.flatnonzero(table)
    return masks.tolist(), table[masks].tolist()


def common_denominator(values: Sequence[Fraction]) -> tuple[list[int], int]:
    """A table of fractions over one denominator, unless that grows too long to hold."""
    scale = 1
    for bottom in {value.denominator for value in values}:
        scale = math.lcm(scale, bottom)
        check_subsets((len(values) - 1).bit_length(), scale.bit_length())
    return [value.numerator * (scale // value.denominator) for value in values], scale


def size_of(table: Matrix) -> int:
    return len(table).bit_length() - 1


def _butterfly(table: Matrix, operation: np.ufunc, supersets: bool) -> Matrix:
    for bit in track(range(size_of(table)), "Subset transform"):
        without, within = table.reshape(-1, 2, 2**bit).transpose(1, 0, 2)
        changed, other = (without, within) if supersets else (within, without)
        operation(changed, other, out=changed)
    return table


def zeta(table: Matrix, supersets: bool = False) -> Matrix:
    """Sum a table from `dense` over the subsets of each set, or over its supersets, in place."""
    return _butterfly(table, np.add, supersets)


def mobius(table: Matrix, supersets: bool = False) -> Matrix:
    """The inverse of `zeta`."""
    return _butterfly(with_headroom(table, magnitude(table) * len(table)).copy(), np.subtract, supersets)


def additive(values: Row) -> Matrix:
    """The table of sums of the values."""
    return zeta(dense([1 << j for j in range(len(values))], values, len(values)))


def first_decrease(table: Matrix, order: int, error: Fraction = Fraction(0)) -> tuple[list[int], int] | None:
    """At most `order` outcomes and a set without them, at which the table's mixed difference is negative.

    There are none just if the function is monotone and k-monotone up to that order. If the entries have
    a relative `error`, a difference counts only if it is more than that of its terms can explain.
    """
    size = size_of(table)
    table = with_headroom(table, magnitude(table) << order)

    def differences(values: Matrix, taken: list[int], left: int) -> Iterator[tuple[list[int], Matrix]]:
        if not left:
            yield taken, values
            return
        # Bits go from high to low, so that removing one leaves the lower ones in place.
        for bit in range(left - 1, taken[-1] if taken else size):
            pairs = values.reshape(-1, 2, 2**bit)
            yield from differences((pairs[:, 1] - pairs[:, 0]).ravel(), [*taken, bit], left - 1)

    for count in range(1, min(order, size) + 1):
        for taken, values in track(differences(table, [], count), "Monotonicity", math.comb(size, count)):
            if error:
                union = np.flatnonzero(np.arange(len(table)) & (bits := sum(1 << bit for bit in taken)) == bits)
                values = values + table[union].astype(object) * count * error.numerator // error.denominator
            place = int(values.argmin())
            if values[place] < 0:
                rest = [bit for bit in range(size) if bit not in taken]
                return taken[::-1], sum(1 << bit for k, bit in enumerate(rest) if place >> k & 1)
    return None
