"""Neighbourhoods of one pmf, the centre, with a parameter d that is zero for the centre alone.

With `normalise`, the centre is divided by its total.
"""

from fractions import Fraction
from functools import partial

from imprecise.arithmetic import NumberLike, Precision, Rational, precision_of, read_parameter, read_probability
from imprecise.core import Pmf, Space, read_space
from imprecise.credal import Named, Recipe
from imprecise.errors import InputError
from imprecise.geometry.polytopes import IntervalCore
from imprecise.models.named import NamedModel
from imprecise.models.outcome_bounds import Bounds, above, box, ratio
from imprecise.models.parametric import takes_symbols
from imprecise.spaces import PmfLike, named, row_of, scale_of


def _read(
    name: str, space: Space, centre: PmfLike, d: tuple[Rational, Precision], normalise: bool
) -> tuple[Pmf, Rational, Recipe]:
    pmf = named("The centre", partial(read_space(space).pmf, normalise=normalise), centre)
    return pmf, d[0], Recipe(name, {"centre": pmf, "d": d[0]}, max(precision_of(pmf), d[1]))


@takes_symbols
def linear_vacuous(space: Space, centre: PmfLike, d: NumberLike, *, normalise: bool = False) -> NamedModel:
    """The centre, contaminated by any pmf with weight d: L(A) = (1 - d) P0(A).

    >>> models.linear_vacuous(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [9/50, 7/25]
    """
    pmf, size, recipe = _read("linear_vacuous", space, centre, read_probability(d, "d"), normalise)
    return NamedModel(above(space, pmf * (1 - size), recipe))


@takes_symbols
def pari_mutuel(space: Space, centre: PmfLike, d: NumberLike, *, normalise: bool = False) -> NamedModel:
    """A bookmaker's margin d on every event: L(A) = max(0, (1 + d) P0(A) - d).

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
    """The pmfs within d of the centre on every event: L(A) = max(0, P0(A) - d).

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

    It is not determined by its events: for a gamble, a Choquet integral would be too low.

    >>> models.constant_odds_ratio(Space(["a", "b", "c"]), [1/3, 1/3, 1/3], 0.5).lower([2, 1, 0])
    3/4
    """
    pmf, size, recipe = _read("constant_odds_ratio", space, centre, read_probability(d, "d"), normalise)
    weights = list(row_of(pmf)) if size < 1 else [1] * len(space)
    bounds = Bounds(weights, weights, sum(weights)).loosened([size] * len(space), [Fraction(0)] * len(space))
    return NamedModel(ratio(space, bounds, recipe))
