"""The result of a Monte Carlo run."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from imprecise.display import Block, Reported, Sentence, Table


@dataclass(frozen=True, repr=False)
class Estimate(Reported):
    """An estimated lower or upper expectation, with a confidence `interval` that accounts for its bias.

    Attributes
    ----------
    value : float
        The estimate, which `float(estimate)` gives too.
    interval : tuple of float
        The confidence limits. One is infinite where a tail does not settle.
    parameters : dict, array, int, Pmf or tuple
        Those of the optimal member: a dict, a vector, an index or a pmf, as the family was given. Independent inputs
        give a tuple of these.
    effective_sample_size : float
        How many draws of equal weight the optimal member's weighted ones are worth.
    samples : int
        The size of the sample.
    confidence : float
        The level of the interval.
    method : str
        The method that was used in the end.
    seed : int
        The same seed gives the same estimate.
    side : {"lower", "upper"}
        Which expectation is estimated.

    See Also
    --------
    lower_expectation, upper_expectation : These make it.

    Examples
    --------
    >>> import scipy.stats
    >>> estimate = montecarlo.lower_expectation(abs, montecarlo.Family(scipy.stats.expon, scale=(2, 3)), seed=1)
    >>> round(estimate.value, 1), estimate.interval[0] < 2 < estimate.interval[1], estimate.parameters
    (2.0, True, {'scale': 2.0})
    """

    value: float
    interval: tuple[float, float]
    parameters: Any = field(compare=False)
    effective_sample_size: float
    samples: int
    confidence: float
    method: str
    seed: int | Sequence[int] | None
    side: Literal["lower", "upper"]

    def __float__(self) -> float:
        return self.value

    def _report(self) -> list[Block]:
        low, high = self.interval
        # Two digits of the interval's width are all that mean anything; its ends are rounded outwards.
        places = min(max(1 - math.floor(math.log10(high - low if 0 < high - low < math.inf else 1e-5)), 0), 15)
        low, high = np.floor(low * 10**places) / 10**places, np.ceil(high * 10**places) / 10**places
        rows = [
            [f"{self.confidence * 100:g}% confidence interval", f"[{low:.{places}f}, {high:.{places}f}]"],
            ["optimal parameters", _rounded(self.parameters)],
            ["effective sample size", f"{self.effective_sample_size:,.0f} of {self.samples:,}"],
            ["method", f"{self.method}, seed {self.seed}"],
        ]
        title = Sentence(f"A Monte Carlo estimate, not an exact value, of the {self.side} expectation")
        return [title, Table.of(["estimate", f"~ {self.value:.{places}f}"], rows)]


def _rounded(parameters: object) -> str:
    if isinstance(parameters, dict):
        return ", ".join(f"{name} = {_rounded(value)}" for name, value in parameters.items())
    if isinstance(parameters, tuple | list | np.ndarray):
        return f"({', '.join(map(_rounded, parameters))})"
    return f"{parameters:.4g}" if isinstance(parameters, float) else str(parameters)
