"""The core of a belief function whose focal sets are intervals, in memory linear in their number.

The focal sets {0, 1} and {1, 2} have masses 1 and 2, and each gives its mass to its cheapest outcome:

>>> RandomIntervalCore(layout=[0, 1, 2], starts=[0, 1], stops=[2, 3], masses=[1, 2]).extreme([1, 2, 0])
[1, 0, 2]
"""

import heapq
from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import Flags, Indices, Matrix, Row, scatter
from imprecise.geometry.polytopes.belief_core import BeliefCore, discounted
from imprecise.geometry.polytopes.greedy import Core, summable
from imprecise.geometry.polytopes.mobius import masses_by_size
from imprecise.support import check_enumeration, lazy


class RandomIntervalCore(Core):
    """Focal sets that are runs of consecutive places in `layout`: possibility measures and p-boxes.

    Run k has mass `masses[k]` on the outcomes `layout[starts[k] : stops[k]]`.
    """

    def __init__(self, layout: Row, starts: Row, stops: Row, masses: Row) -> None:
        self.size = len(layout)
        self.layout, self.starts, self.stops = np.array(layout), np.array(starts), np.array(stops)
        self.masses = summable(masses, self.size * max(masses))

    @property
    def dimension(self) -> int:
        """The number of neighbouring places that some run joins."""
        opened = np.bincount(self.starts, minlength=self.size) - np.bincount(self.stops - 1, minlength=self.size)
        return int(np.count_nonzero(np.cumsum(opened)))

    def widened(self, error: Fraction) -> "RandomIntervalCore":
        starts, stops = [*self.starts.tolist(), 0], [*self.stops.tolist(), self.size]
        return RandomIntervalCore(self.layout.tolist(), starts, stops, discounted(self.masses, error))

    def greedy(self, order: Indices) -> Matrix:
        """Each run gives all its mass to the first of its outcomes in the order."""
        # A range minimum query: two windows of the largest length 2^k that fits in a run cover it.
        first_ranks = np.empty(len(self.masses), dtype=np.intp)
        length = 1
        minima = np.argsort(order)[self.layout]  # the least rank in the window that starts at each place
        while len(minima):
            fits = np.flatnonzero((self.stops - self.starts) // length == 1)
            first_ranks[fits] = np.minimum(minima[self.starts[fits]], minima[self.stops[fits] - length])
            minima = np.minimum(minima[:-length], minima[length:])
            length *= 2
        return scatter(order[first_ranks], self.masses, self.size)

    @lazy
    def _focal(self) -> BeliefCore:
        """The core with each focal set written out, which takes quadratic memory."""
        check_enumeration(len(self.masses), self.size)
        places = np.argsort(self.layout)
        members = (self.starts[:, None] <= places) & (places < self.stops[:, None])
        return BeliefCore(members, self.masses.tolist())

    def marginal_contributions(self, sets: Flags) -> Matrix:
        return self._focal.marginal_contributions(sets)

    def competing_outcomes(self, top: Flags, free: Flags) -> Flags:
        return self._focal.competing_outcomes(top, free)

    def outcome_bounds(self) -> tuple[list[Fraction], list[Fraction]]:
        places, total = np.argsort(self.layout), int(self.masses.sum())
        singletons = self.stops - self.starts == 1
        lower = scatter(self.starts[singletons], self.masses[singletons], self.size)[places]
        opened = scatter(self.starts, self.masses, self.size + 1) - scatter(self.stops, self.masses, self.size + 1)
        upper = np.cumsum(opened)[places]
        return [Fraction(x, total) for x in lower.tolist()], [Fraction(x, total) for x in upper.tolist()]

    def lower_table(self) -> tuple[Matrix, int]:
        return self._focal.lower_table()

    def violated_events(self, point: Row) -> Flags:
        if self.contains(point):
            return np.zeros((0, self.size), dtype=bool)
        return self._focal.violated_events(point)

    def signature(self) -> Hashable:
        return tuple(tuple(array.tolist()) for array in (self.layout, self.starts, self.stops, self.masses))

    def contains(self, point: Row) -> bool:
        """Fill the places from left to right, always from the open run that ends first."""
        total, scale = int(self.masses.sum()), sum(point)
        opening = defaultdict(list)
        for start, stop, mass in zip(self.starts.tolist(), self.stops.tolist(), self.masses.tolist(), strict=True):
            opening[start].append((stop, mass * scale))
        open_runs: list[tuple[int, int]] = []  # a heap of where each stops, and the mass that it has left
        for place, outcome in enumerate(self.layout.tolist()):
            for run in opening[place]:
                heapq.heappush(open_runs, run)
            room = point[outcome] * total
            while room:
                if not open_runs:
                    return False
                stop, mass = heapq.heappop(open_runs)
                if stop <= place:  # the run ended with mass to spare
                    return False
                amount = min(room, mass)
                room -= amount
                if mass > amount:
                    heapq.heappush(open_runs, (stop, mass - amount))
        return True


@masses_by_size.register
def _masses_by_size(core: RandomIntervalCore) -> tuple[Row, int]:
    return scatter(core.stops - core.starts, core.masses, core.size + 1).tolist(), int(core.masses.sum())
