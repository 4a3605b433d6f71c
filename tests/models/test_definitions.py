"""A model that has only its record, the search for symbols, and the vertical barrier model."""

import pickle
from fractions import Fraction as F
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import sympy
from matplotlib import pyplot

from imprecise import (
    CredalSet,
    InputError,
    LowerProbability,
    P,
    ParametricModel,
    Space,
    TooLargeError,
    load,
    models,
    plot,
    plotting,
    save,
)
from imprecise.models.definitions import Centre, Definition, NonNegative, Real

X, CENTRE = Space(["a", "b", "c"]), [F(1, 5), F(3, 10), F(1, 2)]
s, t = sympy.symbols("s t")

SCALED = Definition(
    "scaled",
    parameters=[Centre("centre"), NonNegative("low"), Real("high")],
    statements=lambda space, centre, low, high: [
        P({x}).between(low * mass, high * mass) for x, mass in zip(space, centre, strict=True)
    ],
    range=lambda centre, low, high: {"1 is not between {low} and {high}.": (low, 1, high)},
)


def saved(model, folder):
    save(model, folder / "model.json")
    return load(folder / "model.json")


def test_a_record_alone_gives_numbers_symbols_files_and_figures(tmp_path):
    M, family = (SCALED.build(X, centre=CENTRE, low=low, high=1.5) for low in (0.5, s))
    intervals = models.probability_intervals(X, [x / 2 for x in CENTRE], [x * F(3, 2) for x in CENTRE])
    for same in (M, family.subs(s=0.5), saved(M, tmp_path), saved(family, tmp_path).subs(s=0.5)):
        for copy in (same, pickle.loads(pickle.dumps(same))):
            assert copy == intervals and (copy.name, copy.parameters) == ("scaled", M.parameters)
    assert pickle.loads(pickle.dumps(family)).lower("a") == s / 5 and M.explain("a", given={"a", "b"}).check()
    assert plot(M).has_data() and plot(family.bounds("a")).has_data()
    pyplot.close("all")
    assert CredalSet.of(plotting.explore(M).model) == intervals
    with pytest.raises(InputError, match="1 is not between 2 and 3"):
        SCALED.build(X, centre=CENTRE, low=2, high=3)
    with pytest.raises(InputError, match="outside the domain"):
        family.subs(s=2)


def test_a_record_alone_allows_for_rounding(tmp_path):
    centre = np.exp([0.1, 0.7, -0.4]) / np.exp([0.1, 0.7, -0.4]).sum()
    M = SCALED.build(X, centre=centre, low=1 + 3e-13 / 7, high=1)
    for model in (M, saved(M, tmp_path)):
        assert centre * [1 + 1e-14, 1, 1] in model and np.add(centre, [1e-6, -1e-6, 0]) not in model


@pytest.mark.parametrize(
    "spell",
    [
        *[list, tuple, iter, np.array, X.gamble, sympy.Matrix, lambda v: pd.Series(v, index=list(X))],
        *[lambda v: dict(zip(X, v, strict=True)), lambda v: dict(zip(X, v, strict=True)).get],
    ],
)
def test_symbols_are_found_in_any_spelling(spell):
    family = models.idm(X, spell([s, 1, 2]), 1)
    assert isinstance(family, ParametricModel) and family.subs(s=3).lower("a") == F(3, 7)
    assert models.idm(X, spell([3, 1, 2]), 1).lower("a") == models.idm(X, spell([3, 1, 2]), s).subs(s=1).lower("a")


@pytest.mark.parametrize("d", [0, F(1, 10), 1, np.exp(-2), np.float32(np.exp(-1)), s], ids=str)
def test_the_special_cases_of_the_vertical_barrier_model(d):
    assert models.vertical_barrier(X, CENTRE, 0, 1 - d) == models.linear_vacuous(X, CENTRE, d)
    assert models.vertical_barrier(X, CENTRE, -d, 1 + d) == models.pari_mutuel(X, CENTRE, d)
    assert models.vertical_barrier(X, CENTRE, -d, 1) == models.total_variation(X, CENTRE, d)


def test_the_vertical_barrier_model_with_symbols(tmp_path):
    family = saved(models.vertical_barrier(X, CENTRE, s, t), tmp_path)
    assert family.lower({"a", "c"}) == sympy.Max(0, 7 * t / 10 + s)
    for d in np.random.default_rng(0).random(10):  # here a + b is 1 but for rounding
        assert family.subs(s=-d, t=1 + d) == models.pari_mutuel(X, CENTRE, d)
    with pytest.raises(TooLargeError, match="12 outcomes"):
        models.vertical_barrier(Space(range(13)), [F(1, 13)] * 13, s, 1)


@pytest.mark.parametrize(("a", "b"), [(0, 0), (-0.1, 0.9), (-0.5, 1.2), (-2, 2), (0, 0.5), (-0.3, 0.4)])
def test_the_vertical_barrier_model_against_its_vertices(a, b):
    Y, p = Space(range(4)), [0, F(1, 10), F(3, 10), F(3, 5)]

    def lower(event):
        return 1 if len(event) == 4 else max(0, F(str(b)) * sum(p[x] for x in event) + F(str(a)))

    points = [{x: lower(order[: k + 1]) - lower(order[:k]) for k, x in enumerate(order)} for order in permutations(Y)]
    M, hull = models.vertical_barrier(Y, p, a, b), CredalSet.from_points(Y, points)
    assert M.vertices == hull.vertices and LowerProbability.of(M).is_k_monotone(2)
    assert [float(x) for x in M.entropy()] == pytest.approx([float(x) for x in hull.entropy()])


def test_the_vertical_barrier_model_on_ten_thousand_outcomes():
    size = 10_000
    M = models.vertical_barrier(Space(range(size)), [F(1, size)] * size, -0.1, 0.9)
    choquet = sum(max(0, F(9 * count, 10 * size) - F(1, 10)) for count in range(1, size))
    assert M.lower(list(range(size))) == choquet and M.bounds(set(range(5000))) == (F(7, 20), F(13, 20))


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [(0.1, 0.5, "a is 1/10"), (-0.1, 1.2, "between 0 and 1"), (-0.5, 0.4, "between 0 and 1"), (0.1, s, "range")],
)
def test_a_vertical_barrier_outside_its_range_is_refused(a, b, message):
    with pytest.raises(InputError, match=message):
        models.vertical_barrier(X, CENTRE, a, b)
