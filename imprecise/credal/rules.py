"""Ways to learn from evidence. All but Jeffrey's are a non-negative linear map followed by normalisation."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from imprecise import floats, vectors
from imprecise.basics.event import Event
from imprecise.basics.model import Model
from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import named, read_condition, read_partition, read_point, read_values, snapshot
from imprecise.basics.space import Space
from imprecise.basics.tables import (
    Unlabelled,
    is_default_index,
    is_frame,
    read_list,
    read_pairs,
    read_table,
    row_labels,
)
from imprecise.errors import ConflictError, InputError
from imprecise.geometry.transfer import Transfer
from imprecise.precision import EXACT, Precision
from imprecise.rational import Rational
from imprecise.vectors import Numbers, read_masses, read_row


class LinearMap(NamedTuple):
    """What a rule does to unnormalised pmfs."""

    transfer: Transfer
    precision: Precision = EXACT
    residue: tuple[tuple[int, floats.Float], ...] = ()  # outcomes whose weight may be zero but for rounding

    def refuse_residue(self, model: Model) -> None:
        """Whether a tiny weight is truly zero decides the answer just if some pmf has no mass anywhere else."""
        if not self.residue:
            return
        doubtful = {place for place, _ in self.residue}
        certain = {model.space.outcomes[place] for place in self.transfer.sources.tolist() if place not in doubtful}
        if not model.lower(certain):
            raise floats.residue_error(self.residue[0][1])


def _weighting(values: Sequence[object], weights: Numbers) -> LinearMap:
    suspects = floats.residue_among(values, weights.size) if weights.precision.is_computed else []
    residue = tuple((place, x) for place, x in enumerate(values) if suspects and x in suspects and weights.row[place])
    return LinearMap(Transfer.scaling(weights.row), weights.precision, residue)  # type: ignore[arg-type]


class Rule:
    """A piece of evidence, with the way to learn from it. It is read on the space of what it updates."""

    def __init__(self, evidence: Any) -> None:
        self._evidence = evidence

    def _map(self, space: Space) -> LinearMap:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._evidence!r:.300})"


class Bayes(Rule):
    """Learn that an event occurred.

    >>> update(Space(["a", "b", "c"]).pmf([0.5, 0.25, 0.25]), Bayes({"a", "b"}))
    (2/3, 1/3, 0)
    """

    def __init__(self, event: Any) -> None:
        super().__init__(snapshot(event))

    def _map(self, space: Space) -> LinearMap:
        return LinearMap(Transfer.scaling(read_condition(space, self._evidence)._flags))


class Likelihood(Rule):
    """Multiply by a non-negative likelihood for each outcome.

    >>> update(Space(["ill", "well"]).pmf([0.01, 0.99]), Likelihood({"ill": 0.9, "well": 0.1}))
    (1/12, 11/12)
    """

    def __init__(self, values: Any) -> None:
        super().__init__(snapshot(values))

    def _map(self, space: Space) -> LinearMap:
        values = read_values(space, self._evidence, complete="likelihood")
        weights = vectors.read_amounts(values, lambda place: f"The likelihood of {space.outcomes[place]!r}", "it")
        return _weighting(values, weights)


def _pairs(pairs: Any) -> list[tuple[Any, Any]]:
    return [(snapshot(cell), number) for cell, number in read_pairs(pairs)]


class BayesFactors(Rule):
    """Wagner's form of Jeffrey's rule: multiply each cell of a partition by its factor, given as (cell, factor).

    >>> update(Space(["a", "b", "c"]).pmf([0.5, 0.25, 0.25]), BayesFactors([("a", 1), ({"b", "c"}, 3)]))
    (1/4, 3/8, 3/8)
    >>> BayesFactors({"a": 1, "b": 0.5}).factors
    (1, 1/2)
    """

    def __init__(self, pairs: Any) -> None:
        read = _pairs(pairs)
        cells, self._given = [cell for cell, _ in read], [factor for _, factor in read]
        factors = vectors.read_amounts(self._given, lambda place: f"The factor of {cells[place]}", "it")
        super().__init__(list(zip(cells, factors.fractions(), strict=True)))

    @classmethod
    def from_posterior(cls, prior: Pmf, posterior: Pmf, partition: Any) -> "BayesFactors":
        """The factors by which the odds of each cell, against the first, went from `prior` to `posterior`.

        >>> X = Space(["a", "b"])
        >>> BayesFactors.from_posterior(X.pmf([0.5, 0.5]), X.pmf([0.25, 0.75]), ["a", "b"])
        BayesFactors([({a}, 1), ({b}, 3)])
        """
        if not isinstance(prior, Pmf):
            raise InputError(f"The prior is a {type(prior).__name__}; give a pmf, made by X.pmf(...).")
        cells, posterior = read_partition(prior.space, read_list(partition, "cells")), prior.space.pmf(posterior)
        for cell in cells:
            if not prior.expectation(cell):
                raise ConflictError(f"The prior gives {cell} probability zero, so it has no Bayes factor.")
        ratios = [posterior.expectation(cell) / prior.expectation(cell) for cell in cells]
        return cls([(cell, ratio / next(filter(None, ratios))) for cell, ratio in zip(cells, ratios, strict=True)])

    @property
    def factors(self) -> tuple[Rational, ...]:
        """The factors, in the order of the cells."""
        return tuple(factor for _, factor in self._evidence)

    def _map(self, space: Space) -> LinearMap:
        cells = read_partition(space, [cell for cell, _ in self._evidence])
        factor_of = {outcome: factor for cell, factor in zip(cells, self._given, strict=True) for outcome in cell}
        return Likelihood(factor_of)._map(space)


class Imaging(Rule):
    """General imaging: each outcome's probability moves as its row says, `{source: {target: weight}}`.

    >>> X = Space(["a", "b", "c"])
    >>> update(X.pmf([0.5, 0, 0.5]), Imaging({"a": {"a": 1}, "b": {"b": 1}, "c": {"a": 0.2, "b": 0.8}}))
    (3/5, 2/5, 0)
    """

    def __init__(self, transfer: Any, *, normalise: bool = False) -> None:
        self._normalise = normalise
        if is_frame(transfer):
            rows = read_table(transfer, "rows")
            if not hasattr(type(transfer), "index") or is_default_index(transfer.index):
                super().__init__(Unlabelled(rows))
                return
            transfer = dict(zip(row_labels(transfer, len(rows)), rows, strict=True))
        if isinstance(transfer, Mapping):
            super().__init__({source: snapshot(row) for source, row in transfer.items()})
        else:
            super().__init__(list(map(snapshot, read_table(transfer, "rows", ordered=True))))

    @classmethod
    def nearest(cls, worlds: Mapping[Any, Any]) -> "Imaging":
        """Lewis's imaging, from each world's nearest one; a world that is another's nearest stays put unless listed.

        >>> update(Space(["a", "b", "c"]).pmf([0.25, 0.25, 0.5]), Imaging.nearest({"a": "a", "c": "b"}))
        (1/4, 3/4, 0)
        """
        moves = dict(read_pairs(worlds, "(world, nearest)"))
        for source, target in moves.items():
            if not isinstance(target, Hashable):
                raise InputError(
                    f"{source!r} has {target!r} as its nearest; to share its mass, use Imaging with weights."
                )
        return cls({source: {target: 1} for source, target in ({t: t for t in moves.values()} | moves).items()})

    def _map(self, space: Space) -> LinearMap:
        shares: dict[tuple[int, int], Rational] = {}
        precision = EXACT
        for source, row in enumerate(read_values(space, self._evidence, complete="imaging row")):
            point = named(f"The imaging row of {space.outcomes[source]!r}", read_point, space, row, self._normalise)
            shares |= {(source, target): Rational(x, point.scale) for target, x in enumerate(point.row) if x}
            precision = max(precision, point.precision)
        weights = dict(zip(shares, read_row(list(shares.values()))[0], strict=True))
        return LinearMap(Transfer(weights, len(space), len(space)), precision)


class Jeffrey(Rule):
    """Give each cell of a partition a new probability, as (cell, probability), and keep the odds inside it.

    >>> update(Space(["a", "b", "c"]).pmf([0.5, 0.25, 0.25]), Jeffrey([("a", 0.2), ({"b", "c"}, 0.8)]))
    (1/5, 2/5, 2/5)
    """

    def __init__(self, pairs: Any, *, normalise: bool = False) -> None:
        read = _pairs(pairs)
        cells, numbers = [cell for cell, _ in read], [number for _, number in read]
        weights = read_masses(numbers, lambda place: f"The weight of {cells[place]}", "weights", normalise)
        self._precision = weights.precision
        super().__init__(list(zip(cells, weights.fractions(), strict=True)))

    def _cells(self, space: Space) -> list[tuple[Event, Rational]]:
        """The cells that get a positive weight."""
        cells = read_partition(space, [cell for cell, _ in self._evidence])
        return [(cell, weight) for cell, (_, weight) in zip(cells, self._evidence, strict=True) if weight]
