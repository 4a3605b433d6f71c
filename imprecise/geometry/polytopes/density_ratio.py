"""The pmfs proportional to some vector in a box: density-ratio and constant-odds-ratio models.

The set is {x / sum(x) : lower <= x <= upper}, where both bounds have one entry for each outcome. An expectation is a
ratio of linear functions on the box, so Dinkelbach's iteration over the box's corners minimises it.

>>> DensityRatio([1, 1, 1], [2, 2, 2]).minimum([1, 0, 0]).value
Fraction(1, 5)
"""

from collections.abc import Hashable
from fractions import Fraction
from itertools import compress

import numpy as np

from imprecise.geometry.linear import Matrix, Row, distinct_rays, integers
from imprecise.geometry.polytopes.closed_form import ClosedForm
from imprecise.geometry.polytopes.polytope import UNKNOWN
from imprecise.geometry.polytopes.ratio import least_ratio
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_enumeration


class DensityRatio(ClosedForm):
    """The normalised box from `lower` to `upper`, which is at least `lower` everywhere and is not all zero."""

    def __init__(self, lower: Row, upper: Row) -> None:
        self.lower, self.upper, self.size = lower, upper, len(lower)
        self.vertex_bound = min(2**self.size, UNKNOWN)

    def _corner(self, cost: Row) -> Row:
        """The corner of the box with the least cost, before it is normalised."""
        return [high if c < 0 else low for c, low, high in zip(cost, self.lower, self.upper, strict=True)]

    def extreme(self, cost: Row) -> Row:
        """An expectation is a ratio of two linear functions on the box."""
        optimum = least_ratio(self._corner, cost, [1] * self.size)
        assert optimum is not None
        return optimum.point

    @property
    def dimension(self) -> int:
        """Each loose coordinate is a degree of freedom; scale takes one away, unless a fixed coordinate pins it."""
        pairs = list(zip(self.lower, self.upper, strict=True))
        loose = sum(low < high for low, high in pairs)
        is_pinned = any(0 < low == high for low, high in pairs)
        return loose if is_pinned else loose - 1

    def _generate(self) -> Matrix:
        lower, upper = integers(self.lower), integers(self.upper)
        if not lower.any():  # the vacuous set on the outcomes that `upper` allows
            check_enumeration(sum(map(bool, self.upper)), self.size)
            return (np.flatnonzero(upper)[:, None] == np.arange(self.size)).astype(np.int64)
        loose = np.flatnonzero(lower < upper)
        check_enumeration(2 ** len(loose), self.size)
        is_high = np.zeros((2 ** len(loose), self.size), dtype=bool)
        is_high[:, loose] = subsets.members(range(len(is_high)), len(loose))
        corners = np.where(is_high, upper, lower)
        # A corner that can be rescaled inside the box is no vertex, unless it is a corner of the simplex.
        used = corners != 0
        cannot_shrink = (used & (corners == lower)).any(axis=1)
        cannot_grow = (used & (corners == upper)).any(axis=1)
        return distinct_rays(corners[(cannot_shrink & cannot_grow) | (used.sum(axis=1) == 1)])

    def contains(self, point: Row) -> bool:
        """Scale the point up as far as `upper` allows, and see whether it then reaches `lower`."""
        triples = list(zip(point, self.lower, self.upper, strict=True))
        if any(low for x, low, _ in triples if not x):
            return False
        factor = min(Fraction(high, x) for x, _, high in triples if x)
        return factor > 0 and all(low <= factor * x for x, low, _ in triples)

    def violated_rows(self, point: Row) -> list[Row]:
        """The odds of the outcome that is rarest for its lower bound, against the commonest for its upper bound."""
        if self.contains(point):
            return []
        places = range(self.size)
        ruled_out = [j for j in places if point[j] and not self.upper[j]]
        if ruled_out:
            return [[-int(j in ruled_out) for j in places]]
        rarest = min(compress(places, self.lower), key=lambda j: Fraction(point[j], self.lower[j]))
        commonest = max(compress(places, self.upper), key=lambda j: Fraction(point[j], self.upper[j]))
        row = [0] * self.size
        row[rarest] += self.upper[commonest]
        row[commonest] -= self.lower[rarest]
        return [row]

    def signature(self) -> Hashable:
        return tuple(self.lower), tuple(self.upper)
