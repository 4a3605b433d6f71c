"""Lower and upper expectations: the entry points, and the reading of their arguments."""

import math
from concurrent.futures import Executor
from typing import Any

import numpy as np

from imprecise.basics.reading import read_choice
from imprecise.errors import InputError, TooLargeError
from imprecise.montecarlo.confidence import confidence_limits
from imprecise.montecarlo.distributions import read_distribution
from imprecise.montecarlo.estimate import Estimate
from imprecise.montecarlo.evaluation import Function
from imprecise.montecarlo.family import Family
from imprecise.montecarlo.minimisation import Minimisation
from imprecise.montecarlo.sampling import REPLICATIONS, Problem
from imprecise.rational import exact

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

    Some draws are placed in the far tails, with weights. Where a tail does not settle, the interval is unbounded.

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


def read_function(f: Any, family: Family) -> Function:
    if not isinstance(family, Family):
        raise InputError(f"{family!r:.80} is not a Family; wrap it in montecarlo.Family.")
    if family.model is not None:
        return np.array(family.model.space.gamble(f)._numeric(), dtype=float).take
    if not callable(f):
        raise InputError(f"{f!r:.80} is not a function; give one that maps an array of draws to their values.")
    return f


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

    given = None if proposal is None else read_distribution(proposal)
    minimum = Minimisation(Problem(function, sign, family, executor), size, root).run(method, given)

    best = minimum.tried[minimum.optimum]
    span = None
    if family.model is not None:
        span = float(np.ptp(function(np.arange(len(family.model.space)))))
    # Adding zero turns a negative zero into a plain one.
    figures = sign * np.array([best.mean, *confidence_limits(minimum, level, span)]) + 0.0
    if best.is_indicator:
        figures = figures.clip(0, 1)
    value, *ends = figures.tolist()
    return Estimate(
        value=value,
        interval=(min(ends), max(ends)),
        parameters=family._describe(minimum.optimum),
        effective_sample_size=best.effective_size,
        samples=size * REPLICATIONS,
        confidence=level,
        method=minimum.method,
        seed=root.entropy,
        side="lower" if sign > 0 else "upper",
    )
