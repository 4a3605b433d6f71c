"""Ways to learn from evidence. All but Jeffrey's are a non-negative linear map followed by normalisation."""

from collections.abc import Hashable, Mapping
from typing import Any

from imprecise.basics.event import Event
from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import (
    is_frame,
    named,
    read_amounts,
    read_condition,
    read_list,
    read_pairs,
    read_partition,
    read_point,
    read_table,
    read_values,
    snapshot,
)
from imprecise.basics.space import Space
from imprecise.errors import ConflictError, InputError
from imprecise.geometry.transfer import Transfer
from imprecise.rational import Rational, read_masses, read_row, read_weight


class Rule:
    """A piece of evidence, with the way to learn from it. It is read on the space of what it updates."""

    def __init__(self, evidence: Any) -> None:
        self._evidence = evidence

    def _transfer(self, space: Space) -> Transfer:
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

    def _transfer(self, space: Space) -> Transfer:
        return Transfer.scaling(read_condition(space, self._evidence)._flags)


class Likelihood(Rule):
    """Multiply by a non-negative likelihood for each outcome.

    >>> update(Space(["ill", "well"]).pmf([0.01, 0.99]), Likelihood({"ill": 0.9, "well": 0.1}))
    (1/12, 11/12)
    """

    def __init__(self, values: Any) -> None:
        super().__init__(snapshot(values))

    def _transfer(self, space: Space) -> Transfer:
        return Transfer.scaling(read_row(read_amounts(space, self._evidence, "likelihood", read_weight))[0])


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
        read = [(cell, named(f"The factor of {cell}", read_weight, factor)) for cell, factor in _pairs(pairs)]
        for cell, factor in read:
            if factor < 0:
                raise InputError(f"The factor of {cell} is {factor}; it cannot be negative.")
        super().__init__(read)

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

    def _transfer(self, space: Space) -> Transfer:
        cells = read_partition(space, [cell for cell, _ in self._evidence])
        factor_of = {outcome: factor for cell, factor in zip(cells, self.factors, strict=True) for outcome in cell}
        return Likelihood(factor_of)._transfer(space)


class Imaging(Rule):
    """General imaging: each outcome's probability moves as its row says, `{source: {target: weight}}`.

    >>> X = Space(["a", "b", "c"])
    >>> update(X.pmf([0.5, 0, 0.5]), Imaging({"a": {"a": 1}, "b": {"b": 1}, "c": {"a": 0.2, "b": 0.8}}))
    (3/5, 2/5, 0)
    """

    def __init__(self, transfer: Any) -> None:
        if is_frame(transfer):
            transfer = dict(zip(transfer.index, read_table(transfer, "rows"), strict=True))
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

    def _transfer(self, space: Space) -> Transfer:
        shares: dict[tuple[int, int], Rational] = {}
        for source, row in enumerate(read_values(space, self._evidence, complete="imaging row")):
            point = named(f"The imaging row of {space.outcomes[source]!r}", read_point, space, row)
            total = sum(point)
            shares |= {(source, target): Rational(x, total) for target, x in enumerate(point) if x}
        return Transfer(dict(zip(shares, read_row(list(shares.values()))[0], strict=True)), len(space), len(space))


class Jeffrey(Rule):
    """Give each cell of a partition a new probability, as (cell, probability), and keep the odds inside it.

    >>> update(Space(["a", "b", "c"]).pmf([0.5, 0.25, 0.25]), Jeffrey([("a", 0.2), ({"b", "c"}, 0.8)]))
    (1/5, 2/5, 2/5)
    """

    def __init__(self, pairs: Any) -> None:
        read = _pairs(pairs)
        cells, numbers = [cell for cell, _ in read], [number for _, number in read]
        weights = read_masses(numbers, lambda place: f"The weight of {cells[place]}", "weights")
        super().__init__([(cell, Rational(weight, sum(weights))) for cell, weight in zip(cells, weights, strict=True)])

    def _cells(self, space: Space) -> list[tuple[Event, Rational]]:
        """The cells that get a positive weight."""
        cells = read_partition(space, [cell for cell, _ in self._evidence])
        return [(cell, weight) for cell, (_, weight) in zip(cells, self._evidence, strict=True) if weight]
