"""Intersections. Short lists of facets are simply joined; any other parts meet in one lifted linear program.

The identity is the dual one: a row is non-negative on the intersection of M and N just if it is at least a sum g + h,
with g non-negative on M and h on N. The lifted program has columns for the point and for the members of the parts from
which it is made, and its dual solution gives g and h.

>>> from imprecise.geometry.polytopes import Hull
>>> both = Intersection([Hull(matrix([[1, 0], [1, 2]], 2)), Hull(matrix([[0, 1], [2, 1]], 2))])
>>> both.minimum([1, 0]).value, -both.minimum([-1, 0]).value
(Fraction(1, 3), Fraction(2, 3))
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Matrix, Optimum, Row, distinct_rays, matrix
from imprecise.geometry.polytopes.derived import Derived, Inclusion, Query
from imprecise.geometry.polytopes.described import Halfspaces
from imprecise.geometry.polytopes.descriptions import has_vertices
from imprecise.geometry.polytopes.polytope import UNKNOWN, Member, Polytope, Solution, are_proportional
from imprecise.geometry.polytopes.proofs import Claim, Evidence
from imprecise.geometry.programs import Coordinates, LiftedProgram, value_at
from imprecise.support import Task, lazy, thresholds, track

WORK_PER_PROGRAM = 10  # a part in a lifted program costs about as much as so many of its own minima


class Placed(NamedTuple):
    """A polytope in a lifted program: its coordinates there, and the positions of its parts' own entries."""

    x: Coordinates
    mixing: list[int]
    parts: range


class Intersection(Derived):
    """The pmfs that lie in all the parts."""

    points_are_extreme = True

    def __init__(self, parts: Sequence[Polytope]) -> None:
        super().__init__(parts, parts[0].size, UNKNOWN, search_is_exact=True)

    def branches(self) -> list[int]:
        return [WORK_PER_PROGRAM * sum(part.work for part in self.parts)]

    @lazy
    def _lifted(self) -> tuple[LiftedProgram, list[Placed]]:
        """The program of the whole derivation, in which each of the parts owns the rows of its own."""
        program = LiftedProgram(self.size)
        point = [[column] for column in range(self.size)]
        waiting = [(owner, part, point) for owner, part in enumerate(self.parts)]
        placed = [Placed(point, [], range(1, 1 + len(waiting)))]
        for owner, polytope, x in track(iter(waiting), "Lifting"):  # the list grows as it is walked
            program.owner, program.mixing = owner, []
            parts = polytope.lift(program, x)
            placed.append(Placed(x, program.mixing, range(1 + len(waiting), 1 + len(waiting) + len(parts))))
            waiting += [(owner, *pair) for pair in parts]
        return program, placed

    def solve(self, cost: Row, weight: Row | None, query: Query) -> Task[Solution | None]:
        yield from ()  # a task that waits for no other
        program, placed = self._lifted
        optimum = program.minimise(cost, weight or [1] * self.size)
        if optimum is None:
            return None
        members: dict[int, Member | None] = {}
        for position in reversed(range(len(placed))):
            x, mixing, parts = placed[position]
            point, weights = value_at(x, optimum.point), [optimum.point[column] for column in mixing]
            members[position] = Member(point, [members[part] for part in parts], weights) if any(point) else None
        assert members[0] is not None
        return Solution(optimum.value, members[0])

    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        solution: Solution | None = yield query.solve(self, cost)
        return solution and solution.member

    def restricted_minimum(self, rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
        optimum = self._lifted[0].minimise(cost, weight, rows)
        return optimum and Optimum(optimum.value, optimum.point[: self.size])

    @lazy
    def is_empty(self) -> bool:
        return self.minimum([0] * self.size) is None

    def clash(self) -> Matrix:
        rows, _ = self._lifted[0].split([0] * self.size, len(self.parts))
        return distinct_rays(matrix(rows, self.size))

    def contains(self, point: Row) -> bool:
        if self.has_rows or self.depth > thresholds.SHALLOW:  # asking deep parts would recurse
            return super().contains(point)
        return all(part.contains(point) for part in self.parts)

    def _constrain(self) -> Matrix:
        if self.depth > thresholds.SHALLOW:
            return super()._constrain()
        return np.vstack([part.rows for part in self.parts])

    def _combine_points(self) -> Matrix:
        first, *others = self.parts
        return Halfspaces.within(first, np.vstack([part.rows for part in others])).points

    def signature(self) -> Hashable:
        return ()

    def conditions_for_subset(self, outer: Polytope) -> Iterable[list[Inclusion]]:
        yield from ([(part, outer)] for part in self.parts)

    def conditions_for_superset(self, inner: Polytope) -> Iterable[list[Inclusion]]:
        yield [(inner, part) for part in self.parts]

    def evidence_for(self, row: Row) -> Evidence:
        shares, scale = self._lifted[0].split(row, len(self.parts))
        return [[scale], *shares]

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        """The row is at least a sum of rows, each non-negative on one part."""
        (scale,), *shares = evidence
        holds = scale > 0 and all(scale * x >= sum(column) for x, *column in zip(row, *shares, strict=True))
        return list(zip(self.parts, shares, strict=True)) if holds else None

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        return self.parts if all(same and are_proportional(point, same) for same in origin) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        return [(part, x) for part in self.parts]


def _has_few_facets(polytope: Polytope) -> bool:
    count, few = max(polytope.vertex_bound, polytope.size), thresholds.FEW_VERTICES
    return polytope.has_rows or (count <= few and conversion.most_vertices(count, polytope.size - 1) <= few)


def intersection(first: Polytope, second: Polytope) -> Polytope:
    if _has_few_facets(first) and _has_few_facets(second):
        if has_vertices(second) and not has_vertices(first):
            first, second = second, first
        return Halfspaces.within(first, second.rows)
    flat = [piece for side in (first, second) for piece in (side.parts if isinstance(side, Intersection) else [side])]
    parts = list({id(part): part for part in flat if not _has_few_facets(part)}.values())
    if rows := [part.rows for part in flat if _has_few_facets(part)]:
        parts.append(Halfspaces(distinct_rays(np.vstack(rows))))
    return parts[0] if len(parts) == 1 else Intersection(parts)


def clash(polytope: Polytope) -> Matrix | None:
    """For an empty intersection, whose rows may be too many to list, a few valid rows that no pmf satisfies."""
    return polytope.clash() if isinstance(polytope, Intersection) else None
