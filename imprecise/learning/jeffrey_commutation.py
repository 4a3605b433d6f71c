"""Is the Jeffrey image of a convex pool equal to the convex pool of the Jeffrey updates?

Jeffrey's rule maps a pmf p to J(p), the sum of w(B) p(.|B) over the cells B of a partition with new probabilities w.
The question is whether J(hull(opinions)) = hull(J(opinions)). The opinions are integer rows, of shape (opinions,
outcomes), and the probabilities that they give the cells form an array of shape (cells, opinions).

A counterexample is searched for on both sides. Equality is proved by this argument. Call two cells proportional if
their rows in that array are. If an inequality of the pooled updates varies only on proportional cells, it is a
linear-fractional function of the mixing weights: it then holds on the whole image if it holds at each opinion, and
stays tight on mixtures of opinions where it is tight. When that is so for every inequality, updating maps the polytope
to itself continuously and each face into that face; such a map is onto.

>>> M = CredalSet.from_points(Space(["a", "b", "c", "d"]), [[1/4, 1/4, 1/4, 1/4], [1/8, 1/2, 1/4, 1/8]])
>>> image = update(M, Jeffrey([({"a", "b"}, 2/3), ({"c", "d"}, 1/3)]))
>>> witness = jeffrey_witness(image, image.inner)
>>> witness in image, witness in image.inner
(True, False)

That the two sides can differ is proposition 5 of Stewart and Ojea Quintana (2018).
"""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice

import numpy as np

from imprecise.core import Pmf, pmf_from_point, polytope_of
from imprecise.credal import CredalSet
from imprecise.errors import ImpreciseError
from imprecise.geometry.linear import Matrix, Row, distinct_rays, dot, integers, masked, product, totals
from imprecise.learning.jeffrey import JeffreyImage, cells_of, jeffrey_point
from imprecise.spaces import flags_of
from imprecise.support import track

FIRST_TRIES = 12  # before the proof is attempted, since they cost less than the facets that it needs
ALL_TRIES = 1500  # after it has failed
MOST_MIDPOINTS = 200


def jeffrey_witness(image: JeffreyImage, pooled: CredalSet) -> Pmf | None:
    """A pmf on just one side, or None if they are equal. `pooled` is the hull of the updated opinions."""
    opinions = distinct_rays(polytope_of(image.prior).points)
    indicators = np.array([flags_of(cell) for cell, _ in cells_of(image)])
    masses = product(indicators, opinions.T)  # a row for each cell, and a column for each opinion
    if len(distinct_rays(masses)) == 1:
        return None  # all cells are proportional, so on these opinions the rule is a likelihood
    tries = _search(image, opinions, pooled)
    witness = _first_found(islice(tries, FIRST_TRIES))
    if witness is not None:
        return witness
    if all(_holds_on_image(image, opinions, masses, row) for row in polytope_of(pooled).rows.tolist()):
        return None
    witness = _first_found(track(islice(tries, ALL_TRIES), "Searching", ALL_TRIES))
    if witness is not None:
        return witness
    raise ImpreciseError(
        f"Undecided: no proof that the two orders agree, and no counterexample in {ALL_TRIES:,} tries."
    )


def _first_found(tries: Iterable[Pmf | None]) -> Pmf | None:
    return next((witness for witness in tries if witness is not None), None)


def _holds_on_image(image: JeffreyImage, opinions: Matrix, masses: Matrix, row: Row) -> bool:
    """Whether the row varies only on proportional cells, and holds at each opinion that gives them mass."""
    # The row's value at an update is a sum over the cells, of the weight times a conditional expectation.
    varying: dict[int, list[Fraction]] = {}
    constant = Fraction(0)
    for k, (cell, weight) in enumerate(cells_of(image)):
        inside = masked(row, flags_of(cell))
        pairs = zip(opinions.tolist(), masses[k].tolist(), strict=True)
        values = [weight * Fraction(dot(inside, point), mass) for point, mass in pairs if mass]
        if len(set(values)) > 1:
            varying[k] = values
        else:
            constant += values[0]
    if len(distinct_rays(masses[list(varying)])) > 1:
        return False
    at_each_opinion = [sum(terms) for terms in zip(*varying.values(), strict=True)]
    return constant + min(at_each_opinion, default=0) >= 0


def _search(image: JeffreyImage, opinions: Matrix, pooled: CredalSet) -> Iterator[Pmf | None]:
    """Try a member of each side in turn, without end. A try gives the member if the other side lacks it."""
    pooled_updates = polytope_of(pooled)
    for prior, mixture in zip(_mixtures(opinions), _mixtures(pooled_updates.vertices), strict=True):
        updated = jeffrey_point(prior, cells_of(image))
        if updated is None or pooled_updates.contains(updated):
            yield None
        else:
            yield pmf_from_point(image.space, updated)
        mixed_updates = pmf_from_point(image.space, mixture)
        yield None if mixed_updates in image else mixed_updates


def _mixtures(points: Matrix) -> Iterator[Row]:
    """Some midpoints, and then uneven mixtures of a few points, without end."""
    rng = random.Random(0)  # so that the same question always gets the same witness
    sums = totals(points).tolist()

    def mix(chosen: Sequence[int], weights: Sequence[int]) -> Row:
        # The points are pmfs only up to scale, so each weight is divided by its point's total.
        scale = math.lcm(*(sums[k] for k in chosen))
        shares = [weight * scale // sums[k] for k, weight in zip(chosen, weights, strict=True)]
        return list(product(integers(shares), points[list(chosen)]).tolist())

    for pair in islice(combinations(range(len(points)), 2), MOST_MIDPOINTS):
        yield mix(pair, [1, 1])
    while True:
        chosen = rng.sample(range(len(points)), min(len(points), rng.choice([2, 2, 3, 4])))
        yield mix(chosen, [rng.choice([1, 1, 2, 3, 10, 100, 10**4, 10**8]) for _ in chosen])
