"""The criteria that compare the options' own bounds: Γ-maximin, Γ-maximax, Hurwicz's, and interval dominance.

With L and U for the lower and the upper prevision, an option f scores L(f), U(f), or a L(f) + (1 - a) U(f) for a
pessimism a, and is dropped if a rival scores more. Interval dominance drops f if U(f) < L(g) for some rival g.

>>> M, options = CredalSet.vacuous(Space(["a", "b"])), [[0, 10], [4, 5], [1, 3]]
>>> [choose(M, options, criterion) for criterion in ("maximin", "maximax", "interval_dominance")]
[[1], [0], [0, 1]]

For the criteria, see Troffaes (2007).

With computed floats the gap must be more than rounding can explain, which is shown in one of two ways. Either it
exceeds the rounding of the two scores, or the rival is better under every pmf, so that the model's rounding moves both
scores together.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

from imprecise.core import rounding_of
from imprecise.decisions.problem import DecisionProblem
from imprecise.support import track


def maximin(problem: DecisionProblem) -> list[int]:
    return _unbeaten(problem, problem.lower, problem.lower)


def maximax(problem: DecisionProblem) -> list[int]:
    return _unbeaten(problem, problem.upper, problem.upper)


def hurwicz(problem: DecisionProblem, pessimism: Fraction) -> list[int]:
    bounds = zip(problem.lower, problem.upper, strict=True)
    scores = [upper - pessimism * (upper - lower) for lower, upper in bounds]
    return _unbeaten(problem, scores, scores)


def interval_dominance(problem: DecisionProblem) -> list[int]:
    def greatest_width(option: int) -> Fraction:
        """The option's imprecision, which a rival's advantage must exceed: L(g) - U(f) >= L(g - f) - (U(f) - L(f))."""
        gamble, lower, upper = problem.gambles[option], problem.lower[option], problem.upper[option]
        if lower == upper:
            return Fraction(0)  # a precise prevision is precise however it was rounded
        return upper - lower + rounding_of(problem.model, gamble, lower) + rounding_of(problem.model, gamble, upper)

    return _unbeaten(problem, problem.upper, problem.lower, greatest_width)


def _unbeaten(
    problem: DecisionProblem,
    scores: Sequence[Fraction],
    rival_scores: Sequence[Fraction],
    advantage_needed: Callable[[int], Fraction] = lambda option: Fraction(0),
) -> list[int]:
    """The options whose score is, but for rounding, at least every rival score."""
    best, options = max(rival_scores), range(len(problem))
    if not (problem.model_error or problem.payoff_error):
        return [option for option in options if scores[option] >= best]

    # Most options are far from the best, and need no closer look.
    near_best = best - 2 * _most_rounding(problem)
    contenders = [option for option in options if scores[option] >= near_best]
    if all(scores[option] >= best for option in contenders):
        return contenders

    def rounding(option: int, score: Fraction) -> Fraction:
        return rounding_of(problem.model, problem.gambles[option], score)

    rivals = [option for option in contenders if rival_scores[option] >= near_best]
    rivals.sort(key=rival_scores.__getitem__, reverse=True)
    surely_reached = max(rival_scores[rival] - rounding(rival, rival_scores[rival]) for rival in rivals)

    def is_beaten(option: int) -> bool:
        score = scores[option]
        if score >= best:
            return False
        if score + rounding(option, score) < surely_reached:
            return True
        for rival in rivals:
            if rival_scores[rival] <= score:
                break
            if problem.lower_advantage(rival, option) > advantage_needed(option):
                return True
        return False

    return [option for option in track(contenders, "Near ties") if not is_beaten(option)]


def _most_rounding(problem: DecisionProblem) -> Fraction:
    """A bound on `rounding_of` for all the options at once."""
    size = problem.payoffs.size_bound
    return (2 * problem.model_error + 3 * problem.payoff_error) * size
