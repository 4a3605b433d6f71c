"""The conjunctive combination of integer weights on bit masks: each pair's product goes to its intersection."""

from collections.abc import Sequence

import numpy as np

from imprecise.evidence.focal_sets import Weighted
from imprecise.geometry.linear import Matrix, blocks, integers, with_headroom
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_focal_sets, limits, thresholds, track


def conjoin(sources: Sequence[Weighted], size: int) -> Weighted:
    """The conjunctive rule, which is Dempster's before normalisation.

    Dempster (1967), "Upper and lower probabilities induced by a multivalued mapping".
    """
    # Small sources are folded in a plain loop, for as long as the result stays small.
    sums = dict(zip(*sources[0]))  # noqa: B905
    for done in range(1, len(sources)):
        masks, weights = sources[done]
        if len(sums) * len(masks) > thresholds.LOOP_PAIRS:
            combined: Weighted = list(sums), list(sums.values())
            for source in track(sources[done:], "Sources"):
                combined = _conjoin_arrays(combined, source, size)
            return combined
        earlier, sums = sums.items(), {}
        for place, mask in enumerate(masks):
            weight = weights[place]
            for other, amount in earlier:
                intersection = mask & other
                if intersection in sums:
                    sums[intersection] += weight * amount
                else:
                    sums[intersection] = weight * amount
    return list(sums), list(sums.values())


def _conjoin_arrays(first: Weighted, second: Weighted, size: int) -> Weighted:
    total = sum(first[1]) * sum(second[1])  # no weight on the way exceeds it
    pairs, transform_steps = len(first[0]) * len(second[0]), size << size
    if transform_steps < thresholds.TRANSFORM_STEPS_PER_PAIR * pairs and 1 << size <= limits.subsets:
        return _by_commonalities(first, second, size, total)
    return _by_pairs(first, second, size, total)


def _by_commonalities(first: Weighted, second: Weighted, size: int, total: int) -> Weighted:
    """Commonalities multiply, and the fast Möbius transform leads to them and back."""

    def commonalities(source: Weighted) -> Matrix:
        return with_headroom(subsets.zeta(subsets.dense(*source, size), supersets=True), total)

    return subsets.sparse(subsets.mobius(commonalities(first) * commonalities(second), supersets=True))


def _by_pairs(first: Weighted, second: Weighted, size: int, total: int) -> Weighted:
    """All pairs of focal sets, a block at a time, so that memory follows the size of the result."""
    mask_type, block_pairs = (np.int64, 2**20) if size < 63 else (object, 2**18)
    first_masks, second_masks = (np.array(masks, dtype=mask_type) for masks, _ in (first, second))
    first_weights, second_weights = (with_headroom(integers(weights), total) for _, weights in (first, second))
    found, sums = first_masks[:0], first_weights[:0]
    for block in track(list(blocks(len(first_masks), len(second_masks), block_pairs)), "Combining"):
        intersections = (first_masks[block, None] & second_masks).ravel()
        products = (first_weights[block, None] * second_weights).ravel()
        found, sums = _merge(np.concatenate([found, intersections]), np.concatenate([sums, products]))
        check_focal_sets(len(found))
    return found.tolist(), sums.tolist()


def _merge(masks: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
    """Add up the weights of equal masks."""
    order = np.argsort(masks)
    masks = masks[order]
    starts = np.flatnonzero(np.concatenate([[True], masks[1:] != masks[:-1]]))
    return masks[starts], np.add.reduceat(weights[order], starts)
