"""What the measures of a model return, and the readers of their arguments."""

from __future__ import annotations

import random
from collections.abc import Iterable
from fractions import Fraction
from numbers import Integral
from typing import Any, cast

import numpy as np

from imprecise.arithmetic import Expression, Rational, exact, formatting, symbolic
from imprecise.core.enclosure import Enclosure, enclosure_of
from imprecise.core.verdict import Interval
from imprecise.display import Notation, markup, notation_of
from imprecise.errors import InputError, TooLargeError
from imprecise.geometry.linear import Row
from imprecise.support import limits

Bits = Rational | Expression  # a fraction where the value is one, and otherwise an exact sympy number
Seed = int | np.integer | np.random.Generator | None


def in_bits(terms: Iterable[tuple[Fraction | int, Fraction]]) -> Bits:
    """The sum of factor times log2(argument), over (argument, factor) pairs."""
    total = symbolic.log2_sum(terms)
    return total if symbolic.is_expression(total) else exact(total)


def entropy_of(point: Row) -> Bits:
    total = sum(point)
    return in_bits((Fraction(total, mass), Fraction(mass, total)) for mass in point if mass)


def read_seed(seed: Seed) -> random.Random:
    """Python's generator, whose stream does not change with numpy's version."""
    if isinstance(seed, np.random.Generator):
        return random.Random(int(seed.integers(2**63)))
    if seed is not None and not isinstance(seed, Integral | int):
        raise InputError(f"The seed is {seed!r:.60}; give a whole number, a numpy Generator, or None.")
    return random.Random(None if seed is None else int(seed))


def read_count(count: object, what: str, size: int, least: int = 0) -> int:
    """A number of pmfs to be made, on so many outcomes."""
    if isinstance(count, float) and count.is_integer():
        count = int(count)
    if not isinstance(count, Integral) or isinstance(count, bool) or int(count) < least:
        raise InputError(f"{what} is {count!r:.60}; it must be a whole number, at least {least}.")
    if int(count) * size > limits.enumeration:
        raise TooLargeError(
            f"{int(count):,} pmfs on {size:,} outcomes pass the limit of {limits.enumeration:,} numbers; "
            "take fewer, or raise imprecise.limits.enumeration."
        )
    return int(count)


class EntropyRange(Interval):
    """An interval whose ends may be sums of logarithms, which show as decimals, or an `Enclosure`."""

    def _notation(self) -> Notation:
        def shown(end: Any) -> Notation:
            if not symbolic.is_expression(end):
                return notation_of(end)
            digits = formatting.approximate(symbolic.bounds_on(end)[0])
            return Notation(f"~{digits}", rf"{{\approx}}{formatting.decimal_latex(digits)}")

        return markup.listing(list(map(shown, self)), "[]")

    def __contains__(self, value: object) -> bool:
        return bool(enclosure_of(self.lower) <= value and enclosure_of(self.upper) >= value)

    @property
    def width(self) -> Rational:
        """Upper minus lower."""
        return self.upper - self.lower

    def to_sympy(self) -> Expression:
        """The range as a `sympy.Interval`, which ends at the upper bound of an enclosure."""
        top = cast(object, self.upper)
        return symbolic.interval(self.lower, top.upper if isinstance(top, Enclosure) else self.upper)
