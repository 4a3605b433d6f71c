"""The pmfs that are within a relative error of a polytope's members."""

from fractions import Fraction

import numpy as np

from imprecise.geometry import conversion, probing
from imprecise.geometry.envelope import least_ratio
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.rows import Matrix, Optimum, Row, integers, times


class Neighbourhood(Polytope):
    """The members of `source`, with each mass scaled by a factor between 1 - error and 1 + error, and normalised."""

    def __init__(self, source: Polytope, error: Fraction) -> None:
        self.source, self.size = source, source.size
        self.less, self.more = error.denominator - error.numerator, error.denominator + error.numerator

    def _extreme(self, cost: Row) -> Row:
        """The vector of least cost, before it is normalised. Only the sign of that cost means anything."""
        factors = [self.more if c < 0 else self.less for c in cost]
        optimum = self.source.minimum([c * factor for c, factor in zip(cost, factors, strict=True)])
        assert optimum is not None
        return [x * factor for x, factor in zip(optimum.point, factors, strict=True)]

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return None if self.source.is_empty else least_ratio(self._extreme, cost, weight or [1] * self.size)

    def _generate(self) -> Matrix:
        return probing.generating_points(self.minimum, self.size)

    def _holds(self, point: Row) -> bool:
        """Whether some member x has less * x <= point <= more * x, where both are normalised."""
        middle, total = (self.less + self.more) // 2, sum(point)
        masses = integers([middle * x for x in point])[:, None]
        corners = conversion.orthant(self.size)
        not_too_large = masses - times(corners, integers([self.less * total]))
        not_too_small = times(corners, integers([self.more * total])) - masses
        rows = np.vstack([not_too_large, not_too_small])
        return self.source.restricted_minimum(rows, [0] * self.size, [1] * self.size) is not None
