"""What Jeffrey's rule makes of a credal set. It bends straight lines, so the result need not be convex."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.basics.event import Event
from imprecise.basics.model import NotConvex
from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import read_point
from imprecise.basics.value import Value
from imprecise.credal.credal_set import CredalSet, bounds_table
from imprecise.display import markup
from imprecise.display.report import Block, Reported, Sentence
from imprecise.geometry.described import Hull
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.mixture import Mixture
from imprecise.geometry.probing import always_zero
from imprecise.geometry.rows import Row, dot, integers, matrix
from imprecise.precision import EXACT, Precision
from imprecise.rational import Rational
from imprecise.vectors import read_row

Cells = Sequence[tuple[Event, Rational]]


def jeffrey_point(point: Row, cells: Cells) -> list[int] | None:
    """The update of one point; None if it gives a weighted cell probability zero."""
    updated = [Fraction(0)] * len(point)
    for cell, weight in cells:
        places = np.flatnonzero(cell._flags).tolist()
        mass = sum(point[j] for j in places)
        if not mass:
            return None
        for j in places:
            updated[j] = Fraction(point[j] * weight.numerator, mass * weight.denominator)
    return read_row(updated)[0]


class JeffreyImage(NotConvex, Cached, Reported, Value):
    """The Jeffrey updates of all members of a credal set. `q in image` is exact.

    >>> X = Space(["a", "b", "c", "d"])
    >>> M = CredalSet.from_points(X, [[1/4, 1/4, 1/4, 1/4], [1/8, 1/2, 1/4, 1/8]])
    >>> image = update(M, Jeffrey([({"a", "b"}, 2/3), ({"c", "d"}, 1/3)]))
    >>> q = [2/9, 4/9, 4/21, 1/7]
    >>> q in image, q in image.inner, q in image.outer
    (True, False, True)
    >>> image.preimage(q)
    (3/16, 3/8, 1/4, 3/16)
    """

    def __init__(self, prior: CredalSet, cells: Cells, precision: Precision) -> None:
        self._precision = precision
        self.space, self.prior, self._cells = prior.space, prior, cells

    def _value(self) -> Any:
        return self.prior, frozenset(self._cells)

    @lazy
    def inner(self) -> CredalSet:
        """The hull of the updates of those vertices that can be updated.

        It lies within the image's convex hull, though not always within the image, and may be empty.
        """
        points = (jeffrey_point(point, self._cells) for point in self.prior._set.vertices.tolist())
        return CredalSet(self.space, Hull(matrix(list(filter(None, points)), len(self.space))), None, self._precision)

    @lazy
    def outer(self) -> CredalSet:
        """The mixtures, with the new weights, of each cell's regular extension. It contains the image."""
        shares = Hull(integers([read_row([weight for _, weight in self._cells])[0]]))
        parts = [self.prior._given(cell, "regular") for cell, _ in self._cells]
        return CredalSet(self.space, Mixture(shares, parts, disjoint=True), None, self._precision)

    def preimage(self, pmf: Any) -> Pmf | None:
        """A member of the prior set whose update is `pmf`, or None if there is none."""
        point, _, precision = read_point(self.space, pmf)
        precision = max(precision, self._precision)
        member = self._preimage(point, EXACT)
        return self._preimage(point, precision) if member is None and precision.is_computed else member

    def _preimage(self, point: Row, precision: Precision) -> Pmf | None:
        size = len(self.space)
        more, whole = (1 + 2 * precision.error).as_integer_ratio()
        flags = matrix([cell._flags for cell, _ in self._cells], size)
        rows = []
        for inside, (_, weight) in zip(flags.tolist(), self._cells, strict=True):
            mass = dot(point, inside)
            if not precision.agree(mass, weight * sum(point)):
                return None
            # Within the cell, no outcome's conditional probability may exceed the pmf's.
            rows += [
                [more * point[j] * flag - whole * mass * (i == j) for i, flag in enumerate(inside)]
                for j in range(size)
                if inside[j]
            ]
        if any(mass and not covered for mass, covered in zip(point, flags.sum(axis=0), strict=True)):
            return None
        matching = matrix(rows, size)
        null, member = always_zero(lambda cost: self.prior._set.restricted_minimum(matching, cost, [1] * size), flags)
        return None if member is None or null.any() else self.space._pmf(member, precision)

    def __contains__(self, pmf: Any) -> bool:
        return self.preimage(pmf) is not None

    def __getattr__(self, name: str) -> Any:
        hint = " It need not be convex; use its .inner or .outer." * hasattr(CredalSet, name)
        raise AttributeError(f"A Jeffrey image has no {name!r}.{hint}")

    def _report(self) -> list[Block]:
        title = f"Jeffrey image of a credal set on {markup.count(len(self.space), 'outcome')}; it need not be convex"
        return [Sentence(title), bounds_table(self.outer)]
