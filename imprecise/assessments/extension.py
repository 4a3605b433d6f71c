"""A model on some variables, as one on more that says nothing about the rest."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TypeVar, cast, overload

from imprecise.arithmetic import known_to, precision_of
from imprecise.assessments.lower_prevision import LowerPrevision
from imprecise.core import JointSpace, Model, Space, read_polytope_model
from imprecise.credal import statements_of
from imprecise.errors import InputError
from imprecise.spaces import Event, Gamble, Outcomes, Subject
from imprecise.spaces.logic import (
    Coordinates,
    Proposition,
    VariableLike,
    constraint_of,
    has_expressions,
    read_variables,
)
from imprecise.spaces.statements import ONE, Statement, event_bound, restated, with_precision


class SymbolicModel(Model):
    """Statements that hold symbols. They can be moved to another space as they stand."""

    _is_parametric = True
    statements: tuple[Statement, ...]

    @abstractmethod
    def _restated(self, space: Space, statements: Sequence[Statement]) -> SymbolicModel:
        """Other statements, under the same assumptions."""


Symbolic = TypeVar("Symbolic", bound=SymbolicModel)


@overload
def vacuous_extension(model: Symbolic, *variables: VariableLike | Space) -> Symbolic: ...  # type: ignore[overload-overlap]
@overload
def vacuous_extension(model: Model, *variables: VariableLike | Space) -> LowerPrevision: ...
def vacuous_extension(model: Model, *variables: VariableLike | Space) -> Model:
    """What a model of these variables says on their whole space, with any dependence on the others.

    It allows every joint pmf whose marginal lies in the model. Join extensions with `&`, to get the natural extension
    of given marginals.

    Parameters
    ----------
    model : PolytopeModel or ParametricModel
        Its outcomes are the variables' values; tuples for several.
    *variables : Variable, Proposition or Space
        The variables of the larger space that the model is about. If its own space has names, the larger space alone
        will do.

    Returns
    -------
    LowerPrevision or ParametricModel
        The model's statements on the larger space. A `ParametricModel` gives another.

    Raises
    ------
    InputError
        If the model's outcomes are not the variables' values, or a space alone is given for a model without names.

    See Also
    --------
    strong_product, independent_natural_extension : Joint models that assume independence.

    Examples
    --------
    >>> x, y = variables(x=["lo", "hi"], y=["lo", "hi"])
    >>> levels = Space(["lo", "hi"])
    >>> joint = vacuous_extension(levels.pmf([0.3, 0.7]), x) & vacuous_extension(levels.pmf([0.5, 0.5]), y)
    >>> joint.statements, joint.bounds((x == "hi") & (y == "hi"))
    ((P(x = lo) == 3/10, P(y = lo) == 1/2), [1/5, 1/2])
    """
    source = model if isinstance(model, SymbolicModel) else read_polytope_model(model)
    if len(variables) == 1 and isinstance(variables[0], Outcomes):
        if not source.space.names:
            raise InputError(f"{source.space} has no names; say which variables it is about: vacuous_extension(M, x).")
        coordinates = Coordinates.of(read_variables(source.space.names, variables[0]))
    else:
        coordinates = Coordinates.of(read_variables(variables))
    space, own = cast(JointSpace, coordinates.space), coordinates.own_space(JointSpace, listed=False)
    is_by_name = coordinates.are_declared and coordinates.match(source.space)
    if not is_by_name:
        _check_values(source.space, own)

    def lifted(subject: Subject) -> Subject:
        if is_by_name and has_expressions([subject]):
            return coordinates.by_name(subject)
        if isinstance(subject, Event):
            return coordinates.cylinder(Event(own, set(subject)))
        return coordinates.cylinder(known_to(own.gamble(dict(cast(Gamble, subject).items())), precision_of(subject)))

    stated = source.statements if isinstance(source, SymbolicModel) else statements_of(source)
    statements = [restated(each, space, lifted) for each in stated]
    if precision_of(source) > precision_of(*statements):  # facets do not remember it
        statements = [with_precision(each, precision_of(source)) for each in statements]
    if source.space.size < own.size:  # what the model's own space rules out
        constraint = constraint_of(cast(JointSpace, source.space)) if is_by_name else None
        possible = (
            Proposition(space, constraint) if constraint else cast(Event, lifted(Event(source.space, source.space)))
        )
        statements += [] if possible.is_sure else [event_bound(possible, ONE, ONE)]
    return (
        source._restated(space, statements) if isinstance(source, SymbolicModel) else LowerPrevision(space, statements)
    )


def _check_values(outcomes: Outcomes, values: Outcomes) -> None:
    for outcome in outcomes:
        if outcome not in values:
            raise InputError(
                f"The model's outcome {outcome!r} is no value in {values}; check the variables and their order."
            )
    if not outcomes.names and outcomes.size < values.size:
        missing = next(value for value in values if value not in outcomes)
        raise InputError(f"The model has no outcome {missing!r}; give it one for each value in {values}.")
