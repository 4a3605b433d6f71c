"""Ways to pool several opinions into one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, overload

from imprecise.arithmetic import NumberLike, Numbers, precision_of, read_masses, surds
from imprecise.core import Pmf, pmf_from_point, read_consistent
from imprecise.credal import Averaged, CredalSet, LabelledName, Opinions, Pool, as_pmf, read_opinions
from imprecise.errors import ConflictError, InputError
from imprecise.geometry.linear import coprime, integers, product
from imprecise.inputs import is_series, read_list, read_pairs
from imprecise.learning.radical import RadicalPmf, normalised
from imprecise.spaces import row_of, stack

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

    Its members are all mixtures of members of the opinions, so its lower prevision is the least of theirs.

    Parameters
    ----------
    *opinions : PolytopeModel
        Pmfs, credal sets or other models on one space: one by one, as one list, or as one dict by name.

    Returns
    -------
    CredalSet

    Raises
    ------
    InputError
        If there is no opinion, or the spaces differ.
    SureLossError
        If an opinion incurs a loss.

    See Also
    --------
    linear_pool : One mixture, with fixed weights.

    References
    ----------
    Stewart and Ojea Quintana (2018).

    Examples
    --------
    >>> X = Space(["a", "b"])
    >>> pool(X.pmf([0.2, 0.8]), X.pmf([0.5, 0.5]), X.pmf([0.3, 0.7])).vertices
    ((1/5, 4/5), (1/2, 1/2))
    """
    return CredalSet(Pool(list(read_opinions(opinions, read_consistent).values())))


@overload
def linear_pool(  # type: ignore[overload-overlap]
    *opinions: Pmf | Iterable[Pmf], weights: Weights | None = None, normalise: bool = False
) -> Pmf: ...


@overload
def linear_pool(*opinions: Opinions, weights: Weights | None = None, normalise: bool = False) -> CredalSet: ...


def linear_pool(*opinions: Opinions, weights: Weights | None = None, normalise: bool = False) -> Pmf | CredalSet:
    """Linear pooling: the weighted average of the opinions, w1 p1 + ... + wn pn.

    For imprecise opinions it is the set of all such averages, with one member from each.

    Parameters
    ----------
    *opinions : PolytopeModel
        Pmfs, credal sets or other models on one space: one by one, as one list, or as one dict by name.
    weights : list or dict, optional
        A non-negative weight for each opinion; they are equal by default. A dict needs the opinions as a dict with the
        same keys.
    normalise : bool
        Divide the weights by their total.

    Returns
    -------
    Pmf or CredalSet
        It is a `Pmf` if every opinion is one.

    Raises
    ------
    InputError
        If there is no opinion, the spaces differ, or the weights do not match the opinions or do not total 1.
    SureLossError
        If an opinion incurs a loss.

    See Also
    --------
    pool : Keeps the averages for all weights.
    geometric_pool : Multiplies the opinions.

    References
    ----------
    Stewart and Ojea Quintana (2018).

    Examples
    --------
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
    """Geometric pooling: the normalised weighted geometric mean of pmfs.

    An outcome's probability is proportional to the product p1(x)^w1 ... pn(x)^wn.

    Parameters
    ----------
    *opinions : Pmf
        Pmfs on one space: one by one, as one list, or as one dict by name.
    weights : list or dict, optional
        A non-negative weight for each opinion; they are equal by default. A dict needs the opinions as a dict with the
        same keys.
    normalise : bool
        Divide the weights by their total.

    Returns
    -------
    Pmf or RadicalPmf
        It is a `Pmf` if it is rational.

    Raises
    ------
    InputError
        If an opinion is imprecise, the spaces differ, or the weights do not match the opinions or do not total 1.
    ConflictError
        If each outcome has probability zero for some opinion with a positive weight.

    See Also
    --------
    linear_pool : Averages the opinions, which may be imprecise.
    pool : Keeps every opinion.

    Examples
    --------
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
