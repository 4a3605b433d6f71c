"""What every polytope answers, whichever way it was described."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.geometry import adjacency, conversion, linear, probing, subsets
from imprecise.geometry.cut import incidence
from imprecise.geometry.effort import check_subsets, track
from imprecise.geometry.envelope import Envelope, least_ratio
from imprecise.geometry.hull import extreme_points
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.programs import Program
from imprecise.geometry.rows import (
    Matrix,
    Optimum,
    Row,
    blocks,
    dot,
    in_order,
    integers,
    matrix,
    product,
    tidy,
    times,
    unit,
)
from imprecise.geometry.transfer import Transfer

FEW = 2000  # so many vertices or facets take milliseconds to list
UNKNOWN = 10**9  # a bound on the vertices that says "do not list them unasked"


class Polytope(Cached, ABC):
    """A closed convex set of pmfs. It keeps its own description and derives the others on demand."""

    size: int
    points_are_extreme = False

    @abstractmethod
    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        """The least cost.x / weight.x over the members with weight.x > 0; None if there is none.

        The weight is non-negative, and all ones if not given. The cost is zero wherever it is.
        """

    @abstractmethod
    def _generate(self) -> Matrix:
        """Points whose hull is the polytope."""

    def _constrain(self) -> Matrix:
        """Rows that cut the polytope from the simplex."""
        equations = linear.kernel(self.span)
        return np.vstack([self.facets, equations, -equations])

    @property
    def vertex_bound(self) -> int:
        """An upper bound on the length of `points` that costs nothing."""
        return UNKNOWN

    @property
    def has_points(self) -> bool:
        """Whether `points` needs no enumeration."""
        return self._knows("points")

    @property
    def has_rows(self) -> bool:
        """Whether `rows` needs no enumeration."""
        return self._knows("facets")

    @property
    def is_listable(self) -> bool:
        return self.has_points or self.vertex_bound <= FEW

    @lazy
    def points(self) -> Matrix:
        return self._generate()

    @lazy
    def rows(self) -> Matrix:
        return self._constrain()

    @lazy
    def vertices(self) -> Matrix:
        """The extreme points, primitive and in no particular order."""
        return self.points if self.points_are_extreme else extreme_points(self.points)

    @lazy
    def sorted_vertices(self) -> Matrix:
        return in_order(self.vertices)

    @lazy
    def is_empty(self) -> bool:
        return self.minimum([0] * self.size) is None

    @lazy
    def span(self) -> Matrix:
        """The echelon basis of the members' linear span."""
        if self.is_listable:
            return linear.echelon(self.points)
        if self.has_rows:
            constraints = self._constraints()
            return linear.echelon(linear.kernel(constraints[probing.always_zero(self.minimum, constraints)[0]]))
        return linear.echelon(probing.spanning_points(self.minimum, self.size))

    @property
    def dimension(self) -> int:
        return len(self.span) - 1

    @lazy
    def facets(self) -> Matrix:
        """One row for each facet, the same for every description of the polytope."""
        if len(self.span) < 2:
            return matrix([], self.size)
        if not self.has_rows:
            return conversion.facets(self.vertices, self.span)
        rows = tidy(conversion.canonical(self._constraints(), self.span))
        if self.is_listable:
            return rows[adjacency.facet_columns(incidence(self.vertices, unit(self.vertices), rows))]
        return rows[self._irredundant(rows[:, linear.pivots(self.span)])]

    @staticmethod
    def _irredundant(rows: Matrix) -> Matrix:
        """Which of the distinct constraints of a full-dimensional polytope are facets, with no vertices."""
        needed = np.ones(len(rows), dtype=bool)
        corners = ((rows != 0).sum(axis=1) == 1).nonzero()[0]
        for index in track(range(len(rows)), "Facets"):
            needed[index] = False
            others, cost = rows[needed], rows[index]
            if index in corners:
                # Programs keep x >= 0, so to lift one of those constraints its sign is reversed.
                others, cost = others * (1 - 2 * cost), -cost
            optimum = Program(others).minimise(cost.tolist(), [1] * len(cost))
            needed[index] = optimum is not None and optimum.value < 0
        return needed

    def _constraints(self) -> Matrix:
        return np.vstack([conversion.orthant(self.size), self.rows])

    @lazy
    def _envelope(self) -> Envelope:
        return Envelope(self.points)

    def _least_point(self, cost: Row, weight: Row | None) -> Optimum | None:
        """`minimum`, from the list of points."""
        return least(self._envelope.extreme, cost, weight) if len(self.points) else None

    def minima(self, costs: Matrix) -> list[Fraction] | None:
        """The least expectation of each row of `costs`; None if the polytope is empty."""
        if self.has_points or self.vertex_bound <= min(FEW, 10 * len(costs)):
            return self._envelope.minima(costs) if len(self.points) else None
        values = []
        for cost in track(costs, "Bounds"):
            optimum = self.minimum(cost.tolist())
            if optimum is None:
                return None
            values.append(optimum.value)
        return values

    def outcome_bounds(self) -> tuple[list[Fraction], list[Fraction]]:
        """The lower and the upper probability of each outcome. The polytope is not empty."""
        lower, upper = [], []
        for block in track(list(blocks(self.size, self.size)), "Outcomes"):
            corners = (np.arange(self.size)[block, None] == np.arange(self.size)).astype(np.int64)
            lower += self.minima(corners) or []
            upper += [-value for value in self.minima(-corners) or []]
        return lower, upper

    def lower_table(self) -> tuple[Matrix, int]:
        """The lower probability of every event, by its mask, over one denominator. The polytope is not empty."""
        check_subsets(self.size)
        values = self.minima(subsets.members(range(2**self.size), self.size).astype(np.int64))
        table, scale = subsets.common_denominator(values or [])
        return integers(table), scale

    def restricted_minimum(self, rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
        """`minimum` over the members that also satisfy `rows`."""
        if not any(weight):
            return None
        if self.has_rows:
            optimum = Program(np.vstack([self.rows, rows])).minimise(cost, weight)
            return optimum and Optimum(optimum.value, optimum.point)
        return self.generate_columns(rows, cost, weight)[0]

    def generate_columns(self, rows: Matrix, cost: Row, weight: Row) -> tuple[Optimum | None, Row]:
        if self.has_points and 0 < len(self.points) <= FEW:
            start = self.points
        else:
            optima = [self.minimum(direction) for direction in [cost, *(-rows).tolist()]]
            start = tidy(matrix([optimum.point for optimum in optima if optimum], self.size))
        return probing.generate_columns(self.minimum, start, rows, cost, weight) if len(start) else (None, [])

    def contains(self, point: Row) -> bool:
        if self.has_rows:
            return bool((product(self.rows, integers(point)) >= 0).all())
        return self._holds(point)

    def _holds(self, point: Row) -> bool:
        """Membership when no rows are known."""
        # A pmf that nowhere exceeds another is equal to it.
        rows = integers(point)[:, None] - times(conversion.orthant(self.size), integers([sum(point)]))
        return self.restricted_minimum(rows, [0] * self.size, [1] * self.size) is not None

    def widened(self, error: Fraction) -> "Polytope | None":
        """A simple polytope that also holds what is within a relative error of this one, if there is one."""
        return None

    def point_outside(self, other: "Polytope") -> Row | None:
        """A member that `other` lacks; None if `other` includes this polytope."""
        if _alike(self, other):
            return None
        if other.has_rows:
            known = set(map(tuple, self.rows.tolist())) if self.has_rows else set()
            rows = [row for row in other.rows.tolist() if tuple(row) not in known]
            optima = map(self.minimum, track(rows, "Inclusion"))
            return next((optimum.point for optimum in optima if optimum and optimum.value < 0), None)
        if not self.is_listable:
            # A few directions usually tell two different sets apart, and spare the enumeration.
            for place in range(min(self.size, 8)):
                for sign in (1, -1):
                    cost = [sign * (j == place) for j in range(self.size)]
                    own, theirs = self.minimum(cost), other.minimum(cost)
                    if own and (theirs is None or own.value < theirs.value):
                        return own.point
        known = set(map(tuple, other.points.tolist())) if other.is_listable else set()
        points = [point for point in self.points.tolist() if tuple(point) not in known]
        return next((point for point in track(points, "Inclusion") if not other.contains(point)), None)


def least(extreme: Callable[[Row], Row], cost: Row, weight: Row | None) -> Optimum | None:
    """`Polytope.minimum`, from a function that gives a member of least expectation."""
    if weight is not None:
        return least_ratio(extreme, cost, weight)
    point = extreme(cost)
    return Optimum(Fraction(dot(cost, point), sum(point)), point)


def _alike(first: Any, second: Any) -> bool:
    """Whether two descriptions are the same, which shows equality with no geometry."""
    if first is second or type(first) is not type(second):
        return first is second
    if isinstance(first, Polytope | Transfer):
        states = [{k: v for k, v in each.__getstate__().items() if not callable(v)} for each in (first, second)]
        return states[0].keys() == states[1].keys() and all(_alike(v, states[1][k]) for k, v in states[0].items())
    if isinstance(first, list):
        return len(first) == len(second) and all(map(_alike, first, second))
    return bool(np.array_equal(first, second))
