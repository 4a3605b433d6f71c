"""The calls to cddlib, in exact arithmetic.

A call cannot be interrupted and passes its numbers as decimal text, so only small jobs come here.
"""

from collections.abc import Sequence
from fractions import Fraction

import cdd
import cdd.gmp

from imprecise.arithmetic import read_row
from imprecise.errors import ImpreciseError
from imprecise.geometry.linear import Matrix, Optimum, Row, distinct_rays, magnitude, matrix


def can_read(rows: Matrix, *vectors: Row) -> bool:
    """Whether every determinant stays short, and far below Python's 4,300 digits of decimal text."""
    largest = max([magnitude(rows), *(max(map(abs, vector)) for vector in vectors)])
    return largest.bit_length() * (rows.shape[1] + 1) < 3000


def _homogeneous(rows: Matrix) -> list[list[int]]:
    return [[0, *row] for row in rows.tolist()]


def _orthant(size: int) -> list[list[int]]:
    return [[int(j == i + 1) for j in range(size + 1)] for i in range(size)]


def rays(rows: Matrix, orthant: bool) -> Matrix:
    """The extreme rays of the pointed cone that the rows cut from the orthant, or from all of space."""
    size = rows.shape[1]
    system = (_orthant(size) if orthant else []) + _homogeneous(rows)
    cone = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(system, rep_type=cdd.RepType.INEQUALITY))
    # The zero cone comes back as the origin, which `distinct_rays` drops.
    return distinct_rays(matrix([read_row(ray[1:])[0] for ray in cdd.gmp.copy_generators(cone).array], size))


def minimise(rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
    """Solve the program that `programs.Program` describes."""
    scaling = [[-1, *weight], [1, *(-w for w in weight)]]
    system: Sequence[Row] = [*_homogeneous(rows), *_orthant(len(cost)), *scaling, [0, *cost]]
    program = cdd.gmp.linprog_from_array(system, obj_type=cdd.LPObjType.MIN)
    cdd.gmp.linprog_solve(program)
    if program.status != cdd.LPStatusType.OPTIMAL:
        if program.status == cdd.LPStatusType.UNDECIDED:
            raise ImpreciseError("A linear program was left undecided; please report this as a bug.")
        return None  # the program is bounded, so every other status means that it is infeasible
    duals = [Fraction(0)] * len(rows)
    for index, value in program.dual_solution:
        if index < len(rows):
            duals[index] = -value
    return Optimum(program.obj_value, read_row(program.primal_solution)[0], *read_row(duals))
