"""Ways to pool several opinions into one."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from imprecise.basics.gamble import Gamble
from imprecise.basics.model import Model, read_model
from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import same_space
from imprecise.basics.tables import is_series, read_list, read_pairs
from imprecise.credal.credal_set import CredalSet, as_pmf
from imprecise.credal.radical import RadicalPmf, normalised
from imprecise.errors import ConflictError, InputError
from imprecise.geometry import surds
from imprecise.geometry.derived import union
from imprecise.geometry.described import Hull
from imprecise.geometry.mixture import Mixture, mixture
from imprecise.geometry.rows import integers
from imprecise.precision import Precision
from imprecise.vectors import Numbers, read_masses


class _Key(str):
    """A name that comes from the user's label, and not from counting."""


def read_opinions(opinions: Any, noun: str = "Opinion", also: tuple[type, ...] = ()) -> dict[str, Any]:
    """Opinions on one space, by the names that errors use. One list or dict of them is unpacked."""
    if (
        len(opinions) == 1
        and not isinstance(opinions[0], Model | Gamble | RadicalPmf)
        and isinstance(opinions[0], Iterable)
    ):
        opinions = opinions[0]
        if isinstance(opinions, set | frozenset):
            raise InputError(f"A set has no order, and merges equal {noun.lower()}s; give a list.")
    by_name: dict[str, Any]
    if isinstance(opinions, Mapping) or is_series(opinions):
        by_name = {_Key(f"{noun} {key!r}"): opinion for key, opinion in read_pairs(opinions)}
    else:
        by_name = {f"{noun} {number}": opinion for number, opinion in enumerate(opinions, 1)}
    if not by_name:
        raise InputError(f"No {noun.lower()} is given; give at least one.")
    for name, opinion in by_name.items():
        read = opinion if isinstance(opinion, also) else read_model(opinion, name)
        same_space(next(iter(by_name.values())).space, read, name)
    return by_name


def _precision(opinions: Mapping[str, Model]) -> Precision:
    return max({opinion._precision for opinion in opinions.values()})


def pool(*opinions: Model | Iterable[Model]) -> CredalSet:
    """Convex pooling: the smallest credal set that holds every opinion.

    >>> X = Space(["a", "b"])
    >>> pool(X.pmf([0.2, 0.8]), X.pmf([0.5, 0.5]), X.pmf([0.3, 0.7])).vertices
    ((1/5, 4/5), (1/2, 1/2))
    """
    by_name = read_opinions(opinions)
    parts = [opinion._members(name) for name, opinion in by_name.items()]
    return CredalSet(next(iter(by_name.values())).space, union(parts), None, _precision(by_name))


def read_weights(weights: Any, names: list[str], normalise: bool) -> Numbers:
    """One weight for each named opinion, up to scale. Labelled weights are matched by label."""
    if weights is None:
        return Numbers([1] * len(names), len(names))
    if isinstance(weights, Mapping) or is_series(weights):
        by_name = {f"Opinion {key!r}": weight for key, weight in read_pairs(weights)}
        if by_name.keys() != set(names) or not all(isinstance(name, _Key) for name in names):
            raise InputError("Labelled weights need the opinions as a dict with the same keys; or list the weights.")
        weights = [by_name[name] for name in names]
    listed = read_list(weights, "weights", ordered=True)
    if len(listed) != len(names):
        raise InputError(f"Got {len(listed)} weights for {len(names)} opinions; give one for each.")
    return read_masses(listed, lambda place: f"The weight of {names[place]}", "weights", normalise)


def linear_pool(*opinions: Model | Iterable[Model], weights: Any = None, normalise: bool = False) -> Any:
    """The weighted average, with equal weights by default: a `Pmf` for pmfs, and otherwise a `CredalSet`.

    With `normalise`, the weights are divided by their total.

    >>> X = Space(["a", "b"])
    >>> linear_pool(X.pmf([1, 0]), X.pmf([0.5, 0.5]), weights=[1/3, 2/3])
    (2/3, 1/3)
    """
    by_name = read_opinions(opinions)
    space, shares = next(iter(by_name.values())).space, read_weights(weights, list(by_name), normalise)
    fixed, parts = Hull(integers([shares.row])), [opinion._members(name) for name, opinion in by_name.items()]
    precision = max(_precision(by_name), shares.precision)
    if all(isinstance(opinion, Pmf) for opinion in by_name.values()):
        return space._pmf(Mixture(fixed, parts).extreme([0] * len(space)), precision)
    return CredalSet(space, mixture(fixed, parts), None, precision)


def geometric_pool(
    *opinions: Model | Iterable[Model], weights: Any = None, normalise: bool = False
) -> Pmf | RadicalPmf:
    """The normalised weighted geometric mean of pmfs: a `Pmf` if it is rational, and otherwise a `RadicalPmf`.

    >>> X = Space(["a", "b"])
    >>> geometric_pool(X.pmf([0.5, 0.5]), X.pmf([0.8, 0.2])), geometric_pool(X.pmf([0.5, 0.5]), X.pmf([2/3, 1/3]))
    ((2/3, 1/3), (sqrt(2)/(1 + sqrt(2)), 1/(1 + sqrt(2))))
    """
    by_name = read_opinions(opinions)
    space, shares, points = next(iter(by_name.values())).space, read_weights(weights, list(by_name), normalise), []
    for name, opinion in by_name.items():
        opinion._members(name)
        if (pmf := as_pmf(opinion)) is None:
            raise InputError(f"{name} is imprecise, and geometric pooling takes pmfs; use pool or linear_pool.")
        points.append(pmf._row)
    exponents = [Fraction(share, shares.scale) for share in shares.row]
    masses = [surds.product(zip(column, exponents, strict=True)) for column in zip(*points, strict=True)]
    if not any(masses):
        raise ConflictError("Each outcome has probability zero for some opinion, so the geometric pool is undefined.")
    return normalised(space, masses, max(_precision(by_name), shares.precision))
