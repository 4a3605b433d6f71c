"""The kinds of parameter that a named model can have. A kind reads numbers or symbols, and knows its own range."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar, cast

from imprecise.arithmetic import (
    Expression,
    Numbers,
    Precision,
    Rational,
    precision_of,
    read_amounts,
    read_coefficient,
    read_parameter,
    read_probability,
    symbolic,
)
from imprecise.core import Pmf, Space
from imprecise.credal import Parameter
from imprecise.errors import InputError
from imprecise.formulas import check_rational, in_lowest_terms
from imprecise.inputs import named
from imprecise.spaces import Gamble, Subject, has_symbols, read_values

T = TypeVar("T")

Number = Any  # a `Rational` or a sympy expression, which share their arithmetic but no declared type
Vector = Sequence[Number]  # in the order of the space

PLAIN_TYPES = frozenset({int, float, str, Rational, Pmf})


class SymbolicReading(NamedTuple):
    """Parameters as sympy expressions, one for each name of their kind, with the conditions of their range."""

    parameters: Sequence[Number | Vector]
    conditions: Sequence[Expression]
    rescaled: Sequence[Vector] | None = None  # what the statements get in their place, under `normalise`


class ParameterKind(ABC, Generic[T]):
    """One parameter, or several that are read together, by their `names`. Numbers are read into the type T."""

    def __init__(self, *names: str) -> None:
        self.names = names

    @abstractmethod
    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[T, Precision]:
        """Read its numbers among a model's arguments, and refuse those outside its range."""

    @abstractmethod
    def read_symbols(self, space: Space, given: Mapping[str, Any]) -> SymbolicReading:
        """Read its arguments for a model that has symbols, here or in another parameter."""

    def parameters(self, reading: T) -> Sequence[Parameter]:
        """The value for each of its names, as users and files see it."""
        return [cast(Parameter, reading)]


class Real(ParameterKind[Rational]):
    """Any one number."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Rational, Precision]:
        return named(self.names[0], read_parameter, given[self.names[0]])

    def read_symbols(self, space: Space, given: Mapping[str, Any]) -> SymbolicReading:
        (value,) = read_expressions(self.names[0], [given[self.names[0]]])
        return SymbolicReading([value], self._conditions(value))

    def _conditions(self, value: Number) -> list[Expression]:
        return []


class NonNegative(Real):
    """A number that is at least 0."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Rational, Precision]:
        number, precision = super().read(space, given)
        if number.numerator < 0:
            raise InputError(f"{self.names[0]} is {number}; it cannot be negative.")
        return number, precision

    def _conditions(self, value: Number) -> list[Expression]:
        return [value >= 0]


class Probability(Real):
    """A number from 0 to 1."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Rational, Precision]:
        return read_probability(given[self.names[0]], self.names[0])

    def _conditions(self, value: Number) -> list[Expression]:
        return rising(0, value, 1)


class Centre(ParameterKind[Pmf]):
    """A pmf. If the arguments include `normalise=True`, it is divided by its total."""

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Pmf, Precision]:
        pmf = named("The centre", partial(space.pmf, normalise=given.get("normalise", False)), given[self.names[0]])
        return pmf, precision_of(pmf)

    def read_symbols(self, space: Space, given: Mapping[str, Any]) -> SymbolicReading:
        (name,) = self.names
        centre = given[name] if holds_symbols(given[name]) else self.read(space, given)[0]
        masses = read_expressions(name, read_values(space, centre))
        total: Number = sum(masses)
        conditions = [mass >= 0 for mass in masses]
        if given.get("normalise"):
            rescaled = [mass / total for mass in masses]
            return SymbolicReading([masses], [*conditions, total > 0], [rescaled])
        total = in_lowest_terms(total)
        if not total.free_symbols and total != 1:
            raise InputError(f"The centre totals {total}, not 1. Correct it, or have it rescaled with normalise=True.")
        return SymbolicReading([masses], [*conditions, total >= 1, total <= 1])


class Amounts(ParameterKind[Numbers]):
    """A non-negative number for each outcome, which errors call its `noun`. A label left out gets 0."""

    def __init__(self, name: str, noun: str) -> None:
        super().__init__(name)
        self.noun = noun

    def read(self, space: Space, given: Mapping[str, Any]) -> tuple[Numbers, Precision]:
        values = given[self.names[0]]
        amounts = read_amounts(
            read_values(space, values), lambda place: f"The {self.noun} of {space.outcomes[place]!r}", "it"
        ).known_as(values)
        return amounts, amounts.precision

    def read_symbols(self, space: Space, given: Mapping[str, Any]) -> SymbolicReading:
        amounts = read_expressions(self.names[0], read_values(space, given[self.names[0]]))
        return SymbolicReading([amounts], [amount >= 0 for amount in amounts])

    def parameters(self, reading: Numbers) -> Sequence[Parameter]:
        return [tuple(reading.fractions())]


def read_expressions(name: str, values: Iterable[object]) -> tuple[Number, ...]:
    """Numbers and rational functions of symbols, all as sympy expressions."""
    expressions = tuple(symbolic.number(named(name, read_coefficient, value)[0]) for value in values)
    check_rational(expressions)
    return expressions


def rising(*values: Number) -> list[Expression]:
    """The sympy conditions that each value is at most the next."""
    return [cast(Number, symbolic.number(low)) <= high for low, high in itertools.pairwise(values)]


def holds_symbols(argument: Any) -> bool:
    """Whether an argument is an expression with symbols, or a collection that has one."""
    if type(argument) in PLAIN_TYPES:
        return False
    if isinstance(argument, Subject):
        return isinstance(argument, Gamble) and has_symbols(argument)
    if not hasattr(argument, "__len__") or getattr(argument, "ndim", 1) != 1:
        return symbolic.has_free_symbols(argument)
    if getattr(argument, "dtype", object) != object:  # noqa: E721
        return False
    if isinstance(argument, Mapping):
        argument = argument.values()
    types = set(map(type, argument)) - PLAIN_TYPES  # on a long list, far quicker than asking each entry
    return any(hasattr(each, "free_symbols") for each in types) and any(map(symbolic.has_free_symbols, argument))
