"""The range of a gamble's variance over a non-empty polytope.

The variance is the least E(f - c)^2 over centres c, and for a fixed centre that is linear in the pmf.
Only the mean and the second moment of each member matter.

The payoffs have one entry for each outcome. A coin that pays 0 or 1, with a chance between 1/4 and 3/4:

>>> from imprecise.geometry.polytopes import IntervalCore
>>> coin = IntervalCore([1, 1], [2, 2], 2)
>>> lower_variance(coin, [0, 1]), upper_variance(coin, [0, 1])
(Fraction(3, 16), Fraction(1, 4))
"""

from fractions import Fraction
from itertools import combinations, count
from typing import NamedTuple

from imprecise.geometry.linear import Row, dot
from imprecise.geometry.polytopes.polytope import Polytope
from imprecise.support import track

LEAST, GREATEST = 1, -1


class Moments(NamedTuple):
    """The mean and the second moment of the gamble f under one member."""

    mean: Fraction
    second: Fraction

    def spread(self, centre: Fraction) -> Fraction:
        """E(f - centre)^2, which is a parabola in the centre."""
        return self.second - 2 * centre * self.mean + centre * centre

    @property
    def variance(self) -> Fraction:
        return self.second - self.mean * self.mean


def _extreme(polytope: Polytope, payoffs: Row, centre: Fraction, sign: int) -> Moments:
    """The moments of a member with the least or the greatest spread around the centre."""
    top, bottom = centre.as_integer_ratio()
    optimum = polytope.minimum([sign * x * (x * bottom - 2 * top) for x in payoffs])  # a multiple of f^2 - 2 centre f
    assert optimum is not None
    total = sum(optimum.point)
    squares = [x * x for x in payoffs]
    return Moments(Fraction(dot(optimum.point, payoffs), total), Fraction(dot(optimum.point, squares), total))


def _crossing(one: Moments, other: Moments) -> Fraction:
    """The centre around which two members of different means spread alike."""
    return (one.second - other.second) / (2 * (one.mean - other.mean))


def _lowest_point(parabolas: list[Moments]) -> tuple[Fraction, Fraction]:
    """The least value of their maximum, and its centre: at the bottom of one parabola, or where two cross."""
    centres = [moments.mean for moments in parabolas]
    centres += [_crossing(one, other) for one, other in combinations(parabolas, 2) if one.mean != other.mean]
    return min((max(moments.spread(centre) for moments in parabolas), centre) for centre in centres)


def upper_variance(polytope: Polytope, payoffs: Row) -> Fraction:
    """The least, over centres, of the greatest spread; by the minimax theorem that is the greatest variance.

    The members found so far bound the greatest spread from below. The lowest point of that bound is the next centre to
    try, as in Kelley's cutting-plane method.
    """
    found = [_extreme(polytope, payoffs, Fraction(min(payoffs)), GREATEST)]
    for _ in track(count(), "Upper variance"):
        bound, centre = _lowest_point(found)
        widest = _extreme(polytope, payoffs, centre, GREATEST)
        if widest.spread(centre) == bound:
            break
        found.append(widest)
    return bound


class _Evaluation(NamedTuple):
    """A centre, and the member with the least spread around it."""

    centre: Fraction
    moments: Moments


def _bound_between(left: _Evaluation, right: _Evaluation) -> Fraction:
    """A lower bound on every spread around a centre between the two.

    The least spread, less centre^2, is a minimum of linear functions. So it is concave, and lies above its chord.
    """
    low = left.moments.spread(left.centre) - left.centre**2
    high = right.moments.spread(right.centre) - right.centre**2
    slope = (high - low) / (right.centre - left.centre)
    centre = min(max(-slope / 2, left.centre), right.centre)  # where centre^2 plus the chord is least
    return centre**2 + low + slope * (centre - left.centre)


def lower_variance(polytope: Polytope, payoffs: Row) -> Fraction:
    """The least, over centres, of the least spread, by branch and bound."""

    def evaluate(centre: Fraction) -> _Evaluation:
        return _Evaluation(centre, _extreme(polytope, payoffs, centre, LEAST))

    left, right = evaluate(Fraction(min(payoffs))), evaluate(Fraction(max(payoffs)))
    best = min(left.moments.variance, right.moments.variance)
    intervals = [(left, right)]
    for _ in track(count(), "Lower variance"):
        if not intervals:
            break
        left, right = intervals.pop()
        if left.moments.mean == right.moments.mean or left.centre == right.centre:
            continue
        if _bound_between(left, right) >= best:
            continue
        # If any member beats both ends somewhere between them, it does so where they cross.
        middle = evaluate(_crossing(left.moments, right.moments))
        if middle.moments.spread(middle.centre) < left.moments.spread(middle.centre):
            best = min(best, middle.moments.variance)
            intervals += [(left, middle), (middle, right)]
    return best
