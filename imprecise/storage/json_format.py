"""The JSON format, as docs/files.md describes it. A file holds what a model was built from, never a cache."""

import inspect
import json
from fractions import Fraction
from functools import partial
from typing import Any

from imprecise import models
from imprecise.assessments.acceptable import AcceptableGambles
from imprecise.assessments.lower_prevision import LowerPrevision
from imprecise.assessments.lower_probability import LowerProbability
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.model import Model
from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import read_each
from imprecise.basics.space import Space
from imprecise.basics.statement import P
from imprecise.credal import products
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.jeffrey import JeffreyImage
from imprecise.credal.joint import IndependentNaturalExtension, MarginalExtension, StrongProduct
from imprecise.credal.radical import RadicalPmf, normalised
from imprecise.credal.rules import Jeffrey
from imprecise.credal.updating import update
from imprecise.errors import ConflictError, InputError
from imprecise.evidence.conditional import ConditionalBelief, ConditionalProbability, FullConditionalProbability
from imprecise.evidence.layered import ConditionalEnvelope
from imprecise.evidence.mass import MassFunction
from imprecise.geometry import subsets, surds
from imprecise.geometry.cores import Focal
from imprecise.models.named import NamedModel
from imprecise.precision import EXACT, Precision
from imprecise.rational import Rational, exact
from imprecise.storage.values import (
    fields,
    listed,
    read_event,
    read_label,
    read_pairs,
    read_precision,
    read_statement,
    read_vector,
    write_event,
    write_number,
    write_numbers,
    write_pairs,
    write_statements,
)

VERSION = 2
Record = dict[str, Any]


def write(model: Any) -> str:
    record = _record(model)
    head = {"format": "imprecise", "version": VERSION, "outcomes": write_event(getattr(model, "space", model))}

    def entry(name: str, value: Any) -> str:
        # One statement or point on each line keeps a file readable, and its diffs small.
        if name != "outcomes" and isinstance(value, list) and value and isinstance(value[0], list | dict):
            return f' "{name}": [\n' + ",\n".join(f"  {json.dumps(x, ensure_ascii=False)}" for x in value) + "\n ]"
        return f' "{name}": {json.dumps(value, ensure_ascii=False)}'

    return "{\n" + ",\n".join(entry(*item) for item in (head | record).items()) + "\n}\n"


def _record(model: Any) -> Record:
    record, precision = _content(model), getattr(model, "_precision", EXACT)
    if precision.is_computed and record.keys().isdisjoint(["statements", "factors", "marginal"]):
        record["precision"] = write_number(precision.error)
    return record


def _part(model: Model) -> Record:
    return {"outcomes": write_event(model.space), **_record(model)}


def _read_part(record: Record) -> Any:
    return _model(Space(list(map(read_label, listed(record.pop("outcomes", None))))), record)


def _content(model: Any) -> Record:
    match model:
        case Space():
            return {"kind": "space"}
        case Event():
            return {"kind": "event", "members": write_event(model)}
        case Gamble():
            return {"kind": "pmf" if isinstance(model, Pmf) else "gamble", "values": write_numbers(model)}
        case NamedModel():
            pairs = model.parameters.items()
            parameters = {name: write_number(x) if isinstance(x, Fraction) else write_numbers(x) for name, x in pairs}
            return {"kind": "named_model", "name": model.name, "parameters": parameters}
        case MarginalExtension():
            conditionals = list(map(_part, model._cell_models))
            return {"kind": "marginal_extension", "marginal": _part(model._marginal), "conditionals": conditionals}
        case IndependentNaturalExtension():
            kind = "strong_product" if isinstance(model, StrongProduct) else "independent_natural_extension"
            return {"kind": kind, "factors": list(map(_part, model._factors))}
        case CredalSet():
            return _credal_record(model)
        case AcceptableGambles():
            return {"kind": "acceptable_gambles", "gambles": list(map(write_numbers, model.gambles))}
        case LowerPrevision():
            return {"kind": "lower_prevision", "statements": write_statements(model.statements)}
        case LowerProbability():
            stated = zip(model._masks, model._values.tolist(), strict=True)
            values = [(Event._of(model.space, mask), Rational(x, model._scale)) for mask, x in stated]
            return {"kind": "lower_probability", "values": write_pairs(values[1:-1])}
        case MassFunction():
            return {"kind": "mass_function", "masses": write_pairs(model.items())}
        case FullConditionalProbability():
            return {"kind": "full_conditional_probability", "layers": list(map(write_numbers, model.layers))}
        case ConditionalProbability():
            table = [[write_event(given), write_numbers(pmf)] for given, pmf in model._table.items()]
            return {"kind": "conditional_probability", "conditionals": table}
        case ConditionalEnvelope():
            layers = [write_pairs(layer.items()) for layer in model._layers]
            if isinstance(model, ConditionalBelief):
                return {"kind": "conditional_belief", "layers": layers}
            return {
                "kind": "envelope",
                "layers": layers,
                "free": [write_event(Event._of(model.space, m)) for m in model._free],
            }
        case JeffreyImage():
            return {"kind": "jeffrey_image", "prior": _record(model.prior), "cells": write_pairs(model._cells)}
        case RadicalPmf():
            masses = [
                [[write_number(c), list(map(write_numbers, root))] for root, c in m.items()] for m in model._masses
            ]
            return {"kind": "radical_pmf", "masses": masses}
    raise InputError(f"Cannot save a {type(model).__name__}; save takes a model, a gamble, an event or a space.")


def _credal_record(credal: CredalSet) -> Record:
    polytope, space = credal._polytope, credal.space
    if isinstance(credal._source, tuple):
        statements = credal._source
    elif isinstance(polytope, Focal):
        core = MassFunction._of(space, subsets.masks_of(polytope.members), polytope.masses.tolist(), EXACT)
        return {"kind": "core", "masses": write_pairs(core.items())}
    elif polytope.is_listable or not polytope.has_rows:
        return {"kind": "hull", "points": [write_numbers(space._pmf(point)) for point in polytope.points.tolist()]}
    else:
        statements = tuple((P(row) >= 0)._known_to(credal._precision)._on(space) for row in polytope.rows.tolist())
    return {"kind": "credal_set", "statements": write_statements(statements)}


class _Reader:
    """One method for each kind of record, whose parameters are the record's fields."""

    def __init__(self, space: Space, precision: Precision) -> None:
        self._space, self._precision = space, precision

    def _vectors(self, items: Any) -> list[Gamble]:
        return read_each("Vector", lambda values: read_vector(self._space, values, self._precision), listed(items))

    def _on_space(self, model: CredalSet) -> CredalSet:
        if model.space != self._space:
            raise InputError("The outcomes are not those that the rest of the file gives.")
        return model

    def space(self) -> Space:
        return self._space

    def event(self, members: Any) -> Event:
        return read_event(self._space, members)

    def gamble(self, values: Any) -> Gamble:
        return read_vector(self._space, values, self._precision)

    def pmf(self, values: Any) -> Pmf:
        return self._space.pmf(self.gamble(values))

    def named_model(self, name: Any, parameters: Any) -> CredalSet:
        if name not in models.__all__ or name == "outer_intervals":
            raise InputError(f"{name!r} is not a named model.")
        if name == "npi":
            return self._on_space(models.npi(**parameters))
        arguments = {key: self.gamble(x) if isinstance(x, list) else x for key, x in parameters.items()}
        return getattr(models, name)(self._space, **arguments)

    def credal_set(self, statements: Any) -> CredalSet:
        return CredalSet.from_statements(self._space, self.lower_prevision(statements).statements)

    def hull(self, points: Any) -> CredalSet:
        return CredalSet.from_points(self._space, self._vectors(points))

    def core(self, masses: Any) -> CredalSet:
        return CredalSet.of(self.mass_function(masses))

    def marginal_extension(self, marginal: Any, conditionals: Any) -> CredalSet:
        parts = list(map(_read_part, listed(conditionals)))
        return self._on_space(products.marginal_extension(_read_part(marginal), parts))

    def independent_natural_extension(self, factors: Any) -> CredalSet:
        return self._on_space(products.independent_natural_extension(*map(_read_part, listed(factors))))

    def strong_product(self, factors: Any) -> CredalSet:
        return self._on_space(products.strong_product(*map(_read_part, listed(factors))))

    def acceptable_gambles(self, gambles: Any) -> AcceptableGambles:
        return AcceptableGambles(self._space, self._vectors(gambles))

    def lower_prevision(self, statements: Any) -> LowerPrevision:
        return LowerPrevision(
            self._space, read_each("Statement", partial(read_statement, self._space), listed(statements))
        )

    def lower_probability(self, values: Any) -> LowerProbability:
        model = LowerProbability(self._space, read_pairs(self._space, values))
        model._precision = max(model._precision, self._precision)
        return model

    def mass_function(self, masses: Any) -> MassFunction:
        read = MassFunction(self._space, read_pairs(self._space, masses))
        return MassFunction._of(self._space, *read._weighted, max(read._precision, self._precision))

    def full_conditional_probability(self, layers: Any) -> FullConditionalProbability:
        return FullConditionalProbability(self._space, self._vectors(layers))

    def conditional_probability(self, conditionals: Any) -> ConditionalProbability:
        pairs = read_pairs(self._space, conditionals)
        return ConditionalProbability(self._space, [(given, self.gamble(values)) for given, values in pairs])

    def conditional_belief(self, layers: Any) -> ConditionalBelief:
        return ConditionalBelief(self._space, list(map(self.mass_function, listed(layers))))

    def envelope(self, layers: Any, free: Any) -> ConditionalEnvelope:
        pairs = list(zip(listed(layers), listed(free), strict=True))
        masses = [self.mass_function(layer) for layer, _ in pairs]
        for layer in masses:
            layer._members()
        return ConditionalEnvelope(self._space, masses, [self.event(labels)._mask for _, labels in pairs])

    def jeffrey_image(self, prior: Any, cells: Any) -> JeffreyImage:
        pairs = read_pairs(self._space, cells)
        rest = ~self._space.event(set()).union(*(cell for cell, _ in pairs))
        rule = Jeffrey(pairs if rest.is_empty else [*pairs, (rest, 0)])
        image = update(CredalSet.of(_model(self._space, prior)), rule)
        return JeffreyImage(image.prior, image._cells, max(image._precision, self._precision))

    def radical_pmf(self, masses: Any) -> Pmf | RadicalPmf:
        sums = [surds.combine(_radical(*item) for item in mass) for mass, _ in zip(masses, self._space, strict=True)]
        return normalised(self._space, sums)


def _radical(coefficient: Any, powers: Any) -> tuple[surds.Surd, Fraction]:
    pairs = [(exact(base), Fraction(exact(exponent))) for base, exponent in powers]
    if exact(coefficient) <= 0 or not all(b.denominator == 1 and b > 1 and 0 < e < 1 for b, e in pairs):
        raise InputError("A radical needs a positive coefficient, whole bases above 1, and exponents below 1.")
    return surds.product((base.numerator, exponent) for base, exponent in pairs), Fraction(exact(coefficient))


KINDS = [name for name in vars(_Reader) if not name.startswith("_")]


def _model(space: Space, record: Record) -> Any:
    if record.get("kind") not in KINDS:
        raise InputError(f"The kind {record.get('kind')!r} is not known; expected one of {', '.join(KINDS)}.")
    build = getattr(_Reader(space, read_precision(record.get("precision"))), record["kind"])
    return build(*fields(record, ["kind", *inspect.signature(build).parameters], ["precision"])[1:-1])


def _no_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise InputError(f"An object repeats one of its fields, {', '.join(record)}; keep one.")
    return record


def read(text: str) -> Any:
    try:
        record = json.loads(text, object_pairs_hook=_no_repeats)
        if not isinstance(record, dict) or record.pop("format", None) != "imprecise":
            raise InputError("It is not a file that imprecise.save wrote.")
        version = record.pop("version", None)
        if type(version) is int and version > VERSION:
            raise InputError(
                f"It has format version {version}, and this release reads up to {VERSION}; upgrade imprecise."
            )
        if type(version) is not int or version < 1:
            raise InputError(f"It is damaged: its version is {version!r}.")
        return _read_part(record)
    except InputError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        ConflictError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"It is damaged: {error}.") from error
