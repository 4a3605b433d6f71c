"""Rare penalties, heavy tails and far draws, each against a closed form or a quadrature."""

import math

import numpy as np
import pytest
from scipy import special, stats

from imprecise import InputError
from imprecise.montecarlo import Family, lower_expectation, upper_expectation

pytestmark = pytest.mark.filterwarnings("error")
both_methods = pytest.mark.parametrize("method", ["importance", "quantile"])

SHIFTED = Family(stats.norm, loc=(0, 1))
score = stats.norm.isf


def identity(x):
    return x


def assert_holds(estimate, truth, width):
    low, high = estimate.interval
    assert low <= truth <= high and high - low < width


@both_methods
@pytest.mark.parametrize("chance", [1e-4, 1e-8, 1e-11])
def test_a_penalty_in_either_tail_decides_the_optimal_member(chance, method):
    options = {"seed": 1, "method": method, "confidence": 0.999}
    upper = upper_expectation(lambda x: -x + 10 / chance * (x > 1 + score(chance)), SHIFTED, **options)
    lower = lower_expectation(lambda x: -x - 10 / chance * (x < -score(chance)), SHIFTED, **options)
    assert_holds(upper, 9, 5)
    assert_holds(lower, -10, 5)
    assert upper.parameters["loc"] > 0.95 and lower.parameters["loc"] < 0.05


UPPER = {
    "Pareto": (identity, Family(stats.pareto, b=(1.16, 3)), 1.16 / 0.16),
    "Student": (np.square, Family([stats.t(2.5), stats.t(9)]), 2.5 / 0.5),
    "lognormal": (identity, Family(stats.lognorm, s=(1, 4)), math.exp(8)),
    "Zipf": (identity, Family([stats.zipf(2.3), stats.zipf(4)]), special.zeta(1.3) / special.zeta(2.3)),
    "Poisson": (
        lambda x: 1e10 * (x > 25),
        Family([stats.poisson(2), stats.poisson(5)]),
        1e10 * stats.poisson.sf(25, 5),
    ),
    "a list": (lambda x: x + 1e10 * (x > 20), Family([stats.norm(3), stats.expon()]), 1 + 1e10 * math.exp(-20)),
    "a newer class": (lambda x: 1e9 * (x > 7), Family(stats.Normal, mu=(0, 1), sigma=1), 1e9 * stats.norm.sf(6)),
    "a sum of inputs": (
        lambda x: 1e10 * (x.sum(axis=1) > 1 + score(1e-10) * 3**0.5),
        Family.independent(SHIFTED, stats.norm(), stats.norm()),
        1,
    ),
    "correlated inputs": (
        lambda x: 1e8 * (x[:, 1] > 1 + score(1e-8)),
        Family(stats.multivariate_normal, mean=[0, (0, 1)], cov=[[1, 0.5], [0.5, 1]]),
        1,
    ),
}


@both_methods
@pytest.mark.parametrize("name", UPPER)
def test_means_that_come_from_the_tails(name, method):
    f, family, truth = UPPER[name]
    assert_holds(upper_expectation(f, family, seed=1, method=method, confidence=0.999), truth, truth)


@pytest.mark.parametrize("deviation", [0.9, 2])
def test_a_given_proposal_reaches_the_tails(deviation):
    proposal = stats.norm(0.5, deviation)
    estimate = upper_expectation(
        lambda x: x + 1e12 * (x > 1 + score(1e-11)), SHIFTED, seed=1, proposal=proposal, confidence=0.999
    )
    assert_holds(estimate, 11, 20)


@both_methods
def test_only_a_side_that_does_not_settle_is_unbounded(method):
    options = {"samples": 4000, "seed": 1, "method": method, "confidence": 0.999}
    paretos = Family(stats.pareto, b=(1, 3))
    upper = upper_expectation(identity, paretos, **options)
    assert 10 < upper.interval[0] < upper.interval[1] == math.inf and repr(upper).encode("cp1252")
    assert_holds(lower_expectation(identity, paretos, **options), 1.5, 0.1)
    assert lower_expectation(identity, Family(stats.cauchy, loc=(0, 1)), **options).interval == (-math.inf, math.inf)
    assert upper_expectation(lambda x: np.where(x > 7, np.inf, x), SHIFTED, **options).interval[1] == math.inf


@both_methods
def test_far_draws_do_not_break_a_function(method):
    options = {"samples": 2000, "seed": 1, "method": method, "confidence": 0.999}
    assert_holds(lower_expectation(lambda x: np.log(1 - x), Family(stats.beta, a=1, b=(0.4, 2)), **options), -2.5, 0.6)
    positive = stats.norm(36, 6)
    for root in (np.sqrt, np.vectorize(math.sqrt)):
        assert_holds(lower_expectation(root, Family(positive), **options), positive.expect(np.sqrt, lb=0, ub=90), 0.1)


def test_a_continuous_family_without_a_quantile_formula():
    estimate = lower_expectation(np.square, Family(stats.foldnorm(1)), 160, seed=1, method="quantile", confidence=0.999)
    assert_holds(estimate, 2, 3)


def test_a_periodic_density_is_not_used_for_weights():
    family = Family([stats.vonmises(1, loc=0), stats.vonmises(1, loc=2)])
    assert_holds(lower_expectation(np.negative, family, 320, seed=1, confidence=0.999), -2, 0.6)
    with pytest.raises(InputError, match="disagrees with its quantiles"):
        lower_expectation(np.negative, Family(stats.vonmises, kappa=1, loc=(0, 2)), method="importance")
