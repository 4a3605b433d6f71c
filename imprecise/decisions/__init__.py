"""Choosing among options."""

from imprecise.decisions.problem import read_options
from imprecise.decisions.table import DecisionTable, choose

__all__ = ["DecisionTable", "choose", "read_options"]
