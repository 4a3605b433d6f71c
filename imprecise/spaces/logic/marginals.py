"""Some variables of a space taken together, and the small space of their joint values."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar, cast

import numpy as np

from imprecise.arithmetic import EXACT, Precision
from imprecise.display import Notation, markup
from imprecise.errors import InputError
from imprecise.spaces.event import Event, flags_of
from imprecise.spaces.gamble import Gamble
from imprecise.spaces.labels import Label
from imprecise.spaces.logic.assignments import Assignments
from imprecise.spaces.logic.expressions import ExpressionGamble, Proposition, Variable
from imprecise.spaces.logic.functions import (
    Constant,
    Coordinate,
    Function,
    Lookup,
    Operation,
    Value,
    joined,
    literal,
    plain_payoffs,
)
from imprecise.spaces.logic.operands import HasExpression, function_of
from imprecise.spaces.outcomes import Outcomes, check_outcomes
from imprecise.spaces.subject import Subject
from imprecise.support import thresholds

VariableLike = Variable | Proposition | str

Joint = TypeVar("Joint", bound=Assignments)

UNSEEN = Notation("f", "f")  # for a function that no display shows


def read_named(space: Outcomes) -> Assignments:
    if not isinstance(space, Assignments):
        raise InputError(
            f"{space} has no variables. Make it with variables(...) or propositions(...), or give names= to a product; "
            "for a function of plain outcomes, use map."
        )
    return space


def read_variables(items: Sequence[object], space: Outcomes | None = None) -> list[HasExpression]:
    """Variables of one space, given one by one or as one list. Where the space is known, their names will do."""
    if len(items) == 1 and isinstance(items[0], Iterable) and not isinstance(items[0], Subject | str):
        if isinstance(items[0], set | frozenset):
            raise InputError("The order of the variables matters, and a set has none; give a list.")
        items = list(items[0])
    if not items:
        raise InputError("No variable is given; give at least one.")
    read = []
    for item in items:
        if isinstance(item, str) and space is not None:
            item = Variable(read_named(space), read_named(space)._variable(item))
        if not isinstance(item, HasExpression):
            raise InputError(f"{item!r:.80} is not a variable; make some with variables(...) or propositions(...).")
        space = space or item.space
        read.append(item._on(read_named(space)))
    return read


class Coordinates(NamedTuple):
    """Functions on a `space`, and for each a variable that has its values. Those make a space of their own."""

    space: Assignments
    functions: Sequence[Function]
    variables: Sequence[Coordinate]

    @classmethod
    def of(cls, read: Sequence[HasExpression]) -> "Coordinates":
        space, variables = read[0].space, []
        for each in read:
            function = each._function
            if not isinstance(function, Coordinate):
                values = (False, True) if function.is_truth else Variable(space, function).values
                function = Coordinate(repr(each), Outcomes(values), function.is_truth)
            variables.append(function)
        return cls(space, [each._function for each in read], variables)

    @classmethod
    def named(cls, space: Assignments, names: Iterable[str]) -> "Coordinates":
        variables = [space._variables[name] for name in names]
        return cls(space, variables, variables)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def size(self) -> int:
        return math.prod(len(variable.domain) for variable in self.variables)

    def looked_up(self, results: Iterable[Value], shown: Notation = UNSEEN, precision: Precision = EXACT) -> Function:
        """The function that has one result for each of their joint values, in order."""
        check_outcomes(self.size)
        pairs = zip(self.functions, self.variables, strict=True)
        keys = itertools.product(*(map(function.value_of, variable.domain) for function, variable in pairs))
        return Lookup(dict(zip(keys, results, strict=True)), shown, precision, *self.functions)

    @property
    def place(self) -> Function:
        """The position of their joint value."""
        return self.looked_up(range(self.size))

    def place_within(self, truth: Function) -> Function:
        """The position of the joint value where a truth function holds, and elsewhere the position after the last."""
        entries = {
            (place, holds): place if holds else self.size for place in range(self.size) for holds in (False, True)
        }
        return Lookup(entries, UNSEEN, EXACT, self.place, truth)

    def places(self) -> list[int]:
        """For each outcome of the space, the position of their joint value."""
        distinct, codes = self.space._values(self.place)
        return np.array(distinct)[codes].tolist()

    @property
    def are_declared(self) -> bool:
        """Whether the functions are variables of the space, and no expressions."""
        return all(isinstance(function, Coordinate) for function in self.functions)

    @property
    def are_free(self) -> bool:
        """Whether it is plain that every joint value is possible."""
        return self.are_declared and self.space._constraint is None and self.space._chosen is None

    def own_space(self, kind: type[Joint], listed: bool = True) -> Joint:
        if listed:
            check_outcomes(self.size)
        space = kind(self.variables, None, [self.space])
        pairs = zip(self.functions, self.variables, strict=True)
        space._definitions = {function: variable for function, variable in pairs if function is not variable}
        return space

    def match(self, space: Outcomes) -> bool:
        """Whether another space has just these variables."""
        theirs = space._variables.values() if isinstance(space, Assignments) else ()
        return [(each.name, each.domain) for each in theirs] == [(each.name, each.domain) for each in self.variables]

    # From their own space to the whole one.

    def by_name(self, subject: Subject) -> Subject:
        """An expression in them, which are declared variables."""
        return type(cast(HasExpression, subject))(self.space, cast(HasExpression, subject)._function)

    def taking(self, values: Sequence[Label]) -> Proposition:
        """The event that they have these values."""
        pairs = zip(self.functions, values, strict=True)
        return Proposition(self.space, joined("and", [literal(function, [value]) for function, value in pairs]))

    def cylinder(self, subject: Subject) -> Subject:
        """An event or a gamble on their joint values."""
        if isinstance(subject, HasExpression) and self.are_declared:
            return self.by_name(subject)
        if isinstance(subject, Event):
            flags = flags_of(subject)
            shown = Assignments(self.variables)._describe(flags)
            return Proposition(self.space, self.looked_up(map(bool, flags), shown))
        gamble = cast(Gamble, subject)
        shown = markup.join("%s[%s]", markup.vector(gamble), markup.name(", ".join(self.names)))
        return ExpressionGamble(self.space, self.looked_up(plain_payoffs(gamble), shown, gamble._precision))

    @classmethod
    def for_query(cls, space: Joint, gamble: Gamble, given: Event | None) -> tuple["Coordinates", Gamble, Event | None]:
        """Few coordinates that settle a query, with its gamble and its event on their own space.

        They are its variables, if those have few values; otherwise they are the gamble and the event themselves.
        """
        functions = [function_of(space, each) for each in (gamble, given) if each is not None]
        if functions[0].is_a("negative"):  # as for an upper prevision
            coordinates, opposite, event = cls.for_query(space, -gamble, given)
            return coordinates, -opposite, event
        names = [name for name in space.names if any(name in function.scope for function in functions)]
        if not 1 < size_of_values(space, names) <= thresholds.SHOWN_CASES:
            # Two functions that are written alike would give their variables one name.
            is_same = given is not None and functions[0].notation == functions[1].notation
            payoff = Operation("*", Constant(1), functions[0]) if is_same else functions[0]
            coordinates = cls.of([Variable(space, function) for function in (payoff, *functions[1:])])
            functions = list(coordinates.variables)
        else:
            coordinates = cls.named(space, names)
        own = coordinates.own_space(type(space))
        event = None if given is None else Proposition(own, functions[1])
        return coordinates, ExpressionGamble(own, functions[0]), event


def size_of_values(space: Assignments, names: Iterable[str]) -> int:
    """The number of joint values of these variables, possible or not."""
    return math.prod(len(space._variables[name].domain) for name in names)
