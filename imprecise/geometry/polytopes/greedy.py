"""The cores of 2-monotone lower probabilities, where a bound is a sort and a sum.

Such a core is described by its upper probability U, here an integer-valued submodular function. Taking
the outcomes in any order and giving each as much as U allows yields a vertex, and every vertex arises so.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from imprecise.geometry.enumeration import pack
from imprecise.geometry.linear import (
    Matrix,
    Optimum,
    Row,
    blocks,
    distinct,
    distinct_rays,
    dot,
    excess_over,
    integers,
    primitive,
    times,
)
from imprecise.geometry.polytopes.polytope import UNKNOWN, Claim, Evidence, Polytope, least
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_enumeration, thresholds, track


class ClosedForm(Polytope):
    """A non-empty polytope whose bounds and membership need no solver."""

    points_are_extreme = True
    describe: Callable[[], Matrix] | None = None  # a short list of rows, where the model has one

    @abstractmethod
    def extreme(self, cost: Row) -> Row:
        """A member with the least expectation of `cost`."""

    def minimum(self, cost: Row, weight: Row | None = None) -> Optimum | None:
        return least(self.extreme, cost, weight)

    @property
    def has_rows(self) -> bool:
        return self.describe is not None or super().has_rows

    def _constrain(self) -> Matrix:
        return self.describe() if self.describe else super()._constrain()

    def contains(self, point: Row) -> bool:
        return self._holds(point)

    @abstractmethod
    def broken_rows(self, point: Row) -> list[Row]:
        """Some rows that hold on the polytope and not at the point; none if it is a member."""

    def claims_from(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        return [] if dot(row, self.extreme(row)) >= 0 else None

    def homes_of(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        return [] if self._holds(point) else None

    def lift(self, program: LiftedProgram, x: Coordinates) -> list[tuple[Polytope, Coordinates]]:
        if self.describe:
            program.add_rows(self.rows, x)
        else:
            program.defer(partial(self._refine, program, x), x)
        return []

    def _refine(self, program: LiftedProgram, x: Coordinates, point: Row) -> bool:
        rows = self.broken_rows(point)
        if rows and not self._add_extended_form(program, x):
            program.add_rows(integers(rows), x)  # cutting planes, by Kelley's method
        return bool(rows)

    def _add_extended_form(self, program: LiftedProgram, x: Coordinates) -> bool:
        """Add a short description with extra columns, where there is one; cutting planes can be very many."""
        return False


class Core(ClosedForm):
    """The pmfs below a submodular upper probability."""

    @abstractmethod
    def greedy(self, order: Matrix) -> Matrix:
        """The vertex that favours the outcomes in this order."""

    @abstractmethod
    def marginal_contributions(self, sets: Matrix) -> Matrix:
        """U(S with x) - U(S without x), for each boolean row S and each outcome x."""

    @abstractmethod
    def shortfalls(self, point: Row) -> Matrix:
        """A boolean row for some events to which the point gives less than their lower probability, if any."""

    def broken_rows(self, point: Row) -> list[Row]:
        rows: list[Row] = []
        for event in self.shortfalls(point).astype(int).tolist():
            vertex = self.extreme(event)
            rows.append(excess_over(Fraction(dot(event, vertex), sum(vertex)), event, [1] * self.size))
        return rows

    def _holds(self, point: Row) -> bool:
        return not len(self.shortfalls(point))

    def _find_support(self) -> Matrix:
        return np.array(self.outcome_bounds()[1], dtype=bool)

    def linked(self, top: Matrix, free: Matrix) -> Matrix:
        """Some of the free outcomes, which compete for mass with none of the others once `top` is served."""
        return free

    def extreme(self, cost: Row) -> Row:
        return list(self.greedy(np.argsort(integers(cost), kind="stable")).tolist())

    def outcome_bounds(self) -> tuple[list[Fraction], list[Fraction]]:
        total = int(self.greedy(np.arange(self.size)).sum())
        lower, upper = self.marginal_contributions(np.repeat([[True], [False]], self.size, axis=1)).tolist()
        return [Fraction(x, total) for x in lower], [Fraction(x, total) for x in upper]

    @property
    def vertex_bound(self) -> int:
        return math.factorial(self.size) if self.size < 12 else UNKNOWN

    @property
    def has_rows(self) -> bool:
        return super().has_rows or self.size <= thresholds.EVENT_ROWS

    def _constrain(self) -> Matrix:
        if self.describe or self.size > thresholds.EVENT_ROWS:
            return super()._constrain()
        table, scale = self.lower_table()
        events = subsets.members(range(len(table)), self.size).astype(np.int64)
        return distinct_rays(times(events, integers([scale])) - table[:, None])

    def _generate(self) -> Matrix:
        """Grow all orders from both ends at once, and merge those that have given the same masses so far."""
        nothing = np.zeros((1, self.size), dtype=bool)
        states = _States(nothing, nothing, np.zeros_like(self.greedy(np.arange(self.size)))[None])
        vertices = states.masses[:0]
        for _ in track(range(self.size), "Greedy orders"):
            children = states.take(slice(0))
            for block in blocks(len(states.top), self.size**2, 2**22):
                finished, unfinished = self._step(states.take(block))
                children = children.merged(unfinished)
                vertices = np.concatenate([vertices, finished])
                vertices = vertices[distinct(vertices)]
                check_enumeration(max(len(vertices), len(children.top)), self.size)
            if not len(children.top):
                break
            states = children
        return primitive(vertices)

    def _step(self, states: "_States") -> tuple[Matrix, "_States"]:
        """The vertices that the states determine, and the other states with one more outcome placed."""
        free = ~(states.top | states.bottom)
        most, least_ = (
            self.marginal_contributions(states.top) * free,
            self.marginal_contributions(~states.bottom) * free,
        )
        settled = free & (most == least_)
        masses, top, free = states.masses + most * settled, states.top | settled, free & ~settled
        done = ~free.any(axis=1)
        # Place at the end where the mass runs out sooner. Either end is right; this one is short.
        total = self.greedy(np.arange(self.size)).sum()
        left = total - masses.sum(axis=1)
        at_top = (left - (least_ * free).sum(axis=1) <= (most * free).sum(axis=1) - left)[:, None]
        parents, outcomes = np.nonzero(self.linked(top, free))
        check_enumeration(len(parents), self.size // 2)
        children = _States(top, states.bottom, masses).take(parents)
        lines = np.arange(len(parents))
        children.top[lines, outcomes] = at_top[parents, 0]
        children.bottom[lines, outcomes] = ~at_top[parents, 0]
        children.masses[lines, outcomes] = np.where(at_top, most, least_)[parents, outcomes]
        return masses[done], children


class _States:
    """Partial orders of outcomes: those served first, those served last, and the masses they got."""

    def __init__(self, top: Matrix, bottom: Matrix, masses: Matrix) -> None:
        self.top, self.bottom, self.masses = top, bottom, masses

    def take(self, index: Matrix | slice) -> "_States":
        return _States(self.top[index], self.bottom[index], self.masses[index])

    def merged(self, other: "_States") -> "_States":
        both = _States(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))
        marks = pack(np.hstack([both.top, both.bottom])).view(np.int64)
        return both.take(distinct(np.hstack([marks, both.masses])))
