"""Piecewise rational functions of the symbols: their arithmetic, and the regions where one lies below another.

A `Shape` is such a function without its domain; a `Formula` is a shape with a domain. There are two representations.
`Cases` lists rational functions with the regions where each is the value. `Extremum` is the maximum or the minimum of
some rational functions. It needs no regions, so operations keep that form where an identity allows:

    max_i f_i + max_j g_j = max_ij (f_i + g_j),     max_i f_i <= g  just if  f_i <= g for every i.

Otherwise they go through all pairs of cases. Nothing here asks the solver, so a case's region may be empty.
For example, |t| = max(t, -t) is at most 1 between -1 and 1:

>>> from fractions import Fraction
>>> t = Quotient.symbol("t", ("t",))
>>> region = below(Extremum([t, -t]), plain(Quotient.constant(1)))
>>> [region.holds(Point({"t": Fraction(value)})) for value in (-2, -1, 1, 2)]
[False, True, True, False]
"""

import itertools
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from imprecise.geometry.parametric import (
    ALWAYS,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Point,
    Quotient,
    Region,
    all_of,
    any_of,
    sign_of,
)
from imprecise.support import check_degree, check_pieces, lazy

Case = tuple[Quotient, Region]


class Shape(ABC):
    """A piecewise rational function. Its domain is kept by the formula that holds it."""

    @property
    @abstractmethod
    def cases(self) -> Sequence[Case]:
        """Distinct rational functions, each with a region where it is the value. Those cover the domain."""

    def at(self, point: Point) -> Quotient:
        """The rational function that gives the value at a point of the domain."""
        return next(value for value, region in self.cases if region.holds(point))

    @abstractmethod
    def __neg__(self) -> "Shape": ...

    @property
    def single(self) -> Quotient | None:
        """The function as one rational function, if it is stored as one."""
        return self.cases[0][0] if len(self.cases) == 1 else None

    @property
    def short_cases(self) -> Sequence[Case]:
        """The cases, with no condition at all on a single one."""
        return [(self.single, ALWAYS)] if self.single else self.cases

    def terms_of(self, sign: int) -> Sequence[Quotient] | None:
        """The terms, if the function is stored as their maximum (for the sign 1) or their minimum (for -1)."""
        return None


class Cases(Shape):
    """A function given by rational functions with their regions. Where regions overlap, the values agree."""

    def __init__(self, cases: Iterable[Case]) -> None:
        regions: dict[Quotient, list[Region]] = {}
        for value, region in cases:
            regions.setdefault(value, []).append(region)
            check_pieces(len(regions))
        self._cases = [(value, any_of(own)) for value, own in regions.items()]

    @property
    def cases(self) -> Sequence[Case]:
        return self._cases

    def __neg__(self) -> Shape:
        return Cases((-value, region) for value, region in self._cases)


class Extremum(Shape):
    """The greatest of some `terms`, for the `sign` 1, or the least, for -1. All are defined throughout the domain."""

    def __init__(self, terms: Iterable[Quotient], sign: int = 1) -> None:
        self.terms, self.sign = list(dict.fromkeys(terms)), sign

    def reaching(self, term: Quotient, rivals: Iterable[Quotient], strictly: bool = False) -> Region:
        """The region where a term is at least as extreme as some rivals, or `strictly` more so."""
        signs = (POSITIVE if self.sign > 0 else NEGATIVE) | (0 if strictly else ZERO)
        return all_of(sign_of(term - rival, signs) for rival in rivals)

    @lazy
    def cases(self) -> Sequence[Case]:
        return [(term, self.reaching(term, self.terms)) for term in self.terms]

    def at(self, point: Point) -> Quotient:
        if point.is_rational:
            return max(self.terms, key=lambda term: self.sign * term.value(point.values))
        return super().at(point)

    def __neg__(self) -> Shape:
        return Extremum([-term for term in self.terms], -self.sign)

    @property
    def single(self) -> Quotient | None:
        return self.terms[0] if len(self.terms) == 1 else None

    def terms_of(self, sign: int) -> Sequence[Quotient] | None:
        return self.terms if sign == self.sign or len(self.terms) == 1 else None


def plain(value: Quotient) -> Extremum:
    """The shape with just one piece."""
    check_degree(value.degree)
    return Extremum([value])


def _by_cases(operation: Callable[[Quotient, Quotient], Quotient], first: Shape, second: Shape) -> Shape:
    """The result of an operation on each pair of cases, where both of their regions hold."""
    if first.single and second.single:
        return plain(operation(first.single, second.single))
    check_pieces(len(first.cases) * len(second.cases))
    return Cases((operation(x, y), own & theirs) for x, own in first.cases for y, theirs in second.cases)


def added(first: Shape, second: Shape) -> Shape:
    for sign in (1, -1):
        own, theirs = first.terms_of(sign), second.terms_of(sign)
        if own and theirs:
            check_pieces(len(own) * len(theirs))
            return Extremum((x + y for x, y in itertools.product(own, theirs)), sign)
    return _by_cases(operator.add, first, second)


def multiplied(first: Shape, second: Shape) -> Shape:
    for shape, other in ((first, second), (second, first)):
        factor = other.single
        if factor and factor.is_constant and isinstance(shape, Extremum):
            return Extremum((term * factor for term in shape.terms), shape.sign * (-1 if factor.top.leading < 0 else 1))
    return _by_cases(operator.mul, first, second)


def raised(shape: Shape, exponent: int) -> tuple[Shape, Region]:
    """A whole power of a shape, and the region where it is defined."""
    cases = shape.short_cases
    for value, _ in cases:
        check_degree(max(value.degree, 1) * abs(exponent))
    if exponent < 0:
        cases = [(value, region & sign_of(value, NEGATIVE | POSITIVE)) for value, region in cases if value.top.leading]
    powers = [(value**exponent, region) for value, region in cases]
    defined = any_of(region for _, region in cases) if exponent < 0 else ALWAYS
    return plain(powers[0][0]) if len(powers) == 1 else Cases(powers), defined


def extreme_of(first: Shape, second: Shape, sign: int) -> Shape:
    """The maximum of two shapes, for the sign 1, or their minimum, for -1."""
    own, theirs = first.terms_of(sign), second.terms_of(sign)
    if own and theirs:
        return Extremum([*own, *theirs], sign)
    first_wins = below(second, first) if sign > 0 else below(first, second)
    halves = (first, first_wins), (second, ~first_wins)
    return Cases((value, region & half) for shape, half in halves for value, region in shape.cases)


def below(first: Shape, second: Shape, strictly: bool = False) -> Region:
    """The region where the first shape is at most the second, or `strictly` less."""
    if isinstance(first, Extremum) and not first.single:
        join = all_of if first.sign > 0 else any_of
        return join(below(Extremum([term]), second, strictly) for term in first.terms)
    if isinstance(second, Extremum) and not second.single:
        if not strictly and second.sign > 0 and first.single in second.terms:
            return ALWAYS
        join = any_of if second.sign > 0 else all_of
        return join(below(first, Extremum([term]), strictly) for term in second.terms)
    signs = NEGATIVE if strictly else NEGATIVE | ZERO
    pairs = itertools.product(first.short_cases, second.short_cases)
    return any_of(all_of([sign_of(x - y, signs), here, there]) for (x, here), (y, there) in pairs)


def comparison(first: Shape, signs: int, second: Shape) -> Region:
    """The region where the first shape minus the second has one of these signs."""
    if first.single and second.single:
        return sign_of(first.single - second.single, signs)
    if signs == ZERO:
        return below(first, second) & below(second, first)
    if signs == NEGATIVE | POSITIVE:
        return below(first, second, True) | below(second, first, True)
    lesser, greater = (first, second) if signs & NEGATIVE else (second, first)
    return below(lesser, greater, strictly=not signs & ZERO)
