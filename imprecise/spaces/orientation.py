"""Telling a transposed table of probabilities, whose pmfs are its columns.

Dividing its rows by their totals would give a valid model with the wrong numbers. So a table whose columns total 1 and
whose rows do not is refused, even if it is to be normalised:

    0.9  0.4
    0.1  0.6

The totals are taken in floats. They only decide whether to refuse, and no answer is computed from them.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import exact
from imprecise.errors import InputError, SureLossError
from imprecise.inputs import Unlabelled, is_series, read_list, read_pairs
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.ranges import read_ends
from imprecise.spaces.subject import Subject

ROUGHLY = 0.025  # how far a pmf that is printed to two decimals may miss a total of 1
FINE_ROUNDING = 1e-5  # how far one that is printed to six digits may miss it
DOUBLE_ROUNDING = 1e-13  # how far one that is computed in double precision may miss it
NARROW_ROUNDING: dict[type, float] = {np.float32: 2**-22, np.float16: 2**-9}  # and one in a narrower format


class Totals(NamedTuple):
    """The least and the greatest total of each row, or of each column. They differ where it holds ranges."""

    bounds: list[tuple[float, float]]
    rounding: float  # a total this near to 1 counts as 1

    @classmethod
    def of(cls, lines: Iterable[Collection[object]]) -> "Totals":
        bounds, smallest, rounding = [], 1.0, DOUBLE_ROUNDING
        for line in lines:
            lows, highs = _float_ends(line)
            bounds.append((math.fsum(lows), math.fsum(highs)))
            smallest = min(smallest, min(filter(None, highs), default=1.0))
            rounding = max(rounding, *(NARROW_ROUNDING.get(kind, 0) for kind in set(map(type, line))), 0)
        # A gap as large as a rare transition's probability is no rounding, however small it is.
        return cls(bounds, max(rounding, min(FINE_ROUNDING, smallest / 1000)))

    def gap(self, whole: float = 1) -> float:
        """By how much the worst of them misses `whole`, as a share of it."""
        return max(max(low - whole, whole - high, 0) for low, high in self.bounds) / whole

    @property
    def are_one(self) -> bool:
        return self.gap() <= self.rounding

    @property
    def are_roughly_one(self) -> bool:
        return self.gap() <= ROUGHLY

    def fit_better_than(self, other: "Totals") -> bool:
        """Whether these totals are 1, at least roughly, and the others are clearly further from it."""
        return self.are_roughly_one and not other.are_one and other.gap() > 2.5 * self.gap()


def _float_ends(line: Collection[object]) -> tuple[Collection[float], Collection[float]]:
    """The lower and the upper end of each cell. A single number is both."""
    if {float, int, np.float64, np.float32, np.float16}.issuperset(map(type, line)):
        numbers = list(map(float, line))  # type: ignore[arg-type]
        return numbers, numbers
    ends = list(map(read_ends, line))
    return [float(exact(low)) for low, _ in ends], [float(exact(high)) for _, high in ends]


def _cells(space: Outcomes, row: object) -> Mapping[Hashable, object] | None:
    """A row's cells by column; None if it is a model, an outcome, an event, or anything else without cells."""
    if isinstance(row, Mapping):
        return row
    if is_series(row):
        return dict(read_pairs(row))
    if isinstance(row, str | Set | Subject) or not isinstance(row, Collection):
        return None
    if isinstance(row, tuple) and row in space:
        return None
    cells = row if type(row) in (list, Unlabelled) else read_list(row, "probabilities")
    return dict(zip(space, cells, strict=True) if len(cells) == space.size else enumerate(cells))


def _totals_if_transposed(space: Outcomes, rows: Sequence[object]) -> Totals | None:
    """The totals of the rows, if the columns are pmfs and the rows are not."""
    table = []
    for row in rows:
        if (cells := _cells(space, row)) is None:
            return None
        table.append(cells)
    if len(table) < 2 or not any(table):
        return None
    # One column settles most tables, and spares reading all of a large one twice.
    label = next(label for cells in table for label in cells)
    first = Totals.of([[cells.get(label, 0) for cells in table]])
    if not first.are_roughly_one and first.gap(100) > ROUGHLY:
        return None
    columns = defaultdict(list)
    for cells in table:
        for label, cell in cells.items():
            columns[label].append(cell)
    are_outcomes = all(label in space for label in columns)
    if are_outcomes and len(columns) < space.size and isinstance(rows[0], Mapping):
        return None  # a column that is left out totals 0
    if are_outcomes and len(table) < len(columns) == space.size and _are_indicators(columns.values()):
        return None  # a partition, such as [1, 1, 0] and [0, 0, 1]; its transpose would not fit the space
    by_row, by_column = Totals.of(cells.values() for cells in table), Totals.of(columns.values())
    # Counts of transitions have nearly equal totals both ways, so percentages must show themselves more clearly.
    are_percentages = by_column.gap(100) <= ROUGHLY / 10 and by_row.gap(100) > 2 * ROUGHLY and not by_row.are_one
    return by_row if by_column.fit_better_than(by_row) or are_percentages else None


def _are_indicators(columns: Iterable[Collection[object]]) -> bool:
    return all({0, 1}.issuperset(ends) for column in columns for ends in _float_ends(column))


@contextmanager
def refusing_transposed(space: Outcomes, rows: Sequence[object]) -> Iterator[None]:
    """Enclose the reading of rows that should each be a pmf, or ranges for one, and refuse them if transposed.

    Ranges are never rescaled, so their reader refuses them itself. Its error then gains the likely cause.
    """
    try:
        totals = _totals_if_transposed(space, rows)
    except (InputError, OverflowError, ValueError):  # a cell is no number, which the reader reports with its place
        totals = None
    if totals is not None and all(low == high for low, high in totals.bounds):
        worst = max((low for low, _ in totals.bounds), key=lambda total: abs(total - 1))
        raise InputError(
            f"The table looks transposed: each column totals 1, or 100%, and a row totals {worst:.12g}. Each row must "
            "be a pmf. If the columns are the pmfs, give the transpose, as in table.T. If the rows are weights, divide "
            "each by its total first."
        )
    try:
        yield
    except (InputError, SureLossError) as error:
        if totals is None:
            raise
        cause = "The table may be transposed, since each column admits a pmf."
        raise type(error)(f"{error} {cause}", error.witness) from None
