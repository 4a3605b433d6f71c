"""What the comments in lrs's output say about its table.

A search that stops early still writes a well-formed table: of too few vertices, which make a smaller set, or of too
few facets, which make a larger one. Only the comments tell. Their wording here is that of lrs 7.1.
"""

import re

from imprecise.errors import InputError
from imprecise.storage.cdd_text import STARS, CddMatrix

TOTALS = r"\*Totals: (vertices|facets)=(\d{1,18})"
# The start of a line, for each option after which part of the answer may be missing.
PARTIAL = {
    r"\*mindepth +[1-9]": "mindepth",
    r"\*maxcobases +[1-9]": "maxcobases",
    r"\*Tree truncated at each new vertex": "truncate",
    r"\*(Lower|Upper) bound on objective function": "bound",
    r"\*restart [VF]#": "restart",
    r"\*countonly": "countonly",
}
# The same for each option that makes lrs answer another question, and what it then writes.
OTHER_ANSWERS = {
    r"\*Obj=": ("lponly", "one optimal point"),
    r"\*columns retained": ("extract", "a choice of the columns"),
    r"\*Voronoi Diagram": ("voronoi", "a Voronoi diagram"),
}


def found_no_solution(lines: list[str]) -> bool:
    """Whether lrs reports an empty set in place of a table, as it does when the equations alone clash."""
    has_table = any(line.startswith("begin") for line in lines)
    return not has_table and _says_infeasible(lines)


def refuse_partial_answer(lines: list[str]) -> None:
    """Raise if these stripped lines come from a run of lrs that may not have described the whole set."""
    if _says_infeasible(lines):  # lrs knows this before any search that could stop early
        return
    for pattern, (option, answer) in OTHER_ANSWERS.items():
        if _find(pattern, lines):
            raise InputError(f"With '{option}', lrs wrote {answer}, not the set. Run it again without that option.")

    if _find(TOTALS, lines) is None:
        if any(STARS.match(line) for line in lines):
            raise InputError("It stops before lrs's line '*Totals', so it was cut short. Let lrs run to its end.")
        return  # no search wrote this; in a file for input, `*maxdepth 3` is an option that was switched off

    for pattern, option in PARTIAL.items():
        if _find(pattern, lines):
            raise _cut_short(option)

    # lrs reports a tree as truncated even if it never got that deep, and its answer is then whole.
    most_depth = _find(r"\*maxdepth +(\d{1,18})", lines)
    depth = _find(r"\*Dictionary Cache.*Tree Depth= *(\d{1,18})", lines[:-1])  # a last line may have lost digits
    if most_depth and (depth is None or int(depth[1]) >= int(most_depth[1])):
        raise _cut_short("maxdepth")

    if _find(r"\*Complete enumeration may not have been produced", lines):
        raise InputError(
            "lrs warns that its search may have been cut short, as several vertices are optimal. "
            "Run it again without 'maximize' or 'minimize'."
        )


def refuse_missing_rows(lines: list[str], table: CddMatrix) -> None:
    """Raise if the table has fewer rows than lrs counted, or as many as lrs was allowed to write."""
    totals = _find(TOTALS, lines)
    if totals is None:
        return
    found = len(table.rows) - len(table.linearity)  # lrs counts equations and lines apart
    most_rows = _find(r"\*maxoutput +([1-9]\d{0,17})", lines)
    # With allbases, more than the rows count towards the limit, so a short table may have met it too.
    if most_rows and (found >= int(most_rows[1]) or _find(r"\*allbases", lines)):
        raise _cut_short("maxoutput")
    if found < int(totals[2]):
        raise InputError(
            f"lrs counted {totals[2]} {totals[1]}, but the table has {found}, so it was cut short. "
            "If rows were removed on purpose, correct the line '*Totals'."
        )


def _says_infeasible(lines: list[str]) -> bool:
    return _find(r"\*?No feasible solution$", lines) is not None


def _find(pattern: str, lines: list[str]) -> re.Match[str] | None:
    """The match in the last line that starts with the pattern: of an option given twice, lrs obeys the last."""
    return next(filter(None, map(re.compile(pattern).match, reversed(lines))), None)


def _cut_short(option: str) -> InputError:
    return InputError(
        f"lrs ran with '{option}', so its table may be cut short and describe another set. "
        "Run it again without that option."
    )
