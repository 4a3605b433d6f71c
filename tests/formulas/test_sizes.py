"""Polynomials that would be too large are refused before FLINT allocates them."""

import math
import random

import pytest
import sympy

from imprecise import P, ParametricModel, Space, TooLargeError, models
from imprecise.geometry.parametric import bounded
from imprecise.geometry.parametric.polynomials import ring

X = Space(["a", "b"])
FOUR, TEN, SIXTY = sympy.symbols("x:4"), sympy.symbols("x:10"), sympy.symbols("x:60")
HUGE = (sum(FOUR) + 1) ** 150
SPARSE = math.prod(x**20 - 1 for x in TEN)  # it has 1,024 terms, and a divisor with 20**10


def lower(expression):
    return ParametricModel(X, [P("a") == expression]).lower("a")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: lower(HUGE),
        lambda: lower(math.prod(1 + x for x in SIXTY)),
        lambda: lower(sum(1 / (1 + x) for x in SIXTY)),
        lambda: lower(sum(SIXTY[:30]) ** 4 * sum(SIXTY[30:]) ** 4),
        lambda: lower(SPARSE / math.prod(x - 1 for x in TEN)),
        lambda: lower(SPARSE).to_sympy(),
        lambda: lower((FOUR[0] + 10**4000) ** 200),
        lambda: lower(sum(FOUR)) ** 150 + lower(sum(FOUR) + 1) ** 150,
        lambda: (((lower(FOUR[0]) * 0 + 3) ** 200) ** 200) ** 200,
        lambda: lower(FOUR[0]) <= HUGE,
        lambda: ParametricModel(X, [P("a") >= FOUR[0]]).lower([HUGE, 0]),
        lambda: ParametricModel(X, [P("a") >= FOUR[0]], HUGE <= 1),
        lambda: models.linear_vacuous(X, [HUGE, 1 - FOUR[0]], 0),
        lambda: models.idm(X, [HUGE, 1], 2),
    ],
)
def test_a_huge_polynomial_is_refused(attempt):
    with pytest.raises(TooLargeError, match="terms"):
        attempt()


def test_long_polynomials_within_the_limit_are_taken():
    assert (lower(FOUR[0]) + 1) ** 200 <= (FOUR[0] + 1) ** 200
    share = lower(sum(SIXTY[:30]) / sum(SIXTY))
    assert share.subs(dict.fromkeys(SIXTY, 1)) == 0.5


@pytest.mark.parametrize("seed", range(10))
def test_the_bounds_hold_for_the_results(seed, monkeypatch):
    rng, rooms = random.Random(seed), []
    monkeypatch.setattr(bounded, "_check_room", lambda terms, bits, like: rooms.append((terms, bits)))

    def fits(result):
        terms, bits = rooms[-1]
        return len(result) <= terms and all(coefficient.bit_length() <= bits for coefficient in result.coeffs())

    def polynomial():
        exponents = {(rng.randint(0, 4), rng.randint(0, 1), rng.randint(0, seed)) for _ in range(6)} | {(0, 0, 0)}
        return ring(("a", "b", "c")).from_dict({each: rng.randint(1, 999) * rng.choice([1, -1]) for each in exponents})

    first, second, a = polynomial(), polynomial(), ring(("a", "b", "c")).gen(0)
    assert fits(bounded.product(first, second)) and fits(bounded.power(first, 5))
    assert fits(bounded.exact_quotient(first * (a**30 - 1), a - 1))
