"""Witnesses that a lower probability is not k-monotone, or not a belief function."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import combinations
from operator import and_
from typing import NamedTuple, Protocol

from imprecise.arithmetic import Rational
from imprecise.display import Block, Reported, Sentence
from imprecise.spaces import Event


class OnEvents(Protocol):
    """A number for each event."""

    def __getitem__(self, event: Event) -> Rational: ...


class NegativeMass(NamedTuple):
    """An event whose Möbius mass is negative.

    >>> pairs = [({"a", "b"}, 1/2), ({"a", "c"}, 1/2), ({"b", "c"}, 1/2)]
    >>> LowerProbability(Space(["a", "b", "c"]), pairs).is_belief_function().witness
    NegativeMass(event={a, b, c}, mass=-1/2)
    """

    event: Event
    mass: Rational


@dataclass(frozen=True, repr=False)
class Shortfall(Reported):
    """Events inside `union` for which inclusion-exclusion asks for `required`, more than its `value`.

    >>> pairs = [({"a", "b"}, 1/2), ({"a", "c"}, 1/2), ({"b", "c"}, 1/2)]
    >>> witness = LowerProbability(Space(["a", "b", "c"]), pairs).is_k_monotone(3).witness
    >>> witness.events, witness.value, witness.required, witness.check()
    (({b, c}, {a, c}, {a, b}), 1, 3/2, True)
    """

    events: tuple[Event, ...]
    union: Event
    value: Rational
    required: Rational
    _function: OnEvents = field(compare=False)

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        required = inclusion_exclusion(self._function, self.events)
        inside = all(event <= self.union for event in self.events)
        return inside and self.value == self._function[self.union] < self.required == required

    def _report(self) -> list[Block]:
        events = [part for event in self.events for part in (", ", event)][1:]
        start = self.union, " has lower probability ", self.value, ", but its parts "
        return [Sentence(*start, *events, " require at least ", self.required, ".")]


def inclusion_exclusion(function: OnEvents, events: tuple[Event, ...]) -> Fraction:
    """The least value that monotonicity of their order allows the union of the events."""
    total = Fraction(0)
    for count in range(1, len(events) + 1):
        sign = 1 if count % 2 else -1
        for group in combinations(events, count):
            total += sign * Fraction(function[reduce(and_, group)])
    return total
