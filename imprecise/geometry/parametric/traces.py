"""The numeric algorithms, run at one point, with a record of where else each of their steps would be right.

Each linear program is solved in numbers. Its optimal basis, solved again in polynomials, gives the value as a rational
function. The signs of the primal solution and of the multipliers then say where that basis proves the same.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.geometry.enumeration import always_zero
from imprecise.geometry.linear import Matrix, Optimum, Row, dot, integers
from imprecise.geometry.parametric.bounded import Raw, linear_combination, product
from imprecise.geometry.parametric.conditions import (
    ANY_SIGN,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Point,
    Region,
    all_of,
    sign_bit,
    sign_region,
)
from imprecise.geometry.parametric.germs import GermSystem, raw_of
from imprecise.geometry.parametric.polynomials import Names, Polynomial, Quotient, over_one_denominator
from imprecise.geometry.polytopes import Layered
from imprecise.geometry.programs import Basis, Program, corner, optimal_basis


class ParametricRows:
    """Conditional bets and one cost, as rows of polynomials over the outcomes that they tell apart.

    Of the two bets of an equation just the first is given, with a flag. `sign` tells whether a denominator is positive
    or negative throughout, or gives zero if it cannot say.
    """

    def __init__(
        self,
        payoffs: Sequence[Sequence[Quotient]],
        events: Matrix,
        are_equations: Sequence[bool],
        names: Names,
        sign: Callable[[Polynomial], int],
    ) -> None:
        self.names = names
        codes: dict[Polynomial, int] = {Polynomial.constant(0, names): 0, Polynomial.constant(1, names): 1}
        rows, self.scales = [], []
        for payoff, is_equation in zip(payoffs, are_equations, strict=True):
            kinds = list(dict.fromkeys(payoff))
            tops, bottom = over_one_denominator(kinds, names)
            factor = sign(Polynomial(bottom, names)) or bottom  # a square is positive anyway
            self.scales.append(Polynomial(product(bottom, factor), names))
            for side in (factor, -factor)[: 1 + is_equation]:
                own = {
                    x: codes.setdefault(Polynomial(product(top, side), names), len(codes))
                    for x, top in zip(kinds, tops, strict=True)
                }
                rows.append([own[x] for x in payoff])
        copies = [1 + is_equation for is_equation in are_equations]
        self.entries, self.are_equations = list(codes), np.repeat(are_equations, copies)
        whole, events = np.array(rows, dtype=np.intp), np.repeat(events, copies, axis=0)
        needed = np.sort(np.unique(np.vstack([whole, events]), axis=1, return_index=True)[1])
        self.codes, self.events = whole[:, needed], events[:, needed]


class Lifted(NamedTuple):
    """An optimal basis in polynomials. It is feasible, or least, where that list is non-negative."""

    value: Quotient
    point: list[Raw]
    feasibility: list[Raw]
    mass: Raw
    optimality: list[Raw]
    scale: Raw


class Trace(Layered):
    """The layered algorithm at one point. All its results hold throughout `region`. The last row is the cost."""

    def __init__(self, system: ParametricRows, point: Point) -> None:
        super().__init__(system.codes[:-1], system.events[:-1])
        self.system, self.point = system, point
        self._is_about_loss = False
        self._signs: dict[Polynomial, int] = {}
        self._kept: set[tuple[Polynomial, bool]] = set()
        self._numbers = integers(read_row([entry.value(point.values) for entry in system.entries])[0])

    @property
    def region(self) -> Region:
        return all_of(sign_region(factor, signs) for factor, signs in self._signs.items())

    # The record.

    def _keep(self, polynomial: Polynomial, strictly: bool) -> None:
        """Stay where a polynomial is non-negative, as it is here; or, `strictly`, where it has its present sign."""
        if polynomial.is_constant or (polynomial, strictly) in self._kept:
            return
        self._kept.add((polynomial, strictly))
        content, factors = polynomial.factored
        signs = {factor: self.point.sign(factor) for factor, _ in factors}
        odd = [factor for factor, exponent in factors if exponent % 2]
        if strictly:
            kept = {factor: sign_bit(sign) if factor in odd else NEGATIVE | POSITIVE for factor, sign in signs.items()}
        else:
            kept = {factor: (NEGATIVE if signs[factor] < 0 else POSITIVE) | ZERO for factor in odd}
            if (content < 0) != sum(signs[factor] < 0 for factor in odd) % 2:  # then some factor is zero here
                vanishing = max(signs, key=lambda factor: (not signs[factor], factor in odd))
                kept[vanishing] = NEGATIVE | ZERO if vanishing in odd else ZERO
        for factor, allowed in kept.items():
            self._signs[factor] = self._signs.get(factor, ANY_SIGN) & allowed

    def _keep_all(self, non_negative: Sequence[Raw], positive: Raw) -> None:
        for raw in non_negative:
            self._keep(Polynomial(raw, self.system.names), strictly=False)
        self._keep(Polynomial(positive, self.system.names), strictly=True)

    def _keep_feasible(self, lifted: Lifted) -> None:
        self._keep_all(lifted.feasibility, lifted.mass)

    def _keep_least(self, lifted: Lifted) -> None:
        self._keep_all(lifted.optimality, lifted.scale)

    def _keep_sign(self, value: Quotient, strictly: bool) -> None:
        self._keep(value.top * value.bottom, strictly)

    # Programs. Their rows are given by the codes of their entries.

    def _lift(self, codes: Matrix, is_free: Matrix, cost: Sequence[Raw], weight: Row) -> Lifted | None:
        names, entries = self.system.names, self.system.entries
        rows = [[entries[code].raw for code in line] for line in codes.tolist()]
        system = GermSystem(rows, len(weight), names, self.point)
        germs = system.germs(cost)
        if self.point.is_rational:
            costs = [Polynomial(raw_of(each), names).value(self.point.values) for each in germs]
            found = Program(self._numbers[codes]).basis(read_row(costs)[0], weight)
            basis = found and Basis(system, weight, found.columns, found.tight)
        else:
            basis = optimal_basis(corner(system, germs, weight), germs)
        if basis is None:
            return None
        slacks = [system.zero + raw_of(each) for each in basis.slacks]
        multipliers, scale = basis.multipliers(germs)
        # The multiplier of an equation may have either sign.
        is_bound = [True] * len(weight) + (~is_free).tolist()
        optimality = [system.zero + raw_of(each) for each, binds in zip(multipliers, is_bound, strict=True) if binds]
        point = slacks[: len(weight)]
        total, mass = (linear_combination(point, row, system.zero) for row in (map(raw_of, germs), weight))
        value = Quotient(Polynomial(total, names), Polynomial(mass, names))
        return Lifted(value, point, slacks, mass, optimality, raw_of(scale))

    def _solve(self, live: Matrix, columns: Matrix, cost: Sequence[Raw], weight: Row) -> Lifted | None:
        """The optimum, of which nothing is recorded yet; or None, with the record of why there is none."""
        codes, is_free = self.rows[np.ix_(live, columns)], self.system.are_equations[live]
        lifted = self._lift(codes, is_free, cost, weight) if len(columns) else None
        if lifted is None and len(columns):
            # As in `Program.refute`, one more column relaxes every row. Its least value is positive.
            relaxed = np.hstack([codes, np.ones((len(codes), 1), dtype=np.intp)])
            refutation = self._lift(relaxed, np.zeros(len(live), dtype=bool), [0] * len(weight) + [1], [*weight, 0])
            assert refutation is not None
            if self._is_about_loss:  # those bets lose, whatever the layers before them
                self._signs, self._kept = {}, set()
            self._keep_least(refutation)
            self._keep_sign(refutation.value, strictly=True)
        return lifted

    def _is_unavoidable(self, live: Matrix, event: Matrix, union: Matrix) -> bool:
        lifted = self._solve(live, np.arange(self.size), event.astype(int).tolist(), union.astype(int).tolist())
        if lifted is not None and self.point.sign(lifted.value.top):
            self._keep_least(lifted)
            self._keep_sign(lifted.value, strictly=True)
            return True
        return lifted is None

    def _null_events(self, live: Matrix, columns: Matrix) -> tuple[Matrix, Row | None]:
        indicators = self.events[np.ix_(live, columns)].astype(np.int64)
        unreached = {tuple(flags) for flags in indicators.tolist()}

        def minimum(cost: Row) -> Optimum | None:
            """Just the signs of the value and of the point, which is all that the algorithm reads."""
            lifted = self._solve(live, columns, cost, [1] * len(columns))
            if lifted is None:
                return None
            support = [self.point.sign(Polynomial(mass, self.system.names)) for mass in lifted.point]
            if not dot(cost, support):
                if not self._is_about_loss:  # for which it does no harm to take an event for null
                    self._keep_least(lifted)
                    self._keep_sign(lifted.value, strictly=False)
                return Optimum(Fraction(0), support)
            self._keep_feasible(lifted)
            for flags in sorted(flags for flags in unreached if dot(flags, support)):
                self._keep_all([], dot(lifted.point, flags))
                unreached.remove(flags)
            return Optimum(Fraction(-1), support)

        return always_zero(minimum, indicators)

    # What it is run for.

    def avoids_partial_loss(self) -> bool:
        self._is_about_loss = True
        return not len(self.descent.levels[-1])

    def lower_prevision(self, is_conditional: bool, is_regular: bool) -> Quotient:
        """That of the cost given its event, for rows that avoid partial loss."""
        inside, everything = self.system.events[-1], np.arange(len(self.rows))
        cost = [self.system.entries[code].raw for code in self.system.codes[-1].tolist()]

        def solve(live: Matrix) -> Lifted | None:
            return self._solve(live, np.arange(self.size), cost, inside.astype(int).tolist())

        lifted = solve(everything) if is_regular or not is_conditional else None
        lifted = lifted or solve(self.descend(inside).levels[-1])
        assert lifted is not None
        self._keep_feasible(lifted)
        self._keep_least(lifted)
        return lifted.value / Quotient.of(self.system.scales[-1])
