"""Independent routes to the answers: brute force in plain fractions, and cddlib called directly."""

from fractions import Fraction
from itertools import combinations

import pytest


def require_cdd():
    """The module `cdd`, with its exact arithmetic. Where that is missing, the calling test is skipped."""
    pytest.importorskip("cdd.gmp", reason="the oracle is cddlib", exc_type=ImportError)
    import cdd

    return cdd


def dot(p, f):
    return sum((Fraction(x) * Fraction(y) for x, y in zip(p, f, strict=True)), Fraction(0))


def normalised(weights):
    return tuple(Fraction(w) / sum(map(Fraction, weights)) for w in weights)


def subsets(items, least=0):
    items = list(items)
    return [frozenset(chosen) for size in range(least, len(items) + 1) for chosen in combinations(items, size)]


def units(size):
    return [[int(i == j) for j in range(size)] for i in range(size)]


def _solve(system):
    system = [list(map(Fraction, row)) for row in system]
    for k in range(len(system)):
        pivot = next((i for i in range(k, len(system)) if system[i][k]), None)
        if pivot is None:
            return None
        system[k], system[pivot] = system[pivot], system[k]
        lead = [x / system[k][k] for x in system[k]]
        system = [
            lead if i == k else [x - row[k] * y for x, y in zip(row, lead, strict=True)] for i, row in enumerate(system)
        ]
    return tuple(row[-1] for row in system)


def brute_vertices(rows, size):
    """Of {p in the simplex: row.p >= 0}, by trying every choice of tight constraints."""
    constraints = [*rows, *units(size)]
    tried = (_solve([[*row, 0] for row in tight] + [[1] * (size + 1)]) for tight in combinations(constraints, size - 1))
    return sorted({p for p in tried if p and all(dot(p, row) >= 0 for row in constraints)})


def _system(rows, size, weight=None, **objective):
    cdd = require_cdd()
    array = [[-1, *(weight or [1] * size)], *([0, *map(Fraction, row)] for row in [*rows, *units(size)])]
    return cdd.gmp.matrix_from_array(array, lin_set={0}, rep_type=cdd.RepType.INEQUALITY, **objective)


def cdd_vertices(rows, size):
    cdd = require_cdd()
    generators = cdd.gmp.copy_generators(cdd.gmp.polyhedron_from_matrix(_system(rows, size)))
    return sorted(tuple(row[1:]) for row in generators.array)


def cdd_minimum(rows, cost, weight=None):
    cdd = require_cdd()
    system = _system(rows, len(cost), weight, obj_type=cdd.LPObjType.MIN, obj_func=[0, *map(Fraction, cost)])
    program = cdd.gmp.linprog_from_matrix(system)
    cdd.gmp.linprog_solve(program)
    return program.obj_value if program.status == cdd.LPStatusType.OPTIMAL else None


def cdd_extreme(points):
    points = sorted({tuple(map(Fraction, p)) for p in points})
    if len(points) < 2:
        return points
    cdd = require_cdd()
    generators = cdd.gmp.matrix_from_array([[1, *p] for p in points], rep_type=cdd.RepType.GENERATOR)
    cdd.gmp.matrix_redundancy_remove(generators)
    return sorted(tuple(row[1:]) for row in generators.array)


def conditioned(vertices, inside, rule):
    """The generating points of the conditional set, straight from the definitions."""
    positive = [normalised([p * flag for p, flag in zip(v, inside, strict=True)]) for v in vertices if dot(v, inside)]
    if positive and (rule == "regular" or len(positive) == len(vertices)):
        return positive
    return [tuple(unit) for unit, flag in zip(units(len(inside)), inside, strict=True) if flag]


def plain(vertices):
    return [tuple(map(Fraction, p)) for p in vertices]


def belief(masses, event):
    return sum((mass for focal, mass in masses.items() if focal and focal <= event), Fraction(0))


def plausibility(masses, event):
    return sum((mass for focal, mass in masses.items() if focal & event), Fraction(0))


def event_rows(outcomes, lower):
    """One inequality for each event, from a function that gives its lower probability."""
    return [[(x in event) - Fraction(lower(event)) for x in outcomes] for event in subsets(outcomes)]
