"""Named models. Each is a `CredalSet` whose bounds come from a formula, with no vertices and no solver.

Given sympy symbols among its parameters, each but `npi` is a `ParametricModel` instead.
"""

from imprecise.models.bounded import density_ratio, outer_intervals, pbox, possibility, probability_intervals
from imprecise.models.distortions import constant_odds_ratio, linear_vacuous, pari_mutuel, total_variation
from imprecise.models.exchangeability import exchangeable
from imprecise.models.inference import idm, npi

__all__ = [
    "constant_odds_ratio",
    "density_ratio",
    "exchangeable",
    "idm",
    "linear_vacuous",
    "npi",
    "outer_intervals",
    "pari_mutuel",
    "pbox",
    "possibility",
    "probability_intervals",
    "total_variation",
]
