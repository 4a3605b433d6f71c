"""The codecs of the steps by which a credal set was derived. Each step's sources are earlier steps."""

from imprecise.arithmetic import exact, known_to
from imprecise.chains import Evolved, MarkovChain, trajectory_of
from imprecise.core import RULES, Condition, PolytopeModel, read_consistent
from imprecise.credal import (
    Averaged,
    Conditioned,
    CredalSet,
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
from imprecise.storage.codec import Context, codec
from imprecise.storage.formulas import read_variables, write_formula
from imprecise.storage.labels import Json, Record, listed, read_precision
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


@codec("members", Members, has_precision=False)
def _members(context: Context) -> CredalSet:
    return CredalSet.of(_one(context))


@codec("pool", Pool, has_precision=False)
def _pool(context: Context) -> CredalSet:
    return pool(context.sources)


@codec("intersection", Intersected, has_precision=False)
def _intersection(context: Context) -> CredalSet:
    for source in context.sources:
        same_space(context.space, source)
    return CredalSet(Intersected(list(map(CredalSet.of, context.sources))))


@codec("marginal_extension", MarginalExtension, has_precision=False)
def _marginal_extension(context: Context) -> CredalSet:
    marginal, *conditionals = context.sources
    return marginal_extension(marginal, conditionals, names=context.space.names or None)


@codec("independent_natural_extension", IndependentNaturalExtension, has_precision=False)
def _independent_natural_extension(context: Context) -> CredalSet:
    return independent_natural_extension(*context.sources, names=context.space.names or None)


@codec("strong_product", StrongProduct, has_precision=False)
def _strong_product(context: Context) -> CredalSet:
    return strong_product(*context.sources, names=context.space.names or None)


@codec("linear_pool", Averaged, lambda step: {"weights": write_numbers(step.weights)})
def _linear_pool(context: Context, weights: Json) -> CredalSet:
    sources, shares = list(read_opinions(context.sources, read_consistent).values()), _whole_numbers(weights)
    if len(shares) != len(sources) or not any(shares):
        raise InputError("A linear pool needs a weight for each source, and not all zero.")
    return CredalSet(Averaged(sources, shares, context.precision))


def _write_image(step: Transformed) -> Record:
    return {"moves": [[source, target, write_number(weight)] for source, target, weight in step.transfer.entries()]}


@codec("image", Transformed, _write_image)
def _image(context: Context, moves: Json) -> CredalSet:
    source, space = _one(context), context.space
    weights = {(start, end): weight for start, end, weight in map(_whole_numbers, listed(moves))}
    if len(weights) < len(listed(moves)) or not all(i < len(source.space) and j < len(space) for i, j in weights):
        raise InputError("A move is repeated, or names a position past the last outcome.")
    transfer = Transfer(weights, len(source.space), len(space))
    return CredalSet(Transformed(source, transfer, space, context.precision))


@codec("marginal", Marginal, lambda x: {"of": list(map(write_formula, x.coordinates.functions))}, has_precision=False)
def _marginal(context: Context, of: Json) -> CredalSet:
    source = _one(context)
    return CredalSet(Marginal(source, Coordinates.of(read_variables(source.space, of))))


def _write_condition(step: Conditioned) -> Record:
    given, rule = step.condition
    return {"given": write_event(step.space.event(step.space) if given is None else given), "rule": rule}


@codec("condition", Conditioned, _write_condition, has_precision=False)
def _condition(context: Context, given: Json, rule: Json) -> CredalSet:
    source = _one(context)
    condition = Condition(read_condition(source.space, context.event(given)), read_choice(rule, RULES, "rule"))
    return CredalSet(Conditioned(source, condition))


@codec("widened", Widened, lambda step: {"error": write_number(step.error)}, has_precision=False)
def _widened(context: Context, error: Json) -> CredalSet:
    return CredalSet(Widened(_one(context), read_precision(error).error))


def _write_chain_state(state: Evolved) -> Record:
    likelihoods: Json = [[step, write_numbers(row)] for step, row in state.likelihoods.items()]
    return {"after": state.steps, "likelihoods": likelihoods}


@codec("chain_state", Evolved, _write_chain_state)
def _chain_state(context: Context, after: Json, likelihoods: Json) -> CredalSet:
    start, *rows = context.sources
    seen = {step: _whole_numbers(row) for step, row in listed(likelihoods)}
    if type(after) is not int or not all(type(step) is int and 0 < step <= after for step in seen):
        raise InputError("Each likelihood needs the number of one of the steps, counted from 1.")
    check_horizon(after, 0, len(rows))
    by_step = [seen.get(step) for step in range(1, max(seen, default=0) + 1)]
    states = trajectory_of(MarkovChain(context.space, rows), start, after, by_step)
    return known_to(states, context.precision)[-1]
