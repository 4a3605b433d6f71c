"""The confidence interval.

Each replication's least mean is biased down, and the optimal member's mean on fresh replications is biased up.
The interval takes the outer Student-t limits of the two.
"""

import math

import numpy as np
from scipy import stats

from imprecise.montecarlo.sampling import REPLICATIONS, Means


def confidence_limits(
    tried: list[Means], best: Means, fresh: Means, level: float, span: float | None
) -> tuple[float, float, float]:
    """The estimate and the ends of its interval; `span` is that of the function's values, if it is known."""
    tail = (1 - level) / 2
    reach = stats.t.isf(tail, REPLICATIONS - 1) / math.sqrt(REPLICATIONS)
    minima, value = np.min([means.replications for means in tried], axis=0), best.replications.mean()
    # Replications can all agree by missing the same rare draws; about -log(tail) of those go unseen by chance.
    resolution = max(best.resolution, fresh.resolution)
    if best.is_indicator:
        span = 1
    elif span is None and not resolution:
        span = max(means.span for means in tried) or math.inf  # a constant sample says nothing of what else occurs
    unseen = -math.log(tail) * max(resolution, (span or 0) / best.effective_size)
    low = minima.mean() - reach * max(minima.std(ddof=1), best.replications.std(ddof=1)) - unseen
    high = fresh.replications.mean() + reach * fresh.replications.std(ddof=1) + unseen
    return float(value), float(low), float(max(high, value))
