"""The check of a hitting bound, in plain fractions.

A precise chain has the values if they solve its equations, and its graph agrees on which are zero or infinite. No other
chain does better if no member of any row does better in one step, and if the fixed point is the least one.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.chains.hitting.iteration import solve_hitting
from imprecise.chains.hitting.reachability import Graph, Question
from imprecise.chains.transition import Move, SparseRow, Transition
from imprecise.geometry.linear import Matrix, Row, excess_over
from imprecise.geometry.polytopes import BoundProof
from imprecise.support import track

Value = Fraction | float  # a float is infinite


def _expectation(move: Move, values: Sequence[Value]) -> Value:
    if any(values[state] == math.inf for state in move):
        return math.inf
    return sum(weight * Fraction(values[state]) for state, weight in move.items()) / Fraction(sum(move.values()))


def _is_member(row: SparseRow, move: Move) -> bool:
    point = [move.get(place, 0) for place in row.places.tolist()]
    return min(point) >= 0 < sum(point) == sum(move.values()) and row.polytope.contains(point)


def _is_at_least(row: SparseRow, cost: Row, level: Fraction) -> bool:
    """Whether each member's expectation of a cost on the row's places reaches the level. Integers check the proof."""
    excess = excess_over(level, cost, [1] * len(cost))
    return BoundProof.find(row.polytope, excess).proves(row.polytope, excess)


def _must_risk(row: SparseRow, flags: Matrix) -> bool:
    """Whether these states have a positive lower probability."""
    cost = flags.astype(np.int64)
    least = row.least(cost).value
    return least > 0 and _is_at_least(row, cost[row.places].tolist(), least)


class HittingProof(NamedTuple):
    """That the precise chain of `moves` has these `values`, and that they are the bounds."""

    transition: Transition
    question: Question
    values: Sequence[Value]
    moves: Sequence[Move]

    @property
    def _others(self) -> list[int]:
        """The states outside the target."""
        return [state for state, flag in enumerate(self.question.target) if not flag]

    def holds(self, start: SparseRow, first: Move, value: Value) -> bool:
        """Also that the bound from `start` is the `value`, and is attained at its member `first`."""
        rows = self.transition.rows
        return (
            all(map(_is_member, [*rows, start], [*self.moves, first]))
            and self._is_attained()
            and _expectation(first, self.values) == value
            and self._are_bounds([(start, value), *self._levels()])
            and (value < math.inf or not self.question.is_lower or _must_risk(start, self._infinite))
        )

    @property
    def _infinite(self) -> Matrix:
        return np.array([value == math.inf for value in self.values])

    def _reaching(self, goal: Iterable[int]) -> set[int]:
        """The states from which the precise chain may come to the goal before it passes the target."""
        predecessors = defaultdict(list)
        for state in self._others:
            for later in self.moves[state]:
                predecessors[later].append(state)
        found = list(goal)
        seen = set(found)
        for state in found:  # the list grows as it is walked
            found += [earlier for earlier in predecessors[state] if earlier not in seen]
            seen.update(predecessors[state])
        return seen

    def _is_attained(self) -> bool:
        (target, is_time, _), states = self.question, range(len(self.values))
        reaching = self._reaching(state for state in states if target[state])
        lost = set(states) - reaching
        settled, settled_value = (self._reaching(lost), math.inf) if is_time else (lost, 0)
        for state, value in enumerate(track(self.values, "Checking")):
            expected: Value
            if target[state] or state in settled:
                expected = int(not is_time) if target[state] else settled_value
            else:
                expected = is_time + _expectation(self.moves[state], self.values)
            if value != expected or (value == math.inf) != (is_time and state in settled):
                return False
        return True

    def _levels(self) -> list[tuple[SparseRow, Value]]:
        """For each row, the bound on the expectation of the values after one step."""
        return [(self.transition.rows[state], self.values[state] - self.question.is_time) for state in self._others]

    def _are_bounds(self, levels: Sequence[tuple[SparseRow, Value]]) -> bool:
        sign, infinite = 1 if self.question.is_lower else -1, self._infinite
        numerators, scale = read_row([0 if value == math.inf else Fraction(value) for value in self.values])
        cost = sign * np.array(numerators, dtype=object)
        for row, level in track(levels, "Checking"):
            if level == math.inf:
                continue
            if not self.question.is_lower and not _is_at_least(row, (-1 * infinite[row.places]).tolist(), Fraction(0)):
                return False
            # Any finite number may stand in for an infinite time in a lower bound.
            if not _is_at_least(row, row.least_within(cost, ~infinite)[1], sign * Fraction(level) * scale):
                return False
        if not self.question.is_lower:
            return True  # the least fixed point lies below every vector that no step raises
        return self._are_never_sure(infinite) if self.question.is_time else self._leave_positive_states()

    def _leave_positive_states(self) -> bool:
        """Whether no chain can stay for ever where the probability is said to be positive."""
        reached = np.array(self.question.target, dtype=bool)
        for state in Graph(self.transition).avoiding(reached)[1]:
            if not _must_risk(self.transition.rows[state], reached):
                return False
            reached[state] = True
        return all(is_reached or not value for is_reached, value in zip(reached, self.values, strict=True))

    def _are_never_sure(self, infinite: Matrix) -> bool:
        """Whether the upper hitting probability is below one, wherever the least time is said to be infinite."""
        if not infinite.any():
            return True
        question = Question(self.question.target, is_time=False, is_lower=False)
        row, scale, _, _ = solve_hitting(self.transition, question, Graph(self.transition).settle(question))
        upper = HittingProof(self.transition, question, [Fraction(x, scale) for x in row], self.moves)
        return (
            all(x >= flag * scale for x, flag in zip(row, question.target, strict=True))
            and all(row[state] < scale for state in np.flatnonzero(infinite))
            and upper._are_bounds(upper._levels())
        )
