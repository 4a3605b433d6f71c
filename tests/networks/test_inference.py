import dataclasses
import functools
import itertools
import math
import operator
import pickle
import random
from fractions import Fraction

import pytest
import sympy

from imprecise import CredalNetwork, CredalSet, DecisionTable, Node, P, Space, TooLargeError, choose, limits, models
from imprecise.networks.engine import search
from tests.networks.oracles import brute_bounds, joint_pmfs, network_of, random_pmf, random_tables

TRUTH = Space([False, True])


def between(low, high):
    return CredalSet.from_statements(TRUTH, P({True}).between(low, high))


def random_query(rng, net, tables):
    """A gamble and an event, each as an expression and as a function of the outcome."""
    places = range(len(tables))
    weights = {k: rng.randint(-3, 3) for k in rng.sample(places, rng.randint(1, 2))}
    seen = {k: rng.randrange(tables[k][1]) for k in rng.sample(places, rng.randint(1, len(tables) - 1))}
    connective, quantifier = rng.choice([(operator.and_, all), (operator.and_, all), (operator.or_, any)])
    gamble = sum(weight * net[k] * net[k] for k, weight in weights.items()) / 7
    given = functools.reduce(connective, (net[k] == value for k, value in seen.items()))

    def payoff(x):
        return Fraction(sum(weight * x[k] ** 2 for k, weight in weights.items()), 7)

    return gamble, payoff, given, lambda x: quantifier(x[k] == value for k, value in seen.items())


WIDE = {"NARROW_CELLS": 1, "LISTED_OUTCOMES": 1, "SHOWN_CASES": 2}
ROUTES = {
    "as it is": {},
    "no messages": {
        "networks.engine.problem.SMALL_MESSAGE": 0,
        "networks.engine.problem.LARGE_MESSAGE": 0,
        "networks.engine.messages.BINARY_CANDIDATES": 0,
    },
    "large messages": {
        "networks.engine.problem.SMALL_MESSAGE": 0,
        "networks.engine.problem.SHORT_SEARCH_BRANCHES": 0,
        "networks.engine.messages.EXACT_HULL": 0,
        "networks.engine.search.BRANCHES_BEFORE_REORDERING": 0,
    },
    "wide expressions": {f"support.thresholds.{name}": size for name, size in WIDE.items()},
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("seed", range(30))
def test_bounds_agree_with_every_choice_of_vertices(seed, route, monkeypatch):
    for name, value in ROUTES[route].items():
        monkeypatch.setattr(f"imprecise.{name}", value)
    rng = random.Random(f"{seed} {route}")
    tables = random_tables(rng, rng.randint(2, 5), most_choices=200)
    net, pmfs = network_of(tables), list(joint_pmfs(tables))
    for _ in range(3):
        gamble, payoff, given, holds = random_query(rng, net, tables)
        assert tuple(net.bounds(gamble)) == brute_bounds(pmfs, payoff, lambda x: True, "natural")
        for rule, side in [("natural", "lower"), ("regular", "upper")]:
            expected = brute_bounds(pmfs, payoff, holds, rule)
            assert tuple(net.bounds(gamble, given=given, rule=rule)) == expected
            why = net.explain(gamble, given=given, rule=rule, side=side)
            assert why.value == expected[side == "upper"] == why.pmf.expectation(gamble)
            assert why.check()
            assert not dataclasses.replace(why, value=why.value + Fraction(1, 10**30)).check()


@pytest.mark.parametrize("seed", range(12))
def test_the_joint_and_its_marginals_are_the_hulls_of_the_products(seed):
    rng = random.Random(seed)
    tables = random_tables(rng, 3, most_choices=40)
    net = network_of(tables)
    hull = CredalSet.from_points(net.space, list(joint_pmfs(tables)))
    assert net.joint().vertices == hull.vertices
    marginal, expected = net.marginal(2, 0), hull.marginal("X2", "X0")
    assert marginal.vertices == expected.vertices
    for rule in ("natural", "regular"):
        assert marginal.bounds(net[0], given=net[2] == 0, rule=rule) == net.bounds(net[0], given=net[2] == 0, rule=rule)
        assert net.variance(net[0], given=net[1] == 0, rule=rule) == hull.variance(net[0], given=net[1] == 0, rule=rule)


def test_two_nodes_by_bayes_rule():
    rows = {False: between(0.76, 0.91), True: between(0.16, 0.31)}
    net = CredalNetwork([Node("A", between(0.43, 0.58)), Node("B", rows, parents="A")])
    lower, upper = Fraction(43 * 16, 43 * 16 + 57 * 91), Fraction(58 * 31, 58 * 31 + 42 * 76)
    assert tuple(net.bounds(net["A"], given=net["B"] == 1)) == (lower, upper)


def test_a_long_chain_agrees_with_its_recursion():
    step = {False: between(0.1, 0.2), True: between(0.7, 0.9)}
    net = CredalNetwork([Node(0, between(0.5, 0.5)), *(Node(k + 1, step, parents=k) for k in range(1500))])
    low = high = Fraction(1, 2)
    for _ in range(1500):
        low, high = (1 + 6 * low) / 10, (2 + 7 * high) / 10
    assert tuple(net.bounds(net[1500])) == (low, high)
    assert net.explain(net[1500]).check()


def test_evidence_that_floats_cannot_hold_is_still_possible():
    rare = Fraction(1, 10**200)
    rows = {False: between(rare, 2 * rare), True: between(2 * rare, 3 * rare)}
    net = CredalNetwork([Node("cause", between(0.5, 0.5)), *(Node(k, rows, "cause") for k in range(4))])
    seen = functools.reduce(operator.and_, (net[k] == 1 for k in range(4)))
    assert tuple(net.bounds(net["cause"], given=seen)) == (Fraction(1, 2), Fraction(81, 82))


def test_a_fault_tree_with_a_shared_cause_is_monotone():
    def tree(local):
        basics = [Node(f"e{k}", local(k)) for k in range(41)]
        pairs = [Node(f"g{k}", all, [f"e{k}", f"e{k + 1}"], TRUTH) for k in range(40)]
        groups = [Node(f"h{k}", any, [f"g{j}" for j in range(5 * k, 5 * k + 5)], TRUTH) for k in range(8)]
        top = Node("top", lambda *inputs: sum(inputs) >= 2, [f"h{k}" for k in range(8)], TRUTH)
        return CredalNetwork([*basics, *pairs, *groups, top])

    net = tree(lambda k: between(Fraction(1, 50 + k), Fraction(1, 10 + k)))
    ends = [tree(lambda k, base=base: between(Fraction(1, base + k), Fraction(1, base + k))) for base in (50, 10)]
    assert list(net.bounds(net["top"])) == [end.lower(end["top"]) for end in ends]
    assert all(end.explain(end["top"]).check() for end in ends)


def test_a_gamble_on_many_variables_lists_no_outcomes():
    net = CredalNetwork(Node(k, between(0.1, 0.3)) for k in range(40))
    count = sum(net[k] for k in range(40))
    assert tuple(net.bounds(count)) == (4, 12)
    assert net.lower(count >= 1) == 1 - Fraction(9, 10) ** 40
    assert net.explain(count >= 2, given=count >= 1).check()
    with pytest.raises(TooLargeError):
        net.joint()


def test_choose_takes_a_network():
    net = CredalNetwork(
        [Node("A", between(0.4, 0.6)), Node("B", {False: between(0.1, 0.2), True: between(0.8, 0.9)}, "A")]
    )
    options = {"on A": net["A"] - 0.5, "on B": net["B"] - 0.5, "costly": net["B"] - 0.9, "pass": 0 * net["A"]}
    for criterion in ("maximality", "e_admissibility", "maximin", "interval_dominance"):
        assert choose(net, options, criterion) == choose(net.joint(), options, criterion)


def test_a_certificate_refuses_a_network_from_outside():
    net = CredalNetwork([Node("A", between(0.4, 0.6))])
    wider = CredalNetwork([Node("A", between(0.3, 0.6))])
    why = dataclasses.replace(net.explain(net["A"]), network=wider.explain(wider["A"]).network, value=Fraction(3, 10))
    assert not why.check()
    assert not dataclasses.replace(net.explain(net["A"]), network=net).check()


def loopy(seed=3):
    rng, space = random.Random(seed), Space(range(3))
    nodes = []
    for k in range(4):
        parents = list(range(max(0, k - 2), k))
        keys = itertools.product(space, repeat=len(parents))
        rows = {key: CredalSet.from_points(space, [random_pmf(rng, 3, 50) for _ in range(3)]) for key in keys}
        nodes.append(Node(k, rows if parents else rows[()], parents))
    return CredalNetwork(nodes)


@pytest.mark.parametrize("side", ["lower", "upper"])
def test_at_the_limit_the_error_encloses_the_bound(side, monkeypatch):
    net = loopy()
    value = getattr(net, side)(net[0] == 0, given=net[3] == 0)
    monkeypatch.setattr(limits, "branches", 1)
    with pytest.raises(TooLargeError, match=f"limit of 1 branches.*the {side} bound lies in") as stop:
        getattr(net, side)(net[0] == 0, given=net[3] == 0)
    low, high = stop.value.witness
    assert 0 <= low <= value <= high <= 1
    assert high - low < 1


def test_ctrl_c_says_where_the_bound_lies_and_spoils_nothing(monkeypatch):
    net, visit, calls = loopy(), search.BranchAndBound._visit, itertools.count()

    def interrupted(tree, masks):
        if next(calls) == 2:
            raise KeyboardInterrupt
        return visit(tree, masks)

    monkeypatch.setattr(search.BranchAndBound, "_visit", interrupted)
    with pytest.raises(KeyboardInterrupt, match="lower bound lies in") as stop:
        net.lower(net[0] == 0, given=net[3] == 0)
    low, high = stop.value.witness
    fresh = loopy()
    assert low <= net.lower(net[0] == 0, given=net[3] == 0) == fresh.lower(fresh[0] == 0, given=fresh[3] == 0) <= high


def test_any_model_can_be_local_and_be_replaced():
    p = TRUTH.pmf([0.7, 0.3])
    net = CredalNetwork([Node("A", p), Node("B", p), Node("both", all, ["A", "B"], TRUTH)])
    wide = net.map_models(lambda pmf: models.linear_vacuous(TRUTH, pmf, 0.1))
    assert tuple(wide.bounds(wide["both"])) == (Fraction(27, 100) ** 2, Fraction(37, 100) ** 2)
    assert pickle.loads(pickle.dumps(wide)) == wide != net


def test_computed_rows():
    rng = random.Random(0)
    weights = [[[math.exp(rng.gauss(0, 2)) for _ in range(3)] for _ in range(2)] for _ in range(4)]
    rows = [CredalSet.from_points(Space(range(3)), [[x / sum(w) for x in w] for w in own]) for own in weights]
    net = CredalNetwork([Node(0, rows[3]), Node(1, dict(enumerate(rows[:3])), 0)])
    vertices = [[list(map(Fraction, p)) for p in row.vertices] for row in rows]
    pmfs = list(joint_pmfs([([], 3, {(): vertices[3]}), ([0], 3, {(k,): vertices[k] for k in range(3)})]))
    assert tuple(net.bounds(net[0], given=net[1] == 2)) == brute_bounds(
        pmfs, lambda x: x[0], lambda x: x[1] == 2, "natural"
    )


def test_decisions_and_symbols_given_distant_evidence():
    step = {False: between(0.1, 0.2), True: between(0.5, 0.6)}
    net = CredalNetwork([Node(0, between(0.2, 0.3)), *(Node(k + 1, step, parents=k) for k in range(40))])
    seen, options = net[40] == 1, {"near": net[0], "far": net[5], "none": 0 * net[0]}
    table = DecisionTable(net, options, given=seen)
    assert table["maximin"] == [max(options, key=lambda name: net.lower(options[name], given=seen))]
    assert table["maximality"] == table["e_admissibility"] == ["near", "far"]
    assert "Given X40 = True" in repr(table)
    stake = sympy.Symbol("t")
    lower = net.lower(stake * net[0], given=seen)
    assert [lower.subs(stake, 1), -lower.subs(stake, -1)] == list(net.bounds(net[0], given=seen))


def test_tables_past_the_limit_are_refused_at_once(monkeypatch):
    net = loopy()
    monkeypatch.setattr(limits, "assignments", 40)
    with pytest.raises(TooLargeError, match="ties too many nodes"):
        net.lower(net[0] == 0, given=net[3] == 0)


@pytest.mark.parametrize("seed", range(3, 7))
def test_the_enclosure_closes_as_the_search_goes_on(seed, monkeypatch):
    net, gaps = loopy(seed), []
    value = net.lower(net[0] == 0, given=net[3] == 0)
    monkeypatch.setattr("imprecise.networks.engine.search.FIRST_REVIEW", 1)
    for branches in (1, 4, 16, 64):
        monkeypatch.setattr(limits, "branches", branches)
        try:
            low = high = net.lower(net[0] == 0, given=net[3] == 0)
        except TooLargeError as stop:
            low, high = stop.witness
        assert 0 < low <= value <= high
        gaps.append(high - low)
    assert gaps[-1] < gaps[0] or not gaps[0]
