"""Sliders for the bounds of a model, which redraw its credal set and its verdict."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol, cast

from matplotlib.figure import Figure

from imprecise.arithmetic import Rational
from imprecise.assessments import LowerPrevision
from imprecise.core import PolytopeModel, Space
from imprecise.display import Report, Sentence, html_of
from imprecise.errors import ImpreciseError, InputError, TooLargeError
from imprecise.plotting import style
from imprecise.plotting.quick import plot
from imprecise.plotting.simplex import Simplex
from imprecise.spaces.statements import P, Statement, with_bounds

MOST_SLIDERS = 40
STILL, CONTROLS = "imprecise-still", "imprecise-controls"  # classes in HTML

# The two handles of a range stand on either side of their values, so that each can be grabbed when they meet.
STYLE = f"""<style>
.jp-OutputArea:has(.{CONTROLS}) .{STILL}, .output:has(.{CONTROLS}) .{STILL} {{ display: none }}
.{CONTROLS} .noUi-base:has(.noUi-handle-upper) .noUi-handle-lower {{ transform: translateX(-50%) }}
.{CONTROLS} .noUi-handle-upper {{ transform: translateX(50%) }}
.{CONTROLS} .widget-html-content {{ line-height: 1.4 }}
</style>"""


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
    layout = {"width": "auto", "margin": "0 1.2em 0.6em"}
    options = [(str(stop), stop) for stop in _stops(statement, steps)]
    if len(bounds) == 2:
        return ipywidgets.SelectionRangeSlider(options=options, value=bounds, readout=False, layout=layout)
    return ipywidgets.SelectionSlider(options=options, value=bounds[0], readout=False, layout=layout)


def _moved(statement: Statement, slider: Slider) -> Statement:
    """The statement with the bounds at which its slider stands."""
    value = slider.value
    if isinstance(value, tuple):
        return with_bounds(statement, min(value), max(value))
    if statement.upper is None:
        return with_bounds(statement, value, None)
    return with_bounds(statement, None, value)


def picture_of(model: LowerPrevision) -> Figure:
    figure = Figure(figsize=(5.0, 4.2), layout="constrained")
    ax = figure.add_subplot()
    if model.avoids_partial_loss():
        plot(model, ax=ax)
    elif 2 <= len(model.space) <= 4:
        Simplex(model.space, ax).constraints(model)
        style.caption(ax, "These bounds clash")
    else:
        ax.set_axis_off()
    return figure


def _image(model: LowerPrevision, form: str) -> bytes:
    image = io.BytesIO()
    picture_of(model).savefig(image, format=form, dpi=110, metadata={"Date": None} if form == "svg" else None)
    return image.getvalue()


def _show(view: Any) -> None:
    """A still picture, which is all that a notebook has until it is run, and the widget, which hides that picture."""
    from IPython.display import display

    still = base64.b64encode(_image(view.model, "png")).decode()
    html = (
        f'<img class="{STILL}" alt="The credal set; run this cell for its sliders" src="data:image/png;base64,{still}">'
    )
    display({"text/html": html}, raw=True)
    display({**view._repr_mimebundle_(), "text/plain": "Run this cell to get the sliders."}, raw=True)


def explore(model: PolytopeModel | Space, steps: int = 20) -> Explorer:
    """A widget for a notebook, with a slider for each statement of a model, or for each outcome of a space.

    The sliders stop at exact fractions. Moving one redraws the credal set, and says whether the bounds are coherent.
    This needs ipywidgets.

    Parameters
    ----------
    model : PolytopeModel or Space
        The bounds to start from. On a space, each outcome starts between 0 and 1.
    steps : int, default 20
        The number of equal steps over each gamble's range, from 1 to 1000. The stated bounds are stops too.

    Returns
    -------
    ipywidgets.VBox
        Its `model` is the current `LowerPrevision`, and `sliders` are its controls.

    Raises
    ------
    ImpreciseError
        If ipywidgets is not installed.
    TooLargeError
        If there would be more than 40 sliders.

    See Also
    --------
    plot : A still picture.

    Examples
    --------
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
    rows = [row for pair in zip(captions, sliders, strict=True) for row in pair]
    controls = ipywidgets.VBox([*rows, ipywidgets.HTML(STYLE)], layout={"flex": "1 1 16em", "max_width": "32em"})
    controls.add_class(CONTROLS)
    room = {"flex": "2 1 22em", "width": "22em", "min_width": "0", "max_height": "65vh", "object_fit": "contain"}
    image = ipywidgets.Image(format="svg+xml", layout=room)
    verdict = ipywidgets.HTML(layout={"overflow": "auto"})
    verdict.add_class("jp-RenderedHTMLCommon")  # JupyterLab's own style for tables
    side_by_side = ipywidgets.HBox([controls, image], layout={"flex_flow": "row wrap", "align_items": "flex-start"})
    view = ipywidgets.VBox([side_by_side, verdict])
    view._ipython_display_ = partial(_show, view)

    def redraw(change: object = None) -> None:
        statements = [_moved(statement, slider) for statement, slider in zip(start.statements, sliders, strict=True)]
        view.model = LowerPrevision(start.space, statements)
        for caption, statement in zip(captions, view.model.statements, strict=True):
            caption.value = html_of(Report(Sentence(statement)))
        verdict.value = html_of(view.model.is_coherent())
        image.value = _image(view.model, "svg")

    for slider in sliders:
        slider.observe(redraw, "value")
    view.sliders = sliders
    redraw()
    return cast(Explorer, view)
