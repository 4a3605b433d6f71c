"""What the named models share: a recipe, and a list of statements that is made only when asked for."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import compress
from operator import gt, sub
from typing import Any, NamedTuple

from imprecise.basics.assessment import Assessment, loss_error
from imprecise.basics.certificates import Certificate, Loss
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.space import Space
from imprecise.basics.statement import ONE, ZERO, Statement, Term, event_bound
from imprecise.credal.credal_set import CredalSet, Statements
from imprecise.errors import InputError
from imprecise.geometry.cores import Capped
from imprecise.geometry.effort import check_enumeration
from imprecise.geometry.greedy import ClosedForm
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.ratio import Ratio
from imprecise.geometry.rows import Matrix
from imprecise.precision import Precision
from imprecise.rational import Rational
from imprecise.vectors import Numbers

SHORT_TABLE = 200_000  # coefficients; up to here linear programs may use a model's statements


class Recipe(NamedTuple):
    """A function of `models` with its arguments, as they were read."""

    name: str
    parameters: dict[str, Any]
    precision: Precision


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

    def parameters(self) -> dict[str, Any]:
        return {"lower": self.lowers(), "upper": self.uppers()}


class NamedModel(CredalSet):
    """A credal set that remembers its `name` in `models` and its `parameters`.

    >>> M = models.linear_vacuous(Space(["a", "b"]), [0.5, 0.5], 0.1)
    >>> M.name, M.parameters
    ('linear_vacuous', {'centre': (1/2, 1/2), 'd': 1/10})
    """

    def __init__(
        self,
        space: Space,
        polytope: ClosedForm,
        statements: Callable[[], Statements] | None,
        count: int,
        recipe: Recipe,
        widen: Callable[[Fraction], "NamedModel"] | None = None,
    ) -> None:
        super().__init__(space, polytope, statements, recipe.precision)
        self.name, self._parameters, self._widen = recipe.name, recipe.parameters, widen
        self._is_short = statements is not None and count * len(space) <= SHORT_TABLE
        if statements and self._is_short:
            polytope.describe = partial(_rows, space, statements)

    @property
    def parameters(self) -> dict[str, Any]:
        """The arguments that built it, as they were read."""
        return dict(self._parameters)

    def _widened(self, error: Fraction) -> Polytope:
        return self._widen(error + self._precision.error)._polytope if self._widen else super()._widened(error)

    def _certificate(self, gamble: Gamble, given: Event | None, rule: str) -> Certificate:
        return (
            self._assessment.explain(gamble, given, rule)
            if self._is_short
            else super()._certificate(gamble, given, rule)
        )


def _rows(space: Space, statements: Callable[[], Statements]) -> Matrix:
    return Assessment(space, statements()).layered.rows


def event_bounds(
    space: Space, mask_of: Callable[[int], int], bounds: Bounds, precision: Precision, sides: str = "both"
) -> Statements:
    """Bounds on one event for each outcome: "lower" ones, "upper" ones or "both"."""
    missing = [None] * len(space)
    lower, upper = missing if sides == "upper" else bounds.lowers(), missing if sides == "lower" else bounds.uppers()
    return tuple(
        event_bound(Event._of(space, mask_of(place)), low, high, precision)
        for place, (low, high) in enumerate(zip(lower, upper, strict=True))
    )


def single(place: int) -> int:
    return 1 << place


def up_to(place: int) -> int:
    return (2 << place) - 1


def box(space: Space, bounds: Bounds, recipe: Recipe, sides: str = "both") -> NamedModel:
    """Bounds on the single outcomes, of which `sides` count as its statements."""
    size, (lower, upper, scale) = len(space), bounds
    statements = partial(event_bounds, space, single, bounds, recipe.precision)
    for side, excess in (("lower", sum(lower) - scale), ("upper", scale - sum(upper))):
        if excess > 0:
            loss = Loss(statements(side), (ONE,) * size, Gamble._of(space, [-excess] * size, scale), space.event(space))
            raise loss_error(loss, "The set of intervals")
    polytope = Capped(lower, list(map(sub, upper, lower)), scale - sum(lower))
    widen = partial(_wider_box, space, bounds, recipe)
    return NamedModel(space, polytope, partial(statements, sides), 2 * size, recipe, widen)


def _wider_box(space: Space, bounds: Bounds, recipe: Recipe, error: Fraction) -> NamedModel:
    return box(space, bounds.loosened(error, error), recipe)


def above(space: Space, lower: Gamble, recipe: Recipe) -> NamedModel:
    """Lower bounds alone on the single outcomes."""
    return box(space, Bounds(list(lower._row), [lower._scale] * len(space), lower._scale), recipe, "lower")


def ratio(space: Space, bounds: Bounds, recipe: Recipe) -> NamedModel:
    if not any(bounds.upper):
        raise InputError("Every upper bound is zero, which leaves no pmf; make one positive.")
    statements, widen = partial(_odds, space, bounds, recipe.precision), partial(_wider_ratio, space, bounds, recipe)
    return NamedModel(space, Ratio(bounds.lower, bounds.upper), statements, len(space) ** 2, recipe, widen)


def _wider_ratio(space: Space, bounds: Bounds, recipe: Recipe, error: Fraction) -> NamedModel:
    return ratio(space, bounds.loosened(error, error), recipe)


def _odds(space: Space, bounds: Bounds, precision: Precision) -> Statements:
    check_enumeration(len(space) ** 2, 8)
    events = [Event._of(space, single(place)) for place in range(len(space))]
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
