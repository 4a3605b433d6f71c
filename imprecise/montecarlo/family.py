"""Families of distributions."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from imprecise.arithmetic import exact
from imprecise.core import Model, read_consistent
from imprecise.credal import CredalSet
from imprecise.display import markup
from imprecise.errors import InputError, TooLargeError
from imprecise.montecarlo.distributions import (
    Array,
    Distribution,
    Finite,
    Independent,
    Univariate,
    is_univariate,
    read_distribution,
)
from imprecise.montecarlo.parameters import ALL_MEMBERS, Parameters, Range, read_constraints, read_range

Vector = Sequence[float]


class Family:
    """A set of distributions, in one of four forms.

    - A `scipy.stats` distribution with its parameters by name: a pair is a range, and a `range` one of whole numbers.
    - A function from a parameter vector to a distribution, with a pair of `bounds` for each coordinate.
    - A list of distributions.
    - Any finite model of this package.

    `constraints` on the vector of ranges are functions that must not be negative, or those of `scipy.optimize`.

    >>> import scipy.stats
    >>> montecarlo.Family(scipy.stats.norm, loc=(-7, 7), scale=2)
    Family with parameters in [-7, 7]
    >>> montecarlo.Family(lambda t: scipy.stats.beta(*t), bounds=[(1, 4), (1, 4)], constraints=lambda t: 5 - sum(t))
    Family with parameters in [1, 4] x [1, 4], under 1 constraint
    """

    model: CredalSet | None = None
    _describe: Callable[[Vector], Any]
    _build: Callable[[Any], Any]

    def __init__(self, source: Any, /, bounds: Any = None, constraints: Any = (), **arguments: Any) -> None:
        is_scipy = is_univariate(source) or hasattr(source, "rvs")
        takes_bounds = callable(source) and not is_scipy
        if (bounds is not None) != takes_bounds or (arguments and not (is_scipy and callable(source))):
            raise InputError(
                "Give a scipy distribution with its parameters by name, a function with bounds=, or a list."
            )
        if is_scipy and callable(source):
            ranges: list[Range] = []
            template = {name: _mark(value, name, ranges, is_univariate(source)) for name, value in arguments.items()}
            self._describe, self._build = partial(_fill_all, template), partial(_from_arguments, source)
        elif takes_bounds:
            pairs = zip(bounds.lb, bounds.ub, strict=True) if hasattr(bounds, "lb") else bounds
            ranges = [read_range(pair, f"parameter {k}") for k, pair in enumerate(pairs)]
            self._describe, self._build = np.array, source
        else:
            ranges = [self._listed([source] if is_scipy else source)]
        self._start(Parameters(ranges, read_constraints(constraints)))

    def _listed(self, source: Any) -> Range:
        if isinstance(source, Model):
            read_consistent(source)
            self.model = CredalSet.of(source)
            members: Any = self.model.vertices
            self._describe, self._build = partial(_pick, members), _from_pmf
        elif isinstance(source, list | tuple) and source:
            members = list(map(read_distribution, source))
            self._describe, self._build = partial(_pick, range(len(members))), members.__getitem__
        else:
            raise InputError(f"{source!r:.80} is no family; give a scipy distribution, a function, a list or a model.")
        if len(members) > ALL_MEMBERS:
            raise TooLargeError(f"A listed family has at most {ALL_MEMBERS:,} members; a model's lower() is exact.")
        return Range(0, len(members) - 1, True)

    def _start(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._design_members: dict[Vector, Distribution | None] = dict.fromkeys(parameters.design[:1024])
        for vector in parameters.design[:16]:
            self._member(vector)

    @classmethod
    def independent(cls, *families: Any) -> "Family":
        """Independent inputs, one from each family or fixed distribution. A sample has them as its columns.

        >>> import scipy.stats
        >>> montecarlo.Family.independent(montecarlo.Family(scipy.stats.norm, loc=(0, 1)), scipy.stats.expon())
        Family with parameters in [0, 1] x [0, 0]
        """
        parts = [family if isinstance(family, Family) else Family(family) for family in families]
        if not parts or any(part.model for part in parts):
            raise InputError("Give one or more families of scipy distributions; finite models have strong_product.")
        ends = np.cumsum([0, *(len(part._parameters.ranges) for part in parts)]).tolist()
        shares = [(part, slice(*ends[k : k + 2])) for k, part in enumerate(parts)]
        joint = cls.__new__(cls)
        joint._describe, joint._build = partial(_describe_each, shares), partial(_build_each, parts)
        margins = [partial(_on_share, margin, share) for part, share in shares for margin in part._parameters.margins]
        joint._start(Parameters([each for part in parts for each in part._parameters.ranges], margins))
        return joint

    def _member(self, vector: Vector) -> Distribution:
        vector = tuple(vector)
        if known := self._design_members.get(vector):
            return known
        parameters = self._describe(vector)
        try:
            member = read_distribution(self._build(parameters))
            if np.isnan(member.support).any():
                raise ValueError("they lie outside its domain")
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            cure = "Check their names and ranges; for whole numbers write range(low, high + 1)."
            raise InputError(f"The distribution rejects the parameters {parameters}: {error}. {cure}") from error
        if vector in self._design_members:
            self._design_members[vector] = member
        return member

    def __repr__(self) -> str:
        box = " x ".join(f"[{low:g}, {high:g}]" for low, high, _ in self._parameters.ranges) or "no range"
        margins = self._parameters.margins
        return f"Family with parameters in {box}" + f", under {markup.count(len(margins), 'constraint')}" * bool(
            margins
        )


def _mark(value: Any, name: str, ranges: list[Range], univariate: bool, nested: bool = False) -> Any:
    """An argument with each range in it moved to `ranges`, and replaced by the slice that finds it there."""
    is_pair = isinstance(value, tuple) and len(value) == 2 and not any(isinstance(x, tuple | list) for x in value)
    if is_pair and not univariate and not nested:
        raise InputError(
            f"{name}={value} could be a vector or a range; write {list(value)}, or [{value}] in a list of ranges."
        )
    if is_pair or isinstance(value, range) or (univariate and isinstance(value, tuple | list | np.ndarray)):
        ranges.append(read_range(value, name))
        return slice(len(ranges) - 1, None, ranges[-1].is_whole)
    if isinstance(value, tuple | list):
        return [_mark(item, name, ranges, univariate, nested=True) for item in value]
    return float(exact(value)) if isinstance(value, str | Fraction) else value


def _fill(template: Any, vector: Vector) -> Any:
    if isinstance(template, slice):
        return (int if template.step else float)(vector[template.start])
    return [_fill(item, vector) for item in template] if isinstance(template, list) else template


def _fill_all(template: dict[str, Any], vector: Vector) -> dict[str, Any]:
    return {name: _fill(value, vector) for name, value in template.items()}


def _from_arguments(source: Any, arguments: dict[str, Any]) -> Any:
    return Univariate(source, **arguments) if hasattr(source, "ppf") else source(**arguments)


def _from_pmf(pmf: Any) -> Finite:
    return Finite(np.array(pmf, dtype=float))


def _pick(members: Sequence[Any], vector: Vector) -> Any:
    return members[int(vector[0])]


def _describe_each(shares: Sequence[tuple[Family, slice]], vector: Vector) -> tuple[Any, ...]:
    return tuple(part._describe(vector[share]) for part, share in shares)


def _build_each(parts: Sequence[Family], described: Sequence[Any]) -> Independent:
    return Independent([read_distribution(part._build(each)) for part, each in zip(parts, described, strict=True)])


def _on_share(margin: Callable[[Array], Array], share: slice, vector: Array) -> Array:
    return margin(vector[share])
