"""Polytopes whose bounds and membership have a closed form."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from imprecise.geometry.linear import Matrix, Optimum, Row
from imprecise.geometry.polytopes.polytope import Polytope
from imprecise.geometry.polytopes.ratio import least_ratio
from imprecise.geometry.programs import Coordinates, LiftedProgram


class ClosedForm(Polytope):
    """A non-empty polytope whose bounds and membership need no solver."""

    points_are_extreme = True
    describe: Callable[[], Matrix] | None = None  # a short list of rows, where the model has one

    @abstractmethod
    def extreme(self, cost: Row) -> Row:
        """A member with the least expectation of `cost`."""

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return least_ratio(self.extreme, cost, weight)

    @property
    def has_rows(self) -> bool:
        return self.describe is not None or super().has_rows

    def _constrain(self) -> Matrix:
        return self.describe() if self.describe else super()._constrain()

    @abstractmethod
    def contains(self, point: Row) -> bool:
        """Whether the point is a member, decided without rows or a solver."""

    @abstractmethod
    def violated_rows(self, point: Row) -> list[Row]:
        """Some rows that hold on the polytope and not at the point; none if it is a member."""

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        if self.describe:
            program.add_rows(self.rows, x)
        else:
            program.defer(x, self.violated_rows, partial(self._add_extended_form, program, x))
        return []

    def _add_extended_form(self, program: LiftedProgram, x: Coordinates) -> bool:
        """Add a short description with extra columns, where there is one; cutting planes can be very many."""
        return False
