"""The queries that every model answers, written once over its lower expectation."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from imprecise.arithmetic import Rational, Rounded, known_to, precision_of, symbolic
from imprecise.core.verdict import Interval
from imprecise.errors import InputError
from imprecise.spaces import (
    Event,
    EventLike,
    Gamble,
    GambleLike,
    Outcomes,
    range_of,
    read_choice,
    read_condition,
    read_gamble,
    read_gambles,
    size_at,
)
from imprecise.support import Cached, explains_keywords, track

ConditioningRule = Literal["natural", "regular"]
RULES: tuple[ConditioningRule, ...] = ("natural", "regular")


class Condition(NamedTuple):
    """What a query is conditional on, if anything, and by which rule."""

    event: Event | None
    rule: ConditioningRule


UNCONDITIONAL = Condition(None, "natural")


class Model(Cached, Rounded, ABC):
    """What every uncertainty model answers. A subclass supplies `_lower_expectation`.

    Given an event B, natural extension is vacuous on B if its lower probability is zero. Regular
    extension drops the pmfs that give B probability zero, and is natural extension if all do.
    The default `rule` is "natural", except for `AcceptableGambles`.

    >>> M = CredalSet.from_points(Space(["be", "jp", "p"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
    >>> M.upper("p"), M.lower([1, 2, 3]), M.bounds("p", given={"jp", "p"}, rule="regular")
    (1/3, 1, [0, 1/2])
    >>> M.lower_many([[1, 2, 3], [3, 2, 1]]), M.upper_many(["be", "p"])
    ([1, 2], [1, 1/3])
    """

    space: Outcomes
    _is_parametric = False

    @abstractmethod
    def _lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        """The lower prevision of a gamble that has been read on the model's space."""

    def _lower_expectations(self, gambles: Sequence[Gamble], condition: Condition) -> list[Rational]:
        """The same for many gambles, which a subclass may know a quicker way to."""
        return [self._lower_expectation(gamble, condition) for gamble in track(gambles, "Bounds")]

    def _default_rule(self, given: Event) -> ConditioningRule:
        return "natural"

    def _read_condition(self, given: EventLike | None, rule: ConditioningRule | None) -> Condition:
        if given is None and rule is None:
            return UNCONDITIONAL
        if rule is not None:
            rule = read_choice(rule, RULES, "rule")
        if given is None:
            return Condition(None, rule or "natural")
        event = read_condition(self.space, given)
        return Condition(event, rule or self._default_rule(event))

    @explains_keywords
    def lower(self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None) -> Rational:
        """The lower prevision of a gamble, or the lower probability of an event.

        A gamble that holds sympy symbols gets a sympy `Min` over the vertices instead of a number.
        """
        return self._lower_expectation(read_gamble(self.space, x), self._read_condition(given, rule))

    @explains_keywords
    def upper(self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None) -> Rational:
        """The upper prevision or probability: minus the lower prevision of minus the gamble."""
        return _conjugate(self._lower_expectation(-read_gamble(self.space, x), self._read_condition(given, rule)))

    @explains_keywords
    def bounds(
        self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> Interval:
        """The interval from `lower` to `upper`."""
        gamble, condition = read_gamble(self.space, x), self._read_condition(given, rule)
        lower, against = self._lower_expectation(gamble, condition), self._lower_expectation(-gamble, condition)
        return known_to(Interval((lower, _conjugate(against))), precision_of(self, gamble))

    @explains_keywords
    def lower_many(
        self, gambles: Iterable[GambleLike], *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> list[Rational]:
        """`lower` for each gamble of a list, or each row of a 2-D array or DataFrame."""
        return self._lower_expectations(read_gambles(self.space, gambles), self._read_condition(given, rule))

    @explains_keywords
    def upper_many(
        self, gambles: Iterable[GambleLike], *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> list[Rational]:
        """`upper` for each gamble of a list, or each row of a 2-D array or DataFrame."""
        opposites = [-gamble for gamble in read_gambles(self.space, gambles)]
        return list(map(_conjugate, self._lower_expectations(opposites, self._read_condition(given, rule))))

    def __contains__(self, item: object) -> bool:
        raise InputError(f"To ask whether a {type(self).__name__} allows a pmf, write p in CredalSet.of(model).")


def _conjugate(lower: Rational) -> Rational:
    """The upper prevision of f, from the lower prevision of -f."""
    if type(lower) is Rational or not symbolic.is_expression(lower):
        return -lower
    return cast(Rational, symbolic.opposite(lower))


class NotConvex:
    """A set of pmfs that is no model, though it has convex approximations that are."""


def read_model(model: object, what: str = "The model") -> Model:
    if isinstance(model, NotConvex):
        raise InputError(f"{what} is a Jeffrey image, which need not be convex; use its .inner or .outer.")
    if not isinstance(model, Model):
        raise InputError(f"{what} is a {type(model).__name__}; give a model, such as X.pmf(...) or a CredalSet.")
    if model._is_parametric:
        raise InputError(f"{what} holds symbols, and only a numeric one can stand here; take model.subs({{...}}).")
    return model


def condition_for(model: Model, given: EventLike | None, rule: ConditioningRule | None) -> Condition:
    """Read `given` and `rule` as the model's own queries do."""
    return model._read_condition(given, rule)


def rounding_of(model: Model, gamble: Gamble, prevision: Fraction) -> Fraction:
    """How far rounding in the model and in the gamble may have moved a prevision."""
    in_masses, in_payoffs = precision_of(model).error, precision_of(gamble).error
    if not (in_masses or in_payoffs):
        return Fraction(0)
    # An error in the masses acts on the gamble's deviation from the prevision, whatever their common size.
    least, greatest = range_of(gamble)
    deviation = 2 * min(greatest - prevision, prevision - least)
    return in_masses * deviation + in_payoffs * size_at(gamble, prevision)
