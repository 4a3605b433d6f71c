"""Three rules for conditioning masses on an event B. Each gives no masses where it is undefined."""

from collections.abc import Callable
from fractions import Fraction
from typing import Literal

import numpy as np

from imprecise.evidence.focal_sets import Weighted, as_weights, collect
from imprecise.geometry.linear import Row, distinct, integers
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_subsets

MassConditioningRule = Literal["dempster", "geometric", "bayesian"]


def dempster(masses: Weighted, event: int) -> Weighted:
    """Pl(A | B) = Pl(A & B) / Pl(B): each focal set is cut down to B.

    Dempster (1967), "Upper and lower probabilities induced by a multivalued mapping".
    """
    masks, weights = masses
    cut = [mask & event for mask in masks]
    return collect(cut, [weight if mask else 0 for mask, weight in zip(cut, weights, strict=True)])


def geometric(masses: Weighted, event: int) -> Weighted:
    """Bel(A | B) = Bel(A & B) / Bel(B): only the focal sets inside B stay."""
    masks, weights = masses
    return collect(masks, [0 if mask & ~event else weight for mask, weight in zip(masks, weights, strict=True)])


def bayesian(masses: Weighted, event: int) -> Weighted:
    """Bel(A | B) = Bel(A & B) / (Bel(A & B) + Pl(B - A)): the lower envelope of the conditional probabilities.

    Fagin and Halpern (1991), "A new approach to updating beliefs".
    """
    inside_masks, inside_weights = geometric(masses, event)
    cut_masks, cut_weights = dempster(masses, event)
    plausibility = sum(cut_weights)
    if not inside_masks:
        return [event], [1]
    if sum(inside_weights) == plausibility:
        return inside_masks, inside_weights  # no focal set straddles the event

    # Outcomes that no focal set tells apart act as one atom, which keeps the table small on a large frame.
    size = event.bit_length()
    members = subsets.members(cut_masks, size)
    used = np.flatnonzero(members.any(axis=0))
    representatives = used[distinct(members[:, used].T.astype(np.int64))]
    check_subsets(len(representatives))
    atoms = subsets.masks_of(np.array([(members == members[:, [each]]).all(axis=0) for each in representatives]))

    def belief_table(masks: Row, weights: Row) -> list[int]:
        """For each union of atoms, the weight of the sets within it."""
        on_atoms = subsets.masks_of(subsets.members(masks, size)[:, representatives])
        return subsets.zeta(subsets.dense(on_atoms, weights, len(atoms))).tolist()

    beliefs = belief_table(inside_masks, inside_weights)  # Bel(A & B)
    doubts = [plausibility - within for within in belief_table(cut_masks, cut_weights)]  # Pl(B - A)
    ratios = (Fraction(belief, belief + doubt) for belief, doubt in zip(beliefs, doubts, strict=True))
    table = integers(as_weights(ratios, len(beliefs), "The Bayesian rule"))
    unions, weights = subsets.sparse(subsets.mobius(table))
    return [sum(atom for bit, atom in enumerate(atoms) if union >> bit & 1) for union in unions], weights


RULES: dict[MassConditioningRule, Callable[[Weighted, int], Weighted]] = {
    "dempster": dempster,
    "geometric": geometric,
    "bayesian": bayesian,
}
