"""A decision tree as JSON. Its events and leaves are kept as they were written, since it may have no space yet."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import partial
from typing import Any, cast

import numpy as np

from imprecise.arithmetic import exact, known_to, precision_of, symbolic
from imprecise.core import Space
from imprecise.decisions import FlatNode, Tree, assembled, flattened
from imprecise.errors import InputError
from imprecise.inputs import is_series, level_names, read_each, read_list, read_pairs
from imprecise.spaces import Event, Subject, gamble_of
from imprecise.storage.codec import Context, codec
from imprecise.storage.formulas import pop_space, write_space
from imprecise.storage.labels import Json, Record, fields, listed, read_label, read_precision, write_label
from imprecise.storage.values import read_event, read_gamble, write_event, write_gamble, write_number


class _Writer:
    def __init__(self) -> None:
        self.spaces: list[Record] = []

    def _space(self, subject: Subject) -> int:
        record = write_space(subject.space)
        if record not in self.spaces:
            self.spaces.append(record)
        return self.spaces.index(record)

    def written(self, item: Any) -> Record:
        if isinstance(item, Event):
            return {"event": write_event(item), "space": self._space(item)}
        if isinstance(item, Subject):
            gamble, error = gamble_of(item.space, item), precision_of(item).error
            precision: Record = {"precision": write_number(error)} if error else {}
            return {"gamble": write_gamble(gamble), "space": self._space(item), **precision}
        if is_series(item) and len(levels := level_names(item.index)) > 1 and any(levels):
            raise InputError(f"A file cannot keep the levels {levels} of a leaf; write it as X.gamble(...).")
        if isinstance(item, Mapping) or is_series(item):
            return {"by_label": [[_label(key), _label(value)] for key, value in read_pairs(item)]}
        if isinstance(item, Set) and not isinstance(item, frozenset):
            return {"set": sorted(map(_label, item), key=repr)}
        if isinstance(item, Iterable) and not isinstance(item, str | bytes | tuple | frozenset):
            return {"list": list(map(_label, read_list(item, "payoffs")))}
        return {"value": _label(item)}

    def node(self, is_decision: bool | None, content: Any) -> Record:
        if is_decision is None:
            return {"leaf": self.written(content)}
        if is_decision:
            return {"decision": [[_label(action), position] for action, position in content]}
        return {"chance": [[self.written(event), position] for event, position in content]}


def _label(value: Any) -> Json:
    if symbolic.is_expression(value) and not symbolic.has_free_symbols(value):
        return write_label(exact(value))
    if isinstance(value, np.float32 | np.float16):  # its type says how well it is known
        return {value.dtype.name: str(value)}
    return write_label(value.item() if isinstance(value, np.generic) else value)


def _read_label(record: Json) -> Any:
    match record:
        case {"float32": str(digits), **rest} if not rest:
            return np.float32(digits)
        case {"float16": str(digits), **rest} if not rest:
            return np.float16(digits)
    return read_label(record)


def _read_written(spaces: Sequence[Space], record: Json) -> object:
    match record:
        case {"event": labels, "space": int(position), **rest} if not rest:
            return read_event(spaces[position], labels)
        case {"gamble": _}:
            values, position, precision = fields(record, ["gamble", "space"], ["precision"])
            return known_to(read_gamble(spaces[position], values), read_precision(precision))
        case {"by_label": pairs, **rest} if not rest:
            return {_read_label(key): _read_label(value) for key, value in listed(pairs)}
        case {"set": labels, **rest} if not rest:
            return set(map(_read_label, listed(labels)))
        case {"list": labels, **rest} if not rest:
            return list(map(_read_label, listed(labels)))
    return _read_label(*fields(record, ["value"]))


def _write_tree(tree: Tree) -> Record:
    writer = _Writer()
    nodes = [writer.node(*node) for node in flattened(tree)]
    return {"spaces": writer.spaces, "nodes": nodes}


@codec("decision_tree", Tree, _write_tree, has_precision=False, has_space=False)
def _tree(context: Context, spaces: Json, nodes: Json) -> Tree:
    """A tree from its nodes, of which the last is the root. Nodes name their subtrees and spaces by position."""
    read_written = partial(_read_written, [pop_space(dict(record)) for record in listed(spaces)])
    flat: list[FlatNode] = []

    def read_node(record: Json) -> None:
        ((kind, content),) = cast(Record, record).items()
        if kind == "leaf":
            flat.append((None, read_written(content)))
            return
        read_key = _read_label if kind == "decision" else read_written
        branches = [(read_key(key), position) for key, position in listed(content)]
        if kind not in ("decision", "chance") or not all(type(k) is int and 0 <= k < len(flat) for _, k in branches):
            raise InputError("A node is a leaf, a decision or a chance, and its branches lead to earlier nodes.")
        flat.append((kind == "decision", branches))

    read_each("Node", read_node, listed(nodes))
    return assembled(flat)
