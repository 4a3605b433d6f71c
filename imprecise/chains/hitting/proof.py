"""The check of a hitting bound, in plain fractions.

The claim has a value h(x) and a member p_x of the row for each state x. Let s be 1 for a time, and 0 for a probability.
Three things are checked, here for a lower bound:

1. The values are attained: h(x) = s + the expectation of h under p_x outside the target, and the graph of this precise
   chain agrees on which values are zero or infinite.
2. No member does better in one step: h(x) <= s + the expectation of h under every member of the row of x.
3. The fixed point is the least one: no chain can stay for ever where the probability is said to be positive, or reach
   the target surely from where the time is said to be infinite.

An upper bound reverses the second, and does not need the third.

>>> transition = MarkovChain(Space([0, 1]), {0: ["80-90%", "10-20%"], 1: 1})._transition
>>> query, start = HittingQuery(target=(0, 1), is_time=True, is_lower=True), transition.rows[1]
>>> HittingProof(transition, query, [5, 0], [{0: 8, 1: 2}, {1: 1}]).holds(start, {1: 1}, 0)
True
>>> HittingProof(transition, query, [10, 0], [{0: 9, 1: 1}, {1: 1}]).holds(start, {1: 1}, 0)  # attained, not least
False

Krak, T'Joens and De Bock (2019) characterise the bounds as least fixed points.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.chains.hitting.iteration import solve_hitting
from imprecise.chains.hitting.reachability import HittingQuery, TransitionGraph
from imprecise.chains.transition import Move, SparseRow, Transition
from imprecise.geometry.linear import Flags, Row, excess_over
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


def _has_positive_lower(row: SparseRow, flags: Flags) -> bool:
    """Whether the flagged states are proved to have a positive lower probability under the row."""
    cost = flags.astype(np.int64)
    least = row.least(cost).value
    return least > 0 and _is_at_least(row, cost[row.places].tolist(), least)


class HittingProof(NamedTuple):
    """The claim that the precise chain of `moves` has these `values`, and that they are the bounds."""

    transition: Transition
    query: HittingQuery
    values: Sequence[Value]
    moves: Sequence[Move]

    @property
    def _outside_target(self) -> list[int]:
        """The states outside the target."""
        return [state for state, flag in enumerate(self.query.target) if not flag]

    def holds(self, start: SparseRow, first: Move, value: Value) -> bool:
        """Whether the claim holds, and the bound from `start` is the `value`, attained at its member `first`."""
        rows = self.transition.rows
        return (
            all(map(_is_member, [*rows, start], [*self.moves, first]))
            and self._is_attained()
            and _expectation(first, self.values) == value
            and self._are_bounds([(start, value), *self._levels()])
            and (value < math.inf or not self.query.is_lower or _has_positive_lower(start, self._infinite))
        )

    @property
    def _infinite(self) -> Flags:
        return np.array([value == math.inf for value in self.values])

    def _reaching(self, goal: Iterable[int]) -> set[int]:
        """The states from which the precise chain may come to the goal before it passes the target."""
        import networkx

        backwards = networkx.empty_graph(len(self.values), networkx.DiGraph)
        backwards.add_edges_from((later, state) for state in self._outside_target for later in self.moves[state])
        return set(itertools.chain(*networkx.bfs_layers(backwards, list(goal))))

    def _is_attained(self) -> bool:
        """Whether the values solve the precise chain's equations, and are zero or infinite where its graph says."""
        (target, is_time, _), states = self.query, range(len(self.values))
        never_hitting = set(states) - self._reaching(state for state in states if target[state])
        trivial, trivial_value = (self._reaching(never_hitting), math.inf) if is_time else (never_hitting, 0)
        for state, value in enumerate(track(self.values, "Checking")):
            expected: Value
            if target[state] or state in trivial:
                expected = int(not is_time) if target[state] else trivial_value
            else:
                expected = is_time + _expectation(self.moves[state], self.values)
            if value != expected or (value == math.inf) != (is_time and state in trivial):
                return False
        return True

    def _levels(self) -> list[tuple[SparseRow, Value]]:
        """For each row, the bound on the expectation of the values after one step."""
        return [
            (self.transition.rows[state], self.values[state] - self.query.is_time) for state in self._outside_target
        ]

    def _are_bounds(self, levels: Sequence[tuple[SparseRow, Value]]) -> bool:
        """Whether no member of a row does better than the row's level, and the values are the least fixed point."""
        sign, infinite = 1 if self.query.is_lower else -1, self._infinite
        numerators, scale = read_row([0 if value == math.inf else Fraction(value) for value in self.values])
        cost = sign * np.array(numerators, dtype=object)
        for row, level in track(levels, "Checking"):
            if level == math.inf:
                continue
            # Under a finite upper bound, no member may give an infinite time any probability.
            if not self.query.is_lower and not _is_at_least(row, (-1 * infinite[row.places]).tolist(), Fraction(0)):
                return False
            # Any finite number may stand in for an infinite time in a lower bound.
            _, penalised = row.least_within(cost, ~infinite)
            if not _is_at_least(row, penalised, sign * Fraction(level) * scale):
                return False
        if not self.query.is_lower:
            return True  # the least fixed point lies below every vector that no step raises
        return self._are_never_sure(infinite) if self.query.is_time else self._leave_positive_states()

    def _leave_positive_states(self) -> bool:
        """Whether no chain can stay for ever where the probability is said to be positive."""
        reached = np.array(self.query.target, dtype=bool)
        _, forced = TransitionGraph(self.transition).avoiding(reached)
        for state in forced:
            if not _has_positive_lower(self.transition.rows[state], reached):
                return False
            reached[state] = True
        return all(is_reached or not value for is_reached, value in zip(reached, self.values, strict=True))

    def _are_never_sure(self, infinite: Flags) -> bool:
        """Whether the upper hitting probability is below one, wherever the least time is said to be infinite."""
        if not infinite.any():
            return True
        query = HittingQuery(self.query.target, is_time=False, is_lower=False)
        row, scale, _, _ = solve_hitting(self.transition, query, TransitionGraph(self.transition).classify(query))
        upper = HittingProof(self.transition, query, [Fraction(x, scale) for x in row], self.moves)
        return (
            all(x >= flag * scale for x, flag in zip(row, query.target, strict=True))
            and all(row[state] < scale for state in np.flatnonzero(infinite))
            and upper._are_bounds(upper._levels())
        )
