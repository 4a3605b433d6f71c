"""The credal set of a model given an event."""

from typing import cast

from imprecise.arithmetic import Rational
from imprecise.core import (
    Certificate,
    Condition,
    GeneratedAssessment,
    JointSpace,
    Pmf,
    PolytopeModel,
    Solver,
    UnlistedSolver,
    is_conditional,
    members_given,
    solver_of,
)
from imprecise.credal.derivations import Derivation
from imprecise.errors import InputError
from imprecise.geometry.polytopes import Polytope, pooled
from imprecise.spaces import Event, Gamble
from imprecise.spaces.logic import Coordinates
from imprecise.support import lazy


class Conditioned(Derivation):
    """A model's conditional pmfs, by natural or regular extension. Given a null event it says what its source says."""

    def __init__(self, source: PolytopeModel, condition: Condition) -> None:
        super().__init__([source])
        self.condition, self.has_conditionals = condition, is_conditional(source)

    def _build(self) -> Polytope:
        return members_given(self.sources[0], self.condition)

    @lazy
    def unlisted(self) -> UnlistedSolver | None:
        return None if solver_of(self.sources[0]).is_listed else ConditionalSolver(self.sources[0], self.condition)

    def title(self) -> str:
        return "Conditional credal set" if self.unlisted else super().title()

    @lazy
    def is_conditional(self) -> bool:
        """Whether two outcomes of the condition may be null together, so that the source has something to add."""
        if not self.has_conditionals or self.unlisted:
            return self.has_conditionals
        lower, _ = self.polytope.outcome_bounds()
        return sum(not lower[self.space.index(outcome)] for outcome in cast(Event, self.condition.event)) > 1

    def given_null(self, event: Event) -> Polytope:
        """The source decides the odds inside the condition, and nothing limits those of the outcomes outside it."""
        inside = event & self.condition.event
        if inside.is_empty or not self.has_conditionals:
            return super().given_null(event)
        stated = members_given(self.sources[0], Condition(inside, "natural"))
        return stated if inside == event else pooled([stated, super().given_null(event & ~inside)])


class ConditionalSolver(UnlistedSolver):
    """Passes each query on to a `source` that does not list its outcomes, with one more `condition`."""

    def __init__(self, source: PolytopeModel, condition: Condition) -> None:
        self.source, self.condition, self.space = source, condition, cast(JointSpace, source.space)

    def _passed_on(self, further: Condition) -> tuple[Solver, Condition]:
        """The solver that answers given a further condition, and the one condition that it is to take."""
        solver, (first, rule), second = solver_of(self.source), self.condition, further.event
        if second is None:
            return solver, self.condition
        assert first is not None
        is_possible = self.is_possible(second, further.rule)
        if is_possible and solver.is_possible(first, rule):
            return solver, Condition(first & second, "regular")
        if (first & second).is_empty or not (is_possible or is_conditional(self.source)):
            return GeneratedAssessment(self.space, ()), further  # which is vacuous
        is_plain = not is_possible and (second & ~first).is_empty  # the source's own natural extension
        if is_conditional(self.source) and not (is_plain or self.is_possible(second, "natural")):
            raise InputError(
                f"Conditioning on {second} after {first} depends on conditionals at probability zero, and needs a "
                "list of the outcomes. Take a marginal on the variables of the query first."
            )
        return solver, Condition(first & second, "natural")

    def loss(self) -> None:
        return None

    def consistent_lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        solver, condition = self._passed_on(condition)
        return solver.lower_expectation(gamble, condition)

    def certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        solver, condition = self._passed_on(condition)
        return solver.certificate(gamble, condition)

    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        solver, condition = self._passed_on(condition)
        return solver.image(coordinates, condition)
