"""Events: sets of outcomes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress
from numbers import Number
from typing import Any, NoReturn, cast

from imprecise.arithmetic import symbolic
from imprecise.display import Notation
from imprecise.errors import InputError
from imprecise.inputs import read_each
from imprecise.spaces.gamble import Gamble, Operand, gamble_from_row, read_gamble
from imprecise.spaces.labels import Label
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.reading import flags_from_mask, mask_from_flags, mask_if_event, read_mask
from imprecise.spaces.subject import EventLike, GambleLike, Subject

_CONNECTIVES: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "implies": lambda premise, conclusion: ~premise | conclusion,
    "iff": lambda first, second: ~(first ^ second),
}


class Event(Subject):
    """A set of outcomes, made by `Space.event` or from variables. It equals and hashes as their frozenset.

    `~A` is the complement, `A & B` the intersection, `A ^ B` the event that just one occurs, and `A <= B` asks whether
    A lies in B. `A | B` is their union, except as the very subject of `P` or of a query, where it would read as
    "given"; write `A.union(B)` there. Python's `and`, `or` and `not` are refused.

    In arithmetic it is its indicator, so `A - 0.5` is the bet on A; but between events, `-` takes outcomes away.

    Attributes
    ----------
    space : Space
        All the outcomes, of which it holds some.

    See Also
    --------
    Space.event : Makes one from outcomes.
    Proposition : An event with an expression in named variables.

    Examples
    --------
    >>> X = Space(["be", "jp", "p"])
    >>> A = X.event({"be", "jp"})
    >>> ~A, A & {"jp", "p"}, A ^ {"jp", "p"}, A - "jp"
    ({p}, {jp}, {be, p}, {be})
    >>> A.indicator, A - 0.5
    ((1, 1, 0), (1/2, 1/2, -1/2))
    >>> (A & "p").is_empty, A.union("p").is_sure
    (True, True)
    """

    __slots__ = ("_mask", "_sign", "space")

    _mask: int  # bit j stands for outcome j
    _sign: str  # the `|` or `-` that it was made with, which some places cannot allow

    def __init__(self, space: Outcomes, outcomes: EventLike) -> None:
        self.space, self._mask, self._sign = space, read_mask(space, outcomes), ""

    def _as_mask(self) -> int:
        return self._mask

    def _as_gamble(self) -> Gamble:
        return self.indicator

    def _as_event(self) -> Event:
        """The event with no memory of its spelling."""
        return event_from_mask(self.space, self._mask) if self._sign else self

    @property
    def indicator(self) -> Gamble:
        """The gamble that pays one on the event and zero elsewhere."""
        return gamble_from_row(self.space, flags_of(self))

    @property
    def is_empty(self) -> bool:
        """Whether the event is impossible."""
        return not self._mask

    @property
    def is_sure(self) -> bool:
        """Whether the event holds every outcome."""
        return len(self) == len(self.space)

    def __bool__(self) -> NoReturn:
        raise InputError(
            "An event has no truth value, and `and`, `or` and `not` would lose part of it. Write A & B, A.union(B) "
            "or ~A, and (1 <= x) & (x <= 3) for 1 <= x <= 3. To ask whether it is impossible, write A.is_empty."
        )

    def __iter__(self) -> Iterator[Label]:
        return compress(self.space.outcomes, flags_of(self))

    def __len__(self) -> int:
        return self._mask.bit_count()

    def __contains__(self, outcome: Label) -> bool:
        return outcome in self.space and bool(self._mask >> self.space.index(outcome) & 1)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Event) and self.space == other.space:
            return self._mask == other._mask
        return frozenset(self) == frozenset(other) if isinstance(other, Event | set | frozenset) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def _joined(self, connective: str, other: EventLike, is_reflected: bool = False) -> Event:
        own, theirs = self._mask, read_mask(self.space, other)
        if is_reflected:
            own, theirs = theirs, own
        return event_from_mask(self.space, _CONNECTIVES[connective](own, theirs) & ((1 << len(self.space)) - 1))

    def _spelt_with(self, sign: str) -> Event:
        self._sign = sign
        return self

    def __and__(self, other: EventLike) -> Event:
        return self._joined("and", other)

    def __rand__(self, other: EventLike) -> Event:
        return self._joined("and", other, is_reflected=True)

    def __or__(self, other: EventLike) -> Event:
        return self._joined("or", other)._spelt_with("|")

    def __ror__(self, other: EventLike) -> Event:
        return self._joined("or", other, is_reflected=True)._spelt_with("|")

    def __xor__(self, other: EventLike) -> Event:
        return self._joined("xor", other)

    def __rxor__(self, other: EventLike) -> Event:
        return self._joined("xor", other, is_reflected=True)

    def __invert__(self) -> Event:
        return event_from_mask(self.space, self._mask ^ ((1 << len(self.space)) - 1))

    def union(self, *others: EventLike) -> Event:
        """The event that this one or any of the others occurs.

        Unlike `A | B`, it may be the subject of `P` or of a query.

        Parameters
        ----------
        *others : event-like
            Each is an event on the same space, a set of outcomes, or one label that is no number.

        Returns
        -------
        Event

        Examples
        --------
        >>> Space(["a", "b", "c", "d"]).event("a").union("b", {"a", "d"})
        {a, b, d}
        """
        whole = read_event(self.space, self)
        for other in others:
            whole = whole._joined("or", other)
        return whole

    def implies(self, other: EventLike) -> Event:
        """The material conditional: the event that this one fails or the other occurs.

        To ask whether this event lies in the other, write `A <= B`. For a conditional probability, pass `given=A`.

        Parameters
        ----------
        other : event-like
            An event on the same space, a set of outcomes, or one label that is no number.

        Returns
        -------
        Event

        Examples
        --------
        >>> Space(["a", "b", "c"]).event({"a", "b"}).implies("a")
        {a, c}
        """
        return self._joined("implies", other)

    def iff(self, other: EventLike) -> Event:
        """The event that both occur or neither does.

        To ask whether the two events are equal, write `A == B`.

        Parameters
        ----------
        other : event-like
            An event on the same space, a set of outcomes, or one label that is no number.

        Returns
        -------
        Event

        Examples
        --------
        >>> Space(["a", "b", "c"]).event({"a", "b"}).iff({"b", "c"})
        {b}
        """
        return self._joined("iff", other)

    # In arithmetic an event is its indicator. Only between two events is `-` the difference of sets.

    def _number(self) -> Any:
        """What stands for it in arithmetic."""
        self._check_is_plain_operand()
        return self.indicator

    def _is_amount(self, other: object) -> bool:
        """Whether the other side of a `-` is a number or a gamble."""
        if isinstance(other, str):
            return other not in self.space and any(map(str.isdigit, other[:2]))
        if isinstance(other, Subject):
            return not isinstance(other, Event)
        return isinstance(other, Number) or symbolic.is_expression(other)

    def __sub__(self, other: EventLike | Operand) -> Any:
        if isinstance(other, Number) and not self._has_expression and other in self.space:
            raise InputError(f"{other} is an outcome; write A - {{{other}}} to leave it out, or A.indicator - {other}.")
        if self._is_amount(other):
            return self._number() - other
        removed = read_event(self.space, cast(EventLike, other))
        return (self & ~removed)._spelt_with("-" if isinstance(other, Event) and not removed <= self else "")

    def __rsub__(self, other: EventLike | Operand) -> Any:
        if self._is_amount(other):
            return self._number().__rsub__(other)
        return read_event(self.space, cast(EventLike, other)) & ~self

    def __add__(self, other: Operand) -> Any:
        return self._number() + other

    def __radd__(self, other: Operand) -> Any:
        return self._number().__radd__(other)

    def __mul__(self, other: Operand) -> Any:
        return self._number() * other

    def __rmul__(self, other: Operand) -> Any:
        return self._number().__rmul__(other)

    def __truediv__(self, other: Operand) -> Any:
        return self._number() / other

    def __neg__(self) -> Any:
        return -self._number()

    def _check_is_plain_subject(self) -> None:
        if self._sign == "|":
            raise InputError(
                "Here A | B could mean 'given' or 'or'. To condition, write A, given=B; for 'or', A.union(B)."
            )

    def _check_is_plain_operand(self) -> None:
        if self._sign == "-":
            raise InputError(
                "Between events, A - B is the difference of sets, which may not be meant here. "
                "Write A & ~B for that event, or 1 * A - B for the difference of the indicators."
            )

    def __le__(self, other: EventLike) -> bool:
        return (self & ~read_event(self.space, other)).is_empty

    def __ge__(self, other: EventLike) -> bool:
        return (~self & other).is_empty

    def __lt__(self, other: EventLike) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: EventLike) -> bool:
        return self >= other and not self <= other

    def _notation(self) -> Notation:
        return self.space._describe(flags_of(self))


# What other packages see of an event. These are functions, so that they stay out of users' tab completion.


def event_from_mask(space: Outcomes, mask: int) -> Event:
    """The event that holds outcome j if bit j is set."""
    made = Event.__new__(Event)
    made.space, made._mask, made._sign = space, mask, ""
    return made


def event_from_flags(space: Outcomes, flags: Iterable[object]) -> Event:
    return event_from_mask(space, mask_from_flags(flags))


def mask_of(event: Event) -> int:
    return event._mask


def flags_of(event: Event) -> list[int]:
    """A one for each outcome of the event, and a zero for each other."""
    return flags_from_mask(event._mask, len(event.space))


def read_subject(space: Outcomes, item: GambleLike, assessed: bool = False) -> Event | Gamble:
    """An event or a gamble, whichever was written; see `read_gamble`."""
    item = space._as_expression(item)
    if isinstance(item, Event):
        item._check_is_plain_subject()
        return read_event(space, item)
    mask = mask_if_event(space, item)
    return read_gamble(space, item, assessed, allow_symbols=True) if mask is None else event_from_mask(space, mask)


def read_event(space: Outcomes, item: EventLike) -> Event:
    """Read `item` where only an event can stand. One that has an expression keeps it."""
    item = space._as_expression(item)
    if isinstance(item, Event) and (item._has_expression or item.space is space):
        return item._on(space)._as_event()
    return Event(space, item)


def read_condition(space: Outcomes, item: EventLike) -> Event:
    event = read_event(space, item)
    if event.is_empty:
        if event._has_expression:
            raise InputError(f"Cannot condition on {event}, which is logically impossible.")
        raise InputError("Cannot condition on the empty event; give at least one outcome.")
    return event


def read_partition(space: Outcomes, cells: Iterable[EventLike]) -> list[Event]:
    events, covered = read_each("Cell", partial(read_event, space), cells), read_event(space, set())
    for number, event in enumerate(events, 1):
        if event.is_empty:
            raise InputError(f"Cell {number} is empty; leave it out.")
        if not (shared := event & covered).is_empty:
            raise InputError(f"Cell {number}, {event}, overlaps an earlier cell in {shared}; keep those in one.")
        covered = covered.union(event)
    if not covered.is_sure:
        raise InputError(f"The cells do not cover {~covered}; put every outcome in one.")
    return events
