import copy
from fractions import Fraction as F
from itertools import combinations_with_replacement, product

from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    LowerPrevision,
    P,
    Space,
    independent_natural_extension,
    marginal_extension,
    models,
    strong_product,
)
from imprecise.spaces.statements.statement import payoff_of
from imprecise.support import thresholds
from tests import shapes
from tests.oracles import cdd_extreme, dot, plain

small = st.integers(1, 3)


@given(st.data(), small, small, st.booleans())
def test_products_follow_their_definitions(monkeypatch, data, first, second, large):
    monkeypatch.setattr(thresholds, "FEW_VERTICES", 0 if large else 2000)
    M, N, f = (
        data.draw(shapes.credal_sets(first)),
        data.draw(shapes.credal_sets(second)),
        data.draw(shapes.vectors(first * second)),
    )
    strong, independent = strong_product(M, N), independent_natural_extension(M, N)
    expected = sorted(tuple(x * y for x in p for y in q) for p in M.vertices for q in N.vertices)
    assert strong.lower(f) == min(dot(p, f) for p in expected) and plain(strong.vertices) == expected == cdd_extreme(
        expected
    )
    Z, statements = strong.space, []
    for side, (own, other) in enumerate(((M, N), (N, M))):
        for bet, value in product(LowerPrevision.of(own)._assessment.bets, other.space):
            gamble, condition = [payoff_of(bet)[z[side]] for z in Z], {z for z in Z if z[1 - side] == value}
            statements.append(P(gamble, given=condition) >= 0)
    assert independent.lower(f) == LowerPrevision(Z, statements).lower(f) and strong <= independent


def test_the_independent_natural_extension_is_wider():
    coin = models.probability_intervals(Space(["H", "T"]), [0.4, 0.5], [0.5, 0.6])
    same = {("H", "H"), ("T", "T")}
    assert strong_product(coin, coin).bounds(same) == (F(1, 2), F(13, 25))
    assert independent_natural_extension(coin, coin).bounds(same) == (F(5, 11), F(5, 9))
    assert strong_product(coin, coin, coin).lower(("H", "H", "H")) == F(8, 125)


@given(st.data(), small, st.integers(1, 2))
def test_marginal_extension_iterates_the_lower_prevision(monkeypatch, data, first, second):
    monkeypatch.setattr(thresholds, "SHALLOW", data.draw(st.sampled_from([0, 16])))
    M, f = data.draw(shapes.credal_sets(first)), data.draw(shapes.vectors(first * second))
    conditionals = {x: data.draw(shapes.credal_sets(second)) for x in M.space}
    joint = marginal_extension(M, conditionals)
    assert joint.lower(f) == M.lower(
        [N.lower(f[k * second : (k + 1) * second]) for k, N in enumerate(conditionals.values())]
    )
    choices = list(product(*(N.vertices for N in conditionals.values())))
    assert plain(joint.vertices) == cdd_extreme(
        [x * y for x, q in zip(p, qs, strict=True) for y in q] for p in M.vertices for qs in choices
    )


@given(st.data(), shapes.sizes)
def test_the_range_of_the_variance(data, size):
    M, f = data.draw(shapes.credal_sets(size)), [F(x, 2) for x in data.draw(shapes.vectors(size, -9, 9))]
    moments = [(dot(p, f), dot(p, [x * x for x in f])) for p in copy.deepcopy(M).vertices]
    variances = []
    for (a, x), (b, y) in combinations_with_replacement(moments, 2):
        t = min(max(((y - x) / (2 * (b - a)) - a) / (b - a), 0), 1) if a != b else 0
        variances.append(x + t * (y - x) - (a + t * (b - a)) ** 2)
    assert M.variance(f) == (min(x - a * a for a, x in moments), max(variances))
