"""Spaces, their pmfs, and the models that are a polytope of pmfs.

These three stand together since each needs the next: a space makes pmfs, a pmf is a model, and a model has a space.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from imprecise.arithmetic import EXACT, Precision, Rational, symbolic
from imprecise.core.assessment import Assessment
from imprecise.core.certificate import SIDES, Certificate, Side, conjugate
from imprecise.core.envelope_certificate import EnvelopeCertificate
from imprecise.core.loss import Loss, loss_error
from imprecise.core.measures import Measured
from imprecise.core.model import UNCONDITIONAL, Condition, ConditioningRule
from imprecise.core.unlisted import Unlisted
from imprecise.core.verdict import Interval
from imprecise.errors import ConflictError, InputError
from imprecise.geometry.linear import Row, Transfer, coprime, integers, matrix, scatter
from imprecise.geometry.polytopes import Hull, Image, IntervalCore, Polytope, lower_variance, upper_variance
from imprecise.inputs import read_choice
from imprecise.spaces import (
    Event,
    EventLike,
    Gamble,
    GambleLike,
    Outcomes,
    PmfLike,
    Subject,
    check_outcomes,
    event_from_flags,
    flags_of,
    gamble_of,
    has_symbols,
    mask_of,
    numeric,
    read_condition,
    read_event,
    read_gamble,
    read_point,
    row_of,
    scale_of,
)
from imprecise.spaces.logic import (
    Assignments,
    Coordinates,
    VariableLike,
    as_formula,
    has_formulas,
    product_of,
    read_variables,
    variable_on,
)
from imprecise.spaces.statements import Statement
from imprecise.support import Memo, explains_keywords, lazy, thresholds

T = TypeVar("T")

OF_A_CREDAL_SET = frozenset(
    ("vertices", "edges", "facets", "equalities", "dimension", "is_empty", "condition", "map", "statements")
)


class Space(Outcomes):
    """The possible outcomes: ordered, distinct, hashable labels. Exactly one of them occurs.

    Parameters
    ----------
    outcomes : list, tuple or range
        The labels, such as text, numbers or tuples. Lists of payoffs and of probabilities follow their order, and the
        space keeps them as `outcomes`.

    Raises
    ------
    InputError
        If there are none, or one is listed twice.
    TooLargeError
        If there are over a million.

    See Also
    --------
    variables, propositions : Make a space of named variables.

    References
    ----------
    Quaeghebeur (2022), section 3.2.1.

    Examples
    --------
    >>> X = Space(["sun", "rain", "snow"])
    >>> X.event({"rain", "snow"}), X.gamble({"sun": 2}), X.pmf(lambda outcome: 1 / 3)
    ({rain, snow}, (2, 0, 0), (1/3, 1/3, 1/3))
    >>> X.outcomes, X.size, X.names
    (('sun', 'rain', 'snow'), 3, ())
    """

    @classmethod
    def product(cls, *spaces: Outcomes, names: str | Iterable[str] | None = None) -> Space:
        """The space of tuples with one outcome of each space.

        Parameters
        ----------
        *spaces : Space
            The factors. The last one varies fastest.
        names : str or list of str, optional
            A name for each variable, in a list or in one text such as `"coin die"`.

        Returns
        -------
        Space
            If all the spaces have variables, or `names` are given, it has those, and flat tuples with a value for each.
            `X[name]` is then one of its variables.

        Raises
        ------
        TooLargeError
            If it has no variables, and over a million outcomes.

        Examples
        --------
        >>> Space.product(Space(["H", "T"]), Space([1, 2])).outcomes
        (('H', 1), ('H', 2), ('T', 1), ('T', 2))
        >>> Space.product(Space(["H", "T"]), Space([1, 2]), names="coin die")["die"] + 1
        die + 1
        """
        if names is not None or (spaces and all(read_space(space).names for space in spaces)):
            return product_of(JointSpace, list(map(read_space, spaces)), names)
        check_outcomes(math.prod(read_space(space).size for space in spaces))
        return Space(itertools.product(*spaces))

    def __getitem__(self, name: str) -> Any:
        """The variable with this name."""
        raise InputError(f"{self} has no variables; for the event of an outcome, write X.event({name!r:.60}).")

    def event(self, *outcomes: EventLike) -> Event:
        """An event, from a set or list of outcomes, a boolean mask, or a predicate on outcomes.

        Parameters
        ----------
        *outcomes : label, set, list, array or function
            Several outcomes, or one argument that gives the whole event. A single outcome that is a number needs
            braces, as in `{3}`.

        Returns
        -------
        Event

        Raises
        ------
        InputError
            If a label is no outcome, or the input could be read in two ways.

        Examples
        --------
        >>> die = Space(range(1, 7))
        >>> die.event(5, 6), die.event({3}), die.event(lambda x: x % 2 == 0)
        ({5, 6}, {3}, {2, 4, 6})
        """
        return read_event(self, outcomes[0] if len(outcomes) == 1 else cast(EventLike, list(outcomes)))

    def gamble(self, values: GambleLike) -> Gamble:
        """A gamble, from payoffs in order or by label, or from a function of the outcome.

        Parameters
        ----------
        values : list, array, dict, Series or function
            The payoffs, as numbers, text such as `"1/3"`, or sympy expressions. A label left out pays 0. An event gives
            its indicator, and a numeric variable its values.

        Returns
        -------
        Gamble

        Raises
        ------
        InputError
            If a list has the wrong length, a label is no outcome, or a payoff is no number.

        Examples
        --------
        >>> X = Space(["sun", "rain", "snow"])
        >>> X.gamble([2, -1, "1/2"]), X.gamble({"sun": 2}), X.gamble(len)
        ((2, -1, 1/2), (2, 0, 0), (3, 4, 4))
        """
        if isinstance(values, Subject) and has_formulas([values]):
            return gamble_of(self, values)
        return Gamble(self, values)

    def pmf(self, values: PmfLike, *, normalise: bool = False) -> Pmf:
        """A pmf, from probabilities in order or by label, or from a function of the outcome.

        Parameters
        ----------
        values : list, array, dict, Series or function
            The probabilities, as numbers or as text such as `"1/3"` or `"25%"`. A label left out gets 0.
        normalise : bool, default False
            Divide them by their total, as counts, percentages and rounded tables need.

        Returns
        -------
        Pmf

        Raises
        ------
        InputError
            If they do not fit the space, if one is negative, or if they do not total 1 and are not to be normalised.

        Examples
        --------
        >>> X = Space(["sun", "rain", "snow"])
        >>> X.pmf([0.5, 0.3, 0.2]), X.pmf({"sun": 6, "rain": 2}, normalise=True)
        ((1/2, 3/10, 1/5), (3/4, 1/4, 0))
        """
        if isinstance(values, Pmf) and values.space == self:
            return values
        return Pmf(self, values, normalise=normalise)


class JointSpace(Assignments, Space):
    """The space of named variables. `X[name]` is one of them, and `X.names` lists them.

    >>> X = propositions("A B")[0].space
    >>> X, X.names, X["A"] & ~X["B"], X.outcomes
    (Space(A, B), ('A', 'B'), A ∧ ¬B, ((False, False), (False, True), (True, False), (True, True)))
    """

    def __getitem__(self, name: str) -> Any:
        return variable_on(self, self._variable(name))

    def _as_formula(self, item: T) -> T:
        return cast(T, as_formula(self, item)) if self._is_large else item


def read_space(space: object) -> Space:
    if not isinstance(space, Space):
        raise InputError(f"Expected a Space, not {space!r:.80}; write Space([...]) with the outcomes.")
    return space


class PolytopeModel(Measured["Pmf"]):
    """A model whose pmfs form a polytope: the mixtures of finitely many pmfs.

    Besides the bounds of any `Model`, it has `variance`, the proofs of `explain`, and measures such as `entropy`.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    CredalSet.of : Gives the polytope itself, with its vertices and facets.

    Notes
    -----
    A subclass supplies `_polytope`. One made of statements also gives its `_assessment`, whose stakes then prove bounds
    and losses. One that speaks inside events of probability zero says so in `_is_conditional`, and what it says there
    in `_given_null`.

    Examples
    --------
    >>> M = CredalSet.from_points(Space(["be", "jp", "p"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
    >>> M.variance("p"), M.explain([3, 2, 1]).check()
    ([0, 2/9], True)
    """

    space: Space

    if not TYPE_CHECKING:  # which would then allow any attribute

        def __getattr__(self, name):
            advice = f"; write CredalSet.of(model).{name}" if name in OF_A_CREDAL_SET else ""
            raise AttributeError(
                f"{type(self).__name__!r} object has no attribute {name!r}{advice}", name=name, obj=self
            )

    def _pmf(self, point: Row, precision: Precision = EXACT) -> Pmf:
        return pmf_from_point(self.space, point, max(precision, self._precision))

    @property
    def _assessment(self) -> Assessment | None:
        """The bets that the model was given by, where they are few enough for a linear program."""
        return None

    @property
    def _unlisted(self) -> Unlisted[Pmf] | None:
        """What answers in place of the polytope, if the space is too large to list."""
        return None

    @property
    def _is_conditional(self) -> bool:
        return False

    def _given_null(self, event: Event) -> Polytope:
        """The conditional pmfs of natural extension, given an event that can have probability zero."""
        return IntervalCore.vacuous(flags_of(event))

    def _statements(self) -> Sequence[Statement] | None:
        """Statements that say all that the model says, where it has a short list of them."""
        return None

    _is_given_by_bounds = False  # so that the rounding of a large probability may fall on the small ones

    def _loosened(self, further: Fraction) -> PolytopeModel:
        return self

    def _loss(self) -> Loss | None:
        """The bets that lose, if the model is inconsistent."""
        if self._unlisted:
            return self._unlisted.loss()
        if not (self._is_stated_conditionally or self._polytope.is_empty):
            return None
        assert self._assessment is not None
        return self._assessment.partial_loss

    # Conditional statements can clash inside an event of probability zero, which leaves the polytope non-empty.
    _is_stated_conditionally = False

    def _require_consistent(self, subject: str = "The model") -> None:
        if loss := self._loss():
            raise loss_error(loss, subject)

    def _members(self, subject: str = "The model") -> Polytope:
        """The polytope of a consistent model."""
        self._require_consistent(subject)
        return self._polytope

    def _least(self, polytope: Polytope, cost: Row) -> Fraction:
        """A least expectation. An empty polytope is found out here, at no extra cost."""
        value = polytope.least_value(cost)
        if value is None:
            self._members()
        assert value is not None
        return value

    def _is_possible(self, event: Event, rule: ConditioningRule) -> bool:
        """Whether the rule conditions the model's own pmfs: all give the event some probability, or any does."""
        if self._unlisted:
            return bool(self._lower_expectation(event.indicator * (1 if rule == "natural" else -1), UNCONDITIONAL))
        polytope, inside = self._given(UNCONDITIONAL), flags_of(event)
        if polytope.depth > thresholds.SHALLOW:  # a bound would walk the whole chain, at each step of a loop
            flags, members = np.array(inside, dtype=bool), self._members()
            return not members.support_within(~flags).any() if rule == "natural" else bool(members.support[flags].any())
        cost = inside if rule == "natural" else [-flag for flag in inside]
        return bool(self._least(polytope, cost))

    @lazy
    def _conditionals(self) -> Memo[Polytope]:
        return Memo()

    def _given(self, condition: Condition) -> Polytope:
        """The pmfs over which a query ranges."""
        event, rule = condition
        if event is None:
            return self._members() if self._is_stated_conditionally else self._polytope

        def conditioned() -> Polytope:
            if self._is_possible(event, rule):
                return Image(self._polytope, Transfer.scaling(flags_of(event)))
            return self._given_null(event)

        return self._conditionals.recall((mask_of(event), rule), conditioned)

    def _image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        if self._unlisted:
            return self._unlisted.image(coordinates, condition)
        moves = dict.fromkeys(enumerate(coordinates.places()), 1)
        return Image(self._given(condition), Transfer(moves, len(self.space), coordinates.size))

    def _on_a_list(self, gamble: Gamble, condition: Condition) -> tuple[Gamble, Polytope]:
        """A gamble and the pmfs that a query ranges over; for a model that is not listed, on the gamble's variables."""
        if not self._unlisted:
            return gamble, self._given(condition)
        coordinates, seen, _ = Coordinates.for_query(cast(JointSpace, self.space), gamble, None)
        return seen, self._image(coordinates, condition)

    def _lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        if has_symbols(gamble):
            self._require_consistent()
            gamble, polytope = self._on_a_list(gamble, condition)
            return cast(Rational, symbolic.lower_envelope(gamble.values(), polytope.vertices.tolist()))
        if self._unlisted:
            self._require_consistent()
            return self._unlisted.lower_expectation(gamble, condition)
        top, bottom = self._least(self._given(condition), row_of(gamble)).as_integer_ratio()
        return Rational(top, bottom * scale_of(gamble))

    def _lower_expectations(self, gambles: Sequence[Gamble], condition: Condition) -> list[Rational]:
        if self._unlisted or any(map(has_symbols, gambles)):
            return super()._lower_expectations(gambles, condition)
        values = self._given(condition).minima(matrix(list(map(row_of, gambles)), len(self.space)))
        if values is None:
            self._members()
        pairs = zip(values or [], gambles, strict=True)
        return [Rational(value.numerator, value.denominator * scale_of(gamble)) for value, gamble in pairs]

    @explains_keywords
    def variance(
        self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> Interval:
        """The exact range of a gamble's variance, E(x^2) - E(x)^2, over the model's pmfs.

        The greatest variance need not be at a vertex.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or a formula in variables. A gamble is a list of
            payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric variable.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        Interval
            It runs from the least variance to the greatest.

        Raises
        ------
        InputError
            If the gamble holds symbols.
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> coin = CredalSet.from_statements(Space(["H", "T"]), P("H").between(1/4, 3/4))
        >>> coin.variance("H"), coin.variance([10, -10])
        ([3/16, 1/4], [75, 100])
        """
        gamble = read_gamble(self.space, x)
        self._require_consistent()
        gamble, polytope = self._on_a_list(numeric(gamble), self._read_condition(given, rule))
        row, square = row_of(gamble), scale_of(gamble) ** 2
        return Interval(Rational(side(polytope, row) / square) for side in (lower_variance, upper_variance))

    @explains_keywords
    def explain(
        self,
        x: GambleLike,
        *,
        given: EventLike | None = None,
        rule: ConditioningRule | None = None,
        side: Side = "lower",
    ) -> Certificate[Pmf]:
        """Why a bound holds: the certificate of `lower`, or with `side="upper"` that of `upper`.

        It shows a pmf that attains the bound, and why no pmf of the model goes beyond it.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or a formula in variables. A gamble is a list of
            payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric variable.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.
        side : {"lower", "upper"}, default "lower"
            Which bound to prove.

        Returns
        -------
        Certificate
            Display it to read the proof. Its `check` redoes the arithmetic with no solver.

        Raises
        ------
        InputError
            If the gamble holds symbols.
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> L = LowerPrevision(Space(["a", "b", "c"]), [P("a") >= 1/2, P("b") >= 1/4])
        >>> why = L.explain("c", side="upper")
        >>> why.value, why.pmf, why.stakes, why.check()
        (1/4, (1/2, 1/4, 1/4), (1, 1), True)
        """
        gamble = numeric(read_gamble(self.space, x))
        self._require_consistent()
        condition = self._read_condition(given, rule)
        if read_choice(side, SIDES, "side") == "upper":
            return conjugate(self._certificate(-gamble, condition))
        return self._certificate(gamble, condition)

    def _certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        if self._unlisted:
            return self._unlisted.certificate(gamble, condition)
        to_pmf = partial(pmf_from_point, self.space, precision=self._precision)
        if self._assessment is not None:
            return self._assessment.explain(gamble, condition, to_pmf)
        event, rule = condition
        beyond_zero = None if event is None or self._is_possible(event, rule) else self._given(condition)
        return EnvelopeCertificate.build(self._polytope, beyond_zero, gamble, condition, to_pmf)


class Pmf(Gamble, PolytopeModel):
    """A probability mass function, made by `Space.pmf`. It is indexed like a gamble, and is a precise model.

    Its probabilities are not negative, and total 1. Its `lower` and `upper` agree, unless they are given an event of
    probability zero.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    Space.pmf : Makes one.
    CredalSet.from_points : The mixtures of several.

    Examples
    --------
    >>> p = Space(["a", "b", "c"]).pmf({"a": "1/4", "b": 0.75})
    >>> p, p["b"], p.support, p.expectation([4, 8, 1])
    ((1/4, 3/4, 0), 3/4, {a, b}, 7)
    """

    space: Space

    def __init__(self, space: Space, values: PmfLike, *, normalise: bool = False) -> None:
        self.space = space
        self._row, self._scale, self._precision = read_point(space, values, normalise)

    @classmethod
    def _proportional_to(cls, space: Space, point: Row, precision: Precision) -> Pmf:
        return cls._of(space, point, sum(point), precision)

    @lazy
    def _polytope(self) -> Hull:
        return Hull(integers([self._row]))

    @property
    def support(self) -> Event:
        """The outcomes with positive probability."""
        return event_from_flags(self.space, self._row)

    def marginal(self, *variables: VariableLike) -> Pmf:
        """The pmf of some variables or formulas: on their values, or on tuples for several.

        Parameters
        ----------
        *variables : Variable, Proposition or str
            Variables of the space, their names, or formulas in them such as `x + y`.

        Returns
        -------
        Pmf

        Raises
        ------
        InputError
            If one is not a variable of the space.

        Examples
        --------
        >>> red, blue = variables(red=[1, 2], blue=[1, 2])
        >>> red.space.pmf([1/4] * 4).marginal(red + blue).items()
        [(2, 1/4), (3, 1/2), (4, 1/4)]
        """
        coordinates = Coordinates.of(read_variables(variables, self.space))
        space = coordinates.own_space(JointSpace)
        point = scatter(np.array(coordinates.places()), np.array(self._row, dtype=object), len(space))
        return pmf_from_point(space, coprime(point.tolist()), self._precision)

    @explains_keywords
    def expectation(self, x: GambleLike, *, given: EventLike | None = None) -> Rational:
        """The expectation of a gamble, or the probability of an event.

        It is the sum of p(w) x(w) over the outcomes w.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or a formula in variables. A gamble is a list of
            payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric variable.
        given : event-like, optional
            The event to condition on by Bayes's rule, such as `{"a", "b"}`.

        Returns
        -------
        Rational

        Raises
        ------
        ConflictError
            If `given` has probability zero. `bounds` still answers then.

        Examples
        --------
        >>> p = Space(["a", "b", "c"]).pmf([1/2, 1/4, 1/4])
        >>> p.expectation([4, 8, 0]), p.expectation("a", given={"a", "b"})
        (4, 2/3)
        """
        if given is not None:
            given = read_condition(self.space, given)
            if (self.support & given).is_empty:
                raise ConflictError(
                    f"{given} has probability zero, so the expectation given it is undefined; use bounds."
                )
        return self.lower(x, given=given)


def pmf_from_point(space: Space, point: Row, precision: Precision = EXACT) -> Pmf:
    """The pmf proportional to non-negative integers."""
    return Pmf._proportional_to(space, point, precision)
