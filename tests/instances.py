"""Random models of each kind, on coarse grids that make ties and zeros."""

import random
from fractions import Fraction
from itertools import accumulate

from imprecise import CredalSet, LowerPrevision, MassFunction, P, Space, linear_pool, models

TWO_MONOTONE = ["intervals", "ball", "pari-mutuel", "linear-vacuous", "masses", "pbox", "possibility"]
KINDS = [*TWO_MONOTONE, "points", "statements", "average", "pmf"]


def instance(kind, seed, size):
    rng, X = random.Random(f"{kind} {seed}"), Space([f"x{k}" for k in range(size)])

    def pmf():
        weights = [rng.randint(0, 6) for _ in X]
        weights[rng.randrange(size)] += 1
        return X.pmf(weights, normalise=True)

    def tenths(most=4):
        return Fraction(rng.randint(0, most), 10)

    p, q = pmf(), pmf()
    if kind == "intervals":
        return models.probability_intervals(X, [max(x - tenths(), 0) for x in p], [min(x + tenths(), 1) for x in p])
    if kind == "masses":
        focal = [(set(rng.sample(X.outcomes, rng.randint(1, size))), rng.randint(1, 5)) for _ in range(4)]
        return MassFunction(X, focal, normalise=True)
    if kind == "pbox":
        heights = list(zip(accumulate(p), accumulate(q), strict=True))
        return models.pbox(X, list(map(min, heights)), list(map(max, heights)))
    if kind == "statements":
        gambles = [[rng.randint(-3, 3) for _ in X] for _ in range(size + 1)]
        return LowerPrevision(X, [P(f) >= p.expectation(f) - tenths(7) for f in gambles])
    return {
        "ball": lambda: models.total_variation(X, p, tenths()),
        "pari-mutuel": lambda: models.pari_mutuel(X, p, tenths()),
        "linear-vacuous": lambda: models.linear_vacuous(X, p, tenths()),
        "possibility": lambda: models.possibility(X, [x / max(p) for x in p]),
        "points": lambda: CredalSet.from_points(X, [pmf() for _ in range(rng.randint(2, size + 4))]),
        "average": lambda: linear_pool(CredalSet.from_points(X, [p, q]), models.linear_vacuous(X, pmf(), "1/3")),
        "pmf": lambda: p,
    }[kind]()
