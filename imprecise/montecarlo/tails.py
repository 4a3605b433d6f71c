"""What a function does in a member's tails: where its rare values lie, and what remains beyond the farthest draws.

`rare_regions` finds centres for importance sampling, as normal scores of shape (centres, inputs), by Metropolis chains.

`remainder` evaluates the function at tail probabilities p = 1/2, 1/4, ..., down to the least one, e, that is sampled.
If the function grows there like p^-a and has risen by r at e, its integral over the rest of the tail is r e / (1 - a).
Twice that is allowed for. An index a near 1 or above gives infinity, since the mean may not exist.

>>> _beyond(TAIL_LEVELS**-0.5) == 2 * FARTHEST**0.5 / (1 - 0.5), _beyond(1 / TAIL_LEVELS)
(True, inf)
"""

import math
from typing import NamedTuple

import numpy as np

from imprecise.montecarlo.distributions import Distribution
from imprecise.montecarlo.evaluation import Function, evaluate_far
from imprecise.montecarlo.protocols import Array
from imprecise.montecarlo.scores import FARTHEST, WIDE, Centred, OneTail, to_uniforms

SURPRISE = 1000  # a value this many mean deviations from the centre shows that the tails may matter
PROBES, CHAINS, STEPS = 1000, 32, 160

TAIL_LEVELS = 2.0 ** np.arange(-1, math.log2(FARTHEST) - 1, -1)  # tail probabilities, halving from the median
STRIDE = 3  # levels over which growth is measured
DIVERGENT_INDEX = 0.95  # a tail index of 1 makes the mean infinite, and from here on the two cannot be told apart
BACKGROUNDS = {0.25: 0.49, 0.75: 0.49, 0.005: 0.01, 0.995: 0.01}  # levels of the other inputs, with their weights


def rare_regions(f: Function, member: Distribution, rng: np.random.Generator) -> Array | None:
    """Scores, one a row, around which rare values add most to the mean; None if there are no such values.

    The proposal of least variance is proportional to |f - median| times the density. Metropolis chains with that
    target start at the most extreme of many far draws, and each chain's average is one centre.
    """

    def values_at(scores: Array) -> Array:
        values = evaluate_far(f, member.quantile(to_uniforms(scores)))
        return np.where(np.isfinite(values), values, np.nan)

    shape = (PROBES, member.width)
    ordinary = values_at(rng.standard_normal(shape))
    ordinary = ordinary[~np.isnan(ordinary)]
    if not len(ordinary):
        return None
    median = np.median(ordinary)
    usual = np.quantile(abs(ordinary - median), 0.9)

    def excess_at(scores: Array) -> Array:
        """Usual values are left out of the target, since the ordinary draws see to them."""
        deviations = np.nan_to_num(abs(values_at(scores) - median))
        return np.where(deviations > SURPRISE / 10 * usual, deviations, 0)

    probes = np.vstack([far.scores(rng.random(shape), rng) for far in (OneTail(), Centred(WIDE))])
    excess = excess_at(probes)
    if not excess.any():
        return None
    starts = rng.choice(np.flatnonzero(excess), CHAINS)
    states, excess = probes[starts], excess[starts]
    if member.width == 1:
        return states
    total = np.zeros_like(states)
    for step in range(STEPS):
        # This move leaves the normal density invariant, so only the function enters the acceptance ratio.
        angles = rng.uniform(0.05, 0.6, (CHAINS, 1))
        moves = np.cos(angles) * states + np.sin(angles) * rng.standard_normal(states.shape)
        found = excess_at(moves)
        is_accepted = found > rng.random(CHAINS) * excess
        states[is_accepted], excess[is_accepted] = moves[is_accepted], found[is_accepted]
        if step >= STEPS // 4:
            total += states
    return total / (STEPS - STEPS // 4)


class Remainder(NamedTuple):
    """How far the tails beyond the sample could move a mean down and up; infinite where they do not settle."""

    below: float = 0.0
    above: float = 0.0


def remainder(f: Function, member: Distribution) -> Remainder:
    """Follow each input into each of its tails, and extrapolate the growth of the function there."""
    backgrounds = BACKGROUNDS if member.width > 1 else {0.5: 1.0}
    paths, labels = [], []
    for level, weight in backgrounds.items():
        for axis in range(member.width):
            for levels in (TAIL_LEVELS, 1 - TAIL_LEVELS):
                path = np.full((len(TAIL_LEVELS), member.width), level)
                path[:, axis] = levels
                paths.append(path)
                labels.append((axis, weight))
    sample = member.quantile(np.vstack(paths))
    all_values, all_draws = np.split(evaluate_far(f, sample), len(paths)), np.split(sample, len(paths))
    below = above = 0.0
    for (axis, weight), values, draws in zip(labels, all_values, all_draws, strict=True):
        is_usable = np.isfinite(values)
        if not member.discrete[axis]:
            # A quantile that has rounded to the end of the support would make any function look flat.
            is_usable[:-1] &= (draws[:-1] != draws[-1]).reshape(len(draws) - 1, -1).any(axis=1)
            is_usable[-1] &= is_usable[-2]
        usable = values[np.logical_and.accumulate(is_usable)]
        if len(usable):
            below += weight * _beyond(usable[0] - usable)
            above += weight * _beyond(usable - usable[0])
    return Remainder(below, above)


def _beyond(rises: Array) -> float:
    """A bound on the integral past the last level, if the function goes on like p^-index at tail probability p."""
    envelope = np.maximum.accumulate(rises)
    marks = envelope[::-STRIDE][:4]
    if not envelope[-1] or len(marks) < 4:
        return 0.0
    index = 0.0
    if marks[-1] > 0:
        # The slowest of three stretches, so that a single jump is not taken for growth.
        index = float(np.diff(np.log2(marks[::-1])).min()) / STRIDE
    if index >= DIVERGENT_INDEX:
        return math.inf
    return float(2 * envelope[-1] * TAIL_LEVELS[len(envelope) - 1] / (1 - index))
