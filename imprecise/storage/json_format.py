"""The JSON format, as docs/files.md describes it. A file holds what a model was built from, never a cache."""

import json
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from imprecise import models
from imprecise.assessments.acceptable import AcceptableGambles
from imprecise.assessments.lower_prevision import LowerPrevision
from imprecise.assessments.lower_probability import LowerProbability
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import read_each
from imprecise.basics.space import Space
from imprecise.basics.statement import P
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.jeffrey import JeffreyImage
from imprecise.credal.radical import RadicalPmf, normalise
from imprecise.credal.rules import Jeffrey
from imprecise.credal.updating import update
from imprecise.errors import ConflictError, InputError
from imprecise.evidence.conditional import ConditionalBelief, ConditionalProbability, FullConditionalProbability
from imprecise.evidence.layered import ConditionalEnvelope
from imprecise.evidence.mass import MassFunction
from imprecise.geometry import subsets, surds
from imprecise.geometry.convolution import collect
from imprecise.geometry.cores import Focal
from imprecise.models.named import NamedModel
from imprecise.rational import Rational, exact, read_masses
from imprecise.storage.values import (
    fields,
    listed,
    read_event,
    read_label,
    read_pairs,
    read_statement,
    write_event,
    write_number,
    write_numbers,
    write_pairs,
    write_statement,
)

VERSION = 1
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
        case CredalSet():
            return _credal_record(model)
        case AcceptableGambles():
            return {"kind": "acceptable_gambles", "gambles": list(map(write_numbers, model.gambles))}
        case LowerPrevision():
            return {"kind": "lower_prevision", "statements": list(map(write_statement, model.statements))}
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
        core = MassFunction._of(space, subsets.masks_of(polytope.members), polytope.masses.tolist())
        return {"kind": "core", "masses": write_pairs(core.items())}
    elif polytope.is_listable or not polytope.has_rows:
        return {"kind": "hull", "points": [write_numbers(space._pmf(point)) for point in polytope.points.tolist()]}
    else:
        statements = tuple((P(row) >= 0)._on(space) for row in polytope.rows.tolist())
    return {"kind": "credal_set", "statements": list(map(write_statement, statements))}


def _statements(space: Space, records: Any) -> list[Any]:
    return read_each("Statement", partial(read_statement, space), listed(records))


def _masses(space: Space, pairs: Any) -> MassFunction:
    """Unlike the constructor, this takes the mass that the conjunctive rule put on the empty set."""
    read = read_pairs(space, pairs)
    weights = read_masses([mass for _, mass in read], lambda k: f"The mass of {read[k][0]}", "masses")
    return MassFunction._of(space, *collect([event._mask for event, _ in read], weights))


def _named(space: Space, name: Any, parameters: Any) -> CredalSet:
    if name not in models.__all__ or name == "outer_intervals":
        raise InputError(f"{name!r} is not a named model.")
    model: CredalSet = models.npi(**parameters) if name == "npi" else getattr(models, name)(space, **parameters)
    if model.space != space:
        raise InputError("The outcomes are not those that the parameters give.")
    return model


def _envelope(space: Space, layers: Any, free: Any) -> ConditionalEnvelope:
    pairs = list(zip(listed(layers), listed(free), strict=True))
    masses = [MassFunction(space, read_pairs(space, layer)) for layer, _ in pairs]
    return ConditionalEnvelope(space, masses, [read_event(space, labels)._mask for _, labels in pairs])


def _jeffrey(space: Space, prior: Any, cells: Any) -> Any:
    pairs = read_pairs(space, cells)
    rest = ~space.event(set()).union(*(cell for cell, _ in pairs))
    return update(CredalSet.of(_model(space, prior)), Jeffrey(pairs + [(rest, 0)] * bool(rest)))


def _radicals(space: Space, masses: Any) -> Any:
    def term(coefficient: Any, powers: Any) -> tuple[surds.Surd, Fraction]:
        pairs = [(exact(base), Fraction(exact(exponent))) for base, exponent in powers]
        if exact(coefficient) <= 0 or not all(b.denominator == 1 and b > 1 and 0 < e < 1 for b, e in pairs):
            raise InputError("A radical needs a positive coefficient, whole bases above 1, and exponents below 1.")
        return surds.product((base.numerator, exponent) for base, exponent in pairs), Fraction(exact(coefficient))

    return normalise(
        space, [surds.combine(term(*item) for item in mass) for mass, _ in zip(masses, space, strict=True)]
    )


_READERS: dict[str, tuple[list[str], Callable[..., Any]]] = {
    "space": ([], lambda space: space),
    "event": (["members"], read_event),
    "gamble": (["values"], lambda space, values: space.gamble(listed(values))),
    "pmf": (["values"], lambda space, values: space.pmf(listed(values))),
    "named_model": (["name", "parameters"], _named),
    "credal_set": (["statements"], lambda space, items: CredalSet.from_statements(space, _statements(space, items))),
    "hull": (["points"], CredalSet.from_points),
    "core": (["masses"], lambda space, pairs: CredalSet.of(_masses(space, pairs))),
    "acceptable_gambles": (["gambles"], AcceptableGambles),
    "lower_prevision": (["statements"], lambda space, items: LowerPrevision(space, _statements(space, items))),
    "lower_probability": (["values"], lambda space, pairs: LowerProbability(space, read_pairs(space, pairs))),
    "mass_function": (["masses"], _masses),
    "full_conditional_probability": (["layers"], FullConditionalProbability),
    "conditional_probability": (["conditionals"], lambda space, x: ConditionalProbability(space, read_pairs(space, x))),
    "conditional_belief": (["layers"], lambda space, x: ConditionalBelief(space, [read_pairs(space, m) for m in x])),
    "envelope": (["layers", "free"], _envelope),
    "jeffrey_image": (["prior", "cells"], _jeffrey),
    "radical_pmf": (["masses"], _radicals),
}


def _model(space: Space, record: Record) -> Any:
    if record.get("kind") not in _READERS:
        raise InputError(f"The kind {record.get('kind')!r} is not known; expected one of {', '.join(_READERS)}.")
    names, build = _READERS[record["kind"]]
    return build(space, *fields(record, ["kind", *names])[1:])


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
        return _model(Space(list(map(read_label, listed(record.pop("outcomes", None))))), record)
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
