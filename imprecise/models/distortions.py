"""Neighbourhoods of one pmf, the centre, with a parameter d that is zero for the centre alone.

With `normalise`, the centre is divided by its total.
"""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from imprecise.arithmetic import NumberLike, Precision, Rational, precision_of, read_parameter, read_probability
from imprecise.core import Pmf, Space, read_space
from imprecise.credal import Named, Recipe
from imprecise.errors import InputError
from imprecise.geometry.polytopes import IntervalCore
from imprecise.inputs import named
from imprecise.models.named import NamedModel
from imprecise.models.outcome_bounds import Bounds, above, box, ratio
from imprecise.models.parametric import takes_symbols
from imprecise.spaces import PmfLike, row_of, scale_of


def _read(
    name: str, space: Space, centre: PmfLike, d: tuple[Rational, Precision], normalise: bool
) -> tuple[Pmf, Rational, Recipe]:
    pmf = named("The centre", partial(read_space(space).pmf, normalise=normalise), centre)
    return pmf, d[0], Recipe(name, {"centre": pmf, "d": d[0]}, max(precision_of(pmf), d[1]))


@takes_symbols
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
    pmf, size, recipe = _read("linear_vacuous", space, centre, read_probability(d, "d"), normalise)
    return NamedModel(above(space, pmf * (1 - size), recipe))


@takes_symbols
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
    pmf, size, recipe = _read("pari_mutuel", space, centre, read_parameter(d), normalise)
    if size < 0:
        raise InputError(f"d is {size}; it cannot be negative.")
    upper = pmf * (1 + size)
    return NamedModel(box(space, Bounds([0] * len(space), list(row_of(upper)), scale_of(upper)), recipe, "upper"))


@takes_symbols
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
    pmf, size, recipe = _read("total_variation", space, centre, read_probability(d, "d"), normalise)
    return NamedModel(_ball(pmf, size, recipe))


def _wider_ball(centre: Pmf, d: Fraction, recipe: Recipe, error: Fraction) -> Named:
    return _ball(centre, min(d + recipe.precision.error + error, Fraction(1)), recipe)


def _ball(centre: Pmf, radius: Fraction, recipe: Recipe) -> Named:
    width = [x * radius.denominator for x in row_of(centre)]
    polytope = IntervalCore([0] * len(centre), width, sum(width), scale_of(centre) * radius.numerator)
    return Named(centre.space, polytope, recipe, widen=partial(_wider_ball, centre, radius, recipe))


@takes_symbols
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
    pmf, size, recipe = _read("constant_odds_ratio", space, centre, read_probability(d, "d"), normalise)
    weights = list(row_of(pmf)) if size < 1 else [1] * len(space)
    share, unit = size.as_integer_ratio()
    bounds = Bounds([x * (unit - share) for x in weights], [x * unit for x in weights], sum(weights) * unit)
    return NamedModel(ratio(space, bounds, recipe))
