"""Quantiles of a distribution on the whole numbers from some point up, of which only the mass function is cheap.

scipy finds them by summing every mass up to the quantile, and a far quantile of a power law exhausts the memory.
Here the masses are summed in cells: single numbers at first, and then cells that widen geometrically, each taken to
have its middle mass throughout. The levels and their quantiles are arrays of one shape.

>>> summed_quantile(lambda k: 0.5**k, 1, np.array([0.4, 0.7, 0.99])).tolist()
[1.0, 2.0, 7.0]
"""

from collections.abc import Callable

import numpy as np

from imprecise.montecarlo.protocols import Array

SINGLES = 2**14  # the first masses are taken one by one, and the rest in cells that widen by half a per cent
EDGES = np.concatenate([np.arange(SINGLES), np.floor(np.geomspace(SINGLES, 1e40, 2**14))])


def summed_quantile(pmf: Callable[[Array], Array], first: float, levels: Array) -> Array | None:
    """The quantiles at `levels`, or None if the cells are too coarse for this mass function."""
    starts, widths = first + EDGES[:-1], np.diff(EDGES)
    with np.errstate(all="ignore"):
        masses = np.nan_to_num(pmf(starts + widths // 2) * widths, posinf=0)
    # Far out, the computed masses can dissolve into rounding errors.
    is_spent = (masses / widths * EDGES[1:] < 1e-20) & (np.cumsum(masses) > 0.999)
    is_spent[:SINGLES] = False
    masses[np.logical_or.accumulate(is_spent)] = 0
    if abs(masses.sum() - 1) > 1e-4:
        return None
    # Summed from the far end, small tail probabilities keep their precision.
    from_cell_on = np.cumsum(masses[::-1])[::-1]
    tails = (1 - levels) * from_cell_on[0]
    cells = np.searchsorted(-from_cell_on, -tails, side="right") - 1
    into_cell = (from_cell_on[cells] - tails) / masses[cells]
    return starts[cells] + np.minimum(np.floor(into_cell * widths[cells]), widths[cells] - 1)
