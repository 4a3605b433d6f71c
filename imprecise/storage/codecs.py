"""The codecs of objects that stand alone, and are not derived from other models."""

from fractions import Fraction
from typing import cast

from imprecise import models
from imprecise.arithmetic import Surd, exact, known_to, surds
from imprecise.assessments import AcceptableGambles, LowerPrevision, LowerProbability, stated_values
from imprecise.conditioning import (
    ConditionalBelief,
    ConditionalEnvelope,
    ConditionalProbability,
    FullConditionalProbability,
    conditionals_of,
    layers_of,
)
from imprecise.core import JointSpace, Pmf, Space, members_of, pmf_from_point
from imprecise.credal import CredalSet, Exchangeable, Named, Points, Stated
from imprecise.errors import InputError
from imprecise.evidence import MassFunction
from imprecise.learning import RadicalPmf, normalised, radical_masses
from imprecise.models.definitions import rebuild
from imprecise.spaces import Event, Gamble, mask_of
from imprecise.spaces.logic import Variable, function_of
from imprecise.storage.codec import Context, codec
from imprecise.storage.formulas import read_formula, read_variables, write_formula
from imprecise.storage.labels import Json, Record, listed
from imprecise.storage.values import (
    write_event,
    write_gamble,
    write_number,
    write_numbers,
    write_pairs,
    write_statements,
)


@codec("space", Space)
def _space(context: Context) -> Space:
    return context.space


@codec("event", Event, lambda event: {"members": write_event(event)})
def _event(context: Context, members: Json) -> Event:
    return context.event(members)


@codec("gamble", Gamble, lambda gamble: {"values": write_gamble(gamble)})
def _gamble(context: Context, values: Json) -> Gamble:
    return context.vector(values)


@codec("variable", Variable, lambda x: {"formula": write_formula(function_of(x.space, x))}, has_precision=False)
def _variable(context: Context, formula: Json) -> Variable:
    return Variable(cast(JointSpace, context.space), read_formula(context.space, formula))


@codec("pmf", Pmf, lambda pmf: {"values": write_numbers(pmf)})
def _pmf(context: Context, values: Json) -> Pmf:
    return context.space.pmf(context.vector(values))


def _write_named_model(model: Named) -> Record:
    pairs = model.recipe.parameters().items()
    parameters = {key: write_number(x) if isinstance(x, Fraction) else write_numbers(x) for key, x in pairs}
    return {"name": model.recipe.name, "parameters": parameters}


@codec("named_model", Named, _write_named_model)
def _named_model(context: Context, name: Json, parameters: Json) -> CredalSet:
    return rebuild(name, context.space, parameters, context.precision)


@codec("credal_set", Stated, lambda model: {"statements": write_statements(model.stated)}, has_precision=False)
def _stated(context: Context, statements: Json) -> CredalSet:
    return CredalSet.from_statements(context.space, context.statements(statements))


def _write_exchangeable(model: Exchangeable) -> Record:
    return {"of": list(map(write_formula, model.coordinates.functions)), "statements": write_statements(model.further)}


@codec("exchangeable", Exchangeable, _write_exchangeable, has_precision=False)
def _exchangeable(context: Context, of: Json, statements: Json) -> CredalSet:
    return models.exchangeable(*read_variables(context.space, of)) & context.statements(statements)


def _write_hull(hull: Points) -> Record:
    return {"points": [write_numbers(pmf_from_point(hull.space, point)) for point in hull.points.tolist()]}


@codec("hull", Points, _write_hull)
def _hull(context: Context, points: Json) -> CredalSet:
    return CredalSet.from_points(context.space, context.vectors(points))


@codec("acceptable_gambles", AcceptableGambles, lambda model: {"gambles": list(map(write_gamble, model.gambles))})
def _acceptable_gambles(context: Context, gambles: Json) -> AcceptableGambles:
    return AcceptableGambles(context.space, context.vectors(gambles))


@codec("lower_prevision", LowerPrevision, lambda x: {"statements": write_statements(x.statements)}, has_precision=False)
def _lower_prevision(context: Context, statements: Json) -> LowerPrevision:
    return LowerPrevision(context.space, context.statements(statements))


@codec("lower_probability", LowerProbability, lambda model: {"values": write_pairs(stated_values(model))})
def _lower_probability(context: Context, values: Json) -> LowerProbability:
    return known_to(LowerProbability(context.space, context.pairs(values)), context.precision)


@codec("mass_function", MassFunction, lambda masses: {"masses": write_pairs(masses.items())})
def _mass_function(context: Context, masses: Json) -> MassFunction:
    return context.masses(masses)


@codec("core", None)  # only earlier versions wrote it
def _core(context: Context, masses: Json) -> CredalSet:
    return CredalSet.of(context.masses(masses))


@codec(
    "full_conditional_probability",
    FullConditionalProbability,
    lambda model: {"layers": list(map(write_numbers, model.layers))},
)
def _full_conditional_probability(context: Context, layers: Json) -> FullConditionalProbability:
    return FullConditionalProbability(context.space, context.vectors(layers))


def _write_conditionals(model: ConditionalProbability) -> Record:
    return {"conditionals": [[write_event(given), write_numbers(pmf)] for given, pmf in conditionals_of(model).items()]}


@codec("conditional_probability", ConditionalProbability, _write_conditionals)
def _conditional_probability(context: Context, conditionals: Json) -> ConditionalProbability:
    pmfs = [(given, context.vector(pmf)) for given, pmf in context.pairs(conditionals)]
    return ConditionalProbability(context.space, pmfs)


@codec("conditional_belief", ConditionalBelief, lambda x: {"layers": [write_pairs(each.items()) for each in x.layers]})
def _conditional_belief(context: Context, layers: Json) -> ConditionalBelief:
    return ConditionalBelief(context.space, [context.masses(layer) for layer in listed(layers)])


def _write_envelope(envelope: ConditionalEnvelope) -> Record:
    layers = [write_pairs(masses.items()) for masses, _ in layers_of(envelope)]
    return {"layers": layers, "free": [write_event(free) for _, free in layers_of(envelope)]}


@codec("envelope", ConditionalEnvelope, _write_envelope)
def _envelope(context: Context, layers: Json, free: Json) -> ConditionalEnvelope:
    pairs = list(zip(listed(layers), listed(free), strict=True))
    masses = [context.masses(layer) for layer, _ in pairs]
    for layer in masses:
        members_of(layer)  # which refuses mass on the empty set
    return ConditionalEnvelope(context.space, masses, [mask_of(context.event(labels)) for _, labels in pairs])


def _write_surd(mass: Surd) -> Json:
    return [[write_number(factor), [write_numbers(power) for power in root]] for root, factor in mass.items()]


def _read_term(coefficient: Json, powers: Json) -> tuple[Surd, Fraction]:
    pairs = [(exact(base), Fraction(exact(exponent))) for base, exponent in map(listed, listed(powers))]
    if exact(coefficient) <= 0 or not all(b.denominator == 1 and b > 1 and 0 < e < 1 for b, e in pairs):
        raise InputError("A radical needs a positive coefficient, whole bases above 1, and exponents below 1.")
    return surds.product((base.numerator, exponent) for base, exponent in pairs), Fraction(exact(coefficient))


@codec("radical_pmf", RadicalPmf, lambda pmf: {"masses": list(map(_write_surd, radical_masses(pmf)))})
def _radical_pmf(context: Context, masses: Json) -> Pmf | RadicalPmf:
    read = [surds.combine(_read_term(*listed(term)) for term in listed(mass)) for mass in listed(masses)]
    if len(read) != len(context.space):
        raise InputError(f"It has {len(read)} masses for {len(context.space)} outcomes.")
    return normalised(context.space, read)
