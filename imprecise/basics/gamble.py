"""Gambles: a payoff for each outcome."""

import math
import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from numbers import Number
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from imprecise import symbolic
from imprecise.display import markup
from imprecise.display.markup import Formula, Inline
from imprecise.errors import InputError
from imprecise.precision import EXACT, Precision
from imprecise.rational import Rational, exact
from imprecise.vectors import read_numbers

if TYPE_CHECKING:
    from imprecise.basics.space import Space


class Gamble(Inline):
    """A payoff for each outcome, made by `Space.gamble`.

    It iterates over its values and is indexed by outcome. Arithmetic is pointwise, and `f >= g`
    means everywhere. The payoffs may hold sympy symbols.

    >>> f = Space(["be", "jp"]).gamble({"be": 1, "jp": -5})
    >>> f / 2 + 1, f["jp"], f >= -5
    ((3/2, -3/2), -5, True)
    >>> f.keys(), f.values(), f.items(), f.to_sympy().shape
    (('be', 'jp'), (1, -5), [('be', 1), ('jp', -5)], (2, 1))
    """

    __array_ufunc__ = None  # numpy scalars then leave the arithmetic to this class
    __pandas_priority__ = 5000
    _op_priority = 100.0  # and so do sympy's

    space: "Space"
    _row: Sequence[Any]
    _scale: int
    _precision: Precision
    _has_symbols: bool

    def __init__(self, space: "Space", values: Any) -> None:
        vars(self).update(vars(space.gamble(values)))

    @classmethod
    def _of(
        cls, space: "Space", row: Sequence[Any], scale: int = 1, precision: Precision = EXACT, has_symbols: bool = False
    ) -> Self:
        made = cls.__new__(cls)
        made.space, made._row, made._scale, made._precision, made._has_symbols = (
            space,
            row,
            scale,
            precision,
            has_symbols,
        )
        return made

    @staticmethod
    def _read(space: "Space", values: Sequence[Any]) -> "Gamble":
        try:
            return Gamble._of(space, *read_numbers(values))
        except InputError:
            if not any(map(symbolic.has_symbols, values)):
                raise
        read = [symbolic.without_floats(x, exact) if symbolic.has_symbols(x) else exact(x) for x in values]
        return Gamble._of(space, list(map(symbolic.number, read)), has_symbols=True)

    def _numeric(self) -> "Gamble":
        if self._has_symbols:
            raise InputError(f"{self} holds symbols, which only lower, upper and bounds accept; substitute numbers.")
        return self

    def _size_at(self, expectation: Fraction) -> Fraction:
        """A bound on the expectation of its absolute value, under any pmf that gives it this expectation."""
        cancelling = max(min(max(self._row), -min(self._row)), 0)
        return abs(expectation) + Fraction(2 * cancelling, self._scale)

    def _value(self, entry: Any) -> Any:
        return entry if self._has_symbols else Rational(entry, self._scale)

    def __iter__(self) -> Iterator[Rational]:
        return map(self._value, self._row)

    def __len__(self) -> int:
        return len(self._row)

    def __getitem__(self, outcome: Hashable) -> Any:
        return self._value(self._row[self.space.index(outcome)])

    def __contains__(self, value: object) -> bool:
        if not isinstance(value, Number) and value in self.space:
            raise InputError(
                f"`in` looks among the values; for the outcome {value!r}, use .keys() or a pmf's .support."
            )
        return any(own == value for own in self)

    def __reversed__(self) -> Iterator[Rational]:
        return reversed(self.values())

    def keys(self) -> tuple[Hashable, ...]:
        """The outcomes."""
        return self.space.outcomes

    def values(self) -> tuple[Rational, ...]:
        """The values, in the order of the outcomes."""
        return tuple(self)

    def items(self) -> list[tuple[Hashable, Rational]]:
        """Each outcome with its value."""
        return list(zip(self.space, self, strict=True))

    def _pointwise(self, operation: Callable[[Any, Any], Any], other: Any, reflected: bool = False) -> Any:
        is_scalar = isinstance(other, Number | str) or symbolic.is_expression(other)
        if isinstance(other, str) and other in self.space:
            raise InputError(f"{other!r} is ambiguous in arithmetic; write {{{other!r}}} for the event, or a number.")
        other = Gamble._read(self.space, [other] * len(self)) if is_scalar else self.space.gamble(other)
        first, second = (other, self) if reflected else (self, other)
        precision = max(first._precision, second._precision)
        if first._has_symbols or second._has_symbols or operation is operator.truediv:
            if operation is operator.truediv and 0 in second._row:
                raise InputError(f"Cannot divide by {second}, which is zero somewhere.")
            convert = symbolic.number if first._has_symbols or second._has_symbols else Fraction
            return self._derived(list(map(operation, map(convert, first), map(convert, second))), precision)
        if operation is operator.mul:
            row = list(map(operation, first._row, second._row))
        else:
            row = [operation(x * second._scale, y * first._scale) for x, y in zip(first._row, second._row, strict=True)]
        scale = first._scale * second._scale
        divisor = math.gcd(scale, *row)
        return Gamble._of(self.space, [x // divisor for x in row], scale // divisor, precision)

    def _derived(self, values: Sequence[Any], precision: Precision) -> "Gamble":
        result = Gamble._read(self.space, values)
        return Gamble._of(self.space, result._row, result._scale, precision, result._has_symbols)

    def __add__(self, other: Any) -> "Gamble":
        return self._pointwise(operator.add, other)

    def __sub__(self, other: Any) -> "Gamble":
        return self._pointwise(operator.sub, other)

    def __rsub__(self, other: Any) -> "Gamble":
        return self._pointwise(operator.sub, other, reflected=True)

    def __mul__(self, other: Any) -> "Gamble":
        return self._pointwise(operator.mul, other)

    def __truediv__(self, other: Any) -> "Gamble":
        return self._pointwise(operator.truediv, other)

    def __rtruediv__(self, other: Any) -> "Gamble":
        return self._pointwise(operator.truediv, other, reflected=True)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Gamble":
        return Gamble._of(self.space, [-x for x in self._row], self._scale, self._precision, self._has_symbols)

    def __abs__(self) -> "Gamble":
        return Gamble._of(self.space, list(map(abs, self._row)), self._scale, self._precision, self._has_symbols)

    def __pow__(self, exponent: Any) -> "Gamble":
        power = exact(exponent)
        if power.denominator != 1:
            raise InputError(f"The power {power} of a gamble need not be rational; use a whole exponent.")
        base = self if power >= 0 else 1 / self
        return self._derived([value ** abs(power.numerator) for value in base], self._precision)

    def __ge__(self, other: Any) -> bool:
        return bool(min((self - other)._numeric()._row) >= 0)

    def __le__(self, other: Any) -> bool:
        if hasattr(type(other), "vertices"):
            return NotImplemented  # a pmf inside a credal set, which that class decides
        return bool(max((self - other)._numeric()._row) <= 0)

    def __gt__(self, other: Any) -> bool:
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

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.values(), dtype=dtype or object)

    def to_sympy(self) -> Any:
        """The values as a sympy column vector."""
        return symbolic.matrix([self], 1)

    def _formula(self) -> Formula:
        return markup.vector(self)

    def __format__(self, specification: str) -> str:
        return markup.formatted_vector(self, specification) if specification else repr(self)

    def __repr__(self) -> str:
        return markup.vector(self, whole=True).text
