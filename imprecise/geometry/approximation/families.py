"""Families of lower probabilities, each a cone in the space of tables over all events, and their nearest members.

A family is given by rows with an entry for each event, by its mask, that must be non-negative on the table.

So on n outcomes a table has shape (2^n,), and a family's rows have shape (count, 2^n). The nearest member g below a
table f solves a linear program: minimise the sum of f(A) - g(A) over all events A, subject to g <= f, rows @ g >= 0,
and equality on the empty and the sure event. For example, 1/2 on each pair of three outcomes, and zero on each single
one, is no belief function. The nearest one below it gives up 1/2 in all:

>>> table = integers([0, 0, 0, 1, 0, 1, 1, 2])
>>> nearest = nearest_table(table, belief_rows(3), is_below=True).tolist()
>>> Fraction(sum(table.tolist()), 2) - Fraction(sum(nearest), nearest[-1])
Fraction(1, 2)
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import (
    Matrix,
    algebra,
    distinct_rays,
    integers,
    magnitude,
    matrix,
    primitive,
    product,
    times,
    with_headroom,
)
from imprecise.geometry.programs import Program
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_table, track


def _includes(size: int) -> Matrix:
    """Whether each event includes each other."""
    check_table(2**size, 2**size)
    masks = np.arange(2**size)
    return np.asarray(masks[:, None] & masks == masks)


def belief_rows(size: int) -> Matrix:
    """The Möbius mass of each event but the empty one."""
    signs = 1 - subsets.additive([1] * size) % 2 * 2
    return np.asarray(_includes(size) * np.outer(signs, signs))[1:]


def two_monotone_rows(size: int) -> Matrix:
    """The value of each outcome; and for each pair, how much more one adds to an event that has the other."""
    check_table(size * size * 2**size // 8, 2**size)
    masks, events = np.arange(2**size), np.eye(2**size, dtype=np.int64)
    bits = [1 << outcome for outcome in range(size)]
    rows = [events[bits]]
    for one, other in itertools.combinations(bits, 2):
        rest = masks[masks & (one | other) == 0]
        rows.append(events[rest | one | other] - events[rest | one] - events[rest | other] + events[rest])
    return np.vstack(rows)


def _circuits(size: int) -> Iterator[Matrix]:
    """The minimal linear dependencies among the indicators of the events, on either side."""
    indicators, sure = subsets.members(range(2**size), size).astype(np.int64), 2**size - 1
    for count in range(2, size + 1):
        for events in itertools.combinations(range(1, sure), count):
            kernel = algebra.kernel(indicators[[*events, sure]].T)
            if len(kernel) == 1 and kernel[0, :-1].all():
                row = np.zeros(2**size, dtype=np.int64)
                row[[*events, sure]] = kernel[0]
                yield from (row, -row)


def coherent_rows(size: int) -> Matrix:
    """Coherence itself: stakes that cancel, on bets of which at most one is sold, cannot have a positive price."""
    combinations = [row for row in _circuits(size) if (row[:-1] > 0).sum() <= 1]
    return np.vstack([np.eye(2**size, dtype=np.int64)[1:], *combinations])


def extreme_tables(rows: Matrix) -> Matrix:
    """The extreme rays of a family, in order. Its members are non-negative, and zero on the empty event."""
    rays = conversion.vertices(distinct_rays(rows[:, 1:]))
    return np.hstack([np.zeros((len(rays), 1), dtype=rays.dtype), rays[np.lexsort(rays.T)]])


def unanimity_tables(size: int) -> Matrix:
    """The extreme belief functions: each has all its mass on one event."""
    return _includes(size).T[1:].astype(np.int64)


def nearest_table(table: Matrix, rows: Matrix, is_below: bool) -> Matrix:
    """Up to scale, the member of a family with the least total gap among those below a table, or those above it."""
    values = product(rows, table)
    if (values >= 0).all():
        return table
    # The columns are the gaps at the proper events, and the constant 1.
    direction, scale = -1 if is_below else 1, table[-1:]
    program = Program(primitive(np.hstack([times(direction * rows[:, 1:-1], scale), values[:, None]])))
    count = len(table) - 2
    basis = program.basis([1] * count + [0], [0] * count + [1])  # which of several is best must not hang on cddlib
    assert basis is not None
    *gaps, one = basis.slacks[: count + 1]
    return np.asarray(times(table, integers([one])) + direction * times(integers([0, *gaps, 0]), scale))


def choquet_rows(gambles: Matrix) -> Matrix:
    """One row for each gamble, whose value on a table is the gamble's Choquet integral."""
    events, steps = _level_sets(gambles)
    rows = np.zeros((len(gambles), 2 ** gambles.shape[1]), dtype=steps.dtype)
    np.put_along_axis(rows, events, steps, axis=1)
    return rows


def _level_sets(gambles: Matrix) -> tuple[Matrix, Matrix]:
    """Each gamble as a sum of steps times the indicators of nested events. Both arrays have the gambles' shape."""
    order = np.argsort(gambles, axis=1, kind="stable")
    events = np.cumsum(1 << order[:, ::-1], axis=1)[:, ::-1]
    payoffs = np.take_along_axis(with_headroom(gambles, 2 * magnitude(gambles)), order, axis=1)
    return events, np.diff(payoffs, axis=1, prepend=0)


def nearest_table_within(table: Matrix, rows: Matrix, gambles: Matrix) -> Matrix:
    """The nearest member above a table, among those under which all the gambles have a lower prevision >= 0.

    The members are 2-monotone, so that a lower prevision is a Choquet integral, which is linear in the table. The
    gambles may be very many, and each joins the program only once a solution breaks it.
    """
    size = subsets.size_of(table)
    gambles = matrix(sorted(gambles.tolist()), size)  # their order must not decide a tie
    events, steps = _level_sets(gambles)
    for _ in track(itertools.count(), "Inner approximation"):
        nearest = nearest_table(table, rows, is_below=False)
        integrals = times(steps, nearest[events], terms=size).sum(axis=1)
        broken = np.flatnonzero(integrals < 0).tolist()
        if not broken:
            break
        broken.sort(key=lambda k: Fraction(int(integrals[k]), int(steps[k, 1:].sum())))  # relative to its range
        rows = np.vstack([rows, choquet_rows(gambles[broken[: len(table)]])])
    return nearest


def best_chain(table: Matrix) -> list[int]:
    """The order of the outcomes whose nested events give the greatest necessity measure below a monotone table.

    That measure gives each event the value of the largest one of the chain within it. The event with k outcomes is that
    one for 2^(n - k - 1) events, so the best chain is a longest path through the subsets.
    """
    size = subsets.size_of(table)
    cardinalities = subsets.additive([1] * size)
    best = times(table, 1 << (size - cardinalities), terms=size)
    for count in range(2, size + 1):
        events = np.flatnonzero(cardinalities == count)
        before = np.zeros(len(events), dtype=best.dtype)
        for outcome in range(size):
            has_outcome = (events >> outcome) & 1
            before = np.maximum(before, best[events ^ (1 << outcome)] * has_outcome)
        best[events] += before
    order, event = [], len(table) - 1
    while event:
        order.append(max((j for j in range(size) if event >> j & 1), key=lambda j: best[event ^ (1 << j)]))
        event ^= 1 << order[-1]
    return order[::-1]
