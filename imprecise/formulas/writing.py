"""Rational functions and regions as sympy objects, in the forms that a textbook would print."""

from collections.abc import Iterable
from fractions import Fraction

from imprecise.arithmetic import Expression, symbolic
from imprecise.formulas.reading import SIGNS, Reader, Symbols, symbols_in
from imprecise.geometry.parametric import NEGATIVE, POSITIVE, ZERO, All, Point, Polynomial, Quotient, Region, Sign, Some

_RELATIONS = {signs: relation for relation, signs in SIGNS.items()}

Terms = Iterable[tuple[int, tuple[tuple[str, int], ...]]]


def _sum(terms: Terms, symbols: Symbols, factor: Fraction = Fraction(1)) -> Expression:
    import sympy

    return sympy.Add(
        *(
            sympy.Mul(symbolic.number(coefficient * factor), *(symbols[name] ** k for name, k in monomial))
            for coefficient, monomial in terms
        )
    )


def expression(value: Quotient, symbols: Symbols, near: Point | None = None) -> Expression:
    """Factored, with each factor turned so that it is positive at a point, as in (1 - e)/(1 + e)."""
    import sympy

    if value.top.degree <= 1 and value.bottom.is_constant:
        return _sum(value.top.terms, symbols, Fraction(1, value.bottom.leading))
    (above, tops), (below, bottoms) = value.top.factored, value.bottom.factored
    number, factors = Fraction(above, below), []
    for factor, exponent in [*tops, *((each, -k) for each, k in bottoms)]:
        if near is not None and len(factor.terms) > 1 and near.sign(factor) < 0:
            factor, number = -factor, number * (-1) ** abs(exponent)
        factors.append(sympy.Pow(_sum(factor.terms, symbols), exponent))
    return sympy.Mul(symbolic.number(number), *factors)


def in_lowest_terms(item: Expression) -> Expression:
    """A rational function with its common factors cancelled. Unlike sympy's `cancel`, this refuses a huge one."""
    reader = Reader(symbols_in([item]))
    return expression(reader.rational(item), reader.symbols)


def _relation(polynomial: Polynomial, signs: int, symbols: Symbols) -> Expression:
    """A relation with no minus on either side, as in x + y <= 1, and a lone symbol by itself."""
    import sympy

    gains = [term for term in polynomial.terms if term[0] > 0 and term[1]]
    if not gains:
        mirrored = signs & ZERO | (POSITIVE if signs & NEGATIVE else 0) | (NEGATIVE if signs & POSITIVE else 0)
        return _relation(-polynomial, mirrored, symbols)
    rest = [term for term in polynomial.terms if term not in gains]
    is_alone = len(gains) == 1 and not any(monomial for _, monomial in rest)
    factor = Fraction(1, gains[0][0] if is_alone else 1)
    return sympy.Rel(_sum(gains, symbols, factor), _sum(rest, symbols, -factor), _RELATIONS[signs], evaluate=False)


def condition(region: Region, symbols: Symbols) -> Expression:
    import sympy

    if isinstance(region, Sign):
        return _relation(region.polynomial, region.signs, symbols)
    assert isinstance(region, All | Some)
    return (sympy.And if isinstance(region, All) else sympy.Or)(*(condition(part, symbols) for part in region.parts))


def extremum(terms: Iterable[Expression], sign: int) -> Expression:
    """The `Max` or `Min` of some terms, with none of sympy's slow attempts to compare them."""
    first, *others = terms
    return (symbolic.maximum if sign > 0 else symbolic.minimum)(first, *others) if others else first
