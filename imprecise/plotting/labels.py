"""Labels that keep clear of each other and of the lines. They are placed anew whenever the figure is drawn."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.text import Annotation

from imprecise.display import Floats
from imprecise.plotting import style
from imprecise.plotting.scene import Mark, Point, Projection

_TURNS = np.radians([0, *(sign * step for step in range(15, 181, 15) for sign in (1, -1))])
_GAPS = np.array([5.0, 8.0, 11.0, 17.0, 26.0, 38.0, 52.0])  # points between an anchor and its label


class Label(NamedTuple):
    point: Point
    latex: str
    outwards: Floats | None  # None to sit on the point if there is room
    artist: Annotation
    leader: Annotation | None  # a line back to the point, for a label that may be moved away


class Labels(Artist):
    """The labels of one simplex."""

    zorder = 0  # it must act before they are drawn

    def __init__(self, ax: Axes, projection: Projection, marks: list[Mark]) -> None:
        super().__init__()
        self.ax, self.projection, self.marks = ax, projection, marks
        self.items: list[Label] = []
        self.set_in_layout(False)
        ax.add_artist(self)

    def add(
        self, point: Point, text: str, latex: str, outwards: Floats | None, fixed: bool = False, **look: Any
    ) -> None:
        place = tuple(self.projection.page([point])[0])
        annotate: Callable[..., Annotation] = self.ax.annotate
        common = {"textcoords": "offset points", "annotation_clip": True}
        artist = annotate(text, place, (0, 0), ha="center", va="center", zorder=7, **common, **{**style.TEXT, **look})
        line = {"arrowstyle": "-", "color": style.GREY, "linewidth": 0.5, "shrinkA": 1, "shrinkB": 3}
        leader = None if fixed else annotate("", place, (0, 0), arrowprops=line, **common)
        if outwards is not None:
            outwards = outwards / np.hypot(*outwards) if np.hypot(*outwards) > 1e-9 else np.array([0.0, 1.0])
        self.items.append(Label(point, latex, outwards, artist, leader))

    def _obstacles(self) -> tuple[Floats, list[Path]]:
        """Points along everything drawn, and the filled shapes, in pixels."""
        samples, shapes = [np.empty((0, 2))], []
        for mark in self.marks[:300]:
            places = self.ax.transData.transform(self.projection.page(mark.points[:: -(-len(mark.points) // 100)]))
            if mark.kind in ("dots", "ring"):
                samples.append(np.repeat(places, 10, axis=0))
            elif not mark.faint or mark.kind == "arrow":
                if mark.kind in ("area", "shade"):
                    places = np.vstack([places, places[:1]])
                    shapes += [Path(places)] * (mark.kind == "area")
                steps = np.linspace(0, 1, max(3, 240 // len(places)))[:, None, None]
                samples.append((places[:-1] + steps * np.diff(places, axis=0)).reshape(-1, 2))
        return np.vstack(samples), shapes

    def draw(self, renderer: Any) -> None:
        pixel, taken = renderer.points_to_pixels(1.0), []
        samples, shapes = self._obstacles()
        places = [item.artist.xy for item in self.items if item.leader is not None]
        anchors = self.ax.transData.transform(np.reshape(places, (-1, 2)))
        if (legend := self.ax.get_legend()) is not None:
            box = legend.get_window_extent(renderer)
            taken.append((box.get_points().mean(axis=0), np.array(box.size) / 2))
        for label in sorted(self.items, key=lambda item: item.leader is not None):
            anchor = self.ax.transData.transform(label.artist.xy)
            half = np.array(label.artist.get_window_extent(renderer).size) / 2 + pixel
            turns, gaps = (grid.ravel() for grid in np.meshgrid(_TURNS, _GAPS))
            angles = turns + (0 if label.outwards is None else np.arctan2(*label.outwards[::-1]))
            directions = np.column_stack([np.cos(angles), np.sin(angles)])
            # The box touches the circle of the gap, at its corner or along its side.
            centres = anchor + directions * gaps[:, None] * pixel + half * np.clip(2.5 * directions, -1, 1)
            if label.outwards is None:
                centres[0], gaps[0], turns[1:] = anchor, 0, 0
            best = 0
            if label.leader is not None:
                near = samples[(abs(samples - anchor) < 2 * half + _GAPS[-1] * pixel).all(axis=1)]
                crossed = (abs(near - centres[:, None]) < half).all(axis=2).sum(axis=1)
                cost = abs(turns) + gaps / 6 + 8.0 * (crossed > 0) + crossed / 4
                cost += 12.0 * np.any([shape.contains_points(centres) for shape in shapes], axis=0)
                cost += sum(1000.0 * (abs(centres - centre) < half + size).all(axis=1) for centre, size in taken)
                # A label must not seem to belong to another point, nor its leader run through another label.
                for other in anchors[np.hypot(*(anchors - anchor).T) > pixel]:
                    apart = np.hypot(*np.maximum(abs(centres - other) - half, 0).T) / pixel
                    cost += 15.0 * (apart < np.minimum(gaps + 5, 13))
                leaders = anchor + np.linspace(0.2, 1, 8)[:, None, None] * directions * gaps[:, None] * pixel
                cost += sum(30.0 * (abs(leaders - centre) < size).all(axis=2).any(axis=0) for centre, size in taken)
                best = int(cost.argmin())
                samples = np.vstack([samples, np.repeat(leaders[:, best], 10, axis=0)]) if gaps[best] > 12 else samples
                label.leader.xyann = tuple(directions[best] * gaps[best])
                label.leader.set_visible(bool(gaps[best] > 12))
            label.artist.xyann = tuple((centres[best] - anchor) / pixel)
            taken.append((centres[best], half))
