"""Exact sums of radicals, such as 2 sqrt(3) + 5^(1/3).

Over bases that are pairwise coprime and are no perfect powers, products with different exponents in
[0, 1) are linearly independent over the rationals. So two sums in that form are equal only if they look it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from imprecise.arithmetic import symbolic
from imprecise.errors import TooLargeError

Radical = tuple[tuple[int, Fraction], ...]  # bases with their exponents
Surd = dict[Radical, Fraction]  # radicals with their non-zero coefficients

MOST_TERMS = 200_000


def _term(powers: Iterable[tuple[int, Fraction]], coefficient: Fraction) -> tuple[Radical, Fraction]:
    exponents: dict[int, Fraction] = defaultdict(Fraction)
    for base, exponent in powers:
        exponents[base] += exponent
    coefficient *= math.prod(base ** math.floor(exponent) for base, exponent in exponents.items())
    return tuple(sorted((base, e % 1) for base, e in exponents.items() if e % 1 and base != 1)), coefficient


def collect(terms: Iterable[tuple[Radical, Fraction]]) -> Surd:
    total: Surd = defaultdict(Fraction)
    for radical, coefficient in terms:
        total[radical] += coefficient
    return {radical: coefficient for radical, coefficient in total.items() if coefficient}


def product(powers: Iterable[tuple[int, Fraction]]) -> Surd:
    """The product of powers with non-negative exponents, where 0^0 is 1."""
    used = [(base, exponent) for base, exponent in powers if exponent]
    return dict([_term(used, Fraction(1))]) if all(base for base, _ in used) else {}


def combine(pairs: Iterable[tuple[Surd, Fraction | int]]) -> Surd:
    """A rational linear combination."""
    return collect((radical, coefficient * factor) for surd, factor in pairs for radical, coefficient in surd.items())


def multiply(first: Surd, second: Surd) -> Surd:
    if len(first) * len(second) > MOST_TERMS:
        raise TooLargeError(f"The exact result has over {MOST_TERMS:,} radicals; update the opinions before pooling.")
    return collect(_term(a + b, x * y) for a, x in first.items() for b, y in second.items())


def _coprime_bases(numbers: Iterable[int]) -> list[int]:
    bases: list[int] = []
    waiting = sorted(set(numbers), reverse=True)
    while waiting:
        number = waiting.pop()
        for base in bases:
            while number % base == 0:
                number //= base
            if (common := math.gcd(number, base)) > 1:
                bases.remove(base)
                waiting += [number // common, base // common, common]
                break
        else:
            if number > 1:
                bases.append(symbolic.least_root(number))
    return bases


def canonical(surds: Sequence[Surd]) -> list[Surd]:
    """The same numbers over common bases, in the form in which equal numbers are equal dicts."""
    numbers = {base for surd in surds for radical in surd for base, _ in radical}
    bases, factors = _coprime_bases(numbers), defaultdict(list)
    for number in numbers:
        rest = number
        for base in bases:
            while rest % base == 0:
                rest //= base
                factors[number].append(base)
    return [
        collect(
            _term(((base, exponent) for number, exponent in radical for base in factors[number]), coefficient)
            for radical, coefficient in surd.items()
        )
        for surd in surds
    ]
