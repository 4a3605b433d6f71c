"""Numbers attached to events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from imprecise.basics.event import Event
from imprecise.basics.reading import read_mask
from imprecise.basics.space import Space
from imprecise.display.report import Block, Reported, Table
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.rows import Row
from imprecise.rational import Rational


def reading_order(masks: Sequence[int], size: int) -> list[int]:
    """The positions of the masks: small sets first, and then as a dictionary would list them."""
    return sorted(range(len(masks)), key=lambda k: (-masks[k].bit_count(), f"{masks[k]:0{size}b}"[::-1]), reverse=True)


class Masses(Cached, Reported, Mapping[Event, Rational]):
    """A mapping from events to their non-zero masses. Any spelling of an event looks one up.

    >>> X = Space(["a", "b"])
    >>> masses = LowerProbability(X, {"a": 1/4, "b": 1/2}).mobius()
    >>> masses["a"], masses[{"a", "b"}], len(masses)
    (1/4, 1/4, 3)
    """

    def __init__(self, space: Space, masks: Row, weights: Row, scale: int) -> None:
        self.space, self._masks, self._weights, self._scale = space, masks, weights, scale

    @lazy
    def _by_mask(self) -> dict[int, int]:
        return dict(zip(self._masks, self._weights, strict=True))

    @lazy
    def _order(self) -> list[int]:
        return reading_order(self._masks, len(self.space))

    def _item(self, place: int) -> tuple[Event, Rational]:
        return Event._of(self.space, self._masks[place]), Rational(self._weights[place], self._scale)

    def __getitem__(self, event: Any) -> Rational:
        mask = read_mask(self.space, event)
        if mask not in self._by_mask:
            raise KeyError(event)
        return Rational(self._by_mask[mask], self._scale)

    def __iter__(self) -> Iterator[Event]:
        return (Event._of(self.space, self._masks[place]) for place in self._order)

    def __len__(self) -> int:
        return len(self._masks)

    def _report(self) -> list[Block]:
        return [Table(["event", "mass"], len(self), lambda row: self._item(self._order[row]))]
