"""A range of probabilities in one cell, as people type it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from imprecise.arithmetic import NumberLike, exact
from imprecise.errors import InputError
from imprecise.inputs import is_frame, named, read_list, read_table
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.reading import read_values

RangeLike = NumberLike | Iterable[NumberLike]

LONGEST_CELL = 2000  # characters; a longer text can only be one number

_DASH = "[-~\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]"
# A dash at the start, or after the e of an exponent, is a sign.
_BETWEEN = re.compile(rf"(?<=[^eE\s])\s*(?:{_DASH}{{1,2}}|\.\.\.?|…|;|,\s|\b(?:to|and)\b)\s*")
_ONE_SIDED = re.compile(r"(?:(?P<most><=|≤|at most|up to)|>=|≥|at least)\s*(?P<bound>.+)")


def _split(typed: str) -> list[str]:
    """The two ends, or one number."""
    text = " ".join(typed.lower().split()).removeprefix("between ").removeprefix("from ")
    if one_sided := _ONE_SIDED.fullmatch(text):
        return ["0", one_sided["bound"]] if one_sided["most"] else [one_sided["bound"], "1"]
    if text.startswith(("<", ">")):
        raise InputError(f"{typed!r:.60} is strict, and a model's bounds are attained; write '{text[0]}={text[1:]}'.")
    if text.startswith(("[", "(")) and text.endswith(("]", ")")):
        text = text[1:-1].strip()
        if len(_BETWEEN.split(text)) == 1:
            return text.split(",") if "," in text else [text]
    return _BETWEEN.split(text)


def is_range(cell: object) -> bool:
    """Whether a cell holds more than one number."""
    if isinstance(cell, str):
        return len(cell) <= LONGEST_CELL and len(_split(cell)) > 1
    return hasattr(cell, "left") or (isinstance(cell, Iterable) and getattr(cell, "ndim", 1) > 0)


def read_ends(cell: Any) -> Sequence[Any]:
    """The two ends of a cell, still to be read as numbers. A single number is both."""
    if not is_range(cell):
        number = _split(cell)[0] if isinstance(cell, str) and len(cell) <= LONGEST_CELL else cell
        return number, number
    if hasattr(cell, "left"):  # an interval of pandas or sympy
        return cell.left, cell.right
    ends = _split(cell) if isinstance(cell, str) else read_list(cell, "two bounds", ordered=True)
    if len(ends) != 2:
        raise InputError(f"{cell!r:.60} is no range; write one like '20-50%', '[0.2, 0.5]' or (0.2, 0.5).")
    if isinstance(cell, str):
        low, high = (end.strip() for end in ends)
        shares_percent_sign = high.endswith("%") and not low.endswith("%")
        return exact(low + "%" * shares_percent_sign), exact(high)
    return ends


def read_ranges(space: Outcomes, ranges: object) -> tuple[list[Any], list[Any]]:
    """The lower and the upper bounds, still to be read as numbers. A single number is both."""
    if is_frame(ranges):
        raise InputError("Give one column of ranges, or the column of lower bounds and that of upper bounds.")
    if getattr(ranges, "ndim", 1) == 2:
        ranges = read_table(ranges, "pairs")
    cells = read_values(space, ranges, complete="range")
    ends = [named(f"The range of {outcome!r}", read_ends, cell) for outcome, cell in zip(space, cells, strict=True)]
    return [low for low, _ in ends], [high for _, high in ends]


def read_cells(space: Outcomes, cells: Any, normalise: bool) -> tuple[Sequence[Any], bool]:
    """A row of a table with a probability or a range for each outcome, and whether it holds any range."""
    values = list(cells) if getattr(cells, "ndim", 1) == 2 and not is_frame(cells) else read_values(space, cells)
    has_ranges = not {float, int}.issuperset(map(type, values)) and any(map(is_range, values))
    if has_ranges and normalise:
        raise InputError("Ranges have no total to divide by; leave out normalise=True.")
    return values, has_ranges
