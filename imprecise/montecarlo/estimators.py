"""The lower expectation as the least mean on one shared sample, after Decadt, De Cooman and De Bock (2019)."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from imprecise.arithmetic import exact
from imprecise.errors import ImpreciseError, InputError, TooLargeError
from imprecise.montecarlo.confidence import confidence_limits
from imprecise.montecarlo.distributions import Distribution
from imprecise.montecarlo.estimate import Estimate
from imprecise.montecarlo.family import Family, Vector
from imprecise.montecarlo.proposals import samplers
from imprecise.montecarlo.sampling import REPLICATIONS, DegenerateWeightsError, Means, Transformed, read_function
from imprecise.montecarlo.search import Objective, is_flat, least, scout, search
from imprecise.spaces import read_choice

SCOUT_SIZE, PILOT_SIZE = 32, 100  # draws in each replication, to screen many members and to aim the proposal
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

    def sample(sampler: Callable[..., Any], size: int) -> Objective:
        """A new sample, on which an upper expectation is a lower one with the sign changed."""
        drawn = sampler(function, family, size, root.spawn(1)[0], executor)
        return lambda vectors: [m._replace(replications=sign * m.replications) for m in drawn.means(vectors)]

    def pilot(sampler: Callable[..., Any]) -> Distribution | None:
        design = family._parameters.design
        with suppress(DegenerateWeightsError):
            means = sample(partial(sampler, dilution=200), min(size, PILOT_SIZE))(design)
            return family._member(least(dict(zip(design, means, strict=True))))
        return None

    def optimise(sampler: Callable[..., Any], is_fallback: bool) -> dict[Vector, Means]:
        objective, parameters = sample(sampler, size), family._parameters
        tried = search(objective, parameters)
        best = tried[least(tried)]
        is_unbeatable = best.is_indicator and best.replications.mean() == min(0, sign)
        if (
            sampler is not Transformed
            or parameters.is_listed
            or is_unbeatable
            or not (is_fallback or is_flat(tried, 0.5))
        ):
            return tried
        # Members too narrow to share weights, or a plateau, can hide a basin between the design points.
        tried = search(objective, parameters, scout(sample(sampler, SCOUT_SIZE), parameters))
        if is_fallback and is_flat(tried, 1):
            raise ImpreciseError(
                "The function was the same on every member tried, and the members are too narrow to rule out "
                "one that was missed. Narrow the ranges, or accept the risk with method='quantile'."
            )
        return tried

    failed: list[Vector] = []
    for sampler in samplers(family, method, proposal, failed, pilot):
        try:
            tried = optimise(sampler, bool(failed))
            optimum = least(tried)
            (fresh,) = sample(sampler, size)([optimum])
        except DegenerateWeightsError as error:
            failed[:] = error.witness
            continue
        best = tried[optimum]
        span = float(np.ptp(function(np.arange(len(family.model.space))))) if family.model else None
        limits = sign * np.array(confidence_limits(list(tried.values()), best, fresh, level, span)) + 0.0
        value, *ends = (limits.clip(0, 1) if best.is_indicator else limits).tolist()
        return Estimate(
            value,
            (min(ends), max(ends)),
            family._describe(optimum),
            float(best.effective_size),
            size * REPLICATIONS,
            level,
            "the quantile transform" if sampler is Transformed else "importance sampling",
            root.entropy,
            "lower" if sign > 0 else "upper",
        )
    raise ImpreciseError(
        f"The importance weights degenerate at {family._describe(failed[0])}, so no interval could be trusted. "
        "Take more samples, narrow the family, or leave method= and proposal= to their defaults."
    )
