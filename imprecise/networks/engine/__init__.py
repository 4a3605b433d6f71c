"""Exact inference in credal networks: the least ratio of two sums of products, each factor chosen from a polytope.

Read `problem` first. It simplifies a product of `potentials` by the `propagation` of `messages`, and leaves the rest to
a branch-and-bound `search`, whose bounds come from a `relaxation`.
"""

from imprecise.networks.engine.potentials import Choices, Potential
from imprecise.networks.engine.problem import RatioProblem
from imprecise.networks.engine.search import Gap, Unfinished

__all__ = ["Choices", "Gap", "Potential", "RatioProblem", "Unfinished"]
