"""What other packages see of a space of variables, and of its expressions."""

import random
from collections.abc import Iterable, Sequence, Set
from typing import TypeVar, cast

import numpy as np

from imprecise.display import markup
from imprecise.errors import InputError
from imprecise.geometry.linear import Matrix, distinct
from imprecise.inputs import read_list
from imprecise.spaces.labels import Label
from imprecise.spaces.logic.assignments import Assignments
from imprecise.spaces.logic.circuit import Circuit
from imprecise.spaces.logic.expressions import Proposition
from imprecise.spaces.logic.functions import TRUE, Coordinate, Function, joined, renamed
from imprecise.spaces.logic.marginals import Coordinates, Joint
from imprecise.spaces.logic.operands import HasExpression
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.subject import Subject

Moved = TypeVar("Moved", bound=Subject)


def variables_of(space: Assignments) -> list[Coordinate]:
    return list(space._variables.values())


def constraint_of(space: Assignments) -> Function | None:
    return space._constraint


def circuit_on(
    space: Assignments,
    conditions: Iterable[Function] = (),
    functions: Iterable[Function] = (),
    result: Function | None = None,
) -> Circuit:
    """A `Circuit` on the variables of a space, whose own constraint joins the conditions."""
    return space._circuit(conditions, functions, result)


def as_expression(space: Assignments, item: object) -> object:
    """The whole space, a set of outcomes or one outcome as a proposition; anything else as it is."""
    if isinstance(item, Outcomes) and item == space:
        return Proposition(space, TRUE)
    is_few = isinstance(item, Set) and (len(item) <= 64 or not space._is_listable)
    if is_few and item not in space:
        outcomes = sorted(cast(Set[Label], item), key=markup.label)
        return Proposition(space, joined("or", list(map(space._truth_of, outcomes))))
    if isinstance(item, str) or (isinstance(item, tuple) and len(item) == len(space.names) > 1):
        return Proposition(space, space._truth_of(item))
    return item


def moved(subject: Moved, space: Outcomes) -> Moved:
    """An expression on a space that was made from its own."""
    return subject._on(space)


def names_in(space: Outcomes, subjects: Iterable[Subject]) -> list[str] | None:
    """The variables that they depend on, in the order of the space; None if one has no expression."""
    mentioned: set[str] = set()
    for subject in subjects:
        if not isinstance(subject, HasExpression):
            return None
        mentioned.update(subject._function.scope)
    return [name for name in space.names if name in mentioned]


# A sample is a space that holds some outcomes of another, and reads its expressions.


def sample_of(space: Joint, positions: Matrix) -> Joint:
    return space._sample(variables_of(space), positions[distinct(positions)], [space])


def is_sample(space: Assignments) -> bool:
    return space._chosen is not None


def positions_of(space: Assignments) -> Matrix:
    """A row for each outcome, with the position of each variable's value."""
    return space._positions


def scattered_outcomes(space: Assignments, tries: int) -> Matrix:
    """The positions of at least one outcome, and of some others that are the same on every run."""
    variables, draw = variables_of(space), random.Random(0).choices
    positions = np.array([draw(range(len(each.domain)), k=tries) for each in variables], dtype=np.int32).T
    if space._constraint is not None:
        positions = positions[space._constraint.at(dict(zip(space.names, positions.T, strict=True)), tries).flags()]
    return np.vstack([space._circuit().solutions(1), positions])


def seen_through(space: Joint, names: Sequence[str]) -> Joint:
    """The sample with one outcome for each possible joint value of these variables, on those alone."""
    variables = [space._variables[name] for name in names]
    places = space._possible_values(Coordinates(space, variables, variables).place)
    positions = np.array(np.unravel_index(sorted(places), [len(each.domain) for each in variables])).T
    return space._sample(variables, positions, [space])


def read_names(names: str | Iterable[str]) -> list[str]:
    """Names in a list, or in one text with spaces or commas between them."""
    listed = names.replace(",", " ").split() if isinstance(names, str) else read_list(names, "names", ordered=True)
    for name in listed:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"{name!r} cannot name a variable; give text, as in propositions('A B C').")
    if not listed:
        raise InputError("No name is given; write propositions('A B C'), or variables(x=[...], y=[...]).")
    return list(map(str, listed))


def product_of(kind: type[Joint], factors: Sequence[Outcomes], names: str | Iterable[str] | None) -> Joint:
    """The space of all the factors' variables, which may get new `names`. A factor that has none is one variable."""
    own = [name for factor in factors for name in factor.names or ("",)]
    new = own if names is None else read_names(names)
    if len(new) != len(own):
        raise InputError(f"Got {len(new)} names for {len(own)} variables; give one for each.")
    if names is None and len(set(own)) < len(own):
        twice = max(own, key=own.count)
        raise InputError(f"Two factors have a variable {twice!r}; rename them, as in names='{twice}1 {twice}2'.")
    unused = iter(new)
    variables, constraints, relatives = [], [], []
    for factor in factors:
        if not isinstance(factor, Assignments):
            variables.append(Coordinate(next(unused), factor))
            continue
        if is_sample(factor):
            raise InputError(f"{factor} holds just some outcomes; take a marginal of the model first.")
        changes = {
            name: Coordinate(next(unused), each.domain, each.is_truth) for name, each in factor._variables.items()
        }
        variables += changes.values()
        constraints += [] if factor._constraint is None else [renamed(factor._constraint, changes)]
        if all(name == each.name for name, each in changes.items()):
            relatives.append(factor)
    return kind(variables, joined("and", constraints) if constraints else None, relatives)
