"""Extreme points and membership of a convex hull, without its facets."""

import numpy as np

from imprecise.geometry.enumeration.envelope import Envelope
from imprecise.geometry.linear import Matrix, Optimum, Row, algebra, blocks, distinct_rays, in_order, product, totals
from imprecise.geometry.programs import Program
from imprecise.support import track

GUESSES = 40  # rounds of improving a direction before a linear program takes over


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
    """The extreme points among `points`, by Clarkson's method."""
    # In sorted points, the first minimiser of any direction is extreme.
    points = in_order(distinct_rays(points))
    if len(points) <= 2:
        return points
    envelope = Envelope(points)
    accepted = np.zeros(len(points), dtype=bool)
    accepted[[0, -1]] = True
    pending = ~accepted
    whitened, back = _whiten(envelope.floats)
    outermost = np.argsort(-(whitened**2).sum(axis=1))
    separator = None
    for block in track(list(blocks(len(points), 1, 256)), "Extreme points"):
        batch = outermost[block][pending[outermost[block]]]
        if len(batch):
            directions = _guess(whitened, batch) @ back
            scale = 2.0**40 / np.maximum(abs(directions).max(axis=1, keepdims=True), 1e-200)
            winners = envelope.least_of_each(np.rint(-directions * scale).astype(np.int64))
            if not accepted[winners].all():
                accepted[winners], pending[winners], separator = True, False, None
        for index in batch.tolist():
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
                    accepted[winner], pending[winner], separator = True, False, None
    return points[accepted]


def _whiten(floats: Matrix) -> tuple[Matrix, Matrix]:
    """Coordinates in which the cloud is round, and the map that takes directions back."""
    left, spread, right = np.linalg.svd(floats - floats.mean(axis=0), full_matrices=False)
    wide = spread > max(spread[0] * 1e-12, 1e-100)
    return left[:, wide], right[wide] / spread[wide, None]


def _guess(cloud: Matrix, batch: Matrix) -> Matrix:
    """For each point of the batch, a direction in which it may lie furthest out."""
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


def _drop_inside(corners: Matrix, points: Matrix, pending: Matrix) -> None:
    """In few dimensions, the simplex that holds one point holds many of the others."""
    used = np.flatnonzero((corners != 0).any(axis=0))
    if len(corners) != len(used) or len(used) > 6:
        return
    try:
        coordinates = algebra.inverse(corners[:, used])
    except ZeroDivisionError:
        return
    others = np.flatnonzero(pending)
    others = others[(np.delete(points[others], used, axis=1) == 0).all(axis=1)]
    pending[others[(product(points[np.ix_(others, used)], coordinates) >= 0).all(axis=1)]] = False
