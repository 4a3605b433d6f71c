"""Learning: one rule applied to a pmf, or to every member of a credal set."""

from typing import overload

from imprecise.core import Model, Pmf, read_consistent
from imprecise.credal import CredalSet
from imprecise.errors import InputError
from imprecise.learning.jeffrey import JeffreyImage
from imprecise.learning.radical import RadicalPmf
from imprecise.learning.rule import LinearRule, Rule, Updated
from imprecise.learning.rules import Jeffrey


@overload
def update(model: Pmf, rule: Rule) -> Pmf: ...  # type: ignore[overload-overlap]


@overload
def update(model: RadicalPmf, rule: Rule) -> Pmf | RadicalPmf: ...


@overload
def update(model: Model, rule: Jeffrey) -> JeffreyImage: ...


@overload
def update(model: Model, rule: LinearRule) -> CredalSet: ...


@overload
def update(model: Model | RadicalPmf, rule: Rule) -> Updated: ...


def update(model: Model | RadicalPmf, rule: Rule) -> Updated:
    """Learn by `Bayes`, `Likelihood`, `BayesFactors`, `Imaging` or `Jeffrey`.

    A pmf gives a pmf. Any other model gives a `CredalSet`, or a `JeffreyImage` under Jeffrey's rule.
    Members that give the evidence probability zero drop out; `ConflictError` means that none is left.

    >>> M = CredalSet.from_statements(Space(["ill", "well"]), [P("ill").between(0.01, 0.1)])
    >>> update(M, Likelihood([0.9, 0.1])).bounds("ill")
    [1/12, 1/2]
    """
    if not isinstance(rule, Rule):
        raise InputError(f"{rule!r:.80} is not a rule; write Bayes(B), Likelihood(values) or the like.")
    if isinstance(model, RadicalPmf):
        return rule._update_radicals(model)
    return rule._update_pmf(model) if isinstance(model, Pmf) else rule._update_set(read_consistent(model))
