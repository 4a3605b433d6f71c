from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import CredalSet, InputError, LowerProbability, MassFunction, Space, SureLossError
from tests import shapes
from tests.oracles import cdd_vertices, dot, event_rows, plain, subsets


@st.composite
def set_functions(draw, size):
    events = subsets(shapes.space(size))
    if draw(st.booleans()):
        M = draw(shapes.credal_sets(size))
        return {A: F(M.lower(A)) for A in events}
    values = sorted(draw(shapes.vectors(len(events), 0, 6)), reverse=draw(st.integers(0, 4)) == 0)
    return {A: F(x, 8) for A, x in zip(events, values, strict=True)} | {events[0]: F(0), events[-1]: F(1)}


def is_k_monotone(values, k):
    def required(events):
        return sum((-1) ** (len(group) + 1) * values[frozenset.intersection(*group)] for group in subsets(events, 1))

    monotone = all(values[A] <= values[B] for A in values for B in values if A <= B)
    groups = (events for count in range(2, k + 1) for events in combinations(values, count))
    return monotone and all(values[frozenset.union(*events)] >= required(events) for events in groups)


@given(st.data(), st.integers(1, 4))
def test_transforms_and_monotonicity_follow_their_definitions(data, size):
    X, values, f = shapes.space(size), data.draw(set_functions(size)), data.draw(shapes.vectors(size))
    L = LowerProbability(X, values)
    mobius = {A: sum((-1) ** len(A - B) * values[B] for B in subsets(A)) for A in values}
    assert L.mobius() == {A: mass for A, mass in mobius.items() if mass}
    assert all(LowerProbability.from_mobius(X, L.mobius())[A] == value for A, value in values.items())
    assert L.choquet(f) == sum(mass * min(f[X.index(x)] for x in A) for A, mass in mobius.items() if A)
    before = [(order, lambda x, order=order: frozenset(order[: order.index(x)])) for order in permutations(X)]
    assert L.shapley() == [sum(values[of(x) | {x}] - values[of(x)] for _, of in before) / len(before) for x in X]
    assert bool(L.is_belief_function()) == (min(mobius.values()) >= 0)
    for k in (1, 2, 3):
        verdict = L.is_k_monotone(k)
        assert bool(verdict) == is_k_monotone(values, k)
        if not verdict:
            assert verdict.witness.check() and len(verdict.witness.events) <= k and repr(verdict)
            assert not replace(verdict.witness, required=verdict.witness.required + 1).check()


@given(st.data(), st.integers(1, 4), st.sampled_from([0, 6]))
def test_coherence_and_natural_extension(monkeypatch, data, size, stated):
    monkeypatch.setattr("imprecise.assessments.lower_probability.STATED_OUTCOMES", stated)
    X, values, f = shapes.space(size), data.draw(set_functions(size)), data.draw(shapes.vectors(size))
    L, vertices = LowerProbability(X, values), cdd_vertices(event_rows(X, values.get), size)
    attained = vertices and all(min(dot(p, X.event(A).indicator) for p in vertices) == x for A, x in values.items())
    assert bool(L.is_coherent()) == bool(attained) and plain(CredalSet.of(L).vertices) == vertices
    if vertices:
        assert L.lower(f) == min(dot(p, f) for p in vertices) >= L.choquet(f) and L.explain(f).check()
        p = data.draw(shapes.pmfs(size))
        assert (list(p) in CredalSet.of(L)) == (list(p) in CredalSet.from_points(X, vertices))


X = Space(["a", "b", "c"])


def test_pairs_at_a_half_are_coherent_but_no_belief_function():
    L = LowerProbability(X, [(A, (len(A) - 1) / 2) for A in subsets(X, 1)])
    assert L.is_coherent() and not L.is_belief_function()
    assert L.is_belief_function().witness == ({"a", "b", "c"}, F(-1, 2)) and L.mobius()[X] == F(-1, 2)
    with pytest.raises(InputError, match="-1/2"):
        MassFunction.of(L)


def test_events_left_out_get_their_natural_extension():
    L = LowerProbability(X, {"a": 0.5, ("a", "b"): 0.25})
    assert (L[{"a", "c"}], L[{"a", "b"}], L.lower({"a", "b"})) == (0.5, 0.25, 0.5)
    assert L.mobius()[{"a", "b"}] == -0.25 and not L.is_k_monotone(1)
    with pytest.raises(SureLossError):
        LowerProbability(X, {"a": 0.6, "b": 0.6}).mobius()


@pytest.mark.parametrize("pairs", [{"a": 1.5}, [(X, 0.9)], [(set(), 0.1)], [("a", 0.1), ({"a"}, 0.2)]])
def test_impossible_values_are_refused(pairs):
    with pytest.raises(InputError):
        LowerProbability(X, pairs)


def test_a_dense_table_on_eighteen_outcomes():
    Y = Space(range(18))
    m = MassFunction(Y, [(set(range(k, 18, k + 1)), F(1, 9)) for k in range(9)])
    L = LowerProbability.of(m)
    assert MassFunction.of(L) == m and L.is_coherent() and L.lower(list(range(18))) == m.lower(list(range(18)))
