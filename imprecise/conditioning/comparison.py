"""The rules of conditioning side by side, and whether a rule's results are coherent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from imprecise.arithmetic import Rational, precision_of
from imprecise.assessments import LowerPrevision
from imprecise.core import RULES, ConditioningRule, Interval, Model, Space, Verdict, read_model, read_space
from imprecise.display import Block, Reported, Sentence, Table
from imprecise.errors import TooLargeError
from imprecise.evidence import MassConditioningRule
from imprecise.inputs import read_choice, read_list
from imprecise.spaces import Event, EventLike, event_from_mask, mask_of, read_condition, read_event, read_queried_mask
from imprecise.spaces.statements import P, prevision, with_precision
from imprecise.support import explains_keywords, track

AnyRule = ConditioningRule | MassConditioningRule
ALL_RULES: tuple[AnyRule, ...] = (*RULES, "bayesian", "dempster", "geometric")
MOST_STATEMENTS = 7000  # all conditional events on eight outcomes


class _Conditionals:
    """A model's lower conditional probabilities. The rules for belief functions are applied to its bounds on events."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._belief, self._plausibility = cache(model.lower), cache(model.upper)

    def lower(self, event: Event, given: Event, rule: AnyRule) -> Rational | None:
        """None where the rule is undefined."""
        belief, plausibility = self._belief, self._plausibility
        match rule:
            case "natural" | "regular":
                return self._model.lower(event, given=given, rule=rule)
            case "dempster":
                return 1 - plausibility(given & ~event) / plausibility(given) if plausibility(given) else None
            case "geometric":
                return belief(given & event) / belief(given) if belief(given) else None
            case "bayesian":
                if not belief(given):
                    return Rational(1 if given <= event else 0)  # vacuous on the condition
                return belief(given & event) / (belief(given & event) + plausibility(given & ~event))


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
def compare_conditioning(model: Model, event: EventLike, *, given: EventLike) -> Comparison:
    """The bounds on an event given another, by natural and regular extension and the three belief-function rules.

    For the event A given B, with Bel and Pl for the model's lower and upper probabilities, the rules are these.

    - `"natural"` conditions every member on B, and is vacuous on B if Bel(B) = 0.
    - `"regular"` first drops the members that give B probability zero, unless they all do.
    - `"bayesian"` has the lower bound `Bel(A & B) / (Bel(A & B) + Pl(B - A))`, and is vacuous on B if Bel(B) = 0.
    - `"dempster"` has the upper bound `Pl(A & B) / Pl(B)`.
    - `"geometric"` has the lower bound `Bel(A & B) / Bel(B)`.

    Parameters
    ----------
    model : Model
        Any model with numeric bounds; it need not be a mass function.
    event, given : set, label or Event
        The events A and B.

    Returns
    -------
    Mapping
        It prints as a table. The name of a rule gives its `Interval`, or None where the rule is undefined.

    Raises
    ------
    InputError
        If `given` is empty.
    SureLossError
        If the model incurs a loss.

    See Also
    --------
    conditioning_is_coherent : Whether a rule's results are coherent.
    MassFunction.condition : Gives the conditional masses.

    References
    ----------
    Quaeghebeur (2022), section 3.5, for natural and regular extension.

    Coletti, Petturiti and Vantaggi (2016).

    Examples
    --------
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
    space = read_model(model).space
    read_queried_mask(space, event)
    event, given = read_event(space, event), read_condition(space, given)
    conditionals = _Conditionals(model)
    bounds: dict[str, Interval | None] = {}
    for rule in ALL_RULES:
        lower, against = conditionals.lower(event, given, rule), conditionals.lower(~event, given, rule)
        bounds[rule] = None if lower is None or against is None else Interval((lower, 1 - against))
    return Comparison(event, given, bounds)


def conditioning_is_coherent(model: Model, rule: AnyRule, conditions: Iterable[EventLike] | None = None) -> Verdict:
    """Whether a rule's results, with the unconditional bounds, form a coherent lower conditional probability.

    It takes every event given each of `conditions` where the rule is defined.

    Parameters
    ----------
    model : Model
        Any model with numeric bounds; it need not be a mass function.
    rule : {"natural", "regular", "bayesian", "dempster", "geometric"}
        `compare_conditioning` defines them.
    conditions : list of events, optional
        The events to condition on; by default, every one that is not empty.

    Returns
    -------
    Verdict
        The witness is that of `LowerPrevision.is_coherent`.

    Raises
    ------
    InputError
        If the rule is unknown, or a condition is empty.
    SureLossError
        If the model incurs a loss.
    TooLargeError
        If there are over 7,000 conditional events, as there are by default on more than eight outcomes.

    See Also
    --------
    compare_conditioning : The bounds that the rules give for one event.

    References
    ----------
    Coletti, Petturiti and Vantaggi (2016), section 5.

    Examples
    --------
    >>> m = MassFunction(Space(["a", "b", "c"]), [("a", 1/3), ({"b", "c"}, 1/3), ({"a", "b"}, 1/3)])
    >>> [bool(conditioning_is_coherent(m, rule)) for rule in ("bayesian", "dempster")]
    [True, False]
    """
    space = read_space(read_model(model).space)
    rule = read_choice(rule, ALL_RULES, "rule")
    conditionals, statements = _Conditionals(model), []
    for event, given in track(_conditional_events(space, conditions), "Conditioning"):
        bound = conditionals.lower(event, given, rule)
        if bound is not None:
            statements.append(with_precision(P(event, given=given) >= bound, precision_of(model)))
    return LowerPrevision(space, statements).is_coherent()


def _conditional_events(space: Space, conditions: Iterable[EventLike] | None) -> list[tuple[Event, Event]]:
    """Each non-empty proper part of each condition, with that condition. The whole space is always one."""
    whole = (1 << len(space)) - 1
    masks: Iterable[int]
    if conditions is None:
        masks, count = range(whole, 0, -1), 3 ** len(space)
    else:
        listed = {mask_of(read_condition(space, item)) for item in read_list(conditions, "events")}
        masks = sorted(listed | {whole}, reverse=True)
        count = sum(2 ** mask.bit_count() for mask in masks)
    if count > MOST_STATEMENTS:
        raise TooLargeError(
            f"That makes over {MOST_STATEMENTS:,} statements; name a few conditions=, or merge outcomes."
        )
    pairs = []
    for given in masks:
        for part in range(1, given):
            if part & given == part:
                pairs.append((event_from_mask(space, part), event_from_mask(space, given)))
    return pairs
