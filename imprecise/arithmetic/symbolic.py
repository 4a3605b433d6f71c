"""The bridge to sympy, which is slow to import and so is loaded on first use."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Any, Protocol, TypeGuard

from imprecise.errors import InputError


class Expression(Protocol):
    """A sympy object. sympy declares no types, so any attribute is allowed."""

    @property
    def free_symbols(self) -> Set[object]: ...

    def __getattr__(self, name: str) -> Any: ...
    def __float__(self) -> float: ...
    def __add__(self, other: object, /) -> "Expression": ...
    def __sub__(self, other: object, /) -> "Expression": ...
    def __pow__(self, other: object, /) -> "Expression": ...
    def __rmul__(self, other: object, /) -> "Expression": ...
    def __truediv__(self, other: object, /) -> "Expression": ...


Exact = Fraction | int | Expression
Powers = Iterable[tuple[int, Fraction]]  # bases with their exponents

SIMPLE_BASE = 10**30  # under a root that is simplified; sympy looks for its factors
SIMPLE_ROOT = 12  # the highest root that is simplified; sympy may take for ever over higher ones
FACTORED = 10**4  # under a logarithm; the primes of longer numbers would only lengthen the sum
NEAR_ONE = Fraction(1, 10**9)
MOST_WORKING_DIGITS = 20_000  # for a sum whose terms nearly cancel
SIMPLIFIED_TERMS = 12  # of a Min; simplifying compares them in pairs, at about a millisecond a pair


def is_expression(value: object) -> TypeGuard[Expression]:
    """Tell whether `value` is a sympy scalar, without importing sympy."""
    return hasattr(type(value), "as_numer_denom")


def has_free_symbols(value: object) -> TypeGuard[Expression]:
    return is_expression(value) and bool(value.free_symbols)


def as_double(value: object) -> float | None:
    """The double that a `sympy.Float` of the usual precision equals, if there is one."""
    if is_expression(value) and value.is_Float and value == value.func(float(value)):
        return float(value)
    return None


def number(value: Exact) -> Expression:
    """Convert a fraction or an integer; an expression stays as it is."""
    import sympy

    return value if is_expression(value) else sympy.Rational(value.numerator, value.denominator)


def close_fraction(value: Expression, digits: int = 1000, **options: int) -> Fraction:
    """A rational sympy number as a fraction, and an irrational one to so many digits. `options` go to `evalf`."""
    import sympy

    close = value if value.is_Rational else sympy.Rational(value.evalf(digits, **options))
    return Fraction(int(close.p), int(close.q))


def symbols(names: str, **assumptions: bool) -> tuple[Any, ...]:
    import sympy

    return sympy.symbols(names, seq=True, **assumptions)


def maximum(*terms: object) -> Any:
    import sympy

    return sympy.Max(*terms, evaluate=False)


def minimum(*terms: object) -> Any:
    import sympy

    return sympy.Min(*terms, evaluate=False)


def conjunction(conditions: Iterable[Expression]) -> Expression:
    import sympy

    return sympy.And(*conditions)


def is_condition(value: object) -> TypeGuard[Expression]:
    """Whether a value is a sympy relation, or a logical combination of them."""
    return hasattr(type(value), "to_nnf") and not is_expression(value)


def is_set(value: object) -> TypeGuard[Expression]:
    return hasattr(type(value), "is_EmptySet")


def interval(lower: Exact, upper: Exact, is_open: bool = False) -> Expression:
    import sympy

    ends = (sympy.oo if isinstance(end, float) else number(end) for end in (lower, upper))  # as a time may be
    return sympy.Interval(*ends, is_open, is_open)


def matrix(rows: Iterable[Iterable[Exact]], width: int) -> Expression:
    import sympy

    cells = [number(value) for row in rows for value in row]
    return sympy.Matrix(len(cells) // width, width, cells)


def without_floats(expression: Expression, read: Callable[[Expression], Fraction]) -> Expression:
    """Replace each float in `expression` by the fraction that `read` makes of it."""
    import sympy

    if expression.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo, sympy.I):
        raise InputError(f"{expression} is not finite and real.")
    for symbol in symbols_of(expression):
        if symbol.is_real is False:
            raise InputError(f"{symbol} is not a real symbol, by its assumptions; make it without them.")
    return expression.xreplace({x: number(read(x)) for x in expression.atoms(sympy.Float)})


def lower_envelope(payoffs: Sequence[Fraction | Expression], points: Iterable[Sequence[int]]) -> Expression:
    """The `Min` of the expectations of `payoffs` under points given up to scale."""
    import sympy

    terms = [number(payoff) for payoff in payoffs]
    expectations = set()
    for point in points:
        total = sum(point)
        pmf = [sympy.Rational(mass, total) for mass in point]
        expectations.add(sympy.Add(*(term * mass for term, mass in zip(terms, pmf, strict=True))))
    return sympy.Min(*expectations, evaluate=len(expectations) <= SIMPLIFIED_TERMS)


def opposite(envelope: Expression) -> Expression:
    """Minus a lower envelope, written as a `Max`."""
    import sympy

    if not isinstance(envelope, sympy.Min):
        return sympy.Mul(-1, envelope)
    return sympy.Max(*(-term for term in envelope.args), evaluate=len(envelope.args) <= SIMPLIFIED_TERMS)


def symbols_of(item: Expression) -> Set[Expression]:
    """The symbols that a sympy object is written with, free or bound."""
    import sympy

    return item.atoms(sympy.Symbol)


def stated_assumptions(symbol: Expression) -> Mapping[str, bool]:
    """The few assumptions of a symbol from which its others follow."""
    return _fewest(tuple(sorted(symbol.assumptions0.items())))


@functools.lru_cache(maxsize=256)
def _fewest(facts: tuple[tuple[str, bool], ...]) -> Mapping[str, bool]:
    import sympy

    needed = dict(facts)
    for word, _ in facts:
        fewer = {key: value for key, value in needed.items() if key != word}
        if sympy.Symbol("x", **fewer).assumptions0 == dict(facts):
            needed = fewer
    return needed


def latex(expression: Expression, names: Mapping[Expression, str]) -> str:
    """A sympy object for LaTeX's math mode, given how each of its symbols is written there."""
    import sympy

    return str(sympy.latex(expression, symbol_names=names))


def least_root(number: int) -> int:
    """The least integer of which a number above one is a power."""
    import sympy

    power = sympy.perfect_power(number)
    return int(power[0]) if power else number


def radicals(terms: Iterable[tuple[Powers, Fraction]]) -> Expression:
    """A sum of products of powers, each with its coefficient."""
    import sympy

    products = []
    for powers, coefficient in terms:
        pairs = list(powers)
        # To simplify, sympy raises each base to its numerator and looks for factors; long ones make that endless.
        is_simple = all(exponent.denominator <= SIMPLE_ROOT and base < SIMPLE_BASE for base, exponent in pairs)
        factors = [sympy.Pow(base, number(exponent), evaluate=is_simple) for base, exponent in pairs]
        if coefficient != 1:  # an unsimplified product would show its 1
            factors.insert(0, number(coefficient))
        products.append(sympy.Mul(*factors, evaluate=is_simple))
    return sympy.Add(*products)


def log2(value: Exact) -> Any:
    import sympy

    return sympy.log(number(value), 2)


def _factors(number: int) -> dict[int, int] | None:
    """The exponent of each prime; None if the number is long, but for its factors 2."""
    twos = (number & -number).bit_length() - 1
    exponents, rest = {2: twos}, number >> twos
    if rest >= FACTORED:
        return None
    for odd in range(3, math.isqrt(rest) + 1, 2):
        while rest % odd == 0:
            exponents[odd], rest = exponents.get(odd, 0) + 1, rest // odd
    return exponents if rest == 1 else {**exponents, rest: 1}


def log2_sum(terms: Iterable[tuple[Fraction | int, Fraction]]) -> Fraction | Expression:
    """The sum of factor times log2(argument), over (argument, factor) pairs; a fraction if no logarithm is left.

    Short arguments are split into primes. A long one stays whole, since its parts might cancel beyond what `float`
    sees.
    """
    pairs = list(terms)
    scale = math.lcm(*(factor.denominator for _, factor in pairs))
    coefficients: dict[Fraction | int, int] = defaultdict(int)
    for argument, factor in pairs:
        weight = factor.numerator * (scale // factor.denominator)
        above, below = _factors(argument.numerator), _factors(argument.denominator)
        if above is None or below is None:
            coefficients[argument] += weight
            continue
        for primes, sign in ((above, 1), (below, -1)):
            for prime, exponent in primes.items():
                coefficients[prime] += sign * exponent * weight
    whole = coefficients.pop(2, 0)
    if not any(coefficients.values()):
        return Fraction(whole, scale)

    import sympy

    # These products are in sympy's own normal form already; to have it find that out takes most of the time.
    per_bit = sympy.Pow(sympy.log(2, evaluate=False), -1, evaluate=False)
    summands = [sympy.Rational(whole, scale)]
    for argument, top in coefficients.items():
        if top and abs(Fraction(argument) - 1) < NEAR_ONE:  # where sympy's evalf would round the logarithm to zero
            summands.append(
                sympy.Rational(2 * top, scale) * per_bit * sympy.atanh(number((argument - 1) / Fraction(argument + 1)))
            )
        elif top:
            coefficient = [] if top == scale else [sympy.Rational(top, scale)]
            logarithm = sympy.log(number(argument), evaluate=False)
            summands.append(sympy.Mul(*coefficient, per_bit, logarithm, evaluate=False))
    return sympy.Add(*summands)


def bounds_on(value: Expression) -> tuple[Fraction, Fraction]:
    """Close fractions on either side of a real sympy number, by the error bounds of its `evalf`."""
    middle = close_fraction(value, 40, maxn=MOST_WORKING_DIGITS)
    return middle - abs(middle) / 10**35, middle + abs(middle) / 10**35


def quotient(top: Expression, bottom: Expression) -> Expression:
    """A quotient of sums of radicals, simplified only if all their roots are low."""
    import sympy

    if all(power.exp.q <= SIMPLE_ROOT for power in (top.atoms(sympy.Pow) | bottom.atoms(sympy.Pow))):
        return top / bottom
    return sympy.Mul(top, sympy.Pow(bottom, -1, evaluate=False), evaluate=False)
