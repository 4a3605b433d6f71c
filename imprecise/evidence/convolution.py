"""The conjunctive combination of integer weights on bit masks: each pair's product goes to its intersection."""

from collections.abc import Sequence

import numpy as np

from imprecise.geometry.linear import Matrix, Row, blocks, integers, with_headroom
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_focal_sets, limits, thresholds, track

Weighted = tuple[Row, Row]  # distinct masks, and their positive weights


def conjoin(sources: Sequence[Weighted], size: int) -> Weighted:
    """Small sources are folded in a plain loop, for as long as the result stays small."""
    sums = {-1: 1}
    for done, (masks, weights) in enumerate(sources):
        if len(sums) * len(masks) > thresholds.LOOP_PAIRS:
            combined = (list(sums), list(sums.values())) if done else sources[0]
            for source in track(sources[max(done, 1) :], "Sources"):
                combined = _conjoin_arrays(combined, source, size)
            return combined
        earlier, sums = sums.items(), {}
        for place, mask in enumerate(masks):
            weight = weights[place]
            for other, amount in earlier:
                meet = mask & other
                if meet in sums:
                    sums[meet] += weight * amount
                else:
                    sums[meet] = weight * amount
    return list(sums), list(sums.values())


def _conjoin_arrays(first: Weighted, second: Weighted, size: int) -> Weighted:
    bound = sum(first[1]) * sum(second[1])
    if size << size < 8 * len(first[0]) * len(second[0]) and 1 << size <= limits.subsets:
        # Commonalities multiply.
        tables = [
            with_headroom(subsets.zeta(subsets.dense(*side, size), supersets=True), bound) for side in (first, second)
        ]
        return subsets.sparse(subsets.mobius(tables[0] * tables[1], supersets=True))
    masks = [np.array(side[0], dtype=np.int64 if size < 63 else object) for side in (first, second)]
    weights = [with_headroom(integers(side[1]), bound) for side in (first, second)]
    found, sums = masks[0][:0], weights[0][:0]
    for block in track(list(blocks(len(masks[0]), len(masks[1]), 2**20 if size < 63 else 2**18)), "Combining"):
        found, sums = _merge(
            np.concatenate([found, (masks[0][block, None] & masks[1]).ravel()]),
            np.concatenate([sums, (weights[0][block, None] * weights[1]).ravel()]),
        )
        check_focal_sets(len(found))
    return found.tolist(), sums.tolist()


def _merge(masks: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
    order = np.argsort(masks)
    masks = masks[order]
    starts = np.flatnonzero(np.concatenate([[True], masks[1:] != masks[:-1]]))
    return masks[starts], np.add.reduceat(weights[order], starts)


def collect(masks: Row, weights: Row) -> Weighted:
    """Add up the weights of equal masks, and drop those that have none."""
    if len(set(masks)) == len(masks) and all(weights):
        return masks, weights
    sums: dict[int, int] = {}
    for mask, weight in zip(masks, weights, strict=True):
        if weight:
            sums[mask] = sums.get(mask, 0) + weight
    return list(sums), list(sums.values())
