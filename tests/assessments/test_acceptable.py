from fractions import Fraction as F

import pytest
from hypothesis import given

from imprecise import AcceptableGambles, Space, SureLossError, choose
from tests import oracles, shapes

X = Space(["a", "b", "c"])


@given(shapes.row_lists(3))
def test_coherence_and_partial_loss_follow_their_definitions(rows):
    D, vertices = AcceptableGambles(shapes.space(3), rows), oracles.brute_vertices(rows, 3)
    assert D.is_coherent() == bool(D.avoids_sure_loss()) == bool(vertices)
    verdict = D.avoids_partial_loss()
    assert verdict == all(any(p[j] for p in vertices) for j in range(3)) and repr(verdict)
    if verdict:
        assert min(verdict.witness) > 0 and all(oracles.dot(verdict.witness, row) >= 0 for row in rows)
    else:
        assert verdict.witness.check() and max(verdict.witness.payoff) <= 0 > min(verdict.witness.payoff)


def test_a_sure_gain_is_coherent_and_a_partial_loss_is_no_sure_one():
    assert AcceptableGambles(X, [[1, 1, 1]]).is_coherent()
    D = AcceptableGambles(X, [[-1, -1, 1], [-1, 1, -1]])
    loss = D.avoids_partial_loss().witness
    assert D.is_coherent() and loss.payoff == (-2, 0, 0) and "{a} occurs, and break even otherwise" in repr(loss)


@given(shapes.row_lists(4), shapes.vectors(4), shapes.flags(4))
def test_a_conditional_price_is_the_greatest_at_which_the_called_off_bet_is_acceptable(rows, gamble, flags):
    D, B = AcceptableGambles(shapes.space(4), rows), shapes.event(flags)
    f, inside = D.space.gamble(gamble), D.space.gamble(flags)
    on_event = [x for x, flag in zip(gamble, flags, strict=True) if flag]
    if -inside in D:  # so is the bet at any price
        for call in (lambda: D.lower(f, given=B), lambda: D.restrict(B).lower(on_event)):
            with pytest.raises(SureLossError) as error:
                call()
            assert error.value.witness.check()
    else:
        price = D.lower(f, given=B)
        assert inside * (f - price) in D and inside * (f - price - F(1, 10**9)) not in D
        assert price == D.restrict(B).lower(on_event) == D.explain(f, given=B).value


def test_the_natural_rule_can_be_named():
    D, B = AcceptableGambles(X, [[1, -1, 0]]), {"a", "b"}
    assert D.lower("a", given=B) == 0.5 and D.lower("a", given=B, rule="natural") == 0
    assert choose(D, {"bet": "a", "keep": [0.4] * 3}, "maximin", given=B) == ["bet"]
