"""Updating, evidence, conditional coherence, named models and decisions."""

import copy
import random
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import pyds

from benchmarks import engine, instances
from benchmarks.harness import Peer, Workload
from imprecise import Bayes, CredalSet, Likelihood, LowerProbability, MassFunction, Space, combine, update


def updating(rng: random.Random, count: int, by_likelihood: bool) -> Workload:
    """The set and its vertices are known beforehand, on both sides."""
    size = 13 if count <= 10_000 else 17
    space, f = Space(range(size)), instances.gambles(rng, 1, size)[0]
    intervals = engine.prevision(instances.interval_prices(*instances.intervals(rng, size)))
    points = [list(map(Fraction, p)) for p in CredalSet.of(intervals).vertices[:count]]
    known, weights = (
        CredalSet.from_points(space, points),
        [rng.randint(1, 9) if by_likelihood else j % 2 for j in space],
    )
    rule = Likelihood(weights) if by_likelihood else Bayes({j for j in space if weights[j]})

    def loop() -> list[Fraction]:
        products = ([x * w for x, w in zip(p, weights, strict=True)] for p in points)
        return [min(instances.expectation(p, f) / sum(p) for p in products)]

    name = f"Update by {'a likelihood' if by_likelihood else 'conditioning'}, then a bound; {len(points):,} vertices"
    return Workload(name, lambda: [update(copy.deepcopy(known), rule).lower(f)], (Peer("`Fraction` loop", loop, 20),))


def dempster(rng: random.Random, count: int, size: int, target: float | None) -> Workload:
    sources, probe = [instances.masses(rng, count, size) for _ in range(2)], frozenset(range(size // 2))
    floats = [{A: float(mass) for A, mass in source.items()} for source in sources]

    def run() -> MassFunction:
        space = Space(range(size))
        return combine(*(MassFunction(space, source) for source in sources))

    def theirs() -> Any:
        return pyds.MassFunction(floats[0]) & pyds.MassFunction(floats[1])

    return Workload(
        f"Dempster's rule; {count:,} focal sets each, {size} outcomes",
        run,
        (Peer("pyds, floats", theirs, target, exact=False),),
        lambda m: [len(m), m.belief(probe), m.plausibility(probe)],
        lambda m: [len(m), m.bel(probe), m.pl(probe)],
    )


def small_dempster() -> Workload:
    """Shafer's house from floats, with belief and plausibility of three events; 100 times over."""
    frame, events = frozenset("abcdefg"), [frozenset(letters) for letters in ("abef", "ade", "abc")]
    supports = {"abc": 0.8, "ade": 0.98, "abcef": 0.5, "abe": 0.8, "abef": 0.08}
    sources = [{frozenset(letters): s, frame: round(1 - s, 2)} for letters, s in supports.items()]

    def run() -> list[Any]:
        space = Space(list("abcdefg"))
        m = combine(*[MassFunction(space, source) for source in sources])
        return [query(A) for A in events for query in (m.belief, m.plausibility)]

    def theirs() -> list[float]:
        first, *others = [pyds.MassFunction(source) for source in sources]
        m = first.combine_conjunctive(others)
        return [query(A) for A in events for query in (m.bel, m.pl)]

    peer = Peer("pyds, floats", lambda: [theirs() for _ in range(100)].pop(), 1, exact=False)
    return Workload(
        "Dempster's rule with queries; Shafer's house, 100 times", lambda: [run() for _ in range(100)].pop(), (peer,)
    )


def transforms(rng: random.Random, size: int) -> Workload:
    source = instances.masses(rng, 1000, size)

    def run() -> list[int]:
        return [len(LowerProbability.of(MassFunction(Space(range(size)), source)).mobius())]

    return Workload(f"Zeta and Möbius transforms; {size} outcomes", run)


def usual(rng: random.Random) -> Iterator[Workload]:
    yield updating(rng, 10_000, by_likelihood=True)
    yield updating(rng, 10_000, by_likelihood=False)
    yield dempster(rng, 1000, 12, 100)
    yield dempster(rng, 500, 40, 20)
    yield small_dempster()
    yield transforms(rng, 20)


def tenfold(rng: random.Random) -> Iterator[Workload]:
    yield updating(rng, 100_000, by_likelihood=True)
    yield dempster(rng, 10_000, 16, None)
    yield dempster(rng, 1600, 40, None)
    yield transforms(rng, 22)
