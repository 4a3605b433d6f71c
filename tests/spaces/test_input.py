import enum
import unicodedata
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import sympy

from imprecise import (
    AcceptableGambles,
    CredalSet,
    DecisionTable,
    Event,
    Gamble,
    InputError,
    LowerPrevision,
    P,
    Pmf,
    Rational,
    Space,
    TooLargeError,
    exact,
    linear_pool,
    models,
)

X = Space(["sun", "rain", "snow"])
N = Space([1, 2, 3])
M = CredalSet.from_points(X, [[0.5, 0.25, 0.25], [0.2, 0.6, 0.2]])
OTHER = Space(["rain", "sun", "snow"])


@pytest.mark.parametrize(
    "gamble",
    [
        *[[0.1, 2, 0], ["10%", "2", "0"], (0.1, 2, 0), np.array([0.1, 2, 0]), np.array([0.1, 2, 0], dtype=np.float32)],
        *[
            {"rain": 2, "sun": 0.1},
            pd.Series({"rain": 2, "sun": 0.1}),
            pd.Series({"rain": 2, "sun": 0.1}, dtype="float32"),
        ],
        *[lambda x: {"rain": 2, "sun": 0.1}.get(x, 0), sympy.Matrix([sympy.Rational(1, 10), 2, 0])],
    ],
)
def test_every_spelling_of_a_gamble(gamble):
    assert X.gamble(gamble).values() == (F(1, 10), 2, 0)
    assert M.lower(gamble) == F(11, 20)


@pytest.mark.parametrize(
    "event",
    [
        *[{"sun", "snow"}, frozenset({"sun", "snow"}), ["snow", "sun"], ("sun", "snow"), np.array(["sun", "snow"])],
        *[np.array([True, False, True]), [True, False, True], pd.Series({"snow": True, "rain": False, "sun": True})],
        *[lambda x: x.startswith("s"), {"sun": 0, "snow": 0}.keys(), ~X.event("rain")],
    ],
)
def test_every_spelling_of_an_event(event):
    assert X.event(event) == {"sun", "snow"}
    assert M.bounds("sun", given=event) == (F(1, 2), F(2, 3))


def test_labels_of_any_kind_are_one_outcome():
    Colour = enum.Enum("Colour", "red blue")
    assert Space(Colour).pmf([0.25, 0.75]).lower(Colour.red) == 0.25
    assert Space.product(N, N).pmf(lambda _: 1 / 9).lower((1, 2)) == 1 / 9
    assert Space(np.arange(3)).outcomes == (0, 1, 2)
    assert Space(["été", "x"]).pmf([1, 0]).lower(unicodedata.normalize("NFD", "été")) == 1


def test_tables_are_matched_by_label():
    frame = pd.DataFrame({"snow": [0.25, 0.2], "sun": np.float32([0.5, 0.2]), "rain": ["1/4", "60%"]})
    assert CredalSet.from_points(X, frame) == M
    assert M.lower_many(pd.DataFrame({"rain": [1, 0], "sun": [0, 1]})) == [0.25, 0.2]
    assert M.upper_many(np.eye(3)) == [0.5, 0.6, 0.25]
    assert M.lower_many([]) == []


def test_rounding_error_in_masses_is_forgiven():
    for dtype in (np.float64, np.float32):
        weights = np.exp(np.array([0.3, -1.7, -40], dtype=dtype))
        p = X.pmf(weights / weights.sum())
        assert sum(p) == 1 and p["snow"] > 0
    assert X.pmf([0.7, 0.3, 1 - 0.7 - 0.3]).values() == (F(7, 10), F(3, 10), 0)
    assert X.pmf([0.9, 0.1, 1 - 0.9 - 0.1]).values() == (F(9, 10), F(1, 10), 0)


def test_floats_do_not_change_a_verdict():
    assert LowerPrevision(X, [P(x) >= 1 / 3 for x in X]).bounds("sun") == (F(1, 3), F(1, 3))
    assert LowerPrevision(X, [P("sun") <= 1 - 0.9, P("sun") >= 0.1]).is_coherent()
    assert LowerPrevision(X, [P("sun") >= 0.1 + 0.2, P({"rain", "snow"}) >= 0.7]).avoids_sure_loss()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Space("abc"), "ambiguous"),
        (lambda: Space({"a"}), "no order"),
        (lambda: Space(3), "range"),
        (lambda: Space([]), "at least one"),
        (lambda: Space(["a", "a"]), "'a' is listed twice"),
        (lambda: Space([[1]]), "cannot label"),
        (lambda: Space([float("nan")]), "cannot label"),
        (lambda: CredalSet.vacuous(["a"]), "Expected a Space"),
        (lambda: M.lower("Rian"), "'Rian' is not an outcome.*nearest is 'rain'"),
        (lambda: M.lower({"sun": 1, "snw": 2}), "nearest is 'snow'"),
        (lambda: M.lower(["sun", "rain"]), "A list is a gamble.*set"),
        (lambda: M.lower(("sun", "rain")), "ambiguous"),
        (lambda: M.lower([1, 2]), "2 values for the 3 outcomes"),
        (lambda: M.lower(pd.Series([1, 2, 3])), "to_numpy"),
        (lambda: M.lower(pd.Series([1, 2], index=["sun", "sun"])), "'sun' is given twice"),
        (lambda: M.lower(np.eye(3)), "one value for each outcome"),
        (lambda: M.lower(OTHER.gamble([1, 2, 3])), "not on"),
        (lambda: M.lower("sun", given=OTHER.event("sun")), "not on"),
        (lambda: M & CredalSet.vacuous(OTHER), "not on"),
        (lambda: M.lower("sun", given=set()), "empty event"),
        (lambda: M.lower("sun", given=np.array([2, 0, 1])), "is a gamble"),
        (lambda: M.lower("sun", given={"sun": 1}), "is a gamble"),
        (lambda: M.lower("sun", rule="bayes"), "'natural', 'regular'"),
        (lambda: M.lower_many([1, 2, 3]), "for just one"),
        (lambda: CredalSet.vacuous(N).lower(1), r"write \{1\}"),
        (lambda: CredalSet.vacuous(N).lower((1, 2, 3)), "ambiguous"),
        (lambda: Space([0, 1, 2]).event([0, 1, 1]), "repeats"),
        (lambda: Space([True, False]).event([True, False]), "outcomes or a mask"),
        (lambda: P(X.event("sun") | X.event("rain")), "given=B"),
        (lambda: X.pmf([0.6667, 1 / 3, 0]), r"total .*2/3 for 0\.6667"),
        (lambda: X.pmf([0.333, 0.333, 0.333]), r"999/1000.*1/3 for 0\.333"),
        (lambda: X.pmf([0.9, 0.9, 0]), r"total 9/5 \(1\.8\)"),
        (lambda: X.pmf([1.5, -0.5, 0]), "'rain' is -1/2"),
        (lambda: X.pmf({"sun"}), "one value for each"),
        (lambda: CredalSet.from_points(X, [[1, 0, 0], [1, 1, 0]]), "Point 2"),
        (lambda: 0.2 <= P("sun") <= 0.5, "between"),
        (lambda: P("sun") > 0.2, "strict"),
        (lambda: P("sun") != 0.2, "strict"),
        (lambda: P("sun") * P("rain"), "linear"),
        (lambda: P("sun") / P("rain"), "linear"),
        (lambda: P("sun", given={"sun", "rain"}) >= P("rain"), "not linear"),
        (lambda: LowerPrevision(X, [P("sun", given="sun") >= P("sun", given="rain")]), "not linear"),
        (lambda: P("sun").between(0.6, 0.4), "above its upper"),
        (lambda: LowerPrevision(X, [P("sun") >= 1 - 0.7 - 0.3]), "residue"),
        (lambda: AcceptableGambles(X, [[0.3 - 0.1 - 0.2, -1, -1]]), "residue"),
        (lambda: CredalSet.from_statements(X, [P("sun") >= sympy.Symbol("r")]), "symbols"),
        (lambda: LowerPrevision(X, [P([sympy.Symbol("r"), 0, 0]) >= 0]), "symbols"),
        (lambda: P(lambda x: 1), "X.event"),
        (lambda: LowerPrevision(X, [P("sun") >= 0, True]), "Statement 2"),
        (lambda: CredalSet.from_statements(X, [P("sun", given={"sun", "rain"}) >= 0]), "LowerPrevision"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_an_enormous_space_is_refused():
    with pytest.raises(TooLargeError):
        Space.product(*[N] * 40)


def test_input_changed_later_changes_nothing():
    payoffs, outcomes = [1, 0, 0], {"rain"}
    gamble, statements = X.gamble(payoffs), [P(payoffs) >= 0.5, P(outcomes) >= 0.25]
    payoffs.reverse(), outcomes.add("snow")
    assert gamble == (1, 0, 0) and LowerPrevision(X, statements).upper("snow") == 0.25


def test_events_are_sets():
    A, B = X.event({"sun", "rain"}), X.event("rain")
    assert (A & B, A - B, ~A, B.union("snow")) == ({"rain"}, {"sun"}, {"snow"}, {"rain", "snow"})
    assert B <= A and B < A and not A <= B and {"rain"} <= A and "sun" in A and "hail" not in A
    assert {frozenset(A): 1}[A] == 1 and list(A) == ["sun", "rain"]


def test_gamble_arithmetic_is_exact():
    f = X.gamble([1, "1/2", 0])
    assert np.float64(0.1) * f + np.int64(1) == (F(11, 10), F(21, 20), 1)
    assert 1 - f / 3 == (F(2, 3), F(5, 6), 1) and f**2 == f * f and abs(-f) == f
    assert np.array([1, 2, 3]) * f == (1, 1, 0) and f * X.event("rain") == (0, 0.5, 0)
    assert f >= 0 and f <= 1 and not f >= [0, 1, 0] and not f <= [0, 1, 0]
    assert dict(f) == dict(f.items()) == {"sun": 1, "rain": 0.5, "snow": 0}
    assert X.pmf(0.5 * M.vertices[0] + 0.5 * M.vertices[1]) in M


def test_statements_are_linear_expressions():
    statement = LowerPrevision(X, [(P("sun") + 1) / 2 - exact("1/4") <= 2 * P("rain") - P([0, 0, 3])]).statements[0]
    assert (statement.gamble, statement.lower, statement.upper) == ((0.5, -2, 3), None, -0.25)


def test_symbolic_gambles():
    r = sympy.Symbol("r")
    f = r * X.event("sun").indicator + [0, 0.1, 0]
    assert M.lower(f) == sympy.Min(r / 2 + sympy.Rational(1, 40), r / 5 + sympy.Rational(3, 50))
    for value in (-2, 0, 5):
        symbolic = M.bounds([r, 1, 2], given={"sun", "rain"})
        assert [bound.subs(r, value) for bound in symbolic] == [
            x.to_sympy() for x in M.bounds([value, 1, 2], given={"sun", "rain"})
        ]
    assert M.vertices.to_sympy() * sympy.ones(3, 1) == sympy.ones(2, 1)
    assert f.to_sympy() == sympy.Matrix([r, sympy.Rational(1, 10), 0])


@pytest.mark.parametrize("dtype", ["bool", "boolean", "object"])
def test_a_boolean_series_is_matched_by_label(dtype):
    assert X.event(pd.Series({"snow": True, "rain": False, "sun": False}, dtype=dtype)) == {"snow"}


def test_constructors_read_their_input():
    assert Pmf(X, [0.5, 0.3, 0.2]) == X.pmf(["1/2", "3/10", "1/5"]) and Event(X, {"sun"}) == X.event("sun")
    assert Gamble(N, {3: 10, 2: 20, 1: 30}) == (30, 20, 10) and Rational(0.1) == F(1, 10)


def test_labels_match_as_they_were_typed():
    assert Space(np.linspace(0, 1, 11)).index(0.3) == 3
    assert models.npi([1.1, 2.2, 3.3]).bounds((1.1, 2.2)) == (0.25, 0.25)


def test_answers_cannot_be_changed_through_what_they_return():
    model, table = models.linear_vacuous(X, [1, 0, 0], 0.1), DecisionTable(M, {"u": [1, 2, 3], "v": [0, 0, 0]})
    model.parameters.clear(), table.dominated_by.clear(), table.optimal_under.clear()
    assert model.parameters["d"] == 0.1 and table["maximality"] == table["e_admissibility"] == ["u"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: X.event(pd.Series({"snow": True, "rain": None}, dtype="boolean")), "at 'rain'"),
        (lambda: models.npi(pd.DataFrame([1.5, 2.5])), "not a DataFrame"),
        (lambda: X.event(pd.DataFrame([[False] * 3], columns=X.outcomes)), "not a DataFrame"),
        (lambda: linear_pool(M, M, weights={0.9, 0.1}), "a set has none"),
        (lambda: Pmf(X, [1, 1, 2]), "total 4"),
        (lambda: M.bounds("sun") > M.bounds("rain"), "no order"),
        (lambda: 2 * M.bounds("sun"), "no order"),
        (lambda: "sun" in M.vertices[0], "support"),
        (lambda: (P("sun") >= 0.2) & (P("sun") <= 0.5), "between"),
        (lambda: P("sun") | P("rain"), "given=B"),
    ],
)
def test_what_would_be_misread_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
