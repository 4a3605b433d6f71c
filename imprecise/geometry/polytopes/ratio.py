"""The least ratio of two linear functions, from a minimiser of linear functions: Dinkelbach's iteration.

A conditional lower expectation is the least cost.x / weight.x over the members x with weight.x > 0. A ratio r is the
least just if no member makes (cost - r weight).x negative, and a member that does has a smaller ratio. The cost, the
weight and the points have one entry for each outcome.

The least P(first | first or second) over two points:

>>> points = [[1, 1, 2], [1, 3, 0]]
>>> least_ratio(lambda row: min(points, key=lambda x: dot(row, x)), [1, 0, 0], [1, 1, 0]).value
Fraction(1, 4)
"""

from collections.abc import Callable
from fractions import Fraction

from imprecise.geometry.linear import Optimum, Row, dot, excess_over


class Dinkelbach:
    """The state of Dinkelbach's iteration. Its caller minimises the linear `objective`, and offers the minimiser."""

    value: Fraction  # the least ratio so far, once a point has been accepted

    def __init__(self, cost: Row, weight: Row) -> None:
        self.cost, self.weight = cost, weight
        self.objective: Row = [-w for w in weight]  # at first, any point with some weight will do

    def accepts(self, point: Row) -> bool:
        """Whether the point has a smaller ratio than all before it. If so, the iteration moves to that ratio."""
        if dot(self.objective, point) >= 0:
            return False
        self.value = Fraction(dot(self.cost, point), dot(self.weight, point))
        self.objective = excess_over(self.value, self.cost, self.weight)
        return True


def least_ratio(extreme: Callable[[Row], Row], cost: Row, weight: Row | None) -> Optimum | None:
    """`Polytope.minimum`, from a function that gives a member of least expectation."""
    if weight is None:
        point = extreme(cost)
        return Optimum(Fraction(dot(cost, point), sum(point)), point)
    iteration, best = Dinkelbach(cost, weight), None
    while iteration.accepts(point := extreme(iteration.objective)):
        best = point
    return None if best is None else Optimum(iteration.value, best)
