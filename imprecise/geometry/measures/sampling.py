"""Random members of a polytope, as exact mixtures of its vertices.

In low dimension, a simplex of a triangulation is drawn by its volume, and then a uniform point in it. In high
dimension, vertices that span the polytope are mixed with a few that minimise random gambles, which is not uniform.

>>> from imprecise.geometry.polytopes import Hull
>>> segment = Hull(integers([[1, 0], [1, 1]]))
>>> members = random_members(segment, lambda: Triangulation(segment), 2, random.Random(0))
>>> [first > second > 0 for first, second in members]
[True, True]
"""

import math
import random
from collections.abc import Callable, Iterator
from itertools import pairwise

from imprecise.errors import TooLargeError
from imprecise.geometry.linear import Matrix, Row, algebra, coprime, integers, matrix, product, totals
from imprecise.geometry.measures.triangulation import Triangulation
from imprecise.geometry.polytopes import Polytope
from imprecise.support import limits, track

UNIFORM_DIMENSION = 6  # past it, a triangulation may take minutes
MIXED_VERTICES = 3  # draw a member of a polytope of higher dimension away from its centre
NOISE_BITS = 48
GRID = 10**6  # the denominator of the weights in a mixture


def random_point(size: int, total: int, generator: random.Random) -> Row:
    """Non-negative integers with this total, all such lists being equally likely: the stars between random bars."""
    chosen: set[int] = set()
    for last in range(total, total + size - 1):  # Floyd's method, since `sample` takes no range beyond 64 bits
        place = generator.randint(0, last)
        chosen.add(last if place in chosen else place)
    bars = sorted(chosen)
    return [right - left - 1 for left, right in pairwise([-1, *bars, total + size - 1])]


def _positive_weights(count: int, generator: random.Random) -> Row:
    """Positive integers with the total `GRID`, all such lists being equally likely."""
    return [weight + 1 for weight in random_point(count, GRID - count, generator)]


def _mixture(vertices: Matrix, weights: Row) -> Row:
    """The mixture of some pmfs. Where their common denominator is long, the weights are rounded, but stay positive."""
    sums = totals(vertices).tolist()
    common, longest = 1, max(sums) * GRID**2
    for total in sums:
        common = min(math.lcm(common, total), longest)
    factors = [weight * common // total for weight, total in zip(weights, sums, strict=True)]
    return coprime(product(integers(factors), vertices).tolist())


def _random_vertex(polytope: Polytope, trend: Row, generator: random.Random) -> tuple[int, ...]:
    """The vertex at which a gamble plus random noise is least. Payoffs so long are all but never tied."""
    optimum = polytope.minimum([(payoff << NOISE_BITS) + generator.getrandbits(NOISE_BITS) for payoff in trend])
    assert optimum is not None
    return tuple(coprime(list(map(int, optimum.point))))


def _spanning_vertices(polytope: Polytope, generator: random.Random) -> set[tuple[int, ...]]:
    """Vertices with the same affine hull as the polytope, so that a positive mixture of them lies inside it.

    Each round looks both ways along the normals of those found so far. The noise settles ties, so that the result does
    not depend on the solver. Its share shrinks from round to round, since it could hide a very thin direction.
    """
    if polytope.size**2 > limits.enumeration:
        raise TooLargeError(
            f"Sampling on {polytope.size:,} outcomes takes about as many vertices, which pass the limit of "
            f"{limits.enumeration:,} coordinates. Sample a marginal, or raise imprecise.limits.enumeration."
        )
    found: set[tuple[int, ...]] = set()
    strength, wanted = 4, polytope.size - polytope.dimension - 1
    while len(normals := algebra.kernel(matrix(list(found), polytope.size))) > wanted:
        for normal in track(normals.tolist(), "Sampling"):
            factor = strength // max(map(abs, normal)) + 1
            found.update(_random_vertex(polytope, [sign * factor * x for x in normal], generator) for sign in (1, -1))
        strength *= strength
    return found


def _mixed_members(polytope: Polytope, count: int, generator: random.Random) -> Iterator[Row]:
    """Mixtures of a point among the spanning vertices with a few other vertices, of which a simplex has none."""
    spanning = _spanning_vertices(polytope, generator)
    frame, no_trend = integers(sorted(spanning)), [0] * polytope.size
    for _ in track(range(count), "Sampling"):
        inner_point = _mixture(frame, _positive_weights(len(frame), generator))
        others = {_random_vertex(polytope, no_trend, generator) for _ in range(MIXED_VERTICES)} - spanning
        yield _mixture(integers([inner_point, *sorted(others)]), _positive_weights(1 + len(others), generator))


def random_members(
    polytope: Polytope, triangulate: Callable[[], Triangulation], count: int, generator: random.Random
) -> list[Row]:
    """Points of the relative interior of a polytope that is not empty.

    They are uniform up to `UNIFORM_DIMENSION`, and in a simplex.
    """
    if polytope.dimension > UNIFORM_DIMENSION:
        return list(_mixed_members(polytope, count, generator))
    simplices = triangulate().random_simplices(count, generator)
    return [_mixture(simplex, _positive_weights(len(simplex), generator)) for simplex in track(simplices, "Sampling")]
