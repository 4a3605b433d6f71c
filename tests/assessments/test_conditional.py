from dataclasses import replace
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import Bayes, CredalSet, LowerPrevision, P, Space, SureLossError, choose, pool, update
from tests import shapes
from tests.oracles import cdd_minimum, dot, subsets

EPSILON = F(1, 10**12)


def conditional_prices(size):
    return st.lists(st.tuples(shapes.vectors(size, -1, 2), shapes.flags(size), st.integers(-1, 1)), max_size=5)


def payoffs(prices, slack=0):
    return [[(x - price + slack) * flag for x, flag in zip(f, inside, strict=True)] for f, inside, price in prices]


def avoids_partial_loss(prices):
    """By the definition: no group of the bets has stakes that lose throughout the union of their events."""
    for group in subsets(range(len(prices)), 1):
        columns = [j for j in range(len(prices[0][0])) if any(prices[k][1][j] for k in group)]
        if cdd_minimum([[payoffs(prices)[k][j] for j in columns] for k in group], [0] * len(columns)) is None:
            return False
    return True


def natural_extension(prices, f, inside):
    """The limit of ordinary conditioning on strictly positive pmfs that meet every price but for a little."""
    return cdd_minimum(payoffs(prices, EPSILON), [x * flag for x, flag in zip(f, inside, strict=True)], inside)


@given(st.data(), st.integers(1, 4))
def test_the_layered_algorithm_follows_the_definitions(route, data, size):
    prices, f, inside = (data.draw(kind(size)) for kind in (conditional_prices, shapes.vectors, shapes.flags))
    L = LowerPrevision(shapes.space(size), [P(g, given=shapes.event(B)) >= price for g, B, price in prices])
    verdict, H = L.avoids_partial_loss(), shapes.event(inside)
    assert bool(verdict) == avoids_partial_loss(prices) and verdict.witness.check() and repr(verdict)
    assert L.is_coherent().witness.check() and repr(L.is_coherent())
    assert bool(L.avoids_sure_loss()) == (cdd_minimum(payoffs(prices), [0] * size) is not None)
    if not verdict:
        with pytest.raises(SureLossError):
            L.lower(f)
        return
    assert L.lower(f, given=H) == natural_extension(prices, f, inside).limit_denominator(10**4)
    corrected = [natural_extension(prices, g, B).limit_denominator(10**4) for g, B, _ in prices]
    assert [statement.lower for statement in L.corrected().statements] == corrected
    assert bool(L.is_coherent()) == (corrected == [price for *_, price in prices]) and L.corrected().is_coherent()
    regular = cdd_minimum(payoffs(prices), [x * flag for x, flag in zip(f, inside, strict=True)], inside)
    assert L.lower(f, given=H, rule="regular") == (L.lower(f, given=H) if regular is None else regular)
    for rule in ("natural", "regular"):
        why = L.explain(f, given=H, rule=rule)
        assert why.check() and why.value == L.lower(f, given=H, rule=rule) == dot(why.pmf, f)
        assert not replace(why, value=why.value - EPSILON).check()


X = Space(["a", "b", "c"])
AB = {"a", "b"}


def test_statements_speak_inside_an_event_of_probability_zero():
    L = LowerPrevision(X, [P("c") == 1, P("a", given=AB) >= 0.5])
    why = L.explain("a", given=AB)
    assert why.value == 0.5 and why.zero_layers == ((0, 0, 1),) and "layer 0" in repr(why)
    assert CredalSet.of(L).lower("a", given=AB) == 0 and CredalSet.of(L).explain("c").check()
    assert not replace(why, zero_layers=()).check()


def test_a_weaker_price_beside_a_stronger_one_is_incoherent():
    verdict = LowerPrevision(X, [P("a", given=AB) >= 0.25, P("a", given=AB) >= 0.5]).is_coherent()
    assert not verdict and verdict.witness.value == 0.5


def test_partial_loss_is_never_passed_over():
    L = LowerPrevision(X, [P("a", given=AB) >= 0.6, P("b", given=AB) >= 0.6])
    assert L.avoids_sure_loss() and L.avoids_partial_loss().witness.event == AB
    for call in (
        lambda: pool(L),
        lambda: update(L, Bayes("c")),
        lambda: L.lower_many([]),
        lambda: choose(L, [[1, 2, 3]], "maximin"),
    ):
        with pytest.raises(SureLossError, match="partial loss"):
            call()
