"""The ways to learn from evidence."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from imprecise.arithmetic import EXACT, NumberLike, Rational, Surd, floats, read_masses, read_row, surds, vectors
from imprecise.core import Pmf, PolytopeModel, Space, pmf_from_point, twin_of
from imprecise.credal import CredalSet
from imprecise.errors import ConflictError, InputError
from imprecise.geometry.linear import Transfer
from imprecise.inputs import is_series, named, read_list, read_pairs, read_rows
from imprecise.learning.jeffrey import Cells, JeffreyImage, cells_of, jeffrey_point
from imprecise.learning.radical import RadicalPmf, normalised, radical_masses
from imprecise.learning.rule import LinearMap, LinearRule, Rule, impossible
from imprecise.spaces import (
    ByOutcome,
    Event,
    EventLike,
    Label,
    Pairs,
    PmfLike,
    flags_of,
    read_condition,
    read_pairs_on,
    read_partition,
    read_point,
    read_values,
    refusing_transposed,
    row_of,
    snapshot,
)
from imprecise.support import explains_keywords


class Bayes(LinearRule):
    """The rule for learning that an event occurred. Pass it to `update`.

    Given the event B, a pmf p becomes p(x) / p(B) inside B, and 0 outside. On a credal set this is regular extension.

    Parameters
    ----------
    event : set, label or Event
        What was observed. It is read on the space of the model that is updated.

    See Also
    --------
    update : Applies the rule.
    Jeffrey : For evidence that leaves the event uncertain.

    References
    ----------
    Quaeghebeur (2022), section 3.5.

    Stewart and Ojea Quintana (2018).

    Examples
    --------
    >>> update(Space(["a", "b", "c"]).pmf([0.5, 0.25, 0.25]), Bayes({"a", "b"}))
    (2/3, 1/3, 0)
    """

    @explains_keywords
    def __init__(self, event: EventLike) -> None:
        self._evidence: EventLike = snapshot(event)

    def _map(self, space: Space) -> LinearMap:
        return LinearMap(Transfer.scaling(flags_of(read_condition(space, self._evidence))))


class Likelihood(LinearRule):
    """The rule that multiplies by a likelihood for each outcome. Pass it to `update`.

    With the likelihood l, a pmf p becomes the pmf proportional to l(x) p(x).

    Parameters
    ----------
    values : list, dict or Gamble
        A non-negative number for every outcome, in the order of the space or by label. Only their ratios matter.

    See Also
    --------
    update : Applies the rule.
    BayesFactors : Takes one number for each cell of a partition.

    References
    ----------
    Stewart and Ojea Quintana (2018).

    Examples
    --------
    >>> update(Space(["ill", "well"]).pmf([0.01, 0.99]), Likelihood({"ill": 0.9, "well": 0.1}))
    (1/12, 11/12)
    """

    def __init__(self, values: ByOutcome[NumberLike]) -> None:
        self._evidence = snapshot(values)

    def _map(self, space: Space) -> LinearMap:
        values = read_values(space, self._evidence, complete="likelihood")
        weights = vectors.read_amounts(values, lambda place: f"The likelihood of {space.outcomes[place]!r}", "it")
        suspects = floats.residue_among(values, weights.size) if weights.precision.is_computed else []
        residue = {place: x for place, x in enumerate(values) if suspects and x in suspects and weights.row[place]}
        return LinearMap(Transfer.scaling(weights.row), weights.known_as(self._evidence).precision, residue)


class _Cells(list[EventLike]):
    """The cells of a partition as they were given, before there is a space."""

    def __init__(self, pairs: Pairs[NumberLike]) -> None:
        read = read_pairs(pairs)
        super().__init__(snapshot(cell) for cell, _ in read)
        self.numbers: list[NumberLike] = [number for _, number in read]
        self._series = snapshot(pairs) if is_series(pairs) else None  # whose levels may be named after variables

    def on(self, space: Space) -> list[Event]:
        cells = self if self._series is None else [cell for cell, _ in read_pairs_on(space, self._series)]
        return read_partition(space, cells)


class BayesFactors(LinearRule):
    """Wagner's form of Jeffrey's rule: multiply each cell of a partition by its factor. Pass it to `update`.

    A pmf p becomes the pmf proportional to b p(x), where b is the factor of the cell that holds x. Unlike `Jeffrey`, it
    keeps a credal set convex.

    Parameters
    ----------
    pairs : dict or list of (cell, factor)
        A cell is a set of outcomes, one label or an `Event`. The cells must partition the space of the model that is
        updated. Only the ratios of the factors matter.

    Raises
    ------
    InputError
        If a factor is negative.

    See Also
    --------
    Jeffrey : Fixes the new probabilities of the cells.

    References
    ----------
    Stewart and Ojea Quintana (2018), proposition 2.

    Examples
    --------
    >>> update(Space(["a", "b", "c"]).pmf([0.5, 0.25, 0.25]), BayesFactors([("a", 1), ({"b", "c"}, 3)]))
    (1/4, 3/8, 3/8)
    >>> BayesFactors({"a": 1, "b": 0.5}).factors
    (1, 1/2)
    """

    def __init__(self, pairs: Pairs[NumberLike]) -> None:
        self._cells = _Cells(pairs)
        self._given = self._cells.numbers
        self._factors = vectors.read_amounts(self._given, lambda place: f"The factor of {self._cells[place]}", "it")
        self._evidence = list(zip(self._cells, self.factors, strict=True))

    @classmethod
    def from_posterior(cls, prior: Pmf, posterior: PmfLike, partition: Iterable[EventLike]) -> BayesFactors:
        """The factors by which the odds of each cell, against the first, went from `prior` to `posterior`.

        With the prior p and the posterior q, the cell E gets (q(E) / q(E1)) / (p(E) / p(E1)). Here E1 is the first cell
        to which q gives a positive probability.

        Parameters
        ----------
        prior : Pmf
            One agent's probabilities before the evidence.
        posterior : Pmf, list or dict
            That agent's probability for each outcome after it.
        partition : list of events
            The cells, each a set of outcomes, one label or an `Event`.

        Returns
        -------
        BayesFactors

        Raises
        ------
        InputError
            If the prior is no `Pmf`, the posterior is no pmf on its space, or the cells do not partition that space.
        ConflictError
            If the prior gives a cell probability zero.

        Examples
        --------
        >>> X = Space(["a", "b"])
        >>> BayesFactors.from_posterior(X.pmf([0.5, 0.5]), X.pmf([0.25, 0.75]), ["a", "b"])
        BayesFactors([({a}, 1), ({b}, 3)])
        """
        if not isinstance(prior, Pmf):
            raise InputError(f"The prior is a {type(prior).__name__}; give a pmf, made by X.pmf(...).")
        cells, after = read_partition(prior.space, read_list(partition, "cells")), prior.space.pmf(posterior)
        for cell in cells:
            if not prior.expectation(cell):
                raise ConflictError(f"The prior gives {cell} probability zero, so it has no Bayes factor.")
        ratios = [after.expectation(cell) / prior.expectation(cell) for cell in cells]
        unit = next(ratio for ratio in ratios if ratio)
        return cls([(cell, ratio / unit) for cell, ratio in zip(cells, ratios, strict=True)])

    @property
    def factors(self) -> tuple[Rational, ...]:
        """The factors, in the order of the cells."""
        return tuple(self._factors.fractions())

    def _map(self, space: Space) -> LinearMap:
        cells = self._cells.on(space)
        factor_of = {outcome: factor for cell, factor in zip(cells, self._given, strict=True) for outcome in cell}
        return Likelihood(factor_of)._map(space)


class Imaging(LinearRule):
    """General imaging: each outcome's probability moves as its row says. Pass it to `update`.

    A pmf p becomes q, where q(y) is the sum over x of p(x) T(x, y), and T(x, y) is the share that x sends to y.

    Parameters
    ----------
    transfer : dict or table
        A row for every outcome: `{source: {target: weight}}`, or a list of rows in the order of the space. Each row is
        a pmf, which is checked when the rule is applied.
    normalise : bool
        Divide each row by its total. A table whose columns total 1 and whose rows do not is still refused.

    See Also
    --------
    Imaging.nearest : Sends each outcome's probability to a single outcome.

    References
    ----------
    Stewart and Ojea Quintana (2018), proposition 6.

    Examples
    --------
    >>> X = Space(["a", "b", "c"])
    >>> update(X.pmf([0.5, 0, 0.5]), Imaging({"a": {"a": 1}, "b": {"b": 1}, "c": {"a": 0.2, "b": 0.8}}))
    (3/5, 2/5, 0)
    """

    def __init__(self, transfer: Iterable[PmfLike] | Mapping[Any, PmfLike], *, normalise: bool = False) -> None:
        self._normalise = normalise
        rows = transfer if isinstance(transfer, Mapping) else read_rows(transfer)
        self._evidence: object = rows  # a Series is newly made, and needs no copy
        if isinstance(rows, Mapping):
            self._evidence = {source: snapshot(row) for source, row in rows.items()}
        elif isinstance(rows, list):
            self._evidence = type(rows)(map(snapshot, rows))

    @classmethod
    def nearest(cls, worlds: Mapping[Any, Label]) -> Imaging:
        """Lewis's imaging: all of each world's probability moves to its nearest world.

        Parameters
        ----------
        worlds : dict
            Each outcome with its nearest one. An outcome that is another's nearest stays put unless it is listed; every
            other outcome must be listed.

        Returns
        -------
        Imaging

        Raises
        ------
        InputError
            If a world has a set or a list as its nearest.

        Examples
        --------
        >>> update(Space(["a", "b", "c"]).pmf([0.25, 0.25, 0.5]), Imaging.nearest({"a": "a", "c": "b"}))
        (1/4, 3/4, 0)
        """
        moves = dict(read_pairs(worlds, "(world, nearest)"))
        for source, target in moves.items():
            if not isinstance(target, Hashable):
                raise InputError(
                    f"{source!r} has {target!r} as its nearest; to share its mass, use Imaging with weights."
                )
        staying = {target: target for target in moves.values()}
        return cls({source: {target: 1} for source, target in (staying | moves).items()})

    def _map(self, space: Space) -> LinearMap:
        shares: dict[tuple[int, int], Fraction] = {}
        precision = EXACT
        rows = read_values(space, self._evidence, complete="imaging row")
        with refusing_transposed(space, rows):
            points = [
                named(f"The imaging row of {outcome!r}", read_point, space, row, self._normalise)
                for outcome, row in zip(space, rows, strict=True)
            ]
        for source, point in enumerate(points):
            shares |= {(source, target): Fraction(x, point.scale) for target, x in enumerate(point.row) if x}
            precision = max(precision, point.precision)
        weights, _ = read_row(list(shares.values()))
        return LinearMap(Transfer(dict(zip(shares, weights, strict=True)), len(space), len(space)), precision)


class Jeffrey(Rule):
    """Jeffrey's rule: give each cell of a partition a new probability, and keep the odds inside it.

    Pass it to `update`. A pmf p becomes w p(x) / p(E), where E is the cell that holds x and w is its new probability.
    That needs p(E) > 0 wherever w > 0. A credal set becomes a `JeffreyImage`, which need not be convex.

    Parameters
    ----------
    pairs : dict or list of (cell, probability)
        A cell is a set of outcomes, one label or an `Event`. The cells must partition the space of the model that is
        updated.
    normalise : bool
        Divide the new probabilities by their total.

    Raises
    ------
    InputError
        If a new probability is negative, or they do not total 1.

    See Also
    --------
    BayesFactors : Fixes the change in the odds between the cells.

    References
    ----------
    Stewart and Ojea Quintana (2018), proposition 5.

    Examples
    --------
    >>> update(Space(["a", "b", "c"]).pmf([0.5, 0.25, 0.25]), Jeffrey([("a", 0.2), ({"b", "c"}, 0.8)]))
    (1/5, 2/5, 2/5)
    """

    def __init__(self, pairs: Pairs[NumberLike], *, normalise: bool = False) -> None:
        self._cells = _Cells(pairs)
        numbers = self._cells.numbers
        self._weights = read_masses(numbers, lambda place: f"The weight of {self._cells[place]}", "weights", normalise)
        self._evidence = list(zip(self._cells, self._weights.fractions(), strict=True))

    def _weighted_cells(self, space: Space, has_mass: Callable[[Event], object]) -> Cells:
        """The cells that get a positive weight, each of which must have had some mass."""
        pairs = zip(self._cells.on(space), self._weights.fractions(), strict=True)
        cells = [(cell, weight) for cell, weight in pairs if weight]
        for cell, _ in cells:
            if not has_mass(cell):
                raise impossible(f"The cell {cell}")
        return cells

    def _update_pmf(self, pmf: Pmf) -> Pmf:
        point = jeffrey_point(row_of(pmf), self._weighted_cells(pmf.space, pmf.expectation))
        assert point is not None
        return pmf_from_point(pmf.space, point, self._weights.known_as(pmf).precision)

    def _update_radicals(self, pmf: RadicalPmf) -> Pmf | RadicalPmf:
        before = radical_masses(pmf)

        def total(cell: Event) -> Surd:
            return surds.combine(zip(before, flags_of(cell), strict=True))

        cells = self._weighted_cells(pmf.space, total)
        totals = [total(cell) for cell, _ in cells]
        after: list[Surd] = [{} for _ in before]
        for k, (cell, weight) in enumerate(cells):
            # To divide by a cell's total is, up to scale, to multiply by the totals of the others.
            factor: Surd = {(): Fraction(weight)}
            for other in totals[:k] + totals[k + 1 :]:
                factor = surds.multiply(factor, other)
            for place in map(pmf.space.index, cell):
                after[place] = surds.multiply(before[place], factor)
        return normalised(pmf.space, after)

    def _update_set(self, model: PolytopeModel) -> JeffreyImage:
        image = jeffrey_image(self, model)
        for cell, _ in cells_of(image):
            twin_of(model).check_condition(cell, "regular")
        return image


def jeffrey_image(rule: Jeffrey, model: PolytopeModel) -> JeffreyImage:
    """The updates of a model's pmfs, with no regard to whether rounding alone makes a cell possible."""
    cells = rule._weighted_cells(model.space, model.upper)
    return JeffreyImage(CredalSet.of(model), cells, rule._weights.known_as(model).precision)
