from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import AcceptableGambles, CredalSet, LowerPrevision, P, Space, SureLossError
from tests import shapes
from tests.oracles import brute_vertices, dot


@given(st.data(), shapes.sizes)
def test_verdicts_and_correction_follow_the_envelope_theorem(route, data, size):
    prices = data.draw(st.lists(st.tuples(shapes.vectors(size, -1, 3), st.integers(-1, 2)), max_size=5))
    sells = data.draw(shapes.vectors(len(prices), 0, 1))
    statements = [P([-x for x in f]) <= -c if sell else P(f) >= c for (f, c), sell in zip(prices, sells, strict=True)]
    L = LowerPrevision(shapes.space(size), statements)
    vertices = brute_vertices([[x - c for x in f] for f, c in prices], size)
    assert bool(L.avoids_sure_loss()) == bool(L.avoids_partial_loss()) == bool(vertices)
    assert L.is_coherent().witness.check() and L.avoids_partial_loss().witness.check()
    if not vertices:
        assert not L.is_coherent() and CredalSet.of(L).is_empty
        for call in (L.corrected, lambda: L.lower("x0"), lambda: L.explain("x0"), lambda: L.lower("x0", given="x0")):
            with pytest.raises(SureLossError):
                call()
        return
    natural = [min(dot(p, f) for p in vertices) for f, _ in prices]
    assert bool(L.is_coherent()) == (natural == [c for _, c in prices])
    assert [s.lower if s.upper is None else -s.upper for s in L.corrected().statements] == natural
    assert L.corrected().is_coherent() and L.avoids_sure_loss().witness in CredalSet.of(L)


@given(st.data(), shapes.sizes)
def test_the_three_representations_agree(data, size):
    M, f = data.draw(shapes.credal_sets(size)), data.draw(shapes.vectors(size))
    D, L = AcceptableGambles.of(M), LowerPrevision.of(M)
    assert CredalSet.of(D) == CredalSet.of(L) == CredalSet.of(LowerPrevision.of(D)) == M
    assert (f in D) == (M.lower(f) >= 0)


@given(st.data(), shapes.sizes)
def test_restriction_keeps_the_gambles_that_vanish_outside(data, size):
    D = AcceptableGambles(shapes.space(size), data.draw(shapes.row_lists(size)))
    inside, f = data.draw(shapes.flags(size)), data.draw(shapes.vectors(size))
    part = D.restrict(shapes.event(inside))
    payoffs = {x: value for x, value in zip(D.space, f, strict=True) if x in part.space}
    assert (payoffs in part) == (payoffs in D)
    if part.avoids_sure_loss():
        assert part.lower(payoffs) == D.lower(f, given=shapes.event(inside), rule="regular")
    else:
        assert not D.avoids_sure_loss() or D.upper(shapes.event(inside)) == 0


def test_intervals_are_corrected_on_both_sides():
    X = Space(["a", "b", "c"])
    L = LowerPrevision(X, [P("a").between(0, 1), P("b").between(0.2, 0.3), P("c") == 0.1])
    assert [(s.lower, s.upper) for s in L.corrected().statements] == [(0.6, 0.7), (0.2, 0.3), (F(1, 10), F(1, 10))]
