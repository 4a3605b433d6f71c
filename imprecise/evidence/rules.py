"""The rules of combination, on the masks and weights of sources on a frame of `size` outcomes."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import and_

from imprecise.evidence.convolution import conjoin
from imprecise.evidence.focal_sets import Weighted, collect, common_multiple, transferred, without_empty_set
from imprecise.geometry.linear import coprime
from imprecise.support import check_focal_sets, check_mass_digits, track


def dempster(sources: Sequence[Weighted], size: int) -> Weighted:
    """Each product goes to the intersection, and the conflict is rescaled away.

    Dempster (1967), "Upper and lower probabilities induced by a multivalued mapping".
    """
    return without_empty_set(conjoin(sources, size))


def disjunctive(sources: Sequence[Weighted], size: int) -> Weighted:
    """Each product goes to the union: by De Morgan's law, the conjunctive rule on the complements.

    Smets (1993), "Belief functions: the disjunctive rule of combination and the generalized Bayesian theorem".
    """
    frame = (1 << size) - 1

    def complement(mask: int) -> int:
        return frame ^ mask

    complements = [transferred(source, complement) for source in sources]
    return transferred(conjoin(complements, size), complement)


def yager(sources: Sequence[Weighted], size: int) -> Weighted:
    """The conflict goes to the frame.

    Yager (1987), "On the Dempster-Shafer framework and new combination rules".
    """
    frame = (1 << size) - 1
    return transferred(conjoin(sources, size), lambda mask: mask or frame)


def dubois_prade(sources: Sequence[Weighted], size: int) -> Weighted:
    """Each product goes to the intersection or, if that is empty, to the union.

    Dubois and Prade (1988), "Representation and combination of uncertainty with belief functions and possibility
    measures".
    """
    frame = (1 << size) - 1

    # With each set written beside its complement, one conjunction yields both the intersection and the union.
    def beside_complement(mask: int) -> int:
        return mask | ((frame ^ mask) << size)

    def intersection_or_union(both: int) -> int:
        intersection, union = both & frame, frame ^ (both >> size)
        return intersection or union

    doubled = [transferred(source, beside_complement) for source in sources]
    return transferred(conjoin(doubled, 2 * size), intersection_or_union)


def pcr6(sources: Sequence[Weighted], size: int) -> Weighted:
    """Each product on an empty intersection goes back to the clashing sets, in proportion to their masses.

    Martin and Osswald (2006), "A new generalization of the proportional conflict redistribution rule stable in terms
    of decision".
    """
    count = math.prod(len(masks) for masks, _ in sources)
    check_focal_sets(count, "choices of one focal set from each source")
    scaled = _on_one_scale(sources)
    product_bits = len(scaled) * sum(weight for _, weight in scaled[0]).bit_length()
    check_mass_digits(product_bits, "PCR6")

    # The numerators of the shares, by their denominator and then their focal set.
    shares: dict[int, Counter[int]] = defaultdict(Counter)
    for choice in track(product(*scaled), "Combining", count):
        masks, weights = zip(*choice, strict=True)
        joint, intersection = math.prod(weights), reduce(and_, masks)
        if intersection:
            shares[1][intersection] += joint
        else:
            numerators = shares[sum(weights)]
            for mask, weight in choice:
                numerators[mask] += joint * weight

    focal_count, common = len(set().union(*shares.values())), 1
    for denominator in track(shares, "Denominators"):
        common = common_multiple(common, denominator, focal_count, "PCR6")
        check_mass_digits(product_bits + common.bit_length(), "PCR6")
    combined: Counter[int] = Counter()
    for denominator, numerators in track(shares.items(), "Masses"):
        factor = common // denominator
        for mask, numerator in numerators.items():
            combined[mask] += numerator * factor
    return list(combined), list(combined.values())


def murphy(sources: Sequence[Weighted], size: int) -> Weighted:
    """Dempster's rule on as many copies of the average as there are sources.

    Murphy (2000), "Combining belief functions when evidence conflicts".
    """
    pairs = [pair for source in _on_one_scale(sources) for pair in source]
    masks, weights = collect([mask for mask, _ in pairs], [weight for _, weight in pairs])
    weights = coprime(weights)
    check_mass_digits(math.ceil(len(sources) * math.log2(sum(weights))), "Murphy's rule")
    return dempster([(masks, weights)] * len(sources), size)


def _on_one_scale(sources: Sequence[Weighted]) -> list[list[tuple[int, int]]]:
    """Each source as (mask, weight) pairs, scaled so that weights of different sources can be added."""
    common = math.lcm(*(sum(weights) for _, weights in sources))
    scaled = []
    for masks, weights in sources:
        factor = common // sum(weights)
        scaled.append([(mask, weight * factor) for mask, weight in zip(masks, weights, strict=True)])
    return scaled
