"""The states whose hitting probability is 0, or whose hitting time is infinite. These follow from the graph alone.

The graph is not fixed: an edge whose lower probability is zero may vanish, though perhaps not together with others.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.chains.transition import Move, Transition
from imprecise.geometry.linear import Matrix
from imprecise.support import track


class Question(NamedTuple):
    """The lower or upper probability of ever being in a target state, or expected number of steps until then."""

    target: tuple[int, ...]  # a flag for each state
    is_time: bool
    is_lower: bool


class Settled(NamedTuple):
    """The states outside the target, split by the graph."""

    unknown: list[int]  # whose value takes a calculation
    moves: dict[int, Move]  # under these the chain leaves the unknown states for sure, and the others keep their value
    # The others have probability 0, or an infinite time.


class Graph:
    """The graph of a chain's possible transitions.

    `exits` lists each state that was found to risk entering a set, with the set's flags, if the lower probability of
    that is at most `small`.
    """

    def __init__(self, transition: Transition, small: Fraction = Fraction(0)) -> None:
        self.rows, self.size, self.successors = transition.rows, transition.size, transition.successors
        self.predecessors = _reversed(dict(enumerate(self.successors)), self.size)
        self.small = small
        self.exits: list[tuple[int, Matrix]] = []

    def settle(self, question: Question) -> Settled:
        target = np.array(question.target, dtype=bool)
        if question.is_time and question.is_lower:
            return self._surely_reaching(target)
        everywhere = np.ones(self.size, dtype=bool)
        if not question.is_time and not question.is_lower:
            moves = self._approaching(target, everywhere, self.predecessors)
            return Settled(list(moves), moves)
        trapped, forced_out = self.avoiding(target)
        moves = {state: self._cheapest(state, ~trapped) for state in np.flatnonzero(trapped).tolist()}
        if question.is_time:  # which is infinite as soon as a trap can be reached first
            predecessors = [[state for state in states if not target[state]] for states in self.predecessors]
            moves |= self._approaching(trapped, everywhere, predecessors)
        return Settled([state for state in forced_out if state not in moves], moves)

    def _cheapest(self, state: int, cost: Matrix) -> Move:
        row = self.rows[state]
        return row.move(row.least(cost.astype(np.int64)).point)

    def _can_stay(self, state: int, outside: Matrix) -> bool:
        risk = self.rows[state].least(outside).value
        if 0 < risk <= self.small:
            self.exits.append((state, outside.copy()))
        return not risk

    def _forced_into(self, goal: Matrix, may_join: Callable[[int], bool]) -> list[int]:
        """The further states from which each member may lead to the goal: each to it, or to an earlier one of these."""
        reached, order = goal.astype(np.int64), []
        frontier = np.flatnonzero(goal).tolist()
        for _ in track(range(self.size), "Reachability"):
            candidates = {state for later in frontier for state in self.predecessors[later] if not reached[state]}
            frontier = [state for state in sorted(candidates) if may_join(state) and not self._can_stay(state, reached)]
            if not frontier:
                break
            reached[frontier] = 1
            order += frontier
        return order

    def avoiding(self, target: Matrix) -> tuple[Matrix, list[int]]:
        """Flags for the states from which the target can be avoided for ever; and the others, as `_forced_into`."""
        forced = self._forced_into(target, lambda state: True)
        trapped = ~target
        trapped[forced] = False
        return trapped, forced

    def _layers(self, goal: Matrix, predecessors: list[list[int]]) -> Iterable[tuple[list[int], Matrix]]:
        """A breadth-first search backwards: each layer, and flags for the states that are nearer to the goal."""
        reached, frontier = goal.copy(), np.flatnonzero(goal).tolist()
        while frontier := sorted({x for later in frontier for x in predecessors[later] if not reached[x]}):
            yield frontier, reached
            reached[frontier] = True

    def _approaching(self, goal: Matrix, allowed: Matrix, predecessors: list[list[int]]) -> dict[int, Move]:
        """For each state from which the goal can be reached, a member that may lead nearer and keeps to `allowed`."""
        moves = {}
        for layer, nearer in track(self._layers(goal, predecessors), "Reachability"):
            cost = -nearer.astype(np.int64)
            for state in layer:
                row = self.rows[state]
                moves[state] = row.move(row.least_within(cost, allowed)[0].point)
        return moves

    def _surely_reaching(self, target: Matrix) -> Settled:
        """Drop the states that cannot reach the target, and those that must risk a dropped one, until none is left."""
        allowed, predecessors = np.ones(self.size, dtype=bool), self.predecessors
        while True:
            reaching = target.copy()
            for layer, _ in self._layers(target, predecessors):
                reaching[layer] = True
            if (reaching == allowed).all():
                moves = self._approaching(target, allowed, predecessors)
                return Settled(list(moves), moves)
            allowed = reaching
            allowed[self._forced_into(~allowed, lambda state: not target[state])] = False
            kept = {state: self.rows[state].successors(allowed) for state in np.flatnonzero(allowed).tolist()}
            predecessors = _reversed(kept, self.size)


def _reversed(successors: dict[int, Matrix], size: int) -> list[list[int]]:
    predecessors: list[list[int]] = [[] for _ in range(size)]
    for state, later in successors.items():
        for successor in later.tolist():
            predecessors[successor].append(state)
    return predecessors
