"""The two ways to make a space of named variables."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import cast

from imprecise.core.space import JointSpace
from imprecise.errors import InputError
from imprecise.inputs import named, read_list
from imprecise.spaces import Alone, Event, Label, Outcomes, read_event
from imprecise.spaces.logic import Coordinate, Proposition, Variable, function_of, joined, read_names

Constraint = Callable[..., Event | Iterable[Event]]

TRUTH_VALUES = Outcomes([False, True])


def _declared(variables: Sequence[Coordinate], such_that: Constraint | None) -> tuple[object, ...]:
    space = JointSpace(variables)
    if such_that is not None:
        if not callable(such_that):
            raise InputError("such_that takes a function of the variables, as in such_that=lambda A, B: A.implies(B).")
        try:
            inspect.signature(such_that).bind(*space.names)
        except TypeError:
            raise InputError(f"such_that must take all {len(variables)} variables, in order: {space}.") from None
        stated = such_that(*(space[name] for name in space.names))
        parts = read_list(stated, "events") if isinstance(stated, list | tuple | Iterator) else [stated]
        for part in parts:
            if not isinstance(part, Event):
                raise InputError(f"such_that gave {part!r:.80}, and no event; write one like A.implies(B) or x <= y.")
        constraint = joined("and", [function_of(space, read_event(space, part)) for part in parts])
        if Proposition(space, constraint).is_empty:
            raise InputError(
                f"No outcome is left, since {constraint.notation.text} is impossible. such_that gives what can happen; "
                "to rule an event out, negate it, as in such_that=lambda A, B: ~(A & B)."
            )
        space = JointSpace(variables, constraint)
    return (tuple if len(variables) > 1 else Alone)(space[name] for name in space.names)


def variables(*, such_that: Constraint | None = None, **values: Iterable[Label]) -> tuple[Variable, ...]:
    """One `Variable` for each name, with these values, on their product space.

    Declare all the variables of a problem in one call, since those of different spaces never mix.

    Parameters
    ----------
    such_that : function, optional
        It takes all the variables in order, and returns the event of what is logically possible, or a list of such
        events. The other outcomes are left out of the space.
    **values : list, tuple or range
        The values of each variable under its name, as in `die=range(1, 7)`.

    Returns
    -------
    tuple of Variable
        It is a tuple for one name too, so write `(x,) = variables(x=[1, 2])`. Each has their common `space`.

    Raises
    ------
    InputError
        If `such_that` does not take all the variables, gives no event, or leaves no outcome.

    See Also
    --------
    propositions : The same for what is true or false.

    Examples
    --------
    >>> low, high = variables(low=range(1, 4), high=range(1, 4), such_that=lambda low, high: low < high)
    >>> low.space.outcomes, LowerPrevision(low.space, [P(low == 1) >= 0.8]).bounds(high - low)
    (((1, 2), (1, 3), (2, 3)), [1, 2])
    """
    declared = [
        Coordinate(name, named(f"The values of {name}", Outcomes, values[name])) for name in read_names(list(values))
    ]
    return cast(tuple[Variable, ...], _declared(declared, such_that))


def propositions(names: str | Iterable[str], such_that: Constraint | None = None) -> tuple[Proposition, ...]:
    """One event for each name, on the space of their truth values.

    Parameters
    ----------
    names : str or list of str
        They come in a list, or in one text such as `"A B"`.
    such_that : function, optional
        It takes all the propositions in order, and returns the event of what is logically possible, or a list of such
        events. The other outcomes are left out of the space.

    Returns
    -------
    tuple of Proposition
        It is a tuple for one name too, so write `(A,) = propositions("A")`. Each has their common `space`.

    Raises
    ------
    InputError
        If `such_that` does not take all the propositions, gives no event, or leaves no outcome.

    See Also
    --------
    variables : The same for quantities with any values.

    Examples
    --------
    >>> A, B = propositions("A B")
    >>> L = LowerPrevision(A.space, [P(A) >= 0.9, P(B, given=A) >= 0.8])
    >>> L.statements, L.bounds(B)
    ((P(A) >= 9/10, P(B | A) >= 4/5), [18/25, 1])
    >>> propositions("penguin bird", such_that=lambda penguin, bird: penguin.implies(bird))[0].space.outcomes
    ((False, False), (False, True), (True, True))
    """
    declared = [Coordinate(name, TRUTH_VALUES, is_truth=True) for name in read_names(names)]
    return cast(tuple[Proposition, ...], _declared(declared, such_that))
