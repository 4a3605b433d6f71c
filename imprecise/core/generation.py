"""Statements on a space that is too large to list, solved by generating the outcomes that matter.

The statements are solved on a *sample* of the outcomes, as on any small space. The pmfs in the proof are pmfs on the
whole space too, so the proof holds there unless some other outcome breaks what its stakes claim. Such outcomes join the
sample, until there are none. This is column generation, with every layer of probability zero handled at once.

In symbols: stakes y on the bets g_i prove the lower prevision c of a gamble f if f - c - sum(y_i g_i) is nowhere
negative. The sample's program gives y and c, and `Pricing` looks for outcomes where that sum is negative. A sample is
an array of shape (outcomes, variables), which holds the position of each variable's value.

>>> events = propositions([f"A{k}" for k in range(50)])
>>> first, second = events[:2]
>>> why = LowerPrevision(first.space, [P(first) >= 0.9, P(second) >= 0.8]).explain(first & second)
>>> why.value, why.stakes, len(why.pmf) < 10
(7/10, (1, 1), True)
"""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, cast

import numpy as np

from imprecise.arithmetic import Rational, precision_of
from imprecise.core.assessment import Assessment, simpler_stakes
from imprecise.core.certificate import StakesCertificate
from imprecise.core.loss import Loss
from imprecise.core.model import Condition
from imprecise.core.pmf import Pmf, pmf_from_point
from imprecise.core.pricing import Pricing, UnlistedCertificate
from imprecise.core.solver import UnlistedSolver
from imprecise.core.space import JointSpace
from imprecise.geometry.linear import Matrix, Row, integers, matrix, scatter
from imprecise.geometry.polytopes import Hull, OraclePolytope, Polytope
from imprecise.spaces import Event, Gamble, Outcomes, is_large, numeric, row_of
from imprecise.spaces.logic import (
    Coordinates,
    ExpressionGamble,
    Proposition,
    circuit_on,
    function_of,
    has_expressions,
    moved,
    positions_of,
    sample_of,
    scattered_outcomes,
)
from imprecise.spaces.statements import Statement, parts_of, price_of, restated
from imprecise.support import lazy, thresholds, track

FIRST_OUTCOMES_PER_BET = 3  # drawn at random to start from; with so many, most consistent bets are so at once
KEPT_OUTCOMES_PER_BET = 4  # of the latest ones, when a bound improves; older ones mostly just lengthen the program


def assessment_on(space: Outcomes, statements: Sequence[Statement]) -> Assessment:
    """The statements, to be solved on a list of outcomes unless that is long and they all have expressions."""
    if (
        isinstance(space, JointSpace)
        and is_large(space)
        and all(has_expressions(parts_of(each)) for each in statements)
    ):
        return GeneratedAssessment(space, statements)
    return Assessment(space, statements)


class SampledAssessment(Assessment):
    """The statements of a large space, on some of its outcomes."""

    space: JointSpace

    def __init__(self, whole: "GeneratedAssessment", positions: Matrix) -> None:
        space = sample_of(whole.space, positions)
        super().__init__(space, [restated(each, space, partial(moved, space=space)) for each in whole.statements])
        self.whole, self.positions = whole, positions_of(space)

    def with_outcomes(self, positions: Matrix) -> "SampledAssessment":
        return SampledAssessment(self.whole, np.vstack([self.positions, positions]))


class GeneratedAssessment(Assessment, UnlistedSolver):
    """Statements in terms of variables. Only what needs their rows, such as `polytope`, lists the outcomes."""

    space: JointSpace

    @property
    def unlisted(self) -> UnlistedSolver:
        return self

    def _witness(self, event: Event) -> Matrix:
        return circuit_on(self.space, [function_of(self.space, event)]).solutions(1)

    @lazy
    def _consistency(self) -> tuple[SampledAssessment, Loss | None]:
        """A sample on which the bets avoid partial loss, or else a loss that holds in all outcomes."""
        pricing = Pricing(self.space, self.bets)
        start = scattered_outcomes(self.space, FIRST_OUTCOMES_PER_BET * len(self.bets))
        sample = SampledAssessment(self, start)
        pairs = zip(self.statements, sample.statements, strict=True)
        if unmet := [cast(Event, own.given) for own, seen in pairs if seen.given is not None and seen.given.is_empty]:
            sample = sample.with_outcomes(np.vstack(list(map(self._witness, unmet))))
        for _ in track(itertools.count(), "Consistency"):
            refutation = sample.refutation()
            if refutation is None:
                break
            stakes, event = refutation
            escapes = pricing.escapes_from_loss(stakes, event.is_sure)
            if not len(escapes):
                simpler = (
                    each for each in simpler_stakes(stakes) if not len(pricing.escapes_from_loss(each, event.is_sure))
                )
                return sample, pricing.loss(next(simpler), event.is_sure)
            sample = sample.with_outcomes(escapes)
        return sample, None

    @property
    def on_sample(self) -> SampledAssessment:
        return self._consistency[0]

    @property
    def partial_loss(self) -> Loss | None:
        return self._consistency[1]

    @lazy
    def _essential(self) -> Matrix:
        """Outcomes that are enough for the bets to avoid partial loss."""
        layers = self.on_sample.layered.descent.layers
        return self.on_sample.positions[np.array(layers, dtype=bool).any(axis=0) if layers else []]

    def loss(self) -> Loss | None:
        return self.partial_loss

    def settled(self, sample: SampledAssessment, gamble: Gamble, condition: Condition) -> StakesCertificate[Pmf]:
        """The certificate of a lower prevision, found from this sample onwards. It is on a sample too."""
        given, rule = condition
        pricing = Pricing(self.space, self.bets, numeric(gamble), given)
        gamble = ExpressionGamble(self.space, function_of(self.space, gamble))
        if given is not None:
            given = Proposition(self.space, pricing.inside)
            if moved(given, sample.space).is_empty:
                sample = sample.with_outcomes(self._witness(given))
        best = None
        for _ in track(itertools.count(), "Generating outcomes"):
            space = sample.space
            to_pmf = partial(pmf_from_point, space, precision=precision_of(*self.statements))
            why = sample.explain(moved(gamble, space), Condition(_moved(given, space), rule), to_pmf)
            objections = pricing.objections(why)
            if not len(objections):
                break
            kept = sample.positions
            if best is None or why.value < best:  # to forget outcomes at any other time could make it cycle
                best, recent = why.value, KEPT_OUTCOMES_PER_BET * len(self.bets) + thresholds.NEW_OUTCOMES
                kept = np.vstack([self._essential, kept[support_of(why)], kept[-recent:]])
            sample = SampledAssessment(self, np.vstack([kept, objections]))
        return why

    def member(self) -> Pmf:
        optimum = self.on_sample.polytope.minimum([0] * len(self.on_sample.space))
        assert optimum is not None
        return pmf_from_point(self.on_sample.space, optimum.point)

    def consistent_lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        return self.settled(self.on_sample, gamble, condition).value

    def certificate(self, gamble: Gamble, condition: Condition) -> StakesCertificate[Pmf]:
        why = self.settled(self.on_sample, gamble, condition)
        used = support_of(why)
        space = sample_of(self.space, positions_of(cast(JointSpace, why.pmf.space))[used])

        def trimmed(pmf: Pmf) -> Pmf:
            return pmf_from_point(space, list(itertools.compress(row_of(pmf), used)), precision_of(pmf))

        parts: dict[str, Any] = vars(why) | {"gamble": gamble, "given": condition.event, "assessments": self.bets}
        parts |= {"pmf": trimmed(why.pmf), "member": trimmed(why.member)}
        parts["zero_layers"] = tuple(map(trimmed, why.zero_layers))
        return UnlistedCertificate(**parts)

    def explain(self, gamble: Gamble, condition: Condition, to_pmf: Callable[[Row], Pmf]) -> StakesCertificate[Pmf]:  # type: ignore[override]
        return self.certificate(gamble, condition)

    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        if self.partial_loss:
            return Hull(matrix([], coordinates.size))
        return OraclePolytope(coordinates.size, partial(self._extreme, coordinates, condition))

    def _extreme(self, coordinates: Coordinates, condition: Condition, cost: Row) -> Row:
        """The marginal of a member that gives a gamble on the coordinates its lower prevision."""
        pmf = self.settled(self.on_sample, ExpressionGamble(self.space, coordinates.looked_up(cost)), condition).pmf
        places = coordinates._replace(space=cast(JointSpace, pmf.space)).places()
        return scatter(np.array(places), integers(row_of(pmf)).astype(object), coordinates.size).tolist()

    def with_tight_bounds(self, stop: Callable[[int, Fraction], bool] | None = None) -> SampledAssessment:
        sample = self.on_sample
        unsettled = [place for place, (slack, _) in enumerate(sample.slacks()) if slack]
        for place in track(unsettled, "Coherence"):
            bet = self.bets[place]
            gamble, price = price_of(bet)
            why = self.settled(sample, gamble, Condition(bet.given, "natural"))
            sample = sample.with_outcomes(positions_of(cast(JointSpace, why.pmf.space))[support_of(why)])
            if stop and stop(place, why.value - price):
                break
        return sample


def _moved(event: Event | None, space: Outcomes) -> Event | None:
    return None if event is None else moved(event, space)


def support_of(why: StakesCertificate[Pmf]) -> Matrix:
    """A flag for each outcome that has mass in one of the certificate's pmfs."""
    return np.any([np.array(row_of(pmf), dtype=bool) for pmf in (why.member, *why.zero_layers)], axis=0)
