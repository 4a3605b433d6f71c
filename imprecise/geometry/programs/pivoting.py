"""The simplex method in exact integers: the proof that a basis is optimal, and the pivots that reach one.

The program is to minimise cost.x subject to x >= 0, rows @ x >= 0 and weight.x = 1, where `rows` has shape
(count, size). The constraints are numbered: first x_j >= 0 for each column, then the rows. A basis makes size - 1 of
them tight, and weight.x = 1 fixes the vertex. It is primal feasible if no slack is negative there. It is dual feasible
if no multiplier y_k is negative in

    cost = value * weight + sum of y_k * (constraint k), over the tight constraints.

A basis that is both is optimal. No tableau is kept: each pivot solves the basis anew, and vectors are integers up to a
positive scale. For example, the least x_0 with x_0 >= 2 x_1 and x_0 + x_1 = 1:

>>> cost, system = [1, 0], System(integers([[1, -2]]))
>>> basis = optimal_basis(corner(system, cost, [1, 1]), cost)
>>> basis.point, basis.optimum(cost).value
([2, 1], Fraction(2, 3))
"""

import itertools
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.geometry.linear import (
    Floats,
    Matrix,
    Optimum,
    Row,
    algebra,
    dot,
    integers,
    product,
    rounding_error,
    unit,
)
from imprecise.support import lazy, track

SCREENED_CELLS = 4000  # in the rows; with more, floats settle the signs of most slacks sooner than FLINT finds them
DEGENERATE_PIVOTS = 10  # after so many in a row, Bland's rule takes over: it is slow, but cannot cycle


class System:
    """The rows of a program, with a FLINT copy that multiplies long integers quickly."""

    def __init__(self, rows: Matrix) -> None:
        self.rows = rows
        self.count, self.size = rows.shape

    @lazy
    def flint(self) -> Any:
        return algebra.to_flint(self.rows)

    def constraint(self, index: int) -> list[int]:
        """The row of the constraint with this number."""
        if index < self.size:
            return [int(j == index) for j in range(self.size)]
        return self.row(index - self.size)

    # The arithmetic, which `parametric.pivoting` does on polynomials instead.

    def row(self, index: int) -> list[int]:
        return list(self.rows[index].tolist())

    def column(self, tight: Row, place: int) -> list[int]:
        return list(self.rows[tight, place].tolist())

    def square(self, tight: Row, columns: Row, weight: Row) -> Any:
        """The matrix of a basis: the tight rows and then the weight, on its columns."""
        return algebra.to_flint(
            np.vstack([self.rows[np.ix_(tight, columns)], integers([[weight[j] for j in columns]])])
        )

    def solve(self, square: Any, right: Row, transposed: bool = False) -> tuple[list[int], int]:
        """The numerators of a square system's solution, and their positive denominator."""
        return algebra.solve(square.transpose() if transposed else square, right)

    def at(self, point: Row) -> list[int]:
        """The value of each row. They stay FLINT integers, which compare and multiply like Python's."""
        return list((self.flint * algebra.column(point)).entries())

    @lazy
    def _floats(self) -> Floats:
        return unit(self.rows)

    def holds_at(self, point: Row, tight: Row) -> bool:
        """Whether no row is negative at a point, at which those that are `tight` are zero."""
        if self.count * self.size <= SCREENED_CELLS:
            return min(self.at(point), default=0) >= 0
        weights = integers(point)
        is_unsure = self._floats @ unit(weights[None])[0] <= rounding_error(self.size)
        is_unsure[tight] = False
        return bool((product(self.rows[is_unsure], weights) >= 0).all())

    def combination(self, multipliers: Row) -> list[int]:
        """The sum of the rows, each times its multiplier."""
        return algebra.entries(algebra.column(multipliers).transpose() * self.flint)


class Basis:
    """A vertex, feasible or not, named by its basic columns and its tight rows."""

    def __init__(self, system: System, weight: Row, columns: list[int], tight: list[int]) -> None:
        self.system, self.weight, self.columns, self.tight = system, weight, columns, tight
        self.square = system.square(tight, columns, weight)

    def _solution(self, right: Row, entering: int | None = None) -> list[int]:
        """Up to scale, the solution of the basic equations for this right-hand side, with `entering` set to one."""
        values, denominator = self.system.solve(self.square, right)
        point = [0] * self.system.size
        for place, value in zip(self.columns, values, strict=True):
            point[place] = value
        if entering is not None:
            point[entering] = denominator
        return point

    def _slacks(self, point: list[int]) -> list[int]:
        return [*point, *self.system.at(point)]

    @lazy
    def point(self) -> list[int]:
        """The vertex, up to scale."""
        return self._solution([0] * len(self.tight) + [1])

    @lazy
    def slacks(self) -> list[int]:
        """Every constraint's value at the vertex, up to scale. The first `size` of them are the vertex itself."""
        return self._slacks(self.point)

    @property
    def tight_constraints(self) -> list[int]:
        """The numbers of the tight constraints."""
        size = self.system.size
        return [*sorted(set(range(size)).difference(self.columns)), *(size + row for row in self.tight)]

    def edge(self, released: int) -> list[int]:
        """The rates at which the slacks change along the edge that leaves one tight constraint."""
        size = self.system.size
        if released >= size:
            return self._slacks(self._solution([int(i == released - size) for i in self.tight] + [0]))
        entries = [*self.system.column(self.tight, released), self.weight[released]]
        return self._slacks(self._solution([-entry for entry in entries], entering=released))

    def multipliers(self, target: Row) -> tuple[list[int], int]:
        """Write `target` as a multiple of the weight plus multiples of the tight constraints.

        Returns the multiplier of every constraint, and their denominator.
        """
        values, scale = self.system.solve(self.square, [target[j] for j in self.columns], transposed=True)
        on_weight = values.pop()
        on_rows = [0] * self.system.count
        for place, value in zip(self.tight, values, strict=True):
            on_rows[place] = value
        # What the rows and the weight leave over falls to the constraints x >= 0: the reduced costs.
        combined = self.system.combination(on_rows)
        on_columns = [scale * t - on_weight * w - y for t, w, y in zip(target, self.weight, combined, strict=True)]
        return on_columns + on_rows, scale

    @property
    def is_feasible(self) -> bool:
        return min(self.point) >= 0 and self.system.holds_at(self.point, self.tight)

    def optimum(self, cost: Row) -> Optimum | None:
        """The optimum, if this basis is both primal and dual feasible."""
        point = self.point
        if not self.is_feasible:
            return None
        multipliers, scale = self.multipliers(cost)
        if min(multipliers) < 0:
            return None
        value = Fraction(dot(cost, point), dot(self.weight, point))
        return Optimum(value, point, multipliers[self.system.size :], scale)

    def exchanged(self, released: int, tightened: int) -> "Basis":
        """The basis after one pivot."""
        size = self.system.size
        columns = set(self.columns) ^ {index for index in (released, tightened) if index < size}
        tight = set(self.tight) ^ {index - size for index in (released, tightened) if index >= size}
        return Basis(self.system, self.weight, sorted(columns), sorted(tight))


def split_constraints(tight: Row, size: int) -> tuple[list[int], list[int]]:
    """The basic columns and the tight rows, from the numbers of all the tight constraints."""
    return sorted(set(range(size)).difference(tight)), sorted(index - size for index in tight if index >= size)


def corner(system: System, cost: Row, weight: Row) -> Basis:
    """The best corner of the simplex: a dual feasible basis to start from when none was proposed."""
    best = _ratio_test(cost, weight)
    assert best is not None
    return Basis(system, weight, [best], [])


def optimal_basis(basis: Basis, cost: Row) -> Basis | None:
    """Pivot from any basis to an optimal one; None if the program is infeasible."""
    # Shifting the cost makes the basis dual feasible; dual pivots then make it primal feasible.
    multipliers, scale = basis.multipliers(cost)
    shifted = [scale * c for c in cost]
    for index, multiplier in enumerate(multipliers):
        if multiplier < 0:
            row = basis.system.constraint(index)
            shifted = [s - 2 * multiplier * g for s, g in zip(shifted, row, strict=True)]
    feasible = _pivot(basis, shifted, dual=True)
    return feasible and _pivot(feasible, cost, dual=False)


def _pivot(basis: Basis, cost: Row, dual: bool) -> Basis | None:
    """The dual or the primal simplex method; None if the program is infeasible or unbounded.

    The dual method removes negative slacks and keeps the multipliers non-negative; the primal method does the reverse.
    Dantzig's rule pivots on the most negative value. That can cycle, so a run of degenerate pivots switches to Bland's
    rule of the least index: Bland (1977), New finite pivoting rules for the simplex method.
    """
    degenerate_pivots = 0
    for _ in track(itertools.count(), "Exact pivots"):
        multipliers, _scale = basis.multipliers(cost)
        infeasible_side, feasible_side = (basis.slacks, multipliers) if dual else (multipliers, basis.slacks)
        negative = [index for index, value in enumerate(infeasible_side) if value < 0]
        if not negative:
            break
        is_stalling = degenerate_pivots > DEGENERATE_PIVOTS
        chosen = negative[0] if is_stalling else min(negative, key=infeasible_side.__getitem__)
        if dual:
            rates, _scale = basis.multipliers(basis.system.constraint(chosen))
        else:
            rates = [-rate for rate in basis.edge(chosen)]
        blocking = _ratio_test(feasible_side, rates)
        if blocking is None:
            return None
        degenerate_pivots = 0 if feasible_side[blocking] else degenerate_pivots + 1
        basis = basis.exchanged(blocking, chosen) if dual else basis.exchanged(chosen, blocking)
    return basis


def _ratio_test(values: Row, rates: Row) -> int | None:
    """The index of the first value to reach zero as each falls at its rate; None if none falls."""
    first = None
    for index, rate in enumerate(rates):
        if rate > 0 and (first is None or values[index] * rates[first] < values[first] * rate):
            first = index
    return first
