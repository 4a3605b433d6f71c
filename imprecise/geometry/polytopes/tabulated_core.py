"""The core of any 2-monotone lower probability, from a table of its 2^n values.

Outcome j is bit j of an event's mask. Here two outcomes have the lower probabilities 1/4 and 2/4:

>>> TabulatedCore(integers([0, 1, 2, 4])).extreme([0, 1])
[2, 2]
"""

from collections.abc import Hashable
from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import Flags, Indices, Matrix, Row, integers, times, with_headroom
from imprecise.geometry.polytopes.greedy import Core
from imprecise.geometry.set_functions import subsets

UNRECOGNISED_OUTCOMES = 5  # on so few, cutting the simplex is as quick as noticing that the rows are a 2-monotone table


class TabulatedCore(Core):
    """A 2-monotone lower probability, given by its value at each event's mask; the last is the total."""

    def __init__(self, lower: Matrix) -> None:
        self.size = subsets.size_of(lower)
        self.lower = with_headroom(lower, 4 * self.size * int(lower[-1]))

    def widened(self, error: Fraction) -> "TabulatedCore":
        lower = self.lower.astype(object) * error.denominator
        lower[-1] += int(self.lower[-1]) * error.numerator
        return TabulatedCore(lower)

    def greedy(self, order: Indices) -> Matrix:
        # The outcomes that are served last get just their lower probability, so work from that end.
        backwards = order[::-1]
        tails = np.cumsum(1 << backwards)
        point = np.zeros(self.size, dtype=self.lower.dtype)
        point[backwards] = np.diff(self.lower[tails], prepend=0)
        return point

    def marginal_contributions(self, sets: Flags) -> Matrix:
        bits = 1 << np.arange(self.size)
        complements = (~sets @ bits)[:, None]  # U(S) is the total less the lower probability of the complement
        return self.lower[complements | bits] - self.lower[complements & ~bits]

    def lower_table(self) -> tuple[Matrix, int]:
        return self.lower, int(self.lower[-1])

    def violated_events(self, point: Row) -> Flags:
        surplus = times(subsets.additive(point), self.lower[-1:]) - times(self.lower, integers([sum(point)]))
        worst = int(surplus.argmin())
        return subsets.members([worst] if surplus[worst] < 0 else [], self.size)

    def signature(self) -> Hashable:
        return tuple(self.lower.tolist())


def core_cut_by(rows: Matrix) -> TabulatedCore | None:
    """The polytope of the rows as a core, if they bound every event from below and these bounds are 2-monotone."""
    count, size = rows.shape
    if size <= UNRECOGNISED_OUTCOMES or count < 2**size - 2 - size:
        return None
    # P(A) >= l is a multiple of 1 - l on A, and of -l elsewhere.
    inside, outside = rows.max(axis=1), rows.min(axis=1)
    events = rows == inside[:, None]
    if not (events | (rows == outside[:, None])).all() or (inside < 0).any():
        return None
    bounds = [Fraction(0)] * (2**size - 1) + [Fraction(1)]
    for mask, high, low in zip(subsets.masks_of(events), inside.tolist(), outside.tolist(), strict=True):
        if low < 0:
            bounds[mask] = max(bounds[mask], Fraction(-low, high - low))
    table = integers(subsets.common_denominator(bounds)[0])
    return TabulatedCore(table) if subsets.first_decrease(table, 2) is None else None
