"""Polytopes of pmfs: given by rows, by points, by a formula, or derived from others."""

from imprecise.geometry.polytopes.belief_core import BeliefCore
from imprecise.geometry.polytopes.closed_form import ClosedForm
from imprecise.geometry.polytopes.density_ratio import DensityRatio
from imprecise.geometry.polytopes.derived import Query, without_blowup
from imprecise.geometry.polytopes.described import Halfspaces, Hull
from imprecise.geometry.polytopes.image import Image, embedded
from imprecise.geometry.polytopes.inclusion import point_outside
from imprecise.geometry.polytopes.independent import strong_product
from imprecise.geometry.polytopes.intersections import intersection
from imprecise.geometry.polytopes.interval_core import IntervalCore, shared_out
from imprecise.geometry.polytopes.layers import Layered
from imprecise.geometry.polytopes.mixture import BlockMixture, Mixture, average
from imprecise.geometry.polytopes.neighbourhood import Neighbourhood
from imprecise.geometry.polytopes.polytope import UNKNOWN, Member, Polytope, Solution
from imprecise.geometry.polytopes.pool import pooled
from imprecise.geometry.polytopes.probed import Probed
from imprecise.geometry.polytopes.proofs import BoundProof, MemberProof
from imprecise.geometry.polytopes.random_interval_core import RandomIntervalCore
from imprecise.geometry.polytopes.tabulated_core import TabulatedCore
from imprecise.geometry.polytopes.variance import lower_variance, upper_variance

__all__ = [
    "UNKNOWN",
    "BeliefCore",
    "BlockMixture",
    "BoundProof",
    "ClosedForm",
    "DensityRatio",
    "Halfspaces",
    "Hull",
    "Image",
    "IntervalCore",
    "Layered",
    "Member",
    "MemberProof",
    "Mixture",
    "Neighbourhood",
    "Polytope",
    "Probed",
    "Query",
    "RandomIntervalCore",
    "Solution",
    "TabulatedCore",
    "average",
    "embedded",
    "intersection",
    "lower_variance",
    "point_outside",
    "pooled",
    "shared_out",
    "strong_product",
    "upper_variance",
    "without_blowup",
]
