"""Seeded random instances, as plain Python numbers."""

import random
from fractions import Fraction
from itertools import combinations

Prices = list[tuple[list[int], Fraction]]


def points(rng: random.Random, count: int, size: int, top: int = 60) -> list[list[Fraction]]:
    weights = [[rng.randint(1, top) for _ in range(size)] for _ in range(count)]
    return [[Fraction(w, total) for w in row] for row, total in zip(weights, map(sum, weights), strict=True)]


def gambles(rng: random.Random, count: int, size: int) -> list[list[int]]:
    return [[rng.randint(-50, 50) for _ in range(size)] for _ in range(count)]


def expectation(pmf: list[Fraction], gamble: list[int]) -> Fraction:
    return sum((p * x for p, x in zip(pmf, gamble, strict=True)), Fraction(0))


def prices(rng: random.Random, count: int, size: int, digits: int = 2) -> Prices:
    """Gambles priced 0.01 to 3 below their expectation under a hidden pmf."""
    hidden, scale = points(rng, 1, size)[0], 10**digits
    return [
        (f, Fraction(int(expectation(hidden, f) * scale // 1) - rng.randint(scale // 100, 3 * scale), scale))
        for f in gambles(rng, count, size)
    ]


def event_prices(rng: random.Random, count: int, size: int) -> Prices:
    """A degenerate instance: events priced in tenths, just below a uniform pmf."""
    events = [[rng.randint(0, 1) for _ in range(size)] for _ in range(count)]
    return [(event, Fraction(10 * sum(event) // size, 10)) for event in events]


def intervals(rng: random.Random, size: int) -> tuple[list[Fraction], list[Fraction]]:
    centre = [rng.randint(60, 90) for _ in range(size)]
    lower, upper = ([Fraction(c + sign * rng.randint(20, 40), sum(centre)) for c in centre] for sign in (-1, 1))
    return lower, upper


def interval_prices(lower: list[Fraction], upper: list[Fraction]) -> Prices:
    size = len(lower)
    return [
        ([sign * (j == i) for j in range(size)], sign * bounds[i])
        for sign, bounds in ((1, lower), (-1, upper))
        for i in range(size)
    ]


def masses(rng: random.Random, count: int, size: int) -> dict[frozenset[int], Fraction]:
    masks: dict[int, None] = {}
    while len(masks) < count:
        masks[rng.randrange(1, 2**size)] = None
    return {
        frozenset(j for j in range(size) if mask >> j & 1): mass
        for mask, mass in zip(masks, points(rng, 1, count)[0], strict=True)
    }


def belief_prices(focal: dict[frozenset[int], Fraction], size: int) -> Prices:
    events = [set(event) for k in range(1, size) for event in combinations(range(size), k)]
    return [
        ([int(j in event) for j in range(size)], sum((m for A, m in focal.items() if event >= A), Fraction(0)))
        for event in events
    ]
