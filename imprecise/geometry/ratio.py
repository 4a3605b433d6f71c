"""The pmfs proportional to some vector in a box: density-ratio and constant-odds-ratio models."""

from fractions import Fraction

import numpy as np

from imprecise.geometry import subsets
from imprecise.geometry.effort import check_enumeration
from imprecise.geometry.envelope import least_ratio
from imprecise.geometry.greedy import ClosedForm
from imprecise.geometry.polytope import UNKNOWN
from imprecise.geometry.rows import Matrix, Row, integers, tidy


class Ratio(ClosedForm):
    """`upper` is at least `lower` everywhere, and is not all zero."""

    def __init__(self, lower: Row, upper: Row) -> None:
        self.lower, self.upper, self.size = lower, upper, len(lower)

    def _corner(self, cost: Row) -> Row:
        return [high if c < 0 else low for c, low, high in zip(cost, self.lower, self.upper, strict=True)]

    def extreme(self, cost: Row) -> Row:
        optimum = least_ratio(self._corner, cost, [1] * self.size)
        assert optimum is not None
        return optimum.point

    @property
    def dimension(self) -> int:
        """Each loose coordinate is a degree of freedom; scale takes one away, unless a fixed coordinate pins it."""
        pairs = list(zip(self.lower, self.upper, strict=True))
        return sum(low < high for low, high in pairs) - (not any(0 < low == high for low, high in pairs))

    @property
    def vertex_bound(self) -> int:
        return min(2**self.size, UNKNOWN)

    def _generate(self) -> Matrix:
        lower, upper = integers(self.lower), integers(self.upper)
        if not lower.any():
            check_enumeration(sum(map(bool, self.upper)), self.size)
            return (np.flatnonzero(upper)[:, None] == np.arange(self.size)).astype(np.int64)
        loose = np.flatnonzero(lower < upper)
        check_enumeration(2 ** len(loose), self.size)
        high = np.zeros((2 ** len(loose), self.size), dtype=bool)
        high[:, loose] = subsets.members(range(len(high)), len(loose))
        corners = np.where(high, upper, lower)
        # A corner that can be rescaled inside the box is no vertex, unless it is a corner of the simplex.
        used = corners != 0
        pinned = (used & (corners == lower)).any(axis=1) & (used & (corners == upper)).any(axis=1)
        return tidy(corners[pinned | (used.sum(axis=1) == 1)])

    def _holds(self, point: Row) -> bool:
        triples = list(zip(point, self.lower, self.upper, strict=True))
        if any(low for x, low, _ in triples if not x):
            return False
        room = min(Fraction(high, x) for x, _, high in triples if x)
        return room > 0 and all(low <= room * x for x, low, _ in triples)
