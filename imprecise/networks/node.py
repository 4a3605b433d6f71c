"""A variable of a network, with its local models."""

import inspect
import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from numbers import Integral
from types import MappingProxyType
from typing import Any, cast

from imprecise.core import Model, PolytopeModel, Space, Value, read_consistent
from imprecise.display import markup
from imprecise.errors import InputError, TooLargeError
from imprecise.spaces import Label, named, read_list, read_pairs
from imprecise.support import thresholds

Name = str | int
Key = tuple[Label, ...]  # a value for each parent
Entry = PolytopeModel | Label  # a local model, or the value that the variable is then sure to have


def read_name(name: object) -> Name:
    if isinstance(name, Integral) and not isinstance(name, bool) and int(name) >= 0:
        return int(name)
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{name!r:.80} cannot name a node; give text, or a whole number from 0.")
    return str(name)


def variable_name(name: Name) -> str:
    """A number would be taken for a constant in a formula."""
    return name if isinstance(name, str) else f"X{name}"


class Node(Value):
    """A variable, with a local model for each value of its `parents`.

    `table` is a model, or maps the parents' values, as a tuple for several, to one. Given `values`, a list of
    probabilities may stand for a model, and so may one of the values. The table may then also be a function of the
    parents, such as a logic gate. Its `space` holds its values.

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
    ) -> None:
        self.name = read_name(name)
        named(f"Node {self.name!r}", self._read, table, parents, values)

    def _read(self, table: object, parents: object, values: Iterable[Label] | None) -> None:
        listed = [parents] if isinstance(parents, str | Integral) else read_list(parents, "parents", ordered=True)
        self.parents = tuple(map(read_name, listed))
        if len(set(self.parents)) < len(self.parents):
            raise InputError(f"The parent {max(self.parents, key=self.parents.count)!r} is given twice.")
        self._function = table if callable(table) and not isinstance(table, Model) else None
        pairs: list[tuple[Key, object]]
        if self._function or not self.parents:
            pairs = [] if self._function else [((), table)]
        elif isinstance(table, Model) or not hasattr(table, "items"):
            raise InputError("It has parents, so its table maps each of their values to a model: give a dict.")
        else:
            pairs = [(self._read_key(key), entry) for key, entry in read_pairs(table)]
        first = next((entry for _, entry in pairs if isinstance(entry, Model)), None)
        if values is None and first is None:
            raise InputError("Its table holds no model to tell its values; give models, or give values=[...].")
        self.space = Space(cast(Model, first).space if values is None else values)
        self._rows = {key: self._read_entry(key, entry) for key, entry in pairs}
        if len(self._rows) < len(pairs):
            raise InputError("A row is given twice, once as a tuple.")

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
        return named(f"Its {self._row_name(key)}", self.space.pmf, entry)

    @property
    def values(self) -> tuple[Label, ...]:
        """The values that the variable can have."""
        return self.space.outcomes

    @property
    def table(self) -> Any:
        """In the form that `Node` takes. Within a network, a function has become the dict of its results."""
        if self._function or not self.parents:
            return self._function or self._rows[()]
        return MappingProxyType({key if len(key) > 1 else key[0]: entry for key, entry in self._rows.items()})

    def _with_rows(self, rows: Iterable[tuple[Key, object]]) -> "Node":
        table = dict(rows)
        return Node(self.name, table if self.parents else cast(Model, table[()]), self.parents, self.space)

    def _completed(self, domains: Sequence[Space]) -> "Node":
        """With just one row for each value of its parents, the last parent's changing fastest."""
        count = math.prod(map(len, domains))
        if self._function and count > thresholds.GATE_ROWS:
            raise TooLargeError(
                f"Node {self.name!r} has {count:,} rows, and the limit for a function is {thresholds.GATE_ROWS:,}. "
                "Split it into gates with fewer inputs."
            )
        if self._function:
            return self._with_rows(zip(itertools.product(*domains), self._results(domains), strict=True))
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

    def _results(self, domains: Sequence[Space]) -> Iterable[object]:
        """A function takes the parents' values one by one; or, like `any`, `sum` and `max`, all in one tuple."""
        function, keys = cast(Callable[..., object], self._function), itertools.product(*domains)
        if function in (any, all, sum, min, max):
            return map(function, keys)
        try:
            signature = inspect.signature(function)
        except ValueError:  # some built-in functions have none
            return itertools.starmap(function, keys)
        if _accepts(signature, len(domains)):
            return itertools.starmap(function, keys)
        if not _accepts(signature, 1):
            raise InputError(f"Node {self.name!r}: Its function must take a value for each of {list(self.parents)}.")
        return map(function, keys)

    def _value(self) -> Hashable:
        return self.name, self.parents, self.space, self._function, tuple(self._rows.items())

    def __repr__(self) -> str:
        given = " | " * bool(self.parents) + ", ".join(map(markup.label, self.parents))
        return f"Node({self.name}{given})"


def _accepts(signature: inspect.Signature, count: int) -> bool:
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True
