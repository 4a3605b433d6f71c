import itertools
import sys
from decimal import ROUND_HALF_EVEN, Decimal, localcontext
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from imprecise import CredalSet, Space, exact, geometric_pool

X = Space(["a", "b"])
LAYOUTS = ["", "12", "<12", "*^13", "x=+12", " ", "+", "#", ",", "_", "15,"]
DECIMALS = [
    "".join(parts)
    for parts in itertools.product([*LAYOUTS, "z", "+012", "012,", "09_"], ["", ".0", ".1", ".3", ".12"], "eEfFgG%")
]


@pytest.mark.parametrize("value", [0.0, 1.0, -0.5, 0.125, -(2.0**-20), 1234567.75, 999.96875, 2.0**70, -99.5])
def test_a_fraction_that_is_a_float_prints_as_that_float(value):
    assert [format(exact(F(value)), spec) for spec in DECIMALS] == [format(value, spec) for spec in DECIMALS]


@pytest.mark.skipif(sys.version_info < (3, 13), reason="Fraction has the whole specification from Python 3.13 on")
@given(st.fractions())
def test_the_specification_is_that_of_fraction(value):
    specs = DECIMALS + LAYOUTS
    assert [format(exact(value), spec) for spec in specs] == [format(value, spec) for spec in specs]


@given(st.integers(-(10**30), 10**30), st.integers(1, 10**30), st.integers(0, 40))
def test_digits_are_those_of_long_division(top, bottom, places):
    with localcontext(prec=200):
        expected = (Decimal(top) / bottom).quantize(Decimal(10) ** -places, ROUND_HALF_EVEN)
    assert Decimal(f"{exact(F(top, bottom)):.{places}f}") == expected


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        *[
            ("5/12", ".3", "0.417"),
            ("1/300", ".4", "0.003333"),
            ("2.675", ".2f", "2.68"),
            ("1e-400", ".2e", "1.00e-400"),
        ],
        *[("1/3", "+", "+1/3"), ("1/3", "6", "   1/3"), ("-1/3", "=6", "-  1/3"), (3, "#", "3/1")],
        *[("1234/56789", ",", "1,234/56,789"), ("1e5000", ".1e", "1.0e+5000"), ("1/3", ".1%", "33.3%")],
    ],
)
def test_formats(value, spec, text):
    assert format(exact(value), spec) == text


@pytest.mark.parametrize("spec", ["08", "d", "s", "z", ">08.2f", ".2x"])
def test_a_format_that_would_change_the_value_is_refused(spec):
    with pytest.raises(ValueError, match="format specifier"):
        format(exact("1/10"), spec)


def test_intervals_and_vectors_format_each_entry():
    M = CredalSet.from_points(X, [["1/3", "2/3"], ["5/12", "7/12"]])
    assert (
        f"{M.bounds('a'):.3} {M.vertices[0]:.0%} {M.vertices:.1f}"
        == "[0.333, 0.417] (33%, 67%) ((0.3, 0.7), (0.4, 0.6))"
    )
    assert f"{M.bounds('a')} {M.vertices[0]} {M.vertices}" == "[1/3, 5/12] (1/3, 2/3) ((1/3, 2/3), (5/12, 7/12))"
    assert f"{X.gamble([sympy.Symbol('t'), 1 / 3]):.2f}" == "(t, 0.33)"
    radical = geometric_pool(X.pmf([0.5, 0.5]), X.pmf([2 / 3, 1 / 3]))  # 2 - sqrt(2), and sqrt(2) - 1
    assert f"{radical:.20f}" == "(0.58578643762690495120, 0.41421356237309504880)"
