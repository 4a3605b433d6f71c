"""Volumes, centroids, edges, distances and samples."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

from imprecise import (
    CredalSet,
    InputError,
    P,
    Space,
    SureLossError,
    TooLargeError,
    distance,
    limits,
    linear_pool,
    models,
)
from tests.instances import KINDS, instance

X = Space(["a", "b", "c"])
EMPTY = CredalSet.from_statements(X, [P("a") >= 0.6, P("b") >= 0.6])


def by_qhull(M):
    """The volume and the centroid in floats, from cones over a triangulated boundary within the affine hull."""
    points = np.array(M.vertices, dtype=float)
    if M.dimension < 2:
        return abs(points[0, 0] - points[-1, 0]) if len(M.space) > 1 else 1, points.mean(axis=0)
    middle = points.mean(axis=0)
    is_full = M.dimension == len(M.space) - 1
    flat = (
        (points - middle)[:, 1:] if is_full else (points - middle) @ np.linalg.svd(points - middle)[2][: M.dimension].T
    )
    simplices = ConvexHull(flat, qhull_options="QJ").simplices
    volumes = abs(np.linalg.det(flat[simplices]))
    return volumes.sum(), volumes @ (points[simplices].sum(axis=1) + middle) / (M.dimension + 1) / volumes.sum()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(6))
def test_volume_and_centroid_agree_with_qhull(kind, seed):
    model = instance(kind, seed, 1 + seed % 5 if seed else 5)
    M = CredalSet.of(model)
    volume, centroid = by_qhull(M)
    assert float(model.volume()) == pytest.approx(volume if M.dimension == len(M.space) - 1 else 0, abs=1e-9)
    assert np.array(model.centroid(), dtype=float) == pytest.approx(centroid, abs=1e-8)


@pytest.mark.parametrize("kind", ["intervals", "ball", "masses", "points", "statements"])
def test_two_halves_add_up_exactly(kind):
    M = linear_pool(instance(kind, 1, 5), CredalSet.vacuous(instance(kind, 1, 5).space))
    f = [3, 1, 4, 1, 5]
    halves = [M & (P(f) >= M.centroid().expectation(f)), M & (P(f) <= M.centroid().expectation(f))]
    assert sum(half.volume() for half in halves) == M.volume() > 0
    assert sum(half.centroid() * half.volume() for half in halves) == M.centroid() * M.volume()


@pytest.mark.parametrize("kind", ["intervals", "ball", "statements"])
def test_volumes_agree_with_normaliz(kind):
    normaliz = pytest.importorskip("PyNormaliz")
    M = linear_pool(instance(kind, 2, 6), CredalSet.vacuous(instance(kind, 2, 6).space))
    rays = [[int(x * math.lcm(*(y.denominator for y in p))) for x in p] for p in M.vertices]
    assert M.volume() == Fraction(normaliz.Cone(cone=rays, grading=[[1] * 6]).Multiplicity())


def test_known_volumes():
    hypersimplex = models.probability_intervals(Space(range(7)), [0] * 7, ["1/3"] * 7)
    assert hypersimplex.volume() == Fraction(302, 3**6)  # an Eulerian number
    centre = [Fraction(k, 465) for k in range(1, 31)]
    assert models.linear_vacuous(Space(range(30)), centre, "1e-20").volume() == Fraction(1, 10 ** (20 * 29))
    assert (EMPTY.volume(), X.pmf([1, 0, 0]).volume(), CredalSet.vacuous(Space(["a"])).volume()) == (0, 0, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_an_edge_is_a_pair_whose_midpoint_needs_no_other_vertex(kind):
    M = CredalSet.of(instance(kind, 2, 4))
    points, expected = np.array(M.vertices, dtype=float), []
    for i, j in itertools.combinations(range(len(points)), 2):
        others = [-(k not in (i, j)) for k in range(len(points))]
        if linprog(others, A_eq=points.T, b_eq=(points[i] + points[j]) / 2).fun > -1e-9:
            expected.append((M.vertices[i], M.vertices[j]))
    assert list(M.edges) == expected and EMPTY.edges == ()


def excess_by_scipy(source, target):
    """For each vertex, the least total of (vertex - mixture)+."""
    others = np.array(CredalSet.of(target).vertices, dtype=float)
    count, size = others.shape
    cost, rows, total = [0] * count + [1] * size, -np.hstack([others.T, np.eye(size)]), [[1] * count + [0] * size]
    return max(linprog(cost, rows, -p, total, [1]).fun for p in np.array(CredalSet.of(source).vertices, dtype=float))


@pytest.mark.parametrize(
    "kinds", list(itertools.combinations(["intervals", "masses", "points", "statements", "pmf"], 2))
)
@pytest.mark.parametrize("size", [1, 3, 5])
def test_the_distance_agrees_with_a_program_for_each_vertex(kinds, size):
    M, N = (instance(kind, size, size) for kind in kinds)
    assert float(distance(M, N)) == pytest.approx(max(excess_by_scipy(M, N), excess_by_scipy(N, M)), abs=1e-9)
    assert distance(M, N) == distance(CredalSet.from_points(N.space, CredalSet.of(N).vertices), M)
    assert distance(M, CredalSet.from_points(M.space, CredalSet.of(M).vertices)) == 0


def test_a_distance_below_what_floats_resolve():
    M = CredalSet.random(X, 6, seed=1)
    moved = linear_pool(M, X.pmf([1, 0, 0]), weights=[1 - Fraction(1, 10**30), Fraction(1, 10**30)])
    assert 0 < distance(M, moved) < Fraction(1, 10**30)


@pytest.mark.parametrize("kind", KINDS)
def test_samples_are_members_and_depend_on_the_seed_and_the_set_alone(kind):
    model = instance(kind, 4, 4)
    M, members = CredalSet.of(model), model.sample(5, seed=7)
    assert all(p in M for p in members) and members == model.sample(5, seed=np.int64(7))
    assert members == CredalSet.from_points(M.space, M.vertices[::-1]).sample(5, seed=7)
    assert (members != model.sample(5, seed=8)) == (M.dimension > 0)


def test_samples_are_uniform():
    M = models.probability_intervals(Space(range(4)), [0, 0, 0.1, 0], [0.9, 0.3, 0.5, 0.2])
    members = M.sample(4000, seed=1)
    for cut in (P({0}) >= 0.5, P({1}) >= P({3}), P({2}) <= 0.2):
        part = M & cut
        assert np.mean([p in part for p in members]) == pytest.approx(float(part.volume() / M.volume()), abs=0.03)


def is_inside(p, M):
    """Whether each line from a vertex through the pmf goes on within the set."""
    beyond = Fraction(1, 10**90)
    return all(
        min(point := [x + beyond * (x - y) for x, y in zip(p, vertex, strict=True)]) >= 0 and point in M
        for vertex in M.vertices[:: 1 + len(M.vertices) // 12]
    )


@pytest.mark.parametrize("size", [4, 9])
@pytest.mark.parametrize("kind", ["intervals", "linear-vacuous", "masses", "pbox", "points", "statements", "average"])
def test_samples_lie_inside(kind, size):
    M = CredalSet.of(instance(kind, 2, size))
    assert all(is_inside(p, M) for p in M.sample(2, seed=0))


def test_samples_miss_no_thin_direction_and_keep_to_a_flat_set():
    tiny = Fraction(1, 10**40)
    corners = np.eye(11, dtype=int).tolist()[:9]
    M = CredalSet.from_points(Space(range(11)), [*corners, [(1 - tiny) / 9] * 9 + [tiny, 0]])
    assert all(all(list(p)[:10]) and p in M for p in M.sample(5, seed=0))


def test_samples_in_many_dimensions_depend_on_the_seed_and_the_set_alone():
    Y = Space(range(9))
    stated = CredalSet.from_statements(Y, [P({y}) <= 0.5 for y in Y])
    assert stated.sample(3, seed=1) == models.probability_intervals(Y, ["0-50%"] * 9).sample(3, seed=1)


def test_samples_from_a_simplex_of_many_dimensions_are_uniform():
    members = np.array([list(p) for p in CredalSet.vacuous(Space(range(10))).sample(1000, seed=0)], dtype=float)
    assert members.min() > 0
    assert (members >= 0.1).mean(axis=0) == pytest.approx([0.9**9] * 10, abs=0.05)


def test_a_set_with_too_many_vertices_to_list_is_sampled():
    M = models.probability_intervals(Space(range(60)), [0.01] * 60, [0.025] * 60)
    members = M.sample(10, seed=np.random.default_rng(1))
    assert len(set(members)) == 10 and all(p in M for p in members) and M.sample(0) == []


def test_random_sets_are_seeded_and_uniform_on_their_grid():
    assert CredalSet.random(X, 4, seed=1) == CredalSet.random(X, 4, seed=1) != CredalSet.random(X, 4, seed=2)
    drawn = [CredalSet.random(X, 1, seed=seed, denominator=2).vertices[0] for seed in range(900)]
    assert len(set(drawn)) == 6 and all(110 < drawn.count(p) < 190 for p in set(drawn))
    assert CredalSet.random(X, 3, seed=1, denominator=10**30).dimension == 2


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (EMPTY.centroid, SureLossError, "sure loss"),
        (lambda: EMPTY.sample(1), SureLossError, "sure loss"),
        (lambda: distance(CredalSet.vacuous(X), EMPTY), SureLossError, "second model"),
        (lambda: distance(CredalSet.vacuous(X), [1, 0, 0]), InputError, "second model is a list"),
        (lambda: distance(CredalSet.vacuous(X), CredalSet.vacuous(Space(range(3)))), InputError, "not on"),
        (lambda: CredalSet.random(X, 0), InputError, "at least 1"),
        (lambda: CredalSet.random(X, 2, seed="one"), InputError, "seed"),
        (lambda: CredalSet.vacuous(X).sample(-1), InputError, "whole number"),
        (lambda: CredalSet.vacuous(X).sample(10**9), TooLargeError, "take fewer"),
        (
            lambda: models.probability_intervals(Space(range(3000)), ["0-1%"] * 3000).sample(1),
            TooLargeError,
            "marginal",
        ),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_too_many_faces_are_refused(monkeypatch):
    M = models.total_variation(Space(range(6)), [1 / 6] * 6, 0.1)
    assert M.facets
    monkeypatch.setattr(limits, "enumeration", 200)
    with pytest.raises(TooLargeError, match="triangulation"):
        M.volume()
