"""Figures, drawn on ordinary matplotlib axes."""

from imprecise.plotting.charts import bars, steps
from imprecise.plotting.quick import plot
from imprecise.plotting.simplex import Simplex
from imprecise.plotting.style import caption, panels, save_figure
from imprecise.plotting.tikz import to_tikz
from imprecise.plotting.widgets import explore

__all__ = ["Simplex", "bars", "caption", "explore", "panels", "plot", "save_figure", "steps", "to_tikz"]
