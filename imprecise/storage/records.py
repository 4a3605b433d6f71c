"""Any object as a JSON record, by the codec of its kind. A derived set is a flat list of steps."""

import inspect
import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from imprecise.arithmetic import known_to, precision_of
from imprecise.chains import MarkovChain
from imprecise.core import JointSpace, Model, PolytopeModel, Space, read_model, read_polytope_model
from imprecise.credal import CredalSet, description_of, sources_of
from imprecise.errors import InputError
from imprecise.inputs import named, read_each
from imprecise.learning import Jeffrey, JeffreyImage, cells_of, update
from imprecise.networks import CredalNetwork, Name, Node, rows_of
from imprecise.spaces import Outcomes
from imprecise.spaces.logic import variables_of
from imprecise.storage import codecs, step_codecs, symbolic_codecs
from imprecise.storage.codec import Codec, Context, Savable
from imprecise.storage.formulas import has_space, pop_space, write_space
from imprecise.storage.labels import Json, Record, fields, listed, read_label, read_precision, write_label
from imprecise.storage.tree_codec import TreeCodec
from imprecise.storage.values import write_number, write_pairs
from imprecise.support import numbered, track


class DerivationCodec(Codec[PolytopeModel]):
    """Steps, of which the last is the result. Each names its `sources` by their positions, and any other `outcomes`."""

    kind, fields, saves, has_precision = "derivation", ("steps",), None, False

    def write(self, item: PolytopeModel) -> Sequence[Json]:
        steps: list[Json] = []
        for model, positions in track(numbered(item, sources_of), "Saving"):
            step = _record(model)
            if (model.space.names, model.space) != (item.space.names, item.space):
                step |= write_space(model.space)
            steps.append(step | {"sources": list(positions)} if positions else step)
        return [steps]

    def read(self, context: Context, values: Sequence[Json]) -> PolytopeModel:
        built: list[PolytopeModel] = []

        def read_step(step: Json) -> None:
            record = dict(cast(Record, step))
            space = pop_space(record) if has_space(record) else context.space
            positions = listed(record.pop("sources", []))
            if not all(type(position) is int and 0 <= position < len(built) for position in positions):
                raise InputError(f"The sources {positions} are not the positions of earlier steps, counted from 0.")
            built.append(read_polytope_model(read_record(space, record, [built[k] for k in positions])))

        read_each("Step", read_step, track(listed(*values), "Loading"))
        return built[-1]


class JeffreyImageCodec(Codec[JeffreyImage]):
    kind, fields, saves = "jeffrey_image", ("prior", "cells"), JeffreyImage

    def write(self, item: JeffreyImage) -> Sequence[Json]:
        return [write_record(item.prior), write_pairs(cells_of(item))]

    def read(self, context: Context, values: Sequence[Json]) -> JeffreyImage:
        prior, cells = read_model(read_record(context.space, cast(Record, values[0]))), context.pairs(values[1])
        rest = ~context.event([]).union(*(cell for cell, _ in cells))
        rule = Jeffrey(cells if rest.is_empty else [*cells, (rest, "0")])
        return known_to(update(CredalSet.of(prior), rule), context.precision)


class NetworkCodec(Codec[CredalNetwork]):
    """A node for each variable. Its `rows` run with the last parent fastest; each is a model, or a sure `value`."""

    kind, fields, saves, has_precision = "network", ("nodes",), CredalNetwork, False

    def write(self, item: CredalNetwork) -> Sequence[Json]:
        def row(entry: object) -> Json:
            if not isinstance(entry, Model):
                return {"value": write_label(entry)}
            return write_record(entry) | (write_space(entry.space) if entry.space.names else {})

        return [[{"name": x.name, "parents": list(x.parents), "rows": list(map(row, rows_of(x)))} for x in item.nodes]]

    def read(self, context: Context, values: Sequence[Json]) -> CredalNetwork:
        records = [fields(node, ["name", "parents", "rows"], []) for node in listed(*values)]
        variables = variables_of(cast(JointSpace, context.space))
        spaces = {record[0]: Space(each.domain) for record, each in zip(records, variables, strict=True)}

        def row(space: Space, record: Record) -> object:
            if set(record) == {"value"}:
                return read_label(record["value"])
            return read_record(pop_space(record) if has_space(record) else space, record)

        def node(name: Name, parents: list[Name], rows: Json) -> Node:
            if not spaces.keys() >= set(parents) or len(listed(rows)) != math.prod(len(spaces[x]) for x in parents):
                raise InputError(f"Node {name!r} needs parents among the nodes, and one row for each of their values.")
            entries = named(f"Node {name!r}", read_each, "Row", partial(row, spaces[name]), listed(rows))
            table = dict(zip(itertools.product(*map(spaces.__getitem__, parents)), entries, strict=True))
            return Node(name, table if parents else table[()], parents, spaces[name])

        return CredalNetwork(itertools.starmap(node, records))


class ChainCodec(Codec[MarkovChain]):
    kind, fields, saves, has_precision = "markov_chain", ("rows",), MarkovChain, False

    def write(self, item: MarkovChain) -> Sequence[Json]:
        return [list(map(write_record, track(item.rows.values(), "Saving")))]

    def read(self, context: Context, values: Sequence[Json]) -> MarkovChain:
        rows = read_each("Row", partial(read_record, context.space), track(listed(*values), "Loading"))
        return MarkovChain(context.space, list(map(read_model, rows)))


NO_SPACE = Space([None])  # stands in for that of a formula
DERIVATION = DerivationCodec()
CODECS: list[Codec[Any]] = [
    DERIVATION,
    JeffreyImageCodec(),
    NetworkCodec(),
    ChainCodec(),
    TreeCodec(),
    *(
        codec()
        for module in (codecs, step_codecs, symbolic_codecs)
        for codec in vars(module).values()
        if isinstance(codec, type) and issubclass(codec, Codec) and not inspect.isabstract(codec)
    ),
]
BY_KIND = {codec.kind: codec for codec in CODECS}
BY_TYPE = {codec.saves: codec for codec in CODECS}


def _codec_for(subject: object) -> Codec[Any]:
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


def _written(codec: Codec[Any], subject: object) -> Record:
    record: Record = {"kind": codec.kind, **dict(zip(codec.fields, codec.write(subject), strict=True))}
    precision = precision_of(subject)
    if codec.has_precision and precision.is_computed:
        record["precision"] = write_number(precision.error)
    return record


def _record(item: Savable) -> Record:
    """The record of an object, or of the last step that derived it."""
    subject = _subject(item)
    return _written(_codec_for(subject), subject)


def write_record(item: Savable) -> Record:
    return _written(DERIVATION, item) if isinstance(item, CredalSet) and sources_of(item) else _record(item)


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
    item = codec.read(Context(space, read_precision(precision), sources), values)
    if space_of(item) != space:
        raise InputError("The outcomes are not those that the rest of the record gives.")
    return item
