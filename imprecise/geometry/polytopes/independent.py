"""The strong product of two polytopes.

The least expectation of f over the product of M and N is the least, over the vertices p of M, of the least expectation
over N of the sum of p(x) f(x, .). The pair of outcomes (x, y) has the place x * N.size + y.

Two coins, each with a chance of heads between 1/3 and 2/3, agree with probability at least 4/9:

>>> coin = Hull(np.array([[1, 2], [2, 1]]))
>>> Product(coin, coin).minimum([1, 0, 0, 1]).value
Fraction(4, 9)
"""

import math
from collections.abc import Hashable, Sequence
from functools import reduce

import numpy as np

from imprecise.geometry.linear import Flags, Matrix, Row, Transfer, times
from imprecise.geometry.polytopes.derived import Derived, Query, without_blowup
from imprecise.geometry.polytopes.described import Hull
from imprecise.geometry.polytopes.image import Image
from imprecise.geometry.polytopes.polytope import Member, Polytope, Solution, are_proportional
from imprecise.geometry.polytopes.pool import HullOfUnion
from imprecise.geometry.polytopes.proofs import Claim, Evidence
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.support import Task, check_enumeration, lazy, limits, thresholds

PRODUCT_VERTICES = 100_000  # up to here one float product over all of them beats a bound for each slice


class Product(Derived):
    """The hull of the products of a member of each of two non-empty polytopes.

    The objective is bilinear, so one factor runs through its vertices while the other is optimised.
    """

    points_are_extreme = True

    def __init__(self, first: Polytope, second: Polytope) -> None:
        self._lists_first = (first.vertex_bound, first.work) <= (second.vertex_bound, second.work)
        exact = (second if self._lists_first else first).search_is_exact
        super().__init__([first, second], first.size * second.size, first.vertex_bound * second.vertex_bound, exact)

    def _listed_and_optimised(self) -> Sequence[Polytope]:
        return self.parts if self._lists_first else self.parts[::-1]

    def branches(self) -> list[int]:
        listed, optimised = self._listed_and_optimised()
        return [optimised.work, (listed.vertex_bound - 1) * optimised.work]

    @lazy
    def _slices(self) -> Polytope:
        """The product, as the hull of one copy of the optimised factor for each vertex of the listed one."""
        first, second = self.parts
        is_small = max(first.vertex_bound, second.vertex_bound) <= thresholds.FEW_VERTICES
        if is_small and self.candidate_count() <= min(PRODUCT_VERTICES, limits.enumeration // self.size):
            return Hull(self.points)
        listed, optimised = self._listed_and_optimised()
        grid = np.arange(self.size).reshape(first.size, second.size)
        lines = (grid if self._lists_first else grid.T).tolist()
        slices = []
        for vertex in listed.vertices.tolist():
            moves = {(j, place): mass for mass, line in zip(vertex, lines, strict=True) for j, place in enumerate(line)}
            slices.append(Image(optimised, Transfer(moves, optimised.size, self.size)))
        return HullOfUnion(slices)

    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        member: Member | None = yield query.search(self._slices, cost)
        return member and Member(member.point, [member])

    def solve(self, cost: Row, weight: Row | None, query: Query) -> Task[Solution | None]:
        found: Solution | None = yield query.solve(self._slices, cost, weight)
        return found and Solution(found.value, Member(found.member.point, [found.member]))

    def candidate_count(self) -> int:
        return math.prod(len(part.vertices) for part in self.parts)

    def _combine_points(self) -> Matrix:
        check_enumeration(self.candidate_count(), self.size)
        first, second = (part.vertices for part in self.parts)
        return times(first[:, None, :, None], second[None, :, None, :]).reshape(-1, self.size)

    def combine_supports(self, allowed: Flags, query: Query) -> Task[Flags]:
        return (yield query.support(self._slices, allowed))

    def signature(self) -> Hashable:
        return self.parts[0].size

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        return [(self._slices, row)]

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        (same,) = origin
        return [self._slices] if same and are_proportional(point, same) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        return [(self._slices, x)]


def strong_product(parts: Sequence[Polytope]) -> Polytope:
    return reduce(lambda first, second: without_blowup(Product(first, second)), parts)
