"""Exchangeable pmfs, as mixtures of urns: de Finetti's theorem for finitely many draws.

An urn stands for the counts of the values. There are n + 1 urns for n tosses, where there are 2^n sequences.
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
    Certificate,
    Condition,
    EnvelopeCertificate,
    JointSpace,
    Loss,
    Pmf,
    Unlisted,
    all_loosened,
    assessment_on,
    pmf_from_point,
    stakes_table,
    total_of,
)
from imprecise.credal.descriptions import Description, Statements
from imprecise.display import Block, Sentence
from imprecise.geometry.factors import tally_table, urn_count, urns, ways_to_draw
from imprecise.geometry.linear import Matrix, Row, Transfer, integers, matrix, product
from imprecise.geometry.polytopes import Halfspaces, Hull, Image, IntervalCore, Polytope
from imprecise.spaces import (
    ONE,
    TRUE,
    ZERO,
    Assignments,
    Coordinate,
    Coordinates,
    Event,
    Function,
    Gamble,
    Proposition,
    Statement,
    Term,
    Value,
    bets_of,
    circuit_on,
    function_of,
    is_large,
    numeric,
    payoff_of,
    variables_of,
)
from imprecise.support import Cached, check_table, check_urns, lazy, thresholds


def symmetries(coordinates: Coordinates) -> Statements:
    """That each sequence of values is as probable as the first sequence with the same counts."""
    sequences = Assignments(coordinates.variables)
    check_table(2 * sequences.size, min(coordinates.space.size, sequences.size))
    order, statements = coordinates.variables[0].domain.index, []
    first: dict[tuple[int, ...], Event] = {}
    for sequence in sequences if len(coordinates.variables) > 1 else ():
        event = coordinates.taking(sequence)
        representative = first.setdefault(tuple(sorted(map(order, sequence))), event)
        if representative is not event:
            terms = Term(ONE, event, None), Term(-ONE, representative, None)
            statements.append(Statement(terms, ZERO, ZERO, coordinates.space))
    return tuple(statements)


class Urns(Cached, Unlisted[Pmf]):
    """The mixtures of urns that satisfy unconditional statements. All variables of the space are draws."""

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
        if function.cells <= thresholds.TALLIED_CELLS or all(isinstance(x, Coordinate) for x in function.operands):
            values, tally = function.table.distinct, tally_table(function.table.codes, self.colours)
        else:
            circuit = circuit_on(self.space, result=function)
            values, tally = circuit.result_values, circuit.tally()
        check_urns(self.count, len(values))
        return values, ways_to_draw(self._contents, tally, len(values))

    def expectations(self, gamble: Gamble) -> tuple[Row, int]:
        """Those of a gamble under each urn, over one denominator."""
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

    @lazy
    def _stated(self) -> Halfspaces:
        return Halfspaces(matrix([row for row, _ in self._rows], self.count))

    @lazy
    def mixtures(self) -> Polytope:
        """The weights that the urns may have."""
        return self._stated if self.bets else IntervalCore.vacuous([1] * self.count)

    def loss(self) -> Loss | None:
        if not self.mixtures.is_empty:
            return None
        multipliers = self._stated.program.refute([1] * self.count)
        assert multipliers is not None
        amounts = [multiplier * scale for multiplier, (_, scale) in zip(multipliers, self._rows, strict=True)]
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

    @lazy
    def _vacuous(self) -> Unlisted[Pmf]:
        vacuous = assessment_on(self.space, ()).unlisted
        assert vacuous is not None
        return vacuous

    def lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        mass = self._mass_if_possible(condition)
        if mass is None:
            return self._vacuous.lower_expectation(gamble, condition)
        cost, scale = self.expectations(gamble if condition.event is None else condition.event.indicator * gamble)
        optimum = self.mixtures.minimum(cost, None if condition.event is None else mass[0])
        assert optimum is not None
        return Rational(optimum.value * Fraction(mass[1], scale))

    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        if self._mass_if_possible(condition) is None:
            return self._vacuous.image(coordinates, condition)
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
        """That of the marginal on what the query is about."""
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


class Exchangeable(Description):
    """The exchangeable pmfs on a space that satisfy `further` statements."""

    space: JointSpace

    def __init__(self, space: JointSpace, further: Sequence[Statement] = ()) -> None:
        self.space, self.further, self._precision = space, tuple(further), precision_of(*further)

    @lazy
    def _urns(self) -> Urns:
        stated = Urns(self.space, self.further)
        if self._precision.is_computed and stated.mixtures.is_empty:  # by rounding alone, perhaps
            return Urns(self.space, all_loosened(self.further))
        return stated

    @property
    def _everything(self) -> Coordinates:
        return Coordinates(self.space, self._urns.variables, self._urns.variables)

    def _build(self) -> Polytope:
        return self._urns.image(self._everything, UNCONDITIONAL)

    @property
    def unlisted(self) -> Unlisted[Pmf] | None:
        return self._urns if is_large(self.space) else None

    def loss(self) -> Loss | None:
        return self._urns.loss()

    def statements(self) -> Statements:
        return symmetries(self._everything) + self.further

    def meeting(self, other: Description) -> Description | None:
        further = other.further if isinstance(other, Exchangeable) else other.stated
        return None if further is None else Exchangeable(self.space, self.further + further)

    def title(self) -> str:
        return "Exchangeable credal set"

    def shown_statements(self) -> Statements:
        return self.further
