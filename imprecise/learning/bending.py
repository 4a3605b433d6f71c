"""Is the Jeffrey image of a pool equal to the pool of the Jeffrey updates?

A counterexample is searched for on both sides. Equality is proved by this argument. Call two cells alike
if their probabilities are proportional across the opinions. If an inequality of the pooled updates varies
only on cells that are alike, it is a linear-fractional function of the mixing weights: it then holds on
the whole image if it holds at each opinion, and stays tight on mixtures of opinions where it is tight.
When that is so for every inequality, updating maps the polytope to itself continuously and each face into
that face; such a map is onto.
"""

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice

import numpy as np

from imprecise.core import Pmf, pmf_from_point, polytope_of
from imprecise.credal import CredalSet
from imprecise.errors import ImpreciseError
from imprecise.geometry.linear import Matrix, Row, distinct_rays, dot, integers, masked, product, totals
from imprecise.learning.jeffrey import JeffreyImage, jeffrey_point
from imprecise.spaces import flags_of
from imprecise.support import track

FIRST_TRIES, ALL_TRIES = 12, 1500


def jeffrey_witness(image: JeffreyImage, pooled: CredalSet) -> Pmf | None:
    """A pmf on just one side, or None if they are equal. `pooled` is the hull of the updated opinions."""
    opinions = distinct_rays(polytope_of(image.prior).points)
    masses = product(np.array([flags_of(cell) for cell, _ in image._cells]), opinions.T)  # of each cell, by opinion
    if len(distinct_rays(masses)) == 1:
        return None  # all cells are alike, so on these opinions the rule is a likelihood
    witnesses = _search(image, opinions, pooled)
    if witness := next(filter(None, islice(witnesses, FIRST_TRIES)), None):
        return witness
    if all(_keeps(image, opinions, masses, row) for row in polytope_of(pooled).rows.tolist()):
        return None
    if witness := next(filter(None, track(islice(witnesses, ALL_TRIES), "Searching", ALL_TRIES)), None):
        return witness
    raise ImpreciseError(
        f"Undecided: no proof that the two orders agree, and no counterexample in {ALL_TRIES:,} tries."
    )


def _keeps(image: JeffreyImage, opinions: Matrix, masses: Matrix, row: Row) -> bool:
    """Whether the row varies only on cells that are alike, and holds at each opinion that gives them mass."""
    varying, constant = {}, Fraction(0)
    for k, (cell, weight) in enumerate(image._cells):
        inside = masked(row, flags_of(cell))
        pairs = zip(opinions.tolist(), masses[k].tolist(), strict=True)
        values = [weight * Fraction(dot(inside, point), mass) for point, mass in pairs if mass]
        if len(set(values)) > 1:
            varying[k] = values
        else:
            constant += values[0]
    if len(distinct_rays(masses[list(varying)])) > 1:
        return False
    return constant + min(map(sum, zip(*varying.values(), strict=True)), default=0) >= 0


def _search(image: JeffreyImage, opinions: Matrix, pooled: CredalSet) -> Iterator[Pmf | None]:
    space = image.space
    for before, after in zip(_mixtures(opinions), _mixtures(polytope_of(pooled).vertices), strict=True):
        updated = jeffrey_point(before, image._cells)
        yield pmf_from_point(space, updated) if updated and not polytope_of(pooled).contains(updated) else None
        yield pmf_from_point(space, after) if pmf_from_point(space, after) not in image else None


def _mixtures(points: Matrix) -> Iterator[Row]:
    """Some midpoints, and then uneven mixtures of a few points, without end."""
    rng, sums = random.Random(0), totals(points).tolist()

    def mix(chosen: Sequence[int], weights: Sequence[int]) -> Row:
        scale = math.lcm(*(sums[k] for k in chosen))
        shares = [weight * scale // sums[k] for k, weight in zip(chosen, weights, strict=True)]
        return list(product(integers(shares), points[list(chosen)]).tolist())

    for pair in islice(combinations(range(len(points)), 2), 200):
        yield mix(pair, [1, 1])
    while True:
        chosen = rng.sample(range(len(points)), min(len(points), rng.choice([2, 2, 3, 4])))
        yield mix(chosen, [rng.choice([1, 1, 2, 3, 10, 100, 10**4, 10**8]) for _ in chosen])
