"""A linear program in an extended formulation: extra columns stand for the members of which a point is made.

The problem is to minimise cost.x subject to weight.x = 1, over a set {x >= 0 : some z >= 0 has A x + B z >= 0}.
Mixtures and intersections of polytopes are short in this form, however many facets they have. Each *part* of such a
construction adds its own rows and extra columns, and is their `owner`.

A part whose constraints are long is *deferred*: the program is solved without it, and it adds rows that the optimum
breaks until there are none. These are the cutting planes of Kelley (1960), The cutting-plane method for solving convex
programs. They can be very many, so a part that keeps cutting joins whole, in its extended form.

For example, the least x_0 over the mixtures of (1/4, 3/4) and (1/2, 1/2):

>>> program = LiftedProgram(2)
>>> program.add_mixture(integers([[1, 3], [1, 1]]), x=[[0], [1]])
>>> program.minimise([1, 0], [1, 1]).value
Fraction(1, 4)
"""

import itertools
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from imprecise.geometry.linear import Matrix, Optimum, Row, integers, matrix, product
from imprecise.geometry.programs.program import Program
from imprecise.support import check_table, track

Coordinates = list[list[int]]  # a vector, of which each entry is the sum of some columns
Terms = dict[int, int]  # a sparse row: the coefficient of each column


@dataclass
class _Deferred:
    owner: int
    x: Coordinates
    broken_rows: Callable[[Row], list[Row]]
    add_extended_form: Callable[[], bool]  # false if the part has none
    rounds: int = 0  # in which the optimum lay outside it


class LiftedProgram:
    """Rows over the columns of a point, which come first, and over further ones. Each row has an `owner`."""

    def __init__(self, size: int) -> None:
        self.size = self.columns = size
        self.owner = 0  # of the rows that are added next
        self.mixing: list[int] = []  # the columns that `add_mixture` made last
        self._rows: list[Terms] = []
        self._owners: list[int] = []
        self._deferred: list[_Deferred] = []
        self._program: Program | None = None  # of the rows so far
        self._lock = threading.Lock()  # the rows that one query adds stay for the next

    def fresh(self, count: int) -> Coordinates:
        """A vector of new columns."""
        self.columns += count
        check_table(len(self._rows), self.columns)
        return [[column] for column in range(self.columns - count, self.columns)]

    def add_row(self, *pairs: tuple[int, list[int]]) -> None:
        """Require that a sum of coefficients times coordinates is not negative."""
        terms: Terms = defaultdict(int)
        for coefficient, columns in pairs:
            for column in columns if coefficient else ():
                terms[column] += coefficient
        self._rows.append(terms)
        self._owners.append(self.owner)
        self._program = None

    def add_rows(self, rows: Matrix, x: Coordinates) -> None:
        for row in rows.tolist():
            self.add_row(*zip(row, x, strict=True))

    def add_equation(self, entry: list[int], pairs: Sequence[tuple[int, list[int]]], factor: int = 1) -> None:
        """Require that an entry, times a factor, equals a sum of coefficients times coordinates."""
        self.add_row((-factor, entry), *pairs)
        self.add_row((factor, entry), *((-coefficient, columns) for coefficient, columns in pairs))

    def add_mixture(self, points: Matrix, x: Coordinates) -> None:
        """Require that x is a non-negative combination of the points."""
        weights = self.fresh(len(points))
        self.mixing = [column for (column,) in weights]
        for entry, masses in zip(x, points.T.tolist(), strict=True):
            self.add_equation(entry, list(zip(masses, weights, strict=True)))

    def defer(
        self, x: Coordinates, broken_rows: Callable[[Row], list[Row]], add_extended_form: Callable[[], bool]
    ) -> None:
        self._deferred.append(_Deferred(self.owner, x, broken_rows, add_extended_form))

    def _dense(self, rows: Sequence[Terms]) -> Matrix:
        check_table(len(rows), self.columns)
        coefficients = integers([value for terms in rows for value in terms.values()])
        dense = np.zeros((len(rows), self.columns), dtype=coefficients.dtype)
        lines = [line for line, terms in enumerate(rows) for _ in terms]
        dense[lines, [column for terms in rows for column in terms]] = coefficients
        return dense

    def _padded(self, row: Row) -> list[int]:
        return [*row, *[0] * (self.columns - self.size)]

    def _solve(self, cost: Row, weight: Row, extra: Matrix | None) -> tuple[Optimum | None, Program]:
        with self._lock:
            for _ in track(itertools.count(), "Lifted program"):
                program = self._program = self._program or Program(self._dense(self._rows))
                if extra is not None:
                    padded = matrix(list(map(self._padded, extra.tolist())), self.columns)
                    program = Program(np.vstack([program.rows, padded]))
                optimum = program.minimise(self._padded(cost), self._padded(weight))
                if optimum is None or not self._refine(optimum.point):
                    break
        return optimum, program

    def _refine(self, solution: Row) -> bool:
        """Tighten the program for each deferred part that the solution breaks; false if it breaks none."""
        # Two parts join at once. Among many, extended forms would make the program too wide, so they cut for longer.
        patience = len(self._deferred) - 2
        tightened = False
        for part in self._deferred:
            point = value_at(part.x, solution)
            rows = part.broken_rows(point) if any(point) else []
            if rows:
                tightened, self.owner = True, part.owner
                part.rounds += 1
                if part.rounds <= patience or not part.add_extended_form():
                    self.add_rows(integers(rows), part.x)
        return tightened

    def minimise(self, cost: Row, weight: Row, extra: Matrix | None = None) -> Optimum | None:
        """The optimum, over all columns, for an objective and any `extra` rows on the point's."""
        return self._solve(cost, weight, extra)[0] if any(weight) else None

    def split(self, row: Row, count: int) -> tuple[list[list[int]], int]:
        """Split a row that is non-negative on the program into one for each owner, valid for that owner's rows.

        Their sum is at most `row` times the second result. If no point is feasible, it is negative everywhere.
        """
        everything = [1] * self.size
        optimum, program = self._solve(row, everything, None)
        count_of_rows, columns = program.rows.shape
        multipliers = optimum.multipliers if optimum else program.refute(self._padded(everything)[:columns])
        assert multipliers is not None
        # An owner's extra columns are its own, so its rows add up to at most zero on them.
        by_owner = (np.arange(count)[:, None] == self._owners[:count_of_rows]) * integers(multipliers)
        return product(by_owner, program.rows[:, : self.size]).tolist(), optimum.scale if optimum else 1


def value_at(x: Coordinates, solution: Row) -> list[int]:
    return [sum(solution[column] for column in columns) for columns in x]
