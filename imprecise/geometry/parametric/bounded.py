"""FLINT's operations on polynomials, each of which first bounds the size of its result.

FLINT aborts the whole process when it cannot allocate, and it cannot be interrupted. So each operation is refused if
its result could be too large to hold, and a result that is too large to go on with is refused too. Sums need no bound
beforehand, since they are no longer than their parts together.

For example, (x + y + z + w + 1)**150 has degree 150 in 4 symbols, so up to C(154, 4) = 22,533,126 terms.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from imprecise.errors import TooLargeError

Raw = Any  # a FLINT polynomial; as a factor of a product, also an integer

MOST_TERMS = 100_000  # of a polynomial; Python then takes seconds to evaluate it, and sympy a minute to write it
MOST_DIGITS = 100_000  # of a coefficient
MOST_BITS = 2**31  # that a result could take at worst: 256 MB
MOST_WORD_PRODUCTS = 10**9  # in one multiplication, which is then over in seconds
TERM_BITS = 128  # for a short coefficient and a few exponents


def _refuse() -> NoReturn:
    raise TooLargeError(
        f"A polynomial in the symbols could pass the limit of {MOST_TERMS:,} terms, or of {MOST_DIGITS:,} digits in a "
        "coefficient. Use lower powers or fewer symbols, or make a long expression a symbol of its own."
    )


def checked(raw: Raw) -> Raw:
    """The polynomial, unless it has too many terms."""
    if len(raw) > MOST_TERMS:
        _refuse()
    return raw


def _bits(raw: Raw) -> int:
    """The length of the sum of the coefficients' sizes. In a product, these lengths add up at most."""
    return int(sum(map(abs, raw.coeffs())).bit_length())


def _check_room(terms: int, bits: int, like: Raw) -> None:
    """Refuse a result with so many terms and so many bits in a coefficient, in the ring of a given polynomial."""
    if terms * (bits + TERM_BITS + 8 * like.context().nvars()) > MOST_BITS or bits * math.log10(2) > MOST_DIGITS:
        _refuse()


def _monomials(degrees: Sequence[int], total: int) -> int:
    """A bound on the number of monomials with at most these degrees in the symbols, and this total degree."""
    used = [int(degree) for degree in degrees if degree > 0]
    return min(math.prod(degree + 1 for degree in used), math.comb(len(used) + max(int(total), 0), len(used)))


def product(first: Raw, second: Raw) -> Raw:
    """The product of a polynomial with another, or with an integer."""
    if not first or not second:
        return first * second
    second = second if type(second) is type(first) else first.context().constant(second)
    pairs, own_bits, their_bits = len(first) * len(second), _bits(first), _bits(second)
    terms = pairs
    if pairs > MOST_TERMS:
        degrees = [own + theirs for own, theirs in zip(first.degrees(), second.degrees(), strict=True)]
        terms = min(pairs, _monomials(degrees, first.total_degree() + second.total_degree()))
    if pairs * (1 + (own_bits + their_bits) // 64) > MOST_WORD_PRODUCTS:
        _refuse()
    _check_room(terms, own_bits + their_bits, first)
    return checked(first * second)


def linear_combination(polynomials: Iterable[Raw], factors: Iterable[Raw], zero: Raw) -> Raw:
    """The sum of some polynomials, each times its factor."""
    total = zero
    for polynomial, factor in zip(polynomials, factors, strict=True):
        if factor and polynomial:
            total = checked(total + product(polynomial, factor))
    return total


def power(base: Raw, exponent: int) -> Raw:
    """A power whose exponent is not negative."""
    if base and exponent > 1:
        choices = math.comb(len(base) + exponent - 1, exponent)  # of terms, with repetition
        monomials = _monomials([degree * exponent for degree in base.degrees()], base.total_degree() * exponent)
        terms, bits = min(choices, monomials), _bits(base) * exponent
        if terms * len(base) * (1 + bits // 64) > MOST_WORD_PRODUCTS:
            _refuse()
        _check_room(terms, bits, base)
    return checked(base**exponent)


def _check_divisors(raw: Raw) -> None:
    """Refuse a polynomial whose divisors could be too large. They can be far longer than it is, as in x**200 - 1."""
    if len(raw) <= 1:
        return
    core = raw / raw.term_content()  # a monomial adds no terms to a divisor
    degrees, total = core.degrees(), core.total_degree()
    # A symbol of degree one is in just one factor, so a divisor has no more monomials in such symbols than the whole.
    terms = min(_monomials(degrees, total), len(core) * _monomials([k for k in degrees if k > 1], total))
    _check_room(terms, _bits(core) + int(sum(degrees)), core)  # Mahler's bound on a divisor's coefficients


def exact_quotient(top: Raw, bottom: Raw) -> Raw:
    """The quotient of a polynomial by one of its divisors."""
    if len(bottom) > 1:
        _check_divisors(top)
    return checked(top / bottom)


def common_divisor(first: Raw, second: Raw) -> Raw:
    """The greatest common divisor. To find it, FLINT may divide both polynomials by it."""
    if len(first) > 1 and len(second) > 1:
        _check_divisors(first)
        _check_divisors(second)
    return checked(first.gcd(second))


def factorisation(raw: Raw) -> tuple[int, list[tuple[Raw, int]]]:
    """A whole number, and irreducible factors with their exponents."""
    _check_divisors(raw)
    content, factors = raw.factor()
    return int(content), [(factor, int(exponent)) for factor, exponent in factors]
