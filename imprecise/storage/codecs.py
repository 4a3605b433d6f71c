"""The codecs of objects that stand alone, and are not derived from other models."""

from collections.abc import Sequence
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
from imprecise.storage.codec import Codec, Context, Savable
from imprecise.storage.formulas import read_formula, read_variables, write_formula
from imprecise.storage.labels import Json, listed
from imprecise.storage.values import (
    write_event,
    write_gamble,
    write_number,
    write_numbers,
    write_pairs,
    write_statements,
)


class SpaceCodec(Codec[Space]):
    kind, saves = "space", Space

    def write(self, item: Space) -> Sequence[Json]:
        return []

    def read(self, context: Context, values: Sequence[Json]) -> Space:
        return context.space


class EventCodec(Codec[Event]):
    kind, fields, saves = "event", ("members",), Event

    def write(self, item: Event) -> Sequence[Json]:
        return [write_event(item)]

    def read(self, context: Context, values: Sequence[Json]) -> Event:
        return context.event(*values)


class GambleCodec(Codec[Gamble]):
    kind, fields, saves = "gamble", ("values",), Gamble

    def write(self, item: Gamble) -> Sequence[Json]:
        return [write_gamble(item)]

    def read(self, context: Context, values: Sequence[Json]) -> Gamble:
        return context.vector(*values)


class VariableCodec(Codec[Variable]):
    kind, fields, saves, has_precision = "variable", ("formula",), Variable, False

    def write(self, item: Variable) -> Sequence[Json]:
        return [write_formula(function_of(item.space, item))]

    def read(self, context: Context, values: Sequence[Json]) -> Variable:
        return Variable(cast(JointSpace, context.space), read_formula(context.space, *values))


class PmfCodec(Codec[Pmf]):
    kind, fields, saves = "pmf", ("values",), Pmf

    def write(self, item: Pmf) -> Sequence[Json]:
        return [write_numbers(item)]

    def read(self, context: Context, values: Sequence[Json]) -> Pmf:
        return context.space.pmf(context.vector(*values))


class NamedModelCodec(Codec[Named]):
    kind, fields, saves = "named_model", ("name", "parameters"), Named

    def write(self, item: Named) -> Sequence[Json]:
        pairs = item.recipe.parameters().items()
        return [
            item.recipe.name,
            {key: write_number(x) if isinstance(x, Fraction) else write_numbers(x) for key, x in pairs},
        ]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        name, parameters = values
        return rebuild(name, context.space, parameters, context.precision)


class StatedCodec(Codec[Stated]):
    kind, fields, saves, has_precision = "credal_set", ("statements",), Stated, False

    def write(self, item: Stated) -> Sequence[Json]:
        return [write_statements(item.stated)]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return CredalSet.from_statements(context.space, context.statements(*values))


class ExchangeableCodec(Codec[Exchangeable]):
    kind, fields, saves, has_precision = "exchangeable", ("of", "statements"), Exchangeable, False

    def write(self, item: Exchangeable) -> Sequence[Json]:
        return [list(map(write_formula, item.coordinates.functions)), write_statements(item.further)]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return models.exchangeable(*read_variables(context.space, values[0])) & context.statements(values[1])


class HullCodec(Codec[Points]):
    kind, fields, saves = "hull", ("points",), Points

    def write(self, item: Points) -> Sequence[Json]:
        return [[write_numbers(pmf_from_point(item.space, point)) for point in item.points.tolist()]]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return CredalSet.from_points(context.space, context.vectors(*values))


class AcceptableGamblesCodec(Codec[AcceptableGambles]):
    kind, fields, saves = "acceptable_gambles", ("gambles",), AcceptableGambles

    def write(self, item: AcceptableGambles) -> Sequence[Json]:
        return [[write_gamble(gamble) for gamble in item.gambles]]

    def read(self, context: Context, values: Sequence[Json]) -> AcceptableGambles:
        return AcceptableGambles(context.space, context.vectors(*values))


class LowerPrevisionCodec(Codec[LowerPrevision]):
    kind, fields, saves, has_precision = "lower_prevision", ("statements",), LowerPrevision, False

    def write(self, item: LowerPrevision) -> Sequence[Json]:
        return [write_statements(item.statements)]

    def read(self, context: Context, values: Sequence[Json]) -> LowerPrevision:
        return LowerPrevision(context.space, context.statements(*values))


class LowerProbabilityCodec(Codec[LowerProbability]):
    kind, fields, saves = "lower_probability", ("values",), LowerProbability

    def write(self, item: LowerProbability) -> Sequence[Json]:
        return [write_pairs(stated_values(item))]

    def read(self, context: Context, values: Sequence[Json]) -> LowerProbability:
        return known_to(LowerProbability(context.space, context.pairs(*values)), context.precision)


class MassFunctionCodec(Codec[MassFunction]):
    kind, fields, saves = "mass_function", ("masses",), MassFunction

    def write(self, item: MassFunction) -> Sequence[Json]:
        return [write_pairs(item.items())]

    def read(self, context: Context, values: Sequence[Json]) -> Savable:
        return context.masses(*values)


class CoreCodec(MassFunctionCodec):
    kind = "core"
    saves = None  # type: ignore[assignment]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return CredalSet.of(context.masses(*values))


class FullConditionalProbabilityCodec(Codec[FullConditionalProbability]):
    kind, fields, saves = "full_conditional_probability", ("layers",), FullConditionalProbability

    def write(self, item: FullConditionalProbability) -> Sequence[Json]:
        return [[write_numbers(layer) for layer in item.layers]]

    def read(self, context: Context, values: Sequence[Json]) -> FullConditionalProbability:
        return FullConditionalProbability(context.space, context.vectors(*values))


class ConditionalProbabilityCodec(Codec[ConditionalProbability]):
    kind, fields, saves = "conditional_probability", ("conditionals",), ConditionalProbability

    def write(self, item: ConditionalProbability) -> Sequence[Json]:
        return [[[write_event(given), write_numbers(pmf)] for given, pmf in conditionals_of(item).items()]]

    def read(self, context: Context, values: Sequence[Json]) -> ConditionalProbability:
        conditionals = [(given, context.vector(pmf)) for given, pmf in context.pairs(*values)]
        return ConditionalProbability(context.space, conditionals)


class ConditionalBeliefCodec(Codec[ConditionalBelief]):
    kind, fields, saves = "conditional_belief", ("layers",), ConditionalBelief

    def write(self, item: ConditionalBelief) -> Sequence[Json]:
        return [[write_pairs(layer.items()) for layer in item.layers]]

    def read(self, context: Context, values: Sequence[Json]) -> ConditionalBelief:
        return ConditionalBelief(context.space, [context.masses(layer) for layer in listed(*values)])


class EnvelopeCodec(Codec[ConditionalEnvelope]):
    kind, fields, saves = "envelope", ("layers", "free"), ConditionalEnvelope

    def write(self, item: ConditionalEnvelope) -> Sequence[Json]:
        layers = layers_of(item)
        return [[write_pairs(masses.items()) for masses, _ in layers], [write_event(free) for _, free in layers]]

    def read(self, context: Context, values: Sequence[Json]) -> ConditionalEnvelope:
        layers, free = zip(*zip(*map(listed, values), strict=True), strict=True) if any(values) else ((), ())
        masses = [context.masses(layer) for layer in layers]
        for layer in masses:
            members_of(layer)
        return ConditionalEnvelope(context.space, masses, [mask_of(context.event(labels)) for labels in free])


class RadicalPmfCodec(Codec[RadicalPmf]):
    kind, fields, saves = "radical_pmf", ("masses",), RadicalPmf

    def write(self, item: RadicalPmf) -> Sequence[Json]:
        def terms(mass: Surd) -> Json:
            return [[write_number(factor), [write_numbers(power) for power in root]] for root, factor in mass.items()]

        return [[terms(mass) for mass in radical_masses(item)]]

    def read(self, context: Context, values: Sequence[Json]) -> Pmf | RadicalPmf:
        masses = [surds.combine(self._term(*listed(term)) for term in listed(mass)) for mass in listed(*values)]
        if len(masses) != len(context.space):
            raise InputError(f"It has {len(masses)} masses for {len(context.space)} outcomes.")
        return normalised(context.space, masses)

    @staticmethod
    def _term(coefficient: Json, powers: Json) -> tuple[Surd, Fraction]:
        pairs = [(exact(base), Fraction(exact(exponent))) for base, exponent in map(listed, listed(powers))]
        if exact(coefficient) <= 0 or not all(b.denominator == 1 and b > 1 and 0 < e < 1 for b, e in pairs):
            raise InputError("A radical needs a positive coefficient, whole bases above 1, and exponents below 1.")
        return surds.product((base.numerator, exponent) for base, exponent in pairs), Fraction(exact(coefficient))
