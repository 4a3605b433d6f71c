"""The simplex method on a parametric linear program, whose coefficients are polynomials in some symbols t.

A pivot does arithmetic and tests signs. Here the arithmetic is done on polynomials, and each sign is taken at one fixed
point t0. So the pivots of `programs.pivoting` run unchanged, and choose the bases that they would for the numbers at
t0, even if t0 is irrational. The solution of a basis B, x(t) = B(t)^-1 b, comes out as polynomials over one
denominator, which is positive at t0.

A system has `count` rows, each a list of `size` FLINT polynomials. For example, t x + y = 1 and x + y = 0 have the
solution (1, -1) / (t - 1). At t0 = 1/2 that is written as (-1, 1) / (1 - t):

>>> from fractions import Fraction
>>> t, one = ring(("t",)).gen(0), ring(("t",)).constant(1)
>>> system = PolynomialSystem([], 2, ("t",), Point({"t": Fraction(1, 2)}))
>>> (x, y), denominator = system.solve([[t, one], [one, one]], [1, 0])
>>> x.raw, y.raw, denominator.raw == 1 - t
(-1, 1, True)
"""

import functools
from collections.abc import Sequence
from typing import cast

from imprecise.geometry.linear import Row
from imprecise.geometry.parametric.bounded import Raw, common_divisor, exact_quotient, linear_combination, product
from imprecise.geometry.parametric.conditions import Point
from imprecise.geometry.parametric.polynomials import Names, Polynomial, ring
from imprecise.geometry.programs import System


@functools.total_ordering
class PolynomialAtPoint:
    """A polynomial that compares as its value at the system's point, and so stands in for an integer in a pivot."""

    __slots__ = ("raw", "system")

    def __init__(self, raw: Raw, system: "PolynomialSystem") -> None:
        self.raw, self.system = raw, system

    def __add__(self, other: "PolynomialAtPoint | int") -> "PolynomialAtPoint":
        return PolynomialAtPoint(self.raw + raw_of(other), self.system)

    def __sub__(self, other: "PolynomialAtPoint | int") -> "PolynomialAtPoint":
        return PolynomialAtPoint(self.raw - raw_of(other), self.system)

    def __mul__(self, other: "PolynomialAtPoint | int") -> "PolynomialAtPoint":
        return PolynomialAtPoint(product(self.raw, raw_of(other)), self.system)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: int) -> "PolynomialAtPoint":
        return PolynomialAtPoint(other - self.raw, self.system)

    def __neg__(self) -> "PolynomialAtPoint":
        return PolynomialAtPoint(-self.raw, self.system)

    def __bool__(self) -> bool:
        return bool(self.system.sign(self.raw))

    def __eq__(self, other: object) -> bool:
        return not self - cast(PolynomialAtPoint, other)

    def __lt__(self, other: "PolynomialAtPoint | int") -> bool:
        return self.system.sign(self.raw - raw_of(other)) < 0

    __hash__ = None  # type: ignore[assignment]


def raw_of(number: PolynomialAtPoint | Raw) -> Raw:
    """The FLINT polynomial or the integer behind a number."""
    return number.raw if isinstance(number, PolynomialAtPoint) else number


class PolynomialSystem(System):
    """Rows of FLINT polynomials. Where `System` declares integers, its methods give each as a `PolynomialAtPoint`."""

    def __init__(self, rows: Sequence[Sequence[Raw]], size: int, names: Names, point: Point) -> None:
        self.lines, self.count, self.size, self.names, self.point = rows, len(rows), size, names, point
        self.zero = ring(names).constant(0)

    def sign(self, raw: Raw) -> int:
        """The sign of a polynomial at the point."""
        return self.point.sign(Polynomial(raw, self.names))

    def at_point(self, values: Sequence[Raw]) -> list[int]:
        """Polynomials or integers as numbers that a pivot can compare."""
        return cast(list[int], [PolynomialAtPoint(self.zero + raw_of(value), self) for value in values])

    def holds_at(self, point: Row, tight: Row) -> bool:
        return min(self.at(point), default=0) >= 0

    def row(self, index: int) -> list[int]:
        return self.at_point(self.lines[index])

    def column(self, tight: Row, place: int) -> list[int]:
        return self.at_point([self.lines[index][place] for index in tight])

    def square(self, tight: Row, columns: Row, weight: Row) -> list[list[Raw]]:
        rows = [[self.lines[index][place] for place in columns] for index in tight]
        return [*rows, [self.zero + weight[place] for place in columns]]

    def solve(self, square: list[list[Raw]], right: Row, transposed: bool = False) -> tuple[list[int], int]:
        """The numerators of a square system's solution, and a denominator that is positive at the point.

        Bareiss's fraction-free elimination divides each step by the previous pivot, which leaves no remainder. Common
        factors are then cancelled, since the solution would be undefined at their roots.
        """
        lines = zip(*square, strict=True) if transposed else square
        rows = [[*line, self.zero + raw_of(value)] for line, value in zip(lines, right, strict=True)]
        previous = self.zero + 1
        for k in range(len(rows)):
            terms = {i: len(rows[i][k]) for i in range(k, len(rows)) if rows[i][k]}
            shortest = min(terms, key=terms.__getitem__)  # a pivot with few terms keeps the products short
            rows[k], rows[shortest] = rows[shortest], rows[k]
            lead, pivot = rows[k], rows[k][k]
            for row in rows:
                if row is not lead:
                    factor = row[k]
                    row[k + 1 :] = [
                        exact_quotient(product(x, pivot) - product(y, factor), previous)
                        for x, y in zip(row[k + 1 :], lead[k + 1 :], strict=True)
                    ]
            previous = pivot
        values = [*(row[-1] for row in rows), previous]
        divisor = functools.reduce(common_divisor, values)
        if self.sign(exact_quotient(previous, divisor)) < 0:
            divisor = -divisor
        *numerators, denominator = self.at_point([exact_quotient(value, divisor) for value in values])
        return numerators, denominator

    def _sums(self, lines: Sequence[Sequence[Raw]], factors: Row) -> list[int]:
        raws = list(map(raw_of, factors))
        return self.at_point([linear_combination(line, raws, self.zero) for line in lines])

    def at(self, point: Row) -> list[int]:
        return self._sums(self.lines, point)

    def combination(self, multipliers: Row) -> list[int]:
        return self._sums(list(zip(*self.lines, strict=True)) or [()] * self.size, multipliers)
