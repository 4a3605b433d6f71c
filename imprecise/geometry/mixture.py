"""Mixtures and products of polytopes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from imprecise.geometry.derived import Image, Union
from imprecise.geometry.described import Hull
from imprecise.geometry.effort import check_enumeration
from imprecise.geometry.lazy import lazy
from imprecise.geometry.polytope import FEW, UNKNOWN, Polytope, least
from imprecise.geometry.rows import Matrix, Optimum, Row, integers, primitive, tidy, times, totals
from imprecise.geometry.transfer import Transfer
from imprecise.vectors import read_row

LISTED = 200  # a mixture with no more points than this is replaced by its vertices


class Mixture(Polytope):
    """One member of each non-empty part, mixed by a member of `shares`.

    If the parts live on disjoint outcomes, mixing vertices by a vertex gives a vertex.
    """

    def __init__(self, shares: Polytope, parts: Sequence[Polytope], disjoint: bool = False) -> None:
        self.shares, self.parts, self.points_are_extreme = shares, list(parts), disjoint
        self.size = parts[0].size
        self._bound = min(math.prod(min(part.vertex_bound, UNKNOWN) for part in (shares, *parts)), UNKNOWN)

    @property
    def vertex_bound(self) -> int:
        return self._bound

    def extreme(self, cost: Row) -> Row:
        """The best member of each part, mixed by the best shares."""
        optima = [optimum for part in self.parts if (optimum := part.minimum(cost))]
        best = self.shares.minimum(read_row([optimum.value for optimum in optima])[0])
        assert best is not None
        scale = math.lcm(*(sum(optimum.point) for optimum in optima))
        point = np.zeros(self.size, dtype=object)
        for share, optimum in zip(best.point, optima, strict=True):
            point += np.array(optimum.point, dtype=object) * (share * scale // sum(optimum.point))
        return list(primitive(point[None])[0].tolist())

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return least(self.extreme, cost, weight)

    def _generate(self) -> Matrix:
        count = sum(
            math.prod(len(part.vertices) for part, share in zip(self.parts, shares, strict=True) if share)
            for shares in self.shares.vertices.tolist()
        )
        check_enumeration(count, self.size)
        return tidy(np.vstack([self._mix(shares) for shares in self.shares.vertices.tolist()]))

    def _mix(self, shares: Row) -> Matrix:
        points, mixed = np.zeros((1, self.size), dtype=np.int64), 0
        for share, part in zip(shares, self.parts, strict=True):
            if share:
                # Both sides are scaled to the same total, and then by their shares.
                old = times(points[:, None], times(totals(part.vertices), integers([mixed]))[None, :, None])
                new = times(part.vertices[None], times(np.maximum(totals(points), 1), integers([share]))[:, None, None])
                points, mixed = primitive((old + new).reshape(-1, self.size)), mixed + share
        return points


def mixture(shares: Polytope, parts: Sequence[Polytope], disjoint: bool = False) -> Polytope:
    """A mixture in a form that stays shallow when it is built in a loop, as in a Markov chain or repeated pooling."""
    pieces = [shares, *parts]
    if all(piece.vertex_bound <= LISTED for piece in pieces) and math.prod(len(x.vertices) for x in pieces) <= LISTED:
        return Hull(Mixture(shares, parts, disjoint).vertices)
    if disjoint or shares.vertex_bound > 1:
        return Mixture(shares, parts, disjoint)
    weights: dict[Polytope, Fraction] = defaultdict(Fraction)
    for part, weight in zip(parts, _fixed(shares), strict=True):
        inner = [(part, Fraction(1))]
        if isinstance(part, Mixture) and part.shares.vertex_bound == 1:
            inner = list(zip(part.parts, _fixed(part.shares), strict=True))
        for piece, share in inner:
            weights[piece] += weight * share
    return Mixture(Hull(integers([read_row(list(weights.values()))[0]])), list(weights))


def _fixed(shares: Polytope) -> list[Fraction]:
    point = shares.points[0].tolist()
    total = sum(point)
    return [Fraction(x, total) for x in point]


class Product(Polytope):
    """The hull of the products of a member of each of two non-empty polytopes."""

    points_are_extreme = True

    def __init__(self, first: Polytope, second: Polytope) -> None:
        self.first, self.second = first, second
        self.size = first.size * second.size

    @property
    def vertex_bound(self) -> int:
        return self.first.vertex_bound * self.second.vertex_bound

    @lazy
    def _slices(self) -> Polytope:
        """The objective is bilinear, so one factor runs through its vertices while the other is optimised."""
        first, second = self.first, self.second
        if first.is_listable and second.is_listable and len(first.vertices) * len(second.vertices) <= 50 * FEW:
            return Hull(self.points)
        listed, other = (first, second) if first.vertex_bound <= second.vertex_bound else (second, first)
        grid = np.arange(self.size).reshape(first.size, second.size)
        places = (grid if listed is first else grid.T).tolist()
        slices = []
        for vertex in listed.vertices.tolist():
            moves = {
                (j, place): mass for mass, line in zip(vertex, places, strict=True) for j, place in enumerate(line)
            }
            slices.append(Image(other, Transfer(moves, other.size, self.size)))
        return Union(slices)

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return self._slices.minimum(cost, weight)

    def _generate(self) -> Matrix:
        first, second = self.first.vertices, self.second.vertices
        check_enumeration(len(first) * len(second), self.size)
        return times(first[:, None, :, None], second[None, :, None, :]).reshape(-1, self.size)
