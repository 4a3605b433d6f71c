"""Lower probabilities: a price for each event."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence, Set
from fractions import Fraction
from itertools import pairwise
from typing import Self

import numpy as np

from imprecise.arithmetic import (
    EXACT,
    NumberLike,
    Precision,
    Rational,
    as_float,
    exact,
    precision_of,
    read_numbers,
    read_probabilities,
    total_precision,
)
from imprecise.assessments.lower_prevision import Assessed
from imprecise.assessments.monotonicity import NegativeMass, Shortfall, inclusion_exclusion
from imprecise.assessments.set_function import SetFunction
from imprecise.core import (
    Assessment,
    PolytopeModel,
    Space,
    Verdict,
    members_of,
    pmf_from_point,
    read_polytope_model,
    read_space,
)
from imprecise.display import Block, Sentence, Table
from imprecise.errors import InputError
from imprecise.geometry.linear import Matrix, coprime, integers
from imprecise.geometry.polytopes import Polytope, TabulatedCore
from imprecise.geometry.set_functions import subsets
from imprecise.spaces import (
    Event,
    EventLike,
    EventOrder,
    Gamble,
    GambleLike,
    Masses,
    Pairs,
    event_from_mask,
    events_in_order,
    extent,
    gamble_from_row,
    mask_of,
    numeric,
    read_event_vector,
    read_gamble,
    read_mask,
    read_pairs_on,
    read_queried_mask,
)
from imprecise.spaces.statements import Statement, event_bound
from imprecise.support import check_table, explains_keywords, lazy

STATED_OUTCOMES = 6  # up to here even a 2-monotone table is treated as its statements, which gives stakes


class LowerProbability(Assessed):
    """A lower probability for each event, given as (event, value) pairs.

    `L[A]` is the stated value, and for an event left out, the natural extension of the others. `L.lower(A)` is always
    the natural extension, so it is higher where a stated value is incoherent.

    Parameters
    ----------
    space : Space
        The outcomes.
    pairs : list of (event, number), or dict
        An event is a set of outcomes, one label that is no number, or text such as `"{a, b}"`. The empty event has 0
        and the sure one has 1, without being listed.

    Raises
    ------
    InputError
        If a value is not between 0 and 1, or an event is given two different values.

    See Also
    --------
    LowerPrevision : For bounds on gambles, and conditional ones.
    MassFunction : For a belief function.

    References
    ----------
    Quaeghebeur (2022), section 3.3.2.

    Examples
    --------
    >>> L = LowerProbability(Space(["a", "b", "c"]), [({"a", "b"}, 1/2), ({"a", "c"}, 1/2), ({"b", "c"}, 1/2)])
    >>> L[{"a", "b"}], L["a"], L.upper("a"), len(L.statements)
    (1/2, 0, 1/2, 3)
    >>> bool(L.is_coherent()), bool(L.is_belief_function()), L.mobius()[{"a", "b", "c"}]
    (True, False, -1/2)
    """

    _precision = EXACT  # that of the values, which are read before there are statements
    _rigid: Set[int] = frozenset()  # the masks of the events whose values are exact among computed floats

    # The event `_masks[k]` was given the value `_values[k] / _scale`. The empty event is first and the sure one last.
    _masks: Sequence[int]

    def __init__(self, space: Space, pairs: Pairs[NumberLike]) -> None:
        self.space, whole = read_space(space), (1 << len(read_space(space).outcomes)) - 1
        read = read_pairs_on(read_space(space), pairs)
        masks = [read_mask(space, item) for item, _ in read]
        values, self._scale, self._precision = read_probabilities(
            [number for _, number in read], lambda place: f"The lower probability of {read[place][0]}"
        )
        if self._precision.is_computed:
            self._rigid = {mask for mask, (_, number) in zip(masks, read, strict=True) if as_float(number) is None}
        stated = {0: 0, whole: self._scale}
        for mask, value in zip(masks, values, strict=True):
            if not self._precision.agree(stated.setdefault(mask, value), value):
                new, old = Rational(value, self._scale), Rational(stated[mask], self._scale)
                raise InputError(f"{event_from_mask(space, mask)} cannot have lower probability {new}; it has {old}.")
        masks = sorted(stated)
        self._masks = range(whole + 1) if len(masks) > whole else masks  # a range finds an event at once
        self._values = integers([stated[mask] for mask in masks])

    @classmethod
    def _of_table(cls, space: Space, table: Matrix, scale: int, precision: Precision) -> Self:
        made = cls.__new__(cls)
        made.space, made._masks, made._values, made._scale = space, range(len(table)), table, scale
        made._precision = precision
        return made

    @classmethod
    def of(cls, model: PolytopeModel) -> LowerProbability:
        """The lower probability that any model gives to each event.

        Bounds on events need not determine a model, so the result can have wider bounds on other gambles.

        Parameters
        ----------
        model : PolytopeModel
            A credal set, a pmf or any other model with a polytope of pmfs. A `LowerProbability` is returned as it is.

        Returns
        -------
        LowerProbability

        Raises
        ------
        SureLossError
            If the model is inconsistent.
        TooLargeError
            If the table over all events passes `limits.subsets`.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= P("b"))
        >>> L = LowerProbability.of(M)
        >>> L[{"a", "c"}], M.lower([1, -1, 0]), L.lower([1, -1, 0])
        (1/2, 0, -1/2)
        """
        if isinstance(model, LowerProbability):
            return model
        table, scale = members_of(read_polytope_model(model)).lower_table()
        return cls._of_table(model.space, table, scale, precision_of(model))

    @classmethod
    def from_mobius(cls, space: Space, pairs: Pairs[NumberLike], *, normalise: bool = False) -> LowerProbability:
        """The zeta transform of (event, mass) pairs: L(A) is the sum of the masses of the subsets of A.

        Parameters
        ----------
        space : Space
            The outcomes.
        pairs : list of (event, number), or dict
            The Möbius masses, which total 1 and may be negative. An event is a set of outcomes, one label that is no
            number, or text such as `"{a, b}"`. One that is left out has no mass.
        normalise : bool, default False
            Divide the masses by their total.

        Returns
        -------
        LowerProbability

        Raises
        ------
        InputError
            If the masses do not total 1 and are not to be normalised, if the empty event has mass, or if some event
            would get a value below 0 or above 1.
        TooLargeError
            If the table over all events passes `limits.subsets`.

        Examples
        --------
        >>> LowerProbability.from_mobius(Space(["a", "b"]), [("a", 1/4), ({"a", "b"}, 3/4)]).bounds("a")
        [1/4, 1]
        """
        read = read_pairs_on(read_space(space), pairs)
        masks = [read_mask(read_space(space), event) for event, _ in read]
        masses = read_numbers([mass for _, mass in read])
        precision, scale = total_precision(masses, "masses", normalise), sum(masses.row)
        table = subsets.zeta(subsets.dense(masks, masses.row, len(space)))
        rounding = precision.error * sum(map(abs, masses.row))

        def refusal(mask: int) -> InputError:
            value = Rational(int(table[mask]), scale)
            return InputError(f"{event_from_mask(space, mask)} would get lower probability {value}.")

        if table[0] != 0:
            raise refusal(0)
        if int(table.min()) < -rounding:
            raise refusal(int(table.argmin()))
        if int(table.max()) > scale + rounding:
            raise refusal(int(table.argmax()))
        return cls._of_table(space, table.clip(0, scale) if rounding else table, scale, precision)

    @classmethod
    def from_vector(cls, space: Space, values: Iterable[NumberLike], order: EventOrder) -> LowerProbability:
        """From one value for each of the 2^n events, the empty one first, as other packages keep them.

        Parameters
        ----------
        space : Space
            The outcomes.
        values : list or array
            From 0 for the empty event to 1 for the sure one.
        order : {"binary", "size"}
            On outcomes a, b, c the first is {}, a, b, ab, c, ac, bc, abc. The second is {}, a, b, c, ab, ac, bc, abc.

        Returns
        -------
        LowerProbability

        Examples
        --------
        >>> L = LowerProbability.from_vector(Space(["a", "b", "c"]), [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 1], "size")
        >>> L["c"], L.to_vector("binary")
        (3/10, [0, 1/10, 1/5, 2/5, 3/10, 1/2, 3/5, 1])
        """
        return LowerProbability(space, read_event_vector(read_space(space), values, order))

    def to_vector(self, order: EventOrder) -> list[Rational]:
        """The value of each of the 2^n events, in an order of `from_vector`.

        Parameters
        ----------
        order : {"binary", "size"}
            On outcomes a, b, c the first is {}, a, b, ab, c, ac, bc, abc. The second is {}, a, b, c, ab, ac, bc, abc.

        Returns
        -------
        list of Rational
            An event that was left out has its natural extension.

        Raises
        ------
        SureLossError
            If an event was left out, and the others incur sure loss.
        TooLargeError
            If the table over all events passes `limits.subsets`.

        Examples
        --------
        >>> LowerProbability(Space(["a", "b", "c"]), {"a": 1/2, "c": 1/4}).to_vector("size")
        [0, 1/2, 0, 1/4, 1/2, 3/4, 1/4, 1]
        """
        masks, function = events_in_order(self.space, order), self._set_function
        return [Rational(value, function.scale) for value in function.table[masks].tolist()]

    @lazy
    def statements(self) -> tuple[Statement, ...]:
        """The stated values, as statements."""
        check_table(len(self._masks), len(self.space))
        return tuple(
            event_bound(event, value, None, EXACT if mask_of(event) in self._rigid else self._precision)
            for event, value in stated_values(self)
        )

    @property
    def _is_complete(self) -> bool:
        """Whether every event was given a value."""
        return len(self._masks) == 1 << len(self.space)

    @property
    def _is_large(self) -> bool:
        """Whether it is a complete table, with so many statements that a linear program is best avoided."""
        return self._is_complete and len(self.space) > STATED_OUTCOMES

    @lazy
    def _set_function(self) -> SetFunction:
        """The stated values, and the natural extension for each event left out."""
        if self._is_complete:
            return SetFunction(self._values, self._scale, self._precision)
        natural, scale = self._members().lower_table()
        table = natural.astype(object) * self._scale
        table[self._masks] = self._values.astype(object) * scale
        return SetFunction(integers(table), scale * self._scale, self._precision)

    @lazy
    def _assessment(self) -> Assessment | None:
        """A large 2-monotone table needs no bets: the greedy rule gives its bounds, and it is coherent."""
        if self._is_large and self._set_function.is_exactly_two_monotone:
            return None
        return self._stated

    @lazy
    def _polytope(self) -> Polytope:
        return TabulatedCore(self._values) if self._assessment is None else self._assessment.polytope

    @property
    def _is_conditional(self) -> bool:
        return False

    def _loosened(self, further: Fraction) -> PolytopeModel:
        return self if self._assessment is None else super()._loosened(further)

    def __eq__(self, other: object) -> bool:
        return self._value() == other._value() if isinstance(other, LowerProbability) else NotImplemented

    __hash__ = Assessed.__hash__

    def _value(self) -> Hashable:
        divisor = math.gcd(*self._values.tolist())
        return self.space, tuple(self._masks), tuple((self._values // divisor).tolist())

    def is_coherent(self) -> Verdict:
        """Whether every stated value equals its natural extension; see `LowerPrevision.is_coherent`."""
        if self._assessment is None or (self._is_large and self._precision.is_computed and self.is_k_monotone(2)):
            return Verdict(True, None, "it is coherent, since it is 2-monotone.")
        return super().is_coherent()

    def __getitem__(self, event: EventLike) -> Rational:
        mask = read_queried_mask(self.space, event)
        if mask in self._masks:
            return Rational(int(self._values[self._masks.index(mask)]), self._scale)
        return exact(self.lower(event_from_mask(self.space, mask)))

    __iter__ = None  # indexing is by event, so Python's fallback of counting from zero would mislead

    def mobius(self) -> Masses:
        """The Möbius transform: each event with a non-zero mass, negative ones included.

        These are the masses m for which L(A) is the sum of m(B) over the subsets B of A. Index the result by event.
        """
        masks, weights = subsets.sparse(self._set_function.mobius)
        return Masses(self.space, masks, weights, sum(weights))

    @explains_keywords
    def choquet(self, x: GambleLike) -> Rational:
        """The Choquet integral. It equals `lower` if the function is 2-monotone, and is otherwise at most that.

        It starts from the least payoff. Each step up to the next payoff t adds the height of the step times the lower
        probability of the event that `x` pays at least t.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or an expression in variables. A gamble is a
            list of payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric
            variable.

        Returns
        -------
        Rational

        Raises
        ------
        InputError
            If the gamble holds symbols.
        SureLossError
            If it needs an event that was left out, and the others incur sure loss.

        References
        ----------
        Choquet (1954).

        Examples
        --------
        >>> L = LowerProbability(Space(["a", "b", "c"]), [("a", 1/4), ({"a", "b"}, 1/2)])
        >>> L.choquet([5, 3, 1]), 1 + 2 * L[{"a", "b"}] + 2 * L["a"]
        (5/2, 5/2)
        """
        gamble = numeric(read_gamble(self.space, x))
        ascending = sorted(zip(gamble, range(len(gamble)), strict=True))
        integral, level_set = min(gamble), (1 << len(gamble)) - 1
        for (payoff, place), (next_payoff, _) in pairwise(ascending):
            level_set ^= 1 << place
            if next_payoff > payoff:
                integral += (next_payoff - payoff) * self[event_from_mask(self.space, level_set)]
        return exact(integral)

    def shapley(self) -> Gamble:
        """The Shapley value, which shares each Möbius mass equally among the outcomes of its event.

        Returns
        -------
        Gamble
            It is a `Pmf` unless some share is negative.

        References
        ----------
        Shapley (1953).

        Miranda and Montes (2017).

        Examples
        --------
        >>> LowerProbability.from_mobius(Space(["a", "b"]), [("a", 1/4), ({"a", "b"}, 3/4)]).shapley()
        (5/8, 3/8)
        """
        row = self._set_function.shapley()
        if min(row) >= 0:
            return pmf_from_point(self.space, row, self._precision)
        return gamble_from_row(self.space, row, sum(row), self._precision)

    def banzhaf(self, *, normalise: bool = False) -> Gamble:
        """The Banzhaf value: what each outcome adds to an event without it, on average over those events.

        Parameters
        ----------
        normalise : bool
            Divide it by its total, which need not be 1. That gives a `Pmf`, unless some share is negative.

        Returns
        -------
        Gamble

        References
        ----------
        Miranda and Montes (2017).

        Examples
        --------
        >>> L = LowerProbability.of(models.pari_mutuel(Space(["a", "b", "c"]), [0.1, 0.2, 0.7], 0.3))
        >>> L.banzhaf(), L.banzhaf(normalise=True)
        ((7/80, 61/400, 313/400), (35/409, 61/409, 313/409))
        """
        row, scale = self._set_function.banzhaf()
        if normalise and sum(row) <= 0:
            raise InputError(f"The Banzhaf value totals {Rational(sum(row), scale)}, so it cannot be normalised.")
        if normalise and min(row) >= 0:
            return pmf_from_point(self.space, coprime(row), self._precision)
        return gamble_from_row(self.space, row, sum(row) if normalise else scale, self._precision)

    def is_k_monotone(self, k: int) -> Verdict:
        """Whether it is monotone, and inclusion-exclusion over any k events gives at most their union's value.

        For k = 2 that is `L[A | B] >= L[A] + L[B] - L[A & B]`. A belief function is k-monotone for every k.

        Parameters
        ----------
        k : int
            The number of events, at least 1. For 1 it asks only that a larger event never has a smaller value.

        Returns
        -------
        Verdict
            The witness of a failure is a `Shortfall`, which names the events.

        Raises
        ------
        InputError
            If `k` is not a whole number of at least 1.
        SureLossError
            If an event was left out, and the others incur sure loss.
        TooLargeError
            If the table over all events passes `limits.subsets`.

        Examples
        --------
        >>> L = LowerProbability(Space(["a", "b", "c"]), [({"a", "b"}, 1/2), ({"a", "c"}, 1/2), ({"b", "c"}, 1/2)])
        >>> bool(L.is_k_monotone(2)), bool(L.is_k_monotone(3))
        (True, False)
        """
        if not isinstance(k, int | np.integer) or k < 1:
            raise InputError(f"k is {k!r}; it must be a whole number, at least 1.")
        decrease = self._set_function.decrease(int(k))
        if decrease is None:
            return Verdict(True, None, f"it is {k}-monotone.")
        union = event_from_mask(self.space, decrease.union)
        parts = tuple(event_from_mask(self.space, mask) for mask in decrease.parts)
        witness = Shortfall(parts, union, self[union], exact(inclusion_exclusion(self, parts)), self)
        return Verdict(False, witness, f"it is not {k}-monotone.")

    def is_belief_function(self) -> Verdict:
        """Whether no Möbius mass is negative. The witness is those masses, or else a `NegativeMass`."""
        function = self._set_function
        mask = int(function.significant_mobius.argmin())
        if function.significant_mobius[mask] >= 0:
            masks, weights = subsets.sparse(function.significant_mobius)
            return Verdict(
                True, Masses(self.space, masks, weights, sum(weights)), "it is a belief function, with these masses."
            )
        event, mass = event_from_mask(self.space, mask), Rational(int(function.mobius[mask]), function.scale)
        return Verdict(
            False, NegativeMass(event, mass), "it is no belief function: ", event, " has Möbius mass ", mass, "."
        )

    def _report(self) -> list[Block]:
        def row(index: int) -> tuple[Event, Rational]:
            place = index + 1  # the empty event is not shown
            return event_from_mask(self.space, self._masks[place]), Rational(int(self._values[place]), self._scale)

        title = Sentence(f"Lower probability on {extent(self.space)}")
        return [title, Table(["event", "lower"], len(self._masks) - 1, row)]


def stated_values(model: LowerProbability) -> list[tuple[Event, Rational]]:
    """The events that were given a value, other than the empty and the sure one, with their values."""
    pairs = zip(model._masks[1:-1], model._values[1:-1].tolist(), strict=True)
    return [(event_from_mask(model.space, mask), Rational(value, model._scale)) for mask, value in pairs]
