"""Polynomials with integer coefficients in named symbols, and their quotients, through FLINT.

A *raw* polynomial is FLINT's own object, which lies in the ring of a sorted tuple of names. Quotients are kept in
lowest terms, so equal rational functions compare and hash alike:

>>> t, one = Quotient.symbol("t", ("t",)), Quotient.constant(1)
>>> (t**2 - one) / (t - one) == t + one
True
"""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from imprecise.arithmetic import read_row
from imprecise.geometry.parametric.bounded import (
    checked,
    common_divisor,
    exact_quotient,
    factorisation,
    linear_combination,
    power,
    product,
)
from imprecise.support import lazy

if TYPE_CHECKING:  # elsewhere it is imported on first use, to keep `import imprecise` quick
    from flint import fmpz_mpoly, fmpz_mpoly_ctx

Names = tuple[str, ...]
Monomial = tuple[tuple[str, int], ...]  # symbols with their exponents


@functools.lru_cache(maxsize=256)
def ring(names: Names) -> "fmpz_mpoly_ctx":
    """The polynomials in these symbols, which are sorted. FLINT gets each name in hexadecimal."""
    from flint import fmpz_mpoly_ctx

    return fmpz_mpoly_ctx.get(
        tuple(f"s{name.encode(errors='surrogatepass').hex()}" for name in names) or ("none",), "deglex"
    )


class Polynomial:
    """A polynomial, with `raw` in the ring of `names`. Two of them are combined in the ring of all their symbols."""

    def __init__(self, raw: "fmpz_mpoly", names: Names) -> None:
        self.raw, self.names = checked(raw), names

    @classmethod
    def of(cls, terms: Iterable[tuple[int, Monomial]], names: Names) -> "Polynomial":
        places = {name: place for place, name in enumerate(names)}
        coefficients = {}
        for coefficient, monomial in terms:
            exponents = [0] * max(len(names), 1)
            for name, exponent in monomial:
                exponents[places[name]] = exponent
            coefficients[tuple(exponents)] = coefficient
        return cls(ring(names).from_dict(coefficients), names)

    @classmethod
    def constant(cls, value: int, names: Names = ()) -> "Polynomial":
        return cls(ring(names).constant(value), names)

    def __reduce__(self) -> tuple[object, ...]:
        return Polynomial.of, (self.terms, self.names)

    @lazy
    def terms(self) -> list[tuple[int, Monomial]]:
        """The coefficients with their monomials, from the highest degree down."""
        return [
            (int(coefficient), tuple((name, int(k)) for name, k in zip(self.names, exponents, strict=False) if k))
            for exponents, coefficient in zip(self.raw.monoms(), self.raw.coeffs(), strict=True)
        ]

    @lazy
    def _key(self) -> str:
        return str(self.raw)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def degree(self) -> int:
        return int(self.raw.total_degree())

    @property
    def is_constant(self) -> bool:
        return bool(self.raw.is_constant())

    @property
    def leading(self) -> int:
        """The coefficient of its first term; zero for zero."""
        return int(self.raw.leading_coefficient())

    @lazy
    def symbols(self) -> set[str]:
        return {name for _, monomial in self.terms for name, _ in monomial}

    @property
    def complexity(self) -> tuple[object, ...]:
        """A sort key that puts first the polynomials that are easiest to read."""
        return self.degree, len(self.symbols), len(self.terms), sorted(self.symbols), self.terms

    def within(self, names: Names) -> "fmpz_mpoly":
        """The raw polynomial in another ring, which has all its symbols."""
        if names == self.names:
            return self.raw
        return ring(names).constant(self.leading) if self.is_constant else Polynomial.of(self.terms, names).raw

    def _in_common_ring(self, other: "Polynomial") -> tuple["fmpz_mpoly", "fmpz_mpoly", Names]:
        names = self.names if self.names == other.names else tuple(sorted({*self.names, *other.names}))
        return self.within(names), other.within(names), names

    def __add__(self, other: "Polynomial") -> "Polynomial":
        own, theirs, names = self._in_common_ring(other)
        return Polynomial(own + theirs, names)

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        own, theirs, names = self._in_common_ring(other)
        return Polynomial(product(own, theirs), names)

    def __neg__(self) -> "Polynomial":
        return Polynomial(-self.raw, self.names)

    def value(self, values: Mapping[str, Any]) -> Any:
        """The value at fractions, or at anything else that can be added and multiplied."""
        return sum(math.prod((values[name] ** k for name, k in monomial), start=c) for c, monomial in self.terms)

    @lazy
    def factored(self) -> tuple[int, list[tuple["Polynomial", int]]]:
        """A whole number, and irreducible factors with their exponents. Each has a positive leading coefficient."""
        if self.degree <= 1:
            content = int(self.raw.content()) * (1 if self.leading > 0 else -1)
            return content, [] if self.is_constant else [(Polynomial(self.raw / content, self.names), 1)]
        content, factors = factorisation(self.raw)
        return content, [(Polynomial(factor, self.names), k) for factor, k in factors]

    @property
    def factors(self) -> list["Polynomial"]:
        return [factor for factor, _ in self.factored[1]]


class Quotient:
    """A rational function in lowest terms, whose `bottom` has a positive leading coefficient."""

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        above, below, names = top._in_common_ring(bottom)
        if below.is_zero():
            raise ZeroDivisionError
        if not below.is_one():
            divisor = common_divisor(above, below) * (1 if below.leading_coefficient() > 0 else -1)
            above, below = exact_quotient(above, divisor), exact_quotient(below, divisor)
        self.top, self.bottom = Polynomial(above, names), Polynomial(below, names)

    @classmethod
    def constant(cls, value: Fraction | int, names: Names = ()) -> "Quotient":
        return cls(Polynomial.constant(value.numerator, names), Polynomial.constant(value.denominator, names))

    @classmethod
    def of(cls, polynomial: Polynomial) -> "Quotient":
        return cls(polynomial, Polynomial.constant(1, polynomial.names))

    @classmethod
    def symbol(cls, name: str, names: Names) -> "Quotient":
        return cls.of(Polynomial(ring(names).gen(names.index(name)), names))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quotient) and (self.top, self.bottom) == (other.top, other.bottom)

    def __hash__(self) -> int:
        return hash((self.top, self.bottom))

    @property
    def is_constant(self) -> bool:
        return self.top.is_constant and self.bottom.is_constant

    @property
    def degree(self) -> int:
        return max(self.top.degree, self.bottom.degree)

    def __add__(self, other: "Quotient") -> "Quotient":
        return Quotient(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + -other

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Quotient") -> "Quotient":
        return Quotient(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, exponent: int) -> "Quotient":
        top, bottom = (Polynomial(power(part.raw, abs(exponent)), part.names) for part in (self.top, self.bottom))
        return Quotient(top, bottom) if exponent >= 0 else Quotient(bottom, top)

    def value(self, values: Mapping[str, Fraction]) -> Fraction:
        return Fraction(self.top.value(values), self.bottom.value(values))

    def given(self, values: Mapping[str, Fraction]) -> "Quotient":
        """The quotient with some symbols replaced by numbers, at which it is defined."""

        def partly(polynomial: Polynomial) -> Quotient:
            total = Quotient.constant(0)
            for coefficient, monomial in polynomial.terms:
                known = math.prod((values[name] ** k for name, k in monomial if name in values), start=coefficient)
                rest = Polynomial.of([(1, tuple(each for each in monomial if each[0] not in values))], polynomial.names)
                total += Quotient.constant(known) * Quotient.of(rest)
            return total

        return partly(self.top) / partly(self.bottom)


def over_one_denominator(quotients: Sequence[Quotient], names: Names) -> tuple[list["fmpz_mpoly"], "fmpz_mpoly"]:
    """Raw numerators, and their least common denominator."""
    common = ring(names).constant(1)
    for bottom in {quotient.bottom for quotient in quotients}:
        raw = bottom.within(names)
        common = product(common, exact_quotient(raw, common_divisor(common, raw)))
    tops = [product(each.top.within(names), exact_quotient(common, each.bottom.within(names))) for each in quotients]
    return tops, common


def combinations(rows: Iterable[Sequence[Fraction | int]], quotients: Sequence[Quotient]) -> list[Quotient]:
    """The linear combinations of some rational functions, one for each row of coefficients."""
    names = tuple(sorted({name for quotient in quotients for name in quotient.top.names}))
    tops, bottom = over_one_denominator(quotients, names)
    sums = []
    for row, scale in map(read_row, rows):
        total = linear_combination(tops, row, ring(names).constant(0))
        sums.append(Quotient(Polynomial(total, names), Polynomial(product(bottom, scale), names)))
    return sums
