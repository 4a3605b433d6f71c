"""The confidence interval for a lower expectation.

Each replication's least mean is biased down, and the optimal member's mean on fresh replications is biased up. Both
are arrays of shape (REPLICATIONS,). With t for Student's quantile and se for the standard error, the interval is

    [mean(minima) - t se(minima), mean(fresh) + t se(fresh)].

It is then widened for rare draws that every replication missed, and for the tails beyond the farthest draws.

>>> from imprecise import montecarlo
>>> from scipy.stats import norm
>>> low, high = montecarlo.lower_expectation(np.square, montecarlo.Family(norm, loc=(1, 2)), seed=0).interval
>>> 1.9 < low < 2 < high < 2.1
True

For the bias of the least mean, see Troffaes (2017) and Decadt, De Cooman and De Bock (2019).
"""

import math

import numpy as np
from scipy import special

from imprecise.montecarlo.minimisation import SampleMinimum
from imprecise.montecarlo.sampling import REPLICATIONS


def confidence_limits(minimum: SampleMinimum, level: float, span: float | None) -> tuple[float, float]:
    """The ends of the interval; `span` is that of the function's values, if it is known."""
    best, fresh = minimum.tried[minimum.optimum], minimum.fresh
    tail = (1 - level) / 2
    reach = -special.stdtrit(REPLICATIONS - 1, tail) / math.sqrt(REPLICATIONS)
    # Replications can all agree by missing the same rare draws; about -log(tail) of those go unseen by chance.
    unseen = -math.log(tail) * _resolution(minimum, span)
    below, above = _beyond_the_sample(minimum)

    minima = np.min([means.replications for means in minimum.tried.values()], axis=0)
    low = minima.mean() - reach * max(minima.std(ddof=1), best.replications.std(ddof=1)) - unseen - below
    high = fresh.mean + reach * fresh.replications.std(ddof=1) + unseen + above
    return float(low), float(max(high, best.mean))


def _resolution(minimum: SampleMinimum, span: float | None) -> float:
    """How far one unseen draw could move the optimal member's mean."""
    best = minimum.tried[minimum.optimum]
    resolution = max(best.resolution, minimum.fresh.resolution)
    if best.is_indicator:
        span = 1
    elif span is None and not resolution:
        # A constant sample says nothing of what else occurs.
        span = max(means.span for means in minimum.tried.values()) or math.inf
    return max(resolution, (span or 0) / best.effective_size)


def _beyond_the_sample(minimum: SampleMinimum) -> tuple[float, float]:
    """How far the unsampled tails could lower the least mean, which any member can do, and raise the optimal one."""
    best = minimum.tried[minimum.optimum]
    below = above = 0.0
    for vector, remainder in minimum.remainders.items():
        gap_to_best = minimum.tried[vector].mean - best.mean
        below = max(below, remainder.below - gap_to_best)
        if vector == minimum.optimum:
            above = remainder.above
    if any(-math.inf in means.infinities for means in [*minimum.tried.values(), minimum.fresh]):
        below = math.inf
    if math.inf in best.infinities | minimum.fresh.infinities:
        above = math.inf
    return below, above
