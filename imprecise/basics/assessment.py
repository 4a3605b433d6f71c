"""A list of statements as rows, and the certificates that come from their multipliers."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imprecise.basics.certificates import Loss, PartialLoss, StakesCertificate, attained
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.reading import stack
from imprecise.basics.space import Space
from imprecise.basics.statement import Statement
from imprecise.errors import SureLossError
from imprecise.geometry.derived import Image
from imprecise.geometry.effort import check_table
from imprecise.geometry.layers import Layered
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.rows import Matrix, Row, integers, masked, matrix, product
from imprecise.geometry.transfer import Transfer
from imprecise.rational import Rational


def loss_error(loss: Loss, subject: str = "The model") -> SureLossError:
    return SureLossError(f"{subject} incurs {loss._kind} loss. {loss}", loss)


class Assessment(Cached):
    """Statements that have been read on a space, split into one-sided `bets`."""

    def __init__(self, space: Space, statements: Sequence[Statement]) -> None:
        self.space, self.statements = space, tuple(statements)
        self.bets = tuple(side for statement in statements for side in statement._sides())
        self.is_conditional = any(bet.given is not None for bet in self.bets)

    @lazy
    def layered(self) -> Layered:
        size = len(self.space)
        check_table(len(self.bets), size)
        events = np.ones((len(self.bets), size), dtype=bool)
        for flags, bet in zip(events, self.bets, strict=True):
            if bet.given is not None:
                flags[:] = bet.given._flags
        return Layered(matrix([bet._payoff._row for bet in self.bets], size), events)

    def _stakes(self, live: Matrix, multipliers: Row, scale: int | None = None) -> tuple[Rational, ...]:
        """Multipliers of some rows as stakes on all the bets; with no `scale`, as the least whole numbers."""
        amounts = [0] * len(self.bets)
        for index, multiplier in zip(live.tolist(), multipliers, strict=True):
            amounts[index] = multiplier * self.bets[index]._payoff._scale
        divisor = scale or math.gcd(*amounts) or 1
        return tuple(Rational(amount, divisor) for amount in amounts)

    def _loss(self, live: Matrix, multipliers: Row, event: Event, kind: type[Loss] = Loss) -> Loss:
        exact = [stake.numerator for stake in self._stakes(live, multipliers)]
        payoffs, scale = stack(self.space, [bet._payoff for bet in self.bets])
        inside, top = np.array(event._flags, dtype=bool), max(exact)
        # A strict loss survives rounding, and small stakes are easier to check by hand.
        for largest in (*range(1, 11), *(10**k for k in range(2, 10)), top):
            stakes = [(2 * stake * largest + top) // (2 * top) for stake in exact]
            total = product(integers(stakes), payoffs)
            if (total[inside] < 0).all() and (total <= 0).all():
                break
        return kind(self.bets, tuple(map(Rational, stakes)), Gamble._of(self.space, total.tolist(), scale), event)

    def sure_loss(self) -> Loss | None:
        whole = self.layered.whole
        if not whole.is_empty:
            return None
        multipliers = whole.program.refute([1] * whole.size)
        assert multipliers is not None
        return self._loss(np.arange(len(self.bets)), multipliers, self.space.event(self.space))

    @lazy
    def partial_loss(self) -> Loss | None:
        """A loss of either kind, and a sure one if there is one."""
        sure = self.sure_loss()
        if sure or not self.is_conditional or not len(live := self.layered.descent.levels[-1]):
            return sure
        multipliers = self.layered.refute(live, np.zeros(len(self.space), dtype=bool))
        return self._loss(live, multipliers, self.space.event(self.layered.events[live].any(axis=0)))

    def loss_throughout(self, event: Event) -> Loss | None:
        """Stakes that lose throughout an event and never win; there are some just if its upper probability is zero."""
        multipliers = self.layered.whole.program.refute(event._flags)
        if multipliers is None:
            return None
        loss = self._loss(np.arange(len(self.bets)), multipliers, event, PartialLoss)
        return replace(loss, event=self.space.event(lambda outcome: loss.payoff[outcome] < 0))

    def given_null(self, event: Event) -> Polytope:
        """The conditional pmfs given an event that can have probability zero, under the bets that still bind there."""
        binding = self.layered.descend(np.array(event._flags, dtype=bool)).levels[-1]
        return Image(self.layered.part(binding), Transfer.scaling(event._flags))

    def explain(self, gamble: Gamble, given: Event | None, rule: str) -> StakesCertificate:
        """The certificate of a lower prevision, for bets that avoid partial loss."""
        space, layered, everything = self.space, self.layered, np.arange(len(self.bets))
        weight = [1] * len(space) if given is None else given._flags
        cost = masked(gamble._row, weight)
        avoided = np.array(weight, dtype=bool)
        layers, levels = layered.descend(avoided) if given is not None else ([], [everything])
        unmentioned = ~(avoided | layered.events.any(axis=0))
        if not layers and unmentioned.any():
            layers = [unmentioned.astype(int).tolist()]
        live, guard, exclusion = levels[-1], self._stakes(everything[:0], []), None
        if rule == "regular" and layers:
            exclusion = layered.whole.program.refute(weight)
            if exclusion is None:
                live, layers = everything, layers[:1]
        if rule == "natural" or exclusion is not None:
            guard = self._stakes(live, layered.refute(live, avoided))
        optimum = layered.part(live).program.minimise(cost, weight)
        assert optimum is not None
        return StakesCertificate(
            gamble,
            given,
            rule,
            *attained(gamble, weight, optimum),
            tuple(map(space._pmf, layers)),
            self.bets,
            self._stakes(live, optimum.multipliers, optimum.scale * gamble._scale),
            guard,
            self._stakes(everything, exclusion or [0] * len(self.bets)),
            _is_beyond_zero=bool(layers) and (rule == "natural" or exclusion is not None),
        )
