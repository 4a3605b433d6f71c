"""Functions of many variables that are sums or products of small tables, and so need no list of outcomes."""

from imprecise.geometry.factors.elimination import EliminationOrder, Factor, aligned, plan_for
from imprecise.geometry.factors.urns import Tally, tally_circuit, tally_table, urn_count, urns, ways_to_draw

__all__ = [
    "EliminationOrder",
    "Factor",
    "Tally",
    "aligned",
    "plan_for",
    "tally_circuit",
    "tally_table",
    "urn_count",
    "urns",
    "ways_to_draw",
]
