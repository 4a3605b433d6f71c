"""A node's table as a pandas object, whose levels may bear the names of the node and of its parents."""

from collections.abc import Hashable, Sequence
from typing import Any

from imprecise.errors import InputError
from imprecise.inputs import is_frame, level_names
from imprecise.spaces import Label


def values_axis(table: Any) -> Any:
    """The labels that are the node's own values: a DataFrame's columns, or the index of a root's Series."""
    return table.columns if is_frame(table) else table.index


def heading_of(table: Any) -> Hashable | None:
    """The one label that stands above all the values, as a node's name does in pyAgrum's `topandas()`."""
    axis = values_axis(table)
    above = set(axis.get_level_values(0)) if axis.nlevels == 2 else set()
    return above.pop() if len(above) == 1 else None


def without_heading(table: Any, own_names: Sequence[Hashable]) -> Any:
    """The table under its heading, which must be the node's name unless the level below bears that name."""
    heading = heading_of(table)
    if heading not in own_names and level_names(values_axis(table))[1] not in own_names:
        raise InputError(
            f"Its table is headed {heading!r}, which is not its name. If it is the right table, give "
            f"table[{heading!r}] and values=[...]."
        )
    return table[heading]


def check_axes(table: Any, own_names: Sequence[Hashable], parent_names: Sequence[Label]) -> None:
    """Refuse a table whose names say that the node is in the index, or a parent in the columns."""
    in_index = [name for name in level_names(table.index) if name in own_names]
    in_columns = [name for name in level_names(table.columns) if name in parent_names] if is_frame(table) else []
    if in_index or in_columns:
        found = f"its columns are named {in_columns[0]!r}" if in_columns else f"its index is named {in_index[0]!r}"
        raise InputError(
            f"Its table looks transposed, or has the wrong shape: {found}. Give a row for each value of the parents, "
            "and a column for each of the node's values. If only the names are wrong, rename them."
        )
