"""Figures, drawn on ordinary matplotlib axes."""

from imprecise.plotting import style
from imprecise.plotting.charts import bars, steps
from imprecise.plotting.cones import cone
from imprecise.plotting.quick import plot
from imprecise.plotting.saving import save_figure
from imprecise.plotting.simplex import Simplex
from imprecise.plotting.style import caption, panels
from imprecise.plotting.tikz import to_tikz
from imprecise.plotting.time import bands
from imprecise.plotting.widgets import explore

__all__ = [
    "Simplex",
    "bands",
    "bars",
    "caption",
    "cone",
    "explore",
    "panels",
    "plot",
    "save_figure",
    "steps",
    "style",
    "to_tikz",
]


def __dir__() -> list[str]:
    return __all__
