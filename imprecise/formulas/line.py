"""Regions of one symbol, as intervals with exact ends: a cylindrical algebraic decomposition of the line.

The k real roots of some irreducible polynomials cut the line into 2k + 1 cells: the roots, and the open intervals
around them. No polynomial changes sign within a cell, so one sample point decides the whole cell. Neighbouring cells
with the same label are then merged. For example, t**2 <= 2:

>>> from imprecise.geometry.parametric import NEGATIVE, ZERO, Quotient, sign_of
>>> t = Quotient.symbol("t", ("t",))
>>> [span.as_set() for span in intervals("t", sign_of(t**2 - Quotient.constant(2), NEGATIVE | ZERO))]
[Interval(-sqrt(2), sqrt(2))]
"""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from imprecise.arithmetic import Expression, symbolic
from imprecise.geometry.parametric import Point, Polynomial, Region

T = TypeVar("T")


def univariate(coefficients: Sequence[int]) -> Expression:
    """The sympy polynomial with these coefficients, from the constant up."""
    import sympy

    return sympy.Poly(list(reversed(coefficients)), sympy.Symbol("x"))


def real_root(coefficients: Sequence[int], place: int) -> Expression:
    """A polynomial's real root with this index, from the least up; in radicals where that is simple."""
    return univariate(coefficients).real_roots()[place]


class _Root(Point):
    """A root of one irreducible polynomial. All the others have the sign that they have just beside it."""

    is_rational = False

    def __init__(self, factor: Polynomial, beside: Point) -> None:
        super().__init__(beside.values)
        self.factor, self.beside = factor, beside

    def _find_sign(self, polynomial: Polynomial) -> int:
        return 0 if self.factor in polynomial.factors else self.beside.sign(polynomial)


class Span(NamedTuple, Generic[T]):
    """An interval or a single point, with what holds there and a point that stands for it."""

    left: Expression
    right: Expression
    has_left: bool
    has_right: bool
    label: T
    point: Point

    def as_set(self) -> Expression:
        import sympy

        return sympy.Interval(self.left, self.right, not self.has_left, not self.has_right)

    def up_to_its_end(self, symbol: Expression) -> Expression:
        import sympy

        return sympy.Rel(symbol, self.right, "<=" if self.has_right else "<", evaluate=False)

    def as_condition(self, symbol: Expression) -> Expression:
        import sympy

        if self.left == self.right:
            return sympy.Eq(symbol, self.left, evaluate=False)
        start = sympy.Rel(symbol, self.left, ">=" if self.has_left else ">", evaluate=False)
        return sympy.And(not self.left.is_finite or start, not self.right.is_finite or self.up_to_its_end(symbol))


def _cells(name: str, factors: Sequence[Polynomial]) -> list[Span[None]]:
    """Open intervals and the roots between them, in order."""
    import sympy

    rows = [[0] * (factor.degree + 1) for factor in factors]
    for row, factor in zip(rows, factors, strict=True):
        for coefficient, monomial in factor.terms:
            row[dict(monomial).get(name, 0)] = coefficient
    isolated = sympy.intervals(list(map(univariate, rows)), strict=True) if rows else []
    ends = [symbolic.close_fraction(end) for interval, _ in isolated for end in interval]
    ends = [min(ends, default=Fraction(0)) - 2, *ends, max(ends, default=Fraction(0)) + 2]
    samples = [Point({name: (start + stop) / 2}) for start, stop in zip(ends[::2], ends[1::2], strict=True)]
    cells, left, seen = [], -sympy.oo, [0] * len(factors)
    for (_, (owner,)), sample in zip(isolated, samples, strict=False):
        root = real_root(rows[owner], seen[owner])
        cells += [
            Span(left, root, False, False, None, sample),
            Span(root, root, True, True, None, _Root(factors[owner], sample)),
        ]
        left, seen[owner] = root, seen[owner] + 1
    return [*cells, Span(left, sympy.oo, False, False, None, samples[-1])]


def spans(name: str, factors: Sequence[Polynomial], labels_at: Callable[[Point], Sequence[T]]) -> list[Span[T]]:
    """The longest intervals that have one label, in order. A point may allow several labels, or none."""
    cells = _cells(name, factors)
    allowed = [labels_at(cell.point) for cell in cells]
    chosen: list[T | None] = []
    for place, own in enumerate(allowed):
        # Roots have the odd places. A root takes the label of an interval beside it, if it may.
        beside = [*allowed[place - 1][:1], *allowed[place + 1][:1]] if place % 2 else []
        chosen.append(next((label for label in [*beside, *own] if label in own), None))
    merged = []
    for label, group in itertools.groupby(zip(chosen, cells, strict=True), key=lambda pair: pair[0]):
        run = [cell for _, cell in group]
        if label is not None:
            inner = max(run, key=lambda cell: cell.point.is_rational)
            merged.append(Span(run[0].left, run[-1].right, run[0].has_left, run[-1].has_right, label, inner.point))
    return merged


def intervals(name: str, region: Region) -> list[Span[bool]]:
    """The maximal intervals of a region in one symbol, in order."""
    return spans(name, region.factors(), lambda point: [True] * region.holds(point))
