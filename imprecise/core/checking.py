"""The arithmetic that certificates are checked with: plain fractions, and nothing from the solver."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from imprecise.spaces import Event, Gamble, Outcomes
from imprecise.spaces.statements import Statement, price_of

Vector = list[Fraction]


def plain(values: Iterable[Fraction]) -> Vector:
    return list(map(Fraction, values))


def expectation(pmf: Sequence[Fraction], gamble: Sequence[Fraction]) -> Fraction:
    return sum((p * x for p, x in zip(pmf, gamble, strict=True) if p and x), Fraction(0))


def indicator(space: Outcomes, event: Event | None) -> Vector:
    """Of an event, or of the whole space for None."""
    outcomes = set(space if event is None else event)
    return [Fraction(outcome in outcomes) for outcome in space]


def is_pmf(space: Outcomes, values: Vector) -> bool:
    return len(values) == len(space) and min(values) >= 0 and sum(values) == 1


def net(gamble: Gamble, price: Fraction, inside: Vector) -> Vector:
    """What buying a gamble at a price pays, when the deal is called off outside an event."""
    return [(x - Fraction(price)) * flag for x, flag in zip(plain(gamble), inside, strict=True)]


class Bets:
    """One-sided statements as payoffs, each with the event inside which it is not called off."""

    def __init__(self, space: Outcomes, assessments: Sequence[Statement]) -> None:
        self.space = space
        self.events = [indicator(space, bet.given) for bet in assessments]
        self.payoffs = [net(*price_of(bet), inside) for bet, inside in zip(assessments, self.events, strict=True)]

    def accept(self, *stakes: Sequence[Fraction]) -> bool:
        """Whether each list has one non-negative stake for each bet."""
        return all(len(amounts) == len(self.payoffs) and all(x >= 0 for x in amounts) for amounts in stakes)

    def total(self, stakes: Sequence[Fraction]) -> Vector:
        amounts = plain(stakes)
        return [expectation(amounts, [payoff[j] for payoff in self.payoffs]) for j in range(len(self.space))]

    def reach(self, *stakes: Sequence[Fraction]) -> list[bool]:
        """Where some bet with a stake is on."""
        used = [event for event, *amounts in zip(self.events, *stakes, strict=True) if any(amounts)]
        return [any(event[j] for event in used) for j in range(len(self.space))]

    def agree_with(self, layers: Iterable[Gamble]) -> bool:
        """Whether each pmf makes those bets fair or better whose events all earlier pmfs leave null."""
        live = list(zip(self.payoffs, self.events, strict=True))
        for pmf in map(plain, layers):
            if not is_pmf(self.space, pmf) or any(expectation(pmf, payoff) < 0 for payoff, _ in live):
                return False
            live = [(payoff, event) for payoff, event in live if not expectation(pmf, event)]
        return True


def attains(layers: Sequence[Gamble], inside: Vector, excess: Vector, margin: Fraction = Fraction(0)) -> bool:
    """Whether the last pmf is the first to give the event any probability, and breaks even there, within a margin."""
    *earlier, last = map(plain, layers)
    mass = expectation(last, inside)
    is_first = mass > 0 and not any(expectation(pmf, inside) for pmf in earlier)
    return is_first and 0 <= expectation(last, excess) <= margin * mass
