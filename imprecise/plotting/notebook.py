"""How a picture shows when it is the last thing in a notebook's cell."""

from functools import partial

import matplotlib
from matplotlib import pyplot
from matplotlib.axes import Axes


def show(ax: Axes) -> None:
    """The figure once, and no text. Closed, it can still be drawn on, and the inline backend does not repeat it."""
    from IPython.display import display

    figure = ax.figure.figure  # the whole figure, even if the axes are in a subfigure
    display(figure)
    if "inline" in matplotlib.get_backend():
        pyplot.close(figure)


def shows_as_its_figure(ax: Axes) -> Axes:
    """Make the axes show in a notebook as their figure, in place of "<Axes: >"."""
    ax._ipython_display_ = partial(show, ax)  # type: ignore[attr-defined]
    return ax
