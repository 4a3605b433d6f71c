"""How a chain's rows are shown: as its transition matrix, or for many states as each one's successors."""

from collections.abc import Sequence

from imprecise.chains.transition import SparseRow
from imprecise.display import Notation, Sentence, Table, markup
from imprecise.spaces import Outcomes, name_of, names_of

MOST_COLUMNS = 8


def transition_table(space: Outcomes, rows: Sequence[SparseRow]) -> Table:
    def cells(state: int) -> dict[int, Notation]:
        pairs = zip(*rows[state].polytope.outcome_bounds(), strict=True)
        shown = [markup.number(low) if low == high else markup.interval(low, high) for low, high in pairs]
        return dict(zip(rows[state].places.tolist(), shown, strict=True))

    def whole(state: int) -> list[object]:
        shown = cells(state)
        return [name_of(space, space.outcomes[state]), *(shown.get(later, 0) for later in range(len(space)))]

    def sparse(state: int) -> list[object]:
        pairs = [markup.join("%s: %s", markup.name(space.outcomes[k]), x) for k, x in cells(state).items()]
        return [name_of(space, space.outcomes[state]), markup.listing(pairs, "{}", most=5)]

    if len(space) <= MOST_COLUMNS:
        return Table(["from", *(Sentence("to ", name) for name in names_of(space))], len(space), whole)
    return Table(["from", "to"], len(space), sparse, most_rows=12)
