"""How the estimator behaves, on plain independent draws as in the theory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from imprecise.display import Block, Reported, Sentence, Table
from imprecise.errors import InputError
from imprecise.inputs import read_list
from imprecise.montecarlo.arguments import Integrand, read_count, read_function, read_seed
from imprecise.montecarlo.distributions import Distribution, interior
from imprecise.montecarlo.evaluation import Function, evaluate, replicate
from imprecise.montecarlo.family import Family, members_of
from imprecise.montecarlo.members import IndexedFamily
from imprecise.montecarlo.protocols import Array, Seed, Vector
from imprecise.support import track


def _members(family: IndexedFamily, vectors: Iterable[Vector]) -> list[Distribution]:
    members = list(map(family.member, vectors))
    if not members or not all(member.width == members[0].width > 0 for member in members):
        raise InputError("A study needs one or more members, with a common quantile transform.")
    return members


def _means(f: Function, member: Distribution, uniforms: Array) -> Array:
    """One mean for each sample along the first axis."""
    draws = member.quantile(interior(uniforms).reshape(-1, member.width))
    return evaluate(f, draws).reshape(uniforms.shape[:2]).mean(axis=1)


def sample_means(f: Integrand, family: Family, parameters: ArrayLike, samples: int = 1000, seed: Seed = None) -> Array:
    """The mean of `f` on one shared sample under each parameter vector: the curve whose minimum is the estimate.

    The same uniform numbers go through the quantile function of each member.

    Parameters
    ----------
    f : function or gamble
        It maps an array of draws, one a row, to a number for each; return booleans for a probability. On a finite model
        it is a gamble.
    family : Family
        The distributions.
    parameters : list or array
        A row for each member, with a number for each range of the family. For one range, a flat list will do.
    samples : int, default 1000
        The number of draws.
    seed : int or numpy.random.Generator, optional
        The same whole number gives the same result. By default it is drawn at random.

    Returns
    -------
    numpy.ndarray
        One mean for each parameter vector.

    Raises
    ------
    InputError
        If a vector has the wrong length, or the members have no common quantile transform.

    References
    ----------
    Decadt, De Cooman and De Bock (2019).

    Examples
    --------
    >>> import scipy.stats
    >>> means = montecarlo.sample_means(lambda x: x, montecarlo.Family(scipy.stats.norm, loc=(0, 1)), [0, 1], seed=1)
    >>> float(round(means[1] - means[0], 9))
    1.0
    """
    indexed = members_of(family)
    function = read_function(f, indexed)
    vectors = np.asarray(parameters, dtype=float)
    if not vectors.size:
        raise InputError("There are no parameters; give at least one vector of them.")
    vectors = vectors.reshape(len(vectors), -1)
    if vectors.shape[1] != len(indexed.parameters.ranges):
        raise InputError(f"Each parameter vector needs {len(indexed.parameters.ranges)} numbers, one for each range.")
    members = _members(indexed, vectors)
    uniforms = np.random.default_rng(read_seed(seed)).random((1, read_count(samples, "samples", 1), members[0].width))
    return np.array([_means(function, member, uniforms)[0] for member in track(members, "Members")])


@dataclass(frozen=True, repr=False)
class BiasStudy(Reported):
    """The estimates of a lower expectation, repeated at several sample sizes. It shows as a table of their means.

    Attributes
    ----------
    sizes : tuple of int
        The sample sizes.
    shared : numpy.ndarray
        The estimates with one sample for all members: a row for each size, and a column for each replication.
    separate : numpy.ndarray
        The same, with a fresh sample for each member.

    See Also
    --------
    bias_study : Makes it.

    Examples
    --------
    >>> import scipy.stats
    >>> study = montecarlo.bias_study(abs, montecarlo.Family(scipy.stats.norm, loc=(-1, 1)), [10, 100], 50, seed=1)
    >>> study.shared.shape
    (2, 50)
    """

    sizes: tuple[int, ...]
    shared: Array
    separate: Array

    def _report(self) -> list[Block]:
        def mean(estimates: Array) -> str:
            return f"{estimates.mean():.4g} ± {estimates.std(ddof=1) / len(estimates) ** 0.5:.1g}"

        rows = [
            [f"{size:,}", mean(a), mean(b)] for size, a, b in zip(self.sizes, self.shared, self.separate, strict=True)
        ]
        title = Sentence(f"The mean of {self.shared.shape[1]:,} Monte Carlo estimates, with its standard error")
        return [title, Table.of(["sample size", "shared sample", "separate samples"], rows)]


def _replications(f: Function, members: Sequence[Distribution], job: tuple[int, int, np.random.SeedSequence]) -> Array:
    size, count, seed = job
    rng, shape = np.random.default_rng(seed), (count, size, members[0].width)
    shared = rng.random(shape)
    return np.min([(_means(f, member, shared), _means(f, member, rng.random(shape))) for member in members], axis=0)


def bias_study(
    f: Integrand,
    family: Family,
    sizes: Iterable[int] = (10, 30, 100, 300, 1000),
    replications: int = 200,
    seed: Seed = None,
    executor: Executor | None = None,
) -> BiasStudy:
    """Repeat the estimate of the lower expectation at each sample size, over a fixed spread of the family's members.

    Each estimate is the least of the members' means, on plain independent draws. On average it is at most the least of
    their expectations, and it does not fall as the sample grows. The study compares one sample for all members with a
    separate sample for each.

    Parameters
    ----------
    f : function or gamble
        It maps an array of draws, one a row, to a number for each; return booleans for a probability. On a finite model
        it is a gamble.
    family : Family
        The distributions.
    sizes : list of int, default (10, 30, 100, 300, 1000)
        The sample sizes.
    replications : int, default 200
        The number of estimates at each size, which is at least 2.
    seed : int or numpy.random.Generator, optional
        The same whole number gives the same result. By default it is drawn at random.
    executor : concurrent.futures.Executor, optional
        The replications run on it, with the same result. A process pool needs a function that pickles.

    Returns
    -------
    BiasStudy
        All the estimates, as `shared` and `separate`.

    Raises
    ------
    InputError
        If there are no sizes, or the members have no common quantile transform.

    References
    ----------
    Decadt, De Cooman and De Bock (2019).

    Examples
    --------
    >>> import scipy.stats
    >>> family = montecarlo.Family(scipy.stats.norm, loc=(-7, 7), scale=2)
    >>> study = montecarlo.bias_study(lambda x: abs(x) >= 2, family, sizes=[10], seed=1)
    >>> bool(study.separate.mean() < study.shared.mean() < 0.3173)
    True
    """
    indexed = members_of(family)
    function = read_function(f, indexed)
    root = read_seed(seed)
    count = read_count(replications, "replications", 2)
    read = tuple(read_count(size, "A sample size", 1) for size in read_list(sizes, "sample sizes"))
    if not read:
        raise InputError("There are no sample sizes; give at least one.")
    jobs = []
    for size in read:
        step = max(1, 50_000 // size)
        jobs += [(size, min(step, count - start), *root.spawn(1)) for start in range(0, count, step)]
    task = partial(_replications, function, _members(indexed, indexed.parameters.design))
    shared, separate = np.hstack(replicate(task, jobs, executor, "Replications")).reshape(2, len(read), count)
    return BiasStudy(read, shared, separate)
