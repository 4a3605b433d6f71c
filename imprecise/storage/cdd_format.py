"""The H- and V-representation files of cdd and lrs. A row (b, a) means b + a.x >= 0, and (1, x) is a point."""

import json

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.core import Space, polytope_of, read_space, read_unconditional
from imprecise.credal import CredalSet, readable_statement
from imprecise.errors import InputError
from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Matrix, distinct_rays, matrix, primitive
from imprecise.geometry.programs import Program
from imprecise.storage import lrs_output
from imprecise.storage.cdd_text import Table, read_table
from imprecise.storage.values import read_label, write_label, write_numbers
from imprecise.support import track


def _label_lines(space: Space) -> list[str]:
    """cddlib reads the words of a comment too, into a short buffer; so these are short, and none is a keyword."""
    texts = (json.dumps(write_label(label), separators=(",", ":")).replace(" ", r"\u0020") for label in space)
    return ["* outcome " + " ".join(f"={text[k : k + 60]}" for k in range(0, len(text), 60)) for text in texts]


def write(model: object, suffix: str) -> str:
    credal = CredalSet.of(read_unconditional(model, f"A {suffix} file, unlike JSON,"))
    size = len(credal.space)
    if suffix == ".ext":
        head, rows = ["V-representation"], [[1, *vertex] for vertex in credal.vertices]
    else:
        given = list(
            map(tuple, distinct_rays(np.vstack([conversion.orthant(size), polytope_of(credal).rows])).tolist())
        )
        opposite = {tuple(-x for x in row) for row in given}
        body = [row for row in given if row in opposite and row > (0,) * size]
        head = ["H-representation", f"linearity {len(body) + 1} {' '.join(map(str, range(1, len(body) + 2)))}"]
        body += [row for row in given if row not in opposite]
        rows = [[-1] + [1] * size, *([0, *row] for row in body)]
    table = [" " + " ".join(write_numbers(row)) for row in rows]
    lines = [
        "credal_set",
        *_label_lines(credal.space),
        *head,
        "begin",
        f" {len(rows)} {size + 1} rational",
        *table,
        "end",
    ]
    return "\n".join(lines) + "\n"


def read(text: str, suffix: str, space: Space | None) -> CredalSet:
    lines = [line.strip() for line in text.splitlines()]
    if lrs_output.found_no_solution(lines):
        if space is None:
            raise InputError("lrs found the set empty, and left out the number of outcomes; pass space=.")
        return CredalSet.from_points(read_space(space), [])
    lrs_output.refuse_partial_answer(lines)
    table = read_table(lines, points_by_default=suffix == ".ext")
    lrs_output.refuse_missing_rows(lines, table)
    space = _space(lines, table.size, space)
    return _from_points(table, space) if table.holds_points else _from_inequalities(table, space)


def _from_points(table: Table, space: Space) -> CredalSet:
    points = []
    for number, (scale, *coordinates) in enumerate(table.rows, 1):
        if scale <= 0 or number in table.linearity:
            raise InputError(f"Row {number} is a ray or a line, so the polyhedron is unbounded and no credal set.")
        points.append([x / scale for x in coordinates])
    return CredalSet.from_points(space, points)


def _from_inequalities(table: Table, space: Space) -> CredalSet:
    system = matrix([read_row(row)[0] for row in table.rows], table.size + 1)
    # An equation is its row together with the opposite one.
    parts = [system, -system[[number - 1 for number in table.linearity]]]
    if table.nonnegative:
        parts.append(conversion.orthant(table.size + 1)[1:])
    if not _lies_in_simplex(np.vstack(parts), space):
        return CredalSet.from_points(space, [])

    # The coordinates total one, so b + a.x is (a + b).x: each row becomes a gamble.
    statements = []
    for number, gamble in enumerate((system[:, 1:] + system[:, :1]).tolist(), 1):
        is_equation = number in table.linearity
        holds_for_every_pmf = not any(gamble) if is_equation else min(gamble) >= 0
        if not holds_for_every_pmf:
            statements.append(readable_statement(space, gamble, is_equation))
    return CredalSet.from_statements(space, statements)


def _space(lines: list[str], size: int, space: Space | None) -> Space:
    texts = ["".join(word[1:] for word in line.split()[2:]) for line in lines if line.startswith("* outcome =")]
    try:
        labels = [read_label(json.loads(text)) for text in texts]
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"An outcome's label is damaged: {error}.") from error
    space = Space(labels) if labels else Space(range(size)) if space is None else read_space(space)
    if len(space) != size:
        raise InputError(f"It has {size} coordinates, for the {len(space)} outcomes of {space}.")
    return space


def _lies_in_simplex(system: Matrix, space: Space) -> bool:
    """False if the polyhedron is empty; an error with the reason if it leaves the simplex."""
    size = len(space)
    # Each free coordinate is the difference of two that are not negative.
    program, everything = Program(np.hstack([system, -system[:, 1:]])), [1] * (2 * size + 1)

    def can_fail(row: list[int]) -> bool:
        optimum = program.minimise([*row, *(-x for x in row[1:])], everything)
        return optimum is not None and optimum.value < 0

    required = {(-1, *[1] * size): "total less than 1", (1, *[-1] * size): "total more than 1"}
    for outcome, row in zip(space, conversion.orthant(size + 1)[1:].tolist(), strict=True):
        required[tuple(row)] = f"are negative at {outcome!r}"
    stated = set(map(tuple, primitive(system).tolist()))
    if missing := [row for row in required if row not in stated]:
        if not can_fail([-1] + [0] * size):
            return False
        for row in filter(lambda row: can_fail(list(row)), track(missing, "Checking")):
            raise InputError(f"The polyhedron is no credal set: it has points whose coordinates {required[row]}.")
    return True
