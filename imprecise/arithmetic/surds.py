"""Exact sums of radicals, such as 2 sqrt(3) + 5^(1/3).

Over bases that are pairwise coprime and are no perfect powers, products with different exponents in
[0, 1) are linearly independent over the rationals. So two sums in that form are equal only if their terms are.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from imprecise.arithmetic import symbolic
from imprecise.arithmetic.divisors import coprime_base, without
from imprecise.errors import TooLargeError

Radical = tuple[tuple[int, Fraction], ...]  # bases with their exponents
Surd = dict[Radical, Fraction]  # radicals with their non-zero coefficients

MOST_TERMS = 200_000


def _term(powers: Iterable[tuple[int, Fraction]], coefficient: Fraction) -> tuple[Radical, Fraction]:
    """A product with each base once, and the whole part of each exponent moved into the coefficient."""
    exponents: dict[int, Fraction] = defaultdict(Fraction)
    for base, exponent in powers:
        exponents[base] += exponent
    radical = []
    for base, exponent in sorted(exponents.items()):
        whole, fractional = divmod(exponent, 1)
        if whole:
            coefficient *= base**whole
        if fractional and base != 1:
            radical.append((base, fractional))
    return tuple(radical), coefficient


def collect(terms: Iterable[tuple[Radical, Fraction]]) -> Surd:
    """The sum of terms, with like radicals taken together."""
    total: Surd = defaultdict(Fraction)
    for radical, coefficient in terms:
        total[radical] += coefficient
    return {radical: coefficient for radical, coefficient in total.items() if coefficient}


def product(powers: Iterable[tuple[int, Fraction]]) -> Surd:
    """The product of powers with non-negative exponents, where 0^0 is 1."""
    used = [(base, exponent) for base, exponent in powers if exponent]
    if any(base == 0 for base, _ in used):
        return {}
    return collect([_term(used, Fraction(1))])


def combine(pairs: Iterable[tuple[Surd, Fraction | int]]) -> Surd:
    """A rational linear combination."""
    return collect((radical, coefficient * factor) for surd, factor in pairs for radical, coefficient in surd.items())


def multiply(first: Surd, second: Surd) -> Surd:
    if len(first) * len(second) > MOST_TERMS:
        raise TooLargeError(f"The exact result has over {MOST_TERMS:,} radicals; update the opinions before pooling.")
    return collect(_term(a + b, x * y) for a, x in first.items() for b, y in second.items())


def canonical(surds: Sequence[Surd]) -> list[Surd]:
    """Surds over common bases, in the form in which equal numbers are equal dicts."""
    numbers = {base for surd in surds for radical in surd for base, _ in radical}
    bases = list(map(symbolic.least_root, coprime_base(numbers)))
    factors = {number: [base for base in bases for _ in range(without(number, base)[1])] for number in numbers}
    rewritten = []
    for surd in surds:
        terms = []
        for radical, coefficient in surd.items():
            powers = [(base, exponent) for number, exponent in radical for base in factors[number]]
            terms.append(_term(powers, coefficient))
        rewritten.append(collect(terms))
    return rewritten
