"""One shared sample, in independent replications, and the mean of a function on it under any member."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from imprecise.errors import ImpreciseError, InputError
from imprecise.montecarlo.distributions import Array, Distribution, interior, stratified
from imprecise.montecarlo.family import Family, Vector
from imprecise.spaces import numeric
from imprecise.support import track

Function = Callable[[Array], Any]

REPLICATIONS = 16


class DegenerateWeightsError(ImpreciseError):
    """The proposal does not serve the members in `witness`."""


def read_function(f: Any, family: Family) -> Function:
    if not isinstance(family, Family):
        raise InputError(f"{family!r:.80} is not a Family; wrap it in montecarlo.Family.")
    if family.model is not None:
        return np.array(numeric(family.model.space.gamble(f)), dtype=float).take
    if not callable(f):
        raise InputError(f"{f!r:.80} is not a function; give one that maps an array of draws to their values.")
    return f


def evaluate(f: Function, sample: Array) -> Array:
    need = (
        f"It gets an array of shape {sample.shape}, one row for each draw, and must return {len(sample)} real numbers."
    )
    try:
        values = np.asarray(f(sample.copy()))
        values = values if values.dtype.kind in "bc" else values.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The function failed: {error}. {need} For a scalar function, use numpy.vectorize.") from error
    if values.shape != (len(sample),) or np.iscomplexobj(values):
        raise InputError(f"The function returned {values.dtype} values of shape {values.shape}. {need}")
    if not np.isfinite(values).all():
        place = np.isfinite(values).argmin()
        found = "NaN" if np.isnan(values[place]) else values[place]
        raise InputError(f"The function returned {found} at {sample[place]}; it must be finite.")
    return values


def replicate(task: Callable[[Any], Any], items: Sequence[Any], executor: Executor | None, label: str) -> list[Any]:
    """Each item carries its own draws or seed, so where the tasks run makes no difference."""
    if executor is None:
        return [task(item) for item in track(items, label)]
    futures = [executor.submit(task, item) for item in items]
    try:
        return [future.result() for future in track(futures, label)]
    finally:
        for future in futures:
            future.cancel()


class Means(NamedTuple):
    """What a sample says about one member."""

    replications: Array
    effective_size: float
    resolution: float  # how far one more draw, as extreme as any seen, could move the mean
    span: float  # of the function's values
    is_indicator: bool


def _uniforms(rng: np.random.Generator, size: int, members: Sequence[Distribution]) -> Array:
    """The replications, one after another."""
    width = max(member.width for member in members)
    return np.vstack([stratified(rng, size, width) for _ in range(REPLICATIONS)])


def _transformed(f: Function, uniforms: Array, memo: dict[Any, Any] | None, member: Distribution) -> Means:
    values = evaluate(f, member.shared_quantile(uniforms, {} if memo is None else memo))
    means, span = values.reshape(REPLICATIONS, -1).mean(axis=1), float(values.max()) - float(values.min())
    return Means(means, len(values), span / len(values), span, values.dtype == bool)


class Transformed:
    """Shared uniform numbers, sent through each member's quantile function."""

    def __init__(self, f: Function, family: Family, size: int, seed: Any, executor: Executor | None) -> None:
        uniforms = _uniforms(np.random.default_rng(seed), size, [family._member(family._parameters.design[0])])
        self.family, self.executor = family, executor
        self.task = partial(_transformed, f, uniforms, None if executor else {})  # workers share no memo

    def means(self, vectors: Sequence[Vector]) -> list[Means]:
        return replicate(self.task, list(map(self.family._member, vectors)), self.executor, "Members")


def _draw(parts: Sequence[Distribution], shares: Array, size: int, rng: np.random.Generator) -> Array:
    """A sample from a mixture of the parts."""
    uniforms, starts = _uniforms(rng, size, parts), np.cumsum(shares) - shares
    # The first uniform number picks the part, and its remainder is uniform again.
    picks = np.searchsorted(starts, uniforms[:, 0], side="right") - 1
    uniforms[:, 0] = interior((uniforms[:, 0] - starts[picks]) / shares[picks])
    draws = np.concatenate([parts[k].draw(uniforms[picks == k], rng) for k in np.unique(picks)])
    sample = np.empty_like(draws)
    sample[np.argsort(picks, kind="stable")] = draws
    return sample


class Weighted:
    """Draws from a proposal, on which the function is evaluated once, and then weighted for each member.

    The proposal mixes the `parts` evenly, after giving half its mass to any `favourite`.
    Weights count as degenerate if they leave less than one draw in `dilution` effective.
    """

    def __init__(
        self,
        f: Function,
        family: Family,
        size: int,
        seed: Any,
        executor: Executor | None,
        parts: Sequence[Distribution],
        dilution: int,
        favourite: Distribution | None = None,
    ) -> None:
        shares = np.full(len(parts), 1 / len(parts))
        if favourite is not None:
            parts, shares, dilution = [*parts, favourite], np.append(shares, 1) / 2, 2 * dilution
        self.family, self.sample = family, _draw(parts, shares, size, np.random.default_rng(seed))
        self.values = np.array(
            replicate(partial(evaluate, f), np.split(self.sample, REPLICATIONS), executor, "Replications")
        )
        self.least_effective = max(len(self.sample) / dilution, min(50, len(self.sample) / 4))
        self.is_indicator, self.values = self.values.dtype == bool, self.values.astype(float)
        self.span = float(np.ptp(self.values))
        # A constant has a known mean, so weighting it would only add noise. Each replication's comes from another.
        self.centres = np.roll(np.clip(0, self.values.min(axis=1), self.values.max(axis=1)), 1)
        self.values = self.values - self.centres[:, None]
        self.log_proposal = np.full(len(self.sample), -np.inf)
        with np.errstate(all="ignore"):
            for part, share in zip(track(parts, "Proposal"), shares, strict=True):
                self.log_proposal = np.logaddexp(self.log_proposal, part.log_density(self.sample) + np.log(share))

    def means(self, vectors: Sequence[Vector]) -> list[Means]:
        found = [self._mean(vector) for vector in track(vectors, "Weighting")]
        if failed := [vector for vector, means in zip(vectors, found, strict=True) if means is None]:
            raise DegenerateWeightsError(f"The weights degenerate at {self.family._describe(failed[0])}.", failed)
        return [means for means in found if means]

    def _mean(self, vector: Vector) -> Means | None:
        with np.errstate(all="ignore"):
            weights = np.exp(self.family._member(vector).log_density(self.sample) - self.log_proposal)
            effective, totals = (
                weights.sum() ** 2 / (weights @ weights),
                weights.reshape(self.values.shape).mean(axis=1),
            )
            # Weights average one, unless the sample has missed part of the member's mass.
            complete = abs(totals.mean() - 1) <= 6 * totals.std(ddof=1) / len(totals) ** 0.5 + 4 / effective
        if not (complete and effective >= self.least_effective):
            return None
        terms = self.values * weights.reshape(self.values.shape)
        return Means(
            self.centres + terms.mean(axis=1), effective, np.ptp(terms) / len(weights), self.span, self.is_indicator
        )
