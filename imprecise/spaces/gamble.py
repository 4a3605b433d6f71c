"""Gambles: a payoff for each outcome."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from numbers import Number
from typing import NoReturn, Self, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from imprecise.arithmetic import (
    EXACT,
    Expression,
    NumberLike,
    Precision,
    Rational,
    exact,
    read_coefficient,
    symbolic,
    vectors,
)
from imprecise.display import Notation, markup
from imprecise.errors import InputError
from imprecise.geometry.linear import Matrix, integers, masked, matrix, times
from imprecise.inputs import read_each, read_table
from imprecise.spaces.labels import Label
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.reading import Generated, flags_from_mask, mask_if_event, read_generated, read_values
from imprecise.spaces.subject import GambleLike, Subject

Operand = NumberLike | GambleLike

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Gamble(Subject):
    """A payoff for each outcome, made by `Space.gamble`.

    It iterates over its values and is indexed by outcome. Arithmetic is pointwise, and `f >= g` means everywhere. The
    payoffs may hold sympy symbols.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    Space.gamble : Makes one.
    Model.lower : Prices one.

    References
    ----------
    Quaeghebeur (2022), section 3.2.1.

    Examples
    --------
    >>> f = Space(["be", "jp"]).gamble({"be": 1, "jp": -5})
    >>> f / 2 + 1, f["jp"], f >= -5
    ((3/2, -3/2), -5, True)
    >>> f.keys(), f.values(), f.items(), f.to_sympy().shape
    (('be', 'jp'), (1, -5), [('be', 1), ('jp', -5)], (2, 1))
    """

    __pandas_priority__ = 5000

    _row: Sequence[int]  # the payoffs times `_scale`; sympy expressions if it has symbols
    _scale: int
    _has_symbols = False

    def __init__(self, space: Outcomes, values: GambleLike) -> None:
        if isinstance(values, tuple) and len(values) == len(space) and values not in space:
            values = list(values)  # no event is meant where a gamble is asked for
        read = gamble_of(space, values) if isinstance(values, Subject) else read_gamble(space, values)
        self.space, self._row, self._scale = space, read._row, read._scale
        self._precision, self._has_symbols = read._precision, read._has_symbols

    @classmethod
    def _of(cls, space: Outcomes, row: Sequence[int], scale: int = 1, precision: Precision = EXACT) -> Self:
        made = cls.__new__(cls)
        made.space, made._row, made._scale, made._precision = space, row, scale, precision
        return made

    def _as_gamble(self) -> Gamble:
        return self

    def _as_values(self) -> tuple[Rational, ...]:
        return self.values()

    def _value(self, entry: int) -> Rational:
        return cast(Rational, entry) if self._has_symbols else Rational(entry, self._scale)

    def __iter__(self) -> Iterator[Rational]:
        return map(self._value, self._row)

    def __len__(self) -> int:
        return len(self._row)

    def __getitem__(self, outcome: Label) -> Rational:
        return self._value(self._row[self.space.index(outcome)])

    def __contains__(self, value: object) -> bool:
        if not isinstance(value, Number) and value in self.space:
            raise InputError(
                f"`in` looks among the values; for the outcome {value!r}, use .keys() or a pmf's .support."
            )
        return any(own == value for own in self)

    def __reversed__(self) -> Iterator[Rational]:
        return reversed(self.values())

    def keys(self) -> tuple[Label, ...]:
        """The outcomes."""
        return self.space.outcomes

    def values(self) -> tuple[Rational, ...]:
        """The values, in the order of the outcomes."""
        return tuple(self)

    def items(self) -> list[tuple[Label, Rational]]:
        """Each outcome with its value."""
        return list(zip(self.space, self, strict=True))

    def _operand(self, other: Operand) -> Gamble:
        if isinstance(other, str) and other in self.space:
            raise InputError(f"{other!r} is ambiguous in arithmetic; write {{{other!r}}} for the event, or a number.")
        if isinstance(other, Number | str) or symbolic.is_expression(other):
            constant = gamble_from_payoffs(self.space, [other])
            constant._row = list(constant._row) * len(self)
            return constant
        if isinstance(other, Subject):
            other._check_is_plain_operand()
        return Gamble(self.space, cast(GambleLike, other))

    def _combined(self, sign: str, other: Operand, is_reflected: bool = False) -> Gamble:
        pair = (self._operand(other), self) if is_reflected else (self, self._operand(other))
        return _pointwise(_OPERATIONS[sign], *pair)

    @staticmethod
    def _arithmetic(sign: str, is_reflected: bool = False) -> Callable[[Gamble, Operand], Gamble]:
        return lambda self, other: self._combined(sign, other, is_reflected)

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", True)

    def _substituted(self, number: Callable[[Rational], Rational]) -> Gamble:
        """The gamble with a number for each payoff that holds symbols."""
        return gamble_from_payoffs(self.space, list(map(number, self))) if self._has_symbols else self

    def _range(self) -> tuple[Fraction, Fraction]:
        row = row_of(self)
        return Fraction(min(row), self._scale), Fraction(max(row), self._scale)

    def _bought(self, price: Rational, given: Subject | None) -> Gamble:
        """The gamble less the price, with the deal called off outside an event."""
        scale = math.lcm(self._scale, price.denominator)
        factor, cost = scale // self._scale, price.numerator * (scale // price.denominator)
        row = [x * factor - cost for x in self._row]
        if given is not None:
            row = masked(row, flags_from_mask(cast(int, given._as_mask()), len(row)))
        return Gamble._of(self.space, row, scale)

    def _with_row(self, row: Sequence[int]) -> Gamble:
        made = Gamble._of(self.space, row, self._scale, self._precision)
        made._has_symbols = self._has_symbols
        return made

    def __neg__(self) -> Gamble:
        return self._with_row([-x for x in self._row])

    def __abs__(self) -> Gamble:
        return self._with_row([abs(x) for x in self._row])

    def __pow__(self, exponent: NumberLike) -> Gamble:
        power = exact(exponent)
        if power.denominator != 1:
            raise InputError(f"The power {power} of a gamble need not be rational; use a whole exponent.")
        base = self if power >= 0 else 1 / self
        return gamble_from_payoffs(self.space, [value ** abs(power.numerator) for value in base], self._precision)

    def __ge__(self, other: Operand) -> bool:
        return range_of(self - other)[0] >= 0

    def __le__(self, other: Operand) -> bool:
        return range_of(self - other)[1] <= 0

    def __gt__(self, other: object) -> NoReturn:
        raise InputError(
            "A strict comparison of gambles has two readings; write min(f - g) > 0, or f >= g and f != g. "
            "To sort gambles or pmfs, pass key=tuple."
        )

    __lt__ = __gt__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Gamble):
            return self.space == other.space and self.values() == other.values()
        if isinstance(other, Number):
            return all(value == other for value in self)
        return self.values() == tuple(other) if isinstance(other, tuple | list) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.values())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[np.generic]:
        return np.array(self.values(), dtype=dtype or object)

    def to_sympy(self) -> Expression:
        """The values as a sympy column vector."""
        return symbolic.matrix([self], 1)

    def _notation(self) -> Notation:
        return markup.vector(self)

    def __format__(self, specification: str) -> str:
        return markup.formatted_vector(self, specification) if specification else repr(self)

    def __repr__(self) -> str:
        return markup.vector(self).text

    def in_full(self) -> str:
        """The exact text, where a display rounds long fractions or leaves out payoffs.

        Examples
        --------
        >>> Space(range(13)).gamble(lambda x: x).in_full()
        '(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)'
        """
        return f"({', '.join(map(str, self))})"


def _pointwise(operation: Callable[..., int], first: Gamble, second: Gamble) -> Gamble:
    space, precision = first.space, max(first._precision, second._precision)
    if operation is operator.truediv and 0 in second._row:
        raise InputError(f"Cannot divide by {second}, which is zero somewhere.")
    if first._has_symbols or second._has_symbols:
        pairs = zip(map(symbolic.number, first), map(symbolic.number, second), strict=True)
        return gamble_from_payoffs(space, [operation(x, y) for x, y in pairs], precision)
    if operation is operator.truediv:
        return gamble_from_payoffs(space, list(map(operation, first, second)), precision)
    if operation is operator.mul:
        row = [x * y for x, y in zip(first._row, second._row, strict=True)]
    else:
        row = [operation(x * second._scale, y * first._scale) for x, y in zip(first._row, second._row, strict=True)]
    scale = first._scale * second._scale
    divisor = math.gcd(scale, *row)
    return Gamble._of(space, [x // divisor for x in row], scale // divisor, precision)


def gamble_from_payoffs(space: Outcomes, payoffs: Sequence[object], precision: Precision = EXACT) -> Gamble:
    try:
        numbers = vectors.read_numbers(payoffs)
    except InputError:
        if not any(map(symbolic.has_free_symbols, payoffs)):
            raise
    else:
        row, scale, own = numbers
        return Gamble._of(space, row, scale, own if precision is EXACT else max(own, precision))
    read = [symbolic.number(read_coefficient(payoff)[0]) for payoff in payoffs]
    gamble = Gamble._of(space, cast(list[int], read))
    gamble._has_symbols = True
    return gamble


def gamble_of(space: Outcomes, subject: Subject) -> Gamble:
    return cast(Gamble, subject._on(space)._as_gamble())


def read_gamble(space: Outcomes, item: GambleLike, assessed: bool = False, allow_symbols: bool = False) -> Gamble:
    """A gamble, or an event as its indicator. The payoffs of an `assessed` one decide verdicts."""
    if type(item) is not list:
        item = space._as_expression(item)
        if isinstance(item, Subject):
            item._check_is_plain_subject()
            gamble = gamble_of(space, item)
            return numeric(gamble) if assessed and not allow_symbols else gamble
        mask = mask_if_event(space, item)
        if mask is not None:
            return Gamble._of(space, flags_from_mask(mask, len(space)))
        if isinstance(item, Iterator | Generated):
            item = read_generated(space, item)
    try:
        payoffs = read_values(space, item)
        gamble = gamble_from_payoffs(space, payoffs)
    except InputError as error:
        if isinstance(item, list) and all(label in space for label in item):
            raise InputError(f"A list is a gamble. {error} For the event, write set({item!r:.80}).") from None
        raise
    if assessed and (gamble if allow_symbols else numeric(gamble))._precision.is_computed:
        vectors.refuse_residue(payoffs)
    return gamble


def read_gambles(space: Outcomes, table: Iterable[GambleLike]) -> list[Gamble]:
    return read_each("Gamble", partial(read_gamble, space), read_table(table, "gambles", ordered=True))


# What other packages see of a gamble. These are functions, so that they stay out of users' tab completion.


def gamble_from_row(space: Outcomes, row: Sequence[int], scale: int = 1, precision: Precision = EXACT) -> Gamble:
    """The gamble that pays `row[j] / scale` in outcome j."""
    return Gamble._of(space, row, scale, precision)


def has_symbols(gamble: Gamble) -> bool:
    return gamble._has_symbols


def numeric(gamble: Gamble) -> Gamble:
    """The gamble itself, unless it holds symbols."""
    if gamble._has_symbols:
        raise InputError(f"{gamble} holds symbols, which only lower, upper and bounds accept; substitute numbers.")
    return gamble


def row_of(gamble: Gamble) -> Sequence[int]:
    """The payoffs of a numeric gamble, times `scale_of(gamble)`."""
    return numeric(gamble)._row if gamble._has_symbols else gamble._row


def scale_of(gamble: Gamble) -> int:
    return gamble._scale


def stack(space: Outcomes, gambles: Sequence[Gamble]) -> tuple[Matrix, int]:
    """Numeric gambles as the rows of a matrix, over one denominator."""
    scale = math.lcm(*{gamble._scale for gamble in gambles})
    factors = integers([scale // gamble._scale for gamble in gambles])
    return times(matrix(list(map(row_of, gambles)), len(space)), factors[:, None], 4), scale


def size_at(gamble: Gamble, expectation: Fraction) -> Fraction:
    """A bound on the expectation of a gamble's absolute value, under any pmf that gives it this expectation."""
    least, greatest = gamble._range()
    return abs(expectation) + 2 * max(min(greatest, -least), Fraction(0))


def range_of(gamble: Gamble) -> tuple[Fraction, Fraction]:
    """The least and the greatest payoff of a numeric gamble."""
    return gamble._range()
