"""A convex set as marks. In the tetrahedron, faces are shaded and hidden edges dashed, to show depth."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, islice
from typing import Any

import numpy as np

from imprecise.core import pmf_from_point, polytope_of
from imprecise.credal import CredalSet
from imprecise.display import around
from imprecise.geometry.enumeration import incidence
from imprecise.geometry.linear import unit
from imprecise.learning import JeffreyImage, RadicalPmf, cells_of, jeffrey_point
from imprecise.plotting.scene import Mark, Point, Projection
from imprecise.spaces import Gamble, row_of

STEPS = 32  # along a curve
_LIGHT = np.array([-0.45, 0.65, 0.6])


def faces(credal: CredalSet, projection: Projection) -> list[tuple[list[Point], bool, float]]:
    """Each face of a solid: its boundary, whether it is turned to the viewer, and how well lit it is."""
    polytope, vertices = polytope_of(credal), [p.values() for p in credal.vertices]
    tight = incidence(polytope.sorted_vertices, unit(polytope.sorted_vertices), polytope.facets)
    # A row grows towards the inside; this is its gradient in the viewer's coordinates, reversed.
    normals = -unit(polytope.facets) @ (projection.basis - projection.basis.mean(axis=0))
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    return [
        (around([vertices[k] for k in np.flatnonzero(column)]), bool(normal[2] > 0), float(normal @ _LIGHT))
        for column, normal in zip(tight.T, normals, strict=True)
    ]


def edges(boundaries: list[tuple[list[Point], bool, float]], series: int | None, width: float) -> list[Mark]:
    seen: dict[tuple[Point, ...], bool] = defaultdict(bool)
    for boundary, front, _ in boundaries:
        for ends in zip(boundary, [*boundary[1:], boundary[0]], strict=True):
            seen[tuple(sorted(ends, key=tuple))] |= front
    return [
        Mark("line", ends, series, width) if front else Mark("line", ends, series, 0.7 * width, "--", faint=True)
        for ends, front in seen.items()
    ]


def marks_of(credal: CredalSet, projection: Projection, series: int, dots: bool = True) -> list[Mark]:
    """The first mark is the one that a legend shows."""
    vertices = [p.values() for p in credal.vertices]
    corners = (
        [Mark("dots", vertices, series, 5.5 if len(vertices) < 3 else 4)]
        if len(vertices) <= (30 if dots else 2)
        else []
    )
    if credal.dimension < 2:
        return [Mark("line", vertices, series, 3)] * credal.dimension + corners
    if credal.dimension == 2:
        return [Mark("area", around(vertices), series, 1.4), *corners]
    boundaries = faces(credal, projection)
    shaded = [Mark("area", face, series, 0, opacity=0.36 - 0.24 * light) for face, front, light in boundaries if front]
    return shaded + edges(boundaries, series, 1.1)


def sampled_marks(shape: JeffreyImage | RadicalPmf, series: int) -> list[Mark]:
    """What is no polytope: a rounded point, or the curves into which Jeffrey's rule bends a set."""
    if isinstance(shape, RadicalPmf):
        return [Mark("dots", [[Fraction(float(x)).limit_denominator(10**4) for x in shape]], series, 5.5)]
    vertices: list[Gamble] = list(shape.prior.vertices)
    if len(vertices) < 3:
        chords = [(vertices[0], vertices[-1])]
    else:
        # The chords between vertices outline the image, and those across each triangle of them shade it.
        chords = [*combinations(vertices[:12], 2)]
        triangles = islice(combinations(vertices, 3), 10)
        chords += [(a + (b - a) * Fraction(k, 12), c) for a, b, c in triangles for k in range(1, 12)]
    marks = []
    for number, (start, end) in enumerate(chords):
        mixtures = (start + (end - start) * Fraction(step, STEPS) for step in range(STEPS + 1))
        points = filter(None, (jeffrey_point(row_of(p), cells_of(shape)) for p in mixtures))
        if curve := [pmf_from_point(shape.space, point).values() for point in points]:
            is_outline = number < max(1, math.comb(min(len(vertices), 12), 2))
            kind: Any = "line" if len(set(curve)) > 1 else "dots"
            width = 5.5 if kind == "dots" else 1.4 if is_outline else 0.4
            marks.append(Mark(kind, curve, series, width, faint=not is_outline))
    return marks
