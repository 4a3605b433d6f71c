"""One call for the usual picture."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from matplotlib.axes import Axes

from imprecise.chains import MarkovChain, Trajectory
from imprecise.core import ConditioningRule, Model, PolytopeModel, Space, read_model, read_polytope_model
from imprecise.credal import CredalSet, Named, description_of
from imprecise.decisions import Strategy, Tree, diagram_of_strategies, diagram_of_tree
from imprecise.display import TreeDiagram
from imprecise.errors import InputError
from imprecise.formulas import Band, Formula
from imprecise.networks import CredalNetwork, diagram_of
from imprecise.plotting.arguments import (
    Drawable,
    Drawables,
    Events,
    Names,
    legend_names,
    read_drawable,
    read_models,
    read_named_events,
)
from imprecise.plotting.charts import bars, steps
from imprecise.plotting.formulas import Window, plot_formulas
from imprecise.plotting.networks import plot_diagram
from imprecise.plotting.projection import VIEW, View
from imprecise.plotting.sets import MOST_LABELS
from imprecise.plotting.simplex import Simplex
from imprecise.plotting.time import MOST_SETS, bands, draw_steps
from imprecise.plotting.trees import plot_tree
from imprecise.spaces import EventLike, read_event, read_partition

Curve = Formula | Band
Curves = Curve | Iterable[Curve] | Mapping[Any, Curve]
Plottable = Drawables | Curves | Trajectory | Tree | Strategy | Iterable[Strategy]


def plot(
    *models: Plottable,
    labels: Names | None = None,
    ax: Axes | None = None,
    events: Events | None = None,
    grid: int | None = None,
    constraints: bool = False,
    view: View = VIEW,
    over: Window | None = None,
    given: EventLike | None = None,
    rule: ConditioningRule | None = None,
) -> Axes:
    """Draw models in one picture, or formulas, a network, a trajectory or a decision tree.

    - Models on two to four outcomes give a simplex, and on more give interval bars; p-boxes give their steps.
    - Formulas and bands in one symbol are drawn as curves, and a formula in two as the regions of its pieces.
    - A network is drawn as its graph, with each variable's bounds.
    - A chain's trajectory of up to 40 steps on three or four states is drawn in one simplex; any other, or its
      `events`, as bands over time.
    - A decision tree is drawn as such, and strategies as their tree with their branches marked.

    Parameters
    ----------
    *models : Model, Formula, Band, CredalNetwork, Trajectory, Decision, Chance or Strategy
        Models on one space, or formulas, come one by one, in a list, or in a dict whose keys name them. Strategies come
        one by one or in a list. A network, a trajectory or a tree is drawn alone.
    labels : str or list, optional
        A name in the legend for each. None among them leaves one out.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default it makes a new figure.
    events : list or dict, optional
        Disjoint events that become the corners of a simplex, with one more for any rest. For a trajectory, the events
        or gambles that get a band. The keys of a dict name them.
    grid : int, optional
        The number of divisions of a grid on the simplex.
    constraints : bool, default False
        Whether to draw the boundary of each statement.
    view : pair of numbers, default (20, -44)
        The elevation and the azimuth from which a tetrahedron is seen, in degrees.
    over : pair of numbers, or dict, optional
        For formulas, the range to show, or a dict with one for each symbol.
    given : event, optional
        For a network, the evidence on which its bounds are conditional.
    rule : {"natural", "regular"}, optional
        How to condition on that, as in `Model.lower`.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    InputError
        If the models are on different spaces, or an argument does not go with what is drawn.
    SureLossError
        If a model is inconsistent.

    See Also
    --------
    plotting.Simplex : A canvas for composed pictures.
    plotting.save_figure : Writes the picture to a file.

    Examples
    --------
    >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), [P("a").between(0.2, 0.5), P("b") >= P("c")])
    >>> ax = plot(M, M.condition({"a", "b"}), labels=["before", "after"], grid=5)
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['before', 'after']
    """
    if any(isinstance(model, CredalNetwork) for model in models):
        if len(models) > 1 or labels is not None or events is not None or grid or constraints or over is not None:
            raise InputError("A network is drawn alone, and takes given=, rule= and ax=; or plot net.marginal(...).")
        return plot_diagram(diagram_of(cast(CredalNetwork, models[0]), given, rule), ax)
    if drawn := _tree_among(models):
        if any(x is not None for x in (labels, events, grid, over, given, rule)) or constraints:
            raise InputError(
                "A tree is drawn alone, and takes ax=; to mark its best branches, plot choose(M, tree, ...)."
            )
        return plot_tree(drawn, ax)
    if given is not None or rule is not None:
        raise InputError("given= and rule= are for a network; for another model, plot CredalSet.of(M).condition(B).")
    if formulas := _formulas_among(models):
        if events is not None or grid or constraints:
            raise InputError("events=, grid= and constraints= are for models; a formula takes over=.")
        names = legend_names(models, labels, [f"Formula {number}" for number in range(1, len(formulas) + 1)])
        return plot_formulas(formulas, names, ax, over)
    if over is not None:
        raise InputError("over= is the range of a formula's symbols; a model has none.")
    if any(isinstance(model, Trajectory | MarkovChain) for model in models):
        steps_taken = models[0]
        if len(models) > 1 or not isinstance(steps_taken, Trajectory) or labels is not None or constraints:
            raise InputError(
                "A chain is drawn by one of its trajectories, as in plot(chain.trajectory(10, start=...))."
            )
        if events is not None or len(steps_taken.space) not in (3, 4) or len(steps_taken) > MOST_SETS + 1:
            return bands(steps_taken, events, ax=ax)
        canvas = Simplex(steps_taken.space, ax, view)
        draw_steps(canvas.grid(grid) if grid else canvas, steps_taken)
        return canvas.ax
    read, names = read_models(models, labels, read_drawable)
    if events is not None:
        read = _coarsened(read, events)
    size = len(read[0].space)
    needs_simplex = grid or constraints
    if all(map(_is_pbox, read)) and not needs_simplex:
        return steps(_with_bounds(read), labels=names, ax=ax)
    if not 2 <= size <= 4:
        if needs_simplex:
            raise InputError(f"A grid and constraints need a simplex; choose up to four events= of the {size}.")
        return bars(_with_bounds(read), labels=names, ax=ax)

    shapes = [read_polytope_model(item) if isinstance(item, Model) else item for item in read]
    canvas = Simplex(shapes[0].space, ax, view)
    if grid:
        canvas.grid(4 if grid is True else grid)
    # Coordinates would crowd each other, or the ticks of a segment.
    vertex_count = sum(len(CredalSet.of(shape).vertices) for shape in shapes if isinstance(shape, PolytopeModel))
    is_crowded = (len(shapes) > 1 and vertex_count > MOST_LABELS) or (grid and size == 2)
    for shape, name in zip(shapes, names, strict=True):
        canvas.add(shape, name, coordinates=False if is_crowded else None)
        if constraints and isinstance(shape, PolytopeModel):
            canvas.constraints(shape)
    return canvas.ax


def _tree_among(given: Sequence[object]) -> TreeDiagram | None:
    """The picture of one tree, or of strategies that are given one by one or in one list."""
    if len(given) == 1 and isinstance(given[0], Tree):
        return diagram_of_tree(given[0])
    listed = given[0] if len(given) == 1 and isinstance(given[0], list | tuple) else given
    strategies = [item for item in listed if isinstance(item, Strategy)]
    return diagram_of_strategies(strategies) if strategies and len(strategies) == len(listed) else None


def _formulas_among(given: Sequence[object]) -> list[Formula | Band]:
    """The formulas and bands, given one by one or in one list or dict; none if there is anything else."""
    if len(given) == 1 and isinstance(given[0], list | tuple | Mapping) and not isinstance(given[0], Band):
        given = list(given[0].values() if isinstance(given[0], Mapping) else given[0])
    formulas = [item for item in given if isinstance(item, Formula | Band)]
    return formulas if len(formulas) == len(given) else []


def _is_pbox(item: Drawable) -> bool:
    if not isinstance(item, CredalSet):
        return False
    description = description_of(item)
    return isinstance(description, Named) and description.recipe.name == "pbox"


def _with_bounds(items: Sequence[Drawable]) -> list[Model]:
    """A Jeffrey image or a pmf with radicals has no bounds to chart, and is refused."""
    return [read_model(item, f"Model {number}") for number, item in enumerate(items, 1)]


def _coarsened(items: Sequence[Drawable], events: Events) -> list[Drawable]:
    """The models on the partition into these events and the rest, whose cells are the new outcomes."""
    space = items[0].space
    named = read_named_events(space, events)
    rest = ~read_event(space, set()).union(*(event for _, event in named))
    if not rest.is_empty:
        named.append(("otherwise", rest))
    names = [name for name, _ in named]
    cells = read_partition(space, [event for _, event in named])
    name_of = {outcome: name for name, cell in zip(names, cells, strict=True) for outcome in cell}
    return [CredalSet.of(read_polytope_model(item)).map(name_of, Space(names)) for item in items]
