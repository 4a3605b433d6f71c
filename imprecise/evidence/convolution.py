"""The conjunctive combination of integer weights on bit masks: each pair's product goes to its intersection."""

from collections.abc import Sequence

import numpy as np

from imprecise.evidence.focal_sets import Weighted, WeightedLists
from imprecise.geometry.linear import Matrix, blocks, integers, with_headroom
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_focal_sets, limits, track

LOOP_PAIRS = 200  # up to here a plain loop beats numpy
TRANSFORM_STEPS_PER_PAIR = 8  # so many steps of the Möbius transform cost about as much as sorting one pair


def conjoin(sources: Sequence[Weighted], size: int) -> WeightedLists:
    """The conjunctive rule, which is Dempster's before normalisation."""
    # Small sources are folded in a plain loop, for as long as the result stays small.
    frame = (1 << size) - 1
    sums = {frame: 1}  # the vacuous mass function, which changes nothing
    for done, (masks, weights) in enumerate(sources):
        if len(sums) * len(masks) > LOOP_PAIRS:
            combined = (list(sums), list(sums.values())) if done else (list(masks), list(weights))
            for source in track(sources[max(done, 1) :], "Sources"):
                combined = _conjoin_arrays(combined, source, size)
            return combined
        earlier, sums = sums, {}
        if frame in masks:
            # Mass on the frame leaves each earlier set as it is, so no two of these products fall on one set.
            sums, weight = earlier.copy(), weights[masks.index(frame)]
            if weight != 1:
                for other in earlier:
                    sums[other] *= weight
        for place, mask in enumerate(masks):
            if mask != frame:
                weight = weights[place]
                for other, amount in earlier.items():
                    intersection = mask & other
                    if intersection in sums:
                        sums[intersection] += weight * amount
                    else:
                        sums[intersection] = weight * amount
    return list(sums), list(sums.values())


def _conjoin_arrays(first: Weighted, second: Weighted, size: int) -> WeightedLists:
    total = sum(first[1]) * sum(second[1])  # no weight on the way exceeds it
    pairs, transform_steps = len(first[0]) * len(second[0]), size << size
    if transform_steps < TRANSFORM_STEPS_PER_PAIR * pairs and 1 << size <= limits.subsets:
        return _by_commonalities(first, second, size, total)
    return _by_pairs(first, second, size, total)


def _by_commonalities(first: Weighted, second: Weighted, size: int, total: int) -> WeightedLists:
    """Commonalities multiply, and the fast Möbius transform leads to them and back."""

    def commonalities(source: Weighted) -> Matrix:
        return with_headroom(subsets.zeta(subsets.dense(*source, size), supersets=True), total)

    return subsets.sparse(subsets.mobius(commonalities(first) * commonalities(second), supersets=True))


def _by_pairs(first: Weighted, second: Weighted, size: int, total: int) -> WeightedLists:
    """All pairs of focal sets, a block at a time, so that memory follows the size of the result."""
    mask_type, block_pairs = (np.int64, 2**20) if size < 63 else (object, 2**18)
    first_masks, second_masks = (np.array(masks, dtype=mask_type) for masks, _ in (first, second))
    first_weights, second_weights = (with_headroom(integers(weights), total) for _, weights in (first, second))
    found, sums = first_masks[:0], first_weights[:0]
    for block in track(list(blocks(len(first_masks), len(second_masks), block_pairs)), "Combining"):
        masks = (first_masks[block, None] & second_masks).ravel()
        weights = (first_weights[block, None] * second_weights).ravel()
        if len(found):
            masks, weights = np.concatenate([found, masks]), np.concatenate([sums, weights])
        found, sums = _merge(masks, weights)
        del masks, weights  # the lists below can then use their memory
        check_focal_sets(len(found))
    return found.tolist(), sums.tolist()


def _merge(masks: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
    """Add up the weights of equal masks."""
    order = np.argsort(masks)
    masks = masks[order]
    is_last = np.append(masks[1:] != masks[:-1], True)  # of a run of equal masks
    running_totals = weights[order]
    np.cumsum(running_totals, out=running_totals)
    sums = running_totals[is_last]
    sums[1:] -= sums[:-1]
    return masks[is_last], sums
