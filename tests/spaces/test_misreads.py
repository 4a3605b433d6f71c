"""Input that has a tempting wrong reading gets the right one, or an error that offers both spellings."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy

from imprecise import (
    CredalSet,
    DecisionTable,
    FullConditionalProbability,
    Imaging,
    InputError,
    LowerPrevision,
    MassFunction,
    P,
    Space,
    choose,
    combine,
    compare_conditioning,
    dilates,
    exact,
    models,
    pool,
    update,
)

X = Space(["win", "draw", "loss"])
N = Space([1, 2, 3])
M = models.probability_intervals(X, [0.2] * 3, [0.5] * 3)
LAYERED = FullConditionalProbability(X, [[0.2, 0.3, 0.5]])


@pytest.mark.parametrize(
    "call",
    [
        *[P, M.lower, M.upper, M.bounds, M.variance, M.explain, M.lower_many, M.upper_many, M.condition],
        *[X.pmf([0.2, 0.3, 0.5]).expectation, LAYERED.probability, LAYERED.belief, LAYERED.plausibility],
        *[MassFunction.vacuous(X).condition, lambda *labels: compare_conditioning(M, *labels)],
    ],
)
def test_a_second_label_is_no_condition(call):
    with pytest.raises(InputError, match=r"write \{'win', 'draw'\}"):
        call("win", "draw")


@pytest.mark.parametrize(
    "call",
    [
        lambda: M.lower([1, 2, 3], {"win"}, "regular"),
        lambda: choose(M, [[1, 2, 3]], "maximin", None, {"win"}),
        lambda: DecisionTable(M, [[1, 2, 3]], 0.5, {"win"}),
        lambda: dilates(M, "win", [{"win"}, {"draw", "loss"}], "regular"),
    ],
)
def test_given_and_rule_go_by_name(call):
    with pytest.raises(TypeError, match=r"by name, as in (given=\{'win'\}|rule='regular')"):
        call()


def test_events_and_their_probabilities_have_no_truth_value():
    A, B = X.event("win"), X.event("draw")
    for call in (lambda: A or B, lambda: A and B, lambda: not A, lambda: P(A) or P(B)):
        with pytest.raises(InputError, match=r"no truth value.*union"):
            call()
    assert (A & B).is_empty and not A.is_empty and A.union(B, "loss").is_sure and not A.is_sure


@pytest.mark.parametrize("labels", [[True, False], [False, True], [1, 0], [0, 1, 2], [1, 2], ["a", "b"]])
def test_a_default_index_names_no_other_outcomes(labels):
    Y, rows = Space(labels), pd.DataFrame([[0.9, 0.1], [0.8, 0.2]])
    for call in (
        lambda: Y.pmf(pd.Series([0.9, 0.1])),
        lambda: Y.event(pd.Series([True, False])),
        lambda: CredalSet.from_points(Y, rows),
        lambda: choose(CredalSet.vacuous(Y), rows, "maximin"),
        lambda: update(CredalSet.vacuous(Y), Imaging(rows)),
        lambda: LowerPrevision(Y, [P(pd.Series([0.9, 0.1])) >= 0]),
    ):
        with pytest.raises(InputError, match=r"default index.*to_numpy"):
            call()


def test_a_sorted_default_index_names_no_booleans():
    with pytest.raises(InputError, match="default index"):
        Space([True, False]).pmf(pd.Series([0.9, 0.1]).sort_values())


def test_an_index_that_does_name_outcomes_is_used():
    Y = Space(range(2))
    assert (
        Y.pmf(pd.Series([0.9, 0.1])) == CredalSet.from_points(Y, pd.DataFrame([[0.9, 0.1]])).vertices[0] == (0.9, 0.1)
    )
    assert Space([True, False]).pmf(pd.Series({False: 0.9, True: 0.1}))[True] == 0.1
    assert models.idm(Space(range(4)), pd.Series([0, 0, 1]).value_counts(), 1).lower({0}) == 0.5


def test_generated_outcomes_are_not_taken_for_payoffs():
    p = N.pmf([0.2, 0.3, 0.5])
    for call in (lambda: p.lower(x for x in N if x > 0), lambda: LowerPrevision(N, [P(filter(None, N)) >= 1])):
        with pytest.raises(InputError, match=r"set\(\.\.\.\) for the event"):
            call()
    assert p.lower(10 * x for x in N) == 23 and p.lower({3}, given=(x for x in N if x > 1)) == F(5, 8)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("wrap", [np.asarray, list, pd.Series, pl.Series])
def test_labels_are_what_was_typed(dtype, wrap):
    values = np.linspace(0, 1, 11, dtype=dtype)
    grid = Space(wrap(values))
    assert grid.outcomes == tuple(k / 10 for k in range(11)) and list(map(grid.index, values)) == list(range(11))
    assert grid.pmf([1 / 11] * 11).lower(lambda x: x <= 0.3) == F(4, 11)


def test_a_grid_through_zero_has_zero_and_close_labels_stay_apart():
    values = np.arange(-1, 1, 0.1)
    assert len(Space(values).event(lambda x: x >= 0)) == 10 and Space(values).index(values[10]) == 10
    assert Space([0.3, 0.1 + 0.2]).outcomes == (0.3, 0.1 + 0.2) and Space([(3 * 0.1, "a")]).outcomes == ((0.3, "a"),)


def test_statements_compare_by_content():
    assert (P({1}) >= 0.5) != (P({"1"}) >= 0.5) and (P({"a", "b"}) >= 0.5) != (P("{a, b}") >= 0.5)
    assert (P("a b") >= 0.5) != (P("a  b") >= 0.5) and (P("a", given={1, "a"}) >= 0) != (P("a", given={"1", "a"}) >= 0)
    assert (P("a") + P("b") >= 0.5) == (P({"b"}) + P("a") >= "1/2")
    assert (P([0.5, 1]) >= 0) == (P(np.array(["1/2", "1"])) >= 0) != (P([1, 0.5]) >= 0)
    assert (P({"a": 1, "b": 0}, given=["a", "b"]) >= 0) == (P(pd.Series({"a": 1.0}), given={"b", "a"}) >= 0)


def test_a_mass_function_takes_back_its_items():
    m = combine(*(MassFunction(X, {x: 0.5, X: 0.5}) for x in ("win", "draw")), rule="conjunctive")
    assert (
        m[set()] == 0.25 and MassFunction(X, m.items()) == MassFunction(X, dict(m.items())) == MassFunction(X, m) == m
    )


def test_polars_frames():
    frame = pl.DataFrame({"loss": [0.5, 0.2], "win": [0.2, 0.5], "draw": [0.3, 0.3]})
    assert choose(X.pmf([1, 0, 0]), frame, "maximin") == [1] and CredalSet.from_points(X, frame).lower("win") == 0.2
    assert X.pmf(pl.Series([0.2, 0.3, 0.5], dtype=pl.Float32)) == (0.2, 0.3, 0.5)


def test_sympy_floats_beyond_the_range_of_a_double():
    assert exact(sympy.Float("1e-400")) == F(1, 10**400) and exact(sympy.Float("2.5e400")) == 25 * 10**399
    assert exact(sympy.Float("0.1234567890123456789012345")) == F("0.1234567890123456789012345")


def test_attributes_do_not_decide_what_a_thing_is():
    model = CredalSet.vacuous(X)
    model.outer = "a note"
    assert pool(model, M).bounds("win") == (0, 1)
    Y = Space(["columns", "numerator", "is_Matrix"])
    assert Y.gamble(pd.Series({"is_Matrix": 3, "numerator": 2, "columns": 1})) == (1, 2, 3)
