"""The range of a gamble's variance over a non-empty polytope.

The variance is the least E(f - c)^2 over centres c, and for a fixed centre that is linear in the pmf.
Only the mean and the second moment of each member matter.
"""

from fractions import Fraction
from itertools import combinations

from imprecise.geometry.linear import Row, dot
from imprecise.geometry.polytopes.polytope import Polytope

Moments = tuple[Fraction, Fraction]


def _extreme(polytope: Polytope, payoffs: Row, centre: Fraction, sign: int) -> Moments:
    top, bottom = centre.as_integer_ratio()
    optimum = polytope.minimum([sign * x * (x * bottom - 2 * top) for x in payoffs])
    assert optimum is not None
    total = sum(optimum.point)
    return Fraction(dot(optimum.point, payoffs), total), Fraction(dot(optimum.point, [x * x for x in payoffs]), total)


def _spread(moments: Moments, centre: Fraction) -> Fraction:
    return moments[1] - 2 * centre * moments[0] + centre * centre


def _tie(first: Moments, second: Moments) -> Fraction:
    """The centre around which two members of different means spread alike."""
    return (first[1] - second[1]) / (2 * (first[0] - second[0]))


def upper_variance(polytope: Polytope, payoffs: Row) -> Fraction:
    """By the minimax theorem: the best mixture of the members found so far gives the next centre to try."""
    found = [_extreme(polytope, payoffs, Fraction(min(payoffs)), -1)]
    while True:
        centres = [mean for mean, _ in found] + [_tie(a, b) for a, b in combinations(found, 2) if a[0] != b[0]]
        value, centre = min((max(_spread(moments, c) for moments in found), c) for c in centres)
        widest = _extreme(polytope, payoffs, centre, -1)
        if _spread(widest, centre) == value:
            return value
        found.append(widest)


def lower_variance(polytope: Polytope, payoffs: Row) -> Fraction:
    """Branch and bound over the centre; the least spread, less centre^2, is concave and so lies above its chords."""
    ends = [(c, _extreme(polytope, payoffs, c, 1)) for c in map(Fraction, (min(payoffs), max(payoffs)))]
    best = min(_spread(moments, moments[0]) for _, moments in ends)
    intervals = [tuple(ends)]
    while intervals:
        (left, first), (right, second) = intervals.pop()
        if first[0] == second[0] or left == right:
            continue
        low, high = _spread(first, left) - left * left, _spread(second, right) - right * right
        slope = (high - low) / (right - left)
        nearest = min(max(-slope / 2, left), right)
        if nearest * nearest + low + slope * (nearest - left) >= best:
            continue
        centre = _tie(first, second)
        moments = _extreme(polytope, payoffs, centre, 1)
        if _spread(moments, centre) < _spread(first, centre):
            best = min(best, _spread(moments, moments[0]))
            intervals += [((left, first), (centre, moments)), ((centre, moments), (right, second))]
    return best
