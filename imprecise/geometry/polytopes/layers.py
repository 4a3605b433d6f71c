"""Rows that speak only inside an event, and the layers of probability zero that they form.

A conditional statement says nothing to a pmf under which its event is null. It then binds the next layer: a pmf on
the events that the layers before left null. Finding the layers is the algorithm of Walley, Pelessoni and Vicig.

Rows and their events both have shape (rows, outcomes). If the first row makes the last two outcomes null, and the
second speaks given those two, there are two layers:

>>> rows, events = np.array([[0, -1, -1], [0, 1, -1]]), np.array([[True, True, True], [False, True, True]])
>>> [level.tolist() for level in Layered(rows, events).descent.levels]
[[0, 1], [1], []]
"""

import itertools
from typing import NamedTuple

import numpy as np

from imprecise.geometry.enumeration import always_zero
from imprecise.geometry.linear import Flags, Indices, Matrix, Row
from imprecise.geometry.polytopes.described import Halfspaces
from imprecise.geometry.programs import Program
from imprecise.support import Cached, Memo, lazy, track


class Descent(NamedTuple):
    """Points that avoid an event, each satisfying the rows whose events the earlier ones left null."""

    layers: list[Row]
    levels: list[Matrix]  # the rows that bind each layer, and last those still binding at the end


class Layered(Cached):
    """Conditional statements: rows, each of which is zero outside its event."""

    def __init__(self, rows: Matrix, events: Flags) -> None:
        self.rows, self.events = rows, events
        self.size = rows.shape[1]

    @lazy
    def whole(self) -> Halfspaces:
        """The polytope of all the rows, in which the first layer lies."""
        return Halfspaces(self.rows)

    @lazy
    def _parts(self) -> Memo[Halfspaces]:
        return Memo()

    def part(self, live: Indices) -> Halfspaces:
        """The polytope of the rows with these indices."""
        if len(live) == len(self.rows):
            return self.whole
        return self._parts.recall(live.tobytes(), lambda: Halfspaces(self.rows[live]))

    @lazy
    def descent(self) -> Descent:
        """The rows avoid partial loss if this leaves none of them."""
        return self.descend(np.zeros(self.size, dtype=bool))

    def descend(self, avoided: Flags) -> Descent:
        """Go down through the layers for as long as the event `avoided` can stay null."""
        live = np.arange(len(self.rows))  # the rows whose events every layer so far leaves null
        descent = Descent([], [live])
        for _ in track(itertools.count(), "Layers"):
            if not len(live):
                break
            union = np.asarray(self.events[live].any(axis=0))
            if (union & avoided).any() and self._is_unavoidable(live, union & avoided, union):
                break
            columns = np.flatnonzero(union & ~avoided)
            null, member = self._null_events(live, columns)
            if member is None:
                break
            layer = np.zeros(self.size, dtype=object)
            layer[columns] = member
            live = live[null]
            descent.layers.append(layer.tolist())
            descent.levels.append(live)
        return descent

    def _is_unavoidable(self, live: Indices, event: Flags, union: Flags) -> bool:
        """Whether every solution gives the event some mass: the usual end, and found with a running solver."""
        least = self.part(live).minimum(event.astype(int).tolist(), union.astype(int).tolist())
        return least is None or bool(least.value)

    def _null_events(self, live: Indices, columns: Indices) -> tuple[Matrix, Row | None]:
        """The rows whose events all solutions on these columns leave null, and a solution that reaches the others."""
        solutions = self.part(live) if len(columns) == self.size else Halfspaces(self.rows[np.ix_(live, columns)])
        return always_zero(solutions.minimum, self.events[np.ix_(live, columns)].astype(np.int64))

    def refute(self, live: Indices, avoided: Flags) -> Row:
        """Multipliers of the rows that end a descent: they lose throughout those rows' events, less `avoided`."""
        columns = np.flatnonzero(self.events[live].any(axis=0) & ~avoided)
        if not len(columns):
            return [0] * len(live)
        multipliers = Program(self.rows[np.ix_(live, columns)]).refute([1] * len(columns))
        assert multipliers is not None
        return multipliers
