"""The pmfs that are within a relative error of a polytope's members.

The least c.y over the y with (1 - error) x <= y <= (1 + error) x is c'.x, where c' is c with its negative entries
scaled by 1 + error and the others by 1 - error. So a search for c is a search of the source for c'.

>>> from imprecise.geometry.polytopes import Hull
>>> Neighbourhood(Hull(integers([[1, 1]])), Fraction(1, 10)).minimum([1, 0]).value
Fraction(9, 20)
"""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Flags, Row, integers, times
from imprecise.geometry.polytopes.derived import Derived, Inclusion, Query
from imprecise.geometry.polytopes.greedy import Core
from imprecise.geometry.polytopes.polytope import UNKNOWN, Member, Polytope
from imprecise.geometry.polytopes.proofs import Claim, Evidence
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.support import Task, lazy


class Neighbourhood(Derived):
    """The members of `source`, with each mass scaled by a factor between 1 - error and 1 + error, and normalised."""

    def __init__(self, source: Polytope, error: Fraction) -> None:
        self.less, self.more = error.denominator - error.numerator, error.denominator + error.numerator
        super().__init__([source], source.size, UNKNOWN, search_is_exact=False)

    @property
    def source(self) -> Polytope:
        return self.parts[0]

    @lazy
    def is_empty(self) -> bool:
        return self.source.is_empty

    def _perturbed(self, vector: Row, cost: Row) -> list[int]:
        """A vector scaled up where the cost is negative, and down elsewhere."""
        return [x * (self.more if c < 0 else self.less) for x, c in zip(vector, cost, strict=True)]

    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        member: Member | None = yield query.search(self.source, self._perturbed(cost, cost))
        return member and Member(self._perturbed(member.point, cost), [member])

    _lists_by_oracle = True

    def combine_supports(self, allowed: Flags, query: Query) -> Task[Flags]:
        return (yield query.support(self.source, allowed))

    def contains(self, point: Row) -> bool:
        """Whether some member x has less * x <= point <= more * x, where both are normalised."""
        if self.has_rows:
            return super().contains(point)
        middle, total = (self.less + self.more) // 2, sum(point)
        masses = integers([middle * x for x in point])[:, None]
        corners = conversion.orthant(self.size)
        not_too_large = masses - times(corners, integers([self.less * total]))
        not_too_small = times(corners, integers([self.more * total])) - masses
        rows = np.vstack([not_too_large, not_too_small])
        return self.source.restricted_minimum(rows, [0] * self.size, [1] * self.size) is not None

    def signature(self) -> Hashable:
        return self.less, self.more

    def conditions_for_superset(self, inner: Polytope) -> Iterable[list[Inclusion]]:
        yield [(inner, self.source)]

    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        return [(self.source, self._perturbed(row, row))]

    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        (near,) = origin
        if near is None or list(map(bool, near)) != list(map(bool, point)):
            return None
        factors = [Fraction(x, y) for x, y in zip(point, near, strict=True) if y]
        return self.parts if max(factors) * self.less <= min(factors) * self.more else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        near, middle = program.fresh(self.size), (self.less + self.more) // 2
        for entry, own in zip(x, near, strict=True):
            program.add_row((middle, entry), (-self.less, own))
            program.add_row((self.more, own), (-middle, entry))
        return [(self.source, near)]


def with_relative_error(polytope: Polytope, error: Fraction) -> Polytope:
    """A polytope that contains all pmfs within a relative error of this one. A core stays a core."""
    return polytope.widened(error) if isinstance(polytope, Core) else Neighbourhood(polytope, error)
