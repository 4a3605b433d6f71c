"""Neighbourhoods of one pmf, the centre, with a parameter d that is zero for the centre alone."""

from typing import Any

from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import named
from imprecise.basics.space import Space, read_space
from imprecise.credal.credal_set import CredalSet
from imprecise.errors import InputError
from imprecise.geometry.cores import Capped
from imprecise.models.named import NamedModel, box, ratio
from imprecise.rational import Rational, read_bound, read_probability


def _centre(space: Space, centre: Any) -> Pmf:
    return named("The centre", read_space(space).pmf, centre)


def linear_vacuous(space: Space, centre: Any, d: Any) -> CredalSet:
    """The centre, contaminated by any pmf with weight d: L(A) = (1 - d) P0(A).

    >>> models.linear_vacuous(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [9/50, 7/25]
    """
    centre, d = _centre(space, centre), read_probability(d, "d")
    return box(space, (centre * (1 - d)).values(), None, "linear_vacuous", centre=centre, d=d)


def pari_mutuel(space: Space, centre: Any, d: Any) -> CredalSet:
    """A bookmaker's margin d on every event: L(A) = max(0, (1 + d) P0(A) - d).

    >>> models.pari_mutuel(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [3/25, 11/50]
    """
    centre, d = _centre(space, centre), read_bound(d)
    if d < 0:
        raise InputError(f"d is {d}; it cannot be negative.")
    return box(space, None, (centre * (1 + d)).values(), "pari_mutuel", centre=centre, d=d)


def total_variation(space: Space, centre: Any, d: Any) -> CredalSet:
    """The pmfs within d of the centre on every event: L(A) = max(0, P0(A) - d).

    >>> models.total_variation(Space(["a", "b", "c"]), [0.2, 0.3, 0.5], 0.1).bounds("a")
    [1/10, 3/10]
    """
    centre, d = _centre(space, centre), read_probability(d, "d")
    width = [x * d.denominator for x in centre._row]
    polytope = Capped([0] * len(space), width, sum(width), centre._scale * d.numerator)
    return NamedModel(space, polytope, None, 0, "total_variation", centre=centre, d=d)


def constant_odds_ratio(space: Space, centre: Any, d: Any) -> CredalSet:
    """The pmfs whose odds between any two outcomes are at least 1 - d times the centre's.

    It is not determined by its events: for a gamble, a Choquet integral would be too low.

    >>> models.constant_odds_ratio(Space(["a", "b", "c"]), [1/3, 1/3, 1/3], 0.5).lower([2, 1, 0])
    3/4
    """
    centre, d = _centre(space, centre), read_probability(d, "d")
    upper = centre.values() if d < 1 else [Rational(1)] * len(space)
    return ratio(space, (centre * (1 - d)).values(), upper, "constant_odds_ratio", centre=centre, d=d)
