"""Non-negative tables whose rows are each chosen from a few vertices."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from imprecise.geometry.linear import Matrix

Choices = dict[int, Matrix]  # for each node, the vertex that each of its rows takes
Recipe = Sequence[tuple["Potential", Matrix]]  # a choice in each of some potentials
Origin = Callable[[Matrix], Recipe]


class Potential:
    """For each value of the `context` variables, one of some vectors over the values of its `own` variable.

    `vertices` has an axis for each variable of the context, one for the options, and one for the own variable, of
    length one if there is none. A row with fewer options repeats its last. A *choice* has the option of each row.

    It is the table of a `node`, or its `origin` takes a choice to those of the potentials that it was made of, or it is
    a message and has `recipes` that do so for each option.
    """

    def __init__(
        self,
        context: Sequence[int],
        own: int | None,
        vertices: Matrix,
        node: int | None = None,
        origin: Origin | None = None,
        recipes: Sequence[Recipe] = (),
    ) -> None:
        self.recipes = recipes
        self.context, self.own, self.vertices, self.node, self.origin = tuple(context), own, vertices, node, origin
        self.scope = self.context if own is None else (*self.context, own)
        self.options = int(vertices.shape[-2])

    @classmethod
    def fixed(cls, scope: Sequence[int], table: Matrix) -> "Potential":
        return cls(scope, None, table[..., None, None])

    @property
    def first_choice(self) -> Matrix:
        return np.zeros(self.vertices.shape[:-2], dtype=np.intp)

    def given(self, observed: Mapping[int, int]) -> "Potential":
        """With the values of some variables fixed."""
        if not any(variable in observed for variable in self.scope):
            return self
        index = tuple(observed.get(variable, slice(None)) for variable in self.context)
        context, vertices = [each for each in self.context if each not in observed], self.vertices[index]
        if self.own not in observed:
            return Potential(context, self.own, vertices, origin=partial(self._from_rows, index, None))
        # Of one entry, only the least and the greatest matter.
        assert self.own is not None
        entries = vertices[..., observed[self.own]]
        ends = np.stack([entries.argmin(axis=-1), entries.argmax(axis=-1)][: self.options], axis=-1)
        extremes = np.take_along_axis(entries, ends, axis=-1)
        return Potential(context, None, extremes[..., None], origin=partial(self._from_rows, index, ends))

    def _from_rows(
        self, index: tuple[int | slice, ...], ends: Matrix | None, choice: Matrix
    ) -> list[tuple["Potential", Matrix]]:
        whole = self.first_choice
        whole[index] = choice if ends is None else np.take_along_axis(ends, choice[..., None], axis=-1)[..., 0]
        return [(self, whole)]


def choices_behind(chosen: Iterable[tuple[Potential, Matrix]]) -> Choices:
    """The choices in the nodes' own tables, from those in potentials that were made of them."""
    waiting, choices = list(chosen), {}
    while waiting:
        potential, choice = waiting.pop()
        if potential.node is not None:
            choices[potential.node] = choice
        elif potential.origin is not None:
            waiting += potential.origin(np.asarray(choice))
        elif potential.recipes:
            waiting += potential.recipes[int(choice)]
    return choices
