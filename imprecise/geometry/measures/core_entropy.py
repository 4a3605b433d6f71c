"""Shortcuts to the members of least and greatest entropy, for the kinds of polytope that have one.

The core of a 2-monotone lower probability has a member that every other majorises. That member has the greatest entropy
and is rational, and `entropy.water_filling` finds it without logarithms. Points have one entry for each outcome.

Three masses of at least 3/6, 0 and 0, with the other 3/6 free to go anywhere:

>>> known_maximiser(IntervalCore([3, 0, 0], [3, 3, 3], 3))
[2, 1, 1]
"""

from fractions import Fraction
from functools import singledispatch

import numpy as np

from imprecise.geometry.entropy import clipped, least_entropy_candidates, most_even_member, taut_string, water_level
from imprecise.geometry.linear import Matrix, Row, coprime, integers, scatter
from imprecise.geometry.polytopes import Core, Hull, IntervalCore, Polytope, RandomIntervalCore
from imprecise.geometry.set_functions import subsets
from imprecise.support import thresholds


@singledispatch
def candidate_minimisers(polytope: Polytope) -> Matrix:
    """Members, one to a row, of which one has the least entropy."""
    return polytope.points


@candidate_minimisers.register
def _interval_candidates(core: IntervalCore) -> Matrix:
    if not core.bonus:
        return integers(least_entropy_candidates(core.base.tolist(), (core.base + core.width).tolist(), core.total))
    # In a ball, the member that favours the likeliest outcomes majorises all others.
    return core.points if core.base.any() else core.greedy(np.argsort(-core.width))[None]


@singledispatch
def known_maximiser(polytope: Polytope) -> Row | None:
    """The member with the greatest entropy, if no search is needed."""
    uniform = [1] * polytope.size
    return uniform if polytope.has_rows and polytope.contains(uniform) else None


@known_maximiser.register
def _hull_maximiser(hull: Hull) -> Row | None:
    return hull.given[0].tolist() if len(hull.given) == 1 else None


@known_maximiser.register
def _core_maximiser(core: Core) -> Row | None:
    return most_even_member(core.lower_table()[0]) if core.size <= thresholds.TABULATED_OUTCOMES else None


@known_maximiser.register
def _interval_maximiser(core: IntervalCore) -> Row | None:
    lower, upper = core.base.tolist(), (core.base + core.width).tolist()
    if not core.bonus:
        return coprime(clipped(water_level(lower, upper, core.total), lower, upper))
    if any(lower) or sum(upper) != core.total:
        return _core_maximiser(core)
    # In a ball, the bonus is cut from the top of the centre, and fills it up from the bottom.
    floor = water_level(upper, [core.total + core.bonus] * core.size, core.total + core.bonus)
    ceiling = water_level(lower, upper, core.total - core.bonus)
    if floor >= ceiling:
        return [1] * core.size
    return coprime(subsets.common_denominator([min(max(Fraction(x), floor), ceiling) for x in upper])[0])


@known_maximiser.register
def _random_interval_maximiser(core: RandomIntervalCore) -> Row | None:
    """The maximiser within the core's p-box is the answer if it is a member, as when no run is inside another."""
    ended = np.cumsum(scatter(core.stops, core.masses, core.size + 1))
    begun = np.cumsum(scatter(core.starts + 1, core.masses, core.size + 1))
    point = integers(taut_string(ended.tolist(), begun.tolist()))[np.argsort(core.layout)].tolist()
    return point if core.contains(point) else _core_maximiser(core)
