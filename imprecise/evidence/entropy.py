"""The form that the measures of uncertainty of a mass function share."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from imprecise.core import Bits, in_bits, members_of
from imprecise.spaces import Event
from imprecise.support import track

if TYPE_CHECKING:
    from imprecise.evidence.mass import MassFunction


def entropy(masses: "MassFunction", measure: Callable[[Event], Fraction]) -> Bits:
    """Minus the sum of m(A) log2 measure(A), over the focal sets."""
    members_of(masses)  # which refuses mass on the empty set
    coefficients: dict[Fraction, Fraction] = defaultdict(Fraction)  # of the logarithm of each number
    for event, mass in track(masses.items(), "Focal sets"):
        coefficients[measure(event)] -= mass
    return in_bits(coefficients.items())
