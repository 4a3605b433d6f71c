"""Joint models on product spaces."""

from collections.abc import Iterable
from typing import Any

from imprecise.basics.model import Model, read_model
from imprecise.basics.reading import read_values, same_space
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.joint import IndependentNaturalExtension, MarginalExtension, StrongProduct
from imprecise.errors import InputError


def _factors(models: Iterable[Any]) -> list[Model]:
    factors = list(models)
    if not factors:
        raise InputError("No model is given; give one for each variable.")
    for number, model in enumerate(factors, 1):
        read_model(model, f"Model {number}")._members(f"Model {number}")
    return factors


def strong_product(*models: Model) -> CredalSet:
    """The hull of all products of one pmf from each model.

    >>> coin = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.4, 0.5)])
    >>> strong_product(coin, coin).bounds(("H", "H"))
    [4/25, 1/4]
    """
    return StrongProduct(_factors(models))


def independent_natural_extension(*models: Model) -> CredalSet:
    """All joint pmfs under which each variable keeps its model, whatever the others' values.

    It contains the strong product, and is often wider.

    >>> coin = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.4, 0.5)])
    >>> joint = independent_natural_extension(coin, coin)
    >>> len(joint.vertices), strong_product(coin, coin) < joint
    (6, True)
    """
    return IndependentNaturalExtension(_factors(models))


def marginal_extension(marginal: Model, conditionals: Any) -> CredalSet:
    """The joint model of a marginal and, for each of its outcomes, a conditional model on a second space.

    >>> X, Y = Space(["ill", "well"]), Space(["+", "-"])
    >>> prior = CredalSet.from_statements(X, [P("ill").between(0.01, 0.1)])
    >>> joint = marginal_extension(prior, {"ill": Y.pmf([0.9, 0.1]), "well": Y.pmf([0.1, 0.9])})
    >>> joint.bounds(("ill", "+"), given=lambda pair: pair[1] == "+")
    [1/12, 1/2]
    """
    first = read_model(marginal, "The marginal").space
    names = [f"The model given {outcome!r}" for outcome in first]
    models = list(map(read_model, read_values(first, conditionals, complete="conditional model"), names))
    for model, name in zip(models, names, strict=True):
        same_space(models[0].space, model, name)
        model._members(name)
    marginal._members("The marginal")
    return MarginalExtension(marginal, models)
