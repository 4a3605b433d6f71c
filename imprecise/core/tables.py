"""The tables that proofs are shown with. On a space of variables they speak of those, and not of tuples."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import cast

from imprecise.arithmetic import Rational
from imprecise.display import Notation, Table, markup
from imprecise.spaces import (
    Assignments,
    Gamble,
    Label,
    Outcomes,
    Statement,
    is_large,
    moved,
    name_of,
    names_in,
    names_of,
    parts_of,
    payoff_of,
    restated,
    seen_through,
    size_of_values,
)
from imprecise.support import thresholds

MOST_CONJOINED = 5  # variables; more get a column each, as in a truth table


def pmf_table(space: Outcomes, rows: Sequence[tuple[str, Iterable[object]]]) -> Table:
    """Named pmfs. Where outcomes have variables, and so long names, those that have any mass go down the side."""
    if not space.names:
        return Table.of(["", *names_of(space)], [[name, *pmf] for name, pmf in rows])
    names, pmfs = zip(*rows, strict=True)
    support = [(outcome, masses) for outcome, *masses in zip(space, *pmfs, strict=True) if any(masses)]
    if len(space.names) <= MOST_CONJOINED:
        return Table.of(["outcome", *names], [[name_of(space, outcome), *masses] for outcome, masses in support])
    return Table.of([*names, *space.names], [[*masses, *map(_short_label, outcome)] for outcome, masses in support])


def _short_label(value: Label) -> str:
    return "FT"[value] if isinstance(value, bool) else markup.label(value)


def layers_table(layers: Sequence[Gamble]) -> Table:
    return pmf_table(layers[0].space, [(f"layer {depth}", pmf) for depth, pmf in enumerate(layers)])


def _cases(space: Outcomes, bets: Sequence[Statement]) -> Outcomes | None:
    """The outcomes as far as these bets can tell them apart; None if a space of variables has too many to show."""
    if not isinstance(space, Assignments):
        return space
    names = names_in(space, [part for bet in bets for part in parts_of(bet)])
    if names and size_of_values(space, names) <= thresholds.SHOWN_CASES:
        return seen_through(space, names)
    return None if is_large(space) else space


def stakes_table(
    space: Outcomes, bets: Sequence[Statement], stakes: Sequence[Rational], deal: tuple[str, Statement] | None = None
) -> Table:
    """What each bet with a stake pays in each case, their total, and what a named `deal` pays."""
    used = [(bet, stake) for bet, stake in zip(bets, stakes, strict=True) if stake]
    cases = _cases(space, [bet for bet, _ in used] + ([deal[1]] if deal else []))
    if cases is None:
        return Table(["assessment", "stake"], len(used), used.__getitem__, most_rows=thresholds.SHOWN_CASES)

    def payoff(bet: Statement) -> Gamble:
        return payoff_of(bet if cases is space else restated(bet, cases, partial(moved, space=cases)))

    def row(index: int) -> Sequence[object]:
        if index < len(used):
            bet, stake = used[index]
            return [bet, stake, *payoff(bet) * stake]
        if deal and index > len(used):
            return [deal[0], "", *payoff(deal[1])]
        first, *others = (payoff(bet) * stake for bet, stake in used)
        return ["total", "", *sum(others, first)]

    return Table(["assessment", "stake", *names_of(cases)], len(used) + 1 + bool(deal), row)


def describe_pmf(pmf: Gamble) -> Notation:
    """A pmf within a sentence: its masses in order or, where outcomes have variables, each beside its outcome."""
    if not pmf.space.names:
        return markup.vector(pmf)
    masses = [(cast(Notation, name_of(pmf.space, x)), markup.number(mass)) for x, mass in pmf.items() if mass]
    most = max(3, 100 // len(masses[0][0].text))
    return markup.listing([markup.join("%s: %s", *pair) for pair in masses], "{}", min(most, markup.MOST_ITEMS))
