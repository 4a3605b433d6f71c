"""Hitting probabilities and times of imprecise Markov chains, over an unbounded horizon.

`reachability` finds the values that are zero or infinite, and policy `iteration` the others; `elimination` solves the
equations of each precise chain on the way. `proof` checks a result.
"""

from imprecise.chains.hitting.iteration import HittingBounds, solve_hitting
from imprecise.chains.hitting.proof import HittingProof
from imprecise.chains.hitting.reachability import HittingQuery, TransitionGraph

__all__ = ["HittingBounds", "HittingProof", "HittingQuery", "TransitionGraph", "solve_hitting"]
