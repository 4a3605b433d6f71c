"""The double description method, with each cut of a cone by a half-space done on whole arrays."""

import numpy as np

from imprecise.geometry.enumeration import adjacency
from imprecise.geometry.linear import Matrix, algebra, blocks, primitive, product, signs, times, unit
from imprecise.support import check_enumeration, track

SAMPLE = 256  # rays that vote on the next row


def incidence(rays: Matrix, floats: Matrix, rows: Matrix) -> Matrix:
    """Which rows are tight at which rays."""
    tight = np.empty((len(rays), len(rows)), dtype=bool)
    for index, row in enumerate(track(rows, "Tight constraints")):
        tight[:, index] = signs(rays, floats, row) == 0
    return tight


def cut(rays: Matrix, constraints: Matrix, rows: Matrix) -> Matrix:
    """The extreme rays left when `rows` cut a pointed cone, given by its extreme rays and all its constraints."""
    cone = _Cone(rays, constraints, len(rows))
    floats = unit(rows)
    waiting = np.ones(len(rows), dtype=bool)
    for left in track(range(len(rows), 0, -1), "Enumerating"):
        if not len(cone.rays):
            break
        index = cone.deepest(floats, np.flatnonzero(waiting))
        waiting[index] = False
        cone.cut(rows[index], last=left == 1)
    return cone.rays


class _Cone:
    """Extreme rays with their edges, and the constraints that are tight at each."""

    def __init__(self, rays: Matrix, constraints: Matrix, spare: int) -> None:
        self.rays, self.floats = rays, unit(rays)
        self.constraints = list(constraints)
        tight = incidence(rays, self.floats, constraints)
        self.words = adjacency.pack(np.hstack([tight, np.zeros((len(rays), min(spare, 1)), dtype=bool)]))
        self.dimension = self._dimension()
        self.edges = adjacency.edges(tight, self.dimension)

    def _dimension(self) -> int:
        """Of the polytope, which is one less than the cone's."""
        everywhere = np.bitwise_and.reduce(self.words, axis=0, keepdims=True)
        equations = [self.constraints[i] for i in np.flatnonzero(adjacency.unpack(everywhere, len(self.constraints)))]
        rank = len(algebra.echelon(np.vstack(equations))) if equations else 0
        return int(self.rays.shape[1]) - rank - 1

    def deepest(self, floats: Matrix, waiting: Matrix) -> int:
        """The row that seems to cut off most rays, which keeps the cones on the way small."""
        sample = self.floats[:: -(-len(self.floats) // SAMPLE)]
        return int(waiting[(floats[waiting] @ sample.T < -1e-14).sum(axis=1).argmax()])

    def cut(self, row: Matrix, last: bool) -> None:
        side = signs(self.rays, self.floats, row)
        if side.min() >= 0:
            return
        kept = np.flatnonzero(side >= 0)
        first, second = side[self.edges[0]], side[self.edges[1]]
        crossing = np.flatnonzero(first * second < 0)
        check_enumeration(len(kept) + len(crossing), len(row))
        ends, forward = self.edges[:, crossing], first[crossing] > 0
        inner, outer = np.where(forward, ends[0], ends[1]), np.where(forward, ends[1], ends[0])
        fresh, floats = self._crossings(row, inner, outer)
        self.rays = np.concatenate([self.rays.take(kept, axis=0), *fresh])
        if last or not len(self.rays):
            return
        self.floats = np.concatenate([self.floats.take(kept, axis=0), *floats])
        self.words = np.concatenate([self.words.take(kept, axis=0), self.words[inner] & self.words[outer]])
        born = np.arange(len(kept), len(self.rays))
        facet = np.concatenate([np.flatnonzero(side[kept] == 0), born])
        self._record(row, facet)
        renumbered = np.cumsum(side >= 0) - 1
        if side.max() <= 0:
            # Only a face is left, and its edges were edges before.
            self.edges = renumbered[self.edges.compress((first == 0) & (second == 0), axis=1)]
            self.dimension = self._dimension()
            return
        within = adjacency.edges(adjacency.unpack(self.words[facet], len(self.constraints)), self.dimension - 1)
        whole = renumbered.take(self.edges.compress(first + second > 0, axis=1))
        self.edges = np.concatenate([whole, [renumbered[inner], born], facet[within]], axis=1)

    def _crossings(self, row: Matrix, inner: Matrix, outer: Matrix) -> tuple[list[Matrix], list[Matrix]]:
        """Where the edges meet the hyperplane, in blocks, exactly and in floats."""
        fresh = []
        for block in blocks(len(inner), len(row), 2**17):
            ends, places = np.unique(np.concatenate([inner[block], outer[block]]), return_inverse=True)
            rays = self.rays[ends]
            heights = product(rays, row)[:, None]
            above, below = places.reshape(2, -1)
            fresh.append(primitive(times(heights[above], rays[below]) - times(heights[below], rays[above])))
        return fresh, [unit(block) for block in fresh]

    def _record(self, row: Matrix, tight: Matrix) -> None:
        word, bit = divmod(len(self.constraints), 64)
        if word == self.words.shape[1]:
            self.words = np.pad(self.words, ((0, 0), (0, 1)))
        self.words[tight, word] |= np.uint64(1 << bit)
        self.constraints.append(row)
