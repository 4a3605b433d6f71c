"""Extreme points and membership of a convex hull, without its facets.

The points are pmfs up to scale: non-negative integer rows, with shape (points, outcomes). A point p is outside the hull
of others just if some gamble y has a smaller expectation under p than under each of them. That is one linear program
(`Separator`), and Clarkson's algorithm (`extreme_points`) keeps it as small as the answer.

>>> sorted(extreme_points(np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]])).tolist())
[[0, 0, 1], [0, 1, 0], [1, 0, 0]]
"""

import functools

import numpy as np

from imprecise.geometry.enumeration.envelope import Envelope
from imprecise.geometry.linear import (
    Flags,
    Floats,
    Indices,
    Matrix,
    Optimum,
    Row,
    algebra,
    blocks,
    distinct_rays,
    in_order,
    primitive,
    product,
    totals,
)
from imprecise.geometry.programs import Program
from imprecise.support import track

GUESSED_POINTS = 256  # in one batch of guessed directions; the points that it settles drop out of the next
GUESSES = 40  # rounds of improving a direction in floats, before a linear program takes over
SIMPLEX_OUTCOMES = 6  # on so few, a simplex that holds one point of a cloud holds enough others to look for them


class Separator:
    """Decides whether points lie in the hull of fixed ones. Only the objective changes between queries.

    The variables are a gamble y >= 0 with total one, and t, where 1 - t is at most y's least
    expectation over the hull. The least value of p.y + t is below one just if p lies outside.
    """

    def __init__(self, points: Matrix) -> None:
        sums = totals(points)[:, None]
        self.program = Program(np.hstack([points - sums, sums]))

    def solve(self, point: Row) -> tuple[bool, Optimum]:
        """Whether the point is inside; if so the multipliers mix it, if not the optimum separates it."""
        optimum = self.program.minimise([*point, sum(point)], [1] * len(point) + [0])
        assert optimum is not None
        return optimum.value >= sum(point), optimum


def extreme_points(points: Matrix) -> Matrix:
    """The extreme points among `points`, with programs no larger than the answer.

    Each point is tested against the hull of the extreme points found so far. If it lies outside, the direction that
    separates it is least at a new extreme point. Directions guessed in floats find most of them with no program.

    Clarkson (1994), More output-sensitive geometric algorithms.
    """
    # In sorted points, the first minimiser of any direction is extreme.
    points = in_order(distinct_rays(points))
    if len(points) <= 2:
        return points
    envelope = Envelope(points)
    accepted = np.zeros(len(points), dtype=bool)
    accepted[[0, -1]] = True
    pending = ~accepted
    whitened, unwhiten = _whiten(envelope.floats)
    outermost_first = np.argsort(-(whitened**2).sum(axis=1))
    separator = None  # for the accepted points; built when it is needed, and dropped when they change
    for block in track(list(blocks(len(points), 1, GUESSED_POINTS)), "Extreme points"):
        batch = outermost_first[block]
        batch = batch[pending[batch]]
        if not len(batch):
            continue
        winners = envelope.least_of_each(_as_costs(_guess(whitened, batch) @ unwhiten))
        if not accepted[winners].all():
            accepted[winners] = True
            pending[winners] = False
            separator = None
        for index in track(batch.tolist(), "Points"):
            while pending[index]:
                if separator is None:
                    corners = points[accepted]
                    separator = Separator(corners)
                inside, optimum = separator.solve(points[index].tolist())
                if inside:
                    pending[index] = False
                    _drop_inside(corners[np.flatnonzero(optimum.multipliers)], points, pending)
                else:
                    winner = envelope.least(optimum.point[:-1])
                    accepted[winner] = True
                    pending[winner] = False
                    separator = None
    return points[accepted]


def _as_costs(directions: Floats) -> Matrix:
    """Integer costs that are least furthest along the directions. Rounding only makes a guess a little worse."""
    scale = 2.0**40 / np.maximum(abs(directions).max(axis=1, keepdims=True), 1e-200)
    return np.rint(-directions * scale).astype(np.int64)


def _whiten(floats: Floats) -> tuple[Floats, Floats]:
    """Coordinates in which the cloud is round, and the map that takes directions back."""
    left, spread, right = np.linalg.svd(floats - floats.mean(axis=0), full_matrices=False)
    wide = spread > max(spread[0] * 1e-12, 1e-100)
    return left[:, wide], right[wide] / spread[wide, None]


def _guess(cloud: Floats, batch: Indices) -> Floats:
    """A direction for each point of the batch, in which that point may lie furthest out."""
    directions = cloud[batch]
    trying = np.arange(len(batch))
    for _ in range(GUESSES if cloud.shape[1] > 2 else 0):
        heights = directions[trying] @ cloud.T
        rivals = heights.argmax(axis=1)
        beaten = rivals != batch[trying]
        trying, rivals = trying[beaten], rivals[beaten]
        if not len(trying):
            break
        # Reflect the direction in the hyperplane on which the point ties with its best rival.
        lead = cloud[batch[trying]] - cloud[rivals]
        steps = (lead * directions[trying]).sum(axis=1) / np.maximum((lead**2).sum(axis=1), 1e-100)
        directions[trying] -= 2 * steps[:, None] * lead
    return directions


def _drop_inside(corners: Matrix, points: Matrix, pending: Flags) -> None:
    """Clear the `pending` flags of the points in the simplex of some corners. In few dimensions those are many."""
    used = np.flatnonzero((corners != 0).any(axis=0))
    if len(corners) != len(used) or len(used) > SIMPLEX_OUTCOMES:
        return
    try:
        to_barycentric = algebra.inverse(corners[:, used])
    except ZeroDivisionError:
        return
    others = np.flatnonzero(pending)
    in_face = (np.delete(points[others], used, axis=1) == 0).all(axis=1)
    others = others[in_face]
    in_simplex = (product(points[np.ix_(others, used)], to_barycentric) >= 0).all(axis=1)
    pending[others[in_simplex]] = False


def extreme_rays(rays: Matrix) -> list[int]:
    """The places of the extreme ones among non-negative rays, none of them zero."""
    if len(rays) == 1 or rays.shape[1] == 1:
        return [0]
    if rays.shape[1] == 2:
        pairs = rays.tolist()
        slope = functools.cmp_to_key(lambda i, j: pairs[i][0] * pairs[j][1] - pairs[j][0] * pairs[i][1])
        # Division rounds correctly, and so keeps the order. Only its ties need the long products.
        shares = [first / (first + second) for first, second in pairs]
        low, high = min(shares), max(shares)
        least = min((place for place, share in enumerate(shares) if share == low), key=slope)
        greatest = max((place for place, share in enumerate(shares) if share == high), key=slope)
        return [least] if least == greatest else [least, greatest]
    places = {tuple(row): place for place, row in enumerate(primitive(rays).tolist())}
    return [places[tuple(row)] for row in extreme_points(rays).tolist()]
