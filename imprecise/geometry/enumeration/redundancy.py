"""Which inequalities are facets, by one linear program each."""

import numpy as np

from imprecise.geometry.linear import Matrix
from imprecise.geometry.programs import Program
from imprecise.support import track


def irredundant(rows: Matrix) -> Matrix:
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
