"""A variable of a network, with its local models."""

from __future__ import annotations

import inspect
import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from types import MappingProxyType
from typing import Any, cast

import numpy as np

from imprecise import models
from imprecise.core import Model, PolytopeModel, Space, Value, read_consistent
from imprecise.display import markup
from imprecise.errors import InputError, TooLargeError
from imprecise.inputs import (
    has_row_labels,
    is_frame,
    level_names,
    level_order,
    named,
    read_list,
    read_pairs,
    read_table,
)
from imprecise.networks import frames
from imprecise.spaces import Label, read_cells, refusing_transposed

Name = str | int
Key = tuple[Label, ...]  # a value for each parent
Entry = PolytopeModel | Label  # a local model, or the value that the variable is then sure to have

REDUCTIONS: tuple[object, ...] = (any, all, sum, min, max, np.any, np.all, np.sum, np.min, np.max)

GATE_ROWS = 2**16  # a node that is given by a function may have up to this many rows


def read_name(name: object) -> Name:
    if isinstance(name, Integral) and not isinstance(name, bool) and int(name) >= 0:
        return int(name)
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{name!r:.80} cannot name a node; give text, or a whole number from 0.")
    return str(name)


def variable_name(name: Name) -> str:
    """The name of a node's variable. A bare number would be taken for a constant in an expression."""
    return name if isinstance(name, str) else f"X{name}"


def spellings(name: Name) -> tuple[Name, ...]:
    """The labels by which a table can name a node."""
    return name, str(name), variable_name(name)


class Node(Value):
    """A variable of a credal network, with a local model for each value of its `parents`.

    Parameters
    ----------
    name : str or int
        Text, or a whole number from 0.
    table : model, dict, DataFrame, list or function
        Without parents, a model. With parents, a dict that maps their values, as a tuple for several, to a model. Given
        `values`, a list of probabilities or ranges may stand for a model, and so may one sure value. The
        table may then also be a function of the parents, such as a logic gate; it takes their values one by one, or
        like `any` in one tuple. A DataFrame has a row for each value of the parents, and a column for each of the
        node's. Index levels that have names go to the parents of those names. pyAgrum's `topandas()` tables are taken.
    parents : name or list of names, optional
        In the order in which the table's keys have their values.
    values : list, optional
        Those that the variable can have. By default they are the outcomes of its models, or a DataFrame's columns.
    normalise : bool, default False
        Divide each list of probabilities by its total, as a table of counts needs.

    Raises
    ------
    InputError
        If neither the table nor `values` tells its values, a row is on other values, a key or a level does not fit the
        parents, or the table is transposed: its columns total 1 and its rows do not.
    SureLossError
        If a local model is inconsistent.

    See Also
    --------
    CredalNetwork : Joins nodes into a model.

    Examples
    --------
    >>> pump = Node("pump", models.probability_intervals(Space([False, True]), [0.9, 0.05], [0.95, 0.1]))
    >>> alarm = Node("alarm", {False: [0.99, 0.01], True: True}, parents=["pump"], values=[False, True])
    >>> alarm, alarm.name, alarm.parents, alarm.space, alarm.table[False]
    (Node(alarm | pump), 'alarm', ('pump',), Space([False, True]), (99/100, 1/100))
    >>> Node("fault", any, parents=["pump", "alarm"], values=[False, True]).values
    (False, True)
    """

    def __init__(
        self,
        name: Name,
        table: Model | Mapping[Any, Any] | Callable[..., Any] | Sequence[Any],
        parents: Name | Iterable[Name] = (),
        values: Iterable[Label] | None = None,
        *,
        normalise: bool = False,
    ) -> None:
        self.name, self._normalise = read_name(name), normalise
        named(f"Node {self.name!r}", self._read, table, parents, values)

    def _read(self, table: object, parents: object, values: Iterable[Label] | None) -> None:
        listed = [parents] if isinstance(parents, str | Integral) else read_list(parents, "parents", ordered=True)
        self.parents = tuple(map(read_name, listed))
        if len(set(self.parents)) < len(self.parents):
            raise InputError(f"The parent {max(self.parents, key=self.parents.count)!r} is given twice.")
        self._function = table if callable(table) and not isinstance(table, Model) else None
        self._labelled: dict[Hashable, Name] = {}  # a level's name, and the node whose values it is taken to hold
        if has_row_labels(table):
            table, values = self._read_axes(table, values)
        pairs = self._read_pairs(table)
        if not self.parents and isinstance(table, Mapping) and any(isinstance(x, Model) for x in table.values()):
            raise InputError("Its table has a model for each value of some parents; name them in parents=[...].")
        first = next((entry for _, entry in pairs if isinstance(entry, Model)), None)
        if values is None and first is None:
            raise InputError("Its table holds no model to tell its values; give models, or give values=[...].")
        self.space = Space(cast(Model, first).space if values is None else values)
        with refusing_transposed(self.space, [entry for _, entry in pairs]):
            keys = self._read_keys([label for label, _ in pairs], table)
            self._rows = {key: self._read_entry(key, entry) for key, (_, entry) in zip(keys, pairs, strict=True)}
        if len(self._rows) < len(pairs):
            raise InputError("A row is given twice, once as a tuple.")

    def _read_axes(self, table: Any, values: Iterable[Label] | None) -> tuple[object, Iterable[Label] | None]:
        """A pandas table without its heading, and the node's values if its labels tell them."""
        own_names, are_told = spellings(self.name), is_frame(table) and bool(self.parents)
        if is_frame(table) or not self.parents:
            values = None if values is None else Space(values)
            are_tuples = values is not None and all(label in values for label in frames.values_axis(table))
            if frames.heading_of(table) is not None and not are_tuples:
                table, are_told = frames.without_heading(table, own_names), True
            self._labelled[level_names(frames.values_axis(table))[-1]] = self.name
        if self.parents:
            frames.check_axes(table, own_names, [name for parent in self.parents for name in spellings(parent)])
        if len(self.parents) == 1:
            self._labelled[level_names(table.index)[-1]] = self.parents[0]
        return table, list(frames.values_axis(table)) if values is None and are_told else values

    def _read_pairs(self, table: object) -> list[tuple[Label, object]]:
        """Each row's key and entry, as they were written."""
        if self._function:
            return []
        if not self.parents:
            return [((), table)]
        if is_frame(table):
            if not has_row_labels(table):
                raise InputError("Its table has no index for the parents' values; give a pandas DataFrame or a dict.")
            return list(zip(table.index, read_table(table, "rows"), strict=True))
        if isinstance(table, Model) or not hasattr(table, "items"):
            raise InputError("It has parents, so its table maps each of their values to a model: give a dict.")
        return read_pairs(table)

    def _read_keys(self, labels: Sequence[Label], table: object) -> list[Key]:
        """The keys in the order of the parents, to which an index's levels are matched by name."""
        keys = list(map(self._read_key, labels))
        if len(self.parents) < 2 or not has_row_labels(table) or set(level_names(table.index)) == {None}:
            return keys
        parent_of: dict[Hashable, Name] = {name: parent for parent in self.parents for name in spellings(parent)}
        levels = [name if name in self.parents else parent_of.get(name, name) for name in level_names(table.index)]
        order = level_order(levels, self.parents, "parents")
        return [tuple(key[place] for place in order) for key in keys]

    def _read_key(self, key: Label) -> Key:
        if len(self.parents) == 1:
            return key if isinstance(key, tuple) and len(key) == 1 else (key,)
        if not isinstance(key, tuple) or len(key) != len(self.parents):
            raise InputError(f"The key {key!r:.80} is not a tuple with a value for each of {list(self.parents)}.")
        return key

    def _row_name(self, key: Key) -> str:
        values = ", ".join(f"{variable_name(parent)} = {x!r}" for parent, x in zip(self.parents, key, strict=True))
        return f"row for {values}" if key else "model"

    def _read_entry(self, key: Key, entry: object) -> Entry:
        if isinstance(entry, Model):
            model = read_consistent(entry, f"The {self._row_name(key)} of node {self.name!r}")
            if model.space != self.space:
                raise InputError(f"Its {self._row_name(key)} is on {model.space}, and its values are {self.space}.")
            return model
        if isinstance(entry, Hashable) and entry in self.space:
            return self.space.outcomes[self.space.index(entry)]
        if isinstance(entry, str) or not isinstance(entry, Iterable):
            raise InputError(f"Its {self._row_name(key)} is {entry!r:.80}: no model, and none of {list(self.space)}.")
        return named(f"Its {self._row_name(key)}", self._read_cells, entry)

    def _read_cells(self, cells: Any) -> PolytopeModel:
        values, has_ranges = read_cells(self.space, cells, self._normalise)
        if has_ranges:
            return models.probability_intervals(self.space, values)
        return self.space.pmf(cells if hasattr(cells, "__len__") else values, normalise=self._normalise)

    @property
    def values(self) -> tuple[Label, ...]:
        """The values that the variable can have."""
        return self.space.outcomes

    @property
    def table(self) -> Any:
        """The table, in the form that `Node` takes. Within a network, a function has become the dict of its results."""
        if self._function or not self.parents:
            return self._function or self._rows[()]
        return MappingProxyType({key if len(key) > 1 else key[0]: entry for key, entry in self._rows.items()})

    def _with_rows(self, rows: Iterable[tuple[Key, object]]) -> Node:
        table = dict(rows) if self.parents else cast(Model, dict(rows)[()])
        return Node(self.name, table, self.parents, self.space, normalise=self._normalise)

    def _completed(self, domains: Sequence[Space]) -> Node:
        """The node with just one row for each value of its parents, the last parent's changing fastest."""
        count = math.prod(map(len, domains))
        if self._function and count > GATE_ROWS:
            raise TooLargeError(
                f"Node {self.name!r} has {count:,} rows, and the limit for a function is {GATE_ROWS:,}. "
                "Split it into gates with fewer inputs."
            )
        if self._function:
            return self._with_rows(self._computed(self._on_keys(self._function), itertools.product(*domains)))
        if len(domains) == 1 and any(key[0] not in domains[0] and key in domains[0] for key in self._rows):
            rows = self._rows.items()  # the parent's values are themselves tuples of one
            return self._with_rows(((key,) if key in domains[0] else key, x) for key, x in rows)._completed(domains)
        for key in self._rows:
            for parent, domain, value in zip(self.parents, domains, key, strict=True):
                if value not in domain:
                    extra = f"Node {self.name!r} has a {self._row_name(key)}"
                    raise InputError(f"{extra}, but the values of {parent!r} are {list(domain)!r:.200}.")
        keys = list(itertools.islice(itertools.product(*domains), len(self._rows) + 1))
        if len(self._rows) < count:
            missing = next(key for key in keys if key not in self._rows)
            raise InputError(f"Node {self.name!r} has no {self._row_name(missing)}.")
        return self if keys == list(self._rows) else self._with_rows((key, self._rows[key]) for key in keys)

    def _on_keys(self, function: Callable[..., object]) -> Callable[[Key], object]:
        """A gate as a function of a row's key. The gate takes the values one by one or, like `any`, in one tuple."""
        if function in REDUCTIONS:
            return function
        try:
            signature = inspect.signature(function)
        except ValueError:  # some built-in functions have none
            return lambda key: function(*key)
        required = [each for each in signature.parameters.values() if each.default is each.empty]
        if len(self.parents) > 1 and len(required) == 1 and required[0].kind != required[0].VAR_POSITIONAL:
            return function
        try:
            signature.bind(*self.parents)
        except TypeError:
            needs = f"Its function must take a value for each of {list(self.parents)}."
            raise InputError(f"Node {self.name!r}: {needs}") from None
        return lambda key: function(*key)

    def _computed(self, function: Callable[[Key], object], keys: Iterable[Key]) -> Iterator[tuple[Key, object]]:
        for key in keys:
            try:
                yield key, function(key)
            except Exception as error:
                error.add_note(f"This arose in the {self._row_name(key)} of node {self.name!r}.")
                raise

    def _value(self) -> Hashable:
        return self.name, self.parents, self.space, self._function, tuple(self._rows.items())

    def __repr__(self) -> str:
        given = " | " * bool(self.parents) + ", ".join(map(markup.label, self.parents))
        return f"Node({self.name}{given})"
