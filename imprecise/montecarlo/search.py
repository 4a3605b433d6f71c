"""A global search for the member with the least sample mean. It uses no gradients, as a step function has none.

The mean is first taken at each point of the design, which is a fixed set of parameter vectors spread over the family.
A design point that beats its neighbours marks a basin. From each of the best few, a pattern search tries one step in
several directions: it moves to a better point, or else quarters the step. It stops when the differences are within the
sample's noise. The search is a heuristic, and can miss a basin narrower than the design's spacing.

A parameter vector is a tuple of floats. Below, the first two of three ranked vectors lie in one basin:

>>> from imprecise.montecarlo.family import Family, members_of
>>> from scipy.stats import norm
>>> _basins([(0.2,), (0.3,), (0.9,)], members_of(Family(norm, loc=(0, 1))).parameters, spacing=0.1)
[(0.2,), (0.9,)]
"""

from collections.abc import Sequence

import numpy as np

from imprecise.montecarlo.parameters import Parameters
from imprecise.montecarlo.protocols import Vector
from imprecise.montecarlo.sampling import Means, Sample
from imprecise.support import track

STARTS = 4  # local searches, from the best design points that lie well apart
FINEST = 1e-12  # step, as a share of each range
MOST_ROUNDS = 120


class Trials:
    """The members tried on one sample, each evaluated once."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.means: dict[Vector, Means] = {}

    def value(self, vector: Vector) -> float:
        return self.means[vector].mean

    def best(self, vectors: Sequence[Vector]) -> Vector:
        new = [vector for vector in vectors if vector not in self.means]
        if new:
            self.means.update(zip(new, self.sample.means(new), strict=True))
        return min(vectors, key=self.value)


def search(sample: Sample, parameters: Parameters, starts: Sequence[Vector] = ()) -> dict[Vector, Means]:
    """Every vector tried, with what the sample says of it. `starts` join the design."""
    trials = Trials(sample)
    design = [*parameters.design, *starts]
    trials.best(design)
    if parameters.is_listed:
        return trials.means

    # A pattern search from each basin: move to a better neighbour, or else shorten the step.
    dimension = max(int(np.count_nonzero(parameters.span)), 1)
    spacing = len(design) ** (-1 / dimension)
    basins = _basins(sorted(design, key=trials.value), parameters, spacing)
    steps = dict.fromkeys(basins[:STARTS], min(spacing, 0.25))
    rng = np.random.default_rng(0)
    for _ in track(range(MOST_ROUNDS), "Searching"):
        next_steps = {}
        for centre, step in steps.items():
            around = [centre, *_neighbours(centre, step, parameters, rng)]
            winner = trials.best(around)
            noise = trials.means[centre].replications.std() / 16  # a quarter of a standard error
            if trials.value(winner) < trials.value(centre) - noise / 4:
                next_steps[winner] = step
            elif max(map(trials.value, around)) > trials.value(winner) + noise:  # or it would only chase noise
                next_steps[winner] = step / 4
        steps = {centre: step for centre, step in next_steps.items() if step >= FINEST}
        if not steps:
            break
    return trials.means


def _basins(ranked: list[Vector], parameters: Parameters, spacing: float) -> list[Vector]:
    """The vectors that are the best in their neighbourhoods, among some that are ranked from the best down."""
    points = np.array(ranked) / np.where(parameters.span, parameters.span, 1)

    def is_best_nearby(place: int) -> bool:
        distances_to_better = abs(points[:place] - points[place]).max(axis=1)
        return bool((distances_to_better > 1.5 * spacing).all())

    return [vector for place, vector in enumerate(ranked) if is_best_nearby(place)]


def _neighbours(centre: Vector, step: float, parameters: Parameters, rng: np.random.Generator) -> Sequence[Vector]:
    """The vectors one step away along the axes, and along rotated axes for valleys and constraints across them."""
    size = len(centre)
    directions = np.eye(size)
    if size > 1:
        turned, _ = np.linalg.qr(rng.normal(size=(size, size)))
        directions = np.vstack([directions, turned])
    strides = step * parameters.span
    strides = np.where(parameters.is_whole, np.maximum(strides, 1), strides)
    return parameters.allowed(centre + np.vstack([directions, -directions]) * strides)


def least(tried: dict[Vector, Means]) -> Vector:
    return min(tried, key=lambda vector: tried[vector].mean)


def is_flat(tried: dict[Vector, Means], share: float) -> bool:
    """Whether that share of the members tie for the least mean."""
    values = np.array([means.mean for means in tried.values()])
    return bool((values == values.min()).mean() >= share)


def screen(sample: Sample, parameters: Parameters) -> list[Vector]:
    """The most promising of many more members than the design has."""
    vectors = parameters.spread(10 if len(parameters.ranges) == 1 else 12)
    values = [found.mean for found in sample.means(vectors)]
    return [vectors[k] for k in np.argsort(values, kind="stable")[:16]]
