"""Certified linear programs.

Every program here has one form: minimise cost.x subject to rows @ x >= 0, x >= 0 and weight.x = 1.
The weight is non-negative, and so is the cost wherever the weight is zero; hence it is bounded.

HiGHS proposes a basis in floats, and integers prove it optimal. If the proof fails, exact pivots finish the job.
Where cddlib is installed, it solves the smallest programs from the start, and finishes those of moderate size.

`rows` has shape (constraints, columns), and cost and weight have an entry for each column. The optimum's multipliers
prove its value. An infeasible program has Farkas multipliers instead, which combine the rows into a negative one:

>>> Program(integers([[1, -2]])).minimise([1, 0], [1, 1]).value
Fraction(2, 3)
>>> rows = integers([[1, -2], [-2, 1]])
>>> (product(integers(Program(rows).refute([1, 1])), rows) < 0).tolist()
[True, True]
"""

import threading
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from imprecise.geometry.linear import Matrix, Optimum, Row, dot, integers, product, times, unit
from imprecise.geometry.programs import cddlib
from imprecise.geometry.programs.batch import BatchSimplex
from imprecise.geometry.programs.highs import Proposer
from imprecise.geometry.programs.pivoting import Basis, System, corner, optimal_basis, split_constraints
from imprecise.support import lazy

Proposal = tuple[list[int], list[int]]  # the basic columns and the tight rows

CDDLIB_ALONE = 100  # in a program of up to so many cells, cddlib is quicker than setting up HiGHS
CDDLIB_FINISHES = 1500  # cells that cddlib solves well within a second; more need pivots that Ctrl-C can stop
LEAST_BATCH = 12  # with so many costs, the simplex method on whole arrays beats HiGHS on each
BATCH_COLUMNS = 40  # with more columns, a batch pays only if the rows are several times as many
BATCH_CELLS = 2**18  # programs times columns squared; their edges then stay in the cache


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
        if self.cells <= CDDLIB_ALONE and cddlib.can_read(self.rows, cost, weight):
            return cddlib.minimise(self.rows, cost, weight)
        basis = self._proposal(cost, weight)
        if basis is None and self.refute(weight) is not None:
            return None
        return self._finish(basis, cost, weight)

    def suits_batches(self, count: int) -> bool:
        """Whether so many costs are better taken together. HiGHS wins where the rows are few and the columns many."""
        rows, size = self.rows.shape
        is_tall = size <= BATCH_COLUMNS or rows >= 4 * size
        is_many = min(count, BATCH_CELLS // size**2) >= LEAST_BATCH
        return is_tall and is_many and size > 1 and self.cells > CDDLIB_ALONE

    def _batch_proposals(self, costs: Matrix) -> Iterator[tuple[list[int], Proposal | None]]:
        """Each cost with a proposal for its minimum on the simplex. They are made ahead, in growing batches."""
        size, done = self.rows.shape[1], 0
        start = self._proposal(costs[0].tolist(), [1] * size)
        if start is None:
            yield from ((cost.tolist(), None) for cost in costs)
            return
        simplex = BatchSimplex(unit(self.rows), start.tight_constraints)
        most = BATCH_CELLS // max(size**2, len(self.rows))
        while done < len(costs):
            batch = costs[done : done + max(min(3 * done, most), LEAST_BATCH)]
            with np.errstate(all="ignore"):  # a proposal that goes astray just fails its proof
                found = simplex.optimal_bases(unit(batch - batch.min(axis=1, keepdims=True)))
            for cost, tight in zip(batch.tolist(), found, strict=True):
                yield cost, split_constraints(tight, size) if tight else None
            done += len(batch)

    def solvers(self, costs: Matrix) -> Iterator[Callable[[], Optimum | None]]:
        """One function for each row of `costs`, which gives that cost's minimum on the simplex when it is called."""

        def solve(cost: Row, proposal: Proposal | None) -> Optimum | None:
            ones = [1] * len(cost)
            basis = proposal and self._exact_basis(ones, *proposal)
            return (basis and basis.optimum(cost)) or self.minimise(cost, ones)

        return (partial(solve, *pair) for pair in self._batch_proposals(costs))

    def zero_finders(self, costs: Matrix) -> Iterator[Callable[[], Row | None]]:
        """One function for each non-negative row of `costs`, which gives a solution with zero cost, or None."""

        def find(cost: Row, proposal: Proposal | None) -> Row | None:
            if proposal and self._is_shown_positive(cost, *proposal):
                return None
            basis = proposal and self._exact_basis([1] * len(cost), *proposal)
            if basis and not dot(cost, basis.point) and basis.is_feasible:
                return basis.point
            optimum = self.minimise(cost, [1] * len(cost))
            return optimum.point if optimum and not optimum.value else None

        return (partial(find, *pair) for pair in self._batch_proposals(costs))

    def _is_shown_positive(self, cost: Row, columns: list[int], tight: list[int]) -> bool:
        """Whether a proposed basis proves the minimum to be positive, with no exact solve.

        Its multipliers y >= 0 are found in floats and rounded. Then cost > y @ rows is checked in integers.
        """
        rows, wanted = self.rows[tight], integers(cost)
        if object in (rows.dtype, wanted.dtype):
            return False
        try:
            multipliers = np.linalg.solve(np.vstack([rows[:, columns], np.ones(len(columns))]).T, wanted[columns])[:-1]
        except np.linalg.LinAlgError:
            return False
        scale = 2**30
        stakes = integers((np.nan_to_num(multipliers).clip(0, scale) * scale).astype(np.int64))
        return bool((times(wanted, integers([scale])) > product(stakes, rows)).all())

    def basis(self, cost: Row, weight: Row) -> Basis | None:
        """An optimal basis; None if the program is infeasible."""
        proposal = self._proposal(cost, weight) if self.cells > CDDLIB_FINISHES else None
        return optimal_basis(proposal or corner(self._system, cost, weight), cost)

    def refute(self, weight: Row) -> Row | None:
        """Multipliers y >= 0 with y @ rows <= 0, and < 0 where the weight is positive; None if feasible."""
        # The least relaxation is positive only if the rows clash, and then its multipliers are Farkas's certificate.
        elastic = self._elastic
        cost = [0] * len(weight) + [1]
        weight = [*weight, 0]
        basis = elastic._proposal(cost, weight) if elastic.cells > CDDLIB_ALONE else None
        optimum = elastic._finish(basis, cost, weight)
        assert optimum is not None
        return optimum.multipliers if optimum.value else None

    def _proposal(self, cost: Row, weight: Row) -> Basis | None:
        """The basis that HiGHS takes to be optimal, if it finds one and that is a basis in exact arithmetic too."""
        with self._lock:
            proposal = self._proposer.propose(cost, weight)
        return None if proposal is None else self._exact_basis(weight, *(places.tolist() for places in proposal))

    def _exact_basis(self, weight: Row, columns: list[int], tight: list[int]) -> Basis | None:
        if len(columns) != len(tight) + 1:
            return None
        basis = Basis(self._system, weight, columns, tight)
        try:
            _ = basis.point
        except ZeroDivisionError:  # singular, though not in floats
            return None
        return basis

    def _finish(self, basis: Basis | None, cost: Row, weight: Row) -> Optimum | None:
        """The optimum at a proposed basis, if that is proved. Otherwise exact arithmetic finds it, from that basis."""
        if basis and (optimum := basis.optimum(cost)):
            return optimum
        if self.cells <= CDDLIB_FINISHES and cddlib.can_read(self.rows, cost, weight):
            return cddlib.minimise(self.rows, cost, weight)
        optimal = optimal_basis(basis or corner(self._system, cost, weight), cost)
        return optimal.optimum(cost) if optimal else None
