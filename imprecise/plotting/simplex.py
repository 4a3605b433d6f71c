"""A canvas on the probability simplex of two, three or four outcomes."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from imprecise.arithmetic import exact, formatting
from imprecise.core import RULES, Space, members_of, read_model, read_space
from imprecise.credal import CredalSet
from imprecise.decisions import read_options
from imprecise.display import Floats, around, markup
from imprecise.errors import InputError
from imprecise.learning import JeffreyImage, RadicalPmf, linear_pool
from imprecise.plotting import solid, style
from imprecise.plotting.labels import Labels
from imprecise.plotting.scene import VIEW, Mark, Point, Projection, draw
from imprecise.spaces import (
    P,
    Statement,
    bets_of,
    numeric,
    on_space,
    payoff_of,
    read_choice,
    read_condition,
    read_gamble,
    read_table,
    same_space,
)
from imprecise.support import explains_keywords

MOST_LABELS = 8  # vertices of one set
GRAPH_HEIGHT = Fraction(1, 2)


class Scene:
    """What has been drawn on one `Axes`."""

    def __init__(self, space: Space, ax: Axes, view: tuple[float, float]) -> None:
        self.space, self.projection = space, Projection(len(space), view)
        self.marks: list[Mark] = []
        self.labels = Labels(ax, self.projection, self.marks)
        self.entries: list[tuple[Mark, Any, str]] = []  # of the legend
        self.sets: list[CredalSet] = []
        self.series = 0
        self.graph_scale: Fraction | None = None


class Simplex:
    """A canvas for composed pictures. Each method draws and returns the canvas; `ax` is the matplotlib `Axes`.

    The outcomes run anticlockwise from the lower left corner, and a fourth is the apex of a tetrahedron,
    seen from `view`: (elevation, azimuth) in degrees.

    >>> X = Space(["be", "jp", "p"])
    >>> M = CredalSet.from_points(X, [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
    >>> canvas = plotting.Simplex(X).add(M, "pool").level("p", 1/3).rays(M, {"jp", "p"}).grid(6)
    >>> canvas = plotting.Simplex(X).constraints(M).regions({"bet": [1, -1, 0], "pass": [0, 0, 0]})
    >>> canvas = plotting.Simplex(X).points(M.vertices).arrow([1, 0, 0], [0, 0.5, 0.5]).zoom([1/3, 1/3, 1/3], 5)
    >>> canvas = plotting.Simplex(Space(["be", "jp"])).graph([1, -5])
    """

    def __init__(self, space: Space, ax: Axes | None = None, view: tuple[float, float] = VIEW) -> None:
        if not 2 <= len(read_space(space)) <= 4:
            raise InputError(f"A simplex is drawn for 2 to 4 outcomes, not {len(space)}; plot() draws bars for those.")
        if np.shape(view) != (2,):
            raise InputError(f"view is {view!r}; give (elevation, azimuth) in degrees, like (20, -44).")
        self.space = space
        self.ax = style.read_axes(ax, 5.4, 2.0 if len(space) == 2 else 4.6)
        self._corners = [tuple(Fraction(i == j) for j in range(len(space))) for i in range(len(space))]
        if hasattr(self.ax, "imprecise_scene"):
            self._scene: Scene = self.ax.imprecise_scene
            same_space(space, self._scene, "The picture on these axes")
        else:
            self._scene = self.ax.imprecise_scene = Scene(space, self.ax, view)  # type: ignore[attr-defined]
            self._outline()

    def _outline(self) -> None:
        self.ax.set_aspect("equal")
        self.ax.set_axis_off()
        if len(self.space) == 4:
            self._draw(*solid.edges(solid.faces(CredalSet.vacuous(self.space), self._scene.projection), None, 0.9))
        else:
            self._draw(Mark("line", [*self._corners, self._corners[0]], width=0.9))
        for outcome, corner in zip(self.space, self._corners, strict=True):
            name, outwards = markup.label(outcome), self._away(corner, self._corners)
            if len(self.space) == 3 and outwards[1] < 0 and len(name) > 6:
                outwards = np.array([0.0, -1.0])
            self._scene.labels.add(
                corner, style.wrapped(name, 16), markup.latex_text(name), outwards, fixed=True, fontsize=13
            )
        self._fit()

    def _fit(self) -> None:
        points = (
            [point for mark in self._scene.marks for point in mark.points] if len(self.space) == 2 else self._corners
        )
        places = self._scene.projection.page(points)
        low, high = places.min(axis=0) - 0.12, places.max(axis=0) + 0.12
        self.ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))

    def _away(self, point: Point, others: Iterable[Point]) -> Floats:
        page = self._scene.projection.page
        return page([point])[0] - page(list(others)).mean(axis=0)

    def _draw(self, *marks: Mark, label: Any = None) -> None:
        scene = self._scene
        scene.marks.extend(marks)
        artists = [draw(self.ax, scene.projection, mark) for mark in marks]
        if label is not None:
            scene.entries.append((marks[0], artists[0], markup.label(label)))
            corner = {"loc": "upper left", "bbox_to_anchor": (0.74, 1.0)} if len(self.space) > 2 else {}
            style.legend(self.ax, [entry[1:] for entry in scene.entries], **corner)

    def _next_series(self) -> int:
        self._scene.series += 1
        return self._scene.series - 1

    def _number(self, point: Point, values: Point, outwards: Any, **look: Any) -> None:
        """Label a point with fractions, once."""
        latex = f"${markup.vector(values).latex if len(values) > 1 else formatting.latex(values[0])}$"
        if not any(item.latex == latex and tuple(item.point) == tuple(point) for item in self._scene.labels.items):
            look = {"parse_math": True, "fontsize": 12, **look}
            self._scene.labels.add(point, style.fractions(values), latex, np.array(outwards, dtype=float), **look)

    def _set_of(self, model: Any) -> CredalSet:
        same_space(self.space, read_model(model))
        members_of(model)
        return CredalSet.of(model)

    def add(self, model: Any, label: Any = None, coordinates: bool | None = None) -> "Simplex":
        """Draw a model's credal set, with `label` in the legend.

        Its vertices get their `coordinates`: by default, if they are few and short.
        """
        if isinstance(model, JeffreyImage | RadicalPmf):
            same_space(self.space, model)
            self._draw(*solid.sampled_marks(model, self._next_series()), label=label)
            return self
        credal = self._set_of(model)
        self._scene.sets.append(credal)
        vertices = [p.values() for p in credal.vertices]
        marks = solid.marks_of(credal, self._scene.projection, self._next_series(), dots=coordinates is not False)
        # On a line one set would hide another, so each goes a little above the last.
        lift = [Fraction(len(self._scene.sets) - 1, 30)] * (len(self.space) == 2 and len(self._scene.sets) > 1)
        self._draw(*(mark._replace(points=[(*p, *lift) for p in mark.points]) for mark in marks), label=label)
        if coordinates is None:
            coordinates = len(vertices) <= MOST_LABELS and all(x.denominator < 1000 for p in vertices for x in p)
        for vertex in vertices if coordinates else []:
            if len(self.space) == 2:
                self._number(
                    (*vertex, *lift), vertex, [0.2 * np.sign(self._away(vertex, vertices)[0]), 1 if lift else -1]
                )
            elif vertex not in self._corners:
                self._number(vertex, vertex, self._away(vertex, vertices if len(vertices) > 1 else self._corners))
        self._fit()
        return self

    def points(self, pmfs: Any, label: Any = None) -> "Simplex":
        """Mark several pmfs, as one entry of the legend."""
        if marked := [self.space.pmf(p).values() for p in read_table(pmfs, "pmfs")]:
            self._draw(Mark("dots", marked, self._next_series(), 5.5), label=label)
        return self

    def arrow(self, start: Any, end: Any) -> "Simplex":
        """Draw an arrow from one pmf to another."""
        self._draw(Mark("arrow", [self.space.pmf(p).values() for p in (start, end)], width=0.8))
        return self

    def level(self, x: Any, value: Any) -> "Simplex":
        """Draw and label the pmfs under which a gamble or an event has this expectation."""
        statement = on_space(P(x) == value, self.space)
        if not self._boundary(statement):
            raise InputError(f"{statement} holds for no pmf or for all, so there is no line to draw.")
        return self

    def constraints(self, model: Any) -> "Simplex":
        """Draw and label the boundary of each of a model's statements."""
        statements = model.statements if hasattr(model, "statements") else self._set_of(model).statements
        for statement in statements:
            for side in [statement] if statement.lower == statement.upper else bets_of(statement):
                self._boundary(on_space(side, self.space))
        return self

    def _boundary(self, statement: Statement) -> bool:
        payoff = payoff_of(bets_of(statement)[0])
        points = [p.values() for p in CredalSet.from_statements(self.space, [P(payoff) == 0]).vertices]
        if not points or not any(payoff):
            return False
        if len(points) > 2:  # a plane is easier to find by its colour than by a label at its edge
            self._draw(
                Mark("shade", around(points), self._next_series(), 0.5, opacity=0.14), label=style.words(statement)
            )
            return True
        self._draw(Mark("line", points, width=0.8, dash="--") if len(points) > 1 else Mark("ring", points, width=5))
        end = max(points, key=lambda point: self._away(point, self._corners) @ [1, 0.01])
        outwards = self._away(end, points) if len(points) > 1 else np.array([0.0, 1.0])
        self._scene.labels.add(end, style.wrapped(style.words(statement), 26), f"${statement.to_latex()}$", outwards)
        return True

    @explains_keywords
    def rays(self, model: Any, event: Any, *, rule: str = "regular") -> "Simplex":
        """Draw the ray along which conditioning on an event moves each vertex.

        A vertex that gives the event probability zero is crossed by no one ray. Regular extension drops
        it, and it gets a ring; natural extension sends it everywhere, and it gets a fan.
        """
        read_choice(rule, RULES, "rule")
        inside = read_condition(self.space, event).indicator
        face = [corner for corner, flag in zip(self._corners, inside, strict=True) if flag]
        for p in self._set_of(model).vertices:
            mass = p.expectation(inside)
            if mass:
                start = p * (1 - inside) / (1 - mass) if mass < 1 else (1 - inside) / max(sum(1 - inside), 1)
                if mass < 1 or len(face) == len(self.space) - 1:
                    self.arrow(start, p * inside / mass)
            elif rule == "regular":
                self._draw(Mark("ring", [p.values()], width=7))
            else:
                pairs = [(a, b) for k, a in enumerate(face) for b in face[k:]]
                ends = {_between(a, b, Fraction(step, 6)) for a, b in pairs for step in range(7)}
                self._draw(*(Mark("arrow", [p.values(), end], width=0.6, faint=True) for end in sorted(ends)))
        return self

    def graph(self, x: Any) -> "Simplex":
        """Draw a gamble's expectation over the segment of two outcomes, with its bounds on the sets drawn so far."""
        if len(self.space) != 2:
            raise InputError(f"A graph needs two outcomes, and this space has {len(self.space)}; use level.")
        gamble, scene = numeric(read_gamble(self.space, x)), self._scene
        low, high = min(0, *gamble), max(0, *gamble)
        if scene.graph_scale is None:
            scene.graph_scale = GRAPH_HEIGHT / (high - low or 1)
            if len(self.ax.figure.axes) == 1 and self.ax.figure.bbox.height < 2.5 * self.ax.figure.dpi:
                self.ax.figure.set_figheight(3)  # type: ignore[union-attr]

        def above(point: Point, value: Any) -> Point:
            return (*point, value * scene.graph_scale)

        left = self._corners[0]
        self._draw(Mark("line", [above(left, low), above(left, high)], width=0.7))
        self._draw(Mark("line", list(map(above, self._corners, gamble)), self._next_series(), 1.6))
        for point in dict.fromkeys([*self._corners, *(p.values() for M in scene.sets for p in M.vertices)]):
            value = self.space.pmf(point).expectation(gamble)
            if value:
                self._draw(Mark("line", [point, above(point, value), above(left, value)], width=0.6, dash=":"))
                self._number(above(left, value), [value], [-1, 0])
        self._fit()
        return self

    def regions(self, options: Any) -> "Simplex":
        """Outline and name the region in which each option has the highest expectation."""
        gambles = read_options(self.space, options)
        for name, gamble in gambles.items():
            region = CredalSet.from_statements(self.space, [P(gamble - other) >= 0 for other in gambles.values()])
            if region.dimension < len(self.space) - 1:
                continue  # best at most on a boundary
            series, vertices = self._next_series(), [p.values() for p in region.vertices]
            if len(self.space) == 3:
                self._draw(Mark("shade", around(vertices), series, 0.7, opacity=0.16))
            else:
                self._draw(*solid.marks_of(region, self._scene.projection, series))
            centre, text = linear_pool(region.vertices).values(), markup.label(name)
            self._scene.labels.add(
                centre, text, markup.latex_text(text), None if len(self.space) > 2 else np.array([0.0, 1.0])
            )
        return self

    def grid(self, divisions: int = 4) -> "Simplex":
        """Add a grid with ticks in fractions. Each side's ticks give the probability of the corner they rise to."""
        if not isinstance(divisions, int) or not 2 <= divisions <= 24:
            raise InputError(f"A grid has 2 to 24 divisions, not {divisions!r}.")
        corners = self._corners[:3]  # of a tetrahedron, the floor
        for k, corner in enumerate(corners) if len(corners) > 2 else [(1, corners[1])]:
            before, after = corners[k - 1], corners[(k + 1) % len(corners)]
            for share in (exact(Fraction(step, divisions)) for step in range(1, divisions)):
                tick, far = _between(before, corner, share), _between(after, corner, share)
                if tick == far:
                    far = (*tick, Fraction(1, 60))
                self._draw(Mark("line", [tick, far], width=0.4, faint=True))
                self._number(tick, [share], self._away(tick, [far]), fixed=True, fontsize=10, color=style.GREY)
        if len(corners) == 2:
            title, below = (
                P(self.space.event({self.space.outcomes[1]})),
                (Fraction(1, 2), Fraction(1, 2), Fraction(-1, 12)),
            )
            look: dict[str, Any] = {"fixed": True, "color": style.GREY}
            self._scene.labels.add(below, style.words(title), f"${title.to_latex()}$", np.array([0.0, -1.0]), **look)
        return self

    def zoom(self, pmf: Any, factor: float = 10, corner: tuple[float, float] = (0.68, 0.56)) -> "Simplex":
        """Add an inset that magnifies what has been drawn around a pmf; `corner` is its lower left, in the axes."""
        scene, side = self._scene, 0.36
        inset = self.ax.inset_axes((*corner, side, side))
        for mark in scene.marks:
            draw(inset, scene.projection, mark)
        x, y = scene.projection.page([self.space.pmf(pmf).values()])[0]
        reach = side * np.ptp(self.ax.get_xlim()) / factor / 2
        inset.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), xticks=[], yticks=[], aspect="equal")
        inset.set_xlabel(f"magnified {factor:g} times", **{**style.TEXT, "fontsize": 9})
        self.ax.indicate_inset_zoom(inset, edgecolor=style.GREY, linewidth=0.6)
        return self

    def __repr__(self) -> str:
        return f"Simplex({self.space})"


def _between(start: Point, end: Point, share: Fraction) -> tuple[Fraction, ...]:
    return tuple(a + share * (b - a) for a, b in zip(start, end, strict=True))
