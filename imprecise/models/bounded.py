"""Models given by a bound for each outcome: on its probability, its density, or the distribution function."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import cmp_to_key
from itertools import accumulate, pairwise
from typing import Any

from imprecise.arithmetic import (
    EXACT,
    HALF,
    TOTAL_TOLERANCE,
    Expression,
    Numbers,
    Precision,
    Rational,
    precision_of,
    read_row,
    rescaled_precision,
    symbolic,
)
from imprecise.core import Loss, Model, Space, loss_error, members_of, read_polytope_model, read_space
from imprecise.credal import Parameter
from imprecise.errors import InputError
from imprecise.formulas import implies
from imprecise.geometry.polytopes import DensityRatio, RandomIntervalCore
from imprecise.models.definitions import (
    Definition,
    NamedModel,
    Number,
    ParameterKind,
    SymbolicReading,
    Vector,
    read_expressions,
    rising,
)
from imprecise.models.outcome_bounds import Bounds, BoundsKind, at_least, bound, interval_core, odds
from imprecise.spaces import ByOutcome, PmfLike, RangeLike, gamble_from_row, read_bounds, read_ranges, read_values
from imprecise.spaces.statements import ONE, ZERO, Statement, with_precision


def probability_intervals(
    space: Space, lower: PmfLike | ByOutcome[RangeLike], upper: PmfLike | None = None
) -> NamedModel:
    """An interval for the probability of each outcome.

    Its members are the pmfs with lower(x) <= p(x) <= upper(x). The lower probability of an event is the greater of
    two numbers: the sum of the lower bounds inside it, and one minus the sum of the upper bounds outside it.

    Parameters
    ----------
    space : Space
        The outcomes.
    lower : list or dict
        A lower bound for every outcome, in the order of the space or by label. Without `upper`, a range for every
        outcome: a pair, one number, or text such as "20-50%" or "[0.2, 0.5]".
    upper : list or dict, optional
        An upper bound for every outcome.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.
        Its `statements` keep the intervals as given, reachable or not.

    Raises
    ------
    InputError
        If a bound is missing or outside [0, 1], or a lower bound is above its upper bound.
    SureLossError
        If the lower bounds total more than 1, or the upper bounds less.

    See Also
    --------
    outer_intervals : The intervals around another model.
    pbox : Bounds on cumulative probabilities.

    Examples
    --------
    >>> models.probability_intervals(Space(["a", "b", "c"]), ["20-50%", (0.1, 0.6), "1/4"]).bounds("b")
    [1/4, 11/20]
    >>> M = models.probability_intervals(Space(["a", "b", "c"]), [0.1, 0.2, 0.3], [0.9, 0.4, 0.5])
    >>> M.bounds("a"), bool(LowerPrevision.of(M).is_coherent())
    ([1/10, 1/2], False)
    """
    low, high = read_ranges(read_space(space), lower) if upper is None else (lower, upper)
    return PROBABILITY_INTERVALS.build(space, lower=low, upper=high)


class ProbabilityBounds(BoundsKind):
    """Bounds on the probability of each outcome, with a pmf between them."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Bounds, Precision]:
        both, rigid = read_bounds(space, self._sides(given))
        return _consistent_bounds(space, both, rigid), both.precision

    def _conditions(self, lower: Vector, upper: Vector) -> Iterator[Expression]:
        for low, high in zip(lower, upper, strict=True):
            yield from rising(0, low, high, 1)


def _consistent_bounds(space: Space, both: Numbers, rigid: Set[int] = frozenset()) -> Bounds:
    """The lower bounds followed by the upper ones, moved if they clash by rounding; an error if they incur a loss."""
    bounds = Bounds.read(space, both, rigid).fitted(both.precision.error)
    excess, deficit = sum(bounds.lower) - bounds.scale, bounds.scale - sum(bounds.upper)
    if excess <= 0 and deficit <= 0:
        return bounds
    uppers = (bound(space, 1 << place, upper=high) for place, high in enumerate(bounds.uppers()))
    exact = bounds.exact_outcomes()
    bets = tuple(
        with_precision(bet, EXACT if place in exact else both.precision)
        for place, bet in enumerate(at_least(space, bounds.lowers()) if excess > 0 else uppers)
    )
    payoff = gamble_from_row(space, [-max(excess, deficit)] * len(space), bounds.scale)
    raise loss_error(Loss(bets, (ONE,) * len(space), payoff, space.event(space)), "The set of intervals")


def _interval_statements(space: Space, lower: Vector, upper: Vector) -> Iterator[Statement]:
    return (bound(space, 1 << place, *ends) for place, ends in enumerate(zip(lower, upper, strict=True)))


PROBABILITY_INTERVALS = Definition(
    "probability_intervals",
    parameters=[ProbabilityBounds()],
    statements=_interval_statements,
    closed_form=lambda bounds: interval_core(bounds.lower, bounds.upper, bounds.scale),
    widen=lambda bounds, error, further: [bounds.widened(error, further)],
    exact_statements=Bounds.exact_outcomes,
)


def outer_intervals(model: Model) -> NamedModel:
    """The smallest probability intervals that contain a model.

    Each outcome's interval runs from its lower to its upper probability under the model.

    Parameters
    ----------
    model : PolytopeModel
        A credal set, or any other model with a polytope of pmfs.

    Returns
    -------
    CredalSet
        The model that `probability_intervals` makes of those bounds.

    Raises
    ------
    SureLossError
        If the model has no members.

    See Also
    --------
    probability_intervals : The same kind of model, from bounds that you give.

    Examples
    --------
    >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1/2, 1/2, 0], [0, 1/4, 3/4]])
    >>> models.outer_intervals(M).statements[1], M < models.outer_intervals(M)
    (1/4 <= P(b) <= 1/2, True)
    """
    read = read_polytope_model(model)
    lower, upper = members_of(read).outcome_bounds()
    both = Numbers(*read_row(lower + upper), precision_of(model))
    return PROBABILITY_INTERVALS.from_readings(read.space, [_consistent_bounds(read.space, both)], both.precision)


def pbox(space: Space, lower: PmfLike, upper: PmfLike) -> NamedModel:
    """A probability box: bounds on the distribution function, with the outcomes in the order of the space.

    Its members satisfy lower(x) <= F(x) <= upper(x), where F(x) is the probability of x and all outcomes before it.

    Parameters
    ----------
    space : Space
        The outcomes, in their order. They are not sorted.
    lower, upper : list or dict
        A cumulative probability for every outcome, in the order of the space or by label. Each must end at 1.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If a value is missing or negative, a function decreases or does not end at 1, or `lower` is above `upper`.

    See Also
    --------
    probability_intervals : Bounds on the probability of each outcome.
    random_intervals : Masses on intervals of the real line.

    Examples
    --------
    >>> models.pbox(Space([1, 2, 3]), [0.1, 0.5, 1], [0.3, 0.8, 1]).bounds({2})
    [1/5, 7/10]
    """
    return PBOX.build(space, lower=lower, upper=upper)


class DistributionFunctions(BoundsKind):
    """A lower and an upper distribution function."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Bounds, Precision]:
        both, _ = read_bounds(space, self._sides(given), are_probabilities=False)
        size = len(space)
        low, low_precision = _distribution_function(space, both._replace(row=both.row[:size]), "lower")
        high, high_precision = _distribution_function(space, both._replace(row=both.row[size:]), "upper")
        precision = max(low_precision, high_precision)
        scale = math.lcm(low[-1], high[-1])
        rescaled = [x * (scale // row[-1]) for row in (low, high) for x in row]
        return Bounds.read(space, Numbers(rescaled, scale, precision)), precision

    def _conditions(self, lower: Vector, upper: Vector) -> Iterator[Expression]:
        yield from (*rising(*lower, 1), *rising(*upper, 1), lower[-1] >= 1, upper[-1] >= 1)
        for low, high in zip(lower[:-1], upper[:-1], strict=True):
            yield from rising(0, low, high, 1)


def _distribution_function(space: Space, values: Numbers, side: str) -> tuple[list[int], Precision]:
    """Rising values, to be divided by the last. As for masses, that must be one but for the rounding of a sum."""
    row, scale, precision = values
    highest_so_far = list(accumulate(row, max))
    for place, (value, highest) in enumerate(zip(row, highest_so_far, strict=True)):
        if not precision.agree(value, highest):
            raise InputError(
                f"The {side} distribution function decreases at {space.outcomes[place]!r}, from "
                f"{Rational(highest, scale)} to {Rational(value, scale)}; give cumulative probabilities."
                + precision.advice(Fraction(highest - value, scale))
            )
    running_sum = min(len(row) * precision.error, HALF.error)  # its error can grow with each term
    rescaled = rescaled_precision(values, highest_so_far[-1], max(TOTAL_TOLERANCE, running_sum))
    if rescaled is None:
        end = Rational(row[-1], scale)
        raise InputError(f"The {side} distribution function ends at {end}; cumulative probabilities reach 1.")
    return highest_so_far, rescaled


def _pbox_statements(space: Space, lower: Vector, upper: Vector) -> Iterator[Statement]:
    for place, ends in enumerate(zip(lower, upper, strict=True)):
        up_to_here = (2 << place) - 1
        yield bound(space, up_to_here, *ends)


def _pbox_core(bounds: Bounds) -> RandomIntervalCore:
    """A p-box as a random interval: each level of probability may be reached anywhere between the two functions."""
    levels = sorted({0, *bounds.lower, *bounds.upper})
    starts = [bisect_left(bounds.upper, level) for level in levels[1:]]
    stops = [bisect_left(bounds.lower, level) + 1 for level in levels[1:]]
    return RandomIntervalCore(range(len(bounds.lower)), starts, stops, [b - a for a, b in pairwise(levels)])


def _wider_pbox(bounds: Bounds, error: Fraction, further: Fraction) -> list[Bounds]:
    lower, upper, scale, _ = bounds.widened(error, further)
    return [Bounds([*lower[:-1], scale], [min(x, scale) for x in upper], scale)]


PBOX = Definition(
    "pbox",
    parameters=[DistributionFunctions()],
    statements=_pbox_statements,
    closed_form=_pbox_core,
    widen=_wider_pbox,
)


def possibility(space: Space, values: PmfLike) -> NamedModel:
    """A possibility distribution: the upper probability of an event is its most possible outcome's value.

    So U(A) is the greatest value in A. The lower probability, or necessity, is one minus the greatest value outside A.

    Parameters
    ----------
    space : Space
        The outcomes.
    values : list or dict
        A value in [0, 1] for every outcome, in the order of the space or by label. The greatest must be 1.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If a value is missing or outside [0, 1], none is 1, or symbols leave the order of the values open.

    See Also
    --------
    imprecise.MassFunction.of : Gives its masses, whose focal sets are nested.

    Examples
    --------
    >>> models.possibility(Space(["a", "b", "c"]), [1, 0.6, 0.4]).bounds({"a", "b"})
    [3/5, 1]
    """
    return POSSIBILITY.build(space, values=values)


class Possibilities(ParameterKind[list[int]]):
    """A number in [0, 1] for each outcome, of which the greatest is 1. They are read as integers over the greatest."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[list[int], Precision]:
        (row, scale, precision), _ = read_bounds(space, {"possibility": given[self.names[0]]})
        peak = max(row)
        if not precision.agree(peak, scale):
            outcome, highest = space.outcomes[row.index(peak)], Rational(peak, scale)
            advice = precision.advice(1 - highest)
            raise InputError(f"The possibility never reaches 1; it peaks at {highest}, at {outcome!r}.{advice}")
        return row, precision

    def read_symbols(self, space: Space, given: Mapping[str, Any]) -> SymbolicReading:
        (name,) = self.names
        values = read_expressions(name, read_values(space, given[name], complete=name))
        return SymbolicReading([values], [*_in_unit_interval(values), values[_least_first(values)[-1]] >= 1])

    def parameters(self, reading: list[int]) -> Sequence[Parameter]:
        peak = max(reading)
        return [tuple(Rational(x, peak) for x in reading)]


def _in_unit_interval(values: Vector) -> list[Expression]:
    return [condition for value in values for condition in rising(0, value, 1)]


def _least_first(values: Vector) -> list[int]:
    """The places of some possibilities, by rising value. With symbols, the order must hold for all their values."""
    if not symbolic.is_expression(values[0]):
        return sorted(range(len(values)), key=values.__getitem__)
    premises = _in_unit_interval(values)

    def compare(first: int, second: int) -> int:
        one, other = values[first], values[second]
        is_below, is_above = implies(premises, one <= other), implies(premises, other <= one)
        if not (is_below or is_above):
            raise InputError(
                f"The statements of a possibility distribution depend on the order of {one} and {other}. "
                "Write them so that it is fixed, as in [1, a, a / 2]."
            )
        return is_above - is_below

    return sorted(range(len(values)), key=cmp_to_key(compare))


def _possibility_statements(space: Space, values: Vector) -> Iterator[Statement]:
    """For each value below 1, the outcomes that are no more possible have at most that probability."""
    order = _least_first(values)
    masks = dict(zip((values[place] for place in order), accumulate(1 << place for place in order), strict=True))
    return (bound(space, mask, upper=value) for value, mask in masks.items() if value != 1)


def _possibility_core(row: list[int]) -> RandomIntervalCore:
    """A possibility distribution as a random interval: each drop in value is the mass of the outcomes above it."""
    order = sorted(range(len(row)), key=row.__getitem__, reverse=True)
    falling = [*(row[place] for place in order), 0]
    drops = {stop: high - low for stop, (high, low) in enumerate(pairwise(falling), 1) if high > low}
    return RandomIntervalCore(order, [0] * len(drops), list(drops), list(drops.values()))


def _wider_possibility(row: list[int], error: Fraction, further: Fraction) -> list[list[int]]:
    more, unit = (1 + error + further).as_integer_ratio()
    peak = max(row) * unit
    return [[min(x * more, peak) for x in row]]


POSSIBILITY = Definition(
    "possibility",
    parameters=[Possibilities("values")],
    statements=_possibility_statements,
    closed_form=_possibility_core,
    widen=_wider_possibility,
)


def density_ratio(space: Space, lower: PmfLike, upper: PmfLike) -> NamedModel:
    """The pmfs proportional to some vector between `lower` and `upper`.

    An event A has the lower probability l / (l + u), where l is the sum of `lower` inside A and u is the sum of `upper`
    outside it. The model is not determined by its events.

    Parameters
    ----------
    space : Space
        The outcomes.
    lower, upper : list or dict
        A non-negative number for every outcome, in the order of the space or by label. They need not total 1.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If a bound is missing or negative, a lower bound is above its upper bound, or every upper bound is zero.

    See Also
    --------
    constant_odds_ratio : The case in which the two bounds are proportional.

    Examples
    --------
    >>> models.density_ratio(Space(["a", "b", "c"]), [1, 1, 1], [2, 2, 2]).bounds("a")
    [1/5, 1/2]
    """
    return DENSITY_RATIO.build(space, lower=lower, upper=upper)


class DensityBounds(BoundsKind):
    """Bounds on a non-negative vector that is not zero."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Bounds, Precision]:
        both, rigid = read_bounds(space, self._sides(given), are_probabilities=False)
        bounds = Bounds.read(space, both, rigid)
        if not any(bounds.upper):
            raise InputError("Every upper bound is zero, which leaves no pmf; make one positive.")
        return bounds, both.precision

    def _conditions(self, lower: Vector, upper: Vector) -> Iterator[Expression]:
        total: Number = sum(upper)
        yield total > 0
        for low, high in zip(lower, upper, strict=True):
            yield from rising(0, low, high)
            if high != 0:  # with no positive lower bound, the odds would not tell that a zero rules an outcome out
                yield (high > 0) | (sum(lower) > 0)


def _density_ratio_statements(space: Space, lower: Vector, upper: Vector) -> Iterator[Statement]:
    yield from (bound(space, 1 << place, upper=ZERO) for place, high in enumerate(upper) if not high)
    yield from odds(space, lower, upper)


DENSITY_RATIO = Definition(
    "density_ratio",
    parameters=[DensityBounds()],
    statements=_density_ratio_statements,
    closed_form=lambda bounds: DensityRatio(bounds.lower, bounds.upper),
    statement_for_each="pair",
)
