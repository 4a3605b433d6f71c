"""The core of probability intervals or of a total-variation ball, in memory linear in the outcomes.

The intervals [1/10, 4/10], [2/10, 5/10] and [3/10, 6/10] have 4 of 10 units to share, and at most 3 go to each outcome:

>>> IntervalCore(base=[1, 2, 3], width=[3, 3, 3], cap=4).extreme([0, 1, 2])
[4, 3, 3]
"""

import operator
from collections.abc import Hashable
from fractions import Fraction
from itertools import compress

import numpy as np

from imprecise.geometry.linear import Flags, Indices, Matrix, Row, with_headroom
from imprecise.geometry.polytopes.greedy import Core, summable
from imprecise.geometry.polytopes.mobius import masses_by_size
from imprecise.geometry.polytopes.polytope import Polytope
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.geometry.set_functions import subsets
from imprecise.support import thresholds


class IntervalCore(Core):
    """The core of U(A) = base(A) + min(cap, width(A) + bonus) for non-empty A.

    Each outcome has its `base` for certain. The rest of the mass, `cap`, is shared out: an outcome takes at most its
    `width`, but for one `bonus` that may go anywhere.
    Probability intervals have no bonus; a total-variation ball has no base.
    """

    def __init__(self, base: Row, width: Row, cap: int, bonus: int = 0) -> None:
        self.size, self.cap, self.bonus = len(base), cap, bonus
        self.total = sum(base) + cap
        bound = self.total + bonus + max(width)
        self.base, self.width = summable(base, bound), summable(width, bound)

    @classmethod
    def vacuous(cls, inside: Row) -> "IntervalCore":
        """All pmfs on the outcomes marked with a one."""
        return cls([0] * len(inside), inside, 1)

    @property
    def dimension(self) -> int:
        lower, upper = self.outcome_bounds()
        varying = sum(map(operator.ne, lower, upper))
        return max(varying - 1, 0)

    def greedy(self, order: Indices) -> Matrix:
        point = self.base.copy()
        point[order] += shared_out(self.width[order], self.cap, self.bonus)
        return point

    def compact(self) -> tuple[Indices, Polytope]:
        places = np.flatnonzero((self.base > 0) | (self.width > 0) & (self.cap > 0))
        if self.bonus or len(places) == self.size:
            return super().compact()
        return places, IntervalCore(self.base[places].tolist(), self.width[places].tolist(), self.cap)

    def _find_support(self, allowed: Flags) -> Flags:
        if self.base[~allowed].any() or int(self.width[allowed].sum()) + self.bonus < self.cap:
            return np.zeros(self.size, dtype=bool)
        takes_a_share = ((self.width > 0) | (self.bonus > 0)) & (self.cap > 0)
        return np.asarray(allowed & ((self.base > 0) | takes_a_share))

    def marginal_contributions(self, sets: Flags) -> Matrix:
        own = self.width * sets
        others = own.sum(axis=1, keepdims=True) - own + self.bonus
        has_others = sets.sum(axis=1, keepdims=True) > sets  # the empty set gets no bonus
        without = np.minimum(others, self.cap) * has_others
        within = np.minimum(others + self.width, self.cap)
        return np.asarray(self.base + within - without)

    def lower_table(self) -> tuple[Matrix, int]:
        bound = 4 * self.total + self.bonus
        base = with_headroom(subsets.additive(self.base.tolist()), bound)
        width = with_headroom(subsets.additive(self.width.tolist()), bound)
        upper = base + np.minimum(width + self.bonus, self.cap)
        upper[0] = 0
        return self.total - upper[::-1], self.total  # reversing a table complements each event

    def widened(self, error: Fraction) -> "IntervalCore":
        share, unit = error.as_integer_ratio()
        base, width = self.base.tolist(), self.width.tolist()
        wider = [w * (unit + share) + 2 * b * share for b, w in zip(base, width, strict=True)]
        cap, bonus = self.cap * unit + sum(base) * share, self.bonus * (unit + share)
        return IntervalCore([b * (unit - share) for b in base], wider, cap, bonus)

    def _beyond_bounds(self, point: Row) -> tuple[list[int], list[int], int]:
        """By how much each mass exceeds its base, and its base plus width; and the bonus on the same scale."""
        scale = sum(point)
        above_base = [x * self.total - base * scale for x, base in zip(point, self.base.tolist(), strict=True)]
        above_width = [x - width * scale for x, width in zip(above_base, self.width.tolist(), strict=True)]
        return above_base, above_width, self.bonus * scale

    def contains(self, point: Row) -> bool:
        above_base, above_width, bonus = self._beyond_bounds(point)
        return min(above_base) >= 0 and sum(x for x in above_width if x > 0) <= bonus

    def violated_events(self, point: Row) -> Flags:
        above_base, above_width, bonus = self._beyond_bounds(point)
        outcomes = np.arange(self.size)
        too_large = np.array([x > 0 for x in above_width])
        events = [outcomes == j for j, x in enumerate(above_base) if x < 0]
        # Too much mass on an event is too little on its complement.
        if not bonus:
            events += [outcomes != j for j in outcomes[too_large]]
        elif sum(compress(above_width, too_large)) > bonus:
            events.append(~too_large)
        return np.array(events, dtype=bool).reshape(-1, self.size)

    def _add_extended_form(self, program: LiftedProgram, x: Coordinates) -> bool:
        """No mass is below its base, and the excesses over base plus width total at most the bonus."""
        if not self.bonus:
            return False
        excesses, whole = program.fresh(self.size), [column for entry in x for column in entry]
        for entry, excess, base, width in zip(x, excesses, self.base.tolist(), self.width.tolist(), strict=True):
            if base:
                program.add_row((self.total, entry), (-base, whole))
            program.add_row((self.total, excess), (-self.total, entry), (base + width, whole))
        program.add_row((self.bonus, whole), *((-self.total, excess) for excess in excesses))
        return True

    def signature(self) -> Hashable:
        return tuple(self.base.tolist()), tuple(self.width.tolist()), self.cap, self.bonus

    def _parameters(self) -> list[Fraction]:
        """The numbers with which the upper probability rises."""
        return [Fraction(x, self.total) for x in (*self.base.tolist(), *self.width.tolist(), self.cap, self.bonus)]

    def plainly_includes(self, inner: Polytope) -> bool:
        """A sufficient test of inclusion: `inner` has its bounds within these intervals, or is a smaller ball."""
        if not self.bonus and not self.has_rows and inner.depth <= thresholds.SHALLOW and not inner.is_empty:
            own_lower, own_upper = self.outcome_bounds()
            lower, upper = inner.outcome_bounds()
            return _nowhere_above(own_lower, lower) and _nowhere_above(upper, own_upper)
        return isinstance(inner, IntervalCore) and _nowhere_above(inner._parameters(), self._parameters())


def shared_out(widths: Matrix, cap: Matrix | int, bonus: Matrix | int) -> Matrix:
    """What each outcome gets of the cap, when they are served in this order. For many rows, along the last axis."""
    shares = np.minimum(widths.cumsum(axis=-1) + bonus, cap)  # so far
    shares[..., 1:] = shares[..., 1:] - shares[..., :-1]
    return np.asarray(shares)


def _nowhere_above(first: list[Fraction], second: list[Fraction]) -> bool:
    return all(map(operator.le, first, second))


@masses_by_size.register
def _masses_by_size(core: IntervalCore) -> tuple[Row, int]:
    free = core.width[core.width > 0]
    if core.bonus or (free < core.cap).any():
        return masses_by_size.dispatch(Polytope)(core)
    masses = [0, core.total - core.cap] + [0] * core.size  # it is linear-vacuous
    masses[len(free)] += core.cap
    return masses, core.total
