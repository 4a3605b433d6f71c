"""One view of scipy's distributions: how to draw from one, its density, and its quantile transform."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from imprecise.errors import InputError
from imprecise.support import lazy

Array = NDArray[Any]

__all__ = ["Array", "Distribution", "Finite", "Independent", "Univariate", "read_distribution", "stats"]


class Distribution:
    """A sample has one row for each draw."""

    width = 0  # the uniform numbers that the quantile transform takes for one draw; zero if there is none
    is_discrete: Any = False

    def quantile(self, uniforms: Array) -> Array:
        raise NotImplementedError

    def shared_quantile(self, uniforms: Array, memo: dict[Any, Any]) -> Array:
        """`quantile`, reusing what other members left in `memo` for the same uniforms."""
        return self.quantile(uniforms)

    def draw(self, uniforms: Array, rng: np.random.Generator) -> Array:
        """One draw for each row of uniforms, which a distribution with no quantile transform only counts."""
        return self.quantile(uniforms)

    def log_density(self, sample: Array) -> Array:
        raise NotImplementedError

    @lazy
    def support(self) -> Array:
        """The least and greatest value of each coordinate, as far as they are known."""
        return np.empty((0, 2))


def _method(distribution: Any, *names: str) -> Any:
    return getattr(distribution, next(name for name in names if hasattr(distribution, name)))


class Univariate(Distribution):
    """Arguments are kept apart from the distribution, since freezing one takes longer than most uses of it."""

    width = 1

    def __init__(self, distribution: Any, **arguments: Any) -> None:
        self.distribution, self.arguments = distribution, arguments
        kind = type(getattr(distribution, "dist", distribution))
        self.is_discrete = any(base.__name__ in ("rv_discrete", "DiscreteDistribution") for base in kind.__mro__)

    def quantile(self, uniforms: Array) -> Array:
        return np.asarray(_method(self.distribution, "ppf", "icdf")(uniforms[:, 0], **self.arguments))

    def shared_quantile(self, uniforms: Array, memo: dict[Any, Any]) -> Array:
        shapes = {name: value for name, value in self.arguments.items() if name not in ("loc", "scale")}
        if memo.get("key") != (self.distribution, shapes):
            memo.update(
                key=(self.distribution, shapes), standard=Univariate(self.distribution, **shapes).quantile(uniforms)
            )
        return memo["standard"] * self.arguments.get("scale", 1) + self.arguments.get("loc", 0)

    def log_density(self, sample: Array) -> Array:
        return np.asarray(
            (self.distribution.logpmf if self.is_discrete else self.distribution.logpdf)(sample, **self.arguments)
        )

    @lazy
    def support(self) -> Array:
        ends = np.array([self.distribution.support(**self.arguments)], dtype=float)
        if ends.shape != (1, 2):
            raise InputError(
                "A univariate distribution has array parameters; use Family.independent for several inputs."
            )
        return ends


class Multivariate(Distribution):
    def __init__(self, frozen: Any) -> None:
        self.frozen, self.is_discrete = frozen, hasattr(frozen, "logpmf")

    def draw(self, uniforms: Array, rng: np.random.Generator) -> Array:
        if self.width:
            return self.quantile(uniforms)
        # scipy drops the first axis of a single draw.
        return np.asarray(self.frozen.rvs(size=len(uniforms) + 2, random_state=rng))[: len(uniforms)]

    def log_density(self, sample: Array) -> Array:
        if not hasattr(self.frozen, "logpdf") and not self.is_discrete:
            return np.full(len(sample), np.nan)
        # scipy's matrix distributions want the draws along the last axis.
        ordered = np.moveaxis(sample, 0, -1) if hasattr(self.frozen, "C") else sample
        return np.atleast_1d(_method(self.frozen, "logpmf", "logpdf")(ordered))


class Normal(Multivariate):
    def __init__(self, frozen: Any) -> None:
        super().__init__(frozen)
        self.width = frozen.dim

    def quantile(self, uniforms: Array) -> Array:
        # The symmetric root changes smoothly with the covariance, as a shared sample needs.
        variances, axes = np.linalg.eigh(self.frozen.cov)
        return self.frozen.mean + special.ndtri(uniforms) @ (axes * np.sqrt(np.maximum(variances, 0)) @ axes.T)


class Dirichlet(Multivariate):
    def __init__(self, frozen: Any) -> None:
        super().__init__(frozen)
        self.alpha, self.width = frozen.alpha, len(frozen.alpha)

    def quantile(self, uniforms: Array) -> Array:
        # A gamma variable with a small shape underflows, so it is taken in logarithms where it is tiny.
        with np.errstate(divide="ignore"):
            logs = np.log(special.gammaincinv(self.alpha, uniforms))
        tiny = (np.log(uniforms) + special.gammaln(self.alpha + 1)) / self.alpha
        return special.softmax(np.where(logs < -100, tiny, logs), axis=1)

    def log_density(self, sample: Array) -> Array:
        constant = special.gammaln(self.alpha.sum()) - special.gammaln(self.alpha).sum()
        return constant + np.log(sample) @ (self.alpha - 1)


class Finite(Distribution):
    """A pmf on the places 0, 1, ..."""

    width, is_discrete = 1, True

    def __init__(self, masses: Array) -> None:
        self.masses = masses

    def quantile(self, uniforms: Array) -> Array:
        cumulative = np.cumsum(self.masses)
        return np.searchsorted(cumulative / cumulative[-1], uniforms[:, 0])

    def log_density(self, sample: Array) -> Array:
        return np.log(self.masses)[sample]


class Independent(Distribution):
    """The parts' draws side by side, as columns."""

    def __init__(self, parts: Sequence[Distribution]) -> None:
        self.parts, self.is_discrete = parts, [part.is_discrete for part in parts]
        widths = [part.width for part in parts]
        self.width = sum(widths) if all(widths) else 0
        self._starts = np.cumsum(widths)[:-1]

    def quantile(self, uniforms: Array) -> Array:
        return self.shared_quantile(uniforms, {})

    def shared_quantile(self, uniforms: Array, memo: dict[Any, Any]) -> Array:
        shares = enumerate(np.split(uniforms, self._starts, axis=1))
        return np.column_stack([self.parts[k].shared_quantile(share, memo.setdefault(k, {})) for k, share in shares])

    def draw(self, uniforms: Array, rng: np.random.Generator) -> Array:
        if self.width:
            return self.quantile(uniforms)
        return np.column_stack([part.draw(stratified(rng, len(uniforms), part.width), rng) for part in self.parts])

    def log_density(self, sample: Array) -> Array:
        total, start = np.zeros(len(sample)), 0
        for part in self.parts:
            count = part.width or part.draw(np.empty((1, 0)), np.random.default_rng(0)).shape[1]
            total += part.log_density(
                sample[:, start] if isinstance(part, Univariate) else sample[:, start : start + count]
            )
            start += count
        return total

    @lazy
    def support(self) -> Array:
        return np.vstack([part.support for part in self.parts])


def stratified(rng: np.random.Generator, count: int, width: int) -> Array:
    """A Latin hypercube: each row is uniform, and each column has one number in each of `count` equal strata."""
    strata = rng.permuted(np.repeat(np.arange(count)[:, None], max(width, 1), axis=1), axis=0)
    return interior((strata + rng.random(strata.shape)) / count)


def interior(uniforms: Array) -> Array:
    """Quantiles are infinite at 0 and 1."""
    return np.clip(uniforms, 2.0**-54, 1 - 2.0**-53)


def is_univariate(item: Any) -> bool:
    return hasattr(item, "ppf") or hasattr(item, "icdf")


def read_distribution(item: Any) -> Distribution:
    """A scipy distribution with all its parameters, or a list of independent ones."""
    if isinstance(item, Distribution):
        return item
    if isinstance(item, list | tuple) and item:
        return Independent(list(map(read_distribution, item)))
    if isinstance(item, type) or not (is_univariate(item) or hasattr(item, "rvs")):
        raise InputError(f"{item!r:.80} is not a distribution; give one like scipy.stats.norm(0, 1).")
    if is_univariate(item):
        return Univariate(item)
    return (
        Normal
        if hasattr(item, "cov_object")
        else Dirichlet
        if type(item).__name__ == "dirichlet_frozen"
        else Multivariate
    )(item)
