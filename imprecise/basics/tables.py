"""Lists, pairs and tables, as they come from Python, numpy, pandas or polars. None of this needs a space."""

from collections import Counter
from collections.abc import Hashable, Mapping
from numbers import Number
from typing import Any

import numpy as np

from imprecise.errors import InputError


class Unlabelled(list[Any]):
    """Values under pandas's default index 0, 1, ..., which counts them and names no outcomes."""


# These look at the type, since a Series or a DataFrame serves its own labels as attributes.
def is_series(item: object) -> bool:
    """Whether it is a labelled column."""
    return hasattr(type(item), "to_numpy") and hasattr(type(item), "index") and not is_frame(item)


def is_frame(item: object) -> bool:
    return hasattr(type(item), "to_numpy") and hasattr(type(item), "columns")


def is_default_index(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and index.start == 0 and index.step == 1


def row_labels(table: Any, count: int) -> list[Hashable]:
    """The index of a pandas object; the row numbers of any other."""
    has_index = (is_frame(table) or is_series(table)) and hasattr(type(table), "index")
    return list(table.index if has_index else range(count))


def entries(array: Any) -> list[Any]:
    """An array's entries. Narrow floats keep their type, which tells how they were rounded."""
    return list(array) if array.dtype in (np.float32, np.float16) else list(array.tolist())


def read_list(items: Any, what: str, ordered: bool = False) -> list[Any]:
    if is_frame(items):
        raise InputError(f"Expected a list of {what}, not a DataFrame; give one of its columns.")
    if ordered and isinstance(items, set | frozenset):
        raise InputError(f"The order of the {what} matters, and a set has none; give a list.")
    if hasattr(type(items), "to_numpy"):
        items = items.to_numpy()
    if isinstance(items, np.ndarray):
        if items.ndim:
            return entries(items) if items.ndim == 1 else list(items)
    elif not isinstance(items, str | bytes | Mapping) and (hasattr(items, "__iter__") or hasattr(items, "__len__")):
        return list(items)
    raise InputError(f"Expected a list of {what}, not {items!r:.80}.")


def read_pairs(pairs: Any, what: str = "(event, number)") -> list[tuple[Any, Any]]:
    if is_series(pairs):
        return list(zip(pairs.index, entries(pairs.to_numpy()), strict=True))
    listed = list(pairs.items()) if hasattr(pairs, "items") else read_list(pairs, f"{what} pairs")
    for pair in listed:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"Expected a pair {what}, not {pair!r:.80}.")
    return listed


def read_table(table: Any, what: str, ordered: bool = False) -> list[Any]:
    """The rows of a list, a 2-D array or a DataFrame, each still to be read."""
    if is_frame(table):
        if len(set(table.columns)) < len(table.columns):
            raise InputError(f"The column {Counter(table.columns).most_common(1)[0][0]!r} is given twice; keep one.")
        cells = zip(*(entries(table[label].to_numpy()) for label in table.columns), strict=True)
        if is_default_index(table.columns):
            return list(map(Unlabelled, cells))
        return [dict(zip(table.columns, row, strict=True)) for row in cells]
    if getattr(type(table), "is_Matrix", False):  # sympy's, which iterates over its cells
        return list(table.tolist())
    rows = read_list(table, what, ordered)
    if rows and all(isinstance(row, Number) for row in rows):
        raise InputError(f"Expected a list of {what}, not of numbers; for just one, write [{table!r:.80}].")
    return rows
