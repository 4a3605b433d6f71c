"""Derived sets, against the same steps done on lists of points in plain fractions."""

import copy
import dataclasses
import inspect
import itertools
import json
import pickle
import random
import sys
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    Bayes,
    CredalSet,
    ImpreciseError,
    Jeffrey,
    Likelihood,
    MassFunction,
    P,
    Space,
    SureLossError,
    TooLargeError,
    limits,
    linear_pool,
    load,
    marginal_extension,
    models,
    pool,
    save,
    strong_product,
    update,
)
from imprecise.core import polytope_of
from imprecise.geometry.polytopes import inclusion
from imprecise.geometry.polytopes.derived import Query
from imprecise.geometry.polytopes.polytope import Polytope
from imprecise.geometry.programs.program import Program
from imprecise.storage import json_format
from imprecise.support import thresholds
from tests import oracles, shapes
from tests.oracles import cdd_extreme, dot, normalised
from tests.storage.test_json import mutations

X, COIN = shapes.space(3), Space(["H", "T"])
WEATHER = [models.linear_vacuous(X, row, 0.1) for row in ([0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.3, 0.3, 0.4])]


def leaf(rng):
    """A model of some kind, with its vertices."""
    centre = normalised([rng.randint(0, 3) + (j == 0) for j in rng.sample(range(3), 3)])
    focal = [set(rng.sample(X.outcomes, rng.randint(1, 2))) for _ in range(2)]
    model = rng.choice(
        [
            lambda: X.pmf(centre),
            lambda: CredalSet.from_points(X, [centre, centre[::-1], [0, 1, 0]]),
            lambda: CredalSet.from_statements(X, [P(x) <= mass + F(1, 4) for x, mass in zip(X, centre, strict=True)]),
            lambda: models.total_variation(X, centre, F(1, 3)),
            lambda: models.constant_odds_ratio(X, centre, F(3, 4)),
            lambda: models.possibility(X, [mass / max(centre) for mass in centre]),
            lambda: MassFunction(X, [(focal[0], F(1, 3)), (focal[1], F(1, 3)), (X, F(1, 3))]),
        ]
    )()
    return model, oracles.plain(CredalSet.of(copy.deepcopy(model)).vertices)


def mixtures(shares, parts):
    choices = list(itertools.product(*parts))
    return [[dot(s, column) for column in zip(*choice, strict=True)] for s in shares for choice in choices]


def step(rng, M, points, N, others):
    """One more step from a set and another, and the points of the result."""
    kind = rng.choice(["update", "update", "pool", "average", "markov", "switch", "sum", "meet", "condition"])
    M = CredalSet.of(M)
    if kind == "update":
        weights = [rng.choice([0, 1, 1, 2, 5]) for _ in X]
        scaled = [[w * x for w, x in zip(weights, p, strict=True)] for p in points]
        if any(map(any, scaled)):
            return update(M, Likelihood(weights)), [normalised(p) for p in scaled if any(p)]
    if kind == "pool":
        return pool(N, M), points + others
    if kind == "average":
        return linear_pool(M, N, weights=["2/3", "1/3"]), mixtures([[F(2, 3), F(1, 3)]], [points, others])
    if kind == "markov":
        fixed = X.pmf([0, "1/2", "1/2"])
        joint = marginal_extension(M, [N, fixed, fixed])
        return joint.map(lambda pair: pair[1], X), mixtures(points, [others, [fixed], [fixed]])
    if kind == "switch":
        shares = [[F(rng.randint(0, 1), 2)] * 2, [F(1), F(0)]]
        shares[0][1] = 1 - shares[0][0]
        joint = marginal_extension(CredalSet.from_points(COIN, shares), [M, N])
        return joint.map(lambda pair: pair[1], X), mixtures(shares, [points, others])
    if kind == "sum":
        total = strong_product(M, N).map(lambda pair: X.outcomes[sum(map(X.index, pair)) % 3], X)
        return total, [[sum(p[i] * q[j - i] for i in range(3)) for j in range(3)] for p in points for q in others]
    if kind == "meet":
        sides = (CredalSet.from_points(X, side) for side in (points, others))
        common = CredalSet.from_statements(X, [each for side in sides for each in side.statements]).vertices
        if common:
            return M & N, oracles.plain(common)
    rule = rng.choice(["natural", "regular"])
    return M.condition({"x0", "x1"}, rule=rule), oracles.conditioned(points, [1, 1, 0], rule)


def derivation(seed, length=5):
    rng = random.Random(seed)
    made = [leaf(rng)]
    for _ in range(length):
        model, points = step(rng, *made[-1], *(rng.choice(made) if rng.random() < 0.25 else leaf(rng)))
        made.append((model, cdd_extreme(points)))
    return made[-1]


@pytest.fixture(params=["small", "as if large", "as if deep"])
def scale(request, monkeypatch):
    if request.param != "small":
        monkeypatch.setattr(thresholds, "FEW_VERTICES", 0)
        monkeypatch.setattr("imprecise.geometry.polytopes.greedy.EVENT_ROWS", 0)
        monkeypatch.setattr("imprecise.credal.named.SHORT_TABLE", 0)
    if request.param == "as if deep":
        monkeypatch.setattr(thresholds, "SHALLOW", 0)


seeds = st.integers(0, 10**6)


@given(seeds, shapes.vectors(3), shapes.flags(3), st.sampled_from(["natural", "regular"]))
def test_bounds_and_their_proofs(scale, seed, gamble, flags, rule):
    M, points = derivation(seed)
    why = M.explain(gamble, given=shapes.event(flags), rule=rule)
    assert M.lower(gamble) == min(dot(p, gamble) for p in points)
    assert why.value == min(dot(p, gamble) for p in oracles.conditioned(points, flags, rule))
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(Program, "minimise")
        patch.delattr(Query, "solve")
        assert why.check()
    assert pickle.loads(pickle.dumps(why)).check()


@given(seeds, shapes.pmfs(3))
def test_vertices_membership_and_inclusion(scale, seed, pmf):
    (M, points), (N, others) = derivation(seed, 4), derivation(seed + 1, 2)
    assert (pmf in M) == (cdd_extreme([*points, pmf]) == points)
    assert (N <= M) == (cdd_extreme(points + others) == points)
    assert oracles.plain(M.vertices) == points


@given(seeds)
def test_the_support_of_each_face(scale, seed):
    M, points = derivation(seed)
    for allowed in itertools.product([False, True], repeat=3):
        face = [p for p in points if all(flag or not x for x, flag in zip(p, allowed, strict=True))]
        expected = [any(p[j] for p in face) for j in range(3)]
        assert polytope_of(M).support_within(np.array(allowed)).tolist() == expected


@pytest.mark.parametrize("rule", ["natural", "regular"])
def test_conditioning_in_a_loop_solves_nothing_over_the_chain(monkeypatch, rule):
    conditioned = updated = WEATHER[0]
    for turn in range(60):
        event = set(X) - {X.outcomes[turn % 3]}
        with monkeypatch.context() as patch:
            if turn > thresholds.SHALLOW:
                patch.setattr(Query, "solve", None)
            conditioned = linear_pool(conditioned, WEATHER[1]).condition(event, rule=rule)
        updated = update(linear_pool(updated, WEATHER[1]), Bayes(event))
    assert conditioned.bounds("x0") == updated.bounds("x0")


def test_a_long_filter_on_computed_floats_is_shown_without_its_bounds(monkeypatch):
    state, rng = CredalSet.vacuous(X), np.random.default_rng(0)
    for _ in range(100):
        state = update(marginal_extension(state, WEATHER).map(lambda pair: pair[1], X), Likelihood(rng.random(3)))
    monkeypatch.setattr(Query, "solve", None)
    assert "its bounds take a while" in repr(state)


def test_pools_are_told_apart_by_their_bounds(monkeypatch):
    Y, rng = shapes.space(12), np.random.default_rng(0)
    smaller = pool(*(models.linear_vacuous(Y, rng.dirichlet([9] * 12), 0.1) for _ in range(10)))
    larger = pool(smaller, models.linear_vacuous(Y, [F(1, 15)] * 11 + [F(4, 15)], 0.1))
    monkeypatch.setattr(inclusion, "_among_the_points", None)
    assert smaller < larger and smaller != larger


@given(seeds, shapes.vectors(3))
def test_a_derivation_is_saved_whatever_was_asked_before(seed, gamble):
    M, _ = derivation(seed)
    text = json_format.write(M)
    shown, bounds = repr(M), M.bounds(gamble)
    assert M.vertices and M.dimension >= 0 and M.statements is not None
    assert json_format.write(M) == text and repr(M) == shown
    for copied in (json_format.read(text), pickle.loads(pickle.dumps(M)), copy.deepcopy(M)):
        assert copied.bounds(gamble) == bounds and copied == M and json_format.write(copied) == text


@given(seeds, shapes.vectors(3))
def test_a_proof_of_a_false_bound_fails(scale, seed, gamble):
    """The other extreme point is a member, and attains its own value, so only the bound can be at fault."""
    M, _ = derivation(seed, 3)
    least, greatest = M.explain(gamble), M.explain(gamble, side="upper")
    if least.value < greatest.value:
        proofs = least._proofs._replace(member=greatest._proofs.member) if hasattr(least, "_proofs") else None
        forged = dataclasses.replace(least, value=greatest.value, pmf=greatest.pmf, member=greatest.member)
        assert not (dataclasses.replace(forged, _proofs=proofs) if proofs else forged).check()


def test_a_proof_with_a_false_member_fails():
    M = update(linear_pool(*WEATHER[:2]), Likelihood([1, 2, 3]))
    why, outside = M.explain("x0"), X.pmf([0, 1, 0])
    *made_of, last = why._proofs.member.ingredients
    member = why._proofs.member._replace(ingredients=[*made_of, last._replace(point=[0, 1, 0])])
    forged = dataclasses.replace(why, value=F(0), pmf=outside, member=outside)
    assert not forged.check() and not dataclasses.replace(forged, _proofs=why._proofs._replace(member=member)).check()


def markov_step(M):
    return marginal_extension(M, WEATHER).map(lambda pair: pair[1], X)


CHAINS = {
    "markov": lambda M, k: markov_step(M),
    "filter": lambda M, k: update(markov_step(M), Likelihood([k % 3, 2, 1 + k % 5])),
    "pool": lambda M, k: update(pool(M, WEATHER[k % 3]), Likelihood([1 + k % 2, 2, 1])),
    "discount": lambda M, k: linear_pool(update(M, Likelihood([1, 2, 3])), WEATHER[k % 3], weights=[0.9, 0.1]),
    "switch": lambda M, k: marginal_extension(
        models.linear_vacuous(COIN, [0.9, 0.1], 0.1), [update(M, Bayes({"x0", "x1"})), WEATHER[k % 3]]
    ).map(lambda pair: pair[1], X),
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_long_chain_needs_no_recursion(name, tmp_path):
    M = CredalSet.of(WEATHER[0])
    for k in range(150):
        M = CHAINS[name](M, k)
    depth, limit = len(inspect.stack(0)), sys.getrecursionlimit()
    save(M, tmp_path / "warm.json")  # so that no import is left for later
    sys.setrecursionlimit(depth + 60)
    try:
        why, text = M.explain("x0"), repr(M)
        save(M, tmp_path / "chain.json")
        loaded, copied = load(tmp_path / "chain.json"), pickle.loads(pickle.dumps(M))
        assert why.check() and why.value == loaded.lower("x0") == copied.lower("x0") and loaded == M and text
    finally:
        sys.setrecursionlimit(limit)


def test_a_filter_solves_the_generalised_bayes_rule():
    """At the lower bound m, the lower expectation of the likelihoods times (f - m) is zero: a backward recursion."""
    rng, M, seen = random.Random(1), WEATHER[0], []
    for _ in range(60):
        seen.append([rng.randint(1, 9) for _ in X])
        M = update(markov_step(M), Likelihood(seen[-1]))
    gamble = X.gamble("x0") - M.lower("x0")
    for likelihood in reversed(seen):
        gamble = X.gamble([row.lower(gamble * likelihood) for row in WEATHER])
    assert WEATHER[0].lower(gamble) == 0


def test_sets_that_share_their_sources_do_not_double_the_work():
    Y = Space(range(6))
    rows = [models.total_variation(Y, normalised([1 + (i * j) % 4 for j in Y]), 0.1) for i in Y]
    after, gamble = rows, [3, 1, 4, 1, 5, 9]
    expected = [row.lower(gamble) for row in rows]
    for _ in range(25):
        after = [marginal_extension(row, after).map(lambda pair: pair[1], Y) for row in rows]
        expected = [row.lower(expected) for row in rows]
    assert after[0].lower(gamble) == expected[0]

    M, odds = models.probability_intervals(COIN, [0.4, 0.4], [0.6, 0.6]), F(2, 3)
    for _ in range(200):
        M, odds = pool(M, update(M, Likelihood([1, 2]))), odds / 2
    assert M.bounds("H") == (odds / (1 + odds), 0.6)


def test_work_that_does_double_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "enumeration", 20_000)
    M = models.total_variation(Space(range(10)), [0.1] * 10, 0.05)
    for k in range(40):
        M = linear_pool(M, update(M, Likelihood([1 + (k * j) % 7 for j in range(10)])))
    with pytest.raises(TooLargeError, match="visits"):
        M.lower({0})


def balls(size, count, radius):
    rng, Y = random.Random(size), Space(range(size))
    return [models.total_variation(Y, normalised([rng.randint(90, 110) for _ in Y]), radius) for _ in range(count)]


def test_many_intersections_agree_with_all_their_rows():
    parts = balls(9, 12, 0.05)
    M, outcomes = parts[0], list(parts[0].space)
    for part in parts[1:]:
        M &= part
    rows = oracles.event_rows(outcomes, lambda event: max(part.lower(event) for part in parts))
    why = M.explain(outcomes)
    assert why.value == oracles.cdd_minimum(rows, outcomes) and why.check()
    with pytest.raises(SureLossError) as error:
        (M & models.total_variation(M.space, [1] + [0] * 8, 0.5)).lower({0})
    assert error.value.witness.check()


def test_relations_between_large_sets_follow_from_how_they_were_made(monkeypatch):
    (a, b), c = balls(30, 2, 0.1), models.probability_intervals(Space(range(30)), [0.02] * 30, [0.04] * 30)
    monkeypatch.setattr(limits, "enumeration", 4000)
    rule = Likelihood(list(range(1, 31)))
    assert a <= pool(a, b) == pool(b, a) <= pool(c, b, a) and a & b <= a and a & b == b & a
    assert linear_pool(a, b) == linear_pool(b, a) <= pool(a, b) and update(a, rule) <= update(pool(a, c), rule)
    assert a < models.total_variation(a.space, a.parameters["centre"], 0.2) and a.parameters["centre"] <= a
    assert a != b and not pool(a, b) <= a and linear_pool(a, b) != linear_pool(a, b, weights=[0.25, 0.75])


def test_no_display_enumerates(monkeypatch):
    rng, Y = random.Random(0), Space(range(256))
    wide = balls(30, 1, 0.1)[0]
    hull = CredalSet.from_points(Y, [[rng.randint(1, 9) for _ in Y] for _ in range(200)], normalise=True)
    shown = hull, strong_product(wide, wide), pool(hull, CredalSet.vacuous(Y)), wide & wide.map(lambda x: x, wide.space)
    monkeypatch.delattr(Polytope, "vertices")
    assert all(repr(M).startswith("Credal set on") for M in shown)


def test_no_damage_to_a_derivation_raises_a_foreign_error():
    parts = update(WEATHER[0], Likelihood([1, 2, 3])), linear_pool(*WEATHER[:2]), WEATHER[2].condition({"x0", "x1"})
    image = update(pool(parts[0], parts[1] & pool(WEATHER)), Jeffrey([("x0", 0.5), ({"x1", "x2"}, 0.5)]))
    for model in (*parts, markov_step(WEATHER[0]), image):
        record, refused = json.loads(json_format.write(model)), 0
        steps = record.get("steps") or record["prior"]["steps"]
        for damaged in list(mutations(steps[-1])):
            steps[-1] = damaged
            try:
                repr(json_format.read(json.dumps(record)))
            except ImpreciseError:
                refused += 1
        assert refused >= 10
