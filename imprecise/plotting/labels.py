"""Labels that keep clear of each other and of the lines. They are placed anew whenever the figure is drawn.

The placement is greedy: each label in turn takes the cheapest of some places on circles around its point.
"""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.text import Annotation

from imprecise.display import Floats, Math
from imprecise.plotting import style
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import PageProjection, Point

# The places tried: turns away from the preferred direction, and gaps in points between the anchor and its label.
_TURNS = np.radians([0, *(sign * step for step in range(15, 181, 15) for sign in (1, -1))])
_GAPS = np.array([5.0, 8.0, 11.0, 17.0, 26.0, 38.0, 52.0])
LONGEST_BARE_GAP = 12  # past it, a leader joins the label to its point
MATH_SIZE = 13  # points; its letters are smaller than those of the text

# What is avoided is sampled, so that a crowded picture still draws quickly.
MOST_MARKS = 300
MOST_POINTS = 100  # of one mark
DOT_WEIGHT = 10  # to cover a dot or a leader is as bad as to cover so many samples of a line


class Label(NamedTuple):
    point: Point
    latex: str
    outwards: Floats | None  # the preferred direction; None to sit on the point if there is room
    artist: Annotation
    leader: Annotation | None  # a line back to the point, for a label that may be moved away


class BoundingBox(NamedTuple):
    """A rectangle, in pixels."""

    centre: Floats
    half_size: Floats


class Places:
    """The places tried for one label, the preferred one first. Gaps are in points, and positions in pixels."""

    def __init__(self, anchor: Floats, half_size: Floats, outwards: Floats | None, pixels_per_point: float) -> None:
        self.anchor, self.half_size, self.pixels_per_point = anchor, half_size, pixels_per_point
        self.keeps_outside = outwards is not None  # of the credal sets
        turns, gaps = np.meshgrid(_TURNS, _GAPS)
        self.turns, self.gaps = turns.ravel(), gaps.ravel()
        preferred = 0 if outwards is None else np.arctan2(outwards[1], outwards[0])
        angles = self.turns + preferred
        self.directions = np.column_stack([np.cos(angles), np.sin(angles)])
        # The box touches the circle of the gap, at its corner or along its side.
        on_circle = anchor + self.directions * self.gaps[:, None] * pixels_per_point
        self.centres = on_circle + half_size * np.clip(2.5 * self.directions, -1, 1)
        if outwards is None:  # first the point itself, and then any direction is as good as another
            self.centres[0] = anchor
            self.gaps[0] = 0
            self.turns[:] = 0

    def keep_within(self, corners: Floats) -> Floats:
        """Push each place inside the image, so that no label is cut. It returns how far, in points."""
        wanted = self.centres
        self.centres = np.clip(wanted, corners[0] + self.half_size, corners[1] - self.half_size)
        return np.hypot(*(self.centres - wanted).T) / self.pixels_per_point

    def leaders(self) -> Floats:
        """Points along the leader of each place, indexed by the point and then by the place."""
        shares = np.linspace(0.2, 1, 8)[:, None, None]
        return self.anchor + shares * self.directions * self.gaps[:, None] * self.pixels_per_point


class Obstacles:
    """What a label should keep clear of, in pixels."""

    def __init__(self, anchors: Floats) -> None:
        self.anchors = anchors  # the points that have a movable label
        self.samples: Floats = np.empty((0, 2))  # along everything drawn
        self.areas: list[Path] = []
        self.boxes: list[BoundingBox] = []  # the legend, and the labels placed so far

    def add_dots(self, dots: Floats) -> None:
        self.samples = np.vstack([self.samples, np.repeat(dots, DOT_WEIGHT, axis=0)])

    def add_mark(self, mark: Mark, corners: Floats) -> None:
        if mark.kind in ("dots", "ring"):
            self.add_dots(corners)
            return
        if mark.faint and mark.kind != "arrow":
            return  # a label may cover the grid
        if mark.kind in ("area", "shade"):
            corners = np.vstack([corners, corners[:1]])  # which closes the polygon
        if mark.kind == "area":
            self.areas.append(Path(corners))
        shares = np.linspace(0, 1, max(3, 240 // len(corners)))[:, None, None]
        along_edges = corners[:-1] + shares * np.diff(corners, axis=0)
        self.samples = np.vstack([self.samples, along_edges.reshape(-1, 2)])

    def costs(self, places: Places) -> Floats:
        """How bad each place is."""
        anchor, centres, half_size = places.anchor, places.centres, places.half_size
        pixels_per_point = places.pixels_per_point

        reach = 2 * half_size + _GAPS[-1] * pixels_per_point
        nearby = self.samples[(abs(self.samples - anchor) < reach).all(axis=1)]
        covered = (abs(nearby - centres[:, None]) < half_size).all(axis=2).sum(axis=1)
        costs = abs(places.turns) + places.gaps / 6 + 8.0 * (covered > 0) + covered / 4
        costs += 12.0 * places.keeps_outside * np.any([area.contains_points(centres) for area in self.areas], axis=0)

        overlaps, crossings = np.zeros(len(centres)), np.zeros(len(centres))
        leaders = places.leaders()
        for box in self.boxes:
            overlaps += (abs(centres - box.centre) < half_size + box.half_size).all(axis=1)
            crossings += (abs(leaders - box.centre) < box.half_size).all(axis=2).any(axis=0)
        costs += 1000.0 * overlaps

        # A label must not seem to belong to another point, nor its leader run through another label.
        others = self.anchors[np.hypot(*(self.anchors - anchor).T) > pixels_per_point]
        for other in others:
            distances = np.hypot(*np.maximum(abs(centres - other) - half_size, 0).T) / pixels_per_point
            costs += 15.0 * (distances < np.minimum(places.gaps + 5, 13))
        return costs + 30.0 * crossings


class Labels(Artist):
    """The labels of one simplex. As an artist it draws nothing, and only moves them."""

    zorder = 0  # it must act before they are drawn

    def __init__(self, ax: Axes, projection: PageProjection, marks: list[Mark]) -> None:
        super().__init__()
        self.ax, self.projection, self.marks = ax, projection, marks
        self.items: list[Label] = []
        ax.add_artist(self)

    def add(
        self,
        point: Point,
        text: str,
        latex: str,
        outwards: Floats | None,
        *,
        fixed: bool = False,
        font: style.TextLook | None = None,
        colour: str | None = None,
    ) -> None:
        """Label a point with `text`, which is `latex` in TikZ. A `fixed` label never gives way to another."""
        place = tuple(self.projection.page([point])[0])
        artist = self.ax.annotate(
            text,
            place,
            (0, 0),
            textcoords="offset points",
            annotation_clip=True,
            ha="center",
            va="center",
            zorder=7,
            color=colour,
            **(font or style.font()),
        )
        if isinstance(text, Math):
            style.write(artist, text, max(float(artist.get_fontsize()), MATH_SIZE))
        leader = None
        if not fixed:
            line = {"arrowstyle": "-", "color": style.GREY, "linewidth": 0.5, "shrinkA": 1, "shrinkB": 3}
            leader = self.ax.annotate(
                "", place, (0, 0), textcoords="offset points", annotation_clip=True, arrowprops=line
            )
        if outwards is not None:
            length = np.hypot(*outwards)
            outwards = outwards / length if length > 1e-9 else np.array([0.0, 1.0])
        self.items.append(Label(point, latex, outwards, artist, leader))

    def get_tightbbox(self, renderer: RendererBase | None = None) -> None:
        """The layout asks this before it measures the labels, so that the fixed ones get room at the first draw."""
        for label in self.items:
            if label.leader is None and renderer is not None:
                places = self._places(label, renderer)
                label.artist.xyann = tuple((places.centres[0] - places.anchor) / places.pixels_per_point)

    def draw(self, renderer: RendererBase) -> None:
        fixed = [label for label in self.items if label.leader is None]
        movable = [label for label in self.items if label.leader is not None]
        obstacles = self._obstacles(renderer, movable)
        for label in fixed + movable:
            self._place(label, obstacles, renderer)

    def _obstacles(self, renderer: RendererBase, movable: list[Label]) -> Obstacles:
        to_pixels = self.ax.transData.transform
        obstacles = Obstacles(to_pixels(np.reshape([label.artist.xy for label in movable], (-1, 2))))
        for mark in self.marks[:MOST_MARKS]:
            stride = math.ceil(len(mark.points) / MOST_POINTS)
            obstacles.add_mark(mark, to_pixels(self.projection.page(mark.points[::stride])))
        legend = self.ax.get_legend()
        if legend is not None:
            extent = legend.get_window_extent(renderer)
            obstacles.boxes.append(BoundingBox(extent.get_points().mean(axis=0), np.array(extent.size) / 2))
        return obstacles

    def _places(self, label: Label, renderer: RendererBase) -> Places:
        pixels_per_point = float(np.asarray(renderer.points_to_pixels(1.0)))
        anchor = self.ax.transData.transform(label.artist.xy)
        half_size = np.array(label.artist.get_window_extent(renderer).size) / 2 + pixels_per_point
        return Places(anchor, half_size, label.outwards, pixels_per_point)

    def _place(self, label: Label, obstacles: Obstacles, renderer: RendererBase) -> None:
        places, best = self._places(label, renderer), 0
        anchor, half_size, pixels_per_point = places.anchor, places.half_size, places.pixels_per_point
        pushes = places.keep_within(self.ax.figure.bbox.get_points())
        if label.leader is not None:
            best = int((obstacles.costs(places) + pushes / 2).argmin())
            is_far = bool(places.gaps[best] > LONGEST_BARE_GAP)
            label.leader.xyann = tuple(places.directions[best] * places.gaps[best])
            label.leader.set_visible(is_far)
            if is_far:
                obstacles.add_dots(places.leaders()[:, best])
        label.artist.xyann = tuple((places.centres[best] - anchor) / pixels_per_point)
        obstacles.boxes.append(BoundingBox(places.centres[best], half_size))
