"""Named models: credal sets that are given by a few parameters.

Each is a `CredalSet`, but `random_intervals` is a `MassFunction`. Given sympy symbols among its parameters, each but
that one and `npi` is a `ParametricModel` instead.
"""

from imprecise.models.bounded import density_ratio, outer_intervals, pbox, possibility, probability_intervals
from imprecise.models.distortions import (
    constant_odds_ratio,
    linear_vacuous,
    pari_mutuel,
    total_variation,
    vertical_barrier,
)
from imprecise.models.exchangeability import exchangeable
from imprecise.models.inference import idm, npi
from imprecise.models.random_sets import random_intervals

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
    "random_intervals",
    "total_variation",
    "vertical_barrier",
]


def __dir__() -> list[str]:
    return __all__
