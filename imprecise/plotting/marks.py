"""Marks at exact coordinates, from which matplotlib and TikZ both draw, and how matplotlib draws each."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Polygon
from matplotlib.typing import ColorType

from imprecise.display import Floats
from imprecise.plotting import style
from imprecise.plotting.projection import PageProjection, Point

# An area is a credal set, hatched and outlined in its colour. A shade is a tint behind everything else.
Kind = Literal["area", "shade", "line", "arrow", "dots", "ring"]
Dash = Literal["-", "--", "-.", ":"]


class Mark(NamedTuple):
    kind: Kind
    points: Sequence[Point]
    series: int | None = None  # which colour and hatch; None for black and grey
    width: float = 1.0  # of a line or a dot, in points
    dash: Dash = "-"
    faint: bool = False
    opacity: float = 0.25
    # What the user chose in place of the series' own. Colours are in hexadecimal.
    colour: str | None = None
    fill: str | None = None
    hatch: str | None = None
    marker: str | None = None


def draw(ax: Axes, projection: PageProjection, mark: Mark) -> Artist:
    """Draw a mark, and return an artist that can stand for it in a legend."""
    return _PAINTERS[mark.kind](ax, projection.solid(mark.points), mark)


def _colour(mark: Mark) -> ColorType:
    if mark.colour or mark.series is not None:
        return mark.colour or style.nth(style.COLOURS, mark.series or 0)
    return style.GREY if mark.faint else style.ink()


def _area(ax: Axes, places: Floats, mark: Mark) -> Artist:
    look = style.area(mark.series or 0, mark.opacity, mark.hatch)
    look["edgecolor"] = _colour(mark)
    if mark.fill:
        look["facecolor"] = to_rgba(mark.fill, to_rgba(look["facecolor"])[3])
    polygon = Polygon(places[:, :2], linewidth=mark.width, linestyle=mark.dash, joinstyle="round", zorder=2, **look)
    return ax.add_patch(polygon)


def _shade(ax: Axes, places: Floats, mark: Mark) -> Artist:
    tint = to_rgba(mark.fill or _colour(mark), mark.opacity)
    return ax.add_patch(Polygon(places[:, :2], zorder=0.5, facecolor=tint, edgecolor=style.GREY, linewidth=mark.width))


def _arrow(ax: Axes, places: Floats, mark: Mark) -> Artist:
    start, end = places[:, :2]
    arrow = FancyArrowPatch(
        tuple(start),
        tuple(end),
        arrowstyle="-|>",
        mutation_scale=10,
        shrinkA=0,
        shrinkB=3,  # so that its head stops short of a dot
        color=_colour(mark),
        linewidth=mark.width,
        zorder=3,
    )
    return ax.add_patch(arrow)


def _line(ax: Axes, places: Floats, mark: Mark) -> Artist:
    line = Line2D(
        places[:, 0],
        places[:, 1],
        color=_colour(mark),
        alpha=0.55 if mark.faint else 1,
        linestyle=mark.dash,
        linewidth=mark.width,
        solid_capstyle="round",
        zorder=1 if mark.series is None else 4,  # the frame and the grid lie under the sets
    )
    return ax.add_line(line)


def _dots(ax: Axes, places: Floats, mark: Mark) -> Artist:
    colour = _colour(mark)
    face: ColorType
    if mark.kind == "ring":
        face, marker, zorder = "white", "o", 6
    else:
        face, marker, zorder = colour, mark.marker or style.nth(style.MARKERS, mark.series or 0), 5
    x, y, nearness = places.T
    sizes = (mark.width * (1 + 0.5 * nearness)) ** 2
    return ax.scatter(x, y, s=sizes, marker=marker, facecolor=face, edgecolor=colour, linewidths=0.9, zorder=zorder)


_PAINTERS = {"area": _area, "shade": _shade, "arrow": _arrow, "line": _line, "dots": _dots, "ring": _dots}
