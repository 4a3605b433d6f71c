"""The interface of a polytope of pmfs: a size, a support function, and two descriptions.

A kind of polytope supplies its `size` and its support function `minimum`; also a `signature` for comparisons, and
`lift` for intersections. Its descriptions by `points` and by `rows`, and all other bounds, follow from `minimum`. A
kind overrides them where it knows a quicker way. Points and rows are matrices with one column for each outcome.

The rest is done by functions: `descriptions` finds spans, facets and supports, `inclusion` compares two polytopes,
`proofs` certifies bounds and members, and `geometry.measures` measures.

The pmfs on two outcomes with p0 >= p1, and the greatest p1 among them:

>>> from imprecise.geometry.polytopes import Halfspaces
>>> half = Halfspaces(matrix([[1, -1]], 2))
>>> sorted(half.vertices.tolist()), -half.minimum([0, -1]).value
([[1, 0], [1, 1]], Fraction(1, 2))
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from imprecise.geometry.enumeration import conversion, extreme_points, probing
from imprecise.geometry.linear import (
    Flags,
    Indices,
    Matrix,
    Optimum,
    Row,
    algebra,
    blocks,
    distinct_rays,
    integers,
    matrix,
    product,
    times,
)
from imprecise.geometry.polytopes import descriptions
from imprecise.geometry.polytopes.descriptions import Listed
from imprecise.geometry.programs import Coordinates, LiftedProgram, Program
from imprecise.geometry.set_functions import subsets
from imprecise.support import Cached, check_subsets, is_computed, lazy, thresholds, track

UNKNOWN = 10**9  # a bound on the vertices that says "do not list them unasked"

VERTICES_PER_BOUND = 10  # a batch of bounds lists the vertices if it has one query for so many


class Member(NamedTuple):
    """A point of a polytope, with what it was made of: members of the parts, or `weights` on the given points."""

    point: Row
    origin: Sequence["Member | None"] = ()
    weights: Row = ()


class Solution(NamedTuple):
    """A least value, and a member that attains it."""

    value: Fraction
    member: Member


class Polytope(Cached, ABC):
    """A closed convex set of pmfs. It keeps its own description and derives the others on demand."""

    size: int
    work = 1  # roughly what one minimum costs, in units of a small polytope's
    vertex_bound = UNKNOWN  # an upper bound on the length of `points` that costs nothing
    points_are_extreme = False  # whether `_generate` gives vertices alone
    is_two_monotone = False  # known to be, by its kind

    # What it was derived from.
    parts: Sequence["Polytope"] = ()
    depth = 0  # the length of the longest chain of derivations that ends in it
    search_is_exact = True  # see `Derived`

    @abstractmethod
    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        """The least cost.x / weight.x over the members with weight.x > 0; None if there is none.

        The weight is non-negative, and all ones if not given. The cost is zero wherever it is.
        """

    def _generate(self) -> Matrix:
        """Points whose hull is the polytope. The default finds them by calls of `minimum`."""
        return probing.generating_points(self.minimum, self.size)

    def _constrain(self) -> Matrix:
        """Rows that cut the polytope from the simplex."""
        equations = algebra.kernel(descriptions.span(self))
        return np.vstack([self.facets, equations, -equations])

    # Which descriptions are known, and so cost no enumeration.

    @lazy
    def listed(self) -> Listed:
        return Listed()

    @property
    def has_points(self) -> bool:
        return is_computed(self, "points")

    @property
    def has_rows(self) -> bool:
        return is_computed(self, "facets")

    # The descriptions.

    @lazy
    def points(self) -> Matrix:
        """Points whose hull is the polytope. Some may not be extreme."""
        return self._generate()

    @lazy
    def vertices(self) -> Matrix:
        """The extreme points, primitive and in no particular order."""
        return self._find_vertices()

    def _find_vertices(self) -> Matrix:
        return self.points if self.points_are_extreme else extreme_points(self.points)

    @lazy
    def rows(self) -> Matrix:
        """Rows that cut the polytope from the simplex. Some may be redundant."""
        return self._constrain()

    @lazy
    def facets(self) -> Matrix:
        """One row for each facet, the same for every description of the polytope."""
        return descriptions.find_facets(self)

    @lazy
    def is_empty(self) -> bool:
        return self.minimum([0] * self.size) is None

    @property
    def dimension(self) -> int:
        return len(descriptions.span(self)) - 1

    @property
    def support(self) -> Flags:
        """A flag for each outcome to which some member gives mass."""
        return self.support_within(np.ones(self.size, dtype=bool))

    def support_within(self, allowed: Flags) -> Flags:
        """The support of the face whose members give mass to `allowed` outcomes alone."""
        known, key = self.listed.supports, allowed.tobytes()
        if key not in known:
            known[key] = self._find_support(allowed)
        return known[key]

    def compact(self) -> tuple[Indices, "Polytope"]:
        """The outcomes that the description does not plainly rule out, and the same polytope on those alone."""
        return np.arange(self.size), self

    def _find_support(self, allowed: Flags) -> Flags:
        return descriptions.support_from_minima(self, allowed)

    # Bounds.

    def least_value(self, cost: Row) -> Fraction | None:
        """The least expectation alone, which may be quicker to find than a member that attains it."""
        optimum = self.minimum(cost)
        return optimum and optimum.value

    def minima(self, costs: Matrix) -> list[Fraction] | None:
        """The least expectation of each row of `costs`; None if the polytope is empty."""
        worth_listing = min(thresholds.FEW_VERTICES, VERTICES_PER_BOUND * len(costs))
        if self.has_points or self.vertex_bound <= worth_listing:
            return descriptions.envelope(self).minima(costs) if len(self.points) else None
        values = []
        for solve in track(self.solvers(costs), "Bounds", len(costs)):
            if (optimum := solve()) is None:
                return None
            values.append(optimum.value)
        return values

    def solvers(self, costs: Matrix) -> Iterator[Callable[[], Optimum | None]]:
        """For each cost in turn, a function that gives its `minimum`. One that is never called costs little."""
        return (partial(self.minimum, cost.tolist()) for cost in costs)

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
        if self.has_points and 0 < len(self.points) <= thresholds.FEW_VERTICES:
            start = self.points
        else:
            optima = [self.minimum(direction) for direction in track([cost, *(-rows).tolist()], "Bounds")]
            if any(optimum and optimum.value > 0 for optimum in optima[1:]):  # every member breaks that row
                return None
            start = distinct_rays(matrix([optimum.point for optimum in optima if optimum], self.size))
        return probing.generate_columns(self.minimum, start, rows, cost, weight) if len(start) else None

    # Membership, inclusion and intersection.

    def contains(self, point: Row) -> bool:
        if self.has_rows:
            return bool((product(self.rows, integers(point)) >= 0).all())
        # A pmf that nowhere exceeds another is equal to it.
        rows = integers(point)[:, None] - times(conversion.orthant(self.size), integers([sum(point)]))
        return self.restricted_minimum(rows, [0] * self.size, [1] * self.size) is not None

    @abstractmethod
    def signature(self) -> Hashable:
        """The data that define the polytope. Two of one class are equal if their signatures and parts are."""

    @abstractmethod
    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple["Polytope", Coordinates]]:
        """Add the constraints that put x in the polytope's cone, and say which coordinates lie in each part's cone."""


def are_proportional(first: Row, second: Row) -> bool:
    """Whether two non-negative vectors are the same pmf."""
    own, other = sum(first), sum(second)
    return own > 0 < other and all(x * other == y * own for x, y in zip(first, second, strict=True))
