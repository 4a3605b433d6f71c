"""Masses as the rules compute with them: focal sets as bit masks, and masses as integer weights, up to scale."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from imprecise.errors import ConflictError
from imprecise.geometry.linear import Row, integers, product
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_mass_digits, check_subsets, track

Weighted = tuple[Row, Row]  # distinct masks, and their positive weights


def collect(masks: Row, weights: Row) -> Weighted:
    """Add up the weights of equal masks, and drop those that have none."""
    if len(set(masks)) == len(masks) and all(weights):
        return masks, weights
    sums: dict[int, int] = {}
    for mask, weight in zip(masks, weights, strict=True):
        if weight:
            sums[mask] = sums.get(mask, 0) + weight
    return list(sums), list(sums.values())


def transferred(masses: Weighted, target: Callable[[int], int]) -> Weighted:
    """Move the mass of each focal set to its target."""
    masks, weights = masses
    return collect([target(mask) for mask in masks], weights)


def mapped(masses: Weighted, targets: Sequence[int], size: int) -> Weighted:
    """Move each mass to the image of its focal set. Each outcome has its target on a frame of `size` outcomes."""
    masks, weights = masses
    focal, outcomes = np.nonzero(subsets.members(masks, len(targets)))
    images = np.zeros((len(masks), size), dtype=bool)
    images[focal, np.array(targets)[outcomes]] = True
    return collect(subsets.masks_of(images), weights)


def spread(masses: Weighted, size: int) -> list[int]:
    """For each of `size` outcomes, the total weight of the focal sets that hold it."""
    return product(integers(masses[1]), subsets.members(masses[0], size).view(np.uint8)).tolist()


def without_empty_set(masses: Weighted) -> Weighted:
    """Dempster's normalisation. Weights need no rescaling."""
    if 0 not in masses[0]:
        return masses
    if len(masses[0]) == 1:
        raise ConflictError("The conflict is total: no outcome is compatible with all the evidence.")
    masks, weights = list(masses[0]), list(masses[1])
    place = masks.index(0)
    del masks[place], weights[place]
    return masks, weights


def common_multiple(common: int, denominator: int, count: int, rule: str) -> int:
    """The common denominator of `count` masses, extended to one more. It is refused if that makes it too long."""
    common = math.lcm(common, denominator)
    check_mass_digits(common.bit_length(), rule)
    check_subsets((count - 1).bit_length(), common.bit_length())
    return common


def as_weights(fractions: Iterable[Fraction], count: int, rule: str) -> list[int]:
    """`count` fractions times their common denominator. Those after a refusal are never worked out."""
    listed, common = [], 1
    for fraction in track(fractions, "Masses", count):
        listed.append(fraction)
        if common % fraction.denominator:
            common = common_multiple(common, fraction.denominator, count, rule)
    return [fraction.numerator * (common // fraction.denominator) for fraction in track(listed, "Masses")]
