"""Sets that are built in a loop, or from parts whose facets cannot be listed."""

from fractions import Fraction as F

import pytest

from imprecise import (
    CredalSet,
    Jeffrey,
    Likelihood,
    P,
    Space,
    SureLossError,
    commutes,
    linear_pool,
    marginal_extension,
    models,
    pool,
    update,
)


def intervals(size, shift=0):
    return models.probability_intervals(Space(range(size)), [F(1, 2 * size + shift)] * size, [F(3, 2 * size)] * size)


def ball(d, size=12):
    return models.total_variation(Space(range(size)), [F(2 * k + 2, size * (size + 1)) for k in range(size)], d)


@pytest.mark.parametrize("size", [2, 10])
def test_a_markov_chain_agrees_with_backward_recursion(size):
    M = start = intervals(size)
    rows, f = [models.linear_vacuous(M.space, {(x + 1) % size: 1}, F(1, x + 3)) for x in M.space], list(range(size))
    for _ in range(30):
        M = marginal_extension(M, rows).map(lambda pair: pair[1], M.space)
    expected = f
    for _ in range(30):
        expected = [row.lower(expected) for row in rows]
    assert M.lower(f) == start.lower(expected)


def test_repeated_pooling_stays_flat():
    agents = [intervals(10, shift) for shift in range(3)]
    bounds = [agent.lower({0}) for agent in agents]
    for _ in range(300):
        agents = [linear_pool(agents[k], agents[k - 1]) for k in range(3)]
        bounds = [(bounds[k] + bounds[k - 1]) / 2 for k in range(3)]
    assert [agent.lower({0}) for agent in agents] == bounds


def test_pooling_and_learning_in_turn():
    M = intervals(2)
    ends, even = list(M.vertices), M.space.pmf([0.5, 0.5])
    for _ in range(40):
        M, *ends = (update(linear_pool(model, even), Likelihood([1, 2])) for model in (M, *ends))
    assert M.vertices == ends


@pytest.mark.parametrize("start", [intervals(3), ball(0.2)])
def test_a_long_chain_of_intersections(start):
    M = start
    for step in range(1200):
        M = M & CredalSet.from_statements(M.space, [P({0}) >= F(step, 6000)])
    assert M.lower({0}) == F(1199, 6000)
    with pytest.raises(SureLossError) as error:
        (M & CredalSet.from_statements(M.space, [P({0}) >= 0.6])).lower({0})
    assert error.value.witness.check()


def test_several_parts_without_facets():
    assert (ball(0.2) & ball(0.17) & ball(0.19) & ball(0.18)).bounds({0, 11}) == ball(0.17).bounds({0, 11})
    with pytest.raises(SureLossError) as error:
        (ball(0.2) & models.total_variation(ball(0).space, {0: 1}, 0.5) & ball(0.3)).lower({0})
    assert error.value.witness.check()


def test_certificates_of_large_derived_sets_check():
    M = intervals(30)
    for derived in (
        linear_pool(M, intervals(30, 1)),
        update(M, Likelihood(list(range(1, 31)))),
        pool(M, M.space.pmf({0: 1})),
    ):
        assert derived.explain({0}).check()


def test_a_verdict_shows_when_no_opinion_can_be_updated():
    X = Space(["a", "b", "c"])
    verdict = commutes(Jeffrey({"a": 0.25, "b": 0.5, "c": 0.25}), [X.pmf([0, 0.4, 0.6]), X.pmf([0.5, 0.5, 0])])
    assert "differ" in repr(verdict)
