"""The type of exact answers, and the readers of single numbers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.arithmetic import symbolic
from imprecise.arithmetic.floats import FLOATS, read_float, residue_among, residue_error, short_reading
from imprecise.arithmetic.formatting import approximate, brief, decimal_latex, formatted, is_long, latex, text
from imprecise.arithmetic.numerals import as_float, ratio
from imprecise.arithmetic.precision import EXACT, Precision
from imprecise.errors import InputError


def _arithmetic(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: Rational, other: Any) -> Any:
        if isinstance(other, FLOATS):
            typed = short_reading(other) if math.isfinite(other) else None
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

    def method(self: Rational, other: Any) -> Any:
        if isinstance(other, np.integer) or (isinstance(other, FLOATS) and math.isfinite(other)):
            other = exact(other)
        return compare(self, other)

    return method


class Rational(Fraction):
    r"""An exact number: a `Fraction` that prints as `5/6` and takes floats for what was typed.

    One of over 30 characters shows as a decimal after `~`, and `str` gives it in full. Arithmetic with a float that no
    one would type, such as `math.pi`, gives a float.

    Parameters
    ----------
    numerator : number or str, default 0
        On its own, anything that `exact` reads. With a denominator, an integer or a fraction.
    denominator : int or Fraction, optional
        What to divide it by.

    See Also
    --------
    exact : Reads a number as it was typed.

    Examples
    --------
    >>> third = Rational(1, 3)
    >>> third + 0.5, third == 1 / 3, f"{third:.2f}"
    (5/6, True, '0.33')
    >>> print(third.to_latex(), third.to_sympy() ** 2)
    \frac{1}{3} 1/9
    """

    __slots__ = ()

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> Rational:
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

    def __neg__(self) -> Rational:
        return Rational(-self.numerator, self.denominator)

    def __pos__(self) -> Rational:
        return self

    def __abs__(self) -> Rational:
        return -self if self.numerator < 0 else self

    def __round__(self, ndigits: Any = None) -> Any:
        rounded = round(Fraction(self), ndigits)
        return rounded if ndigits is None else Rational(rounded)

    def __repr__(self) -> str:
        return brief(self)

    def __str__(self) -> str:
        return text(self)

    def __format__(self, spec: str) -> str:
        return formatted(self, spec) if spec else text(self)

    def to_latex(self) -> str:
        """The number as LaTeX for math mode."""
        return latex(self)

    def _repr_latex_(self) -> str:
        shown = rf"\approx {decimal_latex(approximate(self))}" if is_long(self) else latex(self)
        return rf"$\displaystyle {shown}$"

    def to_sympy(self) -> Any:
        """The number as a `sympy.Rational`."""
        return symbolic.number(self)


def exact(value: Any) -> Rational:
    """Read a number exactly, as it was typed.

    A float becomes the short decimal or ratio that it stands for. One with no short reading, such as `math.pi`, becomes
    the decimal that it prints as.

    Parameters
    ----------
    value : number or str
        An integer, a float, a `Fraction`, a `Decimal`, a numpy scalar, a sympy rational, or text such as `"1/3"`,
        `"0.25"` or `"25%"`. Text is never evaluated.

    Returns
    -------
    Rational

    Raises
    ------
    InputError
        If it is no rational number, as NaN and the infinities are not, or if it has a decimal comma.

    See Also
    --------
    Rational : The type of exact answers.

    Examples
    --------
    >>> exact("25%"), exact(1 / 3), exact(0.1 + 0.2), exact(0.333)
    (1/4, 1/3, 3/10, 333/1000)
    """
    return value if type(value) is Rational else Rational(value)


def read_number(value: object) -> tuple[Rational, Precision]:
    """Read one number, and how well it is known."""
    inexact = None if type(value) in (int, Fraction, Rational, str) else as_float(value)
    if inexact is None:
        return exact(value), EXACT
    reading, precision = read_float(inexact)
    return Rational(*reading), precision


def read_parameter(value: object) -> tuple[Rational, Precision]:
    """Read a number that stands alone, where zero and rounding residue would give different models."""
    for residue in residue_among([value]):
        raise residue_error(residue)
    return read_number(value)


def read_probability(value: object, name: str) -> tuple[Rational, Precision]:
    number, precision = read_parameter(value)
    if not 0 <= number <= 1 + precision.error:
        raise InputError(f"{name} is {number}; it must lie between 0 and 1.{precision.advice(number - 1)}")
    return min(number, Rational(1)), precision


def read_coefficient(
    value: object, read: Callable[[object], tuple[Rational, Precision]] = read_number
) -> tuple[Any, Precision]:
    """Read a number, or keep an expression in symbols, whose floats become what was typed."""
    return (symbolic.without_floats(value, exact), EXACT) if symbolic.has_free_symbols(value) else read(value)


def simplest(value: Any) -> Any:
    """A `Rational`, unless it still holds symbols."""
    return value if type(value) is Rational or symbolic.has_free_symbols(value) else exact(value)
