"""Pictures for any number of outcomes: interval bars, and bounds on the distribution function.

They need only lower and upper probabilities, so they take any model.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from numbers import Real

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from imprecise.arithmetic import Rational
from imprecise.core import Interval, Model, PolytopeModel, members_of, read_model
from imprecise.credal import Opinions
from imprecise.display import Floats, text_of
from imprecise.errors import InputError
from imprecise.plotting import style
from imprecise.plotting.arguments import Events, Names, read_models, read_named_events
from imprecise.spaces import Event, Outcomes, event_from_mask, names_of
from imprecise.support import track

# What stays legible.
MOST_NAMES = 40  # down the side of the bars
MOST_TICKS = 12  # under the steps
MOST_ANNOTATED = 30  # bars with their interval written beside them
LONGEST_INTERVAL = 26  # characters; a longer one is rounded


def bars(*models: Opinions, events: Events | None = None, labels: Names | None = None, ax: Axes | None = None) -> Axes:
    """Draw each outcome's lower and upper probability as a bar, or those of some events.

    Parameters
    ----------
    *models : Model
        One or more on the same space: one by one, in a list, or in a dict whose keys name them.
    events : list or dict, optional
        The events that get a bar, each a set of outcomes or a label. They may overlap. The keys of a dict name them.
    labels : str or list, optional
        A name in the legend for each. None among them leaves one out.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default it makes a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    InputError
        If the models are on different spaces, or `events` is empty.
    SureLossError
        If a model is inconsistent.

    See Also
    --------
    steps : Bounds on the distribution function.
    plot : Picks a picture to suit the model.

    Examples
    --------
    >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), [P("a").between(0.2, 0.5)])
    >>> [text.get_text() for text in plotting.bars(M, events=["a", {"b", "c"}]).texts]
    ['[1/5, 1/2]', '[1/2, 4/5]']
    """
    read, names = read_models(models, labels, read_model)
    space = read[0].space
    if events is None:
        row_names = list(map(text_of, names_of(space)))
        intervals = [_outcome_bounds(model) for model in read]
    else:
        named = read_named_events(space, events)
        row_names = [name for name, _ in named]
        intervals = [_event_bounds(model, [event for _, event in named]) for model in read]
    if not row_names:
        raise InputError("There are no events to draw; give at least one.")

    rows = len(row_names)
    count = rows * len(read)
    ax = style.read_axes(ax, 6.0, min(0.9 + 0.3 * count, 9))
    thickness = 0.8 / len(read)  # the models share each row
    furthest = 0.0
    for series, bounds in enumerate(intervals):
        lower, upper = np.array(bounds, dtype=float).T
        middles = np.arange(rows) + (series - (len(read) - 1) / 2) * thickness
        boxes = _rectangles(lower, upper, middles - 0.4 * thickness, middles + 0.4 * thickness)
        ax.add_collection(PolyCollection(boxes, linewidth=1.2 if count < 100 else 0.3, **style.area(series)))
        furthest = max(furthest, upper.max())
        if count <= MOST_ANNOTATED:
            for interval, x, y in zip(bounds, upper, middles, strict=True):
                _write_interval(ax, interval, (x, y))

    note = style.name_ticks(ax.yaxis, range(rows), row_names, MOST_NAMES, 32)
    right = 1.25 * furthest if 0 < furthest <= 0.3 else 1.0  # small probabilities get a larger scale
    ax.set(xlim=(-0.01 * right, 1.01 * right), ylim=(rows - 0.45, -0.55))
    style.frame(ax, "probability", note)
    style.legend(ax, _legend_entries(names), "lower center", at=(0.5, 1.0), columns=min(len(names), 3))
    return ax


def _event_bounds(model: Model, events: Sequence[Event]) -> list[Interval]:
    return [model.bounds(event) for event in track(events, "Bounds")]


def _outcome_bounds(model: Model) -> list[Interval]:
    if isinstance(model, PolytopeModel):  # a polytope finds them all at once
        lowers, uppers = members_of(model).outcome_bounds()
        return [Interval((Rational(lower), Rational(upper))) for lower, upper in zip(lowers, uppers, strict=True)]
    return _event_bounds(model, [Event(model.space, {outcome}) for outcome in model.space])


def _rectangles(left: Floats, right: Floats, top: Floats, bottom: Floats) -> list[Floats]:
    """The corners of each rectangle, of shape (4, 2)."""
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    return list(corners.transpose(2, 0, 1))


def _write_interval(ax: Axes, interval: Interval, place: tuple[float, float]) -> None:
    text = repr(interval) if interval.width else repr(interval.lower)
    if len(text) > LONGEST_INTERVAL:
        text = f"≈[{interval.lower:.3g}, {interval.upper:.3g}]"
    ax.annotate(text, place, (4, 0), textcoords="offset points", va="center", annotation_clip=False, **style.font(9.5))


def _legend_entries(names: Sequence[str | None]) -> list[style.LegendEntry]:
    return [(Patch(**style.area(series)), name) for series, name in enumerate(names) if name is not None]


def steps(*models: Opinions, labels: Names | None = None, ax: Axes | None = None) -> Axes:
    """Draw the bounds on the distribution function, with the outcomes in the order of the space.

    At each outcome, they are the lower and upper probability of that outcome or an earlier one.

    Parameters
    ----------
    *models : Model
        One or more on the same space: one by one, in a list, or in a dict whose keys name them.
    labels : str or list, optional
        A name in the legend for each. None among them leaves one out.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default it makes a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    InputError
        If the models are on different spaces.
    SureLossError
        If a model is inconsistent.

    See Also
    --------
    bars : Bounds on each outcome.
    models.pbox : The model that such bounds define.

    Examples
    --------
    >>> ax = plotting.steps(CredalSet.from_statements(Space([1, 2, 3]), [P({1}).between(0.2, 0.5)]))
    >>> ax.lines[0].get_ydata().tolist()
    [0.0, 0.2, 0.2, 1.0, 1.0]
    """
    read, names = read_models(models, labels, read_model)
    space = read[0].space
    ax = style.read_axes(ax, 5.5, 3.2)
    is_numeric = all(isinstance(x, Real) for x in space) and all(a < b for a, b in pairwise(space))
    jumps = np.array(space.outcomes, dtype=float) if is_numeric else np.arange(len(space), dtype=float)
    margin = 0.08 * np.ptp(jumps) or 1
    places = np.array([jumps[0] - margin, *jumps, jumps[-1] + margin])
    for series, model in enumerate(read):
        lower, upper = np.array([(0, 0), *_cumulative_bounds(model), (1, 1)], dtype=float).T
        ax.fill_between(places, lower, upper, step="post", linewidth=0, **style.area(series))
        for heights in (lower, upper):
            ax.step(places, heights, where="post", color=style.nth(style.COLOURS, series), linewidth=1.4)
    # Numbers that lie close together are better served by matplotlib's own ticks.
    has_names = not is_numeric or np.diff(jumps).min(initial=np.inf) > margin
    note = _name_outcomes(ax, space, jumps) if has_names else ""
    ax.set(xlim=(places[0], places[-1]), ylim=(-0.02, 1.02))
    style.frame(ax, f"outcome ({note})" if note else "outcome", "cumulative probability")
    style.legend(ax, _legend_entries(names), "upper left", at=(1.0, 1.0))
    return ax


def _cumulative_bounds(model: Model) -> list[Interval]:
    """The bounds on the first outcome, on the first two, and so on."""
    lengths = range(1, len(model.space) + 1)
    return [model.bounds(event_from_mask(model.space, (1 << length) - 1)) for length in track(lengths, "Bounds")]


def _name_outcomes(ax: Axes, space: Outcomes, places: Floats) -> str:
    names = list(map(text_of, names_of(space)))
    note = style.name_ticks(ax.xaxis, places.tolist(), names, MOST_TICKS, 24)
    ticks = ax.get_xticklabels()
    if len(ticks) * max(map(len, names)) > 55:  # side by side they would collide
        for tick in ticks:
            tick.set(rotation=35, ha="right")
    return note
