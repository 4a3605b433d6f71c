"""Sentences and tables, written once and shown as text, HTML or LaTeX."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple

from imprecise.display import markup
from imprecise.display.markup import Formula, Inline

MOST_ROWS = 16
MOST_COLUMNS = 12


class Table(NamedTuple):
    """Rows are made on demand, so that a long table shows quickly."""

    header: Sequence[Any]
    length: int
    row: Callable[[int], Sequence[Any]]
    most_rows: int = MOST_ROWS

    @classmethod
    def of(cls, header: Sequence[Any], rows: Sequence[Sequence[Any]], most_rows: int = MOST_ROWS) -> "Table":
        return cls(header, len(rows), rows.__getitem__, most_rows)

    def shortened(self) -> list[list[Any]]:
        """The header and the rows that fit on a screen."""
        shown = _ends(range(self.length), self.most_rows, None)
        rows = [self.header, *(["..."] * len(self.header) if i is None else self.row(i) for i in shown)]
        return [_ends(row, MOST_COLUMNS, "...") for row in rows]


class Picture(NamedTuple):
    html: str


class Sentence(tuple[Any, ...]):
    """Words, numbers and formulas in a row."""

    def __new__(cls, *parts: Any) -> "Sentence":
        return super().__new__(cls, parts)

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


Block = Sentence | Table | Picture


def _ends(items: Sequence[Any], most: int, gap: Any) -> list[Any]:
    return list(items) if len(items) <= most else [*items[: most - 3], gap, *items[-2:]]


def _as_formula(part: Any) -> Formula:
    if isinstance(part, Formula):
        return part
    return part._formula() if isinstance(part, Inline) else markup.number(part)


def text_of(part: Any) -> str:
    if isinstance(part, Sentence):
        return "".join(map(text_of, part))
    return part if isinstance(part, str) else _as_formula(part).text


def _latex_of(part: Any) -> str:
    if isinstance(part, Sentence):
        return "".join(map(_latex_of, part))
    return markup.latex_text(part) if isinstance(part, str) else f"${_as_formula(part).latex}$"


def _text_table(table: Table) -> str:
    cells = [list(map(text_of, row)) for row in table.shortened()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _html_table(table: Table) -> str:
    def line(row: list[Any], tag: str) -> str:
        cells = (f'<{tag} style="text-align:left;white-space:nowrap">{_html_of(cell)}</{tag}>' for cell in row)
        return f"<tr>{''.join(cells)}</tr>"

    header, *rows = table.shortened()
    body = "".join(line(row, "td") for row in rows)
    return f'<table style="margin:0;width:auto"><thead>{line(header, "th")}</thead><tbody>{body}</tbody></table>'


def _html_of(part: Any) -> str:
    if isinstance(part, Sentence):
        return "".join(map(_html_of, part))
    if isinstance(part, str):
        return html_text(part)
    return html_text(text_of(part)).replace("&gt;=", "&ge;").replace("&lt;=", "&le;").replace("==", "=")


def html_text(text: str) -> str:
    # MathJax pairs delimiters only within one element, so wrapping each keeps "$5 to $9" from being typeset.
    return "".join(f"<span>{mark}</span>" if mark in "$\\" else escape(mark) for mark in text)


def _latex_table(table: Table) -> str:
    def line(row: Sequence[Any]) -> str:
        return " & ".join(map(_latex_of, row)) + r" \\"

    body = [line(table.row(index)) for index in range(table.length)]
    start = rf"{{\renewcommand{{\arraystretch}}{{1.3}}\begin{{tabular}}{{{'l' * len(table.header)}}}"
    return "\n".join([start, r"\hline", line(table.header), r"\hline", *body, r"\hline", r"\end{tabular}}"])


class Reported:
    """An object that shows as sentences and tables."""

    __slots__ = ()

    def _report(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        blocks = (block for block in self._report() if not isinstance(block, Picture))
        return "\n".join(_text_table(block) if isinstance(block, Table) else text_of(block) for block in blocks)

    def _repr_html_(self) -> str:
        def html(block: Block) -> str:
            if isinstance(block, Sentence):
                return f'<div style="flex-basis:100%">{_html_of(block)}</div>'
            return _html_table(block) if isinstance(block, Table) else block.html

        style = "display:flex;flex-wrap:wrap;align-items:center;gap:0.4em 2em"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(map(html, self._report()))}</div>'

    def to_latex(self) -> str:
        """The sentences and the whole tables, exact, for LaTeX's text mode. They need `amsmath`.

        >>> print(CredalSet.vacuous(Space(["a"])).vertices.to_latex().splitlines()[2])
        a \\\\
        """
        blocks = (block for block in self._report() if not isinstance(block, Picture))
        return "\n\n\\smallskip\n".join(
            _latex_table(block) if isinstance(block, Table) else _latex_of(block) for block in blocks
        )


class Report(Reported):
    """A result that is only for reading: it shows in a notebook, prints, and has `to_latex()`."""

    def __init__(self, *blocks: Block) -> None:
        self._blocks = list(blocks)

    def _report(self) -> list[Block]:
        return self._blocks


def blocks_of(item: Reported) -> list[Block]:
    """The sentences and tables that an object shows as, to be included in another's."""
    return item._report()
