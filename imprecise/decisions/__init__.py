"""Choosing among options."""

from imprecise.decisions.criteria import DecisionTable, choose, read_options

__all__ = ["DecisionTable", "choose", "read_options"]
