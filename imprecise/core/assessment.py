"""A list of statements as rows, and the certificates that come from their multipliers."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from imprecise.arithmetic import Rational
from imprecise.core.certificate import AnyPmf, StakesCertificate, attained
from imprecise.core.loss import Loss, PartialLoss
from imprecise.core.model import Condition
from imprecise.geometry.linear import Matrix, Row, Transfer, integers, masked, matrix, product
from imprecise.geometry.polytopes import Halfspaces, Image, Layered, Polytope
from imprecise.spaces import (
    Event,
    Gamble,
    Outcomes,
    Statement,
    bets_of,
    event_from_flags,
    flags_of,
    gamble_from_row,
    payoff_of,
    row_of,
    scale_of,
    stack,
)
from imprecise.support import Cached, check_table, lazy


class Assessment(Cached):
    """Statements that have been read on a space, split into one-sided `bets`."""

    def __init__(self, space: Outcomes, statements: Sequence[Statement]) -> None:
        self.space, self.statements = space, tuple(statements)
        self.bets = tuple(bet for statement in statements for bet in bets_of(statement))
        self.is_conditional = any(bet.given is not None for bet in self.bets)

    @lazy
    def layered(self) -> Layered:
        size = len(self.space)
        check_table(len(self.bets), size)
        events = np.ones((len(self.bets), size), dtype=bool)
        for flags, bet in zip(events, self.bets, strict=True):
            if bet.given is not None:
                flags[:] = flags_of(bet.given)
        return Layered(matrix([row_of(payoff_of(bet)) for bet in self.bets], size), events)

    @property
    def polytope(self) -> Halfspaces:
        """The pmfs under which no bet loses on average."""
        return self.layered.whole

    def _stakes(self, live: Matrix, multipliers: Row, scale: int | None = None) -> tuple[Rational, ...]:
        """Multipliers of some rows as stakes on all the bets; with no `scale`, as the least whole numbers."""
        amounts = [0] * len(self.bets)
        for index, multiplier in zip(live.tolist(), multipliers, strict=True):
            amounts[index] = multiplier * scale_of(payoff_of(self.bets[index]))
        divisor = scale or math.gcd(*amounts) or 1
        return tuple(Rational(amount, divisor) for amount in amounts)

    def _loss(self, live: Matrix, multipliers: Row, event: Event, kind: type[Loss] = Loss) -> Loss:
        whole_stakes = [stake.numerator for stake in self._stakes(live, multipliers)]
        payoffs, scale = stack(self.space, list(map(payoff_of, self.bets)))
        inside, top = np.array(flags_of(event), dtype=bool), max(whole_stakes)
        # A strict loss survives rounding, and small stakes are easier to check by hand.
        for largest in (*range(1, 11), *(10**k for k in range(2, 10)), top):
            stakes = [(2 * stake * largest + top) // (2 * top) for stake in whole_stakes]
            total = product(integers(stakes), payoffs)
            if (total[inside] < 0).all() and (total <= 0).all():
                break
        payoff = gamble_from_row(self.space, total.tolist(), scale)
        return kind(self.bets, tuple(map(Rational, stakes)), payoff, event_from_flags(self.space, total < 0))

    def sure_loss(self) -> Loss | None:
        if not self.polytope.is_empty:
            return None
        multipliers = self.polytope.program.refute([1] * len(self.space))
        assert multipliers is not None
        return self._loss(np.arange(len(self.bets)), multipliers, Event(self.space, self.space))

    @lazy
    def partial_loss(self) -> Loss | None:
        """A loss of either kind, and a sure one if there is one."""
        sure = self.sure_loss()
        if sure or not self.is_conditional or not len(live := self.layered.descent.levels[-1]):
            return sure
        multipliers = self.layered.refute(live, np.zeros(len(self.space), dtype=bool))
        return self._loss(live, multipliers, event_from_flags(self.space, self.layered.events[live].sum(axis=0)))

    def loss_throughout(self, event: Event) -> Loss | None:
        """Stakes that lose throughout an event and never win; there are some just if its upper probability is zero."""
        multipliers = self.polytope.program.refute(flags_of(event))
        return None if multipliers is None else self._loss(np.arange(len(self.bets)), multipliers, event, PartialLoss)

    def given_null(self, event: Event) -> Polytope:
        """The conditional pmfs given an event that can have probability zero, under the bets that still bind there."""
        binding = self.layered.descend(np.array(flags_of(event), dtype=bool)).levels[-1]
        return Image(self.layered.part(binding), Transfer.scaling(flags_of(event)))

    def _descent_to(self, given: Event | None) -> tuple[list[Row], Matrix]:
        """Points that show how long an event can stay null, and the bets that still bind after them."""
        if given is None:
            return [], np.arange(len(self.bets))
        avoided = np.array(flags_of(given), dtype=bool)
        layers, levels = self.layered.descend(avoided)
        unmentioned = ~(avoided | self.layered.events.any(axis=0))
        if not layers and unmentioned.any():
            layers = [unmentioned.astype(int).tolist()]
        return layers, levels[-1]

    def explain(
        self, gamble: Gamble, condition: Condition, to_pmf: Callable[[Row], AnyPmf]
    ) -> StakesCertificate[AnyPmf]:
        """The certificate of a lower prevision, for bets that avoid partial loss."""
        (given, rule), everything, no_stakes = condition, np.arange(len(self.bets)), [0] * len(self.bets)
        inside = [1] * len(self.space) if given is None else flags_of(given)
        layers, live = self._descent_to(given)
        exclusion = self.polytope.program.refute(inside) if rule == "regular" and layers else None
        is_natural = rule == "natural" or exclusion is not None
        if is_natural:
            guard = self._stakes(live, self.layered.refute(live, np.array(inside, dtype=bool)))
        else:
            layers, live, guard = layers[:1], everything, self._stakes(everything, no_stakes)
        optimum = self.layered.part(live).program.minimise(masked(row_of(gamble), inside), inside)
        assert optimum is not None
        return StakesCertificate(
            gamble,
            given,
            rule,
            *attained(gamble, inside, optimum.point, to_pmf),
            tuple(map(to_pmf, layers)),
            self.bets,
            self._stakes(live, optimum.multipliers, optimum.scale * scale_of(gamble)),
            guard,
            self._stakes(everything, exclusion or no_stakes),
            _is_beyond_zero=is_natural and bool(layers),
        )
