"""Polytopes given by inequalities, and polytopes given by points."""

import numpy as np

from imprecise.geometry import conversion
from imprecise.geometry.cut import cut
from imprecise.geometry.hull import Separator
from imprecise.geometry.lazy import lazy
from imprecise.geometry.polytope import FEW, Polytope
from imprecise.geometry.programs import Program
from imprecise.geometry.rows import Matrix, Optimum, Row, tidy

VERTICES_PER_PROGRAM = 40  # about as many can be listed in the time of one small linear program


class Halfspaces(Polytope):
    """The pmfs that satisfy some rows."""

    points_are_extreme = True
    has_rows = True

    def __init__(self, rows: Matrix) -> None:
        self.given = rows
        self.size = rows.shape[1]

    @lazy
    def program(self) -> Program:
        return Program(self.given)

    @lazy
    def _queries(self) -> int:
        return 0

    @lazy
    def _known_part(self) -> tuple[Matrix, int] | None:
        """The vertices under so many of the first rows, where an earlier polytope had listed them."""
        return None

    @lazy
    def vertex_bound(self) -> int:
        return conversion.most_vertices(len(self.given) + self.size, self.size - 1)

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        # Vertices are listed once the programs solved so far have cost as much as the list could.
        self._queries += 1
        if self.has_points or self.vertex_bound <= min(FEW, VERTICES_PER_PROGRAM * self._queries):
            return self._least_point(cost, weight)
        if weight is not None:
            return self.program.minimise(cost, weight) if any(weight) else None
        optimum = self.program.minimise(cost, [1] * self.size)
        self.is_empty = optimum is None
        return optimum

    def _constrain(self) -> Matrix:
        return self.given

    def _generate(self) -> Matrix:
        if self._known_part is None:
            return conversion.vertices(tidy(self.given))
        vertices, done = self._known_part
        if not len(vertices):
            return vertices
        return cut(vertices, np.vstack([conversion.orthant(self.size), self.given[:done]]), tidy(self.given[done:]))

    @classmethod
    def within(cls, outer: Polytope, rows: Matrix) -> "Halfspaces":
        """The part of `outer` that satisfies `rows`; it cuts the vertices of `outer` if they are known."""
        part = cls(np.vstack([outer.rows, rows]))
        if outer._knows("vertices"):
            part._known_part = outer.vertices, len(outer.rows)
        elif isinstance(outer, Halfspaces):
            part._known_part = outer._known_part
        return part


class Hull(Polytope):
    """The mixtures of some points."""

    has_points = True

    def __init__(self, points: Matrix) -> None:
        self.given = points
        self.size = points.shape[1]

    @property
    def vertex_bound(self) -> int:
        return len(self.given)

    @property
    def is_empty(self) -> bool:
        return not len(self.given)

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return self._least_point(cost, weight)

    def _generate(self) -> Matrix:
        return self.given

    @lazy
    def _separator(self) -> Separator:
        return Separator(self.given)

    def _holds(self, point: Row) -> bool:
        return len(self.given) > 0 and self._separator.solve(point)[0]
