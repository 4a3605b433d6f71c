"""The tables that proofs are shown with. On a space of variables they speak of those, and not of tuples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import cast

from imprecise.arithmetic import Rational
from imprecise.display import MOST_ROWS, Notation, Table, markup
from imprecise.spaces import Gamble, Label, Outcomes, is_large, name_of, names_of, row_of
from imprecise.spaces.logic import Assignments, moved, names_in, seen_through, size_of_values
from imprecise.spaces.statements import Statement, parts_of, payoff_of, restated
from imprecise.support import thresholds

MOST_CONJOINED = 5  # variables; more get a column each, as in a truth table


def pmf_table(space: Outcomes, rows: Sequence[tuple[str, Iterable[object]]]) -> Table:
    """Named pmfs. Where outcomes have variables, and so long names, those that have any mass go down the side."""
    if not space.names:
        cells = [[name, *pmf] for name, pmf in rows]
        table = Table.of(["", *names_of(space)], cells)
        return table._replace(key_columns=lambda: (1 + place for row in cells for place in _unusual(row[1:])))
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

    def key_columns() -> Iterator[int]:
        yield 1
        for bet in [*([deal[1]] if deal else []), *(bet for bet, _ in used[:MOST_ROWS])]:
            yield from (2 + place for place in _unusual(row_of(payoff(bet))))

    length = len(used) + 1 + bool(deal)
    return Table(["assessment", "stake", *names_of(cases)], length, row, key_columns=key_columns)


def _unusual(values: Sequence[object]) -> list[int]:
    """The places at which a vector lacks its commonest value: the outcomes that it is about."""
    ((usual, _),) = Counter(values).most_common(1)
    return [place for place, value in enumerate(values) if value != usual]


def describe_pmf(pmf: Gamble) -> Notation:
    """A pmf within a sentence: its masses in order or, for variables or among many zeros, each by its outcome."""
    is_sparse = len(pmf) > markup.MOST_ITEMS and 2 * sum(map(bool, row_of(pmf))) < len(pmf)
    if not pmf.space.names and not is_sparse:
        return markup.vector(pmf)
    name = (lambda x: cast(Notation, name_of(pmf.space, x))) if pmf.space.names else markup.name
    masses = [(name(x), markup.number(mass)) for x, mass in pmf.items() if mass]
    most = max(3, 100 // len(masses[0][0].text))
    return markup.listing([markup.join("%s: %s", *pair) for pair in masses], "{}", min(most, markup.MOST_ITEMS))
