"""Numbers attached to events."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal

from imprecise.arithmetic import Rational
from imprecise.display import Block, Reported, Table
from imprecise.errors import InputError
from imprecise.geometry.linear import Row
from imprecise.inputs import read_choice, read_list
from imprecise.spaces.event import Event, event_from_mask
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.reading import read_mask
from imprecise.spaces.subject import EventLike
from imprecise.support import Cached, check_subsets, lazy

EventOrder = Literal["binary", "size"]
ORDERS: tuple[EventOrder, ...] = ("binary", "size")


def reading_order(masks: Sequence[int], size: int) -> list[int]:
    """The positions of the masks: small sets first, and then as a dictionary would list them."""

    def earliness(position: int) -> tuple[int, str]:
        # With the first outcome as the first digit, a set that a dictionary lists earlier has the greater text.
        return -masks[position].bit_count(), f"{masks[position]:0{size}b}"[::-1]

    return sorted(range(len(masks)), key=earliness, reverse=True)


def events_in_order(space: Outcomes, order: EventOrder) -> list[int]:
    """The masks of all events."""
    is_binary = read_choice(order, ORDERS, "order") == "binary"
    check_subsets(len(space))
    if is_binary:
        return list(range(2 ** len(space)))
    bits = [1 << place for place in range(len(space))]
    return [sum(chosen) for count in range(len(bits) + 1) for chosen in combinations(bits, count)]


def read_event_vector(space: Outcomes, values: object, order: EventOrder) -> list[tuple[Event, Any]]:
    """Each event with its value, which is still to be read."""
    masks, listed = events_in_order(space, order), read_list(values, "values", ordered=True)
    if len(listed) != len(masks):
        advice = "; put 0 first, for the empty one" if len(listed) == len(masks) - 1 else ""
        raise InputError(f"Got {len(listed):,} values for the {len(masks):,} events of {space}{advice}.")
    return [(event_from_mask(space, mask), value) for mask, value in zip(masks, listed, strict=True)]


class Masses(Cached, Reported, Mapping[Event, Rational]):
    """A mapping from events to their non-zero masses. Any spelling of an event looks one up.

    >>> X = Space(["a", "b"])
    >>> masses = LowerProbability(X, {"a": 1/4, "b": 1/2}).mobius()
    >>> masses["a"], masses[{"a", "b"}], len(masses)
    (1/4, 1/4, 3)
    """

    def __init__(self, space: Outcomes, masks: Row, weights: Row, scale: int) -> None:
        self.space, self._masks, self._weights, self._scale = space, masks, weights, scale

    @lazy
    def _by_mask(self) -> dict[int, int]:
        return dict(zip(self._masks, self._weights, strict=True))

    @lazy
    def _order(self) -> list[int]:
        return reading_order(self._masks, len(self.space))

    def __getitem__(self, event: EventLike) -> Rational:
        mask = read_mask(self.space, event)
        if mask not in self._by_mask:
            raise KeyError(event)
        return Rational(self._by_mask[mask], self._scale)

    def __iter__(self) -> Iterator[Event]:
        return (event_from_mask(self.space, self._masks[place]) for place in self._order)

    def __len__(self) -> int:
        return len(self._masks)

    def _row(self, number: int) -> tuple[Event, Rational]:
        place = self._order[number]
        return event_from_mask(self.space, self._masks[place]), Rational(self._weights[place], self._scale)

    def _report(self) -> list[Block]:
        return [Table(["event", "mass"], len(self), self._row)]


def weights_by_mask(masses: Masses) -> Mapping[int, int]:
    """The masses up to scale, by the bit masks of their events."""
    return masses._by_mask
