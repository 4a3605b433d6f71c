"""Updating, evidence, conditional coherence, named models and decisions."""

import copy
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import Any
from unittest.mock import patch

import numpy as np
import scipy.optimize

from benchmarks import engine, instances, peers
from benchmarks.harness import Peer, Workload
from imprecise import (
    Bayes,
    CredalSet,
    DecisionTable,
    Likelihood,
    LowerPrevision,
    LowerProbability,
    MassFunction,
    P,
    Space,
    choose,
    combine,
    models,
    update,
)
from imprecise.geometry.programs import cddlib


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


def _all_masses(m: Any) -> list[float]:
    """Each focal set's mask, in pieces short enough for a tolerance to tell apart, and then its mass."""
    pairs = sorted((sum(1 << j for j in focal), float(mass)) for focal, mass in m.items())
    return [number for mask, mass in pairs for number in (*divmod(mask, 2**20), mass)]


def dempster(rng: random.Random, count: int, size: int, target: float | None) -> Workload:
    sources = [instances.masses(rng, count, size) for _ in range(2)]
    floats = [{A: float(mass) for A, mass in source.items()} for source in sources]

    def run() -> MassFunction:
        space = Space(range(size))
        return combine(*(MassFunction(space, source) for source in sources))

    def theirs() -> Any:
        import pyds

        return pyds.MassFunction(floats[0]) & pyds.MassFunction(floats[1])

    return Workload(
        f"Dempster's rule; {count:,} focal sets each, {size} outcomes",
        run,
        (Peer("pyds, floats", theirs, target, exact=False),),
        _all_masses,
        _all_masses,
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
        import pyds

        first, *others = [pyds.MassFunction(source) for source in sources]
        m = first.combine_conjunctive(others)
        return [query(A) for A in events for query in (m.bel, m.pl)]

    peer = Peer("pyds, floats", lambda: [theirs() for _ in range(100)].pop(), 2, exact=False)
    return Workload(
        "Dempster's rule with queries; Shafer's house, 100 times", lambda: [run() for _ in range(100)].pop(), (peer,)
    )


def transforms(rng: random.Random, size: int) -> Workload:
    source = instances.masses(rng, 1000, size)

    def run() -> list[int]:
        return [len(LowerProbability.of(MassFunction(Space(range(size)), source)).mobius())]

    return Workload(f"Zeta and Möbius transforms; {size} outcomes", run)


def conditional_coherence(rng: random.Random, count: int, size: int, target: float | None) -> Workload:
    """Four hidden layers of equal size. Three statements make the deeper ones null, and the rest are conditional."""
    width, hidden = size // 4, [rng.randint(1, 60) for _ in range(size)]
    prices = [
        ([int(j < start + width) for j in range(size)], set(range(start, size)), Fraction(1))
        for start in range(0, 3 * width, width)
    ]
    for f in instances.gambles(rng, count - 3, size):
        start = rng.randrange(4) * width
        given = {start + rng.randrange(width), *(j for j in range(start, size) if rng.random() < 0.6)}
        first = [j for j in given if j < start + width]
        mean = Fraction(sum(hidden[j] * f[j] for j in first), sum(hidden[j] for j in first))
        prices.append((f, given, Fraction(100 * mean // 1 - rng.randint(1, 300), 100)))

    def run() -> list[Any]:
        model = LowerPrevision(Space(range(size)), [P(f, given=given) >= price for f, given, price in prices])
        return [statement.lower for statement in (model if model.is_coherent() else model.corrected()).statements]

    def on_cddlib() -> list[Any]:
        everything = patch.multiple("imprecise.geometry.programs.program", CDDLIB_ALONE=10**9, CDDLIB_FINISHES=10**9)
        with everything, patch.object(cddlib, "can_read", lambda *_: True):
            return run()

    name = f"Conditional coherence and correction; {count:,} statements, {size} outcomes, 4 layers"
    return Workload(name, run, (Peer("the same code on `cdd.gmp`", on_cddlib, target),))


def named_vertices(name: str, build: Any, prices: instances.Prices) -> Workload:
    peer = Peer("Normaliz", partial(peers.normaliz_vertices, prices, len(prices[0][0])), 5)
    return Workload(
        f"Vertices ({{found}}); {name}",
        lambda: CredalSet.of(build()).vertices,
        (peer,),
        peers.point_set,
        peers.point_set,
    )


def named_bound(rng: random.Random, size: int) -> Workload:
    (lower, upper), f = instances.intervals(rng, size), instances.gambles(rng, 1, size)[0]
    bounds = np.array([lower, upper], dtype=float).T
    peer = Peer(
        "`linprog`, floats",
        lambda: [scipy.optimize.linprog(f, A_eq=[[1] * size], b_eq=[1], bounds=bounds).fun],
        2,
        exact=False,
    )
    name = f"Bound; {size:,} intervals, as a named model"
    return Workload(name, lambda: [models.probability_intervals(Space(range(size)), lower, upper).lower(f)], (peer,))


def decisions(rng: random.Random, count: int, size: int) -> Iterator[Workload]:
    prices, options = instances.prices(rng, 2 * size, size), instances.gambles(rng, count, size)
    sample = count // 20

    def run(*criteria: str) -> list[Any]:
        table = DecisionTable(engine.prevision(prices), options)
        chosen = [set(table[criterion]) for criterion in criteria]
        return [[index in indices for indices in chosen] for index in range(count)]

    def rival(name: str, target: float | None, *tests: Any) -> tuple[Peer]:
        def theirs() -> list[Any]:
            return [list(verdicts) for verdicts in zip(*(test(prices, options, sample) for test in tests), strict=True)]

        return (Peer(f"`cdd.gmp`, {name}, first {sample} options", theirs, target, sample / count),)

    size_text = f"{count:,} options, {size} outcomes"
    pairwise = rival("a program a comparison", 50, peers.cdd_maximal, peers.cdd_admissible)
    first = itemgetter(slice(sample))
    both = partial(run, "maximality", "e_admissibility")
    yield Workload(f"Maximality and E-admissibility; {size_text}", both, pairwise, first)
    alone = rival("a program an option", 50, peers.cdd_admissible)
    yield Workload(f"E-admissibility alone; {size_text}", partial(run, "e_admissibility"), alone, first)


def ensembles(rng: random.Random, count: int) -> Workload:
    """Ten softmax rows each, on ten classes."""
    generator, space = np.random.default_rng(rng.randrange(2**32)), Space(range(10))
    scores = np.exp(2 * generator.normal(size=(count, 1, 10)) + generator.normal(size=(count, 10, 10)))
    rows, options = scores / scores.sum(axis=2, keepdims=True), {label: {label} for label in space}

    def run() -> list[Any]:
        return [choose(CredalSet.from_points(space, members), options, "maximality") for members in rows]

    return Workload(f"Maximal classes; {count:,} ensembles of 10 softmax rows", run)


def many_options(rng: random.Random, count: int) -> Workload:
    model, options = engine.prevision(instances.prices(rng, 10, 5)), instances.gambles(rng, count, 5)
    return Workload(f"Maximality; {count:,} options, 5 outcomes", partial(choose, model, options, "maximality"))


def long_gamble(rng: random.Random, size: float) -> Workload:
    payoffs = [rng.uniform(1, 9) * size for _ in range(100_000)]
    name = f"A gamble of 100,000 computed floats near {size:,.0f}"
    return Workload(name, lambda: [len(Space(range(len(payoffs))).gamble(payoffs))])


def usual(rng: random.Random) -> Iterator[Workload]:
    yield updating(rng, 10_000, by_likelihood=True)
    yield updating(rng, 10_000, by_likelihood=False)
    yield dempster(rng, 1000, 12, 100)
    yield dempster(rng, 500, 40, 20)
    yield small_dempster()
    yield transforms(rng, 20)
    yield conditional_coherence(rng, 100, 64, 20)
    bounds, focal = instances.intervals(rng, 13), instances.masses(rng, 127, 7)
    intervals = partial(models.probability_intervals, Space(range(13)), *bounds)
    yield named_vertices("13 intervals, as a named model", intervals, instances.interval_prices(*bounds))
    belief = partial(MassFunction, Space(range(7)), focal)
    yield named_vertices("belief function on 7, as masses", belief, instances.belief_prices(focal, 7))
    yield named_bound(rng, 10_000)
    yield from decisions(rng, 200, 30)


def tenfold(rng: random.Random) -> Iterator[Workload]:
    yield updating(rng, 100_000, by_likelihood=True)
    yield dempster(rng, 10_000, 16, None)
    yield dempster(rng, 1600, 40, None)
    yield transforms(rng, 22)
    yield conditional_coherence(rng, 300, 200, None)
    yield named_bound(rng, 100_000)
    yield from decisions(rng, 2000, 30)
    yield ensembles(rng, 10_000)
    yield many_options(rng, 70_000)
    yield from (long_gamble(rng, size) for size in (1, 1e6))
