"""Ways to pool several opinions into one."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, overload

from imprecise.arithmetic import NumberLike, Numbers, precision_of, read_masses, surds
from imprecise.core import Pmf, pmf_from_point, read_consistent
from imprecise.credal import Averaged, CredalSet, LabelledName, Opinions, Pooled, as_pmf, read_opinions
from imprecise.errors import ConflictError, InputError
from imprecise.geometry.linear import coprime, integers, product
from imprecise.learning.radical import RadicalPmf, normalised
from imprecise.spaces import is_series, read_list, read_pairs, row_of, stack

Weights = Iterable[NumberLike] | Mapping[Any, NumberLike]


def read_weights(weights: Weights | None, names: Sequence[str], normalise: bool) -> Numbers:
    """One weight for each named opinion. Labelled weights are matched by label."""
    if weights is None:
        return Numbers([1] * len(names), len(names))
    if isinstance(weights, Mapping) or is_series(weights):
        by_name = {f"Opinion {key!r}": weight for key, weight in read_pairs(weights)}
        if by_name.keys() != set(names) or not all(isinstance(name, LabelledName) for name in names):
            raise InputError("Labelled weights need the opinions as a dict with the same keys; or list the weights.")
        weights = [by_name[name] for name in names]
    listed = read_list(weights, "weights", ordered=True)
    if len(listed) != len(names):
        raise InputError(f"Got {len(listed)} weights for {len(names)} opinions; give one for each.")
    return read_masses(listed, lambda place: f"The weight of {names[place]}", "weights", normalise)


def pool(*opinions: Opinions) -> CredalSet:
    """Convex pooling: the smallest credal set that holds every opinion.

    >>> X = Space(["a", "b"])
    >>> pool(X.pmf([0.2, 0.8]), X.pmf([0.5, 0.5]), X.pmf([0.3, 0.7])).vertices
    ((1/5, 4/5), (1/2, 1/2))
    """
    return CredalSet(Pooled(list(read_opinions(opinions, read_consistent).values())))


@overload
def linear_pool(  # type: ignore[overload-overlap]
    *opinions: Pmf | Iterable[Pmf], weights: Weights | None = None, normalise: bool = False
) -> Pmf: ...


@overload
def linear_pool(*opinions: Opinions, weights: Weights | None = None, normalise: bool = False) -> CredalSet: ...


def linear_pool(*opinions: Opinions, weights: Weights | None = None, normalise: bool = False) -> Pmf | CredalSet:
    """The weighted average, with equal weights by default: a `Pmf` for pmfs, and otherwise a `CredalSet`.

    With `normalise`, the weights are divided by their total.

    >>> X = Space(["a", "b"])
    >>> linear_pool(X.pmf([1, 0]), X.pmf([0.5, 0.5]), weights=[1/3, 2/3])
    (2/3, 1/3)
    """
    by_name = read_opinions(opinions, read_consistent)
    models, shares = list(by_name.values()), read_weights(weights, list(by_name), normalise)
    pmfs = [model for model in models if isinstance(model, Pmf)]
    if len(pmfs) < len(models):
        return CredalSet(Averaged(models, shares.row, shares.precision))
    rows, _ = stack(pmfs[0].space, pmfs)
    point = coprime(product(integers(shares.row), rows).tolist())
    return pmf_from_point(pmfs[0].space, point, max(shares.precision, precision_of(*pmfs)))


def geometric_pool(*opinions: Opinions, weights: Weights | None = None, normalise: bool = False) -> Pmf | RadicalPmf:
    """The normalised weighted geometric mean of pmfs: a `Pmf` if it is rational, and otherwise a `RadicalPmf`.

    >>> X = Space(["a", "b"])
    >>> geometric_pool(X.pmf([0.5, 0.5]), X.pmf([0.8, 0.2])), geometric_pool(X.pmf([0.5, 0.5]), X.pmf([2/3, 1/3]))
    ((2/3, 1/3), (sqrt(2)/(1 + sqrt(2)), 1/(1 + sqrt(2))))
    """
    by_name = read_opinions(opinions, read_consistent)
    shares, pmfs = read_weights(weights, list(by_name), normalise), []
    for name, opinion in by_name.items():
        pmf = as_pmf(opinion)
        if pmf is None:
            raise InputError(f"{name} is imprecise, and geometric pooling takes pmfs; use pool or linear_pool.")
        pmfs.append(pmf)
    exponents = [Fraction(share, shares.scale) for share in shares.row]
    columns = zip(*map(row_of, pmfs), strict=True)
    masses = [surds.product(zip(column, exponents, strict=True)) for column in columns]
    if not any(masses):
        raise ConflictError("Each outcome has probability zero for some opinion, so the geometric pool is undefined.")
    return normalised(pmfs[0].space, masses, max(shares.precision, precision_of(*pmfs)))
