"""An irrational answer, known to lie between two fractions."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from numbers import Number

from imprecise.arithmetic import Expression, Rational, formatting, read_number, symbolic
from imprecise.display import Inline, Notation

DIGITS = 13  # that are shown

Ends = tuple[Fraction, Fraction]


def _ends(value: object) -> Ends | None:
    """Bounds on any real number."""
    if isinstance(value, Enclosure):
        return value.lower, value.upper
    if symbolic.is_expression(value) and not value.is_Rational and not value.is_Float:
        return None if value.free_symbols else symbolic.bounds_on(value)
    if isinstance(value, Number) or symbolic.is_expression(value):
        number, precision = read_number(value)
        return number - abs(number) * precision.error, number + abs(number) * precision.error
    return None


def _arithmetic(
    operation: Callable[[Fraction, Fraction], Fraction], divides_by: int | None = None
) -> Callable[[Enclosure, object], Enclosure]:
    def method(self: Enclosure, other: object) -> Enclosure:
        own, theirs = (self.lower, self.upper), _ends(other)
        if theirs is None:
            return NotImplemented
        if divides_by is not None and (divisor := (own, theirs)[divides_by])[0] <= 0 <= divisor[1]:
            raise ZeroDivisionError("The divisor may be zero.")
        corners = [operation(x, y) for x in own for y in theirs]
        return Enclosure(min(corners), max(corners))

    return method


def _comparison(*signs: int) -> Callable[[Enclosure, object], bool]:
    def method(self: Enclosure, other: object) -> bool:
        if isinstance(other, float) and not math.isfinite(other):
            return (other < 0) - (other > 0) in signs and not math.isnan(other)
        theirs = _ends(other)
        return NotImplemented if theirs is None else (self.lower > theirs[1]) - (self.upper < theirs[0]) in signs

    return method


class Enclosure(Inline):
    """A real number that is proved to lie between two close fractions.

    It takes `float` and formats. Sums, differences, products and quotients are enclosures again, and a power is a
    float. In a comparison, any number that it may be counts as equal to it.

    Attributes
    ----------
    lower, upper : Rational
        The two fractions.

    See Also
    --------
    PolytopeModel.entropy : Gives one where the greatest entropy is not attained at a rational pmf.

    Examples
    --------
    >>> top = CredalSet.from_statements(Space([1, 2, 3]), P([1, 2, 3]) >= 2.5).entropy().upper
    >>> top, f"{top:.3f}", 1.3 < top < 1.301, top.upper - top.lower < 1e-12
    (1.300206833282 +/- 1e-12, '1.300', True, True)
    """

    def __init__(self, lower: Fraction, upper: Fraction) -> None:
        self.lower, self.upper = Rational(lower), Rational(upper)

    @property
    def _middle(self) -> Rational:
        return (self.lower + self.upper) / 2

    def __float__(self) -> float:
        return float(self._middle)

    def __round__(self, digits: int | None = None) -> float:
        return round(float(self), digits)

    def __format__(self, specification: str) -> str:
        return format(self._middle, specification) if specification else repr(self)

    def __hash__(self) -> int:
        return hash((self.lower, self.upper))

    def __pow__(self, exponent: float) -> float:
        return float(self) ** float(exponent)

    def __rpow__(self, base: float) -> float:
        return float(base) ** float(self)

    def _sympy_(self) -> Expression:
        """Since this is no number, sympy leaves arithmetic and order to the enclosure, instead of rounding it."""
        return symbolic.interval(self.lower, self.upper)

    def __neg__(self) -> Enclosure:
        return Enclosure(-self.upper, -self.lower)

    def __abs__(self) -> Enclosure:
        return Enclosure(max(self.lower, -self.upper, Rational(0)), max(self.upper, -self.lower))

    __add__ = __radd__ = _arithmetic(lambda x, y: x + y)
    __mul__ = __rmul__ = _arithmetic(lambda x, y: x * y)
    __sub__, __rsub__ = _arithmetic(lambda x, y: x - y), _arithmetic(lambda x, y: y - x)
    __truediv__, __rtruediv__ = _arithmetic(lambda x, y: x / y, 1), _arithmetic(lambda x, y: y / x, 0)
    __lt__, __le__, __gt__, __ge__ = _comparison(-1), _comparison(-1, 0), _comparison(1), _comparison(0, 1)
    __eq__ = _comparison(0)

    def _notation(self) -> Notation:
        """The digits that are known, and a power of ten by which they are wrong at most."""
        size, width = max(abs(self.lower), abs(self.upper)), self.upper - self.lower
        if not size:
            return Notation("0", "0")
        last = formatting.exponent_of(size) + 1 - DIGITS
        if width:
            last = max(last, formatting.exponent_of(width) + 1)
        shown = round(self._middle, -last)
        digits = format(shown, f"#.{formatting.exponent_of(abs(shown)) + 1 - last}g") if shown else "0"
        return Notation(f"{digits} +/- 1e{last}", rf"{formatting.decimal_latex(digits)} \pm 10^{{{last}}}")


def enclosure_of(value: object) -> Enclosure:
    ends = _ends(value)
    assert ends is not None
    return Enclosure(*ends)
