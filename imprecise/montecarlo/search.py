"""A global search for the member with the least sample mean. It uses no gradients, as a step function has none."""

from collections.abc import Sequence

import numpy as np

from imprecise.montecarlo.family import Vector
from imprecise.montecarlo.parameters import Parameters
from imprecise.montecarlo.sampling import Means, Sample

STARTS = 4  # local searches, from the best design points that lie well apart
FINEST = 1e-12  # step, as a share of each range
MOST_ROUNDS = 120


def search(sample: Sample, parameters: Parameters, starts: Sequence[Vector] = ()) -> dict[Vector, Means]:
    """Every vector tried, with what the sample says of it. `starts` join the design."""
    tried: dict[Vector, Means] = {}
    value: dict[Vector, float] = {}

    def best(vectors: Sequence[Vector]) -> Vector:
        if fresh := [vector for vector in vectors if vector not in tried]:
            tried.update(zip(fresh, sample.means(fresh), strict=True))
            value.update((vector, tried[vector].mean) for vector in fresh)
        return min(vectors, key=value.__getitem__)

    design = [*parameters.design, *starts]
    best(design)
    if parameters.is_listed:
        return tried
    span, size = parameters.span, len(parameters.span)
    spacing = len(design) ** (-1 / max(int(np.count_nonzero(span)), 1))
    points = np.array(design) / np.where(span, span, 1)
    ranked = sorted(range(len(points)), key=lambda k: value[design[k]])
    # A design point that is the best in its neighbourhood marks a basin of its own.
    basins = [
        k
        for place, k in enumerate(ranked)
        if (abs(points[ranked[:place]] - points[k]).max(axis=1) > 1.5 * spacing).all()
    ]
    walkers: list[tuple[Vector, float]] = [(design[k], min(spacing, 0.25)) for k in basins[:STARTS]]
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


def least(tried: dict[Vector, Means]) -> Vector:
    return min(tried, key=lambda vector: tried[vector].mean)


def is_flat(tried: dict[Vector, Means], share: float) -> bool:
    """Whether that share of the members tie for the least mean."""
    values = np.array([means.mean for means in tried.values()])
    return bool((values == values.min()).mean() >= share)


def scout(sample: Sample, parameters: Parameters) -> list[Vector]:
    """The most promising of many more members than the design has."""
    vectors = parameters.spread(10 if len(parameters.ranges) == 1 else 12)
    values = [found.mean for found in sample.means(vectors)]
    return [vectors[k] for k in np.argsort(values, kind="stable")[:16]]
