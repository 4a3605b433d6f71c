"""A Markov chain through time: bands of bounds, and the credal set of each step in one simplex."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, cast

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from imprecise.chains import Trajectory
from imprecise.display import markup, text_of
from imprecise.errors import InputError
from imprecise.inputs import read_list
from imprecise.plotting import style
from imprecise.plotting.simplex import Simplex
from imprecise.spaces import Event, Gamble, GambleLike, name_of, read_subject
from imprecise.spaces.statements import describe

MOST_BANDS = len(style.COLOURS)  # that are drawn unasked
MOST_SETS = 40  # in one simplex
NAMED_SETS = 6  # in its legend
MOST_DOTS = 30  # steps that get a marker each

Subjects = GambleLike | Iterable[GambleLike] | Mapping[Any, GambleLike]


def _read_subjects(steps: Trajectory, subjects: Subjects | None) -> list[tuple[str, Event | Gamble]]:
    space = steps.space
    if subjects is None:
        if len(space) > MOST_BANDS:
            raise InputError(f"A band for each of {len(space)} states is too many; choose some with events=[...].")
        return [(text_of(name_of(space, state)), Event(space, {state})) for state in space]
    if isinstance(subjects, Mapping):
        return [(markup.label(name), read_subject(space, cast(GambleLike, each))) for name, each in subjects.items()]
    listed = [subjects] if isinstance(subjects, str | set | Event | Gamble) else read_list(subjects, "events")
    read = [read_subject(space, {x} if isinstance(x, int) and x in space else x) for x in listed]
    return [(describe(subject).text, subject) for subject in read]


def bands(steps: Trajectory, events: Subjects | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the lower and upper probability of each state against time, or the bounds of some events or gambles.

    Parameters
    ----------
    steps : Trajectory
        From `MarkovChain.trajectory`.
    events : list or dict, optional
        Events or gambles; the keys of a dict name them in the legend. One event may stand alone.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default it makes a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    InputError
        If `events` is empty, or is left out on more than seven states.

    See Also
    --------
    Trajectory.bounds : The numbers that are drawn.

    Examples
    --------
    >>> chain = MarkovChain(Space(["up", "down"]), [["80-90%", "10-20%"], [0.5, 0.5]])
    >>> plotting.bands(chain.trajectory(2, start="up"), {"profit": [100, -50]}).lines[0].get_ydata().tolist()
    [100.0, 70.0, 61.0]
    """
    if not isinstance(steps, Trajectory):
        raise InputError(f"Bands are drawn from chain.trajectory(steps, start=...), not from a {type(steps).__name__}.")
    subjects = _read_subjects(steps, events)
    if not subjects:
        raise InputError("There are no events to draw; give at least one.")
    bounds = [np.array(steps.bounds(subject), dtype=float).T for _, subject in subjects]
    ax, times = style.read_axes(ax, 6.4, 3.4), np.arange(len(steps))
    for series, (lower, upper) in enumerate(bounds):
        ax.fill_between(times, lower, upper, linewidth=0, **style.area(series))
        marker = style.nth(style.MARKERS, series) if len(steps) <= MOST_DOTS else ""
        for heights in (lower, upper):
            ax.plot(times, heights, color=style.nth(style.COLOURS, series), linewidth=1.3, marker=marker, markersize=3)
    are_events = all(isinstance(subject, Event) for _, subject in subjects)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.margins(x=0.01)
    style.frame(ax, "step", "probability" if are_events else "expectation")
    entries: list[style.LegendEntry] = [(Patch(**style.area(k)), name) for k, (name, _) in enumerate(subjects)]
    style.legend(ax, entries, "upper left", at=(1.0, 1.0))
    return ax


def draw_steps(canvas: Simplex, steps: Trajectory) -> None:
    """Each step's credal set, from light to dark."""
    named = set(np.linspace(0, len(steps) - 1, NAMED_SETS).round().astype(int).tolist())
    shades = colormaps["viridis"](np.linspace(0.85, 0, len(steps)))
    for step, (model, shade) in enumerate(zip(steps, shades, strict=True)):
        label = f"step {step}" if step in named else None
        canvas.add(
            model, label, coordinates=False, color=to_hex(shade), alpha=min(0.2, 1 / len(steps)), hatch="", marker="o"
        )
