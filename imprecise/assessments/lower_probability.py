"""Lower probabilities: set functions, with their transforms and their monotonicity."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from imprecise.arithmetic import (
    EXACT,
    Precision,
    Rational,
    exact,
    precision_of,
    read_numbers,
    read_probabilities,
    total_precision,
)
from imprecise.assessments.lower_prevision import Assessed
from imprecise.assessments.monotonicity import NegativeMass, Shortfall, inclusion_exclusion
from imprecise.core import Assessment, Space, Verdict, members_of, pmf_from_point, read_polytope_model, read_space
from imprecise.display import Block, Sentence, Table, markup
from imprecise.errors import InputError
from imprecise.geometry.linear import Matrix, integers, with_headroom
from imprecise.geometry.polytopes import Polytope, TabulatedCore
from imprecise.geometry.set_functions import subsets
from imprecise.spaces import (
    Event,
    Gamble,
    Masses,
    Statement,
    event_bound,
    event_from_mask,
    gamble_from_row,
    numeric,
    read_gamble,
    read_mask,
    read_pairs,
)
from imprecise.support import check_table, lazy, thresholds


class LowerProbability(Assessed):
    """A lower probability for each event, given as (event, value) pairs.

    `L[A]` is the stated value, and for an event left out, the natural extension of the others.

    >>> L = LowerProbability(Space(["a", "b", "c"]), [({"a", "b"}, 1/2), ({"a", "c"}, 1/2), ({"b", "c"}, 1/2)])
    >>> L["a"], bool(L.is_coherent()), bool(L.is_k_monotone(2)), L.mobius()[{"a", "b", "c"}], L.shapley()
    (0, True, True, -1/2, (1/3, 1/3, 1/3))
    >>> L.choquet([2, 1, 0]), bool(L.is_belief_function()), len(LowerProbability.of(L.shapley()).statements)
    (1/2, False, 6)
    """

    _precision = EXACT  # that of the values, which are read before there are statements

    def __init__(self, space: Space, pairs: Any) -> None:
        self.space, whole = read_space(space), (1 << len(space)) - 1
        read = read_pairs(pairs)
        masks = [read_mask(space, item) for item, _ in read]
        values, self._scale, self._precision = read_probabilities(
            [number for _, number in read], lambda place: f"The lower probability of {read[place][0]}"
        )
        stated = {0: 0, whole: self._scale}
        for mask, value in zip(masks, values, strict=True):
            if not self._precision.agree(stated.setdefault(mask, value), value):
                new, old = Rational(value, self._scale), Rational(stated[mask], self._scale)
                raise InputError(f"{event_from_mask(space, mask)} cannot have lower probability {new}; it has {old}.")
        masks = sorted(stated)
        self._masks: list[int] | range = range(whole + 1) if len(masks) > whole else masks
        self._values = integers([stated[mask] for mask in masks])

    @classmethod
    def _of_table(cls, space: Space, table: Matrix, scale: int, precision: Precision) -> "LowerProbability":
        made = cls.__new__(cls)
        made.space, made._masks, made._values, made._scale = space, range(len(table)), table, scale
        made._precision = precision
        return made

    @classmethod
    def of(cls, model: Any) -> "LowerProbability":
        """The lower probability that any model gives to each event."""
        if isinstance(model, cls):
            return model
        table, scale = members_of(read_polytope_model(model)).lower_table()
        return cls._of_table(model.space, table, scale, precision_of(model))

    @classmethod
    def from_mobius(cls, space: Space, pairs: Any, *, normalise: bool = False) -> "LowerProbability":
        """The zeta transform of (event, mass) pairs, whose masses may be negative.

        >>> LowerProbability.from_mobius(Space(["a", "b"]), [("a", 1/4), ({"a", "b"}, 3/4)])["a"]
        1/4
        """
        read = read_pairs(pairs)
        masks = [read_mask(read_space(space), event) for event, _ in read]
        masses = read_numbers([mass for _, mass in read])
        precision, scale = total_precision(masses, "masses", normalise), sum(masses.row)
        table = subsets.zeta(subsets.dense(masks, masses.row, len(space)))
        rounding = precision.error * sum(map(abs, masses.row))
        for mask, is_allowed in (
            (0, table[0] == 0),
            (table.argmin(), int(table.min()) >= -rounding),
            (table.argmax(), int(table.max()) <= scale + rounding),
        ):
            if not is_allowed:
                raise InputError(
                    f"{event_from_mask(space, int(mask))} would get "
                    f"lower probability {Rational(int(table[mask]), scale)}."
                )
        return cls._of_table(space, table.clip(0, scale) if rounding else table, scale, precision)

    @lazy
    def statements(self) -> tuple[Statement, ...]:
        """The stated values, as statements."""
        check_table(len(self._masks), len(self.space))
        return tuple(
            event_bound(event_from_mask(self.space, mask), Rational(value, self._scale), None, self._precision)
            for mask, value in zip(self._masks[1:-1], self._values[1:-1].tolist(), strict=True)
        )

    @lazy
    def _core(self) -> TabulatedCore | None:
        """The greedy route, for a large complete table that is 2-monotone."""
        return TabulatedCore(self._values) if self._is_large and self._first_decrease(2, Fraction(0)) is None else None

    @property
    def _is_large(self) -> bool:
        return isinstance(self._masks, range) and len(self.space) > thresholds.STATED_OUTCOMES

    def _first_decrease(self, order: int, error: Fraction) -> tuple[list[int], int] | None:
        if self._mobius.min() >= 0:
            return None
        return subsets.first_decrease(self._table[0], min(order, len(self.space)), error)

    @property
    def _polytope(self) -> Polytope:
        return self._core or super()._polytope

    @property
    def _is_conditional(self) -> bool:
        return False

    def _value(self) -> Any:
        divisor = math.gcd(*self._values.tolist())
        return self.space, tuple(self._masks), tuple((self._values // divisor).tolist())

    @property
    def _assessment(self) -> Assessment | None:
        return None if self._core else self._stated

    def is_coherent(self) -> Verdict:
        """Whether every stated value equals its natural extension; see `LowerPrevision.is_coherent`."""
        if self._core or (self._is_large and self._precision.is_computed and self.is_k_monotone(2)):
            return Verdict(True, None, "it is coherent, since it is 2-monotone.")
        return super().is_coherent()

    def __getitem__(self, event: Any) -> Rational:
        mask = read_mask(self.space, event)
        if mask in self._masks:
            return Rational(int(self._values[self._masks.index(mask)]), self._scale)
        return exact(self.lower(event_from_mask(self.space, mask)))

    __iter__ = None  # indexing is by event, so Python's fallback of counting from zero would mislead

    @lazy
    def _table(self) -> tuple[Matrix, int]:
        if isinstance(self._masks, range):
            return self._values, self._scale
        natural, scale = self._members().lower_table()
        table = natural.astype(object) * self._scale
        table[self._masks] = self._values.astype(object) * scale
        return integers(table), scale * self._scale

    @lazy
    def _mobius(self) -> Matrix:
        return subsets.mobius(self._table[0])

    @lazy
    def _significant_mobius(self) -> Matrix:
        """The Möbius masses without those that the rounding of the values, in their alternating sum, can leave."""
        if not self._precision.is_computed:
            return self._mobius
        top, bottom = self._precision.error.as_integer_ratio()
        rounding = self._table[0].astype(object) * subsets.additive([1] * len(self.space)) * top // bottom
        is_rounding = abs(self._mobius) <= rounding
        # Small masses stay unless a negative one shows that rounding is at work.
        return np.where(is_rounding, 0, self._mobius) if (self._mobius[is_rounding] < 0).any() else self._mobius

    def mobius(self) -> Masses:
        """The Möbius transform: each event with a non-zero mass, negative ones included."""
        masks, weights = subsets.sparse(self._significant_mobius)
        return Masses(self.space, masks, weights, sum(weights))

    def choquet(self, x: Any) -> Rational:
        """The Choquet integral. It equals `lower` if the function is 2-monotone, and is otherwise at most that."""
        gamble = numeric(read_gamble(self.space, x))
        ranked = sorted(zip(gamble, range(len(gamble)), strict=True))
        total, above = ranked[0][0], (1 << len(gamble)) - 1
        for (value, place), (following, _) in pairwise(ranked):
            above ^= 1 << place
            if following > value:
                total += (following - value) * self[event_from_mask(self.space, above)]
        return exact(total)

    def shapley(self) -> Gamble:
        """The Shapley value, which shares each Möbius mass equally; a `Pmf` unless some share is negative."""
        size = len(self.space)
        common = math.lcm(*range(1, size + 1))
        masses = with_headroom(self._mobius, int(abs(self._mobius).astype(object).sum()) * common)
        shares = masses * (common // np.maximum(subsets.additive([1] * size), 1))
        row = [int(shares.reshape(-1, 2, 2**bit)[:, 1].sum()) for bit in range(size)]
        if min(row) >= 0:
            return pmf_from_point(self.space, row, self._precision)
        return gamble_from_row(self.space, row, sum(row), self._precision)

    def is_k_monotone(self, k: int) -> Verdict:
        """Whether it is monotone, and inclusion-exclusion over any k events gives at most their union's value.

        The witness of a failure is a `Shortfall`.
        """
        if not isinstance(k, int | np.integer) or k < 1:
            raise InputError(f"k is {k!r}; it must be a whole number, at least 1.")
        found = None if self._significant_mobius.min() >= 0 else self._first_decrease(int(k), self._precision.error)
        if found is None:
            return Verdict(True, None, f"it is {k}-monotone.")
        union = found[1] + sum(1 << bit for bit in found[0])
        whole, events = (
            event_from_mask(self.space, union),
            tuple(event_from_mask(self.space, union ^ 1 << bit) for bit in found[0]),
        )
        witness = Shortfall(events, whole, self[whole], exact(inclusion_exclusion(self, events)), self)
        return Verdict(False, witness, f"it is not {k}-monotone.")

    def is_belief_function(self) -> Verdict:
        """Whether no Möbius mass is negative. The witness is those masses, or else a `NegativeMass`."""
        mask = int(self._significant_mobius.argmin())
        if self._significant_mobius[mask] >= 0:
            return Verdict(True, self.mobius(), "it is a belief function, with these masses.")
        event, mass = event_from_mask(self.space, mask), Rational(int(self._mobius[mask]), self._table[1])
        return Verdict(
            False, NegativeMass(event, mass), "it is no belief function: ", event, " has Möbius mass ", mass, "."
        )

    def _report(self) -> list[Block]:
        def row(index: int) -> list[Any]:
            return [
                event_from_mask(self.space, self._masks[index + 1]),
                Rational(int(self._values[index + 1]), self._scale),
            ]

        title = Sentence(f"Lower probability on {markup.count(len(self.space), 'outcome')}")
        return [title, Table(["event", "lower"], len(self._masks) - 1, row)]


def stated_values(model: LowerProbability) -> list[tuple[Event, Rational]]:
    """The events that were given a value, other than the empty and the sure one, with their values."""
    pairs = zip(model._masks[1:-1], model._values[1:-1].tolist(), strict=True)
    return [(event_from_mask(model.space, mask), Rational(value, model._scale)) for mask, value in pairs]
