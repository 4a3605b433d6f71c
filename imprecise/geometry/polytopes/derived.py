"""Polytopes derived from others. Each passes a query on to its parts, and so needs no vertices.

Think of a polytope as the cone of its unnormalised members. Whether a row is negative somewhere on a derived cone
is settled by pulling the row back to its parts, once. That is a *search*. A least ratio is found by passing it down
for as long as that is possible, and from there by Dinkelbach's iteration over searches. So one iteration serves a
whole chain of steps, where asking each part for its own least ratio would nest one iteration in another.

Nothing here recurses: a step is a task that yields what it needs of its parts.

The least P(first | first or second), asked of the image of a hull:

>>> from imprecise.geometry.linear import Transfer, matrix
>>> from imprecise.geometry.polytopes import Image
>>> conditioned = Image(Hull(matrix([[1, 1, 2], [1, 3, 0]], 3)), Transfer.scaling([1, 1, 0]))
>>> found = solution(conditioned, [1, 0, 0])
>>> found.value, found.member.origin[0].point
(Fraction(1, 4), [1, 3, 0])
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import cast

from imprecise.geometry.enumeration import extreme_points
from imprecise.geometry.linear import Flags, Matrix, Optimum, Row, coprime, dot
from imprecise.geometry.polytopes.described import Hull
from imprecise.geometry.polytopes.descriptions import has_vertices, minimum_over_points
from imprecise.geometry.polytopes.polytope import UNKNOWN, Member, Polytope, Solution
from imprecise.geometry.polytopes.proofs import ProofStep
from imprecise.geometry.polytopes.ratio import Dinkelbach
from imprecise.support import Task, check_visits, flat_pickle, is_computed, lazy, post_order, run, thresholds, track

Inclusion = tuple[Polytope, Polytope]  # of the first in the second

MOST_WORK = 10**9  # where `work` stops counting

HEAVY = 32  # visits to its sources in one query; a step with two such sources may double the work
LISTED_VERTICES = 200  # a set whose work doubles is replaced by its vertices, if no step has more than this


class Query:
    """One question to a derived polytope. A part that several steps share is asked each thing once.

    A proof needs to know what each member was made of. Unless the query `keeps_origins`, a step may leave that out.
    """

    def __init__(self, keeps_origins: bool = True) -> None:
        self.keeps_origins = keeps_origins
        self._solutions: dict[Hashable, Solution | None] = {}
        self._members: dict[Hashable, Member | None] = {}
        self._supports_asked = 0

    def solve(self, polytope: Polytope, cost: Row, weight: Row | None = None) -> Task[Solution | None]:
        """`Polytope.minimum` as a task, with what its point was made of."""
        if not isinstance(polytope, Derived):
            optimum = polytope.minimum(cost, weight)
            return optimum and Solution(optimum.value, Member(optimum.point))
        key = id(polytope), tuple(cost), weight and tuple(weight)
        if key not in self._solutions:
            self._check_size()
            self._solutions[key] = yield polytope.solve(cost, weight, self)
        return self._solutions[key]

    def search(self, polytope: Polytope, cost: Row) -> Task[Member | None]:
        """A member at which the cost is negative, if there is one; otherwise any member, or None."""
        if not isinstance(polytope, Derived):
            optimum = polytope.minimum(cost)
            return optimum and Member(optimum.point)
        if not (polytope.may_be_shared or self.keeps_origins):
            return (yield polytope.search(cost, self))
        cost = coprime(cost)
        key = id(polytope), tuple(cost)
        if key not in self._members:
            self._check_size()
            self._members[key] = yield polytope.search(cost, self)
        return self._members[key]

    def iterate(self, polytope: Polytope, cost: Row, weight: Row, guess: Row | None = None) -> Task[Solution | None]:
        """The least ratio, by Dinkelbach's iteration over searches. It starts from the member `guess`, if given."""
        iteration = Dinkelbach(cost, weight)
        best = Member(guess) if guess is not None and iteration.accepts(guess) else None
        while (member := (yield self.search(polytope, iteration.objective))) and iteration.accepts(member.point):
            best = member
        return best and Solution(iteration.value, best)

    def support(self, polytope: Polytope, allowed: Flags) -> Task[Flags]:
        """`Polytope.support_within`, as a task. Each step keeps its answers, so a loop asks its newest steps alone."""
        if not allowed.any():
            return allowed
        if not isinstance(polytope, Derived):
            return polytope.support_within(allowed)
        known, key = polytope.listed.supports, allowed.tobytes()
        if key not in known:
            self._supports_asked += 1
            check_visits(self._supports_asked)
            known[key] = yield polytope.combine_supports(allowed, self)
        return known[key]

    def _check_size(self) -> None:
        check_visits(len(self._solutions) + len(self._members))


class Derived(Polytope, ProofStep):
    """A polytope made from `parts`.

    `search_is_exact` says that a search gives a member of least expectation, and not only one of the right sign.
    """

    is_beyond_listing: bool  # `without_blowup` has found too many vertices in it, or in a step before it
    may_be_shared = True  # unless it has one user for ever, so that no query needs to remember its answers

    def __init__(self, parts: Sequence[Polytope], size: int, vertex_bound: int, search_is_exact: bool) -> None:
        self.parts, self.size = tuple(parts), size
        self.depth = 1 + max(part.depth for part in parts)
        self.search_is_exact = search_is_exact
        self.is_beyond_listing = any(isinstance(part, Derived) and part.is_beyond_listing for part in parts)
        self.work = min(1 + sum(self.branches()), MOST_WORK)
        self.vertex_bound = min(vertex_bound, UNKNOWN) if self.depth <= thresholds.SHALLOW else UNKNOWN

    def branches(self) -> list[int]:
        """The work of each query that one query to this polytope passes on."""
        return [part.work for part in self.parts]

    @lazy
    def is_empty(self) -> bool:
        return False  # the parts are not, unless a subclass allows it

    @abstractmethod
    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        """A member at which the cost is negative, if there is one; otherwise any member, or None."""

    def solve(self, cost: Row, weight: Row | None, query: Query) -> Task[Solution | None]:
        if weight is None and self.search_is_exact:
            member: Member | None = yield query.search(self, cost)
            return member and Solution(Fraction(dot(cost, member.point), sum(member.point)), member)
        return (yield query.iterate(self, cost, weight or [1] * self.size))

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        if is_computed(self, "points"):
            return minimum_over_points(self, cost, weight)
        found = run(self.solve(cost, weight, Query(keeps_origins=False)), "Bound")
        return found and Optimum(found.value, found.member.point)

    # Vertices come from those of the parts, which are worked out first, from the bottom up.

    def _combine_points(self) -> Matrix:
        """Points whose hull is the polytope, from the points of its parts where the derivation allows that."""
        return super()._generate()

    def candidate_count(self) -> int:
        """How many points `_combine_points` would give, where the vertices of the parts are known."""
        return UNKNOWN

    @property
    def _lists_by_oracle(self) -> bool:
        """Whether the points come sooner from calls of `minimum` than from the points of the parts."""
        return self.depth > thresholds.SHALLOW and self.size <= thresholds.ORACLE_OUTCOMES

    def _generate(self) -> Matrix:
        def unlisted_parts(step: Derived) -> list[Derived]:
            parts = [] if step._lists_by_oracle else step.parts
            return [part for part in parts if isinstance(part, Derived) and not has_vertices(part)]

        if self._lists_by_oracle:
            return super()._generate()
        for step in track(post_order(self, unlisted_parts)[:-1], "Vertices"):
            _ = step.vertices
        return self._combine_points()

    def _find_vertices(self) -> Matrix:
        return extreme_points(self.points) if self._lists_by_oracle else super()._find_vertices()

    def support_within(self, allowed: Flags) -> Flags:
        return run(Query().support(self, allowed), "Support")

    def combine_supports(self, allowed: Flags, query: Query) -> Task[Flags]:
        """`support_within`, from the supports of the parts. The default finds it from calls of `minimum`."""
        yield from ()
        return super().support_within(allowed)

    def conditions_for_subset(self, outer: Polytope) -> Iterable[list[Inclusion]]:
        """Sufficient conditions for this polytope to lie within `outer`. Each is a list of simpler inclusions."""
        return ()

    def conditions_for_superset(self, inner: Polytope) -> Iterable[list[Inclusion]]:
        """Sufficient conditions for this polytope to include `inner`. Each is a list of simpler inclusions."""
        return ()

    def __reduce__(self) -> tuple[object, ...]:
        def maker(step: Polytope) -> Callable[..., Polytope]:
            return partial(_restored, type(step), step.__getstate__() | {"parts": ()})

        return flat_pickle(cast(Polytope, self), lambda step: step.parts, maker)


def _restored(kind: type[Polytope], state: dict[str, object], *parts: Polytope) -> Polytope:
    polytope = kind.__new__(kind)
    vars(polytope).update(state, parts=parts)
    return polytope


def solution(polytope: Polytope, cost: Row, weight: Row | None = None) -> Solution | None:
    """`Polytope.minimum`, with what its point was made of."""
    return run(Query().solve(polytope, cost, weight), "Bound")


def fewest_points(polytope: Polytope) -> Matrix:
    """The shortest list of its points that is at hand."""
    return polytope.vertices if has_vertices(polytope) else polytope.points


def without_blowup(derived: Derived) -> Polytope:
    """The polytope, or its vertices if those are few and its derivation branches so that the work keeps doubling."""
    heavy_branches = sum(work >= HEAVY for work in derived.branches())
    if heavy_branches < 2 or derived.is_beyond_listing:
        return derived
    steps = post_order(cast(Polytope, derived), lambda polytope: polytope.parts)
    if derived.work <= 4 * len(steps):  # long branches, but no shared ones
        return derived
    for step in steps:
        count = step.candidate_count() if isinstance(step, Derived) else step.vertex_bound
        if count > LISTED_VERTICES:
            derived.is_beyond_listing = True
            return derived
        _ = step.vertices
    return Hull(derived.vertices)
