"""Formulas: as curves and bands for one symbol, and as the regions of their pieces for two."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from imprecise.arithmetic import Expression, NumberLike, exact
from imprecise.display import Floats, markup
from imprecise.errors import InputError
from imprecise.formulas import Band, Curve, Formula, areas_of, curves_of, reach_of
from imprecise.plotting import style

Range = tuple[NumberLike, NumberLike]
Window = Range | Mapping[Any, Range]

CURVE_POINTS = 200  # on each piece
GRID_CELLS = 600  # along each side
POLE_SHARE = 0.06  # of the points, that may be cut off at the top and at the bottom where a curve has no bound
UPRIGHT_NAME = 3  # characters; a longer name of the vertical axis runs along it
TICK_GAP = 0.09  # of the axis, within which a round tick gives way to a breakpoint


def plot_formulas(
    items: Sequence[Formula | Band], names: Sequence[str | None], ax: Axes | None, over: Window | None
) -> Axes:
    groups = [[item] if isinstance(item, Formula) else cast(list[Formula], list(item)) for item in items]
    symbols = groups[0][0].symbols
    if any(formula.symbols != symbols for group in groups for formula in group):
        raise InputError("Formulas in one picture need the same symbols.")
    if len(symbols) == 1:
        return _curves(groups, names, symbols[0], style.read_axes(ax, 5.6, 3.8), over)
    if len(symbols) != 2:
        raise InputError(
            f"A picture shows one symbol or two, and there are {len(symbols)}; take model.fixing(...) for the rest."
        )
    if len(groups) > 1 or len(groups[0]) > 1:
        raise InputError(
            "For two symbols, a picture shows the pieces of one formula; plot each by itself, as in plot(bounds.lower)."
        )
    panel = style.read_axes(ax, 6.6, 4.2)
    if ax is None:  # the usual layout cuts off a long legend beside square axes
        cast(Figure, panel.figure).set_layout_engine("compressed")
    return _regions(groups[0][0], panel, over)


def _math(item: Expression) -> str:
    if hasattr(item, "poly") and hasattr(item, "index"):  # a root that has no form in radicals
        return f"root of\n{_math(item.poly.as_expr())}"
    return f"${markup.expression(item).latex}$".replace(r"\left(", "(").replace(r"\right)", ")")


def _name_axis(axis: Axis, symbol: Expression) -> None:
    if markup.is_mathematics(symbol):
        axis.set_label_text(_math(symbol), **style.font(13, is_math=True))
    else:
        axis.set_label_text(style.fitted([symbol.name], 30)[0], **style.font(13))


def _window(
    over: Window | None, symbol: Expression, reach: tuple[float, float], marks: Sequence[float]
) -> tuple[float, float]:
    """The range that was asked for; or else the domain's, cut a little beyond the marks where it has no end."""
    asked = over.get(symbol, over.get(symbol.name)) if isinstance(over, Mapping) else over
    if asked is not None:
        start, stop = (float(exact(end)) for end in asked)
        if start >= stop:
            raise InputError(f"The range {asked} of {symbol} is empty; give (least, greatest).")
        return start, stop
    finite = [x for x in (*marks, *reach) if math.isfinite(x)] or [0.0]
    room = max(max(finite) - min(finite), 2.0) * 2
    start, stop = max(reach[0], min(finite) - room), min(reach[1], max(finite) + room)
    return (start, stop) if start < stop else (start - 1, stop + 1)


def _curves(
    groups: Sequence[Sequence[Formula]], names: Sequence[str | None], symbol: Expression, ax: Axes, over: Window | None
) -> Axes:
    drawn = [list(map(curves_of, group)) for group in groups]
    every = [curve for group in drawn for curves in group for curve in curves]
    ends = {float(end): end for curve in every for end in (curve.left, curve.right)}
    start, stop = _window(over, symbol, (min(ends), max(ends)), list(ends))

    def shown(curves: Sequence[Curve]) -> list[Curve]:
        return [curve for curve in curves if float(curve.left) <= stop and float(curve.right) >= start]

    if not shown(every):
        raise InputError(f"The range {over} lies outside the domain, {groups[0][0].domain}.")
    entries: list[style.LegendEntry] = []
    for series, (group, name) in enumerate(zip(drawn, names, strict=True)):
        for curves in group:
            _draw_pieces(ax, shown(curves), start, stop, series)
        is_band = len(group) == 2
        for below, above in itertools.product(*group) if is_band else ():
            places = _places(start, stop, below, above)
            ax.fill_between(places, below.heights(places), above.heights(places), linewidth=0, **style.area(series))
        if name is not None:
            entries.append((Patch(**style.area(series)) if is_band else Line2D([], [], **_line_look(series)), name))
    if any(start <= float(pole) <= stop for curve in every for pole in curve.poles):
        heights = np.concatenate([line.get_ydata() for line in ax.lines])
        low, high = np.nanquantile(heights, [POLE_SHARE, 1 - POLE_SHARE])
        ax.set_ylim(low - (high - low) / 4, high + (high - low) / 4)
    margin = (stop - start) / 40
    ax.set_xlim(start - margin, stop + margin)
    _mark_breakpoints(ax, {place: end for place, end in ends.items() if start <= place <= stop}, start, stop)
    style.frame(ax, "")
    _name_axis(ax.xaxis, symbol)
    style.legend(ax, entries, "upper left", at=(1.0, 1.0))
    return ax


def _places(start: float, stop: float, *curves: Curve) -> Floats:
    """Evenly spaced points of the range, where all the curves are defined."""
    start, stop = max(start, *(float(x.left) for x in curves)), min(stop, *(float(x.right) for x in curves))
    return np.linspace(start, stop, CURVE_POINTS) if start < stop else np.empty(0)


def _line_look(series: int) -> dict[str, Any]:
    return {"color": style.nth(style.COLOURS, series), "linestyle": style.nth(style.DASHES, series)}


def _draw_pieces(ax: Axes, curves: Sequence[Curve], start: float, stop: float, series: int) -> None:
    """An end is a full dot where the formula has that value, and a ring where it only comes near it."""
    colour = style.nth(style.COLOURS, series)
    dots: dict[tuple[float, float], bool] = {}
    for curve in curves:
        places = _places(start, stop, curve)
        ax.plot(places, curve.heights(places), linewidth=1.6, **_line_look(series))
        for place, is_included in ((float(curve.left), curve.has_left), (float(curve.right), curve.has_right)):
            if start <= place <= stop and place not in map(float, curve.poles):
                dot = place, round(curve.heights(np.array([place]))[0], 9)
                dots[dot] = dots.get(dot, False) or is_included
    for (place, height), is_included in dots.items():
        inside = colour if is_included else ax.get_facecolor()
        ax.plot(place, height, "o", color=colour, markerfacecolor=inside, markersize=5)


def _mark_breakpoints(ax: Axes, breakpoints: Mapping[float, Expression], start: float, stop: float) -> None:
    def is_clear(place: float) -> bool:
        return start <= place <= stop and all(abs(place - other) > TICK_GAP * (stop - start) for other in breakpoints)

    labels = {place: f"{place:g}".replace("-", "\N{MINUS SIGN}") for place in ax.get_xticks() if is_clear(place)}
    labels |= {place: _math(end) for place, end in breakpoints.items()}
    ax.set_xticks(list(labels), list(labels.values()), **style.font(is_math=True))
    for place in breakpoints.keys() - {start, stop}:
        ax.axvline(place, color=style.GREY, linewidth=0.6, linestyle=":", zorder=0)


def _regions(formula: Formula, ax: Axes, over: Window | None) -> Axes:
    windows = [_window(over, symbol, reach_of(formula, symbol), []) for symbol in formula.symbols]
    # The grid is a little askew, so that no cell's centre lies on a boundary such as x = y.
    insets = [(stop - start) * share for (start, stop), share in zip(windows, (1e-6, 1.7e-6), strict=True)]
    sides = [
        np.linspace(start + inset, stop - 2 * inset, GRID_CELLS)
        for (start, stop), inset in zip(windows, insets, strict=True)
    ]
    areas, special = areas_of(formula, np.meshgrid(*sides))
    # matplotlib's mathematics has few characters and fixed fonts, so formulas with other names are plain text.
    is_math = all(map(markup.is_mathematics, formula.symbols))
    written = _math if is_math else str
    entries: list[style.LegendEntry] = []
    for series, (value, flags) in enumerate(area for area in areas if area[1].any()):
        look = style.area(series)
        shape = ax.contourf(*sides, flags, [0.5, 1.5], colors=[look["facecolor"]], hatches=[look["hatch"]])
        shape.set(edgecolor=look["edgecolor"], linewidth=1.0)
        entries.append((Patch(**look), written(value)))
    if not entries:
        raise InputError(
            f"The domain, {formula.domain}, has no area here; write one symbol in terms of the other, or pass over=."
        )
    entries += [(Patch(visible=False), f"{written(value)} where {written(region)}") for value, region in special]
    ax.set(xlim=windows[0], ylim=windows[1], box_aspect=1)
    style.frame(ax, "")
    _name_axis(ax.xaxis, formula.symbols[0])
    _name_axis(ax.yaxis, formula.symbols[1])
    if len(markup.label(formula.symbols[1])) <= UPRIGHT_NAME:
        ax.yaxis.label.set_rotation(0)
    ax.yaxis.labelpad = 10
    style.legend(ax, entries, "upper left", at=(1.02, 1.0), is_math=is_math)
    return ax
