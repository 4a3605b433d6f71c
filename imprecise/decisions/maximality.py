"""Maximality: an option f is dropped if some rival g dominates it, which means L(g - f) > 0 for the lower prevision L.

A dominating rival has the greater expectation under every pmf of the model. So each such pmf ranks the options, and
only a rival that stands above f in every ranking can dominate it. The rankings form an array of shape (pmfs, options).

1. The options are taken from the top of the first ranking, so that each comes after all that dominate it.
2. Dominance is transitive, so an option is compared only with the maximal options found so far.
3. A comparison minimises the expectation of g - f. If it refutes the dominance, its pmf gives one more ranking.

No table over all pairs of options is kept. Below, the sure 4 dominates the sure 3, and the rest are maximal:

>>> X = Space(["a", "b"])
>>> gambles = [X.gamble(payoffs) for payoffs in ([10, 0], [0, 10], [4, 4], [3, 3])]
>>> from imprecise.core import UNCONDITIONAL
>>> dominance = dominance_from_bounds(DecisionProblem(CredalSet.vacuous(X), UNCONDITIONAL, gambles))
>>> dominance.maximal.tolist(), dominance.dominators
([0, 1, 2], {3: 2})

For the criterion, see Troffaes (2007).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from imprecise.decisions.problem import DecisionProblem, ranks_of
from imprecise.geometry.linear import Indices, Row, integers, product, rounding_error, unit
from imprecise.geometry.polytopes import Polytope, given_points
from imprecise.support import track

RANKS_KEPT = 2**24  # options times pmfs met, whose ranks spare comparisons; they take 64 MB
FEW_RIVALS = 64  # up to here a call to numpy costs more than the ranks that it compares
PAIRED_CELLS = 20_000  # pairs of options, times outcomes and points, that one float product compares at once


class Dominance(NamedTuple):
    dominators: dict[int, int]  # for each option that is not maximal, a maximal one that dominates it
    maximal: Indices
    best_under: dict[int, Row]  # for some options, a pmf met on the way under which it is best


class Rankings:
    """Rankings of the options, in each of which an option stands below all that dominate it."""

    def __init__(self, count: int) -> None:
        self._room = max(2, RANKS_KEPT // count)
        self._ranks = np.empty((min(self._room, 8), count), dtype=np.int32)
        self._used = 0

    @property
    def is_full(self) -> bool:
        return self._used == self._room

    def add(self, ranks: Indices) -> None:
        if self._used == len(self._ranks):
            self._ranks = np.vstack([self._ranks, self._ranks[: self._room - self._used]])
        self._ranks[self._used] = ranks
        self._used += 1

    def sift(self, first_dominator: Callable[[int, Indices], int | None]) -> tuple[dict[int, int], Indices]:
        """A dominator for each option that has one, and the maximal options. The function looks among some rivals."""
        best_first = np.argsort(-self._ranks[0], kind="stable")
        dominators = {}
        maximal, count = np.empty_like(best_first), 0
        for option in track(best_first.tolist(), "Maximality"):
            dominator = first_dominator(option, self._always_above(option, maximal[:count]))
            if dominator is None:
                maximal[count] = option
                count += 1
            else:
                dominators[option] = dominator
        return dominators, np.sort(maximal[:count])

    def _always_above(self, option: int, rivals: Indices) -> Indices:
        """The rivals that stand above the option in every ranking: only they can dominate it."""
        start, first = 0, 2 if len(rivals) > FEW_RIVALS else 32
        while start < self._used and len(rivals):
            # The first few rankings rule out most rivals, so that the later ones can be taken many at a time.
            stop = min(4 * start + first, self._used)
            ranks = self._ranks[start:stop]
            rivals = rivals[(ranks.take(rivals, axis=1) > ranks[:, option, None]).all(axis=0)]
            start = stop
        return rivals


def dominance_from_bounds(problem: DecisionProblem) -> Dominance:
    """Dominance under any model. A dominating rival has both the greater lower and the greater upper prevision."""
    rankings = Rankings(len(problem))
    for bounds in (problem.lower, problem.upper):
        rankings.add(ranks_of(np.array(bounds, dtype=object)))

    def first_dominator(option: int, rivals: Indices) -> int | None:
        return next((rival for rival in rivals.tolist() if problem.lower_advantage(rival, option) > 0), None)

    return Dominance(*rankings.sift(first_dominator), {})


def maximal_among_few(problem: DecisionProblem, members: Polytope) -> list[int] | None:
    """The maximal options, if they are few and the model is the hull of a few points; otherwise None.

    All pairs are compared at once, which nearly halves the time of a loop over the predictions of an ensemble.
    """
    points, count = given_points(members), len(problem)
    if not len(points) or count**2 * (len(points) + members.size) > PAIRED_CELLS:
        return None
    options, rivals = np.nonzero(~np.eye(count, dtype=bool))
    advantages, _ = problem.payoffs.advantages(rivals, options)
    least = (unit(advantages) @ unit(points).T).min(axis=1)
    dominates, is_unsure = least > 0, abs(least) <= rounding_error(members.size)
    if is_unsure.any():
        dominates[is_unsure] = (product(advantages[is_unsure], points.T) > 0).all(axis=1)
    return sorted(set(range(count)).difference(options[dominates].tolist()))


def dominance_from_members(problem: DecisionProblem, members: Polytope) -> Dominance:
    """Dominance under a polytope. A pmf that refutes one dominance ranks all the options, and so refutes more."""
    payoffs, rankings = problem.payoffs, Rankings(len(problem))
    met: set[tuple[int, ...]] = set()
    best_under: dict[int, Row] = {}

    def rank_under(point: Row) -> None:
        if rankings.is_full or tuple(point) in met:
            return
        met.add(tuple(point))
        ranks = payoffs.ranks_under(point)
        rankings.add(ranks)
        for option in np.flatnonzero(ranks == ranks.max()).tolist():
            best_under[option] = point

    def first_dominator(option: int, rivals: Indices) -> int | None:
        while len(rivals):
            advantage, _ = payoffs.advantages(rivals[:1], option)
            worst = members.minimum(advantage[0].tolist())
            assert worst is not None
            if worst.value > 0:
                return int(rivals[0])
            rank_under(worst.point)
            rivals = rivals[1:]
            if len(rivals):
                advantages, _ = payoffs.advantages(rivals, option)
                rivals = rivals[product(advantages, integers(worst.point)) > 0]
        return None

    any_member = members.minimum([0] * members.size)
    assert any_member is not None
    rank_under(any_member.point)
    return Dominance(*rankings.sift(first_dominator), best_under)
