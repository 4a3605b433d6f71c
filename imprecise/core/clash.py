"""A loss in words: which statements cause it, and the usual mistake behind it, where that shows."""

from collections.abc import Sequence

from imprecise.arithmetic import Rational
from imprecise.display import Sentence, markup
from imprecise.spaces import Event
from imprecise.spaces.statements import Statement, event_bounded_by

MOST_NAMED = 6  # statements


def _listed(statements: Sequence[Statement]) -> Sentence:
    named: list[object] = [*statements[:MOST_NAMED]]
    if len(statements) > MOST_NAMED:
        named.append(f"{len(statements) - MOST_NAMED:,} more")
    *first, last = named
    parts = [part for statement in first for part in (statement, ", ")]
    return Sentence(*parts[:-1], " and " * bool(first), last)


def _percentage(bets: Sequence[Statement]) -> Sentence | None:
    for bet in bets:
        if bet.lower is not None and 1 < bet.lower <= 100 and event_bounded_by(bet) is not None:
            share = markup.number(bet.lower / 100)
            advice = f"For a percentage, write '{bet.lower:.12g}%' or "
            return Sentence(bet, " cannot hold, since a probability is at most 1. ", advice, share, ".")
    return None


def _total(bets: Sequence[Statement]) -> Sentence | None:
    """For bounds from one side on events that exclude each other."""
    events = [event for event in map(event_bounded_by, bets) if event is not None]
    if len(events) < len(bets) or any(bet.given != bets[0].given for bet in bets):
        return None
    condition = bets[0].given
    left: Event = events[0].union(~events[0]) if condition is None else condition
    for event in events:
        if not (event & ~left if condition is None else event & condition & ~left).is_empty:
            return None
        left = left & ~event
    lowers, uppers = (
        [bet.lower for bet in bets if bet.lower is not None],
        [bet.upper for bet in bets if bet.upper is not None],
    )
    if len(lowers) == len(bets):
        return Sentence(
            " These events exclude each other, and get a total of ", sum(lowers, Rational(0)), ", more than 1."
        )
    if len(uppers) == len(bets) and left.is_empty:
        return Sentence(
            " One of these events must occur, and they get a total of ", sum(uppers, Rational(0)), ", less than 1."
        )
    return None


def clash_in_words(bets: Sequence[Statement], event: Event) -> Sentence:
    """Why some bets are inconsistent. Each has one bound; together they lose on `event`, and are off elsewhere.

    Unless the event is sure, a pmf that gives it probability zero may satisfy them all. They then clash given it.
    """
    if mistake := _percentage(bets):
        return mistake
    where = Sentence(" given ", event)
    if len(bets) == 1:
        return Sentence(bets[0], " cannot hold", "" if event.is_sure else where, "; weaken it or drop it.")
    if event.is_sure:
        clash = Sentence(" cannot both hold." if len(bets) == 2 else " cannot all hold.")
    else:
        clash = Sentence(" contradict each other", where, ", even if that event has probability zero.")
    return Sentence(_listed(bets), clash, _total(bets) or "", " Weaken one of them, or drop it.")


def exclusion_in_words(bets: Sequence[Statement], event: Event) -> Sentence:
    """What follows from consistent bets that together lose on `event`, and break even elsewhere."""
    holds, which = (" holds", "it") if len(bets) == 1 else (" hold together", "one of them")
    advice = f" has probability zero. To allow for that event, weaken {which} or drop it."
    return Sentence(_listed(bets), f"{holds} only if ", event, advice)
