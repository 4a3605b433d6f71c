"""Families of distributions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from imprecise.core import Model, read_consistent
from imprecise.credal import CredalSet
from imprecise.display import markup
from imprecise.errors import InputError, TooLargeError
from imprecise.montecarlo.distributions import Finite, is_univariate, read_distribution
from imprecise.montecarlo.members import ByArguments, ByFunction, ByInputs, ByList, IndexedFamily, Parametrisation
from imprecise.montecarlo.parameters import ALL_MEMBERS, Margin, Parameters, Range, read_constraints, read_range
from imprecise.montecarlo.protocols import Array, Bounded, Constraint, Number
from imprecise.montecarlo.templates import Template


class Family:
    """A set of distributions, over which a lower or upper expectation is estimated.

    Parameters
    ----------
    source : scipy.stats distribution, function, list or Model
        It has one of four forms.

        - A `scipy.stats` distribution, with its parameters by name.
        - A function from a parameter vector to a distribution, with `bounds`.
        - A list of distributions.
        - Any finite model of this package. Its vertices are the members.

    bounds : list of pairs, or scipy.optimize.Bounds, optional
        For a function, the least and the greatest value of each coordinate of its vector.
    constraints : function, constraint of scipy.optimize, or list of these, optional
        They narrow the vector of ranges. A function of that vector must not be negative.
    **arguments
        The parameters of a `scipy.stats` distribution. A number is fixed, a pair is a range, and a `range` is one of
        whole numbers. A vector may hold ranges, as in `mean=[(0, 1), 3]`.

    Raises
    ------
    InputError
        If the arguments fit none of the forms, or a range is empty or infinite.
    SureLossError
        If a finite model is inconsistent.
    TooLargeError
        If a list has over 20,000 members, or a model over 20,000 vertices.

    See Also
    --------
    lower_expectation, upper_expectation : These estimate bounds over it.

    References
    ----------
    Decadt, De Cooman and De Bock (2019).

    Examples
    --------
    >>> import scipy.stats
    >>> montecarlo.Family(scipy.stats.norm, loc=(-7, 7), scale=2)
    Family with parameters in [-7, 7]
    >>> montecarlo.Family(lambda t: scipy.stats.beta(*t), bounds=[(1, 4), (1, 4)], constraints=lambda t: 5 - sum(t))
    Family with parameters in [1, 4] x [1, 4], under 1 constraint
    """

    model: CredalSet | None = None

    def __init__(
        self,
        source: object,
        /,
        bounds: Iterable[Iterable[Number]] | Bounded | None = None,
        constraints: Constraint | Sequence[Constraint] = (),
        **arguments: object,
    ) -> None:
        is_scipy = is_univariate(source) or hasattr(source, "rvs")
        takes_bounds = callable(source) and not is_scipy
        if (bounds is not None) != takes_bounds or (arguments and not (is_scipy and callable(source))):
            raise InputError(
                "Give a scipy distribution with its parameters by name, a function with bounds=, or a list."
            )
        form: Parametrisation
        if callable(source) and bounds is not None:
            pairs = bounds if isinstance(bounds, Iterable) else zip(bounds.lb, bounds.ub, strict=True)
            ranges = [read_range(pair, f"parameter {k}") for k, pair in enumerate(pairs)]
            form = ByFunction(source)
        elif callable(source):
            template = Template(arguments, is_univariate(source))
            form, ranges = ByArguments(source, template), template.ranges
        else:
            listed = self._listed([source] if is_scipy else source)
            form, ranges = listed, [Range(0, len(listed.labels) - 1, True)]
        self._members = IndexedFamily(form, Parameters(ranges, read_constraints(constraints)), self.model)

    def _listed(self, source: object) -> ByList:
        if isinstance(source, Model):
            read_consistent(source)
            self.model = CredalSet.of(source)
            vertices = self.model.vertices
            _require_few(len(vertices))
            return ByList(vertices, [Finite(np.array(vertex, dtype=float)) for vertex in vertices])
        if isinstance(source, list | tuple) and source:
            _require_few(len(source))
            return ByList(range(len(source)), [read_distribution(item) for item in source])
        raise InputError(f"{source!r:.80} is no family; give a scipy distribution, a function, a list or a model.")

    @classmethod
    def independent(cls, *families: object) -> Family:
        """Independent inputs, one from each family or fixed distribution. A sample has them as its columns.

        Parameters
        ----------
        *families : Family or scipy.stats distribution
            One for each input. A distribution has its parameters fixed, as in `scipy.stats.norm(0, 1)`.

        Returns
        -------
        Family
            Its members are the products of one member of each.

        Raises
        ------
        InputError
            If there are none, or one is a finite model. For those, use `strong_product`.

        Examples
        --------
        >>> import scipy.stats
        >>> montecarlo.Family.independent(montecarlo.Family(scipy.stats.norm, loc=(0, 1)), scipy.stats.expon())
        Family with parameters in [0, 1] x [0, 0]
        """
        parts = [family if isinstance(family, Family) else Family(family) for family in families]
        if not parts or any(part.model for part in parts):
            raise InputError("Give one or more families of scipy distributions; finite models have strong_product.")
        inputs: list[tuple[Parametrisation, slice]] = []
        ranges: list[Range] = []
        margins: list[Margin] = []
        for part in map(members_of, parts):
            share = slice(len(ranges), len(ranges) + len(part.parameters.ranges))
            inputs.append((part.form, share))
            ranges += part.parameters.ranges
            margins += [partial(_on_share, margin, share) for margin in part.parameters.margins]
        joint = cls.__new__(cls)
        joint._members = IndexedFamily(ByInputs(inputs), Parameters(ranges, margins))
        return joint

    def __repr__(self) -> str:
        parameters = self._members.parameters
        box = " x ".join(f"[{low:g}, {high:g}]" for low, high, _ in parameters.ranges) or "no range"
        text = f"Family with parameters in {box}"
        if parameters.margins:
            text += f", under {markup.count(len(parameters.margins), 'constraint')}"
        return text


def members_of(family: object) -> IndexedFamily:
    if not isinstance(family, Family):
        raise InputError(f"{family!r:.80} is not a Family; wrap it in montecarlo.Family.")
    return family._members


def _require_few(count: int) -> None:
    if count > ALL_MEMBERS:
        raise TooLargeError(f"A listed family has at most {ALL_MEMBERS:,} members; a model's lower() is exact.")


def _on_share(margin: Margin, share: slice, vector: Array) -> Array:
    return margin(vector[share])
