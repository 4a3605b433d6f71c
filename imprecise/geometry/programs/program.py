"""Certified linear programs.

Every program here has one form: minimise cost.x subject to rows @ x >= 0, x >= 0 and weight.x = 1.
The weight is non-negative, and so is the cost wherever the weight is zero; hence it is bounded.
"""

import threading
from contextlib import suppress

import numpy as np

from imprecise.geometry.linear import Matrix, Optimum, Row, unit
from imprecise.geometry.programs import cddlib
from imprecise.geometry.programs.highs import Proposer
from imprecise.geometry.programs.pivoting import Basis, System, corner, repair
from imprecise.support import lazy, thresholds

# Sizes in constraints times columns.


class Program:
    """The programs over one matrix of rows."""

    def __init__(self, rows: Matrix) -> None:
        self.rows = rows
        self.cells = sum(rows.shape) * rows.shape[1]
        self._lock = threading.Lock()

    @lazy
    def _system(self) -> System:
        return System(self.rows)

    @lazy
    def _proposer(self) -> Proposer:
        return Proposer(unit(self.rows))

    @lazy
    def _elastic(self) -> "Program":
        return Program(np.hstack([self.rows, abs(self.rows).max(axis=1, keepdims=True)]))

    def minimise(self, cost: Row, weight: Row) -> Optimum | None:
        """The optimum with its multipliers, or None if the program is proved infeasible."""
        if self.cells <= thresholds.CDDLIB_ALONE and cddlib.can_read(self.rows, cost, weight):
            return cddlib.minimise(self.rows, cost, weight)
        basis = self._proposal(cost, weight)
        if basis is None:
            if self.refute(weight) is not None:
                return None
        elif optimum := basis.optimum(cost):
            return optimum
        return self._finish(basis, cost, weight)

    def refute(self, weight: Row) -> Row | None:
        """Multipliers y >= 0 with y @ rows <= 0, and < 0 where the weight is positive; None if feasible."""
        # One extra column relaxes every row. The least relaxation is positive only if the rows clash.
        elastic, cost, weight = self._elastic, [0] * len(weight) + [1], [*weight, 0]
        basis = elastic._proposal(cost, weight) if elastic.cells > thresholds.CDDLIB_ALONE else None
        optimum = (basis and basis.optimum(cost)) or elastic._finish(basis, cost, weight)
        assert optimum is not None
        return optimum.multipliers if optimum.value else None

    def _proposal(self, cost: Row, weight: Row) -> Basis | None:
        with self._lock:
            proposal = self._proposer.propose(cost, weight)
        if proposal is not None and len(proposal[0]) == len(proposal[1]) + 1:
            basis = Basis(self._system, weight, proposal[0].tolist(), proposal[1].tolist())
            with suppress(ZeroDivisionError):  # singular, though not in floats
                return basis if basis.slacks else None
        return None

    def _finish(self, basis: Basis | None, cost: Row, weight: Row) -> Optimum | None:
        if self.cells <= thresholds.CDDLIB_FINISHES and cddlib.can_read(self.rows, cost, weight):
            return cddlib.minimise(self.rows, cost, weight)
        return repair(basis or corner(self._system, cost, weight), cost)
