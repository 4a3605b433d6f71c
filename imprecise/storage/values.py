"""Numbers, events, gambles and statements as JSON."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, cast

from imprecise.arithmetic import MAX_DIGITS, Rational, exact, formatting, precision_of, read_coefficient, symbolic
from imprecise.core import Space
from imprecise.errors import InputError, TooLargeError
from imprecise.spaces import Event, Gamble, GambleLike, Label, Subject
from imprecise.spaces.logic import Assignments, ExpressionGamble, function_of, has_expressions
from imprecise.spaces.statements import ONE, Statement, Term, terms_of
from imprecise.storage.formulas import read_formula, read_truth, write_formula
from imprecise.storage.labels import Json, Record, fields, listed, read_label, read_precision, write_label


def write_number(value: Fraction | int) -> str:
    text = formatting.text(exact(value))
    if max(map(len, text.split("/"))) >= MAX_DIGITS:
        raise TooLargeError(f"A number has over {MAX_DIGITS:,} digits, and could not be loaded again.")
    return text


def _write_coefficient(value: Fraction) -> Json:
    return write_number(value) if not symbolic.has_free_symbols(value) else write_label(cast(Label, value))


def _read_coefficient(item: Json) -> Any:
    return read_coefficient(read_label(item) if isinstance(item, dict) else item)[0]


def write_numbers(values: Iterable[Fraction | int]) -> list[str]:
    return list(map(write_number, values))


def _as_expression(subject: Subject) -> Record:
    return {"formula": write_formula(function_of(cast(Assignments, subject.space), subject))}


def write_gamble(gamble: Gamble) -> Json:
    return _as_expression(gamble) if has_expressions([gamble]) else list(map(_write_coefficient, gamble))


def read_gamble(space: Space, values: Json) -> Gamble:
    if isinstance(values, dict):
        return ExpressionGamble(cast(Assignments, space), read_formula(space, *fields(values, ["formula"])))
    return space.gamble([_read_coefficient(x) if isinstance(x, dict) else x for x in listed(values)])


def write_event(event: Event) -> Json:
    return _as_expression(event) if has_expressions([event]) else list(map(write_label, event))


def read_event(space: Space, labels: Json) -> Event:
    if isinstance(labels, dict):
        return read_truth(space, *fields(labels, ["formula"]))
    return space.event(set(map(read_label, listed(labels))))


def write_pairs(pairs: Iterable[tuple[Event, Rational]]) -> list[Json]:
    return [[write_event(event), write_number(number)] for event, number in pairs]


def write_statements(statements: Sequence[Statement]) -> list[Record]:
    """Where some were made with computed floats, all that were made with floats say how well they are known."""
    records = list(map(_write_statement, statements))
    if precision_of(*statements).is_computed:
        for record, statement in zip(records, statements, strict=True):
            if precision_of(statement).from_floats:
                record["precision"] = write_number(precision_of(statement).error)
    return records


def _write_statement(statement: Statement) -> Record:
    def term(factor: Rational, subject: GambleLike, _: object) -> Record:
        written: Record = {} if factor == 1 else {"factor": _write_coefficient(factor)}
        if isinstance(subject, Event):
            written["event"] = write_event(subject)
        else:
            written["gamble"] = write_gamble(cast(Gamble, subject))
        return written

    record: Record = {"terms": [term(*parts) for parts in terms_of(statement)]}
    if statement.given is not None:
        record["given"] = write_event(statement.given)
    bounds = {"lower": statement.lower, "upper": statement.upper}
    record.update({side: _write_coefficient(bound) for side, bound in bounds.items() if bound is not None})
    return record


def read_statement(space: Space, record: Json) -> Statement:
    items, labels, precision, *bounds = fields(record, ["terms"], ["given", "precision", "lower", "upper"])
    given, terms = None if labels is None else read_event(space, labels), []
    for item in listed(items):
        factor, event, gamble = fields(item, [], ["factor", "event", "gamble"])
        if (event is None) == (gamble is None):
            raise InputError("A term needs either an event or a gamble.")
        subject = read_gamble(space, gamble) if event is None else read_event(space, event)
        terms.append(Term(ONE if factor is None else _read_coefficient(factor), subject, given))
    if not terms or bounds == [None, None]:
        raise InputError("A statement needs a term and a bound.")
    lower, upper = (None if bound is None else _read_coefficient(bound) for bound in bounds)
    return Statement(tuple(terms), lower, upper, None, read_precision(precision))
