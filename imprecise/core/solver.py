"""What answers the queries of a polytope model, in one of two ways.

A `ListedSolver` works on the model's polytope, which has a coordinate for each outcome. An `UnlistedSolver` never lists
the outcomes. It takes events and gambles as expressions in a few variables, and so serves spaces such as that of 100
propositions, or of a network.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from imprecise.arithmetic import Rational
from imprecise.core.certificate import Certificate
from imprecise.core.envelope_certificate import EnvelopeCertificate
from imprecise.core.loss import Loss, loss_error
from imprecise.core.model import UNCONDITIONAL, Condition, ConditioningRule
from imprecise.core.space import JointSpace
from imprecise.geometry.linear import Row, Transfer, matrix
from imprecise.geometry.polytopes import BlockMixture, Image, Polytope
from imprecise.spaces import (
    Event,
    Gamble,
    flags_of,
    row_of,
    scale_of,
)
from imprecise.spaces.logic import (
    Coordinates,
    variables_of,
)
from imprecise.support import thresholds, track

if TYPE_CHECKING:
    from imprecise.core.pmf import Pmf
    from imprecise.core.polytope_model import PolytopeModel


class Solver(ABC):
    """The queries on which a polytope model stands. Gambles hold no symbols, unless a method says so."""

    is_listed: bool

    @abstractmethod
    def loss(self) -> Loss | None:
        """The bets that lose, if the model is inconsistent."""

    @abstractmethod
    def is_empty(self) -> bool:
        """Whether no pmf agrees with the model."""

    @abstractmethod
    def member(self) -> Pmf:
        """Some pmf of a model that is not empty."""

    @abstractmethod
    def is_possible(self, event: Event, rule: ConditioningRule) -> bool:
        """Whether an event has a positive lower probability; under the regular rule, a positive upper one."""

    @abstractmethod
    def lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        """A lower prevision. An inconsistent model raises `SureLossError`."""

    def lower_expectations(self, gambles: Sequence[Gamble], condition: Condition) -> list[Rational]:
        return [self.lower_expectation(gamble, condition) for gamble in track(gambles, "Bounds")]

    @abstractmethod
    def certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        """The proof of a lower prevision of a consistent model."""

    @abstractmethod
    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        """The joint distributions of some functions of the outcome, under the conditional pmfs."""

    @abstractmethod
    def on_a_list(self, gamble: Gamble, condition: Condition) -> tuple[Gamble, Polytope]:
        """A gamble, which may hold symbols, and the conditional pmfs, both on a space that is small enough to list."""


class ListedSolver(Solver):
    """Answers from the polytope of a `model`."""

    is_listed = True

    def __init__(self, model: PolytopeModel) -> None:
        self.model = model

    def loss(self) -> Loss | None:
        return self.model._losing_bets() if self.model._is_stated_conditionally or self.is_empty() else None

    def is_empty(self) -> bool:
        return self.model._polytope.is_empty

    def member(self) -> Pmf:
        optimum = self.model._polytope.minimum([0] * len(self.model.space))
        assert optimum is not None
        return self.model._pmf(optimum.point)

    def _least(self, condition: Condition, cost: Row) -> Fraction:
        """A least expectation. An empty polytope is found out here, at no extra cost."""
        value = self.model._given(condition).least_value(cost)
        if value is None:
            self.model._require_consistent()
        assert value is not None
        return value

    def is_possible(self, event: Event, rule: ConditioningRule) -> bool:
        inside = flags_of(event)
        if (
            self.model._polytope.depth > thresholds.SHALLOW
        ):  # a bound would walk the whole chain, at each step of a loop
            flags, members = np.array(inside, dtype=bool), self.model._members()
            return not members.support_within(~flags).any() if rule == "natural" else bool(members.support[flags].any())
        return bool(self._least(UNCONDITIONAL, inside if rule == "natural" else [-flag for flag in inside]))

    def lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        top, bottom = self._least(condition, row_of(gamble)).as_integer_ratio()
        return Rational(top, bottom * scale_of(gamble))

    def lower_expectations(self, gambles: Sequence[Gamble], condition: Condition) -> list[Rational]:
        values = self.model._given(condition).minima(matrix(list(map(row_of, gambles)), len(self.model.space)))
        if values is None:
            self.model._require_consistent()
        pairs = zip(values or [], gambles, strict=True)
        return [Rational(value.numerator, value.denominator * scale_of(gamble)) for value, gamble in pairs]

    def certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        model, (event, rule) = self.model, condition
        if model._assessment is not None:
            return model._assessment.explain(gamble, condition, model._pmf)
        beyond_zero = None if event is None or self.is_possible(event, rule) else model._given(condition)
        return EnvelopeCertificate.build(model._polytope, beyond_zero, gamble, condition, model._pmf)

    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        moves = dict.fromkeys(enumerate(coordinates.places()), 1)
        return image_under(self.model._given(condition), Transfer(moves, len(self.model.space), coordinates.size))

    def on_a_list(self, gamble: Gamble, condition: Condition) -> tuple[Gamble, Polytope]:
        return gamble, self.model._given(condition)


class UnlistedSolver(Solver):
    """Answers on a `space` of variables without a list of its outcomes."""

    is_listed = False
    space: JointSpace

    @abstractmethod
    def consistent_lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        """A lower prevision of a model that is known to be consistent."""

    def lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        if loss := self.loss():
            raise loss_error(loss)
        return self.consistent_lower_expectation(gamble, condition)

    def is_empty(self) -> bool:
        return (loss := self.loss()) is not None and loss.event.is_sure

    def member(self) -> Pmf:
        first = variables_of(self.space)[0]
        return self.certificate((self.space[first.name] == first.domain.outcomes[0]).indicator, UNCONDITIONAL).pmf

    def is_possible(self, event: Event, rule: ConditioningRule) -> bool:
        return bool(self.lower_expectation(event.indicator * (1 if rule == "natural" else -1), UNCONDITIONAL))

    def on_a_list(self, gamble: Gamble, condition: Condition) -> tuple[Gamble, Polytope]:
        coordinates, seen, _ = Coordinates.for_query(self.space, gamble, None)
        return seen, self.image(coordinates, condition)


def image_under(source: Polytope, transfer: Transfer) -> Polytope:
    """The image of a polytope under a linear map. A filter that is built by hand gets the quicker steps of a chain."""
    if isinstance(source, BlockMixture):
        from imprecise.chains import as_markov_step

        return as_markov_step(source, transfer) or Image(source, transfer)
    return Image(source, transfer)
