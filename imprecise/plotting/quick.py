"""One call for the usual picture."""

from typing import Any

from matplotlib.axes import Axes

from imprecise.core import Model, Space
from imprecise.credal import CredalSet
from imprecise.errors import InputError
from imprecise.learning import JeffreyImage, RadicalPmf
from imprecise.plotting.charts import bars, name_events, read_models, steps
from imprecise.plotting.scene import VIEW
from imprecise.plotting.simplex import MOST_LABELS, Simplex
from imprecise.spaces import read_partition


def plot(
    *models: Any,
    labels: Any = None,
    ax: Axes | None = None,
    events: Any = None,
    grid: int | None = None,
    constraints: bool = False,
    view: tuple[float, float] = VIEW,
) -> Axes:
    """Draw models in one picture, and return its `Axes`.

    Two to four outcomes give a simplex, and more give interval bars; p-boxes give their steps.
    `events`, a list or dict of disjoint ones, become the corners of a simplex, with one more for any rest.
    `grid` is a number of divisions, `constraints` draws the statements, and `view` turns a tetrahedron.

    >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), [P("a").between(0.2, 0.5), P("b") >= P("c")])
    >>> ax = plot(M, M.condition({"a", "b"}), labels=["before", "after"], grid=5)
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['before', 'after']
    """
    read, names = read_models(models, labels, also=(JeffreyImage, RadicalPmf))
    if events is not None:
        named = name_events(read[0], events)
        if not (rest := ~read[0].space.event(set()).union(*(event for _, event in named))).is_empty:
            named.append(("otherwise", rest))
        cells = read_partition(read[0].space, [event for _, event in named])
        corner = {outcome: name for (name, _), cell in zip(named, cells, strict=True) for outcome in cell}
        read = [CredalSet.of(model).map(corner, Space([name for name, _ in named])) for model in read]
    space = read[0].space
    if all(getattr(model, "name", None) == "pbox" for model in read) and not (grid or constraints):
        return steps(*read, labels=names, ax=ax)
    if not 2 <= len(space) <= 4:
        if grid or constraints:
            raise InputError(f"A grid and constraints need a simplex; choose up to four events= of the {len(space)}.")
        return bars(*read, labels=names, ax=ax)
    canvas = Simplex(space, ax, view)
    if grid:
        canvas.grid(4 if grid is True else grid)
    counts = [len(CredalSet.of(model).vertices) for model in read if isinstance(model, Model)]
    crowded = (len(read) > 1 and sum(counts) > MOST_LABELS) or (grid and len(space) == 2)
    for model, name in zip(read, names, strict=True):
        canvas.add(model, name, coordinates=False if crowded else None)
        if constraints and isinstance(model, Model):
            canvas.constraints(model)
    return canvas.ax
