"""The two kinds of answer besides a number: a verdict and an interval."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NoReturn

from imprecise.arithmetic import Expression, Rational, Rounded, read_number, symbolic
from imprecise.display import Block, Inline, Notation, Reported, Sentence, blocks_of, markup
from imprecise.errors import InputError


class Verdict(Reported):
    """The answer to a yes/no question: true or false in an `if`, with a `witness` that shows why.

    Display it to read the reason.

    Attributes
    ----------
    witness : object or None
        The evidence, such as a pmf or a `Loss`. The call that gave the verdict says which.

    See Also
    --------
    LowerPrevision.avoids_sure_loss, LowerPrevision.is_coherent : Questions that get one.

    Examples
    --------
    >>> verdict = AcceptableGambles(Space(["be", "jp"]), [[1, -5], [-4, 1]]).avoids_sure_loss()
    >>> bool(verdict), max(verdict.witness.payoff) < 0
    (False, True)
    """

    def __init__(self, holds: bool, witness: Any, *sentence: object) -> None:
        self._holds, self.witness, self._sentence = holds, witness, Sentence(*sentence)

    def __bool__(self) -> bool:
        return self._holds

    def __eq__(self, other: object) -> bool:
        return self._holds == bool(other) if isinstance(other, bool | Verdict) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._holds)

    def _report(self) -> list[Block]:
        return [Sentence("Yes: " if self else "No: ", *self._sentence), *self._details()]

    def _details(self) -> list[Block]:
        return blocks_of(self.witness) if isinstance(self.witness, Reported) else []


class Interval(Inline, Rounded, tuple[Rational, Rational]):
    """A closed interval that unpacks to `(lower, upper)`.

    `in` asks whether a number lies in it, and a format applies to both ends. It has no order or arithmetic.

    See Also
    --------
    Model.bounds : Gives one.

    Examples
    --------
    >>> bounds = AcceptableGambles(Space(["be", "jp"]), [[1, -5]]).bounds("be")
    >>> bounds, bounds.width, 0.9 in bounds
    ([5/6, 1], 1/6, True)
    >>> bounds.lower, bounds.upper, f"{bounds:.2f}", bounds.to_sympy()
    (5/6, 1, '[0.83, 1.00]', Interval(5/6, 1))
    >>> long = Space(["a", "b"]).pmf([1, 3**32], normalise=True).bounds("b")
    >>> long, long.in_full()[:34]
    ([~1.00000, ~1.00000], '[1853020188851841/1853020188851842')
    """

    _loose: Callable[[], Interval] | None = None  # gives the same bounds in the widened twin of their model

    @property
    def lower(self) -> Rational:
        """The left end."""
        return self[0]

    @property
    def upper(self) -> Rational:
        """The right end."""
        return self[1]

    @property
    def width(self) -> Rational:
        """The imprecision, which is upper minus lower."""
        return Rational(0) if self.upper == self.lower else self.upper - self.lower  # both may be infinite

    def __contains__(self, value: object) -> bool:
        if isinstance(value, float) and math.isinf(value):
            return value in (self.lower, self.upper)
        number, precision = read_number(value)
        slack = (precision.error + self._precision.error) * abs(number)
        if self.lower <= number + slack and number - slack <= self.upper:
            return True
        return self._loose is not None and value in self._loose()

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, tuple | list) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def _no_operator(self, other: object) -> NoReturn:
        # A tuple's would repeat, concatenate and compare as a dictionary does.
        raise InputError("Intervals have no order or arithmetic; use .lower and .upper, or bound the new gamble.")

    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __mul__ = __rmul__ = _no_operator

    def __format__(self, specification: str) -> str:
        if not specification:
            return repr(self)
        lower, upper = (markup.formatted_number(end, specification) for end in self)
        return f"[{lower}, {upper}]"

    def in_full(self) -> str:
        """The exact text, where a display rounds a long fraction."""
        return f"[{self.lower}, {self.upper}]"

    def to_sympy(self) -> Expression:
        """The interval as a `sympy.Interval`."""
        return symbolic.interval(*self)

    def _notation(self) -> Notation:
        return markup.interval(*self)

    def __repr__(self) -> str:  # before that of a tuple
        return self._notation().text
