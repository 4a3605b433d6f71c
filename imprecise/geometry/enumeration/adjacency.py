"""The edges of a polytope, from which constraints are tight at which vertices.

`tight` has a row for each vertex and a column for each constraint. Two vertices are adjacent just if no third is tight
on all the constraints that they share: the combinatorial test of Fukuda and Prodon (1996), Double description method
revisited. A vertex is simple if only as many facets meet there as the polytope has dimensions, and else degenerate.

Products of 0/1 matrices run in float32 for speed. They only count, and counts below 2^24 are exact.

For example, a square has four edges, and its diagonals are none of them:

>>> tight = np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1]], dtype=bool)
>>> sorted(sorted(pair) for pair in edges(tight, dimension=2).T.tolist())
[[0, 1], [0, 3], [1, 2], [2, 3]]
"""

import functools

import numpy as np

from imprecise.geometry.linear import Flags, Indices, Matrix, blocks
from imprecise.support import check_enumeration, thresholds, track


def pack(flags: Flags) -> Matrix:
    """Rows of booleans as rows of 64-bit words."""
    count, width = flags.shape
    words = max(1, (width + 63) // 64)
    padded = np.zeros((count, 64 * words), dtype=bool)
    padded[:, :width] = flags
    return np.packbits(padded.ravel(), bitorder="little").view("<u8").reshape(count, words)


def unpack(words: Matrix, width: int) -> Flags:
    """The inverse of `pack`."""
    return np.unpackbits(words.view(np.uint8), axis=1, count=width, bitorder="little").view(bool)


def facet_columns(tight: Flags) -> Indices:
    """One column for each facet: those with a maximal set of tight vertices, short of all."""
    proper = np.flatnonzero(tight.any(axis=0) & ~tight.all(axis=0))
    flags = tight[:, proper].astype(np.float32 if len(tight) < 2**24 else float)
    sizes = flags.sum(axis=0)
    order = np.arange(len(proper))
    covered = np.zeros(len(proper), dtype=bool)
    for block in blocks(len(proper), len(proper)):
        inside = flags[:, block].T @ flags == sizes[block, None]
        # A column gives way to a larger one that includes it, or to an earlier copy of itself.
        preferred = (sizes > sizes[block, None]) | (order < order[block, None])
        covered[block] = (inside & preferred).any(axis=1)
    return proper[~covered]


def edges(tight: Flags, dimension: int) -> Indices:
    """The pairs of adjacent vertices, as two rows, of a polytope of the given dimension."""
    if dimension < 1:
        return np.empty((2, 0), dtype=np.intp)
    tight = tight[:, tight.any(axis=0) & ~tight.all(axis=0)]
    simple = tight.sum(axis=1) == dimension
    if not simple.all():
        # Redundant constraints that touch a vertex make it look degenerate.
        tight = tight[:, facet_columns(tight)]
        simple = tight.sum(axis=1) == dimension
    words = pack(tight)
    found = [_simple_edges(tight, words, np.flatnonzero(simple))]
    if not simple.all():
        flags = tight.astype(np.float32)
        degenerate = np.flatnonzero(~simple)
        count = 0
        for block in track(list(blocks(len(degenerate), len(tight), thresholds.PAIR_CELLS)), "Edges"):
            owners, others = neighbours(flags, words, simple, degenerate[block], dimension)
            once = simple[others] | (owners < others)  # an edge between two degenerate vertices is found from both ends
            found.append(np.array([owners[once], others[once]]))
            count += found[-1].shape[1]
            check_enumeration(count // (4 * dimension), dimension + 1)
    return np.hstack(found)


def _simple_edges(tight: Flags, words: Matrix, vertices: Indices) -> Indices:
    """Two simple vertices are adjacent when their tight sets agree after each drops one member."""
    places, dropped = np.nonzero(tight[vertices])
    owners = vertices[places]
    # One key for each edge that leaves a vertex. Sorting brings the two ends of an edge together.
    keys = words[owners] ^ pack(np.eye(tight.shape[1], dtype=bool))[dropped]
    order = np.argsort(keys[:, 0]) if keys.shape[1] == 1 else np.lexsort(keys.T)
    keys = keys[order]
    twins = np.flatnonzero((keys[1:] == keys[:-1]).all(axis=1))
    return np.array([owners[order[twins]], owners[order[twins + 1]]])


def neighbours(flags: Matrix, words: Matrix, simple: Flags, vertices: Indices, dimension: int) -> Indices:
    """The edges at some vertices, with shape (2, edges): the given vertex, and then its neighbour.

    A neighbour shares a maximal set of tight constraints with the vertex. The `vertices` are in order. `flags` is
    `tight` in floats, and `words` is `tight` packed. `simple` marks the vertices that are known to be simple.
    """
    # An edge lies on dimension - 1 facets at least. List each vertex's candidates, from those that share most.
    shared = flags[vertices] @ flags.T
    shared[np.arange(len(vertices)), vertices] = -1
    pairs = np.flatnonzero(shared >= dimension - 1)
    counts = shared.ravel()[pairs].astype(np.int64)
    places, others = np.divmod(pairs, len(flags))
    order = np.argsort(places * flags.shape[1] - counts, kind="stable")
    owners, others, counts = vertices[places[order]], others[order], counts[order]
    # The constraints at a simple vertex are independent, so sharing enough of them is proof.
    adjacent = simple[others]
    pending = np.flatnonzero(~adjacent)
    common = [word[owners[pending]] & word[others[pending]] for word in words.T]
    lengths = np.unique(owners[pending], return_counts=True)[1]
    while len(pending):
        # Each vertex's leading candidate shares most, so it is a neighbour, and rules out those it covers.
        starts = np.cumsum(lengths) - lengths
        adjacent[pending[starts]] = True
        beyond = functools.reduce(np.bitwise_or, (word & np.repeat(~word[starts], lengths) for word in common))
        is_left = beyond != 0
        # Where all that are left share equally many, none covers another, and all are neighbours.
        if (all_equal := counts[pending[starts]] == counts[pending[starts + lengths - 1]]).any():
            settled = np.repeat(all_equal, lengths)
            adjacent[pending[settled]], is_left[settled] = True, False
        left = np.flatnonzero(is_left)
        lengths = np.diff(np.searchsorted(left, starts), append=len(left))
        pending, common, lengths = pending[left], [word[left] for word in common], lengths[lengths > 0]
    return np.array([owners[adjacent], others[adjacent]])
