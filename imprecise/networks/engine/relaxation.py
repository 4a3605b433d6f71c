"""A lower bound on a signed sum of products, by variable elimination that lets each choice see too much.

One table starts as the signed factor, and takes in the potentials one by one. Each row of a potential is chosen anew
for each value of the table's other variables: its *foreign* context. If those choices agree, the bound is attained.

Every array here has a first axis for a batch of subproblems, each of which allows only some of the options.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from imprecise.geometry.linear import Matrix, magnitude
from imprecise.networks.engine.potentials import Potential
from imprecise.support import lazy


class Step:
    """Takes in one potential, and sums out the variables that no later one needs."""

    def __init__(self, sizes: Sequence[int], before: Sequence[int], potential: Potential, needed: set[int]) -> None:
        self.potential, self.before = potential, tuple(before)
        context, own = potential.context, potential.own
        # An own variable that is still needed is foreign too: each of its entries is then chosen by itself.
        self.sums_own = own not in needed
        foreign = [each for each in before if each not in potential.scope]
        self.layout = (*context, *foreign, *([] if own is None else [own]))
        self.shape = [sizes[each] for each in self.layout]
        self.rows, self.width = math.prod(self.shape[: len(context)]), potential.vertices.shape[-1]
        self.unsummed = self.layout if own is None or not self.sums_own else self.layout[:-1]
        self.after = tuple(each for each in self.unsummed if each in needed)
        self.summed = tuple(1 + axis for axis, each in enumerate(self.unsummed) if each not in needed)
        self.cells = math.prod(self.shape) // (self.width if self.sums_own else 1) * potential.options
        self._order = [0, *(1 + self.before.index(each) for each in self.layout if each in before)]
        self._seen = [sizes[each] if each in before else 1 for each in self.layout]
        self._new = tuple(1 + axis for axis, each in enumerate(self.layout) if each not in before)
        self.exact = potential.vertices.reshape(self.rows, potential.options, self.width).transpose(0, 2, 1)

    @lazy
    def floats(self) -> Matrix:
        """Scaled so that the step enlarges nothing: no number overflows, and no error of underflow grows."""
        exact, terms = self.exact.astype(object), math.prod(self.shape[axis - 1] for axis in self.summed)
        return np.asarray(exact / (exact.sum(axis=1).max() * terms or 1), dtype=float)

    def forward(self, table: Matrix, vertices: Matrix, allowed: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        """The next table; and for each row and foreign context, the score of each option and the best option."""
        seen = np.broadcast_to(table.transpose(self._order).reshape(len(table), *self._seen), (len(table), *self.shape))
        seen = seen.reshape(len(table), self.rows, -1, self.width)
        if self.sums_own:
            scores = seen @ vertices
        else:
            scores = (seen[..., None] * vertices[:, None]).reshape(len(table), self.rows, -1, self.potential.options)
        if self.potential.options > 1:
            scores = np.where(allowed[:, :, None], scores, math.inf)
        picks = scores.argmin(axis=-1)
        least = np.take_along_axis(scores, picks[..., None], axis=-1)
        return least.reshape(len(least), *self.shape[: len(self.unsummed)]).sum(axis=self.summed), scores, picks

    def backward(self, weights: Matrix, vertices: Matrix, picks: Matrix) -> tuple[Matrix, Matrix]:
        """From how much each entry of the next table counts, the same for this one, and for each pick."""
        shape = self.shape[: len(self.unsummed)]
        spread = np.broadcast_to(np.expand_dims(weights, self.summed), (len(weights), *shape)).reshape(
            len(weights), self.rows, -1
        )
        rows = np.arange(self.rows)[:, None]
        if self.sums_own:
            flows = spread[..., None] * vertices[rows, :, picks]
        else:
            flows = spread * vertices[rows, np.arange(picks.shape[-1]) % self.width, picks]
        earlier = flows.reshape(len(flows), *self.shape).sum(axis=self._new)
        return earlier.transpose(np.argsort(self._order).tolist()), spread


class Verdicts(NamedTuple):
    """For each subproblem: the best single option of each row, what holding to it costs, and the strongest rival."""

    options: Matrix
    regrets: Matrix
    rivals: Matrix


class Relaxation:
    """The potentials in one order. The options of all their rows stand side by side in one mask."""

    def __init__(
        self, sizes: Sequence[int], scope: Sequence[int], potentials: Sequence[Potential], order: Sequence[int]
    ) -> None:
        self.order, self.steps = order, []
        last = {variable: place for place, index in enumerate(order) for variable in potentials[index].scope}
        for place, index in enumerate(order):
            needed = {each for each in (*scope, *potentials[index].scope) if last[each] > place}
            self.steps.append(Step(sizes, scope, potentials[index], needed))
            scope = self.steps[-1].after
        self.cells = sum(step.cells for step in self.steps)
        rows = [potential.first_choice.size for potential in potentials]
        self.row_starts = np.cumsum([0, *rows])
        self.starts = np.cumsum([0, *(count * each.options for count, each in zip(rows, potentials, strict=True))])
        # Each entry is a sum of products, with a rounding for each term and factor on the way.
        self.error = 2.0**-51 * sum(
            4 + math.prod(step.shape) // math.prod(sizes[x] for x in step.after) for step in self.steps
        )

    def _allowed(self, masks: Matrix, index: int, step: Step) -> Matrix:
        return masks[:, self.starts[index] : self.starts[index + 1]].reshape(len(masks), step.rows, -1)

    def bounds(self, table: Matrix, masks: Matrix) -> tuple[Matrix, list[tuple[Matrix, Matrix]]]:
        """A lower bound for each mask, and the working. It is exact for a table of Python integers."""
        table, working = table[None], []
        for index, step in zip(self.order, self.steps, strict=True):
            vertices = step.exact if table.dtype == object else step.floats
            table, scores, picks = step.forward(table, vertices, self._allowed(masks, index, step))
            working.append((scores, picks))
        return np.broadcast_to(table, len(masks)), working

    def verdicts(self, masks: Matrix, working: Sequence[tuple[Matrix, Matrix]], is_exact: bool) -> Verdicts:
        kind, shape = object if is_exact else float, (len(masks), self.row_starts[-1])
        found = Verdicts(np.zeros(shape, dtype=np.intp), np.zeros(shape, dtype=kind), np.zeros(shape, dtype=np.intp))
        weights = np.ones(len(masks), dtype=kind)
        for index, step, (scores, picks) in reversed(list(zip(self.order, self.steps, working, strict=True))):
            weights, spread = step.backward(weights, step.exact if is_exact else step.floats, picks)
            if step.potential.options == 1:
                continue
            allowed, rows = self._allowed(masks, index, step), slice(*self.row_starts[index : index + 2])
            excess = np.where(allowed[:, :, None], scores, 0) - np.take_along_axis(scores, picks[..., None], axis=-1)
            totals = np.where(allowed, (spread[:, :, None] @ excess)[:, :, 0], math.inf)
            options = totals.argmin(axis=-1)
            losses = spread * np.take_along_axis(excess, options[..., None, None], axis=-1)[..., 0]
            found.options[:, rows], found.regrets[:, rows] = options, losses.sum(axis=-1)
            found.rivals[:, rows] = np.take_along_axis(picks, losses.argmax(axis=-1)[..., None], axis=-1)[..., 0]
        return found


def in_floats(integers: Matrix) -> Matrix:
    """Over the largest absolute value, each correctly rounded."""
    return np.asarray(integers.astype(object) / (magnitude(integers) or 1), dtype=float)


def children_first(sizes: Sequence[int], scope: Sequence[int], potentials: Sequence[Potential]) -> list[int]:
    """An order that takes each potential once its own variable can be summed out, and keeps the table small."""
    users: dict[int, set[int]] = {variable: set() for potential in potentials for variable in potential.scope}
    for index, potential in enumerate(potentials):
        for variable in potential.scope:
            users[variable].add(index)
    order, present, waiting = [], set(scope), set(range(len(potentials)))

    def cost(index: int) -> tuple[bool, float, int]:
        potential = potentials[index]
        is_early = potential.own is not None and len(users[potential.own]) > 1 and potential.options > 1
        gained = math.prod(sizes[each] for each in potential.scope if each not in present and len(users[each]) > 1)
        lost = math.prod(sizes[each] for each in potential.scope if each in present and len(users[each]) == 1)
        return is_early, gained / lost * (1 if present.intersection(potential.scope) else 1.5), index

    while waiting:
        order.append(min(waiting, key=cost))
        waiting.remove(order[-1])
        for variable in potentials[order[-1]].scope:
            users[variable].remove(order[-1])
            (present.add if users[variable] else present.discard)(variable)
    return order
