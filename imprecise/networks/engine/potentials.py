"""Credal potentials: non-negative tables in which each row is chosen from a few vertices.

A potential has some `parents` and at most one `head` variable; variables are numbers, and their values count from 0.
It has a *row* for each joint value of the parents, and each row lists vertices: vectors over the values of the head.
A *choice* takes one vertex from each row, and so gives an ordinary table:

    table[u, x] = vertices[u, choice[u], x]    for the parents' values u and the head's value x.

`vertices` has the shape (*parent sizes, vertex count, head size), and a choice has the shape (*parent sizes). Without a
head, the last axis has length one. A row with fewer vertices repeats its last. The entries are integers, as a common
factor cancels in every ratio.

Here P(X1 = 0 | X0) lies in [5/10, 6/10] or in [1/10, 2/10]. Observing X1 = 0 leaves these ranges as a potential on X0.

>>> cough = Potential([0], 1, np.array([[[5, 5], [6, 4]], [[1, 9], [2, 8]]]), node=1)
>>> likelihood = cough.given({1: 0})
>>> likelihood.scope, likelihood.vertices.tolist()
((0,), [[[5], [6]], [[1], [2]]])
>>> choices_at_nodes([(likelihood, np.array([0, 1]))])[1].tolist()
[0, 1]
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from imprecise.geometry.linear import Indices, Matrix

Choices = dict[int, Indices]  # a choice for each node of the network
Chosen = tuple["Potential", Indices]  # a potential with a choice in it


class Potential:
    """A credal potential, which is either the table of a network's `node` or derived from other potentials.

    The `origin` of a derived potential takes a choice in it to the choices in those others that give it.
    """

    def __init__(
        self,
        parents: Sequence[int],
        head: int | None,
        vertices: Matrix,
        node: int | None = None,
        origin: Callable[[Indices], Sequence[Chosen]] | None = None,
    ) -> None:
        self.parents, self.head, self.vertices, self.node, self.origin = tuple(parents), head, vertices, node, origin
        self.scope = self.parents if head is None else (*self.parents, head)
        self.vertex_count = int(vertices.shape[-2])

    @classmethod
    def fixed(cls, scope: Sequence[int], table: Matrix) -> Potential:
        """An ordinary table, with an axis for each variable of the scope, as a potential that leaves no choice."""
        return cls(scope, None, table[..., None, None])

    @property
    def first_choice(self) -> Indices:
        """The choice of the first vertex in every row."""
        return np.zeros(self.vertices.shape[:-2], dtype=np.intp)

    @property
    def rows(self) -> Matrix:
        """The vertices in the shape (rows, vertex count, head size)."""
        return self.vertices.reshape(-1, *self.vertices.shape[-2:])

    def given(self, observed: Mapping[int, int]) -> Potential:
        """The potential on the remaining variables, once some have their observed values."""
        if not any(variable in observed for variable in self.scope):
            return self
        kept_rows = tuple(observed.get(variable, slice(None)) for variable in self.parents)
        parents, vertices = [each for each in self.parents if each not in observed], self.vertices[kept_rows]
        if self.head is None or self.head not in observed:
            return Potential(parents, self.head, vertices, origin=partial(self._full_choice, kept_rows, None))
        # One entry of each vertex is left, so only the least and the greatest in each row are extreme.
        entries = vertices[..., observed[self.head]]
        ends = np.stack([entries.argmin(axis=-1), entries.argmax(axis=-1)][: self.vertex_count], axis=-1)
        extremes = np.take_along_axis(entries, ends, axis=-1)
        return Potential(parents, None, extremes[..., None], origin=partial(self._full_choice, kept_rows, ends))

    def _full_choice(self, kept_rows: tuple[int | slice, ...], ends: Indices | None, choice: Indices) -> list[Chosen]:
        """Extend a choice in the result of `given` to all rows. `ends` lists the vertices that each row kept."""
        full = self.first_choice
        full[kept_rows] = choice if ends is None else picked(ends, choice)
        return [(self, full)]


def picked(table: Matrix, indices: Indices) -> Matrix:
    """One entry from the last axis of a table: result[i] = table[i, indices[i]], for each index i of the other axes."""
    return np.take_along_axis(table, indices[..., None], axis=-1)[..., 0]


def choices_at_nodes(chosen: Iterable[Chosen]) -> Choices:
    """Trace choices in derived potentials back to the choices in the nodes' tables that give them."""
    waiting, choices = list(chosen), {}
    while waiting:
        potential, choice = waiting.pop()
        if potential.node is not None:
            choices[potential.node] = choice
        elif potential.origin is not None:
            waiting += potential.origin(np.asarray(choice))
    return choices
