"""One call for the usual picture."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from functools import singledispatch
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from imprecise.chains import MarkovChain, Trajectory
from imprecise.core import ConditioningRule, Model, PolytopeModel, Space, read_model, read_polytope_model
from imprecise.credal import CredalSet
from imprecise.decisions import Strategy, Tree, diagram_of_strategies, diagram_of_tree
from imprecise.errors import InputError
from imprecise.formulas import Band, Formula, ParametricModel
from imprecise.models.definitions import NamedModel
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
from imprecise.plotting.diagrams import plot_drawing
from imprecise.plotting.formulas import Window, plot_formulas
from imprecise.plotting.projection import VIEW, View
from imprecise.plotting.sets import MOST_LABELS
from imprecise.plotting.simplex import Simplex
from imprecise.plotting.time import MOST_BANDS, MOST_SETS, bands, draw_steps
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
      A model that has bounds but no credal set gives interval bars.
    - Formulas and bands in one symbol are drawn as curves, and a formula in two as the regions of its pieces.
    - A model with one symbol is drawn as a band for the probability of each outcome, or of each of its `events`.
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
        Disjoint events that become the corners of a simplex, with one more for any rest. For a model with a symbol,
        the events that get a band; for a trajectory, these may be gambles too. The keys of a dict name them.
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
    request = PlotRequest(models, labels, ax, events, grid or None, constraints or None, view, over, given, rule)
    return _draw(models[0] if models else None, request)


class PlotRequest(NamedTuple):
    """The arguments of `plot`. An option that is not used is None."""

    models: Sequence[Any]
    labels: Names | None
    ax: Axes | None
    events: Events | None
    grid: int | None
    constraints: bool | None
    view: View
    over: Window | None
    given: EventLike | None
    rule: ConditioningRule | None

    def refuse(self, options: str, message: str) -> None:
        """Raise an error if any of the options is used. Their names are separated by spaces."""
        if any(getattr(self, option) is not None for option in options.split()):
            raise InputError(message)

    def refuse_evidence(self) -> None:
        self.refuse("given rule", "given= and rule= are for a network; for another model, plot M.condition(B).")

    def all_of(self, kind: Any, message: str) -> list[Any]:
        """The things to draw, which come one by one or in one list or dict, and must be of one kind."""
        items = self.models
        if len(items) == 1 and not isinstance(items[0], kind):
            items = _values(items[0])
        if not all(isinstance(item, kind) for item in items):
            raise InputError(message)
        return list(items)


def _values(collection: Iterable[object]) -> list[object]:
    return list(collection.values() if isinstance(collection, Mapping) else collection)


@singledispatch
def _draw(first: object, request: PlotRequest) -> Axes:
    """Draw the picture that suits the type of the first thing given. Any type that is not registered is a model."""
    request.refuse_evidence()
    request.refuse("over", "over= is the range of a formula's symbols; a model has none.")
    models, names = read_models(request.models, request.labels, read_drawable)
    if request.events is not None:
        models = _coarsened(models, request.events)
    size = len(models[0].space)
    if request.grid or request.constraints:
        if not 2 <= size <= 4:
            raise InputError(f"A grid and constraints need a simplex; choose up to four events= of the {size}.")
    elif all(map(_is_pbox, models)):
        return steps(_with_bounds(models), labels=names, ax=request.ax)
    elif not 2 <= size <= 4 or any(map(_has_bounds_alone, models)):
        return bars(_with_bounds(models), labels=names, ax=request.ax)
    return _draw_in_simplex(models, names, request)


def _draw_in_simplex(models: Sequence[Drawable], names: Sequence[str | None], request: PlotRequest) -> Axes:
    shapes = [read_polytope_model(model) if isinstance(model, Model) else model for model in models]
    canvas = Simplex(shapes[0].space, request.ax, request.view)
    if request.grid:
        canvas.grid(4 if request.grid is True else request.grid)
    # Coordinates would crowd each other, or the ticks of a segment.
    vertex_count = sum(len(shape.vertices) for shape in shapes if isinstance(shape, PolytopeModel))
    is_crowded = (len(shapes) > 1 and vertex_count > MOST_LABELS) or (request.grid and len(shapes[0].space) == 2)
    for shape, name in zip(shapes, names, strict=True):
        canvas.add(shape, name, coordinates=False if is_crowded else None)
        if request.constraints and isinstance(shape, PolytopeModel):
            canvas.constraints(shape)
    return canvas.ax


@_draw.register(list)
@_draw.register(tuple)
@_draw.register(Mapping)
@_draw.register(Iterator)
@_draw.register(ValuesView)
def _draw_collection(collection: Iterable[object], request: PlotRequest) -> Axes:
    """Formulas and strategies have their own pictures. Anything else in a collection, even a network, is a model."""
    items = _values(collection)
    if not isinstance(collection, Mapping):  # an iterator is spent by now
        request = request._replace(models=[items, *request.models[1:]])
    return _draw(items[0] if items and isinstance(items[0], Curve | Strategy) else None, request)


@_draw.register(CredalNetwork)
def _draw_network(network: CredalNetwork, request: PlotRequest) -> Axes:
    message = "A network is drawn alone, and takes given=, rule= and ax=; or plot net.marginal(...)."
    request.refuse("labels events grid constraints over", message)
    if len(request.models) > 1:
        raise InputError(message)
    return plot_drawing(diagram_of(network, request.given, request.rule), request.ax)


@_draw.register(Tree)
@_draw.register(Strategy)
def _draw_tree(first: Tree | Strategy, request: PlotRequest) -> Axes:
    message = "A tree is drawn alone, and takes ax=; to mark its best branches, plot choose(M, tree, ...)."
    request.refuse("labels events grid constraints over given rule", message)
    if isinstance(first, Tree) and len(request.models) == 1:
        return plot_drawing(diagram_of_tree(first), request.ax)
    return plot_drawing(diagram_of_strategies(request.all_of(Strategy, message)), request.ax)


@_draw.register(Formula)
@_draw.register(Band)
def _draw_formulas(first: Curve, request: PlotRequest) -> Axes:
    request.refuse_evidence()
    request.refuse("events grid constraints", "events=, grid= and constraints= are for models; a formula takes over=.")
    formulas = request.all_of(Curve, "Formulas are drawn with formulas alone, given one by one or in one list or dict.")
    defaults = [f"Formula {number}" for number in range(1, len(formulas) + 1)]
    return plot_formulas(formulas, legend_names(request.models, request.labels, defaults), request.ax, request.over)


@_draw.register(ParametricModel)
def _draw_parametric(model: ParametricModel, request: PlotRequest) -> Axes:
    """Draw the bounds on some probabilities as functions of the model's symbol."""
    message = "A model with symbols is drawn alone, as bands over one symbol; or plot model.subs({...})."
    request.refuse("labels grid constraints", message)
    if len(request.models) > 1 or len(model.symbols) != 1:
        raise InputError(message)
    if request.events is None and len(model.space) > MOST_BANDS:
        raise InputError(f"A band for each of {len(model.space):,} outcomes could not be read; choose some events=.")
    events = [{outcome} for outcome in model.space] if request.events is None else request.events
    curves = {name: model.bounds(event) for name, event in read_named_events(model.space, events)}
    return _draw(curves, request._replace(models=[curves], events=None))


@_draw.register(Trajectory)
@_draw.register(MarkovChain)
def _draw_trajectory(trajectory: Trajectory | MarkovChain, request: PlotRequest) -> Axes:
    message = "A chain is drawn by one of its trajectories, as in plot(chain.trajectory(10, start=...))."
    request.refuse_evidence()
    request.refuse("labels constraints over", message)
    if len(request.models) > 1 or isinstance(trajectory, MarkovChain):
        raise InputError(message)
    if request.events is not None or len(trajectory.space) not in (3, 4) or len(trajectory) > MOST_SETS + 1:
        return bands(trajectory, request.events, ax=request.ax)
    canvas = Simplex(trajectory.space, request.ax, request.view)
    draw_steps(canvas.grid(request.grid) if request.grid else canvas, trajectory)
    return canvas.ax


def _has_bounds_alone(item: Drawable) -> bool:
    return isinstance(item, Model) and not isinstance(item, PolytopeModel)


def _is_pbox(item: Drawable) -> bool:
    return isinstance(item, NamedModel) and item.name == "pbox"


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
