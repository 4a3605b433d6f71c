"""Labels, numbers and statements as JSON."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any, Union, cast

from imprecise.arithmetic import EXACT, MAX_DIGITS, Precision, Rational, exact, formatting, precision_of
from imprecise.core import Space
from imprecise.errors import InputError, TooLargeError
from imprecise.spaces import ONE, Event, Gamble, GambleLike, Label, Statement, Term, terms_of

Json = Union[None, bool, int, float, str, Sequence["Json"], Mapping[str, "Json"]]  # noqa: UP007
Record = dict[str, Json]

_TEXT_LABELS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "float": (float, repr, float),
    "fraction": (Fraction, formatting.text, lambda text: Fraction(exact(text))),
    "rational": (Rational, formatting.text, exact),
    "decimal": (Decimal, str, Decimal),
    "date": (date, date.isoformat, date.fromisoformat),
    "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
}


def write_label(label: Label) -> Json:
    if label is None or type(label) in (str, int, bool):
        return cast(Json, label)
    if type(label) is tuple:
        return list(map(write_label, label))
    if type(label) is frozenset:
        return {"set": sorted(map(write_label, label), key=repr)}
    for tag, (kind, write, _) in _TEXT_LABELS.items():
        if type(label) is kind:
            return {tag: write(label)}
    raise InputError(f"The label {label!r} is a {type(label).__name__}, which a file cannot hold; use text or numbers.")


def read_label(item: Json) -> Label:
    if isinstance(item, list):
        return tuple(map(read_label, item))
    if isinstance(item, dict):
        ((tag, content),) = item.items()
        return frozenset(map(read_label, listed(content))) if tag == "set" else _TEXT_LABELS[tag][2](content)
    return item


def listed(item: Json) -> list[Any]:
    if not isinstance(item, list):
        raise InputError(f"Expected a list, not {item!r:.80}.")
    return item


def fields(record: Json, required: Iterable[str], optional: Iterable[str] = ()) -> list[Any]:
    """The named values of a JSON object. A misspelt name is an error, since ignoring it could lose a bound."""
    if not isinstance(record, dict):
        raise InputError(f"Expected an object with {', '.join(required)}, not {record!r:.80}.")
    names = [*required, *optional]
    for problem, culprits in (
        ("is not known", record.keys() - set(names)),
        ("is missing", set(required) - record.keys()),
    ):
        if culprits:
            raise InputError(f"The field {min(culprits)!r} {problem}; expected {', '.join(names)}.")
    return list(map(record.get, names))


def write_number(value: Fraction | int) -> str:
    text = formatting.text(exact(value))
    if max(map(len, text.split("/"))) >= MAX_DIGITS:
        raise TooLargeError(f"A number has over {MAX_DIGITS:,} digits, and could not be loaded again.")
    return text


def write_numbers(values: Iterable[Fraction | int]) -> list[str]:
    return list(map(write_number, values))


def write_event(event: Iterable[Label]) -> list[Json]:
    return list(map(write_label, event))


def read_event(space: Space, labels: Json) -> Event:
    return space.event(set(map(read_label, listed(labels))))


def write_pairs(pairs: Iterable[tuple[Event, Rational]]) -> list[Json]:
    return [[write_event(event), write_number(number)] for event, number in pairs]


def read_pairs(space: Space, pairs: Json) -> list[tuple[Event, Json]]:
    return [(read_event(space, labels), number) for labels, number in map(listed, listed(pairs))]


def read_precision(item: Json) -> Precision:
    if item is not None and not 0 <= exact(item) < 1:
        raise InputError(f"The precision {item!r} is no relative error; it must lie between 0 and 1.")
    return EXACT if item is None else Precision(Fraction(exact(item)))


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
        written: Record = {} if factor == 1 else {"factor": write_number(factor)}
        if isinstance(subject, Event):
            written["event"] = write_event(subject)
        else:
            written["gamble"] = write_numbers(cast(Gamble, subject))
        return written

    record: Record = {"terms": [term(*parts) for parts in terms_of(statement)]}
    if statement.given is not None:
        record["given"] = write_event(statement.given)
    bounds = {"lower": statement.lower, "upper": statement.upper}
    record.update({side: write_number(bound) for side, bound in bounds.items() if bound is not None})
    return record


def read_statement(space: Space, record: Json) -> Statement:
    items, labels, precision, *bounds = fields(record, ["terms"], ["given", "precision", "lower", "upper"])
    given, terms = None if labels is None else read_event(space, labels), []
    for item in listed(items):
        factor, event, gamble = fields(item, [], ["factor", "event", "gamble"])
        if (event is None) == (gamble is None):
            raise InputError("A term needs either an event or a gamble.")
        subject = space.gamble(listed(gamble)) if event is None else read_event(space, event)
        terms.append(Term(ONE if factor is None else exact(factor), subject, given))
    if not terms or bounds == [None, None]:
        raise InputError("A statement needs a term and a bound.")
    lower, upper = (None if bound is None else exact(bound) for bound in bounds)
    return Statement(tuple(terms), lower, upper, None, read_precision(precision))
