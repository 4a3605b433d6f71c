"""Whether one polytope includes another: by how they were made if that shows it, and by vertices only if not.

Every derivation is monotone, so inclusions between parts often settle the question. Failing that, M lies within N just
if each row of N has a non-negative minimum over M, or, where N has no rows at hand, if each point of M lies in N.

>>> edge, triangle = IntervalCore.vacuous([1, 1, 0]), IntervalCore.vacuous([1, 1, 1])
>>> point_outside(edge, triangle), point_outside(triangle, edge)
(None, [0, 0, 1])
"""

from collections.abc import Iterator

from imprecise.geometry.linear import Row
from imprecise.geometry.polytopes.derived import Derived, Inclusion
from imprecise.geometry.polytopes.descriptions import is_listable
from imprecise.geometry.polytopes.interval_core import IntervalCore
from imprecise.geometry.polytopes.polytope import Polytope
from imprecise.support import Task, post_order, run, thresholds, track

COMPARED_OUTCOMES = 32  # outcomes whose bounds are compared before vertices are listed
SPARE_COMPARISONS = 1000  # pairs of parts that may be tried, beyond a few for each step of the two derivations


def point_outside(inner: Polytope, outer: Polytope) -> Row | None:
    """A member of `inner` that `outer` lacks; None if there is none."""
    if run(_Comparison(inner, outer).follows_from_parts(inner, outer), "Inclusion"):
        return None
    if outer.has_rows:
        return _violating_a_row(inner, outer)
    if (outer.parts or not is_listable(inner)) and (point := _with_a_wider_bound(inner, outer)):
        return point
    return _among_the_points(inner, outer)


class _Comparison:
    """A search for a proof of inclusion from the two derivations. To find none shows nothing."""

    def __init__(self, inner: Polytope, outer: Polytope) -> None:
        steps = sum(len(post_order(side, lambda polytope: polytope.parts)) for side in (inner, outer))
        self._budget = SPARE_COMPARISONS + 4 * steps
        self._settled: dict[tuple[int, int], bool] = {}

    def follows_from_parts(self, inner: Polytope, outer: Polytope) -> Task[bool]:
        if inner is outer:
            return True
        for inclusions in _sufficient_conditions(inner, outer):
            for pair in inclusions:
                if not (yield self._is_shown(*pair)):
                    break
            else:
                return True
        return False

    def _is_shown(self, inner: Polytope, outer: Polytope) -> Task[bool]:
        key = id(inner), id(outer)
        if inner is outer or key in self._settled:
            return inner is outer or self._settled[key]
        self._budget -= 1
        if self._budget < 0 or inner.size != outer.size:
            return False
        self._settled[key] = (yield self.follows_from_parts(inner, outer)) or _is_quickly_seen(inner, outer)
        return self._settled[key]


def _sufficient_conditions(inner: Polytope, outer: Polytope) -> Iterator[list[Inclusion]]:
    """Lists of simpler inclusions, any one of which shows that `outer` includes `inner`."""
    if type(outer) is type(inner) and len(outer.parts) == len(inner.parts) and outer.signature() == inner.signature():
        yield list(zip(inner.parts, outer.parts, strict=True))  # every derivation is monotone in its parts
    if isinstance(inner, Derived):
        yield from inner.conditions_for_subset(outer)
    if isinstance(outer, Derived):
        yield from outer.conditions_for_superset(inner)
    if isinstance(outer, IntervalCore) and outer.plainly_includes(inner):
        yield []


def _is_quickly_seen(inner: Polytope, outer: Polytope) -> bool:
    """Whether a cheap direct test shows the inclusion."""
    if outer.has_rows and inner.depth <= thresholds.SHALLOW:
        return _violating_a_row(inner, outer) is None
    return is_listable(inner) and not outer.parts and _among_the_points(inner, outer) is None


def _violating_a_row(inner: Polytope, outer: Polytope) -> Row | None:
    """A member of `inner` that violates a row of `outer`, if there is one."""
    own = set(map(tuple, inner.rows.tolist())) if inner.has_rows else set()
    for row in track(outer.rows.tolist(), "Inclusion"):
        if tuple(row) not in own:
            optimum = inner.minimum(row)
            if optimum and optimum.value < 0:
                return optimum.point
    return None


def _with_a_wider_bound(inner: Polytope, outer: Polytope) -> Row | None:
    """A member of `inner` outside `outer`, if the bounds on a few outcomes reveal one. That spares an enumeration."""
    for place in track(range(min(inner.size, COMPARED_OUTCOMES)), "Inclusion"):
        for sign in (1, -1):
            cost = [sign * (j == place) for j in range(inner.size)]
            own, theirs = inner.minimum(cost), outer.minimum(cost)
            # A closed form tests a point at once, and that may fail even where the bound does not.
            if own and (theirs is None or own.value < theirs.value or not (outer.parts or outer.contains(own.point))):
                return own.point
    return None


def _among_the_points(inner: Polytope, outer: Polytope) -> Row | None:
    """One of the points of `inner` that `outer` lacks, if there is one."""
    shared = set(map(tuple, outer.points.tolist())) if outer.has_points else set()
    for point in track(inner.points.tolist(), "Inclusion"):
        if tuple(point) not in shared and not outer.contains(point):
            return list(point)
    return None
