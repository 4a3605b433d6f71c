"""One view of scipy's distributions: how to draw from one, its density, and its quantile transform."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from scipy import special, stats

from imprecise.errors import InputError
from imprecise.montecarlo.evaluation import where_defined
from imprecise.montecarlo.protocols import Array, Frozen, ScipyUnivariate
from imprecise.montecarlo.summation import summed_quantile
from imprecise.support import lazy

TINY = 1e-300
FAILURES = (ArithmeticError, RuntimeError, ValueError)  # of scipy's numerical methods, far out in a tail

__all__ = ["Array", "Distribution", "Finite", "Independent", "Univariate", "read_distribution", "stats"]


@dataclass
class QuantileMemo:
    """Quantiles of fixed uniform numbers, which members that differ only in location and scale can share."""

    key: object = None  # the distribution and the shape parameters that `standard` belongs to
    standard: Array = field(default_factory=lambda: np.empty(0))
    parts: dict[int, "QuantileMemo"] = field(default_factory=dict)  # one for each independent input


class Distribution:
    """A sample has one row for each draw."""

    width = 0  # the uniform numbers that the quantile transform takes for one draw; zero if there is none
    discrete: tuple[bool, ...] = (False,)  # for each of those numbers, or for the whole draw if there are none

    def quantile(self, uniforms: Array) -> Array:
        raise NotImplementedError

    def shared_quantile(self, uniforms: Array, memo: QuantileMemo) -> Array:
        """`quantile`, reusing what other members left in `memo` for the same uniforms."""
        return self.quantile(uniforms)

    def draw(self, uniforms: Array, rng: np.random.Generator) -> Array:
        """One draw for each row of uniforms, which a distribution with no quantile transform only counts."""
        return self.quantile(uniforms[:, : self.width])

    def univariates(self) -> list["Distribution"]:
        """The inputs that take their density and quantiles from one of scipy's univariate distributions."""
        return []

    def has_the_kind_of(self, other: "Distribution") -> bool:
        """Whether the same inputs are discrete, so that the ratio of the densities means something."""
        return self.discrete == other.discrete or len({*self.discrete, *other.discrete}) == 1

    def log_density(self, sample: Array) -> Array:
        raise NotImplementedError

    @lazy
    def shape(self) -> tuple[int, ...]:
        """The shape of one draw."""
        return ()

    @lazy
    def support(self) -> Array:
        """The least and greatest value of each coordinate, as far as they are known."""
        return np.empty((0, 2))


def _method(distribution: object, *names: str) -> Callable[..., Array]:
    """The first of the named methods that the distribution has."""
    return getattr(distribution, next(name for name in names if hasattr(distribution, name)))


class Univariate(Distribution):
    """Arguments are kept apart from the distribution, since freezing one takes longer than most uses of it."""

    width = 1

    def __init__(self, distribution: ScipyUnivariate, **arguments: float) -> None:
        self.distribution, self.arguments = distribution, arguments
        self.generic = getattr(distribution, "dist", distribution)
        bases = {base.__name__ for base in type(self.generic).__mro__}
        self.discrete = (bool(bases & {"rv_discrete", "DiscreteDistribution"}),)

    def quantile(self, uniforms: Array) -> Array:
        return self._inside(self._raw_quantile(uniforms[:, 0], self.arguments))

    def _raw_quantile(self, levels: Array, arguments: dict[str, float]) -> Array:
        low, high = self.support[0]
        # `_ppf` is the hook by which a subclass of `rv_discrete` supplies a formula.
        has_formula = getattr(type(self.generic), "_ppf", None) is not stats.rv_discrete._ppf
        if self.discrete[0] and not has_formula and -np.inf < low < high == np.inf:
            first = low - self.arguments.get("loc", 0) + arguments.get("loc", 0)
            summed = summed_quantile(partial(_method(self.distribution, "pmf"), **arguments), first, levels)
            if summed is not None:
                return summed
        return where_defined(partial(_method(self.distribution, "ppf", "icdf"), **arguments), levels, FAILURES)

    def _inside(self, draws: Array) -> Array:
        """A far quantile can round to an end of the support, where a logarithm or the density is infinite."""
        low, high = self.support[0].tolist()
        if self.discrete[0] or (low == -math.inf and high == math.inf):
            return draws
        if math.isfinite(low):
            low += max(4 * math.ulp(low), TINY)
        if math.isfinite(high):
            high -= max(4 * math.ulp(high), TINY)
        return np.clip(draws, low, high)

    def shared_quantile(self, uniforms: Array, memo: QuantileMemo) -> Array:
        shapes = {name: value for name, value in self.arguments.items() if name not in ("loc", "scale")}
        if memo.key != (self.distribution, shapes):
            memo.standard = self._raw_quantile(uniforms[:, 0], shapes)
            memo.key = (self.distribution, shapes)
        return self._inside(memo.standard * self.arguments.get("scale", 1) + self.arguments.get("loc", 0))

    def log_density(self, sample: Array) -> Array:
        if self._is_plain_normal():
            scale = self.arguments.get("scale", 1)
            scores = (sample - self.arguments.get("loc", 0)) / scale
            return -0.5 * scores * scores - math.log(scale * math.sqrt(2 * math.pi))
        log_density = _method(self.distribution, "logpmf" if self.discrete[0] else "logpdf")
        return where_defined(partial(log_density, **self.arguments), sample, FAILURES)

    def _is_plain_normal(self) -> bool:
        """The commonest family, for which scipy's checks of the arguments cost more than the formulas."""
        if self.distribution is not stats.norm or not self.arguments.keys() <= {"loc", "scale"}:
            return False
        are_finite = all(isinstance(value, int | float) and math.isfinite(value) for value in self.arguments.values())
        return are_finite and self.arguments.get("scale", 1) > 0

    def univariates(self) -> list[Distribution]:
        return [self]

    @lazy
    def support(self) -> Array:
        if self._is_plain_normal():
            return np.array([[-np.inf, np.inf]])
        ends = np.array([self.distribution.support(**self.arguments)], dtype=float)
        if ends.shape != (1, 2):
            raise InputError(
                "A univariate distribution has array parameters; use Family.independent for several inputs."
            )
        return ends


class Multivariate(Distribution):
    """A multivariate distribution that scipy draws from. Subclasses add a quantile transform of some `width`."""

    def __init__(self, frozen: Frozen, width: int = 0) -> None:
        self.frozen, self.width, self.discrete = frozen, width, (hasattr(frozen, "logpmf"),) * max(width, 1)

    def draw(self, uniforms: Array, rng: np.random.Generator) -> Array:
        if self.width:
            return super().draw(uniforms, rng)
        # scipy drops the first axis of a single draw.
        return np.asarray(self.frozen.rvs(size=len(uniforms) + 2, random_state=rng))[: len(uniforms)]

    def log_density(self, sample: Array) -> Array:
        if not hasattr(self.frozen, "logpdf") and not self.discrete[0]:
            return np.full(len(sample), np.nan)
        # scipy's matrix distributions want the draws along the last axis.
        ordered = np.moveaxis(sample, 0, -1) if hasattr(self.frozen, "C") else sample
        return np.atleast_1d(_method(self.frozen, "logpmf", "logpdf")(ordered))

    @lazy
    def shape(self) -> tuple[int, ...]:
        return self.draw(np.full((1, self.width), 0.5), np.random.default_rng(0)).shape[1:]


class Normal(Multivariate):
    def __init__(self, frozen: Frozen, mean: Array, covariance: Array) -> None:
        super().__init__(frozen, len(mean))
        self.mean, self.covariance = mean, covariance

    def quantile(self, uniforms: Array) -> Array:
        return self.mean + special.ndtri(uniforms) @ _root(self.covariance)


class Student(Multivariate):
    """A normal vector over the root of a chi-square variable, which takes the last uniform number."""

    def __init__(self, frozen: Frozen, location: Array, scatter: Array, df: float) -> None:
        super().__init__(frozen, len(location) + 1)
        self.location, self.scatter, self.df = location, scatter, df

    def quantile(self, uniforms: Array) -> Array:
        normal = special.ndtri(uniforms[:, :-1]) @ _root(self.scatter)
        chi_square = np.maximum(2 * special.gammaincinv(self.df / 2, uniforms[:, -1:]), TINY)
        draws = self.location + normal * np.sqrt(self.df / chi_square)
        return draws[:, 0] if len(self.location) == 1 else draws


def _root(covariance: Array) -> Array:
    """The symmetric root, which changes smoothly with the covariance, as a shared sample needs."""
    variances, axes = np.linalg.eigh(covariance)
    return axes * np.sqrt(np.maximum(variances, 0)) @ axes.T


class Dirichlet(Multivariate):
    def __init__(self, frozen: Frozen, alpha: Array) -> None:
        super().__init__(frozen, len(alpha))
        self.alpha = alpha

    def quantile(self, uniforms: Array) -> Array:
        # A gamma variable with a small shape underflows, so it is taken in logarithms where it is tiny.
        with np.errstate(divide="ignore"):
            logs = np.log(special.gammaincinv(self.alpha, uniforms))
        tiny = (np.log(uniforms) + special.gammaln(self.alpha + 1)) / self.alpha
        return np.clip(special.softmax(np.where(logs < -100, tiny, logs), axis=1), TINY, 1 - 2.0**-53)

    def log_density(self, sample: Array) -> Array:
        constant = special.gammaln(self.alpha.sum()) - special.gammaln(self.alpha).sum()
        return constant + np.log(sample) @ (self.alpha - 1)


class Finite(Distribution):
    """A pmf on the places 0, 1, ..."""

    width, discrete = 1, (True,)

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
        self.parts, self.discrete = parts, tuple(flag for part in parts for flag in part.discrete)
        widths = [part.width for part in parts]
        self.width = sum(widths) if all(widths) else 0
        self._starts = np.cumsum(widths)[:-1]

    def quantile(self, uniforms: Array) -> Array:
        return self.shared_quantile(uniforms, QuantileMemo())

    def shared_quantile(self, uniforms: Array, memo: QuantileMemo) -> Array:
        columns = []
        for k, share in enumerate(np.split(uniforms, self._starts, axis=1)):
            columns.append(self.parts[k].shared_quantile(share, memo.parts.setdefault(k, QuantileMemo())))
        return np.column_stack(columns)

    def draw(self, uniforms: Array, rng: np.random.Generator) -> Array:
        if self.width:
            return super().draw(uniforms, rng)
        return np.column_stack([part.draw(stratified(rng, len(uniforms), part.width), rng) for part in self.parts])

    def log_density(self, sample: Array) -> Array:
        total, start = np.zeros(len(sample)), 0
        for part in self.parts:
            count = math.prod(part.shape)
            total += part.log_density(sample[:, start : start + count].reshape(len(sample), *part.shape))
            start += count
        return total

    def univariates(self) -> list[Distribution]:
        return [each for part in self.parts for each in part.univariates()]

    @lazy
    def shape(self) -> tuple[int, ...]:
        return (sum(math.prod(part.shape) for part in self.parts),)

    @lazy
    def support(self) -> Array:
        return np.vstack([part.support for part in self.parts])


def stratified(rng: np.random.Generator, count: int, width: int) -> Array:
    """A Latin hypercube: each row is uniform, and each column has one number in each of `count` equal strata."""
    return interior(stats.qmc.LatinHypercube(max(width, 1), rng=rng).random(count))


def interior(uniforms: Array) -> Array:
    """Quantiles are infinite at 0 and 1."""
    return np.clip(uniforms, 2.0**-54, 1 - 2.0**-53)


def is_univariate(item: object) -> bool:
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
    if hasattr(item, "cov_object"):
        return Normal(item, item.mean, item.cov)
    if type(item).__name__ == "dirichlet_frozen":
        return Dirichlet(item, item.alpha)
    if type(item).__name__ == "multivariate_t_frozen":
        return Student(item, item.loc, item.shape, item.df)
    return Multivariate(item)
