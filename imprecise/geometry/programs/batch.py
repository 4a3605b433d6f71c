"""The steepest-edge simplex method in floats, for many costs at once. Like HiGHS, it only proposes bases.

The programs minimise cost.x subject to x >= 0, rows @ x >= 0 and sum(x) = 1. They share their constraints, and start
from one vertex. Each follows the edge d with the least cost.d / |d|, until none is negative. With k programs on n
columns, a step of them all is a few operations on whole arrays:

    tight    (k, n - 1)          the numbers of the constraints that are tight at each program's vertex
    edges    (k, n - 1, n)       the direction that leaves each of those, and keeps the others tight
    slopes   (k, n - 1)          cost.d for each such direction
    slacks   (k, constraints)    the value of each constraint at the vertex

For example, with x_0 >= x_1, from the vertex (1, 0), where constraint 1 is tight. The least x_0 has the row tight:

>>> BatchSimplex(np.array([[1.0, -1.0]]), tight=[1]).optimal_bases(np.array([[1.0, 0.0], [0.0, 1.0]]))
[[2], [1]]
"""

import numpy as np

from imprecise.geometry.linear import Floats, Indices

TOLERANCE = 1e-10  # on the slope of an edge
STEPS_PER_COLUMN = 12  # after which a program is given up; most take under two


class BatchSimplex:
    """The constraints x >= 0 and rows @ x >= 0 on the simplex, numbered in that order, and a vertex to start from."""

    def __init__(self, rows: Floats, tight: list[int]) -> None:
        size = rows.shape[1]
        self.constraints, self.tight = np.vstack([np.eye(size), rows]), np.array(tight)
        inverse = np.linalg.pinv(np.vstack([self.constraints[tight], np.ones(size)]))
        self.edges = np.ascontiguousarray(inverse.T[:-1])  # each leaves one tight constraint, and keeps the others
        # Moving every other constraint out a little, each by its own amount, leaves no vertex degenerate.
        nudges = np.random.default_rng(0).uniform(1e-13, 2e-13, len(self.constraints))
        self.slacks = np.maximum(self.constraints @ inverse[:, -1], 0) + nudges
        self.slacks[tight] = np.inf  # so that they never block a step

    def optimal_bases(self, costs: Floats) -> list[list[int] | None]:
        """The constraints that seem to be tight at each cost's minimum; None where the method gives up."""
        found: list[list[int] | None] = [None] * len(costs)
        programs = np.arange(len(costs))
        tight = np.repeat(self.tight[None], len(costs), axis=0)
        edges, slacks = (np.repeat(x[None], len(costs), axis=0) for x in (self.edges, self.slacks))
        slopes = costs @ self.edges.T
        for _ in range(STEPS_PER_COLUMN * costs.shape[1]):
            steepness = slopes / np.sqrt(np.einsum("kij,kij->ki", edges, edges))
            is_done = ~(steepness.min(axis=1) < -TOLERANCE)
            if is_done.any():
                for program, basis in zip(programs[is_done].tolist(), tight[is_done].tolist(), strict=True):
                    found[program] = basis
                programs, tight = programs[~is_done], tight[~is_done]
                edges, slacks, slopes, steepness = (array[~is_done] for array in (edges, slacks, slopes, steepness))
                if not len(programs):
                    break
            self._pivot(steepness.argmin(axis=1), tight, edges, slacks, slopes)
        return found

    def _pivot(self, released: Indices, tight: Indices, edges: Floats, slacks: Floats, slopes: Floats) -> None:
        """Follow one edge of each program to the constraint that blocks it, in place."""
        each = np.arange(len(released))
        direction = edges[each, released]
        rates = direction @ self.constraints.T
        blocking = (rates / slacks).argmin(axis=1)
        length = slacks[each, blocking] / -rates[each, blocking]
        rates *= length[:, None]
        slacks += rates
        slacks[each, tight[each, released]], slacks[each, blocking] = length, np.inf
        np.maximum(slacks, 1e-18, out=slacks)
        tight[each, released] = blocking

        # The other edges must keep the new constraint tight, and the one just followed is turned round to leave it.
        shares = np.einsum("kij,kj->ki", edges, self.constraints[blocking])
        pivots = shares[each, released]
        shares[each, released] -= 1
        shares /= pivots[:, None]
        edges -= np.einsum("ki,kj->kij", shares, direction)
        slopes -= shares * slopes[each, released][:, None]
