"""Seeded statistical checks, each against a value known in closed form or exactly."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from scipy import optimize, stats

from imprecise import ImpreciseError, InputError, Space, TooLargeError, models
from imprecise.montecarlo import Family, bias_study, lower_expectation, upper_expectation
from imprecise.textbook import decadt

NORMALS = Family(stats.norm, loc=(-1, 2), scale=(1, 2))
CREDAL = models.probability_intervals(Space(["a", "b", "c"]), [0, 0.2, 0.1], [0.5, 0.6, 0.7])


def identity(x):
    return x


def two_wells(x):
    return -np.exp(-((x - 1) ** 2)) - 1.5 * np.exp(-4 * (x - 7.3) ** 2)


def first(x):
    return x[:, 0]


PROBLEMS = {
    "ranges": (np.square, NORMALS, 1),
    "a large offset": (lambda x: x + 1e6, NORMALS, 1e6 - 1),
    "a step function": (lambda x: abs(x) >= 2, decadt.normals, decadt.TRUTH),
    "two wells": (two_wells, Family(stats.norm, loc=(-2, 10), scale=0.25), -1.5 / 1.5**0.5),
    "a shape parameter": (identity, Family(stats.gamma, a=[2, 5], scale="1/2"), 1),
    "whole numbers": (lambda x: (x - 4) ** 2, Family(stats.binom, n=range(3, 13), p=0.5), 2),
    "moving supports": (identity, Family(stats.uniform, loc=(0, 3), scale=(1, 2)), 0.5),
    "a list": (identity, Family([stats.expon(scale=2), stats.uniform(0, 3), stats.norm(4)]), 1.5),
    "a credal set": ([3, 1, -2], Family(CREDAL), float(CREDAL.lower([3, 1, -2]))),
    "the newer scipy classes": (identity, Family(stats.Normal, mu=(1, 2), sigma=1), 1),
    "multivariate": (
        lambda x: x.prod(axis=1),
        Family(stats.multivariate_normal, mean=[(1, 2), 3], cov=[[1, 0.5], [0.5, 1]]),
        3.5,
    ),
    "independent": (lambda x: x.sum(axis=1), Family.independent(NORMALS, stats.poisson(3)), 2),
    "a linear constraint": (
        identity,
        Family(lambda t: stats.beta(*t), bounds=[(1, 4), (1, 4)], constraints=optimize.LinearConstraint([1, 1], ub=4)),
        0.25,
    ),
    "a curved constraint": (
        lambda x: x.sum(axis=1),
        Family(stats.multivariate_normal, mean=[(-1, 1), (-1, 1)], constraints=lambda t: 1 - t @ t),
        -(2**0.5),
    ),
}


@pytest.mark.parametrize("method", ["importance", "quantile"])
@pytest.mark.parametrize("name", PROBLEMS)
def test_estimates_find_the_true_value(name, method):
    f, family, truth = PROBLEMS[name]
    estimate = lower_expectation(f, family, seed=1, method=method, confidence=0.999)
    low, high = estimate.interval
    assert (
        low <= truth <= high
        and low <= estimate.value <= high
        and abs(estimate.value - truth) < 0.03
        and high - low < 0.4
    )
    assert 100 <= estimate.effective_sample_size <= estimate.samples == 20_000 and "not an exact value" in repr(
        estimate
    )


def test_the_beam_finds_the_higher_of_its_two_maxima():
    for method in ("importance", "quantile"):
        estimate = upper_expectation(decadt.beam_fails, decadt.springs, seed=2, method=method)
        assert estimate.parameters == pytest.approx({"loc": 20, "scale": 3}, abs=0.05)
        assert estimate.interval[0] < 0.221498 < estimate.interval[1]


def test_a_family_with_no_quantile_transform():
    family = Family(lambda t: stats.multinomial(5, [t[0], 1 - t[0]]), bounds=[(0.3, 0.6)])
    assert lower_expectation(first, family, 4000, seed=1).value == pytest.approx(1.5, abs=0.1)
    with pytest.raises(InputError, match="no common quantile"):
        lower_expectation(first, family, method="quantile")


def test_intervals_cover_at_small_sample_sizes():
    intervals = [lower_expectation(decadt.outside, decadt.normals, 640, seed).interval for seed in range(40)]
    assert sum(low <= decadt.TRUTH <= high for low, high in intervals) >= 36


def test_an_event_that_was_never_seen_is_not_declared_impossible():
    estimate = upper_expectation(lambda x: x > 10, Family(stats.norm, loc=(0, 1)), seed=1)
    assert estimate.value == estimate.interval[0] == 0 and estimate.interval[1] > stats.norm.sf(9)


def test_degenerate_weights_move_the_proposal_change_the_method_or_raise():
    apart, hopeless = (Family(stats.norm, loc=(-width, width), scale=0.1) for width in (6, 700))
    moved, changed = (lower_expectation(lambda x: (x - 1) ** 2, family, seed=1) for family in (apart, hopeless))
    assert (moved.method, changed.method) == ("importance sampling", "the quantile transform")
    assert all(low <= 0.01 <= high for low, high in (moved.interval, changed.interval))
    for options in ({"method": "importance"}, {"proposal": stats.norm(0, 1)}):
        with pytest.raises(ImpreciseError, match="degenerate"):
            lower_expectation(identity, hopeless, seed=1, **options)


def test_importance_sampling_evaluates_each_draw_once():
    seen = []
    lower_expectation(lambda x: seen.extend(x) or x, NORMALS, 8000, seed=1)
    assert len(seen) == 1600 + 2 * 8000  # a pilot, the shared sample, and a fresh one
    assert len(set(seen)) > len(seen) - 10  # the farthest draws can round to the same float


@pytest.mark.parametrize("method", ["importance", "quantile"])
def test_the_seed_decides_the_result_wherever_it_runs(method):
    serial = lower_expectation(np.square, NORMALS, 640, method=method)
    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(1, get_context("spawn")) as processes:
        for executor in (None, threads, processes):
            assert lower_expectation(np.square, NORMALS, 640, serial.seed, method, executor=executor) == serial
    assert lower_expectation(np.square, NORMALS, 640, serial.seed + 1, method).value != serial.value


def test_the_bias_of_a_finite_family_is_the_known_one():
    """With one draw, shared and separate samples give the least of two equal and of two independent normals."""
    twins = Family([stats.norm(), stats.norm()])
    study = bias_study(identity, twins, sizes=[1, 4], replications=20_000, seed=1)
    assert study.shared.mean(axis=1) == pytest.approx([0, 0], abs=0.03)
    assert study.separate.mean(axis=1) == pytest.approx([-(np.pi**-0.5), -(np.pi**-0.5) / 2], abs=0.03)
    with ThreadPoolExecutor(2) as threads:
        assert (bias_study(identity, twins, [1, 4], 20_000, 1, threads).shared == study.shared).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lower_expectation(lambda x: np.where(x > 3, np.nan, x), NORMALS), "NaN"),
        (lambda: lower_expectation(lambda x: 1.0, NORMALS), "shape"),
        (lambda: lower_expectation(lambda x: x[:, None], NORMALS), "shape"),
        (lambda: lower_expectation(lambda x: 1 if x > 0 else 0, NORMALS), "vectorize"),
        (lambda: lower_expectation(identity, stats.norm()), "not a Family"),
        (lambda: lower_expectation(identity, NORMALS, proposal=stats.uniform(-50, 100)), "misses part of the support"),
        (lambda: lower_expectation(identity, NORMALS, proposal=stats.poisson(3)), "misses part of the support"),
        (lambda: lower_expectation(identity, NORMALS, samples=10), "at least 64"),
        (lambda: lower_expectation(identity, NORMALS, confidence=95), "0.95"),
        (lambda: Family(stats.norm, loc=(2, 1)), "is empty"),
        (lambda: Family(stats.norm, loc=(0, np.inf)), "finite"),
        (lambda: Family(stats.norm, scale=(-1, 1)), "rejects the parameters.*-1"),
        (lambda: Family(stats.norm, mean=(0, 1)), "rejects the parameters"),
        (lambda: Family(stats.binom, n=(2, 5), p=0.5), r"range\(low"),
        (lambda: Family(stats.multivariate_normal, mean=(0, 1)), "vector or a range"),
        (lambda: Family(lambda t: stats.norm(t[0])), "bounds="),
        (lambda: Family(stats.norm, loc=(0, 1), constraints=lambda t: t[0] - 2), "No parameter vector"),
        (lambda: Family(stats.norm, loc=(0, 1), constraints=lambda t: t[0] < 0.5), "true or false"),
        (lambda: Family([]), "no family"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_too_many_samples_are_refused():
    with pytest.raises(TooLargeError):
        lower_expectation(identity, NORMALS, samples=1e12)


NARROW = Family(stats.norm, loc=(0, 10), scale=0.2)
SIGNS = np.array([1, -1, -1, 1, 1, 1, -1, 1, -1])


@pytest.mark.parametrize(
    ("f", "family", "truth"),
    [
        (lambda x: x == 7, Family(stats.poisson, mu=(0, 10_000)), stats.poisson.pmf(7, 7)),
        (lambda x: (x > 1) & (x < 2), Family(stats.expon, scale=(0.01, 1e6)), 0.25),
        (
            lambda x: (abs(x - 6) < 0.5).all(axis=1),
            Family.independent(*[NARROW] * 3),
            (1 - 2 * stats.norm.sf(2.5)) ** 3,
        ),
        (
            lambda x: x @ SIGNS > 4.7,
            Family.independent(*[Family(stats.norm, loc=(0, 1), scale=0.1)] * 9),
            stats.norm.cdf(1),
        ),
        (lambda x: 1e6 * (x > 5.5), Family(stats.norm, loc=(-1, 0)), 1e6 * stats.norm.sf(5.5)),
        ([0, 1, 10**6], Family(models.linear_vacuous(CREDAL.space, [0.5, 0.5, 0], 1e-5)), 10.499995),
    ],
)
def test_hidden_basins_and_unseen_payoffs_are_covered(f, family, truth):
    estimate = upper_expectation(f, family, 4000, seed=1, confidence=0.999)
    assert estimate.interval[0] <= truth <= estimate.interval[1] and repr(estimate)


def test_a_search_with_nothing_to_follow_raises():
    with pytest.raises(ImpreciseError, match="same on every member"):
        upper_expectation(lambda x: abs(x - 1234.5) < 0.01, Family(stats.norm, loc=(0, 1e6), scale=0.01), 640, seed=1)
