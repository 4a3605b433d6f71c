"""A guess at the member of a long filter that has the least ratio.

A filter forgets its past, so each round of Dinkelbach's iteration puts only a few more steps right. The ratio is
instead brought up to date at every step of one pass backwards, on numbers that are cut short. That puts all the steps
right in a few passes. The result is a true member, and the exact iteration then proves it or improves on it.

A layer is a transition, or a `Transfer` that multiplies by a likelihood. Costs, weights and points have one entry for
each state. With a single observation, twice as likely in the second state, the first state is least likely at:

>>> from imprecise.geometry.polytopes import IntervalCore
>>> guessed_member(IntervalCore([1, 1], [1, 1], 1), [Transfer.scaling([1, 2])], [1, 0], [1, 1])
[1, 4]
"""

from collections.abc import Sequence

from imprecise.chains.transition import Policy, Transition
from imprecise.geometry.linear import Row, Transfer, dot
from imprecise.geometry.polytopes import Polytope
from imprecise.support import track

KEPT_BITS = 192

Layer = Transition | Transfer

FILTER_PASSES = 12  # that guess at a filter's best member; most need about five


def _short(vector: Row) -> list[int]:
    """The leading bits of a vector, rounded up, so that a positive mass stays positive."""
    shift = max(max(map(abs, vector)).bit_length() - KEPT_BITS, 0)
    return [-(-x >> shift) for x in vector]


def _centred(cost: Row, weight: Row, point: Row) -> list[int]:
    """The cost less the multiple of the weight that makes it zero at the point."""
    spent, mass = dot(cost, point), dot(weight, point)
    excess = [c * mass - w * spent for c, w in zip(cost, weight, strict=True)]
    return _short(excess) if any(excess) else [-w for w in weight]  # if nothing else matters, keep some weight


class _Guess:
    """A member of the start, and a policy for each transition."""

    def __init__(self, start: Polytope, layers: Sequence[Layer]) -> None:
        self.start, self.layers = start, layers
        self.first: Row = ()
        self.policies: dict[int, Policy] = {}

    def backwards(self, cost: Row, weight: Row, points: Sequence[Row] | None) -> None:
        """Improve each choice, last first, given the `points` that earlier ones lead to; without those, gain weight."""
        for place in track(range(len(self.layers), -1, -1), "Filtering"):
            weight = _short(weight)
            cost = _centred(cost, weight, points[place]) if points else [-w for w in weight]
            if not place:
                break
            layer = self.layers[place - 1]
            if isinstance(layer, Transfer):
                cost, weight = layer.pull_row(cost), layer.pull_row(weight)
            else:
                self.policies[place - 1] = layer.policy(cost)
                matrix = layer.matrix(self.policies[place - 1])
                cost, weight = matrix.pull(cost), matrix.pull(weight)
        optimum = self.start.minimum(cost)
        assert optimum is not None
        self.first = optimum.point

    def _pushed(self, place: int, point: Row) -> Row:
        layer = self.layers[place]
        if isinstance(layer, Transfer):
            return layer.push_point(point)
        return layer.matrix(self.policies[place]).push(point)

    def short_points(self) -> list[Row]:
        """The point before each layer, and the last."""
        points: list[Row] = [_short(self.first)]
        for place in track(range(len(self.layers)), "Filtering"):
            points.append(_short(self._pushed(place, points[-1])))
        return points

    def point(self) -> Row:
        point = self.first
        for place in track(range(len(self.layers)), "Filtering"):
            point = self._pushed(place, point)
        return point


def guessed_member(start: Polytope, layers: Sequence[Layer], cost: Row, weight: Row) -> Row:
    """A point of the cone that the layers make of the start. It may have no weight."""
    guess, points = _Guess(start, layers), None
    for _ in range(FILTER_PASSES):
        guess.backwards(cost, weight, points)
        before, points = points, guess.short_points()
        if points == before:
            break
    return guess.point()
