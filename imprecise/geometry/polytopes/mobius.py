"""The Möbius masses of a polytope's lower probability, totalled by the size of their events.

These totals are all that the generalised Hartley measure, the sum of m(A) log |A|, needs. In general they come from the
table of all 2^n lower probabilities. A core that knows its focal sets registers a direct count.

>>> from imprecise.geometry.polytopes import TabulatedCore
>>> masses_by_size(TabulatedCore(subsets.additive([1, 2]) + [0, 0, 0, 1]))
([0, 3, 1], 4)
"""

from __future__ import annotations

from functools import singledispatch
from typing import TYPE_CHECKING

from imprecise.geometry.linear import Row, scatter, with_headroom
from imprecise.geometry.set_functions import subsets

if TYPE_CHECKING:
    from imprecise.geometry.polytopes.polytope import Polytope


@singledispatch
def masses_by_size(polytope: Polytope) -> tuple[Row, int]:
    """The total Möbius mass of the events of each size, from 0, over one denominator."""
    if polytope.dimension == 0:
        return [0, 1], 1
    table, scale = polytope.compact()[1].lower_table()
    masses = with_headroom(subsets.mobius(table), scale * len(table) ** 2)
    sizes = subsets.additive([1] * subsets.size_of(table))
    return scatter(sizes, masses, polytope.size + 1).tolist(), scale
