"""Simpler lower probabilities around a model or within it, and the extreme ones of each kind."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate
from typing import Literal

import numpy as np

from imprecise.arithmetic import EXACT, Rational, precision_of
from imprecise.assessments.lower_probability import LowerProbability
from imprecise.core import PolytopeModel, Space, members_of, read_polytope_model, read_space
from imprecise.display import Block, Sentence
from imprecise.errors import InputError, TooLargeError
from imprecise.geometry.approximation import families
from imprecise.geometry.linear import Matrix, integers, matrix, times
from imprecise.geometry.polytopes import IntervalCore
from imprecise.geometry.set_functions import subsets
from imprecise.inputs import read_choice
from imprecise.spaces import event_from_mask
from imprecise.support import check_program

OuterKind = Literal["belief", "2-monotone", "intervals", "pbox", "possibility"]
InnerKind = Literal["belief", "2-monotone"]
ExtremeKind = Literal["coherent", "2-monotone", "belief"]

_ROWS: dict[InnerKind, Callable[[int], Matrix]] = {
    "belief": families.belief_rows,
    "2-monotone": families.two_monotone_rows,
}
_MOST_OUTCOMES: dict[ExtremeKind, int] = {"coherent": 4, "2-monotone": 4, "belief": 12}


class Approximation(LowerProbability):
    """A `LowerProbability` that stands for a model, and knows by how much it is off. It is saved without that.

    Attributes
    ----------
    gap : Rational
        The sum over all events of the distance between its value and the model's lower probability.
    mean_gap, largest_gap : Rational
        The mean and the greatest of those distances.

    See Also
    --------
    outer_approximation, inner_approximation : These make it.

    Examples
    --------
    >>> M = models.probability_intervals(Space(["a", "b", "c"]), ["0-50%"] * 3)
    >>> simpler = outer_approximation(M, "belief")
    >>> simpler.gap, simpler.mean_gap, simpler.largest_gap <= simpler.gap
    (1/2, 1/16, True)
    """

    gap: Rational
    mean_gap: Rational
    largest_gap: Rational
    _title: str

    @classmethod
    def _near(cls, model: PolytopeModel, original: Matrix, table: Matrix, title: str) -> Approximation:
        made = cls._of_table(model.space, integers(table), int(table[-1]), precision_of(model))
        gaps = abs(times(table, original[-1:], 2 * len(table)) - times(original, table[-1:], 2 * len(table)))
        scale = int(table[-1]) * int(original[-1])
        made.gap, made.largest_gap = Rational(int(gaps.sum()), scale), Rational(int(gaps.max()), scale)
        made.mean_gap, made._title = made.gap / len(table), title
        return made

    def _report(self) -> list[Block]:
        gaps = "Over all events its gap is ", self.gap, " in total, and ", self.largest_gap, " at most."
        return [Sentence(f"{self._title}. ", *gaps), *super()._report()[1:]]


def _family(kind: InnerKind, size: int) -> Matrix:
    """The rows that define a kind, unless its linear program would be too large."""
    check_program(size, 2**size if kind == "belief" else size * (size - 1) * 2**size // 8)
    return _ROWS[kind](size)


def _by_program(table: Matrix, kind: InnerKind) -> Matrix:
    return families.nearest_table(table, _family(kind, subsets.size_of(table)), is_below=True)


def _intervals(table: Matrix) -> Matrix:
    bits, scale = 1 << np.arange(subsets.size_of(table)), int(table[-1])
    lower, upper = table[bits], scale - table[::-1][bits]  # reversing a table complements each event
    return IntervalCore(lower.tolist(), (upper - lower).tolist(), scale - sum(lower.tolist())).lower_table()[0]


def _pbox(table: Matrix) -> Matrix:
    """Each band between two heights of the bounding distribution functions is the mass of a run of outcomes."""
    size, scale = subsets.size_of(table), int(table[-1])
    heads = (1 << np.arange(size + 1)) - 1
    lower, upper = table[heads].tolist(), (scale - table[::-1][heads]).tolist()
    runs, masses = [], []
    for first in range(size):
        for last in range(first, size):
            runs.append((2 << last) - (1 << first))
            masses.append(max(min(upper[first + 1], lower[last + 1]) - max(upper[first], lower[last]), 0))
    return subsets.zeta(subsets.dense(runs, masses, size))


def _possibility(table: Matrix) -> Matrix:
    chain = list(accumulate(1 << outcome for outcome in families.best_chain(table)))
    masses = np.diff(table[[0, *chain]]).tolist()
    return subsets.zeta(subsets.dense(chain, masses, len(chain)))


_OUTER: dict[OuterKind, Callable[[Matrix], Matrix]] = {
    "belief": lambda table: _by_program(table, "belief"),
    "2-monotone": lambda table: _by_program(table, "2-monotone"),
    "intervals": _intervals,
    "pbox": _pbox,
    "possibility": _possibility,
}


def _table_of(model: PolytopeModel, needs_program: bool) -> Matrix:
    if needs_program:  # refused before the table is worked out
        check_program(read_polytope_model(model).space.size, 0)
    members_of(read_polytope_model(model))  # which refuses a sure loss
    return LowerProbability.of(model)._set_function.table


def outer_approximation(model: PolytopeModel, kind: OuterKind) -> Approximation:
    """The lower probability of a simpler kind that is nowhere above the model's, with the least total gap over events.

    Parameters
    ----------
    model : PolytopeModel
        Its credal set lies within that of the result. A `LowerProbability` counts with its stated values.
    kind : {"belief", "2-monotone", "intervals", "pbox", "possibility"}
        A p-box takes the outcomes in the order of the space. For it and for intervals, one is best on every event.
        For the other kinds several may tie, and this is one of them.

    Returns
    -------
    Approximation
        A `LowerProbability` that reports its `gap`.

    Raises
    ------
    SureLossError
        If the model has no members.
    TooLargeError
        If the table over all events, or the linear program of the first two kinds, passes the `limits`.

    See Also
    --------
    inner_approximation : A simpler model that lies within this one.

    Examples
    --------
    >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[0.5, 0.3, 0.2], [0.2, 0.7, 0.1]])
    >>> simpler = outer_approximation(M, "possibility")
    >>> [simpler.upper({x}) for x in M.space], simpler.gap, bool(M <= simpler)
    ([7/10, 1, 1/5], 4/5, True)
    """
    approximate = _OUTER[read_choice(kind, _OUTER, "kind")]
    table = _table_of(model, kind in _ROWS)
    nearest = approximate(subsets.monotone_below(table))
    own, stated = times(nearest, table[-1:]), times(table, nearest[-1:])
    for mask in np.flatnonzero(own > stated).tolist():
        if not precision_of(model).agree(int(own[mask]), int(stated[mask])):
            raise InputError(
                f"This lower probability is incoherent at {event_from_mask(model.space, mask)}, so that no one model "
                f"of the kind {kind!r} is best below it. For its natural extension, pass CredalSet.of(model)."
            )
    return Approximation._near(model, table, nearest, f"Outer approximation of the kind {kind!r}")


def inner_approximation(model: PolytopeModel, kind: InnerKind) -> Approximation:
    """The lower probability of a simpler kind that lies within the model, with the least total gap over events.

    Each of its members is one of the model's, so it keeps the model's bounds on every gamble. That can leave a single
    pmf: the credal sets of these kinds have edges only in the directions that move mass between two outcomes.

    Parameters
    ----------
    model : PolytopeModel
        Any consistent model.
    kind : {"belief", "2-monotone"}
        The kinds for which this is a linear program. Several may tie, and this is one of them.

    Returns
    -------
    Approximation
        A `LowerProbability` that reports its `gap`.

    Raises
    ------
    SureLossError
        If the model has no members.
    TooLargeError
        If the linear program, or the list of the model's facets, passes the `limits`.

    See Also
    --------
    outer_approximation : A simpler model that contains this one.

    Examples
    --------
    >>> M = models.probability_intervals(Space(["a", "b", "c"]), ["0-50%"] * 3)
    >>> simpler = inner_approximation(M, "belief")
    >>> bool(simpler.is_belief_function()), simpler.gap, bool(simpler <= M)
    (True, 1/2, True)
    """
    kind, table = read_choice(kind, _ROWS, "kind of inner approximation"), _table_of(model, True)
    rows, polytope = _family(kind, model.space.size), members_of(model)
    # Its bounds on events determine a 2-monotone model, so that it needs no facets.
    gambles = matrix([], polytope.size) if polytope.is_two_monotone else polytope.rows
    nearest = families.nearest_table_within(polytope.lower_table()[0], rows, gambles)
    return Approximation._near(model, table, nearest, f"Inner approximation of the kind {kind!r}")


def extreme_lower_probabilities(space: Space, kind: ExtremeKind) -> list[LowerProbability]:
    """The lower probabilities of a kind that are no mixture of two others. Each of that kind is a mixture of these.

    Parameters
    ----------
    space : Space
        It has at most 4 outcomes, or 12 for belief functions.
    kind : {"coherent", "2-monotone", "belief"}
        On four outcomes there are 402, 41 and 15 of them.

    Returns
    -------
    list of LowerProbability

    Raises
    ------
    TooLargeError
        At once, on a larger space.

    References
    ----------
    Studený and Kratochvíl (2017).

    Examples
    --------
    >>> extremes = extreme_lower_probabilities(Space(["a", "b", "c"]), "2-monotone")
    >>> len(extremes), [L.to_vector("size") for L in extremes if not L.is_belief_function()]
    (8, [[0, 0, 0, 0, 1/2, 1/2, 1/2, 1]])
    """
    size, most = read_space(space).size, _MOST_OUTCOMES[read_choice(kind, _MOST_OUTCOMES, "kind")]
    if size > most:
        raise TooLargeError(
            f"The extreme lower probabilities of the kind {kind!r} are listed on up to {most} outcomes, and this space "
            f"has {size:,}. To test a conjecture on more, draw models with CredalSet.random."
        )
    if kind == "belief":
        tables = families.unanimity_tables(size)
    else:
        tables = families.extreme_tables(families.coherent_rows(size) if kind == "coherent" else _ROWS[kind](size))
    return [LowerProbability._of_table(space, table, int(table[-1]), EXACT) for table in tables]
