"""Neighbourhoods of one pmf, the centre. With `normalise`, the centre is divided by its total."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from imprecise.arithmetic import NumberLike, Rational
from imprecise.core import Pmf, Space
from imprecise.geometry.polytopes import DensityRatio, IntervalCore
from imprecise.models.definitions import (
    Centre,
    Definition,
    NamedModel,
    NonNegative,
    Number,
    Probability,
    Real,
    Requirements,
    Vector,
)
from imprecise.models.outcome_bounds import at_least, bound, core_above, odds
from imprecise.spaces import PmfLike, row_of, scale_of
from imprecise.spaces.statements import P, Statement


def linear_vacuous(space: Space, centre: PmfLike, d: NumberLike, *, normalise: bool = False) -> NamedModel:
    """The linear-vacuous model: the centre P0, contaminated by any pmf with weight d.

    Its members are (1 - d) P0 + d Q, for every pmf Q. So an event A other than the whole space has the lower
    probability L(A) = (1 - d) P0(A).

    Parameters
    ----------
    space : Space
        The outcomes.
    centre : Pmf, list or dict
        The probability of each outcome, in the order of the space or by label. A label left out gets 0.
    d : number
        The weight of the contamination, from 0 for the centre alone to 1 for the vacuous model.
    normalise : bool
        Divide the centre by its total.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If the centre is no pmf, or d is outside [0, 1].

    See Also
    --------
    pari_mutuel : Bounds each probability from above.
    total_variation : Moves each probability by at most d.
    idm : A linear-vacuous model that is learnt from counts.

    Examples
    --------
    >>> models.linear_vacuous(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [9/50, 7/25]
    """
    return LINEAR_VACUOUS.build(space, centre=centre, d=d, normalise=normalise)


def _linear_vacuous_statements(space: Space, centre: Vector, d: Number) -> Iterator[Statement]:
    factor = 1 - d
    return at_least(space, (factor * mass for mass in centre))


def _linear_vacuous_core(centre: Pmf, d: Rational) -> IntervalCore:
    share, unit = d.as_integer_ratio()
    return core_above(row_of(centre), unit - share, unit * scale_of(centre))


LINEAR_VACUOUS = Definition(
    "linear_vacuous",
    parameters=[Centre("centre"), Probability("d")],
    statements=_linear_vacuous_statements,
    closed_form=_linear_vacuous_core,
)


def pari_mutuel(space: Space, centre: PmfLike, d: NumberLike, *, normalise: bool = False) -> NamedModel:
    """The pari-mutuel model: a bookmaker's margin d on every event.

    With the centre P0, an event A has the upper probability U(A) = min(1, (1 + d) P0(A)) and the lower probability
    L(A) = max(0, (1 + d) P0(A) - d).

    Parameters
    ----------
    space : Space
        The outcomes.
    centre : Pmf, list or dict
        The probability of each outcome, in the order of the space or by label. A label left out gets 0.
    d : number
        The margin. It is 0 for the centre alone, and may be above 1.
    normalise : bool
        Divide the centre by its total.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If the centre is no pmf, or d is negative.

    References
    ----------
    Montes, Miranda and Destercke (2017).

    Examples
    --------
    >>> models.pari_mutuel(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [3/25, 11/50]
    """
    return PARI_MUTUEL.build(space, centre=centre, d=d, normalise=normalise)


def _pari_mutuel_statements(space: Space, centre: Vector, d: Number) -> Iterator[Statement]:
    factor = 1 + d
    return (bound(space, 1 << place, upper=factor * mass) for place, mass in enumerate(centre))


PARI_MUTUEL = Definition(
    "pari_mutuel",
    parameters=[Centre("centre"), NonNegative("d")],
    statements=_pari_mutuel_statements,
    closed_form=lambda centre, d: _barrier_core(centre, d.denominator + d.numerator, 0, d.denominator),
    widen=lambda centre, d, error, further: (centre, d * (1 + 2 * error)),
)


def total_variation(space: Space, centre: PmfLike, d: NumberLike, *, normalise: bool = False) -> NamedModel:
    """The total variation model: the pmfs within d of the centre on every event.

    With the centre P0, an event A other than the whole space has the lower probability L(A) = max(0, P0(A) - d).

    Parameters
    ----------
    space : Space
        The outcomes.
    centre : Pmf, list or dict
        The probability of each outcome, in the order of the space or by label. A label left out gets 0.
    d : number
        The radius, from 0 for the centre alone to 1 for the vacuous model.
    normalise : bool
        Divide the centre by its total.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If the centre is no pmf, or d is outside [0, 1].
    TooLargeError
        If there are symbols and more than 12 outcomes.

    See Also
    --------
    linear_vacuous : Mixes the centre with any pmf.
    pari_mutuel : Adds a margin in proportion to each probability.

    Examples
    --------
    >>> models.total_variation(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [1/10, 3/10]
    """
    return TOTAL_VARIATION.build(space, centre=centre, d=d, normalise=normalise)


TOTAL_VARIATION = Definition(
    "total_variation",
    parameters=[Centre("centre"), Probability("d")],
    statements=lambda space, centre, d: _barrier_statements(space, centre, -d, 1),
    closed_form=lambda centre, d: _barrier_core(centre, d.denominator, d.numerator, d.denominator),
    statement_for_each="event",
    widen=lambda centre, d, error, further: (centre, min(d * (1 + 2 * error), Rational(1))),
)


def vertical_barrier(space: Space, p: PmfLike, a: NumberLike, b: NumberLike, *, normalise: bool = False) -> NamedModel:
    """The vertical barrier model: the lower probability max(0, b p(A) + a), and 1 on the whole space.

    A non-empty event has the upper probability min(1, b p(A) + 1 - a - b). The model is 2-monotone. It is
    `linear_vacuous` for a = 0 and b = 1 - d, `pari_mutuel` for a = -d and b = 1 + d, and `total_variation` for a = -d
    and b = 1.

    Parameters
    ----------
    space : Space
        The outcomes.
    p : Pmf, list or dict
        The centre: the probability of each outcome, in the order of the space or by label. A label left out gets 0.
    a, b : number
        The intercept and the slope, with a <= 0 and 0 <= a + b <= 1. For a + b = 0 the model is vacuous.
    normalise : bool
        Divide the centre by its total.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If p is no pmf, a is positive, or a + b is outside [0, 1].
    TooLargeError
        If there are symbols and more than 12 outcomes.

    References
    ----------
    Corsato, Pelessoni and Vicig (2019), definition 2.3, for the range and 2-monotonicity.

    Miranda, Pelessoni and Vicig (2023).

    Examples
    --------
    >>> models.vertical_barrier(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], -0.1, 0.9).bounds("a")
    [2/25, 19/50]
    """
    return VERTICAL_BARRIER.build(space, p=p, a=a, b=b, normalise=normalise)


def _barrier_statements(space: Space, p: Vector, a: Number, b: Number) -> Iterator[Statement]:
    for size in range(1, len(space)):
        for event in combinations(zip(space, p, strict=True), size):
            yield P({x for x, _ in event}) >= b * sum(mass for _, mass in event) + a


def _barrier_range(p: Vector, a: Number, b: Number) -> Requirements:
    return {
        "a is {a}; it cannot be positive.": (a, 0),
        "a is {a} and b is {b}; a + b must lie between 0 and 1.": (-a, b, 1 - a),
    }


def _barrier_core(centre: Pmf, slope: int, intercept: int, unit: int) -> IntervalCore:
    """The core of the upper probability min(1, (slope centre(A) + intercept) / unit)."""
    scale = scale_of(centre)
    divisor = math.gcd(slope, intercept * scale, unit * scale)
    slope //= divisor
    width = [slope * x for x in row_of(centre)]
    return IntervalCore([0] * len(width), width, unit * scale // divisor, intercept * scale // divisor)


def _vertical_barrier_core(p: Pmf, a: Fraction, b: Fraction) -> IntervalCore:
    slope = min(max(b, -a), 1 - a)  # rounding may have left b just outside its range
    intercept = 1 - a - slope
    unit = math.lcm(slope.denominator, intercept.denominator)
    return _barrier_core(p, int(slope * unit), int(intercept * unit), unit)


VERTICAL_BARRIER = Definition(
    "vertical_barrier",
    parameters=[Centre("p"), Real("a"), Real("b")],
    statements=_barrier_statements,
    range=_barrier_range,
    closed_form=_vertical_barrier_core,
    statement_for_each="event",
    widen=lambda p, a, b, error, further: (p, max(a * (1 + 2 * error), -b), b),
)


def constant_odds_ratio(space: Space, centre: PmfLike, d: NumberLike, *, normalise: bool = False) -> NamedModel:
    """The pmfs whose odds between any two outcomes are at least 1 - d times the centre's.

    With the centre P0, its members satisfy p(x) P0(y) >= (1 - d) P0(x) p(y) for all outcomes x and y. It is not
    determined by its events: for a gamble, a Choquet integral can be too low.

    Parameters
    ----------
    space : Space
        The outcomes.
    centre : Pmf, list or dict
        The probability of each outcome, in the order of the space or by label. A label left out gets 0.
    d : number
        The share by which odds may fall, from 0 for the centre alone to 1 for the vacuous model.
    normalise : bool
        Divide the centre by its total.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If the centre is no pmf, or d is outside [0, 1].

    See Also
    --------
    density_ratio : For d < 1, the same model with the bounds (1 - d) P0 and P0.

    Examples
    --------
    >>> models.constant_odds_ratio(Space(["a", "b", "c"]), [1/3, 1/3, 1/3], 0.5).lower([2, 1, 0])
    3/4
    """
    return CONSTANT_ODDS_RATIO.build(space, centre=centre, d=d, normalise=normalise)


def _odds_ratio_statements(space: Space, centre: Vector, d: Number) -> Iterator[Statement]:
    if factor := 1 - d:
        yield from (factor * P({x}) <= 0 for x, mass in zip(space, centre, strict=True) if not mass)
        yield from odds(space, [factor * mass for mass in centre], list(centre))


def _odds_ratio_polytope(centre: Pmf, d: Rational) -> DensityRatio:
    share, unit = d.as_integer_ratio()
    weights = row_of(centre) if share < unit else [1] * len(centre)
    return DensityRatio([x * (unit - share) for x in weights], [x * unit for x in weights])


CONSTANT_ODDS_RATIO = Definition(
    "constant_odds_ratio",
    parameters=[Centre("centre"), Probability("d")],
    statements=_odds_ratio_statements,
    closed_form=_odds_ratio_polytope,
    statement_for_each="pair",
)
