"""Joint models on product spaces."""

from __future__ import annotations

from collections.abc import Sequence

from imprecise.core import Model, PolytopeModel, read_consistent
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.joint import IndependentNaturalExtension, MarginalExtension, Names, StrongProduct
from imprecise.errors import InputError
from imprecise.spaces import ByOutcome, read_values, same_space


def _factors(models: Sequence[Model]) -> list[PolytopeModel]:
    if not models:
        raise InputError("No model is given; give one for each variable.")
    return [read_consistent(model, f"Model {number}") for number, model in enumerate(models, 1)]


def strong_product(*models: Model, names: Names = None) -> CredalSet:
    """The joint model of strong independence: the hull of all products of one pmf from each model.

    The product of p and q gives the outcome (x, y) the probability p(x) q(y).

    Parameters
    ----------
    *models : PolytopeModel
        One for each variable, such as a pmf or a credal set.
    names : str or list of str, optional
        A name for each variable, in a list or in one text such as `"first second"`. Without them, the joint
        model keeps the variables of its factors.

    Returns
    -------
    CredalSet
        It is on the `Space.product` of their spaces, whose outcomes are tuples.

    Raises
    ------
    SureLossError
        If a model is inconsistent.

    See Also
    --------
    independent_natural_extension : A weaker kind of independence.
    vacuous_extension : Assumes no independence.

    Examples
    --------
    >>> coin = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.4, 0.5)])
    >>> strong_product(coin, coin).bounds(("H", "H"))
    [4/25, 1/4]
    >>> both = strong_product(coin, coin, names="first second")
    >>> both.bounds(both.space["first"] == both.space["second"])
    [1/2, 13/25]
    """
    return CredalSet(StrongProduct(_factors(models), names))


def independent_natural_extension(*models: Model, names: Names = None) -> CredalSet:
    """All joint pmfs under which each variable keeps its model, whatever the others' values.

    This is epistemic independence. The conditional pmf of a variable may vary with the others' values, as long as it
    stays in that variable's model. So the result contains the strong product, and is often wider.

    Parameters
    ----------
    *models : PolytopeModel
        One for each variable, such as a pmf or a credal set.
    names : str or list of str, optional
        A name for each variable, in a list or in one text such as `"first second"`. Without them, the joint
        model keeps the variables of its factors.

    Returns
    -------
    CredalSet
        It is on the `Space.product` of their spaces, whose outcomes are tuples.

    Raises
    ------
    SureLossError
        If a model is inconsistent.

    See Also
    --------
    strong_product : The mixtures of products of members.

    Examples
    --------
    >>> coin = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.4, 0.5)])
    >>> joint = independent_natural_extension(coin, coin)
    >>> joint.bounds({("H", "H"), ("T", "T")}), strong_product(coin, coin) < joint
    ([5/11, 5/9], True)
    """
    return CredalSet(IndependentNaturalExtension(_factors(models), names))


def marginal_extension(marginal: Model, conditionals: ByOutcome[Model], *, names: Names = None) -> CredalSet:
    """The joint model of a marginal and, for each of its outcomes, a conditional model on a second space.

    A member gives (x, y) the probability p(x) q(y), where p is in the marginal and q is in the model given x. The
    choice of q for one x does not restrict that for another.

    Parameters
    ----------
    marginal : PolytopeModel
        The model of the first variable, such as a pmf or a credal set.
    conditionals : dict, list or function
        A model of the second variable for each outcome of the first. All are on one space.
    names : str or list of str, optional
        A name for each variable, in a list or in one text such as `"state test"`. Without them, the joint model
        keeps the variables of its factors.

    Returns
    -------
    CredalSet
        It is on the `Space.product` of the two spaces, whose outcomes are tuples.

    Raises
    ------
    InputError
        If an outcome has no conditional model, or those models are on different spaces.
    SureLossError
        If a model is inconsistent.

    See Also
    --------
    strong_product : For independent variables.
    CredalNetwork : For many variables that depend on each other.

    Examples
    --------
    >>> X, Y = Space(["ill", "well"]), Space(["+", "-"])
    >>> prior = CredalSet.from_statements(X, [P("ill").between(0.01, 0.1)])
    >>> tests = {"ill": Y.pmf([0.9, 0.1]), "well": Y.pmf([0.1, 0.9])}
    >>> joint = marginal_extension(prior, tests, names="state test")
    >>> joint.bounds(joint.space["state"] == "ill", given=joint.space["test"] == "+")
    [1/12, 1/2]
    """
    first = read_consistent(marginal, "The marginal")
    titles = [f"The model given {outcome!r}" for outcome in first.space]
    models = list(map(read_consistent, read_values(first.space, conditionals, complete="conditional model"), titles))
    for model, title in zip(models, titles, strict=True):
        same_space(models[0].space, model, title)
    return CredalSet(MarginalExtension([first, *models], names))
