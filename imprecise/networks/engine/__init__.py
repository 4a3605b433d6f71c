"""The least ratio of two sums of products, each factor chosen from a polytope: inference in credal networks."""

from imprecise.networks.engine.potentials import Choices, Potential
from imprecise.networks.engine.problem import Problem
from imprecise.networks.engine.search import Gap, Unfinished

__all__ = ["Choices", "Gap", "Potential", "Problem", "Unfinished"]
