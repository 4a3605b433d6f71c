"""A picture as a list of marks at exact coordinates, from which matplotlib and TikZ both draw."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Polygon

from imprecise.display import CORNERS, Floats
from imprecise.plotting import style

Point = Sequence[Fraction]  # a pmf; on two outcomes, a third coordinate is a height above the segment

VIEW = (20.0, -44.0)


class Mark(NamedTuple):
    kind: Literal["area", "shade", "line", "arrow", "dots", "ring"]
    points: Sequence[Point]
    series: int | None = None  # which colour and hatch; None for black and grey
    width: float = 1.0
    dash: str = "-"
    faint: bool = False
    opacity: float = 0.25


class Projection:
    """From exact coordinates to the page. Four outcomes give a tetrahedron, seen from (elevation, azimuth)."""

    def __init__(self, size: int, view: tuple[float, float] = VIEW) -> None:
        self.size = size
        if size == 4:
            rise, turn = np.radians(view)
            angles = turn + np.radians([210, 330, 90])
            x, y = np.append(np.cos(angles), 0) / math.sqrt(3), np.append(np.sin(angles), 0) / math.sqrt(3)
            z = np.array([0, 0, 0, math.sqrt(2 / 3)])
            up, near = z * np.cos(rise) + y * np.sin(rise), z * np.sin(rise) - y * np.cos(rise)
            self.basis = np.column_stack([x, up, near])
        else:
            flat = np.vstack([CORNERS[size], [0, 1]]) if size == 2 else CORNERS[size]
            self.basis = np.column_stack([flat, np.zeros(3)])

    def solid(self, points: Sequence[Point]) -> Floats:
        """Rightwards, upwards and towards the viewer."""
        padded = [[*map(float, point), 0.0][: len(self.basis)] for point in points]
        return np.array(padded).reshape(-1, len(self.basis)) @ self.basis

    def page(self, points: Sequence[Point]) -> Floats:
        return self.solid(points)[:, :2]


def colour_of(mark: Mark) -> Any:
    if mark.series is not None:
        return style.nth(style.COLOURS, mark.series)
    return style.GREY if mark.faint else style.ink()


def draw(ax: Axes, projection: Projection, mark: Mark) -> Any:
    """Draw a mark, and return an artist that can stand for it in a legend."""
    solid, colour = projection.solid(mark.points), colour_of(mark)
    places = solid[:, :2]
    if mark.kind == "area":
        look = style.area(mark.series or 0, mark.opacity)
        return ax.add_patch(
            Polygon(places, linewidth=mark.width, linestyle=mark.dash, joinstyle="round", zorder=2, **look)
        )
    if mark.kind == "shade":
        look = {"facecolor": to_rgba(colour, mark.opacity), "edgecolor": style.GREY, "linewidth": mark.width}
        return ax.add_patch(Polygon(places, zorder=0.5, **look))
    if mark.kind == "arrow":
        head: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 10, "shrinkA": 0, "shrinkB": 3}
        return ax.add_patch(FancyArrowPatch(*map(tuple, places), color=colour, linewidth=mark.width, zorder=3, **head))
    if mark.kind == "line":
        look = {"linestyle": mark.dash, "linewidth": mark.width, "alpha": 0.55 if mark.faint else 1}
        zorder = 1 if mark.series is None else 4
        return ax.add_line(Line2D(*places.T, color=colour, solid_capstyle="round", zorder=zorder, **look))
    face, marker = ("white", "o") if mark.kind == "ring" else (colour, style.nth(style.MARKERS, mark.series or 0))
    sizes = (mark.width * (1 + 0.5 * solid[:, 2])) ** 2  # nearer is larger
    zorder = 6 if mark.kind == "ring" else 5
    return ax.scatter(
        places[:, 0],
        places[:, 1],
        s=sizes,
        marker=marker,
        facecolor=face,
        edgecolor=colour,
        linewidths=0.9,
        zorder=zorder,
    )
