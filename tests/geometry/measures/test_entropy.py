"""Entropy and the Hartley measure, against all the vertices, against scipy, and by two routes."""

import itertools
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from scipy.optimize import minimize

from imprecise import (
    CredalSet,
    Enclosure,
    LowerPrevision,
    LowerProbability,
    MassFunction,
    P,
    Space,
    SureLossError,
    TooLargeError,
    exact,
    limits,
    linear_pool,
    models,
)
from imprecise.geometry.entropy import logarithms
from tests.instances import KINDS, TWO_MONOTONE, instance


def bits(masses):
    return -sum(float(p) * math.log2(p) for p in masses if p > 0)


def greatest_by_scipy(vertices):
    points, count = np.array(vertices, dtype=float), len(vertices)
    total = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
    options = {"method": "SLSQP", "bounds": [(0, 1)] * count, "constraints": total, "tol": 1e-12}
    return -minimize(lambda weights: -bits(weights @ points), np.full(count, 1 / count), **options).fun


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(6))
def test_the_range_agrees_with_the_vertices_and_with_scipy(kind, seed):
    model = instance(kind, seed, 1 + seed % 5)
    lower, upper = model.entropy()
    vertices, maximiser = CredalSet.of(model).vertices, model.max_entropy()
    assert float(lower) == pytest.approx(min(map(bits, vertices)), abs=1e-12)
    assert -1e-9 < float(upper) - greatest_by_scipy(vertices) < 1e-5
    assert [str(mass) for mass in maximiser] in CredalSet.of(model)
    assert bits(maximiser) == pytest.approx(float(upper), abs=1e-12)


@pytest.mark.parametrize("kind", TWO_MONOTONE)
@pytest.mark.parametrize("seed", range(5))
def test_a_two_monotone_model_has_the_same_exact_answers_however_it_is_given(kind, seed):
    model = instance(kind, seed, 3 + seed % 3)
    members, expected = CredalSet.of(model), model.entropy()
    assert not isinstance(expected.upper, Enclosure)
    stated = CredalSet.from_statements(model.space, members.equalities + members.facets)
    for other in (stated, CredalSet.from_points(model.space, members.vertices), linear_pool(members, stated)):
        assert other.max_entropy() == model.max_entropy() and other.hartley() == model.hartley()
        assert other.entropy().upper == expected.upper
        assert abs((sympy.S(other.entropy().lower) - expected.lower).evalf(40, chop=True)) == 0


@pytest.mark.parametrize("seed", range(30))
def test_the_search_within_intervals_finds_the_best_vertex(seed):
    rng, size = random.Random(seed), 4 + seed % 6
    total = rng.choice([2, 5, 1000]) * size  # a coarse grid makes ties
    lower = [rng.randint(0, total // size) for _ in range(size)]
    upper = [min(total, rng.randint(total // size, rng.choice([2, 4]) * total // size)) for _ in range(size)]
    M = models.probability_intervals(Space(range(size)), *([Fraction(x, total) for x in b] for b in (lower, upper)))
    assert float(M.entropy().lower) == pytest.approx(min(map(bits, M.vertices)), abs=1e-12)


def test_large_named_models_need_no_vertices():
    X = Space(range(60))
    capped = models.probability_intervals(X, [0] * 60, ["3/100"] * 60)
    assert list(map(float, capped.entropy())) == pytest.approx([bits([0.03] * 33 + [0.01]), math.log2(60)])
    ball = models.total_variation(X, [1 / 60] * 60, "1/20")
    assert float(ball.entropy().lower) == pytest.approx(bits([1 / 15] + [1 / 60] * 56))
    assert float(models.idm(X, [1] * 60, 4).hartley()) == pytest.approx(math.log2(60) / 16)
    assert models.possibility(X, [1] + [0.59] * 59).max_entropy() == X.pmf([0.41] + [0.01] * 59)
    focal = MassFunction(X, [(set(range(30)), 0.8), (set(range(25, 60)), 0.1), (set(range(0, 60, 2)), 0.1)])
    assert focal.max_entropy() == X.pmf([4] * 30 + [1] * 30, normalise=True)


def test_an_irrational_optimum_is_enclosed():
    upper = CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 2 * P("b")).entropy().upper
    # On the line (2t, t, 1 - 3t), the optimum has c^3 = a^2 b.
    t = 1 / (3 + sympy.cbrt(4))
    true = sympy.Rational((-sum(p * sympy.log(p, 2) for p in (2 * t, t, 1 - 3 * t))).evalf(60))
    assert isinstance(upper, Enclosure) and upper.lower < exact(true) < upper.upper < upper.lower + exact("1e-12")
    digits, error = repr(upper).split(" +/- ")
    assert abs(exact(digits) - exact(true)) < exact(error) <= exact("1e-12")
    assert upper == true and upper < 2 and 1 < upper <= upper and upper != "text"
    assert float(2 * (upper - 1) / 4 + sympy.log(2) - abs(-upper)) == pytest.approx(math.log(2) - float(true + 1) / 2)
    assert pickle.loads(pickle.dumps(upper)).lower == upper.lower and r"\pm" in upper.to_latex()
    with pytest.raises(ZeroDivisionError):
        1 / (upper - upper)


def test_a_rational_optimum_is_found_also_where_the_model_is_not_two_monotone():
    X = Space([0, 1, 2])
    assert LowerPrevision(X, P([0, 1, 2]) <= "4/7").max_entropy() == X.pmf(["4/7", "2/7", "1/7"])
    at_a_vertex = CredalSet.from_points(X, [[0.5, 0.25, 0.25], [0.9, 0.1, 0], [0.7, 0.01, 0.29]])
    assert at_a_vertex.entropy().upper == exact("3/2")
    nearly = LowerPrevision(X, P([0, 1, 2]) <= Fraction(4, 7) + Fraction(1, 10**40))
    assert isinstance(nearly.entropy().upper, Enclosure)


@pytest.mark.parametrize("confidence", [1, 8, 40, 300])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_softmax_rows_get_twelve_digits_however_small_the_entropy(confidence, dtype):
    scores = np.random.default_rng(confidence).normal(size=(5, 6))
    scores[:, 0] += confidence
    rows = np.exp(scores - scores.max(axis=1, keepdims=True))
    rows = (rows / rows.sum(axis=1, keepdims=True)).astype(dtype)
    X = Space(range(6))
    M, box = CredalSet.from_points(X, rows), models.probability_intervals(X, rows.min(axis=0), rows.max(axis=0))
    lower, upper = M.entropy()
    each = [float(p.entropy().lower) for p in M.vertices]
    assert float(lower) == pytest.approx(min(each), rel=1e-12, abs=0) and max(each) <= float(upper) * (1 + 1e-12)
    assert not isinstance(upper, Enclosure) or upper.upper - upper.lower < upper.lower / 10**12
    assert float(box.entropy().lower) <= float(lower) * (1 + 1e-5) + 1e-6 and float(M.entropy().width) >= 0


def test_vertices_that_floats_cannot_tell_apart_are_compared_exactly():
    tiny, half = Fraction(1, 10**30), Fraction(1, 2)
    X = Space(range(4))
    points = [[half + tiny, half - tiny, 0, 0], [0, 0, half + 2 * tiny, half - 2 * tiny], [half, 0, half, 0]]
    for order in itertools.permutations(points):
        assert CredalSet.from_points(X, order).entropy().lower == X.pmf(points[1]).entropy().lower
    assert logarithms.sign({6: 2, 4: -1, 9: -1}) == 0 and logarithms.sign({10**50 + 1: 1, 10**25: -2}) == 1
    tied = [["1/2", "1/8", "1/8", "1/8", "1/8"], ["1/4", "1/4", "1/4", "1/4", 0]]
    assert CredalSet.from_points(Space(range(5)), tied).entropy().lower == 2


@pytest.mark.parametrize("kind", KINDS)
def test_hartley_is_the_sum_over_the_mobius_masses(kind):
    model = instance(kind, 3, 4)
    masses = LowerProbability.of(model).mobius()
    assert float(model.hartley()) == pytest.approx(sum(float(m) * math.log2(len(A)) for A, m in masses.items()))


def test_values_are_in_sympys_own_form_and_show_as_decimals():
    X = Space(range(3))
    lower, upper = bounds = CredalSet.vacuous(X).entropy()
    assert (lower, upper) == (0, sympy.log(3, 2)) and 1 in bounds and 1.6 not in bounds
    assert (repr(bounds), f"{bounds:.2f}", bounds.to_sympy().sup) == ("[0, ~1.58496]", "[0.00, 1.58]", upper)
    assert X.pmf([0.1, 0.2, 0.7]).entropy().width == 0
    assert X.pmf(["1/3", "2/3", 0]).entropy().lower == sympy.log(3, 2) - sympy.Rational(2, 3)


def test_an_empty_set_and_a_long_search_are_refused(monkeypatch):
    empty = CredalSet.from_statements(Space(["a", "b"]), [P("a") >= 0.6, P("b") >= 0.6])
    for measure in (empty.entropy, empty.max_entropy, empty.hartley):
        with pytest.raises(SureLossError):
            measure()
    monkeypatch.setattr(limits, "enumeration", 4)
    with pytest.raises(TooLargeError, match="least entropy"):
        models.probability_intervals(Space(range(5)), [0] * 5, [0.3] * 5).entropy()


def test_exact_values_and_enclosures_mix_in_either_order():
    M = CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 2 * P("b"))
    bounds, reached = M.entropy(), M.max_entropy().entropy().upper
    top = bounds.upper
    assert reached <= top and top >= reached and top == reached and isinstance(sympy.log(3, 2) - top, Enclosure)
    assert top in bounds and reached in bounds and sympy.log(3, 2) not in bounds and math.nan not in bounds
    assert -math.inf < top < math.inf and len({top, M.entropy().upper}) == 1 and 2**top == 2 ** float(top)


def test_a_tiny_entropy_keeps_its_digits_as_a_float():
    lower, upper = CredalSet.from_points(Space(["a", "b"]), [[1, 1e-130], [1, 1e-140]]).entropy()
    expected = [p * (1 - math.log(p)) / math.log(2) for p in (1e-140, 1e-130)]
    assert [float(lower), float(upper)] == pytest.approx(expected, rel=1e-12, abs=0) and 0 < lower < upper
