"""Joint models on product spaces."""

import math
from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np

from imprecise.basics.model import Model, read_model
from imprecise.basics.reading import read_values, same_space
from imprecise.basics.space import Space
from imprecise.credal.credal_set import CredalSet
from imprecise.errors import InputError
from imprecise.geometry.derived import embedded
from imprecise.geometry.described import Halfspaces
from imprecise.geometry.effort import check_table
from imprecise.geometry.mixture import Product, mixture
from imprecise.geometry.polytope import Polytope


def _factors(models: Iterable[Any]) -> tuple[Space, list[Polytope]]:
    named = {f"Model {number}": model for number, model in enumerate(models, 1)}
    if not named:
        raise InputError("No model is given; give one for each variable.")
    parts = [read_model(model, name)._members(name) for name, model in named.items()]
    return Space.product(*(model.space for model in named.values())), parts


def strong_product(*models: Model) -> CredalSet:
    """The hull of all products of one pmf from each model.

    >>> coin = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.4, 0.5)])
    >>> strong_product(coin, coin).bounds(("H", "H"))
    [4/25, 1/4]
    """
    space, parts = _factors(models)
    return CredalSet(space, reduce(Product, parts))


def independent_natural_extension(*models: Model) -> CredalSet:
    """All joint pmfs under which each variable keeps its model, whatever the others' values.

    It contains the strong product, and is often wider.

    >>> coin = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.4, 0.5)])
    >>> joint = independent_natural_extension(coin, coin)
    >>> len(joint.vertices), strong_product(coin, coin) < joint
    (6, True)
    """
    space, parts = _factors(models)
    sizes = [part.size for part in parts]
    check_table(sum(len(part.rows) * len(space) // part.size for part in parts), len(space))
    blocks = []
    for k, part in enumerate(parts):
        before, after = (np.eye(math.prod(others), dtype=np.int64) for others in (sizes[:k], sizes[k + 1 :]))
        blocks.append(np.kron(np.kron(before, part.rows), after).reshape(-1, len(space)))
    return CredalSet(space, Halfspaces(np.vstack(blocks)))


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
    parts = []
    for block, (model, name) in enumerate(zip(models, names, strict=True)):
        same_space(models[0].space, model, name)
        parts.append(embedded(model._members(name), block, len(first)))
    return CredalSet(Space.product(first, models[0].space), mixture(marginal._members("The marginal"), parts, True))
