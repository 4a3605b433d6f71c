"""The conjunctive combination of integer weights on bit masks: each pair's product goes to its intersection."""

from collections.abc import Sequence

import numpy as np

from imprecise.evidence.focal_sets import Weighted, collect
from imprecise.geometry.linear import Matrix, blocks, integers, with_headroom
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_focal_sets, limits, track

LOOP_PAIRS = 200  # up to here a plain loop beats numpy
TRANSFORM_STEPS_PER_PAIR = 8  # so many steps of the Möbius transform cost about as much as sorting one pair


def conjoin(sources: Sequence[Weighted], size: int) -> Weighted:
    """The conjunctive rule, which is Dempster's before normalisation."""
    combined = sources[0]
    for source in track(sources[1:], "Sources"):
        combined = _conjoin_two(combined, source, size)
    return combined


def _conjoin_two(first: Weighted, second: Weighted, size: int) -> Weighted:
    pairs, transform_steps = len(first[0]) * len(second[0]), size << size
    if pairs <= LOOP_PAIRS:
        return collect([a & b for a in first[0] for b in second[0]], [a * b for a in first[1] for b in second[1]])
    total = sum(first[1]) * sum(second[1])  # no weight on the way exceeds it
    if transform_steps < TRANSFORM_STEPS_PER_PAIR * pairs and 1 << size <= limits.subsets:
        return _by_commonalities(first, second, size, total)
    return _by_pairs(first, second, size, total)


def _by_commonalities(first: Weighted, second: Weighted, size: int, total: int) -> Weighted:
    """Commonalities multiply, and the fast Möbius transform leads to them and back."""

    def commonalities(source: Weighted) -> Matrix:
        return with_headroom(subsets.zeta(subsets.dense(*source, size), supersets=True), total)

    return subsets.sparse(subsets.mobius(commonalities(first) * commonalities(second), supersets=True))


def _by_pairs(first: Weighted, second: Weighted, size: int, total: int) -> Weighted:
    """Combine all pairs of focal sets, a block at a time, so that memory follows the size of the result."""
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
