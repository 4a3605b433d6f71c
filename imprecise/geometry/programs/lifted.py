"""A linear program in extended form: extra columns stand for the members of which a point is made.

Constraints with too many rows to write out join as cutting planes (Kelley's method): the program is solved
without them, and the rows that its optimum breaks are added, until it breaks none.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from imprecise.geometry.linear import Matrix, Optimum, Row, integers, matrix, product
from imprecise.geometry.programs.program import Program
from imprecise.support import Cached, check_table, lazy, track

Coordinates = list[list[int]]  # a vector, of which each entry is the sum of some columns
Terms = dict[int, int]  # a sparse row: the coefficient of each column
Separation = Callable[[Row], list[Row]]  # valid rows that a point breaks; none if it is a member


class Cuts(NamedTuple):
    rows: Matrix
    owners: list[int]


class LiftedProgram(Cached):
    """Rows over the columns of a point, which come first, and over further ones. Each row has an `owner`."""

    def __init__(self, size: int) -> None:
        self.size = self.columns = size
        self.owner = 0  # of the rows that are added next
        self.mixing: list[int] = []  # the columns that `add_mixture` made last
        self._rows: list[Terms] = []
        self._owners: list[int] = []
        self._separations: list[tuple[int, Coordinates, Separation]] = []

    def fresh(self, count: int) -> Coordinates:
        """A vector of new columns."""
        self.columns += count
        check_table(len(self._rows), self.columns)
        return [[column] for column in range(self.columns - count, self.columns)]

    def add_row(self, *pairs: tuple[int, list[int]]) -> None:
        """Require that a sum of coefficients times coordinates is not negative."""
        self._rows.append(_terms(pairs))
        self._owners.append(self.owner)

    def add_rows(self, rows: Matrix, x: Coordinates) -> None:
        for row in rows.tolist():
            self.add_row(*zip(row, x, strict=True))

    def add_equation(self, entry: list[int], pairs: Sequence[tuple[int, list[int]]]) -> None:
        """Require that an entry equals a sum of coefficients times coordinates."""
        self.add_row((-1, entry), *pairs)
        self.add_row((1, entry), *((-coefficient, columns) for coefficient, columns in pairs))

    def add_mixture(self, points: Matrix, x: Coordinates) -> None:
        """Require that x is a non-negative combination of the points."""
        weights = self.fresh(len(points))
        self.mixing = [column for (column,) in weights]
        for entry, masses in zip(x, points.T.tolist(), strict=True):
            self.add_equation(entry, list(zip(masses, weights, strict=True)))

    def add_separation(self, separate: Separation, x: Coordinates) -> None:
        self._separations.append((self.owner, x, separate))

    @lazy
    def _cuts(self) -> Cuts:
        """The rows so far. The cuts of one query stay for the next."""
        return Cuts(self._dense(self._rows), self._owners)

    def _dense(self, rows: Sequence[Terms]) -> Matrix:
        check_table(len(rows), self.columns)
        coefficients = integers([value for terms in rows for value in terms.values()])
        dense = np.zeros((len(rows), self.columns), dtype=coefficients.dtype)
        lines = [line for line, terms in enumerate(rows) for _ in terms]
        dense[lines, [column for terms in rows for column in terms]] = coefficients
        return dense

    def _padded(self, row: Row) -> list[int]:
        return [*row, *[0] * (self.columns - self.size)]

    def _solve(self, cost: Row, weight: Row, extra: Matrix | None) -> tuple[Optimum | None, Cuts]:
        cuts = self._cuts
        further = [] if extra is None else [matrix(list(map(self._padded, extra.tolist())), self.columns)]
        for _ in track(itertools.count(), "Cutting planes"):
            optimum = Program(np.vstack([cuts.rows, *further])).minimise(self._padded(cost), self._padded(weight))
            broken = [] if optimum is None else self._broken_by(optimum.point)
            if not broken:
                break
            rows = np.vstack([cuts.rows, self._dense([terms for _, terms in broken])])
            self._cuts = cuts = Cuts(rows, cuts.owners + [owner for owner, _ in broken])
        return optimum, cuts

    def _broken_by(self, solution: Row) -> list[tuple[int, Terms]]:
        broken = []
        for owner, x, separate in self._separations:
            point = value_at(x, solution)
            for row in separate(point) if any(point) else []:
                broken.append((owner, _terms(zip(row, x, strict=True))))
        return broken

    def minimise(self, cost: Row, weight: Row, extra: Matrix | None = None) -> Optimum | None:
        """The optimum, over all columns, for an objective and any `extra` rows on the point's."""
        return self._solve(cost, weight, extra)[0] if any(weight) else None

    def split(self, row: Row, count: int) -> tuple[list[list[int]], int]:
        """For a row that is non-negative on the program: one for each of so many owners, valid for its own rows.

        Their sum is at most `row` times the second result. If no point is feasible, it is negative everywhere.
        """
        everything = [1] * self.size
        optimum, cuts = self._solve(row, everything, None)
        multipliers = optimum.multipliers if optimum else Program(cuts.rows).refute(self._padded(everything))
        assert multipliers is not None
        # An owner's extra columns are its own, so its rows add up to at most zero on them.
        by_owner = (np.arange(count)[:, None] == cuts.owners) * integers(multipliers)
        return product(by_owner, cuts.rows[:, : self.size]).tolist(), optimum.scale if optimum else 1


def _terms(pairs: Iterable[tuple[int, list[int]]]) -> Terms:
    terms: Terms = {}
    for coefficient, columns in pairs:
        for column in columns if coefficient else ():
            terms[column] = terms.get(column, 0) + coefficient
    return terms


def value_at(x: Coordinates, solution: Row) -> list[int]:
    return [sum(solution[column] for column in columns) for columns in x]
