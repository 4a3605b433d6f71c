"""Sliders for the bounds of a model, which redraw its credal set and its verdict."""

import io
from typing import Any

from matplotlib.figure import Figure

from imprecise.arithmetic import Rational
from imprecise.assessments import LowerPrevision
from imprecise.core import Space
from imprecise.display import Report, Sentence
from imprecise.errors import ImpreciseError, InputError, TooLargeError
from imprecise.plotting import style
from imprecise.plotting.quick import plot
from imprecise.plotting.simplex import Simplex
from imprecise.spaces import P, Statement, with_bounds

MOST_SLIDERS = 40


def _stops(statement: Statement, steps: int) -> list[Rational]:
    outcomes = statement.gamble.space if statement.given is None else statement.given
    values = [statement.gamble[outcome] for outcome in outcomes]
    grid = {min(values) + (max(values) - min(values)) * Rational(step, steps) for step in range(steps + 1)}
    return sorted(grid | {bound for bound in (statement.lower, statement.upper) if bound is not None})


def _picture(model: LowerPrevision) -> bytes:
    figure = Figure(figsize=(4.4, 3.8), layout="constrained")
    ax = figure.add_subplot()
    if model.avoids_partial_loss():
        plot(model, ax=ax)
    elif 2 <= len(model.space) <= 4:
        Simplex(model.space, ax).constraints(model)
        style.caption(ax, "These bounds clash")
    else:
        ax.set_axis_off()
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=150)
    return image.getvalue()


def explore(model: Any, steps: int = 20) -> Any:
    """A widget with a slider for each statement of a model, or for each outcome of a space.

    The sliders stop at exact fractions. The widget's `model` is the current `LowerPrevision`,
    and `sliders` are its controls. This needs ipywidgets.

    >>> view = plotting.explore(Space(["a", "b", "c"]))
    >>> view.sliders[0].index = (5, 10)
    >>> view.model.bounds("a")
    [1/4, 1/2]
    """
    try:
        import ipywidgets
    except ImportError:
        raise ImpreciseError("The interactive view needs ipywidgets; install it with: pip install ipywidgets") from None
    if not isinstance(steps, int) or not 1 <= steps <= 1000:
        raise InputError(f"steps is {steps!r}; it must be a whole number from 1 to 1000.")
    is_space = isinstance(model, Space)
    start = LowerPrevision(model, [P({x}).between(0, 1) for x in model]) if is_space else LowerPrevision.of(model)
    if len(start.statements) > MOST_SLIDERS:
        raise TooLargeError(f"The model has {len(start.statements):,} statements; the view takes {MOST_SLIDERS}.")
    sliders, captions = [], [ipywidgets.HTML() for _ in start.statements]
    for statement in start.statements:
        bounds = tuple(bound for bound in (statement.lower, statement.upper) if bound is not None)
        kind = ipywidgets.SelectionRangeSlider if len(bounds) == 2 else ipywidgets.SelectionSlider
        options = [(str(stop), stop) for stop in _stops(statement, steps)]
        value = bounds if len(bounds) == 2 else bounds[0]
        sliders.append(kind(options=options, value=value, readout=False, continuous_update=False))
    image, verdict = (
        ipywidgets.Image(format="png", layout={"width": "26em", "object_fit": "contain"}),
        ipywidgets.HTML(),
    )
    controls = ipywidgets.VBox([part for pair in zip(captions, sliders, strict=True) for part in pair])
    view = ipywidgets.VBox([ipywidgets.HBox([controls, image]), verdict])
    verdict.add_class("jp-RenderedHTMLCommon")  # JupyterLab's own style for tables

    def moved(statement: Statement, value: Any) -> Statement:
        if isinstance(value, tuple):
            return with_bounds(statement, min(value), max(value))
        return with_bounds(statement, value, None) if statement.upper is None else with_bounds(statement, None, value)

    def redraw(change: Any = None) -> None:
        view.model = LowerPrevision(start.space, list(map(moved, start.statements, (s.value for s in sliders))))
        for caption, statement in zip(captions, view.model.statements, strict=True):
            caption.value = Report(Sentence(statement))._repr_html_()
        image.value, verdict.value = _picture(view.model), view.model.is_coherent()._repr_html_()

    for slider in sliders:
        slider.observe(redraw, "value")
    view.sliders = sliders
    redraw()
    return view
