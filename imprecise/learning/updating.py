"""Learning: one rule applied to a pmf, or to every member of a credal set."""

from __future__ import annotations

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
    """Learn from evidence: apply a rule to a pmf, or to every member of a model.

    Members that give the evidence probability zero drop out.

    Parameters
    ----------
    model : PolytopeModel or RadicalPmf
        The prior: a pmf, a credal set, a mass function or the like.
    rule : Bayes, Likelihood, BayesFactors, Imaging or Jeffrey
        The evidence, with the way to learn from it.

    Returns
    -------
    Pmf, RadicalPmf, CredalSet or JeffreyImage
        A pmf gives a pmf. Any other model gives a `CredalSet`, or a `JeffreyImage` under Jeffrey's rule.

    Raises
    ------
    InputError
        If `rule` is no rule, or does not fit the model's space.
    SureLossError
        If the model incurs a loss.
    ConflictError
        If every member gives the evidence probability zero, so that none is left.

    See Also
    --------
    commutes : Whether it matters if a group pools before or after it updates.

    References
    ----------
    Stewart and Ojea Quintana (2018).

    Examples
    --------
    >>> M = CredalSet.from_statements(Space(["ill", "well"]), [P("ill").between(0.01, 0.1)])
    >>> update(M, Likelihood([0.9, 0.1])).bounds("ill")
    [1/12, 1/2]
    """
    if not isinstance(rule, Rule):
        raise InputError(f"{rule!r:.80} is not a rule; write Bayes(B), Likelihood(values) or the like.")
    if isinstance(model, RadicalPmf):
        return rule._update_radicals(model)
    return rule._update_pmf(model) if isinstance(model, Pmf) else rule._update_set(read_consistent(model))
