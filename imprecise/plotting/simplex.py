"""A canvas on the probability simplex of two, three or four outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from imprecise.arithmetic import NumberLike
from imprecise.assessments import AcceptableGambles, LowerPrevision, LowerProbability
from imprecise.core import RULES, ConditioningRule, PolytopeModel, Space, read_consistent, read_model, read_space
from imprecise.credal import CredalSet
from imprecise.decisions import read_options
from imprecise.errors import InputError
from imprecise.inputs import read_choice, read_table
from imprecise.learning import JeffreyImage, RadicalPmf
from imprecise.plotting import marks, style
from imprecise.plotting.expectations import draw_boundary, draw_graph, draw_regions
from imprecise.plotting.frame import draw_grid, draw_outline
from imprecise.plotting.looks import Look, read_colour, restyled
from imprecise.plotting.marks import Mark
from imprecise.plotting.notebook import show
from imprecise.plotting.projection import VIEW, View
from imprecise.plotting.rays import draw_arrow, draw_rays
from imprecise.plotting.sampled import approximate_marks
from imprecise.plotting.scene import Scene, scene_on
from imprecise.plotting.sets import VertexLabels, draw_set
from imprecise.spaces import (
    EventLike,
    GambleLike,
    Label,
    PmfLike,
    numeric,
    read_condition,
    read_gamble,
    refusing_transposed,
    same_space,
)
from imprecise.spaces.statements import P, bets_of, on_space
from imprecise.support import explains_keywords

INSET_SIDE = 0.36  # as a share of the axes


class Simplex:
    """A canvas for composed pictures on the probability simplex, in which each point is a pmf.

    Each method draws and returns the canvas, so calls can be chained. The outcomes run anticlockwise from the lower
    left corner, and a fourth is the apex of a tetrahedron. A corner is the pmf that is sure of its outcome.

    Parameters
    ----------
    space : Space
        It has two, three or four outcomes.
    ax : matplotlib.axes.Axes, optional
        Where to draw. If it holds a simplex already, the canvas adds to that. By default it makes a new figure.
    view : pair of numbers, default (20, -44)
        The elevation and the azimuth from which a tetrahedron is seen, in degrees.

    Attributes
    ----------
    ax : matplotlib.axes.Axes
        What it draws on.

    Raises
    ------
    InputError
        If the space has another size, or `ax` holds the simplex of another space.

    See Also
    --------
    plot : The usual picture in one call.
    save_figure, to_tikz : These export it.

    References
    ----------
    Quaeghebeur (2022), section 3.4.1.

    Examples
    --------
    >>> X = Space(["be", "jp", "p"])
    >>> M = CredalSet.from_points(X, [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
    >>> canvas = plotting.Simplex(X).add(M, "pool").level("p", 1/3).rays(M, {"jp", "p"}).grid(6)
    >>> canvas = plotting.Simplex(X).constraints(M).regions({"bet": [1, -1, 0], "pass": [0, 0, 0]})
    >>> canvas = plotting.Simplex(X).points(M.vertices).arrow([1, 0, 0], [0, 0.5, 0.5]).zoom([1/3, 1/3, 1/3], 5)
    >>> canvas = plotting.Simplex(Space(["be", "jp"])).graph([1, -5])
    """

    def __init__(self, space: Space, ax: Axes | None = None, view: View = VIEW) -> None:
        if not 2 <= len(read_space(space)) <= 4:
            raise InputError(f"A simplex is drawn for 2 to 4 outcomes, not {len(space)}; plot() draws bars for those.")
        if np.shape(view) != (2,):
            raise InputError(f"view is {view!r}; give (elevation, azimuth) in degrees, like (20, -44).")
        self.space = space
        self.ax = style.read_axes(ax, 5.4, 2.0 if len(space) == 2 else 4.6)
        scene = scene_on(self.ax)
        if scene is None:
            scene = Scene(space, self.ax, view)
            draw_outline(scene)
        same_space(space, scene, "The picture on these axes")
        self._scene = scene

    def _credal_set(self, model: PolytopeModel) -> CredalSet:
        same_space(self.space, read_model(model))
        return CredalSet.of(read_consistent(model))

    def add(
        self,
        model: PolytopeModel | JeffreyImage | RadicalPmf,
        label: Label = None,
        coordinates: bool | None = None,
        *,
        vertex_labels: VertexLabels | None = None,
        **look: Unpack[Look],
    ) -> Simplex:
        """Draw a model's credal set.

        Parameters
        ----------
        model : PolytopeModel
            On the canvas's space. It may also be a Jeffrey image, or a pmf with radicals.
        label : str, Math or sympy symbol, optional
            Its name in the legend.
        coordinates : bool, optional
            Whether the vertices get theirs. By default they do if they are few and short, and have no names.
        vertex_labels : list or dict, optional
            Names for the vertices: in the order of `CredalSet.vertices`, or by their pmfs.
        **look
            matplotlib's words `color`, `facecolor`, `edgecolor`, `fill`, `alpha`, `linewidth`, `linestyle`, `hatch`,
            `marker` and `markersize`, or their short forms.

        Returns
        -------
        Simplex
            This canvas.

        Raises
        ------
        InputError
            If the model is on another space, the names do not match its vertices, or a style word is unknown.
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 1/2)
        >>> canvas = plotting.Simplex(M.space).add(M, color="grey", ls="--", vertex_labels=["E", "F", None])
        """
        scene = self._scene
        if not isinstance(model, JeffreyImage | RadicalPmf):
            draw_set(scene, self._credal_set(model), label, coordinates, vertex_labels, look)
            return self
        if vertex_labels is not None:
            raise InputError(f"A {type(model).__name__} has no rational vertices to name; use annotate.")
        same_space(self.space, model)
        scene.draw(*restyled(approximate_marks(model, scene.next_series()), look), label=label)
        return self

    def points(self, pmfs: Iterable[PmfLike], label: Label = None, **look: Unpack[Look]) -> Simplex:
        """Mark several pmfs, as one entry of the legend.

        Parameters
        ----------
        pmfs : list, 2-D array or DataFrame
            Each is a `Pmf`, or a list, dict or row of probabilities.
        label : str, Math or sympy symbol, optional
            Their name in the legend.
        **look
            The style words of `add`.

        Returns
        -------
        Simplex
            This canvas.

        Examples
        --------
        >>> X = Space(["a", "b", "c"])
        >>> canvas = plotting.Simplex(X).points([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]], "opinions", marker="s")
        """
        rows = read_table(pmfs, "pmfs")
        with refusing_transposed(self.space, rows):
            points = [self.space.pmf(pmf).values() for pmf in rows]
        if points:
            self._scene.draw(*restyled([Mark("dots", points, self._scene.next_series(), width=5.5)], look), label=label)
        return self

    def arrow(self, start: PmfLike, end: PmfLike) -> Simplex:
        """Draw an arrow from one pmf to another.

        Parameters
        ----------
        start, end : Pmf, list or dict
            The probabilities at its tail and at its head.

        Returns
        -------
        Simplex
            This canvas.

        Examples
        --------
        >>> canvas = plotting.Simplex(Space(["a", "b", "c"])).arrow([1/3, 1/3, 1/3], {"a": 0.5, "b": 0.5})
        """
        draw_arrow(self._scene, start, end)
        return self

    def annotate(self, pmf: PmfLike, text: Label, *, color: ColorType | None = None) -> Simplex:
        """Write at a pmf, or as near to it as there is room.

        Parameters
        ----------
        pmf : Pmf, list or dict
            The probabilities of the point.
        text : str, Math or sympy symbol
            Plain text stays as it is written, and the others are typeset.
        color : matplotlib colour, optional
            Such as `"red"` or `"#0072B2"`.

        Returns
        -------
        Simplex
            This canvas.

        Examples
        --------
        >>> canvas = plotting.Simplex(Space(["a", "b", "c"])).annotate([1/3, 1/3, 1/3], Math("p_0"), color="red")
        """
        self._scene.write(self.space.pmf(pmf).values(), text, None, read_colour(color))
        return self

    def level(self, x: GambleLike, value: NumberLike, label: Label = None, **look: Unpack[Look]) -> Simplex:
        """Draw the pmfs under which a gamble or an event has this expectation.

        They form a line in a triangle, a point on a segment, and a plane in a tetrahedron.

        Parameters
        ----------
        x : gamble or event
            A list or dict of payoffs, a set of outcomes, or a label.
        value : number
            The expectation, or the probability.
        label : str, Math or sympy symbol, optional
            By default the line is labelled with its equation; `""` leaves it bare.
        **look
            The style words of `add`.

        Returns
        -------
        Simplex
            This canvas.

        Raises
        ------
        InputError
            If no pmf has that expectation, or all do.

        Examples
        --------
        >>> canvas = plotting.Simplex(Space(["a", "b", "c"])).level("a", 1/2).level([3, 1, 0], 1, "fair", ls=":")
        """
        statement = on_space(P(x) == value, self.space)
        if not draw_boundary(self._scene, statement, label, look):
            raise InputError(f"{statement} holds for no pmf or for all, so there is no line to draw.")
        return self

    def constraints(self, model: PolytopeModel) -> Simplex:
        """Draw and label the boundary of each of a model's statements.

        Parameters
        ----------
        model : PolytopeModel
            On the canvas's space. Its statements may clash, which the picture then shows.

        Returns
        -------
        Simplex
            This canvas.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), [P("a") >= 1/4, P("b") >= P("c")])
        >>> canvas = plotting.Simplex(M.space).add(M).constraints(M)
        """
        same_space(self.space, read_model(model))
        if isinstance(model, CredalSet | LowerPrevision | LowerProbability | AcceptableGambles):
            statements = model.statements  # even if they clash, which the picture then shows
        else:
            statements = self._credal_set(model).statements
        for statement in statements:
            sides = [statement] if statement.lower == statement.upper else bets_of(statement)
            for side in sides:
                draw_boundary(self._scene, on_space(side, self.space))
        return self

    @explains_keywords
    def rays(self, model: PolytopeModel, event: EventLike, *, rule: ConditioningRule = "regular") -> Simplex:
        """Draw the ray along which conditioning on an event moves each vertex.

        A pmf p is a mixture of `p(. | B)` and `p(. | not B)`, so the ray runs from the latter through p to the former.

        Parameters
        ----------
        model : PolytopeModel
            A consistent model on the canvas's space.
        event : event
            The condition B, as a set of outcomes or a label.
        rule : {"regular", "natural"}, default "regular"
            A vertex that gives the event probability zero is crossed by no one ray. Regular extension drops it, and it
            gets a ring; natural extension sends it everywhere, and it gets a fan.

        Returns
        -------
        Simplex
            This canvas.

        Raises
        ------
        InputError
            If the event is empty, or the model is on another space.

        References
        ----------
        Quaeghebeur (2022), section 3.5.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
        >>> canvas = plotting.Simplex(M.space).add(M).rays(M, {"b", "c"}, rule="natural")
        """
        rule = read_choice(rule, RULES, "rule")
        given = read_condition(self.space, event)
        draw_rays(self._scene, self._credal_set(model), given, rule)
        return self

    def graph(self, x: GambleLike) -> Simplex:
        """Draw a gamble's expectation over the segment of two outcomes, with its bounds on the sets drawn so far.

        Parameters
        ----------
        x : gamble or event
            A list or dict of two payoffs, a set of outcomes, or a label.

        Returns
        -------
        Simplex
            This canvas.

        Raises
        ------
        InputError
            If the space has more than two outcomes; use `level` there.

        References
        ----------
        Quaeghebeur (2022), section 3.4.1.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["be", "jp"]), P("jp") >= 4/5)
        >>> canvas = plotting.Simplex(M.space).add(M).graph([-4, 1])
        """
        if len(self.space) != 2:
            raise InputError(f"A graph needs two outcomes, and this space has {len(self.space)}; use level.")
        draw_graph(self._scene, numeric(read_gamble(self.space, x)))
        return self

    def regions(self, options: Iterable[GambleLike] | Mapping[Any, GambleLike]) -> Simplex:
        """Outline and name the region in which each option has the highest expectation.

        An option is E-admissible if its region meets the credal set. One that is best only on a boundary is not drawn.

        Parameters
        ----------
        options : list, dict or DataFrame of gambles
            As in `choose`. Their keys or indices name the regions.

        Returns
        -------
        Simplex
            This canvas.

        Examples
        --------
        >>> canvas = plotting.Simplex(Space(["win", "draw", "loss"])).regions({"bet": [2, -1, -1], "pass": [0, 0, 0]})
        """
        draw_regions(self._scene, read_options(self.space, options))
        return self

    def grid(self, divisions: int = 4) -> Simplex:
        """Add a grid with ticks in fractions. Each side's ticks give the probability of the corner they rise to.

        Parameters
        ----------
        divisions : int, default 4
            The number of equal parts of each side, from 2 to 24.

        Returns
        -------
        Simplex
            This canvas.

        Raises
        ------
        InputError
            For any other number.

        Examples
        --------
        >>> canvas = plotting.Simplex(Space(["a", "b", "c"])).grid(5)
        """
        if not isinstance(divisions, int) or not 2 <= divisions <= 24:
            raise InputError(f"A grid has 2 to 24 divisions, not {divisions!r}.")
        draw_grid(self._scene, divisions)
        return self

    def zoom(self, pmf: PmfLike, factor: float = 10, corner: tuple[float, float] = (0.68, 0.56)) -> Simplex:
        """Add an inset that magnifies what has been drawn so far around a pmf.

        Parameters
        ----------
        pmf : Pmf, list or dict
            The probabilities at the centre of the inset.
        factor : float, default 10
            How many times it magnifies.
        corner : pair of floats, default (0.68, 0.56)
            The inset's lower left, as shares of the width and the height of the axes.

        Returns
        -------
        Simplex
            This canvas.

        Examples
        --------
        >>> M = models.linear_vacuous(Space(["a", "b", "c"]), [0.5, 0.3, 0.2], 0.02)
        >>> canvas = plotting.Simplex(M.space).add(M, coordinates=False).zoom([0.5, 0.3, 0.2], 8)
        """
        if not factor > 0:
            raise InputError(f"The factor is {factor}; it must be positive.")
        scene = self._scene
        inset = self.ax.inset_axes((*corner, INSET_SIDE, INSET_SIDE))
        for mark in scene.marks:
            marks.draw(inset, scene.projection, mark)
        x, y = scene.projection.page([self.space.pmf(pmf).values()])[0]
        reach = INSET_SIDE * np.ptp(self.ax.get_xlim()) / factor / 2
        inset.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), xticks=[], yticks=[], aspect="equal")
        inset.set_xlabel(f"magnified {factor:g} times", **style.font(9))
        self.ax.indicate_inset_zoom(inset, edgecolor=style.GREY, linewidth=0.6)
        return self

    def _ipython_display_(self) -> None:
        show(self.ax)

    def __repr__(self) -> str:
        return f"Simplex({self.space})"
