"""Polytopes derived from others. Each passes a query on to its parts, and so needs no vertices.

Think of a polytope as the cone of its unnormalised members. Whether a row is negative somewhere on a derived cone
is settled by pulling the row back to its parts, once. That is a *search*. A least ratio is found by passing it down
for as long as that is possible, and from there by Dinkelbach's iteration over searches. So one iteration serves a
whole chain of steps, where asking each part for its own least ratio would nest one iteration in another.

Nothing here recurses: a step is a task that yields what it needs of its parts.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from typing import cast

from imprecise.geometry.enumeration import extreme_points, probing
from imprecise.geometry.linear import Matrix, Optimum, Row, coprime, dot, excess_over
from imprecise.geometry.polytopes.described import Hull
from imprecise.geometry.polytopes.polytope import UNKNOWN, Member, Polytope, Solution
from imprecise.support import Task, check_visits, flat_pickle, lazy, post_order, run, thresholds, track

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
        """`Polytope.solution`, as a task."""
        if not isinstance(polytope, Derived):
            return polytope.solution(cost, weight)
        key = id(polytope), tuple(cost), weight and tuple(weight)
        if key not in self._solutions:
            self._check_size()
            self._solutions[key] = yield polytope.solve(cost, weight, self)
        return self._solutions[key]

    def search(self, polytope: Polytope, cost: Row) -> Task[Member | None]:
        """A member at which the cost is negative, if there is one; otherwise any member, or None."""
        if not isinstance(polytope, Derived):
            solution = polytope.solution(cost)
            return solution and solution.member
        if not (polytope.may_be_shared or self.keeps_origins):
            return (yield polytope.search(cost, self))
        cost = coprime(cost)
        key = id(polytope), tuple(cost)
        if key not in self._members:
            self._check_size()
            self._members[key] = yield polytope.search(cost, self)
        return self._members[key]

    def iterate(self, polytope: Polytope, cost: Row, weight: Row, guess: Row | None = None) -> Task[Solution | None]:
        """Dinkelbach's iteration: search for a member that beats the best ratio so far, until there is none."""
        member: Member | None
        if guess is not None and dot(weight, guess):
            member = Member(guess)
        else:
            member = yield self.search(polytope, [-w for w in weight])
        if member is None or not dot(weight, member.point):
            return None
        while True:
            value = Fraction(dot(cost, member.point), dot(weight, member.point))
            excess = excess_over(value, cost, weight)
            better: Member | None = yield self.search(polytope, excess)
            if better is None or dot(excess, better.point) >= 0:
                return Solution(value, member)
            member = better

    def support(self, polytope: Polytope, allowed: Matrix) -> Task[Matrix]:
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


class Derived(Polytope):
    """A polytope made from `parts`.

    `search_is_exact` says that a search gives a member of least expectation, and not only one of the right sign.
    """

    may_be_shared = True  # unless it has one user for ever, so that no query needs to remember its answers

    def __init__(self, parts: Sequence[Polytope], size: int, vertex_bound: int, search_is_exact: bool) -> None:
        self.parts, self.size = tuple(parts), size
        self.depth = 1 + max(part.depth for part in parts)
        self.search_is_exact = search_is_exact
        self.is_beyond_listing = any(part.is_beyond_listing for part in parts)
        self._work = min(1 + sum(self.branches()), MOST_WORK)
        self._vertex_bound = min(vertex_bound, UNKNOWN) if self.depth <= thresholds.SHALLOW else UNKNOWN

    def branches(self) -> list[int]:
        """The work of each query that one query to this polytope passes on."""
        return [part.work for part in self.parts]

    @property
    def work(self) -> int:
        return self._work

    @property
    def vertex_bound(self) -> int:
        return self._vertex_bound

    @lazy
    def is_empty(self) -> bool:
        return False  # the parts are not, unless a subclass allows it

    @abstractmethod
    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        """See `Query.search`."""

    def solve(self, cost: Row, weight: Row | None, query: Query) -> Task[Solution | None]:
        if weight is None and self.search_is_exact:
            member: Member | None = yield query.search(self, cost)
            return member and Solution(Fraction(dot(cost, member.point), sum(member.point)), member)
        return (yield query.iterate(self, cost, weight or [1] * self.size))

    def solution(self, cost: Row, weight: Row | None = None) -> Solution | None:
        return run(self.solve(cost, weight, Query()), "Bound")

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        if self.listed.points is not None:
            return self._least_point(cost, weight)
        solution = run(self.solve(cost, weight, Query(keeps_origins=False)), "Bound")
        return solution and Optimum(solution.value, solution.member.point)

    # Vertices come from those of the parts, which are worked out first, from the bottom up.

    @abstractmethod
    def _combine_points(self) -> Matrix:
        """Points whose hull it is, from those of its parts."""

    def candidate_count(self) -> int:
        """How many points that would give, where the vertices of its parts are known."""
        return UNKNOWN

    @property
    def _is_probed(self) -> bool:
        """Whether its points come sooner from its own bounds than from its parts."""
        return self.depth > thresholds.SHALLOW and self.size <= thresholds.PROBED_OUTCOMES

    def _generate(self) -> Matrix:
        def unlisted_parts(step: Derived) -> list[Derived]:
            parts = [] if step._is_probed else step.parts
            return [part for part in parts if isinstance(part, Derived) and not part.has_vertices]

        if self._is_probed:
            return probing.generating_points(self.minimum, self.size)
        for step in track(post_order(self, unlisted_parts)[:-1], "Vertices"):
            _ = step.vertices
        return self._combine_points()

    def _find_vertices(self) -> Matrix:
        return extreme_points(self.points) if self._is_probed else super()._find_vertices()

    def support_within(self, allowed: Matrix) -> Matrix:
        return run(Query().support(self, allowed), "Support")

    def combine_supports(self, allowed: Matrix, query: Query) -> Task[Matrix]:
        """`support_within`, from that of its parts. By default it is probed, like that of any polytope."""
        yield from ()
        return super().support_within(allowed)

    def __reduce__(self) -> tuple[object, ...]:
        def maker(step: Polytope) -> Callable[..., Polytope]:
            return partial(_restored, type(step), step.__getstate__() | {"parts": ()})

        return flat_pickle(cast(Polytope, self), lambda step: step.parts, maker)


def _restored(kind: type[Polytope], state: dict[str, object], *parts: Polytope) -> Polytope:
    polytope = kind.__new__(kind)
    vars(polytope).update(state, parts=parts)
    return polytope


def fewest_points(polytope: Polytope) -> Matrix:
    """The shortest list of its points that is at hand."""
    return polytope.vertices if polytope.has_vertices else polytope.points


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
