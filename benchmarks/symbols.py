"""Formulas, against the numeric model at many points and against cddlib on the dual."""

import random
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import cdd
import cdd.gmp
import sympy
import z3  # noqa: F401  (loaded before any timing, as the peers' libraries are)

from benchmarks.harness import Peer, Workload
from imprecise import LowerPrevision, P, ParametricModel, propositions
from imprecise.textbook import observables

A, B, C, D = propositions("A B C D")

# The symbols, the statements in them, the event and its condition.
PROBLEMS = {
    "modus tollens": (2, lambda x, y: [P(~B) == x, P(B, given=A) == y], ~A, None),
    "the rule Or": (2, lambda x, y: [P(C, given=A) == x, P(C, given=B) == y], C, A | B),
    "a chain of four": (
        4,
        lambda w, x, y, z: [P(A) >= w, P(B, given=A) >= x, P(C, given=B) >= y, P(D, given=C) >= z],
        D,
        None,
    ),
    "two tests": (
        4,
        lambda w, x, y, z: [P(A) == w, P(B, given=A) == x, P(B, given=~A) == y, P(C, given=A) == z],
        A,
        B & C,
    ),
}


def _formula(count, statements, event, given):
    formula = ParametricModel(A.space, statements(*sympy.symbols(f"x:{count}"))).lower(event, given=given)
    formula.to_sympy()
    return formula


def _numbers(points, statements, event, given):
    return [LowerPrevision(A.space, statements(*point)).lower(event, given=given) for point in points]


def _values(points, formula):
    return [formula.subs(zip(formula.symbols, point, strict=True)) for point in points]


def _terms(levels):
    model, effect = observables.instrument.__wrapped__(levels)
    return model.lower(effect).to_sympy().args


def _dual_vertices(rows):
    dual = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(rows, rep_type=cdd.RepType.INEQUALITY))
    return [row for row in cdd.gmp.copy_generators(dual).array if row[0]]


def _count(terms):
    return [len(terms)]


def usual(rng: random.Random) -> Iterator[Workload]:
    for name, (count, *problem) in PROBLEMS.items():
        points = [[Fraction(rng.randint(1, 99), 100) for _ in range(count)] for _ in range(1000)]
        peer = Peer("the numeric model at 1,000 points", partial(_numbers, points, *problem), 1)
        yield Workload(
            f"Formula; {name}, {count} symbols, 16 outcomes",
            partial(_formula, count, *problem),
            (peer,),
            partial(_values, points),
        )
    for levels in (4, 5):
        model, effect = observables.instrument(levels)
        columns = [model.space.gamble(effect), *(-statement.gamble for statement in model.statements)]
        rows = [list(map(int, row)) for row in zip(*columns, strict=True)]
        peer = Peer("`cdd.gmp` on the dual", partial(_dual_vertices, rows), 2)
        yield Workload(f"Balke-Pearl terms; {levels} levels", partial(_terms, levels), (peer,), _count, _count)
