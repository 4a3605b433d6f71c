import math
import pickle
import random
from fractions import Fraction as F
from functools import partial

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    ConflictError,
    CredalSet,
    InputError,
    LowerProbability,
    MassFunction,
    Space,
    TooLargeError,
    combine,
)
from tests import shapes
from tests.oracles import belief, cdd_vertices, dot, event_rows, normalised, plain, plausibility, subsets


@given(st.data(), shapes.sizes)
def test_set_functions_and_transforms_follow_their_definitions(data, size):
    masses, X = data.draw(shapes.masses(size, 6)), shapes.space(size)
    m = MassFunction(X, masses)
    for A in subsets(X):
        assert m.bounds(A) == (m.belief(A), m.plausibility(A)) == (belief(masses, A), plausibility(masses, A))
        assert (m[A], m.commonality(A)) == (masses.get(A, 0), sum(x for B, x in masses.items() if A <= B))
    assert m.pignistic() == [sum(mass / len(A) for A, mass in masses.items() if x in A) for x in X]
    assert m.plausibility_transform() == normalised([plausibility(masses, {x}) for x in X])
    assert m.pignistic() == LowerProbability.of(m).shapley()
    assert MassFunction.of(LowerProbability.of(m)) == m == pickle.loads(pickle.dumps(m)) and dict(m.items()) == masses
    assert m.discount(0.25).belief(X) == 1 and m.discount(0) == m and m.discount(1) == MassFunction.vacuous(X)
    assert size == 1 or m.discount(0.25).belief("x0") == 0.75 * m.belief("x0")


@given(st.data(), shapes.sizes)
def test_the_core_is_the_polytope_of_all_the_inequalities(monkeypatch, data, size):
    monkeypatch.setattr("imprecise.geometry.polytopes.greedy.EVENT_ROWS", data.draw(st.sampled_from([0, 8])))
    masses, X, f = data.draw(shapes.masses(size, 6)), shapes.space(size), data.draw(shapes.vectors(size))
    m, rows, p = MassFunction(X, masses), event_rows(X, partial(belief, masses)), data.draw(shapes.pmfs(size, 6))
    assert plain(CredalSet.of(m).vertices) == cdd_vertices(rows, size)
    assert m.lower(f) == sum(mass * min(f[X.index(x)] for x in A) for A, mass in masses.items())
    assert (list(p) in CredalSet.of(m)) == all(dot(p, row) >= 0 for row in rows)
    assert all(v in CredalSet.of(m) for v in CredalSet.of(m).vertices)
    stated, B = shapes.from_rows(rows, size), shapes.event(data.draw(shapes.flags(size)))
    assert stated.dimension == CredalSet.of(m).dimension
    assert stated == CredalSet.of(m) and stated.facets == CredalSet.of(m).facets
    for rule in ("natural", "regular"):
        why = m.explain(f, given=B, rule=rule)
        assert why.check() and why.value == m.lower(f, given=B, rule=rule) == stated.lower(f, given=B, rule=rule)


@pytest.mark.parametrize("seed", range(4))
def test_vertices_of_sparse_masses_on_a_wider_frame(seed):
    rng, X = random.Random(seed), shapes.space(10)
    sets = list(dict.fromkeys(frozenset(rng.sample(X.outcomes, rng.randint(1, 3))) for _ in range(5)))
    m = MassFunction(X, dict(zip(sets, normalised([rng.randint(1, 9) for _ in sets]), strict=True)))
    assert plain(CredalSet.of(m).vertices) == cdd_vertices(event_rows(X, m.belief), 10)


@given(st.data(), shapes.sizes)
def test_conditioning_rules(data, size):
    masses, X = data.draw(shapes.masses(size, 6)), shapes.space(size)
    m, B = MassFunction(X, masses), shapes.event(data.draw(shapes.flags(size)))
    for rule, measure in (("dempster", "plausibility"), ("geometric", "belief")):
        if not getattr(m, measure)(B):
            with pytest.raises(ConflictError, match=measure):
                m.condition(B, rule=rule)
            continue
        updated = getattr(m.condition(B, rule=rule), measure)
        assert all(updated(A) == getattr(m, measure)(A & B) / getattr(m, measure)(B) for A in subsets(X))
    bayesian = m.condition(B, rule="bayesian")
    assert all(bayesian.belief(A) == m.lower(A, given=B) for A in subsets(X))


def test_measures_are_exact():
    X = Space(["a", "b", "c"])
    m = MassFunction(X, [("a", 0.25), ({"b", "c"}, 0.25), (X, 0.5)])
    assert sympy.simplify(m.nonspecificity() - sympy.Rational(1, 4) - sympy.log(3, 2) / 2) == 0
    log = math.log2
    expected = [-log(3 / 4) / 2, 1, -(log(5 / 12) + log(7 / 12)) / 4, -(log(3 / 4) + log(3 / 4)) / 4 - log(3 / 4) / 2]
    assert [float(x) for x in (m.dissonance(), m.confusion(), m.discord(), m.strife())] == pytest.approx(expected)


def test_frames():
    X, Y = Space(["a", "b"]), Space([1, 2, 3])
    m, n, Z = (
        MassFunction(X, {"a": 0.6, ("a", "b"): 0.4}),
        MassFunction(Y, [({1, 2}, 0.5), ({3}, 0.5)]),
        Space.product(X, Y),
    )
    joint = combine(m.extend(lambda z: z[0], Z), n.extend(lambda z: z[1], Z))
    assert joint[("a", 3)] == 0.3 and joint.map(lambda z: z[0], X) == m and joint.map(lambda z: z[1], Y) == n


def test_a_frame_of_a_thousand_outcomes():
    X = Space(range(1000))
    m = MassFunction(X, [(set(range(k, k + 500)), F(1, 50)) for k in range(0, 500, 10)])
    assert m.bounds(list(range(1000))) == (245, 744) and m.pignistic() in CredalSet.of(m)
    assert combine(m, m).belief(set(range(490, 990))) == 1 - F(49, 50) ** 2
    few, A, B = (
        MassFunction(X, [(set(range(k, k + 400)), 0.25) for k in (0, 100, 300, 600)]),
        set(range(450)),
        set(range(650)),
    )
    assert few.condition(B, rule="bayesian").belief(A) == few.lower(A, given=B) == F(1, 4)
    with pytest.raises(TooLargeError, match="2\\^1000"):
        LowerProbability.of(m)


WEATHER = Space(["rain", "r", "a", "i", "n"])


def test_a_focal_set_given_as_text_is_one_outcome():
    assert MassFunction(WEATHER, {"rain": 1}).items() == [({"rain"}, 1)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MassFunction(WEATHER, {"r": 0.9, "a": 0.9}), r"total 9/5 \(1\.8\)"),
        (lambda: MassFunction(WEATHER, {"r": 1.5, ("a", "i"): -0.5}), r"\{a, i\} is -1/2"),
        (lambda: MassFunction(WEATHER, {}), "total 0"),
        (lambda: MassFunction(WEATHER, [(set(), 0.5), ("r", 0.5)]), "empty set"),
        (lambda: MassFunction(WEATHER, {"ra": 1}), "not an outcome"),
        (lambda: MassFunction(WEATHER, [0.5, 0.5]), "pair"),
        (lambda: MassFunction.vacuous(WEATHER).condition("r"), "Name the rule"),
        (lambda: MassFunction.vacuous(WEATHER).discount(2), "between 0 and 1"),
        (lambda: MassFunction(WEATHER, {"r": 1}).extend({"x": "a"}, Space(["x"])), r"focal set \{r\}"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
