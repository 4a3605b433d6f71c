"""Lower and upper expectations: the entry points, and the reading of their arguments."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from typing import get_args

import numpy as np

from imprecise.arithmetic import exact
from imprecise.errors import InputError
from imprecise.inputs import read_choice
from imprecise.montecarlo.arguments import Integrand, read_count, read_function, read_seed
from imprecise.montecarlo.confidence import confidence_limits
from imprecise.montecarlo.distributions import read_distribution
from imprecise.montecarlo.estimate import Estimate
from imprecise.montecarlo.family import Family, members_of
from imprecise.montecarlo.minimisation import Method, Minimisation
from imprecise.montecarlo.protocols import Number, Seed
from imprecise.montecarlo.sampling import REPLICATIONS, SamplingProblem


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
    """Estimate the least expectation of `f` over a family of distributions.

    The estimate is the least, over the members, of the mean of `f` on one sample that they all share. It is biased
    down, and the confidence interval allows for that. Some draws are placed in the far tails, with weights. Where a
    tail does not settle, the interval is unbounded.

    Parameters
    ----------
    f : function or gamble
        It maps an array of draws, one a row, to a number for each; return booleans for a probability. On a finite model
        it is a gamble.
    family : Family
        The distributions.
    samples : int, default 20,000
        The number of draws, from 64 to 20 million. It is rounded up to a multiple of the 16 replications.
    seed : int or numpy.random.Generator, optional
        The same whole number gives the same estimate. By default it is drawn at random, and the result records it.
    method : {"importance", "quantile"}, optional
        The first evaluates `f` once on each draw from the `proposal`, and reweights. The second sends uniform numbers
        through quantile functions, and evaluates `f` for each member tried. By default importance sampling comes first;
        if weights degenerate the proposal is moved, and then the quantile transform takes over.
    proposal : scipy.stats distribution, optional
        What importance sampling draws from. It must cover the support of every member. By default it is a mixture
        spread over the family.
    confidence : float, default 0.95
        The level of the interval, between 0 and 1.
    executor : concurrent.futures.Executor, optional
        The replications run on it, with the same result. A process pool needs a function that pickles.

    Returns
    -------
    Estimate
        It has the `value`, a confidence `interval`, and the `parameters` of the optimal member.

    Raises
    ------
    InputError
        If `f` does not give one finite number for each ordinary draw, or the method or the proposal does not suit the
        family.
    ImpreciseError
        If the weights degenerate and the quantile transform cannot take over, or the members are too narrow to be
        searched.
    TooLargeError
        If there are too many samples.

    See Also
    --------
    upper_expectation : The greatest expectation.
    bias_study : Shows the bias against the sample size.

    References
    ----------
    Decadt, De Cooman and De Bock (2019).

    Examples
    --------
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
    """Estimate the greatest expectation of `f` over a family of distributions.

    It is minus the lower expectation of -f, so it is biased up. `lower_expectation` describes the estimator.

    Parameters
    ----------
    f : function or gamble
        It maps an array of draws, one a row, to a number for each; return booleans for a probability. On a finite model
        it is a gamble.
    family : Family
        The distributions.
    samples : int, default 20,000
        The number of draws, from 64 to 20 million. It is rounded up to a multiple of the 16 replications.
    seed : int or numpy.random.Generator, optional
        The same whole number gives the same estimate. By default it is drawn at random, and the result records it.
    method : {"importance", "quantile"}, optional
        The first evaluates `f` once on each draw from the `proposal`, and reweights. The second sends uniform numbers
        through quantile functions, and evaluates `f` for each member tried. By default importance sampling comes first;
        if weights degenerate the proposal is moved, and then the quantile transform takes over.
    proposal : scipy.stats distribution, optional
        What importance sampling draws from. It must cover the support of every member. By default it is a mixture
        spread over the family.
    confidence : float, default 0.95
        The level of the interval, between 0 and 1.
    executor : concurrent.futures.Executor, optional
        The replications run on it, with the same result. A process pool needs a function that pickles.

    Returns
    -------
    Estimate
        It has the `value`, a confidence `interval`, and the `parameters` of the optimal member.

    Raises
    ------
    InputError
        If `f` does not give one finite number for each ordinary draw, or the method or the proposal does not suit the
        family.
    ImpreciseError
        If the weights degenerate and the quantile transform cannot take over, or the members are too narrow to be
        searched.
    TooLargeError
        If there are too many samples.

    See Also
    --------
    lower_expectation : The least expectation.

    References
    ----------
    Decadt, De Cooman and De Bock (2019).

    Examples
    --------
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
    minimum = Minimisation(SamplingProblem(function, sign, members, executor), size, root).run(method, given)

    best = minimum.tried[minimum.optimum]
    span = None
    if family.model is not None:
        span = float(np.ptp(np.asarray(function(np.arange(len(family.model.space))))))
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
