"""Translates a query on a network into a `RatioProblem` for the engine.

The gamble and the event are compiled into tables over the network's variables and, for a wide expression, auxiliary
ones. The gamble becomes a table of integer costs. The event becomes *constraints*: tables of 0 and 1 whose product is
its indicator. A constraint that fixes one variable is evidence, and the others join the product as potentials.
"""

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
from imprecise.networks.engine import Choices, Gap, Potential, RatioProblem, Unfinished
from imprecise.networks.tables import Tables
from imprecise.spaces import Event
from imprecise.spaces.logic import TRUE, Coordinates, Function, circuit_on, combination_of, function_of
from imprecise.support import Memo, limits


class Answer(NamedTuple):
    """A lower prevision, and a function that finds vertices which attain it; None where the rule makes it vacuous."""

    value: Rational
    choices: Callable[[], Choices] | None


class Inference:
    """The queries on one network. A gamble comes as a `Function` of the variables."""

    def __init__(self, space: JointSpace, tables: Tables) -> None:
        self.space, self.tables = space, tables
        self._problems: Memo[RatioProblem] = Memo()

    def _conditions(self, given: Event | None) -> list[Function]:
        return [] if given is None else [function_of(self.space, given)]

    def least(self, function: Function, condition: Condition, short_only: bool = False) -> Answer:
        """The lower prevision of a function. With `short_only`, one that needs a long search is a `TooLargeError`."""
        sign, subject = (-1, function.operands[0]) if function.is_a("negative") else (1, function)
        conditions = self._conditions(condition.event)
        sizes, constraints, values, (scope, codes) = circuit_on(self.space, conditions, [subject]).tables(subject)
        observed, constraints = _evidence(constraints)
        row, scale = read_row(values)
        codes_given_evidence = codes[tuple(observed.get(each, slice(None)) for each in scope)]
        cost = sign * np.array(row, dtype=object)[codes_given_evidence]
        cost, kept = _without_constant_axes(np.asarray(cost, dtype=object), [x for x in scope if x not in observed])
        problem = self._problem(sizes, constraints, observed, kept)
        gap = None
        try:
            if conditions and not (problem.can_be_positive if condition.rule == "regular" else not problem.can_vanish):
                return Answer(self.least_payoff(function, condition.event), None)
            value, choices = problem.minimum(cost, partial(_progress, Fraction(sign, scale)), short_only)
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
        self, sizes: Sequence[int], constraints: Sequence[Factor], observed: dict[int, int], scope: Sequence[int]
    ) -> RatioProblem:
        """The engine's problem, which is cached so that queries that differ only in their costs share messages."""

        def build() -> RatioProblem:
            mentioned = [*scope, *observed, *(each for factor in constraints for each in factor.scope)]
            potentials = [self.tables.potential(place) for place in self.tables.ancestors(mentioned)]
            potentials += [Potential.fixed(*factor.counting()) for factor in constraints]
            return RatioProblem(sizes, potentials, observed, scope)

        tables: Hashable = tuple((own, table.shape, table.tobytes()) for own, table in constraints)
        return self._problems.recall((tuple(scope), tuple(observed.items()), tables), build)

    def observed(self, given: Event | None) -> dict[int, int]:
        """The variables whose values an event states."""
        return _evidence(circuit_on(self.space, self._conditions(given), [TRUE]).tables(TRUE)[1])[0]

    def least_payoff(self, function: Function, given: Event | None) -> Rational:
        """The least value of a function inside an event, which is its vacuous lower prevision."""
        combination = combination_of([(Fraction(1), function)])
        return Rational(circuit_on(self.space, self._conditions(given), combination).minimum(combination))

    def worst_case(self, coordinates: Coordinates, cost: Row, given: Event | None) -> Row:
        """All the weight on the joint value that costs least, among those that are possible inside an event."""
        possible = circuit_on(self.space, self._conditions(given), result=coordinates.place).possible_results()
        worst = min(possible, key=cost.__getitem__)
        return [int(place == worst) for place in range(coordinates.size)]

    def distribution(self, choices: Choices, coordinates: Coordinates, given: Event | None = None) -> Row:
        """In one Bayesian network, the weight of each joint value inside an event."""
        place, size = coordinates.place, coordinates.size
        circuit = circuit_on(self.space, self._conditions(given), [place])
        sizes, constraints, values, (scope, codes) = circuit.tables(place)
        weights = self.tables.distribution(choices, sizes, constraints, scope)
        places = np.array(values)[np.broadcast_to(codes, weights.shape).ravel()]
        return coprime(scatter(places, weights.ravel(), size).tolist())


def _evidence(constraints: Sequence[Factor]) -> tuple[dict[int, int], list[Factor]]:
    """The variables that a constraint fixes, each with its value, and the other constraints."""
    observed: dict[int, int] = {}
    others = []
    for scope, table in constraints:
        flags = np.asarray(table)
        if len(scope) == 1 and flags.sum() == 1 and scope[0] not in observed:
            observed[scope[0]] = int(flags.argmax())
        else:
            others.append(Factor(scope, flags))
    return observed, others


def _without_constant_axes(cost: Matrix, scope: Sequence[int]) -> tuple[Matrix, list[int]]:
    """The cost and its scope without the variables that it ignores, which would keep messages from passing them."""
    is_constant = [bool((cost == cost.take([0], axis)).all()) for axis in range(len(scope))]
    index = tuple(0 if flag else slice(None) for flag in is_constant)
    return cost[index], [variable for variable, flag in zip(scope, is_constant, strict=True) if not flag]


def _enclosure(unit: Fraction, gap: Gap) -> Interval:
    return Interval(sorted(Rational(end * unit) for end in gap))


def _progress(unit: Fraction, gap: Gap) -> str:
    """A phrase that says where the bound lies. Its ends are rounded outwards, so that they stay proved."""
    least, greatest = _enclosure(unit, gap)
    exponent = math.floor(math.log10(float(max(-least, greatest)) or 1))
    step = Fraction(10) ** (exponent - 5)
    low, high = math.floor(least / step) * step, math.ceil(greatest / step) * step
    return f"the {'lower' if unit > 0 else 'upper'} bound lies in [{float(low):.7g}, {float(high):.7g}]"


def _unfinished(subject: Function, unit: Fraction, gap: Gap, is_interrupted: bool) -> BaseException:
    known = f"For {subject.notation.text}, {_progress(unit, gap)}; `witness` has these ends exactly."
    if is_interrupted:
        return Interrupted(f"The search was stopped. {known}", _enclosure(unit, gap))
    limit = f"The search reached its limit of {limits.branches:,} branches."
    return TooLargeError(f"{limit} {known} To go on, raise imprecise.limits.branches.", _enclosure(unit, gap))
