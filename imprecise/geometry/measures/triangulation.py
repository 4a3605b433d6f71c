"""The volume and the centroid of a polytope, from a triangulation that is never listed.

A face is the union of the pyramids from its first vertex over those of its facets that miss this vertex. The same face
is the base of many pyramids, and is measured once. Its measure is the one that makes the slacks of some constraints
that cut it out into unit lengths; so a pyramid's height is just a slack, unless its base was first cut out by other
constraints.

This is a pulling triangulation, and a pyramid's volume is its height times the volume of its base, over its dimension.
The pmfs on three outcomes with p0 >= p1 fill half of the simplex:

>>> from imprecise.geometry.polytopes import Halfspaces
>>> half = Triangulation(Halfspaces(np.array([[1, -1, 0]])))
>>> half.volume, half.centroid()
(Fraction(1, 2), [3, 1, 2])
"""

import math
import random
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np

from imprecise.geometry.enumeration import adjacency, incidence
from imprecise.geometry.linear import Matrix, Row, algebra, coprime, dot, totals, unit
from imprecise.geometry.polytopes import Polytope, sorted_vertices, span
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_faces, track


def _tight(polytope: Polytope) -> Matrix:
    """Whether each sorted vertex lies on each facet, of shape (vertices, facets)."""
    vertices = sorted_vertices(polytope)
    return incidence(vertices, unit(vertices), polytope.facets)


def edges(polytope: Polytope) -> list[tuple[int, int]]:
    """The pairs of adjacent vertices, by their places among the sorted ones."""
    if polytope.is_empty:
        return []
    pairs = np.sort(adjacency.edges(_tight(polytope), polytope.dimension), axis=0)
    return sorted(zip(*pairs.tolist(), strict=True))


@dataclass(slots=True, eq=False)
class _Face:
    vertices: int  # as a bit mask
    cut_by: tuple[int, ...]  # independent constraints, in order
    touching: list[int]  # constraints among which are those of its own facets
    pyramids: list[tuple[Any, "_Face"]] = field(default_factory=list)  # heights and bases; none for a simplex
    volume: Any = 0  # in FLINT's fractions, times the factorial of the dimension

    @property
    def apex(self) -> int:
        return (self.vertices & -self.vertices).bit_length() - 1

    @property
    def own_vertices(self) -> list[int]:
        """The vertices that the face adds to each simplex that is built on it."""
        if self.pyramids:
            return [self.apex]
        places, rest = [], self.vertices
        while rest:
            places.append(rest.bit_length() - 1)
            rest ^= 1 << places[-1]
        return places


class Triangulation:
    """The triangulation of a non-empty polytope, within its own affine hull."""

    def __init__(self, polytope: Polytope) -> None:
        self.vertices, self._fraction = sorted_vertices(polytope), algebra.fraction_type()
        coordinates, tight = algebra.pivots(span(polytope)), _tight(polytope)
        self._points, self._totals = self.vertices[:, coordinates].tolist(), totals(self.vertices).tolist()
        self._rows, self._masks = polytope.facets[:, coordinates].tolist(), subsets.masks_of(tight.T)
        self._simple = subsets.masks_of((tight.sum(axis=1) == len(coordinates) - 1)[None])[0]
        self._faces = self._descend(len(coordinates) - 1)
        for face in track(self._faces[::-1], "Volumes"):
            pyramids = (height * base.volume for height, base in face.pyramids)
            face.volume = sum(pyramids) if face.pyramids else self._simplex_volume(face)

    def _descend(self, dimension: int) -> list[_Face]:
        """The faces that are needed, from the polytope itself down."""
        in_order = sorted(range(len(self._masks)), key=self._masks.__getitem__)  # whatever its description
        faces = [_Face((1 << len(self._points)) - 1, (), in_order)]
        known: dict[int, _Face] = {}
        for face in track(iter(faces), "Faces"):  # which grows
            if face.vertices.bit_count() == dimension - len(face.cut_by) + 1:
                continue
            check_faces(len(faces), len(self._points))
            facets, apex = self._facets(face), face.apex
            touching, point = list(facets.values()), self._points[apex]
            for vertices, constraint in facets.items():
                if vertices >> apex & 1:
                    continue
                cut_by = tuple(sorted((*face.cut_by, constraint)))
                base = known.get(vertices)
                if base is None:
                    base = known[vertices] = _Face(vertices, cut_by, touching)
                    faces.append(base)
                height = self._fraction(dot(self._rows[constraint], point), self._totals[apex])
                if base.cut_by != cut_by:
                    height *= self._fraction(self._gram(base.cut_by, base.cut_by), self._gram(cut_by, base.cut_by))
                face.pyramids.append((height, base))
        return faces

    def _facets(self, face: _Face) -> dict[int, int]:
        """The vertices of each facet, or largest proper face, of a face, with a constraint that cuts it out."""
        faces = {face.vertices & self._masks[constraint]: constraint for constraint in face.touching}
        faces.pop(0, None), faces.pop(face.vertices, None)
        if not face.cut_by:
            return faces
        # At a simple vertex the constraints are independent, so each further one takes away just one dimension.
        return {
            vertices: constraint
            for vertices, constraint in faces.items()
            if vertices & self._simple or not any(vertices & other == vertices != other for other in faces)
        }

    def _gram(self, first: tuple[int, ...], second: tuple[int, ...]) -> int:
        rows = self._rows
        return algebra.gram_determinant([rows[k] for k in first], [rows[k] for k in second]) if first else 1

    def _simplex_volume(self, face: _Face) -> Any:
        corners = face.own_vertices
        square = [self._points[k] for k in corners] + [self._rows[k] for k in face.cut_by]
        scale = self._gram(face.cut_by, face.cut_by) * math.prod(self._totals[k] for k in corners)
        return self._fraction(abs(algebra.determinant(square)), scale)

    @property
    def volume(self) -> Fraction:
        """The share of the simplex, for a polytope of full dimension."""
        return Fraction(int(self._faces[0].volume.p), int(self._faces[0].volume.q))

    def centroid(self) -> Row:
        """The centroid, to which each simplex adds each of its vertices, weighted by its volume."""
        shares = [self._fraction(0)] * len(self._points)
        above = {self._faces[0]: self._fraction(1)}  # what all the pyramids on a face multiply its volume by
        for face in track(self._faces, "Centroid"):
            factor = above.pop(face)
            for vertex in face.own_vertices:
                shares[vertex] += factor * face.volume
            for height, base in face.pyramids:
                above[base] = above.get(base, 0) + factor * height
        factors, _ = algebra.over_one_denominator([x / total for x, total in zip(shares, self._totals, strict=True)])
        return coprime(algebra.entries(algebra.to_flint(self.vertices.T) * algebra.column(factors)))

    def random_simplices(self, count: int, generator: random.Random) -> list[Matrix]:
        """The vertices of some simplices, each drawn with a probability in proportion to its volume."""
        odds: dict[_Face, list[float]] = {}
        simplices = []
        for _ in track(range(count), "Sampling"):
            face, corners = self._faces[0], []
            while face.pyramids:
                if face not in odds:
                    odds[face] = list(accumulate(float(h * base.volume / face.volume) for h, base in face.pyramids))
                corners.append(face.apex)
                ((_, face),) = generator.choices(face.pyramids, cum_weights=odds[face])
            simplices.append(self.vertices[corners + face.own_vertices])
        return simplices
