"""The strong extension of a network: the hull of the Bayesian networks that take one member of each local model."""

from collections.abc import Callable
from functools import partial

from imprecise.arithmetic import Rational
from imprecise.core import UNCONDITIONAL, Certificate, Condition, ConditioningRule, Pmf, UnlistedSolver
from imprecise.geometry.linear import Matrix, Row
from imprecise.geometry.polytopes import OraclePolytope, Polytope
from imprecise.networks.inference import Inference
from imprecise.spaces import Event, Gamble
from imprecise.spaces.logic import TRUE, Coordinates, function_of, positions_of
from imprecise.support import check_enumeration


class StrongExtension(UnlistedSolver):
    def __init__(self, inference: Inference, certify: Callable[[Gamble, Condition], Certificate[Pmf]]) -> None:
        self.inference, self.space, self.certify = inference, inference.space, certify

    def loss(self) -> None:
        return None

    def is_possible(self, event: Event, rule: ConditioningRule) -> bool:
        return self.inference.least(TRUE, Condition(event, rule)).choices is not None

    def consistent_lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        return self.inference.least(function_of(self.inference.space, gamble), condition).value

    def certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        return self.certify(gamble, condition)

    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        rows = sum(len(node._rows) for node in self.inference.tables.nodes)
        return OraclePolytope(coordinates.size, partial(self._extreme, coordinates, condition), work=rows)

    def _extreme(self, coordinates: Coordinates, condition: Condition, cost: Row) -> Row:
        """The marginal of a member that gives a gamble on the coordinates its lower prevision."""
        _, choices = self.inference.least(coordinates.looked_up(cost), condition)
        if choices is None:
            return self.inference.worst_case(coordinates, cost, condition.event)
        return self.inference.distribution(choices(), coordinates, condition.event)

    def joint(self) -> Polytope:
        space = self.inference.space
        positions_of(space)  # which refuses a space that is too large to list, with advice
        coordinates = Coordinates.named(space, space.names)
        return Products(space.size, partial(self._extreme, coordinates, UNCONDITIONAL), self.inference)


class Products(OraclePolytope):
    """On all the variables, it is quicker to multiply the vertices out than to probe for them."""

    def __init__(self, size: int, extreme: Callable[[Row], Row], inference: Inference) -> None:
        super().__init__(size, extreme)
        self.tables = inference.tables

    def _generate(self) -> Matrix:
        check_enumeration(self.tables.count_products(), self.size)
        return self.tables.products()
