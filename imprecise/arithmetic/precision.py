"""How well a number is known."""

from fractions import Fraction
from typing import NamedTuple, TypeVar


class Precision(NamedTuple):
    """The relative `error` that rounding may have left in some numbers. Of two precisions, `max` gives the coarser.

    Values are never changed by it. It is only allowed for where a verdict would otherwise be "no".
    """

    error: Fraction
    from_floats: bool = True

    @property
    def is_computed(self) -> bool:
        return self.error.numerator > 0

    def agree(self, first: Fraction | int, second: Fraction | int) -> bool:
        """Whether two numbers differ by no more than rounding."""
        return first == second or abs(Fraction(first - second)) <= self.error * (
            abs(Fraction(first)) + abs(Fraction(second))
        )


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
    item._precision = max(item._precision, precision)
    return item
