"""Events, variables and gambles that remember their expression. None of them lists the outcomes until it has to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from fractions import Fraction
from typing import Any, NoReturn, cast

import numpy as np

from imprecise.arithmetic import EXACT, NumberLike, Precision, Rational, exact, read_coefficient, symbolic
from imprecise.display import Notation, markup
from imprecise.errors import InputError
from imprecise.inputs import named, read_list
from imprecise.spaces.event import Event, read_event
from imprecise.spaces.gamble import Gamble, Operand, gamble_from_payoffs, numeric
from imprecise.spaces.labels import Label, without_numpy
from imprecise.spaces.logic.assignments import Assignments
from imprecise.spaces.logic.circuit import combination_of
from imprecise.spaces.logic.functions import (
    Constant,
    Coordinate,
    Function,
    Lookup,
    Operation,
    Value,
    as_numbers,
    literal,
    plain_number,
    plain_payoffs,
    replaced,
    without_truth,
)
from imprecise.spaces.logic.operands import HasExpression, checked, function_of, read_operand
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.reading import mask_from_flags, read_values
from imprecise.spaces.subject import ByOutcome, EventLike, Subject
from imprecise.support import lazy


class Proposition(HasExpression, Event):
    """An event with an expression in named variables. One that `propositions` made is a variable too.

    Comparisons of variables give these, and so do `&`, `~`, `^`, `union`, `implies` and `iff` between them.

    Attributes
    ----------
    space : Space
        The space of its variables, on which to build a model.

    See Also
    --------
    propositions : Makes one for each name.
    Event : What any event can do.

    Examples
    --------
    >>> A, B, C = propositions("A B C")
    >>> event = (A & ~B).implies(C | B)
    >>> event, event.depends_on, len(event), A.name, A.values
    ((A ∧ ¬B) → (C ∨ B), ('A', 'B', 'C'), 7, 'A', (False, True))
    """  # noqa: RUF002

    _sign = ""

    @property
    def name(self) -> str:
        """The name that it was given, or else its expression."""
        return repr(self)

    @property
    def values(self) -> tuple[bool, bool]:
        """False and True."""
        return False, True

    @lazy
    def _mask(self) -> int:
        return mask_from_flags(self.space._values(self._function).flags().tolist())

    @property
    def indicator(self) -> ExpressionGamble:
        return ExpressionGamble(self.space, self._function)

    def _as_event(self) -> Proposition:
        return Proposition(self.space, self._function) if self._sign else self

    def _check_is_plain_subject(self) -> None:
        super()._check_is_plain_subject()
        self._check_is_plain_operand()

    def _number(self) -> Variable:
        self._check_is_plain_operand()
        return Variable(self.space, self._function)

    @property
    def is_empty(self) -> bool:
        return not self._is_possible

    @lazy
    def _is_possible(self) -> bool:
        return self.space._is_possible(self._function) if self.space._is_large else bool(self._mask)

    @property
    def is_sure(self) -> bool:
        return (~self).is_empty if self.space._is_large else super().is_sure

    @lazy
    def _count(self) -> int:
        return self.space._circuit([self._function]).count() if self.space._is_large else self._mask.bit_count()

    def __len__(self) -> int:
        return self.space._length(self._count)

    def __iter__(self) -> Iterator[Label]:
        if not self.space._is_large:
            return super().__iter__()
        self.space._check_listable(self._count)
        return iter(self.space._labels(self.space._circuit([self._function]).solutions(self._count)))

    def __contains__(self, outcome: Label) -> bool:
        return outcome in self.space and bool(self.space._value_in(self._function, outcome))

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Variable):
            return other == self
        if isinstance(other, bool | np.bool_):  # as for any other variable
            return self._as_event() if other else ~self
        if isinstance(other, Proposition):
            return self.space == other.space and (self._function is other._function or (self ^ other).is_empty)
        return super().__eq__(other)

    def __ne__(self, other: object) -> Any:
        equal = self == other
        return ~equal if isinstance(equal, Event) else not equal

    def __hash__(self) -> int:
        return super().__hash__() if self.space._is_listable else hash(self._count)

    def _joined(self, connective: str, other: EventLike, is_reflected: bool = False) -> Event:
        event = read_event(self.space, other)
        if not event._has_expression:
            return super()._joined(connective, event, is_reflected)
        functions = self._function, function_of(self.space, event)
        return Proposition(self.space, Operation(connective, *functions[:: -1 if is_reflected else 1]))

    def __invert__(self) -> Proposition:
        return Proposition(self.space, _opposite("not", self._function))


class ExpressionGamble(HasExpression, Gamble):
    """The gamble that a numeric variable stands for."""

    def __init__(self, space: Assignments, function: Function) -> None:
        if not function.is_numeric:
            name = function.notation.text
            raise InputError(
                f"The values of {name} are not all numbers, so it is no gamble. "
                f"Compare it, as in {name} == ..., or give each value a payoff with {name}.map({{...}})."
            )
        super().__init__(space, function)
        self._precision, self._has_symbols = function._precision, function.has_symbols

    @lazy
    def _listed(self) -> Gamble:
        distinct, codes = self.space._values(self._function)
        payoffs = gamble_from_payoffs(self.space, list(map(without_truth, distinct)))
        return payoffs._with_row(list(map(payoffs._row.__getitem__, codes.tolist())))

    @lazy
    def _row(self) -> Sequence[int]:
        return self._listed._row

    @lazy
    def _scale(self) -> int:
        return self._listed._scale

    def __len__(self) -> int:
        return len(self.space)

    def __getitem__(self, outcome: Label) -> Rational:
        value = self.space._value_in(self._function, outcome)
        return cast(Rational, value) if symbolic.is_expression(value) else Rational(Fraction(value))

    def _combined(self, sign: str, other: Operand, is_reflected: bool = False) -> Gamble:
        return Variable(self.space, self._function)._combined(sign, other, is_reflected)._as_gamble()

    def __neg__(self) -> ExpressionGamble:
        return (-Variable(self.space, self._function))._as_gamble()

    def __abs__(self) -> ExpressionGamble:
        return ExpressionGamble(self.space, Operation("abs", self._function))

    def __pow__(self, exponent: NumberLike) -> Gamble:
        return self._combined("**", exponent)

    def _substituted(self, number: Callable[[Rational], Rational]) -> Gamble:
        def value(own: Value) -> Value:
            return plain_number(number(cast(Rational, own))) if symbolic.is_expression(own) else own

        def without_symbols(node: Function) -> Function | None:
            if isinstance(node, Lookup) and node.has_symbols:
                entries = {key: value(x) for key, x in node.entries.items()}
                return Lookup(entries, node.shown, node._precision, *node.operands)
            return Constant(value(node.value)) if isinstance(node, Constant) and node.has_symbols else None

        return ExpressionGamble(self.space, replaced(self._function, without_symbols)) if self._has_symbols else self

    def _range(self) -> tuple[Fraction, Fraction]:
        if not numeric(self).space._is_large:
            return super()._range()
        circuit = self.space._circuit(functions=self._function.summands)
        least, against = (circuit.minimum(combination_of([(Fraction(sign), self._function)])) for sign in (1, -1))
        return least, -against

    def _bought(self, price: Rational, given: Subject | None) -> Gamble:
        if not self.space._is_large:
            return super()._bought(price, given)
        net = self - price
        return net if given is None else given._as_gamble() * net

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ExpressionGamble) and self.space._is_large and not self._has_symbols:
            return self.space == other.space and (self._function is other._function or not any((self - other)._range()))
        return super().__eq__(other)

    def __hash__(self) -> int:
        return super().__hash__() if self.space._is_listable else hash(self._range())

    def __repr__(self) -> str:
        return self._notation().text


class Variable(HasExpression):
    """A quantity whose value depends on the outcome: one that `variables` made, or an expression in those.

    Comparisons and `isin` give events, and arithmetic gives variables. A numeric one stands for a gamble. Put each
    comparison in parentheses before you join it to another, as in `(x >= 1) & (y == 2)`.

    Attributes
    ----------
    space : Space
        The space of its variables, on which to build a model.

    See Also
    --------
    variables : Makes one for each name.

    Examples
    --------
    >>> red, blue = variables(red=range(1, 7), blue=range(1, 7))
    >>> red.name, red.values, red.space.size
    ('red', (1, 2, 3, 4, 5, 6), 36)
    >>> (red + blue == 7) & red.isin([1, 2]), abs(red - blue).values, (red % 2).depends_on
    (red + blue = 7 ∧ red ∈ {1, 2}, (0, 1, 2, 3, 4, 5), ('red',))
    >>> CredalSet.vacuous(red.space).bounds(red + blue)
    [2, 12]
    """

    __pandas_priority__ = 5000
    __hash__ = object.__hash__

    @property
    def name(self) -> str:
        """The name that it was given, or else its expression."""
        return repr(self)

    @property
    def _precision(self) -> Precision:  # type: ignore[override]
        return self._function._precision

    @lazy
    def values(self) -> tuple[Label, ...]:
        """The declared values. For an expression, the values that it can have; numbers are in rising order."""
        function = self._function
        if isinstance(function, Coordinate):
            return function.domain.outcomes
        possible = self.space._possible_values(function)
        is_ordered = function.is_numeric and not function.has_symbols
        return tuple(map(function.label_of, sorted(possible) if is_ordered else possible))

    @lazy
    def _domain(self) -> Outcomes:
        return self._function.domain if isinstance(self._function, Coordinate) else Outcomes(self.values)

    def _as_gamble(self) -> ExpressionGamble:
        return ExpressionGamble(self.space, self._function)

    def _as_values(self) -> list[Any]:
        distinct, codes = self.space._values(self._function)
        labels = list(map(self._function.label_of, distinct))
        return [labels[code] for code in codes.tolist()]

    # Events.

    def _label(self, value: object) -> Label:
        """A value as the variable spells it. Any number will do for an expression, whose values take work to list."""
        if self._function.is_numeric and not isinstance(self._function, Coordinate):
            return self._function.label_of(plain_number(named(self, exact, value)))
        if value in self._domain:
            return self._domain.outcomes[self._domain.index(value)]
        if isinstance(value, list | Set | range):
            raise InputError(f"{value!r:.60} is not one value; write {self}.isin({value!r:.60}).")
        listed = markup.listing([markup.name(repr(label)) for label in self._domain], "[]").text
        raise InputError(
            f"{self} has no value {without_numpy(value)!r:.80}; its values are {listed}. "
            f"The nearest is {self._domain._nearest(value)!r}."
        )

    def isin(self, values: Iterable[Label]) -> Proposition:
        """The event that it has one of these values.

        Parameters
        ----------
        values : list, set or range
            Some of its values. For a numeric expression, any numbers will do.

        Returns
        -------
        Proposition

        Raises
        ------
        InputError
            If one is not among its values.

        Examples
        --------
        >>> (die,) = variables(die=range(1, 7))
        >>> die.isin([2, 4, 6]), die.space.pmf([1/6] * 6).expectation(die.isin([2, 4, 6]))
        (die ∈ {2, 4, 6}, 1/2)
        """
        labels = dict.fromkeys(map(self._label, read_list(values, f"values of {self}")))
        ordered = sorted(labels, key=markup.label) if isinstance(values, Set) else list(labels)
        return Proposition(self.space, literal(self._function, ordered))

    def _equality(self, sign: str, other: object) -> Proposition:
        if not isinstance(other, Subject):
            return Proposition(self.space, literal(self._function, [self._label(other)], sign))
        return Proposition(self.space, Operation(sign, self._function, function_of(self.space, other)))

    def __eq__(self, other: object) -> Proposition:  # type: ignore[override]
        return self._equality("==", other)

    def __ne__(self, other: object) -> Proposition:  # type: ignore[override]
        return self._equality("!=", other)

    def _order(self, sign: str, other: Operand) -> Proposition:
        if not self._function.is_numeric:
            raise InputError(f"The values of {self} are not all numbers, and have no order; write {self}.isin([...]).")
        function = Operation(sign, self._function, read_operand(self.space, other))
        if function.has_symbols:
            raise InputError(f"{function.notation.text} holds symbols, so it is no event; substitute numbers.")
        return Proposition(self.space, function)

    def __lt__(self, other: Operand) -> Proposition:
        return self._order("<", other)

    def __le__(self, other: Operand) -> Proposition:
        return self._order("<=", other)

    def __gt__(self, other: Operand) -> Proposition:
        return self._order(">", other)

    def __ge__(self, other: Operand) -> Proposition:
        return self._order(">=", other)

    def _not_an_event(self, other: object = None) -> NoReturn:
        raise InputError(
            f"{self} is a variable, and no event. Compare it, and put each comparison in parentheses, "
            f"as in ({self} == {self.values[0]!r}) & (...)."
        )

    __bool__ = __invert__ = __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _not_an_event

    # Variables.

    def map(self, function: ByOutcome[Label], name: str | None = None) -> Variable:
        """The variable that a dict or a function makes of its values, such as a utility.

        Parameters
        ----------
        function : dict, function or list
            The result for each value. A list follows the order of `values`.
        name : str, optional
            What the new variable shows as. By default it shows the table of results.

        Returns
        -------
        Variable
            It stands for a gamble if all the results are numbers.

        Raises
        ------
        InputError
            If a value is given no result.

        Examples
        --------
        >>> (weather,) = variables(weather=["sun", "rain"])
        >>> profit = weather.map({"sun": 10, "rain": -2}, name="profit")
        >>> profit, LowerPrevision(weather.space, [P(weather == "sun") >= 1/2]).bounds(profit)
        (profit, [4, 10])
        """
        results = list(map(without_numpy, read_values(self._domain, function, complete="result")))
        numbers = as_numbers(results)
        if any(map(symbolic.has_free_symbols, results)):
            numbers = plain_payoffs(x for x, _ in map(read_coefficient, results)), EXACT
        results, precision = numbers or (results, EXACT)
        show: Callable[[Any], Notation] = markup.number if numbers else markup.name
        entries = {(self._function.value_of(x),): result for x, result in zip(self._domain, results, strict=True)}
        if name is None:
            pairs = [markup.join("%s: %s", markup.name(x), show(y)) for x, y in zip(self._domain, results, strict=True)]
            shown = markup.join("%s[%s]", markup.listing(pairs, "{}"), self._notation())
        else:
            shown = markup.name(name)
        return Variable(self.space, Lookup(entries, shown, precision, self._function))

    def named(self, name: str) -> Variable:
        """The variable, shown by a name in place of its expression.

        Parameters
        ----------
        name : str
            What statements, tables and figures call it.

        Returns
        -------
        Variable

        Examples
        --------
        >>> red, blue = variables(red=range(1, 7), blue=range(1, 7))
        >>> (red + blue).named("total") >= 7
        total >= 7
        """
        return self.map(self.values, name)

    def _combined(self, sign: str, other: Operand, is_reflected: bool = False) -> Variable:
        own, theirs = self._as_gamble()._function, read_operand(self.space, other)
        first, second = (theirs, own) if is_reflected else (own, theirs)
        if sign == "+" and isinstance(first, Constant) and first.value == 0:  # as `sum` starts
            return Variable(self.space, second)
        return Variable(self.space, checked(self.space, Operation(sign, first, second)))

    def __neg__(self) -> Variable:
        return Variable(self.space, _opposite("negative", self._as_gamble()._function))

    def __abs__(self) -> Variable:
        return Variable(self.space, Operation("abs", self._as_gamble()._function))

    @staticmethod
    def _arithmetic(sign: str, is_reflected: bool = False) -> Callable[[Variable, Operand], Variable]:
        return lambda self, other: self._combined(sign, other, is_reflected)

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", True)
    __floordiv__, __rfloordiv__ = _arithmetic("//"), _arithmetic("//", True)
    __mod__, __rmod__ = _arithmetic("%"), _arithmetic("%", True)
    __pow__, __rpow__ = _arithmetic("**"), _arithmetic("**", True)


def variable_on(space: Assignments, function: Function) -> Variable | Proposition:
    return Proposition(space, function) if function.is_truth else Variable(space, function)


def _opposite(operator: str, function: Function) -> Function:
    """A function under "not" or "negative", two of which cancel."""
    return function.operands[0] if function.is_a(operator) else Operation(operator, function)
