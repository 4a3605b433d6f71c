"""Branch and bound over the choices, for the least ratio of two sums of products.

A ratio m is the least just if no choice makes the sum of (cost - m) times the product negative. A subproblem whose
relaxation is not negative is dropped; any other is split at the row whose disagreement costs most. Floats drop a
subproblem only if it clears their proved error, and integers settle the rest.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.geometry.linear import Matrix
from imprecise.networks.engine.potentials import Potential
from imprecise.networks.engine.relaxation import Relaxation, Verdicts, children_first, in_floats
from imprecise.support import check_assignments, lazy, limits, track

BRANCH_CELLS = 2**18  # in the tables of one batch of subproblems; they stay in the cache
MOST_BRANCHES = 256  # in a batch; more would often be searched in vain, before a better value drops them
BRANCHES_BEFORE_REORDERING = 500  # a search that has taken so many is worth a better order of elimination
FIRST_REVIEW = 1000  # branches, after which the outer bound is brought up to date, and again whenever they treble
BISECTIONS = 14  # for the outer bound, which gives it four digits
REORDERINGS = 400  # orders that are then tried
REORDERED_CELLS = 5000  # an order may always have so many, if its bound is better


class Gap(NamedTuple):
    """The least ratio is proved to be at least `outer`, and some choice attains `inner`."""

    outer: Fraction
    inner: Fraction


class Unfinished(Exception):
    """The search stopped at its limit or by Ctrl-C."""

    def __init__(self, gap: Gap | None, is_interrupted: bool = False) -> None:
        self.gap, self.is_interrupted = gap, is_interrupted


class Search:
    """Searches among the choices of some potentials. Signed tables have an axis for each variable of the `scope`."""

    def __init__(self, sizes: Sequence[int], scope: Sequence[int], potentials: Sequence[Potential]) -> None:
        self.sizes, self.scope, self.potentials = sizes, scope, potentials
        self.relaxation = Relaxation(sizes, scope, potentials, children_first(sizes, scope, potentials))
        check_assignments(self.relaxation.cells)
        self.ones = np.ones([sizes[variable] for variable in scope], dtype=object)
        tables = [each.vertices.reshape(-1, *each.vertices.shape[-2:]) for each in potentials]
        # An option that repeats the one before it is never allowed.
        repeats = [(table[:, 1:] == table[:, :-1]).all(axis=2) for table in tables]
        allowed = [np.insert(~each, 0, True, axis=1).ravel() for each in repeats]
        self.everything = np.concatenate([np.zeros(0, dtype=bool), *allowed])
        widths = [each.options for each, table in zip(potentials, tables, strict=True) for _ in table]
        self.row_starts = np.cumsum([0, *widths])

    def choices(self, options: Matrix) -> list[tuple[Potential, Matrix]]:
        rows = itertools.pairwise(self.relaxation.row_starts)
        return [
            (each, options[slice(*own)].reshape(each.first_choice.shape))
            for each, own in zip(self.potentials, rows, strict=True)
        ]

    @lazy
    def points(self) -> list[Matrix]:
        return [
            row for each in self.potentials for row in in_floats(each.vertices).reshape(-1, *each.vertices.shape[-2:])
        ]

    def reorder(self, table: Matrix) -> None:
        """Move one potential at a time, for as long as that raises the bound at the root."""

        def bound(relaxation: Relaxation) -> float:
            return float(relaxation.bounds(table, self.everything[None])[0][0])

        best, most = bound(self.relaxation), max(2 * self.relaxation.cells, REORDERED_CELLS)
        moves = list(itertools.permutations(range(len(self.potentials)), 2))
        untried = len(moves)
        for start, stop in itertools.islice(itertools.cycle(moves), REORDERINGS):
            order = list(self.relaxation.order)
            order.insert(stop, order.pop(start))
            trial, untried = Relaxation(self.sizes, self.scope, self.potentials, order), untried - 1
            if trial.cells <= most and (value := bound(trial)) > best + abs(best) / 100:
                self.relaxation, best, untried = trial, value, len(moves)
            if not untried:
                break
        del self._masses, self.tolerance

    def masks_of(self, options: Matrix) -> Matrix:
        masks = np.zeros((len(options), len(self.everything)), dtype=bool)
        np.put_along_axis(masks, options + self.row_starts[:-1], True, axis=1)
        return masks

    def exact_sum(self, table: Matrix, options: Matrix) -> int:
        """The exact sum of a table times the product, under one choice."""
        return int(self.relaxation.bounds(table, self.masks_of(options[None]))[0][0])

    @lazy
    def _masses(self) -> tuple[float, float]:
        """Bounds on the total of the product, in the floats' scale."""
        ones = self.ones.astype(float)
        least, against = (
            self.relaxation.bounds(table, self.everything[None])[0][0] for table in (ones, np.asarray(-ones))
        )
        return float(least), -float(against)

    @lazy
    def tolerance(self) -> float:
        """How far a bound in floats can be off, for a table within [-1, 1]. The constant covers underflow."""
        return 2 * self.relaxation.error * self._masses[1] + 1e-290

    def _ratio(self, cost: Matrix, options: Matrix) -> Fraction | None:
        mass = self.exact_sum(self.ones, options)
        return Fraction(self.exact_sum(cost, options), mass) if mass else None

    @property
    def batch_size(self) -> int:
        return min(max(1, BRANCH_CELLS // max(self.relaxation.cells, 1)), MOST_BRANCHES)

    def _floor(self, cost: Matrix, masks: Matrix, ceiling: Fraction) -> Fraction:
        """A number up to the ceiling that no ratio in these subproblems is below, by bisection with the relaxation."""
        least, span = int(cost.min()), int(cost.max() - cost.min()) or 1
        shares, level = np.asarray((cost - least) / span, dtype=float), float((ceiling - least) / span)

        def doubtful(batch: Matrix, share: float) -> Matrix:
            return batch[self.relaxation.bounds(np.asarray(shares - share), batch)[0] <= 2 * self.tolerance]

        for start in range(0, len(masks), self.batch_size):
            if level and len(batch := doubtful(masks[start : start + self.batch_size], level)):
                level, too_high = 0.0, level
                for _ in range(BISECTIONS):
                    middle = (level + too_high) / 2
                    level, too_high = (level, middle) if len(doubtful(batch, middle)) else (middle, too_high)
        return min(ceiling, least + span * Fraction(level))

    # The three questions.

    def positive_choice(self) -> Matrix | None:
        """One under which the product is not zero throughout, if there is any."""
        first = np.zeros(len(self.row_starts) - 1, dtype=np.intp)
        return first if self.exact_sum(self.ones, first) else next(Tree(self, -self.ones).finds(), None)

    def can_vanish(self) -> bool:
        """Whether some choice makes the product zero throughout."""
        if self._masses[0] > self.tolerance:
            return False
        return next(Tree(self, self.ones, least=1).finds(), None) is not None

    def least_ratio(
        self, cost: Matrix, start: Matrix, describe: Callable[[Gap], str], patience: int
    ) -> tuple[Fraction, Matrix]:
        """The least mean of a table under the product, and a choice that attains it. The `start` is a positive one."""
        best, value = start, self._ratio(cost, start)
        assert value is not None
        outer: Fraction | None = None

        def excess(ratio: Fraction) -> Matrix:
            return np.asarray(cost * ratio.denominator - ratio.numerator, dtype=object)

        def review(masks: Matrix) -> None:
            """The subproblems that were dropped cannot beat the value, so the open ones decide the outer bound."""
            nonlocal outer
            assert value is not None
            proved = self._floor(cost, masks, value)
            outer = proved if outer is None else max(outer, proved)

        def gap() -> Gap:
            if outer is None:
                review(self.everything[None])
            assert outer is not None
            assert value is not None
            return Gap(outer, value)

        tree = Tree(self, excess(value), note=lambda: describe(gap()), patience=patience, review=review)
        try:
            for best in tree.finds():
                value = self._ratio(cost, best)
                assert value is not None
                tree.aim_at(excess(value))
        except (KeyboardInterrupt, Unfinished) as cause:
            raise Unfinished(gap(), isinstance(cause, KeyboardInterrupt)) from None
        return value, best


class Tree:
    """The open subproblems of one search for choices under which the sum of a table times the product is below `least`.

    The table may be raised on the way, which leaves every bound valid. Now and then, `review` sees all that are open.
    """

    def __init__(
        self,
        search: Search,
        table: Matrix,
        least: int = 0,
        note: Callable[[], str] | None = None,
        patience: int | None = None,
        review: Callable[[Matrix], None] | None = None,
    ) -> None:
        self.patience = limits.branches if patience is None else patience
        self.search, self.least, self.note, self.review = search, least, note, review
        self.aim_at(table)
        self._numbers = itertools.count()
        self._open = [(-math.inf, next(self._numbers), search.everything.tobytes())]

    def aim_at(self, table: Matrix) -> None:
        self.table = np.asarray(table, dtype=object)  # arithmetic unwraps a table with no axis
        self.floats = in_floats(self.table)

    def finds(self) -> Iterator[Matrix]:
        """Each choice that is found to beat the present table."""
        search, visited, reviewed, is_reordered = self.search, 0, 0, False
        for _ in track(itertools.count(), "Branch and bound", note=self.note):
            if not self._open:
                return
            if visited > BRANCHES_BEFORE_REORDERING and not is_reordered:
                is_reordered = True
                search.reorder(self.floats)
            if self.review and visited >= FIRST_REVIEW and visited >= min(3 * reviewed, self.patience):
                reviewed = visited
                self.review(self._masks_in(self._open))
            if visited >= self.patience:
                raise Unfinished(None)
            batch = [heapq.heappop(self._open) for _ in range(min(len(self._open), search.batch_size))]
            visited += len(batch)
            yield from self._visit(self._masks_in(batch))

    def _masks_in(self, entries: Sequence[tuple[float, int, bytes]]) -> Matrix:
        flags = np.frombuffer(b"".join(mask for _, _, mask in entries), dtype=bool)
        return flags.reshape(len(entries), len(self.search.everything))

    def _visit(self, masks: Matrix) -> Iterator[Matrix]:
        search, relaxation = self.search, self.search.relaxation
        while True:  # until the table stays as it is
            bounds, working = relaxation.bounds(self.floats, masks)
            is_negative, is_unsure = bounds < -search.tolerance, abs(bounds) <= search.tolerance
            if is_negative.any():
                verdicts = relaxation.verdicts(masks, working, is_exact=False)
                sums, _ = relaxation.bounds(self.floats, search.masks_of(verdicts.options[is_negative]))
                if sums.min() < -search.tolerance:
                    yield verdicts.options[is_negative][sums.argmin()]
                    masks = masks[is_negative | is_unsure]
                    continue
                # A bound that no disagreement explains is a matter for integers.
                is_unsure |= is_negative & (verdicts.regrets.max(axis=1, initial=0) <= 0)
                is_negative &= ~is_unsure
                self._split(
                    masks[is_negative], bounds[is_negative], Verdicts(*(each[is_negative] for each in verdicts))
                )
            break
        for mask, bound in zip(masks[is_unsure], bounds[is_unsure], strict=True):
            yield from self._visit_exactly(mask[None], bound)

    def _visit_exactly(self, mask: Matrix, bound: float) -> Iterator[Matrix]:
        relaxation = self.search.relaxation
        while True:
            (exact,), working = relaxation.bounds(self.table, mask)
            if exact >= self.least:
                return
            verdicts = relaxation.verdicts(mask, working, is_exact=True)
            if self.search.exact_sum(self.table, verdicts.options[0]) >= self.least:
                self._split(mask, np.array([bound]), verdicts)
                return
            yield verdicts.options[0]

    def _split(self, masks: Matrix, bounds: Matrix, verdicts: Verdicts) -> None:
        """In the row with the greatest regret, part the options nearer its best from those nearer its rival."""
        starts = self.search.row_starts
        for place, row in enumerate(verdicts.regrets.argmax(axis=1).tolist() if len(masks) else ()):
            option, rival = verdicts.options[place, row], verdicts.rivals[place, row]
            points, own = self.search.points[row], slice(starts[row], starts[row + 1])
            is_nearer = (points - (points[option] + points[rival]) / 2) @ (points[option] - points[rival]) > 0
            is_nearer[option], is_nearer[rival] = True, False
            for side in (is_nearer, ~is_nearer):
                child = masks[place].copy()
                child[own] &= side
                heapq.heappush(self._open, (float(bounds[place]), next(self._numbers), child.tobytes()))
