"""Choosing among options."""

from imprecise.decisions.problem import read_options
from imprecise.decisions.table import Criterion, DecisionTable, choose

__all__ = ["Criterion", "DecisionTable", "choose", "read_options"]
