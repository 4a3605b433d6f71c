"""Exact set-valued messages: the vectors that a part of a network can send to the one variable that it hangs on.

As in Pearl's belief propagation, a potential p sends to one of its variables, the target t, the vector

    m(x_t) = the sum, over the other variables x_j of p, of p(x) * the product of the incoming messages m_j(x_j).

In a credal network each choice of vertices in p and in the m_j gives a *candidate* vector, so a message is a set of
them. Whether a ratio can be beaten depends only on the sign of a sum that is linear in each message (see `search`). So
only the extreme rays of the candidates' cone are kept, in any scale, and the zero vector if it is a candidate. A binary
variable has at most two rays, which gives the interval propagation on polytrees that is known as 2U.

A message is a `Potential` with the target as its head and no parents. Its vertices have the shape (rays, target size).
The potentials that send messages come from the network. The vertices in a row of one with a head are pmfs over a common
denominator. One whose head was observed has no head any more, and is a likelihood for its parents.

Here P(X0 = 0) lies in [2/10, 3/10], and P(X1 = 0 | X0) in [5/10, 6/10] or [1/10, 2/10]. The message to X1 shows that
P(X1 = 0) lies in [9/50, 8/25].

>>> smoker = Potential([], 0, np.array([[2, 8], [3, 7]]))
>>> cough = Potential([0], 1, np.array([[[5, 5], [6, 4]], [[1, 9], [2, 8]]]))
>>> message(cough, {0: smoker}, target=1, size=2, limit=100).vertices.tolist()
[[9, 41], [8, 17]]

On variable elimination with sets of vertices, see Cabañas and Antonucci (2021).
"""

import itertools
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from imprecise.geometry.enumeration import extreme_rays, outer_rays
from imprecise.geometry.linear import Floats, Indices, Matrix, distinct, primitive
from imprecise.networks.engine.potentials import Chosen, Potential, picked

BINARY_CANDIDATES = 20_000  # always allowed for a binary target: two rays remain, and a search would try them all too
EXACT_HULL = 40  # up to this many candidates are all computed in integers, with no filter in floats
QHULL_VALUES = 6  # for a target with more values, the cone of a message has too many facets for Qhull


def message(
    potential: Potential, incoming: Mapping[int, Potential], target: int, size: int, limit: int
) -> Potential | None:
    """The message from a potential to its variable `target`, which has `size` values.

    `incoming` has the message to each of its other variables. The result is None if it has, or is expected to have,
    over `limit` candidates; a binary target is always allowed `BINARY_CANDIDATES`.
    """
    if size <= 2:
        limit = max(limit, BINARY_CANDIDATES)
    at_parents = [incoming[parent] for parent in potential.parents if parent != target]
    at_head = None if potential.head is None else incoming.get(potential.head)
    combinations = math.prod(each.vertex_count for each in incoming.values())
    if target == potential.head:
        found = _tables_to_head(potential, limit) if combinations <= limit else None
    else:
        sign_patterns = 2**size if potential.vertex_count > 1 else 1
        found = _tables_to_parent(potential, at_head, target, size) if combinations * sign_patterns <= limit else None
    if found is None:
        return None
    choices, tables = found
    # A candidate takes one of the tables, and one ray of each message to a parent.
    grid = [len(tables), *(each.vertex_count for each in at_parents)]
    count = math.prod(grid)
    if count > limit:
        return None

    def exact(indices: Indices) -> Matrix:
        if len(indices) == count:
            return _all_candidates(tables, [each.vertices for each in at_parents])[indices]
        table_indices, *ray_indices = np.unravel_index(indices, grid)
        vectors = tables[table_indices]  # (candidates, *parent sizes, size); each pass sums out the first parent
        for each, own in zip(at_parents, ray_indices, strict=True):
            weights = each.vertices[own].reshape(len(vectors), *[1] * (vectors.ndim - 2), -1)
            vectors = (np.moveaxis(vectors, 1, -1) * weights).sum(axis=-1)
        return vectors

    def approximate() -> Floats:
        return _all_candidates(_in_floats(tables), [_in_floats(each.vertices) for each in at_parents])

    # An entry is rounded once in the table, and for each parent once in its ray and in each term of its sum.
    roundings = 2 + 2 * sum(tables.shape[1:])
    rays, kept = _extreme_candidates(count, size, exact, approximate, roundings)
    origins = []
    for table_index, *ray_indices in zip(*np.unravel_index(kept, grid), strict=True):
        chosen = [(potential, choices[table_index]), *zip(at_parents, ray_indices, strict=True)]
        origins.append([*chosen, (at_head, table_index % at_head.vertex_count)] if at_head else chosen)
    return _as_message(target, rays, origins)


def product(first: Potential, second: Potential, limit: int) -> Potential | None:
    """The pointwise product of two messages to one variable, or None if it has over `limit` candidates."""
    count, size = first.vertex_count * second.vertex_count, first.vertices.shape[1]
    if count > limit:
        return None

    def exact(indices: Indices) -> Matrix:
        in_first, in_second = np.divmod(indices, second.vertex_count)
        return np.asarray(first.vertices[in_first].astype(object) * second.vertices[in_second])

    def approximate() -> Floats:
        return (_in_floats(first.vertices)[:, None] * _in_floats(second.vertices)).reshape(-1, size)

    rays, kept = _extreme_candidates(count, size, exact, approximate, roundings=4)  # two factors and their product
    pairs = zip(*np.divmod(kept, second.vertex_count), strict=True)
    return _as_message(first.head, rays, [[(first, one), (second, other)] for one, other in pairs])


def _as_message(target: int | None, rays: Matrix, origins: Sequence[Sequence[Chosen]]) -> Potential:
    """A message that remembers, for each of its rays, the choices that give the ray."""
    return Potential((), target, rays, origin=partial(operator.getitem, origins))


def _tables_to_head(potential: Potential, limit: int) -> tuple[Indices, Matrix] | None:
    """The choices that can give an extreme message to the head, and the table of each; None past `limit` candidates.

    The shapes are (choices, *parent sizes) and (choices, *parent sizes, head size).
    """
    vertices = potential.vertices.astype(object)
    if potential.vertex_count == 1:
        choices = potential.first_choice[None]
    elif vertices.shape[-1] == 2:
        choices = np.stack([vertices[..., 0].argmin(axis=-1), vertices[..., 0].argmax(axis=-1)])
    elif (sums := _extreme_sums(potential.rows.astype(object), limit)) is not None:
        choices = sums.reshape(-1, *vertices.shape[:-2])
    else:
        return None
    return choices, np.take_along_axis(vertices[None], choices[..., None, None], axis=-2)[..., 0, :]


def _extreme_sums(rows: Matrix, limit: int) -> Indices | None:
    """The choices, of shape (choices, rows), that give the vertices of the rows' Minkowski sum; None past `limit`.

    A message to the head is a weighted sum of the rows, and the same choices are extreme for all positive weights.
    """
    row_count, vertex_count, size = rows.shape
    expected_vertices = (row_count * vertex_count) ** min(size - 1, 2)  # a rough guess, which only saves time
    if expected_vertices > limit:
        return None
    sums, choices = np.zeros((1, size), dtype=object), np.zeros((1, 0), dtype=np.intp)
    for row in rows:
        if len(sums) * vertex_count > limit:
            return None
        candidates = (sums[:, None] + row).reshape(-1, size)
        _, kept = _extreme_candidates(len(candidates), size, candidates.__getitem__, partial(_in_floats, candidates), 1)
        earlier, vertex = np.divmod(kept, vertex_count)
        sums, choices = candidates[kept], np.column_stack([choices[earlier], vertex])
    return choices


def _tables_to_parent(
    potential: Potential, at_head: Potential | None, target: int, size: int
) -> tuple[Indices, Matrix]:
    """The choices that can give an extreme message to a parent, and the table of each with the head summed out.

    Each entry of the message depends on rows of its own, so an extreme message has each entry at its least or its
    greatest. There is a choice for each such sign pattern and each ray of the message `at_head`; the ray changes
    fastest. The shapes are (choices, *parent sizes) and (choices, *other parents' sizes, target size).
    """
    weights = at_head.vertices if at_head else np.ones((1, 1), dtype=object)
    sums = np.tensordot(weights, potential.vertices.astype(object), (1, -1))  # (rays, *parent sizes, vertex count)
    patterns = list(itertools.product([True, False], repeat=size)) if potential.vertex_count > 1 else [[True] * size]
    along_target = [size if parent == target else 1 for parent in potential.parents]
    is_least = np.array(patterns).reshape(-1, 1, *along_target)
    choices = np.where(is_least, sums.argmin(axis=-1), sums.argmax(axis=-1))  # (patterns, rays, *parent sizes)
    tables = picked(sums[None], choices).reshape(-1, *choices.shape[2:])
    return choices.reshape(tables.shape), np.moveaxis(tables, 1 + potential.parents.index(target), -1)


def _all_candidates(tables: Matrix, parent_rays: Sequence[Matrix]) -> Matrix:
    """Sum the parents out of each table, with each combination of their rays. The shape is (candidates, size)."""
    size = tables.shape[-1]
    for rays in parent_rays:  # each removes the parent's axis, which is the second, and appends an axis for its rays
        tables = np.tensordot(tables, rays, (1, 1))
    return np.moveaxis(tables, 1, -1).reshape(-1, size)


def _extreme_candidates(
    count: int, size: int, exact: Callable[[Indices], Matrix], approximate: Callable[[], Floats], roundings: int
) -> tuple[Matrix, Indices]:
    """The candidates that a message must keep, and their indices: the extreme rays, perhaps a few more, and one zero.

    `exact` gives the candidates with some indices in integers. `approximate` gives all `count` of them in floats, each
    entry after at most so many `roundings`. The floats drop only candidates that an error bound proves to be interior.
    """
    indices, are_nearly_all_extreme = np.arange(count), False
    if count > EXACT_HULL and 2 < size <= QHULL_VALUES:
        indices, are_nearly_all_extreme = outer_rays(approximate(), roundings * 2.0**-52)
    rays = exact(indices)
    is_zero = ~(rays != 0).any(axis=1)
    kept = np.flatnonzero(~is_zero)
    if len(kept):
        kept = kept[distinct(primitive(rays[kept])) if are_nearly_all_extreme else extreme_rays(rays[kept])]
    kept = np.concatenate([kept, np.flatnonzero(is_zero)[:1]])
    return primitive(rays[kept]), indices[kept]


def _in_floats(arrays: Matrix) -> Floats:
    """Each array along the first axis, divided by its own largest entry so that no float overflows."""
    largest = np.maximum(arrays.reshape(len(arrays), -1).max(axis=1), 1)
    return np.asarray(arrays.astype(object) / largest.reshape(-1, *[1] * (arrays.ndim - 1)), dtype=float)
