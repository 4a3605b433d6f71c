"""A lower and an upper number for each outcome, and the two kinds of credal set that they bound."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import compress
from operator import gt, sub
from typing import Literal, NamedTuple

from imprecise.arithmetic import Numbers, Precision, Rational
from imprecise.core import Loss, Space, loss_error
from imprecise.credal import Named, Parameter, Recipe, Statements
from imprecise.errors import InputError
from imprecise.geometry.polytopes import DensityRatio, IntervalCore
from imprecise.spaces import (
    ONE,
    ZERO,
    Gamble,
    Statement,
    Term,
    event_bound,
    event_from_mask,
    gamble_from_row,
    row_of,
    scale_of,
)
from imprecise.support import check_enumeration

Sides = Literal["lower", "upper", "both"]


class Bounds(NamedTuple):
    """A lower and an upper number for each outcome, as integers over one denominator."""

    lower: list[int]
    upper: list[int]
    scale: int

    @classmethod
    def read(cls, space: Space, both: Numbers) -> "Bounds":
        """From the lower bounds followed by the upper ones. A pair that crosses by rounding alone is swapped."""
        lower, upper = both.row[: len(space)], both.row[len(space) :]
        for place in compress(range(len(space)), map(gt, lower, upper)):
            if not both.precision.agree(lower[place], upper[place]):
                low, high = Rational(lower[place], both.scale), Rational(upper[place], both.scale)
                outcome = space.outcomes[place]
                raise InputError(f"The lower bound {low} of {outcome!r} is above its upper bound {high}; correct one.")
            lower[place], upper[place] = upper[place], lower[place]
        return cls(lower, upper, both.scale)

    def loosened(self, below: Fraction, above: Fraction) -> "Bounds":
        """With the lower and the upper numbers moved outwards, by these shares of their size."""
        common = math.lcm(below.denominator, above.denominator)
        less, more = int(common * (1 - below)), int(common * (1 + above))
        return Bounds([x * less for x in self.lower], [x * more for x in self.upper], self.scale * common)

    def capped(self) -> "Bounds":
        """With no upper number above one."""
        return self._replace(upper=[min(x, self.scale) for x in self.upper])

    def lowers(self) -> tuple[Rational, ...]:
        return tuple(Rational(x, self.scale) for x in self.lower)

    def uppers(self) -> tuple[Rational, ...]:
        return tuple(Rational(x, self.scale) for x in self.upper)

    def parameters(self) -> dict[str, Parameter]:
        return {"lower": self.lowers(), "upper": self.uppers()}


def event_bounds(
    space: Space, mask_of: Callable[[int], int], bounds: Bounds, precision: Precision, sides: Sides = "both"
) -> Statements:
    """Bounds on one event for each outcome: "lower" ones, "upper" ones or "both"."""
    missing = [None] * len(space)
    lower, upper = missing if sides == "upper" else bounds.lowers(), missing if sides == "lower" else bounds.uppers()
    return tuple(
        event_bound(event_from_mask(space, mask_of(place)), low, high, precision)
        for place, (low, high) in enumerate(zip(lower, upper, strict=True))
    )


def single(place: int) -> int:
    return 1 << place


def up_to(place: int) -> int:
    return (2 << place) - 1


def box(space: Space, bounds: Bounds, recipe: Recipe, sides: Sides = "both") -> Named:
    """Bounds on the single outcomes, of which `sides` count as its statements."""
    size, (lower, upper, scale) = len(space), bounds
    statements = partial(event_bounds, space, single, bounds, recipe.precision)
    excesses: dict[Sides, int] = {"lower": sum(lower) - scale, "upper": scale - sum(upper)}
    for side, excess in excesses.items():
        if excess > 0:
            loss = Loss(
                statements(side), (ONE,) * size, gamble_from_row(space, [-excess] * size, scale), space.event(space)
            )
            raise loss_error(loss, "The set of intervals")
    polytope = IntervalCore(lower, list(map(sub, upper, lower)), scale - sum(lower))
    widen = partial(_wider_box, space, bounds, recipe)
    return Named(space, polytope, recipe, partial(statements, sides), 2 * size, widen)


def _wider_box(space: Space, bounds: Bounds, recipe: Recipe, error: Fraction) -> Named:
    return box(space, bounds.loosened(error, error), recipe)


def above(space: Space, lower: Gamble, recipe: Recipe) -> Named:
    """Lower bounds alone on the single outcomes."""
    return box(space, Bounds(list(row_of(lower)), [scale_of(lower)] * len(space), scale_of(lower)), recipe, "lower")


def ratio(space: Space, bounds: Bounds, recipe: Recipe) -> Named:
    if not any(bounds.upper):
        raise InputError("Every upper bound is zero, which leaves no pmf; make one positive.")
    statements, widen = partial(_odds, space, bounds, recipe.precision), partial(_wider_ratio, space, bounds, recipe)
    return Named(space, DensityRatio(bounds.lower, bounds.upper), recipe, statements, len(space) ** 2, widen)


def _wider_ratio(space: Space, bounds: Bounds, recipe: Recipe, error: Fraction) -> Named:
    return ratio(space, bounds.loosened(error, error), recipe)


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
