"""Finding the table of a polyhedron in the text of a cdd or lrs file, among comments, options and reports."""

import re
from dataclasses import dataclass
from itertools import takewhile

from imprecise.arithmetic import Rational, exact
from imprecise.errors import InputError
from imprecise.inputs import read_each

# lrs prints its header before it has counted its rows, with stars for the count. They would pass for a comment.
STARS = re.compile(r"^\*+(?=\s+\d+\s+rational)")
UNCOUNTED = "?"
COMMENT = re.compile(r"[*#%].*")
# Lines that the programs print without a comment sign, and that would pass for rows or for options.
REMARKS = (
    "V#",  # lrs, with incidence or printcobasis: the inequalities that meet in a vertex
    "F#",  # the same: the points on a facet
    "slack ineq:",  # lrs, with printslack
    "Implicit linearity rows are:",  # cddexec --redcheck
)
HEADER = re.compile(r"(\d{1,9}|\?) \d{1,9} (rational|integer|real)")
COUNT = re.compile(r"\d{1,9}")
# Lines by which cdd's own output can be told from a file that someone typed.
CDD_TITLES = ("The second representation:", "Nonredundant representation:", "* cddlib:", "* roworder:")
# In floating point cdd prints ten digits. A number that needs the last three of them is taken for rounded.
ROUNDED = re.compile(r"-?\d\.\d{6}(?!000)\d{3}E[-+]\d\d")


@dataclass(frozen=True)
class CddMatrix:
    """The rows between `begin` and `end`, and what the words around them say of those rows."""

    rows: list[list[Rational]]
    size: int  # of a point, so one less than the length of a row
    holds_points: bool  # a V-representation; otherwise the rows are inequalities
    linearity: set[int]  # the rows, counted from 1, that are equations or lines
    nonnegative: bool  # the rows leave out x >= 0


def read_table(lines: list[str], points_by_default: bool) -> CddMatrix:
    """The one polyhedron in these stripped lines. The default decides if no keyword says what its rows are."""
    words = _words(lines)
    spans = _spans(words)
    if not spans:
        raise InputError("It has no table between 'begin' and 'end'.")
    begin, end = spans[0]
    before, after = words[:begin], words[end + 1 :]
    if len(spans) > 1:
        if not _is_repall(lines, words, spans):
            raise InputError("It has more than one table; keep one.")
        after = []  # what follows is about the other tables

    rows, width = _rows(words[begin + 1 : end])
    _refuse_floats(lines, words[begin + 1 : end])
    options = [*before, "end", *after]
    holds_points = points_by_default
    for word in options:
        if word in ("H-representation", "V-representation"):
            holds_points = word == "V-representation"
    return CddMatrix(rows, width - 1, holds_points, _linearity(options, len(rows)), "nonnegative" in options)


def _words(lines: list[str]) -> list[str]:
    """The words that count. The format is free: a row may take any number of lines."""
    words: list[str] = []
    for line in lines:
        if line.startswith(REMARKS):
            continue
        code = COMMENT.sub("", STARS.sub(UNCOUNTED, line)).split()
        # For lrs, `hull` before the table means points. Within a line it is more likely part of a title.
        if code == ["hull"] and "begin" not in words:
            code = ["V-representation"]
        words += code
    return words


def _spans(words: list[str]) -> list[tuple[int, int]]:
    """The places of the `begin` and the `end` of each table."""
    spans = []
    begin = None
    for place, word in enumerate(words):
        if word == "begin":
            # lrs drops its table and begins again when it needs longer integers. Nothing else may do so.
            if begin is not None and _opens_polyhedron(words, begin) and words[begin + 1] != UNCOUNTED:
                raise InputError("A table has no 'end' before the next 'begin'; keep one whole table.")
            begin = place
        elif word == "end" and begin is not None:
            spans.append((begin, place))
            begin = None
    if begin is not None:
        raise InputError("A table has a 'begin' but no 'end', so the file was cut short. Was the program stopped?")
    return spans


def _opens_polyhedron(words: list[str], begin: int) -> bool:
    return HEADER.fullmatch(" ".join(words[begin + 1 : begin + 4])) is not None


def _is_repall(lines: list[str], words: list[str], spans: list[tuple[int, int]]) -> bool:
    """Whether this is the report of one `cddexec --repall`.

    It has the computed representation, its incidence and adjacency, and then the same three for the input.
    Both representations are of one set, so the first table says all.
    """
    polyhedra = [begin for begin, _ in spans if _opens_polyhedron(words, begin)]
    has_titles = "The second representation:" in lines and "The first (input) representation" in lines
    return has_titles and len(polyhedra) == 2


def _rows(words: list[str]) -> tuple[list[list[Rational]], int]:
    """The rows of a table, and their width."""
    header, numbers = words[:3], words[3:]
    if not HEADER.fullmatch(" ".join(header)) or int(header[1]) < 2:
        raise InputError(
            "After 'begin' must come the numbers of rows and of columns, and 'rational'. "
            "A table of incidence or adjacency has no such line, and describes no set."
        )
    width = int(header[1])
    count = len(numbers) // width if header[0] == UNCOUNTED else int(header[0])
    if len(numbers) != count * width:
        raise InputError(f"Its table should have {count} rows of {width} numbers, but has {len(numbers)} numbers.")

    def read_row(index: int) -> list[Rational]:
        return [exact(number) for number in numbers[index * width : (index + 1) * width]]

    return read_each("Row", read_row, range(count)), width


def _refuse_floats(lines: list[str], words: list[str]) -> None:
    """Raise if this table comes from cdd in floating point, which rounds, and can drop rows that matter."""
    by_cdd = words[2] == "real" and any(line.startswith(CDD_TITLES) for line in lines)
    if by_cdd or any(ROUNDED.fullmatch(word) for word in words):
        raise InputError(
            "cdd computed it in floating point, so it may describe another set. "
            "Use an exact program: cddexec_gmp, scdd_gmp or lrs."
        )


def _linearity(options: list[str], count: int) -> set[int]:
    places = [k for k, word in enumerate(options) if word in ("linearity", "equality", "partial_enum")]
    if not places:
        return set()
    # The last such line counts. It gives the number of rows, and then the rows.
    numbers = [int(word) for word in takewhile(COUNT.fullmatch, options[places[-1] + 1 :])]
    rows = numbers[1:]
    if not numbers or numbers[0] != len(rows) or not all(1 <= row <= count for row in rows):
        raise InputError(f"The linearity line must give a count, and then so many row numbers from 1 to {count}.")
    return set(rows)
