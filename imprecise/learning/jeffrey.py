"""The image of a credal set under Jeffrey's rule, which maps p to the sum of w(B) p(.|B) over some cells B.

The map is not linear, so the image need not be convex. Membership is still linear: q is in the image if q(B) = w(B),
and some member p has q(x) p(B) = q(B) p(x) for each outcome x of each weighted cell B, with every such p(B) positive.
Those equations are integer rows, of shape (outcomes in the cells, outcomes). A pmf is a row of integers, up to scale:

>>> X = Space(["a", "b", "c"])
>>> jeffrey_point([1, 3, 4], [(X.event({"a", "b"}), Fraction(4, 5)), (X.event({"c"}), Fraction(1, 5))])
[1, 3, 1]

See Stewart and Ojea Quintana (2018).
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import NoReturn

import numpy as np

from imprecise.arithmetic import EXACT, Precision, Rational, Rounded, read_row
from imprecise.core import Condition, NotConvex, Pmf, Value, pmf_from_point, polytope_of
from imprecise.credal import Averaged, Conditioned, CredalSet, Points, bounds_table
from imprecise.display import Block, Reported, Sentence
from imprecise.geometry.enumeration import always_zero
from imprecise.geometry.linear import Optimum, Row, dot, matrix
from imprecise.spaces import Event, PmfLike, extent, flags_of, read_point
from imprecise.support import Cached, lazy

Cells = Sequence[tuple[Event, Rational]]  # those of a partition that get a positive probability, with it


def jeffrey_point(point: Row, cells: Cells) -> list[int] | None:
    """The sum of weight times p(.|cell), up to scale; None if the point p gives a weighted cell probability zero."""
    updated = [Fraction(0)] * len(point)
    for cell, weight in cells:
        places = np.flatnonzero(flags_of(cell)).tolist()
        mass = sum(point[j] for j in places)
        if not mass:
            return None
        for j in places:
            updated[j] = Fraction(point[j] * weight.numerator, mass * weight.denominator)
    return read_row(updated)[0]


class JeffreyImage(NotConvex, Cached, Rounded, Reported, Value):
    """The Jeffrey updates of all members of a credal set, as `update` gives them.

    The set need not be convex, so it is no `CredalSet`: ask `inner` or `outer` for bounds. `q in image` is exact.

    Attributes
    ----------
    space : Space
        The outcomes.
    prior : CredalSet
        The set that was updated.

    See Also
    --------
    Jeffrey : The rule.

    References
    ----------
    Stewart and Ojea Quintana (2018), proposition 5.

    Examples
    --------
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

    def _value(self) -> Hashable:
        return self.space, self.prior, frozenset(self._cells)

    @lazy
    def inner(self) -> CredalSet:
        """The hull of the updates of those vertices that can be updated.

        It lies within the image's convex hull, though not always within the image, and may be empty.
        """
        updates = [jeffrey_point(vertex, self._cells) for vertex in polytope_of(self.prior).vertices.tolist()]
        points = matrix([update for update in updates if update is not None], len(self.space))
        return CredalSet(Points(self.space, points, self._precision))

    @lazy
    def outer(self) -> CredalSet:
        """The mixtures, with the new weights, of each cell's regular extension. It contains the image."""
        weights, _ = read_row([weight for _, weight in self._cells])
        conditionals = [CredalSet(Conditioned(self.prior, Condition(cell, "regular"))) for cell, _ in self._cells]
        return CredalSet(Averaged(conditionals, weights, self._precision))

    def preimage(self, pmf: PmfLike) -> Pmf | None:
        """A member of the prior set whose update is `pmf`.

        There is one if `pmf` gives each cell its new probability, and some member has the same conditional
        probabilities inside each cell that gets a positive one.

        Parameters
        ----------
        pmf : Pmf, list or dict
            A probability for each outcome, in the order of the space or by label.

        Returns
        -------
        Pmf or None
            None means that `pmf` is not in the image.

        Raises
        ------
        InputError
            If `pmf` is no pmf on the space.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1/4, 1/4, 1/2], [1/8, 3/8, 1/2]])
        >>> image = update(M, Jeffrey([({"a", "b"}, 0.8), ("c", 0.2)]))
        >>> image.preimage([0.4, 0.4, 0.2]), image.preimage([0.8, 0, 0.2])
        ((1/4, 1/4, 1/2), None)
        """
        point, _, precision = read_point(self.space, pmf)
        precision = max(precision, self._precision)
        member = self._preimage(point, EXACT)
        if member is None and precision.is_computed:  # rounding alone must not make the answer "no"
            member = self._preimage(point, precision)
        return member

    def _preimage(self, point: Row, precision: Precision) -> Pmf | None:
        """A pmf q is the update of p if it gives each cell its weight, and p(.|cell) = q(.|cell) for each."""
        size = len(self.space)
        indicators = matrix([flags_of(cell) for cell, _ in self._cells], size)
        rows = []
        for inside, (_, weight) in zip(indicators.tolist(), self._cells, strict=True):
            if not precision.agree(dot(point, inside), weight * sum(point)):
                return None
            rows += _same_conditional(point, inside, precision)
        for mass, cells_around in zip(point, indicators.sum(axis=0), strict=True):
            if mass and not cells_around:  # no update leaves mass outside the weighted cells
                return None
        constraints, prior = matrix(rows, size), polytope_of(self.prior)

        def minimum(cost: Row) -> Optimum | None:
            return prior.restricted_minimum(constraints, cost, [1] * size)

        # A p that gives a cell probability zero meets its rows trivially, and has no update.
        is_always_null, member = always_zero(minimum, indicators)
        if member is None or is_always_null.any():
            return None
        return pmf_from_point(self.space, member, precision)

    def __contains__(self, pmf: PmfLike) -> bool:
        return self.preimage(pmf) is not None

    def __getattr__(self, name: str) -> NoReturn:
        message = f"A Jeffrey image has no {name!r}."
        if hasattr(CredalSet, name):
            message += " It need not be convex; use its .inner or .outer."
        raise AttributeError(message)

    def _report(self) -> list[Block]:
        title = f"Jeffrey image of a credal set on {extent(self.space)}; it need not be convex"
        return [Sentence(title), bounds_table(self.outer)]


def _same_conditional(point: Row, inside: Row, precision: Precision) -> list[list[int]]:
    """Rows for p(x|cell) <= q(x|cell) at each x in the cell, with q the point. Both total one, so they are equal.

    A q that was computed in floats gets slack for its rounding.
    """
    slack_numerator, slack_denominator = (1 + 2 * precision.error).as_integer_ratio()
    cell_mass = dot(point, inside)
    rows = []
    for place, is_inside in enumerate(inside):
        if is_inside:
            # slack q(x) p(cell) - q(cell) p(x) >= 0
            row = [slack_numerator * point[place] * flag for flag in inside]
            row[place] -= slack_denominator * cell_mass
            rows.append(row)
    return rows


def cells_of(image: JeffreyImage) -> Cells:
    """The cells that got a positive probability, with that probability."""
    return image._cells
