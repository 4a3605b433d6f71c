"""A lower prevision as a function of the bounds in unconditional statements, by one convex hull.

Each outcome is a point: what the assessed gambles pay, and what the query pays. Their hull, with a ray for each bound
that may be slack, holds just the bounds that some pmf meets, with the query's expectations under such pmfs and all
greater numbers. Its facets are the pieces of the lower prevision, and the conditions on the bounds.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Matrix, Row, algebra, distinct_rays, integers, primitive, times


class Shadow(NamedTuple):
    """Rows that multiply (1, bounds). The lower prevision is the greatest of `terms` over their `denominators`."""

    terms: Matrix
    denominators: Row
    inequalities: Matrix
    equations: Matrix


def shadow(gambles: Matrix, slack: Sequence[int], query: Row) -> Shadow:
    """`slack` has -1 for a gamble with a lower bound, 1 for an upper bound, and 0 for an equation."""
    points = np.vstack([np.ones((1, len(query)), dtype=np.int64), gambles, integers([query])]).T
    rays = np.diag([0, *slack, 1])
    generators = distinct_rays(integers(np.vstack([rays, points])))
    span = algebra.echelon(generators)
    equations = algebra.kernel(span)
    facets = conversion.facets(generators, span, is_degenerate=True)
    for equation in equations:
        facets = _shortened(facets, equation)
    is_term = facets[:, -1] != 0
    inequalities = facets[~is_term & facets[:, 1:].any(axis=1)]
    return Shadow(-facets[is_term, :-1], facets[is_term, -1].tolist(), inequalities[:, :-1], equations[:, :-1])


def _shortened(rows: Matrix, equation: Matrix) -> Matrix:
    """Each row plus the multiple of the equation that leaves it with the fewest bounds, and then with no constant."""

    def length(candidates: Matrix) -> Matrix:
        return 2 * (candidates[:, 1:] != 0).sum(axis=1) + (candidates[:, 0] != 0)

    best = rows
    for place in np.flatnonzero(equation).tolist():
        pivot = equation if equation[place] > 0 else -equation
        cancelled = primitive(times(rows, pivot[[place]]) - times(rows[:, [place]], pivot[None]))
        best = np.where((length(cancelled) < length(best))[:, None], cancelled, best)
    return best
