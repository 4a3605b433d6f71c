import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import CredalSet, P, Pmf, Space, SureLossError, pool
from imprecise.geometry.enumeration import conversion
from imprecise.spaces.statements.statement import bets_of, payoff_of
from imprecise.support import thresholds
from tests import shapes
from tests.oracles import brute_vertices, cdd_extreme, cdd_minimum, conditioned, dot, normalised, plain, units


def assert_is_hull_of(M, vertices, gamble):
    if vertices:
        values = [dot(p, gamble) for p in vertices]
        assert M.bounds(gamble) == (min(values), max(values))
        assert M.lower_many([gamble]) + M.upper_many([gamble]) == [min(values), max(values)]
        assert all(list(p) in M for p in vertices)
    else:
        with pytest.raises(SureLossError) as error:
            M.lower(gamble)
        assert error.value.witness.check()
    assert M.is_empty == (not vertices) == (M.dimension == -1)
    assert plain(M.vertices) == vertices


def assert_sides_agree(rows, size, gamble):
    vertices = brute_vertices(rows, size)
    stated, listed = shapes.from_rows(rows, size), CredalSet.from_points(shapes.space(size), vertices * 2)
    assert stated == listed and hash(stated) == hash(listed)
    assert_is_hull_of(shapes.from_rows(rows, size), vertices, gamble)
    assert_is_hull_of(listed, vertices, gamble)
    assert (stated.facets, stated.equalities, stated.dimension) == (listed.facets, listed.equalities, listed.dimension)
    assert plain(CredalSet.from_statements(stated.space, stated.facets + stated.equalities).vertices) == vertices
    if vertices:
        assert len(stated.equalities) == size - 1 - stated.dimension
        faces = [frozenset(p for p in vertices if dot(p, s.gamble) in (s.lower, s.upper)) for s in stated.facets]
        assert len(set(faces)) == len(faces)
        assert all(CredalSet.from_points(stated.space, face).dimension == stated.dimension - 1 for face in faces)


@given(st.data(), shapes.sizes)
def test_both_sides_agree_with_brute_force(route, data, size):
    assert_sides_agree(data.draw(shapes.row_lists(size)), size, data.draw(shapes.vectors(size)))


@pytest.mark.parametrize("name", shapes.DEGENERATE)
def test_degenerate_shapes(route, name):
    rows, size = shapes.DEGENERATE[name]
    assert_sides_agree(rows, size, [(-2) ** j for j in range(size)])


@pytest.fixture(params=["small", "as if large"])
def scale(request, monkeypatch):
    if request.param == "as if large":
        monkeypatch.setattr(thresholds, "FEW_VERTICES", 0)


@given(st.data(), shapes.sizes)
def test_facets_need_no_vertices(scale, data, size):
    assert_sides_agree(data.draw(shapes.row_lists(size)), size, [1] * size)


@given(st.data(), shapes.sizes)
def test_set_operations(scale, data, size):
    M, N, f = (data.draw(kind(size)) for kind in (shapes.credal_sets, shapes.credal_sets, shapes.vectors))
    first, second = (copy.deepcopy(S) for S in (M, N))
    rows = [[list(payoff_of(side)) for s in S.facets + S.equalities for side in bets_of(s)] for S in (first, second)]
    common = brute_vertices(rows[0] + rows[1], size) if len(rows[0] + rows[1]) < 9 else plain((first & second).vertices)
    p = data.draw(shapes.pmfs(size))
    assert (list(p) in M) == all(dot(p, row) >= 0 for row in rows[0])
    assert_is_hull_of(pool(M, N), cdd_extreme([*first.vertices, *second.vertices]), f)
    M, N = (copy.deepcopy(S) for S in (M, N))
    assert_is_hull_of(M & N, common, f)
    assert (M <= N) == (N >= M) == (common == plain(first.vertices))
    assert (M < N) == (M <= N and M != N)
    assert M.vertices and plain((M & N & N).vertices) == common


@given(st.data(), shapes.sizes, st.sampled_from(["natural", "regular"]))
def test_both_routes_to_conditioning_follow_the_definition(route, scale, data, size, rule):
    M, f, inside = (data.draw(kind(size)) for kind in (shapes.credal_sets, shapes.vectors, shapes.flags))
    expected = cdd_extreme(conditioned(plain(copy.deepcopy(M).vertices), inside, rule))
    assert M.lower(f, given=shapes.event(inside), rule=rule) == min(dot(p, f) for p in expected)
    assert_is_hull_of(copy.deepcopy(M).condition(shapes.event(inside), rule=rule), expected, f)


@given(st.data(), shapes.sizes)
def test_images(scale, data, size):
    M, images = data.draw(shapes.credal_sets(size)), data.draw(shapes.vectors(size, 0, 2))
    points = [[dot(p, [y == k for y in images]) for k in range(3)] for p in copy.deepcopy(M).vertices]
    assert_is_hull_of(M.map(dict(zip(M.space, images, strict=True)), Space(range(3))), cdd_extreme(points), [3, -1, 1])


def test_facets_read_as_one_would_write_them():
    X = Space(["a", "b", "c", "d"])
    flat = CredalSet.from_statements(X, [P("d") == 0.1, P({"a", "b"}) <= 0.65, P("a") >= 2 * P("b")])
    assert repr(flat.equalities) == "(P(d) == 1/10,)"
    assert repr(flat.facets) == "(P(b) >= 0, P(c) >= 1/4, P(a) >= 2 P(b))"
    assert (P("c") >= 0.25) in flat.facets and len(flat.statements) == 3


def large_system(seed, size=24):
    rng = random.Random(seed)
    return [[rng.randint(-30, 50) for _ in range(size)] for _ in range(2 * size)]


def test_derived_sets_give_bounds_and_displays_without_enumerating(monkeypatch):
    monkeypatch.delattr(conversion, "vertices")
    systems, f, inside = [large_system(1), large_system(2)], list(range(24)), [1, 0] * 12
    M, N = (shapes.from_rows(rows, 24) for rows in systems)
    pooled, B = pool(M, N), shapes.event(inside)
    assert pooled.lower(f) == min(cdd_minimum(rows, f) for rows in systems)
    assert (M & N).lower(f) == cdd_minimum(systems[0] + systems[1], f)
    cost = [x * flag for x, flag in zip(f, inside, strict=True)]
    assert M.condition(B, rule="regular").lower(f) == cdd_minimum(systems[0], cost, inside)
    marginal = M.map(lambda x: x in B, Space([True, False]))
    assert [p[True] for p in marginal.vertices] == list(M.bounds(B))
    assert M & N <= M and M != N and pooled != M
    assert all(len(S._repr_html_()) < 9000 for S in (M, pooled, M.condition(B, rule="regular")))


def test_an_inconsistent_opinion_never_drops_out():
    X = shapes.space(2)
    with pytest.raises(SureLossError, match="Opinion 2 incurs sure loss") as error:
        pool(X.pmf([1, 0]), CredalSet.from_statements(X, [P(x) >= 0.6 for x in X]))
    assert pickle.loads(pickle.dumps(error.value)).witness.check()


def test_copies_leave_their_caches_behind():
    M = shapes.from_rows(large_system(3, 9), 9)
    fresh = len(pickle.dumps(M))
    answers = M.lower("x0"), M.upper("x0", given={"x0", "x1"}), M.vertices[0], M.facets
    assert len(pickle.dumps(M)) == fresh
    for other in (pickle.loads(pickle.dumps(M)), copy.deepcopy(M), copy.copy(M)):
        assert (other.lower("x0"), other.upper("x0", given={"x0", "x1"}), other.vertices[0], other.facets) == answers


def test_threads_can_share_a_set():
    rows = large_system(4, 14)
    M = shapes.from_rows(rows, 14)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(M.upper, units(14) * 3)) == [-cdd_minimum(rows, [-x for x in f]) for f in units(14)] * 3


def test_counting_vertices_builds_no_pmfs(monkeypatch):
    M = CredalSet.from_points(shapes.space(3), [normalised([1, k, k * k]) for k in range(9)])
    monkeypatch.delattr(Pmf, "_proportional_to")
    assert len(M.vertices) == 9


def test_huge_denominators():
    tiny = F(1, 10**5000)
    M = CredalSet.from_statements(shapes.space(3), [P("x0") >= tiny])
    assert M.lower("x0") == tiny and len(M.vertices) == len(M.facets) == 3 and "~1e-5000" in repr(M)
