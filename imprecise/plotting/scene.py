"""The record of one simplex picture. Everything is drawn through it, so that TikZ and insets can draw it again."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from imprecise.arithmetic import formatting
from imprecise.core import Space
from imprecise.credal import CredalSet
from imprecise.display import Floats, markup
from imprecise.plotting import marks, style
from imprecise.plotting.labels import Labels
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import PageProjection, Point, View

MARGIN = 0.12  # around the simplex, whose edges have length one
UP, DOWN, LEFT = np.array([0.0, 1.0]), np.array([0.0, -1.0]), np.array([-1.0, 0.0])

# A scene is kept on its axes, so that it lives as long as they do, and `plot(..., ax=ax)` adds to it.
_ATTRIBUTE = "imprecise_scene"


class Entry(NamedTuple):
    """One line of the legend."""

    mark: Mark
    artist: Artist
    name: str


class Scene:
    """What has been drawn on one `Axes`."""

    def __init__(self, space: Space, ax: Axes, view: View) -> None:
        self.space, self.ax = space, ax
        size = len(space)
        self.corners = [tuple(Fraction(i == j) for j in range(size)) for i in range(size)]  # the degenerate pmfs
        self.projection = PageProjection(size, view)
        self.marks: list[Mark] = []
        self.labels = Labels(ax, self.projection, self.marks)
        self.entries: list[Entry] = []
        self.sets: list[CredalSet] = []
        self.graph_scale: Fraction | None = None  # the height of one unit of payoff, which the first graph sets
        self._series_used = 0
        setattr(ax, _ATTRIBUTE, self)

    def next_series(self) -> int:
        """The number of a colour and a hatch that are still free."""
        self._series_used += 1
        return self._series_used - 1

    def away(self, point: Point, others: Sequence[Point]) -> Floats:
        """The direction on the page from the centroid of the others to the point."""
        return self.projection.page([point])[0] - self.projection.page(others).mean(axis=0)

    def draw(self, *new: Mark, label: object = None) -> None:
        """Draw marks. With a `label`, the first of them goes into the legend."""
        self.marks.extend(new)
        artists = [marks.draw(self.ax, self.projection, mark) for mark in new]
        if label is None:
            return
        self.entries.append(Entry(new[0], artists[0], markup.label(label)))
        left = 1.0 if len(self.space) == 2 else 0.74  # a triangle leaves room beside its apex
        style.legend(self.ax, [(entry.artist, entry.name) for entry in self.entries], "upper left", at=(left, 1.0))

    def write(self, point: Point, label: object, outwards: Floats | None, colour: str | None = None) -> None:
        """Label a point with the user's text or mathematics."""
        name = markup.label(label)
        self.labels.add(point, style.fitted([name], 26)[0], markup.latex_text(name), outwards, colour=colour)

    def write_fractions(
        self, point: Point, values: Sequence[Fraction], outwards: Floats, *, is_tick: bool = False
    ) -> None:
        """Label a point with a number or a vector, unless it has that label already."""
        formula = formatting.latex(values[0]) if len(values) == 1 else markup.vector(values).latex
        latex = f"${formula}$"
        if any(label.latex == latex and tuple(label.point) == tuple(point) for label in self.labels.items):
            return
        font = style.font(10 if is_tick else 12, is_math=True)
        colour = style.GREY if is_tick else None
        self.labels.add(point, style.fractions(values), latex, outwards, fixed=is_tick, font=font, colour=colour)

    def fit(self) -> None:
        """Set the limits of the axes. Only on two outcomes can a mark lie outside the simplex."""
        points: Sequence[Point] = self.corners
        if len(self.space) == 2:
            points = [point for mark in self.marks for point in mark.points]
        places = self.projection.page(points)
        left, bottom = places.min(axis=0) - MARGIN
        right, top = places.max(axis=0) + MARGIN
        self.ax.set(xlim=(left, right), ylim=(bottom, top))


def scene_on(ax: object) -> Scene | None:
    """The scene of axes on which a simplex has been drawn."""
    return getattr(ax, _ATTRIBUTE, None)
