"""Policy iteration. Floats propose one member of each row; exact arithmetic solves that chain, and proves it best.

The bounds are the least non-negative fixed points of the transition operator, and precise chains that never change
attain them: Krak, T'Joens and De Bock (2019), Hitting times and probabilities for imprecise Markov chains, PMLR 103.
"""

import contextlib
import itertools
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.chains.hitting.elimination import Equation, solve
from imprecise.chains.hitting.reachability import Question, Settled
from imprecise.chains.transition import Move, SparseRow, Transition
from imprecise.geometry.linear import Matrix, Row
from imprecise.support import track

NOISE_BITS = 30  # in floats, a gain of less than 2^-30 of the value changes no member

GUESSED_STATES = 12  # with fewer unknown values, an exact round of policy iteration costs no more than one in floats
GUESSED_ROUNDS = 60  # of policy iteration in floats, whose noise could make it go on for ever


class Hitting(NamedTuple):
    """Each state's bound, as `row[state] / scale` unless it is `infinite`, and the chain that attains them all."""

    row: list[int]
    scale: int
    infinite: Matrix
    moves: dict[int, Move]  # for some states; at the others any member will do

    def values(self) -> list[Fraction | float]:
        pairs = zip(self.row, self.infinite, strict=True)
        return [math.inf if is_infinite else Fraction(x, self.scale) for x, is_infinite in pairs]

    def from_start(self, start: SparseRow, is_lower: bool) -> tuple[Fraction | float, Move]:
        """The bound for an uncertain first state, and the pmf that attains it."""
        sign = 1 if is_lower else -1
        risk = start.least(sign * self.infinite.astype(np.int64))
        if risk.value:
            return math.inf, start.move(risk.point)
        optimum, _ = start.least_within(sign * np.array(self.row, dtype=object), ~self.infinite)
        return sign * optimum.value / self.scale, start.move(optimum.point)


class _Iteration:
    def __init__(self, transition: Transition, question: Question, settled: Settled) -> None:
        self.transition, self.question = transition, question
        self.unknown, self.moves = settled.unknown, dict(settled.moves)
        is_unknown = np.zeros(transition.size, dtype=bool)
        is_unknown[self.unknown] = True
        self.infinite = ~is_unknown & ~np.array(question.target, dtype=bool) & question.is_time
        if unmoved := [state for state in self.unknown if state not in self.moves]:
            # Those that cannot be kept from the target at first keep as far from it as they can.
            nearness = np.where(question.target, 0, -transition.size)
            nearness[unmoved] = -1 - np.arange(len(unmoved))
            self.moves |= transition.matrix(transition.policy(nearness.tolist())).moves(unmoved)

    def evaluate(self, is_exact: bool) -> tuple[list[int], int]:
        """The values under the present members."""
        target, is_time, _ = self.question
        unknown, equations = set(self.unknown), {}
        for state in self.unknown:
            move = self.moves[state]
            total = sum(move.values())
            constant = total if is_time else sum(weight for other, weight in move.items() if target[other])
            weights = {other: weight for other, weight in move.items() if other in unknown}
            equations[state] = Equation(total - weights.pop(state, 0), constant, weights)
        values, scale = solve(equations, is_exact) if equations else ({}, 1)
        return [values.get(state, 0 if is_time else flag * scale) for state, flag in enumerate(target)], scale

    def _with_stand_ins(self, row: Row) -> list[int]:
        """A number for the infinite states so large that no unknown state risks one. In a polytope, there is one."""
        flags, stand_in = self.infinite.tolist(), 2 * max(row) + 1
        while True:
            cost = [stand_in if is_infinite else x for x, is_infinite in zip(row, flags, strict=True)]
            if not (self.question.is_lower and any(flags)):
                return cost
            risks = self.transition.matrix(self.transition.policy(cost)).pull(list(map(int, flags)))
            if not any(risks[state] for state in self.unknown):
                return cost
            stand_in <<= 32

    def improve(self, row: Row, scale: int, is_exact: bool) -> bool:
        """Change the members that can be bettered. To keep all the others is what keeps the chain out of cycles."""
        sign = 1 if self.question.is_lower else -1
        cost = [sign * x for x in self._with_stand_ins(row)]
        best = self.transition.matrix(self.transition.policy(cost))
        after, step = best.pull(cost), sign * self.question.is_time * scale
        better = []
        for state in self.unknown:
            gain = (cost[state] - step) * best.scale - after[state]
            if gain > (0 if is_exact else abs(after[state]) >> NOISE_BITS):
                better.append(state)
        self.moves |= best.moves(better)
        return bool(better)

    def guess(self) -> None:
        with contextlib.suppress(ArithmeticError):
            for _ in track(range(GUESSED_ROUNDS), "Policy iteration"):
                if not self.improve(*self.evaluate(is_exact=False), is_exact=False):
                    return

    def finish(self) -> Hitting:
        for _ in track(itertools.count(), "Exact policy iteration"):
            row, scale = self.evaluate(is_exact=True)
            if not self.improve(row, scale, is_exact=True):
                break
        return Hitting(row, scale, self.infinite, self.moves)


def solve_hitting(transition: Transition, question: Question, settled: Settled) -> Hitting:
    iteration = _Iteration(transition, question, settled)
    if len(iteration.unknown) >= GUESSED_STATES:
        safe_moves = dict(iteration.moves)
        iteration.guess()
        try:
            return iteration.finish()
        except ZeroDivisionError:  # rounding has led the chain into a cycle
            iteration.moves = safe_moves
    return iteration.finish()
