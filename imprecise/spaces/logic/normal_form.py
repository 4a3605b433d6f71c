"""A short proposition for an event that was computed outcome by outcome: a disjunctive normal form.

A conjunction of conditions on single variables is a *box* in the grid of all assignments. The problem is to cover the
event's outcomes with few boxes that hold no other outcome. Assignments that are no outcome of the space may fall on
either side. Each uncovered outcome is grown to a maximal box, a prime implicant, and boxes that the others cover are
then dropped. The result is irredundant, though a shorter one may exist.

`positions` has shape (outcomes, variables), and `inside` has a flag for each outcome. For example:

>>> A, B = propositions("A B")
>>> positions, inside = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([True, True, False, False])
>>> list(normal_form([A._function.scope["A"], B._function.scope["B"]], positions, inside).scope)
['A']
"""

from collections.abc import Sequence

import numpy as np

from imprecise.geometry.linear import Flags, Indices
from imprecise.spaces.logic.functions import Coordinate, Function, joined, literal

Box = list[list[int]]  # for each variable, the positions of the values that it may have


def normal_form(variables: Sequence[Coordinate], positions: Indices, inside: Flags) -> Function:
    """A disjunction of conjunctions that holds in the outcomes marked `inside`, and in no other of the `positions`."""
    shape = [len(variable.domain) for variable in variables]
    wanted, forbidden = np.zeros(shape, dtype=bool), np.zeros(shape, dtype=bool)
    wanted[tuple(positions[inside].T)] = True
    forbidden[tuple(positions[~inside].T)] = True
    covers = np.zeros(shape, dtype=int)
    boxes = []
    for outcome in positions[inside].tolist():
        if not covers[tuple(outcome)]:
            boxes.append(_grown(outcome, forbidden))
            covers[np.ix_(*boxes[-1])] += 1
    needed = []
    for box in boxes:
        cells = np.ix_(*box)
        if (covers[cells][wanted[cells]] > 1).all():
            covers[cells] -= 1
        else:
            needed.append(box)
    needed.sort(key=lambda box: [len(allowed) == size for allowed, size in zip(box, shape, strict=True)])
    return joined("or", [_conjunction(variables, box) for box in needed])


def _grown(outcome: Sequence[int], forbidden: Flags) -> Box:
    """A box around an outcome that cannot grow without meeting a forbidden cell. Dropping a variable is tried first."""
    box = [[position] for position in outcome]
    for wants_all in (True, False):
        for axis in reversed(range(len(box))):
            values = list(range(forbidden.shape[axis]))
            block = forbidden[np.ix_(*box[:axis], values, *box[axis + 1 :])]
            is_free = ~np.moveaxis(block, axis, 0).reshape(len(values), -1).any(axis=1)
            if is_free.all() or not wants_all:
                box[axis] = np.flatnonzero(is_free).tolist()
    return box


def _conjunction(variables: Sequence[Coordinate], box: Box) -> Function:
    parts = []
    for variable, allowed in zip(variables, box, strict=True):
        labels, others = variable.domain.outcomes, set(range(len(variable.domain))) - set(allowed)
        if len(others) == 1 < len(allowed):
            parts.append(literal(variable, [labels[others.pop()]], "!="))
        elif others:
            parts.append(literal(variable, [labels[position] for position in allowed]))
    return joined("and", parts)
