"""Policy iteration for the lower or upper hitting probabilities and expected hitting times.

With T the lower or the upper transition operator, the bounds h from all states are the least non-negative solution of

    probability:  h = 1 in the target, and h = T h outside it;
    time:         h = 0 in the target, and h = 1 + T h outside it.

A state's *row* is the credal set of its next state. A *policy* takes one pmf from each row, a `Move`, and so is a
precise chain; some policy attains h. `reachability` finds where h is zero or infinite, which leaves the *unknown*
states. Then two steps alternate: solve the linear equations of the present policy, and replace each move that another
beats on those values.

The first policy leaves the unknown states with probability one, and a strict improvement keeps that so. The equations
of each policy therefore have one solution. The last is a solution of h = T h that a precise chain attains, and so it is
the least one. Floats propose a policy, and exact rounds finish. Values are a list with one integer for each state, over
a common denominator; those from floats are rounded to that form.

State 0 moves to state 1 with a probability between 1/10 and 2/10. The target is given by a flag for each state, and
here is state 1. The expected time to reach it is at least five steps:

>>> from imprecise.chains.hitting import TransitionGraph
>>> transition = MarkovChain(Space([0, 1]), {0: ["80-90%", "10-20%"], 1: 1})._transition
>>> query = HittingQuery(target=(0, 1), is_time=True, is_lower=True)
>>> solve_hitting(transition, query, TransitionGraph(transition).classify(query)).values()
[Fraction(5, 1), Fraction(0, 1)]

Krak, T'Joens and De Bock (2019), Hitting times and probabilities for imprecise Markov chains.
"""

import contextlib
import itertools
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.chains.hitting.elimination import Equation, solve
from imprecise.chains.hitting.reachability import Classification, HittingQuery
from imprecise.chains.transition import Move, SparseRow, Transition
from imprecise.geometry.linear import Flags, Row
from imprecise.support import track

NOISE_BITS = 30  # in floats, a gain of less than 2^-30 of the value changes no member

GUESSED_STATES = 12  # with fewer unknown values, an exact round of policy iteration costs no more than one in floats
GUESSED_ROUNDS = 60  # policy iteration in floats stops after so many rounds, since noise could keep it going


class HittingBounds(NamedTuple):
    """Each state's bound, `numerators[state] / scale` unless it is `infinite`, and a chain that attains them all."""

    numerators: list[int]
    scale: int
    infinite: Flags
    moves: dict[int, Move]  # for some states; at the others any member will do

    def values(self) -> list[Fraction | float]:
        pairs = zip(self.numerators, self.infinite, strict=True)
        return [math.inf if is_infinite else Fraction(x, self.scale) for x, is_infinite in pairs]

    def from_start(self, start: SparseRow, is_lower: bool) -> tuple[Fraction | float, Move]:
        """The bound for an uncertain first state, and the pmf that attains it."""
        sign = 1 if is_lower else -1
        on_infinite = start.least(sign * self.infinite.astype(np.int64))
        if on_infinite.value:
            return math.inf, start.move(on_infinite.point)
        optimum, _ = start.least_within(sign * np.array(self.numerators, dtype=object), ~self.infinite)
        return sign * optimum.value / self.scale, start.move(optimum.point)


class _PolicyIteration:
    """The present policy, as `moves`: a member of the row of each state whose value is unknown."""

    def __init__(self, transition: Transition, query: HittingQuery, classes: Classification) -> None:
        self.transition, self.query = transition, query
        self.unknown, self.moves = classes.unknown, dict(classes.moves)
        is_unknown = np.zeros(transition.size, dtype=bool)
        is_unknown[self.unknown] = True
        self.infinite = ~is_unknown & ~np.array(query.target, dtype=bool) & query.is_time
        if unmoved := [state for state in self.unknown if state not in self.moves]:
            # These come with a lower probability or an upper time, where the best policy avoids the target, and any
            # policy may start. They are listed from the nearest to the farthest, so this cost prefers the farthest.
            nearness = np.where(query.target, 0, -transition.size)
            nearness[unmoved] = -1 - np.arange(len(unmoved))
            self.moves |= transition.matrix(transition.policy(nearness.tolist())).moves(unmoved)

    def evaluate(self, is_exact: bool) -> tuple[list[int], int]:
        """Policy evaluation: each state's value under the present members, as integers and their denominator.

        With w the weights of a move and W their total, the equation of an unknown state s is
        (W - w[s]) h[s] = constant + the sum of w[j] h[j] over the other unknown states j.
        The constant is W for a time, and the weight of the target for a probability.
        """
        target, is_time, _ = self.query
        unknown, equations = set(self.unknown), {}
        for state in self.unknown:
            move = self.moves[state]
            total = sum(move.values())
            constant = total if is_time else sum(weight for other, weight in move.items() if target[other])
            weights = {other: weight for other, weight in move.items() if other in unknown and other != state}
            equations[state] = Equation(total - move.get(state, 0), constant, weights)
        values, scale = solve(equations, is_exact) if equations else ({}, 1)
        return [values.get(state, 0 if is_time else flag * scale) for state, flag in enumerate(target)], scale

    def _with_penalties(self, values: Row) -> list[int]:
        """The values, with a finite penalty in place of each infinite time.

        For a lower bound, the penalty grows until no best member of an unknown state's row can lead to an infinite
        time. That ends, since a row has finitely many vertices. For an upper bound any penalty will do, since no
        unknown state can lead to an infinite time.
        """
        flags, penalty = self.infinite.tolist(), 2 * max(values) + 1
        while True:
            cost = [penalty if is_infinite else x for x, is_infinite in zip(values, flags, strict=True)]
            if not (self.query.is_lower and any(flags)):
                return cost
            risks = self.transition.matrix(self.transition.policy(cost)).pull(list(map(int, flags)))
            if not any(risks[state] for state in self.unknown):
                return cost
            penalty <<= 32

    def improve(self, values: Row, scale: int, is_exact: bool) -> bool:
        """Policy improvement: replace each member that another beats strictly, and tell whether there was any.

        A member that ties must stay, or the chain could be led into a cycle that never reaches the target.
        """
        sign = 1 if self.query.is_lower else -1
        cost = [sign * x for x in self._with_penalties(values)]
        best = self.transition.matrix(self.transition.policy(cost))
        expected, step = best.pull(cost), sign * self.query.is_time * scale
        better = []
        for state in self.unknown:
            # The gain is h - step - T h, where `expected` is T h. Both denominators are multiplied out.
            gain = (cost[state] - step) * best.scale - expected[state]
            if gain > (0 if is_exact else abs(expected[state]) >> NOISE_BITS):
                better.append(state)
        self.moves |= best.moves(better)
        return bool(better)

    def guess(self) -> None:
        """Iterate in floats, to start the exact iteration from a policy that is probably optimal."""
        with contextlib.suppress(ArithmeticError):
            for _ in track(range(GUESSED_ROUNDS), "Policy iteration"):
                if not self.improve(*self.evaluate(is_exact=False), is_exact=False):
                    return

    def finish(self) -> HittingBounds:
        """Iterate exactly, until no member can be improved."""
        for _ in track(itertools.count(), "Exact policy iteration"):
            values, scale = self.evaluate(is_exact=True)
            if not self.improve(values, scale, is_exact=True):
                break
        return HittingBounds(values, scale, self.infinite, self.moves)


def solve_hitting(transition: Transition, query: HittingQuery, classes: Classification) -> HittingBounds:
    """The bounds from all states, given what the graph says about them."""
    iteration = _PolicyIteration(transition, query, classes)
    if len(iteration.unknown) >= GUESSED_STATES:
        safe_moves = dict(iteration.moves)
        iteration.guess()
        try:
            return iteration.finish()
        except ZeroDivisionError:  # rounding has led the chain into a cycle
            iteration.moves = safe_moves
    return iteration.finish()
