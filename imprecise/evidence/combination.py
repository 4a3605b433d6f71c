"""Combining mass functions from several sources. Each rule takes all the sources at once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from imprecise.arithmetic import Rational, precision_of
from imprecise.core import read_model
from imprecise.credal import read_opinions
from imprecise.errors import ConflictError, InputError
from imprecise.evidence import rules
from imprecise.evidence.cautious import cautious
from imprecise.evidence.convolution import conjoin
from imprecise.evidence.focal_sets import Weighted
from imprecise.evidence.mass import MassFunction
from imprecise.spaces import read_choice

Sources = MassFunction | Iterable[MassFunction] | Mapping[Any, MassFunction]
CombinationRule = Literal[
    "dempster", "conjunctive", "disjunctive", "yager", "dubois_prade", "pcr6", "cautious", "murphy"
]

RULES: dict[CombinationRule, Callable[[Sequence[Weighted], int], Weighted]] = {
    "dempster": rules.dempster,
    "conjunctive": conjoin,
    "disjunctive": rules.disjunctive,
    "yager": rules.yager,
    "dubois_prade": rules.dubois_prade,
    "pcr6": rules.pcr6,
    "cautious": cautious,
    "murphy": rules.murphy,
}


def read_sources(masses: Sequence[Sources]) -> Sequence[MassFunction]:
    # The usual call lists mass functions on one and the same space, and needs no names for errors.
    first = masses[0] if masses else None
    if type(first) is MassFunction:
        listed = []
        for source in masses:
            if type(source) is MassFunction and source.space is first.space:
                listed.append(source)
        if len(listed) == len(masses):
            return listed
    return list(read_opinions(masses, _read_source, "Source").values())


def _read_source(source: object, name: str) -> MassFunction:
    model = read_model(source, name)
    if not isinstance(model, MassFunction):
        raise InputError(f"{name} is a {type(model).__name__}; convert it with MassFunction.of.")
    return model


def combine(*masses: Sources, rule: CombinationRule = "dempster") -> MassFunction:
    """Combine independent sources. The rules differ in what they do with the mass on empty intersections.

    `"dempster"` rescales it away, `"conjunctive"` keeps it on the empty set, `"yager"` moves it to the frame,
    `"dubois_prade"` to the union, and `"pcr6"` back to the clashing sets in proportion to their masses.
    `"disjunctive"` takes unions throughout, `"murphy"` combines copies of the average by Dempster's rule,
    and `"cautious"`, for sources that may overlap, takes the least of their weight functions, normalised.
    PCR6, Murphy's and the cautious rule raise `TooLargeError` once their numbers pass `limits.mass_digits`.

    >>> X = Space(["limb", "no limb"])
    >>> betty, sally = (MassFunction.simple_support(X, report, 0.9) for report in X)
    >>> combine(betty, sally).items()
    [({limb}, 9/19), ({no limb}, 9/19), ({limb, no limb}, 1/19)]
    """
    sources = read_sources(masses)
    apply = rules.dempster if rule == "dempster" else RULES[read_choice(rule, RULES, "rule")]
    if rule not in ("dempster", "conjunctive"):
        for number, source in enumerate(sources, 1):
            if 0 in source._masks:
                raise ConflictError(f"Source {number} has mass on the empty set; use its .normalised().")
    space = sources[0].space
    combined = apply([(source._masks, source._weights) for source in sources], len(space.outcomes))
    return MassFunction._of(space, combined, precision_of(*sources))


def conflict(*masses: Sources) -> Rational:
    """The mass that the conjunctive combination puts on the empty set.

    >>> X = Space(["limb", "no limb"])
    >>> conflict(MassFunction.simple_support(X, report, 0.9) for report in X)
    81/100
    """
    return combine(*masses, rule="conjunctive")[set()]
