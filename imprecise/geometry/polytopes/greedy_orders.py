"""The vertices of a core, without trying each of the n! orders of its outcomes.

All orders grow together, one outcome at a time and from both ends. Those that have placed the same outcomes, and given
them the same masses, have the same future and are merged.

The result has shape (vertices, outcomes). The six orders of three outcomes give a simplex only three vertices:

>>> from imprecise.geometry.polytopes import IntervalCore
>>> sorted(greedy_vertices(IntervalCore.vacuous([1, 1, 1])).tolist())
[[0, 0, 1], [0, 1, 0], [1, 0, 0]]
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from imprecise.geometry.enumeration import pack
from imprecise.geometry.linear import Flags, Matrix, blocks, distinct, primitive
from imprecise.support import check_enumeration, track

if TYPE_CHECKING:
    from imprecise.geometry.polytopes.greedy import Core

ORDER_CELLS = 2**22  # entries in a block of orders; many, as each block is merged with all those before it


class _Orders(NamedTuple):
    """Unfinished orders, one to a row."""

    top: Flags  # flags for the outcomes that are served first
    bottom: Flags  # and for those that are served last
    masses: Matrix  # what these outcomes got

    def take(self, index: Matrix | slice) -> _Orders:
        return _Orders(self.top[index], self.bottom[index], self.masses[index])

    def merged(self, other: _Orders) -> _Orders:
        top = np.concatenate([self.top, other.top])
        bottom = np.concatenate([self.bottom, other.bottom])
        masses = np.concatenate([self.masses, other.masses])
        placed = pack(np.hstack([top, bottom])).view(np.int64)
        return _Orders(top, bottom, masses).take(distinct(np.hstack([placed, masses])))


def greedy_vertices(core: Core) -> Matrix:
    """Each vertex of the core, once."""
    some_vertex = core.greedy(np.arange(core.size))
    total = some_vertex.sum()
    nobody = np.zeros((1, core.size), dtype=bool)
    orders = _Orders(nobody, nobody, np.zeros_like(some_vertex)[None])
    vertices = orders.masses[:0]
    for _ in track(range(core.size), "Greedy orders"):
        longer = orders.take(slice(0))
        for block in track(list(blocks(len(orders.top), core.size**2, ORDER_CELLS)), "Blocks"):
            finished, unfinished = _extend(core, orders.take(block), total)
            longer = longer.merged(unfinished)
            vertices = np.concatenate([vertices, finished])
            vertices = vertices[distinct(vertices)]
            check_enumeration(max(len(vertices), len(longer.top)), core.size)
        if not len(longer.top):
            break
        orders = longer
    return primitive(vertices)


def _extend(core: Core, orders: _Orders, total: int) -> tuple[Matrix, _Orders]:
    """The vertices that the orders already determine, and the other orders with one more outcome placed."""
    free = ~(orders.top | orders.bottom)
    if_first = core.marginal_contributions(orders.top) * free
    if_last = core.marginal_contributions(~orders.bottom) * free

    # An outcome that gets the same at either end gets that anywhere between, by submodularity.
    settled = free & (if_first == if_last)
    masses = orders.masses + if_first * settled
    top = orders.top | settled
    free = free & ~settled
    finished = ~free.any(axis=1)

    # Place at the end where the mass runs out sooner. Either end is right; this one is short.
    remaining = total - masses.sum(axis=1)
    to_hand_out = remaining - (if_last * free).sum(axis=1)
    to_hold_back = (if_first * free).sum(axis=1) - remaining
    at_top = (to_hand_out <= to_hold_back)[:, None]

    parents, outcomes = np.nonzero(core.competing_outcomes(top, free))
    check_enumeration(len(parents), core.size // 2)
    children = _Orders(top, orders.bottom, masses).take(parents)
    lines = np.arange(len(parents))
    children.top[lines, outcomes] = at_top[parents, 0]
    children.bottom[lines, outcomes] = ~at_top[parents, 0]
    children.masses[lines, outcomes] = np.where(at_top, if_first, if_last)[parents, outcomes]
    return masses[finished], children
