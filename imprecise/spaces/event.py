"""Events: sets of outcomes."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress
from typing import NoReturn

from imprecise.display import Notation, markup
from imprecise.errors import InputError
from imprecise.spaces.gamble import Gamble, gamble_from_row, read_gamble
from imprecise.spaces.inputs import EventLike, GambleLike, Subject
from imprecise.spaces.labels import Label
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.reading import flags_from_mask, mask_from_flags, mask_if_event, read_each, read_mask


class Event(Subject):
    """A set of outcomes, made by `Space.event`. It equals and hashes as their frozenset.

    >>> X = Space(["be", "jp", "p"])
    >>> A = X.event({"be", "jp"})
    >>> ~A, A & {"jp", "p"}, A.union("p"), A.indicator
    ({p}, {jp}, {be, jp, p}, (1, 1, 0))
    >>> (A & "p").is_empty, A.union("p").is_sure
    (True, True)
    """

    __slots__ = ("_mask", "space")

    _mask: int  # bit j stands for outcome j

    def __init__(self, space: Outcomes, outcomes: EventLike) -> None:
        self.space, self._mask = space, read_mask(space, outcomes)

    def _as_mask(self) -> int:
        return self._mask

    def _as_values(self) -> None:
        return None

    @property
    def indicator(self) -> Gamble:
        """The gamble that pays one on the event and zero elsewhere."""
        return gamble_from_row(self.space, flags_of(self))

    @property
    def is_empty(self) -> bool:
        """Whether it is the impossible event."""
        return not self._mask

    @property
    def is_sure(self) -> bool:
        """Whether it holds every outcome."""
        return len(self) == len(self.space)

    def __bool__(self) -> NoReturn:
        raise InputError(
            "An event has no truth value, and `and`, `or` and `not` would lose part of it. "
            "Write A & B, A.union(B) or ~A; to ask whether it is impossible, A.is_empty."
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

    def __and__(self, other: EventLike) -> "Event":
        return event_from_mask(self.space, self._mask & read_mask(self.space, other))

    __rand__ = __and__

    def __invert__(self) -> "Event":
        return event_from_mask(self.space, self._mask ^ ((1 << len(self.space)) - 1))

    def __sub__(self, other: EventLike) -> "Event":
        return event_from_mask(self.space, self._mask & ~read_mask(self.space, other))

    def __rsub__(self, other: EventLike) -> "Event":
        return ~self & other

    def union(self, *others: EventLike) -> "Event":
        """The event that this one or any of the others occurs."""
        mask = self._mask
        for other in others:
            mask |= read_mask(self.space, other)
        return event_from_mask(self.space, mask)

    def __or__(self, other: object) -> NoReturn:
        raise InputError("A | B could mean 'given' or 'or'; write given=B, or A.union(B).")

    __ror__ = __or__

    def __le__(self, other: EventLike) -> bool:
        return (self - other).is_empty

    def __ge__(self, other: EventLike) -> bool:
        return (~self & other).is_empty

    def __lt__(self, other: EventLike) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: EventLike) -> bool:
        return self >= other and not self <= other

    def _notation(self) -> Notation:
        return markup.event(self)


# What other packages see of an event. These are functions, so that they stay out of users' tab completion.


def event_from_mask(space: Outcomes, mask: int) -> Event:
    """The event that holds outcome j if bit j is set."""
    made = Event.__new__(Event)
    made.space, made._mask = space, mask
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
    mask = mask_if_event(space, item)
    return read_gamble(space, item, assessed) if mask is None else event_from_mask(space, mask)


def read_condition(space: Outcomes, item: EventLike) -> Event:
    event = Event(space, item)
    if event.is_empty:
        raise InputError("Cannot condition on the empty event; give at least one outcome.")
    return event


def read_partition(space: Outcomes, cells: Iterable[EventLike]) -> list[Event]:
    events, covered = read_each("Cell", partial(Event, space), cells), event_from_mask(space, 0)
    for number, event in enumerate(events, 1):
        if event.is_empty:
            raise InputError(f"Cell {number} is empty; leave it out.")
        if not (shared := event & covered).is_empty:
            raise InputError(f"Cell {number}, {event}, overlaps an earlier cell in {shared}; keep those in one.")
        covered = covered.union(event)
    if not covered.is_sure:
        raise InputError(f"The cells do not cover {~covered}; put every outcome in one.")
    return events
