"""The credal set of some of a model's variables."""

from typing import cast

from imprecise.core import (
    UNCONDITIONAL,
    Condition,
    JointSpace,
    PolytopeModel,
    image_of,
    is_conditional,
)
from imprecise.credal.derivations import Derivation
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import Event
from imprecise.spaces.logic import Coordinates
from imprecise.support import lazy


class ConditionalMarginal(Derivation):
    """The joint distributions of functions of the outcome, under a model's conditional pmfs."""

    def __init__(self, source: PolytopeModel, coordinates: Coordinates, condition: Condition) -> None:
        super().__init__([source])
        self.coordinates, self.condition, self.space = coordinates, condition, coordinates.own_space(JointSpace)

    def _build(self) -> Polytope:
        return image_of(self.sources[0], self.coordinates, self.condition)


class Marginal(ConditionalMarginal):
    """The joint distributions of functions of the outcome. Given a null event it says what its source says."""

    has_conditionals = True

    def __init__(self, source: PolytopeModel, coordinates: Coordinates) -> None:
        super().__init__(source, coordinates, UNCONDITIONAL)

    @lazy
    def is_conditional(self) -> bool:
        if len(self.space) <= 2 or (self.coordinates.are_free and not is_conditional(self.sources[0])):
            return False
        lower, _ = self.polytope.outcome_bounds()
        return not all(lower)

    def given_null(self, event: Event) -> Polytope:
        cylinder = cast(Event, self.coordinates.cylinder(event))
        if cylinder.is_empty:
            return super().given_null(event)
        return image_of(self.sources[0], self.coordinates, Condition(cylinder, "natural"))
