"""Formulas, against the numeric model at many points and against cddlib on the dual."""

import random
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import cdd
import cdd.gmp
import sympy

from benchmarks.harness import Peer, Workload
from imprecise import LowerPrevision, P, ParametricModel, exact, propositions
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
    return ParametricModel(A.space, statements(*sympy.symbols(f"x:{count}"))).lower(event, given=given).to_sympy()


def _numbers(points, statements, event, given):
    return [LowerPrevision(A.space, statements(*point)).lower(event, given=given) for point in points]


def _at(expression, symbols, point):
    return exact(expression.subs(dict(zip(symbols, map(sympy.Rational, point), strict=True))))


def _values(points, expression):
    symbols = sympy.symbols(f"x:{len(points[0])}")
    return [_at(expression, symbols, point) for point in points]


def _terms(levels):
    model, effect = observables.instrument.__wrapped__(levels)
    return model.lower(effect).to_sympy().args


def _dual_vertices(rows):
    dual = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(rows, rep_type=cdd.RepType.INEQUALITY))
    return [row for row in cdd.gmp.copy_generators(dual).array if row[0]]


def _terms_at(symbols, point, terms):
    return sorted(_at(term, symbols, point) for term in terms)


def _vertices_at(bounds, vertices):
    """Each vertex of the dual is a term: its coordinates are the factors of the bounds."""
    return sorted(sum(factor * bound for factor, bound in zip(row[1:], bounds, strict=True)) for row in vertices)


def usual(rng: random.Random) -> Iterator[Workload]:
    for name, (count, *problem) in PROBLEMS.items():
        points = [[Fraction(rng.randint(0, 100), 100) for _ in range(count)] for _ in range(1000)]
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
        # The terms are compared at the probabilities of a random pmf, with so many digits that no two agree by chance.
        pmf = model.space.pmf([rng.randint(1, 10**12) for _ in model.space], normalise=True)
        symbols = [statement.lower for statement in model.statements]
        point = [pmf.lower(statement.gamble) for statement in model.statements]
        yield Workload(
            f"Balke-Pearl terms; {levels} levels",
            partial(_terms, levels),
            (peer,),
            partial(_terms_at, symbols, point),
            partial(_vertices_at, point),
        )
