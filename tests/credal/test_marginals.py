"""Marginals, joint models with names, vacuous extension and exchangeability."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

from imprecise import (
    CredalSet,
    InputError,
    LowerPrevision,
    MassFunction,
    P,
    Space,
    SureLossError,
    TooLargeError,
    independent_natural_extension,
    marginal_extension,
    models,
    propositions,
    strong_product,
    vacuous_extension,
    variables,
)
from tests.logic import Twins, random_event, random_number

COIN = models.probability_intervals(Space(["H", "T"]), [0.4, 0.5], [0.5, 0.6])


@pytest.mark.parametrize("seed", range(30))
def test_a_marginal_answers_as_its_model_does(seed, listing):
    twins = Twins(rng := random.Random(seed))
    named, flat = (LowerPrevision(*pair) for pair in zip((twins.named, twins.flat), twins.statements(2), strict=True))
    if not flat.avoids_partial_loss():
        return
    places = rng.sample(range(len(twins.domains)), 2)
    kept, domains = [twins.variables[k] for k in places], [twins.domains[k] for k in places]
    marginal, pairs = named.marginal(*kept), Space(itertools.product(*domains))
    assert marginal.space.names == tuple(each.name for each in kept) and marginal.space.outcomes == pairs.outcomes
    x, given = random_number(rng, domains)(kept), random_event(rng, domains)(kept)
    for rule in () if given.is_empty else ("natural", "regular"):
        why = marginal.explain(x, given=given, rule=rule)
        assert why.value == named.lower(x, given=given, rule=rule) and why.check()
    if len(pairs) <= 6:
        assert marginal.vertices == CredalSet.of(flat).map(lambda w: tuple(w[k] for k in places), pairs).vertices
    total = (kept[0] + kept[1]).named("total")
    assert named.marginal(total).bounds(total * (total >= 2)) == named.bounds(total * (kept[0] + kept[1] >= 2))


def test_a_marginal_takes_its_own_formula_written_again():
    x, y = variables(x=[1, 2], y=[1, 2])
    sums = CredalSet.vacuous(x.space).marginal(x + y)
    assert sums.bounds(x + y) == (2, 4) and sums.upper(x + y >= 4) == 1
    with pytest.raises(InputError, match="depends on"):
        sums.lower(x - y)


def test_pmfs_and_mass_functions_keep_their_kind():
    x, y = variables(x=["a", "b"], y=[1, 2, 3])
    pmf = x.space.pmf(range(6), normalise=True)
    assert pmf.marginal("x").items() == [("a", 0.2), ("b", 0.8)] and pmf.marginal([y, x])[2, "b"] == Fraction(4, 15)
    masses = MassFunction(x.space, {(x == "a") & (y > 1): 0.5, y == 1: 0.5}).marginal(y)
    assert masses == MassFunction(Space([1, 2, 3]), [({2, 3}, 0.5), ({1}, 0.5)]) and masses.belief(y > 1) == 0.5
    with pytest.raises(InputError, match="depends on x"):
        masses.belief(x == "a")
    with pytest.raises(InputError, match="twice"):
        pmf.marginal(x, x)
    with pytest.raises(InputError, match="no variables"):
        COIN.marginal("H")


@pytest.mark.parametrize("product", [strong_product, independent_natural_extension])
def test_products_keep_names_and_have_flat_tuples(product):
    pair = product(COIN, COIN, names="a b")
    (c,) = variables(c=[0, 1])
    third = CredalSet.from_statements(c.space, [P(c).between(0.2, 0.3)])
    joint = product(pair, third)
    a, b = pair.space["a"], pair.space["b"]
    assert joint.space.names == ("a", "b", "c") and joint.space.outcomes[1] == ("H", "H", 1)
    assert joint.bounds(a == b) == pair.bounds(a == b) and joint.bounds(c) == (0.2, 0.3) and joint.marginal(a) == COIN
    if product is strong_product:
        assert joint == product(COIN, COIN, third.map({0: 0, 1: 1}, Space([0, 1])))
    with pytest.raises(InputError, match="names='a1 a2'"):
        product(pair, pair)
    with pytest.raises(InputError, match="3 names for 2 variables"):
        product(COIN, COIN, names="a b c")


def test_a_product_keeps_logical_constraints_under_new_names():
    space = propositions("A B", such_that=lambda A, B: A.implies(B))[0].space
    both = Space.product(space, space, names="A B C D")
    assert both.outcomes == tuple(x + y for x in space for y in space) and (both["C"] & ~both["D"]).is_empty


def test_marginal_extensions_chain_into_flat_tuples():
    two = marginal_extension(COIN, lambda _: COIN, names="a b")
    three = marginal_extension(two, lambda pair: COIN if pair[0] == "H" else COIN.space.pmf([1, 0]), names="a b c")
    X = three.space
    assert X.outcomes[0] == ("H", "H", "H") and three.bounds(X["c"] == "H") == (0.7, 0.8)


@pytest.mark.parametrize("seed", range(15))
def test_vacuous_extensions_give_the_natural_extension_of_marginals(seed, listing):
    twins = Twins(rng := random.Random(seed), [[0, 1, 2], [0, 1], [0, 1]], constrained=False)
    x, y, z = twins.variables
    first = CredalSet.from_points(Space([2, 0, 1]), [rng.choices(range(1, 9), k=3) for _ in "abc"], normalise=True)
    second = models.total_variation(Space.product(Space([0, 1]), Space([0, 1])), [0.1, 0.2, 0.3, 0.4], 0.1)
    joint = vacuous_extension(first, x) & vacuous_extension(second, z, y)
    rows = [P([s.gamble[w[0]] for w in twins.flat]) for s in first.statements]
    rows += [P([s.gamble[w[2], w[1]] for w in twins.flat]) for s in second.statements]
    flat = [
        row.between(-99 if s.lower is None else s.lower, 99 if s.upper is None else s.upper)
        for row, s in zip(rows, first.statements + second.statements, strict=True)
    ]
    f, g = twins.gamble()
    assert joint.bounds(f) == LowerPrevision(twins.flat, flat).bounds(g) and joint.marginal(z, y) == second


def test_an_extension_by_names_keeps_conditionals_constraints_and_rounding():
    A, B = propositions("A B", such_that=lambda A, B: A.union(B))
    X = propositions([*"BCDEFGHIJKLMNOPQRSTA"])[0].space
    wide = vacuous_extension(LowerPrevision(A.space, [P(B, given=A) >= 0.8]), X)
    assert wide.lower(X["B"], given=X["A"]) == 0.8 and wide.upper(~X["A"] & ~X["B"]) == 0
    x, y, z = variables(x=range(2), y=range(3), z=range(2))
    pairs = Space.product(Space(range(2)), Space(range(3)))
    for seed in range(5):
        joint = np.random.default_rng(seed).dirichlet(np.ones(12)).reshape(2, 3, 2)
        left, right = pairs.pmf(joint.sum(axis=2).ravel()), pairs.pmf(joint.sum(axis=0).T.ravel())
        assert (vacuous_extension(left, x, y) & vacuous_extension(right, z, y)).avoids_sure_loss()
    with pytest.raises(InputError, match="'H' is no value"):
        vacuous_extension(COIN, x)
    with pytest.raises(InputError, match="no outcome 2"):
        vacuous_extension(Space(range(2)).pmf([1, 0]), y)


@pytest.mark.parametrize("seed", range(40))
def test_exchangeability_agrees_with_equating_permuted_sequences(seed, listing):
    rng = random.Random(seed)
    count, values = rng.choice([(2, 3), (3, 2), (4, 2), (3, 3)])
    twins = Twins(rng, [list(range(values))] * count, constrained=seed % 4 == 0)
    kept = count - (seed % 5 == 0 and count > 2)
    swaps = [
        P({w for w in twins.flat if w[:kept] == sequence})
        == P({w for w in twins.flat if w[:kept] == tuple(sorted(sequence))})
        for sequence in itertools.product(range(values), repeat=kept)
    ]
    further, twin_further = twins.statements(rng.randint(0, 3))
    named = models.exchangeable(*twins.variables[:kept]) & LowerPrevision(twins.named, further)
    flat = LowerPrevision(twins.flat, swaps + twin_further)
    assert named.is_empty != bool(flat.avoids_sure_loss()) and repr(named)
    (x, y), (B, C) = twins.subject(), twins.condition(0.8)
    if not flat.avoids_partial_loss():
        with pytest.raises(SureLossError) as error:
            named.lower(x)
        assert error.value.witness.check()
        return
    for rule in ("natural", "regular"):
        why = named.explain(x, given=B, rule=rule, side="upper")
        assert (named.lower(x, given=B, rule=rule), why.value) == flat.bounds(y, given=C, rule=rule) and why.check()
    assert named.marginal(twins.variables[0]) == CredalSet.of(flat).map(lambda w: w[0], Space(range(values)))
    assert CredalSet.of(named) == CredalSet.of(flat)
    assert LowerPrevision.of(named).bounds(x, given=B) == flat.bounds(y, given=C)


@pytest.mark.parametrize("count", [10, 60])
def test_many_exchangeable_tosses_are_mixtures_of_urns(count):
    tosses = propositions([f"H{n}" for n in range(count)])
    model, pairs = models.exchangeable(tosses), count * (count - 1)
    urns = [(n * (n - 1), n * h, n * h, h * (h - 1)) for h in range(count + 1) for n in [count - h]]
    assert set(model.marginal(*tosses[:2]).vertices) == {tuple(Fraction(x, pairs) for x in urn) for urn in urns}
    fair = model & CredalSet.from_statements(tosses[0].space, [P(tosses[0]) == 0.5])
    first, second, *_ = tosses
    unlikely = model & [P(first) == 0, P(second, given=first) >= 0.9]
    assert unlikely.bounds(second, given=first) == (0.9, 1) and unlikely.bounds(first, given=second) == (0, 1)
    with pytest.raises(SureLossError, match="partial loss"):
        (unlikely & (P(second, given=first) <= 0.1)).lower(first)
    assert fair.upper(tosses[0] ^ tosses[-1]) == Fraction(count, 2 * (count - 1))
    assert fair.upper(sum(tosses) >= count - 1) == Fraction(count, 2 * (count - 1))  # Markov's inequality is attained
    assert fair.bounds(sum(2**n * toss for n, toss in enumerate(tosses))) == (Fraction(2**count - 1, 2),) * 2


def test_what_cannot_be_exchanged_is_refused():
    x, y, z = variables(x=[1, 2], y=[2, 1], z=[1, 3])
    assert models.exchangeable(x, y).upper(x > y) == 0.5
    for items, message in (((x, z), "different values"), ((x, x), "twice"), ((), "No variable"), (("x",), "not a var")):
        with pytest.raises(InputError, match=message):
            models.exchangeable(*items)
    with pytest.raises(TooLargeError, match="counts"):
        models.exchangeable(variables(**{f"d{n}": range(20) for n in range(30)}))
