"""Set functions, and the fast transforms between a lower probability and its Möbius masses.

A set is a bit mask, in which bit j stands for outcome j. A *table* on n outcomes has shape (2^n,), with an integer for
each mask. The zeta transform and its inverse, the Möbius transform, are

    f(A) = sum of m(B) over B <= A,        m(A) = sum of (-1)^|A - B| f(B) over B <= A.

For masses m, f is the belief function: Shafer (1976). For example, with masses 1 on {0} and 2 on {0, 1}:

>>> belief = zeta(dense([0b01, 0b11], [1, 2], size=2))
>>> belief.tolist(), mobius(belief).tolist()
([0, 1, 0, 3], [0, 1, 0, 2])
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import Flags, Matrix, Row, integers, magnitude, scatter, with_headroom
from imprecise.support import check_subsets, track


def members(masks: Sequence[int], size: int) -> Flags:
    """One boolean row for each mask."""
    if size < 63:
        data = np.array(masks, dtype="<i8").view(np.uint8).reshape(len(masks), 8)
    else:
        width = (size + 7) // 8  # in bytes
        data = np.frombuffer(b"".join(m.to_bytes(width, "little") for m in masks), dtype=np.uint8).reshape(-1, width)
    return np.unpackbits(data, axis=1, count=size, bitorder="little").view(bool)


def masks_of(flags: Flags) -> list[int]:
    """The inverse of `members`."""
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(flags, axis=1, bitorder="little")]


def dense(masks: Row, weights: Row, size: int) -> Matrix:
    """The table of a sparse function, with room to add up all its entries."""
    check_subsets(size)
    amounts = with_headroom(integers(weights), sum(map(abs, weights)))
    return scatter(np.array(masks, dtype=np.intp), amounts, 2**size)


def sparse(table: Matrix) -> tuple[list[int], list[int]]:
    """The masks at which the table is not zero, and its values there."""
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
    """The number of outcomes."""
    return len(table).bit_length() - 1


def _fast_transform(table: Matrix, operation: np.ufunc, supersets: bool) -> Matrix:
    """The fast zeta or Möbius transform, in place: one pass for each outcome, so n 2^n steps and not 3^n.

    Kennes (1992), Computational aspects of the Möbius transformation of graphs.
    """
    for bit in track(range(size_of(table)), "Subset transform"):
        # Two views of the table, which pair each set without this outcome with the same set with it.
        without, within = table.reshape(-1, 2, 2**bit).transpose(1, 0, 2)
        changed, other = (without, within) if supersets else (within, without)
        operation(changed, other, out=changed)
    return table


def zeta(table: Matrix, supersets: bool = False) -> Matrix:
    """Sum a table from `dense` over the subsets of each set, or over its supersets, in place."""
    return _fast_transform(table, np.add, supersets)


def mobius(table: Matrix, supersets: bool = False) -> Matrix:
    """The inverse of `zeta`."""
    copy = with_headroom(table, magnitude(table) * len(table)).copy()
    return _fast_transform(copy, np.subtract, supersets)


def monotone_below(table: Matrix) -> Matrix:
    """The greatest monotone function below a table: at each set, the least value of a superset."""
    return _fast_transform(table.copy(), np.minimum, supersets=True)


def additive(values: Row) -> Matrix:
    """The table of sums of the values."""
    singletons = [1 << j for j in range(len(values))]
    return zeta(dense(singletons, values, len(values)))


def first_decrease(table: Matrix, order: int, error: Fraction = Fraction(0)) -> tuple[list[int], int] | None:
    """At most `order` outcomes and a set without them, at which the table's mixed difference is negative.

    There are none just if the function is monotone and k-monotone up to that order. If the entries have
    a relative `error`, a difference counts only if it is more than that of its terms can explain.
    """
    size = size_of(table)
    table = with_headroom(table, magnitude(table) << order)

    def differences(values: Matrix, taken: list[int], left: int) -> Iterator[tuple[list[int], Matrix]]:
        """Each way to take `left` more outcomes, with the mixed differences at the sets of the other outcomes."""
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
                bits = sum(1 << bit for bit in taken)
                largest_terms = table[np.flatnonzero(np.arange(len(table)) & bits == bits)]
                values = values + largest_terms.astype(object) * count * error.numerator // error.denominator
            place = int(values.argmin())
            if values[place] < 0:
                # The bits of `place` count only the outcomes that were not taken.
                others = [bit for bit in range(size) if bit not in taken]
                mask = sum(1 << bit for k, bit in enumerate(others) if place >> k & 1)
                return taken[::-1], mask
    return None
