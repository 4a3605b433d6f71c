"""Writing a figure to files, reproducibly."""

from __future__ import annotations

from pathlib import Path
from typing import cast

import matplotlib
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imprecise.errors import InputError
from imprecise.plotting.simplex import Simplex

# For each format, the metadata that leaves out the date.
_UNDATED: dict[str, dict[str, None]] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}


def save_figure(ax: Axes | Simplex | Figure, *paths: str | Path, close: bool = False) -> None:
    """Write the figure that holds an `Axes` as SVG, PDF or PNG, with the same bytes on each run.

    Other versions of matplotlib or Pillow may write other bytes.

    Parameters
    ----------
    ax : matplotlib.axes.Axes, Simplex or matplotlib.figure.Figure
        The whole figure is written, with all its panels.
    *paths : str or Path
        The files to write. Each ends in `.svg`, `.pdf` or `.png`.
    close : bool, default False
        Whether to close the figure afterwards, which frees its memory.

    Raises
    ------
    InputError
        If a path has another suffix.

    See Also
    --------
    to_tikz : A simplex as code for LaTeX.

    Examples
    --------
    >>> plotting.save_figure(plot(CredalSet.vacuous(Space(["a", "b"]))), "simplex.pdf", "simplex.svg")
    """
    if not paths:
        raise InputError("Name a file to write, such as 'figure.pdf'.")
    drawn_on = ax.ax if isinstance(ax, Simplex) else ax
    figure = cast(Figure, drawn_on.figure)
    for path in map(Path, paths):
        suffix = path.suffix.lower()
        if suffix not in _UNDATED:
            raise InputError(f"Cannot tell the format of {path.name!r}; end it in .svg, .pdf or .png.")
        # Without a fixed salt, the ids in an SVG file are random.
        with matplotlib.rc_context({"svg.hashsalt": "imprecise", "pdf.fonttype": 42}):
            figure.savefig(path, metadata=_UNDATED[suffix], dpi=200, bbox_inches="tight")
        figure.set_layout_engine("none")  # the layout is settled, and would drift if worked out again
    if close:
        pyplot.close(figure)
