"""Polytopes given by inequalities, and polytopes given by points.

`Halfspaces` is {p : G p >= 0}, for rows G of shape (rows, outcomes), and its minimum is a linear program. `Hull` is the
convex hull of points of shape (points, outcomes), and its minimum is the least over those.

>>> Halfspaces(matrix([[1, -2]], 2)).minimum([1, 0]).value, Hull(matrix([[2, 1], [1, 0]], 2)).minimum([1, 0]).value
(Fraction(2, 3), Fraction(2, 3))
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from imprecise.geometry.enumeration import Separator, conversion, cut
from imprecise.geometry.linear import (
    Flags,
    Indices,
    Matrix,
    Optimum,
    Row,
    distinct_rays,
    dot,
    integers,
    matrix,
    product,
)
from imprecise.geometry.polytopes.descriptions import has_vertices, is_listable, minimum_over_points
from imprecise.geometry.polytopes.polytope import Polytope, are_proportional
from imprecise.geometry.polytopes.proofs import Claim, Evidence, ProofStep
from imprecise.geometry.polytopes.tabulated_core import core_cut_by
from imprecise.geometry.programs import Coordinates, LiftedProgram, Program
from imprecise.support import lazy, thresholds

CELLS_PER_WORK = 500  # a program with so many coefficients costs about as much as a small polytope's minimum

VERTICES_PER_PROGRAM = 40  # about as many can be listed in the time of one small linear program


class Halfspaces(Polytope, ProofStep):
    """The pmfs that satisfy some rows."""

    points_are_extreme = True
    has_rows = True

    def __init__(self, rows: Matrix) -> None:
        self.given, self.size = rows, rows.shape[1]
        self.work = 1 + rows.size // CELLS_PER_WORK

    @classmethod
    def within(cls, outer: Polytope, rows: Matrix) -> "Halfspaces":
        """The part of `outer` that satisfies `rows`; it cuts the vertices of `outer` if they are known."""
        part = cls(np.vstack([outer.rows, rows]))
        if has_vertices(outer):
            part._head_start = outer.vertices, len(outer.rows)
        elif isinstance(outer, Halfspaces):
            part._head_start = outer._head_start
        return part

    @lazy
    def program(self) -> Program:
        return Program(self.given)

    @lazy
    def _queries(self) -> int:
        return 0

    @lazy
    def _head_start(self) -> tuple[Matrix, int] | None:
        """The vertices under so many of the first rows, where an earlier polytope had listed them."""
        return None

    @lazy
    def vertex_bound(self) -> int:
        return conversion.most_vertices(len(self.given) + self.size, self.size - 1)

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        # Vertices are listed once the programs solved so far have cost as much as the list could.
        self._queries += 1
        worth_listing = min(thresholds.FEW_VERTICES, VERTICES_PER_PROGRAM * self._queries)
        if self.vertex_bound <= worth_listing or self.has_points:
            return minimum_over_points(self, cost, weight)
        if weight is not None:
            return self.program.minimise(cost, weight) if any(weight) else None
        optimum = self.program.minimise(cost, [1] * self.size)
        self.is_empty = optimum is None
        return optimum

    def solvers(self, costs: Matrix) -> Iterator[Callable[[], Optimum | None]]:
        is_batch = not is_listable(self) and self.program.suits_batches(len(costs))
        return self.program.solvers(costs) if is_batch else super().solvers(costs)

    def _constrain(self) -> Matrix:
        return self.given

    def _generate(self) -> Matrix:
        if core := core_cut_by(self.given):
            return core.points
        if self._head_start is None:
            return conversion.vertices(distinct_rays(self.given))
        vertices, done = self._head_start
        if not len(vertices):
            return vertices
        satisfied = np.vstack([conversion.orthant(self.size), self.given[:done]])
        return cut(vertices, satisfied, distinct_rays(self.given[done:]))

    def compact(self) -> tuple[Indices, Polytope]:
        """A row that is nowhere positive rules out the outcomes at which it is negative."""
        places, rows = np.arange(self.size), self.given
        while (ruled_out := (rows[(rows <= 0).all(axis=1)] < 0).any(axis=0)).any():
            places, rows = places[~ruled_out], rows[:, ~ruled_out]
        return places, self if rows is self.given else Halfspaces(rows[(rows < 0).any(axis=1)])

    def signature(self) -> Hashable:
        return frozenset(map(tuple, self.given.tolist()))

    def evidence_for(self, row: Row) -> Evidence:
        optimum = self.program.minimise(row, [1] * self.size)
        assert optimum is not None
        return [[optimum.scale], list(optimum.multipliers)]

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        """Farkas's lemma: the row is at least a non-negative combination of the given ones."""
        (scale,), multipliers = evidence
        combination = product(integers(multipliers), self.given).tolist()
        holds = all(scale * x >= y for x, y in zip(row, combination, strict=True))
        return [] if holds and scale > 0 and min(multipliers, default=0) >= 0 else None

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        return [] if self.contains(point) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        program.add_rows(self.given, x)
        return []


class Hull(Polytope, ProofStep):
    """The mixtures of some points."""

    has_points = True

    def __init__(self, points: Matrix) -> None:
        self.given = points
        self.vertex_bound, self.size = points.shape

    @property
    def is_empty(self) -> bool:
        return not len(self.given)

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        if len(self.given) != 1:
            return minimum_over_points(self, cost, weight)
        (point,) = self.given.tolist()
        mass = sum(point) if weight is None else dot(weight, point)
        return Optimum(Fraction(dot(cost, point), mass), point) if mass else None

    def _generate(self) -> Matrix:
        return self.given

    def _find_support(self, allowed: Flags) -> Flags:
        has_mass = self.given != 0
        return np.asarray(has_mass[~has_mass[:, ~allowed].any(axis=1)].any(axis=0))

    def compact(self) -> tuple[Indices, Polytope]:
        places = np.flatnonzero(self.support)
        return places, self if len(places) == self.size else Hull(self.given[:, places])

    @lazy
    def _separator(self) -> Separator:
        return Separator(self.given)

    def contains(self, point: Row) -> bool:
        if self.has_rows:
            return super().contains(point)
        return len(self.given) > 0 and self._separator.solve(point)[0]

    def signature(self) -> Hashable:
        return frozenset(map(tuple, self.given.tolist()))

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        return [] if (product(self.given, integers(row)) >= 0).all() else None

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        if weights:
            holds = min(weights) >= 0 and are_proportional(point, product(integers(weights), self.given).tolist())
        else:
            holds = any(are_proportional(point, given) for given in self.given.tolist())
        return [] if holds else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        program.add_mixture(self.given, x)
        return []


def given_points(polytope: Polytope) -> Matrix:
    """The points by which a polytope was given; none if it was given in another way."""
    return polytope.given if isinstance(polytope, Hull) else matrix([], polytope.size)
