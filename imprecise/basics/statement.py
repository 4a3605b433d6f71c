"""Statements about probabilities and previsions, written with `P`."""

import copy
import math
from collections.abc import Set
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.reading import as_gamble, is_series, read_condition, read_subject, same_space, snapshot
from imprecise.display import markup
from imprecise.display.markup import Formula, Inline, join
from imprecise.errors import InputError
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.rows import masked
from imprecise.rational import Rational, exact, read_bound

if TYPE_CHECKING:
    from imprecise.basics.space import Space

ONE = Rational(1)


class Term(NamedTuple):
    factor: Rational
    subject: Any
    given: Any


def _mixed_conditions() -> InputError:
    return InputError("A statement that mixes conditioning events is not linear; give each P the same given=.")


class P(Inline):
    """The probability of an event, or the prevision of a gamble, to be compared in a statement.

    >>> P("rain") >= "1/3"
    P(rain) >= 1/3
    >>> P({"a", "b"}) >= 2 * P("c")
    P({a, b}) >= 2 P(c)
    >>> P("a", given={"a", "b"}).between(0.25, 0.5)
    1/4 <= P(a | {a, b}) <= 1/2
    """

    __array_ufunc__ = None
    __hash__ = None  # type: ignore[assignment]
    _op_priority = 100.0

    def __init__(self, x: Any, given: Any = None) -> None:
        self._terms: tuple[Term, ...] = (Term(ONE, snapshot(x), None if given is None else snapshot(given)),)
        self._constant = Rational(0)

    def _changed(self, terms: tuple[Term, ...], constant: Rational) -> "P":
        result = copy.copy(self)
        result._terms, result._constant = terms, constant
        return result

    def __add__(self, other: Any) -> "P":
        if not isinstance(other, P):
            return self._changed(self._terms, self._constant + read_bound(other))
        givens = [self._terms[0].given, other._terms[0].given]
        sets = [frozenset(given) for given in givens if isinstance(given, Set | Event)]
        if (givens[0] is None) != (givens[1] is None) or len(set(sets)) > 1:
            raise _mixed_conditions()
        return self._changed(self._terms + other._terms, self._constant + other._constant)

    def __mul__(self, other: Any) -> "P":
        if isinstance(other, P):
            self._not_linear()
        factor = exact(other)
        return self._changed(tuple(t._replace(factor=t.factor * factor) for t in self._terms), self._constant * factor)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "P":
        return self * -1

    def __sub__(self, other: Any) -> "P":
        return self + -(other if isinstance(other, P) else read_bound(other))

    def __rsub__(self, other: Any) -> "P":
        return -self + other

    def __truediv__(self, other: Any) -> "P":
        if isinstance(other, P):
            self._not_linear()
        if not exact(other):
            raise InputError(f"{self} is divided by zero.")
        return self * (1 / exact(other))

    def _not_linear(self, other: Any = None) -> NoReturn:
        raise InputError("Statements must be linear. For a ratio write P(A) >= 2 * P(B), or P(A, given=B) >= 1/2.")

    __rtruediv__ = __pow__ = __abs__ = _not_linear

    def __or__(self, other: Any) -> NoReturn:
        raise InputError("To condition, write P(A, given=B); for a union, P(A.union(B)).")

    def _strict(self, other: Any) -> NoReturn:
        raise InputError("Credal sets are closed, so a statement cannot be strict; write >=, <= or ==.")

    __lt__ = __gt__ = __ne__ = _strict

    def _compare(self, other: Any, lower: bool, upper: bool) -> "Statement":
        if isinstance(other, P):
            return (self - other)._compare(0, lower, upper)
        bound = read_bound(other) - self._constant if self._constant else read_bound(other)
        return Statement(self._terms, bound if lower else None, bound if upper else None)

    def __ge__(self, other: Any) -> "Statement":
        return self._compare(other, True, False)

    def __le__(self, other: Any) -> "Statement":
        return self._compare(other, False, True)

    def __eq__(self, other: Any) -> "Statement":  # type: ignore[override]
        return self._compare(other, True, True)

    def between(self, lower: Any, upper: Any) -> "Statement":
        """The statement that the value lies in this closed interval."""
        lower, upper = read_bound(lower), read_bound(upper)
        if lower > upper:
            raise InputError(f"The lower bound {lower} of {self} is above its upper bound {upper}; swap them.")
        return Statement(self._terms, lower - self._constant, upper - self._constant)

    def _formula(self) -> Formula:
        total = _sum(self._terms)
        return join("%s + %s", total, markup.number(self._constant)) if self._constant else total


class Statement(Cached, Inline):
    """A bound on a linear expression in `P`. Inside a model it has a `space`, a `gamble` and a `given` event.

    >>> X = Space(["a", "b"])
    >>> statement = LowerPrevision(X, [P("a") >= 2 * P("b")]).statements[0]
    >>> statement.gamble, statement.lower, statement.upper
    ((1, -2), 0, None)
    >>> LowerPrevision(X, [P("a", given="a") >= 1]).statements[0].given
    {a}
    """

    def __init__(
        self, terms: tuple[Term, ...], lower: Rational | None, upper: Rational | None, space: "Space | None" = None
    ) -> None:
        self._terms, self.lower, self.upper, self.space = terms, lower, upper, space

    def _on(self, space: "Space") -> "Statement":
        """This statement, read on a space."""
        if self.space is not None:
            same_space(space, self)
            return self
        terms = tuple(
            Term(factor, read_subject(space, subject, True), None if given is None else read_condition(space, given))
            for factor, subject, given in self._terms
        )
        if any(term.given != terms[0].given for term in terms[1:]):
            raise _mixed_conditions()
        if terms[0].given is not None and not ~terms[0].given:
            terms = tuple(term._replace(given=None) for term in terms)
        return Statement(terms, self.lower, self.upper, space)

    @property
    def given(self) -> Any:
        """The conditioning event, or None."""
        return self._terms[0].given

    @lazy
    def gamble(self) -> Gamble:
        """The gamble whose prevision is bounded."""
        if self.space is None:
            raise InputError(f"{self} has no space yet; take it from a model's .statements.")
        first, *rest = (
            as_gamble(t.subject) if t.factor is ONE else as_gamble(t.subject) * t.factor for t in self._terms
        )
        return sum(rest, first)

    def _bounded(self, lower: Rational | None, upper: Rational | None) -> "Statement":
        return Statement(self._terms, lower, upper, self.space)

    def _sides(self) -> list["Statement"]:
        if self.lower is None or self.upper is None:
            return [self]
        return [self._bounded(self.lower, None), self._bounded(None, self.upper)]

    @property
    def _price(self) -> tuple[Gamble, Rational]:
        """A one-sided statement as a gamble with its buying price: to sell f is to buy -f."""
        if self.lower is not None:
            return self.gamble, self.lower
        assert self.upper is not None
        return -self.gamble, -self.upper

    @lazy
    def _payoff(self) -> Gamble:
        """What a one-sided statement accepts: the gamble less its price, called off outside the condition."""
        gamble, price = self._price
        scale = math.lcm(gamble._scale, price.denominator)
        factor, cost = scale // gamble._scale, price.numerator * (scale // price.denominator)
        row = [x * factor - cost for x in gamble._row]
        if self.given is not None:
            row = masked(row, self.given._flags)
        return Gamble._of(gamble.space, row, scale)

    def __and__(self, other: Any) -> NoReturn:
        raise InputError("Statements do not combine with & or |; list them one by one, or write P(A).between(l, u).")

    __or__ = __and__

    def __bool__(self) -> NoReturn:
        raise InputError(
            f"The statement {self} has no truth value, and a chain like 0.2 <= P(A) <= 0.5 would lose a bound. "
            "Write P(A).between(0.2, 0.5), or list the statements one by one."
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Statement):
            return NotImplemented
        space = self.space or other.space
        if space is None:
            return self.to_latex() == other.to_latex()
        try:
            first, second = self._on(space), other._on(space)
        except InputError:
            return False
        return all(getattr(first, part) == getattr(second, part) for part in ("lower", "upper", "given", "gamble"))

    def __hash__(self) -> int:
        return hash((self.lower, self.upper))

    def _formula(self) -> Formula:
        bound = self.upper if self.lower is None else self.lower
        if self.lower is not None and self.upper is not None and self.lower != self.upper:
            parts = markup.number(self.lower), _sum(self._terms), markup.number(self.upper)
            return join("%s <= %s <= %s", *parts, latex=r"%s \le %s \le %s")
        left, right = _sum(self._terms), markup.number(bound)
        gains = tuple(term for term in self._terms if term.factor > 0)
        if not bound and 0 < len(gains) < len(self._terms):
            losses = tuple(term._replace(factor=-term.factor) for term in self._terms if term.factor <= 0)
            left, right = _sum(gains), _sum(losses)
        sign, latex = (">=", r"\ge") if self.upper is None else ("<=", r"\le") if self.lower is None else ("==", "=")
        return join(f"%s {sign} %s", left, right, latex=f"%s {latex} %s")


def event_bound(event: Event, lower: Rational | None, upper: Rational | None) -> Statement:
    """Bounds on the probability of an event, where both have been read already."""
    return Statement((Term(ONE, event, None),), lower, upper, event.space)


def describe(subject: Any) -> Formula:
    """An event or a gamble, read or as typed."""
    if isinstance(subject, Event | Set):
        outcomes = list(subject) if isinstance(subject, Event) else sorted(subject, key=markup.label)
        return markup.name(outcomes[0]) if len(outcomes) == 1 else markup.event(outcomes, width=72)
    if isinstance(subject, Gamble):
        return subject._formula()
    return markup.name(dict(zip(subject.index, subject.tolist(), strict=True)) if is_series(subject) else subject)


def prevision(subject: Any, given: Any = None, symbol: Formula = Formula("P", "P")) -> Formula:  # noqa: B008
    if given is None:
        return join("%s(%s)", symbol, describe(subject))
    return join("%s(%s | %s)", symbol, describe(subject), describe(given), latex=r"%s(%s \mid %s)")


def _sum(terms: tuple[Term, ...]) -> Formula:
    return markup.combination((Fraction(factor), prevision(subject, given)) for factor, subject, given in terms)
