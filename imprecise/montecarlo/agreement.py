"""Whether a family's densities describe the same distributions as its quantiles.

Importance sampling draws with the one and weights with the other. They differ for `scipy.stats.vonmises`, whose
density repeats along the whole line while its quantiles cover one period. The check is that the density times the
distance between two close quantiles gives the mass between them, and that no density lies past the outermost ones.

>>> from imprecise.montecarlo.distributions import read_distribution
>>> from scipy.stats import norm, vonmises
>>> [densities_agree([read_distribution(kind(4, loc)) for loc in (0, 9)]) for kind in (vonmises, lambda _, m: norm(m))]
[False, True]
"""

from collections.abc import Sequence

import numpy as np

from imprecise.montecarlo.distributions import Distribution
from imprecise.montecarlo.protocols import Array

LEVELS = np.array([0.11, 0.27, 0.46, 0.73, 0.89])
STEP = 1e-3
OUTERMOST = 1e-6
SLACK = 1.02


def densities_agree(members: Sequence[Distribution]) -> bool:
    """Whether density and quantiles agree for each continuous univariate input of the members."""
    inputs = [each for member in members for each in member.univariates() if not any(each.discrete)]
    if not inputs:
        return True
    levels = np.concatenate([[OUTERMOST], LEVELS - STEP, LEVELS + STEP, [1 - OUTERMOST]])
    quantiles = np.array([each.quantile(levels[:, None]) for each in inputs])
    with np.errstate(all="ignore"):
        # Each density is asked about the draws of all the other members.
        grid = np.linspace(np.nanmin(quantiles), np.nanmax(quantiles), 512)
        return all(_agrees(each, own, grid) for each, own in zip(inputs, quantiles, strict=True))


def _agrees(distribution: Distribution, quantiles: Array, grid: Array) -> bool:
    first, last = quantiles[0], quantiles[-1]
    inner = quantiles[1:-1].reshape(2, -1)
    margin = (last - first) / 100
    outside = grid[(grid < first - margin) | (grid > last + margin)]
    densities = np.exp(distribution.log_density(np.concatenate([inner.ravel(), outside])))

    # Between two close quantiles lies a known mass, which the densities at the two should bracket.
    widths = inner[1] - inner[0]
    masses = densities[: inner.size].reshape(2, -1) * widths
    is_off = (masses.min(axis=0) > 2 * STEP * SLACK) | (masses.max(axis=0) < 2 * STEP / SLACK)
    is_resolved = widths > 1000 * np.spacing(abs(inner[0])) + 1e-300
    if np.count_nonzero(is_off & is_resolved) > 1:  # one pair may straddle a peak or a gap
        return False

    # Beyond the outermost quantiles, hardly any density should be left.
    return not (densities[inner.size :] * np.ptp(inner) > 1e-3).any()
