"""E-admissibility: an option f is kept if some pmf p of the model has p(f - g) >= 0 for every rival g.

That is a linear feasibility problem, whose constraints are the rows f - g, of shape (rivals, outcomes). Only maximal
rivals need a row, since a dominated rival is never better than the one that dominates it. `member_favouring` solves
the problem for one option, and `admissible_together` shares one program between all of them.

The pmf need not be a vertex. Below, the sure 6 is best only near the middle, and the sure 4 of the second problem is
maximal but best nowhere:

>>> M = CredalSet.vacuous(Space(["a", "b"]))
>>> choose(M, [[10, 0], [0, 10], [6, 6]], "e_admissibility"), choose(M, [[10, 0], [0, 10], [4, 4]], "e_admissibility")
([0, 1, 2], [0, 1])

For the criterion, see Troffaes (2007).
"""

import numpy as np

from imprecise.decisions.maximality import Dominance
from imprecise.decisions.problem import DecisionProblem
from imprecise.geometry.linear import Indices, Row, integers, signs, unit
from imprecise.geometry.polytopes import Polytope
from imprecise.geometry.programs import Program
from imprecise.support import track

RIVALS_IN_ONE_PROGRAM = 4000  # up to here, one program with a cost for each option beats a program for each
RIVALS_PER_OUTCOME = 3  # constraints generated in a round; a solution rests on at most one for each outcome


def member_favouring(option: int, problem: DecisionProblem, members: Polytope, dominance: Dominance) -> Row | None:
    """A member under which no rival is better than the option; None if there is none.

    This is one linear program, with a constraint for each maximal rival. Few of the constraints bind, so
    they are generated: each round adds those that the last solution breaks most.
    """
    if option in dominance.dominators:
        return None
    if option in dominance.best_under:
        return dominance.best_under[option]
    advantages, _ = problem.payoffs.advantages(dominance.maximal, option)
    leads = integers(-advantages)
    zeros, ones = [0] * members.size, [1] * members.size
    float_leads = unit(leads)
    point = next(iter(dominance.best_under.values()))
    constraints = leads[:0]
    while True:
        weights = integers(point)
        broken = np.flatnonzero(signs(leads, float_leads, weights) < 0)
        if not len(broken):
            return point
        shortfalls = float_leads[broken] @ unit(weights[None])[0]
        worst = broken[np.argsort(shortfalls)[: RIVALS_PER_OUTCOME * members.size]]
        constraints = np.vstack([constraints, leads[worst]])
        optimum = members.restricted_minimum(constraints, zeros, ones)
        if optimum is None:
            return None
        point = optimum.point


def admissible_together(problem: DecisionProblem, members: Polytope, rivals: Indices) -> list[int] | None:
    """The E-admissible options, which must all be among `rivals`; None if they are better taken one by one.

    One further column t is at least every option's expectation. An option is best under some member just if t less its
    expectation can be zero. So all share one program, and each solution settles every option that is best there.
    """
    if not members.has_rows or problem.payoffs.has_rounding or len(rivals) > RIVALS_IN_ONE_PROGRAM:
        return None
    shortfalls = problem.payoffs.shortfalls(rivals)
    own = np.hstack([members.rows, np.zeros((len(members.rows), 1), dtype=np.int64)])
    program = Program(np.vstack([own, shortfalls]))
    if not program.suits_batches(len(rivals)):
        return None
    is_best, floats = np.zeros(len(rivals), dtype=bool), unit(shortfalls)
    for place, find in enumerate(track(program.zero_finders(shortfalls), "E-admissibility", len(rivals))):
        if not is_best[place] and (point := find()) is not None:
            unsettled = np.flatnonzero(~is_best)
            is_best[unsettled] = signs(shortfalls[unsettled], floats[unsettled], integers(point)) == 0
    return rivals[is_best].tolist()
