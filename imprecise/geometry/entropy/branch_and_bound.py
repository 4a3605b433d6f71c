"""The least entropy within probability intervals, by branch and bound in place of a list of the vertices.

Each term -x log x is concave, so its chord over an interval lies below it. The sum of the chords is least when the mass
goes to those of least slope first. That leaves at most one outcome inside its interval, which is then split there.

The bounds have one entry for each outcome. With 10 units of mass:

>>> least_entropy_candidates([1, 2, 3], [4, 5, 6], 10)
[[1, 3, 6]]
"""

import heapq
import itertools
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from imprecise.geometry.entropy import logarithms
from imprecise.geometry.linear import Row
from imprecise.support import check_entropy_search, track

if TYPE_CHECKING:
    from flint import arb


class _Chord:
    """The chord of -x log x over an interval. Chords are ordered exactly, by their slopes."""

    __slots__ = ("high", "low", "slope")

    def __init__(self, low: int, high: int, rise: "arb") -> None:
        self.low, self.high, self.slope = low, high, rise / (high - low)

    def _rise(self) -> logarithms.LogSum:
        return logarithms.weighted([self.low, -self.high], [self.low, self.high])

    def __lt__(self, other: "_Chord") -> bool:
        if self is other or self.slope > other.slope:
            return False
        if self.slope < other.slope:
            return True
        difference = logarithms.combined((other.high - other.low, self._rise()), (self.low - self.high, other._rise()))
        return logarithms.sign(difference) < 0


class _Box(NamedTuple):
    """A node of the search: bounds on each mass."""

    lower: list[int]
    upper: list[int]
    order: list[int]  # the outcomes by their slopes in the parent box, which is nearly their order here


class _BranchAndBound:
    def __init__(self, lower: Row, upper: Row, total: int, ball: "type[arb]") -> None:
        self.lower, self.upper, self.total = lower, upper, total
        self.term = cache(lambda mass: -mass * ball(mass or 1).log())
        self.chord = cache(lambda low, high: _Chord(low, high, self.term(high) - self.term(low)))

    def relaxed(self, box: _Box) -> tuple[list[int], int | None] | None:
        """The point with the least sum of chords, and its outcome inside an interval; None if the box has no pmf."""
        lower, upper, order = box
        order[:] = sorted((j for j in order if lower[j] < upper[j]), key=lambda j: self.chord(lower[j], upper[j]))
        point, spare = lower.copy(), self.total - sum(lower)
        for j in order:
            if spare <= 0:
                break
            point[j] = min(upper[j], lower[j] + spare)
            spare -= point[j] - lower[j]
            if point[j] < upper[j]:
                return point, j
        return None if spare else (point, None)

    def halves(self, box: _Box, split: int, mass: int) -> Iterator[_Box]:
        """The parts of the box in which one outcome gets at most this mass, and more.

        Of two outcomes, one is ahead if both its bounds are at least the other's. Moving mass to it lowers the entropy,
        so the other gets more than its lower bound only if this one is full. That also breaks all symmetry.
        """
        less, more = (_Box(box.lower.copy(), box.upper.copy(), box.order.copy()) for _ in range(2))
        less.upper[split], more.lower[split] = mass, mass + 1
        own = self.lower[split], self.upper[split], split
        for j, (low, high) in enumerate(zip(self.lower, self.upper, strict=True)):
            if (low, high, j) < own and high <= own[1]:
                less.upper[j] = min(less.upper[j], low)
            elif (low, high, j) > own and high >= own[1]:
                more.lower[j] = max(more.lower[j], high)
        return (half for half in (less, more) if all(map(int.__le__, half.lower, half.upper)))

    def candidates(self) -> list[list[int]]:
        """The points whose entropies the balls cannot tell from the least, by a best-first search."""
        found: list[tuple[arb, list[int]]] = []  # the best so far is first
        tickets = itertools.count()
        waiting = [(0.0, next(tickets), _Box(list(self.lower), list(self.upper), list(range(len(self.lower)))))]
        for step in track(itertools.count(), "Least entropy"):
            if not waiting:
                break
            check_entropy_search(step, len(waiting), len(self.lower))
            box = heapq.heappop(waiting)[-1]
            if (solution := self.relaxed(box)) is None:
                continue
            point, split = solution
            value = sum(map(self.term, point))
            if not found or value < found[0][0]:
                found = [(value, point), *(pair for pair in found if not value < pair[0])]
            elif not value > found[0][0] and all(point != other for _, other in found):
                found.append((value, point))
            if split is None:
                continue
            low, mass = box.lower[split], point[split]
            on_chord = self.term(low) + self.chord(low, box.upper[split]).slope * (mass - low)
            bound = value - self.term(mass) + on_chord
            if not bound > found[0][0]:
                for half in self.halves(box, split, mass):
                    heapq.heappush(waiting, (float((bound - self.term(self.total)) / self.total), next(tickets), half))
        return [point for _, point in found]


def least_entropy_candidates(lower: Row, upper: Row, total: int) -> list[list[int]]:
    """A few points within the bounds and with this total, of which one has the least entropy."""
    with logarithms.balls(64 + total.bit_length()) as ball:
        return _BranchAndBound(lower, upper, total, ball).candidates()
