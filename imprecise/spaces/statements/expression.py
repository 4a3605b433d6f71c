"""`P`, with which users write statements."""

from __future__ import annotations

import copy
from collections.abc import Set
from typing import NoReturn

from imprecise.arithmetic import (
    EXACT,
    Float,
    NumberLike,
    Precision,
    Rational,
    as_float,
    read_coefficient,
    read_parameter,
    simplest,
    symbolic,
)
from imprecise.display import Inline, Notation, markup
from imprecise.errors import InputError
from imprecise.spaces.event import Event
from imprecise.spaces.reading import snapshot
from imprecise.spaces.statements.statement import Statement
from imprecise.spaces.statements.terms import ONE, ZERO, Term, mixed_conditions, written_sum
from imprecise.spaces.subject import EventLike, GambleLike, Subject
from imprecise.support import explains_keywords


class P(Inline):
    """The probability of an event, or the prevision of a gamble, to be compared in a statement.

    Compare it by `>=`, `<=` or `==` with a number or another `P`, or call `between`. Terms with the same condition may
    be added, subtracted and multiplied by numbers. It has no value of its own: to get a number, ask a model for its
    `lower`, `upper` or `bounds`.

    Parameters
    ----------
    x : event-like or gamble-like
        An event is a set of outcomes, one label that is no number, or an expression in variables. A gamble is a list
        of payoffs in the order of the space, a dict by outcome, or a numeric variable.
    given : event-like, optional
        The event that it is conditional on. A bet on `x` is called off if that fails.

    Raises
    ------
    InputError
        For `P(A | B)`, which could mean "given" or "or", and for a function, which needs `Space.event` or
        `Space.gamble` first. A strict or chained comparison, and a product of two terms, are refused too.

    See Also
    --------
    LowerPrevision : The model of some statements, which may be conditional.
    CredalSet.from_statements : The pmfs that satisfy some statements.

    Examples
    --------
    >>> P("rain") >= "1/3"
    P(rain) >= 1/3
    >>> P({"a", "b"}) >= 2 * P("c")
    P({a, b}) >= 2 P(c)
    >>> P("a", given={"a", "b"}) == 0.25
    P(a | {a, b}) == 1/4
    """

    __array_ufunc__ = None  # numpy scalars then leave the arithmetic to this class
    __hash__ = None  # type: ignore[assignment]
    _op_priority = 100.0  # and so do sympy's

    @explains_keywords
    def __init__(self, x: GambleLike, *, given: EventLike | None = None) -> None:
        if isinstance(x, Subject):
            x._check_is_plain_subject()
        self._terms: tuple[Term, ...] = (Term(ONE, snapshot(x), None if given is None else snapshot(given)),)
        self._constant = ZERO
        self._precision = EXACT

    def _changed(self, terms: tuple[Term, ...], constant: Rational, precision: Precision) -> P:
        result = copy.copy(self)
        result._terms, result._constant, result._precision = terms, simplest(constant), max(self._precision, precision)
        return result

    def _scaled(self, factor: Rational, precision: Precision) -> P:
        terms = tuple(term._replace(factor=simplest(term.factor * factor)) for term in self._terms)
        return self._changed(terms, self._constant * factor, precision)

    def __add__(self, other: P | NumberLike) -> P:
        if not isinstance(other, P):
            constant, precision = read_coefficient(other, read_parameter)
            return self._changed(self._terms, self._constant + constant, precision)
        own, theirs = self._terms[0].given, other._terms[0].given
        are_sets = isinstance(own, Set | Event) and isinstance(theirs, Set | Event)
        if (own is None) != (theirs is None) or (are_sets and own != theirs):
            raise mixed_conditions()
        return self._changed(self._terms + other._terms, self._constant + other._constant, other._precision)

    def __mul__(self, other: NumberLike) -> P:
        if isinstance(other, P):
            self._not_linear()
        return self._scaled(*read_coefficient(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> P:
        return self * -1

    def __sub__(self, other: P | NumberLike) -> P:
        return self + -other if isinstance(other, P) else -(-self + other)

    def __rsub__(self, other: NumberLike) -> P:
        return -self + other

    def __truediv__(self, other: NumberLike) -> P:
        if isinstance(other, P):
            self._not_linear()
        divisor, precision = read_coefficient(other)
        if not divisor:
            raise InputError(f"{self} is divided by zero.")
        return self._scaled(1 / divisor, precision)

    def _not_linear(self, other: object = None) -> NoReturn:
        raise InputError("Statements must be linear. For a ratio write P(A) >= 2 * P(B), or P(A, given=B) >= 1/2.")

    __rtruediv__ = __pow__ = __abs__ = _not_linear

    def __or__(self, other: object) -> NoReturn:
        raise InputError("To condition, write P(A, given=B); for a union, P(A.union(B)).")

    def __bool__(self) -> NoReturn:
        raise InputError(f"{self} has no truth value; join events inside P, as in P(A.union(B)) or P(A & B).")

    def _strict(self, other: object) -> NoReturn:
        raise InputError("Credal sets are closed, so a statement cannot be strict; write >=, <= or ==.")

    __lt__ = __gt__ = __ne__ = _strict

    def _compare(self, other: P | NumberLike, is_lower: bool, is_upper: bool) -> Statement:
        if isinstance(other, P):
            return (self - other)._compare(0, is_lower, is_upper)
        bound, precision = read_coefficient(other)
        if self._constant:
            bound = simplest(bound - self._constant)
        lower, upper = bound if is_lower else None, bound if is_upper else None
        return Statement(self._terms, lower, upper, None, max(self._precision, precision), _floats(precision, other))

    def __ge__(self, other: P | NumberLike) -> Statement:
        return self._compare(other, is_lower=True, is_upper=False)

    def __le__(self, other: P | NumberLike) -> Statement:
        return self._compare(other, is_lower=False, is_upper=True)

    def __eq__(self, other: P | NumberLike) -> Statement:  # type: ignore[override]
        return self._compare(other, is_lower=True, is_upper=True)

    def between(self, lower: NumberLike, upper: NumberLike) -> Statement:
        """The statement that the value lies in this closed interval.

        It stands for `lower <= P(A) <= upper`, which is refused since Python would lose one of the bounds.

        Parameters
        ----------
        lower, upper : number or str
            The ends, such as `0.25`, `1/4` or `"25%"`. For a `ParametricModel` they may hold sympy symbols.

        Returns
        -------
        Statement

        Raises
        ------
        InputError
            If `lower` is above `upper`.

        Examples
        --------
        >>> P("a", given={"a", "b"}).between(0.25, "50%")
        1/4 <= P(a | {a, b}) <= 1/2
        """
        (low, low_precision), (high, high_precision) = read_coefficient(lower), read_coefficient(upper)
        precision = max(self._precision, low_precision, high_precision)
        if not (symbolic.is_expression(low) or symbolic.is_expression(high)) and low > high:
            if not precision.agree(low, high):
                advice = precision.advice(low - high, abs(low) + abs(high))
                raise InputError(f"The lower bound {low} of {self} is above its upper bound {high}; swap them.{advice}")
            low = high = high if low_precision.is_computed else low  # they cross by rounding alone, and so they meet
        if self._constant:
            low, high = simplest(low - self._constant), simplest(high - self._constant)
        return Statement(self._terms, low, high, None, precision, _floats(precision, lower, upper))

    def _notation(self) -> Notation:
        total = written_sum(self._terms)
        return markup.join("%s + %s", total, markup.number(self._constant)) if self._constant else total


def _floats(precision: Precision, *bounds: NumberLike) -> tuple[Float, ...]:
    return tuple(value for value in map(as_float, bounds) if value is not None) if precision.from_floats else ()
