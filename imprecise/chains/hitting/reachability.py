"""The states whose hitting probability is 0, or whose expected hitting time is infinite, by graph search alone.

A *policy* takes one member of each row. The graph depends on it: an edge whose lower probability is zero may vanish,
though perhaps not together with others. So the rows are asked about sets of states, which are flags of shape (states,).

    The upper probability is 0   where no path of possible transitions leads to the target.
    The lower probability is 0   where some policy avoids the target for ever; these states are *trapped*.
    The upper time is infinite   where some path leads to a trapped state before the target.
    The lower time is infinite   where no policy reaches the target with probability one.

This is the qualitative analysis of reachability in a Markov decision process whose actions are the members of a row.

State 0 may stay for ever, or move to the target, state 1. So only its lower time is left to compute:

>>> graph = TransitionGraph(MarkovChain(Space([0, 1]), {0: ["80-100%", "0-20%"], 1: 1})._transition)
>>> [graph.classify(HittingQuery((0, 1), is_time=True, is_lower=side)).unknown for side in (True, False)]
[[0], []]

Krak, T'Joens and De Bock (2019) show that policies attain the bounds.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.chains.transition import Move, Transition
from imprecise.geometry.linear import Flags, Indices, Matrix
from imprecise.support import track


class HittingQuery(NamedTuple):
    """The lower or upper probability of ever being in a target state, or expected number of steps until then."""

    target: tuple[int, ...]  # a flag for each state
    is_time: bool
    is_lower: bool


class Classification(NamedTuple):
    """The states outside the target whose value is `unknown`. The others have probability 0, or an infinite time."""

    unknown: list[int]
    moves: dict[int, Move]  # under these the chain leaves the unknown states for sure, and the others keep their value


class TransitionGraph:
    """The graph of a chain's possible transitions.

    Where a state is found to enter a set with a positive lower probability of at most `small`, `exits` records the
    state and the set's flags. The caller can then ask whether that probability is only due to rounding.
    """

    def __init__(self, transition: Transition, small: Fraction = Fraction(0)) -> None:
        self.rows, self.size, self.successors = transition.rows, transition.size, transition.successors
        self.predecessors = _reversed(dict(enumerate(self.successors)), self.size)
        self.small = small
        self.exits: list[tuple[int, Matrix]] = []

    def classify(self, query: HittingQuery) -> Classification:
        """Find the states whose value is unknown, and a policy to start from."""
        target = np.array(query.target, dtype=bool)
        if query.is_time and query.is_lower:
            return self._surely_reaching(target)
        everywhere = np.ones(self.size, dtype=bool)
        if not query.is_time and not query.is_lower:
            moves = self._approaching(target, everywhere, self.predecessors)
            return Classification(list(moves), moves)
        trapped, forced = self.avoiding(target)
        leaving = (~trapped).astype(np.int64)
        moves = {x: self.rows[x].move(self.rows[x].least(leaving).point) for x in np.flatnonzero(trapped).tolist()}
        if query.is_time:  # the upper time is infinite wherever a trapped state can be reached before the target
            predecessors = [[state for state in states if not target[state]] for states in self.predecessors]
            moves |= self._approaching(trapped, everywhere, predecessors)
        return Classification([state for state in forced if state not in moves], moves)

    def _cannot_avoid(self, state: int, indicator: Matrix) -> bool:
        """Whether a set of states, given by its indicator, has a positive lower probability of coming next."""
        lower = self.rows[state].least(indicator).value
        if 0 < lower <= self.small:
            self.exits.append((state, indicator.copy()))
        return lower > 0

    def _attractor(self, goal: Flags, excluded: Flags) -> list[int]:
        """The attractor of the goal: the further states, none excluded, from which no policy surely avoids the goal.

        From each of them, the goal and the states before it in the list have a positive lower probability.
        """
        reached, order = goal.astype(np.int64), []
        frontier = np.flatnonzero(goal).tolist()
        for _ in track(range(self.size), "Reachability"):
            candidates = {state for later in frontier for state in self.predecessors[later] if not reached[state]}
            frontier = [
                state for state in sorted(candidates) if not excluded[state] and self._cannot_avoid(state, reached)
            ]
            if not frontier:
                break
            reached[frontier] = 1
            order += frontier
        return order

    def avoiding(self, target: Flags) -> tuple[Flags, list[int]]:
        """Flags for the states from which the target can be avoided for ever, and the target's attractor."""
        forced = self._attractor(target, excluded=target)
        trapped = ~target
        trapped[forced] = False
        return trapped, forced

    def _layers(self, goal: Flags, predecessors: list[list[int]]) -> Iterable[tuple[list[int], Flags]]:
        """A breadth-first search backwards: each layer, and flags for the states that are nearer to the goal."""
        reached, frontier = goal.copy(), np.flatnonzero(goal).tolist()
        while frontier := sorted({x for later in frontier for x in predecessors[later] if not reached[x]}):
            yield frontier, reached
            reached[frontier] = True

    def _approaching(self, goal: Flags, allowed: Flags, predecessors: list[list[int]]) -> dict[int, Move]:
        """For each state from which the goal can be reached, a member that may lead nearer and keeps to `allowed`."""
        moves = {}
        for layer, nearer in track(self._layers(goal, predecessors), "Reachability"):
            cost = -nearer.astype(np.int64)
            for state in layer:
                row = self.rows[state]
                moves[state] = row.move(row.least_within(cost, allowed)[0].point)
        return moves

    def _surely_reaching(self, target: Flags) -> Classification:
        """The states from which some policy reaches the target with probability one, so that the lower time is finite.

        Each round drops the states that cannot reach the target, and their attractor, until no more are dropped.
        """
        allowed, predecessors = np.ones(self.size, dtype=bool), self.predecessors
        while True:
            reaching = target.copy()
            for layer, _ in self._layers(target, predecessors):
                reaching[layer] = True
            if (reaching == allowed).all():
                moves = self._approaching(target, allowed, predecessors)
                return Classification(list(moves), moves)
            allowed = reaching
            allowed[self._attractor(~allowed, excluded=target)] = False
            kept = {state: self.rows[state].successors(allowed) for state in np.flatnonzero(allowed).tolist()}
            predecessors = _reversed(kept, self.size)


def _reversed(successors: dict[int, Indices], size: int) -> list[list[int]]:
    """The predecessors of each state."""
    predecessors: list[list[int]] = [[] for _ in range(size)]
    for state, later in successors.items():
        for successor in later.tolist():
            predecessors[successor].append(state)
    return predecessors
