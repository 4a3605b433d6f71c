"""Admissibility: an option f is dropped if some rival g has g >= f in every outcome, and g > f in some.

It needs no probabilities. Each payoff is replaced by its rank within its outcome, in an array of shape (outcomes,
options). A dominating rival has the greater total of ranks. So the options are taken by decreasing total, and each is
compared with those kept so far, which is enough since dominance is transitive.

>>> choose(CredalSet.vacuous(Space(["a", "b"])), [[1, 2], [1, 3], [2, 0]], "admissibility")
[1, 2]

For the criterion, see Troffaes (2007).
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from imprecise.arithmetic import precision_of
from imprecise.decisions.problem import DecisionProblem
from imprecise.geometry.linear import Indices
from imprecise.spaces import Gamble, flags_of, is_large, range_of, row_of, scale_of
from imprecise.support import track


def admissible(problem: DecisionProblem) -> list[int]:
    """The positions of the admissible options. Given an event, only its outcomes count."""
    space, given = problem.model.space, problem.condition.event
    if is_large(space):
        return _from_ranges([gamble if given is None else gamble * given.indicator for gamble in problem.gambles])
    outcomes = range(len(space)) if given is None else np.flatnonzero(flags_of(given)).tolist()
    ranks = np.array([_ranks_in(problem, outcome) for outcome in track(outcomes, "Outcomes")])
    totals = ranks.sum(axis=0)
    kept, kept_ranks, count = [], np.empty_like(ranks), 0
    start_of_tie, tied_total = 0, None  # the kept options from there on have the present total, and cannot dominate
    for option in track(np.argsort(-totals, kind="stable").tolist(), "Admissibility"):
        if totals[option] != tied_total:
            start_of_tie, tied_total = count, totals[option]
        if not (kept_ranks[:, :start_of_tie] >= ranks[:, option, None]).all(axis=0).any():
            kept.append(option)
            kept_ranks[:, count] = ranks[:, option]
            count += 1
    return sorted(kept)


def _ranks_in(problem: DecisionProblem, outcome: int) -> Indices:
    """The rank of each option's payoff. Payoffs that differ by rounding alone share one."""
    ranks = problem.payoffs.ranks_in(outcome)
    if not problem.payoff_error:
        return ranks
    error_at = [Fraction(0)] * (int(ranks.max()) + 1)
    payoff_at = list(error_at)
    for rank, gamble in zip(ranks.tolist(), problem.gambles, strict=True):
        payoff_at[rank] = Fraction(row_of(gamble)[outcome], scale_of(gamble))
        if payoff_at[rank].denominator > 1:  # a whole number is exact
            error_at[rank] = max(error_at[rank], precision_of(gamble).error * abs(payoff_at[rank]))
    neighbours = pairwise(zip(payoff_at, error_at, strict=True))
    are_apart = [high - low > below + above for (low, below), (high, above) in neighbours]
    return np.asarray(np.cumsum([0, *are_apart], dtype=np.int32)[ranks])


def _from_ranges(gambles: Sequence[Gamble]) -> list[int]:
    """The admissible options on a space too large to list, from the range of each difference of two options."""

    def dominates(rival: Gamble, option: Gamble) -> bool:
        least, greatest = range_of(rival - option)
        rounding = sum(precision_of(each).error * max(map(abs, range_of(each))) for each in (rival, option))
        return least >= -rounding and greatest > rounding

    options = enumerate(track(gambles, "Admissibility"))
    return [place for place, option in options if not any(dominates(rival, option) for rival in gambles)]
