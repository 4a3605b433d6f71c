"""A drawing of `display.drawing`, such as a network or a decision tree, on matplotlib axes."""

from typing import cast

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Polygon

from imprecise.display import Drawing
from imprecise.plotting import style

POINTS_PER_INCH = 72
MARGIN = 0.1  # inches


def plot_drawing(drawing: Drawing, ax: Axes | None) -> Axes:
    """Draw on bare axes whose unit is a point, with the origin at the top left."""
    ax = style.read_axes(ax, drawing.width / POINTS_PER_INCH + MARGIN, drawing.height / POINTS_PER_INCH + MARGIN)
    ax.set(xlim=(0, drawing.width), ylim=(drawing.height, 0), aspect="equal")
    ax.set_axis_off()
    for points, colour, width in drawing.strokes:
        ax.plot(*zip(*points, strict=True), color=colour, linewidth=width, solid_joinstyle="round", zorder=0.5)
    for points, colour in drawing.arrowheads:
        ax.add_patch(Polygon(points, color=colour, linewidth=0))
    for x, y, width, height, colour, opacity, radius, is_framed in drawing.rectangles:
        corners = f"round,pad=0,rounding_size={radius}"
        fill, edge = to_rgba(colour, opacity), colour if is_framed else "none"
        ax.add_patch(FancyBboxPatch((x, y), width, height, corners, facecolor=fill, edgecolor=edge))
    size = _fitting_font(ax, drawing.width)["fontsize"]
    for x, y, text, is_bold, is_centred in drawing.captions:
        weight, side = "bold" if is_bold else "normal", "center" if is_centred else "left"
        style.write(ax.text(x, y, "", ha=side, va="center_baseline", fontweight=weight, in_layout=False), text, size)
    return ax


def _fitting_font(ax: Axes, width: float) -> style.TextLook:
    """A font that shrinks with the drawing on axes that are too small for it, as text keeps its size in points."""
    figure = cast(Figure, ax.figure)
    figure.draw_without_rendering()
    return style.font(style.FONT_SIZE * ax.bbox.width / figure.dpi * POINTS_PER_INCH / width)
