"""Every kind of model through every operation: each agrees with the credal set, or says why it cannot."""

import functools
import itertools
import operator
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    AcceptableGambles,
    ConditionalBelief,
    ConditionalProbability,
    ConflictError,
    CredalNetwork,
    CredalSet,
    FullConditionalProbability,
    InputError,
    Likelihood,
    LowerPrevision,
    LowerProbability,
    MarkovChain,
    MassFunction,
    Node,
    P,
    ParametricModel,
    Pmf,
    Space,
    SureLossError,
    Verdict,
    choose,
    distance,
    independent_natural_extension,
    linear_pool,
    load,
    marginal_extension,
    models,
    outer_approximation,
    plot,
    pool,
    propositions,
    save,
    strong_product,
    update,
    variables,
)

a, b = variables(a=["x", "y"], b=["u", "v"])
X, FIRST, SECOND = a.space, Space(["x", "y"]), Space(["u", "v"])
XU, XV, YU, YV = ({outcome} for outcome in X)
GAMBLES = [[3, -1, 2, 0], [0, 1, 0, 0], [-1, -1, 4, 2], [0, 0, 1, 0]]
EVENTS = [a == "x", a == "y", XV | YU, XU | YU | YV, YV]
t = sympy.Symbol("t")


@functools.cache
def kinds():
    """Several of them give `a == "y"` probability zero, and some still speak there."""
    coin = models.probability_intervals(FIRST, [0.5, 0], [1, 0.5])
    rows = [models.linear_vacuous(SECOND, [0.25, 0.75], 0.5), SECOND.pmf([0.5, 0.5])]
    masses = MassFunction(X, [(XU, 0.25), (XV | YU, 0.25), (X, 0.5)])
    stated = [P(XU) >= 0.25, P(XV) >= P(YU)]
    return {
        "pmf": X.pmf([0.25, 0.75, 0, 0]),
        "statements": CredalSet.from_statements(X, stated),
        "points": CredalSet.from_points(X, [[1, 0, 0, 0], [0.25] * 4, [0, 0.5, 0.5, 0]]),
        "named": models.total_variation(X, [0.25] * 4, 0.3),
        "derived": update(pool(masses, X.pmf([0, 0, 0.5, 0.5])), Likelihood([1, 2, 3, 1])),
        "prevision": LowerPrevision(X, stated),
        "no statements": LowerPrevision(X, []),
        "conditional": LowerPrevision(X, [P(a == "x") == 1, P(YU, given=a == "y") >= 0.75, P(XU) >= 0.25]),
        "gambles": AcceptableGambles(X, [[3, -1, -1, -1], [0, 1, -1, 0]]),
        "lower probability": LowerProbability.of(masses),
        "approximation": outer_approximation(CredalSet.from_statements(X, stated), "belief"),
        "masses": masses,
        "full conditional": FullConditionalProbability(X, [[0.5, 0.5, 0, 0], [0, 0, 0.25, 0.75]]),
        "conditional belief": ConditionalBelief(X, [[(XU, 0.5), (XU | XV, 0.5)], [(YU, 0.5), (YU | YV, 0.5)]]),
        "conditional probability": ConditionalProbability(X, [(a == "y", [0, 0, 0.25, 0.75])]),
        "marginal extension": marginal_extension(coin, rows, names="a b"),
        "strong product": strong_product(coin, rows[0], names="a b"),
        "independent product": independent_natural_extension(coin, rows[0], names="a b"),
        "network": CredalNetwork([Node("a", coin), Node("b", dict(zip(FIRST, rows, strict=True)), ["a"])]),
        "chain state": MarkovChain(X, [masses, X.pmf([0.25] * 4), masses, masses]).after(2, start=masses),
    }


every_kind = pytest.mark.parametrize("kind", list(kinds()))


def hull_of(model):
    """The same pmfs by another route: as points alone."""
    return CredalSet.from_points(X, list(CredalSet.of(model).vertices))


def all_bounds(model, **options):
    return [model.bounds(gamble, **options) for gamble in GAMBLES]


OPERATIONS = {
    "vertices": lambda M: list(M.vertices),
    "facets": lambda M: (M.facets, M.equalities, M.dimension, M.is_empty, len(M.edges)),
    "bounds": lambda M: (all_bounds(M), M.lower_many(GAMBLES), M.variance(GAMBLES[0])),
    "explain": lambda M: ((why := M.explain(GAMBLES[0])).value, why.check()),
    "map": lambda M: list(M.map(lambda w: w[0] == "x" or w[1] == "u", Space([False, True])).vertices),
    "marginal": lambda M: (list(M.marginal(b).vertices), M.marginal("a").bounds({"x"})),
    "avoids sure loss": lambda M: bool(M.avoids_sure_loss()),
    "and a statement": lambda M: list((M & (P(XU) <= 0.5)).vertices),
    "measures": lambda M: (M.volume(), M.centroid(), distance(M, X.pmf([0.25] * 4))),
    "pool": lambda M: (list(pool(M, X.pmf([0, 0, 0, 1])).vertices), all_bounds(linear_pool(M, M))),
    "update": lambda M: all_bounds(update(M, Likelihood([1, 2, 0, 1]))),
    "choose": lambda M: [choose(M, GAMBLES, criterion) for criterion in ("maximality", "e_admissibility", "maximin")],
    "pickle": lambda M: all_bounds(pickle.loads(pickle.dumps(M))),
}


@pytest.mark.parametrize("operation", OPERATIONS)
@every_kind
def test_an_operation_agrees_with_the_credal_set(kind, operation):
    model = kinds()[kind]
    assert OPERATIONS[operation](model) == OPERATIONS[operation](hull_of(model))


@every_kind
def test_a_model_shows_and_saves(kind, tmp_path):
    model = kinds()[kind]
    assert model.to_pandas().ndim == 2 and plot(model.marginal(b)) is not None
    for each in (model, model.condition(a == "y", rule="natural"), model.marginal(a, b)):
        save(each, tmp_path / "model.json")
        assert all_bounds(load(tmp_path / "model.json"), given=YU | YV, rule="natural") == all_bounds(
            each, given=YU | YV, rule="natural"
        )


@pytest.mark.parametrize("rule", ["natural", "regular"])
@every_kind
def test_conditioning_agrees_with_given_also_at_probability_zero(kind, rule):
    model = kinds()[kind]
    for event in EVENTS:
        assert all_bounds(model.condition(event, rule=rule)) == all_bounds(model, given=event, rule=rule)
    twice = model.condition(XU | YU | YV, rule="natural").condition(a == "y", rule="natural")
    assert all_bounds(twice) == all_bounds(model, given=a == "y", rule="natural")


@every_kind
def test_any_two_models_compare_and_meet(kind):
    inner = kinds()[kind]
    for outer in kinds().values():
        verdict, hull = inner <= outer, hull_of(outer)
        assert isinstance(verdict, Verdict) and bool(verdict) == bool(outer >= inner)
        assert bool(verdict) == all(vertex in hull for vertex in inner.vertices)
        assert verdict.witness is None if verdict else inner.lower(verdict.witness) < outer.lower(verdict.witness)
        assert repr(verdict).startswith("Yes" if verdict else "No")
        assert (inner & outer).vertices == (hull_of(inner) & hull).vertices


@every_kind
def test_membership_agrees_with_the_credal_set(kind):
    model = kinds()[kind]
    if isinstance(model, AcceptableGambles):  # `in` asks whether a gamble is acceptable
        assert [3, -1, -1, -1] in model and [-1, 0, 0, 0] not in model
        return
    for masses in (*model.vertices, [0.25] * 4, [0.5, 0.5, 0, 0], {("x", "u"): 0.25, ("x", "v"): 0.75}):
        assert (masses in model) == (list(X.pmf(masses)) in model) == (masses in hull_of(model))
    member = model.avoids_sure_loss().witness
    assert isinstance(member, Pmf) and member in hull_of(model)


def test_in_keeps_its_other_meanings_or_is_refused():
    Y = Space(["a", "b"])
    m, p = MassFunction(Y, [(Y, 1)]), Y.pmf([0.25, 0.75])
    assert Y in m and "a" not in m and [1, 1] in m and Y.pmf([1, 0]) in m
    with pytest.raises(InputError, match="could be an event or a pmf"):
        assert [1, 0] in m
    assert 0.25 in p and 0.5 not in p and p <= 1 and p >= [0, 0.75] and p < m and not m < p
    with pytest.raises(InputError, match="key=tuple"):
        sorted([p, p])


def test_an_inconsistent_model_says_so():
    clash = LowerPrevision(X, [P(XU) >= 0.75, P(XV) >= 0.75])
    assert clash.is_empty and not clash.vertices and clash <= kinds()["pmf"] and not kinds()["pmf"] <= clash
    assert not CredalSet.of(clash).avoids_sure_loss() and CredalSet.of(clash).avoids_sure_loss().witness.check()
    for derive in (lambda: clash.condition(XU), lambda: clash.map(lambda w: w, X), lambda: clash.marginal(a)):
        with pytest.raises(SureLossError):
            derive()
    with pytest.raises(ConflictError, match="empty set has mass"):
        assert MassFunction(X, [(X.event(set()), 0.5), (X, 0.5)]).vertices
    with pytest.raises(SureLossError, match="every price is acceptable"):
        AcceptableGambles(X, [[0, 0, -1, -1]]).condition(a == "y")


@given(st.integers(0, 10**6), st.integers(2, 6))
def test_a_separating_gamble_is_found_without_facets(seed, size):
    Y = Space(range(size))
    inner, outer = CredalSet.random(Y, 2, seed=seed), CredalSet.random(Y, 9, seed=seed + 1, denominator=10**30)
    for each in (outer, linear_pool(outer, models.linear_vacuous(Y, inner.vertices[0], 0.1))):
        if not (verdict := inner <= each):
            assert inner.lower(verdict.witness) < each.lower(verdict.witness)


@given(st.integers(0, 10**6))
def test_a_separating_gamble_shows_more_than_rounding(seed):
    rows, Y = np.random.default_rng(seed).dirichlet([1, 1, 1], 4), Space(range(3))
    box, hull = models.probability_intervals(Y, rows.min(0), rows.max(0)), CredalSet.from_points(Y, rows)
    gamble = (box <= hull).witness
    assert hull.lower(gamble) - box.lower(gamble) > 1e-14 * max(gamble)


@pytest.mark.parametrize("rules", list(itertools.product(["natural", "regular"], repeat=2)))
@pytest.mark.parametrize("speaks_at_zero", [False, True])
def test_a_space_that_is_not_listed_gives_the_same_conditionals(rules, speaks_at_zero, monkeypatch):
    def answers():
        A, B, C = propositions("A B C")
        stated = [P(A) >= 0.5, P(B & C) >= 0.125, *[P(B, given=~A).between(0.25, 0.5)] * speaks_at_zero]
        L, found = LowerPrevision(A.space, stated), {}
        for k, (first, second) in enumerate(itertools.product([A, ~A, B, A & ~B], [C, ~A & B, ~B, ~A])):
            try:
                found[k] = L.condition(first, rule=rules[0]).bounds(2 * A + B - 3 * C, given=second, rule=rules[1])
            except InputError as error:
                assert speaks_at_zero and "Take a marginal" in str(error)
        return found

    listed = answers()
    monkeypatch.setattr("imprecise.support.thresholds.LISTED_OUTCOMES", 0)
    unlisted = answers()
    assert len(listed) == 16 and len(unlisted) >= 8 and unlisted.items() <= listed.items()


def test_a_large_space_is_conditioned_and_compared_without_a_list():
    events = propositions([f"A{k}" for k in range(40)])
    first, second, *_ = events
    strong, weak = (LowerPrevision(first.space, [P(each) >= bound for each in events[:5]]) for bound in (0.9, 0.8))
    assert strong.condition(first).bounds(second) == strong.bounds(second, given=first) == (F(8, 9), 1)
    assert strong.condition(first).marginal(second).lower(second) == F(8, 9) and repr(strong.condition(first))
    verdict = weak <= strong
    assert strong <= weak and not verdict and weak.lower(verdict.witness) < strong.lower(verdict.witness)
    assert (strong & (P(second) <= 0.95)).upper(second) == 0.95
    nodes = [Node(k, {x: [0.9 - 0.8 * x, 0.1 + 0.8 * x] for x in (0, 1)}, [k - 1], [0, 1]) for k in range(1, 40)]
    net = CredalNetwork([Node(0, [(0.4, 0.6)] * 2, values=[0, 1]), *nodes])
    assert net.condition(net[2] == 1).bounds(net[0] == 1) == net.bounds(net[0] == 1, given=net[2] == 1)
    assert net.avoids_sure_loss() and models.exchangeable(events).avoids_sure_loss()


@functools.cache
def symbolic_kinds():
    stated = ParametricModel(X, [P(XU) >= t, P(YU, given=a == "y") >= 1 - t], assuming=t >= 0)
    family = models.linear_vacuous(X, [0.25] * 4, t)
    return {
        "statements": stated,
        "named": family,
        "conditional": family.condition(XU | XV | YU),
        "marginal": stated.marginal(a, b),
    }


@pytest.mark.parametrize("kind", ["statements", "named", "conditional", "marginal"])
def test_an_operation_on_symbols_agrees_with_the_same_on_numbers(kind):
    model, numeric = symbolic_kinds()[kind], kinds()["masses"]
    steps = [
        lambda M: M.condition(a == "x", rule="natural"),
        lambda M: M.map(lambda w: w[::-1][0] == "u", Space([False, True])),
        lambda M: M.marginal(b),
    ]
    for step in steps:
        derived = step(model)
        gamble = GAMBLES[0][: len(derived.space)]
        formula = derived.lower(gamble)
        for value in (0, F(1, 3), 1):
            assert (
                formula.subs(t=value) == step(model.subs(t=value)).lower(gamble) == derived.subs(t=value).lower(gamble)
            )
    within = model <= numeric
    assert all(
        within.region.contains(x) == bool(model.subs(t=x) <= numeric) for x in map(sympy.Rational, ("0", "1/3", "1"))
    )
    assert (numeric >= model).region == within.region and len(model.to_pandas())
    for name in ("vertices", "facets"):
        with pytest.raises(InputError, match="depends on the values"):
            getattr(model, name)


def test_statements_with_symbols_meet_and_hold_any_model():
    model = symbolic_kinds()["named"]
    for other in (kinds()["masses"], kinds()["points"], kinds()["pmf"]):
        assert (other & model).subs(t=1).vertices == other.vertices
        assert (other <= model).region.contains(1) and not other <= model
    assert [0.25] * 4 in model and [1, 0, 0, 0] not in model and model.avoids_sure_loss()
    for operation in (operator.and_, operator.ge):
        with pytest.raises(InputError, match="facets of a projection"):
            operation(symbolic_kinds()["conditional"], model)
