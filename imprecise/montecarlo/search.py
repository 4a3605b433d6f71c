"""A global search for the member with the least sample mean. It uses no gradients, as a step function has none."""

from collections.abc import Callable, Sequence

import numpy as np

from imprecise.geometry.effort import track
from imprecise.montecarlo.family import Vector
from imprecise.montecarlo.parameters import Parameters
from imprecise.montecarlo.sampling import Means

STARTS = 4  # local searches, from the best design points that lie well apart
FINEST = 1e-12  # step, as a share of each range
MOST_ROUNDS = 120


def search(means: Callable[[Sequence[Vector]], list[Means]], parameters: Parameters) -> dict[Vector, Means]:
    """Every vector tried, with what the sample says of it."""
    tried: dict[Vector, Means] = {}
    value: dict[Vector, float] = {}

    def best(vectors: Sequence[Vector]) -> Vector:
        if fresh := [vector for vector in vectors if vector not in tried]:
            tried.update(zip(fresh, means(fresh), strict=True))
            value.update((vector, tried[vector].replications.mean()) for vector in fresh)
        return min(vectors, key=value.__getitem__)

    best(parameters.design)
    if parameters.is_listed:
        return tried
    span, size = parameters.span, len(parameters.span)
    spacing = len(parameters.design) ** (-1 / max(int(np.count_nonzero(span)), 1))
    points = np.array(parameters.design) / np.where(span, span, 1)
    ranked = sorted(range(len(points)), key=lambda k: value[parameters.design[k]])
    # A design point that is the best in its neighbourhood marks a basin of its own.
    basins = [
        k
        for place, k in enumerate(ranked)
        if (abs(points[ranked[:place]] - points[k]).max(axis=1) > 1.5 * spacing).all()
    ]
    walkers: list[tuple[Vector, float]] = [(parameters.design[k], min(spacing, 0.25)) for k in basins[:STARTS]]
    rng = np.random.default_rng(0)
    for _ in track(range(MOST_ROUNDS), "Searching"):
        moved = []
        for centre, step in walkers:
            # Along the axes, and along turned ones for valleys and constraints that run across them.
            directions = np.vstack([np.eye(size), np.linalg.qr(rng.normal(size=(size, size)))[0][: size * (size > 1)]])
            strides = np.where(parameters.is_whole, np.maximum(step * span, 1), step * span)
            around = [centre, *parameters.allowed(centre + np.vstack([directions, -directions]) * strides)]
            winner, noise = best(around), tried[centre].replications.std() / 16  # a quarter of a standard error
            if value[winner] < value[centre] - noise / 4:
                moved.append((winner, step))
            elif (
                max(map(value.__getitem__, around)) > value[winner] + noise
            ):  # else a finer step would only chase noise
                moved.append((winner, step / 4))
        walkers = [(centre, step) for centre, step in dict(moved).items() if step >= FINEST]
        if not walkers:
            break
    return tried
