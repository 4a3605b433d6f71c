"""The double description method, with each cut of a cone by a half-space done on whole arrays.

The problem is to list the extreme rays of a pointed cone {x : rows @ x >= 0}. Starting from a cone whose rays are
known, the rows cut it one by one. A cut by the row a keeps the rays with a.r >= 0. On each edge from an inner ray r,
with a.r > 0, to an outer ray s, with a.s < 0, it adds the ray (a.r) s - (a.s) r. The edges are kept from cut to cut, so
adjacency has to be tested only within the new facet.

`rays` has shape (rays, n), and `rows` and `constraints` have shape (count, n), all in integers. Edges are the columns
of an array of shape (2, edges). For example, the pmfs on three outcomes with x_0 >= x_1 have three vertices:

>>> corners = np.eye(3, dtype=np.int64)
>>> sorted(cut(corners, corners, np.array([[1, -1, 0]])).tolist())
[[0, 0, 1], [1, 0, 0], [1, 1, 0]]

Fukuda and Prodon (1996), Double description method revisited.
"""

import math

import numpy as np

from imprecise.geometry.enumeration import adjacency
from imprecise.geometry.linear import (
    Flags,
    Floats,
    Indices,
    Matrix,
    algebra,
    blocks,
    primitive,
    product,
    rounding_error,
    signs,
    times,
    unit,
)
from imprecise.support import check_enumeration, thresholds, track

SAMPLED_RAYS = 256  # enough to tell which row cuts deepest, at a cost that does not grow with the cone
CROSSING_CELLS = 2**17  # in one block of new rays, which takes several arrays of integers that may be long


def incidence(rays: Matrix, floats: Floats, rows: Matrix) -> Flags:
    """Which rows are tight at which rays; `floats` is `unit(rays)`."""
    tight = np.empty((len(rays), len(rows)), dtype=bool)
    for block in track(list(blocks(len(rows), len(rays))), "Tight constraints"):
        # Floats rule out all but the pairs within their rounding error of zero.
        near = abs(floats @ unit(rows[block]).T) <= rounding_error(rows.shape[1])
        places, constraints = np.nonzero(near)
        near[places, constraints] = times(rays[places], rows[block][constraints], rows.shape[1]).sum(axis=1) == 0
        tight[:, block] = near
    return tight


def cut(rays: Matrix, constraints: Matrix, rows: Matrix) -> Matrix:
    """The extreme rays left when `rows` cut a pointed cone, given by its extreme rays and all its constraints."""
    cone = _Cone(rays, constraints)
    floats = unit(rows)
    waiting = np.ones(len(rows), dtype=bool)
    for step in track(range(len(rows)), "Enumerating"):
        if not len(cone.rays):
            break
        index = cone.deepest(floats, np.flatnonzero(waiting))
        waiting[index] = False
        cone.cut(rows[index], is_last=step == len(rows) - 1)
    return cone.rays


def cut_in_order(rays: Matrix, constraints: Matrix, rows: Matrix) -> Matrix:
    """The rays that `cut` gives, for a cone that stays full-dimensional and has too many edges to keep.

    Each cut finds the neighbours of just the rays that it removes.
    """
    tight = incidence(rays, unit(rays), constraints)
    for row in track(rows, "Enumerating"):
        side = signs(rays, unit(rays), row)
        removed, kept = np.flatnonzero(side < 0), side >= 0
        if not len(removed):
            continue
        flags, words, dimension = tight.astype(np.float32), adjacency.pack(tight), len(row) - 1
        simple = tight.sum(axis=1) == dimension
        groups = blocks(len(removed), len(rays), thresholds.PAIR_CELLS)
        pairs = np.hstack([adjacency.neighbours(flags, words, simple, removed[group], dimension) for group in groups])
        outer, inner = pairs[:, side[pairs[1]] > 0]
        check_enumeration(len(rays) + len(inner), len(row))
        rays = np.concatenate([rays[kept], *_crossings(rays, row, inner, outer)])
        on_row = np.concatenate([side[kept] == 0, np.ones(len(inner), dtype=bool)])
        tight = np.column_stack([np.vstack([tight[kept], tight[inner] & tight[outer]]), on_row])
    return rays


def _crossings(rays: Matrix, row: Matrix, inner: Indices, outer: Indices) -> list[Matrix]:
    """Where the edges meet the hyperplane, in blocks."""
    crossings = []
    for block in blocks(len(inner), len(row), CROSSING_CELLS):
        # Many edges share an end, whose height is worked out once.
        ends, places = np.unique(np.concatenate([inner[block], outer[block]]), return_inverse=True)
        corners = rays[ends]
        heights = product(corners, row)[:, None]
        above, below = places.reshape(2, -1)
        crossings.append(primitive(times(heights[above], corners[below]) - times(heights[below], corners[above])))
    return crossings


class _Cone:
    """A double description: the extreme rays and the constraints, with their incidence and the edges."""

    def __init__(self, rays: Matrix, constraints: Matrix) -> None:
        self.rays, self.floats = rays, unit(rays)
        self.constraints = list(constraints)
        tight = incidence(rays, self.floats, constraints)
        self.zero_sets = adjacency.pack(tight)  # for each ray, a bit for each constraint that is tight there
        self.dimension = self._dimension()
        self.edges = adjacency.edges(tight, self.dimension)

    def _dimension(self) -> int:
        """The dimension of the polytope, which is one less than the cone's."""
        everywhere = np.bitwise_and.reduce(self.zero_sets, axis=0, keepdims=True)
        equations = [self.constraints[i] for i in np.flatnonzero(adjacency.unpack(everywhere, len(self.constraints)))]
        rank = len(algebra.echelon(np.vstack(equations))) if equations else 0
        return int(self.rays.shape[1]) - rank - 1

    def deepest(self, floats: Floats, waiting: Indices) -> int:
        """The row that seems to cut off most rays, which keeps the cones on the way small."""
        stride = math.ceil(len(self.floats) / SAMPLED_RAYS)
        cut_off = (floats[waiting] @ self.floats[::stride].T < -1e-14).sum(axis=1)
        return int(waiting[cut_off.argmax()])

    def cut(self, row: Matrix, is_last: bool) -> None:
        """Intersect the cone with row.x >= 0. After the last cut, only the rays are brought up to date."""
        side = signs(self.rays, self.floats, row)
        if side.min() >= 0:
            return

        # The rays: those that are kept, and then a new one on each edge from an inner to an outer ray.
        kept = np.flatnonzero(side >= 0)
        first_side, second_side = side[self.edges[0]], side[self.edges[1]]
        crossing = np.flatnonzero(first_side * second_side < 0)
        check_enumeration(len(kept) + len(crossing), len(row))
        first, second = self.edges[:, crossing]
        starts_inside = first_side[crossing] > 0
        inner = np.where(starts_inside, first, second)
        outer = np.where(starts_inside, second, first)
        new_rays = _crossings(self.rays, row, inner, outer)
        self.rays = np.concatenate([self.rays.take(kept, axis=0), *new_rays])
        if is_last or not len(self.rays):
            return
        self.floats = np.concatenate([self.floats.take(kept, axis=0), *map(unit, new_rays)])

        # The incidence: a new ray is tight where both ends of its edge were, and on the row.
        inherited = self.zero_sets[inner] & self.zero_sets[outer]
        self.zero_sets = np.concatenate([self.zero_sets.take(kept, axis=0), inherited])
        new = np.arange(len(kept), len(self.rays))
        facet = np.concatenate([np.flatnonzero(side[kept] == 0), new])
        self._add_constraint(row, facet)

        # The edges: those that the cut leaves whole, those that it shortens, and those within the new facet.
        renumbered = np.cumsum(side >= 0) - 1
        if side.max() <= 0:
            # Only a face is left, and its edges were edges before.
            self.edges = renumbered[self.edges.compress((first_side == 0) & (second_side == 0), axis=1)]
            self.dimension = self._dimension()
            return
        whole = renumbered.take(self.edges.compress(first_side + second_side > 0, axis=1))
        shortened = [renumbered[inner], new]
        within = adjacency.edges(adjacency.unpack(self.zero_sets[facet], len(self.constraints)), self.dimension - 1)
        self.edges = np.concatenate([whole, shortened, facet[within]], axis=1)

    def _add_constraint(self, row: Matrix, tight_rays: Indices) -> None:
        word, bit = divmod(len(self.constraints), 64)
        if word == self.zero_sets.shape[1]:
            self.zero_sets = np.pad(self.zero_sets, ((0, 0), (0, 1)))
        self.zero_sets[tight_rays, word] |= np.uint64(1 << bit)
        self.constraints.append(row)
