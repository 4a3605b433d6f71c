"""The image of a polytope under a non-negative linear map: conditioning, updating, imaging and marginals.

The identity is that of the adjoint: c.(T x) = (c T).x. So the least expectation of c over the image of M is the least
(c T).x / (1 T).x over M. The map T is a `Transfer`, which pulls rows back and pushes points forward.

Merging the last two of three outcomes:

>>> from imprecise.geometry.polytopes import Hull
>>> merge = Transfer({(0, 0): 1, (1, 1): 1, (2, 1): 1}, 3, 2)
>>> Image(Hull(np.array([[1, 1, 2], [2, 1, 1]])), merge).minimum([0, 1]).value
Fraction(1, 2)
"""

from collections.abc import Hashable, Sequence

import numpy as np

from imprecise.geometry.linear import Flags, Indices, Matrix, Optimum, Row, Transfer, distinct_rays, primitive
from imprecise.geometry.polytopes.derived import Derived, Query, fewest_points
from imprecise.geometry.polytopes.descriptions import is_listable
from imprecise.geometry.polytopes.polytope import Member, Polytope, Solution, are_proportional
from imprecise.geometry.polytopes.proofs import Claim, Evidence
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.support import Task, lazy, thresholds


class Image(Derived):
    """The normalised image of a polytope; members that the map sends to zero drop out."""

    def __init__(self, source: Polytope, transfer: Transfer) -> None:
        if isinstance(source, Image):
            transfer = source.transfer.then(transfer)
            source = source.source
        self.transfer: Transfer = transfer
        exact = source.search_is_exact and transfer.is_uniform
        super().__init__([source], transfer.target_size, source.vertex_bound, exact)

    @property
    def source(self) -> Polytope:
        return self.parts[0]

    def _pushed(self, member: Member) -> Member | None:
        point = self.transfer.push_point(member.point)
        return Member(point, [member]) if any(point) else None

    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        member: Member | None = yield query.search(self.source, self.transfer.pull_row(cost))
        return member and self._pushed(member)

    def solve(self, cost: Row, weight: Row | None, query: Query) -> Task[Solution | None]:
        pulled, mass = self.transfer.pull_row(cost), self.transfer.pull_row(weight or [1] * self.size)
        # A marginal scales all members alike, and a plain minimum is cheaper than a ratio.
        is_plain = min(mass) == max(mass) > 0
        found: Solution | None = yield query.solve(self.source, pulled, None if is_plain else mass)
        if found is None:
            return None
        member = self._pushed(found.member)
        assert member is not None
        return Solution(found.value / mass[0] if is_plain else found.value, member)

    def restricted_minimum(self, rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
        pull = self.transfer.pull_row
        optimum = self.source.restricted_minimum(self.transfer.pull(rows), pull(cost), pull(weight))
        return optimum and Optimum(optimum.value, self.transfer.push_point(optimum.point))

    @lazy
    def is_empty(self) -> bool:
        if self.transfer.keeps_all:
            return self.source.is_empty
        if self.depth > thresholds.SHALLOW:  # a query would walk the whole chain, at each step of a loop
            return not self.support.any()
        return self.minimum([0] * self.size) is None

    def combine_supports(self, allowed: Flags, query: Query) -> Task[Flags]:
        leaving = self.transfer.pull_row((~allowed).astype(int).tolist())
        before: Flags = yield query.support(self.source, ~np.array(leaving, dtype=bool))
        return np.array(self.transfer.push_point(before.astype(int).tolist()), dtype=bool)

    def compact(self) -> tuple[Indices, Polytope]:
        transfer = self.transfer
        if not (transfer.is_injective and transfer.weights.tolist() == [1] * transfer.size):
            return super().compact()
        places, polytope = self.source.compact()
        return transfer.targets[np.argsort(transfer.sources)][places], polytope

    @property
    def has_points(self) -> bool:
        return super().has_points or self.source.has_points

    @property
    def has_rows(self) -> bool:
        return super().has_rows or (self.transfer.is_invertible and self.source.has_rows)

    def _constrain(self) -> Matrix:
        if self.transfer.is_invertible and self.source.has_rows:
            return primitive(self.transfer.inverse().pull(self.source.rows))
        return super()._constrain()

    def contains(self, point: Row) -> bool:
        if self.transfer.is_invertible:
            return self.source.contains(self.transfer.inverse().push_point(point))
        return super().contains(point)

    @property
    def _lists_by_oracle(self) -> bool:
        reached = len(set(self.transfer.targets.tolist()))
        is_much_smaller = reached <= min(thresholds.ORACLE_OUTCOMES, self.source.size - 2)
        return not is_listable(self.source) and (is_much_smaller or super()._lists_by_oracle)

    def candidate_count(self) -> int:
        return len(self.source.vertices)

    def _combine_points(self) -> Matrix:
        return distinct_rays(self.transfer.push(fewest_points(self.source)))

    def _find_vertices(self) -> Matrix:
        if self.transfer.is_injective:  # such a map keeps extreme points extreme
            return primitive(self.transfer.push(self.source.vertices))
        return super()._find_vertices()

    def signature(self) -> Hashable:
        return self.size, self.transfer.size, frozenset(self.transfer.entries())

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        return [(self.source, self.transfer.pull_row(row))]

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        (before,) = origin
        return self.parts if before and are_proportional(point, self.transfer.push_point(before)) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        before = program.fresh(self.source.size)
        arriving: list[list[tuple[int, list[int]]]] = [[] for _ in x]
        for source, target, weight in self.transfer.entries():
            arriving[target].append((weight, before[source]))
        # Any factor gives the same cone. This one keeps the columns of a long chain of one size, as floats need.
        factors = [factor for factor in self.transfer.pull_row([1] * self.size) if factor]
        for entry, pairs in zip(x, arriving, strict=True):
            program.add_equation(entry, pairs, sum(factors) // len(factors) if factors else 1)
        return [(self.source, before)]


def embedded(part: Polytope, block: int, blocks: int) -> Polytope:
    """The polytope on one block of consecutive outcomes in a larger space."""
    moves = {(j, block * part.size + j): 1 for j in range(part.size)}
    return Image(part, Transfer(moves, part.size, blocks * part.size))
