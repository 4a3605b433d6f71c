"""Which inequalities are facets, by one linear program each.

The row a of `rows`, with shape (constraints, outcomes), is redundant just if min a.x >= 0 subject to the other rows.
For example, x_0 >= x_1 and x_1 >= 0 imply x_0 >= 0:

>>> irredundant(np.array([[1, 0], [0, 1], [1, -1]])).tolist()
[False, True, True]
"""

import numpy as np

from imprecise.geometry.linear import Flags, Matrix
from imprecise.geometry.programs import Program
from imprecise.support import track


def irredundant(rows: Matrix) -> Flags:
    """A flag for each of the distinct constraints of a full-dimensional polytope, x >= 0 among them."""
    needed = np.ones(len(rows), dtype=bool)
    is_sign_constraint = (rows != 0).sum(axis=1) == 1
    for index in track(range(len(rows)), "Facets"):
        # A constraint is a facet just if it can be broken while the others hold.
        needed[index] = False
        others, cost = rows[needed], rows[index]
        if is_sign_constraint[index]:
            # Programs keep x >= 0, so to lift one of those constraints its sign is reversed.
            others, cost = others * (1 - 2 * cost), -cost
        optimum = Program(others).minimise(cost.tolist(), [1] * len(cost))
        needed[index] = optimum is not None and optimum.value < 0
    return needed
