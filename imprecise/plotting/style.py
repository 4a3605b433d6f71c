"""The look of the figures. It is set on each artist, so matplotlib's global settings stay as they are."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypedDict

import matplotlib
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba
from matplotlib.container import Container
from matplotlib.text import Text
from matplotlib.typing import ColorType

from imprecise.arithmetic import formatting
from imprecise.display import Math, markup, text_of
from imprecise.errors import InputError
from imprecise.plotting.notebook import shows_as_its_figure

Panel = Axes  # the type's name for other packages, which do not import matplotlib
LegendEntry = tuple[Artist | Container, str]
LegendCorner = Literal["upper left", "upper center", "lower center", "lower right"]

# Okabe and Ito's palette for colour-blind readers. Hatches, markers and dashes tell the same sets apart in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")
HATCHES = ("", "///", "\\\\\\", "...", "---", "|||", "xx", "++")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":")
GREY = "#808080"
FONTS = ["STIXGeneral", "DejaVu Sans"]
FONT_SIZE = 11
MOST_LINES = 4  # of a name, when full


class TextLook(TypedDict):
    """Keywords for whatever writes text in matplotlib."""

    fontfamily: list[str]
    math_fontfamily: str
    fontsize: float
    usetex: bool
    parse_math: bool


class AreaLook(TypedDict):
    """Keywords for whatever fills a shape in matplotlib."""

    facecolor: ColorType
    edgecolor: ColorType
    hatch: str | None


def nth(choices: Sequence[str], series: int) -> str:
    """The colour, hatch or marker of a series; they repeat once all are used."""
    return choices[series % len(choices)]


def ink() -> ColorType:
    """Black, or whatever the user's theme writes in."""
    return matplotlib.rcParams["text.color"]


def families() -> list[str]:
    """The user's fonts, if matplotlib's setting names any, and then those that match the mathematics."""
    settings, defaults = matplotlib.rcParams, matplotlib.rcParamsDefault
    is_default = all(settings[key] == defaults[key] for key in ("font.family", "font.sans-serif"))
    return FONTS if is_default else [*settings["font.family"], *FONTS]


def font(size: float = FONT_SIZE, *, is_math: bool = False) -> TextLook:
    """Text is literal unless it `is_math`: a user's "$5" is no formula."""
    return TextLook(fontfamily=families(), math_fontfamily="stix", fontsize=size, usetex=False, parse_math=is_math)


def area(series: int, opacity: float = 0.25, hatch: str | None = None) -> AreaLook:
    colour, hatch = nth(COLOURS, series), nth(HATCHES, series) if hatch is None else hatch
    if hatch:
        opacity *= 0.55  # the hatch adds its own ink
    return AreaLook(facecolor=to_rgba(colour, opacity), edgecolor=colour, hatch=hatch or None)


def words(item: object) -> str:
    """A statement or a number as plain text for a figure."""
    return text_of(item).replace(">=", "≥").replace("<=", "≤").replace("==", "=")


def fitted(names: Sequence[str], width: int) -> list[str]:
    """Long names take several lines, so as not to squeeze the picture. Longer ones are cut, and stay distinct."""
    short = markup.shortened(names, MOST_LINES * width)
    return [name if len(name) <= width or isinstance(name, Math) else textwrap.fill(name, width) for name in short]


def write(artist: Text, text: str, size: float = FONT_SIZE) -> None:
    """Set a label: typeset if it is marked as mathematics, and otherwise as it is written."""
    is_math = isinstance(text, Math)
    artist.set(text=mathtext(text) if isinstance(text, Math) else text, **font(size, is_math=is_math))


def mathtext(text: Math) -> str:
    """matplotlib has no underline, so that becomes a bar set beneath."""
    return "$" + text.to_latex().replace(r"\underline", r"\underset{\minus}") + "$"


def name_ticks(axis: Axis, places: Sequence[float], names: Sequence[str], most: int, width: int) -> str:
    """Name up to `most` places on an axis. It returns a note for the axis's title, if the others go unnamed."""
    stride = math.ceil(len(names) / most)
    shown = fitted(names[::stride], width)
    # matplotlib sets a tick's text anew at each draw, and keeps its other properties.
    axis.set_ticks(places[::stride], [mathtext(name) if isinstance(name, Math) else name for name in shown])
    for tick, name in zip(axis.get_ticklabels(), shown, strict=True):
        write(tick, name)
    return f"one in {stride} of {len(names):,} is named" if stride > 1 else ""


def fractions(values: Sequence[Fraction]) -> str:
    """A number or a vector for matplotlib's mathtext, whose fractions are small unless asked."""
    inner = r",\,".join(map(formatting.latex, values))
    return f"${inner}$" if len(values) == 1 else rf"$\left({inner}\right)$"


def read_axes(ax: object, width: float, height: float) -> Axes:
    """The user's axes, or new ones of this size in inches."""
    if ax is None:
        return panels(1, width, height)[0]
    if not isinstance(ax, Axes):
        raise InputError(f"ax is a {type(ax).__name__}; give one matplotlib Axes, or leave it out.")
    return shows_as_its_figure(ax)


def panels(count: int = 1, width: float = 4.0, height: float = 3.6, *, rows: Sequence[float] = (1,)) -> list[Axes]:
    """A new figure with a grid of axes, to pass as `ax=` to the other drawing functions.

    Parameters
    ----------
    count : int, default 1
        The number of columns.
    width : float, default 4.0
        That of each column, in inches.
    height : float, default 3.6
        That of the whole figure, in inches.
    rows : list of numbers, default (1,)
        The relative height of each row.

    Returns
    -------
    list of matplotlib.axes.Axes
        Row by row, from the upper left.

    See Also
    --------
    caption : Gives a panel its title.
    save_figure : Writes the whole figure.

    Examples
    --------
    >>> left, right = plotting.panels(2)
    >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 1/2)
    >>> plot(M, ax=left).figure is plotting.bars(M, ax=right).figure
    True
    """
    size = count * width, height
    _, grid = pyplot.subplots(len(rows), count, figsize=size, height_ratios=rows, squeeze=False, layout="constrained")
    return list(map(shows_as_its_figure, grid.flat))


def caption(ax: Axes, title: str) -> None:
    """Put a title above a panel, in the figures' font.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The panel. For a `Simplex`, pass its `ax`.
    title : str or Math
        Plain text stays as it is written, dollar signs included, and `Math` is typeset.

    See Also
    --------
    panels : Makes a figure with several panels.

    Examples
    --------
    >>> ax = plotting.panels()[0]
    >>> plotting.caption(ax, "From $5 to $9")
    >>> ax.get_title()
    'From $5 to $9'
    """
    write(ax.set_title(""), markup.label(title), 12)


def frame(ax: Axes, x: str, y: str = "") -> None:
    """Style the axes of a chart, and name them."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelfontfamily=families(), labelsize=FONT_SIZE, which="both")
    ax.set_xlabel(x, **font())
    ax.set_ylabel(y, **font())


def legend(
    ax: Axes,
    entries: Sequence[LegendEntry],
    corner: LegendCorner,
    *,
    at: tuple[float, float] | None = None,
    columns: int = 1,
    is_math: bool = False,
) -> None:
    """A legend in that `corner` of the axes, or with its own corner `at` a point of them."""
    if not entries:
        return
    handles = [handle for handle, _ in entries]
    # The names go in afterwards: matplotlib would parse their dollars and drop those with a leading underscore.
    stand_ins = ["x"] * len(entries)
    box = ax.legend(handles, stand_ins, frameon=False, handleheight=1.1, loc=corner, bbox_to_anchor=at, ncols=columns)
    names = [name for _, name in entries]
    for text, name in zip(box.get_texts(), names if is_math else fitted(names, 30), strict=True):
        if is_math:
            text.set(text=name, **font(FONT_SIZE + 2, is_math=True))
        else:
            write(text, name)
