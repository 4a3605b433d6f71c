import itertools
import random
from collections import Counter

import numpy as np
import pytest

from imprecise.geometry.factors import Factor, plan_for, tally_table, urn_count, urns, ways_to_draw
from imprecise.geometry.linear import integers


def random_factor(rng, sizes, entry):
    scope = tuple(sorted(rng.sample(range(len(sizes)), rng.randint(0, 3))))
    shape = [sizes[variable] for variable in scope]
    return scope, np.array([entry() for _ in np.ndindex(*shape)], dtype=object).reshape(shape)


@pytest.mark.parametrize("digits", [1, 40])
@pytest.mark.parametrize("seed", range(40))
def test_elimination_agrees_with_trying_every_assignment(seed, digits):
    rng = random.Random(seed)
    sizes = [rng.randint(1, 3) for _ in range(5)]

    def cost():  # long costs differ in their last digits alone, which rounding hides
        return rng.randint(-1, 2) * 10**digits + rng.randint(-2, 2)

    costs = [Factor(scope, integers(table)) for scope, table in (random_factor(rng, sizes, cost) for _ in range(5))]
    rules = [
        Factor(s, t.astype(bool)) for s, t in (random_factor(rng, sizes, lambda: rng.random() < 0.8) for _ in "ab")
    ]
    rules += [Factor((variable,), np.ones(size, dtype=bool)) for variable, size in enumerate(sizes)]
    plan = plan_for(sizes, [factor.scope for factor in costs + rules])

    def entries(factors, row):
        return [int(table[tuple(row[variable] for variable in scope)]) for scope, table in factors]

    sums = {row: sum(entries(costs, row)) for row in itertools.product(*map(range, sizes)) if all(entries(rules, row))}
    assert [sums[tuple(row)] for row in plan.lowest(costs, rules, 7).tolist()] == sorted(sums.values())[:7]
    for count in (1, 500):
        negative = [sums[tuple(row)] for row in plan.negative(costs, rules, count).tolist()]
        assert all(value < 0 for value in negative) and bool(negative) == any(value < 0 for value in sums.values())
    assert plan.total(rules).item() == bool(sums)
    assert plan.total([Factor(scope, table.astype(int)) for scope, table in rules]).item() == len(sums)


def test_a_chain_costs_little_in_any_order_and_a_clique_is_priced_out_at_once():
    names = random.Random(0).sample(range(500), 500)
    assert plan_for([2] * 500, [tuple(sorted(pair)) for pair in itertools.pairwise(names)]).cells <= 4 * 500
    assert plan_for([2] * 200, itertools.combinations(range(200), 2)).cells >= 2**199


@pytest.mark.parametrize(("balls", "colours", "draws"), [(4, 2, 2), (3, 3, 3), (5, 3, 2), (2, 1, 1), (3, 2, 0)])
def test_draws_from_urns_agree_with_permuting_the_balls(balls, colours, draws):
    results = np.random.default_rng(balls).integers(0, 3, [colours] * draws)
    contents = urns(balls, colours)
    assert len({tuple(urn) for urn in contents.tolist()}) == len(contents) == urn_count(balls, colours)
    for urn, ways in zip(contents, ways_to_draw(contents, tally_table(np.asarray(results), colours), 3), strict=True):
        seen = Counter(int(results[drawn]) for drawn in itertools.permutations(np.repeat(range(colours), urn), draws))
        assert ways.tolist() == [seen[result] for result in range(3)]
