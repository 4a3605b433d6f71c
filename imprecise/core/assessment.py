"""A list of statements as rows, and the certificates that come from their multipliers.

The statement P(f | B) >= c accepts the bet g = 1_B (f - c). The bets are the rows of an integer matrix of shape
(bets, outcomes), and their conditions the rows of a boolean one. The lower prevision of a gamble h is the greatest
price c for which h - c - sum(y_i g_i) is nowhere negative, for some stakes y >= 0. Those stakes are the multipliers of
the linear program over the pmfs. Stakes with a negative total payoff are a loss.

>>> X = Space(["a", "b", "c"])
>>> bets = Assessment(X, LowerPrevision(X, [P("a") >= 1/2, P("b") >= 2/3]).statements)
>>> bets.layered.rows.tolist(), bets.sure_loss().stakes
([[1, -1, -1], [-2, 1, -2]], (1, 1))

Quaeghebeur (2022), section 3.4.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from imprecise.arithmetic import Rational
from imprecise.core.certificate import AnyPmf, StakesCertificate, attained
from imprecise.core.loss import Loss, PartialLoss
from imprecise.core.model import Condition
from imprecise.geometry.linear import (
    Matrix,
    Optimum,
    Row,
    Transfer,
    integers,
    masked,
    matrix,
    product,
    rounding_error,
    unit,
)
from imprecise.geometry.polytopes import Halfspaces, Image, Layered, Polytope
from imprecise.spaces import (
    Event,
    Gamble,
    Outcomes,
    event_from_flags,
    flags_of,
    gamble_from_row,
    row_of,
    scale_of,
    stack,
)
from imprecise.spaces.statements import Statement, bets_of, payoff_of
from imprecise.support import Cached, check_table, lazy, track

if TYPE_CHECKING:
    from imprecise.core.solver import UnlistedSolver

Refutation = tuple[Sequence[Rational], Event]


def simpler_stakes(stakes: Sequence[Rational]) -> Iterator[list[int]]:
    """Whole stakes rounded ever less, and last as they are. A strict loss survives rounding, and is easier to check."""
    whole = [stake.numerator for stake in stakes]
    top = max(whole)
    for largest in (*range(1, 11), *(10**k for k in range(2, 10)), top):
        yield [(2 * stake * largest + top) // (2 * top) for stake in whole]


class Assessment(Cached):
    """Statements that have been read on a space, split into one-sided `bets`."""

    def __init__(self, space: Outcomes, statements: Sequence[Statement]) -> None:
        self.space, self.statements = space, tuple(statements)
        self.bets = tuple(bet for statement in statements for bet in bets_of(statement))
        self.is_conditional = any(bet.given is not None for bet in self.bets)

    # A large space of variables is not listed; see `GeneratedAssessment`. Any other is its own sample.

    @property
    def unlisted(self) -> "UnlistedSolver | None":
        return None

    @property
    def on_sample(self) -> "Assessment":
        """These bets on few outcomes, where they incur the same kind of loss, if any."""
        return self

    def with_tight_bounds(self, stop: Callable[[int, Fraction], bool] | None = None) -> "Assessment":
        """These bets on few outcomes, where they have the same `slacks`, up to one at which it may `stop`."""
        return self

    @lazy
    def layered(self) -> Layered:
        size = len(self.space.outcomes)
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

    def _loss(self, exact_stakes: Sequence[Rational], event: Event, kind: type[Loss] = Loss) -> Loss:
        payoffs, scale = stack(self.space, list(map(payoff_of, self.bets)))
        inside = np.array(flags_of(event), dtype=bool)
        for stakes in simpler_stakes(exact_stakes):
            total = product(integers(stakes), payoffs)
            if (total[inside] < 0).all() and (total <= 0).all():
                break
        payoff = gamble_from_row(self.space, total.tolist(), scale)
        return kind(self.bets, tuple(map(Rational, stakes)), payoff, event_from_flags(self.space, total < 0))

    def _sure_refutation(self) -> Refutation | None:
        if not self.polytope.is_empty:
            return None
        multipliers = self.polytope.program.refute([1] * len(self.space))
        assert multipliers is not None
        return self._stakes(np.arange(len(self.bets)), multipliers), Event(self.space, self.space)

    def refutation(self) -> Refutation | None:
        """Stakes that lose throughout an event, if there are any; throughout the space, if that can be."""
        sure = self._sure_refutation()
        if sure or not self.is_conditional or not len(live := self.layered.descent.levels[-1]):
            return sure
        multipliers = self.layered.refute(live, np.zeros(len(self.space), dtype=bool))
        return self._stakes(live, multipliers), event_from_flags(self.space, self.layered.events[live].sum(axis=0))

    def sure_loss(self) -> Loss | None:
        refutation = self._sure_refutation()
        return refutation and self._loss(*refutation)

    @lazy
    def partial_loss(self) -> Loss | None:
        """A loss of either kind, and a sure one if there is one."""
        refutation = self.refutation()
        return refutation and self._loss(*refutation)

    def loss_throughout(self, event: Event) -> Loss | None:
        """Stakes that lose throughout an event and never win; there are some just if its upper probability is zero."""
        multipliers = self.polytope.program.refute(flags_of(event))
        if multipliers is None:
            return None
        return self._loss(self._stakes(np.arange(len(self.bets)), multipliers), event, PartialLoss)

    def given_null(self, event: Event) -> Polytope:
        """The conditional pmfs given an event that can have probability zero, under the bets that still bind there."""
        return Image(self.layered.part(self.binding_given(event)), Transfer.scaling(flags_of(event)))

    def binding_given(self, event: Event) -> Matrix:
        """The positions of the bets that still bind once the event can no longer stay null."""
        return self.layered.descend(np.array(flags_of(event), dtype=bool)).levels[-1]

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

    def slacks(self) -> Iterator[tuple[Rational, list[Row]]]:
        """For each bet, how far its price can be raised, and layers that attain the raised price."""
        layered = self.layered
        rows, events, floats = layered.rows, layered.events, unit(layered.rows)
        above, levels = layered.descent if self.is_conditional else ([], [np.arange(len(rows))])
        depths = np.zeros(len(rows), dtype=int)
        for depth, live in enumerate(levels):
            depths[live] = depth
        attained: dict[int, list[Row]] = {}

        def least(index: int, live: Matrix) -> Optimum | None:
            inside = None if events[index].all() else events[index].astype(int).tolist()
            return layered.part(live).minimum(rows[index].tolist(), inside)

        def record(index: int, optimum: Optimum | None, earlier: list[Row], live: Matrix) -> tuple[Rational, list[Row]]:
            assert optimum is not None
            # This optimum also attains every other bound that is tight there, inside an event that it reaches.
            point = integers(optimum.point)
            reached = live[events[live][:, point != 0].any(axis=1)] if self.is_conditional else live
            is_near = abs(floats @ unit(point[None])[0]) <= rounding_error(len(point))
            unsettled = [other for other in reached[is_near[reached]].tolist() if other not in attained]
            for other in compress(unsettled, product(rows[unsettled], point) == 0):
                attained.setdefault(other, [*earlier, optimum.point])
            return Rational(optimum.value / scale_of(payoff_of(self.bets[index]))), [*earlier, optimum.point]

        # With no conditions, all the programs have the same rows, and can be solved together.
        one_by_one = (partial(least, index, levels[depth]) for index, depth in enumerate(depths))
        solvers = one_by_one if self.is_conditional else layered.whole.solvers(rows)
        for index, solve in enumerate(track(solvers, "Coherence", len(rows))):
            if index in attained:
                yield Rational(0), attained[index]
                continue
            slack, layers = record(index, solve(), above[: depths[index]], levels[depths[index]])
            if slack and not events[index].all():
                # The event may be null in more layers than it has to be, which frees it from more rows.
                deeper = layered.descend(events[index])
                if not np.array_equal(live := deeper.levels[-1], levels[depths[index]]):
                    slack, layers = record(index, least(index, live), deeper.layers, live)
            yield slack, layers
