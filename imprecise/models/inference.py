"""Predictive models learnt from data."""

import math
from collections import Counter
from functools import partial
from itertools import pairwise
from typing import Any

from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.reading import read_each, read_values
from imprecise.basics.space import Space, read_space
from imprecise.basics.statement import event_bound
from imprecise.basics.tables import is_series, read_list
from imprecise.credal.credal_set import CredalSet, Statements
from imprecise.errors import InputError
from imprecise.geometry.cores import Spans
from imprecise.models.named import NamedModel, Recipe, above
from imprecise.precision import EXACT
from imprecise.rational import Rational, exact, read_parameter
from imprecise.vectors import read_amounts


def idm(space: Space, counts: Any = None, s: Any = 2, *, observations: Any = None) -> CredalSet:
    """The imprecise Dirichlet model's prediction of the next outcome: L(A) = count(A) / (N + s).

    Give the `counts`, or the raw `observations`.

    >>> X = Space(["red", "other"])
    >>> models.idm(X, [1, 5], 2).bounds("red"), models.idm(X, observations=["red", "other"], s=1).bounds("red")
    ([1/8, 3/8], [1/3, 2/3])
    """
    if (counts is None) == (observations is None):
        raise InputError("Give either the counts or observations=, and not both.")
    if counts is None:
        tally = Counter(read_each("Observation", read_space(space).index, read_list(observations, "outcomes")))
        counts = [tally[place] for place in range(len(space))]
    elif (isinstance(counts, list) or is_series(counts)) and any(type(x) is str and x in space for x in counts):
        raise InputError("These counts are outcomes; pass raw data as observations=, and counts as numbers.")
    listed = read_values(read_space(space), counts)
    tallies = Gamble._of(space, *read_amounts(listed, lambda place: f"The count of {space.outcomes[place]!r}", "it"))
    s, precision = read_parameter(s)
    precision = max(precision, (counts if isinstance(counts, Gamble) else tallies)._precision)
    total = Rational(sum(tallies._row), tallies._scale) + s
    if s < 0 or not total:
        raise InputError(f"s is {s}; it must be positive, or zero if there are data.")
    recipe = Recipe("idm", {"counts": tallies.values(), "s": s}, precision)
    return above(space, tallies * (1 / total), recipe)


def npi(observations: Any, cuts: Any = ()) -> CredalSet:
    """Nonparametric predictive inference: each gap between n distinct numbers gets mass 1 / (n + 1).

    The outcomes are the open intervals (left, right) between the observations and the `cuts`.

    >>> M = models.npi([1, 2, 3], cuts=[2.5])
    >>> M.space.outcomes[2], M.bounds(M.space.event(lambda gap: gap[0] >= 2.5))
    ((2, 5/2), [1/4, 1/2])
    """
    data = sorted(read_each("Observation", exact, read_list(observations, "numbers")), key=_rank)
    for a, b in pairwise(data):
        if a == b:
            raise InputError(f"The observation {a} is tied, and NPI needs distinct ones; break the tie.")
    cuts = read_each("Cut", exact, read_list(cuts, "numbers"))
    points = sorted({*data, *cuts}, key=_rank)
    space, places = Space(pairwise([-math.inf, *points, math.inf])), {point: k for k, point in enumerate(points, 1)}
    edges = [0, *map(places.__getitem__, data), len(space)]
    polytope = Spans(range(len(space)), edges[:-1], edges[1:], [1] * (len(data) + 1))
    statements = partial(_gaps, space, edges)
    recipe = Recipe("npi", {"observations": tuple(data), "cuts": tuple(cuts)}, EXACT)
    return NamedModel(space, polytope, statements, 2 * len(edges), recipe)


def _rank(number: Rational) -> tuple[int, Rational]:
    """A sort key whose whole-number part settles nearly every comparison, and quickly."""
    return (number.numerator << 64) // number.denominator, number


def _gaps(space: Space, edges: list[int]) -> Statements:
    mass = Rational(1, len(edges) - 1)
    return tuple(event_bound(Event._of(space, (1 << b) - (1 << a)), mass, mass) for a, b in pairwise(edges))
