"""Exchangeable pmfs, as mixtures of urns: de Finetti's theorem for finitely many draws.

An urn stands for the counts of the values. There are n + 1 urns for n tosses, where there are 2^n sequences.
An exchangeable pmf is a mixture w of urns, so the expectation of a gamble f is sum(w_u E_u(f)), where E_u draws from
urn u without replacement. Each bet thus becomes a row with one entry for each urn, and the usual programs run on those
rows.

>>> tosses = propositions([f"H{k}" for k in range(20)])
>>> (models.exchangeable(tosses) & [P(tosses[0]) == 1/2]).upper(sum(tosses) >= 15)
2/3
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import cast

import numpy as np

from imprecise.arithmetic import Rational, precision_of, read_row
from imprecise.core import (
    UNCONDITIONAL,
    Assessment,
    Certificate,
    Condition,
    EnvelopeCertificate,
    JointSpace,
    Loss,
    Pmf,
    UnlistedSolver,
    assessment_on,
    pmf_from_point,
    stakes_table,
    total_of,
)
from imprecise.display import Block, Sentence
from imprecise.geometry.factors import tally_table, urn_count, urns, ways_to_draw
from imprecise.geometry.linear import Matrix, Row, Transfer, integers, matrix, product
from imprecise.geometry.polytopes import Hull, Image, IntervalCore, Layered, Polytope
from imprecise.spaces import Event, Gamble, numeric
from imprecise.spaces.logic import (
    TRUE,
    Coordinate,
    Coordinates,
    Function,
    Proposition,
    Value,
    circuit_on,
    function_of,
    variables_of,
)
from imprecise.spaces.statements import Statement, bets_of, payoff_of
from imprecise.support import Cached, check_urns, lazy

TALLIED_CELLS = 4096  # up to here an expression's sequences are counted one by one, and not by generating functions


class Urns(Cached, UnlistedSolver):
    """The mixtures of urns that satisfy some statements. All variables of the space are draws.

    Exchangeability binds the first layer alone. Behind an event of probability zero, the conditional statements that
    are left decide, as in any lower prevision.
    """

    def __init__(self, space: JointSpace, statements: Sequence[Statement]) -> None:
        self.space, self.variables = space, variables_of(space)
        self.bets = tuple(bet for statement in statements for bet in bets_of(statement))
        self.balls, self.colours = len(self.variables), len(self.variables[0].domain)
        self.count = urn_count(self.balls, self.colours)
        check_urns(self.count, self.colours)

    @lazy
    def _contents(self) -> Matrix:
        return urns(self.balls, self.colours)

    def _distribution(self, function: Function) -> tuple[Sequence[Value], Matrix]:
        """A function's values, and their weights under each urn."""
        if function.cells <= TALLIED_CELLS or all(isinstance(x, Coordinate) for x in function.operands):
            values, tally = function.table.distinct, tally_table(function.table.codes, self.colours)
        else:
            circuit = circuit_on(self.space, result=function)
            values, tally = circuit.result_values, circuit.tally()
        check_urns(self.count, len(values))
        return values, ways_to_draw(self._contents, tally, len(values))

    def expectations(self, gamble: Gamble) -> tuple[Row, int]:
        """The expectations of a gamble under each urn, over one denominator."""
        rows, factors = [], []
        for summand, factor in function_of(self.space, numeric(gamble)).summands.items():
            values, ways = self._distribution(summand)
            payoffs, scale = read_row(values)
            rows.append(product(ways, integers(payoffs)).tolist())
            factors.append(factor / (scale * math.perm(self.balls, len(summand.scope))))
        weights, scale = read_row(factors)
        return product(integers(weights), integers(rows)).tolist(), scale

    @lazy
    def _rows(self) -> list[tuple[Row, int]]:
        return [self.expectations(payoff_of(bet)) for bet in self.bets]

    def _reaches(self, event: Event | None) -> Matrix:
        """A flag for each urn that gives the event some probability."""
        return np.array([1] * self.count if event is None else self.expectations(event.indicator)[0], dtype=bool)

    @lazy
    def _layered(self) -> Layered:
        """The bets, and last a row of zeros, which makes the first layer a mixture of any urns."""
        rows = matrix([*(row for row, _ in self._rows), [0] * self.count], self.count)
        return Layered(rows, np.array([*(self._reaches(bet.given) for bet in self.bets), self._reaches(None)]))

    @lazy
    def mixtures(self) -> Polytope:
        """The weights that the urns may have."""
        return self._layered.whole if self.bets else IntervalCore.vacuous([1] * self.count)

    def behind(self, event: Event | None) -> Assessment:
        """The bets that are left after a first layer that avoids an event, which it can."""
        if all(bet.given is None for bet in self.bets):
            return assessment_on(self.space, ())
        avoided = np.zeros(self.count, dtype=bool) if event is None else self._reaches(event)
        return assessment_on(self.space, [self.bets[place] for place in self._layered.descend(avoided).levels[1]])

    def _unlisted_behind(self, event: Event | None) -> UnlistedSolver:
        unlisted = self.behind(event).unlisted
        assert unlisted is not None
        return unlisted

    def loss(self) -> Loss | None:
        return self._loss

    @lazy
    def _loss(self) -> Loss | None:
        if not self.mixtures.is_empty:
            return self.behind(None).partial_loss if any(bet.given is not None for bet in self.bets) else None
        multipliers = self._layered.whole.program.refute([1] * self.count)
        assert multipliers is not None
        amounts = [multiplier * scale for multiplier, (_, scale) in zip(multipliers[:-1], self._rows, strict=True)]
        stakes = tuple(Rational(amount, math.gcd(*amounts)) for amount in amounts)
        return ExchangeableLoss(self.bets, stakes, total_of(self.bets, stakes), Proposition(self.space, TRUE))

    def _mass_if_possible(self, condition: Condition) -> tuple[Row, int] | None:
        """The condition's probability under each urn, if the rule conditions the model's own pmfs."""
        event, rule = condition
        if event is None:
            return [1] * self.count, 1
        masses, scale = self.expectations(event.indicator)
        extreme = self.mixtures.minimum(masses if rule == "natural" else [-mass for mass in masses])
        return (masses, scale) if extreme and extreme.value else None

    def consistent_lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        mass = self._mass_if_possible(condition)
        if mass is None:
            return self._unlisted_behind(condition.event).lower_expectation(gamble, condition)
        cost, scale = self.expectations(gamble if condition.event is None else condition.event.indicator * gamble)
        optimum = self.mixtures.minimum(cost, None if condition.event is None else mass[0])
        assert optimum is not None
        return Rational(optimum.value * Fraction(mass[1], scale))

    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        if self._mass_if_possible(condition) is None:
            return self._unlisted_behind(condition.event).image(coordinates, condition)
        given = condition.event
        place = coordinates.place if given is None else coordinates.place_within(function_of(self.space, given))
        places, ways = self._distribution(place)
        check_urns(self.count, coordinates.size)
        points = np.zeros((self.count, coordinates.size + 1), dtype=ways.dtype)
        points[:, places] = ways
        points = points[:, :-1]  # the last place is for the outcomes outside the condition
        if not self.bets:
            return Hull(points[points.any(axis=1)])
        moves = {(urn, place): int(points[urn, place]) for urn, place in np.argwhere(points).tolist()}
        return Image(self.mixtures, Transfer(moves, self.count, coordinates.size))

    def certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        """The certificate of the marginal on what the query is about."""
        coordinates, seen, event = Coordinates.for_query(self.space, gamble, condition.event)
        polytope, condition = self.image(coordinates, UNCONDITIONAL), Condition(event, condition.rule)
        whole = Condition(None if event is None else cast(Event, coordinates.cylinder(event)), condition.rule)
        beyond_zero = None if self._mass_if_possible(whole) else self.image(coordinates, whole)
        to_pmf = partial(pmf_from_point, cast(JointSpace, seen.space), precision=precision_of(*self.bets))
        return EnvelopeCertificate.build(polytope, beyond_zero, seen, condition, to_pmf)


@dataclass(frozen=True, repr=False)
class ExchangeableLoss(Loss):
    """Stakes whose `payoff` has a negative mean over the sequences with any given counts."""

    def check(self) -> bool:
        """Redo the arithmetic, urn by urn."""
        if len(self.stakes) != len(self.assessments) or min(self.stakes) < 0 or not any(self.stakes):
            return False
        means, _ = Urns(cast(JointSpace, self.space), ()).expectations(self.payoff)
        return self.payoff == total_of(self.assessments, self.stakes) and max(means) < 0

    def _report(self) -> list[Block]:
        lose = "These bets together lose on average, under every exchangeable pmf."
        return [Sentence(lose), stakes_table(self.space, self.assessments, self.stakes)]
