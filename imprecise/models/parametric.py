"""The named models with symbols among their parameters: each one's statements, and the range of its parameters."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ParamSpec, cast

from imprecise.arithmetic import read_coefficient, symbolic
from imprecise.core import Space, read_space
from imprecise.errors import InputError, TooLargeError
from imprecise.formulas import ParametricFamily, check_rational, implies, in_lowest_terms
from imprecise.inputs import named
from imprecise.models.named import NamedModel
from imprecise.spaces import read_ranges, read_values, tally
from imprecise.spaces.statements import P

Arguments = ParamSpec("Arguments")
Vector = Sequence[Any]  # of sympy expressions
Definition = Iterator[Any]  # statements, and the sympy conditions of the range

MOST_VARIED = 12  # outcomes, whose 4,094 statements take some seconds


def takes_symbols(build: Callable[Arguments, NamedModel]) -> Callable[Arguments, NamedModel]:
    """Mark a function of `models` that gives a `ParametricModel` if its parameters hold symbols."""

    @functools.wraps(build)
    def either(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> NamedModel:
        try:
            return build(*arguments, **keywords)
        except InputError:  # to look for symbols first would slow every numeric model
            call = inspect.signature(build).bind(*arguments, **keywords)
            call.apply_defaults()
            space = call.arguments.pop("space")
            given: dict[str, Any] = {
                key: list(map(x, space)) if inspect.isfunction(x) else x for key, x in call.arguments.items()
            }
            if given.get("upper", ()) is None:
                given["lower"], given["upper"] = read_ranges(read_space(space), given["lower"])
            if not any(map(_holds_symbols, given.values())):
                raise
        parameters = _read(read_space(space), **given)
        return cast(
            NamedModel, ParametricFamily(either, space, parameters, _definition(build.__name__, space, **parameters))
        )

    return either


def _holds_symbols(argument: Any) -> bool:
    if isinstance(argument, Mapping):
        argument = argument.values()
    return any(map(symbolic.has_free_symbols, argument if hasattr(argument, "__len__") else [argument]))


def _read(space: Space, normalise: bool = False, observations: Any = None, **given: Any) -> dict[str, Any]:
    def scalar(value: object) -> Any:
        return symbolic.number(read_coefficient(value)[0])

    if observations is not None:
        if given["counts"] is not None:
            raise InputError("Give either the counts or observations=, and not both.")
        given["counts"] = tally(space, observations)
    if "centre" in given and not _holds_symbols(given["centre"]):
        given["centre"] = named("The centre", functools.partial(space.pmf, normalise=normalise), given["centre"])
    read: dict[str, Any] = {}
    for name, value in given.items():
        if name in ("d", "s"):
            read[name] = named(name, scalar, value)
        else:
            listed = read_values(space, value, complete=None if name in ("centre", "counts") else name)
            read[name] = tuple(named(name, scalar, x) for x in listed)
    check_rational([x for value in read.values() for x in (value if isinstance(value, tuple) else [value])])
    return read | {"normalise": True} if normalise else read


def _definition(name: str, space: Space, normalise: bool = False, **parameters: Any) -> Definition:
    if normalise:
        weights = parameters["centre"]
        yield from (weight >= 0 for weight in weights)
        parameters["centre"] = [weight / sum(weights) for weight in weights]
    yield from _DEFINITIONS[name](space, **parameters)


def _is_pmf(masses: Any) -> Definition:
    total: Any = in_lowest_terms(symbolic.number(sum(masses)))
    if not total.free_symbols and total != 1:
        raise InputError(f"The centre totals {total}, not 1. Correct it, or have it rescaled with normalise=True.")
    yield from (mass >= 0 for mass in masses)
    yield from (total >= 1, total <= 1)


def _rising(*values: Any) -> Definition:
    yield from (symbolic.number(low) <= high for low, high in itertools.pairwise(values))


def _linear_vacuous(space: Space, centre: Vector, d: Any) -> Definition:
    yield from (*_is_pmf(centre), *_rising(0, d, 1))
    yield from (P({x}) >= (1 - d) * mass for x, mass in zip(space, centre, strict=True))


def _pari_mutuel(space: Space, centre: Vector, d: Any) -> Definition:
    yield from (*_is_pmf(centre), d >= 0)
    yield from (P({x}) <= (1 + d) * mass for x, mass in zip(space, centre, strict=True))


def _total_variation(space: Space, centre: Vector, d: Any) -> Definition:
    if len(space) > MOST_VARIED:
        raise TooLargeError(
            f"With symbols, total variation has a statement for each event, and takes at most {MOST_VARIED} outcomes. "
            "Merge those that your queries do not tell apart; that changes no bound."
        )
    yield from (*_is_pmf(centre), *_rising(0, d, 1))
    for size in range(1, len(space)):
        for event in itertools.combinations(zip(space, centre, strict=True), size):
            yield P({x for x, _ in event}) >= sum(mass for _, mass in event) - d


def _odds(space: Space, lower: Vector, upper: Vector) -> Definition:
    for (x, low, _), (y, _, high) in itertools.permutations(zip(space, lower, upper, strict=True), 2):
        if low != 0:
            yield high * P({x}) >= low * P({y})


def _constant_odds_ratio(space: Space, centre: Vector, d: Any) -> Definition:
    yield from (*_is_pmf(centre), *_rising(0, d, 1))
    yield from _odds(space, [(1 - d) * mass for mass in centre], centre)


def _density_ratio(space: Space, lower: Vector, upper: Vector) -> Definition:
    yield sum(upper) > 0
    for x, low, high in zip(space, lower, upper, strict=True):
        yield from _rising(0, low, high)
        # With no positive lower bound, the odds would not tell that an upper bound of zero rules an outcome out.
        yield P({x}) <= 0 if high == 0 else (high > 0) | (sum(lower) > 0)
    yield from _odds(space, lower, upper)


def _between(event: set[Any], low: Any, high: Any) -> Definition:
    yield from _rising(0, low, high, 1)
    yield P(event).between(low, high)


def _probability_intervals(space: Space, lower: Vector, upper: Vector) -> Definition:
    for x, low, high in zip(space, lower, upper, strict=True):
        yield from _between({x}, low, high)


def _pbox(space: Space, lower: Vector, upper: Vector) -> Definition:
    yield from (*_rising(*lower, 1), *_rising(*upper, 1), lower[-1] >= 1, upper[-1] >= 1)
    for count in range(1, len(space)):
        yield from _between(set(space.outcomes[:count]), lower[count - 1], upper[count - 1])


def _possibility(space: Space, values: Vector) -> Definition:
    ranges = [condition for value in values for condition in _rising(0, value, 1)]

    def compare(first: int, second: int) -> int:
        is_below, is_above = (implies(ranges, values[i] <= values[j]) for i, j in ((first, second), (second, first)))
        if not (is_below or is_above):
            raise InputError(
                f"The statements of a possibility distribution depend on the order of {values[first]} and "
                f"{values[second]}. Write them so that it is fixed, as in [1, a, a / 2]."
            )
        return is_above - is_below

    order = sorted(range(len(space)), key=functools.cmp_to_key(compare))
    yield from (*ranges, values[order[-1]] >= 1)
    for count in range(1, len(space)):
        yield P({space.outcomes[place] for place in order[:count]}) <= values[order[count - 1]]


def _idm(space: Space, counts: Vector, s: Any) -> Definition:
    total = sum(counts) + s
    yield from (*(count >= 0 for count in counts), s >= 0, total > 0)
    yield from (P({x}) >= count / total for x, count in zip(space, counts, strict=True))


_DEFINITIONS: dict[str, Callable[..., Definition]] = {
    "linear_vacuous": _linear_vacuous,
    "pari_mutuel": _pari_mutuel,
    "total_variation": _total_variation,
    "constant_odds_ratio": _constant_odds_ratio,
    "density_ratio": _density_ratio,
    "probability_intervals": _probability_intervals,
    "pbox": _pbox,
    "possibility": _possibility,
    "idm": _idm,
}
