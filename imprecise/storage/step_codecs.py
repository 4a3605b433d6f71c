"""The codecs of the steps by which a credal set was derived. Each step's sources are earlier steps."""

from collections.abc import Sequence

from imprecise.arithmetic import exact, known_to
from imprecise.chains import Evolved, MarkovChain
from imprecise.core import RULES, Condition, PolytopeModel, read_consistent
from imprecise.credal import (
    Averaged,
    Conditioned,
    CredalSet,
    Description,
    IndependentNaturalExtension,
    Intersected,
    Marginal,
    MarginalExtension,
    Members,
    Pool,
    StrongProduct,
    Transformed,
    Widened,
    independent_natural_extension,
    marginal_extension,
    read_opinions,
    strong_product,
)
from imprecise.errors import InputError
from imprecise.geometry.linear import Transfer
from imprecise.inputs import read_choice
from imprecise.learning import pool
from imprecise.spaces import read_condition, same_space
from imprecise.spaces.logic import Coordinates
from imprecise.storage.codec import Codec, Context
from imprecise.storage.formulas import read_variables, write_formula
from imprecise.storage.labels import Json, listed, read_precision
from imprecise.storage.values import (
    write_event,
    write_number,
    write_numbers,
)
from imprecise.support import check_horizon


def _one(context: Context) -> PolytopeModel:
    (source,) = context.sources
    return source


def _whole_numbers(values: Json) -> list[int]:
    numbers = list(map(exact, listed(values)))
    if any(number.denominator != 1 or number < 0 for number in numbers):
        raise InputError(f"The weights {values!r:.60} are not whole numbers from zero up.")
    return [number.numerator for number in numbers]


class SourcesCodec(Codec[Description]):
    """A step that has nothing but its sources."""

    has_precision = False

    def write(self, item: Description) -> Sequence[Json]:
        return []


class MembersCodec(SourcesCodec):
    kind, saves = "members", Members

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return CredalSet.of(_one(context))


class PoolCodec(SourcesCodec):
    kind, saves = "pool", Pool

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return pool(context.sources)


class IntersectionCodec(SourcesCodec):
    kind, saves = "intersection", Intersected

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        for source in context.sources:
            same_space(context.space, source)
        return CredalSet(Intersected(list(map(CredalSet.of, context.sources))))


class MarginalExtensionCodec(SourcesCodec):
    kind, saves = "marginal_extension", MarginalExtension

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        marginal, *conditionals = context.sources
        return marginal_extension(marginal, conditionals, names=context.space.names or None)


class IndependentNaturalExtensionCodec(SourcesCodec):
    kind, saves = "independent_natural_extension", IndependentNaturalExtension

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return independent_natural_extension(*context.sources, names=context.space.names or None)


class StrongProductCodec(SourcesCodec):
    kind, saves = "strong_product", StrongProduct

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return strong_product(*context.sources, names=context.space.names or None)


class LinearPoolCodec(Codec[Averaged]):
    kind, fields, saves = "linear_pool", ("weights",), Averaged

    def write(self, item: Averaged) -> Sequence[Json]:
        return [write_numbers(item.weights)]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        sources, weights = list(read_opinions(context.sources, read_consistent).values()), _whole_numbers(*values)
        if len(weights) != len(sources) or not any(weights):
            raise InputError("A linear pool needs a weight for each source, and not all zero.")
        return CredalSet(Averaged(sources, weights, context.precision))


class ImageCodec(Codec[Transformed]):
    kind, fields, saves = "image", ("moves",), Transformed

    def write(self, item: Transformed) -> Sequence[Json]:
        return [[[source, target, write_number(weight)] for source, target, weight in item.transfer.entries()]]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        source, space = _one(context), context.space
        moves = [_whole_numbers(move) for move in listed(*values)]
        weights = {(start, end): weight for start, end, weight in moves}
        if len(weights) < len(moves) or not all(i < len(source.space) and j < len(space) for i, j in weights):
            raise InputError("A move is repeated, or names a position past the last outcome.")
        transfer = Transfer(weights, len(source.space), len(space))
        return CredalSet(Transformed(source, transfer, space, context.precision))


class MarginalCodec(Codec[Marginal]):
    kind, fields, saves, has_precision = "marginal", ("of",), Marginal, False

    def write(self, item: Marginal) -> Sequence[Json]:
        return [list(map(write_formula, item.coordinates.functions))]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        source = _one(context)
        return CredalSet(Marginal(source, Coordinates.of(read_variables(source.space, *values))))


class ConditionCodec(Codec[Conditioned]):
    kind, fields, saves, has_precision = "condition", ("given", "rule"), Conditioned, False

    def write(self, item: Conditioned) -> Sequence[Json]:
        given, rule = item.condition
        return [write_event(item.space.event(item.space) if given is None else given), rule]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        (given, rule), source = values, _one(context)
        condition = Condition(read_condition(source.space, context.event(given)), read_choice(rule, RULES, "rule"))
        return CredalSet(Conditioned(source, condition))


class WidenedCodec(Codec[Widened]):
    kind, fields, saves, has_precision = "widened", ("error",), Widened, False

    def write(self, item: Widened) -> Sequence[Json]:
        return [write_number(item.error)]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        return CredalSet(Widened(_one(context), read_precision(*values).error))


class EvolvedCodec(Codec[Evolved]):
    kind, fields, saves = "chain_state", ("after", "likelihoods"), Evolved

    def write(self, item: Evolved) -> Sequence[Json]:
        return [item.steps, [[step, write_numbers(row)] for step, row in item.likelihoods.items()]]

    def read(self, context: Context, values: Sequence[Json]) -> CredalSet:
        (start, *rows), (steps, pairs) = context.sources, values
        seen = {step: _whole_numbers(row) for step, row in listed(pairs)}
        if type(steps) is not int or not all(type(step) is int and 0 < step <= steps for step in seen):
            raise InputError("Each likelihood needs the number of one of the steps, counted from 1.")
        check_horizon(steps, 0, len(rows))
        likelihoods = [seen.get(step) for step in range(1, max(seen, default=0) + 1)]
        states = MarkovChain(context.space, rows).trajectory(steps, start=start, likelihoods=likelihoods)
        return known_to(states, context.precision)[-1]
