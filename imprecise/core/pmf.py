"""Probability mass functions, which are gambles and precise models at once."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from imprecise.arithmetic import EXACT, Precision, Rational, symbolic
from imprecise.core.model import ConditioningRule, Model
from imprecise.core.polytope_model import PolytopeModel
from imprecise.core.space import JointSpace, Space, read_space
from imprecise.errors import ConflictError
from imprecise.geometry.linear import Row, coprime, integers, masked, scatter
from imprecise.geometry.polytopes import Hull
from imprecise.spaces import (
    ByOutcome,
    Event,
    EventLike,
    Gamble,
    GambleLike,
    Label,
    PmfLike,
    event_from_flags,
    flags_of,
    read_condition,
    read_map,
    read_point,
)
from imprecise.spaces.logic import (
    Coordinates,
    VariableLike,
    read_variables,
)
from imprecise.support import explains_keywords, lazy

if TYPE_CHECKING:
    from imprecise.credal import CredalSet


class Pmf(Gamble, PolytopeModel):
    """A probability mass function, made by `Space.pmf`. It is indexed like a gamble, and is a precise model.

    Its probabilities are not negative, and total 1. Its `lower` and `upper` agree, unless they are given an event of
    probability zero.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    Space.pmf : Makes one.
    CredalSet.from_points : The mixtures of several.

    Examples
    --------
    >>> p = Space(["a", "b", "c"]).pmf({"a": "1/4", "b": 0.75})
    >>> p, p["b"], p.support, p.expectation([4, 8, 1])
    ((1/4, 3/4, 0), 3/4, {a, b}, 7)
    >>> p in p, p.to_pandas().shape
    (True, (1, 3))
    """

    space: Space

    def __init__(self, space: Space, values: PmfLike, *, normalise: bool = False) -> None:
        self.space = space
        self._row, self._scale, self._precision = read_point(space, values, normalise)

    @classmethod
    def _proportional_to(cls, space: Space, point: Row, precision: Precision) -> Pmf:
        return cls._of(space, point, sum(point), precision)

    @lazy
    def _polytope(self) -> Hull:
        return Hull(integers([self._row]))

    @property
    def support(self) -> Event:
        """The outcomes with positive probability."""
        return event_from_flags(self.space, self._row)

    def marginal(self, *variables: VariableLike) -> Pmf:  # type: ignore[override]
        """The pmf of some variables or expressions: on their values, or on tuples for several.

        Parameters
        ----------
        *variables : Variable, Proposition or str
            Variables of the space, their names, or expressions in them such as `x + y`.

        Returns
        -------
        Pmf

        Raises
        ------
        InputError
            If one is not a variable of the space.

        Examples
        --------
        >>> red, blue = variables(red=[1, 2], blue=[1, 2])
        >>> red.space.pmf([1/4] * 4).marginal(red + blue).items()
        [(2, 1/4), (3, 1/2), (4, 1/4)]
        """
        coordinates = Coordinates.of(read_variables(variables, self.space))
        return self._mapped(coordinates.places(), coordinates.own_space(JointSpace))

    def map(self, function: ByOutcome[Label], space: Space) -> Pmf:  # type: ignore[override]
        """The pmf of a function of the outcome: each new outcome gets the probability of those that are sent to it.

        Parameters
        ----------
        function : function, dict or list
            The new outcome for each old one.
        space : Space
            The new outcomes.

        Returns
        -------
        Pmf

        Examples
        --------
        >>> Space([1, 2, 3]).pmf([1/2, 1/4, 1/4]).map(lambda x: x % 2, Space([0, 1]))
        (1/4, 3/4)
        """
        return self._mapped(read_map(self.space, function, read_space(space)), space)

    def _mapped(self, targets: Sequence[int], space: Space) -> Pmf:
        point = scatter(np.array(targets), np.array(self._row, dtype=object), len(space))
        return pmf_from_point(space, coprime(point.tolist()), self._precision)

    @explains_keywords
    def condition(self, event: EventLike, *, rule: ConditioningRule | None = None) -> Pmf | CredalSet:  # type: ignore[override]
        """The conditional pmf given an event, by Bayes's rule, on the same space.

        Parameters
        ----------
        event : event-like
            A set of outcomes, one label that is no number, a predicate on outcomes, or an expression in variables.
        rule : {"natural", "regular"}, optional
            For a pmf, the two rules agree.

        Returns
        -------
        Pmf or CredalSet
            If the event has probability zero, the pmf says nothing there, and the answer is the set of all pmfs on it.

        Examples
        --------
        >>> p = Space(["a", "b", "c"]).pmf([1/4, 3/4, 0])
        >>> p.condition({"a", "c"}), p.condition("c").vertices
        ((1, 0, 0), ((0, 0, 1),))
        """
        given, _ = self._read_condition(read_condition(self.space, event), rule)
        point = masked(self._row, flags_of(cast(Event, given)))
        return self._pmf(coprime(point)) if any(point) else super().condition(given, rule=rule)

    def to_pandas(self) -> Any:
        """A pandas `DataFrame` with the pmf as its one row, and a column for each outcome."""
        return self.vertices.to_pandas()

    # Beside another model a pmf is a set with one member. Beside a number or a gamble it is a gamble.

    def __contains__(self, item: object) -> bool:
        is_value = (
            isinstance(item, Number | str)
            or symbolic.is_expression(item)
            or (not isinstance(item, Pmf) and item in self.space)
        )
        return super().__contains__(item) if is_value else PolytopeModel.__contains__(self, cast(PmfLike, item))

    def __le__(self, other: Any) -> Any:
        return (PolytopeModel if isinstance(other, Model) else Gamble).__le__(self, other)

    def __ge__(self, other: Any) -> Any:
        return (PolytopeModel if isinstance(other, Model) else Gamble).__ge__(self, other)

    def __lt__(self, other: Any) -> Any:
        return (PolytopeModel if isinstance(other, Model) and not isinstance(other, Pmf) else Gamble).__lt__(
            self, other
        )

    def __gt__(self, other: Any) -> Any:
        return (PolytopeModel if isinstance(other, Model) and not isinstance(other, Pmf) else Gamble).__gt__(
            self, other
        )

    @explains_keywords
    def expectation(self, x: GambleLike, *, given: EventLike | None = None) -> Rational:
        """The expectation of a gamble, or the probability of an event.

        It is the sum of p(w) x(w) over the outcomes w.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or an expression in variables. A gamble is a
            list of payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric
            variable.
        given : event-like, optional
            The event to condition on by Bayes's rule, such as `{"a", "b"}`.

        Returns
        -------
        Rational

        Raises
        ------
        ConflictError
            If `given` has probability zero. `bounds` still answers then.

        Examples
        --------
        >>> p = Space(["a", "b", "c"]).pmf([1/2, 1/4, 1/4])
        >>> p.expectation([4, 8, 0]), p.expectation("a", given={"a", "b"})
        (4, 2/3)
        """
        if given is not None:
            given = read_condition(self.space, given)
            if (self.support & given).is_empty:
                raise ConflictError(
                    f"{given} has probability zero, so the expectation given it is undefined; use bounds."
                )
        return self.lower(x, given=given)


def pmf_from_point(space: Space, point: Row, precision: Precision = EXACT) -> Pmf:
    """The pmf proportional to non-negative integers."""
    return Pmf._proportional_to(space, point, precision)
