"""Any object as a JSON record, by the codec of its kind. A derived set is a flat list of steps."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import cast

from imprecise.arithmetic import known_to, precision_of
from imprecise.chains import MarkovChain
from imprecise.core import JointSpace, Model, PolytopeModel, Space, read_model, read_polytope_model
from imprecise.credal import CredalSet, description_of, sources_of
from imprecise.errors import InputError
from imprecise.inputs import named, read_each
from imprecise.learning import Jeffrey, JeffreyImage, cells_of, jeffrey_image
from imprecise.networks import CredalNetwork, Name, Node, rows_of
from imprecise.spaces import Outcomes
from imprecise.spaces.logic import variables_of
from imprecise.storage import codecs, step_codecs, symbolic_codecs, tree_codec  # noqa: F401 (they register codecs)
from imprecise.storage.codec import BY_KIND, BY_TYPE, Codec, Context, Savable, codec
from imprecise.storage.formulas import pop_space, write_space
from imprecise.storage.labels import Json, Record, fields, listed, read_label, read_precision, write_label
from imprecise.storage.values import write_number, write_pairs
from imprecise.support import numbered, track

NO_SPACE = Space([None])  # stands in for that of a formula


def _write_derivation(derived: PolytopeModel) -> Record:
    """Steps, of which the last is the result. Each names its `sources` by their positions, and any other `outcomes`."""
    steps: list[Json] = []
    for model, positions in track(numbered(derived, sources_of), "Saving"):
        step = _record(model)
        if (model.space.names, model.space) != (derived.space.names, derived.space):
            step |= write_space(model.space)
        steps.append(step | {"sources": list(positions)} if positions else step)
    return {"steps": steps}


@codec("derivation", None, _write_derivation, has_precision=False)  # `write_record` chooses it, whatever the type
def _derivation(context: Context, steps: Json) -> PolytopeModel:
    built: list[PolytopeModel] = []

    def read_step(step: Json) -> None:
        record = dict(cast(Record, step))
        space = pop_space(record, context.space)
        positions = listed(record.pop("sources", []))
        if not all(type(position) is int and 0 <= position < len(built) for position in positions):
            raise InputError(f"The sources {positions} are not the positions of earlier steps, counted from 0.")
        built.append(read_polytope_model(read_record(space, record, [built[k] for k in positions])))

    read_each("Step", read_step, track(listed(steps), "Loading"))
    return built[-1]


@codec("jeffrey_image", JeffreyImage, lambda x: {"prior": write_record(x.prior), "cells": write_pairs(cells_of(x))})
def _jeffrey_image(context: Context, prior: Record, cells: Json) -> JeffreyImage:
    model, weighted = read_model(read_record(context.space, prior)), context.pairs(cells)
    rest = ~context.event([]).union(*(cell for cell, _ in weighted))
    rule = Jeffrey(weighted if rest.is_empty else [*weighted, (rest, "0")])
    return known_to(jeffrey_image(rule, CredalSet.of(model)), context.precision)


def _write_node(node: Node) -> Record:
    """One variable of a network. Its `rows` run with the last parent fastest; each is a model, or a sure `value`."""

    def row(entry: object) -> Json:
        if not isinstance(entry, Model):
            return {"value": write_label(entry)}
        return write_record(entry) | (write_space(entry.space) if entry.space.names else {})

    return {"name": node.name, "parents": list(node.parents), "rows": list(map(row, rows_of(node)))}


@codec("network", CredalNetwork, lambda network: {"nodes": list(map(_write_node, network.nodes))}, has_precision=False)
def _network(context: Context, nodes: Json) -> CredalNetwork:
    records = [fields(node, ["name", "parents", "rows"]) for node in listed(nodes)]
    variables = variables_of(cast(JointSpace, context.space))
    spaces = {record[0]: Space(each.domain) for record, each in zip(records, variables, strict=True)}

    def row(space: Space, record: Record) -> object:
        if set(record) == {"value"}:
            return read_label(record["value"])
        return read_record(pop_space(record, space), record)

    def node(name: Name, parents: list[Name], rows: Json) -> Node:
        if not spaces.keys() >= set(parents) or len(listed(rows)) != math.prod(len(spaces[x]) for x in parents):
            raise InputError(f"Node {name!r} needs parents among the nodes, and one row for each of their values.")
        entries = named(f"Node {name!r}", read_each, "Row", partial(row, spaces[name]), listed(rows))
        table = dict(zip(itertools.product(*map(spaces.__getitem__, parents)), entries, strict=True))
        return Node(name, table if parents else table[()], parents, spaces[name])

    return CredalNetwork(itertools.starmap(node, records))


def _write_chain(chain: MarkovChain) -> Record:
    return {"rows": list(map(write_record, track(chain.rows.values(), "Saving")))}


@codec("markov_chain", MarkovChain, _write_chain, has_precision=False)
def _chain(context: Context, rows: Json) -> MarkovChain:
    models = read_each("Row", partial(read_record, context.space), track(listed(rows), "Loading"))
    return MarkovChain(context.space, list(map(read_model, models)))


def _codec_for(subject: object) -> Codec:
    """The codec of the subject's type, or else of its nearest base class."""
    for kind in type(subject).__mro__:
        if kind in BY_TYPE:
            return BY_TYPE[kind]
    raise InputError(
        f"Cannot save this {type(subject).__name__}; save takes a model, a chain, a tree, a formula, a gamble, "
        "an event or a space."
    )


def _subject(item: Savable) -> object:
    """What a codec writes: for a credal set, its description."""
    return description_of(item) if isinstance(item, CredalSet) else item


def space_of(item: Savable) -> Outcomes:
    if not _codec_for(_subject(item)).has_space:
        return NO_SPACE
    return item if isinstance(item, Space) else cast(Model, item).space


def _written(codec: Codec, subject: object) -> Record:
    record: Record = {"kind": codec.kind, **codec.write(subject)}
    precision = precision_of(subject)
    if codec.has_precision and precision.is_computed:
        record["precision"] = write_number(precision.error)
    return record


def _record(item: Savable) -> Record:
    """The record of an object, or of the last step that derived it."""
    subject = _subject(item)
    return _written(_codec_for(subject), subject)


def write_record(item: Savable) -> Record:
    is_derived = isinstance(item, CredalSet) and sources_of(item)
    return _written(BY_KIND["derivation"], item) if is_derived else _record(item)


def read_record(space: Space, record: Record, sources: Sequence[PolytopeModel] = ()) -> Savable:
    kind = record.get("kind")
    if not isinstance(kind, str) or kind not in BY_KIND:
        raise InputError(f"The kind {kind!r} is not known; expected one of {', '.join(BY_KIND)}.")
    codec = BY_KIND[kind]
    if codec.has_space == (space is NO_SPACE):
        raise InputError(
            f"A record of the kind {kind!r} {'needs' if codec.has_space else 'takes no'} outcomes or variables."
        )
    _, *values, precision = fields(record, ["kind", *codec.fields], ["precision"])
    item = codec.read(Context(space, read_precision(precision), sources), *values)
    if space_of(item) != space:
        raise InputError("The outcomes are not those that the rest of the record gives.")
    return item
