"""Denoeux's cautious rule, which does not count shared evidence twice.

A mass function with mass on the frame X has one weight w(A) for each other set, with commonality
q(A) = m(X) / (the product of w(B) over all B that contain A). The weights differ from one only on
intersections of focal sets, so the work stays on those.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from imprecise.errors import InputError
from imprecise.evidence.convolution import Weighted, collect
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_focal_sets, track


def cautious(sources: Sequence[Weighted], size: int) -> Weighted:
    whole = (1 << size) - 1
    closure = {whole}
    for number, (masks, _) in enumerate(sources, 1):
        if whole not in masks:
            raise InputError(
                f"Source {number} has no mass on the whole frame, which the cautious rule needs; discount it."
            )
        for mask in masks:
            closure |= {mask & other for other in closure}
            check_focal_sets(len(closure) ** 2, "pairs of intersections of focal sets")
    sets = sorted(closure, reverse=True)  # each after all its supersets
    above = [[k for k in range(place) if sets[k] & mask == mask] for place, mask in enumerate(sets)]

    def weights_of(source: Weighted) -> list[Fraction]:
        frame = source[1][source[0].index(whole)]
        weights: list[Fraction] = []
        for mask, supersets in zip(track(sets, "Weights"), above, strict=True):
            commonality = sum(weight for other, weight in zip(*source, strict=True) if other & mask == mask)
            weights.append(Fraction(frame, commonality) / math.prod(weights[k] for k in supersets))
        return weights

    least = [min(column) for column in zip(*map(weights_of, sources), strict=True)]
    commonalities = [
        1 / math.prod((least[k] for k in above[place]), start=least[place])
        for place in track(range(len(sets)), "Combining")
    ]
    masses = subsets.common_denominator(commonalities)[0]
    for place, supersets in enumerate(above):
        masses[place] -= sum(masses[k] for k in supersets)
    return collect(sets, masses)
