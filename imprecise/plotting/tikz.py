"""A simplex picture as TikZ, with each point written as its exact pmf."""

from __future__ import annotations

from fractions import Fraction
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from imprecise.arithmetic import formatting
from imprecise.display import Floats, markup
from imprecise.errors import InputError
from imprecise.plotting import style
from imprecise.plotting.labels import Label
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import Point
from imprecise.plotting.scene import Scene, scene_on
from imprecise.plotting.simplex import Simplex

# TikZ's counterparts of the hatches, the markers and the dashes in `style`.
_PATTERNS = {
    "/": "north east lines",
    "\\": "north west lines",
    "-": "horizontal lines",
    "|": "vertical lines",
    "x": "crosshatch",
    "+": "grid",
    "*": "fivepointed stars",
    **dict.fromkeys(".oO", "dots"),
}
_SHAPES = dict(
    zip(style.MARKERS, ("*", "square*", "triangle*", "diamond*", "pentagon*", "oplus*", "otimes*", "star"), strict=True)
)
_DASHES = {"-": "solid", "--": "dashed", "-.": "dashdotted", ":": "densely dotted"}
_BACK_TO_FRONT = ("shade", "area", "line", "arrow", "dots", "ring")
# The sample of a mark in the legend, on a small grid of its own.
_SWATCHES: dict[str, list[tuple[float, float]]] = {"dots": [(2.5, 0)], "line": [(0, 0), (5, 0)]}
_BOX_SWATCH: list[tuple[float, float]] = [(0, -1), (5, -1), (5, 1), (0, 1)]
CENTIMETRES_PER_INCH = 2.54


def to_tikz(picture: Simplex | Axes) -> str:
    """A simplex as a `tikzpicture`, for a LaTeX document.

    Its coordinates are the pmfs themselves; on four outcomes, their last three probabilities. Insets are left out.

    Parameters
    ----------
    picture : Simplex or matplotlib.axes.Axes
        A canvas, or the axes of a simplex that `plot` drew.

    Returns
    -------
    str
        The code. Its first line is a comment that names the packages it needs.

    Raises
    ------
    InputError
        If the picture is no simplex.

    See Also
    --------
    save_figure : Writes any picture as PDF, SVG or PNG.

    Examples
    --------
    >>> tikz = plotting.to_tikz(plot(Space(["a", "b", "c"]).pmf([1/2, 1/3, 1/6])))
    >>> "(1/2, 1/3, 1/6)" in tikz
    True
    """
    scene = scene_on(picture.ax if isinstance(picture, Simplex) else picture)
    if scene is None:
        raise InputError("Only a simplex exports to TikZ; write other pictures as PDF with save_figure.")
    ax = scene.ax
    figure = cast(Figure, ax.figure)
    figure.draw_without_rendering()  # which places the labels
    edge_length = CENTIMETRES_PER_INCH * ax.bbox.width / figure.dpi / np.ptp(ax.get_xlim())

    # TikZ has three unit vectors. They lead to the corners, or in a tetrahedron from the first to the others.
    units = scene.projection.basis[:, :2]
    origin = np.zeros(2)
    if len(scene.space) == 4:
        origin, units = units[0], units[1:]
    vectors = zip("xyz", edge_length * (units - origin), strict=True)
    axes = ", ".join(f"{name}={{({x:.4f}cm, {y:.4f}cm)}}" for name, (x, y) in vectors)

    lines = [
        r"% Needs \usepackage{amsmath,tikz,xfp} and \usetikzlibrary{patterns,plotmarks}.",
        rf"\begin{{tikzpicture}}[{axes}, line join=round, line cap=round]",
    ]
    for series, colour in enumerate(style.COLOURS):
        lines.append(rf"\definecolor{{imprecise{series}}}{{HTML}}{{{colour.removeprefix('#')}}}")
    for mark in sorted(scene.marks, key=lambda mark: _BACK_TO_FRONT.index(mark.kind)):
        lines.append(_path(mark, [_coordinate(point) for point in mark.points]))
    for label in scene.labels.items:
        lines += _label(label)
    lines += _legend(scene, edge_length * (_legend_corner(scene) - origin))
    if ax.get_title():
        lines.append(rf"\node[above] at (current bounding box.north) {{{markup.latex_text(ax.get_title())}}};")
    lines.append(r"\end{tikzpicture}")
    return "\n".join(lines) + "\n"


def _number(value: Fraction) -> str:
    text = formatting.text(value)
    # TikZ's own arithmetic overflows past 16,383.
    return text if max(abs(value.numerator), value.denominator) < 10_000 else rf"\fpeval{{{text}}}"


def _coordinate(point: Point) -> str:
    """A point in TikZ. Of four probabilities the first is left out, since the origin is its corner."""
    return f"({', '.join(map(_number, point[-3:]))})"


def _from_hex(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _colour(mark: Mark) -> str:
    if mark.colour:
        return _from_hex(mark.colour)
    if mark.series is not None:
        return f"imprecise{mark.series % len(style.COLOURS)}"
    return "gray" if mark.faint else "black"


def _path(mark: Mark, places: list[str]) -> str:
    colour = _colour(mark)
    stroke = f"draw={colour}, line width={mark.width:.2g}pt, {_DASHES[mark.dash]}" if mark.width else "draw=none"
    fill = f"fill={_from_hex(mark.fill) if mark.fill else colour}, fill opacity={mark.opacity:.2f}"
    route = " -- ".join(places)
    if mark.kind == "line":
        return rf"\path[{stroke}] {route};"
    if mark.kind == "arrow":
        return rf"\path[{stroke}, -stealth, shorten >=3pt] {route};"
    if mark.kind == "shade":
        return rf"\path[draw=gray, {fill}] {route} -- cycle;"
    if mark.kind == "area":
        polygon = rf"\path[{stroke}, {fill}] {route} -- cycle;"
        hatch = style.nth(style.HATCHES, mark.series or 0) if mark.hatch is None else mark.hatch
        if not hatch:
            return polygon
        return rf"\path[pattern={_PATTERNS[hatch[0]]}, pattern color={colour}] {route} -- cycle; {polygon}"
    if mark.kind == "ring":
        shape, inside = "*", "white"
    else:
        shape, inside = _SHAPES[mark.marker or style.nth(style.MARKERS, mark.series or 0)], colour
    look = f"mark={shape}, mark size={mark.width / 2:.2g}pt, mark options={{draw={colour}, fill={inside}}}"
    return " ".join(rf"\path plot[{look}] coordinates {{{place}}};" for place in places)


def _label(label: Label) -> list[str]:
    """A node where matplotlib put the label, and its leader if that shows."""
    place = _coordinate(label.point)
    x, y = label.artist.xyann
    look = f"xshift={x:.1f}pt, yshift={y:.1f}pt"
    if label.artist.get_color() == style.GREY:
        look = rf"gray, font=\footnotesize, {look}"
    elif (colour := label.artist.get_color()) != style.ink():
        look = f"text={_from_hex(to_hex(colour))}, {look}"
    lines = [rf"\node[{look}] at {place} {{{label.latex}}};"]
    if label.leader is not None and label.leader.get_visible():
        x, y = label.leader.xyann
        lines.append(rf"\draw[gray, shorten <=3pt] {place} -- ++({x:.1f}pt, {y:.1f}pt);")
    return lines


def _legend_corner(scene: Scene) -> Floats:
    """The upper left of the legend, on the page of the projection."""
    in_axes = (1 if len(scene.space) == 2 else 0.8, 0.95)
    in_pixels = scene.ax.transAxes.transform(in_axes)
    return scene.ax.transData.inverted().transform(in_pixels)


def _legend(scene: Scene, corner: Floats) -> list[str]:
    """A swatch and a name for each entry, downwards from a corner that is given in centimetres."""
    left, top = corner

    def place(row: int, x: float, y: float) -> str:
        return f"({left + x / 10:.2f}cm, {top - row / 2 + y / 8:.2f}cm)"

    lines = []
    for row, entry in enumerate(scene.entries):
        swatch = _SWATCHES.get(entry.mark.kind, _BOX_SWATCH)
        lines.append(_path(entry.mark, [place(row, x, y) for x, y in swatch]))
        lines.append(rf"\node[anchor=west] at {place(row, 6, 0)} {{{markup.latex_text(entry.name)}}};")
    return lines
