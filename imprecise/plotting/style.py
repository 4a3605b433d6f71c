"""The look of the figures. It is set on each artist, so matplotlib's global settings stay as they are."""

import textwrap
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from imprecise.arithmetic import formatting
from imprecise.display import text_of
from imprecise.errors import InputError

# Okabe and Ito's palette for colour-blind readers. Hatches, markers and dashes tell the same sets apart in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")
HATCHES = ("", "///", "\\\\\\", "...", "---", "|||", "xx", "++")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":")
GREY = "#808080"
FONT: dict[str, Any] = {
    "fontfamily": ["STIXGeneral", "DejaVu Sans"],
    "math_fontfamily": "stix",
    "fontsize": 11,
    "usetex": False,
}
TEXT: dict[str, Any] = {**FONT, "parse_math": False}  # a user's "$5" is not mathematics


def nth(choices: Sequence[str], index: int) -> str:
    return choices[index % len(choices)]


def ink() -> Any:
    return matplotlib.rcParams["text.color"]


def area(index: int, opacity: float = 0.25) -> dict[str, Any]:
    colour = nth(COLOURS, index)
    opacity *= 0.55 if nth(HATCHES, index) else 1  # the hatch adds its own ink
    return {"facecolor": to_rgba(colour, opacity), "edgecolor": colour, "hatch": nth(HATCHES, index) or None}


def words(item: Any) -> str:
    """A statement or a number as plain text for a figure."""
    return text_of(item).replace(">=", "≥").replace("<=", "≤").replace("==", "=")


def wrapped(text: str, width: int) -> str:
    """Long names take several lines, so that they do not squeeze the picture."""
    return textwrap.fill(text, width, max_lines=5, placeholder=" …") if len(text) > width else text


def read_axes(ax: Any, width: float, height: float) -> Axes:
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax is a {type(ax).__name__}; give one matplotlib Axes, or leave it out.")
    return ax or panels(1, width, height)[0]


def fractions(values: Sequence[Fraction]) -> str:
    """A number or a vector for matplotlib's mathtext, whose fractions are small unless asked."""
    inner = r",\,".join(map(formatting.latex, values))
    return f"${inner}$" if len(values) == 1 else rf"$\left({inner}\right)$"


def panels(count: int = 1, width: float = 4.0, height: float = 3.6) -> list[Axes]:
    """A new figure's axes, side by side; the size is that of each, in inches.

    >>> left, right = plotting.panels(2)
    >>> left.figure is right.figure
    True
    """
    return list(pyplot.subplots(1, count, figsize=(count * width, height), squeeze=False, layout="constrained")[1][0])


def caption(ax: Axes, title: str) -> None:
    """Put plain text above a panel, in the figures' font.

    >>> ax = plotting.panels()[0]
    >>> plotting.caption(ax, "From $5 to $9")
    >>> ax.get_title()
    'From $5 to $9'
    """
    ax.set_title(title, **{**TEXT, "fontsize": 12})


def frame(ax: Axes, x: str, y: str = "") -> None:
    """Style the axes of a chart."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelfontfamily=FONT["fontfamily"], labelsize=FONT["fontsize"], which="both")
    ax.set_xlabel(x, **TEXT)
    ax.set_ylabel(y, **TEXT)


def legend(ax: Axes, entries: Sequence[tuple[Any, str]], **place: Any) -> None:
    if not entries:
        return
    place = place or {"loc": "upper left", "bbox_to_anchor": (1.0, 1.0)}
    # The names go in afterwards: matplotlib would parse their dollars and drop those with a leading underscore.
    box = ax.legend([handle for handle, _ in entries], ["x"] * len(entries), frameon=False, handleheight=1.1, **place)
    for text, (_, name) in zip(box.get_texts(), entries, strict=True):
        text.set(text=wrapped(name, 30), **TEXT)


_NO_DATES: dict[str, dict[str, Any]] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}


def save_figure(ax: Any, *paths: str | Path, close: bool = False) -> None:
    """Write the figure that holds an `Axes` as SVG, PDF or PNG, with the same bytes on each run.

    >>> plotting.save_figure(plot(CredalSet.vacuous(Space(["a", "b"]))), "simplex.pdf", "simplex.svg")
    """
    figure = getattr(ax, "ax", ax).figure
    for path in map(Path, paths):
        if path.suffix.lower() not in _NO_DATES:
            raise InputError(f"Cannot tell the format of {path.name!r}; end it in .svg, .pdf or .png.")
        with matplotlib.rc_context({"svg.hashsalt": "imprecise", "pdf.fonttype": 42}):
            figure.savefig(path, metadata=_NO_DATES[path.suffix.lower()], dpi=200, bbox_inches="tight")
        figure.set_layout_engine("none")  # the layout is settled, and would drift if worked out again
    if close:
        pyplot.close(figure)
