"""Proofs on a space that is not listed.

Stakes claim that something holds in every outcome. Each such claim says that a sum of small expressions is never
negative, and variable elimination either proves that in integers or finds the outcomes that break it.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, cast

import numpy as np

from imprecise.arithmetic import Rational
from imprecise.core.certificate import AnyPmf, StakesCertificate
from imprecise.core.loss import Loss
from imprecise.geometry.linear import Matrix
from imprecise.spaces import Event, Gamble, range_of
from imprecise.spaces.logic import (
    TRUE,
    Assignments,
    Combination,
    Function,
    Proposition,
    circuit_on,
    combination_of,
    function_of,
    joined,
    moved,
)
from imprecise.spaces.statements import Statement, payoff_of, restated
from imprecise.support import thresholds

Stakes = Sequence[Fraction | int]
Terms = list[tuple[Fraction, Function]]


def _normalised(combination: Combination) -> dict[Function, Fraction]:
    """With short factors, of which the largest is about one."""
    largest = max(map(abs, combination.values()), default=0) or 1
    return {function: Fraction(factor * 1024 // largest, 1024) for function, factor in combination.items()}


class Pricing:
    """Finds outcomes in which stakes on some bets fail to do what is claimed. A query brings a gamble and an event."""

    def __init__(
        self, space: Assignments, bets: Sequence[Statement], gamble: Gamble | None = None, given: Event | None = None
    ) -> None:
        def truth(event: Event | None) -> Function:
            return TRUE if event is None else function_of(space, event)

        self.space, self.bets = space, bets
        self.payoffs = [function_of(space, payoff_of(bet)) for bet in bets]
        self.events = [truth(bet.given) for bet in bets]
        self.inside = truth(given)
        self.gamble = (
            TRUE if gamble is None else function_of(space, gamble if given is None else given.indicator * gamble)
        )
        wholes = [*self.payoffs, *self.events, self.gamble, self.inside]
        self.circuit = circuit_on(space, functions=[self.inside, *(part for each in wholes for part in each.summands)])

        self._trend = _normalised(combination_of(self._paid([1] * len(bets))))
        self._noise = random.Random(0)

    def _negative(self, combination: Combination, outside: Function | None = None) -> Matrix:
        """Outcomes in which a sum is negative and, if there are any, others that promise to matter.

        The stakes of one round are extreme, and ignore most bets. The outcomes that are best against them alone would
        fail those bets, round after round; so more are chosen against a running mean of the stakes.
        """
        found = self.circuit.negative(combination, thresholds.NEW_OUTCOMES, outside)
        if not len(found):
            return found
        latest = _normalised(combination)
        self._trend = {
            f: (3 * self._trend.get(f, 0) + latest.get(f, 0)) / Fraction(4) for f in {**self._trend, **latest}
        }
        blend = {f: self._trend[f] + latest.get(f, 0) for f in self._trend}
        return np.vstack(
            [found, *(self.circuit.low(each, thresholds.NEW_OUTCOMES, self._noise) for each in (self._trend, blend))]
        )

    def _paid(self, stakes: Stakes) -> Terms:
        """What the bookmaker gets."""
        return [(-Fraction(stake), payoff) for stake, payoff in zip(stakes, self.payoffs, strict=True)]

    def events_of(self, *stakes: Stakes) -> list[Function]:
        """Where each bet that has a stake is on."""
        return list(dict.fromkeys(event for event, *own in zip(self.events, *stakes, strict=True) if any(own)))

    def _losing(self, stakes: Stakes, events: Sequence[Function]) -> Combination:
        """A sum that is non-negative just where the bets win nothing, and lose if any of the events occurs."""
        paid = self._paid(stakes)
        margin = self.circuit.resolution(combination_of(paid)) / max(len(events), 1)
        return combination_of([*paid, *((-margin, event) for event in events)])

    def escapes(self, stakes: Stakes, events: Sequence[Function], outside: Function | None = None) -> Matrix:
        """Outcomes in which the bets win, or fail to lose though one of the events occurs."""
        return self._negative(self._losing(stakes, events), outside)

    def escapes_from_loss(self, stakes: Stakes, is_sure: bool) -> Matrix:
        return self.escapes(stakes, [TRUE] if is_sure else self.events_of(stakes))

    def loss(self, stakes: Stakes, is_sure: bool) -> Loss:
        """The loss of stakes from which no outcome escapes."""
        event = Proposition(self.space, TRUE if is_sure else joined("or", self.events_of(stakes)))
        return UnlistedLoss(tuple(self.bets), tuple(map(Rational, stakes)), total_of(self.bets, stakes), event)

    def objections(self, why: StakesCertificate[AnyPmf]) -> Matrix:
        """Outcomes that break the certificate of the query."""
        sign = Fraction(1 if why.side == "lower" else -1)
        excess = [(sign, self.gamble), (-sign * Fraction(why.value), self.inside), *self._paid(why.stakes)]
        found = self._negative(combination_of(excess))
        if not len(found) and any(why.exclusion):
            found = self.escapes(why.exclusion, [self.inside])
        is_natural = why.rule == "natural" or any(why.exclusion)
        if not len(found) and is_natural and why.given is not None:
            found = self.escapes(why.guard, self.events_of(why.stakes, why.guard), outside=self.inside)
        return found


@dataclass(frozen=True, repr=False)
class UnlistedCertificate(StakesCertificate[AnyPmf]):
    """A certificate whose pmfs live on a space of just the outcomes that they need."""

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions on those outcomes, and by exact elimination on all the others."""
        sample = self.pmf.space
        move = partial(moved, space=sample)
        parts: dict[str, Any] = vars(self) | {
            "gamble": move(self.gamble),
            "given": None if self.given is None else move(self.given),
            "assessments": tuple(restated(bet, sample, move) for bet in self.assessments),
        }
        pricing = Pricing(cast(Assignments, self.space), self.assessments, self.gamble, self.given)
        is_possible = all(outcome in self.space for outcome in sample)
        return is_possible and StakesCertificate(**parts).check() and not len(pricing.objections(self))

    def _is_vacuous(self) -> bool:
        return range_of(payoff_of(self._bet()))[0] >= 0


@dataclass(frozen=True, repr=False)
class UnlistedLoss(Loss):
    """A loss whose payoff and event are expressions."""

    def check(self) -> bool:
        """Redo the arithmetic by exact elimination."""
        if len(self.stakes) != len(self.assessments) or min(self.stakes) < 0 or self.event.is_empty:
            return False
        pricing = Pricing(cast(Assignments, self.space), self.assessments, self.payoff, self.event)
        events = [pricing.inside, *pricing.events_of(self.stakes)]
        if not any(self.stakes) or len(pricing.escapes(self.stakes, events)):
            return False
        total = total_of(self.assessments, self.stakes)
        return total == self.payoff and total * ~self.event >= 0


def total_of(bets: Sequence[Statement], stakes: Stakes) -> Gamble:
    first, *others = (stake * payoff_of(bet) for bet, stake in zip(bets, stakes, strict=True) if stake)
    return sum(others, first)
