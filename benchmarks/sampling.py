"""Monte Carlo: the time to reach a given error on the beam, and the coverage of the default intervals."""

import itertools
import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import stats

from benchmarks.harness import Workload, show, times
from imprecise import CredalSet, Space
from imprecise.montecarlo import Family, lower_expectation, upper_expectation
from imprecise.textbook import decadt

BEAM = 0.221498
DOUBLINGS = 13  # to four million samples; an estimate that is still off is wrong


def double_loop(samples: int, seed: int) -> float:
    """A fresh vectorised sample at each point of an 11 by 11 grid, which holds the optimum."""
    rng = np.random.default_rng(seed)
    grid = itertools.product(np.linspace(20, 30, 11), np.linspace(0.5, 3, 11))
    return max(decadt.beam_fails(rng.normal(mean, deviation, samples)).mean() for mean, deviation in grid)


def _ours(method: str | None, samples: int, seed: int) -> float:
    family = Family(stats.norm, loc=(20, 30), scale=(0.5, 3))
    return upper_expectation(decadt.beam_fails, family, samples, seed, method).value


def time_to_error(estimate: Callable[[int, int], float], error: float, seed: int) -> tuple[int, float]:
    """The first sample size, doubling from 1,000, whose root mean square error over 12 seeds is within `error`."""
    for samples in (1000 * 2**k for k in range(DOUBLINGS)):
        start = time.perf_counter()
        squares = [(estimate(samples, 100 * seed + k) - BEAM) ** 2 for k in range(12)]
        if statistics.fmean(squares) <= error**2:
            return samples, (time.perf_counter() - start) / 12
    raise AssertionError(f"The estimates do not come within {error} of {BEAM}.")


def beam_table(seed: int) -> None:
    print(
        "| Error | Method | Samples | Time | Double loop: samples a point | Its time | Ratio | Target |\n"
        + "|---" * 8
        + "|"
    )
    for error in (0.002, 0.001, 0.0005):
        theirs, slow = time_to_error(double_loop, error, seed)
        for method in (None, "quantile"):
            ours, fast = time_to_error(partial(_ours, method), error, seed)
            figures = f"{ours:,} | {show(fast)} | {theirs:,} | {show(slow)} | {times(slow / fast)}"
            target = 20 if (error, method) == (0.001, None) else 10
            verdict = f"{target}x" + ", missed" * (slow < target * fast)
            print(f"| {error} | {method or 'default'} | {figures} | {verdict} |", flush=True)


def coverage_table(seed: int, runs: int = 200) -> None:
    credal = CredalSet.from_points(Space(range(3)), [[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.3, 0.3, 0.4]])
    problems = {
        "Beam": (upper_expectation, decadt.beam_fails, decadt.springs, BEAM),
        "Fetz's normals": (lower_expectation, decadt.outside, decadt.normals, decadt.TRUTH),
        "Troffaes's Dirichlets": (lower_expectation, decadt.weighted, decadt.dirichlets, -0.6),
        "A finite credal set": (lower_expectation, [1, 3, -2], Family(credal), float(credal.lower([1, 3, -2]))),
        "Flat: every member is optimal": (lower_expectation, np.sin, Family(stats.norm, scale=(1, 3)), 0),
        "Narrow members, far apart": (
            lower_expectation,
            np.square,
            Family(stats.norm, loc=(-500, 800), scale=0.1),
            0.01,
        ),
        "Skewed: a lognormal mean": (upper_expectation, np.exp, Family(stats.norm, scale=(1, 2)), np.exp(2)),
        "Rare: probability 3e-5": (
            upper_expectation,
            lambda x: x > 5,
            Family(stats.norm, loc=(0, 1)),
            stats.norm.sf(4),
        ),
        "A penalty of 1e6 at probability 1e-5": (
            upper_expectation,
            lambda x: x + 1e6 * (x > 5.2),
            Family(stats.norm, loc=(0, 1)),
            1 + 1e6 * stats.norm.sf(4.2),
        ),
        "Heavy: a Pareto mean, shape 1.16": (upper_expectation, lambda x: x, Family(stats.pareto, b=(1.16, 3)), 7.25),
    }
    print(f"| Problem | 95% intervals that hold the true value, of {runs} | Mean width | Method |\n" + "|---" * 4 + "|")
    for name, (estimator, f, family, truth) in problems.items():
        estimates = [estimator(f, family, seed=runs * seed + k) for k in range(runs)]
        covered = sum(low <= truth <= high for low, high in (estimate.interval for estimate in estimates))
        width = statistics.fmean(np.ptp(estimate.interval) for estimate in estimates)
        print(f"| {name} | {covered} | {width:.2g} | {statistics.mode(e.method for e in estimates)} |", flush=True)


def tenfold(rng: random.Random) -> Iterator[Workload]:
    for method in ("importance", "quantile"):
        run = partial(_ours, method, 1_000_000, rng.randrange(1000))
        yield Workload(f"The beam by `{method}`; 1,000,000 samples", run, digest=lambda value: [value])
