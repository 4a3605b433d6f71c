"""The record of a named model, from which come its credal set, its version with symbols, and its files."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, Literal, cast

from imprecise.arithmetic import EXACT, Precision, known_to, symbolic
from imprecise.core import Space, read_space
from imprecise.credal import CredalSet, Named, NamedClosedForm, NamedStatements, Parameter, Recipe, Statements
from imprecise.errors import InputError, TooLargeError
from imprecise.formulas import ParametricFamily
from imprecise.geometry.polytopes import ClosedForm
from imprecise.models.definitions.kinds import Centre, Number, ParameterKind, holds_symbols, rising
from imprecise.models.definitions.model import NamedModel
from imprecise.spaces import Subject
from imprecise.spaces.statements import Statement, on_space, with_precision

Requirements = Mapping[str, tuple[Number, ...] | Number]
Builder = Callable[[Space, Mapping[str, Any], Precision], NamedModel]

BUILDERS: dict[str, Builder] = {}  # by the name in `models`; each `Definition` enters its own

MOST_OUTCOMES_FOR_EVENTS = 12  # whose 4,094 statements with symbols take some seconds


@dataclass(frozen=True)
class Definition:
    """The record that defines a named model. CONTRIBUTING.md has a worked example.

    Attributes
    ----------
    name
        The name of its function in `models`, which files record.
    parameters
        The kind of each parameter, such as `Centre("p")` or `Probability("d")`.
    statements
        Takes the space and the parameters by name, be they numbers or symbols, and gives unconditional statements.
    range
        Takes the parameters by name, and gives what they must meet beyond the range of their kinds. A value is a
        condition, or a tuple in which each number is at most the next, up to rounding. Its key is the error for numbers
        that fail, where `{d}` stands for the parameter d.
    closed_form
        Takes what each kind has read from numbers, and gives a polytope whose bounds need no linear program.

    The other attributes serve a closed form.

    statement_for_each
        Tells the number of statements without writing them. For "event", a numeric model shows its facets instead.
    widen
        Takes what the kinds have read, the relative error of the floats and a further one for all numbers, and gives
        the readings of a model that is wider by as much. It is for a model that can lose members to rounding.
    exact_statements
        Takes what the kinds have read, and gives the positions of the statements that owe nothing to a float.
    """

    name: str
    parameters: Sequence[ParameterKind[Any]]
    statements: Callable[..., Iterable[Statement]]
    range: Callable[..., Requirements] | None = None
    closed_form: Callable[..., ClosedForm] | None = None
    statement_for_each: Literal["outcome", "pair", "event"] = "outcome"
    widen: Callable[..., Sequence[Any]] | None = None
    exact_statements: Callable[..., Set[int]] | None = None

    def __post_init__(self) -> None:
        BUILDERS[self.name], _DEFINITIONS[self.name] = self._rebuild, self

    def __reduce__(self) -> tuple[object, ...]:
        return _definition_of, (self.name,)  # its functions may be lambdas, which do not pickle

    def build(self, space: Space, **given: object) -> NamedModel:
        """The model for its function's arguments. With symbols among them, it is really a `ParametricFamily`."""
        return self._build(read_space(space), given, EXACT)

    def _rebuild(self, space: Space, parameters: Mapping[str, Any], precision: Precision) -> NamedModel:
        """The model for parameters that were read before, whose exact numbers stand for ones of this precision."""
        names = {name for kind in self.parameters for name in kind.names}
        if parameters.keys() - {"normalise"} != names:
            raise InputError(f"{self.name} has the parameters {sorted(names)}, not {sorted(parameters)}.")
        given = dict(parameters)
        for name, value in parameters.items():
            if precision is not EXACT and isinstance(value, list | tuple):
                given[name] = known_to(space.gamble(list(value)), precision)
        return self._build(space, given, precision)

    def _build(self, space: Space, given: dict[str, Any], precision: Precision) -> NamedModel:
        if "sympy" in sys.modules:  # or else there can be no symbols
            for name, value in given.items():
                if callable(value) or hasattr(value, "__next__"):
                    given[name] = _listed(space, value)
            if any(map(holds_symbols, given.values())):
                return cast(NamedModel, self._with_symbols(space, given))
        readings = []
        for kind in self.parameters:
            reading, own_precision = kind.read(space, given)
            readings.append(reading)
            precision = max(precision, own_precision)
        if self.range:
            _check_range(self.range, self._by_name(readings), precision)
        return self.from_readings(space, readings, precision)

    # Numbers.

    def from_readings(self, space: Space, readings: Sequence[Any], precision: Precision) -> NamedModel:
        """The numeric model, from what each kind has read."""
        return NamedModel(self._description(space, readings, precision))

    def _description(self, space: Space, readings: Sequence[Any], precision: Precision) -> Named:
        recipe = Recipe(self.name, partial(self._by_name, readings), precision)
        statements = partial(self._written, space, readings, precision)
        if not self.closed_form:
            stated = CredalSet.from_statements(space, statements())  # refuses a conditional
            return NamedStatements(space, stated.statements, recipe)
        write = None if self.statement_for_each == "event" else statements
        count = len(space) * (len(space) if self.statement_for_each == "pair" else 2)
        widen = partial(self._widened, space, readings, precision) if self.widen else None
        has_centre = isinstance(self.parameters[0], Centre)
        return NamedClosedForm(space, self.closed_form(*readings), recipe, write, count, widen, has_centre)

    def _by_name(self, readings: Sequence[Any]) -> dict[str, Parameter]:
        return {
            name: value
            for kind, reading in zip(self.parameters, readings, strict=True)
            for name, value in zip(kind.names, kind.parameters(reading), strict=True)
        }

    def _written(self, space: Space, readings: Sequence[Any], precision: Precision) -> Statements:
        statements = (on_space(each, space) for each in self.statements(space, **self._by_name(readings)))
        if precision is EXACT:
            return tuple(statements)
        exact = self.exact_statements(*readings) if self.exact_statements else ()
        return tuple(each if k in exact else with_precision(each, precision) for k, each in enumerate(statements))

    def _widened(self, space: Space, readings: Sequence[Any], precision: Precision, further: Fraction) -> Named:
        assert self.widen
        return self._description(space, self.widen(*readings, precision.error, further), precision)

    # Symbols.

    def _with_symbols(self, space: Space, given: Mapping[str, Any]) -> ParametricFamily:
        if self.statement_for_each == "event" and len(space) > MOST_OUTCOMES_FOR_EVENTS:
            raise TooLargeError(
                f"With symbols, {self.name} has a statement for each event, and takes at most "
                f"{MOST_OUTCOMES_FOR_EVENTS} outcomes. Merge those that your queries do not tell apart; that changes "
                "no bound."
            )
        parameters: dict[str, Any] = {}
        values: dict[str, Any] = {}
        conditions: list[Number] = []
        for kind in self.parameters:
            reading = kind.read_symbols(space, given)
            parameters.update(zip(kind.names, reading.parameters, strict=True))
            values.update(zip(kind.names, reading.rescaled or reading.parameters, strict=True))
            conditions += reading.conditions
        for requirement in self.range(**values).values() if self.range else ():
            conditions += rising(*requirement) if isinstance(requirement, tuple) else [requirement]
        if given.get("normalise"):
            parameters["normalise"] = True
        return ParametricFamily(
            self.name, space, parameters, conditions, self.statements(space, **values), self._rebuild
        )


_DEFINITIONS: dict[str, Definition] = {}


def _definition_of(name: str) -> Definition:
    return _DEFINITIONS[name]


def rebuild(name: object, space: Space, parameters: object, precision: Precision = EXACT) -> NamedModel:
    """The named model that a file describes."""
    if not isinstance(name, str) or name not in BUILDERS or not isinstance(parameters, dict):
        raise InputError(f"{name!r:.60} with {parameters!r:.60} is not a named model.")
    return BUILDERS[name](space, parameters, precision)


def _listed(space: Space, argument: Any) -> object:
    """The values of an iterator or of a function of the outcomes, which must not be asked for them twice."""
    if isinstance(argument, Subject) or symbolic.is_expression(argument):
        return argument
    return list(argument if isinstance(argument, Iterator) else map(argument, space))


def _check_range(
    requirements: Callable[..., Requirements], parameters: Mapping[str, Parameter], precision: Precision
) -> None:
    for error, requirement in requirements(**parameters).items():
        if not isinstance(requirement, tuple):
            if not requirement:
                raise InputError(error.format(**parameters))
            continue
        for low, high in pairwise(requirement):
            if low > high and not precision.agree(low, high):
                raise InputError(error.format(**parameters) + precision.advice(low - high))
