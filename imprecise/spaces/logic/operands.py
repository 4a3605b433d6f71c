"""What has an expression, and how anything else becomes an operand of one."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Number
from typing import Any, Self, cast

from imprecise.arithmetic import exact, read_number, symbolic
from imprecise.display import Notation
from imprecise.errors import InputError
from imprecise.spaces.event import Event, flags_of
from imprecise.spaces.gamble import Gamble, Operand, read_gamble
from imprecise.spaces.logic.assignments import Assignments
from imprecise.spaces.logic.functions import (
    Constant,
    Function,
    Lookup,
    Operation,
    Value,
    plain_number,
    plain_payoffs,
    replaced,
)
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.subject import GambleLike, Subject
from imprecise.support import check_power


class HasExpression(Subject):
    """A function of the variables, on a space."""

    space: Any  # `Assignments` that are also a `Space`, a class that cannot be named in this layer
    _has_expression = True

    def __init__(self, space: Assignments, function: Function) -> None:
        self.space, self._function = space, function

    def __reduce__(self) -> tuple[type[Self], tuple[Assignments, Function]]:
        return type(self), (self.space, self._function)

    @property
    def depends_on(self) -> tuple[str, ...]:
        """The names of the variables in its expression, in the order of the space."""
        return tuple(name for name in self.space.names if name in self._function.scope)

    def _on(self, space: Outcomes) -> Self:
        if space is self.space:
            return self
        function = self._function
        if isinstance(space, Assignments) and self.space in space._relatives:
            function = replaced(function, space._defined_as) if space._definitions else function
            for name, variable in function.scope.items():
                if name not in space._variables or space._variables[name].domain != variable.domain:
                    raise InputError(f"{self} depends on {name}, which is not a variable of {space}.")
        elif space != self.space:
            advice = "Declare all variables in one call, or take them from the model's space, as in M.space[name]."
            raise InputError(f"{self} is on {self.space}, not on {space}. {advice}")
        return type(self)(space, function) if isinstance(space, Assignments) else self

    def _notation(self) -> Notation:
        return self._function.notation


def has_expressions(subjects: Iterable[Subject]) -> bool:
    return all(subject._has_expression for subject in subjects)


def checked(space: Assignments, operation: Operation) -> Operation:
    """An operation that has a value in every outcome: a truth value, or a rational number."""
    sign, last = operation.operator.name, operation.operands[-1]
    if len(operation.operands) != len(operation.operator.needs) or not operation.has_fit_operands:
        raise InputError(f"The operands of {sign!r} are not of the number or the kind that it takes.")
    if sign not in ("/", "//", "%", "**"):
        return operation

    def values(function: Function) -> list[Value]:
        return [function.value] if isinstance(function, Constant) else space._possible_values(function)

    if sign == "**":
        if last.has_symbols or any(value != int(value) for value in values(last)):
            raise InputError(f"{operation.notation.text} need not be rational; use a whole exponent.")
        bases = [value for value in values(operation.operands[0]) if not symbolic.is_expression(value)]
        check_power(bases, max(map(abs, values(last))))
        is_undefined = min(values(last)) < 0 and 0 in bases
    else:
        is_undefined = 0 in values(last)
    if is_undefined:
        raise InputError(f"{operation.notation.text} divides by zero in some outcome.")
    return operation


def function_of(space: Assignments, subject: Subject) -> Function:
    """The expression of an event, a gamble or a variable. One that has none is looked up by the whole outcome."""
    subject = subject._on(space)
    if isinstance(subject, HasExpression):
        return subject._function
    results = list(map(bool, flags_of(subject))) if isinstance(subject, Event) else plain_payoffs(cast(Gamble, subject))
    variables = list(space._variables.values())
    keys = zip(*(map(each.values.__getitem__, space._columns[each.name].tolist()) for each in variables), strict=True)
    return Lookup(dict(zip(keys, results, strict=True)), subject._notation(), subject._precision, *variables)


def read_operand(space: Assignments, other: Operand) -> Function:
    """The other side of an arithmetic operation or of an inequality."""
    if symbolic.has_free_symbols(other):
        return Constant(symbolic.without_floats(other, exact))
    if isinstance(other, Number | str) or symbolic.is_expression(other):
        number, precision = read_number(other)
        return Constant(plain_number(number), precision=precision)
    if isinstance(other, Subject):
        other._check_is_plain_operand()
    gamble = other._as_gamble() if isinstance(other, Subject) else read_gamble(space, cast(GambleLike, other))
    return function_of(space, gamble)
