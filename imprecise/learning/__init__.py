"""Pooling opinions and updating them."""

from imprecise.learning.commutation import commutes
from imprecise.learning.jeffrey import JeffreyImage, cells_of, jeffrey_point
from imprecise.learning.pooling import geometric_pool, linear_pool, pool
from imprecise.learning.radical import RadicalPmf, normalised, radical_masses
from imprecise.learning.rule import linear_map_of
from imprecise.learning.rules import Bayes, BayesFactors, Imaging, Jeffrey, Likelihood, jeffrey_image
from imprecise.learning.updating import update

__all__ = [
    "Bayes",
    "BayesFactors",
    "Imaging",
    "Jeffrey",
    "JeffreyImage",
    "Likelihood",
    "RadicalPmf",
    "cells_of",
    "commutes",
    "geometric_pool",
    "jeffrey_image",
    "jeffrey_point",
    "linear_map_of",
    "linear_pool",
    "normalised",
    "pool",
    "radical_masses",
    "update",
]
