"""Pictures for any number of outcomes: interval bars, and bounds on the distribution function."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from imprecise.arithmetic import Rational
from imprecise.core import Interval, Model, PolytopeModel, members_of, read_model
from imprecise.credal import read_opinions
from imprecise.display import markup
from imprecise.errors import InputError
from imprecise.plotting import style
from imprecise.spaces import describe, event_from_mask, read_list
from imprecise.support import track

MOST_NAMES = 40  # on an axis


def read_models(models: Sequence[Any], labels: Any, also: tuple[type, ...] = ()) -> tuple[list[Any], list[str | None]]:
    """Models on one space, and their names in the legend; several always get names."""
    if len(models) == 1 and isinstance(models[0], Mapping) and labels is None:
        labels = list(models[0])
    by_name = read_opinions(
        models, lambda item, name: cast(Model, item) if isinstance(item, also) else read_model(item, name), "Model"
    )
    for name, model in by_name.items():
        if isinstance(model, PolytopeModel):
            members_of(model, name)
    if labels is None:
        labels = [None] if len(by_name) == 1 else list(by_name)
    labels = [labels] if isinstance(labels, str) else read_list(labels, "labels", ordered=True)
    if len(labels) != len(by_name):
        raise InputError(f"Got {len(labels)} labels for {markup.count(len(by_name), 'model')}; give one for each.")
    return list(by_name.values()), [None if label is None else markup.label(label) for label in labels]


def name_events(model: PolytopeModel, events: Any) -> list[tuple[str, Any]]:
    if isinstance(events, Mapping):
        return [(markup.label(name), model.space.event(event)) for name, event in events.items()]
    return [(describe(event).text, event) for event in map(model.space.event, read_list(events, "events"))]


def _entries(names: Sequence[str | None]) -> list[tuple[Patch, str]]:
    return [(Patch(**style.area(series)), name) for series, name in enumerate(names) if name is not None]


def bars(*models: Any, events: Any = None, labels: Any = None, ax: Axes | None = None) -> Axes:
    """Draw each outcome's lower and upper probability as a bar, or those of a list or dict of `events`.

    >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), [P("a").between(0.2, 0.5)])
    >>> [text.get_text() for text in plotting.bars(M, events=["a", {"b", "c"}]).texts]
    ['[1/5, 1/2]', '[1/2, 4/5]']
    """
    read, names = read_models(models, labels)
    rows = [(markup.label(x), None) for x in read[0].space] if events is None else name_events(read[0], events)
    if not rows:
        raise InputError("There are no events to draw; give at least one.")
    count = len(rows) * len(read)
    ax = style.read_axes(ax, 6.0, min(0.9 + 0.3 * count, 9))
    thickness, furthest = 0.8 / len(read), 0.0
    for series, model in enumerate(read):
        if events is None:
            bounds = [Interval(map(Rational, ends)) for ends in zip(*members_of(model).outcome_bounds(), strict=True)]
        else:
            bounds = [model.bounds(event) for _, event in track(rows, "Bounds")]
        lower, upper = np.array(bounds, dtype=float).T
        middles = np.arange(len(rows)) + (series - (len(read) - 1) / 2) * thickness
        top, bottom = middles - 0.4 * thickness, middles + 0.4 * thickness
        boxes = np.array([[lower, top], [upper, top], [upper, bottom], [lower, bottom]]).transpose(2, 0, 1)
        ax.add_collection(PolyCollection(list(boxes), linewidth=1.2 if count < 100 else 0.3, **style.area(series)))
        furthest = max(furthest, upper.max())
        for interval, x, y in zip(bounds, upper, middles, strict=True) if count <= 30 else []:
            exact = repr(interval[0] if not interval.width else interval)
            text = exact if len(exact) <= 26 else f"≈[{interval.lower:.3g}, {interval.upper:.3g}]"
            look = {**style.TEXT, "fontsize": 9.5}
            ax.annotate(text, (x, y), (4, 0), textcoords="offset points", va="center", annotation_clip=False, **look)
    step = -(-len(rows) // MOST_NAMES)
    ax.set_yticks(range(0, len(rows), step), [style.wrapped(name, 32) for name, _ in rows[::step]], **style.TEXT)
    right = 1.0 if furthest > 0.3 or not furthest else 1.25 * furthest
    ax.set(xlim=(-0.01 * right, 1.01 * right), ylim=(len(rows) - 0.45, -0.55))
    style.frame(ax, "probability")
    style.legend(ax, _entries(names), loc="lower center", bbox_to_anchor=(0.5, 1.0), ncols=min(len(names), 3))
    return ax


def steps(*models: Any, labels: Any = None, ax: Axes | None = None) -> Axes:
    """Draw the bounds on the distribution function, with the outcomes in the order of the space.

    >>> ax = plotting.steps(CredalSet.from_statements(Space([1, 2, 3]), [P({1}).between(0.2, 0.5)]))
    >>> ax.lines[0].get_ydata().tolist()
    [0.0, 0.2, 0.2, 1.0, 1.0]
    """
    read, names = read_models(models, labels)
    ax, space = style.read_axes(ax, 5.5, 3.2), read[0].space
    places = np.arange(len(space), dtype=float)
    is_numeric = all(isinstance(x, Real) for x in space) and all(a < b for a, b in pairwise(space))
    if is_numeric:
        places = np.array(space.outcomes, dtype=float)
    margin = 0.08 * np.ptp(places) or 1
    places = np.array([places[0] - margin, *places, places[-1] + margin])
    for series, model in enumerate(read):
        bounds = [model.bounds(event_from_mask(space, (2 << k) - 1)) for k in track(range(len(space)), "Bounds")]
        lower, upper = np.array([(0, 0), *bounds, (1, 1)], dtype=float).T
        ax.fill_between(places, lower, upper, step="post", linewidth=0, **style.area(series))
        for heights in (lower, upper):
            ax.step(places, heights, where="post", color=style.nth(style.COLOURS, series), linewidth=1.4)
    if not is_numeric or np.diff(places[1:-1]).min(initial=np.inf) > margin:
        step = -(-len(space) // 12)
        ticks = [style.wrapped(markup.label(x), 24) for x in space.outcomes[::step]]
        slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if len(ticks) * max(map(len, ticks)) > 55 else {}
        ax.set_xticks(places[1:-1:step], ticks, **slant, **style.TEXT)
    ax.set(xlim=(places[0], places[-1]), ylim=(-0.02, 1.02))
    style.frame(ax, "outcome", "cumulative probability")
    style.legend(ax, _entries(names))
    return ax
