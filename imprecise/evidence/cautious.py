"""The cautious rule, which does not count shared evidence twice.

A mass function with mass on the frame X has one weight w(A) for each other set, with commonality
q(A) = m(X) / (the product of w(B) over all B that contain A). The weights differ from one only on
intersections of focal sets, so the work stays on those.

Denoeux (2008), "Conjunctive and disjunctive combination of belief functions induced by nondistinct bodies of evidence".
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from imprecise.errors import InputError
from imprecise.evidence.focal_sets import Weighted, as_weights, collect, without_empty_set
from imprecise.support import check_focal_sets, check_mass_digits, track

NAME = "The cautious rule"


def cautious(sources: Sequence[Weighted], size: int) -> Weighted:
    """The normalised masses whose weight function is the least of the sources'."""
    sets = _intersections(sources, size)
    # For each set, the places of its proper supersets, which all come before it.
    supersets = [[k for k in range(place) if sets[k] & mask == mask] for place, mask in enumerate(track(sets, "Sets"))]
    weight_functions = [_weight_function(source, sets, supersets) for source in track(sources, "Sources")]
    least = [min(weights) for weights in zip(*weight_functions, strict=True)]

    commonalities = (1 / _product(least[k] for k in [place, *above]) for place, above in enumerate(supersets))
    masses = as_weights(commonalities, len(sets), NAME)
    for place, above in enumerate(track(supersets, "Combining")):  # Möbius inversion
        masses[place] -= sum(masses[k] for k in above)
    return without_empty_set(collect(sets, masses))


def _intersections(sources: Sequence[Weighted], size: int) -> list[int]:
    """List all intersections of focal sets, each after its supersets; so the frame is first."""
    frame = (1 << size) - 1
    closure = {frame}
    for number, (masks, _) in enumerate(sources, 1):
        if frame not in masks:
            raise InputError(
                f"Source {number} has no mass on the whole frame, which the cautious rule needs; discount it."
            )
        for mask in masks:
            closure |= {mask & other for other in closure}
            check_focal_sets(len(closure) ** 2, "pairs of intersections of focal sets")
    return sorted(closure, reverse=True)


def _weight_function(source: Weighted, sets: list[int], supersets: list[list[int]]) -> list[Fraction]:
    """The canonical decomposition: w(A) for each of the sets."""
    masses = dict(zip(*source, strict=True))
    frame_mass = masses[sets[0]]
    weights: list[Fraction] = []
    for mask, above in zip(track(sets, "Weights"), supersets, strict=True):
        commonality = sum(mass for focal, mass in masses.items() if focal & mask == mask)
        weights.append(Fraction(frame_mass, commonality) / _product(weights[k] for k in above))
    return weights


def _product(factors: Iterable[Fraction]) -> Fraction:
    result = Fraction(1)
    for factor in factors:
        result *= factor
        check_mass_digits(max(result.numerator, result.denominator).bit_length(), NAME)
    return result
