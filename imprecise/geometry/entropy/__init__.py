"""Shannon entropy on integer points: exact comparisons, and the searches for the least and the greatest."""

from imprecise.geometry.entropy import logarithms
from imprecise.geometry.entropy.branch_and_bound import least_entropy_candidates
from imprecise.geometry.entropy.newton import BallArithmetic, FloatArithmetic, best_mixture
from imprecise.geometry.entropy.water_filling import clipped, most_even_member, taut_string, water_level

__all__ = [
    "BallArithmetic",
    "FloatArithmetic",
    "best_mixture",
    "clipped",
    "least_entropy_candidates",
    "logarithms",
    "most_even_member",
    "taut_string",
    "water_level",
]
