"""Joint models on product spaces."""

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
    """The hull of all products of one pmf from each model.

    Like every joint model, it keeps the variables of its factors, or has one for each of the `names`.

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

    It contains the strong product, and is often wider.

    >>> coin = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.4, 0.5)])
    >>> joint = independent_natural_extension(coin, coin)
    >>> len(joint.vertices), strong_product(coin, coin) < joint
    (6, True)
    """
    return CredalSet(IndependentNaturalExtension(_factors(models), names))


def marginal_extension(marginal: Model, conditionals: ByOutcome[Model], *, names: Names = None) -> CredalSet:
    """The joint model of a marginal and, for each of its outcomes, a conditional model on a second space.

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
