"""The H- and V-representation files of cdd and lrs. A row (b, a) means b + a.x >= 0, and (1, x) is a point."""

import json
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.core import Space, polytope_of, read_space, read_unconditional, readable_statement
from imprecise.credal import CredalSet
from imprecise.errors import InputError
from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Matrix, distinct_rays, matrix, primitive
from imprecise.geometry.programs import Program
from imprecise.storage import lrs_output
from imprecise.storage.cdd_text import CddMatrix, read_table
from imprecise.storage.labels import read_label, write_label
from imprecise.storage.values import write_numbers
from imprecise.support import track

LONGEST_WORD = 60  # characters of a label, in a comment


def _label_lines(space: Space) -> list[str]:
    """cddlib reads the words of a comment too, into a short buffer; so these are short, and none is a keyword."""
    lines = []
    for label in space:
        text = json.dumps(write_label(label), separators=(",", ":")).replace(" ", r"\u0020")
        words = ["=" + text[start : start + LONGEST_WORD] for start in range(0, len(text), LONGEST_WORD)]
        lines.append("* outcome " + " ".join(words))
    return lines


def write(model: object, suffix: str) -> str:
    """The vertices for the suffix `.ext`, and otherwise the inequalities."""
    credal = CredalSet.of(read_unconditional(model, f"A {suffix} file, unlike JSON,"))
    lines = ["credal_set", *_label_lines(credal.space)]
    rows: Sequence[Sequence[Fraction | int]]
    if suffix == ".ext":
        lines.append("V-representation")
        rows = [[1, *vertex] for vertex in credal.vertices]
    else:
        equations, inequalities = _constraints(credal)
        row_numbers = " ".join(str(number) for number in range(1, len(equations) + 1))
        lines += ["H-representation", f"linearity {len(equations)} {row_numbers}"]
        rows = equations + inequalities
    lines += ["begin", f" {len(rows)} {len(credal.space) + 1} rational"]
    lines += [" " + " ".join(write_numbers(row)) for row in rows]
    lines.append("end")
    return "\n".join(lines) + "\n"


def _constraints(credal: CredalSet) -> tuple[list[list[int]], list[list[int]]]:
    """The equations and the inequalities, with those of the simplex, which the format does not take for granted."""
    size = len(credal.space)
    rows = distinct_rays(np.vstack([conversion.orthant(size), polytope_of(credal).rows])).tolist()
    opposites = {tuple(-x for x in row) for row in rows}
    equations = [[-1] + [1] * size]
    inequalities = []
    for row in rows:
        if tuple(row) not in opposites:
            inequalities.append([0, *row])
        elif row > [0] * size:  # of two opposite rows, the one that starts positive stands for both
            equations.append([0, *row])
    return equations, inequalities


def read(text: str, suffix: str, space: Space | None) -> CredalSet:
    """The credal set in a file. The suffix and the space count only where the file itself is silent."""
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


def _from_points(table: CddMatrix, space: Space) -> CredalSet:
    points = []
    for number, (scale, *coordinates) in enumerate(table.rows, 1):
        if scale <= 0 or number in table.linearity:
            raise InputError(f"Row {number} is a ray or a line, so the polyhedron is unbounded and no credal set.")
        points.append([x / scale for x in coordinates])
    return CredalSet.from_points(space, points)


def _from_inequalities(table: CddMatrix, space: Space) -> CredalSet:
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


def _space(lines: list[str], size: int, given: Space | None) -> Space:
    """The outcomes that the file names; failing those the given ones, or else 0, 1, ..."""
    texts = []
    for line in lines:
        if line.startswith("* outcome ="):
            words = line.split()[2:]
            texts.append("".join(word[1:] for word in words))  # each without its "="
    try:
        labels = [read_label(json.loads(text)) for text in texts]
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"An outcome's label is damaged: {error}.") from error
    if labels:
        space = Space(labels)
    elif given is not None:
        space = read_space(given)
    else:
        space = Space(range(size))
    if len(space) != size:
        raise InputError(f"It has {size} coordinates, for the {len(space)} outcomes of {space}.")
    return space


def _lies_in_simplex(system: Matrix, space: Space) -> bool:
    """False if the polyhedron is empty; an error with the reason if it leaves the simplex."""
    size = len(space)
    # Each free coordinate is the difference of two that are not negative.
    program = Program(np.hstack([system, -system[:, 1:]]))
    normalisation = [1] * (2 * size + 1)

    def can_fail(row: list[int]) -> bool:
        optimum = program.minimise([*row, *(-x for x in row[1:])], normalisation)
        return optimum is not None and optimum.value < 0

    required = {(-1, *[1] * size): "total less than 1", (1, *[-1] * size): "total more than 1"}
    for outcome, row in zip(space, conversion.orthant(size + 1)[1:].tolist(), strict=True):
        required[tuple(row)] = f"are negative at {outcome!r}"
    stated = set(map(tuple, primitive(system).tolist()))
    missing = [row for row in required if row not in stated]
    if not missing:
        return True
    if not can_fail([-1] + [0] * size):  # -1 >= 0 fails at any point, so there is none
        return False
    for row in track(missing, "Checking"):
        if can_fail(list(row)):
            raise InputError(f"The polyhedron is no credal set: it has points whose coordinates {required[row]}.")
    return True
