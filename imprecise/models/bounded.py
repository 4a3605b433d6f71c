"""Models given by a bound for each outcome: on its probability, its density, or the distribution function."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence, Set
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from typing import cast

from imprecise.arithmetic import (
    HALF,
    TOTAL_TOLERANCE,
    Numbers,
    Precision,
    Rational,
    precision_of,
    read_row,
    rescaled_precision,
)
from imprecise.core import Model, Space, members_of, read_polytope_model, read_space
from imprecise.credal import Named, Recipe, Statements
from imprecise.errors import InputError
from imprecise.geometry.polytopes import RandomIntervalCore
from imprecise.models.named import NamedModel
from imprecise.models.outcome_bounds import Bounds, box, event_bounds, ratio, single, up_to
from imprecise.models.parametric import takes_symbols
from imprecise.spaces import ByOutcome, PmfLike, RangeLike, event_from_mask, read_bounds, read_ranges
from imprecise.spaces.statements import event_bound


@takes_symbols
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
    low, high = read_ranges(read_space(space), lower) if upper is None else (cast(PmfLike, lower), upper)
    return _intervals(space, *read_bounds(read_space(space), {"lower bound": low, "upper bound": high}))


def _intervals(space: Space, both: Numbers, rigid: Set[int] = frozenset()) -> NamedModel:
    bounds = Bounds.read(space, both, rigid).fitted(both.precision.error)
    return NamedModel(box(space, bounds, Recipe("probability_intervals", bounds.parameters(), both.precision)))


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
    return _intervals(read.space, Numbers(*read_row(lower + upper), precision_of(model)))


@takes_symbols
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
    given = {"lower bound": lower, "upper bound": upper}
    both, _ = read_bounds(read_space(space), given, are_probabilities=False)
    size = len(space)
    low, low_precision = _distribution_function(space, both._replace(row=both.row[:size]), "lower")
    high, high_precision = _distribution_function(space, both._replace(row=both.row[size:]), "upper")
    precision = max(low_precision, high_precision)
    scale = math.lcm(low[-1], high[-1])
    rescaled = [x * (scale // row[-1]) for row in (low, high) for x in row]
    bounds = Bounds.read(space, Numbers(rescaled, scale, precision))
    return NamedModel(_pbox(space, bounds, Recipe("pbox", bounds.parameters(), precision)))


def _distribution_function(space: Space, values: Numbers, side: str) -> tuple[list[int], Precision]:
    """Rising values, to be divided by the last. As for masses, that must be one but for the rounding of a sum."""
    row, scale, precision = values
    rising = list(accumulate(row, max))
    for place, (value, highest) in enumerate(zip(row, rising, strict=True)):
        if not precision.agree(value, highest):
            raise InputError(
                f"The {side} distribution function decreases at {space.outcomes[place]!r}, from "
                f"{Rational(highest, scale)} to {Rational(value, scale)}; give cumulative probabilities."
                + precision.advice(Fraction(highest - value, scale))
            )
    running_sum = min(len(row) * precision.error, HALF.error)  # its error can grow with each term
    rescaled = rescaled_precision(values, rising[-1], max(TOTAL_TOLERANCE, running_sum))
    if rescaled is None:
        end = Rational(row[-1], scale)
        raise InputError(f"The {side} distribution function ends at {end}; cumulative probabilities reach 1.")
    return rising, rescaled


def _wider_pbox(space: Space, bounds: Bounds, recipe: Recipe, error: Fraction) -> Named:
    wider = bounds.widened(recipe.precision.error, error).capped()
    return _pbox(space, wider._replace(lower=[*wider.lower[:-1], wider.scale]), recipe)


def _pbox(space: Space, bounds: Bounds, recipe: Recipe) -> Named:
    low, high = bounds.lower, bounds.upper
    # Each level of probability may be reached anywhere between the two functions.
    levels = sorted({0, *low, *high})
    starts, stops = (
        [bisect_left(high, level) for level in levels[1:]],
        [bisect_left(low, level) + 1 for level in levels[1:]],
    )
    polytope = RandomIntervalCore(range(len(space)), starts, stops, [b - a for a, b in pairwise(levels)])
    statements = partial(event_bounds, space, up_to, bounds, recipe.precision)
    return Named(space, polytope, recipe, statements, 2 * len(space), partial(_wider_pbox, space, bounds, recipe))


@takes_symbols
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
    (row, scale, precision), _ = read_bounds(read_space(space), {"possibility": values})
    peak = max(row)
    if not precision.agree(peak, scale):
        outcome = space.outcomes[row.index(peak)]
        highest = Rational(peak, scale)
        advice = precision.advice(1 - highest)
        raise InputError(f"The possibility never reaches 1; it peaks at {highest}, at {outcome!r}.{advice}")
    return NamedModel(_possibility(space, row, precision))


def _wider_possibility(space: Space, row: Sequence[int], precision: Precision, further: Fraction) -> Named:
    more, unit = (1 + precision.error + further).as_integer_ratio()
    peak = max(row) * unit
    return _possibility(space, [min(x * more, peak) for x in row], precision)


def _possibility(space: Space, row: Sequence[int], precision: Precision) -> Named:
    """The possibility distribution whose values are those of a row, divided by the greatest."""
    layout, peak = sorted(range(len(space)), key=row.__getitem__, reverse=True), max(row)
    degrees = tuple(Rational(x, peak) for x in row)
    drops = {stop: a - b for stop, (a, b) in enumerate(pairwise([*(row[j] for j in layout), 0]), 1) if a > b}
    polytope = RandomIntervalCore(layout, [0] * len(drops), list(drops), list(drops.values()))
    statements = partial(_tails, space, layout[::-1], degrees, precision)
    recipe, widen = (
        Recipe("possibility", {"values": degrees}, precision),
        partial(_wider_possibility, space, row, precision),
    )
    return Named(space, polytope, recipe, statements, len(space), widen)


def _tails(space: Space, rising: list[int], values: Sequence[Rational], precision: Precision) -> Statements:
    masks = dict(zip((values[j] for j in rising), accumulate(map(single, rising)), strict=True))
    return tuple(
        event_bound(event_from_mask(space, m), None, value, precision) for value, m in masks.items() if value < 1
    )


@takes_symbols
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
    both, rigid = read_bounds(read_space(space), {"lower bound": lower, "upper bound": upper}, are_probabilities=False)
    bounds = Bounds.read(space, both, rigid)
    return NamedModel(ratio(space, bounds, Recipe("density_ratio", bounds.parameters(), both.precision)))
