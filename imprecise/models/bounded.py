"""Models given by a bound for each outcome: on its probability, its density, or the distribution function."""

from bisect import bisect_left
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

from imprecise.basics.event import Event
from imprecise.basics.model import read_model
from imprecise.basics.reading import read_amounts
from imprecise.basics.space import Space, read_space
from imprecise.basics.statement import event_bound
from imprecise.credal.credal_set import CredalSet, Statements
from imprecise.errors import InputError
from imprecise.geometry.cores import Spans
from imprecise.models.named import NamedModel, Numbers, box, event_bounds, ordered, ratio, single, up_to
from imprecise.rational import Rational, read_bound, read_row, read_weight


def _probabilities(space: Space, values: Any, what: str) -> list[Rational]:
    read = read_amounts(read_space(space), values, what, read_bound)
    for outcome, value in zip(space, read, strict=True):
        if value.numerator > value.denominator:
            raise InputError(f"The {what} of {outcome!r} is {value}; it must lie between 0 and 1.")
    return read


def probability_intervals(space: Space, lower: Any, upper: Any) -> CredalSet:
    """An interval for the probability of each outcome. `.statements` keeps them, reachable or not.

    >>> M = models.probability_intervals(Space(["a", "b", "c"]), [0.1, 0.2, 0.3], [0.9, 0.4, 0.5])
    >>> M.bounds("a"), bool(LowerPrevision.of(M).is_coherent())
    ([1/10, 1/2], False)
    """
    lower, upper = _probabilities(space, lower, "lower bound"), _probabilities(space, upper, "upper bound")
    return box(space, lower, upper, "probability_intervals", lower=tuple(lower), upper=tuple(upper))


def outer_intervals(model: Any) -> CredalSet:
    """The smallest probability intervals that contain a model.

    >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1/2, 1/2, 0], [0, 1/4, 3/4]])
    >>> models.outer_intervals(M).statements[1], M < models.outer_intervals(M)
    (1/4 <= P(b) <= 1/2, True)
    """
    bounds = read_model(model)._members().outcome_bounds()
    return probability_intervals(model.space, *bounds)


def pbox(space: Space, lower: Any, upper: Any) -> CredalSet:
    """Bounds on the distribution function, with the outcomes in the order of the space.

    >>> models.pbox(Space([1, 2, 3]), [0.1, 0.5, 1], [0.3, 0.8, 1]).bounds({2})
    [1/5, 7/10]
    """
    lower, upper = _probabilities(space, lower, "lower bound"), _probabilities(space, upper, "upper bound")
    low, high, scale = ordered(space, lower, upper)
    for name, values, row in (("lower", lower, low), ("upper", upper, high)):
        for place in range(1, len(space)):
            if row[place] < row[place - 1]:
                raise InputError(
                    f"The {name} distribution function decreases at {space.outcomes[place]!r}, from "
                    f"{values[place - 1]} to {values[place]}; give cumulative probabilities."
                )
        if row[-1] != scale:
            raise InputError(
                f"The {name} distribution function ends at {values[-1]}; cumulative probabilities reach 1."
            )
    # Each level of probability may be reached anywhere between the two functions.
    levels = sorted({0, *low, *high})
    starts, stops = (
        [bisect_left(high, level) for level in levels[1:]],
        [bisect_left(low, level) + 1 for level in levels[1:]],
    )
    polytope = Spans(range(len(space)), starts, stops, [b - a for a, b in pairwise(levels)])
    statements = partial(event_bounds, space, up_to, lower, upper)
    return NamedModel(space, polytope, statements, 2 * len(space), "pbox", lower=tuple(lower), upper=tuple(upper))


def possibility(space: Space, values: Any) -> CredalSet:
    """A possibility distribution: the upper probability of an event is its most possible outcome's value.

    >>> models.possibility(Space(["a", "b", "c"]), [1, 0.6, 0.4]).bounds({"a", "b"})
    [3/5, 1]
    """
    values = _probabilities(space, values, "possibility")
    row, scale = read_row(values)
    layout = sorted(range(len(space)), key=row.__getitem__, reverse=True)
    if row[layout[0]] != scale:
        raise InputError(
            f"The possibility never reaches 1; it peaks at {max(values)}, at {space.outcomes[layout[0]]!r}."
        )
    drops = {stop: a - b for stop, (a, b) in enumerate(pairwise([*(row[j] for j in layout), 0]), 1) if a > b}
    polytope = Spans(layout, [0] * len(drops), list(drops), list(drops.values()))
    statements = partial(_tails, space, layout[::-1], values)
    return NamedModel(space, polytope, statements, len(space), "possibility", values=tuple(values))


def _tails(space: Space, rising: list[int], values: Numbers) -> Statements:
    masks = dict(zip((values[j] for j in rising), accumulate(map(single, rising)), strict=True))
    return tuple(event_bound(Event._of(space, m), None, value) for value, m in masks.items() if value < 1)


def density_ratio(space: Space, lower: Any, upper: Any) -> CredalSet:
    """The pmfs proportional to some vector between `lower` and `upper`.

    >>> models.density_ratio(Space(["a", "b", "c"]), [1, 1, 1], [2, 2, 2]).bounds("a")
    [1/5, 1/2]
    """
    lower = read_amounts(read_space(space), lower, "lower bound", read_weight)
    upper = read_amounts(space, upper, "upper bound", read_weight)
    return ratio(space, lower, upper, "density_ratio", lower=tuple(lower), upper=tuple(upper))
