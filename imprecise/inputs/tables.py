"""The readers of lists, pairs and tables, and the errors that name the item at fault."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any, Protocol, TypeGuard, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from imprecise.arithmetic import Expression
from imprecise.errors import InputError

T = TypeVar("T")
Item = TypeVar("Item")
Choice = TypeVar("Choice", bound=str)


class Unlabelled(list[object]):
    """Values under pandas's default index 0, 1, ..., which counts them and names no outcomes."""


class Series(Protocol):
    """A labelled column, as pandas has them."""

    @property
    def index(self) -> Sequence[Hashable]: ...

    def to_numpy(self) -> NDArray[np.generic]: ...


class Frame(Protocol):
    """A table with named columns, as pandas and polars have them. Only the first has an `index`."""

    @property
    def index(self) -> Sequence[Hashable]: ...

    @property
    def columns(self) -> Sequence[Hashable]: ...

    def __getitem__(self, column: Hashable) -> Series: ...


# These look at the type, since a Series or a DataFrame serves its own labels as attributes.
def is_series(item: object) -> TypeGuard[Series]:
    """Whether an item is a labelled column."""
    return hasattr(type(item), "to_numpy") and hasattr(type(item), "index") and not is_frame(item)


def is_frame(item: object) -> TypeGuard[Frame]:
    return hasattr(type(item), "to_numpy") and hasattr(type(item), "columns")


def is_default_index(index: object) -> bool:
    return (getattr(index, "start", None), getattr(index, "step", None)) == (0, 1)


def has_row_labels(table: object) -> TypeGuard[Series | Frame]:
    return (is_frame(table) or is_series(table)) and hasattr(type(table), "index")


def row_labels(table: object, count: int) -> list[Hashable]:
    """The index of a pandas object; the row numbers of any other."""
    return list(table.index if has_row_labels(table) else range(count))


def level_names(index: object) -> list[Hashable]:
    """The name of each level of a pandas index, or None where it has none."""
    return [None if name == "" else name for name in getattr(index, "names", [None])]


def level_order(levels: Sequence[Hashable], names: Sequence[Hashable], what: str) -> list[int]:
    """For each of `names`, the position of its level. A level with a name goes to that name, or is refused.

    Levels without names go by position, if the others stand in their own places or only one place is left.

    >>> level_order(["b", None], ["a", "b"], "parents")
    [1, 0]
    """
    given = {level: place for place, level in enumerate(levels) if level is not None}
    unnamed = [place for place, level in enumerate(levels) if level is None]
    are_known = len(levels) == len(names) == len(given) + len(unnamed) and set(given) <= set(names)
    if are_known and (len(unnamed) < 2 or all(names[place] == level for level, place in given.items())):
        return [given[name] if name in given else unnamed.pop(0) for name in names]
    raise InputError(
        f"The table has the levels {list(levels)}, and the {what} are {list(names)}; rename them, so that each level "
        "bears the name of the one whose values it holds."
    )


def _has_named_levels(index: object) -> bool:
    """Whether an index has several levels and names any, so that its tuples need not be in a space's order."""
    names = level_names(index)
    return len(names) > 1 and any(name is not None for name in names)


def _series(table: Frame, items: Iterable[object], index: object) -> Series:
    """The items as they are, in a column of the table's own library, which keeps the names of the index's levels."""
    make: Any = type(table[table.columns[0]])
    return cast(Series, make(np.fromiter(items, dtype=object), index=index, dtype=object))


def entries(array: NDArray[np.generic]) -> list[object]:
    """An array's entries. Narrow floats keep their type, which tells how they were rounded."""
    return list(array) if array.dtype in (np.float32, np.float16) else list(array.tolist())


def read_list(items: object, what: str, ordered: bool = False) -> list[Any]:
    if is_frame(items):
        raise InputError(f"Expected a list of {what}, not a DataFrame; give one of its columns.")
    if ordered and isinstance(items, set | frozenset):
        raise InputError(f"The order of the {what} matters, and a set has none; give a list.")
    if hasattr(type(items), "to_numpy"):
        items = cast(Series, items).to_numpy()
    if isinstance(items, np.ndarray):
        if items.ndim:
            return entries(items) if items.ndim == 1 else list(items)
    elif not isinstance(items, str | bytes | Mapping) and (hasattr(items, "__iter__") or hasattr(items, "__len__")):
        return list(cast(Iterable[object], items))
    raise InputError(f"Expected a list of {what}, not {items!r:.80}.")


def read_pairs(pairs: object, what: str = "(event, number)") -> list[tuple[Any, Any]]:
    if is_series(pairs):
        return list(zip(pairs.index, entries(pairs.to_numpy()), strict=True))
    listed = list(pairs.items()) if hasattr(pairs, "items") else read_list(pairs, f"{what} pairs")
    for pair in listed:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"Expected a pair {what}, not {pair!r:.80}.")
    return listed


def read_table(table: object, what: str, ordered: bool = False) -> list[Any]:
    """The rows of a list, a 2-D array or a DataFrame, each still to be read."""
    if is_frame(table):
        if len(set(table.columns)) < len(table.columns):
            raise InputError(f"The column {Counter(table.columns).most_common(1)[0][0]!r} is given twice; keep one.")
        cells = zip(*(entries(table[label].to_numpy()) for label in table.columns), strict=True)
        if is_default_index(table.columns):
            return list(map(Unlabelled, cells))
        if _has_named_levels(table.columns):
            return [_series(table, row, table.columns) for row in cells]
        return [dict(zip(table.columns, row, strict=True)) for row in cells]
    if getattr(type(table), "is_Matrix", False):  # sympy's, which iterates over its cells
        return list(cast(Expression, table).tolist())
    rows = read_list(table, what, ordered)
    if rows and all(isinstance(row, Number) for row in rows):
        raise InputError(f"Expected a list of {what}, not of numbers; for just one, write [{table!r:.80}].")
    return rows


def read_rows(table: object) -> list[Any] | dict[Hashable, Any] | Series:
    """A table with a row for each outcome, in the form that `read_values` takes: by label, if its rows have labels."""
    rows = read_table(table, "rows", ordered=True)
    if not is_frame(table):
        return rows
    if has_row_labels(table) and not is_default_index(table.index):
        if len(set(table.index)) < len(rows):
            raise InputError(f"The row {Counter(table.index).most_common(1)[0][0]!r} is given twice; keep one.")
        if rows and _has_named_levels(table.index):
            return _series(cast(Frame, table), rows, table.index)
        return dict(zip(table.index, rows, strict=True))
    return Unlabelled(rows)


def named(name: object, read: Callable[..., T], *arguments: object) -> T:
    """Read one of several items, and say in an error which it was."""
    try:
        return read(*arguments)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_each(noun: str, read: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
    """Read several items; an error counts to the culprit from one."""
    results: list[T] = []
    try:
        for item in items:
            results.append(read(item))
    except InputError as error:
        raise InputError(f"{noun} {len(results) + 1}: {error}") from None
    return results


def read_choice(value: object, options: Iterable[Choice], what: str) -> Choice:
    if isinstance(value, str):
        for option in options:
            if value == option:
                return option
    raise InputError(f"Unknown {what} {value!r}; choose one of {', '.join(map(repr, options))}.")
