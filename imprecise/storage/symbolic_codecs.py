"""The codecs of models with symbols, and of formulas."""

from collections.abc import Sequence
from typing import Any, cast

from imprecise.arithmetic import from_tree, tree_of
from imprecise.formulas import (
    Band,
    Formula,
    ParametricFamily,
    ParametricModel,
    Parts,
    assumptions_of,
    formula_from,
    parts_of_formula,
)
from imprecise.models.definitions import rebuild
from imprecise.storage.codec import Codec, Context
from imprecise.storage.labels import Json, Record, fields, listed
from imprecise.storage.values import write_statements


class ParametricModelCodec(Codec[ParametricModel]):
    kind, fields, saves, has_precision = "parametric_model", ("statements", "assuming"), ParametricModel, False

    def write(self, item: ParametricModel) -> Sequence[Json]:
        return [write_statements(item.statements), list(map(tree_of, assumptions_of(item)))]

    def read(self, context: Context, values: Sequence[Json]) -> ParametricModel:
        return ParametricModel(context.space, context.statements(values[0]), list(map(from_tree, listed(values[1]))))


class ParametricFamilyCodec(Codec[ParametricFamily]):
    kind, fields, saves = "parametric_named_model", ("name", "numbers", "vectors"), ParametricFamily
    has_precision = False

    def write(self, item: ParametricFamily) -> Sequence[Json]:
        pairs = item.parameters.items()
        numbers = {name: tree_of(x) for name, x in pairs if not isinstance(x, tuple)}
        return [item.name, numbers, {name: list(map(tree_of, x)) for name, x in pairs if isinstance(x, tuple)}]

    def read(self, context: Context, values: Sequence[Json]) -> ParametricModel:
        name, numbers, vectors = cast(tuple[str, Record, Record], values)
        parameters = {key: from_tree(x) for key, x in numbers.items()}
        parameters |= {key: list(map(from_tree, listed(x))) for key, x in vectors.items()}
        return cast(ParametricModel, rebuild(name, context.space, parameters))


class FormulaCodec(Codec[Formula]):
    kind, fields, saves = "formula", Parts._fields, Formula
    has_precision = has_space = False

    def write(self, item: Formula) -> Sequence[Json]:
        symbols, domain, form, values, regions, is_short = parts_of_formula(item)
        return [
            [*map(tree_of, symbols)],
            tree_of(domain),
            form,
            [*map(tree_of, values)],
            [*map(tree_of, regions)],
            is_short,
        ]

    def read(self, context: Context, values: Sequence[Json]) -> Formula:
        symbols, domain, form, terms, regions, is_short = values
        symbols, terms, regions = ([*map(from_tree, listed(trees))] for trees in (symbols, terms, regions))
        return formula_from(Parts(symbols, from_tree(domain), str(form), terms, regions, is_short is True))


class BandCodec(Codec[Band]):
    kind, fields, saves = "band", ("lower", "upper"), Band
    has_precision = has_space = False

    def write(self, item: Band) -> Sequence[Json]:
        return [dict(zip(Parts._fields, FormulaCodec().write(cast(Formula, end)), strict=True)) for end in item]

    def read(self, context: Context, values: Sequence[Json]) -> Band:
        return Band(cast(Any, FormulaCodec().read(context, fields(end, Parts._fields))) for end in values)
