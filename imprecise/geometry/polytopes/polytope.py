"""What every polytope answers, whichever way it was described."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from imprecise.geometry.enumeration import (
    Envelope,
    adjacency,
    conversion,
    extreme_points,
    incidence,
    irredundant,
    least_ratio,
    probing,
)
from imprecise.geometry.linear import (
    Matrix,
    Optimum,
    Row,
    algebra,
    blocks,
    distinct_rays,
    dot,
    in_order,
    integers,
    matrix,
    product,
    scatter,
    times,
    unit,
    with_headroom,
)
from imprecise.geometry.programs import Coordinates, LiftedProgram, Program
from imprecise.geometry.set_functions import subsets
from imprecise.support import Cached, check_subsets, lazy, thresholds, track

UNKNOWN = 10**9  # a bound on the vertices that says "do not list them unasked"

Claim = tuple["Polytope", Row]  # that the row is non-negative on the polytope
Evidence = list[list[int]]  # what a polytope needs to reduce such a claim to claims about its parts
Inclusion = tuple["Polytope", "Polytope"]  # of the first in the second

VERTICES_PER_BOUND = 10  # a batch of bounds lists the vertices if it has one query for so many


class Member(NamedTuple):
    """A point of a polytope, with what it was made of: members of the parts, or `weights` on the given points."""

    point: Row
    origin: Sequence["Member | None"] = ()
    weights: Row = ()


class Solution(NamedTuple):
    value: Fraction
    member: Member


@dataclass(slots=True)
class Listed:
    """The descriptions of a polytope that have been worked out so far."""

    points: Matrix | None = None
    vertices: Matrix | None = None
    facets: Matrix | None = None
    supports: dict[bytes, Matrix] = field(default_factory=dict)  # by the outcomes allowed


class Polytope(Cached, ABC):
    """A closed convex set of pmfs. It keeps its own description and derives the others on demand."""

    size: int
    points_are_extreme = False
    is_two_monotone = False  # known to be, by its kind

    # What it was derived from; see `Derived`.
    parts: Sequence["Polytope"] = ()
    depth = 0
    search_is_exact = True
    is_beyond_listing = False

    @property
    def work(self) -> int:
        """Roughly what one minimum costs, in units of a small polytope's."""
        return 1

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
        equations = algebra.kernel(self.span)
        return np.vstack([self.facets, equations, -equations])

    # Which descriptions are known, and so cost no enumeration.

    @lazy
    def listed(self) -> Listed:
        return Listed()

    @property
    def vertex_bound(self) -> int:
        """An upper bound on the length of `points` that costs nothing."""
        return UNKNOWN

    @property
    def has_points(self) -> bool:
        return self.listed.points is not None

    @property
    def has_vertices(self) -> bool:
        return self.listed.vertices is not None

    @property
    def has_rows(self) -> bool:
        return self.listed.facets is not None

    @property
    def is_listable(self) -> bool:
        return self.has_points or self.vertex_bound <= thresholds.FEW_VERTICES

    # The descriptions.

    @property
    def points(self) -> Matrix:
        if self.listed.points is None:
            self.listed.points = self._generate()
        return self.listed.points

    @property
    def vertices(self) -> Matrix:
        """The extreme points, primitive and in no particular order."""
        if self.listed.vertices is None:
            self.listed.vertices = self._find_vertices()
        return self.listed.vertices

    def _find_vertices(self) -> Matrix:
        return self.points if self.points_are_extreme else extreme_points(self.points)

    @lazy
    def sorted_vertices(self) -> Matrix:
        return in_order(self.vertices)

    @lazy
    def rows(self) -> Matrix:
        return self._constrain()

    @property
    def facets(self) -> Matrix:
        """One row for each facet, the same for every description of the polytope."""
        if self.listed.facets is None:
            self.listed.facets = self._find_facets()
        return self.listed.facets

    def _find_facets(self) -> Matrix:
        if len(self.span) < 2:
            return matrix([], self.size)
        if not self.has_rows:
            return conversion.facets(self.vertices, self.span)
        rows = distinct_rays(conversion.canonical(self._constraints(), self.span))
        if self.is_listable:
            return rows[adjacency.facet_columns(incidence(self.vertices, unit(self.vertices), rows))]
        return rows[irredundant(rows[:, algebra.pivots(self.span)])]

    def _constraints(self) -> Matrix:
        return np.vstack([conversion.orthant(self.size), self.rows])

    @lazy
    def is_empty(self) -> bool:
        return self.minimum([0] * self.size) is None

    @lazy
    def span(self) -> Matrix:
        """The echelon basis of the members' linear span."""
        if self.is_listable:
            return algebra.echelon(self.points)
        if self.has_rows:
            constraints = self._constraints()
            is_equation, _ = probing.always_zero(self.minimum, constraints)
            return algebra.echelon(algebra.kernel(constraints[is_equation]))
        return algebra.echelon(probing.spanning_points(self.minimum, self.size))

    @property
    def dimension(self) -> int:
        return len(self.span) - 1

    @property
    def support(self) -> Matrix:
        """A flag for each outcome to which some member gives mass."""
        return self.support_within(np.ones(self.size, dtype=bool))

    def support_within(self, allowed: Matrix) -> Matrix:
        """The support of the face whose members give mass to `allowed` outcomes alone."""
        known, key = self.listed.supports, allowed.tobytes()
        if key not in known:
            known[key] = self._find_support() if allowed.all() else self._find_support_within(allowed)
        return known[key]

    def compact(self) -> tuple[Matrix, "Polytope"]:
        """Some outcomes, and the same polytope on those alone. It leaves out what its description plainly rules out."""
        return np.arange(self.size), self

    def _find_support_within(self, allowed: Matrix) -> Matrix:
        outside = (~allowed).astype(np.int64)
        nearest = self.minimum(outside.tolist())
        if nearest is None or nearest.value:
            return np.zeros(self.size, dtype=bool)
        on_the_face = partial(self.restricted_minimum, -outside[None], weight=[1] * self.size)
        return ~probing.always_zero(on_the_face, conversion.orthant(self.size))[0]

    def _find_support(self) -> Matrix:
        return ~probing.always_zero(self.minimum, conversion.orthant(self.size))[0]

    # Bounds.

    @lazy
    def _envelope(self) -> Envelope:
        return Envelope(self.points)

    def _least_point(self, cost: Row, weight: Row | None) -> Optimum | None:
        """`minimum`, from the list of points."""
        return least(self._envelope.extreme, cost, weight) if len(self.points) else None

    def least_value(self, cost: Row) -> Fraction | None:
        """The least expectation alone, which may be quicker to find than a member that attains it."""
        optimum = self.minimum(cost)
        return optimum and optimum.value

    def solvers(self, costs: Matrix) -> Iterator[Callable[[], Optimum | None]]:
        """For each cost in turn, what gives its `minimum`. One that is never called costs little."""
        return (partial(self.minimum, cost.tolist()) for cost in costs)

    def minima(self, costs: Matrix) -> list[Fraction] | None:
        """The least expectation of each row of `costs`; None if the polytope is empty."""
        worth_listing = min(thresholds.FEW_VERTICES, VERTICES_PER_BOUND * len(costs))
        if self.has_points or self.vertex_bound <= worth_listing:
            return self._envelope.minima(costs) if len(self.points) else None
        values = []
        for solve in track(self.solvers(costs), "Bounds", len(costs)):
            optimum = solve()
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
        if self.has_points and 0 < len(self.points) <= thresholds.FEW_VERTICES:
            start = self.points
        else:
            optima = [self.minimum(direction) for direction in track([cost, *(-rows).tolist()], "Bounds")]
            if any(optimum and optimum.value > 0 for optimum in optima[1:]):  # every member breaks that row
                return None
            start = distinct_rays(matrix([optimum.point for optimum in optima if optimum], self.size))
        return probing.generate_columns(self.minimum, start, rows, cost, weight) if len(start) else None

    # What measures of uncertainty ask, where a kind of polytope has a short cut.

    def given_points(self) -> Matrix:
        """The points that it was given by, if any."""
        return matrix([], self.size)

    def steepest(self) -> Matrix:
        """Members of which one has the least entropy."""
        return self.points

    def flattest(self) -> Row | None:
        """The member with the greatest entropy, if no search is needed."""
        uniform = [1] * self.size
        return uniform if self.has_rows and self.contains(uniform) else None

    def masses_by_size(self) -> tuple[Row, int]:
        """The total Möbius mass of the events of each size, from 0, over one denominator."""
        if self.dimension == 0:
            return [0, 1], 1
        table, scale = self.compact()[1].lower_table()
        masses = with_headroom(subsets.mobius(table), scale * len(table) ** 2)
        return scatter(subsets.additive([1] * subsets.size_of(table)), masses, self.size + 1).tolist(), scale

    # Membership and inclusion.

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

    def clash(self) -> Matrix | None:
        """For an empty polytope with too many rows to list, a few valid ones that no pmf satisfies."""
        return None

    @abstractmethod
    def signature(self) -> Hashable:
        """Its own data. Polytopes of one class with the same signature, and the same parts, are the same."""

    def ways_into(self, outer: "Polytope") -> Iterable[list[Inclusion]]:
        """Lists of simpler inclusions, each of which would show that `outer` includes this polytope."""
        if type(outer) is type(self) and len(outer.parts) == len(self.parts) and outer.signature() == self.signature():
            yield list(zip(self.parts, outer.parts, strict=True))  # every derivation is monotone

    def ways_around(self, inner: "Polytope") -> Iterable[list[Inclusion]]:
        """The same, to show that this polytope includes `inner`."""
        return ()

    # Its step in a proof; see `proofs`. Only `evidence_for` may call a solver.

    def solution(self, cost: Row, weight: Row | None = None) -> Solution | None:
        """`minimum`, with what its point was made of."""
        optimum = self.minimum(cost, weight)
        return optimum and Solution(optimum.value, Member(optimum.point))

    def evidence_for(self, row: Row) -> Evidence:
        """What shows that a row is non-negative on the polytope, which it is."""
        return []

    @abstractmethod
    def claims_from(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        """The claims about its parts that are left to prove; None if the evidence fails."""

    @abstractmethod
    def homes_of(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence["Polytope"] | None:
        """The polytopes that must hold the points of a member's origin; None if they do not make the point."""

    # Its share of a lifted program; see `LiftedProgram`.

    @abstractmethod
    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple["Polytope", Coordinates]]:
        """Add the constraints that put x in its cone, and say which coordinates must lie in those of its parts."""


def least(extreme: Callable[[Row], Row], cost: Row, weight: Row | None) -> Optimum | None:
    """`Polytope.minimum`, from a function that gives a member of least expectation."""
    if weight is not None:
        return least_ratio(extreme, cost, weight)
    point = extreme(cost)
    return Optimum(Fraction(dot(cost, point), sum(point)), point)


def are_proportional(first: Row, second: Row) -> bool:
    """Whether two non-negative vectors are the same pmf."""
    own, other = sum(first), sum(second)
    return own > 0 < other and all(x * other == y * own for x, y in zip(first, second, strict=True))
