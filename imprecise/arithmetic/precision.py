"""How well a number is known."""

import math
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np


class Precision(NamedTuple):
    """The relative `error` that rounding may have left in some numbers. Of two precisions, `max` gives the coarser.

    Values are never changed by it. It is only allowed for where a verdict would otherwise be "no".
    """

    error: Fraction
    from_floats: bool = True

    @property
    def is_computed(self) -> bool:
        return self.error.numerator > 0

    def agree(self, first: Fraction | int, second: Fraction | int, scale: int = 1) -> bool:
        """Whether two numbers, each to be divided by `scale`, differ by no more than rounding."""
        if first == second or not self.error:
            return first == second
        one, other = Fraction(first, scale), Fraction(second, scale)
        return abs(one - other) <= sum(self.error * abs(x) + cancellation(x, self.error) for x in (one, other))


def cancellation(number: Fraction, error: Fraction) -> Fraction:
    """The absolute error of a small computed number that looks like the difference of two near one, such as 1 - p.

    Such a difference keeps the error of its operands, and ends on their last bit.
    """
    bits = 24 if error >= SINGLE.error else 53
    if not error or not 0 < abs(number.numerator) << 3 < number.denominator:
        return Fraction(0)
    as_float = float(np.float32(number)) if bits == 24 else float(number)
    return Fraction(2, 2**bits) if as_float and math.ldexp(as_float, bits).is_integer() else Fraction(0)


EXACT = Precision(Fraction(0), from_floats=False)  # integers, fractions and text
TYPED = Precision(Fraction(0))  # floats with a short reading

# Each leaves room for the error of a long sum, or of an exponential of a logarithm.
DOUBLE = Precision(Fraction(1, 10**12))
SINGLE = Precision(Fraction(1, 10**6))
HALF = Precision(Fraction(1, 500))


def power_of_two_above(number: Fraction) -> Fraction:
    """A short stand-in for a positive error, less than four times its size."""
    return Fraction(2) ** (number.numerator.bit_length() - number.denominator.bit_length() + 1)


class Rounded:
    """Something made of numbers, which remembers how well they were known."""

    __slots__ = ()

    _precision: Precision = EXACT


def precision_of(*items: object) -> Precision:
    """The coarsest precision among these. What does not remember one counts as exact."""
    coarsest = EXACT
    for item in items:
        if isinstance(item, Rounded) and item._precision is not coarsest and item._precision > coarsest:
            coarsest = item._precision
    return coarsest


Fresh = TypeVar("Fresh", bound=Rounded)


def known_to(item: Fresh, precision: Precision) -> Fresh:
    """Mark an object that has just been built from exact numbers which stand for computed ones."""
    if precision is not EXACT:
        item._precision = max(item._precision, precision)
    return item
