"""Writing integers as products of powers, by greatest common divisors alone, since they may be too long to factor.

>>> sorted(coprime_base([12, 90])), without(12, 2)
([2, 3, 5], (3, 2))
"""

import math
from collections.abc import Iterable


def coprime_base(numbers: Iterable[int]) -> list[int]:
    """Pairwise coprime integers above 1, of whose powers each number is a product."""
    base: list[int] = []
    waiting = list(set(numbers))
    while waiting:
        number = waiting.pop()
        if number == 1:
            continue
        for place, other in enumerate(base):
            if (common := math.gcd(number, other)) > 1:
                del base[place]
                waiting += [common, without(number, common)[0], without(other, common)[0]]
                break
        else:
            base.append(number)
    return base


def without(number: int, factor: int) -> tuple[int, int]:
    """What is left when a factor has been divided out as often as it goes, and how often that is."""
    exponent = 0
    while number % factor == 0:
        number, exponent = number // factor, exponent + 1
    return number, exponent
