import pickle
import tracemalloc
from fractions import Fraction as F
from itertools import accumulate, product
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from imprecise import CredalSet, InputError, LowerProbability, Space, SureLossError, TooLargeError, models
from tests import shapes
from tests.oracles import cdd_extreme, cdd_vertices, dot, event_rows, normalised, plain, subsets

NAMES = [
    *["linear_vacuous", "pari_mutuel", "total_variation", "vertical_barrier", "constant_odds_ratio"],
    *["probability_intervals", "pbox", "possibility", "density_ratio", "idm"],
]  # those that `instance` has an oracle for


def instance(data, name, X):
    """The model's arguments, and its vertices from its definition."""
    size, centre, d = len(X), data.draw(shapes.pmfs(len(X), 4)), F(data.draw(st.integers(0, 6)), 6)
    a, b = ([F(x, 6) for x in data.draw(shapes.vectors(size, 0, 6))] for _ in range(2))
    low, high, counts = list(map(min, a, b)), list(map(max, a, b)), data.draw(shapes.vectors(size, 0, 4))

    def mass(values, A):
        return sum(values[X.index(x)] for x in A)

    def on_events(lower):
        return cdd_vertices(event_rows(X, lambda A: lower(A) if len(A) < size else 1), size)

    match name:
        case "linear_vacuous":
            return (centre, d), on_events(lambda A: (1 - d) * mass(centre, A))
        case "pari_mutuel":
            return (centre, 2 * d), on_events(lambda A: max(0, (1 + 2 * d) * mass(centre, A) - 2 * d))
        case "total_variation":
            return (centre, d), on_events(lambda A: max(0, mass(centre, A) - d))
        case "vertical_barrier":
            intercept = -2 * a[0]
            slope = d - intercept
            return (centre, intercept, slope), on_events(lambda A: max(0, slope * mass(centre, A) + intercept))
        case "idm":
            return (counts, 1 + d), on_events(lambda A: mass(counts, A) / (sum(counts) + 1 + d))
        case "possibility":
            a[data.draw(st.integers(0, size - 1))] = 1
            return (a,), on_events(lambda A: 1 - max(a[j] for j, x in enumerate(X) if x not in A))
        case "constant_odds_ratio":
            pairs = product(range(size), repeat=2)
            rows = [[centre[j] * (k == i) - (1 - d) * centre[i] * (k == j) for k in range(size)] for i, j in pairs]
            return (centre, d), cdd_vertices(rows, size)
        case "density_ratio":
            assume(any(high))
            return (low, high), cdd_extreme(normalised(q) for q in product(*zip(low, high, strict=True)) if any(q))
    if name == "pbox":
        low, high, inside = [*sorted(low)[:-1], 1], [*sorted(high)[:-1], 1], lambda j, k: k <= j
    else:
        low, high, inside = (
            [c * x for c, x in zip(centre, a, strict=True)],
            list(map(max, centre, b)),
            lambda j, k: k == j,
        )
    rows = [
        [sign * (inside(j, k) - bounds[j]) for k in range(size)]
        for sign, bounds in ((1, low), (-1, high))
        for j in range(size)
    ]
    return (low, high), cdd_vertices(rows, size)


@pytest.mark.parametrize("name", NAMES)
@given(data=st.data(), size=shapes.sizes, large=st.booleans())
def test_each_model_equals_its_plain_statements(monkeypatch, name, data, size, large):
    monkeypatch.setattr("imprecise.credal.named.SHORT_TABLE", 0 if large else 10**6)
    monkeypatch.setattr("imprecise.geometry.polytopes.greedy.EVENT_ROWS", 0 if large else 8)
    X = shapes.space(size)
    arguments, vertices = instance(data, name, X)
    M, listed = getattr(models, name)(X, *arguments), CredalSet.from_points(X, vertices)
    f, p, B = (
        data.draw(shapes.vectors(size)),
        data.draw(shapes.pmfs(size, 6)),
        shapes.event(data.draw(shapes.flags(size))),
    )
    for rule in ("natural", "regular"):
        assert (
            M.bounds(f, given=B, rule=rule) == listed.bounds(f, given=B, rule=rule)
            and M.explain(f, given=B, rule=rule).check()
        )
    assert M.lower(f) == min(dot(v, f) for v in vertices)
    assert (list(p) in M) == (list(p) in listed) and all(list(v) in M for v in vertices)
    assert all(LowerProbability.of(M)[A] == listed.lower(A) for A in subsets(X)[::size])
    assert [(s.lower, s.upper) for s in models.outer_intervals(M).statements] == [listed.bounds({x}) for x in X]
    assert (M.dimension, M.facets) == (listed.dimension, listed.facets)
    assert plain(M.vertices) == vertices == plain(CredalSet.from_statements(X, M.statements).vertices)
    assert pickle.loads(pickle.dumps(M)) == M


def test_npi():
    M = models.npi([3, 1, 2], cuts=[2.5, 2, 0])
    assert M.bounds(M.space.event(lambda gap: gap[0] >= 2.5)) == (F(1, 4), F(1, 2))
    assert len(M.space) == 6 and len(M.vertices) == 4 and CredalSet.from_statements(M.space, M.statements) == M
    assert models.npi([]).vertices == [(1,)]


def test_idm_from_data_as_people_hold_it():
    X, data = Space(["r", "g", "b"]), pd.Series(["r", "g", "r"])
    assert models.idm(X, observations=data) == models.idm(X, data.value_counts(), 2) == models.idm(X, [2, 1, 0])


def test_ten_thousand_outcomes_take_linear_memory():
    size = 10_000
    X, uniform, f = Space(range(size)), [F(1, size)] * size, list(range(size))
    cumulative, mean = list(accumulate(uniform)), F(size - 1, 2)
    tracemalloc.start()
    assert models.linear_vacuous(X, uniform, 0.5).lower(f) == mean / 2
    assert models.total_variation(X, uniform, F(1, size)).lower(f) == mean - F(size - 1, size)
    assert models.possibility(X, cumulative).lower(f) == mean
    assert models.pbox(X, [0] * (size - 1) + [1], cumulative).lower(f) == mean
    assert models.pari_mutuel(X, uniform, 1).bounds(f, given=set(range(7500))) == (F(2499, 2), F(12499, 2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * size


def test_vertices_are_found_in_time_that_follows_their_number():
    X, uniform = Space(range(40)), [F(1, 40)] * 40
    assert len(models.total_variation(X, uniform, 0.01).vertices) == 40 * 39
    assert (
        len(models.pari_mutuel(X, uniform, 0.01).vertices) == len(models.linear_vacuous(X, uniform, 0.5).vertices) == 40
    )
    assert len(models.probability_intervals(X, [0] * 40, [0.5] * 40).vertices) == comb(40, 2)
    assert len(models.npi(range(11), cuts=[k - 0.5 for k in range(12)]).vertices) == 2**12
    with pytest.raises(TooLargeError):
        len(models.probability_intervals(Space(range(60)), [0.01] * 60, [0.025] * 60).vertices)


X = Space(["a", "b", "c"])


def test_the_ratio_models_are_not_determined_by_their_events():
    M = models.constant_odds_ratio(X, [1 / 3] * 3, 0.5)
    assert (M.lower([2, 1, 0]), LowerProbability.of(M).choquet([2, 1, 0])) == (F(3, 4), F(7, 10))


@pytest.mark.parametrize("bounds", [([0.5, 0.4, 0.2], [1, 1, 1]), ([0, 0, 0], [0.3, 0.3, 0.3])])
def test_intervals_that_incur_sure_loss(bounds):
    with pytest.raises(SureLossError) as error:
        models.probability_intervals(X, *bounds)
    assert error.value.witness.check()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: models.probability_intervals(X, [0, 0.5, 0], [1, 0.4, 1]), "1/2 of 'b' is above"),
        (lambda: models.probability_intervals(X, {"a": 0, "b": 0}, [1, 1, 1]), "No lower bound is given for 'c'"),
        (lambda: models.probability_intervals(X, [0, 0, 0], [20, 30, 60]), "'a' is 20"),
        (lambda: models.probability_intervals(X, [0, float("nan"), 0], [1, 1, 1]), "'b'.*finite"),
        (lambda: models.density_ratio(X, [1, 3, 1], [2, 2, 2]), "'b' is above"),
        (lambda: models.density_ratio(X, [0, 0, 0], [0, 0, 0]), "zero"),
        (lambda: models.pbox(X, [0.3, 0.2, 1], [1, 1, 1]), "lower distribution function decreases at 'b'"),
        (lambda: models.pbox(X, [0.1, 0.2, 0.3], [0.5, 0.6, 1]), "lower.*ends at 3/10"),
        (lambda: models.possibility(X, [0.9, 0.5, 0]), "never reaches 1.*9/10"),
        (lambda: models.idm(X, [1, -1, 0], 2), "count of 'b'.*negative"),
        (lambda: models.idm(X, ["a", "b", "a"], 2), "observations="),
        (lambda: models.idm(X, observations=["a", "x"]), "Observation 2"),
        (lambda: models.idm(X, [0, 0, 0], 0), "s is 0"),
        (lambda: models.linear_vacuous(X, [1, 0, 0], 10), "d is 10"),
        (lambda: models.pari_mutuel(X, [1, 1, 0], 0.1), "centre.*total 2"),
        (lambda: models.npi([1, 2, 1.0]), "1 is tied"),
    ],
)
def test_bad_input_names_it(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_large_model_equals_its_copy_without_vertices():
    Y = Space(range(400))
    M, N = (models.total_variation(Y, [F(1, 400)] * 400, d) for d in (0.1, 0.2))
    assert pickle.loads(pickle.dumps(M.condition(set(range(200))))) == M.condition(set(range(200))) and M != N


@pytest.mark.parametrize(
    "cell",
    [
        *[
            "20-50%",
            "20% \N{EN DASH} 50%",
            " 20 to 50 % ",
            "[0.2, 0.5]",
            "[0.2,0.5]",
            "(20%; 50%)",
            "0.2..0.5",
            "1/5 - 1/2",
        ],
        *[
            "2e-1-5e-1",
            "between 20 and 50%",
            "0.2, 0.5",
            ".2--.5",
            "20\N{NO-BREAK SPACE}%\N{MINUS SIGN}0.5",
            "[20, 50%]",
        ],
        *[(0.2, 0.5), ["20%", "1/2"], np.array([0.2, 0.5]), pd.Interval(0.2, 0.5)],
    ],
    ids=repr,
)
def test_a_range_is_read_as_people_type_it(cell):
    X = Space(["a", "b", "c"])
    for column in ([cell, "<= 100%", ">=0"], pd.Series({"c": (0, 1), "b": "0-1", "a": cell})):
        assert models.probability_intervals(X, column).bounds("a") == (0.2, 0.5)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("0,2", "comma"),
        ("0,2-0,5", "comma"),
        ("20-50", "between 0 and 1"),
        ("50-20%", "above its upper"),
        ("10-20-30%", "no range"),
        ("<5%", "strict"),
        ("", "not a finite"),
        (float("nan"), "not a finite"),
        ((0.1, 0.2, 0.3), "no range"),
    ],
)
def test_a_range_that_is_unclear_is_refused_with_its_outcome(cell, message):
    with pytest.raises(InputError, match=message) as caught:
        models.probability_intervals(Space(["a", "b"]), [cell, "0-100%"])
    assert "'a'" in str(caught.value)
