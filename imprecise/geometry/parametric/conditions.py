"""Semi-algebraic sets: the values of some symbols at which polynomials have given signs.

A `Region` is a tree of conjunctions (`All`) and disjunctions (`Some`), with a condition on one polynomial (`Sign`) at
each leaf. A set of signs is a bit mask, so p >= 0 is `Sign(p, ZERO | POSITIVE)`. For example, 0 <= t < 1:

>>> t = Quotient.symbol("t", ("t",))
>>> region = sign_of(t, ZERO | POSITIVE) & sign_of(t - Quotient.constant(1), NEGATIVE)
>>> [region.holds(Point({"t": Fraction(value)})) for value in (-1, 0, 1)]
[False, True, False]
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from imprecise.geometry.parametric.polynomials import Polynomial, Quotient
from imprecise.support import lazy

# A set of signs is a sum of these bits.
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
ANY_SIGN = NEGATIVE | ZERO | POSITIVE


def sign_bit(sign: int | Fraction) -> int:
    return POSITIVE if sign > 0 else NEGATIVE if sign else ZERO


class Point:
    """A value for each symbol. An irrational point has approximate `values`, and a subclass finds its exact signs."""

    is_rational = True

    def __init__(self, values: Mapping[str, Fraction]) -> None:
        self.values = values
        self._signs: dict[Polynomial, int] = {}

    @lazy
    def _scaled(self) -> tuple[int, dict[str, int]]:
        """The common denominator of the values, and their numerators over it."""
        scale = math.lcm(*(value.denominator for value in self.values.values()))
        return scale, {name: value.numerator * (scale // value.denominator) for name, value in self.values.items()}

    def sign(self, polynomial: Polynomial) -> int:
        sign = self._signs.get(polynomial)
        if sign is None:
            sign = self._signs[polynomial] = self._find_sign(polynomial)
        return sign

    def _find_sign(self, polynomial: Polynomial) -> int:
        # In whole numbers, which is several times quicker: the value times a power of the common denominator.
        scale, numerators = self._scaled
        degree = polynomial.degree
        value = 0
        for coefficient, monomial in polynomial.terms:
            missing = degree
            for name, exponent in monomial:
                coefficient, missing = coefficient * numerators[name] ** exponent, missing - exponent
            value += coefficient * scale**missing
        return int(value > 0) - int(value < 0)


class Region(ABC):
    """A semi-algebraic set."""

    @abstractmethod
    def holds(self, point: Point) -> bool: ...

    @abstractmethod
    def atoms(self) -> Iterator["Sign"]: ...

    @abstractmethod
    def __invert__(self) -> "Region": ...

    @abstractmethod
    def relaxed(self) -> "Region":
        """The region with no inequality strict, which includes its closure."""

    def __and__(self, other: "Region") -> "Region":
        return all_of([self, other])

    def __or__(self, other: "Region") -> "Region":
        return any_of([self, other])

    def factors(self) -> list[Polynomial]:
        """The irreducible polynomials whose signs decide it, the simplest first."""
        found = {factor for atom in self.atoms() for factor in atom.polynomial.factors}
        return sorted(found, key=lambda factor: factor.complexity)


@dataclass(frozen=True)
class Sign(Region):
    """The region where a polynomial has one of some `signs`."""

    polynomial: Polynomial
    signs: int

    def holds(self, point: Point) -> bool:
        return bool(sign_bit(point.sign(self.polynomial)) & self.signs)

    def atoms(self) -> Iterator["Sign"]:
        yield self

    def __invert__(self) -> Region:
        return Sign(self.polynomial, ANY_SIGN ^ self.signs)

    def relaxed(self) -> Region:
        return sign_region(self.polynomial, self.signs | ZERO)


@dataclass(frozen=True)
class _Compound(Region):
    parts: tuple[Region, ...]

    def atoms(self) -> Iterator[Sign]:
        return (atom for part in self.parts for atom in part.atoms())

    def relaxed(self) -> Region:
        return _joined(type(self), (part.relaxed() for part in self.parts))


class All(_Compound):
    """The intersection of some regions."""

    def holds(self, point: Point) -> bool:
        return all(part.holds(point) for part in self.parts)

    def __invert__(self) -> Region:
        return Some(tuple(~part for part in self.parts))


class Some(_Compound):
    """The union of some regions."""

    def holds(self, point: Point) -> bool:
        return any(part.holds(point) for part in self.parts)

    def __invert__(self) -> Region:
        return All(tuple(~part for part in self.parts))


ALWAYS, NEVER = All(()), Some(())


def _joined(kind: type[_Compound], regions: Iterable[Region]) -> Region:
    """A flat intersection or union of some regions."""
    parts: list[Region] = []
    for region in regions:
        if isinstance(region, kind):
            parts += region.parts
        elif isinstance(region, _Compound) and not region.parts:  # it settles the whole
            return region
        else:
            parts.append(region)
    return parts[0] if len(parts) == 1 else kind(tuple(parts))


def all_of(regions: Iterable[Region]) -> Region:
    return _joined(All, regions)


def any_of(regions: Iterable[Region]) -> Region:
    return _joined(Some, regions)


def sign_region(polynomial: Polynomial, signs: int) -> Region:
    """The region where a polynomial has one of these signs: `ALWAYS` or `NEVER` if that needs no test."""
    if polynomial.is_constant or signs in (0, ANY_SIGN):
        return ALWAYS if sign_bit(polynomial.leading) & signs else NEVER
    return Sign(polynomial, signs)


def sign_of(quotient: Quotient, signs: int) -> Region:
    """The region where a rational function has one of these signs, among the points at which it is defined."""
    needs_bottom = signs not in (ZERO, NEGATIVE | POSITIVE) and not quotient.bottom.is_constant
    return sign_region(quotient.top * quotient.bottom if needs_bottom else quotient.top, signs)


class SignConditions:
    """A conjunction of conditions on the signs of irreducible polynomials, all of which hold at one point.

    A condition on a product is met by fixing the sign of each factor. That may leave out some points at which the
    product has the wanted sign, but keeps the degrees low.
    """

    def __init__(self, point: Point) -> None:
        self._point = point
        self._allowed: dict[Polynomial, int] = {}  # the signs of each factor
        self._seen: set[tuple[Polynomial, bool]] = set()

    @property
    def region(self) -> Region:
        return all_of(sign_region(factor, signs) for factor, signs in self._allowed.items())

    def _is_new(self, polynomial: Polynomial, is_strict: bool) -> bool:
        """Whether a condition may narrow the region. Many recur, and factoring them again would be slow."""
        if polynomial.is_constant or (polynomial, is_strict) in self._seen:
            return False
        self._seen.add((polynomial, is_strict))
        return True

    def _restrict(self, factor: Polynomial, signs: int) -> None:
        self._allowed[factor] = self._allowed.get(factor, ANY_SIGN) & signs

    def keep_sign(self, polynomial: Polynomial) -> None:
        """Require that a polynomial keeps the sign that it has at the point, where it is not zero."""
        if not self._is_new(polynomial, is_strict=True):
            return
        for factor, exponent in polynomial.factored[1]:
            self._restrict(factor, sign_bit(self._point.sign(factor)) if exponent % 2 else NEGATIVE | POSITIVE)

    def keep_non_negative(self, polynomial: Polynomial) -> None:
        """Require that a polynomial is non-negative, as it is at the point."""
        if not self._is_new(polynomial, is_strict=False):
            return
        content, factors = polynomial.factored
        signs = {factor: self._point.sign(factor) for factor, _ in factors}
        odd = [factor for factor, exponent in factors if exponent % 2]  # even powers change no sign
        allowed = {factor: (NEGATIVE if signs[factor] < 0 else POSITIVE) | ZERO for factor in odd}
        negative_factors = (content < 0) + sum(signs[factor] < 0 for factor in odd)
        if negative_factors % 2:
            # These signs would make the product negative, so some factor is zero at the point. One with an odd
            # exponent can take the other side; one with an even exponent must stay zero.
            vanishing = max((factor for factor in signs if not signs[factor]), key=odd.__contains__)
            allowed[vanishing] = NEGATIVE | ZERO if vanishing in odd else ZERO
        for factor, own in allowed.items():
            self._restrict(factor, own)
