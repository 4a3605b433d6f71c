"""Three rules for conditioning masses on an event. Each gives no masses where it is undefined."""

from fractions import Fraction

import numpy as np

from imprecise.evidence.convolution import Weighted, collect
from imprecise.geometry.linear import distinct, integers
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_subsets


def dempster(masses: Weighted, event: int) -> Weighted:
    """Pl(A | B) = Pl(A & B) / Pl(B)."""
    masks = [mask & event for mask in masses[0]]
    return collect(masks, [weight if mask else 0 for mask, weight in zip(masks, masses[1], strict=True)])


def geometric(masses: Weighted, event: int) -> Weighted:
    """Bel(A | B) = Bel(A & B) / Bel(B)."""
    return collect(masses[0], [0 if mask & ~event else weight for mask, weight in zip(*masses, strict=True)])


def bayesian(masses: Weighted, event: int) -> Weighted:
    """Bel(A | B) = Bel(A & B) / (Bel(A & B) + Pl(B - A))."""
    inner, outer = geometric(masses, event), dempster(masses, event)
    if not inner[0]:
        return [event], [1]
    if sum(inner[1]) == sum(outer[1]):
        return inner  # no focal set straddles the event
    # Outcomes that no focal set tells apart act as one, which keeps the table small on a large frame.
    members = subsets.members(outer[0], event.bit_length())
    used = np.flatnonzero(members.any(axis=0))
    leaders = used[distinct(members[:, used].T.astype(np.int64))]
    check_subsets(len(leaders))
    atoms = subsets.masks_of(np.array([(members == members[:, [leader]]).all(axis=0) for leader in leaders]))

    def below(side: Weighted) -> list[int]:
        masks = subsets.masks_of(subsets.members(side[0], event.bit_length())[:, leaders])
        return list(subsets.zeta(subsets.dense(masks, side[1], len(atoms))).tolist())

    total = sum(outer[1])
    ratios = [Fraction(sure, sure + total - near) for sure, near in zip(below(inner), below(outer), strict=True)]
    masks, weights = subsets.sparse(subsets.mobius(integers(subsets.common_denominator(ratios)[0])))
    return [sum(atom for bit, atom in enumerate(atoms) if mask >> bit & 1) for mask in masks], weights


RULES = {"dempster": dempster, "geometric": geometric, "bayesian": bayesian}
