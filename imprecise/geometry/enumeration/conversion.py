"""Conversion between the inequalities and the vertices of a polytope of pmfs.

A polytope is the cone {x >= 0 : rows @ x >= 0} up to scale, so its vertices are that cone's extreme rays. By duality,
the facets of the hull of some points are the extreme rays of {a : points @ a >= 0}. Both are found by the double
description method: by cddlib if it is installed and the answer is small, or else by `double_description`.

Every array has one column for each outcome. For example, x_0 >= x_1 on two outcomes, there and back:

>>> points = vertices(np.array([[1, -1]]))
>>> sorted(points.tolist()), sorted(facets(points, algebra.echelon(points)).tolist())
([[1, 0], [1, 1]], [[0, 1], [1, -1]])
"""

from math import comb

import numpy as np

from imprecise.geometry.enumeration.double_description import cut, cut_in_order
from imprecise.geometry.linear import Matrix, algebra, primitive, product
from imprecise.geometry.programs import cddlib
from imprecise.support import check_enumeration

CDDLIB_RAYS = 40  # cddlib slows sharply with the size of the answer


def most_vertices(facets: int, dimension: int) -> int:
    """The upper bound theorem; by duality it also bounds the facets, given the vertices.

    McMullen (1970), The maximum numbers of faces of a convex polytope.
    """
    if dimension < 1:
        return 1
    half = dimension // 2
    return comb(facets - (dimension - half), half) + comb(facets - half - 1, dimension - half - 1)


def orthant(size: int) -> Matrix:
    """The corners of the simplex, which are also its inequalities."""
    check_enumeration(size, size)
    return np.eye(size, dtype=np.int64)


def _suits_cddlib(rows: Matrix, count: int) -> bool:
    return most_vertices(count, rows.shape[1] - 1) <= CDDLIB_RAYS and cddlib.can_read(rows)


def vertices(rows: Matrix) -> Matrix:
    """The vertices of the part of the simplex that satisfies the rows."""
    corners = orthant(rows.shape[1])
    if _suits_cddlib(rows, len(rows) + len(corners)):
        return cddlib.rays(rows, orthant=True)
    return cut(corners, corners, rows)


def facets(points: Matrix, span: Matrix, is_degenerate: bool = False) -> Matrix:
    """The facets of the hull of the points, whose echelon basis is `span`; they use its pivot columns only.

    It `is_degenerate` if most facets hold very many points, as with points of zeros and ones.
    """
    leading = algebra.pivots(span)
    rows = points[:, leading]  # by duality the points are the constraints, and the facets the rays
    if len(span) < 2:
        rays = rows[:0]
    elif _suits_cddlib(rows, len(rows)):
        rays = cddlib.rays(rows, orthant=False)
    else:
        # Start from the cone of a basis of the rows, whose rays are the columns of its inverse.
        if is_degenerate:  # in sorted order, the hulls on the way are faces of the whole, or nearly so
            rows = rows[np.lexsort(rows.T)] if rows.dtype != object else rows
        independent, method = _independent(rows), cut_in_order if is_degenerate else cut
        start = rows[independent]
        rays = method(primitive(algebra.inverse(start).T), start, np.delete(rows, independent, axis=0))
    return _spread(rays, span)


def _independent(rows: Matrix) -> Matrix:
    """The first rows that form a basis; few are read, unless the early ones are flat."""
    count = 2 * rows.shape[1]
    while True:
        found = algebra.pivots(algebra.echelon(rows[:count].T))
        if len(found) >= rows.shape[1]:
            return found
        count *= 8


def canonical(rows: Matrix, span: Matrix) -> Matrix:
    """The rows that agree with `rows` on the span, up to scale, and use its pivot columns only."""
    return _spread(primitive(product(rows, span.T)), span)


def _spread(reduced: Matrix, span: Matrix) -> Matrix:
    """Rows on the pivot columns of the span, with zeros in the other columns."""
    rows = np.zeros((len(reduced), span.shape[1]), dtype=reduced.dtype)
    rows[:, algebra.pivots(span)] = reduced
    return rows
