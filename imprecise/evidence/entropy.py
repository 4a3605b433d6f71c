"""The form that the measures of uncertainty of a mass function share."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction

from imprecise.arithmetic import Expression, Rational, exact, symbolic
from imprecise.spaces import Event
from imprecise.support import track

Bits = Rational | Expression  # a fraction where the value is one, and otherwise an exact sympy number


def entropy(masses: Iterable[tuple[Event, Rational]], measure: Callable[[Event], Fraction]) -> Bits:
    """Minus the sum of m(A) log2 measure(A), over the focal sets."""
    coefficients: dict[Fraction, Fraction] = defaultdict(Fraction)  # of the logarithm of each number
    for event, mass in track(masses, "Focal sets"):
        coefficients[measure(event)] -= mass
    bits = symbolic.log2_sum(coefficients.items())
    return exact(bits) if bits.is_Rational else bits
