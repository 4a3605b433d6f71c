"""The 2-monotone structures that the greedy rule runs on. Each takes memory linear in its description."""

import heapq
import operator
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import reduce
from itertools import compress, pairwise
from operator import ne, or_

import numpy as np

from imprecise.geometry.enumeration import pack
from imprecise.geometry.linear import Matrix, Row, integers, product, scatter, times, with_headroom
from imprecise.geometry.polytopes.greedy import Core
from imprecise.geometry.polytopes.polytope import Inclusion, Polytope
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_enumeration, check_subsets, lazy, thresholds, track


def _summable(values: Row, bound: int) -> Matrix:
    """The values, in a type that can add `bound` to itself once for each of them."""
    return with_headroom(integers(values), 4 * (len(values) + 1) * bound)


def _discounted(masses: Matrix, share: Fraction) -> list[int]:
    """The masses, and after them that share of their total, to go on the whole frame."""
    return [*(mass * share.denominator for mass in masses.tolist()), int(masses.sum()) * share.numerator]


class IntervalCore(Core):
    """U(A) = base(A) + min(cap, width(A) + bonus) for non-empty A.

    Probability intervals have no bonus; a total-variation ball has no base.
    """

    def __init__(self, base: Row, width: Row, cap: int, bonus: int = 0) -> None:
        self.size, self.cap, self.bonus = len(base), cap, bonus
        self.total = sum(base) + cap
        bound = self.total + bonus + max(width)
        self.base, self.width = _summable(base, bound), _summable(width, bound)

    @classmethod
    def vacuous(cls, inside: Row) -> "IntervalCore":
        """All pmfs on the outcomes marked with a one."""
        return cls([0] * len(inside), inside, 1)

    @property
    def dimension(self) -> int:
        return max(sum(map(ne, *self.outcome_bounds())) - 1, 0)

    def greedy(self, order: Matrix) -> Matrix:
        point = self.base.copy()
        point[order] += np.diff(np.minimum(np.cumsum(self.width[order]) + self.bonus, self.cap), prepend=0)
        return point

    def marginal_contributions(self, sets: Matrix) -> Matrix:
        own = self.width * sets
        others = own.sum(axis=1, keepdims=True) - own + self.bonus
        before = np.minimum(others, self.cap) * (sets.sum(axis=1, keepdims=True) > sets)
        return np.asarray(self.base + np.minimum(others + self.width, self.cap) - before)

    def lower_table(self) -> tuple[Matrix, int]:
        base, width = (
            with_headroom(subsets.additive(x.tolist()), 4 * self.total + self.bonus) for x in (self.base, self.width)
        )
        upper = base + np.minimum(width + self.bonus, self.cap)
        upper[0] = 0
        return self.total - upper[::-1], self.total

    def _beyond_bounds(self, point: Row) -> tuple[list[int], list[int], int]:
        """By how much each mass exceeds its base, and its base plus width; and the bonus on the same scale."""
        scale = sum(point)
        above_base = [x * self.total - base * scale for x, base in zip(point, self.base.tolist(), strict=True)]
        above_width = [x - width * scale for x, width in zip(above_base, self.width.tolist(), strict=True)]
        return above_base, above_width, self.bonus * scale

    def _holds(self, point: Row) -> bool:
        above_base, above_width, bonus = self._beyond_bounds(point)
        return min(above_base) >= 0 and sum(x for x in above_width if x > 0) <= bonus

    def shortfalls(self, point: Row) -> Matrix:
        above_base, above_width, bonus = self._beyond_bounds(point)
        outcomes = np.arange(self.size)
        too_large = np.array([x > 0 for x in above_width])
        events = [outcomes == j for j, x in enumerate(above_base) if x < 0]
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

    def ways_around(self, inner: Polytope) -> Iterable[list[Inclusion]]:
        """Intervals hold whatever has its bounds on outcomes within them, and a ball holds a smaller one."""
        if not self.bonus and not self.has_rows and inner.depth <= thresholds.SHALLOW and not inner.is_empty:
            (own_lower, own_upper), (lower, upper) = self.outcome_bounds(), inner.outcome_bounds()
            if all(map(operator.le, own_lower + upper, lower + own_upper)):
                yield []
        elif isinstance(inner, IntervalCore) and all(map(operator.le, inner._parameters(), self._parameters())):
            yield []


class BeliefCore(Core):
    """U(A) is the mass of the focal sets that meet A; `members` has a boolean row for each."""

    def __init__(self, members: Matrix, masses: Row) -> None:
        self.members, self.size = members, members.shape[1]
        self.masses = _summable(masses, self.size * max(masses))

    @property
    def dimension(self) -> int:
        """Mass moves freely within each group of outcomes that overlapping focal sets join."""
        groups: list[int] = []
        for mask in subsets.masks_of(self.members):
            joined = reduce(or_, (group for group in groups if group & mask), mask)
            groups = [*(group for group in groups if not group & mask), joined]
        return sum(group.bit_count() - 1 for group in groups)

    def widened(self, error: Fraction) -> "BeliefCore":
        frame = np.ones((1, self.size), dtype=bool)
        return BeliefCore(np.vstack([self.members, frame]), _discounted(self.masses, error))

    def greedy(self, order: Matrix) -> Matrix:
        return scatter(order[self.members[:, order].argmax(axis=1)], self.masses, self.size)

    @lazy
    def _flags(self) -> Matrix:
        return self.members.astype(np.float32)  # for counting, which is exact

    def marginal_contributions(self, sets: Matrix) -> Matrix:
        _, first, group = np.unique(pack(sets), axis=0, return_index=True, return_inverse=True)
        sets, members = sets[first], self.members.astype(np.int64)
        check_enumeration(len(sets) * len(members) // (16 * self.size), self.size)
        hits = sets @ self._flags.T
        marginal_contributions = np.where(sets, *(product((hits == count) * self.masses, members) for count in (1, 0)))
        return marginal_contributions.astype(self.masses.dtype)[group.ravel()]

    def linked(self, top: Matrix, free: Matrix) -> Matrix:
        if self.size <= 8:
            return free
        unserved = top @ self._flags.T == 0
        reached = free & (np.cumsum(free, axis=1) == 1)
        while True:
            wider = reached | (free & (((reached @ self._flags.T > 0) & unserved) @ self._flags > 0))
            if np.array_equal(wider, reached):
                return np.asarray(reached)
            reached = wider

    def lower_table(self) -> tuple[Matrix, int]:
        check_subsets(self.size)
        masks = self.members @ (1 << np.arange(self.size))
        return subsets.zeta(subsets.dense(masks, self.masses.tolist(), self.size)), int(self.masses.sum())

    def _add_extended_form(self, program: LiftedProgram, x: Coordinates) -> bool:
        """Each focal set sends its mass to its own outcomes, and no outcome gets more than it has."""
        focal_sets, outcomes = np.nonzero(self.members)
        if len(outcomes) > thresholds.FLOW_COLUMNS:
            return False
        flows = np.ravel(program.fresh(len(outcomes)))
        whole, total = [column for entry in x for column in entry], int(self.masses.sum())
        for k, mass in enumerate(self.masses.tolist()):
            program.add_row((total, flows[focal_sets == k].tolist()), (-mass, whole))
        for j, entry in enumerate(x):
            program.add_row((1, entry), (-1, flows[outcomes == j].tolist()))
        return True

    def signature(self) -> Hashable:
        return frozenset(Counter(zip(subsets.masks_of(self.members), self.masses.tolist(), strict=True)).items())

    def shortfalls(self, point: Row) -> Matrix:
        """Share out the masses within their focal sets to give the point: a maximum flow. If none does, its cut."""
        total, scale = int(self.masses.sum()), sum(point)
        room = [x * total for x in point]
        options = [np.flatnonzero(row).tolist() for row in self.members]
        placed: list[dict[int, int]] = [{} for _ in point]  # at each outcome, by focal set
        for focal in track(sorted(range(len(options)), key=lambda k: len(options[k])), "Membership"):
            left = int(self.masses[focal]) * scale
            while left:
                path, reached = _augmenting_path(focal, options, placed, room)
                if not path:
                    return np.isin(np.arange(self.size), list(reached))[None]
                back = [(mover, outcome) for (mover, _), (_, outcome) in pairwise(path)]
                amount = min(left, room[path[0][1]], *(placed[outcome][mover] for mover, outcome in back))
                for mover, outcome in path:
                    placed[outcome][mover] = placed[outcome].get(mover, 0) + amount
                for mover, outcome in back:
                    placed[outcome][mover] -= amount
                room[path[0][1]] -= amount
                left -= amount
        return np.zeros((0, self.size), dtype=bool)


def _augmenting_path(
    start: int, options: list[list[int]], placed: list[dict[int, int]], room: list[int]
) -> tuple[list[tuple[int, int]], Iterable[int]]:
    """Moves (focal set, outcome) that make room for more of `start`, from the last to the first.

    Also the outcomes that the breadth-first search reached, which are all full if there are no such moves.
    """
    entered: dict[int, int] = {}  # outcome: the focal set that would move mass there
    vacated: dict[int, int | None] = {start: None}  # focal set: the outcome that it would leave
    queue = deque([start])
    while queue:
        focal = queue.popleft()
        fresh = [outcome for outcome in options[focal] if outcome not in entered]
        entered.update(dict.fromkeys(fresh, focal))
        end = next((outcome for outcome in fresh if room[outcome]), None)
        if end is not None:
            path = []
            while end is not None:
                path.append((entered[end], end))
                end = vacated[entered[end]]
            return path, entered
        for outcome in fresh:
            for other, amount in placed[outcome].items():
                if amount and other not in vacated:
                    vacated[other] = outcome
                    queue.append(other)
    return [], entered


class RandomIntervalCore(Core):
    """Focal sets that are runs of consecutive places in `layout`: possibility measures and p-boxes."""

    def __init__(self, layout: Row, starts: Row, stops: Row, masses: Row) -> None:
        self.size = len(layout)
        self.layout, self.starts, self.stops = np.array(layout), np.array(starts), np.array(stops)
        self.masses = _summable(masses, self.size * max(masses))

    @property
    def dimension(self) -> int:
        """The number of neighbouring places that some run joins."""
        opened = np.bincount(self.starts, minlength=self.size) - np.bincount(self.stops - 1, minlength=self.size)
        return int(np.count_nonzero(np.cumsum(opened)))

    def widened(self, error: Fraction) -> "RandomIntervalCore":
        starts, stops = [*self.starts.tolist(), 0], [*self.stops.tolist(), self.size]
        return RandomIntervalCore(self.layout.tolist(), starts, stops, _discounted(self.masses, error))

    def greedy(self, order: Matrix) -> Matrix:
        # The best rank in each run, from the minima over windows of doubling length.
        best, length = np.empty(len(self.masses), dtype=np.intp), 1
        window = np.argsort(order)[self.layout]
        while len(window):
            fits = np.flatnonzero((self.stops - self.starts) // length == 1)
            best[fits] = np.minimum(window[self.starts[fits]], window[self.stops[fits] - length])
            window, length = np.minimum(window[:-length], window[length:]), 2 * length
        return scatter(order[best], self.masses, self.size)

    @lazy
    def _focal(self) -> BeliefCore:
        check_enumeration(len(self.masses), self.size)
        places = np.argsort(self.layout)
        return BeliefCore((self.starts[:, None] <= places) & (places < self.stops[:, None]), self.masses.tolist())

    def marginal_contributions(self, sets: Matrix) -> Matrix:
        return self._focal.marginal_contributions(sets)

    def linked(self, top: Matrix, free: Matrix) -> Matrix:
        return self._focal.linked(top, free)

    def outcome_bounds(self) -> tuple[list[Fraction], list[Fraction]]:
        alone, places, total = self.stops - self.starts == 1, np.argsort(self.layout), int(self.masses.sum())
        opened = scatter(self.starts, self.masses, self.size + 1) - scatter(self.stops, self.masses, self.size + 1)
        lower, upper = scatter(self.starts[alone], self.masses[alone], self.size)[places], np.cumsum(opened)[places]
        return [Fraction(x, total) for x in lower.tolist()], [Fraction(x, total) for x in upper.tolist()]

    def lower_table(self) -> tuple[Matrix, int]:
        return self._focal.lower_table()

    def shortfalls(self, point: Row) -> Matrix:
        return np.zeros((0, self.size), dtype=bool) if self._holds(point) else self._focal.shortfalls(point)

    def signature(self) -> Hashable:
        return tuple(tuple(array.tolist()) for array in (self.layout, self.starts, self.stops, self.masses))

    def _holds(self, point: Row) -> bool:
        """Fill the places from left to right, always from the open run that ends first."""
        total, scale = int(self.masses.sum()), sum(point)
        opening = defaultdict(list)
        for start, stop, mass in zip(self.starts.tolist(), self.stops.tolist(), self.masses.tolist(), strict=True):
            opening[start].append([stop, mass * scale])
        open_runs: list[list[int]] = []
        for place, outcome in enumerate(self.layout.tolist()):
            for run in opening[place]:
                heapq.heappush(open_runs, run)
            room = point[outcome] * total
            while room:
                if not open_runs or open_runs[0][0] <= place:
                    return False
                run = heapq.heappop(open_runs)
                amount = min(room, run[1])
                room -= amount
                if run[1] > amount:
                    heapq.heappush(open_runs, [run[0], run[1] - amount])
        return True


class TabulatedCore(Core):
    """A 2-monotone lower probability, given by its value on every event."""

    def __init__(self, lower: Matrix) -> None:
        self.size = subsets.size_of(lower)
        self.lower = with_headroom(lower, 4 * self.size * int(lower[-1]))

    def widened(self, error: Fraction) -> "TabulatedCore":
        lower = self.lower.astype(object) * error.denominator
        lower[-1] += int(self.lower[-1]) * error.numerator
        return TabulatedCore(lower)

    def greedy(self, order: Matrix) -> Matrix:
        point = np.zeros(self.size, dtype=self.lower.dtype)
        point[order[::-1]] = np.diff(self.lower[np.cumsum(1 << order[::-1])], prepend=0)
        return point

    def marginal_contributions(self, sets: Matrix) -> Matrix:
        bits = 1 << np.arange(self.size)
        rest = (~sets @ bits)[:, None]
        return self.lower[rest | bits] - self.lower[rest & ~bits]

    def lower_table(self) -> tuple[Matrix, int]:
        return self.lower, int(self.lower[-1])

    def shortfalls(self, point: Row) -> Matrix:
        surplus = times(subsets.additive(point), self.lower[-1:]) - times(self.lower, integers([sum(point)]))
        worst = int(surplus.argmin())
        return subsets.members([worst] if surplus[worst] < 0 else [], self.size)

    def signature(self) -> Hashable:
        return tuple(self.lower.tolist())
