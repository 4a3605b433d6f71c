"""What the named models share: a recipe, and a list of statements that is made only when asked for."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from operator import gt, sub
from typing import Any

from imprecise.basics.assessment import Assessment, loss_error
from imprecise.basics.certificates import Certificate, Loss
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.space import Space
from imprecise.basics.statement import ONE, Statement, Term, event_bound
from imprecise.credal.credal_set import CredalSet, Statements
from imprecise.errors import InputError
from imprecise.geometry.cores import Capped
from imprecise.geometry.effort import check_enumeration
from imprecise.geometry.greedy import ClosedForm
from imprecise.geometry.ratio import Ratio
from imprecise.geometry.rows import Matrix
from imprecise.rational import Rational, read_row

SHORT_TABLE = 200_000  # coefficients; up to here linear programs may use a model's statements

Numbers = Sequence[Rational]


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
        name: str,
        **parameters: Any,
    ) -> None:
        super().__init__(space, polytope, statements)
        self.name, self._parameters = name, parameters
        self._is_short = statements is not None and count * len(space) <= SHORT_TABLE
        if statements and self._is_short:
            polytope.describe = partial(_rows, space, statements)

    @property
    def parameters(self) -> dict[str, Any]:
        """The arguments that built it, as they were read."""
        return dict(self._parameters)

    def _certificate(self, gamble: Gamble, given: Event | None, rule: str) -> Certificate:
        return (
            self._assessment.explain(gamble, given, rule)
            if self._is_short
            else super()._certificate(gamble, given, rule)
        )


def _rows(space: Space, statements: Callable[[], Statements]) -> Matrix:
    return Assessment(space, statements()).layered.rows


def event_bounds(space: Space, mask_of: Callable[[int], int], lower: Any, upper: Any) -> Statements:
    """Bounds on one event for each outcome; either list may be None."""
    missing = [None] * len(space)
    return tuple(
        event_bound(Event._of(space, mask_of(place)), low, high)
        for place, (low, high) in enumerate(zip(lower or missing, upper or missing, strict=True))
    )


def single(place: int) -> int:
    return 1 << place


def up_to(place: int) -> int:
    return (2 << place) - 1


def ordered(space: Space, lower: Sequence[Any], upper: Sequence[Any]) -> tuple[list[int], list[int], int]:
    """Both lists of bounds over one denominator."""
    row, scale = read_row([*lower, *upper])
    low, high = row[: len(space)], row[len(space) :]
    for place in compress(range(len(space)), map(gt, low, high)):
        bounds = f"{lower[place]} of {space.outcomes[place]!r} is above its upper bound {upper[place]}"
        raise InputError(f"The lower bound {bounds}; correct one.")
    return low, high, scale


def box(space: Space, lower: Numbers | None, upper: Numbers | None, name: str, /, **parameters: Any) -> NamedModel:
    """Bounds on the single outcomes."""
    size = len(space)
    low, high, scale = ordered(space, lower or [0] * size, upper or [1] * size)
    for bounds, excess in (((lower, None), sum(low) - scale), ((None, upper), scale - sum(high))):
        if excess > 0:
            payoff = Gamble._of(space, [-excess] * size, scale)
            loss = Loss(event_bounds(space, single, *bounds), (ONE,) * size, payoff, space.event(space))
            raise loss_error(loss, "The set of intervals")
    polytope = Capped(low, list(map(sub, high, low)), scale - sum(low))
    return NamedModel(space, polytope, partial(event_bounds, space, single, lower, upper), 2 * size, name, **parameters)


def ratio(space: Space, lower: Numbers, upper: Numbers, name: str, /, **parameters: Any) -> NamedModel:
    low, high, _ = ordered(space, lower, upper)
    if not any(high):
        raise InputError("Every upper bound is zero, which leaves no pmf; make one positive.")
    return NamedModel(space, Ratio(low, high), partial(_odds, space, lower, upper), len(space) ** 2, name, **parameters)


def _odds(space: Space, lower: Numbers, upper: Numbers) -> Statements:
    check_enumeration(len(space) ** 2, 8)
    events = [Event._of(space, single(place)) for place in range(len(space))]
    ruled_out = [event_bound(events[j], None, high) for j, high in enumerate(upper) if not high]
    odds = [
        Statement((Term(ONE, events[i], None), Term(-low / high, events[j], None)), Rational(0), None, space)
        for i, low in enumerate(lower)
        for j, high in enumerate(upper)
        if low and high and i != j
    ]
    return (*ruled_out, *odds)
