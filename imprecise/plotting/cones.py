"""The plane of gambles on two outcomes, with the cone of those that a model accepts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, Patch, Polygon
from matplotlib.ticker import MaxNLocator

from imprecise.assessments import AcceptableGambles
from imprecise.core import PolytopeModel, read_polytope_model
from imprecise.display import Floats, Math, text_of
from imprecise.errors import InputError
from imprecise.plotting import style
from imprecise.spaces import Gamble, GambleLike, names_of, numeric, read_gamble

LOSS, SHIFT = style.COLOURS[1], style.COLOURS[2]
FAR = 10  # times the visible reach; the axes clip the rest


def cone(model: PolytopeModel, gamble: GambleLike | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the cone of the gambles that a model on two outcomes accepts: those whose lower prevision is not negative.

    The gambles that lose for sure are hatched. If the model accepts one, it incurs sure loss, and that gamble is
    marked.

    Parameters
    ----------
    model : PolytopeModel
        The assessed gambles of `AcceptableGambles` are drawn as arrows.
    gamble : gamble, optional
        Taking a price off it shifts it along the diagonal. It meets the edge of the cone at its lower prevision, and
        the edge of the opposite cone, which is dashed, at its upper prevision.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    InputError
        If the space has not two outcomes.
    SureLossError
        If a gamble is to be priced by a model that incurs sure loss.

    References
    ----------
    Quaeghebeur (2022).

    Examples
    --------
    >>> ax = plotting.cone(AcceptableGambles(Space(["be", "jp"]), [[1, -5]]), [4, 1])
    >>> [text.get_text() for text in ax.texts]
    ['(1, -5)', 'f = (4, 1)', 'lower 7/2', 'upper 4']
    """
    space = read_polytope_model(model).space
    if space.size != 2:
        raise InputError(f"The plane of gambles needs two outcomes, and this space has {space.size:,}.")
    assessed = list(model.gambles) if isinstance(model, AcceptableGambles) else []
    priced = [] if gamble is None else [numeric(read_gamble(space, gamble))]
    shifts = [(f, price) for f in priced for price in model.bounds(f)]
    members = np.array(read_polytope_model(model).vertices, dtype=float)
    loss = _loss(model) if isinstance(model, AcceptableGambles) and not len(members) else []
    points = np.array([*assessed, *priced, *loss, *(f - price for f, price in shifts)], dtype=float)
    reach = 1.35 * (abs(points).max(initial=0) or 1)

    ax = style.read_axes(ax, 4.4, 4.4)
    _draw_plane(ax, reach, list(map(text_of, names_of(space))))
    entries: list[style.LegendEntry] = [(_draw_cone(ax, members, reach, is_mirrored=bool(priced)), "acceptable")]
    quadrant = -FAR * reach * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    entries.append((ax.add_patch(Polygon(quadrant, fill=False, hatch="///", color=LOSS, alpha=0.4, lw=0)), "sure loss"))
    for each in assessed:
        _arrow(ax, (0, 0), each, style.COLOURS[0])
        _label(ax, each, repr(each))
    for each in loss:
        ax.plot(*np.array(each, dtype=float), "X", color=LOSS, markersize=8, zorder=5)
        _label(ax, each, repr(each), side=(-1, -1))
    for each in priced:
        _draw_prices(ax, each, model)
    style.legend(ax, entries, "upper center", at=(0.5, -0.14), columns=2)
    return ax


def _loss(model: AcceptableGambles) -> list[Gamble]:
    """A combination of the assessed gambles that loses, with a largest stake of one."""
    witness = model.avoids_sure_loss().witness
    return [witness.payoff * (1 / max(witness.stakes))]


def _draw_plane(ax: Axes, reach: float, names: Sequence[str]) -> None:
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    style.frame(ax, "")
    for axis, name in zip((ax.xaxis, ax.yaxis), style.fitted(names, 30), strict=True):
        axis.set_major_locator(MaxNLocator(5, symmetric=True, steps=[1, 2, 5, 10]))
        is_math = isinstance(name, Math)
        style.write(
            axis.label, Math(rf"\text{{payoff if }}{Math(name).to_latex()}") if is_math else f"payoff if {name}"
        )
    for line in (ax.axhline, ax.axvline):
        line(0, color=style.GREY, linewidth=0.6)


def _draw_cone(ax: Axes, members: Floats, reach: float, is_mirrored: bool) -> Patch:
    """Each edge of the cone is at right angles to a vertex of the credal set. With none, it is the whole plane."""
    if not len(members):
        corners = FAR * reach * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    else:
        (first, second), (other_first, other_second) = members[0], members[-1]  # by the mass of the first outcome
        edges = FAR * reach * np.array([[second, -first], [-other_second, other_first]])
        corners = np.array([edges[1], [0, 0], edges[0], *(edges + FAR * reach)])
        if is_mirrored:
            ax.plot(*-corners[:3].T, color=style.COLOURS[0], linestyle="--", linewidth=0.8)
    return ax.add_patch(Polygon(corners, linewidth=1.3, **style.area(0)))


def _draw_prices(ax: Axes, gamble: Gamble, model: PolytopeModel) -> None:
    lower, upper = model.bounds(gamble)
    ax.plot(*np.array(gamble, dtype=float), "o", color=SHIFT, zorder=5)
    _label(ax, gamble, f"f = {gamble!r}", side=(0, 1 if upper > 0 else -1))
    sides = [("price", lower, 1)] if lower == upper else [("lower", lower, 1), ("upper", upper, -1)]
    for name, price, way in sides:
        _arrow(ax, gamble, gamble - price, SHIFT)
        side = (way, 0) if gamble.values()[0] > gamble.values()[1] else (2.2, 0.4) if way > 0 else (0, -1)
        _label(ax, gamble - price, f"{name} {price!r}", side)


def _arrow(ax: Axes, start: Sequence[float] | Gamble, end: Gamble, colour: str) -> None:
    (x, y), (to_x, to_y) = np.array([list(start), list(end)], dtype=float)
    look = {"arrowstyle": "-|>", "mutation_scale": 12, "shrinkA": 0, "shrinkB": 0, "linewidth": 1.4, "zorder": 4}
    ax.add_patch(FancyArrowPatch((x, y), (to_x, to_y), color=colour, **look))  # type: ignore[arg-type]


def _label(ax: Axes, point: Gamble, text: str, side: tuple[float, float] | None = None) -> None:
    """On one side of a point; by default towards the diagonal, and so inside a cone whose edge it is on."""
    x, y = map(float, point)
    across, up = side or ((1, 0) if x > y else (0, 1))
    ha, va = ("center", "left", "right")[int(np.sign(across))], ("center", "bottom", "top")[round(up)]
    ax.annotate(
        text, (x, y), (7 * across, 8 * up), textcoords="offset points", ha=ha, va=va, zorder=6, **style.font(10)
    )
