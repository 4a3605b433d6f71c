"""A lower bound on a signed sum of products of credal potentials, by relaxed variable elimination.

The problem is to minimise, over the choices c, the sum of table(x) * p_1(x) * ... * p_n(x), where only the table may be
negative. The table absorbs one potential at a time. For a potential with parents u and head h, that step is

    new_table(u, w) = the least, over the allowed vertices v of row u, of the sum over h of table(u, w, h) * v(h),

after which the variables that no later potential needs are summed out. Here w stands for the *outside* variables: those
of the table that are not the potential's. A true choice takes one vertex in row u for all w. The relaxation takes one
for each w, so it gives a lower bound, which is attained if those vertices agree. A backward pass tells how much each
row gains by disagreeing, which is where `search` branches.

Subproblems come in batches, and every working array has the batch as its first axis. A subproblem is a *mask*: a flag
for each vertex of each row of each potential, in that order, which tells whether the vertex is allowed.

Two independent coins each have a bias of 1/4 or 3/4. They agree with a probability of at least 6/16, but the relaxation
lets one bias depend on the other coin, and gives 4/16. Fixing the first coin's bias closes the gap.

>>> coins = [Potential([], variable, np.array([[1, 3], [3, 1]])) for variable in (0, 1)]
>>> relaxation = Relaxation([2, 2], [0, 1], coins, order=[0, 1])
>>> masks = np.array([[True, True, True, True], [True, False, True, True]])
>>> relaxation.bounds(np.eye(2, dtype=object), masks)[0].tolist()
[4, 6]
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from imprecise.geometry.linear import Flags, Floats, Indices, Matrix, magnitude
from imprecise.networks.engine.potentials import Potential, picked
from imprecise.support import lazy

Numbers = Matrix | Floats  # the same code runs on Python's integers and on floats
# What a step did: each vertex's score, of shape (batch, rows, outside values, vertex count), and where that is least.
Scored = tuple[Numbers, Indices]


class EliminationStep:
    """Absorbs one potential into a table on the variables `before`, and leaves a table on the variables `after`.

    `needed` has the variables of later potentials. If the head is among them, it cannot be summed out yet, and counts
    as an outside variable: each of its entries is then minimised by itself.
    """

    def __init__(self, sizes: Sequence[int], before: Sequence[int], potential: Potential, needed: set[int]) -> None:
        self.potential, self.sums_head = potential, potential.head not in needed
        self.row_count, self.vertex_count, self.head_size = potential.rows.shape
        self.exact = potential.rows.transpose(0, 2, 1)  # (rows, head size, vertex count)
        outside = [each for each in before if each not in potential.scope]
        head = [] if potential.head is None else [potential.head]
        # The variables of the product of table and potential, and those that are left after the minimisation.
        joint = [*potential.parents, *outside, *head]
        minimised = [*potential.parents, *outside] if self.sums_head else joint
        self.after = [each for each in minimised if each in needed]
        self.joint_shape, self._minimised_shape = [sizes[x] for x in joint], [sizes[x] for x in minimised]
        self.cells = math.prod(self._minimised_shape) * self.vertex_count
        # Axes count from 1, after that of the batch.
        self._summed_axes = tuple(axis for axis, each in enumerate(minimised, 1) if each not in needed)
        self._new_axes = tuple(axis for axis, each in enumerate(joint, 1) if each not in before)
        self._permutation = [0, *(1 + before.index(each) for each in joint if each in before)]
        self._padded_shape = [sizes[each] if each in before else 1 for each in joint]

    @lazy
    def floats(self) -> Floats:
        """The vertices, scaled so that the step enlarges nothing: no number overflows, and no underflow error grows."""
        exact, terms = self.exact.astype(object), math.prod(self.joint_shape[axis - 1] for axis in self._summed_axes)
        return np.asarray(exact / (exact.sum(axis=1).max() * terms or 1), dtype=float)

    def forward(self, table: Numbers, vertices: Numbers, allowed: Flags) -> tuple[Numbers, Scored]:
        """The next table, and the scores that gave it. `allowed` has the shape (batch, rows, vertex count)."""
        batch = len(table)
        padded = table.transpose(self._permutation).reshape(batch, *self._padded_shape)
        by_row = np.broadcast_to(padded, (batch, *self.joint_shape)).reshape(batch, self.row_count, -1, self.head_size)
        if self.sums_head:
            scores = by_row @ vertices
        else:
            scores = (by_row[..., None] * vertices[:, None]).reshape(batch, self.row_count, -1, self.vertex_count)
        if self.vertex_count > 1:
            scores = np.where(allowed[:, :, None], scores, math.inf)
        minimisers = scores.argmin(axis=-1)
        least = picked(scores, minimisers).reshape(-1, *self._minimised_shape)
        return least.sum(axis=self._summed_axes), (scores, minimisers)

    def backward(self, gradient: Numbers, vertices: Numbers, minimisers: Indices) -> tuple[Numbers, Numbers]:
        """From the bound's gradient in the next table, its gradients in the previous table and in the least scores.

        The second has the shape of `minimisers`: (batch, rows, outside values).
        """
        batch, rows = len(gradient), np.arange(self.row_count)[:, None]
        unsummed = np.broadcast_to(np.expand_dims(gradient, self._summed_axes), (batch, *self._minimised_shape))
        weights = unsummed.reshape(batch, self.row_count, -1)
        if self.sums_head:
            joint = weights[..., None] * vertices[rows, :, minimisers]
        else:
            head_values = np.arange(minimisers.shape[-1]) % self.head_size
            joint = weights * vertices[rows, head_values, minimisers]
        previous = joint.reshape(batch, *self.joint_shape).sum(axis=self._new_axes)
        return previous.transpose(np.argsort(self._permutation).tolist()), weights


class Regrets(NamedTuple):
    """What it costs each row to keep to one vertex. Each array has the shape (batch, rows of all potentials)."""

    best: Indices  # the single vertex that raises the bound least; together these are a true choice
    amounts: Numbers  # by how much that vertex raises the bound, to first order
    rivals: Indices  # the vertex that the relaxation took where the best one loses most


class Relaxation:
    """The elimination of the potentials in one `order`, from a table with an axis for each variable of the `scope`."""

    def __init__(
        self, sizes: Sequence[int], scope: Sequence[int], potentials: Sequence[Potential], order: Sequence[int]
    ) -> None:
        self.order, self.steps = order, []
        last_use = {variable: time for time, index in enumerate(order) for variable in potentials[index].scope}
        for time, index in enumerate(order):
            needed = {each for each in (*scope, *potentials[index].scope) if last_use[each] > time}
            self.steps.append(EliminationStep(sizes, scope, potentials[index], needed))
            scope = self.steps[-1].after
        self.cells = sum(step.cells for step in self.steps)
        # Where each potential starts among all rows, and in a mask.
        self.row_starts = np.cumsum([0, *(len(each.rows) for each in potentials)])
        self._mask_starts = np.cumsum([0, *(len(each.rows) * each.vertex_count for each in potentials)])
        # The relative error in floats: each entry is a sum of products, with a rounding for each term and factor.
        terms = [math.prod(step.joint_shape) // math.prod(sizes[x] for x in step.after) for step in self.steps]
        self.error = 2.0**-51 * sum(4 + count for count in terms)

    def _allowed(self, masks: Flags, index: int, step: EliminationStep) -> Flags:
        """One potential's part of the masks, in the shape (batch, rows, vertex count)."""
        return masks[:, self._mask_starts[index] : self._mask_starts[index + 1]].reshape(len(masks), step.row_count, -1)

    def bounds(self, table: Numbers, masks: Flags) -> tuple[Numbers, list[Scored]]:
        """A lower bound for each mask, and each step's scores. Integers give an exact bound, floats a scaled one."""
        table, trace = table[None], []
        for index, step in zip(self.order, self.steps, strict=True):
            vertices = step.exact if table.dtype == object else step.floats
            table, scored = step.forward(table, vertices, self._allowed(masks, index, step))
            trace.append(scored)
        return np.broadcast_to(table, len(masks)), trace

    def regrets(self, masks: Flags, trace: Sequence[Scored], is_exact: bool) -> Regrets:
        """The regrets of all rows, by a backward pass through the scores that `bounds` gave for these masks."""
        dtype, shape = object if is_exact else float, (len(masks), self.row_starts[-1])
        found = Regrets(np.zeros(shape, dtype=np.intp), np.zeros(shape, dtype=dtype), np.zeros(shape, dtype=np.intp))
        gradient = np.ones(len(masks), dtype=dtype)
        for index, step, (scores, minimisers) in reversed(list(zip(self.order, self.steps, trace, strict=True))):
            gradient, weights = step.backward(gradient, step.exact if is_exact else step.floats, minimisers)
            if step.vertex_count == 1:
                continue
            allowed, rows = self._allowed(masks, index, step), slice(*self.row_starts[index : index + 2])
            excess = np.where(allowed[:, :, None], scores, 0) - picked(scores, minimisers)[..., None]
            weighted_excess = (weights[:, :, None] @ excess)[:, :, 0]  # (batch, rows, vertex count)
            best = np.where(allowed, weighted_excess, math.inf).argmin(axis=-1)
            losses = weights * picked(excess, best[..., None])  # (batch, rows, outside values)
            found.best[:, rows], found.amounts[:, rows] = best, losses.sum(axis=-1)
            found.rivals[:, rows] = picked(minimisers, losses.argmax(axis=-1))
        return found


def in_floats(integers: Matrix) -> Floats:
    """The integers divided by their largest absolute value, each correctly rounded."""
    return np.asarray(integers.astype(object) / (magnitude(integers) or 1), dtype=float)


def children_first(sizes: Sequence[int], scope: Sequence[int], potentials: Sequence[Potential]) -> list[int]:
    """A greedy elimination order that takes each potential once its head can be summed out, and keeps tables small."""
    users: dict[int, set[int]] = {variable: set() for potential in potentials for variable in potential.scope}
    for index, potential in enumerate(potentials):
        for variable in potential.scope:
            users[variable].add(index)
    order, in_table, waiting = [], set(scope), set(range(len(potentials)))

    def priority(index: int) -> tuple[bool, float, int]:
        potential = potentials[index]
        loosens_bound = potential.head is not None and len(users[potential.head]) > 1 and potential.vertex_count > 1
        added = math.prod(sizes[each] for each in potential.scope if each not in in_table and len(users[each]) > 1)
        removed = math.prod(sizes[each] for each in potential.scope if each in in_table and len(users[each]) == 1)
        penalty = 1.5 if in_table.isdisjoint(potential.scope) else 1
        return loosens_bound, added / removed * penalty, index

    while waiting:
        order.append(min(waiting, key=priority))
        waiting.remove(order[-1])
        for variable in potentials[order[-1]].scope:
            users[variable].remove(order[-1])
            (in_table.add if users[variable] else in_table.discard)(variable)
    return order
