"""Queries as problems for the exact search: an event becomes evidence and rules, and a gamble a table of costs."""

import math
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import Rational, read_row
from imprecise.core import Condition, Interval, JointSpace
from imprecise.errors import Interrupted, TooLargeError
from imprecise.geometry.factors import Factor
from imprecise.geometry.linear import Matrix, Row, coprime, scatter
from imprecise.networks.engine import Choices, Gap, Potential, Problem, Unfinished
from imprecise.networks.tables import Tables
from imprecise.spaces import Event
from imprecise.spaces.logic import TRUE, Coordinates, Function, circuit_on, combination_of, function_of
from imprecise.support import Memo, limits


class Answer(NamedTuple):
    """A lower prevision, and a way to the vertices that attain it; None where the rule makes it vacuous."""

    value: Rational
    choices: Callable[[], Choices] | None


class Inference:
    def __init__(self, space: JointSpace, tables: Tables) -> None:
        self.space, self.tables = space, tables
        self._problems: Memo[Problem] = Memo()

    def _truths(self, given: Event | None) -> list[Function]:
        return [] if given is None else [function_of(self.space, given)]

    def least(self, function: Function, condition: Condition, is_hurried: bool = False) -> Answer:
        sign, subject = (-1, function.operands[0]) if function.is_a("negative") else (1, function)
        truths = self._truths(condition.event)
        sizes, rules, values, (scope, codes) = circuit_on(self.space, truths, [subject]).tables(subject)
        observed, rules = _evidence(rules)
        row, scale = read_row(values)
        cost = np.array(row, dtype=object)[codes[tuple(observed.get(each, slice(None)) for each in scope)]] * sign
        cost, kept = _without_idle_axes(np.asarray(cost, dtype=object), [x for x in scope if x not in observed])
        problem = self._problem(sizes, rules, observed, kept)
        gap = None
        try:
            if truths and not (problem.can_be_positive if condition.rule == "regular" else not problem.can_vanish):
                return Answer(self.least_payoff(function, condition.event), None)
            value, choices = problem.minimum(cost, partial(_progress, Fraction(sign, scale)), is_hurried)
            return Answer(Rational(value / scale), choices)
        except Unfinished as stop:
            gap, is_interrupted = stop.gap, stop.is_interrupted
        except TooLargeError:
            raise TooLargeError(
                f"This query ties too many nodes together: it needs tables of over {limits.assignments:,} entries. "
                "Ask about fewer or nearer variables, or raise imprecise.limits.assignments."
            ) from None
        except KeyboardInterrupt:
            is_interrupted = True
        gap = gap or Gap(Fraction(int(np.min(cost))), Fraction(int(np.max(cost))))
        raise _unfinished(subject, Fraction(sign, scale), gap, is_interrupted)

    def _problem(
        self, sizes: Sequence[int], rules: Sequence[Factor], observed: dict[int, int], scope: Sequence[int]
    ) -> Problem:
        """Queries that differ only in their costs share their messages."""

        def build() -> Problem:
            mentioned = [*scope, *observed, *(each for rule in rules for each in rule.scope)]
            potentials = [self.tables.potential(place) for place in self.tables.ancestors(mentioned)]
            potentials += [Potential.fixed(*rule.counting()) for rule in rules]
            return Problem(sizes, potentials, observed, scope)

        tables: Hashable = tuple((own, table.shape, table.tobytes()) for own, table in rules)
        return self._problems.recall((tuple(scope), tuple(observed.items()), tables), build)

    def observed(self, given: Event | None) -> dict[int, int]:
        """The variables whose values an event states."""
        return _evidence(circuit_on(self.space, self._truths(given), [TRUE]).tables(TRUE)[1])[0]

    def least_payoff(self, function: Function, given: Event | None) -> Rational:
        combination = combination_of([(Fraction(1), function)])
        return Rational(circuit_on(self.space, self._truths(given), combination).minimum(combination))

    def worst_case(self, coordinates: Coordinates, cost: Row, given: Event | None) -> Row:
        """All the weight on the joint value that costs least, among those that are possible inside an event."""
        possible = circuit_on(self.space, self._truths(given), result=coordinates.place).possible_results()
        worst = min(possible, key=cost.__getitem__)
        return [int(place == worst) for place in range(coordinates.size)]

    def distribution(self, choices: Choices, coordinates: Coordinates, given: Event | None = None) -> Row:
        """In one Bayesian network, the weight of each joint value inside an event."""
        place, size = coordinates.place, coordinates.size
        sizes, rules, values, (scope, codes) = circuit_on(self.space, self._truths(given), [place]).tables(place)
        weights = self.tables.distribution(choices, sizes, rules, scope)
        places = np.array(values)[np.broadcast_to(codes, weights.shape).ravel()]
        return coprime(scatter(places, weights.ravel(), size).tolist())


def _evidence(rules: Sequence[Factor]) -> tuple[dict[int, int], list[Factor]]:
    """The variables that a rule leaves one value, and the other rules."""
    observed: dict[int, int] = {}
    others = []
    for rule in rules:
        flags: Matrix = np.asarray(rule.table)
        if len(rule.scope) == 1 and flags.sum() == 1 and rule.scope[0] not in observed:
            observed[rule.scope[0]] = int(flags.argmax())
        else:
            others.append(Factor(rule.scope, flags))
    return observed, others


def _without_idle_axes(cost: Matrix, scope: Sequence[int]) -> tuple[Matrix, list[int]]:
    """A variable that the cost ignores would keep the paths to it from becoming messages."""
    is_idle = [bool((cost == cost.take([0], axis)).all()) for axis in range(len(scope))]
    index = tuple(0 if flag else slice(None) for flag in is_idle)
    return cost[index], [variable for variable, flag in zip(scope, is_idle, strict=True) if not flag]


def _enclosure(unit: Fraction, gap: Gap) -> Interval:
    return Interval(sorted(Rational(end * unit) for end in gap))


def _progress(unit: Fraction, gap: Gap) -> str:
    """The ends are rounded outwards, so that they stay proved."""
    least, greatest = _enclosure(unit, gap)
    step = Fraction(10) ** (math.floor(math.log10(float(max(-least, greatest)) or 1)) - 5)
    low, high = math.floor(least / step) * step, math.ceil(greatest / step) * step
    return f"the {'lower' if unit > 0 else 'upper'} bound lies in [{float(low):.7g}, {float(high):.7g}]"


def _unfinished(subject: Function, unit: Fraction, gap: Gap, is_interrupted: bool) -> BaseException:
    known = f"For {subject.notation.text}, {_progress(unit, gap)}; `witness` has these ends exactly."
    if is_interrupted:
        return Interrupted(f"The search was stopped. {known}", _enclosure(unit, gap))
    limit = f"The search reached its limit of {limits.branches:,} branches."
    return TooLargeError(f"{limit} {known} To go on, raise imprecise.limits.branches.", _enclosure(unit, gap))
