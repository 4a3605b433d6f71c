"""Discarding, in floats but with proof, most of the rays that are not extreme in a cone of few dimensions.

The rays, with shape (rays, n), are scaled to a total of one. Qhull proposes the facets of their hull. Each facet forms
a simplex V with the centre, and a point x lies inside it if its barycentric coordinates x V^-1 are positive. A ray is
dropped only if those exceed a bound on all rounding errors, so no extreme ray is ever lost.

>>> places, _ = outer_rays(np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1], [5, 3, 2]]), error=0)
>>> places.tolist()
[0, 1, 2]
"""

import numpy as np

from imprecise.geometry.linear import Flags, Floats, Indices, blocks

TINY = 1e-100  # a ray with a smaller total may have lost its digits to underflow, and is never discarded

HULL_SAMPLE = 1500  # candidates whose hull first thins out the others


def outer_rays(floats: Floats, error: float) -> tuple[Indices, bool]:
    """The places of some non-negative rays, among them all extreme ones, and whether nearly all of those are extreme.

    Each entry is known to a relative `error`. Qhull proposes the hull, and an error bound proves each ray that it
    drops to be a positive combination of others. Barber, Dobkin and Huhdanpaa (1996), The quickhull algorithm.
    """
    from scipy.spatial import ConvexHull, QhullError

    totals = floats.sum(axis=1)
    places, tiny = np.flatnonzero(totals > TINY), np.flatnonzero(totals <= TINY)
    points, size = floats[places] / totals[places, None], floats.shape[1]
    error += (1 + 2 * size) * 2.0**-52
    # The hull of a sample is quick to find, and already holds most of the rest.
    for stride in (len(points) // HULL_SAMPLE, 1):
        if not stride or (stride > 1 and len(points) < 4 * HULL_SAMPLE):
            continue
        try:
            hull = ConvexHull(points[::stride, :-1])
        except (QhullError, ValueError):  # the rays are too few, or flat
            return np.concatenate([places, tiny]), False
        is_left = ~_is_inside(points, points[::stride], hull.simplices, hull.equations, error)
        places, points = places[is_left], points[is_left]
    return np.concatenate([places, tiny]), len(places) <= 1.5 * len(hull.vertices)


def _is_inside(points: Floats, corners: Floats, facets: Indices, equations: Floats, error: float) -> Flags:
    """Whether each point is proved to lie within the simplex of a facet and a centre. All have a total of one."""
    size, used = points.shape[1], corners[np.unique(facets)]
    centre = used.mean(axis=0)
    error += len(used) * 2.0**-52
    simplices = np.concatenate([corners[facets], np.broadcast_to(centre, (len(facets), 1, size))], axis=1)
    is_solid = np.linalg.det(simplices) != 0
    inverses = np.zeros_like(simplices)
    inverses[is_solid] = np.linalg.inv(simplices[is_solid])
    # Let R be the computed inverse of the true simplex V, and x = a V a true point. With E = I - V R, a = x R + a E.
    # So in the 1-norm, a is within 2 |E| |x R| of x R if |E| < 1/2; and x R is within `noise` of its computed value.
    noise = 2 * error * abs(inverses).sum(axis=2).max(axis=1)
    defect = abs(np.eye(size) - simplices @ inverses).sum(axis=2).max(axis=1) * 2 + noise
    depths = -(equations[:, :-1] @ centre[:-1] + equations[:, -1])
    normals = (equations[:, :-1] / np.maximum(depths, TINY)[:, None]).T
    inside = np.zeros(len(points), dtype=bool)
    for block in blocks(len(points), len(facets)):
        nearest = ((points[block] - centre)[:, :-1] @ normals).argmax(axis=1)  # where the ray from the centre leaves
        weights = (points[block, None] @ inverses[nearest])[:, 0]
        margin = 2 * defect[nearest] * (abs(weights).sum(axis=1) + noise[nearest]) + noise[nearest]
        inside[block] = (defect[nearest] < 0.5) & (weights.min(axis=1) > margin)
    return inside
