"""The simplex method's arithmetic on polynomials, which are compared by their values at one point."""

import functools
from collections.abc import Sequence
from typing import cast

from imprecise.geometry.linear import Row
from imprecise.geometry.parametric.bounded import Raw, common_divisor, exact_quotient, linear_combination, product
from imprecise.geometry.parametric.conditions import Point
from imprecise.geometry.parametric.polynomials import Names, Polynomial, ring
from imprecise.geometry.programs import System


@functools.total_ordering
class Germ:
    """A polynomial near a point. It stands in for an integer in `pivoting`."""

    __slots__ = ("raw", "system")

    def __init__(self, raw: Raw, system: "GermSystem") -> None:
        self.raw, self.system = raw, system

    def __add__(self, other: "Germ | int") -> "Germ":
        return Germ(self.raw + raw_of(other), self.system)

    def __sub__(self, other: "Germ | int") -> "Germ":
        return Germ(self.raw - raw_of(other), self.system)

    def __mul__(self, other: "Germ | int") -> "Germ":
        return Germ(product(self.raw, raw_of(other)), self.system)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: int) -> "Germ":
        return Germ(other - self.raw, self.system)

    def __neg__(self) -> "Germ":
        return Germ(-self.raw, self.system)

    def __bool__(self) -> bool:
        return bool(self.system.sign(self.raw))

    def __eq__(self, other: object) -> bool:
        return not self - cast(Germ, other)

    def __lt__(self, other: "Germ | int") -> bool:
        return self.system.sign(self.raw - raw_of(other)) < 0

    __hash__ = None  # type: ignore[assignment]


def raw_of(number: Germ | Raw) -> Raw:
    return number.raw if isinstance(number, Germ) else number


class GermSystem(System):
    """Rows of raw polynomials. Its results are germs, though they are declared as the integers that they stand for."""

    def __init__(self, rows: Sequence[Sequence[Raw]], size: int, names: Names, point: Point) -> None:
        self.lines, self.count, self.size, self.names, self.point = rows, len(rows), size, names, point
        self.zero = ring(names).constant(0)

    def sign(self, raw: Raw) -> int:
        return self.point.sign(Polynomial(raw, self.names))

    def germs(self, values: Sequence[Raw]) -> list[int]:
        return cast(list[int], [Germ(self.zero + raw_of(value), self) for value in values])

    def holds_at(self, point: Row, tight: Row) -> bool:
        return min(self.at(point), default=0) >= 0

    def row(self, index: int) -> list[int]:
        return self.germs(self.lines[index])

    def column(self, tight: Row, place: int) -> list[int]:
        return self.germs([self.lines[index][place] for index in tight])

    def square(self, tight: Row, columns: Row, weight: Row) -> list[list[Raw]]:
        rows = [[self.lines[index][place] for place in columns] for index in tight]
        return [*rows, [self.zero + weight[place] for place in columns]]

    def solve(self, square: list[list[Raw]], right: Row, transposed: bool = False) -> tuple[list[int], int]:
        """By fraction-free elimination: Bareiss (1968). In lowest terms, the result holds most widely."""
        lines = zip(*square, strict=True) if transposed else square
        rows = [[*line, self.zero + raw_of(value)] for line, value in zip(lines, right, strict=True)]
        previous = self.zero + 1
        for k in range(len(rows)):
            shortest = min((i for i in range(k, len(rows)) if not rows[i][k].is_zero()), key=lambda i: len(rows[i][k]))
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
        *numerators, denominator = self.germs([exact_quotient(value, divisor) for value in values])
        return numerators, denominator

    def _sums(self, lines: Sequence[Sequence[Raw]], factors: Row) -> list[int]:
        raws = list(map(raw_of, factors))
        return self.germs([linear_combination(line, raws, self.zero) for line in lines])

    def at(self, point: Row) -> list[int]:
        return self._sums(self.lines, point)

    def combination(self, multipliers: Row) -> list[int]:
        return self._sums(list(zip(*self.lines, strict=True)) or [()] * self.size, multipliers)
