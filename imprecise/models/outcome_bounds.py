"""A lower and an upper number for each outcome, and the statements and polytopes that several models make of them."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from itertools import compress, permutations
from operator import gt, sub
from typing import Any, NamedTuple

from imprecise.arithmetic import EXACT, Expression, Numbers, Rational, read_row, simplest
from imprecise.core import Space, shared_out
from imprecise.credal import Parameter
from imprecise.errors import InputError
from imprecise.geometry.polytopes import IntervalCore
from imprecise.models.definitions import Number, ParameterKind, SymbolicReading, Vector, read_expressions
from imprecise.spaces import event_from_mask, read_values
from imprecise.spaces.statements import ONE, ZERO, Statement, Term, event_bound
from imprecise.support import check_enumeration


class Bounds(NamedTuple):
    """A lower and an upper number for each outcome, as integers over one denominator.

    Counting the lower ones first, those at the `rigid` places are exact among computed floats, and never move.
    """

    lower: list[int]
    upper: list[int]
    scale: int
    rigid: Set[int] = frozenset()

    @classmethod
    def read(cls, space: Space, both: Numbers, rigid: Set[int] = frozenset()) -> "Bounds":
        """Read the lower bounds followed by the upper ones. A pair that crosses by rounding alone is made to meet."""
        size = len(space)
        lower, upper = both.row[:size], both.row[size:]
        for place in compress(range(size), map(gt, lower, upper)):
            low, high = Rational(lower[place], both.scale), Rational(upper[place], both.scale)
            precision = EXACT if {place, size + place} <= rigid else both.precision
            if not precision.agree(low, high):
                raise InputError(
                    f"The lower bound {low} of {space.outcomes[place]!r} is above its upper bound {high}; "
                    f"correct one.{precision.advice(low - high)}"
                )
            lower[place] = upper[place] = lower[place] if place in rigid else upper[place]
        return cls(lower, upper, both.scale, rigid)

    def fitted(self, error: Fraction) -> "Bounds":
        """Probabilities moved as little as leaves a pmf between them, if their relative error allows that.

        The largest number has the most room, so it moves first. An interval that is one point stays one.
        """
        size, excess, deficit = len(self.lower), sum(self.lower) - self.scale, self.scale - sum(self.upper)
        if not error or max(excess, deficit) <= 0:
            return self
        (room, unit), movable = error.as_integer_ratio(), range(size) if excess > 0 else range(size, 2 * size)
        ends = self.lower + self.upper
        margins = [0 if place in self.rigid else ends[place] * room for place in movable]
        moves = shared_out(max(excess, deficit) * unit, margins)
        if moves is None:
            return self
        lower, upper = [x * unit for x in self.lower], [x * unit for x in self.upper]
        for outcome, move in enumerate(moves):
            is_point, change = lower[outcome] == upper[outcome], -move if excess > 0 else move
            lower[outcome] += change if excess > 0 or is_point else 0
            upper[outcome] += change if excess <= 0 or is_point else 0
        divisor = math.gcd(self.scale * unit, *lower, *upper)
        lower, upper = [x // divisor for x in lower], [x // divisor for x in upper]
        return Bounds(lower, upper, self.scale * unit // divisor, self.rigid)

    def widened(self, error: Fraction, further: Fraction) -> "Bounds":
        """The bounds with room for the relative `error` of their floats, and for a `further` one in all numbers."""
        (of_floats, of_others), unit = read_row([error + further, further])
        size = len(self.lower)
        shares = [of_others if place in self.rigid else of_floats for place in range(2 * size)]
        lower = [x * (unit - share) for x, share in zip(self.lower, shares[:size], strict=True)]
        upper = [x * (unit + share) for x, share in zip(self.upper, shares[size:], strict=True)]
        return Bounds(lower, upper, self.scale * unit, self.rigid)

    def lowers(self) -> tuple[Rational, ...]:
        return tuple(Rational(x, self.scale) for x in self.lower)

    def uppers(self) -> tuple[Rational, ...]:
        return tuple(Rational(x, self.scale) for x in self.upper)

    def exact_outcomes(self) -> Set[int]:
        """The places of the outcomes whose two bounds are both rigid."""
        return {place for place in self.rigid if len(self.lower) + place in self.rigid}


class BoundsKind(ParameterKind[Bounds]):
    """The parameters `lower` and `upper`, with a number for each outcome. Their floats are read as a whole."""

    def __init__(self) -> None:
        super().__init__("lower", "upper")

    @staticmethod
    def _sides(given: Mapping[str, Any]) -> dict[str, Any]:
        return {"lower bound": given["lower"], "upper bound": given["upper"]}

    def read_symbols(self, space: Space, given: Mapping[str, Any]) -> SymbolicReading:
        lower, upper = (read_expressions(name, read_values(space, given[name], complete=name)) for name in self.names)
        return SymbolicReading([lower, upper], list(self._conditions(lower, upper)))

    @abstractmethod
    def _conditions(self, lower: Vector, upper: Vector) -> Iterator[Expression]: ...

    def parameters(self, reading: Bounds) -> Sequence[Parameter]:
        return reading.lowers(), reading.uppers()


def bound(space: Space, mask: int, lower: Number = None, upper: Number = None) -> Statement:
    """Bounds on the event with this bit mask. It is quicker than writing `P`, and takes symbols too."""
    low, high = None if lower is None else simplest(lower), None if upper is None else simplest(upper)
    return event_bound(event_from_mask(space, mask), low, high)


def at_least(space: Space, lower: Iterable[Number]) -> Iterator[Statement]:
    """A lower bound on the probability of each outcome."""
    return (bound(space, 1 << place, low) for place, low in enumerate(lower))


def odds(space: Space, lower: Vector, upper: Vector) -> Iterator[Statement]:
    """upper(y) P(x) >= lower(x) P(y), for all outcomes x and y where neither factor is zero."""
    check_enumeration(len(space) ** 2, 8)
    events = [event_from_mask(space, 1 << place) for place in range(len(space))]
    for (x, low, _), (y, _, high) in permutations(zip(events, lower, upper, strict=True), 2):
        if not (low and high):
            continue
        if type(high) is Rational:
            left, right = ONE, Rational(-low.numerator * high.denominator, low.denominator * high.numerator)
        else:  # a symbol may be zero, so it is not divided by
            left, right = simplest(high), simplest(-low)
        yield Statement((Term(left, x, None), Term(right, y, None)), ZERO, None, space)


def interval_core(lower: Sequence[int], upper: Sequence[int], scale: int) -> IntervalCore:
    """The pmfs between bounds on each outcome, which are integers over `scale`."""
    return IntervalCore(lower, list(map(sub, upper, lower)), scale - sum(lower))


def core_above(row: Sequence[int], top: int, bottom: int) -> IntervalCore:
    """The pmfs that give each outcome at least its entry of the row, times `top / bottom`."""
    divisor = math.gcd(bottom, top * math.gcd(*row))
    scale = bottom // divisor
    return interval_core([x * top // divisor for x in row], [scale] * len(row), scale)
