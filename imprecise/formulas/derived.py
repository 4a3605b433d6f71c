"""Models that are derived from one with symbols. Each passes its queries back to that source."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NoReturn, cast

from imprecise.arithmetic import Expression, Rational
from imprecise.core import Condition, JointSpace, PolytopeModel, Space
from imprecise.credal import CredalSet, Marginal
from imprecise.display import Block, Sentence, blocks_of
from imprecise.errors import InputError
from imprecise.formulas.assumptions import Assumptions
from imprecise.formulas.claim import Claim
from imprecise.formulas.domain import Domain, Values
from imprecise.formulas.model import ParametricModel
from imprecise.geometry.parametric import ALWAYS, NEVER, Region
from imprecise.spaces import Event, Gamble, event_from_flags, extent, flags_of
from imprecise.spaces.logic import Coordinates
from imprecise.spaces.statements import Statement


class ParametricDerivation(ParametricModel):
    """One step from a `source`, whose symbols and domain it keeps."""

    def __init__(self, source: ParametricModel, space: Space) -> None:
        self.source, self.space = source, space

    @abstractmethod
    def _step(self, source: PolytopeModel) -> PolytopeModel:
        """The numeric model that this step derives from a numeric source."""

    def _from(self, source: ParametricModel) -> ParametricModel:
        other = copy.copy(self)
        other.source = source
        return other

    @property
    def statements(self) -> NoReturn:  # type: ignore[override]
        raise InputError(
            "The statements of a conditional or a marginal are the facets of a projection, and those change with the "
            "values of the symbols. Give values first with subs, or work with the model that it came from."
        )

    @property
    def _stated_bets(self) -> set[Statement]:
        return set()

    @property
    def _unconditional(self) -> ParametricModel:
        return self

    @property
    def _assumed(self) -> Domain:  # type: ignore[override]
        return self.source._domain

    @property
    def _domain(self) -> Domain:
        return self.source._domain

    @property
    def _consistent(self) -> Region:
        return ALWAYS

    def is_coherent(self) -> Claim:
        return Claim(self._domain, ALWAYS, NEVER)

    def assuming(self, *conditions: Assumptions) -> ParametricModel:
        return self._from(self.source.assuming(*conditions))

    def fixing(self, values: Values | None = None, /, **by_name: object) -> ParametricModel:
        return self._from(self.source.fixing(values, **by_name))

    def subs(self, values: Values | Expression | None = None, value: object = None, /, **by_name: object) -> Any:
        return self._step(self.source.subs(values, value, **by_name))


class ParametricConditional(ParametricDerivation):
    """A source given a `_condition`."""

    def __init__(self, source: ParametricModel, condition: Condition) -> None:
        super().__init__(source, source.space)
        self._condition = condition

    def _step(self, source: PolytopeModel) -> PolytopeModel:
        return source.condition(cast(Event, self._condition.event), rule=self._condition.rule)

    def _lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        first, second = cast(Event, self._condition.event), condition.event
        if second is None:
            return self.source._lower_expectation(gamble, self._condition)
        # Two conditions are one where the first has positive probability, and the second does given the first.
        bound = self.source.lower if "natural" in (condition.rule, self._condition.rule) else self.source.upper
        is_possible = bound(first & second) > 0
        is_nested = condition.rule == self._condition.rule == "natural" and (second & ~first).is_empty
        if not (is_nested or is_possible):
            raise InputError(
                f"{first & second} may have probability zero, and conditioning twice then differs from conditioning "
                "once. Condition the first model on both events, or keep to model.assuming(...) where it is positive."
            )
        return self.source._lower_expectation(gamble, Condition(first & second, condition.rule))

    def _report(self) -> list[Block]:
        event, rule = self._condition
        return [Sentence(f"The {rule} extension, given ", event, ", of this model:"), *blocks_of(self.source)]


class ParametricImage(ParametricDerivation):
    """The distributions of a function that sends outcome k of the source to outcome `_targets[k]` of its own space."""

    def __init__(self, source: ParametricModel, targets: Sequence[int], space: Space) -> None:
        super().__init__(source, space)
        self._targets = targets

    def _step(self, source: PolytopeModel) -> PolytopeModel:
        return source.map([self.space.outcomes[target] for target in self._targets], self.space)

    def _pulled_back(self, gamble: Gamble, condition: Condition) -> tuple[Gamble, Condition]:
        payoffs, space = gamble.values(), self.source.space
        if condition.event is not None:
            flags = flags_of(condition.event)
            condition = condition._replace(event=event_from_flags(space, [flags[k] for k in self._targets]))
        return space.gamble([payoffs[target] for target in self._targets]), condition

    def _require_possible(self, event: Event, pulled_back: Condition) -> None:
        """Refuse a condition at probability zero, where a mapped model is vacuous and its source need not be."""
        bound = self.source.lower if pulled_back.rule == "natural" else self.source.upper
        if not bound(cast(Event, pulled_back.event)) > 0:
            raise InputError(
                f"{event} may have probability zero, and the mapped model forgets what its source says there. "
                "Condition before you map, or keep to model.assuming(...) where the probability is positive."
            )

    def _lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        seen, given = self._pulled_back(gamble, condition)
        if condition.event is not None:
            self._require_possible(condition.event, given)
        return self.source._lower_expectation(seen, given)

    def _report(self) -> list[Block]:
        return [Sentence(f"The image on {extent(self.space)} of this model:"), *blocks_of(self.source)]


class ParametricMarginal(ParametricImage):
    """The distributions of some variables. Given a null event it says what its source says."""

    def __init__(self, source: ParametricModel, coordinates: Coordinates) -> None:
        super().__init__(source, coordinates.places(), coordinates.own_space(JointSpace))
        self._coordinates = coordinates

    def _step(self, source: PolytopeModel) -> PolytopeModel:
        return CredalSet(Marginal(source, self._coordinates))

    def _require_possible(self, event: Event, pulled_back: Condition) -> None:
        if cast(Event, pulled_back.event).is_empty:
            raise InputError(f"No outcome of {self.source.space} gives {event}, so there is nothing to condition on.")
