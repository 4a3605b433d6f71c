"""The widened twin of a model that holds computed floats.

Bounds, vertices and certificates come from the numbers as they were given. The twin has every computed number moved
outwards by its precision, and is asked two things only: whether a verdict is "no" by rounding alone, and whether an
event is possible by rounding alone.

>>> X = Space(["a", "b"])
>>> M = CredalSet.from_statements(X, [P("a") >= 0.3141592653589793])
>>> just_below = [0.3141592653589792, 0.6858407346410208]
>>> M.lower("a") == exact("0.3141592653589793"), just_below in M
(True, True)
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from imprecise.arithmetic import Precision, formatting
from imprecise.core.model import ConditioningRule
from imprecise.errors import InputError
from imprecise.geometry.linear import Row
from imprecise.geometry.polytopes import (
    Polytope,
    with_relative_error,
)
from imprecise.spaces import (
    Event,
    event_from_mask,
    mask_of,
)
from imprecise.support import Cached, Memo, lazy

if TYPE_CHECKING:
    from imprecise.core.polytope_model import PolytopeModel


def small_beside(error: Fraction) -> Fraction:
    """About the square root of a relative error: far more than rounding leaves, and far less than one."""
    return error * math.isqrt(int(1 / error)) if error else error


class Twin(Cached):
    """The widened twin of a `model`."""

    def __init__(self, model: PolytopeModel) -> None:
        self.model, self.error = model, model._precision.error
        self._polytopes: Memo[Polytope] = Memo()
        self._possible: Memo[bool] = Memo()

    @lazy
    def loose(self) -> PolytopeModel:
        """The model with its computed bounds moved outwards. Pmfs that were given as such stay as they are."""
        return self.model._loosened(Fraction(0)) if self.error else self.model

    def polytope(self, further: Fraction) -> Polytope:
        """The model's pmfs, with room for its own rounding and for a `further` relative error in each mass."""

        def widened() -> Polytope:
            loose, error = self.model._loosened(further), self.error + further
            if self.model._is_given_by_bounds and loose is not self.model:
                return loose._polytope
            return with_relative_error(loose._polytope, error)

        return self._polytopes.recall(further, widened)

    def contains(self, point: Row, precision: Precision) -> bool:
        """Whether a pmf that is not in the model, and is known to this precision, is outside it by rounding alone."""
        return bool(self.error or precision.error) and self.polytope(precision.error).contains(point)

    def is_possible_by_rounding_alone(self, event: Event, rule: ConditioningRule) -> bool:
        """Whether an event's lower probability (under the regular rule, its upper one) is positive by rounding alone.

        A tiny probability that was given as such has a tiny error too, and so stays positive in the twin.
        """
        if self.loose is self.model or self._is_surely_possible(event):
            return False
        if not self.model._solver.is_possible(event, rule):
            return self._has_other_layers(event)
        # The upper probability is concave in the bounds. If moving them outwards doubles it, moving them in ends it.
        return rule == "natural" or self.loose.upper(event) >= 2 * self.model.upper(event)

    def _is_surely_possible(self, event: Event) -> bool:
        """Whether an event has a positive lower probability even in the twin. Queries often share their condition."""
        solver = self.loose._solver
        is_possible = partial(solver.is_possible, event, "natural")
        return self._possible.recall(mask_of(event), is_possible) if solver.is_listed else is_possible()

    def _has_other_layers(self, event: Event) -> bool:
        """Whether an event of probability zero stays null through further layers in the twin."""
        own, loose = self.model._assessment, self.loose._assessment
        if own is None or loose is None or not self.model._is_conditional or not self.model._solver.is_listed:
            return False
        return not set(own.binding_given(event).tolist()) <= set(loose.binding_given(event).tolist())

    @lazy
    def doubtful_outcomes(self) -> list[Event]:
        """The single outcomes whose upper probability is positive by rounding alone."""
        if self.loose is self.model or not self.model._solver.is_listed:
            return []
        space, (places, polytope) = self.model.space, self.model._polytope.compact()
        uppers = zip(places.tolist(), polytope.outcome_bounds()[1], strict=True)
        suspects = [
            event_from_mask(space, 1 << place) for place, upper in uppers if 0 < upper <= small_beside(self.error)
        ]
        return [event for event in suspects if self.is_possible_by_rounding_alone(event, "regular")]

    def check_condition(self, event: Event, rule: ConditioningRule) -> None:
        """Refuse to condition on an event that is possible by rounding alone, since the answer would jump."""
        if self.is_possible_by_rounding_alone(event, rule):
            raise self.refusal(event, rule, f"The condition {event}")
        if rule == "regular" and self.loose is not self.model and not self._is_surely_possible(event):
            # Regular extension magnifies whatever a member gives the condition, even if that is only rounding.
            for part in self.model._given_parts():
                for outcome in part._twin.doubtful_outcomes:
                    if part is not self.model or outcome <= event:
                        raise part._twin.refusal(
                            outcome, rule, f"Under regular extension given {event}, the outcome {outcome}"
                        )

    def refusal(self, event: Event, rule: ConditioningRule, subject: str) -> InputError:
        """The error for an answer that depends on whether an event is possible, where that is so by rounding alone."""
        side, value = ("lower", self.model.lower(event)) if rule == "natural" else ("upper", self.model.upper(event))
        number = formatting.approximate(value, 2)
        has = f"has {side} probability {number}, which is" if value else "has, given another condition, a probability"
        return InputError(
            f"{subject} {has} less than the rounding of the computed floats that imply it, and the answer depends on "
            "whether that is 0. If it is 0, write those floats as fractions or text that leave exactly 0, such as "
            "'0.3' and '0.7'. If it is positive, write each as the text of all its digits, with str(x)."
        )
