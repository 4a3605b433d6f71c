"""Exact messages: a part of a network that hangs on one variable is replaced by the vectors that it can send there.

Only the sign of a sum decides whether a ratio can be beaten, and that sum is linear in each message. So it may be
rescaled, and only the extreme rays of the cone of messages are kept. For a binary variable there are two, which gives
the interval propagation on polytrees that is known as 2U.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from imprecise.geometry.enumeration import extreme_rays, outer_rays
from imprecise.geometry.linear import Matrix, distinct, primitive
from imprecise.networks.engine.potentials import Potential

Candidates = Callable[[Matrix], Matrix]  # the exact vectors at some places

BINARY_CANDIDATES = 20_000  # to a variable with two values, so many are cheap
EXACT_HULL = 40  # candidates; up to here they are all worked out in integers
QHULL_VALUES = 6  # of a variable; past it, the hull of a message has too many facets for Qhull


def _hull(
    count: int, size: int, exactly: Candidates, roughly: Callable[[], Matrix], terms: int
) -> tuple[Matrix, Matrix]:
    """The extreme rays among some candidates, a few more perhaps, and zero if that is one; and their places.

    `roughly` gives all the candidates in floats, each entry a sum of products with at most so many `terms` and factors.
    """
    places, is_reduced = np.arange(count), False
    if count > EXACT_HULL and 2 < size <= QHULL_VALUES:
        places, is_reduced = outer_rays(roughly(), terms * 2.0**-52)
    rays = exactly(places)
    is_zero = ~(rays != 0).any(axis=1)
    kept = np.flatnonzero(~is_zero)
    if len(kept):
        kept = kept[distinct(primitive(rays[kept])) if is_reduced else extreme_rays(rays[kept])]
    kept = np.concatenate([kept, np.flatnonzero(is_zero)[:1]])
    return primitive(rays[kept]), places[kept]


def _floats(rays: Matrix) -> Matrix:
    """Each over its own largest entry."""
    peaks = np.maximum(rays.reshape(len(rays), -1).max(axis=1), 1).reshape(-1, *[1] * (rays.ndim - 1))
    return np.asarray(rays.astype(object) / peaks, dtype=float)


def product(first: Potential, second: Potential, most: int) -> Potential | None:
    """That of two messages to one variable; None if it has over `most` candidates."""
    count, size = first.options * second.options, first.vertices.shape[1]
    if count > most:
        return None

    def exactly(places: Matrix) -> Matrix:
        return first.vertices[places // second.options].astype(object) * second.vertices[places % second.options]

    rays, places = _hull(
        count, size, exactly, lambda: (_floats(first.vertices)[:, None] * _floats(second.vertices)).reshape(-1, size), 4
    )
    recipes = [[(first, one), (second, other)] for one, other in zip(*np.divmod(places, second.options), strict=True)]
    return Potential((), first.own, rays, recipes=recipes)


def _extreme_sums(vertices: Matrix, most: int) -> Matrix | None:
    """The choices that make the sum of all rows extreme. They do so whatever weights the rows get."""
    rows = vertices.reshape(-1, *vertices.shape[-2:])
    options, size = rows.shape[1:]
    if options == 1:
        return np.zeros((1, *vertices.shape[:-2]), dtype=np.intp)
    if size == 2:
        return np.stack([vertices[..., 0].argmin(axis=-1), vertices[..., 0].argmax(axis=-1)])
    if (len(rows) * options) ** min(size - 1, 2) > most:
        return None
    sums, picks = np.zeros((1, size), dtype=object), np.zeros((1, 0), dtype=np.intp)
    for row in rows:
        if len(sums) * options > most:
            return None
        candidates = (sums[:, None] + row).reshape(-1, size)
        _, places = _hull(len(candidates), size, candidates.__getitem__, partial(_floats, candidates), 1)
        sums, picks = candidates[places], np.column_stack([picks[places // options], places % options])
    return picks.reshape(-1, *vertices.shape[:-2])


def _down(potential: Potential, most: int) -> tuple[Matrix, Matrix] | None:
    """To its own variable: the choices that can matter, and each one's table over the context and that variable."""
    vertices = potential.vertices.astype(object)
    picks = _extreme_sums(vertices, most)
    if picks is None:
        return None
    return picks, np.take_along_axis(vertices[None], picks[..., None, None], axis=-2)[..., 0, :]


def _up(potential: Potential, weights: Matrix, target: int, size: int) -> tuple[Matrix, Matrix]:
    """The same to a variable of its context, which comes last, for each vector of weights on its own in turn.

    Each entry of the message has rows of its own, so an extreme message has each as low or as high as it goes.
    """
    scores = np.tensordot(weights, potential.vertices.astype(object), (1, -1))
    pushes = list(itertools.product([True, False], repeat=size)) if potential.options > 1 else [[True] * size]
    is_lowered = np.array(pushes).reshape(-1, 1, *(size if each == target else 1 for each in potential.context))
    picks = np.where(is_lowered, scores.argmin(axis=-1), scores.argmax(axis=-1))
    tables = np.take_along_axis(scores[None], picks[..., None], axis=-1)[..., 0]
    picks, tables = (each.reshape(-1, *each.shape[2:]) for each in (picks, tables))
    return picks, np.moveaxis(tables, 1 + potential.context.index(target), -1)


def message(
    potential: Potential, sources: Mapping[int, Potential], target: int, size: int, most: int
) -> Potential | None:
    """What a potential sends to one of its variables, given what the others are sent; None past `most` candidates."""
    others = [sources[each] for each in potential.context if each != target]
    below = sources.get(potential.own) if potential.own is not None else None
    count = math.prod(source.options for source in sources.values())
    if size <= 2:  # its hull is two rays, and a search would have to try the same candidates
        most = max(most, BINARY_CANDIDATES)
    if target == potential.own:
        found = _down(potential, most) if count <= most else None
    else:
        weights = below.vertices if below else np.ones((1, 1), dtype=object)
        found = _up(potential, weights, target, size) if count << size * (potential.options > 1) <= most else None
    if found is None or len(found[0]) * math.prod(each.options for each in others) > most:
        return None
    picks, tables = found
    shape = [len(picks), *(source.options for source in others)]

    def summed(tables: Matrix, rays: Sequence[Matrix]) -> Matrix:
        for each in rays:  # it takes the axis after the first away, and adds one at the end
            tables = np.tensordot(tables, each, (1, 1))
        return np.moveaxis(tables, 1, -1).reshape(-1, size)

    def exactly(places: Matrix) -> Matrix:
        if len(places) == math.prod(shape):
            return summed(tables, [source.vertices for source in others])[places]
        first, *rest = np.unravel_index(places, shape)
        rays = tables[first]
        for source, options in zip(others, rest, strict=True):
            rays = (
                np.moveaxis(rays, 1, -1) * source.vertices[options].reshape(len(rays), *[1] * (rays.ndim - 2), -1)
            ).sum(axis=-1)
        return rays

    def roughly() -> Matrix:
        return summed(_floats(tables), [_floats(source.vertices) for source in others])

    rays, places = _hull(math.prod(shape), size, exactly, roughly, 2 + 2 * sum(tables.shape[1:]))
    recipes = []
    for first, *rest in zip(*np.unravel_index(places, shape), strict=True):
        recipe = [(potential, picks[first]), *zip(others, rest, strict=True)]
        recipes.append([*recipe, (below, first % below.options)] if below else recipe)
    return Potential((), target, rays, recipes=recipes)
