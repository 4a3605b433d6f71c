"""Lower and upper expectations: the entry points, and the reading of their arguments."""

import math
from concurrent.futures import Executor
from typing import get_args

import numpy as np

from imprecise.arithmetic import exact
from imprecise.errors import InputError
from imprecise.montecarlo.arguments import Integrand, read_count, read_function, read_seed
from imprecise.montecarlo.confidence import confidence_limits
from imprecise.montecarlo.distributions import read_distribution
from imprecise.montecarlo.estimate import Estimate
from imprecise.montecarlo.family import Family, members_of
from imprecise.montecarlo.minimisation import Method, Minimisation
from imprecise.montecarlo.protocols import Number, Seed
from imprecise.montecarlo.sampling import REPLICATIONS, Problem
from imprecise.spaces import read_choice


def lower_expectation(
    f: Integrand,
    family: Family,
    samples: int = 20_000,
    seed: Seed = None,
    method: Method | None = None,
    proposal: object = None,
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
    f: Integrand,
    family: Family,
    samples: int = 20_000,
    seed: Seed = None,
    method: Method | None = None,
    proposal: object = None,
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


def _estimate(
    sign: int,
    f: Integrand,
    family: Family,
    samples: Number,
    seed: Seed,
    method: Method | None,
    proposal: object,
    confidence: Number,
    executor: Executor | None,
) -> Estimate:
    members = members_of(family)
    function = read_function(f, members)
    root = read_seed(seed)
    level = float(exact(confidence))
    size = math.ceil(read_count(samples, "samples", 4 * REPLICATIONS) / REPLICATIONS)
    if not 0 < level < 1:
        raise InputError(f"confidence is {confidence}; it must lie between 0 and 1, like 0.95.")
    if method is not None:
        read_choice(method, get_args(Method), "method")

    given = None if proposal is None else read_distribution(proposal)
    minimum = Minimisation(Problem(function, sign, members, executor), size, root).run(method, given)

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
        parameters=members.describe(minimum.optimum),
        effective_sample_size=best.effective_size,
        samples=size * REPLICATIONS,
        confidence=level,
        method=minimum.method,
        seed=root.entropy,
        side="lower" if sign > 0 else "upper",
    )
