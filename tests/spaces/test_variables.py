import copy
import pickle
import random
from fractions import Fraction
from functools import reduce
from operator import and_

import numpy as np
import pandas as pd
import pytest
import sympy

from imprecise import (
    AcceptableGambles,
    Bayes,
    BayesFactors,
    CredalSet,
    Decision,
    DecisionTable,
    Event,
    InputError,
    Jeffrey,
    Likelihood,
    LowerPrevision,
    LowerProbability,
    MassFunction,
    P,
    Space,
    TooLargeError,
    combine,
    compare_conditioning,
    dilates,
    load,
    models,
    plot,
    plotting,
    propositions,
    save,
    update,
    variables,
)
from tests.logic import Twins

A, B, C = propositions("A B C")
X = A.space
red, blue = variables(red=range(1, 7), blue=range(1, 7))
weather, wind = variables(weather=["sun", "rain", "snow"], wind=[0.1, 0.2, 3 * 0.1])
L = LowerPrevision(X, [P(A) >= 0.9, P(B, given=A) >= 0.8])


@pytest.mark.parametrize("seed", range(40))
def test_formulas_mean_what_python_makes_of_each_outcome(seed, listing):
    twins = Twins(random.Random(seed))
    (event, members), (other, others), (number, values) = twins.event(), twins.event(), twins.gamble()
    assert (len(event), event.is_empty, event.is_sure) == (len(members), members.is_empty, members.is_sure)
    assert (event == other, event <= other, event > other) == (members == others, members <= others, members > others)
    assert [w in event for w in twins.flat] == [w in members for w in twins.flat] and list(event) == list(members)
    assert twins.named.size == len(twins.flat) and set((1 * number).values) == set(values)
    gamble = twins.named.gamble(number)
    assert (gamble >= 0, gamble <= 1) == (values >= 0, values <= 1)
    assert [gamble[w] for w in twins.flat] == list(values) == list(gamble)
    assert twins.named.outcomes == twins.flat.outcomes and event == members and hash(event) == hash(members)


@pytest.mark.parametrize("seed", range(30))
def test_an_event_without_a_formula_is_shown_as_a_true_one(seed):
    rng = random.Random(seed)
    members = {w for w in X if rng.random() < 0.5}
    text = repr(X.event(members))
    for sign, word in {"¬": " not ", "∧": "and", "\N{LOGICAL OR}": "or", "\N{DOWN TACK}": "True", "⊥": "False"}.items():
        text = text.replace(sign, word)
    assert {w for w in X if eval(text.strip(), dict(zip("ABC", w, strict=True)))} == members


@pytest.mark.parametrize(
    ("item", "text"),
    [
        (A & ~B, "A ∧ ¬B"),
        (~(A & B) & C & A, "¬(A ∧ B) ∧ C ∧ A"),
        ((A | B) & C, "(A \N{LOGICAL OR} B) ∧ C"),
        (A.implies(B.implies(C)), "A → (B → C)"),
        (~~A ^ B.iff(C), "A ⊕ (B ↔ C)"),
        (A - B, "A ∧ ¬B"),
        (A - 0.5, "A - 1/2"),
        (sum([A, B & C]), "A + (B ∧ C)"),
        (red - (blue - 1), "red - (blue - 1)"),
        (-(red + blue) * 2, "(-(red + blue)) * 2"),
        (red / (blue * 2) ** 2, "red / (blue * 2)^2"),
        ((red + 1 >= blue) & (red != 3), "red + 1 >= blue ∧ red ≠ 3"),
        (~weather.isin({"snow", "rain"}), "¬(weather ∈ {rain, snow})"),
        (weather.map({"sun": 1, "rain": 0.5, "snow": 0}, name="joy") * wind, "joy * wind"),
        (P(B, given=A | C) >= 0.9, "P(B | A \N{LOGICAL OR} C) >= 9/10"),
        (X.event(lambda w: w[0] and not w[2]), "A ∧ ¬C"),
        (red.space.event(lambda w: w[0] < 3 and w[1] != 6), "red ∈ {1, 2} ∧ blue ≠ 6"),
    ],
)
def test_formulas_show_as_they_were_written(item, text):
    assert repr(item) == text


def test_proofs_speak_of_the_variables_that_they_need():
    proof = repr(L.explain(B))
    assert "lower(B) = 18/25" in proof and "P(B | A) >= 4/5" in proof and "True" not in proof
    assert "stake  ¬A ∧ ¬B  ¬A ∧ B  A ∧ ¬B  A ∧ B\n" in proof
    assert r"P(\text{B} \mid \text{A}) \ge \frac{4}{5}" in L.explain(B).to_latex()
    loss = LowerPrevision(X, [P(A) <= 0.1, P(A & ~B) >= 0.2]).is_coherent()
    assert "P(A ∧ ¬B) >= 1/5" in repr(loss) and r"\text{A} \wedge \neg \text{B}" in loss.to_latex()
    for shown in (L.is_coherent(), L.avoids_partial_loss(), CredalSet.of(L), DecisionTable(L, [A - 0.5, 1 * B])):
        assert "True" not in repr(shown) and "A ∧ B" in repr(shown)


def test_names_stay_text():
    evil, other = propositions([r"<b>$\input{x}$ & 50%", "__import__('os')"])
    why = LowerPrevision(evil.space, [P(evil & other) >= 0.5]).explain(evil)
    assert "<b>" not in why._repr_html_() and r"\input" not in why.to_latex() and r"\%" in why.to_latex()
    assert repr(~propositions(["a ∧ b", "c"])[0]) == "¬(a ∧ b)"


def test_an_event_is_its_indicator_in_arithmetic():
    assert L.bounds(A - 0.5) == L.bounds(A - "1/2") == (0.4, 0.5) and L.bounds(1 - A) == (0, 0.1)
    assert L.lower(np.float64(2) * A + np.int64(1) * B - A / 2) == L.lower(1.5 * A + B)
    assert AcceptableGambles(X, [A - 0.5]).lower(A) == 0.5
    plain = Space([1, 2, 3]).event({1, 2})
    assert (plain - 0.5, 2 * plain + plain, -plain, 1 - plain) == ((0.5, 0.5, -0.5), (3, 3, 0), (-1, -1, 0), (0, 0, 1))
    assert plain - {1} == {2} and {1, 3} - plain == {3} and plain | {3} == {1, 2, 3}
    x = sympy.Symbol("x", positive=True)
    assert L.lower(x * A) == 9 * x / 10


def test_values_are_read_as_labels_and_numbers_are():
    assert wind.values == (0.1, 0.2, 0.3) and len(wind == 0.1 + 0.2) == len(wind > np.float32(0.2)) == 3
    assert (wind * 10).values == (1, 2, 3) and (red + blue == 13).is_empty and (red == np.int64(2)) == (red == 2.0)
    assert (A == True) == A and (A != True) == ~A and X["B"] == B  # noqa: E712
    assert [each.name for each in propositions(" rain,  wet\tcold ")] == ["rain", "wet", "cold"]
    (die,) = variables(die=np.arange(1, 7))
    assert die.space == Space(range(1, 7)) and die.space.pmf([1 / 6] * 6).expectation(die**2) == Fraction(91, 6)
    x, y = variables(x=range(3), y=range(3), such_that=lambda x, y: [y != 0, x <= y])
    assert (x / y).values == (0, 0.5, 1) and x.space.size == 5


def test_computed_numbers_are_compared_up_to_rounding(tmp_path):
    assert (red * np.pi == 3 * np.pi) == (red == 3) and (red * np.pi >= 3 * np.pi) == (red >= 3)
    assert (red.map(np.log) + blue.map(np.log)).isin([np.log(6)]) == (red * blue == 6)
    save(red * np.sqrt(2) * np.sqrt(2) <= 4, tmp_path / "event.json")
    assert load(tmp_path / "event.json") == (red <= 2)


def test_levels_of_an_index_are_matched_by_name():
    counts = pd.DataFrame({"blue": [1, 1], "red": [3, 3]}).value_counts(normalize=True)
    assert red.space.pmf(counts).expectation(red) == 3
    with pytest.raises(InputError, match="levels"):
        red.space.pmf(counts.rename_axis(["blue", "green"]))


def test_masses_and_weights_match_their_levels_by_name(tmp_path):
    x, y = variables(x=[0, 1], y=[0, 1])
    masses = pd.Series([0.1, 0.2, 0.3, 0.4], pd.MultiIndex.from_product([[0, 1]] * 2, names=["y", "x"]))
    uniform = x.space.pmf([0.25] * 4)
    for model in (
        MassFunction(x.space, masses),
        LowerProbability(x.space, masses),
        LowerProbability.from_mobius(x.space, masses),
        update(uniform, Jeffrey(masses)),
        update(uniform, BayesFactors(masses)),
    ):
        assert model.lower((x == 1) & (y == 0)) == 0.2
    with pytest.raises(InputError, match="levels"):
        save(Decision({"stay": masses}), tmp_path / "tree.json")


def test_every_model_and_rule_takes_formulas():
    flat = Space(list(X))
    a, b = flat.event(lambda w: w[0]), flat.event(lambda w: w[1])

    def results(space, a, b):
        prior = models.linear_vacuous(space, range(1, 9), 0.1, normalise=True)
        masses = combine(MassFunction(space, {a: 0.6, a | b: 0.4}), MassFunction.simple_support(space, ~b, 0.5))
        return [
            update(prior, Bayes(a | b)).bounds(a),
            update(prior, Likelihood(1 + 2 * a)).bounds(a ^ b),
            update(prior, Jeffrey({a: 0.3, ~a: 0.7})).outer.bounds(b),
            prior.condition(b).variance(a + b),
            (masses.belief(a), masses.plausibility(b), masses.condition(a | b, rule="dempster").bounds(a)),
            dict(compare_conditioning(masses, a, given=~b)),
            LowerProbability(space, {a: 0.5, b: 0.7})[a & b],
            bool(dilates(prior, a, [b, ~b])),
            DecisionTable(prior, {"a": a - 0.5, "b": b - 0.5, "no": 0 * a}, given=a | b)["e_admissibility"],
            prior.map(a.indicator, Space([0, 1])).vertices,
        ]

    assert results(X, A, B) == results(flat, a, b)


def test_figures_name_their_corners_by_formulas():
    def texts(ax):
        return {" ".join(text.get_text().split()) for text in [*ax.texts, *ax.get_yticklabels()]}

    assert {"A ∧ B", "A ∧ ¬B", "¬A ∧ ¬B"} <= texts(plot(L.marginal(A, B)))
    assert {"A ∧ B", "¬A", "otherwise"} <= texts(plot(L, events=[A & B, ~A]))
    assert "A ∧ B ∧ ¬C" in texts(plot(L)) and r"\wedge" in plotting.to_tikz(plot(L.marginal(A, B)))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: red == 7, r"red has no value 7; its values are \[1, 2, 3, 4, 5, 6\]"),
        (lambda: red == "1", "The nearest is 1"),
        (lambda: weather != "Rain", "The nearest is 'rain'"),
        (lambda: weather.isin(["sun", "hail"]), "no value 'hail'"),
        (lambda: weather.isin("sun"), "Expected"),
        (lambda: red == [1, 2], r"red.isin\(\[1, 2\]\)"),
        (lambda: weather > "rain", "isin"),
        (lambda: weather + 1, r"weather.map"),
        (lambda: CredalSet.vacuous(weather.space).lower(weather), "weather == "),
        (lambda: weather.map({"sun": 1}), "No result is given for 'rain'"),
        (lambda: propositions("A B A"), "'A1' and 'A2'"),
        (lambda: propositions(""), "No name"),
        (lambda: propositions(3), "names"),
        (lambda: variables(x=[1, 1]), "values of x.*twice"),
        (lambda: variables(x="abc"), "values of x"),
        (lambda: propositions("A B", such_that=lambda A, B: A & ~A), r"~\(A & B\)"),
        (lambda: propositions("A B", such_that=lambda A, B: A <= B), r"A.implies\(B\)"),
        (lambda: propositions("A B", such_that=A), "lambda A, B"),
        (lambda: propositions("A B", such_that=lambda A: A), "2 variables"),
        (lambda: A and B, "A & B"),
        (lambda: not A, "~A"),
        (lambda: 1 <= red <= 3, r"\(1 <= x\) & \(x <= 3\)"),
        (lambda: red == 1 & blue == 2, "parentheses"),
        (lambda: P(A | B), r"given=B.*A.union\(B\)"),
        (lambda: L.lower(A | B), "given=B"),
        (lambda: L.explain(A | B & C), "given=B"),
        (lambda: MassFunction.vacuous(X).belief(A | B), "given=B"),
        (lambda: L.lower(A == B), r"A.iff\(B\)"),
        (lambda: L.lower(A - B + C), r"A & ~B"),
        (lambda: P(A - B), r"1 \* A - B"),
        (lambda: Space([1, 2]).event({1}) - 1, r"A - \{1\}"),
        (lambda: L.lower("A"), r"X\['A'\]"),
        (lambda: L.lower(B, given=A & ~A), "A ∧ ¬A, which is logically impossible"),
        (lambda: models.exchangeable(red, blue).lower(blue, given=red), "red == "),
        (lambda: X["a"], "The nearest is 'A'"),
        (lambda: Space([1])["A"], "no variables"),
        (lambda: red / (blue - 1), "divides by zero"),
        (lambda: red**0.5, "whole exponent"),
        (lambda: red > sympy.Symbol("x"), "symbols"),
        (lambda: P(propositions("A")) >= 0.5, "comma"),
    ],
)
def test_mistakes_get_the_right_spelling(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


@pytest.mark.parametrize("names", ["D E F", "B A C", "A B", "A B C D"])
@pytest.mark.parametrize("such_that", [None, lambda first, second, *_: first.implies(second)])
def test_variables_of_different_spaces_never_mix(names, such_that, listing):
    other = propositions(names, such_that)[0]
    for attempt in (
        lambda: A & other,
        lambda: A + other,
        lambda: other <= A + B,
        lambda: L.lower(other),
        lambda: L.lower(A, given=other),
        lambda: L.marginal(other),
        lambda: L.marginal(A, C).lower(other),
        lambda: LowerPrevision(X, [P(other) >= 0.5]),
        lambda: CredalSet.of(L) & CredalSet.vacuous(other.space),
        lambda: Event(X, other.space.event(lambda w: w[0])),
    ):
        with pytest.raises(InputError, match="not on"):
            attempt()


def test_the_same_declaration_gives_the_same_space(listing):
    assert L.bounds(propositions("A B C")[1]) == L.bounds(B)
    one, other = (propositions("A B", rule)[0].space for rule in (lambda A, B: A.implies(B), lambda A, B: B | ~A))
    assert one == other != propositions("A B", lambda A, B: B.implies(A))[0].space and hash(one) == hash(other)


def test_a_large_space_is_listed_only_on_demand():
    events = propositions([f"A{n}" for n in range(2000)])
    space, everything = events[0].space, reduce(and_, events)
    assert space.size == 2**2000 and len(everything) == 1 and (True,) * 2000 in everything
    assert len(repr(everything)) < 300 and len(repr(space)) < 300
    for copied in (pickle.loads(pickle.dumps(everything)), copy.deepcopy(everything)):
        assert list(copied) == [(True,) * 2000]
    for attempt in (lambda: space.event(lambda w: w[0]), lambda: MassFunction.vacuous(space), lambda: len(events[0])):
        with pytest.raises(TooLargeError, match="marginal"):
            attempt()
    assert propositions([f"A{n}" for n in range(40)], lambda *events: sum(events) == 1)[0].space.outcomes[0][-1]
    with pytest.raises(TooLargeError):
        red**10**9
