"""Spaces of outcomes, which make events, gambles and pmfs."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from imprecise.errors import InputError
from imprecise.spaces import (
    Event,
    EventLike,
    Gamble,
    GambleLike,
    Outcomes,
    PmfLike,
    Subject,
    check_outcomes,
    gamble_of,
    read_event,
)
from imprecise.spaces.logic import (
    Assignments,
    as_expression,
    has_expressions,
    product_of,
    variable_on,
)

if TYPE_CHECKING:
    from imprecise.core.pmf import Pmf

T = TypeVar("T")


class Space(Outcomes):
    """The possible outcomes: ordered, distinct, hashable labels. Exactly one of them occurs.

    Parameters
    ----------
    outcomes : list, tuple or range
        The labels, such as text, numbers or tuples. Lists of payoffs and of probabilities follow their order, and the
        space keeps them as `outcomes`.

    Raises
    ------
    InputError
        If there are none, or one is listed twice.
    TooLargeError
        If there are over a million.

    See Also
    --------
    variables, propositions : Make a space of named variables.

    References
    ----------
    Quaeghebeur (2022), section 3.2.1.

    Examples
    --------
    >>> X = Space(["sun", "rain", "snow"])
    >>> X.event({"rain", "snow"}), X.gamble({"sun": 2}), X.pmf(lambda outcome: 1 / 3)
    ({rain, snow}, (2, 0, 0), (1/3, 1/3, 1/3))
    >>> X.outcomes, X.size, X.names
    (('sun', 'rain', 'snow'), 3, ())
    """

    @classmethod
    def product(cls, *spaces: Outcomes, names: str | Iterable[str] | None = None) -> Space:
        """The space of tuples with one outcome of each space.

        Parameters
        ----------
        *spaces : Space
            The factors. The last one varies fastest.
        names : str or list of str, optional
            A name for each variable, in a list or in one text such as `"coin die"`.

        Returns
        -------
        Space
            If all the spaces have variables, or `names` are given, it has those, and flat tuples with a value for each.
            `X[name]` is then one of its variables.

        Raises
        ------
        TooLargeError
            If it has no variables, and over a million outcomes.

        Examples
        --------
        >>> Space.product(Space(["H", "T"]), Space([1, 2])).outcomes
        (('H', 1), ('H', 2), ('T', 1), ('T', 2))
        >>> Space.product(Space(["H", "T"]), Space([1, 2]), names="coin die")["die"] + 1
        die + 1
        """
        if names is not None or (spaces and all(read_space(space).names for space in spaces)):
            return product_of(JointSpace, list(map(read_space, spaces)), names)
        check_outcomes(math.prod(read_space(space).size for space in spaces))
        return Space(itertools.product(*spaces))

    def __getitem__(self, name: str) -> Any:
        """The variable with this name."""
        raise InputError(f"{self} has no variables; for the event of an outcome, write X.event({name!r:.60}).")

    def event(self, *outcomes: EventLike) -> Event:
        """An event, from a set or list of outcomes, a boolean mask, or a predicate on outcomes.

        Parameters
        ----------
        *outcomes : label, set, list, array or function
            Several outcomes, or one argument that gives the whole event. A single outcome that is a number needs
            braces, as in `{3}`.

        Returns
        -------
        Event

        Raises
        ------
        InputError
            If a label is no outcome, or the input could be read in two ways.

        Examples
        --------
        >>> die = Space(range(1, 7))
        >>> die.event(5, 6), die.event({3}), die.event(lambda x: x % 2 == 0)
        ({5, 6}, {3}, {2, 4, 6})
        """
        return read_event(self, outcomes[0] if len(outcomes) == 1 else cast(EventLike, list(outcomes)))

    def gamble(self, values: GambleLike) -> Gamble:
        """A gamble, from payoffs in order or by label, or from a function of the outcome.

        Parameters
        ----------
        values : list, array, dict, Series or function
            The payoffs, as numbers, text such as `"1/3"`, or sympy expressions. A label left out pays 0. An event gives
            its indicator, and a numeric variable its values.

        Returns
        -------
        Gamble

        Raises
        ------
        InputError
            If a list has the wrong length, a label is no outcome, or a payoff is no number.

        Examples
        --------
        >>> X = Space(["sun", "rain", "snow"])
        >>> X.gamble([2, -1, "1/2"]), X.gamble({"sun": 2}), X.gamble(len)
        ((2, -1, 1/2), (2, 0, 0), (3, 4, 4))
        """
        if isinstance(values, Subject) and has_expressions([values]):
            return gamble_of(self, values)
        return Gamble(self, values)

    def pmf(self, values: PmfLike, *, normalise: bool = False) -> Pmf:
        """A pmf, from probabilities in order or by label, or from a function of the outcome.

        Parameters
        ----------
        values : list, array, dict, Series or function
            The probabilities, as numbers or as text such as `"1/3"` or `"25%"`. A label left out gets 0.
        normalise : bool, default False
            Divide them by their total, as counts, percentages and rounded tables need.

        Returns
        -------
        Pmf

        Raises
        ------
        InputError
            If they do not fit the space, if one is negative, or if they do not total 1 and are not to be normalised.

        Examples
        --------
        >>> X = Space(["sun", "rain", "snow"])
        >>> X.pmf([0.5, 0.3, 0.2]), X.pmf({"sun": 6, "rain": 2}, normalise=True)
        ((1/2, 3/10, 1/5), (3/4, 1/4, 0))
        """
        from imprecise.core.pmf import Pmf  # a pmf is a model, and a model has a space

        if isinstance(values, Pmf) and values.space == self:
            return values
        return Pmf(self, values, normalise=normalise)


class JointSpace(Assignments, Space):
    """The space of named variables. `X[name]` is one of them, and `X.names` lists them.

    >>> X = propositions("A B")[0].space
    >>> X, X.names, X["A"] & ~X["B"], X.outcomes
    (Space(A, B), ('A', 'B'), A ∧ ¬B, ((False, False), (False, True), (True, False), (True, True)))
    """

    def __getitem__(self, name: str) -> Any:
        return variable_on(self, self._variable(name))

    def _as_expression(self, item: T) -> T:
        return cast(T, as_expression(self, item)) if self._is_large else item


def read_space(space: object) -> Space:
    if not isinstance(space, Space):
        raise InputError(f"Expected a Space, not {space!r:.80}; write Space([...]) with the outcomes.")
    return space
