"""Published results and figures, recomputed through the public interface.

Each module has `RESULTS`, `FIGURES` and the `MISPRINTS` found in its source.
"""

from __future__ import annotations

from pathlib import Path

from imprecise import plotting
from imprecise.textbook import (
    classics,
    coletti,
    decadt,
    logic,
    measures,
    observables,
    quaeghebeur,
    sequential,
    shafer,
    stewart,
    theorems,
)
from imprecise.textbook.results import Result, Verification, verify

__all__ = ["RESULTS", "Result", "Verification", "draw_figures", "verify"]

PUBLICATIONS = (
    quaeghebeur,
    stewart,
    shafer,
    coletti,
    classics,
    logic,
    theorems,
    observables,
    sequential,
    measures,
    decadt,
)
RESULTS = [result for module in PUBLICATIONS for result in module.RESULTS]
FIGURES = {name: draw for module in PUBLICATIONS for name, draw in module.FIGURES.items()}


def draw_figures(folder: str | Path, only: str = "") -> list[Path]:
    """Draw the figures that go with the publications into a folder, as SVG, PDF and PNG.

    Parameters
    ----------
    folder : str or Path
        It is made if it does not exist. Files of the same names are replaced.
    only : str, optional
        Just the figures whose names start with this, such as `"stewart"`. By default all are drawn.

    Returns
    -------
    list of Path
        The files that were written, three for each figure.

    See Also
    --------
    verify : Recomputes the publications' numbers.

    Examples
    --------
    >>> [path.name for path in textbook.draw_figures("figures", only="quaeghebeur-g")]
    ['quaeghebeur-g.svg', 'quaeghebeur-g.pdf', 'quaeghebeur-g.png']
    """
    Path(folder).mkdir(parents=True, exist_ok=True)
    written = []
    for name, draw in FIGURES.items():
        if name.startswith(only):
            paths = [Path(folder, f"{name}.{suffix}") for suffix in ("svg", "pdf", "png")]
            plotting.save_figure(draw(), *paths, close=True)
            written += paths
    return written


def __dir__() -> list[str]:
    return __all__
