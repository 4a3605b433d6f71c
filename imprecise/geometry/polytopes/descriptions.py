"""What follows from a polytope's points and rows: its span, facets and support, and bounds from a list of its points.

Each function takes the cheapest route that the polytope allows: its points if they are few, its rows if they are known,
and otherwise calls of its `minimum`. The results are kept in the polytope's `listed`. Points, rows and bases are
matrices with one column for each outcome.

The pmfs with p0 >= p1 and p2 = 0 form a segment:

>>> from imprecise.geometry.polytopes import Halfspaces
>>> segment = Halfspaces(matrix([[1, -1, 0], [0, 0, -1]], 3))
>>> span(segment).tolist(), len(segment.facets), segment.support.tolist()
([[1, 0, 0], [0, 1, 0]], 2, [True, True, False])
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from imprecise.geometry.enumeration import Envelope, adjacency, conversion, incidence, irredundant, probing
from imprecise.geometry.linear import Flags, Matrix, Optimum, Row, algebra, distinct_rays, in_order, matrix, unit
from imprecise.geometry.polytopes.ratio import least_ratio
from imprecise.support import is_computed, thresholds

if TYPE_CHECKING:
    from imprecise.geometry.polytopes.polytope import Polytope


@dataclass(slots=True)
class Listed:
    """What the functions below have worked out for a polytope so far."""

    envelope: Envelope | None = None
    sorted_vertices: Matrix | None = None
    span: Matrix | None = None
    supports: dict[bytes, Flags] = field(default_factory=dict)  # by the outcomes allowed


def has_vertices(polytope: Polytope) -> bool:
    return is_computed(polytope, "vertices")


def is_listable(polytope: Polytope) -> bool:
    """Whether the polytope's points are known, or are sure to be few."""
    return polytope.has_points or polytope.vertex_bound <= thresholds.FEW_VERTICES


def sorted_vertices(polytope: Polytope) -> Matrix:
    """The vertices, in an order that does not depend on how the polytope was described."""
    if polytope.listed.sorted_vertices is None:
        polytope.listed.sorted_vertices = in_order(polytope.vertices)
    return polytope.listed.sorted_vertices


def envelope(polytope: Polytope) -> Envelope:
    """The lower envelope of the polytope's points."""
    if polytope.listed.envelope is None:
        polytope.listed.envelope = Envelope(polytope.points)
    return polytope.listed.envelope


def minimum_over_points(polytope: Polytope, cost: Row, weight: Row | None) -> Optimum | None:
    """`Polytope.minimum`, from the list of points."""
    return least_ratio(envelope(polytope).extreme, cost, weight) if len(polytope.points) else None


def span(polytope: Polytope) -> Matrix:
    """The echelon basis of the members' linear span, of shape (dimension + 1, outcomes)."""
    if polytope.listed.span is None:
        if is_listable(polytope):
            spanning = polytope.points
        elif polytope.has_rows:
            constraints = _constraints(polytope)
            is_equation, _ = probing.always_zero(polytope.minimum, constraints)
            spanning = algebra.kernel(constraints[is_equation])
        else:
            spanning = probing.spanning_points(polytope.minimum, polytope.size)
        polytope.listed.span = algebra.echelon(spanning)
    return polytope.listed.span


def find_facets(polytope: Polytope) -> Matrix:
    """One row for each facet, in a canonical form within the span."""
    basis = span(polytope)
    if len(basis) < 2:
        return matrix([], polytope.size)
    if not polytope.has_rows:
        return conversion.facets(polytope.vertices, basis)
    rows = distinct_rays(conversion.canonical(_constraints(polytope), basis))
    if is_listable(polytope):
        return rows[adjacency.facet_columns(incidence(polytope.vertices, unit(polytope.vertices), rows))]
    return rows[irredundant(rows[:, algebra.pivots(basis)])]


def _constraints(polytope: Polytope) -> Matrix:
    """The polytope's rows, after those of x >= 0."""
    return np.vstack([conversion.orthant(polytope.size), polytope.rows])


def support_from_minima(polytope: Polytope, allowed: Flags) -> Flags:
    """`Polytope.support_within`, by asking which masses are zero throughout the face."""
    masses = conversion.orthant(polytope.size)
    if allowed.all():
        return ~probing.always_zero(polytope.minimum, masses)[0]
    outside = (~allowed).astype(np.int64)
    nearest = polytope.minimum(outside.tolist())
    if nearest is None or nearest.value:
        return np.zeros(polytope.size, dtype=bool)
    on_the_face = partial(polytope.restricted_minimum, -outside[None], weight=[1] * polytope.size)
    return ~probing.always_zero(on_the_face, masses)[0]
