"""Sliders for the bounds of a model, which redraw its credal set and its verdict."""

import io
from collections.abc import Callable, Sequence
from typing import Protocol

from matplotlib.figure import Figure

from imprecise.arithmetic import Rational
from imprecise.assessments import LowerPrevision
from imprecise.core import PolytopeModel, Space
from imprecise.display import Report, Sentence, html_of
from imprecise.errors import ImpreciseError, InputError, TooLargeError
from imprecise.plotting import style
from imprecise.plotting.quick import plot
from imprecise.plotting.simplex import Simplex
from imprecise.spaces import P, Statement, with_bounds

MOST_SLIDERS = 40


class Slider(Protocol):
    """A selection slider of ipywidgets, which declares no types. It has two handles if its statement has two bounds."""

    value: Rational | tuple[Rational, Rational]
    index: int | tuple[int, int]

    def observe(self, handler: Callable[[object], None], names: str) -> None: ...


class Explorer(Protocol):
    """What `explore` adds to a box of ipywidgets."""

    model: LowerPrevision
    sliders: Sequence[Slider]


def _bounds(statement: Statement) -> tuple[Rational, ...]:
    return tuple(bound for bound in (statement.lower, statement.upper) if bound is not None)


def _stops(statement: Statement, steps: int) -> list[Rational]:
    """Even steps over the gamble's range, and the statement's own bounds."""
    outcomes = statement.gamble.space if statement.given is None else statement.given
    payoffs = [statement.gamble[outcome] for outcome in outcomes]
    low, high = min(payoffs), max(payoffs)
    grid = {low + (high - low) * Rational(step, steps) for step in range(steps + 1)}
    return sorted(grid.union(_bounds(statement)))


def _slider(statement: Statement, steps: int) -> Slider:
    import ipywidgets

    bounds = _bounds(statement)
    options = [(str(stop), stop) for stop in _stops(statement, steps)]
    if len(bounds) == 2:
        return ipywidgets.SelectionRangeSlider(options=options, value=bounds, readout=False, continuous_update=False)
    return ipywidgets.SelectionSlider(options=options, value=bounds[0], readout=False, continuous_update=False)


def _moved(statement: Statement, slider: Slider) -> Statement:
    """The statement with the bounds at which its slider stands."""
    value = slider.value
    if isinstance(value, tuple):
        return with_bounds(statement, min(value), max(value))
    if statement.upper is None:
        return with_bounds(statement, value, None)
    return with_bounds(statement, None, value)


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


def explore(model: PolytopeModel | Space, steps: int = 20) -> Explorer:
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
    if isinstance(model, Space):
        start = LowerPrevision(model, [P({outcome}).between(0, 1) for outcome in model])
    else:
        start = LowerPrevision.of(model)
    if len(start.statements) > MOST_SLIDERS:
        raise TooLargeError(f"The model has {len(start.statements):,} statements; the view takes {MOST_SLIDERS}.")

    sliders = [_slider(statement, steps) for statement in start.statements]
    captions = [ipywidgets.HTML() for _ in start.statements]
    controls = []
    for caption, slider in zip(captions, sliders, strict=True):
        controls += [caption, slider]
    image = ipywidgets.Image(format="png", layout={"width": "26em", "object_fit": "contain"})
    verdict = ipywidgets.HTML()
    verdict.add_class("jp-RenderedHTMLCommon")  # JupyterLab's own style for tables
    view: Explorer = ipywidgets.VBox([ipywidgets.HBox([ipywidgets.VBox(controls), image]), verdict])

    def redraw(change: object = None) -> None:
        statements = [_moved(statement, slider) for statement, slider in zip(start.statements, sliders, strict=True)]
        view.model = LowerPrevision(start.space, statements)
        for caption, statement in zip(captions, view.model.statements, strict=True):
            caption.value = html_of(Report(Sentence(statement)))
        image.value = _picture(view.model)
        verdict.value = html_of(view.model.is_coherent())

    for slider in sliders:
        slider.observe(redraw, "value")
    view.sliders = sliders
    redraw()
    return view
