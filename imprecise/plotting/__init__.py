"""Figures, drawn on ordinary matplotlib axes."""

from imprecise.plotting.charts import bars, steps
from imprecise.plotting.quick import plot
from imprecise.plotting.simplex import Simplex
from imprecise.plotting.style import caption, panels, save_figure

__all__ = ["Simplex", "bars", "caption", "panels", "plot", "save_figure", "steps"]
