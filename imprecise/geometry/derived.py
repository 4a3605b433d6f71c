"""Images, pools and intersections. Each passes its bounds on to its parts, and so needs no vertices."""

from collections.abc import Sequence

import numpy as np

from imprecise.geometry import conversion, probing
from imprecise.geometry.described import Halfspaces, Hull
from imprecise.geometry.effort import check_enumeration
from imprecise.geometry.lazy import lazy
from imprecise.geometry.polytope import FEW, UNKNOWN, Polytope
from imprecise.geometry.rows import Matrix, Optimum, Row, integers, primitive, tidy
from imprecise.geometry.transfer import Transfer

PROBED_OUTCOMES = 8  # an image on so few is found from its bounds, not from its source's vertices


class Image(Polytope):
    """The normalised image of a polytope; members that the map sends to zero drop out."""

    def __init__(self, source: Polytope, transfer: Transfer) -> None:
        if isinstance(source, Image):
            transfer = source.transfer.then(transfer)
            source = source.source
        self.source: Polytope = source
        self.transfer: Transfer = transfer
        self.size = transfer.target_size

    @property
    def vertex_bound(self) -> int:
        return self.source.vertex_bound

    @property
    def has_points(self) -> bool:
        return self._knows("points") or self.source.has_points

    def _pull(self, cost: Row, weight: Row | None) -> list[list[int]]:
        return list(self.transfer.pull(integers([cost, weight or [1] * self.size])).tolist())

    def _push(self, optimum: Optimum | None) -> Optimum | None:
        return optimum and Optimum(optimum.value, self.transfer.push(integers([optimum.point]))[0].tolist())

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        if self._knows("points"):
            return self._least_point(cost, weight)
        return self._push(self.source.minimum(*self._pull(cost, weight)))

    def restricted_minimum(self, rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
        return self._push(self.source.restricted_minimum(self.transfer.pull(rows), *self._pull(cost, weight)))

    def _generate(self) -> Matrix:
        reached = len(set(self.transfer.targets.tolist()))
        if not self.source.is_listable and reached <= min(PROBED_OUTCOMES, self.source.size - 2):
            return probing.generating_points(self.minimum, self.size)
        return tidy(self.transfer.push(self.source.points))

    @lazy
    def vertices(self) -> Matrix:
        if self.transfer.is_injective:  # such a map keeps extreme points extreme
            return primitive(self.transfer.push(self.source.vertices))
        return Hull(self.points).vertices


def embedded(part: Polytope, block: int, blocks: int) -> Polytope:
    """The polytope on one block of consecutive outcomes in a larger space."""
    moves = {(j, block * part.size + j): 1 for j in range(part.size)}
    return Image(part, Transfer(moves, part.size, blocks * part.size))


class Union(Polytope):
    """The convex hull of several polytopes."""

    def __init__(self, parts: Sequence[Polytope]) -> None:
        self.parts = list(parts)
        self.size = parts[0].size

    @property
    def vertex_bound(self) -> int:
        return sum(len(part.points) if part.has_points else part.vertex_bound for part in self.parts)

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        if self.has_points:
            return self._least_point(cost, weight)
        optima = [optimum for part in self.parts if (optimum := part.minimum(cost, weight))]
        return Optimum(*min(optimum[:2] for optimum in optima)) if optima else None

    def _generate(self) -> Matrix:
        check_enumeration(sum(len(part.points) for part in self.parts), self.size)
        return np.vstack([part.points for part in self.parts])


def union(parts: Sequence[Polytope]) -> Polytope:
    flat = [piece for part in parts for piece in (part.parts if isinstance(part, Union) else [part])]
    listed = [part.points for part in flat if part.has_points]
    merged = [part for part in flat if not part.has_points] + ([Hull(np.vstack(listed))] if listed else [])
    return merged[0] if len(merged) == 1 else Union(merged)


class Intersection(Polytope):
    """The common members of two polytopes, of which the first has too many facets to list unasked."""

    points_are_extreme = True

    def __init__(self, first: Polytope, second: Polytope) -> None:
        self.first, self.second = first, second
        self.size = first.size

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        if self.has_points:
            return self._least_point(cost, weight)
        return self.restricted_minimum(np.empty((0, self.size), dtype=np.int64), cost, weight or [1] * self.size)

    def restricted_minimum(self, rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
        if self.second.has_rows:
            return self.first.restricted_minimum(np.vstack([self.second.rows, rows]), cost, weight)
        # Side by side in twice the outcomes, a member of each must be the same vector.
        size, corners = self.size, conversion.orthant(self.size)
        halves = [embedded(self.first, 0, 2), embedded(self.second, 1, 2)]
        balance = np.vstack([np.hstack([corners, -corners]), [[-1] * size + [1] * size], np.hstack([rows, 0 * rows])])
        optimum = union(halves).restricted_minimum(balance, [*cost, *[0] * size], [*weight, *[0] * size])
        return optimum and Optimum(optimum.value, optimum.point[:size])

    def _holds(self, point: Row) -> bool:
        return self.second.contains(point) and self.first.contains(point)

    def _constrain(self) -> Matrix:
        return np.vstack([self.first.rows, self.second.rows])

    def _generate(self) -> Matrix:
        return Halfspaces.within(self.first, self.second.rows).points


def intersection(first: Polytope, second: Polytope) -> Polytope:
    def has_few_facets(polytope: Polytope) -> bool:
        count = min(polytope.vertex_bound, UNKNOWN)
        return polytope.has_rows or (
            count <= FEW and conversion.most_vertices(max(count, polytope.size), polytope.size - 1) <= FEW
        )

    if not has_few_facets(second):
        first, second = second, first
    if not has_few_facets(first):
        return Intersection(first, Halfspaces(second.rows) if has_few_facets(second) else second)
    if not first._knows("vertices") and second._knows("vertices"):
        first, second = second, first
    return Halfspaces.within(first, second.rows)
