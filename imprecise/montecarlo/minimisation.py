"""The least mean on one shared sample, and the choice of that sample.

The lower expectation of f is the least E_t(f) over the members t of a family. Its estimate is the least sample mean,
where all members share one sample. A run has these stages:

1. Choose importance sampling if its weights are sound, adding members to the proposal where they are not; otherwise
   choose the quantile transform.
2. Search the members for the least mean.
3. If draws in the far tails met extreme values of f, aim a new sample at those, and search again.
4. Estimate the best member's mean on a fresh sample, for the upper end of the confidence interval.

>>> from imprecise.montecarlo.family import Family, members_of
>>> from scipy.stats import norm
>>> problem = SamplingProblem(np.positive, 1, members_of(Family(norm, loc=(1, 2))), None)
>>> minimum = Minimisation(problem, 100, np.random.SeedSequence(0)).run("quantile", None)
>>> minimum.optimum, round(minimum.fresh.mean, 1)
((1.0,), 1.0)

See Decadt, De Cooman and De Bock (2019).
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from imprecise.errors import ImpreciseError, InputError
from imprecise.montecarlo.agreement import densities_agree
from imprecise.montecarlo.distributions import Distribution
from imprecise.montecarlo.proposals import added_parts, first_parts, uncovered
from imprecise.montecarlo.protocols import Array, Vector
from imprecise.montecarlo.sampling import (
    DegenerateWeightsError,
    ImportanceSampler,
    Means,
    QuantileSampler,
    Sample,
    Sampler,
    SamplingProblem,
)
from imprecise.montecarlo.scores import Allocation
from imprecise.montecarlo.search import is_flat, least, screen, search
from imprecise.montecarlo.tails import SURPRISE, Remainder, rare_regions, remainder

Method = Literal["importance", "quantile"]

SCREENING_SIZE, PILOT_SIZE = 32, 100  # draws in each replication, to screen many members and to aim the proposal
ATTEMPTS = 3  # proposals tried, each with more parts
AIMS = 2  # times that the sample is drawn again, aimed at rare values
LOOSE_DILUTION = 200


class SampleMinimum(NamedTuple):
    """The result of a run: the member with the least sample mean, and the means of all the members tried."""

    optimum: Vector
    tried: dict[Vector, Means]
    fresh: Means  # of the optimum, on a second sample
    remainders: dict[Vector, Remainder]  # empty if no value was extreme enough for them to count
    method: str


@dataclass(frozen=True)
class Minimisation:
    """One run, with `size` draws in each replication. Each use of chance takes a new child of `seeds`."""

    problem: SamplingProblem
    size: int
    seeds: np.random.SeedSequence

    def run(self, method: Method | None, proposal: Distribution | None) -> SampleMinimum:
        """Importance sampling if it is allowed and its weights are sound, and otherwise the quantile transform."""
        family = self.problem.family
        if proposal is not None and (method == "quantile" or family.model is not None):
            raise InputError("A proposal goes with importance sampling on scipy distributions; leave it out here.")
        widths = {family.member(vector).width for vector in family.parameters.design}
        quantiles = QuantileSampler(max(widths)) if len(widths) == 1 and 0 not in widths else None
        if method == "quantile":
            if quantiles is None:
                raise InputError("These distributions have no common quantile transform; use method='importance'.")
            return self._minimise(quantiles)

        fallback = quantiles if method is None and proposal is None else None
        parts = first_parts(family)
        if not densities_agree(parts if proposal is None else [proposal, *parts]):
            if fallback is None:
                raise InputError(
                    "A density disagrees with its quantiles, as a periodic one does, so importance weights would be "
                    "wrong. Leave method= and proposal= to their defaults."
                )
            return self._minimise(fallback)
        try:
            return self._by_mixture(parts) if proposal is None else self._by_proposal(proposal, parts)
        except DegenerateWeightsError as error:
            if fallback is None:
                raise ImpreciseError(
                    f"The importance weights degenerate at {family.describe(error.vectors[0])}, so no interval could "
                    "be trusted. Take more samples, narrow the family, or leave method= and proposal= to their "
                    "defaults."
                ) from None
        return self._minimise(fallback, is_narrow=True)

    def _by_mixture(self, parts: list[Distribution]) -> SampleMinimum:
        """A proposal spread over the family, which gains parts where it fails."""
        family = self.problem.family
        for attempt in range(ATTEMPTS):
            failed = uncovered(family, parts)
            if not failed:
                sampler = ImportanceSampler(parts, dilution=max(25, 2 * len(parts)))
                try:
                    return self._minimise(sampler if attempt else self._after_pilot(sampler))
                except DegenerateWeightsError as error:
                    failed = error.vectors
            parts = parts + added_parts(family, failed, with_design=not (attempt or family.parameters.is_listed))
        raise DegenerateWeightsError(failed, only_tails=False)

    def _by_proposal(self, proposal: Distribution, parts: list[Distribution]) -> SampleMinimum:
        """The user's proposal. If it falls short of the members' far tails, members make half of the draws."""
        family = self.problem.family
        if missed := uncovered(family, [proposal]):
            raise InputError(
                f"The proposal misses part of the support at {family.describe(missed[0])}; widen it or leave it out."
            )
        # Far draws are made by a quantile transform, so a proposal without one cannot reach the tails.
        if proposal.width or not parts[0].width:
            try:
                return self._minimise(ImportanceSampler([proposal], LOOSE_DILUTION, is_given=True))
            except DegenerateWeightsError as error:
                if not error.only_tails:
                    raise
        try:
            return self._minimise(ImportanceSampler(parts, LOOSE_DILUTION, proposal, is_given=True))
        except DegenerateWeightsError as error:
            parts = parts + added_parts(family, error.vectors, with_design=True)
        return self._minimise(ImportanceSampler(parts, LOOSE_DILUTION, proposal, is_given=True))

    def _after_pilot(self, sampler: ImportanceSampler) -> ImportanceSampler:
        """Favour the member that looks best on a few draws, if they can tell."""
        family = self.problem.family
        design = family.parameters.design
        with suppress(DegenerateWeightsError):
            loose = replace(sampler, dilution=LOOSE_DILUTION)
            means = self._sample(loose, min(self.size, PILOT_SIZE), self._exploring(sampler)).means(design)
            return sampler.favouring(family.member(least(dict(zip(design, means, strict=True)))))
        return sampler

    def _minimise(self, sampler: Sampler, is_narrow: bool = False) -> SampleMinimum:
        """Search one sample. If its far draws meet extreme values, aim a new sample at them and search that."""
        family, allocation = self.problem.family, self._exploring(sampler)
        tried = self._search(sampler, allocation, is_narrow)
        tails_matter = bool(allocation.far) and _has_extreme_values(tried)
        centres: list[Array] = []
        aimed_at: list[Vector] = []
        for _ in range(AIMS if tails_matter else 0):
            optimum = least(tried)
            if optimum in aimed_at:
                break
            widest = max(tried, key=lambda vector: (tried[vector].span, tried[vector].resolution))
            targets = [vector for vector in dict.fromkeys([optimum, widest]) if vector not in aimed_at]
            aimed_at += targets
            found = self._rare_regions(targets, sampler.width)
            if not found:
                break
            centres += found
            allocation = Allocation.aimed(sampler.width, centres)
            sampler = sampler.favouring(family.member(optimum))
            tried = self._search(sampler, allocation, is_narrow)
        optimum = least(tried)
        (fresh,) = self._sample(sampler, self.size, allocation).means([optimum])
        return SampleMinimum(optimum, tried, fresh, self._remainders(tried) if tails_matter else {}, sampler.name)

    def _search(self, sampler: Sampler, allocation: Allocation, is_narrow: bool) -> dict[Vector, Means]:
        parameters = self.problem.family.parameters
        sample = self._sample(sampler, self.size, allocation)
        tried = search(sample, parameters)
        best = tried[least(tried)]
        is_unbeatable = best.is_indicator and best.mean == min(0, self.problem.sign)
        if not isinstance(sampler, QuantileSampler) or parameters.is_listed or is_unbeatable:
            return tried
        if is_narrow or is_flat(tried, 0.5):
            # Members too narrow to share weights, or a plateau, can hide a basin between the design points.
            promising = screen(self._sample(sampler, SCREENING_SIZE, allocation), parameters)
            tried = search(sample, parameters, promising)
        if is_narrow and is_flat(tried, 1):
            raise ImpreciseError(
                "The function was the same on every member tried, and the members are too narrow to rule out "
                "one that was missed. Narrow the ranges, or accept the risk with method='quantile'."
            )
        return tried

    def _rare_regions(self, vectors: Sequence[Vector], width: int) -> list[Array]:
        found = []
        for vector in vectors:
            member = self.problem.family.member(vector)
            centres = rare_regions(self.problem.f, member, self._rng()) if member.width else None
            if centres is not None:
                found.append(np.pad(centres, ((0, 0), (0, max(width - member.width, 0))))[:, :width])
        return found

    def _remainders(self, tried: dict[Vector, Means]) -> dict[Vector, Remainder]:
        remainders = {}
        for vector in tried:
            member = self.problem.family.member(vector)
            below, above = remainder(self.problem.f, member) if member.width else Remainder()
            remainders[vector] = Remainder(below, above) if self.problem.sign > 0 else Remainder(above, below)
        return remainders

    def _exploring(self, sampler: Sampler) -> Allocation:
        """A finite model has no tails: the interval allows for its rare outcomes by the known span of the gamble."""
        has_tails = self.problem.family.model is None and sampler.width > 0
        return Allocation.exploring(sampler.width) if has_tails else Allocation()

    def _sample(self, sampler: Sampler, size: int, allocation: Allocation) -> Sample:
        return sampler.sample(self.problem, size, allocation, self._rng())

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seeds.spawn(1)[0])


def _has_extreme_values(tried: dict[Vector, Means]) -> bool:
    """Whether any value lies far outside what is usual for the optimal member."""
    best = tried[least(tried)]
    return max(means.span for means in tried.values()) > SURPRISE * best.deviation
