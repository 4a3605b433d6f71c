"""Credal sets derived from other models, each in one step."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from imprecise.arithmetic import EXACT, Precision, precision_of
from imprecise.core import PolytopeModel, Space, image_under, polytope_of, twin_of
from imprecise.credal.descriptions import Description, Statements, statements_of
from imprecise.geometry.linear import Row, Transfer
from imprecise.geometry.polytopes import Polytope, average, intersection, pooled


class Derivation(Description):
    """A step from its `sources`. It is as coarse as the coarsest of them, and of any numbers that the step brings."""

    def __init__(self, sources: Sequence[PolytopeModel], precision: Precision = EXACT) -> None:
        self.space, self.sources = sources[0].space, tuple(sources)
        self._precision = max(precision, precision_of(*sources))

    def _parts(self) -> list[Polytope]:
        return list(map(polytope_of, self.sources))


class Members(Derivation):
    """The unconditional pmfs of one model."""

    def _build(self) -> Polytope:
        return polytope_of(self.sources[0])


class Transformed(Derivation):
    """The normalised images of a model's pmfs under a non-negative linear map, on any space."""

    def __init__(self, source: PolytopeModel, transfer: Transfer, space: Space, precision: Precision = EXACT) -> None:
        super().__init__([source], precision)
        self.space, self.transfer = space, transfer

    def _build(self) -> Polytope:
        return image_under(polytope_of(self.sources[0]), self.transfer)


class Pool(Derivation):
    """The convex hull of consistent models."""

    def _build(self) -> Polytope:
        return pooled(self._parts())


class Averaged(Derivation):
    """The weighted averages of one pmf from each consistent model. The weights are whole numbers, up to scale."""

    def __init__(self, sources: Sequence[PolytopeModel], weights: Row, precision: Precision = EXACT) -> None:
        super().__init__(sources, precision)
        self.weights = weights

    def _build(self) -> Polytope:
        return average(self.weights, self._parts())


class Intersected(Derivation):
    """The pmfs that credal sets have in common. However long a chain of `&`, they stand in one flat list."""

    def _build(self) -> Polytope:
        return reduce(intersection, self._parts())

    def operands(self) -> Sequence[PolytopeModel]:
        return self.sources

    def statements(self) -> Statements:
        return tuple(statement for source in self.sources for statement in statements_of(source))


class Widened(Derivation):
    """A twin's pmfs, with room for a further relative `error`. Saved files hold such a step."""

    def __init__(self, source: PolytopeModel, error: Fraction) -> None:
        super().__init__([source], Precision(error))
        self.error = error

    def _build(self) -> Polytope:
        return twin_of(self.sources[0]).polytope(self.error)
