"""No verdict, membership or refusal hangs on the last bits of a computed float; other numbers get no slack."""

import io
import math
import pickle
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from imprecise import (
    AcceptableGambles,
    Bayes,
    BayesFactors,
    ConditionalBelief,
    ConditionalProbability,
    CredalSet,
    FullConditionalProbability,
    Imaging,
    InputError,
    Jeffrey,
    Likelihood,
    LowerPrevision,
    LowerProbability,
    MassFunction,
    P,
    Pmf,
    Space,
    SureLossError,
    choose,
    commutes,
    dilates,
    exact,
    geometric_pool,
    linear_pool,
    load,
    models,
    pool,
    save,
    update,
)
from tests.oracles import subsets
from tests.shapes import space

X = Space(["a", "b", "c"])
generators = st.integers(0, 2**32).map(np.random.default_rng)


def through_csv(rows):
    return pd.read_csv(io.StringIO(pd.DataFrame(rows).to_csv(index=False))).to_numpy()


FORMS = {
    "double": lambda rows: rows(np.float64),
    "single": lambda rows: rows(np.float32),
    "double as CSV": lambda rows: through_csv(rows(np.float64)),
    "single as CSV, and marked": lambda rows: through_csv(rows(np.float32)).astype("float32"),
}


def ensemble(rng, form):
    """Softmax rows, from undecided to so confident that the winner's probability rounds to one."""
    count, size = rng.integers(1, 5), rng.integers(2, 7)
    logits = rng.normal(size=size) * rng.choice([0.1, 1, 10, 25]) + rng.normal(size=(count, size))
    rows = FORMS[form](lambda dtype: special.softmax(logits.astype(dtype), axis=1))
    return space(size), rows


def last_bits(rows):
    return 4 * float(np.finfo(rows.dtype).eps)


@pytest.mark.parametrize("form", FORMS)
@given(rng=generators)
def test_an_ensemble_lies_in_its_envelope(form, rng):
    Y, rows = ensemble(rng, form)
    box, hull = models.probability_intervals(Y, rows.min(0), rows.max(0)), CredalSet.from_points(Y, rows)
    assert all(row in box and row in hull and Y.pmf(row) <= box for row in rows)
    assert hull <= box and not (hull & box).is_empty and box == models.outer_intervals(hull)
    verdict = LowerPrevision.of(box).is_coherent()
    assert verdict and verdict.witness.check()
    for outcome, least, most in zip(Y, rows.min(0), rows.max(0), strict=True):
        assert tuple(map(float, box.bounds(outcome))) == pytest.approx((least, most), rel=0, abs=last_bits(rows))


@pytest.mark.parametrize("form", FORMS)
@given(rng=generators)
def test_an_envelope_as_statements_is_coherent(form, rng):
    Y, rows = ensemble(rng, form)
    stated = LowerPrevision(Y, [P(x).between(*ends) for x, *ends in zip(Y, rows.min(0), rows.max(0), strict=True)])
    verdict = stated.is_coherent()
    assert verdict and verdict.witness.check() and stated.explain("x0").check()
    assert all(row in CredalSet.of(stated) for row in rows)


@pytest.mark.parametrize("form", FORMS)
@given(rng=generators)
def test_a_pmf_as_its_own_bounds_is_precise(form, rng):
    Y, (row, *_) = ensemble(rng, form)
    stated = CredalSet.from_statements(Y, [P(x) == mass for x, mass in zip(Y, row, strict=True)])
    for model in (stated, models.probability_intervals(Y, row, row)):
        assert model.dimension == 0 and row in model and model == CredalSet.of(Y.pmf(row))
        assert list(map(float, model.vertices[0])) == pytest.approx(row, rel=1e-5, abs=1e-37)


@given(generators)
def test_what_is_outside_by_more_than_rounding_stays_outside(rng):
    rows = special.softmax(rng.normal(size=(3, 4)) - 40 * np.eye(4)[3], axis=1)
    Y, lowest = space(4), rows[rows[:, 0].argmin()]
    sets = models.probability_intervals(Y, rows.min(0), rows.max(0)), CredalSet.from_points(Y, rows)
    for outside in (np.add(lowest, [-1e-9, 1e-9, 0, 0]), lowest * [1, 1, 1, 0], lowest * [1, 1, 1, 1e5]):
        assert not any(outside in each or Y.pmf(outside) <= each for each in sets)


@given(generators, st.integers(2, 10))
def test_frequencies_are_coherent_and_exact_where_they_can_be(rng, digits):
    counts = rng.integers(1, 10**digits // 5, size=5).tolist()
    total, Y = sum(counts), space(5)
    frequencies = [count / total for count in counts]
    stated = LowerPrevision(Y, [P(x) == share for x, share in zip(Y, frequencies, strict=True)])
    assert stated.is_coherent() and frequencies in CredalSet.of(stated)
    for p in (Y.pmf(frequencies), CredalSet.of(stated).vertices[0]):
        errors = [abs(F(mass) * total / count - 1) for mass, count in zip(p, counts, strict=True)]
        assert max(errors) <= (0 if total <= 10**7 else 1e-12)


DISTRIBUTIONS = [stats.binom(60, 0.5), stats.binom(300, 0.03), stats.hypergeom(90, 40, 30), stats.betabinom(80, 2.5, 7)]


@pytest.mark.parametrize("distribution", DISTRIBUTIONS, ids=lambda d: d.dist.name)
def test_pmfs_and_distribution_functions_from_scipy(distribution):
    values = np.arange(distribution.support()[1] + 1)
    Y, masses = Space(values), distribution.pmf(values)
    p = Y.pmf(masses)
    assert list(map(float, p)) == pytest.approx(masses, rel=1e-11, abs=0)
    assert masses in models.probability_intervals(Y, masses, masses)
    for cdf in (np.cumsum(masses), distribution.cdf(values)):
        assert p <= models.pbox(Y, cdf, cdf) and np.diff(cdf, prepend=0) in models.pbox(Y, cdf, cdf)
    assert masses in models.pbox(Y, np.cumsum(masses), distribution.cdf(values))
    assert np.roll(masses, 1) not in models.pbox(Y, np.cumsum(masses), distribution.cdf(values))


@pytest.mark.parametrize("size", [3, 10, 199, 1000, 30_000])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_cumulative_sum_is_a_distribution_function(size, dtype):
    cdf = np.cumsum(np.full(size, 1 / size, dtype))
    assert float(models.pbox(Space(range(size)), cdf, cdf).lower({0})) == pytest.approx(1 / size, rel=1e-3)


def test_small_masses_stay_and_plain_residue_goes():
    masses, Y = [math.comb(60, k) / 2**60 for k in range(61)], Space(range(61))
    stated = LowerPrevision(Y, [P({k}) == mass for k, mass in enumerate(masses)])
    for model in (Y.pmf(masses), stated):
        assert float(model.lower({2}, given={0, 1, 2})) == pytest.approx(1770 / 1831, rel=1e-11)
    assert X.pmf([0.7, 0.3, 1 - 0.7 - 0.3]) == X.pmf(["7/10", "3/10", 0])
    assert X.pmf([1.0, math.exp(-40), 0])["b"] > 0


def test_the_last_mass_may_be_one_minus_the_rest():
    first, second = 0.6369616873214543, 0.3630383126785458
    masses = [first, second, 1 - first - second]
    assert masses[2] < 0 and X.pmf(masses)["c"] == 0
    assert LowerPrevision(X, [P(x) == mass for x, mass in zip(X, masses, strict=True)]).bounds("c") == (0, 0)


def test_a_tiny_likelihood_is_refused_only_where_it_decides():
    after = update(X.pmf([0.5, 0.5, 0]), Likelihood([0.5**60, 1, 1]))
    assert float(after["a"]) == pytest.approx(0.5**60, rel=1e-14, abs=0)
    assert update(CredalSet.vacuous(X), Likelihood([0.5**60, 0.5**61, 0])).bounds("a") == (0, 1)
    assert update(CredalSet.vacuous(X), Likelihood([0.3 - 0.1 - 0.2, 1, 1])).upper("a") == 0
    with pytest.raises(InputError, match="residue; write 0, or"):
        update(CredalSet.vacuous(X), Likelihood([1 - 0.7 - 0.3, 1, 1]))


@pytest.mark.parametrize("residue", [10.1 + 0.2 - 10.3, 0.3 - 0.1 - 0.2, 1000.1 + 0.2 - 1000.3])
def test_residue_among_typed_payoffs_is_refused(residue):
    with pytest.raises(InputError, match="residue"):
        AcceptableGambles(X, [[residue, 0, 0]])


@given(st.integers(1, 8).flatmap(lambda digits: st.tuples(*[st.integers(1, 10**digits)] * 2)), st.integers(1, 9))
def test_sums_and_differences_of_prices_are_prices(cents, quantity):
    first, second = cents
    assert exact(first / 100 + second / 100) == F(first + second, 100)
    assert exact(first / 100 * quantity) == F(first * quantity, 100)
    if abs(first - second) * 10**5 > first:
        assert exact(first / 100 - second / 100) == F(first - second, 100)


@pytest.mark.parametrize(
    ("number", "reading"),
    [
        *[(465968924841.49, "465968924841.49"), (1396168789.605515, "1396168789.605515"), (17.26 - 16.48, "0.78")],
        *[(12910 / 100003, "12910/100003"), (1234567 / 9999991, "1234567/9999991"), (0.3 + 1e-9, "0.300000001")],
        *[(1 - 0.5**40, "0.9999999999990905"), (0.9999999987654321, "0.9999999987654321"), (1e9 / 3, "1000000000/3")],
        *[
            (float(np.float32(0.1)), "0.10000000149011612"),
            (np.float32(0.66524094), "0.66524094"),
            (np.longdouble(0.25), "1/4"),
        ],
    ],
)
def test_readings(number, reading):
    assert exact(number) == exact(reading)


def test_prices_a_cent_apart_are_no_tie():
    assert choose(X.pmf([0.2, 0.3, 0.5]), [[12345.67] * 3, [12345.68] * 3], "maximality") == [1]
    assert choose(X.pmf(np.float32([0.2, 0.3, 0.5])), [[1e7, 1e7, 1e7], [1e7, 1e7, 1e7 + 1]], "maximin") == [1]


def test_chance_readings_do_not_lengthen_a_vector():
    values = np.random.default_rng(0).random(5000)
    assert any(10**30 % exact(x).denominator for x in values)
    assert all(10**30 % x.denominator == 0 for x in Space(range(5000)).gamble(values))


@pytest.mark.parametrize("company", [0.1, math.pi / 100, np.float32(0.0314159)])
@pytest.mark.parametrize(("low", "gap"), [(0.5, 1e-9), (0.3, 1e-9), (0.01, 1e-9), (0.5, 1e-7), (F(1, 3), F(1, 10**30))])
def test_a_typed_or_exact_contradiction_stays_one(low, gap, company):
    assert not LowerPrevision(X, [P("a") >= low + gap, P("a") <= low, P("b") >= company]).avoids_sure_loss()
    assert not LowerPrevision(X, [P("a") >= low + gap, P({"a", "b"}) >= low, P("c") >= company]).is_coherent()
    with pytest.raises(SureLossError):
        models.probability_intervals(X, [low + gap, 1 - low, 0], [1, 1, 1])
    assert [low + gap, 1 - low - gap, 0] not in models.probability_intervals(X, [0, 0, 0], [low, 1, 1])


def test_a_computed_contradiction_beyond_its_precision_stays_one():
    x = math.pi / 10
    assert not LowerPrevision(X, [P("a") >= x + 1e-11, P("a") <= x]).avoids_sure_loss()
    assert not LowerPrevision(X, [P("a") >= "0.31415926535897932", P("a") <= "0.31415926535897931"]).avoids_sure_loss()


@given(generators)
def test_conditional_probabilities_of_one_pmf_are_coherent(rng):
    Y, p = space(4), rng.dirichlet([1] * 4)
    mass = dict(zip(Y, p, strict=True))
    table = {(frozenset([x]), H): mass[x] / sum(map(mass.get, H)) for H in subsets(Y, 1) for x in H}
    stated = LowerPrevision(Y, [P(E, given=H) == value for (E, H), value in table.items()])
    assert stated.is_coherent() and stated.avoids_partial_loss().witness.check() and p in CredalSet.of(stated)
    assert Y.pmf(p) <= CredalSet.of(FullConditionalProbability.from_table(Y, table))
    part = {"x0", "x1"}
    assert ConditionalProbability(Y, [(Y, p), (part, p * [1, 1, 0, 0] / p[:2].sum())]).layers == (Y.pmf(p),)


@given(generators, st.sampled_from([3, 4, 7]))
def test_beliefs_summed_in_floats_are_a_belief_function(rng, size):
    Y = space(size)
    events = subsets(Y, 1)
    focal = dict(zip((events[k] for k in rng.permutation(len(events))[:4]), rng.dirichlet([1] * 4), strict=True))
    L = LowerProbability(Y, [(A, sum(m for B, m in focal.items() if B <= A)) for A in events])
    assert L.is_belief_function() and L.is_k_monotone(2) and L.is_k_monotone(size) and L.is_coherent()
    assert all(float(MassFunction.of(L)[A]) == pytest.approx(focal.get(A, 0), abs=1e-11) for A in events)
    assert LowerProbability.from_mobius(Y, focal).is_belief_function()
    vertex = [sum(m for B, m in focal.items() if min(B) == x) for x in Y]
    assert vertex in CredalSet.of(MassFunction(Y, focal))


@given(generators)
def test_members_computed_in_floats_belong_to_their_sets(rng):
    p, q, corner, likelihood = rng.dirichlet([1] * 3), rng.dirichlet([1] * 3), np.eye(3)[0], rng.random(3)
    d, hull = p[1] / 2, CredalSet.from_points(X, [p, q])
    assert (1 - d) * p + d * corner in models.linear_vacuous(X, p, d)
    assert np.add(p, [d, -d, 0]) in models.total_variation(X, p, d)
    assert p / p.sum() in models.possibility(X, np.minimum(np.cumsum(p), 1))
    assert X.pmf(p * [1 - d, 1, 1], normalise=True) in models.constant_odds_ratio(X, p, d)
    assert (p + q) / 2 in hull and p * likelihood / (p @ likelihood) in update(hull, Likelihood(likelihood))
    assert 0.3 * p + 0.7 * q in pool(X.pmf(p), X.pmf(q)) and not (hull & X.pmf(0.3 * p + 0.7 * q)).is_empty
    moved = [0.25, *(0.75 * p[1:] / p[1:].sum())]
    assert moved in update(hull, Jeffrey([("a", 0.25), ({"b", "c"}, 0.75)]))
    assert p @ likelihood in X.pmf(p).bounds(likelihood)


@given(generators)
def test_ties_computed_in_floats_are_ties(rng):
    p, f = rng.dirichlet([1] * 3), rng.normal(size=3)
    options = {"buy": f - p @ f, "pass": [0, 0, 0], "the same": np.exp(np.log(f + 9)) - 9 - p @ f, "worse": [-1e-9] * 3}
    for criterion in ("maximin", "maximax", "interval_dominance", "maximality", "e_admissibility"):
        assert choose(X.pmf(p), options, criterion) == ["buy", "pass", "the same"]
    fair = AcceptableGambles(X, [f - p @ f, (p @ f - f) * math.pi])
    assert fair.avoids_partial_loss() and (f - p @ f) * math.e in fair and f - p @ f - 1e-9 not in fair


@given(generators)
def test_independence_computed_in_floats_neither_dilates_nor_breaks_commutation(rng):
    Y, (low, high, other) = space(4), rng.random(3)
    joints = [np.outer([x, 1 - x], [other, 1 - other]).ravel() for x in (low, high)]
    cells = [{"x0", "x2"}, {"x1", "x3"}]
    assert not dilates(CredalSet.from_points(Y, joints), {"x0", "x1"}, cells)
    assert commutes(Bayes(cells[0]), list(map(Y.pmf, joints)), linear_pool)


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_model_keeps_its_verdicts(form, tmp_path):
    def copies(model):
        save(model, tmp_path / "model.json")
        return load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))

    for seed in range(8):
        Y, rows = ensemble(np.random.default_rng(seed), form)
        box, hull = models.probability_intervals(Y, rows.min(0), rows.max(0)), CredalSet.from_points(Y, rows)
        stated = LowerPrevision(Y, [P(x) == mass for x, mass in zip(Y, rows[0], strict=True)])
        for its_box, its_hull, its_stated, p in zip(*map(copies, (box, hull, stated, Y.pmf(rows[0]))), strict=True):
            assert its_hull <= its_box and p <= its_box and its_stated.is_coherent() and its_stated == stated
            assert its_box.bounds("x1") == box.bounds("x1") and its_stated.bounds("x1") == stated.bounds("x1")


def test_masses_near_a_total_of_one_are_rescaled():
    assert X.pmf([0.333333] * 3) == X.pmf(["1/3"] * 3)
    for masses in ([0.33333] * 3, ["0.333333"] * 3, [0.4127, 0.3318, 0.2556], [20, 30, 50]):
        with pytest.raises(InputError, match="normalise=True"):
            X.pmf(masses)
    with pytest.raises(InputError, match="total 0"):
        X.pmf([0, 0, 0], normalise=True)


def test_every_reader_of_masses_can_normalise():
    table, p, q = {"a": 20, "b": 30, "c": 49}, X.pmf(["20/99", "30/99", "49/99"]), X.pmf([0.5, 0.25, 0.25])
    assert X.pmf(table, normalise=True) == Pmf(X, table, normalise=True) == p
    assert update(q, Jeffrey(table, normalise=True)) == update(q, Imaging([table] * 3, normalise=True)) == p
    assert update(X.pmf([1 / 3] * 3), BayesFactors(table)) == p
    for pooling in (linear_pool, geometric_pool):
        assert pooling(p, q, weights=[3, 1], normalise=True) == pooling(p, q, weights=[0.75, 0.25])
    assert not commutes(Bayes({"a", "b"}), [p, q], linear_pool, [3, 1], normalise=True)
    distortions = models.linear_vacuous, models.pari_mutuel, models.total_variation, models.constant_odds_ratio
    for model in (
        CredalSet.from_points(X, [table], normalise=True),
        MassFunction(X, table, normalise=True),
        LowerProbability.from_mobius(X, table, normalise=True),
        FullConditionalProbability(X, [table], normalise=True),
        ConditionalProbability(X, [(X, table)], normalise=True),
        ConditionalBelief(X, [table], normalise=True),
        *(distortion(X, table, 0, normalise=True) for distortion in distortions),
    ):
        assert CredalSet.of(model).vertices == [p]


@given(st.integers(1, 10**6 - 1), st.sampled_from([1e-9, 1e-8, 1e-7]))
def test_no_typed_decimal_passes_for_single_precision(millionths, gap):
    low = millionths / 10**6
    high, rest = round(low + gap, 9), round(1 - low, 9)
    assert not LowerPrevision(X, [P("a") >= high, P("a") <= low]).avoids_sure_loss()
    with pytest.raises(SureLossError):
        models.probability_intervals(X, [high, rest, 0], [1, 1, 1])


def test_fractions_and_text_get_no_slack_from_a_float_beside_them():
    half, tiny, upper = F(1, 2), F(1, 10**30), [1, 1, math.exp(-1)]
    for lower in ([half + tiny, half, 0], ["0.5000000000000001", "0.5", 0]):
        with pytest.raises(SureLossError):
            models.probability_intervals(X, lower, upper)
    assert [half - tiny, half + tiny, 0] not in models.probability_intervals(X, [half, 0, 0], upper)
    assert not LowerProbability(X, {"a": half + tiny, "b": half, "c": math.exp(-100)}).avoids_sure_loss()
    with pytest.raises(InputError, match="normalise"):
        X.pmf([half + tiny, half, 0.0])


@pytest.mark.parametrize("form", ["double", "single"])
@given(rng=generators)
def test_an_ensemble_lies_in_what_is_derived_from_its_envelope(form, rng):
    Y, rows = ensemble(rng, form)
    box, hull = models.probability_intervals(Y, rows.min(0), rows.max(0)), CredalSet.from_points(Y, rows)
    for derived in (box.map(lambda x: x, Y), pool(box, hull), box & hull, update(box, Likelihood([2] * len(Y)))):
        assert all(row in derived for row in rows)
    assert box & hull == hull and all(mass in box.bounds("x0") for mass in rows[:, 0])


def test_large_and_binary_numbers_keep_their_tails():
    for text in ("1000000000.0625", "2000000000000.25", "1000000000000.01"):
        assert exact(float(text)) == exact(text)
    assert exact(0.5 + 2**-30) > 0.5 and exact(np.float32(0.9999999)) < 1
