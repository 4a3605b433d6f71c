"""Sums of logarithms of integers, compared exactly.

A ball, which is a number with a proved error, decides the sign of a sum that is not zero. Whether it is zero is a
matter of arithmetic, since the logarithms of pairwise coprime integers are linearly independent over the rationals.

>>> sign({4: 1, 2: -2}), sign({3: 2, 2: -3})  # log 4 - 2 log 2, and 2 log 3 - 3 log 2
(0, 1)
"""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING

from imprecise.arithmetic import coprime_base, without
from imprecise.geometry.linear import Row

if TYPE_CHECKING:  # elsewhere it is imported on first use
    from flint import arb

LogSum = Mapping[int, int]  # the coefficient of the natural logarithm of each positive integer

_precision_lock = threading.RLock()  # FLINT has one working precision for the whole process


@contextmanager
def balls(bits: int) -> "Iterator[type[arb]]":
    """FLINT's type of balls, at a working precision. Threads take turns here.

    Code outside this package can still change the precision meanwhile. That only widens the balls, so a result must
    rest on a ball's radius, and never on `bits`.
    """
    from flint import arb, ctx

    with _precision_lock:
        before = ctx.prec
        try:
            ctx.prec = bits
            yield arb
        finally:
            ctx.prec = before


def midpoint(ball: "arb") -> Fraction:
    mantissa, exponent = map(int, ball.mid().man_exp())
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def ends(ball: "arb") -> tuple[Fraction, Fraction]:
    """The least and the greatest number in a finite ball."""
    centre, radius = midpoint(ball), midpoint(ball.rad())
    return centre - radius, centre + radius


def scaled_logarithm(number: int, bits: int) -> int:
    """An integer within 1 of 2^bits log(number)."""
    working_bits = bits + 64
    while True:
        with balls(working_bits) as ball:
            lower, upper = (end * 2**bits for end in ends(ball(number).log()))
        if upper - lower < 1:
            return round((lower + upper) / 2)
        working_bits *= 2


def combined(*terms: tuple[int, LogSum]) -> LogSum:
    """The linear combination of sums of logarithms, each given after its factor."""
    weights = [factor * coefficient for factor, logarithms in terms for coefficient in logarithms.values()]
    return weighted(weights, [number for _, logarithms in terms for number in logarithms])


def weighted(weights: Row, numbers: Row) -> LogSum:
    """The sum of weight times log(number), where 0 log 0 is 0."""
    total: dict[int, int] = defaultdict(int)
    for weight, number in zip(weights, numbers, strict=True):
        if weight:
            total[number] += weight
    return total


def entropy(point: Row) -> LogSum:
    """The entropy in nats of the pmf proportional to a point, times the point's total."""
    total = sum(point)
    return weighted([total, *(-mass for mass in point)], [total, *point])


def value(logarithms: LogSum, ball: "type[arb]") -> "arb":
    return sum((ball(number).log() * coefficient for number, coefficient in logarithms.items()), ball(0))


def _is_zero(logarithms: LogSum) -> bool:
    terms = {number: coefficient for number, coefficient in logarithms.items() if coefficient}
    return not any(
        sum(coefficient * without(number, factor)[1] for number, coefficient in terms.items())
        for factor in coprime_base(terms)
    )


def sign(logarithms: LogSum) -> int:
    """The exact sign of a sum of logarithms: -1, 0 or 1."""
    bits = first_bits = 64 + max(map(int.bit_length, logarithms), default=0)
    while True:
        with balls(bits) as ball:
            estimate = value(logarithms, ball)
        if estimate > 0 or estimate < 0:  # true only if it holds of the whole ball
            return 1 if estimate > 0 else -1
        if bits == first_bits and _is_zero(logarithms):
            return 0
        bits *= 2
