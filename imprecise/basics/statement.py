"""Statements about probabilities and previsions, written with `P`."""

import copy
import math
from collections.abc import Hashable, Iterable, Mapping, Set
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.keywords import explains_keywords
from imprecise.basics.reading import as_gamble, read_condition, read_subject, same_space, snapshot
from imprecise.basics.tables import is_series, read_list, read_pairs
from imprecise.display import markup
from imprecise.display.markup import Formula, Inline, join
from imprecise.errors import InputError
from imprecise.floats import Float
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.rows import masked
from imprecise.numerals import as_float
from imprecise.precision import EXACT, Precision
from imprecise.rational import Rational, exact, read_number, read_parameter

if TYPE_CHECKING:
    from imprecise.basics.space import Space

ZERO, ONE = Rational(0), Rational(1)


class Term(NamedTuple):
    factor: Rational
    subject: Any
    given: Any


def _floats(*bounds: object) -> tuple[Float, ...]:
    return tuple(value for value in map(as_float, bounds) if value is not None)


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

    @explains_keywords
    def __init__(self, x: Any, *, given: Any = None) -> None:
        self._terms: tuple[Term, ...] = (Term(ONE, snapshot(x), None if given is None else snapshot(given)),)
        self._constant = ZERO
        self._precision = EXACT

    def _changed(self, terms: tuple[Term, ...], constant: Rational, precision: Precision) -> "P":
        result = copy.copy(self)
        result._terms, result._constant, result._precision = terms, constant, max(self._precision, precision)
        return result

    def __add__(self, other: Any) -> "P":
        if not isinstance(other, P):
            constant, precision = read_parameter(other)
            return self._changed(self._terms, self._constant + constant, precision)
        givens = [self._terms[0].given, other._terms[0].given]
        sets = [frozenset(given) for given in givens if isinstance(given, Set | Event)]
        if (givens[0] is None) != (givens[1] is None) or len(set(sets)) > 1:
            raise _mixed_conditions()
        return self._changed(self._terms + other._terms, self._constant + other._constant, other._precision)

    def _scaled(self, factor: Rational, precision: Precision) -> "P":
        terms = tuple(term._replace(factor=term.factor * factor) for term in self._terms)
        return self._changed(terms, self._constant * factor, precision)

    def __mul__(self, other: Any) -> "P":
        if isinstance(other, P):
            self._not_linear()
        return self._scaled(*read_number(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "P":
        return self * -1

    def __sub__(self, other: Any) -> "P":
        return self + -other if isinstance(other, P) else -(-self + other)

    def __rsub__(self, other: Any) -> "P":
        return -self + other

    def __truediv__(self, other: Any) -> "P":
        if isinstance(other, P):
            self._not_linear()
        divisor, precision = read_number(other)
        if not divisor:
            raise InputError(f"{self} is divided by zero.")
        return self._scaled(1 / divisor, precision)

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
        bound, precision = read_number(other)
        if self._constant:
            bound -= self._constant
        precision = max(self._precision, precision)
        return Statement(
            self._terms, bound if lower else None, bound if upper else None, None, precision, _floats(other)
        )

    def __ge__(self, other: Any) -> "Statement":
        return self._compare(other, True, False)

    def __le__(self, other: Any) -> "Statement":
        return self._compare(other, False, True)

    def __eq__(self, other: Any) -> "Statement":  # type: ignore[override]
        return self._compare(other, True, True)

    def between(self, lower: Any, upper: Any) -> "Statement":
        """The statement that the value lies in this closed interval."""
        (low, low_precision), (high, high_precision) = read_number(lower), read_number(upper)
        precision = max(self._precision, low_precision, high_precision)
        if low > high and not precision.agree(low, high):
            raise InputError(f"The lower bound {low} of {self} is above its upper bound {high}; swap them.")
        low, high = sorted([low - self._constant, high - self._constant])
        return Statement(self._terms, low, high, None, precision, _floats(lower, upper))

    def __bool__(self) -> NoReturn:
        raise InputError(f"{self} has no truth value; join events inside P, as in P(A.union(B)) or P(A & B).")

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
        self,
        terms: tuple[Term, ...],
        lower: Rational | None,
        upper: Rational | None,
        space: "Space | None" = None,
        precision: Precision = EXACT,
        floats: tuple[Float, ...] = (),
    ) -> None:
        self._terms, self.lower, self.upper, self.space = terms, lower, upper, space
        self._precision = precision
        self._floats = (
            floats  # the bounds as they came, which a model judges together with those of its other statements
        )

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
        if terms[0].given is not None and terms[0].given.is_sure:
            terms = tuple(term._replace(given=None) for term in terms)
        precision = max([self._precision, *(t.subject._precision for t in terms if isinstance(t.subject, Gamble))])
        return Statement(terms, self.lower, self.upper, space, precision, self._floats)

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
        return Statement(self._terms, lower, upper, self.space, self._precision)

    def _known_to(self, precision: Precision) -> "Statement":
        return Statement(self._terms, self.lower, self.upper, self.space, precision)

    def _loosened(self, error: Fraction) -> "Statement":
        """With each bound moved outwards by as much as a relative error in the numbers can account for."""
        if not error:
            return self
        lower = None if self.lower is None else self.lower - error * self.gamble._size_at(self.lower)
        upper = None if self.upper is None else self.upper + error * self.gamble._size_at(self.upper)
        return self._bounded(lower, upper)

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
        return Gamble._of(gamble.space, row, scale, self._precision)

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
            return self._content() == other._content()
        try:
            first, second = self._on(space), other._on(space)
        except InputError:
            return False
        return all(getattr(first, part) == getattr(second, part) for part in ("lower", "upper", "given", "gamble"))

    def _content(self) -> tuple[object, ...]:
        """What a statement says before it has a space, whatever the order and the spelling of its terms."""
        factors: dict[Hashable, Rational] = {}
        for factor, subject, given in self._terms:
            key = _content(subject), None if given is None else _content(given, is_event=True)
            factors[key] = factors.get(key, ZERO) + factor
        return factors, self.lower, self.upper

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


def _content(subject: Any, is_event: bool = False) -> Hashable:
    if isinstance(subject, Event | Set):
        return "event", frozenset(subject)
    if isinstance(subject, Gamble | Mapping) or is_series(subject):
        return "by label", frozenset((label, exact(x)) for label, x in read_pairs(subject) if exact(x))
    if isinstance(subject, str | bytes | tuple) or not isinstance(subject, Iterable):
        return "event", frozenset([subject])
    listed = read_list(subject, "values")
    if is_event and not all(isinstance(flag, bool) for flag in listed):
        return "event", frozenset(listed)
    return "by position", tuple(map(exact, listed))


def event_bound(
    event: Event, lower: Rational | None, upper: Rational | None, precision: Precision = EXACT
) -> Statement:
    """Bounds on the probability of an event, where both have been read already."""
    return Statement((Term(ONE, event, None),), lower, upper, event.space, precision)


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
