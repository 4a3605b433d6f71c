"""Polytopes of pmfs: given by rows, by points or in closed form, or derived from others. Start with `polytope`."""

from imprecise.geometry.polytopes.belief_core import BeliefCore
from imprecise.geometry.polytopes.closed_form import ClosedForm
from imprecise.geometry.polytopes.density_ratio import DensityRatio
from imprecise.geometry.polytopes.derived import Derived, Query, solution, without_blowup
from imprecise.geometry.polytopes.described import Halfspaces, Hull, given_points
from imprecise.geometry.polytopes.descriptions import sorted_vertices, span
from imprecise.geometry.polytopes.greedy import Core
from imprecise.geometry.polytopes.image import Image, embedded
from imprecise.geometry.polytopes.inclusion import point_outside
from imprecise.geometry.polytopes.independent import strong_product
from imprecise.geometry.polytopes.intersections import clash, intersection
from imprecise.geometry.polytopes.interval_core import IntervalCore, shared_out
from imprecise.geometry.polytopes.layers import Layered
from imprecise.geometry.polytopes.mixture import BlockMixture, Mixture, average
from imprecise.geometry.polytopes.mobius import masses_by_size
from imprecise.geometry.polytopes.neighbourhood import with_relative_error
from imprecise.geometry.polytopes.oracle import OraclePolytope
from imprecise.geometry.polytopes.polytope import UNKNOWN, Member, Polytope, Solution
from imprecise.geometry.polytopes.pool import pooled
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
    "Core",
    "DensityRatio",
    "Derived",
    "Halfspaces",
    "Hull",
    "Image",
    "IntervalCore",
    "Layered",
    "Member",
    "MemberProof",
    "Mixture",
    "OraclePolytope",
    "Polytope",
    "Query",
    "RandomIntervalCore",
    "Solution",
    "TabulatedCore",
    "average",
    "clash",
    "embedded",
    "given_points",
    "intersection",
    "lower_variance",
    "masses_by_size",
    "point_outside",
    "pooled",
    "shared_out",
    "solution",
    "sorted_vertices",
    "span",
    "strong_product",
    "upper_variance",
    "with_relative_error",
    "without_blowup",
]
