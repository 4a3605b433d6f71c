"""Lists, pairs and tables, as they come from Python, numpy, pandas or polars. None of this needs a space."""

from imprecise.inputs.tables import (
    Unlabelled,
    entries,
    has_row_labels,
    is_default_index,
    is_frame,
    is_series,
    level_names,
    level_order,
    named,
    read_choice,
    read_each,
    read_list,
    read_pairs,
    read_rows,
    read_table,
    row_labels,
)

__all__ = [
    "Unlabelled",
    "entries",
    "has_row_labels",
    "is_default_index",
    "is_frame",
    "is_series",
    "level_names",
    "level_order",
    "named",
    "read_choice",
    "read_each",
    "read_list",
    "read_pairs",
    "read_rows",
    "read_table",
    "row_labels",
]
