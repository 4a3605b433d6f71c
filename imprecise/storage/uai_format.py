"""The UAI format for networks, as docs/files.md describes it: BAYES, and crema's V-CREDAL."""

import itertools
import math
import re
from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Literal, TypeVar, cast

import numpy as np

from imprecise.arithmetic import known_to, precision_of
from imprecise.core import Model, Pmf, PolytopeModel, Space
from imprecise.credal import CredalSet
from imprecise.errors import InputError
from imprecise.inputs import named
from imprecise.networks import CredalNetwork, Node, rows_of
from imprecise.spaces import Label, Totals, refusing_transposed
from imprecise.storage.codec import Savable

T = TypeVar("T")

TYPES = ("BAYES", "V-CREDAL")
FLOAT_DIGITS = 17  # a longer decimal says more than a float can
SIX_DIGITS = Fraction(5, 10**7)  # how far C and C++ round a probability by default; in a long row, that adds up
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")
ASK_FOR_ORDER = 'Say which program wrote the file: order="pyagrum", order="pgmpy", or order="standard" for any other.'
COMMENT = re.compile(r"#[^\r\n]*")

Order = Literal["standard", "pyagrum", "pgmpy"]
Rows = list[list[str]]  # a table's numbers as they are written: a row for each value of the parents, the last fastest


class Tokens:
    def __init__(self, text: str) -> None:
        self._tokens = iter(COMMENT.sub("", text).split())

    def take(self, count: int, what: str) -> list[str]:
        taken = list(itertools.islice(self._tokens, count))
        if len(taken) < count:
            raise InputError(f"The file ends within {what}.")
        return taken

    def whole(self, what: str, least: int = 0, most: int = 10**9) -> int:
        (token,) = self.take(1, what)
        if not (token.isdecimal() and len(token) <= 10 and least <= int(token) <= most):
            raise InputError(f"Expected {what}, a whole number from {least} to {most:,}, and found {token!r:.40}.")
        return int(token)

    def rows(self, size: int) -> Rows:
        """A count, and so many numbers."""
        count = self.whole("a count of probabilities", least=1)
        if count % size:
            raise InputError(f"It has {size} values, so {count} probabilities cannot make whole pmfs.")
        numbers = self.take(count, "its probabilities")
        for token in numbers:
            if not NUMBER.fullmatch(token):
                raise InputError(f"{token!r:.40} is not a probability.")
        return [numbers[start : start + size] for start in range(0, count, size)]

    def finish(self) -> None:
        if left := next(self._tokens, None):
            raise InputError(f"It goes on after the table of its last node, with {left!r:.40}.")


def _crema_rows(shape: Sequence[int]) -> list[int]:
    """For each block of a V-CREDAL table, its row, where those are counted with the last parent fastest."""
    first_fastest = np.arange(math.prod(shape)).reshape(shape).ravel(order="F")
    return first_fastest[first_fastest].tolist()


def _read_pmf(space: Space, tokens: Sequence[str], normalise: bool) -> Pmf:
    decimals = list(map(Decimal, tokens))
    if any(len(x.as_tuple().digits) > FLOAT_DIGITS for x in decimals) and sum(map(Fraction, decimals)) == 1:
        return space.pmf(list(map(Fraction, decimals)))
    floats = list(map(float, tokens))
    try:
        return space.pmf(floats, normalise=normalise)
    except InputError:
        if abs(sum(map(Fraction, decimals), Fraction(-1))) > len(tokens) * SIX_DIGITS:
            raise
        return space.pmf(floats, normalise=True)


def _read_block(space: Space, block: Rows, normalise: bool) -> Model:
    """One local model, from its vertices."""
    with refusing_transposed(space, _floats(block)):
        pmfs = [_read_pmf(space, row, normalise) for row in block]
    return pmfs[0] if len(pmfs) == 1 else CredalSet.from_points(space, pmfs)


def _arranged(written: Rows, shape: Sequence[int], order: Order) -> Rows:
    """The rows of a BAYES table that was written in this order. `shape` has the parents' sizes, as in its scope."""
    numbers, size = np.array(written, dtype=object), len(written[0])
    # The rows' positions in the file, if the first parent changes fastest.
    first_fastest = np.arange(len(written)).reshape(shape, order="F").ravel()
    if order == "pyagrum":
        numbers = numbers[first_fastest]
    elif order == "pgmpy":  # it writes the scope's parents in reverse, so its own last parent is the file's first
        numbers = numbers.reshape(size, -1).T[first_fastest]
    return cast(Rows, numbers.tolist())


def _floats(rows: Rows) -> list[list[float]]:
    return [list(map(float, row)) for row in rows]


def _differ(rows: Rows, others: Rows) -> bool:
    pairs = zip(itertools.chain(*rows), itertools.chain(*others), strict=True)
    return any(Decimal(one) != Decimal(other) for one, other in pairs)


def _bayes_rows(written: Rows, shape: Sequence[int], order: Order | None, has_comments: bool) -> Rows:
    """The rows of a BAYES table, unless the file shows a sign of another order in which they would differ."""
    if len(written) != math.prod(shape):
        raise InputError(f"Its table has {len(written):,} rows, and its parents need {math.prod(shape):,}.")
    if not shape:
        return written
    rows = _arranged(written, shape, order or "standard")
    transposed = _arranged(written, shape, "standard" if order == "pgmpy" else "pgmpy")
    totals, transposed_totals = Totals.of(_floats(rows)), Totals.of(_floats(transposed))
    if transposed_totals.fit_better_than(totals):
        raise InputError(
            f"Its table looks transposed: its rows do not total 1 in the order {order or 'standard'!r}, and they do "
            f"if the node's own value changes {'fastest' if order == 'pgmpy' else 'slowest'}. {ASK_FOR_ORDER} "
            "If the order is right, correct the numbers."
        )
    if order is not None:
        return rows
    is_only_rounded = totals.are_one or (totals.are_roughly_one and not transposed_totals.are_roughly_one)
    if not is_only_rounded and _differ(rows, transposed):
        raise InputError(
            "Its rows do not all total 1, so a number is wrong, or the table is not in the standard order. "
            + ASK_FOR_ORDER
        )
    if has_comments and _differ(rows, _arranged(written, shape, "pyagrum")):
        raise InputError(
            "The file has comments, as pyAgrum's do, and pyAgrum lists this table's rows in another order than the "
            f"standard. {ASK_FOR_ORDER}"
        )
    return rows


def read(text: str, order: Order | None, normalise: bool) -> CredalNetwork:
    tokens = Tokens(text)
    (kind,) = tokens.take(1, "its type")
    if kind.upper() not in TYPES:
        raise InputError(f"It is a UAI file of the type {kind!r:.40}, and load reads the types {' and '.join(TYPES)}.")
    count = tokens.whole("the number of variables", least=1)
    sizes = [tokens.whole(f"the size of node {node}", least=1) for node in range(count)]
    tokens.whole("the number of tables", count, count)
    parents: dict[int, list[int]] = {}
    for table in range(count):
        what = f"the scope of table {table}"
        *own, child = (tokens.whole(f"a node in {what}", 0, count - 1) for _ in range(tokens.whole(what, 1, count)))
        if child in parents:
            raise InputError(f"Node {child} has two tables.")
        parents[child] = own
    is_precise, has_comments = kind.upper() == "BAYES", COMMENT.search(text) is not None
    if order is not None and not is_precise:
        raise InputError("A V-CREDAL file has only crema's order; leave out order=.")

    def read_table(node: int) -> dict[Label, Model]:
        shape = [sizes[parent] for parent in parents[node]]
        if is_precise:
            blocks = [[row] for row in _bayes_rows(tokens.rows(sizes[node]), shape, order, has_comments)]
        else:
            blocks = [tokens.rows(sizes[node]) for _ in range(math.prod(shape))]
        space, keys = Space(range(sizes[node])), list(np.ndindex(*shape))
        if not is_precise:
            keys = [keys[row] for row in _crema_rows(shape)]
        table: dict[Label, Model] = {}
        with refusing_transposed(space, _floats([row for (row,) in blocks]) if is_precise else []):
            for key, block in zip(keys, blocks, strict=True):
                table[key] = named(f"The row for {key}" if key else "Its row", _read_block, space, block, normalise)
        return table

    tables = {node: named(f"Node {node}", read_table, node) for node in (parents if is_precise else range(count))}
    tokens.finish()
    return CredalNetwork(Node(k, tables[k] if parents[k] else tables[k][()], parents[k]) for k in range(count))


def _write_pmf(pmf: Pmf) -> str:
    """Decimals that are read back as this pmf. Those of a computed one need only be as near as floats are."""
    floats = [repr(float(mass)) for mass in pmf]
    if precision_of(pmf).is_computed or _read_pmf(pmf.space, floats, normalise=True) == pmf:
        return " ".join(floats)
    places = max(mass.denominator.bit_length() for mass in pmf) + FLOAT_DIGITS
    if any(10**places % mass.denominator for mass in pmf):
        raise InputError(f"A .uai file holds decimals, and none are read back as {pmf}. Save it as .json.")
    with localcontext(prec=2 * places):
        return " ".join(f"{Decimal(mass.numerator) / mass.denominator:.{places}f}" for mass in pmf)


def _numbered(labels: Sequence[T]) -> Sequence[T]:
    """In the order in which a file counts them. Those that are the numbers from 0 already keep their numbers."""
    by_number = {label: label for label in labels}
    is_count = set(labels) == set(range(len(labels)))
    return [by_number[cast(T, k)] for k in range(len(labels))] if is_count else labels


def write(network: Savable) -> str:
    if not isinstance(network, CredalNetwork):
        raise InputError(f"A .uai file holds a CredalNetwork; save a {type(network).__name__} as .json.")
    by_name = {node.name: node for node in network.nodes}
    nodes = [by_name[name] for name in _numbered(list(by_name))]
    places = {node.name: place for place, node in enumerate(nodes)}
    scopes = [[places[name] for name in (*node.parents, node.name)] for node in nodes]
    lines = ["V-CREDAL", str(len(nodes)), " ".join(str(len(node.space)) for node in nodes), str(len(nodes))]
    lines += [" ".join(map(str, [len(scope), *scope])) for scope in scopes]
    for node in nodes:
        domains, values = [by_name[parent].values for parent in node.parents], Space(_numbered(node.values))
        rows = dict(zip(itertools.product(*domains), rows_of(node), strict=True))
        keys = list(itertools.product(*map(_numbered, domains)))
        for row in _crema_rows(list(map(len, domains))):
            entry = rows[keys[row]]
            vertices = entry.vertices if isinstance(entry, PolytopeModel) else [node.space.pmf({entry: 1})]
            lines += ["", str(len(vertices) * len(values))]
            for vertex in vertices:
                pmf = known_to(values.pmf(dict(vertex.items())), precision_of(vertex))
                lines.append(named(f"Node {node.name!r}", _write_pmf, pmf))
    return "\n".join(lines) + "\n"
