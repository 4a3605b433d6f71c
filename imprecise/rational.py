"""Reading and printing exact numbers."""

import math
import operator
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise import symbolic
from imprecise.errors import InputError
from imprecise.numerals import FLOATS, as_typed, is_residue, is_short, precision_of, ratio, residue_error


def _arithmetic(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: "Rational", other: Any) -> Any:
        if isinstance(other, FLOATS):
            typed = as_typed(other) if math.isfinite(other) else None
            other = other if typed is None else Fraction(*typed)
        elif isinstance(other, int | np.integer | Fraction | Decimal):
            other = Fraction(*ratio(other))
        else:
            return NotImplemented
        plain = Fraction(self)
        result = operation(other, plain) if reflected else operation(plain, other)
        return Rational(result) if isinstance(result, Fraction) else result

    return method


def _comparison(name: str) -> Any:
    compare = getattr(Fraction, name)

    def method(self: "Rational", other: Any) -> Any:
        if isinstance(other, np.integer) or (isinstance(other, FLOATS) and math.isfinite(other)):
            other = exact(other)
        return compare(self, other)

    return method


class Rational(Fraction):
    """A `Fraction` that prints as `5/6` and takes floats for what was typed.

    Arithmetic with a float that no one would type, such as `math.pi`, gives a float.

    >>> third = exact("1/3")
    >>> third + 0.5, third == 1 / 3, f"{third:.2f}"
    (5/6, True, '0.33')
    >>> print(third.to_latex(), third.to_sympy() ** 2)
    \\frac{1}{3} 1/9
    """

    __slots__ = ()

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> "Rational":
        if denominator is None:
            numerator, denominator = ratio(numerator)
        return Fraction.__new__(cls, numerator, denominator)

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, True)
    __mod__, __rmod__ = _arithmetic(operator.mod), _arithmetic(operator.mod, True)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv), _arithmetic(operator.floordiv, True)
    __pow__ = _arithmetic(operator.pow)
    __eq__, __lt__, __le__, __gt__, __ge__ = map(_comparison, ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"))
    __hash__ = Fraction.__hash__

    def __neg__(self) -> "Rational":
        return Rational(-self.numerator, self.denominator)

    def __pos__(self) -> "Rational":
        return self

    def __abs__(self) -> "Rational":
        return -self if self.numerator < 0 else self

    def __round__(self, ndigits: Any = None) -> Any:
        rounded = round(Fraction(self), ndigits)
        return rounded if ndigits is None else Rational(rounded)

    def __repr__(self) -> str:
        return text(self)

    __str__ = __repr__

    def __format__(self, spec: str) -> str:
        if spec[-1:] in tuple("eEfFgG%"):
            return format(float(self), spec)
        return format(text(self), spec)

    def to_latex(self) -> str:
        """The number as LaTeX for math mode."""
        return latex(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {latex(self)}$"

    def to_sympy(self) -> Any:
        """The same number as a `sympy.Rational`."""
        return symbolic.number(self)


def text(value: Fraction) -> str:
    # Decimal prints integers past the 4,300 digits at which str(int) gives up.
    top = str(Decimal(value.numerator))
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator)}"


def latex(value: Fraction) -> str:
    top, _, bottom = text(abs(value)).partition("/")
    return "-" * (value < 0) + (rf"\frac{{{top}}}{{{bottom}}}" if bottom else top)


def approximate(value: Fraction, digits: int = 6) -> str:
    """A decimal rounding, for numbers too long to read."""
    return f"{Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator)):g}"


def exact(value: Any) -> Rational:
    """Read a number exactly, as it was typed.

    >>> exact("25%"), exact(1 / 3), exact(0.1 + 0.2), exact(0.333)
    (1/4, 1/3, 3/10, 333/1000)
    """
    return value if type(value) is Rational else Rational(value)


def read_bound(value: Any) -> Rational:
    """Read a price or a probability bound, where rounding residue would change a verdict."""
    if isinstance(value, FLOATS) and 0 < abs(value) < precision_of(value).noise and not is_short(value):
        raise residue_error(value)
    return exact(value)


def read_weight(value: Any) -> Rational:
    """Read a likelihood or a factor, which may truly be tiny."""
    refuse_residue([value])
    return exact(value)


def read_probability(value: Any, name: str) -> Rational:
    number = read_bound(value)
    if not 0 <= number <= 1:
        raise InputError(f"{name} is {number}; it must lie between 0 and 1.")
    return number


def read_row(values: Sequence[Any]) -> tuple[list[int], int]:
    """Read numbers as integers over their least common denominator."""
    if set(map(type, values)) == {int}:
        return list(values), 1
    ratios = list(map(ratio, values))
    denominator = math.lcm(*{bottom for _, bottom in ratios})
    return [top * (denominator // bottom) for top, bottom in ratios], denominator


def refuse_residue(values: Sequence[Any]) -> None:
    """Refuse payoffs such as `0.3 - 0.1 - 0.2`, whose sign would decide a verdict."""
    if set(map(type, values)) != {int}:
        for value in filter(is_residue, values):
            raise residue_error(value)


def read_masses(values: Sequence[Any], name: Callable[[int], str], what: str = "probabilities") -> list[int]:
    """Read non-negative numbers that total one, as coprime integers; `name` describes a position."""
    row = []
    for value in values:  # a short route for decimals of up to nine places, which is how most masses are typed
        if type(value) is not float or not 0 <= value <= 1 or (scaled := round(value * 1e9)) / 1e9 != value:
            break
        row.append(scaled)
    if len(row) != len(values) or sum(row) != 10**9:
        row = _read_masses(values, name, what)
    divisor = math.gcd(*row)
    return row if divisor == 1 else [x // divisor for x in row]


def _read_masses(values: Sequence[Any], name: Callable[[int], str], what: str) -> list[int]:
    floats = [kind(1) for kind in set(map(type, values)) if issubclass(kind, FLOATS)]
    row, denominator = read_row([0 if is_residue(x) else x for x in values] if floats else values)
    if row and min(row) < 0:
        place = row.index(min(row))
        raise InputError(f"{name(place)} is {Rational(row[place], denominator)}; {what} cannot be negative.")
    total = sum(row)
    if total == denominator:
        return row
    slack = min(2 * len(row) * max((precision_of(x).absolute for x in floats), default=0), Fraction(1, 500))
    if abs(Fraction(total, denominator) - 1) > slack:
        raise InputError(_wrong_total([Rational(x, denominator) for x in row], what))
    return row


def _wrong_total(masses: list[Rational], what: str) -> str:
    total = exact(sum(masses))
    decimal = approximate(total, 17)
    shown = decimal if total.denominator == 1 or total.denominator > 10**17 else f"{total} ({decimal})"
    message = f"The {what} total {shown}, not 1."
    guesses = [mass.limit_denominator(100) for mass in masses]
    rounded = {
        f"{guess} for {approximate(mass, 17)}": abs(guess - mass)
        for guess, mass in zip(guesses, masses, strict=True)
        if guess and guess != mass
    }
    near = [hint for hint, gap in rounded.items() if gap < Fraction(1, 1000 if sum(guesses) == 1 else 10**6)]
    return f"{message} Did you mean {', '.join(near[:3])}?" if near else f"{message} Correct or rescale them."
