"""The cores of 2-monotone lower probabilities, where a bound is a sort and a sum.

Such a core is described by its upper probability U, here an integer-valued submodular function. The greedy algorithm
takes the outcomes in some order, and gives the k-th U(first k) - U(first k - 1), as much as U allows. That yields a
vertex, every vertex arises so, and taking the cheapest outcomes first minimises a cost. The minimum is the integral of
Choquet (1954). An order is a permutation of the outcomes, and sets are flags of shape (sets, outcomes).

Each of three outcomes may have up to 2 of 3 units of mass:

>>> from imprecise.geometry.polytopes import IntervalCore
>>> IntervalCore([0, 0, 0], [2, 2, 2], 3).extreme([9, 1, 5])
[0, 2, 1]
"""

import math
from abc import abstractmethod
from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import (
    Flags,
    Indices,
    Matrix,
    Row,
    distinct_rays,
    dot,
    excess_over,
    integers,
    times,
    with_headroom,
)
from imprecise.geometry.polytopes.closed_form import ClosedForm
from imprecise.geometry.polytopes.greedy_orders import greedy_vertices
from imprecise.geometry.polytopes.polytope import UNKNOWN
from imprecise.geometry.set_functions import subsets
from imprecise.support import lazy

COUNTED_ORDERS = 12  # from here on a core has too many orders for their number to be a useful bound on its vertices
EVENT_ROWS = 8  # up to here, one row for each event is a short description


class Core(ClosedForm):
    """The pmfs below a submodular upper probability."""

    is_two_monotone = True

    @abstractmethod
    def greedy(self, order: Indices) -> Matrix:
        """The vertex that favours the outcomes in this order."""

    @abstractmethod
    def marginal_contributions(self, sets: Flags) -> Matrix:
        """U(S with x) - U(S without x), for each boolean row S and each outcome x."""

    @abstractmethod
    def violated_events(self, point: Row) -> Flags:
        """A boolean row for some events to which the point gives less than their lower probability, if any."""

    def violated_rows(self, point: Row) -> list[Row]:
        rows: list[Row] = []
        for event in self.violated_events(point).astype(int).tolist():
            vertex = self.extreme(event)
            lower_probability = Fraction(dot(event, vertex), sum(vertex))
            rows.append(excess_over(lower_probability, event, [1] * self.size))
        return rows

    def contains(self, point: Row) -> bool:
        return not len(self.violated_events(point))

    def _find_support(self, allowed: Flags) -> Flags:
        if not allowed.all():
            return super()._find_support(allowed)
        _, upper = self.outcome_bounds()
        return np.array(upper, dtype=bool)

    @abstractmethod
    def widened(self, error: Fraction) -> "Core":
        """A core of the same kind that contains all pmfs within a relative error of this one."""

    def competing_outcomes(self, top: Flags, free: Flags) -> Flags:
        """Some of the free outcomes, which compete for mass with none of the others once `top` is served."""
        return free

    def extreme(self, cost: Row) -> Row:
        cheapest_first = np.argsort(integers(cost), kind="stable")
        return list(self.greedy(cheapest_first).tolist())

    def outcome_bounds(self) -> tuple[list[Fraction], list[Fraction]]:
        total = int(self.greedy(np.arange(self.size)).sum())
        # An outcome gets least when it is served last, and most when it is served first.
        all_and_none = np.repeat([[True], [False]], self.size, axis=1)
        lower, upper = self.marginal_contributions(all_and_none).tolist()
        return [Fraction(x, total) for x in lower], [Fraction(x, total) for x in upper]

    @lazy
    def vertex_bound(self) -> int:
        """One for each order of the outcomes."""
        return math.factorial(self.size) if self.size < COUNTED_ORDERS else UNKNOWN

    @property
    def has_rows(self) -> bool:
        return super().has_rows or self.size <= EVENT_ROWS

    def _constrain(self) -> Matrix:
        if self.describe or self.size > EVENT_ROWS:
            return super()._constrain()
        # One row for each event A, which says that P(A) is at least its lower probability.
        table, scale = self.lower_table()
        events = subsets.members(range(len(table)), self.size).astype(np.int64)
        return distinct_rays(times(events, integers([scale])) - table[:, None])

    def _generate(self) -> Matrix:
        return greedy_vertices(self)


def summable(values: Row, bound: int) -> Matrix:
    """The values, in a type that can add `bound` to itself once for each of them."""
    return with_headroom(integers(values), 4 * (len(values) + 1) * bound)
