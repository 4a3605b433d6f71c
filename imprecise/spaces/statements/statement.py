"""Statements: bounds on a linear expression in previsions, and the bets that they stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NoReturn, cast

from imprecise.arithmetic import (
    EXACT,
    Expression,
    Float,
    Precision,
    Rational,
    Rounded,
    exact,
    floats,
    precision_of,
    simplest,
    symbolic,
)
from imprecise.display import Inline, Notation, markup
from imprecise.errors import InputError
from imprecise.inputs import read_each, read_list
from imprecise.spaces.event import Event, read_condition, read_subject
from imprecise.spaces.gamble import Gamble, read_gamble
from imprecise.spaces.outcomes import Outcomes, same_space
from imprecise.spaces.statements.hints import chain_as_between
from imprecise.spaces.statements.terms import ONE, ZERO, Term, content, mixed_conditions, written_sum
from imprecise.spaces.subject import Subject
from imprecise.support import Cached, lazy


class Statement(Cached, Inline, Rounded):
    """A bound on a linear expression in `P`, made by a comparison such as `P("a") >= 1/3`.

    Inside a model it has a `space`, a `gamble` and a `given` event. It has no truth value, and statements are joined by
    putting them in a list.

    Attributes
    ----------
    lower, upper : Rational or None
        The bounds on the prevision of `gamble`. A side that is not bounded has None.
    space : Space or None
        It is None until a model has read the statement.

    See Also
    --------
    P : Writes one.
    LowerPrevision : The model of some statements.

    Examples
    --------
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
        space: Outcomes | None = None,
        precision: Precision = EXACT,
        floats: tuple[Float, ...] = (),
    ) -> None:
        self._terms, self.lower, self.upper, self.space = terms, lower, upper, space
        self._precision = precision
        self._floats = floats  # the bounds as they came, to be judged together with those of the other statements

    @property
    def given(self) -> Event | None:
        """The conditioning event, or None."""
        return cast(Event | None, self._terms[0].given)

    @lazy
    def gamble(self) -> Gamble:
        """The gamble whose prevision is bounded."""
        if self.space is None:
            raise InputError(f"{self} has no space yet; take it from a model's .statements.")
        gambles = []
        for factor, subject, _ in self._terms:
            gamble = read_gamble(self.space, subject)
            gambles.append(gamble if factor is ONE else gamble * factor)
        return sum(gambles[1:], gambles[0])

    @lazy
    def _payoff(self) -> Gamble:
        gamble, price = price_of(self)
        payoff = gamble._bought(price, self.given)
        payoff._precision = self._precision
        return payoff

    def __and__(self, other: object) -> NoReturn:
        advice = ""
        if isinstance(other, Statement) and written_sum(other._terms) == written_sum(self._terms):
            lower, upper = (self.lower, other.upper) if self.upper is None else (other.lower, self.upper)
            advice = "" if None in (lower, upper) else f", or for both write {self._between(lower, upper)}"
        raise InputError(f"Statements do not combine with & or |; list them one by one{advice}.")

    __or__ = __and__

    def __bool__(self) -> NoReturn:
        spelling = chain_as_between() or self._between(self.lower, self.upper)
        raise InputError(
            f"The statement {self} has no truth value, so a chain of comparisons, `and` or `or` would lose a bound. "
            f"Write {spelling}, or list the statements one by one."
        )

    def _between(self, lower: object, upper: object) -> str:
        ends = ", ".join("..." if end is None else str(end) for end in (lower, upper))
        return f"{written_sum(self._terms).text}.between({ends})" if len(self._terms) == 1 else f"(...).between({ends})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Statement):
            return NotImplemented
        if (self.lower, self.upper) != (other.lower, other.upper):
            return False
        expressions = (part for term in self._terms for part in term[1:] if getattr(part, "_has_expression", False))
        space = self.space or other.space or next((cast(Subject, part).space for part in expressions), None)
        if space is None:
            return content(self._terms) == content(other._terms)
        try:
            first, second = on_space(self, space), on_space(other, space)
        except InputError:
            return False
        return first.given == second.given and first.gamble == second.gamble

    def __hash__(self) -> int:
        return hash((self.lower, self.upper))

    def _notation(self) -> Notation:
        lower, upper = self.lower, self.upper
        if lower is not None and upper is not None and lower != upper:
            parts = markup.number(lower), written_sum(self._terms), markup.number(upper)
            return markup.join("%s <= %s <= %s", *parts, latex=r"%s \le %s \le %s")
        bound = upper if lower is None else lower
        left, right = written_sum(self._terms), markup.number(bound or ZERO)
        gains = [term for term in self._terms if _is_gain(term)]
        losses = [term._replace(factor=-term.factor) for term in self._terms if not _is_gain(term)]
        if not bound and gains and losses:  # P(a) >= P(b) reads better than P(a) - P(b) >= 0
            left, right = written_sum(gains), written_sum(losses)
        if lower is not None and upper is not None:
            return markup.join("%s == %s", left, right, latex="%s = %s")
        if upper is None:
            return markup.join("%s >= %s", left, right, latex=r"%s \ge %s")
        return markup.join("%s <= %s", left, right, latex=r"%s \le %s")


def _is_gain(term: Term) -> bool:
    return bool(term.factor) and not markup.is_negative(term.factor)


# What other packages see of a statement. These are functions, so that they stay out of users' tab completion.


def event_bounded_by(statement: Statement) -> Event | None:
    """The event whose probability a statement on a space bounds, if it is of that simple kind."""
    (factor, subject, _), *others = statement._terms
    return subject if isinstance(subject, Event) and factor == 1 and not others else None


def event_bound(
    event: Event, lower: Rational | None, upper: Rational | None, precision: Precision = EXACT
) -> Statement:
    """Bounds on the probability of an event, where both have been read already."""
    return Statement((Term(ONE, event, None),), lower, upper, event.space, precision)


def accepted(gamble: Gamble) -> Statement:
    """The statement that a numeric gamble is acceptable."""
    return Statement((Term(ONE, gamble, None),), ZERO, None, gamble.space, gamble._precision)


def on_space(statement: Statement, space: Outcomes) -> Statement:
    """The statement, with its events and gambles read on a space."""
    if statement.space is not None and statement.space not in space._relatives:
        same_space(space, statement)
        return statement
    terms = [
        Term(factor, read_subject(space, subject, True), None if given is None else read_condition(space, given))
        for factor, subject, given in statement._terms
    ]
    given = terms[0].given
    if any(term.given != given for term in terms[1:]):
        raise mixed_conditions()
    if isinstance(given, Event) and given.is_sure:
        terms = [term._replace(given=None) for term in terms]
    precision = precision_of(statement, *(term.subject for term in terms))
    return Statement(tuple(terms), statement.lower, statement.upper, space, precision, statement._floats)


def restated(statement: Statement, space: Outcomes, move: Callable[[Subject], Subject]) -> Statement:
    """A statement that has been read, with each of its events and gambles moved to another space."""
    given = None if statement.given is None else move(statement.given)
    terms = tuple(Term(factor, move(cast(Subject, subject)), given) for factor, subject, _ in statement._terms)
    return Statement(terms, statement.lower, statement.upper, space, statement._precision)


def parts_of(statement: Statement) -> list[Subject]:
    """The events and gambles in a statement that has been read."""
    return [cast(Subject, part) for term in statement._terms for part in term[1:] if part is not None]


def terms_of(statement: Statement) -> tuple[Term, ...]:
    return statement._terms


def with_bounds(statement: Statement, lower: Rational | None, upper: Rational | None) -> Statement:
    return Statement(statement._terms, lower, upper, statement.space, statement._precision)


def with_precision(statement: Statement, precision: Precision) -> Statement:
    return Statement(statement._terms, statement.lower, statement.upper, statement.space, precision)


def bets_of(statement: Statement) -> list[Statement]:
    """The statement as one or two one-sided ones, each of which accepts a bet."""
    if statement.lower is None or statement.upper is None:
        return [statement]
    return [with_bounds(statement, statement.lower, None), with_bounds(statement, None, statement.upper)]


def price_of(bet: Statement) -> tuple[Gamble, Rational]:
    """A one-sided statement as a gamble with its buying price: to sell f is to buy -f."""
    if bet.lower is not None:
        return bet.gamble, bet.lower
    assert bet.upper is not None
    return -bet.gamble, -bet.upper


def payoff_of(bet: Statement) -> Gamble:
    """What a one-sided statement accepts: the gamble less its price, called off outside the condition."""
    return bet._payoff


def expressions_in(statement: Statement) -> list[Expression]:
    """The numbers that hold symbols, in a statement that has been read."""
    numbers: list[object] = [statement.lower, statement.upper]
    for factor, subject, _ in statement._terms:
        numbers.append(factor)
        if isinstance(subject, Gamble) and subject._has_symbols:
            numbers += dict.fromkeys(subject.values())
    return [x for x in numbers if x is not None and type(x) is not Rational and symbolic.has_free_symbols(x)]


def substituted(statement: Statement, values: Mapping[Expression, Expression], precision: Precision) -> Statement:
    """The statement with numbers, which are known to some precision, in the place of its symbols."""

    def number(value: Rational) -> Rational:
        return simplest(value.xreplace(values)) if symbolic.is_expression(value) else value

    if not expressions_in(statement):
        return statement
    terms = tuple(
        Term(number(factor), subject._substituted(number) if isinstance(subject, Gamble) else subject, given)
        for factor, subject, given in statement._terms
    )
    lower, upper = (None if bound is None else number(bound) for bound in (statement.lower, statement.upper))
    return Statement(terms, lower, upper, statement.space, max(statement._precision, precision))


def read_statements(
    space: Outcomes, statements: Statement | Iterable[Statement], allow_symbols: bool = False
) -> tuple[Statement, ...]:
    """Read statements on a space. Their floats are judged together, as those of a vector are."""

    def read_one(statement: object) -> Statement:
        if not isinstance(statement, Statement):
            raise InputError(f"{statement!r:.80} is not a statement; write one like P(A) >= 1/3.")
        read = on_space(statement, space)
        if not allow_symbols and expressions_in(read):
            raise InputError(f"{read} holds symbols; substitute numbers, or use ParametricModel(X, statements).")
        return read

    listed = [statements] if isinstance(statements, Statement) else read_list(statements, "statements")
    read = read_each("Statement", read_one, listed)
    if not precision_of(*read).is_computed or allow_symbols:
        return tuple(read)
    bounds = [bound for statement in read for bound in statement._floats]
    if not precision_of(*(statement.gamble for statement in read)).is_computed:
        for residue in floats.residue_among(bounds):
            raise floats.residue_error(residue)
    if all(map(floats.short_reading, bounds)):
        return tuple(read)
    return tuple(_among_computed(statement) if statement._floats else statement for statement in read)


def _among_computed(statement: Statement) -> Statement:
    """A statement with its bounds read again, now that it is known to stand beside computed floats."""
    readings, precision = {}, statement._precision
    for bound in statement._floats:
        reading, own = floats.read_among_computed(bound)
        # A probability computed as one minus the rest can come out just below zero.
        is_zero = bound < 0 and floats.is_residue(bound) and statement.gamble._range()[0] >= 0
        readings[exact(bound)], precision = ZERO if is_zero else Rational(*reading), max(precision, own)
    lower, upper = (None if end is None else readings.get(end, end) for end in (statement.lower, statement.upper))
    return Statement(statement._terms, lower, upper, statement.space, precision)
