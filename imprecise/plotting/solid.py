"""A convex set as marks. In the tetrahedron, faces are shaded and hidden edges dashed, to show depth."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from imprecise.core import polytope_of
from imprecise.credal import CredalSet
from imprecise.display import around
from imprecise.geometry.enumeration import incidence
from imprecise.geometry.linear import unit
from imprecise.geometry.polytopes import sorted_vertices
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import PageProjection, Point

MOST_DOTS = 30  # more would run together
_TO_LIGHT = np.array([-0.45, 0.65, 0.6])  # over the viewer's left shoulder


class Face(NamedTuple):
    boundary: list[Point]
    is_front: bool  # whether it is turned to the viewer
    light: float  # about the cosine of its angle to the light


def faces(credal: CredalSet, projection: PageProjection) -> list[Face]:
    """The facets of a set of dimension three."""
    polytope = polytope_of(credal)
    vertices = [vertex.values() for vertex in credal.vertices]
    is_on_facet = incidence(sorted_vertices(polytope), unit(sorted_vertices(polytope)), polytope.facets)
    # A row grows towards the inside; the outer normal is its gradient in the viewer's coordinates, reversed.
    normals = -unit(polytope.facets) @ (projection.basis - projection.basis.mean(axis=0))
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    found = []
    for column, normal in zip(is_on_facet.T, normals, strict=True):
        boundary = around([vertices[k] for k in np.flatnonzero(column)])
        found.append(Face(boundary, is_front=bool(normal[2] > 0), light=float(normal @ _TO_LIGHT)))
    return found


def edges(facets: list[Face], series: int | None, width: float) -> list[Mark]:
    """An edge is visible if either of its two faces is."""
    is_visible: dict[tuple[Point, ...], bool] = defaultdict(bool)
    for face in facets:
        for ends in pairwise([*face.boundary, face.boundary[0]]):
            is_visible[tuple(sorted(ends, key=tuple))] |= face.is_front
    marks = []
    for edge, visible in is_visible.items():
        if visible:
            marks.append(Mark("line", edge, series, width))
        else:
            marks.append(Mark("line", edge, series, 0.7 * width, dash="--", faint=True))
    return marks


def marks_of(credal: CredalSet, projection: PageProjection, series: int, dots: bool = True) -> list[Mark]:
    """The first mark is the one that a legend shows. A point or a segment has its `dots` in any case."""
    vertices = [vertex.values() for vertex in credal.vertices]
    if credal.dimension == 0:
        return [Mark("dots", vertices, series, width=5.5)]
    if credal.dimension == 1:
        return [Mark("line", vertices, series, width=3), Mark("dots", vertices, series, width=5.5)]
    if credal.dimension == 2:
        marks = [Mark("area", around(vertices), series, width=1.4)]
        if dots and len(vertices) <= MOST_DOTS:
            marks.append(Mark("dots", vertices, series, width=4))
        return marks
    facets = faces(credal, projection)
    front = [face for face in facets if face.is_front]
    shaded = [Mark("area", face.boundary, series, width=0, opacity=0.36 - 0.24 * face.light) for face in front]
    return shaded + edges(facets, series, width=1.1)
