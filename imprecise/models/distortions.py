"""Neighbourhoods of one pmf, the centre, with a parameter d that is zero for the centre alone.

With `normalise`, the centre is divided by its total.
"""

from fractions import Fraction
from functools import partial
from typing import Any

from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import named
from imprecise.basics.space import Space, read_space
from imprecise.credal.credal_set import CredalSet
from imprecise.errors import InputError
from imprecise.geometry.cores import Capped
from imprecise.models.named import Bounds, NamedModel, Recipe, above, box, ratio
from imprecise.precision import Precision
from imprecise.rational import Rational, read_parameter, read_probability


def _read(
    name: str, space: Space, centre: Any, d: tuple[Rational, Precision], normalise: bool
) -> tuple[Pmf, Rational, Recipe]:
    pmf = named("The centre", partial(read_space(space).pmf, normalise=normalise), centre)
    return pmf, d[0], Recipe(name, {"centre": pmf, "d": d[0]}, max(pmf._precision, d[1]))


def linear_vacuous(space: Space, centre: Any, d: Any, *, normalise: bool = False) -> CredalSet:
    """The centre, contaminated by any pmf with weight d: L(A) = (1 - d) P0(A).

    >>> models.linear_vacuous(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [9/50, 7/25]
    """
    centre, d, recipe = _read("linear_vacuous", space, centre, read_probability(d, "d"), normalise)
    return above(space, centre * (1 - d), recipe)


def pari_mutuel(space: Space, centre: Any, d: Any, *, normalise: bool = False) -> CredalSet:
    """A bookmaker's margin d on every event: L(A) = max(0, (1 + d) P0(A) - d).

    >>> models.pari_mutuel(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [3/25, 11/50]
    """
    centre, d, recipe = _read("pari_mutuel", space, centre, read_parameter(d), normalise)
    if d < 0:
        raise InputError(f"d is {d}; it cannot be negative.")
    upper = centre * (1 + d)
    return box(space, Bounds([0] * len(space), list(upper._row), upper._scale), recipe, "upper")


def total_variation(space: Space, centre: Any, d: Any, *, normalise: bool = False) -> CredalSet:
    """The pmfs within d of the centre on every event: L(A) = max(0, P0(A) - d).

    >>> models.total_variation(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [1/10, 3/10]
    """
    centre, d, recipe = _read("total_variation", space, centre, read_probability(d, "d"), normalise)
    return _ball(centre, d, recipe)


def _ball(centre: Pmf, d: Fraction, recipe: Recipe, further: Fraction = Fraction(0)) -> NamedModel:
    radius = min(d + further, Fraction(1))
    width = [x * radius.denominator for x in centre._row]
    polytope = Capped([0] * len(centre), width, sum(width), centre._scale * radius.numerator)
    return NamedModel(centre.space, polytope, None, 0, recipe, partial(_ball, centre, d, recipe))


def constant_odds_ratio(space: Space, centre: Any, d: Any, *, normalise: bool = False) -> CredalSet:
    """The pmfs whose odds between any two outcomes are at least 1 - d times the centre's.

    It is not determined by its events: for a gamble, a Choquet integral would be too low.

    >>> models.constant_odds_ratio(Space(["a", "b", "c"]), [1/3, 1/3, 1/3], 0.5).lower([2, 1, 0])
    3/4
    """
    centre, d, recipe = _read("constant_odds_ratio", space, centre, read_probability(d, "d"), normalise)
    weights = list(centre._row) if d < 1 else [1] * len(space)
    return ratio(space, Bounds(weights, weights, sum(weights)).loosened(d, Fraction(0)), recipe)
