"""The lower expectation as the least mean on one shared sample, after Decadt, De Cooman and De Bock (2019).

The interval follows Troffaes's two-sided argument: each replication's least mean is biased down, and the
optimal member's mean on fresh replications is biased up. It takes the outer Student-t limits of the two.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from imprecise.basics.reading import read_choice
from imprecise.errors import ImpreciseError, InputError, TooLargeError
from imprecise.montecarlo.distributions import Distribution, Finite, read_distribution, stats
from imprecise.montecarlo.estimate import Estimate
from imprecise.montecarlo.family import Family
from imprecise.montecarlo.sampling import (
    REPLICATIONS,
    DegenerateWeightsError,
    Means,
    Transformed,
    Weighted,
    read_function,
    uncovered,
)
from imprecise.montecarlo.search import search
from imprecise.rational import exact

PROPOSAL_PARTS = 8  # few parts keep each finely stratified
ADDED_PARTS = 96
MOST_SAMPLES = 20_000_000


def lower_expectation(
    f: Any,
    family: Family,
    samples: int = 20_000,
    seed: int | None = None,
    method: str | None = None,
    proposal: Any = None,
    confidence: float = 0.95,
    executor: Executor | None = None,
) -> Estimate:
    """Estimate the least expectation of `f` over a family; `f` maps an array of draws, one a row, to values.

    `method` is `"importance"`, which evaluates `f` once on each draw from the `proposal`, or `"quantile"`, which
    evaluates it for each member tried. By default the proposal is a mixture spread over the family; if weights
    degenerate it is moved, and then the quantile transform takes over. The replications run on `executor`.

    >>> import scipy.stats
    >>> family = montecarlo.Family(scipy.stats.norm, loc=(-7, 7), scale=2)
    >>> round(montecarlo.lower_expectation(lambda x: abs(x) >= 2, family, seed=1).value, 2)
    0.32
    """
    return _estimate(1, f, family, samples, seed, method, proposal, confidence, executor)


def upper_expectation(
    f: Any,
    family: Family,
    samples: int = 20_000,
    seed: int | None = None,
    method: str | None = None,
    proposal: Any = None,
    confidence: float = 0.95,
    executor: Executor | None = None,
) -> Estimate:
    """Estimate the greatest expectation of `f` over a family; see `lower_expectation`.

    >>> import scipy.stats
    >>> family = montecarlo.Family([scipy.stats.uniform(0, 2), scipy.stats.expon(scale=3)])
    >>> estimate = montecarlo.upper_expectation(lambda x: x, family, seed=1)
    >>> round(estimate.value, 1), estimate.parameters
    (3.0, 1)
    """
    return _estimate(-1, f, family, samples, seed, method, proposal, confidence, executor)


def read_count(value: Any, name: str, least: int) -> int:
    count = exact(value)
    if count.denominator != 1 or count < least:
        raise InputError(f"{name} is {count}; it must be a whole number, at least {least}.")
    if count > MOST_SAMPLES:
        raise TooLargeError(f"{name} is {count}; the limit is {MOST_SAMPLES:,}.")
    return count.numerator


def read_seed(seed: Any) -> np.random.SeedSequence:
    if isinstance(seed, np.random.Generator) or seed is None:
        seed = int(np.random.default_rng(seed).integers(2**32))
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed is {seed!r}; give a whole number that is not negative.")
    return np.random.SeedSequence(int(seed))


def _samplers(family: Family, method: str | None, proposal: Any, failed: list[Any]) -> Iterator[Callable[..., Any]]:
    """The ways to try, in turn. After each, `failed` holds the members whose weights degenerated."""
    design = family._parameters.design
    members = list(map(family._member, design))
    if proposal is not None:
        if method == "quantile" or family.model:
            raise InputError("A proposal goes with importance sampling on scipy distributions; leave it out here.")
        parts: list[Distribution] = [read_distribution(proposal)]
        for vector in compress(design, uncovered(parts, members)):
            raise InputError(
                f"The proposal misses part of the support at {family._describe(vector)}; widen it or leave it out."
            )
        yield partial(Weighted, parts=parts, dilution=200)
        return
    if method != "quantile":
        parts = members[: 256 if family._parameters.is_listed else max(PROPOSAL_PARTS, 2 ** min(len(design[0]), 6))]
        if family.model:
            parts = [Finite(np.mean([member.masses for member in members], axis=0))]  # type: ignore[attr-defined]
        for attempt in range(3):
            failed[:] = compress(design, uncovered(parts, members))
            if not failed:
                yield partial(Weighted, parts=parts, dilution=max(25, 2 * len(parts)))
            wanted = failed if attempt or family._parameters.is_listed else [*design[:ADDED_PARTS], *failed]
            wanted = list(dict.fromkeys(wanted))
            parts = parts + list(map(family._member, wanted[:: math.ceil(len(wanted) / ADDED_PARTS)]))
    if method != "importance" and all(member.width == members[0].width > 0 for member in members):
        yield Transformed
    elif method == "quantile":
        raise InputError("These distributions have no common quantile transform; use method='importance'.")


def _estimate(
    sign: int,
    f: Any,
    family: Family,
    samples: Any,
    seed: Any,
    method: Any,
    proposal: Any,
    confidence: Any,
    executor: Any,
) -> Estimate:
    function, root, level = read_function(f, family), read_seed(seed), float(exact(confidence))
    size = math.ceil(read_count(samples, "samples", 4 * REPLICATIONS) / REPLICATIONS)
    if not 0 < level < 1:
        raise InputError(f"confidence is {confidence}; it must lie between 0 and 1, like 0.95.")
    if method is not None:
        read_choice(method, ("importance", "quantile"), "method")
    failed: list[Any] = []
    for sampler in _samplers(family, method, proposal, failed):
        try:
            shared = sampler(function, family, size, *root.spawn(1), executor)
            tried = search(partial(_signed, sign, shared), family._parameters)
            optimum, name = min(tried, key=lambda vector: tried[vector].replications.mean()), shared.name
            del shared
            (fresh,) = _signed(sign, sampler(function, family, size, *root.spawn(1), executor), [optimum])
        except DegenerateWeightsError as error:
            failed[:] = error.witness
            continue
        limits = sign * np.array(_limits(list(tried.values()), tried[optimum], fresh, level)) + 0.0
        value, *ends = (limits.clip(0, 1) if tried[optimum].is_indicator and fresh.is_indicator else limits).tolist()
        effective, side = float(tried[optimum].effective_size), "lower" if sign > 0 else "upper"
        interval, count = (min(ends), max(ends)), size * REPLICATIONS
        return Estimate(value, interval, family._describe(optimum), effective, count, level, name, root.entropy, side)
    raise ImpreciseError(
        f"The importance weights degenerate at {family._describe(failed[0])}, so no interval could be trusted. "
        "Take more samples, narrow the family, or leave method= and proposal= to their defaults."
    )


def _signed(sign: int, sampler: Any, vectors: Any) -> list[Means]:
    return [means._replace(replications=sign * means.replications) for means in sampler.means(vectors)]


def _limits(tried: list[Means], best: Means, fresh: Means, level: float) -> tuple[float, float, float]:
    """The estimate and the ends of its interval."""
    tail = (1 - level) / 2
    reach = stats.t.isf(tail, REPLICATIONS - 1) / math.sqrt(REPLICATIONS)
    minima, value = np.min([means.replications for means in tried], axis=0), best.replications.mean()
    # Replications can all agree by missing the same rare draws; about -log(tail) of those go unseen by chance.
    is_indicator = best.is_indicator and fresh.is_indicator
    unseen = -math.log(tail) * max(best.resolution, fresh.resolution, is_indicator / best.effective_size)
    low = minima.mean() - reach * max(minima.std(ddof=1), best.replications.std(ddof=1)) - unseen
    high = fresh.replications.mean() + reach * fresh.replications.std(ddof=1) + unseen
    return float(value), float(low), float(max(high, value))
