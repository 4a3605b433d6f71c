"""Whether one polytope includes another: by how they were made if that shows it, and by vertices only if not."""

from itertools import chain

from imprecise.geometry.linear import Row
from imprecise.geometry.polytopes.polytope import Polytope
from imprecise.support import Task, post_order, run, thresholds, track

PROBED_DIRECTIONS = 32  # outcomes whose bounds are compared before vertices are listed
SPARE_COMPARISONS = 1000  # pairs of parts that may be tried, beyond a few for each step of the two derivations


def point_outside(inner: Polytope, outer: Polytope) -> Row | None:
    """A member of `inner` that `outer` lacks; None if there is none."""
    if run(_Comparison(inner, outer).follows_from_parts(inner, outer), "Inclusion"):
        return None
    if outer.has_rows:
        return _breaking_a_row(inner, outer)
    if (outer.parts or not inner.is_listable) and (point := _with_a_wider_bound(inner, outer)):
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
        ways = chain(inner.ways_into(outer), outer.ways_around(inner))
        for inclusions in ways:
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


def _is_quickly_seen(inner: Polytope, outer: Polytope) -> bool:
    if outer.has_rows and inner.depth <= thresholds.SHALLOW:
        return _breaking_a_row(inner, outer) is None
    return inner.is_listable and not outer.parts and _among_the_points(inner, outer) is None


def _breaking_a_row(inner: Polytope, outer: Polytope) -> Row | None:
    own = set(map(tuple, inner.rows.tolist())) if inner.has_rows else set()
    for row in track(outer.rows.tolist(), "Inclusion"):
        if tuple(row) not in own:
            optimum = inner.minimum(row)
            if optimum and optimum.value < 0:
                return optimum.point
    return None


def _with_a_wider_bound(inner: Polytope, outer: Polytope) -> Row | None:
    """A few directions usually tell two different sets apart, and spare the enumeration."""
    for place in track(range(min(inner.size, PROBED_DIRECTIONS)), "Inclusion"):
        for sign in (1, -1):
            cost = [sign * (j == place) for j in range(inner.size)]
            own, theirs = inner.minimum(cost), outer.minimum(cost)
            # A closed form tests a point at once, and that may fail even where the bound does not.
            if own and (theirs is None or own.value < theirs.value or not (outer.parts or outer.contains(own.point))):
                return own.point
    return None


def _among_the_points(inner: Polytope, outer: Polytope) -> Row | None:
    shared = set(map(tuple, outer.points.tolist())) if outer.has_points else set()
    for point in track(inner.points.tolist(), "Inclusion"):
        if tuple(point) not in shared and not outer.contains(point):
            return list(point)
    return None
