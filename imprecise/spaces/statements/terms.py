"""The terms of a statement, such as 2 P(A | B): how they compare, and how they are shown."""

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import NamedTuple

from imprecise.arithmetic import Rational, exact
from imprecise.display import Notation, markup
from imprecise.errors import InputError
from imprecise.inputs import is_series, read_list, read_pairs
from imprecise.spaces.event import Event
from imprecise.spaces.gamble import Gamble
from imprecise.spaces.subject import EventLike, GambleLike, Subject

ZERO, ONE = Rational(0), Rational(1)
PREVISION = Notation("P", "P")


class Term(NamedTuple):
    """A factor times a prevision. Its parts stay as they were written until the statement is read on a space."""

    factor: Rational
    subject: GambleLike
    given: EventLike | None


def mixed_conditions() -> InputError:
    return InputError("A statement that mixes conditioning events is not linear; give each P the same given=.")


def content(terms: Iterable[Term]) -> dict[Hashable, Rational]:
    """What terms say before they have a space, whatever their order and their spelling."""
    factors: dict[Hashable, Rational] = {}
    for factor, subject, given in terms:
        key = _content(subject, is_event=False), None if given is None else _content(given, is_event=True)
        factors[key] = factors.get(key, ZERO) + factor
    return factors


def _content(subject: GambleLike, is_event: bool) -> Hashable:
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


def describe(subject: GambleLike) -> Notation:
    """An event or a gamble, read or as written."""
    if isinstance(subject, Subject) and (subject.space.names or not isinstance(subject, Event)):
        return subject._notation()
    if isinstance(subject, Event | Set):
        outcomes = list(subject) if isinstance(subject, Event) else sorted(subject, key=markup.label)
        return markup.name(outcomes[0]) if len(outcomes) == 1 else markup.event(outcomes, width=72)
    return markup.name(dict(read_pairs(subject)) if is_series(subject) else subject)


def prevision(subject: GambleLike, given: EventLike | None = None, symbol: Notation = PREVISION) -> Notation:
    if given is None:
        return markup.join("%s(%s)", symbol, describe(subject))
    return markup.join("%s(%s | %s)", symbol, describe(subject), describe(given), latex=r"%s(%s \mid %s)")


def written_sum(terms: Iterable[Term]) -> Notation:
    return markup.combination((factor, prevision(subject, given)) for factor, subject, given in terms)
