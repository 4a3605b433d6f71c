"""Images, pools and intersections. Each passes its bounds on to its parts, and so needs no vertices."""

from collections.abc import Sequence

import numpy as np

from imprecise.geometry import conversion, probing
from imprecise.geometry.described import Halfspaces, Hull
from imprecise.geometry.effort import check_enumeration
from imprecise.geometry.lazy import lazy
from imprecise.geometry.polytope import FEW, Polytope
from imprecise.geometry.rows import Matrix, Optimum, Row, integers, matrix, primitive, tidy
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
        pulled, mass = self._pull(cost, weight)
        if min(mass) < max(mass) or not mass[0]:
            return self._push(self.source.minimum(pulled, mass))
        # A marginal scales all members alike, and a plain minimum is cheaper than a ratio.
        optimum = self.source.minimum(pulled)
        return self._push(optimum and Optimum(optimum.value / mass[0], optimum.point))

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
    """The pmfs that satisfy `given` rows and lie in some parts, which have too many facets to list unasked."""

    points_are_extreme = True

    def __init__(self, parts: Sequence[Polytope], given: Matrix) -> None:
        self.parts, self.given, self.size = list(parts), given, given.shape[1]

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        if self.has_points:
            return self._least_point(cost, weight)
        return self.restricted_minimum(self.given[:0], cost, weight or [1] * self.size)

    def _side_by_side(self, rows: Matrix) -> tuple[Polytope, Matrix]:
        """The parts on separate copies of the outcomes, with rows that make one member of each the same vector."""
        count, size = len(self.parts), self.size
        if count == 1:
            return self.parts[0], rows
        # Each copy is at least the next, and the last weighs at least as much as the first.
        steps = np.eye(count - 1, count, dtype=np.int64) - np.eye(count - 1, count, 1, dtype=np.int64)
        balance = [np.kron(steps, conversion.orthant(size)), -np.repeat(steps.sum(axis=0), size)]
        padded = np.hstack([rows, np.zeros((len(rows), (count - 1) * size), dtype=np.int64)])
        return Union([embedded(part, k, count) for k, part in enumerate(self.parts)]), np.vstack([*balance, padded])

    def restricted_minimum(self, rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
        copies, system = self._side_by_side(np.vstack([self.given, rows]))
        rest = [0] * (copies.size - self.size)
        optimum = copies.restricted_minimum(system, [*cost, *rest], [*weight, *rest])
        return optimum and Optimum(optimum.value, optimum.point[: self.size])

    def clash(self) -> Matrix:
        """For an empty intersection: the given rows and one that holds on each part, which no pmf satisfies."""
        if any(part.is_empty for part in self.parts):
            return -np.ones((1, self.size), dtype=np.int64)
        copies, system = self._side_by_side(self.given)
        gambles = -matrix(copies.generate_columns(system, [0] * copies.size, [1] * copies.size)[1], self.size)
        rows = []
        for part, gamble in zip(self.parts, gambles.tolist(), strict=True):
            least = part.minimum(gamble)
            assert least is not None
            rows.append([x * least.value.denominator - least.value.numerator for x in gamble])
        return tidy(np.vstack([integers(rows), self.given]))

    def _holds(self, point: Row) -> bool:
        return all(part.contains(point) for part in (Halfspaces(self.given), *self.parts))

    def _constrain(self) -> Matrix:
        return np.vstack([*(part.rows for part in self.parts), self.given])

    def _generate(self) -> Matrix:
        return Halfspaces.within(self.parts[0], self.rows[len(self.parts[0].rows) :]).points


def _has_few_facets(polytope: Polytope) -> bool:
    count = max(polytope.vertex_bound, polytope.size)
    return polytope.has_rows or (count <= FEW and conversion.most_vertices(count, polytope.size - 1) <= FEW)


def intersection(first: Polytope, second: Polytope) -> Polytope:
    if _has_few_facets(first) and _has_few_facets(second):
        if second._knows("vertices") and not first._knows("vertices"):
            first, second = second, first
        return Halfspaces.within(first, second.rows)
    parts, rows = [], [matrix([], first.size)]
    for side in (first, second):
        if _has_few_facets(side):
            rows.append(side.rows)
        elif isinstance(side, Intersection):
            parts += side.parts
            rows.append(side.given)
        else:
            parts.append(side)
    return Intersection(parts, tidy(np.vstack(rows)))
