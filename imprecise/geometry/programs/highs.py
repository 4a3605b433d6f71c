"""HiGHS as the proposer of bases. Nothing that it says is trusted.

Huangfu and Hall (2018), Parallelizing the dual revised simplex method.
"""

import itertools
from typing import Any

import numpy as np

from imprecise.geometry.linear import Floats, Indices, Row
from imprecise.support import track

SLICE_SECONDS = 0.4  # Ctrl-C is seen between slices

_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_scale_strategy": 0,  # the rows come scaled
    "simplex_dual_edge_weight_strategy": 2,  # steepest edge
    "small_matrix_value": 1e-12,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}


def _scaled(values: Row) -> Floats:
    """The values in floats, scaled to a largest absolute value of one."""
    largest = max(max(values), -min(values)) or 1
    return np.array([value / largest for value in values])


class Proposer:
    """A live solver that holds the rows.

    Each query starts afresh: with non-negative costs the slack basis is dual feasible, and the dual simplex
    method from there measured two to three times as fast as either method from the previous optimum.
    """

    def __init__(self, floats: Floats) -> None:
        import highspy

        self.count, self.size = floats.shape
        self.status = highspy.HighsModelStatus
        # highspy's stubs leave out methods that are used here.
        self.solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in _OPTIONS.items():
            self.solver.setOptionValue(name, value)
        self.columns = np.arange(self.size, dtype=np.int32)
        self.weight = np.ones(self.size)
        # HiGHS silently drops tiny coefficients and rejects rows with huge ones, so each row peaks at one.
        peaks = abs(floats).max(axis=1, keepdims=True)
        system = np.vstack([floats / np.where(peaks, peaks, 1), self.weight])
        # HiGHS takes compressed sparse rows. The last one fixes weight.x, at a value that keeps each x near one.
        lines, places = np.nonzero(system)
        starts = np.searchsorted(lines, np.arange(self.count + 1))
        lower, upper = np.zeros(self.count + 1), np.full(self.count + 1, np.inf)
        lower[-1] = upper[-1] = self.size
        self.solver.addVars(self.size, np.zeros(self.size), np.full(self.size, np.inf))
        self.solver.addRows(self.count + 1, lower, upper, len(places), starts, places, system[lines, places])

    def propose(self, cost: Row, weight: Row) -> tuple[Indices, Indices] | None:
        """The basic columns and the tight rows of what seems an optimum; None if there seems to be none."""
        self._set_query(cost, weight)
        if not self._solve():
            return None
        # HiGHS names a basic column j as j, and a row i with basic slack as -1 - i.
        _, basic = self.solver.getBasicVariables()
        is_tight = np.ones(self.count + 1, dtype=bool)
        is_tight[-1 - basic[basic < 0]] = False
        return np.sort(basic[basic >= 0]), np.flatnonzero(is_tight[:-1])

    def _set_query(self, cost: Row, weight: Row) -> None:
        scaled = _scaled(weight)
        for place in np.flatnonzero(scaled != self.weight).tolist():
            self.solver.changeCoeff(self.count, place, scaled[place])
            self.weight[place] = scaled[place]
        # Taking away a multiple of the weight changes no optimum, and makes the cost non-negative.
        shift = min(c // w for c, w in zip(cost, weight, strict=True) if w)
        shifted = [c - shift * w for c, w in zip(cost, weight, strict=True)]
        self.solver.changeColsCost(self.size, self.columns, _scaled(shifted))

    def _solve(self) -> bool:
        """Whether HiGHS reports an optimum."""
        solver = self.solver
        solver.clearSolver()
        pivots_left = 100 * (self.count + self.size)  # in case rounding makes it cycle
        for _ in track(itertools.count(), "Linear program"):
            solver.setOptionValue("time_limit", solver.getRunTime() + SLICE_SECONDS)
            solver.setOptionValue("simplex_iteration_limit", max(pivots_left, 0))
            solver.run()
            if solver.getModelStatus() != self.status.kTimeLimit:
                break
            pivots_left -= solver.getInfo().simplex_iteration_count
        return bool(solver.getModelStatus() == self.status.kOptimal)
