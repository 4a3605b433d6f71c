"""Limits, progress, caching and size thresholds: what every layer needs, and no mathematics."""

from imprecise.support import thresholds
from imprecise.support.caching import Cached, Memo, is_computed, lazy
from imprecise.support.graphs import Task, flat_pickle, numbered, post_order, run
from imprecise.support.keywords import explains_keywords
from imprecise.support.progress import track
from imprecise.support.size_limits import (
    check_assignments,
    check_chain_digits,
    check_degree,
    check_entropy_digits,
    check_entropy_search,
    check_enumeration,
    check_faces,
    check_focal_sets,
    check_horizon,
    check_mass_digits,
    check_pieces,
    check_power,
    check_program,
    check_strategies,
    check_subsets,
    check_table,
    check_unknowns,
    check_urns,
    check_visits,
    limits,
)
from imprecise.support.version import __version__

__all__ = [
    "Cached",
    "Memo",
    "Task",
    "__version__",
    "check_assignments",
    "check_chain_digits",
    "check_degree",
    "check_entropy_digits",
    "check_entropy_search",
    "check_enumeration",
    "check_faces",
    "check_focal_sets",
    "check_horizon",
    "check_mass_digits",
    "check_pieces",
    "check_power",
    "check_program",
    "check_strategies",
    "check_subsets",
    "check_table",
    "check_unknowns",
    "check_urns",
    "check_visits",
    "explains_keywords",
    "flat_pickle",
    "is_computed",
    "lazy",
    "limits",
    "numbered",
    "post_order",
    "run",
    "thresholds",
    "track",
]
