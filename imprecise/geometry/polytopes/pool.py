"""The convex hull of several polytopes.

The least expectation over the hull of a union is the least of the parts' least expectations, and so is a least ratio.

>>> HullOfUnion([Hull(np.array([[1, 1]])), Hull(np.array([[1, 3]]))]).minimum([1, 0]).value
Fraction(1, 4)
"""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import Flags, Matrix, Row, dot
from imprecise.geometry.polytopes.derived import Derived, Inclusion, Query, fewest_points, without_blowup
from imprecise.geometry.polytopes.described import Hull
from imprecise.geometry.polytopes.polytope import Member, Polytope, Solution, are_proportional
from imprecise.geometry.polytopes.proofs import Claim, Evidence
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.support import Task, check_enumeration


class HullOfUnion(Derived):
    """All mixtures of members of the parts, which are not empty."""

    def __init__(self, parts: Sequence[Polytope]) -> None:
        bound = sum(part.vertex_bound for part in parts)
        super().__init__(parts, parts[0].size, bound, all(part.search_is_exact for part in parts))

    def _from_part(self, place: int, member: Member) -> Member:
        origin: list[Member | None] = [None] * len(self.parts)
        origin[place] = member
        return Member(member.point, origin)

    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        found = []
        for place, part in enumerate(self.parts):
            member: Member | None = yield query.search(part, cost)
            if member is not None:
                found.append((Fraction(dot(cost, member.point), sum(member.point)), place, member))
        return self._from_part(*min(found)[1:]) if found else None

    def solve(self, cost: Row, weight: Row | None, query: Query) -> Task[Solution | None]:
        found = []
        for place, part in enumerate(self.parts):
            solution: Solution | None = yield query.solve(part, cost, weight)
            if solution is not None:
                found.append((solution.value, place, solution.member))
        if not found:
            return None
        value, place, member = min(found)
        return Solution(value, self._from_part(place, member))

    def candidate_count(self) -> int:
        return sum(len(part.vertices) for part in self.parts)

    def _combine_points(self) -> Matrix:
        points = list(map(fewest_points, self.parts))
        check_enumeration(sum(map(len, points)), self.size)
        return np.vstack(points)

    def combine_supports(self, allowed: Flags, query: Query) -> Task[Flags]:
        support = np.zeros(self.size, dtype=bool)
        for part in self.parts:
            support |= yield query.support(part, allowed)
        return support

    def signature(self) -> Hashable:
        return ()

    def conditions_for_subset(self, outer: Polytope) -> Iterable[list[Inclusion]]:
        yield [(part, outer) for part in self.parts]

    def conditions_for_superset(self, inner: Polytope) -> Iterable[list[Inclusion]]:
        return ([(inner, part)] for part in self.parts)

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        return [(part, row) for part in self.parts]

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        summands = [each for each in origin if each is not None]
        total = list(map(sum, zip(*summands, strict=True)))
        return self.parts if summands and are_proportional(point, total) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        summands = [program.fresh(self.size) for _ in self.parts]
        for place, entry in enumerate(x):
            program.add_equation(entry, [(1, summand[place]) for summand in summands])
        return list(zip(self.parts, summands, strict=True))


def pooled(parts: Sequence[Polytope]) -> Polytope:
    """The hull of non-empty polytopes. Those given by points join in one list, which is searched at once."""
    flat = [piece for part in parts for piece in (part.parts if isinstance(part, HullOfUnion) else [part])]
    points = [part.given for part in flat if isinstance(part, Hull)]
    merged = list({id(part): part for part in flat if not isinstance(part, Hull)}.values())
    if points:
        merged.append(Hull(np.vstack(points)))
    return merged[0] if len(merged) == 1 else without_blowup(HullOfUnion(merged))
