"""The H- and V-representation files of cdd and lrs. A row (b, a) means b + a.x >= 0, and (1, x) is a point."""

import json
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from imprecise.basics.model import read_unconditional
from imprecise.basics.reading import read_each
from imprecise.basics.space import Space, read_space
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.readable import readable_statement
from imprecise.errors import InputError
from imprecise.geometry import conversion
from imprecise.geometry.effort import track
from imprecise.geometry.programs import Program
from imprecise.geometry.rows import Matrix, matrix, primitive, tidy
from imprecise.rational import exact, read_row
from imprecise.storage.values import read_label, write_label, write_numbers


def _label_lines(space: Space) -> list[str]:
    """cddlib reads the words of a comment too, into a short buffer; so these are short, and none is a keyword."""
    texts = (json.dumps(write_label(label), separators=(",", ":")).replace(" ", r"\u0020") for label in space)
    return ["* outcome " + " ".join(f"={text[k : k + 60]}" for k in range(0, len(text), 60)) for text in texts]


def write(model: Any, suffix: str) -> str:
    credal, size = CredalSet.of(read_unconditional(model, f"A {suffix} file, unlike JSON,")), len(model.space)
    if suffix == ".ext":
        head, rows = ["V-representation"], [[1, *vertex] for vertex in credal.vertices]
    else:
        given = list(map(tuple, tidy(np.vstack([conversion.orthant(size), credal._polytope.rows])).tolist()))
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
    # In lrs's output the row count is a row of stars, which would pass for a comment.
    code = "\n".join(re.sub(r"^\*+(?= +\d+ +rational)", "?", line) for line in lines)
    words = re.sub(r"(?m)[*#%].*$", "", code).split()
    if "begin" not in words or "end" not in words[words.index("begin") :]:
        raise InputError("It has no table between 'begin' and 'end'.")
    stop = words.index("end", words.index("begin"))
    start = stop - words[stop::-1].index("begin")  # lrs starts again when it needs longer integers
    if "begin" in words[stop:]:
        raise InputError("It has more than one table; keep one.")
    options, rows = words[:start] + words[stop:], _table(words[start + 1 : stop])
    size, linear = int(words[start + 2]) - 1, _linearity(options, len(rows))
    space = _space(lines, size, space)
    if "V-representation" in options or (suffix == ".ext" and "H-representation" not in options):
        for number, row in enumerate(rows, 1):
            if row[0] <= 0 or number in linear:
                raise InputError(f"Row {number} is a ray or a line, so the polyhedron is unbounded and no credal set.")
        return CredalSet.from_points(space, [[x / row[0] for x in row[1:]] for row in rows])
    system = matrix([read_row(row)[0] for row in rows], size + 1)
    signs = conversion.orthant(size + 1)[1 : 1 + size * ("nonnegative" in options)]
    if not _lies_in_simplex(np.vstack([system, -system[[k - 1 for k in linear]], signs]), space):
        return CredalSet.from_points(space, [])
    homogeneous = (system[:, 1:] + system[:, :1]).tolist()
    stated = [(row, k in linear) for k, row in enumerate(homogeneous, 1) if min(row) < 0 or (k in linear and any(row))]
    return CredalSet.from_statements(space, [readable_statement(space, *pair) for pair in stated])


def _table(words: Sequence[str]) -> list[list[Any]]:
    if (
        len(words) < 3
        or not re.fullmatch(r"(\d{1,9}|\?) \d{1,9} (rational|integer|real)", " ".join(words[:3]))
        or int(words[1]) < 2
    ):
        raise InputError("After 'begin' must come the numbers of rows and of columns, and 'rational'.")
    width, numbers = int(words[1]), words[3:]
    count = len(numbers) // width if words[0] == "?" else int(words[0])
    if len(numbers) != count * width:
        raise InputError(f"Its table should have {count} rows of {width} numbers, but has {len(numbers)} numbers.")
    return read_each("Row", lambda k: list(map(exact, numbers[k * width : (k + 1) * width])), range(count))


def _linearity(options: list[str], count: int) -> set[int]:
    places = [k for k, word in enumerate(options) if word in ("linearity", "equality", "partial_enum")]
    if not places:
        return set()
    numbers = list(map(int, takewhile(re.compile(r"\d{1,9}").fullmatch, options[places[-1] + 1 :])))
    if not numbers or numbers[0] != len(numbers) - 1 or not all(1 <= k <= count for k in numbers[1:]):
        raise InputError(f"The linearity line must give a count, and then so many row numbers from 1 to {count}.")
    return set(numbers[1:])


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
