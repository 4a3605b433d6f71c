"""Parametric linear programming: a lower prevision as a rational function of symbols t, on one critical region.

The problem is to minimise c(t).x / w.x subject to A(t) x >= 0 and x >= 0. Here x is a pmf up to scale, each row of A is
the payoff of a bet, c is the queried gamble, and w is the indicator of the conditioning event.

The program is solved in numbers at one point t0. Its optimal basis is then solved again in polynomials, which gives the
vertex x(t), the multipliers y(t), and the value as a rational function. That basis stays optimal throughout its
*critical region*, where it is both primal and dual feasible:

    x(t) >= 0,   A(t) x(t) >= 0,   y(t) >= 0,   and no denominator changes sign.

The constraints x >= 0 have multipliers too, the reduced costs, which count among y.

Conditional bets take a sequence of programs: the layered algorithm of `polytopes.Layered`. A bet is *live* until some
layer gives its event positive probability. Each layer is a pmf on the union of the live bets' events that satisfies
those bets, and reaches as many of their events as it can. The bets avoid partial loss if none stays live. To condition
on an event, the layers avoid it for as long as they can, and the bets that are then still live decide the bound.

A *trace* is one run of that algorithm at t0, which records the sign conditions that each of its decisions rests on.
Wherever they all hold, the same bases prove the same result. `formulas.routes` repeats this at further points, until
the regions cover every value of t. Such a point may be irrational, where a region has no interior.

The payoffs and events come with shape (bets + 1, outcomes), the cost last. For example, given P(a) >= t on the outcomes
a and b, the lower probability of a is max(0, t). The trace at t0 = 1/2 finds the piece t, on 0 <= t <= 1:

>>> t, zero, one = Quotient.symbol("t", ("t",)), Quotient.constant(0), Quotient.constant(1)
>>> payoffs, events = [[one - t, -t], [one, zero]], np.ones((2, 2), dtype=bool)
>>> rows = ParametricRows(payoffs, events, [False, False], ("t",), sign=lambda denominator: 1)
>>> trace = Trace(rows, Point({"t": Fraction(1, 2)}))
>>> trace.lower_prevision(is_conditional=False, is_regular=False) == t
True
>>> [trace.region.holds(Point({"t": Fraction(value)})) for value in (-1, 0, 1, 2)]
[False, True, True, False]
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.geometry.enumeration import always_zero
from imprecise.geometry.linear import Flags, Indices, Optimum, Row, dot, integers
from imprecise.geometry.parametric.bounded import Raw, linear_combination, product
from imprecise.geometry.parametric.conditions import Point, Region, SignConditions
from imprecise.geometry.parametric.pivoting import PolynomialSystem, raw_of
from imprecise.geometry.parametric.polynomials import Names, Polynomial, Quotient, over_one_denominator
from imprecise.geometry.polytopes import Layered
from imprecise.geometry.programs import Basis, Program, corner, optimal_basis


class ParametricRows:
    """Conditional bets and then one cost, as rows of polynomials.

    Parameters
    ----------
    payoffs
        A rational function for each row and outcome. Each row is multiplied by a polynomial, its entry in
        `scales`, that clears its denominators. It is positive wherever they are defined, which the domain ensures.
    events
        The conditioning event of each row, with shape (rows, outcomes).
    are_equations
        Whether each row is an equation, which becomes two rows of opposite sign.
    names
        The symbols, sorted.
    sign
        Gives 1 or -1 for a denominator that has this sign at all values of interest, and otherwise 0.

    Attributes
    ----------
    entries
        The distinct polynomials. The first two are 0 and 1.
    codes
        The index in `entries` of each coefficient. An equation has two rows here, and outcomes that agree in every
        row and event share one column. `events` has the same shape.
    """

    def __init__(
        self,
        payoffs: Sequence[Sequence[Quotient]],
        events: Flags,
        are_equations: Sequence[bool],
        names: Names,
        sign: Callable[[Polynomial], int],
    ) -> None:
        self.names = names
        codes = {Polynomial.constant(0, names): 0, Polynomial.constant(1, names): 1}
        rows, self.scales = [], []
        for payoff, is_equation in zip(payoffs, are_equations, strict=True):
            distinct = list(dict.fromkeys(payoff))
            numerators, denominator = over_one_denominator(distinct, names)
            # The row is multiplied by plus or minus its denominator or, if that changes sign, by its square.
            factor = sign(Polynomial(denominator, names)) or denominator
            self.scales.append(Polynomial(product(denominator, factor), names))
            for side in (factor, -factor) if is_equation else (factor,):
                scaled = (Polynomial(product(numerator, side), names) for numerator in numerators)
                code_of = {x: codes.setdefault(entry, len(codes)) for x, entry in zip(distinct, scaled, strict=True)}
                rows.append([code_of[x] for x in payoff])
        copies = [2 if is_equation else 1 for is_equation in are_equations]
        self.entries, self.are_equations = list(codes), np.repeat(are_equations, copies)
        table, events = np.array(rows, dtype=np.intp), np.repeat(events, copies, axis=0)
        columns = np.sort(np.unique(np.vstack([table, events]), axis=1, return_index=True)[1])
        self.codes, self.events = table[:, columns], events[:, columns]


class Feasibility(NamedTuple):
    """The primal or the dual solution of a basis. It is feasible where its numerators are non-negative."""

    numerators: list[Raw]  # FLINT's polynomials; those of the constraints x >= 0 come first
    denominator: Raw  # positive at the point of the trace


class ParametricOptimum(NamedTuple):
    """An optimal basis in polynomials.

    Where it is primal feasible, the minimum is at most `value`. Where it is dual feasible, it is at least that.
    """

    value: Quotient
    vertex: list[Raw]  # up to scale, with an entry for each column
    primal: Feasibility
    dual: Feasibility


class Trace(Layered):
    """One run of the layered algorithm at a point, with the `region` throughout which its result holds.

    A trace answers one question: `avoids_partial_loss` or `lower_prevision`. `Layered.descend` does the work, and the
    two tests that it calls are overridden to record why they come out as they do. Throughout, `live` has the indices
    of the live bets, and `columns` those of the outcomes that may have mass in the present layer. A descent's
    `levels` list the live bets before each layer, and last those that are live at its end.
    """

    def __init__(self, system: ParametricRows, point: Point) -> None:
        super().__init__(system.codes[:-1], system.events[:-1])
        self.system, self.point = system, point
        self._is_about_loss = False
        self._conditions = SignConditions(point)
        self._entries_at_point = integers(read_row([entry.value(point.values) for entry in system.entries])[0])

    @property
    def region(self) -> Region:
        """The critical region of the decisions that the result rests on. It contains the point."""
        return self._conditions.region

    def avoids_partial_loss(self) -> bool:
        """Whether the bets avoid partial loss: whether no bet is left after the last layer."""
        self._is_about_loss = True
        return not len(self.descent.levels[-1])

    def lower_prevision(self, is_conditional: bool, is_regular: bool) -> Quotient:
        """The lower prevision of the cost given its event, for bets that avoid partial loss."""
        given, outcomes = self.system.events[-1], np.arange(self.size)
        cost = [self.system.entries[code].raw for code in self.system.codes[-1].tolist()]
        weight, optimum = given.astype(int).tolist(), None
        if is_regular or not is_conditional:
            optimum = self._minimise(np.arange(len(self.rows)), outcomes, cost, weight)
        if optimum is None:  # natural extension: only those bets count that are live once the event must have mass
            optimum = self._minimise(self.descend(given).levels[-1], outcomes, cost, weight)
        assert optimum is not None
        self._require(optimum.primal)
        self._require(optimum.dual)
        return optimum.value / Quotient.of(self.system.scales[-1])

    # The two tests of the layered algorithm.

    def _is_unavoidable(self, live: Indices, event: Flags, union: Flags) -> bool:
        """Whether every solution on the `union` of the live events gives an event some mass; so too if there is none.

        If the answer is no, nothing is recorded: the descent goes on to find a solution without that mass, and records
        that solution.
        """
        optimum = self._minimise(live, np.arange(self.size), event.astype(int).tolist(), union.astype(int).tolist())
        if optimum is not None and self.point.sign(optimum.value.top):
            self._require_positive_minimum(optimum)
            return True
        return optimum is None

    def _null_events(self, live: Indices, columns: Indices) -> tuple[Flags, Row | None]:
        """Which live bets have an event that all solutions leave null, and the support of a solution for the others.

        `always_zero` finds them by maximising the mass of the events that no solution has reached yet, until that mass
        is zero. Each maximum proves one of two things, and the proof is recorded: that some events can be reached, or
        that the rest cannot.
        """
        indicators = self.events[np.ix_(live, columns)].astype(np.int64)
        unreached = {tuple(event) for event in indicators.tolist()}

        def minimum(cost: Row) -> Optimum | None:
            """Minimise minus the mass of some events. Only signs matter, so they stand for the value and the vertex."""
            optimum = self._minimise(live, columns, cost, [1] * len(columns))
            if optimum is None:
                return None
            support = [self.point.sign(self._polynomial(mass)) for mass in optimum.vertex]
            if not dot(cost, support):
                # For a verdict on loss, it need not be proved that these events stay null. It rests either on
                # layers that reach every event or on a set of bets that lose, and each is a whole proof by itself.
                if not self._is_about_loss:
                    self._require(optimum.dual)
                    self._conditions.keep_non_negative(optimum.value.top * optimum.value.bottom)
                return Optimum(Fraction(0), support)
            self._require(optimum.primal)
            for event in sorted(event for event in unreached if dot(event, support)):
                self._conditions.keep_sign(self._polynomial(dot(optimum.vertex, event)))
                unreached.remove(event)
            return Optimum(Fraction(-1), support)

        return always_zero(minimum, indicators)

    # The programs.

    def _minimise(self, live: Indices, columns: Indices, cost: Sequence[Raw], weight: Row) -> ParametricOptimum | None:
        """The optimum, of which nothing is recorded yet; or None, once the proof of infeasibility is recorded."""
        if not len(columns):
            return None
        codes = self.rows[np.ix_(live, columns)]
        optimum = self._optimum(codes, self.system.are_equations[live], cost, weight)
        if optimum is None:
            # As in `Program.refute`, a column of ones relaxes every row, and the least relaxation is positive.
            relaxed = np.hstack([codes, np.ones((len(codes), 1), dtype=np.intp)])
            relaxation = self._optimum(relaxed, np.zeros(len(live), dtype=bool), [0] * len(weight) + [1], [*weight, 0])
            assert relaxation is not None
            if self._is_about_loss:  # any set of bets that loses is a whole proof, so the earlier record is dropped
                self._conditions = SignConditions(self.point)
            self._require_positive_minimum(relaxation)
        return optimum

    def _optimum(
        self, codes: Indices, are_equations: Flags, cost: Sequence[Raw], weight: Row
    ) -> ParametricOptimum | None:
        """A basis that is optimal at the point, solved in polynomials; None if the rows are infeasible there."""
        rows = [[self.system.entries[code].raw for code in line] for line in codes.tolist()]
        program = PolynomialSystem(rows, len(weight), self.system.names, self.point)
        objective = program.at_point(cost)  # still polynomials, which pivots compare by their values at the point
        if self.point.is_rational:  # pivots in integers are quicker
            costs = [self._polynomial(raw_of(each)).value(self.point.values) for each in objective]
            numeric = Program(self._entries_at_point[codes]).basis(read_row(costs)[0], weight)
            basis = numeric and Basis(program, weight, numeric.columns, numeric.tight)
        else:
            basis = optimal_basis(corner(program, objective, weight), objective)
        if basis is None:
            return None
        slacks = [program.zero + raw_of(each) for each in basis.slacks]
        multipliers, scale = basis.multipliers(objective)
        is_inequality = [True] * len(weight) + (~are_equations).tolist()  # an equation's multiplier has either sign
        dual = [program.zero + raw_of(each) for each in compress(multipliers, is_inequality)]
        vertex = slacks[: len(weight)]
        total, mass = (linear_combination(vertex, row, program.zero) for row in (map(raw_of, objective), weight))
        value = Quotient(self._polynomial(total), self._polynomial(mass))
        return ParametricOptimum(value, vertex, Feasibility(slacks, mass), Feasibility(dual, raw_of(scale)))

    # The record.

    def _polynomial(self, raw: Raw) -> Polynomial:
        return Polynomial(raw, self.system.names)

    def _require(self, solution: Feasibility) -> None:
        """Narrow the region to where a primal or dual solution stays feasible."""
        for numerator in solution.numerators:
            self._conditions.keep_non_negative(self._polynomial(numerator))
        self._conditions.keep_sign(self._polynomial(solution.denominator))

    def _require_positive_minimum(self, optimum: ParametricOptimum) -> None:
        """Narrow the region to where the dual solution proves the minimum to be positive."""
        self._require(optimum.dual)
        self._conditions.keep_sign(optimum.value.top * optimum.value.bottom)
