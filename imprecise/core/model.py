"""The queries that every model answers, written once over its lower expectation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple, cast

from imprecise.arithmetic import Rational, Rounded, known_to, precision_of, symbolic
from imprecise.core.verdict import Interval
from imprecise.errors import InputError
from imprecise.inputs import read_choice
from imprecise.spaces import (
    Event,
    EventLike,
    Gamble,
    GambleLike,
    Outcomes,
    range_of,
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
    """What every uncertainty model answers: `lower`, `upper` and `bounds`, for events and gambles.

    Given an event B, natural extension is vacuous on B if its lower probability is zero. Regular extension drops the
    pmfs that give B probability zero, and is natural extension if all do. The default `rule` is "natural", except for
    `AcceptableGambles`.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    CredalSet, LowerPrevision, LowerProbability, AcceptableGambles, MassFunction : Models to build.

    Notes
    -----
    A subclass supplies `_lower_expectation`.

    References
    ----------
    Quaeghebeur (2022), sections 3.3 and 3.5.

    Examples
    --------
    >>> M = CredalSet.from_points(Space(["be", "jp", "p"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
    >>> M.upper("p"), M.lower([1, 2, 3]), M.bounds("p", given={"jp", "p"}, rule="regular")
    (1/3, 1, [0, 1/2])
    """

    space: Outcomes
    _is_parametric = False

    @abstractmethod
    def _lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        """The lower prevision of a gamble that has been read on the model's space."""

    def _lower_expectations(self, gambles: Sequence[Gamble], condition: Condition) -> list[Rational]:
        """The lower previsions of many gambles. A subclass may know a quicker way than one by one."""
        return [self._lower_expectation(gamble, condition) for gamble in track(gambles, "Bounds")]

    def _loosened(self, further: Fraction) -> Model:
        """The model with each bound moved outwards by its precision and a `further` error; itself if it has none."""
        return self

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

        It is the least expectation over the model's pmfs p: the minimum of the sum of p(w) x(w) over the outcomes w.
        As a price, it is the most that you would pay for `x`. An event counts as the gamble that pays 1 on it and 0
        elsewhere.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes such as `{"a", "b"}`, one label such as `"a"`, or an expression in variables
            such as `die >= 5`. An outcome that is a number needs the braces, as in `{3}`.

            A gamble is a list or array of payoffs in the order of the space such as `[1, -5, 0]`, a dict such as
            `{"a": 1, "b": -5}` that pays 0 where it is silent, a function of the outcome, or a numeric variable.
            A list is always a gamble here.
        given : event-like, optional
            An event B to condition on. Each pmf is conditioned on B by Bayes's rule, and the least of the conditional
            expectations is taken. Write `lower(A, given=B)`, since `lower(A | B)` is refused.
        rule : {"natural", "regular"}, optional
            What to do if some pmf gives B probability zero. If none does, the rules agree.

            - "natural" is natural extension. The answer is vacuous, which is the least payoff of `x` within B, unless
              the model has conditionals of its own that apply there.
            - "regular" is regular extension. It drops the pmfs that give B probability zero, as suits a B that was
              observed. If all of them do, it is natural extension.

            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        Rational
            A gamble that holds sympy symbols gets a sympy `Min` over the vertices instead of a number.

        Raises
        ------
        InputError
            If `x` or `given` does not fit the space or could be read in two ways, or if `given` is empty.
        SureLossError
            If the model is inconsistent. `AcceptableGambles` also raise it if B has upper probability zero and no
            `rule` is named.

        See Also
        --------
        upper, bounds : The greatest expectation, and both together.
        PolytopeModel.explain : The proof of the answer.
        MassFunction.condition : Dempster's rule and the others for belief functions.

        References
        ----------
        Quaeghebeur (2022), sections 3.3.1, 3.4.2 and 3.5.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
        >>> M.lower({"a", "b"})  # an event
        2/3
        >>> M.lower([4, 2, -3]), M.lower({"a": 4, "b": 2, "c": -3})  # a gamble, in two spellings
        (1, 1)

        The first pmf gives {b, c} probability zero, so the rules differ:

        >>> M.lower("b", given={"b", "c"}), M.lower("b", given={"b", "c"}, rule="regular")
        (0, 1/2)
        """
        return self._lower_expectation(read_gamble(self.space, x), self._read_condition(given, rule))

    @explains_keywords
    def upper(self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None) -> Rational:
        """The upper prevision of a gamble, or the upper probability of an event.

        It is the greatest expectation over the model's pmfs, and the least price at which you would sell `x`. For a
        gamble f it is `-lower(-f)`, and for an event it is 1 minus the lower probability of the complement.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or an expression in variables. A gamble is a
            list of payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric
            variable.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        Rational
            A gamble that holds sympy symbols gets a sympy `Max` over the vertices instead of a number.

        Raises
        ------
        SureLossError
            If the model is inconsistent.

        See Also
        --------
        lower : Says more about events, gambles and the rules.

        References
        ----------
        Quaeghebeur (2022), sections 3.3.1 and 3.3.2.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
        >>> M.upper("c"), M.upper([4, 2, -3]), M.upper("c", given={"b", "c"}, rule="regular")
        (1/3, 4, 1/2)
        """
        return _conjugate(self._lower_expectation(-read_gamble(self.space, x), self._read_condition(given, rule)))

    @explains_keywords
    def bounds(
        self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> Interval:
        """The interval from `lower` to `upper`: the range of an event's probability, or of a gamble's expectation.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or an expression in variables. A gamble is a
            list of payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric
            variable.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        Interval
            It unpacks to `(lower, upper)`, and has a `width`.

        Raises
        ------
        SureLossError
            If the model is inconsistent.

        See Also
        --------
        lower : Says more about events, gambles and the rules.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
        >>> M.bounds({"a", "b"}), M.bounds([4, 2, -3])
        ([2/3, 1], [1, 4])
        >>> M.bounds("c", given={"b", "c"}), M.bounds("c", given={"b", "c"}, rule="regular")
        ([0, 1], [0, 1/2])
        """
        gamble, condition = read_gamble(self.space, x), self._read_condition(given, rule)
        interval = self._bounds(gamble, condition)
        if self._precision.is_computed:
            interval._loose = partial(self._loose_bounds, gamble, condition)
        return interval

    def _loose_bounds(self, gamble: Gamble, condition: Condition) -> Interval:
        return self._loosened(Fraction(0))._bounds(gamble, condition)

    def _bounds(self, gamble: Gamble, condition: Condition) -> Interval:
        lower, against = self._lower_expectation(gamble, condition), self._lower_expectation(-gamble, condition)
        return known_to(Interval((lower, _conjugate(against))), precision_of(self, gamble))

    @explains_keywords
    def lower_many(
        self, gambles: Iterable[GambleLike], *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> list[Rational]:
        """`lower` for each gamble of a list, or each row of a 2-D array or DataFrame.

        Parameters
        ----------
        gambles : list, 2-D array or DataFrame
            Events or gambles, each written as for `lower`. In a table, each row is a gamble and each column an outcome.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        list of Rational
            One lower prevision for each, in order.

        Raises
        ------
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
        >>> M.lower_many([[1, 2, 3], [3, 2, 1], {"a", "b"}])
        [1, 2, 2/3]
        """
        return self._lower_expectations(read_gambles(self.space, gambles), self._read_condition(given, rule))

    @explains_keywords
    def upper_many(
        self, gambles: Iterable[GambleLike], *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> list[Rational]:
        """`upper` for each gamble of a list, or each row of a 2-D array or DataFrame.

        Parameters
        ----------
        gambles : list, 2-D array or DataFrame
            Events or gambles, each written as for `lower`. In a table, each row is a gamble and each column an outcome.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        list of Rational
            One upper prevision for each, in order.

        Raises
        ------
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
        >>> M.upper_many(["a", "c", [1, 2, 3]])
        [1, 1/3, 2]
        """
        opposites = [-gamble for gamble in read_gambles(self.space, gambles)]
        return list(map(_conjugate, self._lower_expectations(opposites, self._read_condition(given, rule))))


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


def margin(gamble: Gamble, prevision: Fraction, in_masses: Fraction, in_payoffs: Fraction) -> Fraction:
    """How far relative errors in the masses of a pmf and in the payoffs of a gamble may move a prevision."""
    if not (in_masses or in_payoffs):
        return Fraction(0)
    # An error in the masses acts on the gamble's deviation from the prevision, whatever their common size.
    least, greatest = range_of(gamble)
    deviation = 2 * max(min(greatest - prevision, prevision - least), Fraction(0))
    return in_masses * deviation + in_payoffs * size_at(gamble, prevision)


def rounding_of(model: Model, gamble: Gamble, prevision: Fraction) -> Fraction:
    """How far rounding in a model and in a gamble may have moved a prevision."""
    return margin(gamble, prevision, precision_of(model).error, precision_of(gamble).error)
