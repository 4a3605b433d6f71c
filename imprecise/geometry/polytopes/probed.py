"""A polytope that is known only by its extreme members, such as the marginal of a model that is not listed."""

from collections.abc import Callable, Hashable, Sequence

from imprecise.geometry.enumeration import probing
from imprecise.geometry.linear import Matrix, Optimum, Row, dot
from imprecise.geometry.polytopes.derived import MOST_WORK
from imprecise.geometry.polytopes.polytope import Claim, Evidence, Polytope, least
from imprecise.geometry.programs import Coordinates, LiftedProgram


class Probed(Polytope):
    """`extreme` gives a member with the least expectation of a cost, and has proved that itself."""

    def __init__(self, size: int, extreme: Callable[[Row], Row], work: int = MOST_WORK) -> None:
        self.size, self.extreme, self._work = size, extreme, work

    @property
    def work(self) -> int:
        return self._work

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return self._least_point(cost, weight) if self.has_points else least(self.extreme, cost, weight)

    def _generate(self) -> Matrix:
        return probing.generating_points(self.minimum, self.size)

    def signature(self) -> Hashable:
        return self.extreme

    def claims_from(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        return [] if dot(row, self.extreme(row)) >= 0 else None

    def homes_of(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        return [] if self.contains(point) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        program.add_mixture(self.points, x)
        return []
