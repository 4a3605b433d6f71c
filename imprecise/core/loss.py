"""Bets that lose: the witness that a model is inconsistent."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from imprecise.arithmetic import Precision, Rational, precision_of
from imprecise.core.checking import Bets, indicator, plain
from imprecise.core.clash import clash_in_words, exclusion_in_words
from imprecise.core.tables import stakes_table
from imprecise.display import Block, Reported, Sentence
from imprecise.errors import SureLossError
from imprecise.spaces import Event, Gamble, Outcomes, range_of, size_at
from imprecise.spaces.statements import Statement, price_of


@dataclass(frozen=True, repr=False)
class Loss(Reported):
    """Stakes on the assessments whose total `payoff` is negative throughout `event`, and zero elsewhere.

    The loss is sure when the event is the whole space, and partial otherwise. It is the `witness` of a `SureLossError`,
    and of a verdict that a model incurs a loss.

    Attributes
    ----------
    assessments : tuple of Statement
        The bets that the model accepts.
    stakes : tuple of Rational
        How much of each bet is taken.
    payoff : Gamble
        What they pay together.
    event : Event
        Where they lose.

    See Also
    --------
    LowerPrevision.avoids_sure_loss, LowerPrevision.avoids_partial_loss : These look for one.

    References
    ----------
    Quaeghebeur (2022), sections 3.2.2 and 3.3.3.

    Examples
    --------
    >>> loss = LowerPrevision(Space(["a", "b"]), [P("a") >= 0.6, P("b") >= 0.6]).avoids_sure_loss().witness
    >>> loss.stakes, loss.payoff, loss.check()
    ((1, 1), (-1/5, -1/5), True)
    >>> loss.event, loss.space
    ({a, b}, Space(['a', 'b']))
    """

    assessments: tuple[Statement, ...]
    stakes: tuple[Rational, ...]
    payoff: Gamble
    event: Event

    _otherwise = "are called off"

    @property
    def space(self) -> Outcomes:
        """The space of outcomes."""
        return self.event.space

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        bets, inside = Bets(self.space, self.assessments), indicator(self.space, self.event)
        if not bets.accept(self.stakes) or not any(inside) or bets.total(self.stakes) != plain(self.payoff):
            return False
        outcomes = zip(plain(self.payoff), inside, bets.reach(self.stakes), strict=True)
        return all(payoff < 0 if flag else self._is_neutral(payoff, is_on) for payoff, flag, is_on in outcomes)

    @staticmethod
    def _is_neutral(payoff: Fraction, is_on: bool) -> bool:
        return not is_on

    def _conclusion(self, staked: list[Statement]) -> Sentence:
        return Sentence(clash_in_words(staked, self.event), self._advice_on_floats(precision_of(*staked)))

    def _advice_on_floats(self, precision: Precision) -> str:
        """The clash is the least that the bets lose on their event, for a largest stake of one."""
        if not precision.from_floats:
            return ""
        called_off = (~self.event).indicator * range_of(self.payoff)[0]
        pairs = zip(self.stakes, self.assessments, strict=True)
        size = sum(stake * size_at(*price_of(bet)) for stake, bet in pairs if stake)
        return precision.advice(-range_of(self.payoff + called_off)[1] / max(self.stakes), size / max(self.stakes))

    def _report(self) -> list[Block]:
        where = Sentence("whenever ", self.event, f" occurs, and {self._otherwise} otherwise.")
        return [
            Sentence("These bets together lose ", "whatever happens." if self.event.is_sure else where),
            stakes_table(self.space, self.assessments, self.stakes),
            self._conclusion([bet for bet, stake in zip(self.assessments, self.stakes, strict=True) if stake]),
        ]


@dataclass(frozen=True, repr=False)
class PartialLoss(Loss):
    """A loss of acceptable gambles, which are never called off: outside `event` they merely break even."""

    _otherwise = "break even"

    @staticmethod
    def _is_neutral(payoff: Fraction, is_on: bool) -> bool:
        return not payoff

    def _conclusion(self, staked: list[Statement]) -> Sentence:
        return exclusion_in_words(staked, self.event)


def name_of_loss(loss: Loss) -> str:
    return "sure loss" if loss.event.is_sure else "partial loss"


def loss_error(loss: Loss, subject: str = "The model") -> SureLossError:
    return SureLossError(f"{subject} incurs {name_of_loss(loss)}. {loss}", loss)
