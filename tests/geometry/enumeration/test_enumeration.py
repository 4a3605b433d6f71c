import random
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import CredalSet, P, TooLargeError, limits
from imprecise.geometry.enumeration.envelope import Envelope
from imprecise.geometry.linear import matrices as rows
from tests import shapes
from tests.oracles import cdd_extreme, cdd_minimum, cdd_vertices, dot, normalised, plain


@pytest.mark.parametrize("seed", range(30))
def test_cuts_match_cddlib_in_both_directions(seed):
    rng = random.Random(seed)
    size, spread = rng.randint(5, 8), rng.choice([1, 1, 2, 50, 10**12])
    system = [[rng.randint(-spread, spread + 1 + spread // 3) for _ in range(size)] for _ in range(rng.randint(5, 11))]
    system += [[-x for x in system[0]]] * (seed % 3 == 0)
    expected = cdd_vertices(system, size)
    stated = shapes.from_rows(system, size)
    unlisted = stated.facets, stated.equalities
    assert plain(stated.vertices) == expected
    if len(expected) < 150:
        listed = CredalSet.from_points(stated.space, expected)
        assert (listed.facets, listed.equalities) == unlisted
    assert plain(CredalSet.from_statements(stated.space, unlisted[0] + unlisted[1]).vertices) == expected


def test_more_than_64_constraints():
    rng = random.Random(1)
    points = [
        normalised([x * x + 1, y * y + 1, x * y + 90, 400 + x, 400 - x * x - y * y])
        for x in range(-5, 6)
        for y in range(-4, 5)
    ]
    rng.shuffle(points)
    hull = CredalSet.from_points(shapes.space(5), points)
    assert len(hull.facets) > 64
    assert plain(CredalSet.from_statements(hull.space, hull.facets + hull.equalities).vertices) == cdd_extreme(points)


@pytest.mark.parametrize(
    ("count", "size", "top"), [(300, 3, 60), (200, 4, 4), (60, 8, 60), (120, 6, 2), (40, 3, 10**40)]
)
def test_hulls_match_cddlib(count, size, top):
    rng = random.Random(count)
    points = [normalised([rng.randint(1, top) for _ in range(size)]) for _ in range(count)]
    assert plain(CredalSet.from_points(shapes.space(size), points).vertices) == cdd_extreme(points)


def test_a_hull_that_floats_see_as_one_point():
    rng = random.Random(2)
    points = [normalised([10**30 + rng.randint(0, 9) for _ in range(4)]) for _ in range(40)]
    assert plain(CredalSet.from_points(shapes.space(4), points).vertices) == cdd_extreme(points)


@given(st.data(), st.sampled_from([0, 2**31, 2**53, 2**61, 2**63, 10**400]), st.sampled_from([0, 2**61, 10**400]))
def test_envelopes_are_exact_among_ties_and_near_ties(data, base, offset):
    points = [[base + x for x in p] for p in data.draw(st.lists(shapes.vectors(4, 1, 3), min_size=1, max_size=30))]
    costs = [[offset * (x % 2) + x for x in f] for f in data.draw(st.lists(shapes.vectors(4), min_size=1, max_size=5))]
    table = [[dot(normalised(p), cost) for p in points] for cost in costs]
    envelope = Envelope(rows.matrix(points, 4))
    assert envelope.minima(rows.matrix(costs, 4)) == list(map(min, table))
    assert [envelope.least(cost) for cost in costs] == [values.index(min(values)) for values in table]


@given(st.integers(1, 40), st.data())
def test_the_rounding_bound_holds(size, data):
    long_vectors = shapes.vectors(size, -(10**30), 10**30).filter(any)
    first, second = data.draw(long_vectors), data.draw(long_vectors)
    floats = rows.unit(rows.matrix([first, second], size))
    true = dot(first, second) / sum(map(abs, first)) / sum(map(abs, second))
    assert abs(Fraction(floats[0] @ floats[1]) - true) <= rows.rounding_error(size)


def test_rows_that_hash_alike_are_kept_apart(monkeypatch):
    monkeypatch.setattr(rows, "_noise", bytes)
    assert len(rows.distinct(np.array([[k, 100 - k] for k in range(100)] * 2))) == 100


def intervals(size, lower, upper):
    X = shapes.space(size)
    return CredalSet.from_statements(X, [P(x).between(lower, upper) for x in X])


def test_sixty_intervals_are_refused_and_still_give_bounds():
    M = intervals(60, "1/100", "1/40")
    with pytest.raises(TooLargeError, match="Bounds need no vertices"):
        len(M.vertices)
    assert M.bounds({"x0", "x1"}) == (Fraction(1, 50), Fraction(1, 20))
    assert M.condition({"x0", "x1"}).vertices[0]["x0"] == Fraction(2, 7)
    assert M.dimension == 59 and "60 statements" in repr(M)


def test_the_limit_is_adjustable(monkeypatch):
    M = intervals(10, 0, "1/4")
    monkeypatch.setattr(limits, "enumeration", 1000)
    with pytest.raises(TooLargeError):
        len(M.vertices)
    monkeypatch.undo()
    assert len(M.vertices) == comb(10, 4)


def test_an_interrupted_set_stays_usable(monkeypatch):
    M = intervals(10, 0, "1/4")

    def interrupt(count, size):
        if count > 50:
            raise KeyboardInterrupt

    monkeypatch.setattr("imprecise.geometry.enumeration.double_description.check_enumeration", interrupt)
    with pytest.raises(KeyboardInterrupt):
        len(M.vertices)
    monkeypatch.undo()
    assert len(M.vertices) == comb(10, 4)


def test_a_program_resumes_between_slices(monkeypatch):
    monkeypatch.setattr("imprecise.geometry.programs.highs.SLICE_SECONDS", 1e-4)
    rng = random.Random(3)
    system = [[rng.randint(-35, 50) for _ in range(30)] for _ in range(60)]
    assert shapes.from_rows(system, 30).lower(list(range(30))) == cdd_minimum(system, range(30))
