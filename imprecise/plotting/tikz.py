"""A simplex picture as TikZ, with each point written as its exact pmf."""

from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.arithmetic import formatting
from imprecise.display import markup
from imprecise.errors import InputError
from imprecise.plotting import style
from imprecise.plotting.scene import Mark, Point
from imprecise.plotting.simplex import Scene

_PATTERNS = (
    "",
    "north east lines",
    "north west lines",
    "dots",
    "horizontal lines",
    "vertical lines",
    "crosshatch",
    "grid",
)
_SHAPES = ("*", "square*", "triangle*", "diamond*", "pentagon*", "oplus*", "otimes*", "star")
_DASHES = {"-": "solid", "--": "dashed", "-.": "dashdotted", ":": "densely dotted"}
CENTIMETRES = 2.54


def _coordinate(point: Point, size: int) -> str:
    def number(value: Fraction) -> str:
        # TikZ's own arithmetic overflows past 16,383.
        text = formatting.text(value)
        return text if max(abs(value.numerator), value.denominator) < 10_000 else rf"\fpeval{{{text}}}"

    return f"({', '.join(map(number, point[size == 4 :]))})"


def _path(mark: Mark, places: list[str]) -> str:
    colour = "gray" if mark.faint else "black"
    if mark.series is not None:
        colour = f"imprecise{mark.series % len(style.COLOURS)}"
    stroke = f"draw={colour}, line width={mark.width:.2g}pt, {_DASHES[mark.dash]}" if mark.width else "draw=none"
    route = " -- ".join(places)
    if mark.kind in ("area", "shade"):
        fill = f"fill={colour}, fill opacity={mark.opacity:.2f}"
        pattern = style.nth(_PATTERNS, mark.series or 0) if mark.kind == "area" else ""
        hatch = rf"\path[pattern={pattern}, pattern color={colour}] {route} -- cycle; " * bool(pattern)
        return rf"{hatch}\path[{stroke if mark.kind == 'area' else 'draw=gray'}, {fill}] {route} -- cycle;"
    if mark.kind in ("line", "arrow"):
        return rf"\path[{stroke}{', -stealth, shorten >=3pt' * (mark.kind == 'arrow')}] {route};"
    shape, fill = ("*", "white") if mark.kind == "ring" else (style.nth(_SHAPES, mark.series or 0), colour)
    look = f"mark={shape}, mark size={mark.width / 2:.2g}pt, mark options={{draw={colour}, fill={fill}}}"
    return " ".join(rf"\path plot[{look}] coordinates {{{place}}};" for place in places)


def to_tikz(picture: Any) -> str:
    """A `tikzpicture` of a `Simplex`, or of the `Axes` of one that `plot` drew.

    Its coordinates are the pmfs themselves; on four outcomes, their last three probabilities. Insets are left out.

    >>> tikz = plotting.to_tikz(plot(Space(["a", "b", "c"]).pmf([1/2, 1/3, 1/6])))
    >>> "(1/2, 1/3, 1/6)" in tikz
    True
    """
    ax = getattr(picture, "ax", picture)
    if not hasattr(ax, "imprecise_scene"):
        raise InputError("Only a simplex exports to TikZ; write other pictures as PDF with save_figure.")
    scene: Scene = ax.imprecise_scene
    ax.figure.draw_without_rendering()  # which places the labels
    size, basis = len(scene.space), scene.projection.basis[:, :2]
    unit = CENTIMETRES * ax.bbox.width / ax.figure.dpi / np.ptp(ax.get_xlim())
    origin = basis[0] * (size == 4)
    axes = ", ".join(
        f"{name}={{({x:.4f}cm, {y:.4f}cm)}}"
        for name, (x, y) in zip("xyz", unit * (basis[size == 4 :] - origin), strict=True)
    )
    lines = [r"% Needs \usepackage{amsmath,tikz,xfp} and \usetikzlibrary{patterns,plotmarks}."]
    lines.append(rf"\begin{{tikzpicture}}[{axes}, line join=round, line cap=round]")
    lines += [rf"\definecolor{{imprecise{k}}}{{HTML}}{{{colour[1:]}}}" for k, colour in enumerate(style.COLOURS)]
    order = ("shade", "area", "line", "arrow", "dots", "ring")
    for mark in sorted(scene.marks, key=lambda mark: order.index(mark.kind)):
        lines.append(_path(mark, [_coordinate(point, size) for point in mark.points]))
    for label in scene.labels.items:
        place, (x, y) = _coordinate(label.point, size), label.artist.xyann
        look = "gray, font=\\footnotesize, " * (label.artist.get_color() == style.GREY)
        lines.append(rf"\node[{look}xshift={x:.1f}pt, yshift={y:.1f}pt] at {place} {{{label.latex}}};")
        if label.leader is not None and label.leader.get_visible():
            x, y = label.leader.xyann
            lines.append(rf"\draw[gray, shorten <=3pt] {place} -- ++({x:.1f}pt, {y:.1f}pt);")
    left, top = unit * (
        ax.transData.inverted().transform(ax.transAxes.transform((0.8 if size > 2 else 1, 0.95))) - origin
    )
    for row, (mark, _, name) in enumerate(scene.entries):
        shapes: dict[str, list[tuple[float, float]]] = {"dots": [(2.5, 0)], "line": [(0, 0), (5, 0)]}
        shape = shapes.get(mark.kind, [(0, -1), (5, -1), (5, 1), (0, 1)])
        *places, text = (f"({left + x / 10:.2f}cm, {top - row / 2 + y / 8:.2f}cm)" for x, y in [*shape, (6, 0)])
        lines += [_path(mark, places), rf"\node[anchor=west] at {text} {{{markup.latex_text(name)}}};"]
    if ax.get_title():
        lines.append(rf"\node[above] at (current bounding box.north) {{{markup.latex_text(ax.get_title())}}};")
    return "\n".join([*lines, r"\end{tikzpicture}"]) + "\n"
