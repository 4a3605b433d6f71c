"""Functions of named variables, as expression trees. They belong to no space, and list none.

A `Function` is a node: a variable (`Coordinate`), a constant, or an operation on other nodes, which may be shared. It
is evaluated on many assignments at once, from the leaves up. Each variable is given an array with the positions of its
values in its domain, and these arrays broadcast against each other.

Values can be fractions, labels or sympy expressions, on which numpy is slow. So each node's result is a `CodedArray`:
its distinct values, and an integer array of indices into them. An operation is then called once for each combination
of values that occurs. For example, the sum of two variables on a grid of shape (2, 2):

>>> x, y = CodedArray([0, 10], np.array([[0], [1]])), CodedArray([0, 10], np.array([[0, 1]]))
>>> total = applied(lambda a, b: a + b, [x, y])
>>> total.distinct, total.codes.tolist()
([0, 10, 20], [[0, 1], [1, 2]])
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from imprecise.arithmetic import EXACT, Precision, Rational, Rounded, precision_of, read_numbers, symbolic
from imprecise.display import Notation, markup
from imprecise.errors import InputError
from imprecise.geometry.linear import Matrix
from imprecise.spaces.labels import Label
from imprecise.spaces.logic.operators import OPERATORS, Binding, binding_of
from imprecise.spaces.outcomes import Outcomes
from imprecise.support import Cached, flat_pickle, lazy, post_order, thresholds

LONGEST_TEXT = 160  # characters of an expression on screen
LONGEST_LATEX = 100_000  # an expression that reuses its parts can be exponentially long

Value = Any  # an int, a Fraction, a bool, a sympy expression, or any label
Key = Any  # a tuple of such values
Positions = Mapping[str, Matrix]


class CodedArray(NamedTuple):
    """An array whose entry is `distinct[code]`."""

    distinct: Sequence[Value]
    codes: Matrix

    def flags(self) -> Matrix:
        return np.asarray(np.array(self.distinct, dtype=bool)[self.codes])


def applied(function: Callable[..., Value], arguments: Sequence[CodedArray]) -> CodedArray:
    """A function of several arrays. It is called once for each combination of values that occurs."""
    arrays = np.broadcast_arrays(*(argument.codes for argument in arguments))
    # Each combination of codes becomes one key below `span`, in mixed radix. Keys are renumbered before they overflow.
    keys, span = np.zeros(arrays[0].size, dtype=np.int64), 1
    for argument, array in zip(arguments, arrays, strict=True):
        if span * len(argument.distinct) > 2**62:
            keys, span = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, span = keys * len(argument.distinct) + array.ravel(), span * len(argument.distinct)
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    columns = [
        map(argument.distinct.__getitem__, array.flat[firsts].tolist())
        for argument, array in zip(arguments, arrays, strict=True)
    ]
    places: dict[Value, int] = {}
    codes = [places.setdefault(result, len(places)) for result in map(function, *columns)]
    return CodedArray(list(places), np.array(codes, dtype=np.intp)[kinds].reshape(arrays[0].shape))


class Function(Cached, Rounded, ABC):
    """A node of an expression. Its `scope` holds the variables that it mentions, by name."""

    operands: Sequence["Function"] = ()
    scope: Mapping[str, "Coordinate"]
    binding = Binding.ATOM
    is_numeric = True
    is_truth = False
    has_symbols = False

    def _depend_on(self, operands: Sequence["Function"]) -> None:
        self.operands = tuple(operands)
        self.scope = {name: variable for operand in operands for name, variable in operand.scope.items()}
        self.has_symbols = any(operand.has_symbols for operand in operands)
        self._precision = precision_of(self, *operands)

    @abstractmethod
    def from_operands(self, arguments: Sequence[CodedArray], positions: Positions) -> CodedArray:
        """The values of the node, given those of its operands."""

    @abstractmethod
    def written_with(self, operands: Sequence[Notation]) -> Notation:
        """The notation of the node, given that of its operands."""

    def value_of(self, label: Label) -> Value:
        """A value of the function as it is computed with, from the label that users see."""
        return label

    def label_of(self, value: Value) -> Label:
        if isinstance(value, Fraction) or (isinstance(value, bool) and not self.is_truth):
            return int(value) if value == int(value) else Rational(value)
        return value

    @lazy
    def cells(self) -> int:
        """The number of assignments to its scope."""
        return math.prod(len(variable.domain) for variable in self.scope.values())

    def _evaluate(self, positions: Positions) -> CodedArray:
        results: dict[Function, CodedArray] = {}
        for node in nodes_of(self):
            results[node] = node.from_operands([results[operand] for operand in node.operands], positions)
        return results[self]

    @lazy
    def table(self) -> CodedArray:
        """The values on all assignments to its scope, with one axis for each variable."""
        shape = [len(variable.domain) for variable in self.scope.values()]
        return self._evaluate(dict(zip(self.scope, np.indices(shape, sparse=True), strict=True)))

    def at(self, positions: Positions, count: int) -> CodedArray:
        """The values in `count` outcomes, given the position of each variable in each."""
        if self.cells > max(count, thresholds.NARROW_CELLS):
            return self._evaluate(positions)
        distinct, codes = self.table
        index = tuple(positions[name] for name in self.scope)
        return CodedArray(distinct, codes[index] if index else codes.repeat(count))

    @lazy
    def notation(self) -> Notation:
        written: dict[Function, Notation] = {}
        for node in nodes_of(self):
            text, latex = node.written_with([written[operand] for operand in node.operands])
            written[node] = Notation(_shortened(text, LONGEST_TEXT, "..."), _shortened(latex, LONGEST_LATEX, r"\dots"))
        return written[self]

    def linear_parts(self) -> Sequence[tuple[Fraction, "Function"]] | None:
        """The terms of the function, if it is a linear combination of others."""
        return None

    @lazy
    def summands(self) -> dict["Function", Fraction]:
        """The function as a linear combination of others, each of which has a small scope if that can be had."""
        parts: dict[Function, Sequence[tuple[Fraction, Function]]] = {}

        def split(node: Function) -> list[Function]:
            parts[node] = (node.cells > thresholds.NARROW_CELLS and node.linear_parts()) or ()
            return [part for _, part in parts[node]]

        factors: dict[Function, Fraction] = defaultdict(Fraction, {self: Fraction(1)})
        for node in reversed(post_order(self, split)):
            for factor, part in parts[node]:
                factors[part] += factor * factors[node]
        return {node: factor for node, factor in factors.items() if not parts[node]}

    def conjuncts(self) -> list["Function"]:
        """Truth functions whose conjunction it is."""
        nodes = post_order(self, lambda node: node.operands if node.is_a("and") else ())
        return [node for node in nodes if not node.is_a("and")]

    def is_a(self, operator: str) -> bool:
        return False

    def __reduce__(self) -> tuple[object, ...]:
        return flat_pickle(self, lambda node: node.operands, _maker)

    @abstractmethod
    def parameters(self) -> tuple[object, ...]:
        """The arguments of the node's class that come before its operands."""


def _maker(node: Function) -> Callable[..., Function]:
    """What builds a node like this one from its operands."""
    return partial(type(node), *node.parameters())


def nodes_of(function: Function) -> list[Function]:
    """Each node once, after its operands."""
    return post_order(function, lambda node: node.operands)


def replaced(function: Function, substitute: Callable[[Function], Function | None]) -> Function:
    """The expression with each node that has a substitute replaced by it."""
    built: dict[Function, Function] = {}
    for node in nodes_of(function):
        built[node] = substitute(node) or _maker(node)(*(built[operand] for operand in node.operands))
    return built[function]


def is_same_expression(first: Function, second: Function) -> bool:
    if first is second or first.scope.keys() != second.scope.keys():
        return first is second
    numbers: dict[Function, int] = {}
    shapes: list[object] = []
    for node in (*nodes_of(first), *nodes_of(second)):
        shape = type(node), node.parameters(), [numbers[operand] for operand in node.operands]
        if shape not in shapes:
            shapes.append(shape)
        numbers[node] = shapes.index(shape)
    return numbers[first] == numbers[second]


def renamed(function: Function, variables: Mapping[str, Function]) -> Function:
    return replaced(function, lambda node: variables[node.name] if isinstance(node, Coordinate) else None)


def _shortened(text: str, most: int, gap: str) -> str:
    if len(text) <= most:
        return text
    start, end = text[: most // 2].rsplit(" ", 1)[0], text[-most // 3 :].split(" ", 1)[-1]
    return f"{start.split(f' {gap}')[0]} {gap} {end}"


def without_truth(value: Value) -> Value:
    return int(value) if isinstance(value, bool) else value


def plain_number(number: Fraction) -> Fraction | int:
    """A number in the type that is quickest to compute with."""
    return number.numerator if number.denominator == 1 else Fraction(number)


def plain_payoffs(payoffs: Iterable[Value]) -> list[Value]:
    return [x if symbolic.is_expression(x) else plain_number(x) for x in payoffs]


def as_numbers(labels: Sequence[Label]) -> tuple[list[Value], Precision] | None:
    """The labels as exact numbers, if they all are numbers."""
    if {bool, int}.issuperset(map(type, labels)):
        return list(labels), EXACT
    if not all(isinstance(label, Number) or symbolic.is_expression(label) for label in labels):
        return None
    try:
        numbers = read_numbers(labels)
    except InputError:  # an infinity or a symbol
        return None
    return list(map(plain_number, numbers.fractions())), numbers.precision


class Coordinate(Function):
    """A named variable. A proposition has the values False and True, and stands for an event."""

    def __init__(self, name: str, domain: Outcomes, is_truth: bool = False) -> None:
        self.name, self.domain, self.is_truth, self.scope = name, domain, is_truth, {name: self}
        numbers = as_numbers(domain.outcomes)
        self.is_numeric = numbers is not None
        self.values, self._precision = numbers or (list(domain.outcomes), EXACT)
        self.binding = binding_of(name)

    def from_operands(self, arguments: Sequence[CodedArray], positions: Positions) -> CodedArray:
        return CodedArray(self.values, positions[self.name])

    def written_with(self, operands: Sequence[Notation]) -> Notation:
        return markup.name(self.name)

    def value_of(self, label: Label) -> Value:
        return self.values[self.domain.index(label)]

    def label_of(self, value: Value) -> Label:
        return self._labels[value]

    @lazy
    def _labels(self) -> dict[Value, Label]:
        return dict(zip(self.values, self.domain, strict=True))

    def parameters(self) -> tuple[object, ...]:
        return self.name, self.domain, self.is_truth


class Constant(Function):
    """A number, a sympy expression, a label, or a tuple of values to choose from. It may be `shown` as a label."""

    def __init__(self, value: Value, shown: Notation | None = None, precision: Precision = EXACT) -> None:
        self.value, self.shown, self._precision, self.scope = value, shown, precision, {}
        self.has_symbols = symbolic.has_free_symbols(value)
        self.is_numeric = isinstance(value, int | Fraction) or self.has_symbols
        self.is_truth = isinstance(value, bool) and shown is None
        if shown is None and self.has_symbols:
            self.binding = Binding.ATOM if value.is_Symbol else Binding.SUM
        elif shown is None and value < 0:
            self.binding = Binding.SUM
        elif shown is None and value.denominator > 1:
            self.binding = Binding.PRODUCT

    def from_operands(self, arguments: Sequence[CodedArray], positions: Positions) -> CodedArray:
        return CodedArray([self.value], np.zeros((), dtype=np.intp))

    def written_with(self, operands: Sequence[Notation]) -> Notation:
        if self.is_truth:
            return Notation("\N{DOWN TACK}", r"\top") if self.value else Notation("⊥", r"\bot")
        return self.shown or markup.number(self.value)

    def parameters(self) -> tuple[object, ...]:
        return self.value, self.shown, self._precision


class Operation(Function):
    """One of the `OPERATORS`, applied to other functions."""

    def __init__(self, operator: str, *operands: Function) -> None:
        self.operator = OPERATORS[operator]
        self.binding, self.is_truth = self.operator.binding, self.operator.gives_truth
        self._depend_on(operands)

    def from_operands(self, arguments: Sequence[CodedArray], positions: Positions) -> CodedArray:
        if self.has_symbols:  # sympy does no arithmetic with truth values
            arguments = [CodedArray(list(map(without_truth, distinct)), codes) for distinct, codes in arguments]
        is_rounded = self.binding == Binding.COMPARISON and self._precision.is_computed and not self._has_close_values
        return applied(self._compare_rounded if is_rounded else self.operator.apply, arguments)

    @lazy
    def _has_close_values(self) -> bool:
        """Whether a variable has values that differ by less than rounding. They were declared distinct, and stay so."""
        ordered = (sorted(variable.values) for variable in self.scope.values() if variable.is_numeric)
        return any(self._precision.agree(*pair) for values in ordered for pair in pairwise(values))

    def _compare_rounded(self, first: Value, second: Value) -> object:
        """Computed numbers that differ by rounding alone count as equal. Two whole numbers are compared exactly."""
        for other in second if self.is_a("in") else (second,):
            are_numbers = isinstance(first, int | Fraction) and isinstance(other, int | Fraction)
            if are_numbers and (first % 1 or other % 1) and self._precision.agree(first, other):
                return self.operator.apply(other, second)
        return self.operator.apply(first, second)

    def written_with(self, operands: Sequence[Notation]) -> Notation:
        parts = []
        for operand, notation, needed in zip(self.operands, operands, self.operator.needs, strict=True):
            is_free = operand.binding >= needed or (self.operator.is_associative and operand.is_a(self.operator.name))
            parts.append(notation if is_free else markup.join("(%s)", notation))
        return markup.join(self.operator.text, *parts, latex=self.operator.latex)

    def is_a(self, operator: str) -> bool:
        return self.operator.name == operator

    @property
    def has_fit_operands(self) -> bool:
        if self.operator.binding <= Binding.NEGATION:
            return all(operand.is_truth for operand in self.operands)
        if self.is_a("in"):
            return isinstance(getattr(self.operands[-1], "value", None), tuple)
        return self.is_a("==") or self.is_a("!=") or all(operand.is_numeric for operand in self.operands)

    def linear_parts(self) -> Sequence[tuple[Fraction, Function]] | None:
        one = Fraction(1)
        match self.operator.name, self.operands:
            case "+", (first, second):
                return [(one, first), (one, second)]
            case "-", (first, second):
                return [(one, first), (-one, second)]
            case "negative", (only,):
                return [(-one, only)]
            case ("*", (Constant(value=factor), other)) | ("*", (other, Constant(value=factor))):
                return [(Fraction(factor), other)]
            case "/", (other, Constant(value=divisor)):
                return [(one / divisor, other)]
            case "*", (first, second):  # a called-off bet is the sum of its parts, each called off
                event, other = (first, second) if first.is_truth else (second, first)
                if event.is_truth and other not in other.summands:
                    return [(factor, Operation("*", event, part)) for part, factor in other.summands.items()]
        return None

    def parameters(self) -> tuple[object, ...]:
        return (self.operator.name,)


class Lookup(Function):
    """A function given by a table, from the values of its operands to its own. Missing rows are impossible ones."""

    def __init__(
        self, entries: Mapping[Key, Value], shown: Notation, precision: Precision, *operands: Function
    ) -> None:
        self.entries, self.shown, self._precision = entries, shown, precision
        self._depend_on(operands)
        results = set(entries.values())
        self.has_symbols = any(map(symbolic.has_free_symbols, results))
        self.binding = binding_of(shown.text)
        self.is_truth = all(isinstance(result, bool) for result in results)
        self.is_numeric = all(isinstance(x, int | Fraction) or symbolic.is_expression(x) for x in results)

    def from_operands(self, arguments: Sequence[CodedArray], positions: Positions) -> CodedArray:
        anything = next(iter(self.entries.values()))
        return applied(lambda *key: self.entries.get(key, anything), arguments)

    def written_with(self, operands: Sequence[Notation]) -> Notation:
        return self.shown

    def parameters(self) -> tuple[object, ...]:
        return self.entries, self.shown, self._precision


TRUE, FALSE = Constant(True), Constant(False)


def joined(connective: str, parts: Sequence[Function]) -> Function:
    """The conjunction or the disjunction of any number of truth functions."""
    if not parts:
        return TRUE if connective == "and" else FALSE
    return reduce(partial(Operation, connective), parts)


def literal(variable: Function, labels: Sequence[Label], operator: str = "==") -> Function:
    """The truth function that a variable has one of these values."""
    values = [variable.value_of(label) for label in labels]
    if len(labels) != 1:
        return Operation("in", variable, Constant(tuple(values), markup.event(labels)))
    if variable.is_truth:
        return variable if bool(values[0]) == (operator == "==") else Operation("not", variable)
    return Operation(operator, variable, Constant(values[0], markup.name(labels[0])))
