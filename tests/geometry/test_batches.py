"""Many programs at once, and the other short routes, against the same questions one by one."""

import random
from fractions import Fraction

import numpy as np
import pytest

from imprecise import CredalSet, DecisionTable, LowerPrevision, LowerProbability, P, Space, choose
from imprecise.arithmetic import floats, read_masses
from imprecise.geometry.linear import integers
from imprecise.geometry.programs import Program, batch
from tests.instances import instance


def priced(rng, count, size, kind):
    """Gambles priced below a hidden pmf: generic, events in tenths, with equations, or with very long prices."""
    weights = [1 if kind == "degenerate" else rng.randint(1, 9) for _ in range(size)]
    hidden = Space(range(size)).pmf(weights, normalise=True)
    statements = []
    for number in range(count):
        f = [rng.randint(*((0, 1) if kind == "degenerate" else (-9, 9))) for _ in range(size)]
        mean, scale = hidden.expectation(f), 10**30 if kind == "long" else 10
        price = Fraction(mean * scale // 1 - (kind != "degenerate") * rng.randint(0, scale), scale)
        statements.append(P(f) == mean if kind == "flat" and number < 3 else P(f) >= price)
    return LowerPrevision(hidden.space, statements)


KINDS = ["generic", "degenerate", "flat", "long"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("steps", [12, 0], ids=["walked", "given up"])
def test_corrections_and_bounds_agree_with_single_programs(kind, steps, monkeypatch):
    monkeypatch.setattr(batch, "STEPS_PER_COLUMN", steps)
    monkeypatch.setattr("imprecise.geometry.programs.pivoting.SCREENED_CELLS", 0)
    model = priced(random.Random(kind), 45, 10, kind)
    gambles = [statement.gamble for statement in model.statements]
    expected = [model.explain(f).value for f in gambles]
    assert model.lower_many(gambles) == [each.lower for each in model.corrected().statements] == expected
    assert model.corrected().is_coherent().witness.check()


@pytest.mark.parametrize("kind", KINDS)
def test_e_admissibility_together_agrees_with_a_program_for_each(kind):
    rng = random.Random(kind)
    model = priced(rng, 16, 8, kind)
    options = [[Fraction(rng.randint(-3, 3), rng.choice([1, 1, 7])) for _ in range(8)] for _ in range(40)]
    options += options[:5]
    regions = [CredalSet.of(model) & [P(f) >= P(g) for g in options] for f in options]
    assert choose(model, options, "e_admissibility") == [k for k, each in enumerate(regions) if not each.is_empty]


def test_an_infeasible_batch_has_no_optima():
    rows = integers([[-1] * 12] + [[1] * 12] * 30)
    assert [solve() for solve in Program(rows).solvers(integers([list(range(12))] * 20))] == [None] * 20


@pytest.mark.parametrize("seed", range(8))
def test_maximality_among_few_agrees_with_the_general_route(seed):
    rng, X = np.random.default_rng(seed), Space(range(5))
    rows = rng.dirichlet([3, 3, 1, 1, 1], 4) if seed % 2 else rng.integers(1, 4, (3, 5))
    M, options = CredalSet.from_points(X, rows, normalise=True), rng.integers(0, 3, (9, 5)) / (1 + seed % 3)
    assert choose(M, options, "maximality") == sorted(set(range(9)) - set(DecisionTable(M, options).dominated_by))


@pytest.mark.parametrize("spread", [0.01, 3, 40, 400])
def test_the_short_route_reads_computed_masses_as_the_general_one_does(spread, monkeypatch):
    scores = np.random.default_rng(1).normal(size=(100, 4)) * spread
    scores = np.exp(scores - scores.max(axis=1, keepdims=True))
    rows = (scores / scores.sum(axis=1, keepdims=True)).tolist()
    rows += [[1 / 3, 2 / 3], [0.1 + 0.2, 0.7], [0.7, 0.3, 1 - 0.7 - 0.3], np.float32([1 / 3, 2 / 3]).tolist()]
    short = [read_masses(row, str) for row in rows]
    assert spread > 3 or sum(floats.computed_masses(row) is not None for row in rows) > 90
    monkeypatch.setattr(floats, "computed_masses", lambda values: None)
    assert short == [read_masses(row, str) for row in rows]


@pytest.mark.parametrize("kind", ["masses", "ball", "points"])
@pytest.mark.parametrize("further", [[], [P("x0") >= P("x1")], [P({"x0", "x2"}) >= 0.9], [P([1] * 6) <= 0.5]])
def test_bounds_on_all_events_give_the_same_vertices_whether_or_not_they_are_recognised(kind, further, monkeypatch):
    L = LowerProbability.of(instance(kind, 1, 6))
    found = CredalSet.from_statements(L.space, [*L.statements, *further]).vertices
    monkeypatch.setattr("imprecise.geometry.polytopes.tabulated_core.UNRECOGNISED_OUTCOMES", 99)
    assert found == CredalSet.from_statements(L.space, [*L.statements, *further]).vertices
