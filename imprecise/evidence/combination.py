"""Combining mass functions from several sources. Each rule takes all the sources at once."""

from __future__ import annotations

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
from imprecise.inputs import read_choice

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
    return list(read_opinions(masses, _read_source, "Source").values())


def _read_source(source: object, name: str) -> MassFunction:
    model = read_model(source, name)
    if not isinstance(model, MassFunction):
        raise InputError(f"{name} is a {type(model).__name__}; convert it with MassFunction.of.")
    return model


def combine(*masses: Sources, rule: CombinationRule = "dempster") -> MassFunction:
    """Combine the mass functions of independent sources.

    Choose one focal set from each source, and give the product of their masses to their intersection: for two sources,
    m(C) is the sum of m1(A) m2(B) over all A and B that intersect in C. The first five rules differ only in what they
    do with the conflict K, the mass on empty intersections.

    - `"dempster"` rescales it away, dividing the other masses by 1 - K.
    - `"conjunctive"` keeps it on the empty set.
    - `"yager"` moves it to the whole frame.
    - `"dubois_prade"` moves each such product to the union of the clashing sets.
    - `"pcr6"` gives each such product back to the clashing sets, in proportion to their masses: of m1(A) m2(B), the set
      A gets the share m1(A) / (m1(A) + m2(B)).
    - `"disjunctive"` gives every product to the union in place of the intersection.
    - `"murphy"` averages the n sources, and combines n copies of the average by Dempster's rule.
    - `"cautious"` is for sources that may overlap. It writes each as a conjunctive combination of factors with 1 - w(A)
      on a set A and w(A) on the frame, takes the least weight w(A) for each set, and normalises the result.

    Parameters
    ----------
    *masses : MassFunction
        The sources, on one frame: one by one, as one list, or as one dict by name.
        Give them all at once, since Yager's, Dubois and Prade's, PCR6 and Murphy's rule are not associative.
    rule : str, default "dempster"
        One of the names above.

    Returns
    -------
    MassFunction

    Raises
    ------
    InputError
        If a source is no `MassFunction`, the frames differ, or the cautious rule gets a source with no mass on the
        whole frame.
    ConflictError
        If the conflict is total under Dempster's rule, or a source has mass on the empty set under any rule but that
        and the conjunctive one.
    TooLargeError
        If the work passes `limits.subsets`, or the numbers of PCR6, Murphy's or the cautious rule pass
        `limits.mass_digits`.

    See Also
    --------
    conflict : The conflict K alone.
    combination_table : Shows each product.

    References
    ----------
    Dempster (1967), for Dempster's rule.

    Shafer (2016), for the example of two witnesses.

    Yager (1987).

    Dubois and Prade (1988).

    Martin and Osswald (2006), for PCR6.

    Smets (1993), for the disjunctive rule.

    Murphy (2000).

    Denoeux (2008), for the cautious rule.

    Examples
    --------
    >>> X = Space(["limb", "no limb"])
    >>> betty, sally = (MassFunction.simple_support(X, report, 0.9) for report in X)
    >>> combine(betty, sally).items()
    [({limb}, 9/19), ({no limb}, 9/19), ({limb, no limb}, 1/19)]
    >>> combine(betty, sally, rule="yager").items()
    [({limb}, 9/100), ({no limb}, 9/100), ({limb, no limb}, 41/50)]
    """
    sources = read_sources(masses)
    apply = RULES[read_choice(rule, RULES, "rule")]
    if rule not in ("dempster", "conjunctive"):
        for number, source in enumerate(sources, 1):
            if 0 in source._masks:
                raise ConflictError(f"Source {number} has mass on the empty set; use its .normalised().")
    space = sources[0].space
    combined = apply([source._weighted for source in sources], len(space.outcomes))
    return MassFunction._of(space, combined, precision_of(*sources))


def conflict(*masses: Sources) -> Rational:
    """The mass that the conjunctive combination puts on the empty set.

    For two sources it is the sum of m1(A) m2(B) over all disjoint A and B.

    Parameters
    ----------
    *masses : MassFunction
        The sources, on one frame: one by one, as one list, or as one dict by name.

    Returns
    -------
    Rational
        It is 1 just if Dempster's rule is undefined.

    Raises
    ------
    InputError
        If a source is no `MassFunction`, or the frames differ.
    TooLargeError
        If the work passes `limits.subsets`.

    See Also
    --------
    combine : The rules that deal with this mass.

    Examples
    --------
    >>> X = Space(["limb", "no limb"])
    >>> conflict(MassFunction.simple_support(X, report, 0.9) for report in X)
    81/100
    """
    return combine(*masses, rule="conjunctive")[set()]
