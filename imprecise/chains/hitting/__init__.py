"""Hitting probabilities and times of imprecise Markov chains, over an unbounded horizon."""

from imprecise.chains.hitting.iteration import Hitting, solve_hitting
from imprecise.chains.hitting.proof import HittingProof
from imprecise.chains.hitting.reachability import Graph, Question

__all__ = ["Graph", "Hitting", "HittingProof", "Question", "solve_hitting"]
