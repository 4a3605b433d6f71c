"""Sentences and tables, written once and shown as text, HTML or LaTeX.

A part of a sentence, or a cell, is a string of words, a number, a `Notation`, an `Inline` value or another sentence.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from html import escape
from itertools import chain, pairwise
from typing import Any, NamedTuple, cast

from imprecise.arithmetic import exact
from imprecise.display import markup
from imprecise.display.markup import Inline, Notation, Numeric
from imprecise.display.mathematics import Math
from imprecise.errors import InputError
from imprecise.support import track

MOST_ROWS = 16
MOST_COLUMNS = 12


class Sentence(tuple[object, ...]):
    """Words, numbers and formulas in a row."""

    def __new__(cls, *parts: object) -> Sentence:
        return super().__new__(cls, parts)

    def __getnewargs__(self) -> tuple[object, ...]:
        return tuple(self)

    def text(self) -> str:
        return text_of(self)

    def latex(self) -> str:
        return _part_in_latex(self)

    def html(self) -> str:
        return f'<div style="flex-basis:100%">{_part_in_html(self)}</div>'


class Table(NamedTuple):
    """Rows are made on demand, so that a long table shows quickly. Only LaTeX and pandas get them all.

    A screen that cannot hold them all shows first those that `key_rows` and `key_columns` name, by position.
    """

    header: Sequence[object]
    length: int
    row: Callable[[int], Sequence[object]]
    most_rows: int = MOST_ROWS
    key_rows: Callable[[], Iterable[int]] = tuple
    key_columns: Callable[[], Iterable[int]] = tuple

    @classmethod
    def of(cls, header: Sequence[object], rows: Sequence[Sequence[object]], most_rows: int = MOST_ROWS) -> Table:
        return cls(header, len(rows), rows.__getitem__, most_rows)

    def shortened(self) -> tuple[list[list[object]], str]:
        """The header and the rows that fit on a screen, and a note of what is left out."""
        rows = _shown(self.length, self.most_rows, self.key_rows)
        columns = _shown(len(self.header), MOST_COLUMNS, lambda: [0, *self.key_columns()])
        cells = [self.header, *(["..."] * len(self.header) if k is None else self.row(k) for k in rows)]
        counts = [
            markup.count(total - len(set(shown) - {None}), noun)
            for total, shown, noun in ((self.length, rows, "row"), (len(self.header), columns, "column"))
            if None in shown
        ]
        note = f"Not shown: {' and '.join(counts)}; to_pandas() has all." if counts else ""
        return [["..." if k is None else row[k] for k in columns] for row in cells], note

    def text(self) -> str:
        rows, note = self.shortened()
        cells = [list(map(text_of, row)) for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join([*("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells), *filter(None, [note])])

    def latex(self) -> str:
        def line(row: Sequence[object]) -> str:
            return " & ".join(map(_part_in_latex, row)) + r" \\"

        columns = "l" * len(self.header)
        start = rf"{{\renewcommand{{\arraystretch}}{{1.3}}\begin{{tabular}}{{{columns}}}"
        body = [line(self.row(index)) for index in range(self.length)]
        return "\n".join([start, r"\hline", line(self.header), r"\hline", *body, r"\hline", r"\end{tabular}}"])

    def html(self) -> str:
        def line(row: Sequence[object], tag: str) -> str:
            cells = (f'<{tag} style="text-align:left;white-space:nowrap">{_part_in_html(cell)}</{tag}>' for cell in row)
            return f"<tr>{''.join(cells)}</tr>"

        (header, *rows), note = self.shortened()
        caption = note and f'<caption style="caption-side:bottom;text-align:left;white-space:nowrap">{note}</caption>'
        body = f"<thead>{line(header, 'th')}</thead><tbody>{''.join(line(row, 'td') for row in rows)}</tbody>"
        return f'<table style="margin:0;width:auto">{caption}{body}</table>'


class Picture(NamedTuple):
    """A drawing, which only a notebook shows. Elsewhere its `outline` stands for it, if it has one."""

    draw: Callable[[], str]
    outline: Callable[[], str] | None = None

    def text(self) -> str:
        return self.outline() if self.outline else ""

    def latex(self) -> str:
        lines = [(len(line) - len(line.lstrip()), markup.latex_text(line.strip())) for line in self.text().splitlines()]
        return "\\\\\n".join(rf"\hspace*{{{indent / 2:g}em}}{line}" for indent, line in lines)

    def html(self) -> str:
        return self.draw()


def svg_with_copy(unclosed: str) -> str:
    """A notebook that is not yet trusted loses its SVG tags. That lays bare a copy, which `desc` otherwise hides."""
    encoded = b64encode(f"{unclosed}</svg>".encode()).decode()
    return f'{unclosed}<desc><img alt="" src="data:image/svg+xml;base64,{encoded}"/></desc></svg>'


Block = Sentence | Table | Picture


def _shown(count: int, most: int, keys: Callable[[], Iterable[int]]) -> list[int | None]:
    """The positions to show. Of too many, these are the key ones, the last two and the first few; None marks a gap."""
    if count <= most:
        return list(range(count))
    kept: set[int] = set()
    for position in chain(keys(), [count - 1, count - 2], range(count)):
        kept.add(position)
        if len(kept) == most - 1:
            break
    shown: list[int | None] = []
    for before, position in pairwise([-1, *sorted(kept), count]):
        shown += [None] * (position > before + 1) + [position]
    return shown[:-1]


def _as_data(cell: object) -> object:
    """A cell for pandas: numbers and intervals stay exact, and anything else is text."""
    if isinstance(cell, Fraction):
        return exact(cell)
    is_words = isinstance(cell, Sentence | Notation) or (isinstance(cell, Inline) and not isinstance(cell, tuple))
    return text_of(cell) if is_words else cell


def notation_of(part: object) -> Notation:
    if isinstance(part, Notation):
        return part
    if isinstance(part, Inline):
        return part._notation()
    return markup.number(cast(Numeric, part))


def text_of(part: object) -> str:
    if isinstance(part, Sentence):
        return "".join(map(text_of, part))
    if isinstance(part, str):
        return part
    return notation_of(part).text


def _part_in_latex(part: object) -> str:
    if isinstance(part, Sentence):
        return "".join(map(_part_in_latex, part))
    if isinstance(part, str):
        return markup.latex_text(part)
    return f"${notation_of(part).latex}$"


def _part_in_html(part: object) -> str:
    if isinstance(part, Sentence):
        return "".join(map(_part_in_html, part))
    if isinstance(part, str):
        return html_text(part)
    return html_text(text_of(part)).replace("&gt;=", "&ge;").replace("&lt;=", "&le;").replace("==", "=")


def html_text(text: str) -> str:
    if isinstance(text, Math):
        return text._html
    # MathJax pairs delimiters only within one element, so wrapping each keeps "$5 to $9" from being typeset.
    return "".join(f"<span>{mark}</span>" if mark in "$\\" else escape(mark) for mark in text)


class Reported:
    """An object that shows as sentences and tables."""

    __slots__ = ()

    def _report(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(block.text() for block in _without_pictures(self._report()))

    def _repr_html_(self) -> str:
        body = "".join(block.html() for block in self._report())
        style = "display:flex;flex-wrap:wrap;align-items:center;gap:0.4em 2em"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'

    def to_pandas(self) -> Any:
        """The whole table that it shows, or the last of several, as a pandas `DataFrame` of exact numbers.

        Returns
        -------
        pandas.DataFrame
            A first column of names becomes the index. For floats, take `.astype(float)`.

        Raises
        ------
        InputError
            If it shows no table.

        Examples
        --------
        >>> MassFunction(Space(["a", "b"]), {"a": 1/3, "{a, b}": 2/3}).to_pandas()["mass"].to_dict()
        {'{a}': 1/3, '{a, b}': 2/3}
        """
        import pandas

        tables = [block for block in self._report() if isinstance(block, Table)]
        if not tables:
            raise InputError(f"This {type(self).__name__} shows no table.")
        header = list(map(text_of, tables[-1].header))
        alike = [table for table in tables if list(map(text_of, table.header)) == header]
        rows = [list(map(_as_data, table.row(k))) for table in alike for k in track(range(table.length), "Rows")]
        frame = pandas.DataFrame(rows, columns=header, dtype=object)
        if len(header) > 1 and all(isinstance(row[0], str) for row in rows):
            return frame.iloc[:, 1:].set_axis(pandas.Index([row[0] for row in rows], name=header[0] or None))
        return frame

    def to_latex(self) -> str:
        r"""The sentences and the whole tables, exact, for LaTeX's text mode. They need `amsmath`.

        Examples
        --------
        >>> print(CredalSet.vacuous(Space(["a"])).vertices.to_latex().splitlines()[5])
        a \\
        """
        return "\n\n\\smallskip\n".join(block.latex() for block in _without_pictures(self._report()))


def _without_pictures(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Picture) or block.outline]


class Report(Reported):
    """A result that is only for reading: it shows in a notebook, prints, and has `to_latex()`."""

    def __init__(self, *blocks: Block) -> None:
        self._blocks = list(blocks)

    def _report(self) -> list[Block]:
        return self._blocks


def blocks_of(item: Reported) -> list[Block]:
    """The sentences and tables that an object shows as, to be included in another's."""
    return item._report()


def html_of(item: Reported) -> str:
    """What a notebook shows for an object."""
    return item._repr_html_()
