"""Approximations against programs in floats and all orders; extreme lower probabilities; the Banzhaf value."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog

from imprecise import (
    CredalSet,
    InputError,
    LowerProbability,
    P,
    Space,
    SureLossError,
    TooLargeError,
    extreme_lower_probabilities,
    inner_approximation,
    load,
    models,
    outer_approximation,
    save,
)
from tests.instances import KINDS, instance

CASES = [("points", 0, 3), ("points", 1, 4), ("points", 2, 5), ("statements", 3, 4), ("ball", 1, 4), ("pmf", 0, 1)]


def table(model):
    return LowerProbability.of(model).to_vector("binary")


def least_gap_by_scipy(model, kind, side):
    """Over Möbius masses. Those of a 2-monotone function add up to at least 0 between any pair and a set around it.

    An inner one has the vertex of each order of the outcomes in the model; each mass goes to its event's first outcome.
    """
    lower, events = np.array(table(model), dtype=float), range(2 ** len(model.space))
    zeta = np.array([[part & event == part for part in events] for event in events], dtype=float)
    small = [part for part in events if part.bit_count() in (1, 2)]
    between = [[b & c == b and c & a == c for c in events] for b in small for a in events if a & b == b]
    rows = np.vstack([side * zeta, -np.array(between, dtype=float)])
    bounds = [(0, 0)] + [(0 if kind == "belief" else None, None)] * (len(events) - 1)
    limits, equations, values = [*side * lower, *[0] * len(between)], zeta[-1:], [1]
    if side < 0:
        vertices, size = np.array([list(p) for p in CredalSet.of(model).vertices], dtype=float), len(model.space)
        orders = list(itertools.permutations(range(size)))
        firsts = [[next((x for x in order if event >> x & 1), None) for event in events] for order in orders]
        greedy = np.array([[first == x for first in own] for own in firsts for x in range(size)], dtype=float)
        mixtures = sparse.block_diag([sparse.coo_array(vertices.T)] * len(orders))
        equations, values = sparse.block_array([[equations, None], [greedy, -mixtures]]), [1] + [0] * len(greedy)
        rows, bounds = np.pad(rows, [(0, 0), (0, mixtures.shape[1])]), bounds + [(0, None)] * mixtures.shape[1]
    cost = np.pad(-side * zeta.sum(axis=0), (0, len(bounds) - len(events)))
    return side * lower.sum() + linprog(cost, rows, limits, equations, values, bounds).fun


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("kind", ["belief", "2-monotone"])
@pytest.mark.parametrize(("approximate", "side"), [(outer_approximation, 1), (inner_approximation, -1)])
def test_the_programs_give_the_least_gap(case, kind, approximate, side):
    model = instance(*case)
    found = approximate(model, kind)
    gaps = [side * (own - other) for own, other in zip(table(model), table(found), strict=True)]
    assert found.is_belief_function() if kind == "belief" else found.is_k_monotone(2)
    assert (min(gaps), sum(gaps), max(gaps)) == (0, found.gap, found.largest_gap)
    assert float(found.gap) == pytest.approx(least_gap_by_scipy(model, kind, side), abs=1e-8)


def typed_and_computed_models():
    X = Space(range(4))
    yield from (instance(kind, seed, 3 + seed) for kind in KINDS for seed in range(2))
    yield CredalSet.from_points(Space(range(3)), [[0.5, 0.5, 0], [1 / 3] * 3])
    yield CredalSet.from_statements(X, [P({0}) == 2 * P({1})])
    yield models.constant_odds_ratio(X, [0.1, 0.2, 0.3, 0.4], 0.3)
    yield from (CredalSet.from_points(X, np.random.default_rng(count).dirichlet([1] * 4, count)) for count in (2, 6))


def test_inner_approximations_lie_within_the_model_and_outer_ones_contain_it():
    for model in typed_and_computed_models():
        M = CredalSet.of(model)
        gambles = np.random.default_rng(0).integers(-9, 10, (10, len(M.space)))
        for kind in ("belief", "2-monotone"):
            inner = inner_approximation(model, kind)
            assert CredalSet.of(inner) <= M and all(inner.lower(f) >= M.lower(f) for f in gambles)
        for kind in ("belief", "2-monotone", "intervals", "pbox", "possibility"):
            outer = outer_approximation(model, kind)
            assert CredalSet.of(outer) >= M and all(outer.lower(f) <= M.lower(f) for f in gambles)


@pytest.mark.parametrize("case", CASES)
def test_intervals_pboxes_and_possibility_measures(case):
    model = instance(*case)
    X = model.space
    assert table(outer_approximation(model, "intervals")) == table(models.outer_intervals(model))
    heads = [model.bounds(set(X.outcomes[: k + 1])) for k in range(len(X))]
    assert table(outer_approximation(model, "pbox")) == table(models.pbox(X, *zip(*heads, strict=True)))
    tails = ({x: model.upper(set(order[k:])) for k, x in enumerate(order)} for order in itertools.permutations(X))
    candidates = [table(models.possibility(X, degrees)) for degrees in tails]
    found = outer_approximation(model, "possibility")
    assert table(found) in candidates and sum(table(found)) == max(map(sum, candidates))


@pytest.mark.parametrize("kind", ["belief", "2-monotone", "intervals", "pbox", "possibility"])
def test_computed_rows_lie_within_their_approximation_which_saves_and_shows_its_gap(kind, tmp_path):
    M = CredalSet.from_points(Space(range(4)), np.random.default_rng(1).dirichlet([1] * 4, 5))
    found = outer_approximation(M, kind)
    save(found, tmp_path / "found.json")
    assert CredalSet.of(found) >= M and load(tmp_path / "found.json") == found and "gap is ~" in repr(found)
    assert outer_approximation(found, kind).gap == 0


@pytest.mark.parametrize(
    ("kind", "counts"), [("coherent", [1, 3, 8, 402]), ("2-monotone", [1, 3, 8, 41]), ("belief", [1, 3, 7, 15])]
)
def test_the_extreme_lower_probabilities_are_of_their_kind_and_mix_to_any_other(kind, counts):
    found = [extreme_lower_probabilities(Space(range(size)), kind) for size in range(1, 5)]
    assert [len(set(each)) for each in found] == list(map(len, found)) == counts
    order = {"coherent": 1, "2-monotone": 2, "belief": 4}[kind]
    assert all(L.is_coherent() and L.is_k_monotone(order) for L in found[-1])
    tables = np.array([table(L) for L in found[-1]], dtype=float)
    for seed in range(5):
        M = CredalSet.random(Space(range(4)), 3, seed=seed)
        other = M if kind == "coherent" else outer_approximation(M, kind)
        assert linprog([0] * len(tables), A_eq=tables.T, b_eq=np.array(table(other), dtype=float)).success


@pytest.mark.parametrize("seed", range(4))
def test_the_banzhaf_value_shares_each_mobius_mass_by_a_power_of_two(seed):
    L = LowerProbability.of(instance(random.Random(seed).choice(["points", "masses"]), seed, 2 + seed))
    shares = [sum(Fraction(m) / 2 ** (len(A) - 1) for A, m in L.mobius().items() if x in A) for x in L.space]
    assert list(L.banzhaf()) == shares and L.banzhaf(normalise=True) == L.space.pmf(shares, normalise=True)


def test_refusals():
    large = CredalSet.vacuous(Space(range(20)))
    for kind in ("belief", "2-monotone", "coherent"):
        with pytest.raises(TooLargeError, match="has 20"):
            extreme_lower_probabilities(large.space, kind)
    with pytest.raises(TooLargeError, match="linear program"):
        outer_approximation(large, "belief")
    with pytest.raises(InputError, match="'belief', '2-monotone'"):
        inner_approximation(large, "pbox")
    with pytest.raises(SureLossError):
        outer_approximation(CredalSet.from_statements(Space(["a"]), P("a") <= 0.5), "pbox")


def test_an_incoherent_table_is_approximated_below_its_stated_values():
    X = Space(["a", "b", "c"])
    L = LowerProbability.from_vector(X, [0, 0.2, 0.2, 0.1, 0.3, 0.1, 0.3, 1], "size")
    for kind in ("belief", "2-monotone", "possibility"):
        found = outer_approximation(L, kind)
        assert all(own <= stated for own, stated in zip(table(found), table(L), strict=True)) and found.is_coherent()
    assert float(outer_approximation(L, "belief").gap) == pytest.approx(least_gap_by_scipy(L, "belief", 1))
    with pytest.raises(InputError, match="incoherent at"):
        outer_approximation(L, "intervals")
