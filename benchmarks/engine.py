"""Bounds, coherence, envelopes, vertices and pooling."""

import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from benchmarks import instances, peers
from benchmarks.harness import Peer, Workload
from benchmarks.instances import Prices
from imprecise import CredalSet, LowerPrevision, P, Space, pool
from imprecise.display import markup


def prevision(prices: Prices) -> LowerPrevision:
    return LowerPrevision(Space(range(len(prices[0][0]))), [P(f) >= price for f, price in prices])


def _lower(prices: Prices, queries: list[list[int]]) -> list[Fraction]:
    model = prevision(prices)
    return [model.lower(query) for query in queries]


def bounds(name: str, prices: Prices, queries: list[list[int]], *targets: float | None) -> Workload:
    """The targets are against cddlib, scipy and QSopt_ex, for as many of those as are to run."""
    tools = [("`cdd.gmp`", peers.cdd_bounds), ("`linprog`, floats", peers.linprog_bounds)]
    tools += [("QSopt_ex", peers.qsopt_bounds)] * bool(shutil.which("esolver"))
    rivals = tuple(
        Peer(tool, partial(run, prices, queries), target, exact=run is not peers.linprog_bounds)
        for (tool, run), target in zip(tools, targets, strict=False)
    )
    size = (
        f"{len(queries[0]):,} outcomes, {len(prices):,} assessments, {markup.count(len(queries), 'query', 'queries')}"
    )
    return Workload(f"{name}; {size}", partial(_lower, prices, queries), rivals)


def coherence(name: str, prices: Prices, target: float | None) -> Workload:
    def run() -> list[Any]:
        model = prevision(prices)
        coherent = model if model.is_coherent() else model.corrected()
        return [statement.lower for statement in coherent.statements]

    peer = Peer("`cdd.gmp`, every 10th", partial(peers.cdd_bounds, prices, [f for f, _ in prices[::10]]), target, 0.1)
    size = f"{len(prices[0][0])} outcomes, {len(prices):,} assessments"
    return Workload(f"{name}; {size}", run, (peer,), lambda answer: answer[::10])


def envelope(rng: random.Random, count: int, queries: int, top: int = 60, note: str = "") -> Workload:
    points, gambles = instances.points(rng, count, 10, top), instances.gambles(rng, queries, 10)
    peer = Peer("`Fraction` loop, first 20", partial(peers.fraction_envelope, points, gambles[:20]), 500, 20 / queries)
    name = f"Envelope{note}; {queries:,} gambles, {count:,} points, 10 outcomes"
    return Workload(
        name,
        lambda: CredalSet.from_points(Space(range(10)), points).lower_many(gambles),
        (peer,),
        lambda answer: list(answer)[:20],
    )


def vertices(name: str, prices: Prices, cdd: float | None, normaliz: float | None) -> Workload:
    size = len(prices[0][0])
    rivals = (
        Peer("`cdd.gmp`", partial(peers.cdd_vertices, prices, size), cdd),
        Peer("Normaliz", partial(peers.normaliz_vertices, prices, size), normaliz),
    )

    def run() -> Any:
        return CredalSet.of(prevision(prices)).vertices

    return Workload(f"Vertices ({{found}}); {name}", run, rivals, peers.point_set, peers.point_set)


def pooling(points: list[list[Fraction]], peer: str, target: float | None, note: str = "") -> Workload:
    space = Space(range(len(points[0])))
    rival = Peer(peer, partial(peers.normaliz_hull if peer == "Normaliz" else peers.cdd_hull, points), target)
    name = f"Pooling{note}; {len(points):,} opinions, {len(space)} outcomes"
    return Workload(name, lambda: pool(*map(space.pmf, points)).vertices, (rival,), peers.point_set, peers.point_set)


def _start(module: str) -> list[Any]:
    # Bytecode is cached, as it is for an installed package.
    subprocess.run([sys.executable, "-E", "-c", f"import {module}"], check=True)
    return []


def usual(rng: random.Random) -> Iterator[Workload]:
    prices, gambles = partial(instances.prices, rng), partial(instances.gambles, rng)
    for size in (3, 6):
        yield bounds("Bounds", prices(2 * size, size), gambles(200, size), 2)
    yield bounds("Bounds", prices(60, 30), gambles(20, 30), 10)
    yield bounds("Bounds", prices(200, 100), gambles(5, 100), 100, 2, 10)
    yield coherence("Coherence and correction", prices(120, 60), 100)
    yield envelope(rng, 5000, 1000)
    yield vertices("12 outcomes, 26 assessments", prices(26, 12), 30, 5)
    yield vertices("13 intervals, as statements", instances.interval_prices(*instances.intervals(rng, 13)), 15, 5)
    yield vertices(
        "belief function on 7, as statements", instances.belief_prices(instances.masses(rng, 127, 7), 7), 15, 5
    )
    yield pooling(instances.points(rng, 150, 10), "`cdd.gmp`", 100)
    yield pooling(instances.points(rng, 2000, 3), "Normaliz", 2)
    yield Workload(
        "`import imprecise`", partial(_start, "imprecise"), (Peer("`import numpy`", partial(_start, "numpy"), 0.5),)
    )


def awkward(rng: random.Random) -> Iterator[Workload]:
    prices, gambles = partial(instances.prices, rng), partial(instances.gambles, rng)
    yield bounds("Bounds, 30-digit prices", prices(60, 30, 30), gambles(20, 30), None, None, None)
    yield bounds("Bounds, degenerate", instances.event_prices(rng, 120, 60), gambles(10, 60), None, None, None)
    yield coherence("Coherence, degenerate", instances.event_prices(rng, 80, 40), None)
    yield envelope(rng, 5000, 1000, 3, ", many ties")
    yield envelope(rng, 5000, 1000, 10**30, ", 30-digit points")
    yield vertices("9 outcomes, 20 assessments, 30-digit prices", prices(20, 9, 30), None, None)
    yield vertices("10 outcomes, 30 degenerate assessments", instances.event_prices(rng, 30, 10), None, None)
    quarters = instances.interval_prices([Fraction(0)] * 16, [Fraction(1, 4)] * 16)
    yield vertices("16 equal intervals, all vertices degenerate", quarters, None, None)
    yield pooling(instances.points(rng, 300, 6, 3), "Normaliz", None, ", on a grid")
    yield pooling(instances.points(rng, 100, 8, 10**30), "`cdd.gmp`", None, ", 30-digit")


def tenfold(rng: random.Random) -> Iterator[Workload]:
    prices, gambles = partial(instances.prices, rng), partial(instances.gambles, rng)
    yield bounds("Bounds", prices(12, 6), gambles(2000, 6))
    yield bounds("Bounds", prices(600, 300), gambles(5, 300))
    yield bounds("Bounds", prices(2000, 1000), gambles(1, 1000))
    yield coherence("Coherence and correction", prices(1200, 60), None)
    yield envelope(rng, 50_000, 10_000)
    yield vertices("14 outcomes, 30 assessments", prices(30, 14), None, None)
    yield vertices("16 intervals, as statements", instances.interval_prices(*instances.intervals(rng, 16)), None, None)
    yield vertices(
        "belief function on 8, as statements", instances.belief_prices(instances.masses(rng, 255, 8), 8), None, None
    )
    yield pooling(instances.points(rng, 1500, 10), "`cdd.gmp`", None)
    yield pooling(instances.points(rng, 20_000, 3), "Normaliz", None)
