"""The bridge to sympy, which is slow to import and so is loaded on first use."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from imprecise.errors import InputError

Expression = Any

SIMPLE_ROOT = 12


def is_expression(value: object) -> bool:
    """Tell whether `value` is a sympy scalar, without importing sympy."""
    return hasattr(type(value), "as_numer_denom")


def has_symbols(value: Any) -> bool:
    return is_expression(value) and bool(value.free_symbols)


def as_float(value: Any) -> float | None:
    """The double that a `sympy.Float` of the usual precision equals, if there is one."""
    if is_expression(value) and value.is_Float and value == type(value)(float(value)):
        return float(value)
    return None


def number(value: Any) -> Expression:
    """Convert a fraction or an integer; an expression stays as it is."""
    import sympy

    return value if is_expression(value) else sympy.Rational(value.numerator, value.denominator)


def close_fraction(value: Expression) -> Fraction:
    """A rational sympy number as a fraction, and an irrational one to a thousand digits."""
    import sympy

    close = value if value.is_Rational else sympy.Rational(value.evalf(1000))
    return Fraction(int(close.p), int(close.q))


def symbol(name: str) -> Expression:
    import sympy

    return sympy.Symbol(name, positive=True)


def interval(lower: Any, upper: Any) -> Expression:
    import sympy

    return sympy.Interval(number(lower), number(upper))


def matrix(rows: Iterable[Iterable[Any]], width: int) -> Expression:
    import sympy

    cells = [number(value) for row in rows for value in row]
    return sympy.Matrix(len(cells) // width, width, cells)


def without_floats(expression: Expression, read: Callable[[Any], Fraction]) -> Expression:
    """Replace each float in `expression` by the fraction that `read` makes of it."""
    import sympy

    if expression.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo, sympy.I):
        raise InputError(f"{expression} is not a finite real payoff.")
    return expression.xreplace({x: number(read(x)) for x in expression.atoms(sympy.Float)})


def envelope(payoffs: Sequence[Any], points: Iterable[Sequence[int]], lowest: bool) -> Expression:
    """The `Min` or `Max` of the expectations of `payoffs` under points given up to scale."""
    import sympy

    terms = [number(payoff) for payoff in payoffs]
    expectations = {
        sympy.Add(*(term * sympy.Rational(x, sum(point)) for term, x in zip(terms, point, strict=True)))
        for point in points
    }
    # Simplifying compares the arguments in pairs, at about a millisecond a pair.
    return (sympy.Min if lowest else sympy.Max)(*expectations, evaluate=len(expectations) <= 12)


def latex(expression: Expression) -> str:
    import sympy

    return str(sympy.latex(expression))


def radicals(terms: Iterable[tuple[Iterable[tuple[int, Fraction]], Fraction]]) -> Expression:
    """A sum of coefficients times powers."""
    import sympy

    def term(powers: Iterable[tuple[int, Fraction]], coefficient: Fraction) -> Expression:
        # To simplify, sympy raises each base to its numerator and looks for factors; long ones make that endless.
        pairs = list(powers)
        short = all(exponent.denominator <= SIMPLE_ROOT and base < 10**30 for base, exponent in pairs)
        roots = [sympy.Pow(base, number(exponent), evaluate=short) for base, exponent in pairs]
        return sympy.Mul(*[number(coefficient)] * (coefficient != 1), *roots, evaluate=short)

    return sympy.Add(*(term(*pair) for pair in terms))


def log2_sum(terms: Iterable[tuple[Fraction, Fraction]]) -> Expression:
    """The sum of factor times log2(argument), over (argument, factor) pairs."""
    import sympy

    return sympy.Add(*(number(factor) * sympy.log(number(argument), 2) for argument, factor in terms))


def quotient(top: Expression, bottom: Expression) -> Expression:
    import sympy

    if all(power.exp.q <= SIMPLE_ROOT for power in (top.atoms(sympy.Pow) | bottom.atoms(sympy.Pow))):
        return top / bottom
    return sympy.Mul(top, sympy.Pow(bottom, -1, evaluate=False), evaluate=False)
