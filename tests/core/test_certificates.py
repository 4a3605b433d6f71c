from dataclasses import replace
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import AcceptableGambles, CredalSet, LowerPrevision, P, Space
from imprecise.geometry.programs.program import Program
from tests import shapes


@given(st.data(), shapes.sizes, st.sampled_from(["natural", "regular"]))
def test_certificates_prove_the_bound_and_no_other(route, data, size, rule):
    M, f = data.draw(shapes.credal_sets(size)), data.draw(shapes.vectors(size))
    B = data.draw(st.none() | shapes.flags(size).map(shapes.event))
    why = M.explain(f, given=B, rule=rule)
    assert why.value == M.lower(f, given=B, rule=rule) == why.pmf.expectation(f)
    assert why.check() and repr(why)
    assert bool(why.zero_layers) == (B is not None and M.lower(B) == 0)
    assert not replace(why, value=why.value + F(1, 10**20)).check()
    assert not replace(why, value=why.value - F(1, 10**20)).check()
    # Every pmf that attains some other value, inside the set or not, is a forgery.
    forged = M.space.pmf(data.draw(shapes.pmfs(size)))
    if forged.support <= (B or M.space) and forged.expectation(f) != why.value:
        assert not replace(why, value=forged.expectation(f), pmf=forged, member=forged).check()
        assert not replace(why, value=forged.expectation(f), pmf=forged, member=forged, zero_layers=()).check()


X = Space(["be", "jp", "p"])
STATED = CredalSet.from_statements(X, [P("be") >= P("p"), P("jp") >= P("p")])


@pytest.mark.parametrize("M", [STATED, CredalSet.from_points(X, STATED.vertices)])
def test_one_rule_does_not_pass_for_the_other(M):
    natural, regular = (M.explain("jp", given={"jp", "p"}, rule=rule) for rule in ("natural", "regular"))
    assert (natural.value, regular.value) == (0, 0.5)
    assert not replace(natural, rule="regular").check()
    assert not replace(regular, rule="natural").check()
    assert not replace(regular, rule="natural", zero_layers=()).check()


def test_tampered_stakes_are_rejected():
    why = AcceptableGambles(X, [[1, -5, 0], [0, 0, -1]]).explain("be")
    assert why.check()
    for stakes in ((0, 0), (why.stakes[0] * 2, why.stakes[1]), (why.stakes[0], -1), why.stakes[:1]):
        assert not replace(why, stakes=stakes).check()


def test_tampered_losses_are_rejected():
    loss = AcceptableGambles(X, [[1, -5, -1], [-4, 1, -1]]).avoids_sure_loss().witness
    assert loss.check()
    assert not replace(loss, stakes=(1, 0), payoff=X.gamble([1, -5, -1])).check()
    assert not replace(loss, stakes=(1, 0), payoff=X.gamble([1, -5, -1]), event=X.event("jp")).check()
    assert not replace(loss, stakes=(0, 0), payoff=X.gamble({})).check()
    assert not replace(loss, payoff=loss.payoff * 2).check()


def test_tampered_coherence_witnesses_are_rejected():
    L = LowerPrevision(X, [P("be") >= 0.5, P("jp") <= 0.75])
    wrong = L.is_coherent().witness
    assert wrong.check() and wrong.value == 0.5 and "lowered to 1/2" in repr(wrong)
    assert not replace(wrong, value=F(1, 4)).check()
    assert not replace(wrong, statement=L.statements[0]).check()
    right = L.corrected().is_coherent().witness
    assert right.check()
    assert not replace(right, layers=((X.pmf([1, 0, 0]),),) * 2).check()


def test_checking_calls_no_solver(monkeypatch):
    hull = CredalSet.from_points(X, STATED.vertices)
    proofs = [M.explain([3, 1, 2], given={"jp", "p"}, rule="regular") for M in (STATED, hull)]
    monkeypatch.delattr(Program, "minimise")
    monkeypatch.delattr(Program, "refute")
    assert all(proof.check() for proof in proofs)
