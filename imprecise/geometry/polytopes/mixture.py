"""Mixtures of polytopes: linear pools, and marginal extensions.

The identity is the law of iterated lower expectation: the least expectation of f over the mixture is the least
expectation, over the shares, of the vector of the components' least expectations of f. The shares are a polytope with
one outcome for each component.

One part of a fair coin to three parts of a coin about which nothing is known:

>>> average([1, 3], [Hull(matrix([[1, 1]], 2)), Hull(matrix([[1, 0], [0, 1]], 2))]).minimum([1, 0]).value
Fraction(1, 8)
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import compress, islice, permutations

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.geometry.linear import (
    Flags,
    Matrix,
    Row,
    coprime,
    distinct_rays,
    dot,
    excess_over,
    integers,
    matrix,
    primitive,
    times,
    totals,
)
from imprecise.geometry.polytopes.derived import Derived, Inclusion, Query, without_blowup
from imprecise.geometry.polytopes.described import Hull
from imprecise.geometry.polytopes.polytope import UNKNOWN, Member, Polytope, Solution, are_proportional
from imprecise.geometry.polytopes.proofs import Claim, Evidence
from imprecise.geometry.polytopes.ratio import Dinkelbach
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.support import Task, check_enumeration, run

MOST_MATCHINGS = 24  # of the components of two mixtures, to try when they are compared

MERGED_COMPONENTS = 64  # of an average that joins another; with more, each round of a loop would copy them all


class Mixture(Derived):
    """The mixtures of one member of each non-empty component, by a member of `shares`.

    A search needs the least expectation under each component, and then searches the shares. Where one component is
    itself a long chain, and so `dominant` in the work, its least expectation would need an iteration of its own.
    Instead the other parts say how large that expectation must be, and it is searched for a member that falls short.
    """

    def __init__(self, shares: Polytope, components: Sequence[Polytope], size: int | None = None) -> None:
        self.dominant = _dominant_component(shares, components)
        if self.dominant is None:
            exact = shares.search_is_exact
        else:
            exact = shares.vertex_bound == 1 and components[self.dominant].search_is_exact
        bound = math.prod(min(part.vertex_bound, UNKNOWN) for part in (shares, *components))
        super().__init__([shares, *components], size or components[0].size, bound, exact)

    @property
    def shares(self) -> Polytope:
        return self.parts[0]

    @property
    def components(self) -> Sequence[Polytope]:
        return self.parts[1:]

    def _place(self, component: int) -> slice:
        """The outcomes on which a component lives."""
        return slice(0, self.size)

    def _mixed(self, shares: Row, points: Sequence[Row | None]) -> list[int]:
        """The mixture of one point of each component. A component with no share needs no point."""
        used = {k: point for k, (share, point) in enumerate(zip(shares, points, strict=True)) if share and point}
        common = math.lcm(*map(sum, used.values()))
        mixed = [0] * self.size
        for k, point in used.items():
            factor, place = shares[k] * common // sum(point), self._place(k)
            mixed[place] = [total + factor * x for total, x in zip(mixed[place], point, strict=True)]
        return coprime(mixed)

    def _least_members(self, cost: Row, query: Query) -> Task[tuple[list[Fraction], list[Member | None]]]:
        """The least expectation under each component, and a member that attains it; 0 and None for the dominant one."""
        values: list[Fraction] = []
        members: list[Member | None] = []
        for k, component in enumerate(self.components):
            solution = None if k == self.dominant else (yield query.solve(component, cost[self._place(k)]))
            values.append(solution.value if solution else Fraction(0))
            members.append(solution and solution.member)
        return values, members

    def _worst_shares(self, values: Sequence[Fraction], query: Query) -> Task[tuple[Member, Fraction | None]]:
        """The shares that demand most of the dominant component to break even, and the expectation that they demand.

        That is None if they give it no share: they then lose whatever it does, or no shares give it any.
        """
        row, scale = read_row(values)
        own = [int(k == self.dominant) for k in range(len(row))]
        iteration = Dinkelbach(row, own)
        worst: Solution = yield query.solve(self.shares, iteration.objective)
        if not iteration.accepts(worst.member.point):
            return (yield query.solve(self.shares, row)).member, None
        while (worse := (yield query.solve(self.shares, iteration.objective))).value < 0:
            if not dot(own, worse.member.point):
                return worse.member, None
            iteration.accepts(worse.member.point)
            worst = worse
        return worst.member, -iteration.value / scale

    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        values, members = yield self._least_members(cost, query)
        if self.dominant is None:
            shares: Member | None = yield query.search(self.shares, read_row(values)[0])
        else:
            shares, demanded = yield self._worst_shares(values, query)
            if demanded is not None:
                own = cost[self._place(self.dominant)]
                shortfall = excess_over(demanded, own, [1] * len(own))
                members[self.dominant] = yield query.search(self.components[self.dominant], shortfall)
                if members[self.dominant] is None:
                    return None
        if shares is None:
            return None
        used = [member if share else None for member, share in zip(members, shares.point, strict=True)]
        return Member(self._mixed(shares.point, [member and member.point for member in used]), [shares, *used])

    def candidate_count(self) -> int:
        counts = [len(component.vertices) for component in self.components]
        return sum(math.prod(compress(counts, shares)) for shares in self.shares.vertices.tolist())

    def _combine_points(self) -> Matrix:
        check_enumeration(self.candidate_count(), self.size)
        return distinct_rays(np.vstack([self._all_mixtures(shares) for shares in self.shares.vertices.tolist()]))

    def _all_mixtures(self, shares: Row) -> Matrix:
        """Each choice of one vertex from each component, mixed by these shares."""
        points, mixed = np.zeros((1, self.size), dtype=np.int64), 0
        for k, (share, component) in enumerate(zip(shares, self.components, strict=True)):
            if share:
                vertices = np.zeros((len(component.vertices), self.size), dtype=component.vertices.dtype)
                vertices[:, self._place(k)] = component.vertices
                # Both sides are scaled to the same total, and then by their shares.
                old = times(points[:, None], times(totals(vertices), integers([mixed]))[None, :, None])
                new = times(vertices[None], times(np.maximum(totals(points), 1), integers([share]))[:, None, None])
                points, mixed = primitive((old + new).reshape(-1, self.size)), mixed + share
        return points

    def combine_supports(self, allowed: Flags, query: Query) -> Task[Flags]:
        own: list[Matrix] = []
        for k, component in enumerate(self.components):
            own.append((yield query.support(component, allowed[self._place(k)])))
        # A component that cannot keep to the allowed outcomes may get no share.
        used: Flags = yield query.support(self.shares, np.array([each.any() for each in own]))
        support = np.zeros(self.size, dtype=bool)
        for k in np.flatnonzero(used).tolist():
            support[self._place(k)] |= own[k]
        return support

    def signature(self) -> Hashable:
        return self.size

    def conditions_for_subset(self, outer: Polytope) -> Iterable[list[Inclusion]]:
        if self.size != self.components[0].size:
            return
        yield [(component, outer) for component in self.components]  # since `outer` is convex
        if type(outer) is Mixture and self.shares.vertex_bound == 1 == outer.shares.vertex_bound:
            own, theirs = (side.shares.points[0].tolist() for side in (self, outer))
            for order in islice(permutations(range(len(theirs))), MOST_MATCHINGS):
                if len(own) == len(theirs) and are_proportional(own, [theirs[k] for k in order]):
                    matched = [outer.components[k] for k in order]
                    yield list(zip(self.components, matched, strict=True))

    def conditions_for_superset(self, inner: Polytope) -> Iterable[list[Inclusion]]:
        if self.size == self.components[0].size:
            yield [(inner, component) for component in self.components]

    def evidence_for(self, row: Row) -> Evidence:
        """A number for each component: at most its least expectation, and such that no shares average below zero."""
        query = Query()
        values, _ = run(self._least_members(row, query), "Proof")
        if self.dominant is not None:
            _, demanded = run(self._worst_shares(values, query), "Proof")
            values[self.dominant] = Fraction(min(row)) if demanded is None else demanded
        numerators, denominator = read_row(values)
        return [numerators, [denominator]]

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        numerators, (denominator,) = evidence
        claims: list[Claim] = [(self.shares, numerators)]
        for k, (component, numerator) in enumerate(zip(self.components, numerators, strict=True)):
            claims.append((component, [denominator * x - numerator for x in row[self._place(k)]]))
        return claims if denominator > 0 else None

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        shares, *points = origin
        if shares is None or None in compress(points, shares):
            return None
        return self.parts if are_proportional(point, self._mixed(shares, points)) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        summands = [program.fresh(component.size) for component in self.components]
        arriving: list[list[tuple[int, list[int]]]] = [[] for _ in x]
        for k, summand in enumerate(summands):
            for pairs, columns in zip(arriving[self._place(k)], summand, strict=True):
                pairs.append((1, columns))
        for entry, pairs in zip(x, arriving, strict=True):
            program.add_equation(entry, pairs)
        shares = [[column for (column,) in summand] for summand in summands]  # each summand's total
        return list(zip(self.parts, [shares, *summands], strict=True))


class BlockMixture(Mixture):
    """A mixture whose components, all of one size, live on consecutive blocks of outcomes: a marginal extension."""

    points_are_extreme = True

    def __init__(self, shares: Polytope, components: Sequence[Polytope]) -> None:
        super().__init__(shares, components, len(components) * components[0].size)

    def _place(self, component: int) -> slice:
        width = self.parts[1].size
        return slice(component * width, (component + 1) * width)


def _dominant_component(shares: Polytope, components: Sequence[Polytope]) -> int | None:
    """The component, if any, whose least expectation is better not asked for."""
    works = [component.work for component in components]
    heaviest = works.index(max(works))
    if not components[heaviest].parts or works[heaviest] < shares.work:
        return None
    dominates = works[heaviest] > 2 * (shares.work + sum(works) - works[heaviest])
    return heaviest if dominates or not components[heaviest].search_is_exact else None


def average(weights: Row, parts: Sequence[Polytope]) -> Polytope:
    """The weighted average of non-empty polytopes.

    A convex set mixed with itself is itself, so an average of averages is one of their distinct components.
    """
    merged: dict[Polytope, Fraction] = defaultdict(Fraction)
    for part, weight in zip(parts, weights, strict=True):
        for component, share in _as_average(part) if weight else ():
            merged[component] += weight * share
    if len(merged) == 1:
        return next(iter(merged))
    shares, _ = read_row(list(merged.values()))
    return without_blowup(Mixture(Hull(matrix(shares, len(shares))), list(merged)))


def _as_average(polytope: Polytope) -> list[tuple[Polytope, Fraction]]:
    """The components of an average of a few polytopes, with their shares; any other polytope is its own component."""
    if type(polytope) is not Mixture or len(polytope.components) > MERGED_COMPONENTS:
        return [(polytope, Fraction(1))]
    (shares,) = polytope.shares.points.tolist()
    return [(component, Fraction(x, sum(shares))) for component, x in zip(polytope.components, shares, strict=True)]
