"""Predictive models learnt from data."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from imprecise.arithmetic import EXACT, NumberLike, Numbers, Rational, exact, symbolic
from imprecise.core import Space, read_space
from imprecise.credal import NamedClosedForm, Recipe, Statements
from imprecise.errors import InputError
from imprecise.geometry.polytopes import IntervalCore, RandomIntervalCore
from imprecise.inputs import is_series, read_each, read_list
from imprecise.models.definitions import (
    BUILDERS,
    Amounts,
    Definition,
    NamedModel,
    NonNegative,
    Number,
    Requirements,
    Vector,
)
from imprecise.models.outcome_bounds import at_least, bound, core_above
from imprecise.spaces import ByOutcome, Label, tally
from imprecise.spaces.statements import Statement


def idm(
    space: Space,
    counts: ByOutcome[NumberLike] | None = None,
    s: NumberLike = 2,
    *,
    observations: Iterable[Label] | None = None,
) -> NamedModel:
    """The imprecise Dirichlet model's prediction of the next outcome.

    After N observations, an event A other than the empty one and the whole space has the lower probability
    L(A) = count(A) / (N + s) and the upper probability U(A) = (count(A) + s) / (N + s).

    Parameters
    ----------
    space : Space
        The outcomes.
    counts : list or dict, optional
        How often each outcome was seen, in the order of the space or by label. A label left out has the count 0.
    s : number, default 2
        The strength of the prior, as a number of unseen observations. The greater it is, the wider the bounds.
    observations : list, optional
        The outcomes that were seen, in place of `counts`.

    Returns
    -------
    CredalSet
        With sympy symbols among the numbers, it is a `ParametricModel` instead.

    Raises
    ------
    InputError
        If both or neither of `counts` and `observations` are given, an observation is no outcome, a count or s is
        negative, or N + s is zero.

    References
    ----------
    Walley (1996).

    Examples
    --------
    >>> X = Space(["red", "other"])
    >>> models.idm(X, [1, 5], 2).bounds("red"), models.idm(X, observations=["red", "other"], s=1).bounds("red")
    ([1/8, 3/8], [1/3, 2/3])
    """
    if (counts is None) == (observations is None):
        raise InputError("Give either the counts or observations=, and not both.")
    if counts is None:
        counts = tally(read_space(space), observations)
    elif (isinstance(counts, list) or is_series(counts)) and _are_labels(space, read_list(counts, "counts")):
        raise InputError("These counts are outcomes; pass raw data as observations=, and counts as numbers.")
    return IDM.build(space, counts=counts, s=s)


def _idm_statements(space: Space, counts: Vector, s: Number) -> Iterator[Statement]:
    total = sum(counts) + s
    return at_least(space, (count / total for count in counts))


def _idm_range(counts: Vector, s: Number) -> Requirements:
    is_positive_number = not symbolic.is_expression(s) and s > 0  # which saves adding up the counts
    return {"s is {s}; it must be positive, or zero if there are data.": is_positive_number or sum(counts) + s > 0}


def _idm_core(counts: Numbers, s: Rational) -> IntervalCore:
    strength, unit = s.as_integer_ratio()
    return core_above(counts.row, unit, sum(counts.row) * unit + strength * counts.scale)


IDM = Definition(
    "idm",
    parameters=[Amounts("counts", "count"), NonNegative("s")],
    statements=_idm_statements,
    range=_idm_range,
    closed_form=_idm_core,
)


def _are_labels(space: Space, values: Sequence[object]) -> bool:
    return any(type(value) is str and value in space for value in values)


def npi(observations: Iterable[NumberLike], cuts: Iterable[NumberLike] = ()) -> NamedModel:
    """Nonparametric predictive inference about the next of a series of real numbers.

    The n observations cut the line into n + 1 gaps, and each gets the mass 1 / (n + 1). Nothing is said about where
    in a gap its mass lies.

    Parameters
    ----------
    observations : list of numbers
        They must be distinct, and may come in any order.
    cuts : list of numbers, optional
        Further points at which to cut the line, so that you can ask about them.

    Returns
    -------
    CredalSet
        Its outcomes are the open intervals `(left, right)` between the observations and the cuts.

    Raises
    ------
    InputError
        If two observations are equal.

    See Also
    --------
    idm : Predicts from counts of categories.
    random_intervals : Any masses on intervals of the real line.

    Examples
    --------
    >>> M = models.npi([1, 2, 3], cuts=[2.5])
    >>> M.space.outcomes[2], M.bounds(M.space.event(lambda gap: gap[0] >= 2.5))
    ((2, 5/2), [1/4, 1/2])
    """
    data = sorted(read_each("Observation", exact, read_list(observations, "numbers")), key=_rank)
    for a, b in pairwise(data):
        if a == b:
            raise InputError(f"The observation {a} is tied, and NPI needs distinct ones; break the tie.")
    extra = read_each("Cut", exact, read_list(cuts, "numbers"))
    points = sorted({*data, *extra}, key=_rank)
    space, places = Space(pairwise([-math.inf, *points, math.inf])), {point: k for k, point in enumerate(points, 1)}
    edges = [0, *map(places.__getitem__, data), len(space)]
    polytope = RandomIntervalCore(range(len(space)), edges[:-1], edges[1:], [1] * (len(data) + 1))
    statements = partial(_gaps, space, edges)
    recipe = Recipe("npi", partial(dict, observations=tuple(data), cuts=tuple(extra)), EXACT)
    return NamedModel(NamedClosedForm(space, polytope, recipe, statements, 2 * len(edges)))


# NPI has no `Definition`: its data make its space, so they cannot be symbols.
BUILDERS["npi"] = lambda space, parameters, precision: npi(**parameters)


def _rank(number: Rational) -> tuple[int, Rational]:
    """A sort key whose whole-number part settles nearly every comparison, and quickly."""
    return (number.numerator << 64) // number.denominator, number


def _gaps(space: Space, edges: list[int]) -> Statements:
    mass = Rational(1, len(edges) - 1)
    return tuple(bound(space, (1 << b) - (1 << a), mass, mass) for a, b in pairwise(edges))
