"""One shared sample, in independent replications, and the mean of a function f on it under any member t of a family.

- The quantile transform shares uniform numbers u, and averages f(Q_t(u)) for the member's quantile function Q_t.
- Importance sampling shares draws x from a proposal density q, and averages f(x) p_t(x) / q(x).

Either way the mean is a function of t alone, which `search` minimises. The uniform numbers have shape (draws, inputs),
and values and weights have shape (draws,). They come block by block, as `scores` allocates them, the ordinary block
first. Draw k belongs to replication k mod `REPLICATIONS`, so a reshape to (-1, REPLICATIONS) gives each a column.

>>> numbers = draw_numbers(2, np.ones(1), Allocation().blocks(10), np.random.default_rng(0))
>>> numbers.uniforms.shape, effective_size(numbers.weights)
((160, 2), 160.0)

See Decadt, De Cooman and De Bock (2019), and for importance sampling also Troffaes (2017).
"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from imprecise.errors import ImpreciseError
from imprecise.montecarlo.distributions import Distribution, QuantileMemo, interior, stratified
from imprecise.montecarlo.evaluation import Function, evaluate_mixed, replicate
from imprecise.montecarlo.members import IndexedFamily
from imprecise.montecarlo.protocols import Array, Vector
from imprecise.montecarlo.scores import FARTHEST, Allocation, DrawBlock, mixture_weights, to_uniforms
from imprecise.support import track

REPLICATIONS = 16
EDGE = 16 * FARTHEST  # draws at a smaller tail probability are the last that a proposal reaches


class DegenerateWeightsError(ImpreciseError):
    """The proposal does not serve the members at `vectors`; with `only_tails`, it serves all but their far tails."""

    def __init__(self, vectors: list[Vector], only_tails: bool) -> None:
        super().__init__("The importance weights degenerate.")
        self.vectors, self.only_tails = vectors, only_tails


@dataclass(frozen=True)
class SamplingProblem:
    """The problem of minimising the expectation of `sign * f` over a family."""

    f: Function
    sign: int
    family: IndexedFamily
    executor: Executor | None


class Means(NamedTuple):
    """What a sample says about one member. All of it is about `sign * f`."""

    replications: Array
    mean: float
    effective_size: float
    resolution: float  # how far one more draw, as extreme as any seen, could move the mean
    deviation: float  # the mean distance of the values from their centre
    span: float  # of the finite values
    infinities: frozenset[float]  # the infinite values that far draws met
    is_indicator: bool


class Sample(Protocol):
    def means(self, vectors: Sequence[Vector]) -> list[Means]: ...


class Sampler(Protocol):
    """A way to draw a shared sample."""

    @property
    def name(self) -> str: ...

    @property
    def width(self) -> int:
        """The number of scores in a draw; zero if draws do not come from scores."""

    def sample(self, problem: SamplingProblem, size: int, allocation: Allocation, rng: np.random.Generator) -> Sample:
        """A sample with `size` draws in each replication."""

    def favouring(self, member: Distribution) -> "Sampler":
        """The sampler to use once `member` is thought to be optimal."""


class RandomNumbers(NamedTuple):
    """The random numbers of a sample, before any distribution turns them into draws."""

    uniforms: Array
    weights: Array  # undo the excess of far draws
    picks: Array  # the part of the proposal that makes each draw
    ordinary: int  # the number of ordinary draws


def draw_numbers(width: int, shares: Array, blocks: list[DrawBlock], rng: np.random.Generator) -> RandomNumbers:
    """A Latin hypercube for each block of each replication, split between parts with the given shares."""
    width = max(width, 1)
    starts = np.cumsum(shares) - shares
    all_scores, all_picks = [], []
    for block in blocks:
        # The columns of a Latin hypercube are independent, so one wide hypercube holds all the replications.
        uniforms = stratified(rng, block.size, REPLICATIONS * width).reshape(-1, width)
        # The first uniform number picks the part, and its remainder is uniform again.
        picks = np.searchsorted(starts, uniforms[:, 0], side="right") - 1
        uniforms[:, 0] = interior((uniforms[:, 0] - starts[picks]) / shares[picks])
        all_scores.append(block.component.scores(uniforms, rng))
        all_picks.append(picks)
    scores = np.vstack(all_scores)
    weights = mixture_weights(blocks, scores)
    return RandomNumbers(to_uniforms(scores), weights, np.concatenate(all_picks), blocks[0].size * REPLICATIONS)


class CentredValues:
    """The signed values of the function, less a centre: a constant has a known mean, and weighting it adds noise.

    Each replication takes its centre from another, which keeps its mean unbiased.
    """

    def __init__(self, values: Array, sign: int, centres: Array) -> None:
        self.is_indicator = values.dtype == bool
        self.centres = sign * np.concatenate([centres[1:], centres[:1]]).astype(float)
        self.span = float(values.max()) - float(values.min())
        # The quantile transform comes here for every member, so the long array is made once and changed in place.
        self.deviations = values.astype(float)
        if sign < 0:
            np.negative(self.deviations, out=self.deviations)
        self.deviations.reshape(-1, REPLICATIONS)[:] -= self.centres
        self.infinite_at, self.infinite_values = np.empty(0, int), np.empty(0)
        if not math.isfinite(self.span):
            is_finite = np.isfinite(values)
            self.span = float(np.ptp(values[is_finite]))
            self.infinite_at = np.flatnonzero(np.isinf(values))
            self.infinite_values = sign * values[self.infinite_at]
            self.deviations[~is_finite] = 0

    def means(self, weights: Array, effective_size: float) -> Means:
        terms, count = self.deviations * weights, len(weights)
        rows = terms.reshape(-1, REPLICATIONS)
        replications = self.centres + np.einsum("ij->j", rows) / len(rows)
        is_within_reach = weights[self.infinite_at] > FARTHEST
        return Means(
            replications=replications,
            mean=float(replications.sum()) / REPLICATIONS,
            effective_size=effective_size,
            resolution=float(terms.max() - terms.min()) / count,
            deviation=float(np.abs(terms, out=terms).sum()) / count,
            span=self.span,
            infinities=frozenset(self.infinite_values[is_within_reach].tolist()),
            is_indicator=self.is_indicator,
        )


def effective_size(weights: Array) -> float:
    return float(weights.sum() ** 2 / np.einsum("i,i", weights, weights))


@dataclass(frozen=True)
class QuantileSampler:
    """Shared uniform numbers, sent through each member's quantile function."""

    width: int
    name = "the quantile transform"

    def sample(self, problem: SamplingProblem, size: int, allocation: Allocation, rng: np.random.Generator) -> Sample:
        # This method is for cheap functions, so its far draws take nothing from the ordinary strata.
        blocks = allocation.blocks(size, on_top=True)
        return QuantileSample(problem, draw_numbers(self.width, np.ones(1), blocks, rng))

    def favouring(self, member: Distribution) -> "QuantileSampler":
        return self


class QuantileSample:
    def __init__(self, problem: SamplingProblem, numbers: RandomNumbers) -> None:
        self.problem = problem
        memo = None if problem.executor else QuantileMemo()  # workers share no memo
        effective = min(effective_size(numbers.weights), float(numbers.ordinary))
        self.task = partial(_transformed_means, problem.f, problem.sign, numbers, effective, memo)

    def means(self, vectors: Sequence[Vector]) -> list[Means]:
        members = [self.problem.family.member(vector) for vector in vectors]
        return replicate(self.task, members, self.problem.executor, "Members")


def _transformed_means(
    f: Function, sign: int, numbers: RandomNumbers, effective: float, memo: QuantileMemo | None, member: Distribution
) -> Means:
    draws = member.shared_quantile(numbers.uniforms, memo or QuantileMemo())
    values = evaluate_mixed(f, numbers.ordinary, draws)
    few = np.sort(values[: numbers.ordinary].reshape(-1, REPLICATIONS)[:31], axis=0)
    medians = few[len(few) // 2]
    return CentredValues(values, sign, medians).means(numbers.weights, effective)


@dataclass(frozen=True)
class ImportanceSampler:
    """Draws from a proposal, on which the function is evaluated once, and then weighted for each member.

    The proposal mixes the `parts` evenly, after giving half its mass to any `favourite`.
    Weights count as degenerate if they leave less than one ordinary draw in `dilution` effective.
    """

    parts: Sequence[Distribution]
    dilution: int
    favourite: Distribution | None = None
    is_given: bool = False  # by the user, whose proposal keeps its place
    name = "importance sampling"

    @property
    def width(self) -> int:
        return max(part.width for part in self.parts)

    def sample(self, problem: SamplingProblem, size: int, allocation: Allocation, rng: np.random.Generator) -> Sample:
        parts, dilution = list(self.parts), self.dilution
        shares = np.full(len(parts), 1 / len(parts))
        if self.favourite is not None:
            parts.append(self.favourite)
            shares, dilution = np.append(shares, 1) / 2, 2 * dilution
        numbers = draw_numbers(self.width, shares, allocation.blocks(size), rng)
        return ImportanceSample(problem, parts, shares, dilution, numbers, rng)

    def favouring(self, member: Distribution) -> "ImportanceSampler":
        return self if self.is_given else ImportanceSampler(self.parts, self.dilution, member)


class ImportanceSample:
    def __init__(
        self,
        problem: SamplingProblem,
        parts: Sequence[Distribution],
        shares: Array,
        dilution: int,
        numbers: RandomNumbers,
        rng: np.random.Generator,
    ) -> None:
        self.family, self.numbers = problem.family, numbers
        self.draws = _draw(parts, numbers, rng)
        self.values = _evaluate_once(problem, self.draws, numbers.ordinary)
        self.log_proposal = np.full(len(self.draws), -np.inf)
        with np.errstate(all="ignore"):
            for part, share in zip(track(parts, "Proposal"), shares, strict=True):
                self.log_proposal = np.logaddexp(self.log_proposal, part.log_density(self.draws) + np.log(share))
        self.least_effective = max(numbers.ordinary / dilution, min(50, numbers.ordinary / 4))
        self.at_edge = np.flatnonzero(np.minimum(numbers.uniforms, 1 - numbers.uniforms).min(axis=1) < EDGE)
        self.largest_ratio = 2 / shares.min()  # twice what a part of the proposal can have

    def means(self, vectors: Sequence[Vector]) -> list[Means]:
        found, degenerate, heavy_tailed = [], [], []
        for vector in track(vectors, "Weighting"):
            with np.errstate(all="ignore"):
                ratios = np.exp(self.family.member(vector).log_density(self.draws) - self.log_proposal)
                far = ratios[self.numbers.ordinary :]
                far[~np.isfinite(far)] = 0  # a density can overflow or underflow out there
                weights = ratios * self.numbers.weights
                effective = effective_size(weights)
                is_sound = effective >= self.least_effective and _average_one(weights, effective)
            if not is_sound:
                degenerate.append(vector)
            elif self._has_heavier_tails(ratios, weights):
                heavy_tailed.append(vector)
            else:
                found.append(self.values.means(weights, effective))
        if degenerate or heavy_tailed:
            raise DegenerateWeightsError(degenerate + heavy_tailed, only_tails=not degenerate)
        return found

    def _has_heavier_tails(self, ratios: Array, weights: Array) -> bool:
        """Whether the member has much more mass than the proposal where the sample ends, and so has more beyond."""
        expected = 2 * EDGE * self.numbers.uniforms.shape[1]
        mass = weights[self.at_edge].sum() / len(weights)
        return bool(mass > 4 * expected and ratios[self.at_edge].max() > self.largest_ratio)


def _draw(parts: Sequence[Distribution], numbers: RandomNumbers, rng: np.random.Generator) -> Array:
    by_part = [parts[k].draw(numbers.uniforms[numbers.picks == k], rng) for k in np.unique(numbers.picks)]
    grouped = np.concatenate(by_part)
    draws = np.empty_like(grouped)
    draws[np.argsort(numbers.picks, kind="stable")] = grouped
    return draws


def _evaluate_once(problem: SamplingProblem, draws: Array, ordinary: int) -> CentredValues:
    count = ordinary // REPLICATIONS
    batches = [draws[k::REPLICATIONS] for k in range(REPLICATIONS)]
    task = partial(evaluate_mixed, problem.f, count)
    values = np.column_stack(replicate(task, batches, problem.executor, "Replications"))
    # One centre serves every member, so it is the value nearest zero rather than any member's median.
    centres = np.clip(0, values[:count].min(axis=0), values[:count].max(axis=0))
    return CentredValues(values.ravel(), problem.sign, centres)


def _average_one(weights: Array, effective: float) -> bool:
    """Weights average one, unless the sample has missed part of the member's mass."""
    rows = weights.reshape(-1, REPLICATIONS)
    averages = np.einsum("ij->j", rows) / len(rows)
    standard_error = averages.std(ddof=1) / REPLICATIONS**0.5
    return bool(abs(averages.mean() - 1) <= 6 * standard_error + 4 / effective)
