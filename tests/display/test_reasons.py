"""What proofs and reasons say."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given

from imprecise import (
    AcceptableGambles,
    CredalSet,
    DecisionTable,
    LowerPrevision,
    MassFunction,
    P,
    Space,
    combination_table,
    models,
    propositions,
)
from tests import shapes

X = Space(["a", "b", "c"])
B = {"a", "b"}
STATED = CredalSet.from_statements(X, [P("c") == 0.5, P("a").between(0.1, 0.2)])
MAY_BE_NULL = CredalSet.from_statements(X, [P("a") >= P("b")])


def both_descriptions(credal):
    return [credal, CredalSet.from_points(X, credal.vertices)]


@pytest.mark.parametrize("model", both_descriptions(STATED))
def test_a_conditional_proof_shows_the_member(model):
    text = repr(model.explain("a", given=B))
    assert "at (1/5, 4/5, 0), the conditional on {a, b} of the model's member (1/10, 2/5, 1/2)" in text
    table = repr(DecisionTable(model, {"x": [4, -1, 0], "y": [0, 0, 0]}, given=B))
    assert "best under (1/5, 4/5, 0), the conditional of the member (1/10, 2/5, 1/2)" in table


@pytest.mark.parametrize("model", both_descriptions(MAY_BE_NULL))
def test_a_vacuous_answer_says_why(model):
    for text in map(repr, (model.explain("a", given=B), DecisionTable(model, [[1, 0, 0], [0, 1, 0]], given=B))):
        assert "may have probability zero, natural extension is vacuous" in text and 'rule="regular"' in text
    assert "vacuous" not in repr(model.explain("a", given=B, rule="regular"))
    assert "even the regular rule" in repr((model & X.pmf([0, 0, 1])).explain("a", given=B, rule="regular"))


def test_conditional_statements_are_not_called_vacuous():
    text = repr(LowerPrevision(X, [P("c") == 1, P("a", given=B) >= 0.5]).explain("a", given=B))
    assert "conditional statements then decide" in text and "vacuous" not in text and "member" not in text


def test_the_proof_of_an_upper_bound_sells():
    witness = LowerPrevision(X, [P(B) <= 0.25, P("a") <= 0.5]).is_coherent().witness
    last_row = repr(witness).splitlines()[-1].split()
    assert last_row == ["selling", "at", "that", "price", "-3/4", "1/4", "1/4"] and "uying" not in repr(witness)
    assert witness.check() and witness.certificate.value == witness.value == 0.25
    assert repr(STATED.explain("a", side="upper")).startswith("upper(a) = 1/5, attained at (1/5, 3/10, 1/2).\nSelling")


@given(shapes.credal_sets(3), shapes.vectors(3), shapes.flags(3))
def test_upper_certificates_check(model, gamble, flags):
    why = model.explain(gamble, given=shapes.event(flags), side="upper")
    assert why.value == model.upper(gamble, given=shapes.event(flags)) and why.gamble == gamble and why.check()
    assert not dataclasses.replace(why, value=why.value - 1).check()


def test_plain_text_survives_a_windows_pipe():
    long = CredalSet.from_points(X, np.random.default_rng(0).dirichlet([1] * 3, 3))
    m = MassFunction.simple_support(X, "a", 0.5)
    shown = long, long.vertices, long.facets, long.explain("a", given=B), models.npi([1]), combination_table(m, m)
    text = " ".join(map(repr, shown))
    assert "~0." in text and text.encode("cp1252").decode("cp1252") == text


@pytest.mark.parametrize(
    ("gambles", "words"),
    [
        ([[1, -1, -1], [-1, 1, 0]], "P((1, -1, -1)) >= 0 and P((-1, 1, 0)) >= 0 hold together only if {c} has prob"),
        ([[0, -1, -2], [1, 1, 1]], "P((0, -1, -2)) >= 0 holds only if {b, c} has probability zero."),
    ],
)
def test_gambles_that_incur_partial_loss_are_said_to_rule_out_an_event(gambles, words):
    model = AcceptableGambles(X, gambles)
    verdict = model.avoids_partial_loss()
    assert words in str(verdict) and "cannot" not in str(verdict) and model.upper(verdict.witness.event) == 0


def test_conditional_statements_are_said_to_clash_only_given_their_event(listing):
    A, C = propositions("A C")
    clashing = [P(A, given=C) >= 0.6, P(A, given=C) <= 0.5]
    assert LowerPrevision(A.space, clashing).avoids_sure_loss()
    verdict = LowerPrevision(A.space, clashing).avoids_partial_loss()
    assert "contradict each other given " in str(verdict) and "cannot" not in str(verdict)
    assert verdict.witness.event == C
    assert "cannot all hold" in str(LowerPrevision(A.space, [*clashing, P(C) >= 0.1]).avoids_sure_loss())


def test_one_conditional_statement_is_said_to_fail_only_given_its_event():
    assert "cannot hold given {a, b};" in str(LowerPrevision(X, [P([1, 2, 9], given=B) >= 3]).avoids_partial_loss())
