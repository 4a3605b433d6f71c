"""A lower and an upper number for each outcome, and the two kinds of credal set that they bound."""

import math
from collections.abc import Callable, Iterator, Mapping, Set
from fractions import Fraction
from functools import partial
from itertools import compress
from operator import gt, sub
from typing import Literal, NamedTuple

from imprecise.arithmetic import EXACT, Numbers, Precision, Rational, read_row
from imprecise.core import Loss, Space, loss_error, shared_out
from imprecise.credal import Named, Parameter, Recipe, Statements
from imprecise.errors import InputError
from imprecise.geometry.polytopes import DensityRatio, IntervalCore
from imprecise.spaces import Gamble, event_from_mask, gamble_from_row, row_of, scale_of
from imprecise.spaces.statements import ONE, ZERO, Statement, Term, event_bound
from imprecise.support import check_enumeration

Sides = Literal["lower", "upper", "both"]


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
        """From the lower bounds followed by the upper ones. A pair that crosses by rounding alone is made to meet."""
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
        """With room for the relative `error` of its floats, and for a `further` one in all its numbers."""
        (of_floats, of_others), unit = read_row([error + further, further])
        size = len(self.lower)
        shares = [of_others if place in self.rigid else of_floats for place in range(2 * size)]
        lower = [x * (unit - share) for x, share in zip(self.lower, shares[:size], strict=True)]
        upper = [x * (unit + share) for x, share in zip(self.upper, shares[size:], strict=True)]
        return Bounds(lower, upper, self.scale * unit, self.rigid)

    def capped(self) -> "Bounds":
        """With no upper number above one."""
        return self._replace(upper=[min(x, self.scale) for x in self.upper])

    def lowers(self) -> tuple[Rational, ...]:
        return tuple(Rational(x, self.scale) for x in self.lower)

    def uppers(self) -> tuple[Rational, ...]:
        return tuple(Rational(x, self.scale) for x in self.upper)

    def parameters(self) -> Mapping[str, Parameter]:
        return _Parameters(self)


class _Parameters(Mapping[str, Parameter]):
    """The bounds as fractions, which take longer to make than the model does, and are seldom asked for."""

    def __init__(self, bounds: Bounds) -> None:
        self._sides = {"lower": bounds.lowers, "upper": bounds.uppers}

    def __getitem__(self, side: str) -> Parameter:
        return self._sides[side]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._sides)

    def __len__(self) -> int:
        return len(self._sides)


def event_bounds(
    space: Space, mask_at: Callable[[int], int], bounds: Bounds, precision: Precision, sides: Sides = "both"
) -> Statements:
    """Bounds on one event for each outcome: "lower" ones, "upper" ones or "both"."""
    missing = [None] * len(space)
    lower, upper = missing if sides == "upper" else bounds.lowers(), missing if sides == "lower" else bounds.uppers()
    exact = {place for place in bounds.rigid if len(space) + place in bounds.rigid}
    return tuple(
        event_bound(event_from_mask(space, mask_at(place)), low, high, EXACT if place in exact else precision)
        for place, (low, high) in enumerate(zip(lower, upper, strict=True))
    )


def single(place: int) -> int:
    return 1 << place


def up_to(place: int) -> int:
    return (2 << place) - 1


def box(space: Space, bounds: Bounds, recipe: Recipe, sides: Sides = "both") -> Named:
    """Bounds on the single outcomes, of which `sides` count as its statements."""
    size, (lower, upper, scale, _) = len(space), bounds
    statements = partial(event_bounds, space, single, bounds, recipe.precision)
    excesses: dict[Sides, int] = {"lower": sum(lower) - scale, "upper": scale - sum(upper)}
    for side, excess in excesses.items():
        if excess > 0:
            loss = Loss(
                statements(side), (ONE,) * size, gamble_from_row(space, [-excess] * size, scale), space.event(space)
            )
            raise loss_error(loss, "The set of intervals")
    polytope = IntervalCore(lower, list(map(sub, upper, lower)), scale - sum(lower))
    # What lower bounds alone leave free is a parameter of the model, and no remainder of their rounding.
    widen = None if sides == "lower" else partial(_wider_box, space, bounds, recipe)
    return Named(space, polytope, recipe, partial(statements, sides), 2 * size, widen)


def _wider_box(space: Space, bounds: Bounds, recipe: Recipe, error: Fraction) -> Named:
    return box(space, bounds.widened(recipe.precision.error, error), recipe)


def above(space: Space, lower: Gamble, recipe: Recipe) -> Named:
    """Lower bounds alone on the single outcomes."""
    return box(space, Bounds(list(row_of(lower)), [scale_of(lower)] * len(space), scale_of(lower)), recipe, "lower")


def ratio(space: Space, bounds: Bounds, recipe: Recipe) -> Named:
    if not any(bounds.upper):
        raise InputError("Every upper bound is zero, which leaves no pmf; make one positive.")
    statements = partial(_odds, space, bounds, recipe.precision)
    return Named(space, DensityRatio(bounds.lower, bounds.upper), recipe, statements, len(space) ** 2)


def _odds(space: Space, bounds: Bounds, precision: Precision) -> Statements:
    check_enumeration(len(space) ** 2, 8)
    events = [event_from_mask(space, single(place)) for place in range(len(space))]
    ruled_out = [event_bound(events[j], None, ZERO) for j, high in enumerate(bounds.upper) if not high]
    odds = [
        Statement(
            (Term(ONE, events[i], None), Term(Rational(-low, high), events[j], None)), ZERO, None, space, precision
        )
        for i, low in enumerate(bounds.lower)
        for j, high in enumerate(bounds.upper)
        if low and high and i != j
    ]
    return (*ruled_out, *odds)
