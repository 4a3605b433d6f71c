"""Dempster-Shafer theory: mass functions, and how they are combined and conditioned."""

from imprecise.evidence.combination import combination_table, combine, conflict
from imprecise.evidence.mass import Map, MassFunction

__all__ = ["Map", "MassFunction", "combination_table", "combine", "conflict"]
