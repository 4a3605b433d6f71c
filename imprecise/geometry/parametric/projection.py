"""A lower prevision as a function of the bounds in unconditional statements, by one polyhedral projection.

For gambles f_1, ..., f_m with bounds b, and a queried gamble g, the lower prevision is

    E(b) = min {p.g : p is a pmf, and p.f_i >= b_i for all i}.

It is convex and piecewise affine in b. Its epigraph {(b, z) : z >= E(b)} is the convex hull of one point
(f_1(x), ..., f_m(x), g(x)) for each outcome x, plus a ray that raises z, and one that loosens each bound. The facets of
that hull that involve z are the pieces of E. The other facets say which bounds avoid sure loss.

For example, given P(a) >= b on two outcomes, the lower probability of a is max(0, b), provided that 1 - b >= 0:

>>> projection = project(integers([[1, 0]]), slack=[-1], query=[1, 0])
>>> sorted(projection.terms.tolist()), projection.denominators, projection.inequalities.tolist()
([[0, 0], [0, 1]], [1, 1], [[1, -1]])
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Matrix, Row, algebra, distinct_rays, integers, primitive, times


class Projection(NamedTuple):
    """The facets of the epigraph, as rows of length m + 1 that multiply (1, b).

    The lower prevision is the greatest of the `terms`, each over its denominator. The bounds avoid sure loss where the
    `inequalities` are non-negative and the `equations` are zero.
    """

    terms: Matrix
    denominators: Row
    inequalities: Matrix
    equations: Matrix


def project(gambles: Matrix, slack: Sequence[int], query: Row) -> Projection:
    """The lower prevision of `query` as a function of the bounds on `gambles`, which has shape (m, outcomes).

    `slack` has -1 for a gamble with a lower bound, 1 for an upper bound, and 0 for an equation.
    """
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
    return Projection(-facets[is_term, :-1], facets[is_term, -1].tolist(), inequalities[:, :-1], equations[:, :-1])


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
