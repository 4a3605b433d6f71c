"""Spaces of variables, and expressions in them, as JSON. A `formula` field lists nodes, and is no text to evaluate."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from imprecise.arithmetic import precision_of
from imprecise.core import JointSpace, Space
from imprecise.display import markup
from imprecise.errors import InputError
from imprecise.inputs import read_each
from imprecise.spaces import Outcomes
from imprecise.spaces.logic import (
    OPERATORS,
    Assignments,
    Constant,
    Coordinate,
    Function,
    Lookup,
    Operation,
    Proposition,
    Variable,
    checked,
    constraint_of,
    function_of,
    is_sample,
    read_names,
    sample_of,
    variable_on,
    variables_of,
)
from imprecise.storage.labels import Json, Record, fields, listed, read_label, read_precision, write_label
from imprecise.support import numbered


def write_formula(function: Function) -> list[Json]:
    """Each node names its operands by their positions. The last is the whole."""
    nodes: list[Json] = []
    for node, operands in numbered(function, lambda each: each.operands):
        precision = str(precision_of(node).error) if precision_of(node).is_computed else None
        match node:
            case Coordinate():
                nodes.append(["variable", node.name])
            case Constant():
                nodes.append(["constant", write_label(node.value), node.shown and node.shown.text, precision])
            case Lookup():
                rows = [write_label((*key, result)) for key, result in node.entries.items()]
                nodes.append(["table", rows, node.shown.text, precision, *operands])
            case Operation():
                nodes.append([node.operator.name, *operands])
    return nodes


def read_formula(space: Outcomes, nodes: Json) -> Function:
    if not isinstance(space, Assignments):
        raise InputError("It has a formula, but no variables.")
    variables = {variable.name: variable for variable in variables_of(space)}
    built: list[Function] = []

    def operands(positions: Sequence[object]) -> list[Function]:
        if not positions or not all(type(k) is int and 0 <= k < len(built) for k in positions):
            raise InputError(f"The operands {positions} are not the positions of earlier nodes, counted from 0.")
        return [built[k] for k in positions]  # type: ignore[call-overload]

    def read_node(node: Json) -> Function:
        match node:
            case ["variable", str(name)] if name in variables:
                return variables[name]
            case ["constant", value, None | str() as shown, precision]:
                return Constant(
                    read_label(value), None if shown is None else markup.name(shown), read_precision(precision)
                )
            case ["table", [_, *_] as rows, str(shown), precision, *positions]:
                entries = {row[:-1]: row[-1] for row in (tuple(map(read_label, listed(row))) for row in rows)}
                if {len(key) for key in entries} != {len(positions)}:
                    raise InputError("A row of a table needs a value for each operand, and a result.")
                return Lookup(entries, markup.name(shown), read_precision(precision), *operands(positions))
            case [str(operator), *positions] if operator in OPERATORS:
                return checked(space, Operation(operator, *operands(positions)))
        raise InputError(f"{node!r:.80} is no variable, constant, table or operation.")

    read_each("Node", lambda node: built.append(read_node(node)), listed(nodes))
    return built[-1]


def read_variables(space: Outcomes, formulas: Json) -> list[Variable | Proposition]:
    return [variable_on(cast(Assignments, space), read_formula(space, nodes)) for nodes in listed(formulas)]


def read_truth(space: Outcomes, nodes: Json) -> Proposition:
    function = read_formula(space, nodes)
    if not function.is_truth:
        raise InputError(f"{function.notation.text} is no event.")
    return Proposition(cast(Assignments, space), function)


def write_space(space: Outcomes) -> Record:
    if not isinstance(space, Assignments):
        return {"outcomes": list(map(write_label, space))}
    declared = [
        {"name": each.name} | ({} if each.is_truth else {"values": list(map(write_label, each.domain))})
        for each in variables_of(space)
    ]
    record: Record = {"variables": declared}
    if constraint := constraint_of(space):
        record["such_that"] = write_formula(constraint)
    if is_sample(space):
        record["outcomes"] = list(map(write_label, space))
    return record


def pop_space(record: Record, default: Space | None = None) -> Space:
    """Take the fields that give a space out of a record. It needs them unless there is a `default`."""
    if default is not None and "outcomes" not in record and "variables" not in record:
        return default
    outcomes, declared = record.pop("outcomes", None), record.pop("variables", None)
    if declared is None:
        return Space(list(map(read_label, listed(outcomes))))
    variables = read_each("Variable", _read_variable, listed(declared))
    read_names([variable.name for variable in variables])
    space = JointSpace(variables)
    if outcomes is not None:
        labels = Outcomes(list(map(read_label, listed(outcomes))))
        rows = [label if len(variables) > 1 else (label,) for label in labels]
        positions = [[each.domain.index(x) for each, x in zip(variables, row, strict=True)] for row in rows]
        return sample_of(space, np.array(positions))
    if "such_that" not in record:
        return space
    possible = read_truth(space, record.pop("such_that"))
    if possible.is_empty:
        raise InputError("Its such_that leaves no outcome.")
    return JointSpace(variables, function_of(space, possible))


def _read_variable(record: Json) -> Coordinate:
    name, values = fields(record, ["name"], ["values"])
    labels = [False, True] if values is None else list(map(read_label, listed(values)))
    return Coordinate(name, Outcomes(labels), is_truth=values is None)
