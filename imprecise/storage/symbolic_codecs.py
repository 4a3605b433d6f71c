"""The codecs of models with symbols, and of formulas."""

from collections.abc import Iterable
from typing import Any, cast

from imprecise.arithmetic import Expression, from_tree, tree_of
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
from imprecise.storage.codec import Context, codec
from imprecise.storage.labels import Json, Record, fields, listed
from imprecise.storage.values import write_statements

IDLE_FACTS = [
    *((word, True) for word in ("rational", "algebraic", "transcendental")),
    *((word, False) for word in ("integer", "rational", "algebraic", "transcendental", "irrational", "noninteger")),
    *((word, False) for word in ("even", "odd", "prime", "composite")),
]


def _write_trees(expressions: Iterable[Expression]) -> Json:
    return list(map(tree_of, expressions))


def _migrated(item: Json) -> Json:
    """A part of a file, without the assumptions on symbols that had no effect on their model and are now refused."""
    match item:
        case ["symbol", name, dict(facts)]:
            return ["symbol", name, {word: holds for word, holds in facts.items() if (word, holds) not in IDLE_FACTS}]
        case list():
            return list(map(_migrated, item))
        case dict():
            return {key: _migrated(value) for key, value in item.items()}
    return item


def _read_tree(tree: Json) -> Expression:
    return from_tree(_migrated(tree))


def _read_trees(trees: Json) -> list[Expression]:
    return list(map(_read_tree, listed(trees)))


def _write_model(model: ParametricModel) -> Record:
    return {"statements": write_statements(model.statements), "assuming": _write_trees(assumptions_of(model))}


@codec("parametric_model", ParametricModel, _write_model, has_precision=False)
def _model(context: Context, statements: Json, assuming: Json) -> ParametricModel:
    return ParametricModel(context.space, context.statements(_migrated(statements)), _read_trees(assuming))


def _write_family(family: ParametricFamily) -> Record:
    numbers = {name: tree_of(x) for name, x in family.parameters.items() if not isinstance(x, tuple)}
    vectors = {name: _write_trees(x) for name, x in family.parameters.items() if isinstance(x, tuple)}
    return {"name": family.name, "numbers": numbers, "vectors": vectors}


@codec("parametric_named_model", ParametricFamily, _write_family, has_precision=False)
def _family(context: Context, name: Json, numbers: Record, vectors: Record) -> ParametricModel:
    parameters = {key: _read_tree(x) for key, x in numbers.items()} | {
        key: _read_trees(x) for key, x in vectors.items()
    }
    return cast(ParametricModel, rebuild(name, context.space, parameters))


def _write_formula(formula: Formula) -> Record:
    symbols, domain, form, values, regions, is_short = parts_of_formula(formula)
    written = _write_trees(symbols), tree_of(domain), form, _write_trees(values), _write_trees(regions), is_short
    return dict(zip(Parts._fields, written, strict=True))


@codec("formula", Formula, _write_formula, has_precision=False, has_space=False)
def _formula(
    context: Context, symbols: Json, domain: Json, form: Json, values: Json, regions: Json, is_short: Json
) -> Formula:
    variables, terms, conditions = map(_read_trees, (symbols, values, regions))
    return formula_from(Parts(variables, _read_tree(domain), str(form), terms, conditions, is_short is True))


def _write_band(band: Band) -> Record:
    return {"lower": _write_formula(cast(Formula, band.lower)), "upper": _write_formula(cast(Formula, band.upper))}


@codec("band", Band, _write_band, has_precision=False, has_space=False)
def _band(context: Context, lower: Json, upper: Json) -> Band:
    return Band(cast(Any, _formula(context, *fields(end, Parts._fields))) for end in (lower, upper))
