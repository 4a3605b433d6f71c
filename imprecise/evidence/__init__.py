"""Dempster-Shafer theory: mass functions, and how they are combined and conditioned."""

from imprecise.evidence.combination import combine, conflict
from imprecise.evidence.conditioning import MassConditioningRule
from imprecise.evidence.mass import MassFunction, core_of, focal_masks
from imprecise.evidence.table import combination_table

__all__ = ["MassConditioningRule", "MassFunction", "combination_table", "combine", "conflict", "core_of", "focal_masks"]
