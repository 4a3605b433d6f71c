"""The rules of conditioning side by side, and whether a rule's results are coherent."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from imprecise.arithmetic import Rational, precision_of
from imprecise.assessments import LowerPrevision
from imprecise.core import RULES, Interval, Model, Verdict, read_polytope_model
from imprecise.display import Block, Reported, Sentence, Table
from imprecise.errors import TooLargeError
from imprecise.spaces import (
    Event,
    P,
    event_from_mask,
    mask_of,
    prevision,
    read_choice,
    read_condition,
    read_list,
    with_precision,
)
from imprecise.support import explains_keywords, track

ALL_RULES = (*RULES, "bayesian", "dempster", "geometric")
MOST_STATEMENTS = 7000  # all conditional events on eight outcomes


def _conditional(model: Model, rule: str) -> Callable[[Event, Event], Rational | None]:
    """The lower conditional probability by a rule, or None where the rule is undefined."""
    lower, upper = cache(model.lower), cache(model.upper)

    def value(event: Event, given: Event) -> Rational | None:
        if rule in RULES:
            return model.lower(event, given=given, rule=rule)
        if rule == "dempster":
            return 1 - upper(given - event) / upper(given) if upper(given) else None
        if not lower(given):
            return Rational(given <= event) if rule == "bayesian" else None
        sure = lower(given & event)
        return sure / (sure + upper(given - event) if rule == "bayesian" else lower(given))

    return value


class Comparison(Reported, Mapping[str, Interval | None]):
    """The bounds under each rule, by its name; None where the rule is undefined.

    >>> compare_conditioning(Space(["a", "b"]).pmf([1, 0]), "b", given="b")["dempster"] is None
    True
    """

    def __init__(self, event: Event, given: Event, bounds: dict[str, Interval | None]) -> None:
        self._event, self._given, self._bounds = event, given, bounds

    def __getitem__(self, rule: str) -> Interval | None:
        return self._bounds[rule]

    def __iter__(self) -> Iterator[str]:
        return iter(self._bounds)

    def __len__(self) -> int:
        return len(self._bounds)

    def _report(self) -> list[Block]:
        rows = [[rule, *(bounds or ["undefined"] * 2)] for rule, bounds in self.items()]
        return [Sentence("Bounds on ", prevision(self._event, self._given)), Table.of(["rule", "lower", "upper"], rows)]


@explains_keywords
def compare_conditioning(model: Any, event: Any, *, given: Any) -> Comparison:
    """The bounds on an event given another, by natural and regular extension and the three belief-function rules.

    >>> m = MassFunction(Space(["a", "b", "c"]), [("a", 1/3), ({"b", "c"}, 2/3)])
    >>> compare_conditioning(m, "a", given={"a", "b"})
    Bounds on P(a | {a, b})
    rule       lower  upper
    natural    1/3    1
    regular    1/3    1
    bayesian   1/3    1
    dempster   1/3    1/3
    geometric  1      1
    """
    event, given = read_polytope_model(model).space.event(event), read_condition(model.space, given)
    bounds = {}
    for rule in ALL_RULES:
        value = _conditional(model, rule)
        lower, against = value(event, given), value(~event, given)
        bounds[rule] = None if lower is None or against is None else Interval((lower, 1 - against))
    return Comparison(event, given, bounds)


def conditioning_is_coherent(model: Any, rule: str, conditions: Any = None) -> Verdict:
    """Whether a rule's results, with the unconditional bounds, form a coherent lower conditional probability.

    It takes every event given each of `conditions` where the rule is defined; by default, given every event.
    The witness is that of `LowerPrevision.is_coherent`.

    >>> m = MassFunction(Space(["a", "b", "c"]), [("a", 1/3), ({"b", "c"}, 1/3), ({"a", "b"}, 1/3)])
    >>> [bool(conditioning_is_coherent(m, rule)) for rule in ("bayesian", "dempster")]
    [True, False]
    """
    space, value = read_polytope_model(model).space, _conditional(model, read_choice(rule, ALL_RULES, "rule"))
    whole = space.event(space)
    listed = (
        None if conditions is None else {whole, *(read_condition(space, H) for H in read_list(conditions, "events"))}
    )
    if (3 ** len(space) if listed is None else sum(2 ** len(given) for given in listed)) > MOST_STATEMENTS:
        raise TooLargeError(
            f"That makes over {MOST_STATEMENTS:,} statements; name a few conditions=, or merge outcomes."
        )
    masks = (
        range(mask_of(whole), 0, -1) if listed is None else sorted((mask_of(given) for given in listed), reverse=True)
    )
    pairs = [
        (event_from_mask(space, m), event_from_mask(space, given))
        for given in masks
        for m in range(1, given)
        if m & given == m
    ]
    bounds = ((event, given, value(event, given)) for event, given in track(pairs, "Conditioning"))
    statements = [
        with_precision(P(E, given=H) >= bound, precision_of(model)) for E, H, bound in bounds if bound is not None
    ]
    return LowerPrevision(space, statements).is_coherent()
