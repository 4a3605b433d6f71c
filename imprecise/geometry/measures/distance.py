"""How far one polytope of pmfs reaches beyond another, in total variation.

By the minimax theorem, the distance from a pmf p to a polytope is the greatest L(g) - p.g over the gambles g between 0
and 1, where L is the polytope's lower prevision. That is convex in p, so the farthest p is a vertex.

The ends of a segment lie 1/2 from its middle:

>>> from imprecise.geometry.polytopes import Hull
>>> excess(Hull(integers([[1, 0], [0, 1]])), Hull(integers([[1, 1]])))
Fraction(1, 2)
"""

import itertools
from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import Matrix, blocks, integers, product, rounding_error, times, totals, unit
from imprecise.geometry.polytopes import Polytope
from imprecise.geometry.programs import Program
from imprecise.support import check_table, thresholds, track

NEAR_POINTS = 200  # of the target, whose distances give each vertex its first upper bound


def excess(source: Polytope, target: Polytope) -> Fraction:
    """The greatest distance from a member of the source to the nearest member of the target. Neither is empty."""
    if target.is_two_monotone and source.is_two_monotone and target.size <= thresholds.TABULATED_OUTCOMES:
        # The target's L is then a Choquet integral, so the best gamble is an event.
        (own, own_scale), (other, other_scale) = source.lower_table(), target.lower_table()
        gaps = times(other, integers([own_scale])) - times(own, integers([other_scale]))
        return Fraction(int(gaps.max()), own_scale * other_scale)
    if target.dimension == 0:
        return _farthest_from_point(source.points, target.points[:1])
    points, nearest = source.points, _Nearest(target)
    floats, margin = unit(points), rounding_error(target.size)
    bounds, greatest = _distances(floats, unit(target.points[:NEAR_POINTS])), Fraction(0)
    for _ in track(itertools.count(), "Distances"):
        place = int(bounds.argmax())
        if bounds[place] + margin < greatest:
            break
        if not (target.has_rows and target.contains(points[place].tolist())):
            distance, member = nearest.to(points[place].tolist())
            greatest = max(greatest, distance)
            if member.any():
                bounds = np.minimum(bounds, _distances(floats, unit(member[None])))
        bounds[place] = -1
    return greatest


def _farthest_from_point(points: Matrix, centre: Matrix) -> Fraction:
    sums, total = totals(points), totals(centre)
    size = points.shape[1]
    gaps = abs(times(points, total, 2 * size) - times(centre, sums[:, None], 2 * size)).sum(axis=1)
    return max(Fraction(gap, 2 * own * int(total[0])) for gap, own in zip(gaps.tolist(), sums.tolist(), strict=True))


def _distances(points: Matrix, members: Matrix) -> Matrix:
    """The distance in floats from each point to the nearest of some members. Both have one pmf to a row."""
    parts = [abs(points[block, None] - members).sum(axis=2).min(axis=1) for block in blocks(len(points), members.size)]
    return np.concatenate(parts) / 2


class _Nearest:
    """The linear program for the distance from a pmf to the target. Only its cost depends on the pmf.

    Its columns are the gamble g; r, which is 1 - L(g); the constant 1; and a multiplier for each row of the target, if
    those are fewer than its points.
    """

    def __init__(self, target: Polytope) -> None:
        size = target.size
        by_rows = target.has_rows and len(target.rows) + size < len(target.points)
        # Each of these members gives L(g) an upper bound. Given rows, they are the corners of the simplex.
        self.members = np.eye(size, dtype=np.int64) if by_rows else target.points
        multiplied = -target.rows.T if by_rows else np.zeros((len(self.members), 0), dtype=np.int64)
        self.spare, sums = multiplied.shape[1], totals(self.members)[:, None]
        check_table(len(self.members) + size, size + self.spare)
        at_most_one = np.zeros((size, size + 2 + self.spare), dtype=np.int64)
        at_most_one[:, :size], at_most_one[:, size + 1] = -np.eye(size, dtype=np.int64), 1
        self.program = Program(np.vstack([np.hstack([self.members, sums, -sums, multiplied]), at_most_one]))

    def to(self, point: list[int]) -> tuple[Fraction, Matrix]:
        """The distance, and a nearest member; that is all zeros if the program's dual names none."""
        total, padding = sum(point), [0] * self.spare
        optimum = self.program.minimise([*point, total, -total, *padding], [0] * (len(point) + 1) + [1, *padding])
        assert optimum is not None
        return -optimum.value / total, product(integers(optimum.multipliers[: len(self.members)]), self.members)
