from fractions import Fraction as F
from functools import partial

import pandas as pd
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from imprecise import (
    Bayes,
    BayesFactors,
    ConflictError,
    CredalSet,
    Imaging,
    ImpreciseError,
    InputError,
    Jeffrey,
    JeffreyImage,
    Likelihood,
    P,
    Pmf,
    RadicalPmf,
    Space,
    SureLossError,
    commutes,
    dilates,
    geometric_pool,
    linear_pool,
    pool,
    update,
)
from tests import shapes
from tests.oracles import cdd_extreme, dot, normalised, plain

X = shapes.space(4)
HALVES = [{"x0", "x1"}, {"x2", "x3"}]
EVEN = Jeffrey([(cell, 0.5) for cell in HALVES])
UNIFORM = X.pmf([0.25] * 4)


@st.composite
def linear_rules(draw, size):
    """A rule, and the matrix that it should apply."""
    kind, space = draw(st.sampled_from([Bayes, Likelihood, BayesFactors, Imaging])), shapes.space(size)
    if kind is Imaging:
        rows = [draw(shapes.pmfs(size)) for _ in space]
        return Imaging({x: dict(zip(space, row, strict=True)) for x, row in zip(space, rows, strict=True)}), rows
    values = draw(shapes.flags(size) if kind is Bayes else shapes.vectors(size, 0, 3))
    factors = [(shapes.event([v == value for v in values]), value) for value in set(values)]
    rule = kind({Bayes: shapes.event(values), Likelihood: values, BayesFactors: factors}[kind])
    return rule, [[v * (i == j) for j in range(size)] for i, v in enumerate(values)]


def moved(points, rows):
    images = ([dot(p, column) for column in zip(*rows, strict=True)] for p in points)
    return [normalised(image) for image in images if any(image)]


@given(st.data(), shapes.sizes)
def test_updating_transforms_the_vertices(data, size):
    M, (rule, rows), (again, more) = (
        data.draw(kind(size)) for kind in (shapes.credal_sets, linear_rules, linear_rules)
    )
    if expected := moved(moved(M.vertices, rows), more):
        assert plain(update(update(M, rule), again).vertices) == cdd_extreme(expected)
    else:
        with pytest.raises(ConflictError):
            update(update(M, rule), again)


@given(st.data(), shapes.sizes)
def test_the_positive_results_hold_on_random_profiles(data, size):
    """Small weights make agents who rule out the evidence common."""
    points, (rule, rows) = data.draw(shapes.point_lists(size, 4)), data.draw(linear_rules(size))
    opinions, weights = [shapes.space(size).pmf(p) for p in points], data.draw(shapes.pmfs(len(points)))
    if not moved(points, rows):
        with pytest.raises(ConflictError):
            commutes(rule, opinions)
        return
    assert commutes(rule, opinions)
    assert commutes(rule, [pool(opinions[:2]), *opinions[2:]])
    if isinstance(rule, Imaging):
        assert commutes(rule, opinions, partial(linear_pool, weights=weights))
    elif any(rows[j][j] and all(p[j] for p in points) for j in range(size)):
        assert commutes(rule, opinions, geometric_pool, weights)


@given(st.data(), st.integers(1, 4))
def test_pools_follow_their_formulas(data, size):
    points = data.draw(st.lists(shapes.pmfs(size, 9), min_size=1, max_size=3))
    opinions, weights = [shapes.space(size).pmf(p) for p in points], data.draw(shapes.pmfs(len(points)))
    assert linear_pool(opinions, weights=weights) == [dot(weights, column) for column in zip(*points, strict=True)]
    means = [
        sympy.prod(sympy.Rational(x) ** sympy.Rational(w) for x, w in zip(c, weights, strict=True))
        for c in zip(*points, strict=True)
    ]
    assume(any(means))
    pooled, expected = geometric_pool(opinions, weights=weights), [mean / sum(means) for mean in means]
    assert all(abs(sympy.N(x - y, 50)) < 1e-40 for x, y in zip(pooled.to_sympy(), expected, strict=True))
    assert isinstance(pooled, Pmf) == all((mean / next(filter(None, means))).is_Rational for mean in means)


@given(st.data(), st.integers(1, 3))
def test_linear_pools_of_sets_mix_their_bounds(monkeypatch, data, size):
    monkeypatch.setattr("imprecise.support.thresholds.SHALLOW", data.draw(st.sampled_from([0, 16])))
    M, N, f = (data.draw(kind(size)) for kind in (shapes.credal_sets, shapes.credal_sets, shapes.vectors))
    pooled = linear_pool(M, N, weights=["1/3", "2/3"])
    assert pooled.lower(f) == (M.lower(f) + 2 * N.lower(f)) / 3
    assert plain(pooled.vertices) == cdd_extreme((p + 2 * q) / 3 for p in M.vertices for q in N.vertices)


def test_radicals_stay_exact():
    p, q = X.pmf([0.1, 0.2, 0.3, 0.4]), X.pmf(normalised([10**60 + 1, 10**60, 3, 8]))
    pooled = geometric_pool(p, q, weights=[0.123456789, 0.876543211])
    assert isinstance(pooled, RadicalPmf) and pooled == geometric_pool(q, p, weights=[0.876543211, 0.123456789])
    assert pooled != geometric_pool(p, q, weights=[0.123456788, 0.876543212])
    assert abs(sum(map(float, pooled)) - 1) < 1e-12 and "**" in repr(pooled)
    assert update(pooled, Bayes("x0")) == (1, 0, 0, 0)
    updated = update(geometric_pool(p, UNIFORM), EVEN)
    assert sympy.simplify(updated["x0"] - 1 / (2 + 2 * sympy.sqrt(2))) == 0
    assert sympy.simplify(updated.expectation(HALVES[1])) == sympy.Rational(1, 2)


def by_hand(p):
    return [x / (2 * (p[j - j % 2] + p[j - j % 2 + 1])) for j, x in enumerate(p)] if 0 < p[0] + p[1] < 1 else None


@given(st.data(), shapes.point_lists(4, 4))
def test_jeffrey_images(data, points):
    weights = data.draw(shapes.pmfs(len(points)))
    assume(updated := by_hand([dot(weights, column) for column in zip(*points, strict=True)]))
    image = update(CredalSet.from_points(X, points), EVEN)
    assert isinstance(image, JeffreyImage) and updated in image and updated in image.outer
    assert update(image.preimage(updated), EVEN) == updated and image.preimage(updated) in image.prior
    assert image.inner <= image.outer and [0.5, 0.25, 0.25, 0] not in image
    verdict = commutes(EVEN, [X.pmf(p) for p in points])
    assert repr(verdict)
    if verdict:
        assert updated in verdict.updated_first and linear_pool(verdict.updated_first.vertices) in image
    else:
        assert (verdict.witness in image) != (verdict.witness in verdict.updated_first)


def test_a_jeffrey_counterexample_can_lie_on_the_other_side():
    opinions = [X.pmf(p) for p in ([2 / 3, 0, 1 / 3, 0], [0, 2 / 5, 1 / 5, 2 / 5], [2 / 5, 2 / 5, 0, 1 / 5])]
    verdict = commutes(EVEN, opinions)
    assert not verdict
    assert [1 / 4, 1 / 4, 1 / 3, 1 / 6] in verdict.updated_first and [
        1 / 4,
        1 / 4,
        1 / 3,
        1 / 6,
    ] not in verdict.pooled_first


@pytest.mark.parametrize(
    "profile",
    [
        [[1, 2, 3, 4], [2, 1, 6, 1]],  # the same odds of the cells
        [[1, 2, 3, 3], [5, 1, 1, 1], [0, 0, 1, 1]],  # the same conditionals in one cell
        [[1, 0, 1, 0], [1, 0, 0, 5], [0, 3, 1, 0], [0, 1, 0, 7]],  # every corner of the outer set
    ],
)
def test_jeffrey_is_proved_to_commute_where_it_does(profile):
    assert commutes(EVEN, [X.pmf(normalised(p)) for p in profile])


def test_only_a_mixture_may_be_fit_for_jeffrey():
    verdict = commutes(EVEN, [X.pmf([1, 0, 0, 0]), X.pmf([0, 0, 1, 0])])
    assert not verdict and verdict.witness == (0.5, 0, 0.5, 0) and verdict.pooled_first.inner.is_empty


def test_bayes_factors_carry_one_agents_change_to_another():
    rule = BayesFactors.from_posterior(X.pmf([0.1, 0.1, 0.4, 0.4]), UNIFORM, HALVES)
    assert rule.factors == (1, F(1, 4)) and update(UNIFORM, rule) == (0.4, 0.4, 0.1, 0.1)


def test_labelled_input_is_matched_by_label():
    Y = Space(["a", "b"])
    experts = {"Ann": Y.pmf([1, 0]), "Bo": Y.pmf([0, 1])}
    assert linear_pool(experts, weights=pd.Series({"Bo": 0.75, "Ann": 0.25})) == (0.25, 0.75)
    assert update(experts["Ann"], Imaging(pd.DataFrame({"b": [1, 0.75], "a": [0, 0.25]}, index=["b", "a"]))) == (
        0.25,
        0.75,
    )
    assert update(Y.pmf([0.5, 0.5]), Likelihood({"b": 3 * 1.2345678901234567e-30, "a": 1}))["b"] > 0


def test_dilation():
    coins = CredalSet.from_statements(X, [P(HALVES[0]) == 0.5, P({"x0", "x2"}) == 0.5, P("x0") >= 0.25])
    assert not dilates(coins, {"x0", "x2"}, HALVES, strict=True)
    weak = dilates(coins, {"x0", "x2"}, HALVES)
    assert weak and weak.witness.before == (0.5, 0.5) and list(weak.witness.after.values()) == [(0.5, 1), (0, 0.5)]
    assert not dilates(UNIFORM, {"x0", "x2"}, HALVES)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: update(UNIFORM, Jeffrey([({"x0", "x1"}, 0.5), ({"x1", "x2", "x3"}, 0.5)])), r"overlaps.*\{x1\}"),
        (lambda: update(UNIFORM, BayesFactors([({"x0", "x1"}, 1), ("x2", 2)])), r"do not cover \{x3\}"),
        (lambda: Jeffrey([("x0", 0.5), ("x1", 0.4)]), "total 9/10"),
        (lambda: BayesFactors([("x0", -1)]), "factor of x0 is -1"),
        (lambda: linear_pool(UNIFORM, UNIFORM, weights=[1.5, -0.5]), "weight of Opinion 2 is -1/2"),
        (lambda: geometric_pool(UNIFORM, UNIFORM, weights=[1, 1]), "total 2"),
        (lambda: linear_pool(UNIFORM, UNIFORM, weights=[1]), "1 weights for 2"),
        (lambda: linear_pool(UNIFORM, UNIFORM, weights={1: 0.5, 2: 0.5}), "as a dict"),
        (lambda: geometric_pool(UNIFORM, CredalSet.vacuous(X)), "Opinion 2 is imprecise"),
        (lambda: update(UNIFORM, Imaging({x: {"x0": 1 - (x == "x2") / 2} for x in X})), "row of 'x2'.*total 1/2"),
        (lambda: update(UNIFORM, Imaging.nearest({"x1": "x0", "x2": "x0"})), "'x3'"),
        (lambda: update(UNIFORM, Likelihood({"x0": 1})), "No likelihood is given for 'x1'"),
        (lambda: update(UNIFORM, Likelihood([1, 1, -1, 1])), "likelihood of 'x2'"),
        (lambda: pool(UNIFORM, shapes.space(2).pmf([1, 0])), "Opinion 2 is on"),
        (lambda: pool(), "at least one"),
        (lambda: pool([0.5, 0.5]), "X.pmf"),
        (lambda: update(UNIFORM, {"x0"}), "not a rule"),
        (lambda: pool(update(CredalSet.vacuous(X), EVEN)), "inner or .outer"),
    ],
)
def test_bad_input_names_the_culprit(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_impossible_evidence_and_inconsistent_opinions():
    corner, broken = X.pmf([1, 0, 0, 0]), CredalSet.from_points(X, [])
    for call in (
        partial(update, corner, EVEN),
        partial(update, pool(corner), EVEN),
        partial(geometric_pool, corner, X.pmf([0, 1, 0, 0])),
    ):
        with pytest.raises(ConflictError):
            call()
    for call in (
        partial(update, broken, EVEN),
        partial(commutes, EVEN, [corner, broken]),
        partial(linear_pool, corner, broken),
    ):
        with pytest.raises(SureLossError):
            call()


def test_what_cannot_be_decided_raises(monkeypatch):
    p, q = X.pmf([1 / 4] * 4), X.pmf([1 / 8, 1 / 2, 1 / 4, 1 / 8])
    with pytest.raises(ImpreciseError, match=r"Undecided.*Opinion 1"):
        commutes(EVEN, [pool(p, q), p])
    monkeypatch.setattr("imprecise.learning.jeffrey_commutation._search", lambda *_: iter([]))
    with pytest.raises(ImpreciseError, match="Undecided: no proof"):
        commutes(EVEN, [p, q])
