"""Certified linear programs.

Every program here has one form: minimise cost.x subject to rows @ x >= 0, x >= 0 and weight.x = 1.
The weight is non-negative, and so is the cost wherever the weight is zero; hence it is bounded.

HiGHS proposes a basis in floats, and integers prove it optimal. If the proof fails, exact pivots finish the job.
Where cddlib is installed, it solves the smallest programs from the start, and finishes those of moderate size.
"""

import threading

import numpy as np

from imprecise.geometry.linear import Matrix, Optimum, Row, unit
from imprecise.geometry.programs import cddlib
from imprecise.geometry.programs.highs import Proposer
from imprecise.geometry.programs.pivoting import Basis, System, corner, optimal_basis
from imprecise.support import lazy, thresholds


class Program:
    """The programs over one matrix of rows."""

    def __init__(self, rows: Matrix) -> None:
        self.rows = rows
        self.cells = sum(rows.shape) * rows.shape[1]  # constraints times columns
        self._lock = threading.Lock()  # the live solver serves one query at a time

    @lazy
    def _system(self) -> System:
        return System(self.rows)

    @lazy
    def _proposer(self) -> Proposer:
        return Proposer(unit(self.rows))

    @lazy
    def _elastic(self) -> "Program":
        """The program with one more column, which relaxes every row; it is always feasible."""
        return Program(np.hstack([self.rows, abs(self.rows).max(axis=1, keepdims=True)]))

    def minimise(self, cost: Row, weight: Row) -> Optimum | None:
        """The optimum with its multipliers, or None if the program is proved infeasible."""
        if self.cells <= thresholds.CDDLIB_ALONE and cddlib.can_read(self.rows, cost, weight):
            return cddlib.minimise(self.rows, cost, weight)
        basis = self._proposal(cost, weight)
        if basis is not None:
            optimum = basis.optimum(cost)
            if optimum is not None:
                return optimum
        elif self.refute(weight) is not None:
            return None
        return self._finish(basis, cost, weight)

    def basis(self, cost: Row, weight: Row) -> Basis | None:
        """An optimal basis; None if the program is infeasible."""
        proposal = self._proposal(cost, weight) if self.cells > thresholds.CDDLIB_FINISHES else None
        return optimal_basis(proposal or corner(self._system, cost, weight), cost)

    def refute(self, weight: Row) -> Row | None:
        """Multipliers y >= 0 with y @ rows <= 0, and < 0 where the weight is positive; None if feasible."""
        # The least relaxation is positive only if the rows clash, and then its multipliers are Farkas's certificate.
        elastic = self._elastic
        cost = [0] * len(weight) + [1]
        weight = [*weight, 0]
        basis = elastic._proposal(cost, weight) if elastic.cells > thresholds.CDDLIB_ALONE else None
        optimum = basis.optimum(cost) if basis else None
        if optimum is None:
            optimum = elastic._finish(basis, cost, weight)
        assert optimum is not None
        return optimum.multipliers if optimum.value else None

    def _proposal(self, cost: Row, weight: Row) -> Basis | None:
        """The basis that HiGHS takes to be optimal, if it finds one and that is a basis in exact arithmetic too."""
        with self._lock:
            proposal = self._proposer.propose(cost, weight)
        if proposal is None:
            return None
        columns, tight = proposal
        if len(columns) != len(tight) + 1:
            return None
        basis = Basis(self._system, weight, columns.tolist(), tight.tolist())
        try:
            _ = basis.slacks
        except ZeroDivisionError:  # singular, though not in floats
            return None
        return basis

    def _finish(self, basis: Basis | None, cost: Row, weight: Row) -> Optimum | None:
        """Solve in exact arithmetic alone; the pivots start from `basis` if there is one."""
        if self.cells <= thresholds.CDDLIB_FINISHES and cddlib.can_read(self.rows, cost, weight):
            return cddlib.minimise(self.rows, cost, weight)
        optimal = optimal_basis(basis or corner(self._system, cost, weight), cost)
        return optimal.optimum(cost) if optimal else None
