"""Lower envelopes over a list of points: the least of cost.x / sum(x).

The points are non-negative integer rows, with shape (points, outcomes), and each is a pmf up to scale.
One float product ranks the points. Each float is within `rounding_error` of its true value, so a minimiser is within
twice that of the least float; only those candidates are compared in integers.

>>> Envelope(integers([[1, 3], [1, 1]])).minima(integers([[1, 0], [0, 1]]))
[Fraction(1, 4), Fraction(1, 2)]
"""

from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import (
    Matrix,
    Row,
    blocks,
    integers,
    product,
    rounding_error,
    times,
    totals,
    unit,
)
from imprecise.support import track


class Envelope:
    """A non-empty list of points, ready for queries."""

    def __init__(self, points: Matrix) -> None:
        self.points = points
        self.floats = unit(points)
        self.margin = 2 * rounding_error(points.shape[1])

    def least(self, cost: Row) -> int:
        """The index of the first point with the least expectation of `cost`."""
        # A constant changes no ranking, but a large one would drown the differences.
        floor = min(cost)
        norm = sum(cost) - floor * len(cost) or 1
        values = self.floats.dot([(c - floor) / norm for c in cost])
        near = (values <= values.item(values.argmin()) + self.margin).nonzero()[0]
        return near.item() if len(near) == 1 else self._settle(integers(cost), near)

    def extreme(self, cost: Row) -> list[int]:
        """The first point with the least expectation of `cost`."""
        point: list[int] = self.points[self.least(cost)].tolist()
        return point

    def least_of_each(self, costs: Matrix) -> Matrix:
        """The index of the first minimiser of each row of `costs`."""
        floats = unit(costs - costs.min(axis=1, keepdims=True))
        winners = np.empty(len(costs), dtype=np.intp)
        for block in track(list(blocks(len(costs), len(self.points))), "Envelopes"):
            values = floats[block] @ self.floats.T
            lines = np.arange(len(values))
            best = values.argmin(axis=1)
            winners[block] = best
            ceilings = values[lines, best] + self.margin
            # Hide the winners, to see in which lines the runner-up comes too close to call.
            values[lines, best] = np.inf
            for line in np.flatnonzero(values.min(axis=1) <= ceilings):
                values[line, best[line]] = -np.inf
                near = np.flatnonzero(values[line] <= ceilings[line])
                winners[block.start + line] = self._settle(costs[block.start + line], near)
        return winners

    def minima(self, costs: Matrix) -> list[Fraction]:
        """The least expectation of each row of `costs`."""
        points = self.points[self.least_of_each(costs)]
        tops = times(points, costs, costs.shape[1]).sum(axis=1)
        return list(map(Fraction, tops.tolist(), totals(points).tolist()))

    def _settle(self, cost: Matrix, near: Matrix) -> int:
        """The index of the first minimiser among the candidates `near`, found in integers."""
        points = self.points[near]
        tops, bottoms = product(points, cost), totals(points)
        while True:
            # Quickselect: a pivot from the middle keeps sorted input from taking quadratic time.
            pivot = [len(near) // 2]
            gaps = times(tops, bottoms[pivot]) - times(bottoms, tops[pivot])
            better = gaps < 0
            if not better.any():
                return int(near[(gaps == 0).argmax()])
            near, tops, bottoms = near[better], tops[better], bottoms[better]
