"""How well a number is known."""

from fractions import Fraction
from typing import NamedTuple, TypeVar

from imprecise.arithmetic.formatting import approximate


class Precision(NamedTuple):
    """The relative `error` that rounding may have left in some numbers. Of two precisions, `max` gives the coarser.

    It comes from the type of a float alone. It is allowed for where a verdict would otherwise be "no", and changes no
    number that fits.
    """

    error: Fraction
    from_floats: bool = True

    @property
    def is_computed(self) -> bool:
        return self.error.numerator > 0

    def agree(self, first: Fraction | int, second: Fraction | int) -> bool:
        """Whether two numbers differ by no more than rounding."""
        return first == second or abs(Fraction(first - second)) <= self.error * abs(Fraction(first + second))

    def advice(self, gap: Fraction, size: Fraction | int = 1) -> str:
        """What to add to the error about a clash between floats of this size, if single precision could explain it."""
        if not self.from_floats or self >= SINGLE or not 0 < gap < SINGLE.error * size:
            return ""
        return (
            f" They clash by only {approximate(gap, 2)}, which is under 10^-6 of their size. If they were computed in "
            'single precision, pass them as such, with astype("float32").'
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
    if precision is not EXACT:
        item._precision = max(item._precision, precision)
    return item
