"""The least ratio of two sums of products, each factor chosen from a polytope: inference in credal networks."""

from imprecise.geometry.multilinear.potentials import Choices, Potential
from imprecise.geometry.multilinear.problem import Problem
from imprecise.geometry.multilinear.search import Gap, Unfinished

__all__ = ["Choices", "Gap", "Potential", "Problem", "Unfinished"]
