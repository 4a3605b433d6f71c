"""Coletti, Petturiti and Vantaggi: conditional belief functions as lower envelopes. The instances are ours."""

from collections.abc import Set
from functools import partial
from itertools import combinations
from typing import cast

from imprecise import (
    ConditionalBelief,
    ConditionalProbability,
    FullConditionalProbability,
    Interval,
    LowerPrevision,
    MassFunction,
    P,
    Space,
    compare_conditioning,
    conditioning_is_coherent,
    plotting,
)
from imprecise.conditioning import AnyRule
from imprecise.plotting import style
from imprecise.spaces import EventLike, Label
from imprecise.textbook.results import Result

SOURCE = "Coletti, Petturiti and Vantaggi (2016), Conditional belief functions as lower envelopes"
MISPRINTS: list[str] = []

# A pension reform. The old system classes people by recent contributions; the new one by whole careers.
# No one in the sample lives abroad, yet the odds between the two classes abroad are known.
old = Space(["low", "middle", "high", "low abroad", "high abroad"])
new = Space(["minimum", "basic", "full", "treaty", "none"])
census = FullConditionalProbability(old, [[0.3, 0.5, 0.2, 0, 0], [0, 0, 0, 0.75, 0.25]])
compatible = {
    "low": {"minimum", "basic"},
    "middle": {"basic"},
    "high": {"basic", "full"},
    "low abroad": {"treaty", "none"},
    "high abroad": {"treaty"},
}
reform = census.extend(compatible, new)


def _events(space: Space) -> list[set[Label]]:
    return [set(event) for size in range(1, len(space) + 1) for event in combinations(space, size)]


def _agreements() -> int:
    """On how many conditional events the closed form equals the layered linear program over all extensions."""
    pairs = [(atom, outcome) for atom, outcomes in compatible.items() for outcome in sorted(outcomes)]

    def in_old(event: Set[Label]) -> set[Label]:
        return {pair for pair in pairs if pair[0] in event}

    def in_new(event: Set[Label]) -> set[Label]:
        return {pair for pair in pairs if pair[1] in event}

    stated = []
    for condition in (set(compatible), {"low abroad", "high abroad"}):
        for atom in sorted(condition):
            stated.append(P(in_old({atom}), given=in_old(condition)) == census.probability({atom}, given=condition))
    extensions = LowerPrevision(Space(pairs), stated)
    agreements = 0
    for H in _events(new):
        for E in _events(new):
            if E <= H and extensions.lower(in_new(E), given=in_new(H)) == reform.belief(E, given=H):
                agreements += 1
    return agreements


X = Space(["a", "b", "c"])
unsure = MassFunction(X, [({"a", "c"}, 1)])
not_full = ConditionalProbability(X, [({"a", "b"}, [1 / 2, 1 / 2, 0])])


def _by_the_only_class() -> Interval:
    """A C-class with the envelope's unconditional bounds must start with their masses, which then decide."""
    return ConditionalBelief(X, [MassFunction.of(not_full)]).bounds("a", given={"a", "b"})


prison = Space(["A (says B)", "A (says C)", "B (says C)", "C (says B)"])
a_is_freed, says_b = {"A (says B)", "A (says C)"}, {"A (says B)", "C (says B)"}
prisoners = MassFunction(prison, [(a_is_freed, 1 / 3), ("B (says C)", 1 / 3), ("C (says B)", 1 / 3)])

Y = Space(["a", "b", "c", "d"])
kept = {"a", "b", "c"}
spread = MassFunction(
    Y,
    [
        ("a", 0.1),
        ("b", 0.1),
        ("c", 0.1),
        (("a", "d"), 0.3),
        (("b", "d"), 0.1),
        (("b", "c"), 0.15),
        (("a", "c", "d"), 0.15),
    ],
)

derived = partial(Result, source=SOURCE, status="derived")
ours = partial(Result, source=SOURCE, status="ours")


def _by_rule(model: MassFunction, event: EventLike, given: EventLike, rule: str) -> Interval | None:
    return compare_conditioning(model, event, given=given)[rule]


RESULTS = [
    ours("Pensions: a basic pension", partial(reform.bounds, "basic"), ("1/2", 1)),
    ours(
        "Pensions: treaty, given no home pension",
        partial(reform.bounds, "treaty", given={"treaty", "none"}),
        ("1/4", 1),
    ),
    ours("Envelope theorem, on 211 conditional events", _agreements, 211),
    ours("Belief zero: the Bayesian rule", partial(_by_rule, unsure, "a", {"a", "b"}, "bayesian"), (0, 1)),
    ours("Belief zero: regular extension", partial(_by_rule, unsure, "a", {"a", "b"}, "regular"), (1, 1)),
    derived("Not full: a given {a, b}", partial(not_full.bounds, "a", given={"a", "b"}), ("1/2", "1/2")),
    derived("Not full: a", partial(not_full.bounds, "a"), (0, "1/2")),
    derived("Not full: a given {a, b} by any C-class that fits", _by_the_only_class, (0, 1)),
    *(
        derived(f"Three prisoners, {rule}", partial(_by_rule, prisoners, a_is_freed, says_b, rule), bounds)
        for rule, bounds in {
            "natural": (0, "1/2"),
            "regular": (0, "1/2"),
            "bayesian": (0, "1/2"),
            "dempster": ("1/2", "1/2"),
            "geometric": (0, 0),
        }.items()
    ),
    *(
        ours(
            f"Three prisoners: {rule} is coherent",
            partial(conditioning_is_coherent, prisoners, cast(AnyRule, rule)),
            holds,
        )
        for rule, holds in {"bayesian": True, "dempster": False, "geometric": False}.items()
    ),
]


def figure_rules() -> style.Panel:
    """One belief function of our own on four outcomes, conditioned on three of them by each rule."""
    results = {
        "Bayesian rule": spread.condition(kept, rule="bayesian"),
        "natural and regular extension": spread.condition(kept, rule="natural"),
        "Dempster\N{RIGHT SINGLE QUOTATION MARK}s rule": spread.condition(kept, rule="dempster"),
        "geometric rule": spread.condition(kept, rule="geometric"),
    }
    canvas = plotting.Simplex(X, plotting.panels(1, 6.4, 4.8)[0])
    for name, result in results.items():
        # The outcome d has no mass left, so it can go to any corner of the triangle.
        canvas.add(result.map(lambda x: x if x in kept else "a", X), name, coordinates=False)
    return canvas.ax


FIGURES = {"coletti-rules": figure_rules}
