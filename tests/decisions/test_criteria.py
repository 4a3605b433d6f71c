import random
import tracemalloc
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    CredalSet,
    DecisionTable,
    InputError,
    MassFunction,
    Space,
    SureLossError,
    choose,
    compare_conditioning,
    conditioning_is_coherent,
    dilates,
)
from imprecise.core.model import Model
from tests import shapes
from tests.oracles import cdd_minimum, conditioned, dot, plain


@given(st.data(), st.integers(1, 4), st.sampled_from(["natural", "regular"]))
def test_criteria_follow_their_definitions(monkeypatch, data, size, rule):
    monkeypatch.setattr("imprecise.decisions.maximality.RANKS_KEPT", data.draw(st.sampled_from([0, 2**24])))
    model = data.draw(shapes.credal_sets(size) | shapes.masses(size).map(lambda m: MassFunction(shapes.space(size), m)))
    options, inside = (
        data.draw(st.lists(shapes.vectors(size), min_size=1, max_size=6)),
        data.draw(st.none() | shapes.flags(size)),
    )
    table = DecisionTable(model, options, 0.25, given=inside and shapes.event(inside), rule=rule)
    chosen = {criterion: table[criterion] for criterion in ("maximality", "e_admissibility")}
    points = conditioned(plain(CredalSet.of(model).vertices), inside or [1] * size, rule)
    values = [[dot(p, f) for p in points] for f in options]

    def gaps(first, second):
        return [x - y for x, y in zip(first, second, strict=True)]

    def where(test):
        return [k for k, own in enumerate(values) if test(own)]

    def best(score):
        return where(lambda own: score(own) == max(map(score, values)))

    assert table["maximin"] == best(min) and table["maximax"] == best(max)
    assert table["hurwicz"] == best(lambda own: min(own) + 3 * max(own))
    assert table["interval_dominance"] == where(lambda own: max(own) >= max(map(min, values)))
    assert chosen["maximality"] == where(lambda own: all(min(gaps(other, own)) <= 0 for other in values))
    mixtures = where(lambda own: cdd_minimum([gaps(own, other) for other in values], [0] * len(points)) is not None)
    assert chosen["e_admissibility"] == mixtures and repr(table)
    assert all(min(gaps(values[better], values[worse])) > 0 for worse, better in table.dominated_by.items())
    for option, pmf in table.optimal_under.items():
        assert pmf in CredalSet.from_points(model.space, points) and dot(pmf, options[option]) == max(
            dot(pmf, f) for f in options
        )


X = Space(["a", "b"])
M = CredalSet.from_points(X, [[0.5, 0.5], [0.8, 0.2]])


def test_an_option_can_be_best_at_no_vertex_and_keys_come_back():
    frame = pd.DataFrame({"b": [260, 300, 370], "a": [440, 420, 370]}, index=["bold", "middle", "safe"])
    assert choose(M, frame, "e_admissibility") == ["bold", "middle", "safe"]
    assert choose(M, {"x": [1, 1], "y": [1, 1]}, "hurwicz", pessimism=0) == ["x", "y"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2]], "best"), "'maximin'"),
        (([[1, 2]], "hurwicz"), "pessimism"),
        (([[1, 2]], "maximin", 0.5), "pessimism"),
        (([[1, 2]], "hurwicz", 2), "between 0 and 1"),
        (([], "maximin"), "no options"),
        (({"x": [1, 2, 3]}, "maximin"), "Option 'x'"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        choose(M, *arguments)


def test_an_inconsistent_model_chooses_nothing():
    with pytest.raises(SureLossError):
        choose(CredalSet.from_points(X, []), [[1, 2]], "maximality")


class BoundsOnly(Model):
    """A model that hides its pmfs."""

    def __init__(self, source):
        self.space, self.source = source.space, source

    def _lower_expectation(self, gamble, condition):
        return self.source.lower(gamble, given=condition.event, rule=condition.rule)


Y = Space(["a", "b", "c"])
BY_BOUNDS = ["maximin", "maximax", "hurwicz", "interval_dominance", "maximality"]


@pytest.mark.parametrize("seed", range(6))
def test_many_options_with_their_own_denominators(monkeypatch, seed):
    monkeypatch.setattr("imprecise.decisions.e_admissibility.RIVALS_PER_OUTCOME", 1)
    rng, top = random.Random(seed), 10 ** (2 + 5 * seed)
    weights = [[rng.randint(1, 30) for _ in Y] for _ in range(12)]
    points = [[F(x, sum(row)) for x in row] for row in weights]
    options = [[F(rng.randint(top, 2 * top), rng.randint(top, 2 * top)) for _ in Y] for _ in range(60)]
    options = [[x - sum(f) * F(3, 10) for x in f] for f in options]
    values = np.array([[dot(p, f) for p in points] for f in options])
    maximal = [k for k, own in enumerate(values) if not (values > own).all(axis=1).any()]
    admissible = [k for k in maximal if cdd_minimum((values[k] - values).tolist(), [0] * len(points)) is not None]
    model = CredalSet.from_points(Y, points)
    table = DecisionTable(model, options)
    assert table["maximality"] == maximal == choose(BoundsOnly(model), options, "maximality")
    assert table["e_admissibility"] == admissible


def test_a_model_needs_pmfs_only_for_e_admissibility():
    source = MassFunction(Y, [("a", F(1, 3)), ({"b", "c"}, F(1, 3)), (Y, F(1, 3))])
    model, options = BoundsOnly(source), [[4, 0, 0], [0, 4, 1], [2, 2, 2], [1, 2, 1], [0, 0, 0]]
    for condition in (None, {"a", "b"}):
        own, full = (DecisionTable(each, options, given=condition) for each in (model, source))
        assert [own[criterion] for criterion in BY_BOUNDS] == [full[criterion] for criterion in BY_BOUNDS]
        assert "dominated by" in repr(own) and "E-admissible" not in repr(own)
    with pytest.raises(InputError, match="E-admissibility"):
        choose(model, options, "e_admissibility")
    assert compare_conditioning(model, "a", given={"a", "b"}) == compare_conditioning(source, "a", given={"a", "b"})
    assert dilates(model, "b", ["a", {"b", "c"}]).witness == dilates(source, "b", ["a", {"b", "c"}]).witness
    assert conditioning_is_coherent(model, "bayesian")


@pytest.mark.parametrize("criterion", [*BY_BOUNDS, "e_admissibility"])
def test_an_option_has_the_slack_of_its_own_payoffs(criterion):
    p, noisy = Y.pmf([0.2, 0.3, 0.5]), np.float32([0.1234567, 1, 2])
    for low, high in ((10**6, 10**6 + 1), (1e6, 1000000.5)):
        options = {"x": [low] * 3, "y": [high] * 3, "z": np.float32([0, 1, 2]), "w": noisy}
        assert DecisionTable(p, options)[criterion] == ["y"]
    rounded = np.float32([10**7 / 7] * 3)
    assert DecisionTable(p, [[F(10**7, 7)] * 3, rounded])[criterion] == [0, 1]


@pytest.mark.parametrize("criterion", [*BY_BOUNDS, "e_admissibility"])
def test_rounding_in_the_model_moves_both_scores_together(criterion):
    scores = np.exp(np.float32([[1.0, 0.2, -1.0], [0.3, 0.9, 0.1]]))
    rows = scores / scores.sum(axis=1, keepdims=True)
    p, options = Y.pmf(rows[0]), {"x": [0, 10**7, 0], "y": [1, 10**7 + 1, 1]}
    assert DecisionTable(p, options)[criterion] == ["y"]
    # This one ties with each of them, and does not keep x in.
    sure = [p.expectation(options["y"]) + F(1, 100)] * 3
    assert DecisionTable(p, {**options, "sure": sure})[criterion] == ["y", "sure"]
    expected = ["x", "y"] if criterion == "interval_dominance" else ["y"]
    assert DecisionTable(CredalSet.from_points(Y, rows), options)[criterion] == expected


@pytest.mark.parametrize("seed", range(10))
def test_scores_that_differ_by_rounding_alone_tie(seed):
    low, high = sorted(F(int(k), 10**15 + 37) for k in np.random.default_rng(seed).integers(10**14, 4 * 10**14, 2))
    model = CredalSet.from_points(X, [[float(x), float(1 - x)] for x in (low, high)])
    assert choose(model, [[1, 0], [low, low]], "maximin") == [0, 1]
    assert choose(model, [[1, 0], [high, high]], "maximax") == [0, 1]
    # The second is better under every pmf, but the intervals touch.
    assert choose(model, [[1, 0], [1 + high - low, high - low]], "interval_dominance") == [0, 1]


def test_memory_does_not_grow_with_the_pairs_of_options():
    count = 5000
    options = [[k, -2 * k] for k in range(count)]  # all tie where P(a) = 2/3
    table = DecisionTable(M, options)
    tracemalloc.start()
    try:
        assert table["maximality"] == list(range(count))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < count**2 / 4
    assert repr(table).count("best under (2/3, 1/3)") > 15
