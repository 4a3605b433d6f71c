import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise.arithmetic.vectors import read_row
from imprecise.geometry.linear.matrices import matrix
from imprecise.geometry.programs import cddlib
from imprecise.geometry.programs import program as programs
from imprecise.geometry.programs.pivoting import Basis, System, optimal_basis
from imprecise.geometry.programs.program import Program
from tests import shapes
from tests.oracles import cdd_minimum, dot


def assert_proved(rows, cost, weight, expected):
    program = Program(matrix(rows, len(cost)))
    optimum = program.minimise(cost, weight)
    multipliers = optimum.multipliers if optimum else program.refute(weight)
    used = [dot(multipliers, [row[j] for row in rows]) for j in range(len(cost))]
    assert all(y >= 0 for y in multipliers)
    if expected is None:
        assert optimum is None
        assert all(u < 0 if w else u <= 0 for u, w in zip(used, weight, strict=True))
        return
    assert optimum.value == expected == dot(cost, optimum.point) / dot(weight, optimum.point)
    assert min(optimum.point) >= 0 and all(dot(row, optimum.point) >= 0 for row in rows)
    assert all(c - expected * w >= u / optimum.scale for c, w, u in zip(cost, weight, used, strict=True))
    assert program.refute(weight) is None


@given(st.data(), st.integers(1, 7))
def test_optima_and_refutations_match_cddlib(route, data, size):
    rows, weight = data.draw(shapes.row_lists(size, 9)), data.draw(shapes.vectors(size, 0, 3).filter(any))
    cost = [c * bool(w) for c, w in zip(data.draw(shapes.vectors(size)), weight, strict=True)]
    assert_proved(rows, cost, weight, cdd_minimum(rows, cost, weight))


@pytest.mark.parametrize("name", shapes.DEGENERATE)
def test_awkward_numbers(route, name):
    rows, size = shapes.DEGENERATE[name]
    rows = [read_row(row)[0] for row in rows]
    for cost in (
        [(-1) ** j * j for j in range(size)],
        [10**30 - j for j in range(size)],
        [-(j == 0) for j in range(size)],
    ):
        assert_proved(rows, cost, [1] * size, cdd_minimum(rows, cost))


@pytest.fixture
def finishes(monkeypatch):
    calls = []
    for module, name in ((cddlib, "minimise"), (programs, "optimal_basis")):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, f=original, n=name: calls.append(n) or f(*args))
    return calls


def test_ordinary_programs_are_proved_without_a_fallback(finishes):
    rng = random.Random(0)
    for shift in (8, -30):  # feasible, then not
        rows = [[rng.randint(-50, 50) + shift for _ in range(15)] for _ in range(30)]
        cost = [rng.randint(-50, 50) for _ in range(15)]
        assert_proved(rows, cost, [1] * 15, cdd_minimum(rows, cost))
    assert not finishes


@pytest.mark.parametrize(("size", "finisher"), [(12, "minimise"), (45, "optimal_basis")])
def test_what_floats_cannot_see_goes_to_the_fallback(finishes, size, finisher):
    for gap, expected in ((1, None), (-1, Fraction(1, size) - shapes.TINY)):
        bounds = [Fraction(1, size) + gap * shapes.TINY] + [Fraction(1, size)] * (size - 1)
        rows = [read_row([(i == j) - bound for j in range(size)])[0] for i, bound in enumerate(bounds)]
        assert_proved(rows, [1] + [0] * (size - 1), [1] * size, expected)
    assert set(finishes) == {finisher if cddlib.INSTALLED else "optimal_basis"}


@given(st.data(), st.integers(2, 6))
def test_pivots_reach_the_optimum_from_any_basis(data, size):
    rows, cost = data.draw(shapes.row_lists(size, 8)), data.draw(shapes.vectors(size))
    count = data.draw(st.integers(0, min(len(rows), size - 1)))
    tight, columns = (
        sorted(data.draw(st.permutations(range(n)))[:k]) for n, k in ((len(rows), count), (size, count + 1))
    )
    basis = Basis(System(matrix(rows, size)), [1] * size, columns, tight)
    if basis.square.det():
        optimal = optimal_basis(basis, cost)
        optimum = optimal and optimal.optimum(cost)
        assert (optimum and optimum.value) == cdd_minimum(rows, cost)


def test_numbers_too_long_for_cddlib():
    huge = 10**5000
    optimum = Program(np.array([[huge, -1]], dtype=object)).minimise([1, 0], [1, 1])
    assert optimum.value == Fraction(1, huge + 1)
