"""Branch and bound over the choices of vertices, for the least ratio of two sums of products.

A *potential* is a table in which each row, one for each value of the parents, is chosen from a few vertices; a node's
local credal sets form one. A *choice* c takes a vertex in every row. Let p_c be the product of the potentials under c,
and m the least ratio that has been found so far. Then

    the sum of cost * p_c, over the sum of p_c, is below m    just if    the sum of (cost - m) * p_c is negative.

So the search looks for a choice with a negative sum, lowers m to its ratio, and goes on until there is none; this is
Dinkelbach's method within one search tree. A subproblem allows only some vertices of each row. Its lower bound comes
from a relaxation, in which a row may use different vertices for different values of other variables (see `relaxation`).
The subproblem is dropped if that bound is not negative. Otherwise it is split at the row with the greatest *regret*,
which is by how much the bound would rise if that row kept to its best single vertex. The *rival* of that vertex is the
one that the relaxation most prefers to it.

The relaxation computes in the type of the table that it gets. With floats it drops a subproblem only if the bound
clears their proved error, and with Python's integers it decides the rest.

Here a choice is one flat array, with a vertex for each row of each potential. A batch of subproblems is an array of
masks, of shape (batch, vertices of all rows). A cost has an axis for each variable of the query, its `scope`.

Two independent coins each have a bias of 1/4 or 3/4. They are least likely to agree if their biases differ. Each is a
potential with no parents and one row, whose vertices are given up to scale:

>>> coins = [Potential([], variable, np.array([[1, 3], [3, 1]])) for variable in (0, 1)]
>>> search = ChoiceSearch([2, 2], [0, 1], coins)
>>> value, choice = search.least_ratio(np.eye(2, dtype=object), search.positive_choice(), str, branch_limit=100)
>>> value, sorted(choice.tolist())
(Fraction(3, 8), [0, 1])
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.geometry.linear import Flags, Floats, Indices, Matrix
from imprecise.networks.engine.potentials import Chosen, Potential
from imprecise.networks.engine.relaxation import Regrets, Relaxation, children_first, in_floats
from imprecise.support import check_assignments, lazy, limits, track

BATCH_CELLS = 2**18  # table entries in one batch of subproblems; so many stay in the cache
LARGEST_BATCH = 256  # subproblems; more would often be visited in vain, before a better ratio drops them
BRANCHES_BEFORE_REORDERING = 500  # a search that has taken so many is worth a better elimination order
FIRST_REVIEW = 1000  # the outer bound is updated after this many branches, and again whenever they treble
BISECTIONS = 14  # these give the outer bound four digits
REORDERINGS = 400  # elimination orders that are tried in search of a better one
REORDERED_CELLS = 5000  # an order with a better bound may have twice the table entries, or else this many


class Gap(NamedTuple):
    """The least ratio is proved to be at least `outer`, and some choice attains `inner`."""

    outer: Fraction
    inner: Fraction


class Unfinished(Exception):
    """The search stopped at its limit or by Ctrl-C."""

    def __init__(self, gap: Gap | None, is_interrupted: bool = False) -> None:
        self.gap, self.is_interrupted = gap, is_interrupted


class ChoiceSearch:
    """Finds the choices in some potentials that make their product positive, make it zero, or minimise a ratio."""

    def __init__(self, sizes: Sequence[int], scope: Sequence[int], potentials: Sequence[Potential]) -> None:
        self.sizes, self.scope, self.potentials = sizes, scope, potentials
        self.relaxation = Relaxation(sizes, scope, potentials, children_first(sizes, scope, potentials))
        check_assignments(self.relaxation.cells)
        self.ones = np.ones([sizes[variable] for variable in scope], dtype=object)
        # `rows` has the shape (rows, vertex count, values), and a row with fewer vertices repeats its last.
        # The root of the search allows every vertex, except those repeats.
        repeats = [(each.rows[:, 1:] == each.rows[:, :-1]).all(axis=2) for each in potentials]
        allowed = [np.insert(~each, 0, True, axis=1).ravel() for each in repeats]
        self.root = np.concatenate([np.zeros(0, dtype=bool), *allowed])
        # Where each row starts in a mask.
        self.mask_starts = np.cumsum([0, *(each.vertex_count for each in potentials for _ in each.rows)])

    def positive_choice(self) -> Indices | None:
        """A choice under which the product is not zero throughout, if there is any."""
        first = np.zeros(len(self.mask_starts) - 1, dtype=np.intp)
        return first if self.exact_sum(self.ones, first) else next(BranchAndBound(self, -self.ones).solutions(), None)

    def can_vanish(self) -> bool:
        """Whether some choice makes the product zero throughout."""
        if self._root_bound(self.ones.astype(float)) > self.tolerance:
            return False
        return next(BranchAndBound(self, self.ones, threshold=1).solutions(), None) is not None

    def least_ratio(
        self, cost: Matrix, start: Indices, describe: Callable[[Gap], str], branch_limit: int
    ) -> tuple[Fraction, Indices]:
        """The least ratio for a cost, and a choice that attains it. The choice `start` makes the product positive."""
        outer_bounds: list[Fraction] = []

        def ratio(choice: Indices) -> Fraction:
            return Fraction(self.exact_sum(cost, choice), self.exact_sum(self.ones, choice))

        def cost_minus(level: Fraction) -> Matrix:
            return np.asarray(cost * level.denominator - level.numerator, dtype=object)

        def review(open_masks: Flags) -> None:
            """The subproblems that were dropped cannot beat the value, so the open ones decide the outer bound."""
            outer_bounds.append(self._outer_bound(cost, open_masks, value))

        def gap() -> Gap:
            if not outer_bounds:
                review(self.root[None])
            return Gap(max(outer_bounds), value)

        best, value = start, ratio(start)
        tree = BranchAndBound(self, cost_minus(value))
        try:
            for best in tree.solutions(branch_limit, review, note=lambda: describe(gap())):
                value = ratio(best)
                tree.set_table(cost_minus(value))
        except (KeyboardInterrupt, Unfinished) as cause:
            raise Unfinished(gap(), isinstance(cause, KeyboardInterrupt)) from None
        return value, best

    def by_potential(self, choice: Indices) -> list[Chosen]:
        """Split a flat choice into one for each potential."""
        pairs = zip(self.potentials, itertools.pairwise(self.relaxation.row_starts), strict=True)
        return [(each, choice[start:stop].reshape(each.first_choice.shape)) for each, (start, stop) in pairs]

    def masks_of(self, choices: Indices) -> Flags:
        """For a batch of choices, the subproblems that allow nothing else. Their relaxation is exact."""
        masks = np.zeros((len(choices), len(self.root)), dtype=bool)
        np.put_along_axis(masks, choices + self.mask_starts[:-1], True, axis=1)
        return masks

    def exact_sum(self, table: Matrix, choice: Indices) -> int:
        """The exact sum of a table times the product, under one choice."""
        return int(self.relaxation.bounds(table, self.masks_of(choice[None]))[0][0])

    @lazy
    def float_rows(self) -> list[Floats]:
        """The vertices of each row of each potential, in the shape (vertex count, head size)."""
        return [row for each in self.potentials for row in in_floats(each.rows)]

    @lazy
    def tolerance(self) -> float:
        """How far a bound in floats can be off, for a table within [-1, 1].

        That is the relaxation's relative error, times the greatest total of the product. The factor 2 leaves room for
        the rounding of that total and of the table, and the constant covers underflow.
        """
        greatest_total = -self._root_bound(np.full(self.ones.shape, -1.0))
        return 2 * self.relaxation.error * greatest_total + 1e-290

    @property
    def batch_size(self) -> int:
        return min(max(1, BATCH_CELLS // max(self.relaxation.cells, 1)), LARGEST_BATCH)

    def _root_bound(self, table: Floats, relaxation: Relaxation | None = None) -> float:
        return float((relaxation or self.relaxation).bounds(table, self.root[None])[0][0])

    def reorder(self, table: Floats) -> None:
        """Improve the elimination order by local search: move one potential at a time, while the root's bound rises."""
        best, cell_limit = self._root_bound(table), max(2 * self.relaxation.cells, REORDERED_CELLS)
        moves = list(itertools.permutations(range(len(self.potentials)), 2))
        untried = len(moves)
        for source, destination in itertools.islice(itertools.cycle(moves), REORDERINGS):
            order = list(self.relaxation.order)
            order.insert(destination, order.pop(source))
            trial, untried = Relaxation(self.sizes, self.scope, self.potentials, order), untried - 1
            if trial.cells <= cell_limit and (bound := self._root_bound(table, trial)) > best + abs(best) / 100:
                self.relaxation, best, untried = trial, bound, len(moves)
            if not untried:
                break
        del self.tolerance  # which depends on the order

    def _outer_bound(self, cost: Matrix, masks: Flags, ceiling: Fraction) -> Fraction:
        """A lower bound, up to the ceiling, on every ratio in these subproblems, by bisection with the relaxation."""
        least, span = int(cost.min()), int(cost.max() - cost.min()) or 1
        unit_cost, level = np.asarray((cost - least) / span, dtype=float), float((ceiling - least) / span)

        def maybe_below(batch: Flags, ratio: float) -> Flags:
            bounds, _ = self.relaxation.bounds(np.asarray(unit_cost - ratio), batch)
            return batch[bounds <= 2 * self.tolerance]

        # No ratio in the batches so far is below `level`, and each further batch can only lower it.
        for start in range(0, len(masks), self.batch_size):
            if not level or not len(batch := maybe_below(masks[start : start + self.batch_size], level)):
                continue
            proved, too_high = 0.0, level
            for _ in range(BISECTIONS):
                middle = (proved + too_high) / 2
                if len(maybe_below(batch, middle)):
                    too_high = middle
                else:
                    proved = middle
            level = proved
        return min(ceiling, least + span * Fraction(level))


class BranchAndBound:
    """A best-first search for choices under which the sum of a table times the product is below `threshold`.

    The sums are integers, and the threshold is 0, to find a negative sum, or 1, to find a sum of zero. Floats cannot
    tell these two apart, so a bound near zero always goes to the integers.
    """

    def __init__(self, search: ChoiceSearch, table: Matrix, threshold: int = 0) -> None:
        self.search, self.threshold = search, threshold
        self.set_table(table)
        self._serial = itertools.count()
        # A heap of the open subproblems: the parent's bound, a serial number for ties, and the mask.
        self._open = [(-math.inf, next(self._serial), search.root.tobytes())]

    def set_table(self, table: Matrix) -> None:
        """Go on with a table that is nowhere lower, up to scale, so that dropped subproblems stay dropped."""
        self.table = np.asarray(table, dtype=object)  # arithmetic unwraps a table with no axis
        self.floats = in_floats(self.table)

    def solutions(
        self,
        branch_limit: int | None = None,
        review: Callable[[Flags], None] | None = None,
        note: Callable[[], str] | None = None,
    ) -> Iterator[Indices]:
        """Yield choices whose sum is below the threshold.

        A caller that asks for another must first call `set_table`, with a table under which the last choice is no
        longer a solution; otherwise that choice comes again.
        Now and then, `review` gets the masks of all open subproblems. `note` gives the text of the progress bar.
        """
        branch_limit = limits.branches if branch_limit is None else branch_limit
        visited, reviewed, is_reordered = 0, 0, False
        for _ in track(itertools.count(), "Branch and bound", note=note):
            if not self._open:
                return
            if visited > BRANCHES_BEFORE_REORDERING and not is_reordered:
                is_reordered = True
                self.search.reorder(self.floats)
            if review and visited >= FIRST_REVIEW and visited >= min(3 * reviewed, branch_limit):
                reviewed = visited
                review(self._masks_in(self._open))
            if visited >= branch_limit:
                raise Unfinished(None)
            batch = [heapq.heappop(self._open) for _ in range(min(len(self._open), self.search.batch_size))]
            visited += len(batch)
            yield from self._visit(self._masks_in(batch))

    def _masks_in(self, entries: Sequence[tuple[float, int, bytes]]) -> Flags:
        flags = np.frombuffer(b"".join(mask for _, _, mask in entries), dtype=bool)
        return flags.reshape(len(entries), len(self.search.root))

    def _visit(self, masks: Flags) -> Iterator[Indices]:
        """Drop or split each subproblem of a batch, in floats where they can tell, and yield the solutions found.

        A subproblem whose bound is clearly positive is dropped, by being neither split nor passed on. One whose bound
        is clearly negative proposes its best single vertices. If those are a solution, it is yielded; if not, the
        subproblem is split. One whose bound is within the tolerance of zero is passed on to the integers.
        """
        search, relaxation = self.search, self.search.relaxation
        while True:  # each solution changes the table, and then the batch is bounded again
            bounds, trace = relaxation.bounds(self.floats, masks)  # the trace keeps each step, for the regrets
            is_negative, is_unsure = bounds < -search.tolerance, abs(bounds) <= search.tolerance
            if not is_negative.any():
                break
            regrets = relaxation.regrets(masks, trace, is_exact=False)  # arrays of shape (batch, rows)
            candidates = regrets.best[is_negative]
            sums, _ = relaxation.bounds(self.floats, search.masks_of(candidates))
            if sums.min() >= -search.tolerance:
                # A negative bound with no regret leaves no row to split at, so integers must decide.
                is_unsure |= is_negative & (regrets.amounts.max(axis=1, initial=0) <= 0)
                for index in np.flatnonzero(is_negative & ~is_unsure).tolist():
                    self._split(masks[index], bounds[index], regrets, index)
                break
            yield candidates[sums.argmin()]
            masks = masks[is_negative | is_unsure]
        for mask, bound in zip(masks[is_unsure], bounds[is_unsure], strict=True):
            yield from self._visit_exactly(mask, bound)

    def _visit_exactly(self, mask: Flags, float_bound: float) -> Iterator[Indices]:
        """Drop or split one subproblem in integers, and yield the solutions found."""
        relaxation = self.search.relaxation
        while True:
            (bound,), trace = relaxation.bounds(self.table, mask[None])
            if bound >= self.threshold:
                return
            regrets = relaxation.regrets(mask[None], trace, is_exact=True)
            if self.search.exact_sum(self.table, regrets.best[0]) >= self.threshold:
                self._split(mask, float_bound, regrets, 0)
                return
            yield regrets.best[0]

    def _split(self, mask: Flags, bound: float, regrets: Regrets, index: int) -> None:
        """Open two children of the subproblem that has this `index` in the batch of the regrets.

        In the row with the greatest regret, one allows the vertices nearer to the best, and one those nearer its rival.
        """
        row = regrets.amounts[index].argmax()
        best, rival, vertices = regrets.best[index, row], regrets.rivals[index, row], self.search.float_rows[row]
        midpoint = (vertices[best] + vertices[rival]) / 2
        is_nearer_best = (vertices - midpoint) @ (vertices[best] - vertices[rival]) > 0
        is_nearer_best[best], is_nearer_best[rival] = True, False
        start, stop = self.search.mask_starts[row], self.search.mask_starts[row + 1]
        for side in (is_nearer_best, ~is_nearer_best):
            child = mask.copy()
            child[start:stop] &= side
            heapq.heappush(self._open, (float(bound), next(self._serial), child.tobytes()))
