"""The calls to cddlib, in exact arithmetic.

A call cannot be interrupted and passes its numbers as decimal text, so only small jobs come here.
cddlib is optional. Callers ask `can_read` first; if it says no, a small job takes the exact route of the large ones.
"""

from collections.abc import Sequence
from fractions import Fraction

from imprecise.arithmetic import read_row
from imprecise.errors import ImpreciseError
from imprecise.geometry.linear import Matrix, Optimum, Row, distinct_rays, magnitude, matrix

try:
    import cdd
    import cdd.gmp  # plain `cdd` rounds to floats, so a build without this is of no use
except ImportError:
    INSTALLED = False
else:
    INSTALLED = True

CDDLIB_BITS = 3000  # in a determinant; cddlib passes numbers as text, which Python refuses past 4,300 digits


def can_read(rows: Matrix, *vectors: Row) -> bool:
    """Whether cddlib is installed, and every determinant of these numbers is short enough to pass as text."""
    if not INSTALLED:
        return False
    largest = magnitude(rows)
    for vector in vectors:
        largest = max(largest, max(map(abs, vector)))
    return largest.bit_length() * (rows.shape[1] + 1) < CDDLIB_BITS


def _homogeneous(rows: Matrix) -> list[list[int]]:
    """The inequalities row.x >= 0. cddlib writes b + a.x >= 0 as [b, *a]."""
    return [[0, *row] for row in rows.tolist()]


def _orthant(size: int) -> list[list[int]]:
    """The inequalities x >= 0."""
    return [[int(j == i + 1) for j in range(size + 1)] for i in range(size)]


def rays(rows: Matrix, orthant: bool) -> Matrix:
    """The extreme rays of the pointed cone that the rows cut from the orthant, or from all of space."""
    size = rows.shape[1]
    system = (_orthant(size) if orthant else []) + _homogeneous(rows)
    cone = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(system, rep_type=cdd.RepType.INEQUALITY))
    generators = [read_row(generator[1:])[0] for generator in cdd.gmp.copy_generators(cone).array]
    # The zero cone comes back as the origin, which `distinct_rays` drops.
    return distinct_rays(matrix(generators, size))


def minimise(rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
    """Solve the program that `programs.Program` describes."""
    scaling = [[-1, *weight], [1, *(-w for w in weight)]]  # weight.x = 1, as two inequalities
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
    point, _ = read_row(program.primal_solution)
    multipliers, scale = read_row(duals)
    return Optimum(program.obj_value, point, multipliers, scale)
