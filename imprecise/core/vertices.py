"""The extreme points of a credal set, as a sequence that builds its pmfs on demand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from imprecise.arithmetic import Expression, symbolic
from imprecise.display import MOST_ROWS, Block, Reported, Sentence, Table, markup
from imprecise.geometry.polytopes import sorted_vertices
from imprecise.spaces import names_of

if TYPE_CHECKING:
    from imprecise.core.pmf import Pmf
    from imprecise.core.polytope_model import PolytopeModel


class Vertices(Reported, Sequence["Pmf"]):
    """Extreme points, each once and sorted. They equal a tuple or list of the same pmfs.

    >>> vertices = CredalSet.from_statements(Space(["be", "jp"]), [P("jp") >= 0.8]).vertices
    >>> vertices, len(vertices), vertices.to_sympy()
    (((0, 1), (1/5, 4/5)), 2, Matrix([
    [  0,   1],
    [1/5, 4/5]]))
    """

    def __init__(self, model: PolytopeModel) -> None:
        self.space, self._polytope, self._pmf = model.space, model._polytope, model._pmf
        self._count = len(self._polytope.vertices)

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Pmf: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Pmf, ...]: ...

    def __getitem__(self, index: int | slice) -> Pmf | tuple[Pmf, ...]:
        points = sorted_vertices(self._polytope)[index].tolist()
        return tuple(map(self._pmf, points)) if isinstance(index, slice) else self._pmf(points)

    def __iter__(self) -> Iterator[Pmf]:
        return (self._pmf(point.tolist()) for point in sorted_vertices(self._polytope))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vertices | tuple | list):
            return NotImplemented
        return len(self) == len(other) and all(p == q for p, q in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[np.generic]:
        return np.array([p.values() for p in self], dtype=dtype or object).reshape(-1, len(self.space))

    def to_sympy(self) -> Expression:
        """A sympy matrix with one row for each vertex."""
        return symbolic.matrix(self, len(self.space))

    def to_pandas(self) -> Any:
        """A pandas `DataFrame` with a row for each vertex, and a column for each outcome."""
        import pandas

        return pandas.DataFrame(np.asarray(self), columns=pandas.Index(self.space.outcomes, tupleize_cols=False))

    def _report(self) -> list[Block]:
        def supported() -> list[int]:
            points = sorted_vertices(self._polytope)[:MOST_ROWS]
            return np.flatnonzero((points != 0).any(axis=0)).tolist()

        table = Table(names_of(self.space), len(self), lambda i: self[i].values(), key_columns=supported)
        return [Sentence(markup.count(len(self), "vertex", "vertices")), table]

    def __format__(self, specification: str) -> str:
        return f"({', '.join(format(p, specification) for p in self)})" if specification else repr(self)

    def __repr__(self) -> str:
        shown = [markup.vector(p).text for p in self[: markup.MOST_ITEMS]]
        if len(self) > len(shown):
            shown.append(f"... {len(self) - len(shown):,} more")
        return f"({', '.join(shown)}{',' * (len(self) == 1)})"
