"""Decadt, De Cooman and De Bock: Monte Carlo lower expectations. These checks are statistical, with fixed seeds."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from imprecise import plotting
from imprecise.display import Floats
from imprecise.montecarlo import BiasStudy, Family, bias_study, lower_expectation, sample_means, upper_expectation
from imprecise.montecarlo.distributions import stats
from imprecise.plotting import style
from imprecise.textbook.results import Result

SOURCE = "Decadt, De Cooman and De Bock (2019), Monte Carlo Estimation for Imprecise Probabilities, PMLR 103:135-144"
FETZ = "Fetz (2019), PMLR 103:185-193"
TROFFAES = "Troffaes (2017), PMLR 62:325-332"
MISPRINTS = ["The slides give the almost-sure limit probability 0; it has probability 1."]


def beam_fails(stiffness: Floats) -> NDArray[np.bool_]:
    """A beam on a spring. The paper prints no parameters, so these are ours."""
    length, rigidity, moment, load = 3, 1, 21, 100
    c = 5 * stiffness / (384 * rigidity / length**3 + 8 * stiffness)
    return moment - load * length**2 / 4 * np.maximum((1 - c) ** 2 / 2, c - 1 / 2) <= 0


def outside(x: Floats) -> NDArray[np.bool_]:
    return abs(x) >= 2


def weighted(x: Floats) -> Floats:
    return x @ [1, 2, 5, 4, -3]


def _unused_strength(alpha: Floats) -> float:
    return float(2 - alpha.sum())


springs = Family(stats.norm, loc=(20, 30), scale=(0.5, 3))
normals = Family(stats.norm, loc=(-7, 7), scale=2)
dirichlets = Family(stats.dirichlet, alpha=[(0.2, 1.2)] * 5, constraints={"type": "eq", "fun": _unused_strength})
TRUTH = float(2 * stats.norm.sf(1))


@cache
def study() -> BiasStudy:
    return bias_study(outside, normals, sizes=[10, 30, 100, 300], replications=400, seed=1)


def _biases() -> list[float]:
    return list(study().shared.mean(axis=1) - TRUTH)


def _separate_samples_do_worse() -> bool:
    return bool((study().separate.mean(axis=1) < study().shared.mean(axis=1)).all())


ours = partial(Result, source=SOURCE, status="ours")
fetz = partial(Result, source=FETZ, status="printed", tolerance=0.005)
troffaes = partial(Result, source=TROFFAES, status="printed", tolerance=0.1)

RESULTS = [
    # The paper's claims about the bias are general; the study that they are checked on is ours.
    ours("Statistical: the bias is negative at each size", lambda: bool(max(_biases()) < 0), True),
    ours("Statistical: it shrinks from 10 to 300 draws", lambda: _biases() == sorted(_biases()), True),
    ours("The bias at 300 draws", lambda: _biases()[-1], 0, tolerance=0.02),
    ours("Statistical: separate samples do worse", _separate_samples_do_worse, True),
    ours(
        "The beam's upper failure probability",
        lambda: upper_expectation(beam_fails, springs, seed=1).value,
        0.221498,
        tolerance=0.005,
    ),
    fetz("Lower probability of |X| >= 2", lambda: lower_expectation(outside, normals, seed=1).value, 0.3173),
    troffaes("Lower Dirichlet expectation", lambda: lower_expectation(weighted, dirichlets, seed=1).value, -0.6),
]


def figure_bias() -> style.Panel:
    """The bias against the sample size, and the convergence of the estimates."""
    left, right = plotting.panels(2, 4.4, 3.2)
    sizes = study().sizes
    entries: list[style.LegendEntry] = []
    designs = {"one shared sample": study().shared, "separate samples": study().separate}
    for series, (name, estimates) in enumerate(designs.items()):
        biases = estimates.mean(axis=1) - TRUTH
        errors = 2 * estimates.std(axis=1) / estimates.shape[1] ** 0.5  # two standard errors
        colour, marker, dash = style.COLOURS[series], style.MARKERS[series], style.DASHES[series]
        curve = left.errorbar(sizes, biases, errors, linestyle=dash, color=colour, marker=marker, markersize=4)
        entries.append((curve, name))
    low, high = np.quantile(study().shared, [0.05, 0.95], axis=1)
    band = right.fill_between(sizes, low, high, linewidth=0, **style.area(0))
    (mean,) = right.plot(sizes, study().shared.mean(axis=1), color=style.COLOURS[0], marker="o", markersize=4)
    for ax, level, label in ((left, 0, "bias"), (right, TRUTH, "estimate")):
        truth = ax.axhline(level, color=style.ink(), linewidth=0.8, linestyle=":")
        ax.set_xscale("log")
        ax.set_xticks(sizes, list(map(str, sizes)))
        style.frame(ax, "sample size", label)
    style.legend(left, entries, "lower right")
    style.legend(right, [(truth, "true value"), (mean, "mean, shared sample"), (band, "90% of runs")], "lower right")
    return left


def figure_envelope() -> style.Panel:
    """Sample means against the parameter, on eight samples of 40 draws, with their minima and lower envelope."""
    ax = plotting.panels(1, 6.0, 3.6)[0]
    locations = np.linspace(-3, 3, 241)
    curves = np.array([sample_means(outside, normals, locations, 40, seed) for seed in range(8)])
    sampled = ax.plot(locations, curves.T, color=style.COLOURS[0], linewidth=0.6, alpha=0.5)[0]
    (envelope,) = ax.plot(locations, curves.min(axis=0), color=style.COLOURS[1], linewidth=1.4)
    (minima,) = ax.plot(locations[curves.argmin(axis=1)], curves.min(axis=1), "o", color=style.COLOURS[0], markersize=4)
    probabilities = stats.norm.sf(2, locations, 2) + stats.norm.cdf(-2, locations, 2)
    (truth,) = ax.plot(locations, probabilities, "--", color=style.ink())
    style.frame(ax, "mean of the normal distribution", "probability of |X| ≥ 2")
    entries = [
        (truth, "true probability"),
        (sampled, "one sample"),
        (minima, "its estimate"),
        (envelope, "lower envelope"),
    ]
    style.legend(ax, entries, "upper center", columns=2)
    return ax


def figure_beam() -> style.Panel:
    """The beam's failure probability over its box of parameters, with the two local maxima."""
    ax = plotting.panels(1, 5.6, 3.6)[0]
    means, deviations = np.meshgrid(np.linspace(20, 30, 41), np.linspace(0.5, 3, 21))
    vectors = np.column_stack([means.ravel(), deviations.ravel()])
    risks = sample_means(beam_fails, springs, vectors, 20_000, seed=1).reshape(means.shape)
    levels = [0.01, 0.05, 0.1, 0.15, 0.2]
    ax.contourf(means, deviations, risks, [0, *levels, 0.25], cmap="Blues", alpha=0.7)
    contours = ax.contour(means, deviations, risks, levels[:3], colors="#333333", linewidths=0.6)
    for label in ax.clabel(contours, fmt="%g"):
        label.set(**style.font(9))
    # Both maxima lie at the greatest deviation, one at each end of the means.
    for column, name, side in ((0, "global", "left"), (-1, "local", "right")):
        place = (means[-1, column], deviations[-1, column])
        ax.plot(*place, "o", color=style.COLOURS[1], clip_on=False)
        text = f"{name} maximum ≈ {risks[-1, column]:.2f}"
        ax.annotate(text, place, (0, 7), textcoords="offset points", ha=side, annotation_clip=False, **style.font())
    style.frame(ax, "mean stiffness", "standard deviation")
    return ax


FIGURES = {"decadt-bias": figure_bias, "decadt-envelope": figure_envelope, "decadt-beam": figure_beam}
