"""A polytope known only through an optimisation oracle, such as the marginal of a model that is not listed."""

from collections.abc import Callable, Hashable

from imprecise.geometry.linear import Optimum, Row
from imprecise.geometry.polytopes.derived import MOST_WORK
from imprecise.geometry.polytopes.descriptions import minimum_over_points
from imprecise.geometry.polytopes.polytope import Polytope
from imprecise.geometry.polytopes.ratio import least_ratio
from imprecise.geometry.programs import Coordinates, LiftedProgram


class OraclePolytope(Polytope):
    """The polytope of an oracle `extreme`, which gives a member of least expectation and proves that itself."""

    def __init__(self, size: int, extreme: Callable[[Row], Row], work: int = MOST_WORK) -> None:
        self.size, self.extreme, self.work = size, extreme, work

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return minimum_over_points(self, cost, weight) if self.has_points else least_ratio(self.extreme, cost, weight)

    def signature(self) -> Hashable:
        return self.extreme

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        program.add_mixture(self.points, x)
        return []
