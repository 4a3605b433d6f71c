import copy
import math
import pickle
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from imprecise import InputError, Rational, exact


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[("1/3", F(1, 3)), (" 1 / 3 ", F(1, 3)), ("0.25", F(1, 4)), (".25", F(1, 4)), ("25%", F(1, 4))],
        *[("25\N{NO-BREAK SPACE}%", F(1, 4)), ("1e-3", F(1, 1000)), ("\N{MINUS SIGN}1/2", F(-1, 2)), ("+2.", 2)],
        *[
            ("½", F(1, 2)),
            ("1½", F(3, 2)),
            ("-1 1/2", F(-3, 2)),
            ("33 1/3%", F(1, 3)),
            ("1\N{FRACTION SLASH}8", F(1, 8)),
        ],
        *[(0.1, F(1, 10)), (1 / 3, F(1, 3)), (98 / 99, F(98, 99)), (1 - 0.9999, F(1, 10000)), (0.1 + 0.2, F(3, 10))],
        *[(1e-20, F(1, 10**20)), (0.333, F(333, 1000)), (1 - 0.9, F(1, 10)), (-2 / 7, F(-2, 7)), (1e300, 10**300)],
        *[(1 - 0.1234567, F(8765433, 10**7)), (math.pi, F("3.141592653589793")), (2.0**60, 2**60), (-0.0, 0)],
        *[(np.float32(0.1), F(1, 10)), (np.float32(1 / 3), F(1, 3)), (np.float64(0.7), F(7, 10))],
        *[(np.float16(0.1), F(1, 10)), (np.array(0.5), F(1, 2)), (np.uint8(200), 200), (np.bool_(True), 1)],
        *[(Decimal("0.1"), F(1, 10)), (sympy.Rational(2, 3), F(2, 3)), (sympy.Float(0.1), F(1, 10))],
    ],
)
def test_numbers_mean_what_was_typed(typed, value):
    number = exact(typed)
    assert type(number) is Rational
    assert F(number) == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[("0,25", "'0.25' or '025'"), ("1,000", "'1.000' or '1000'"), (math.nan, "finite"), (-math.inf, "finite")],
        *[("nan", "finite"), (Decimal("NaN"), "finite"), (sympy.sqrt(2), "irrational"), (sympy.zoo, "finite")],
        *[("1/0", "zero"), ("1e999999999", "digits"), (Decimal("1e999999999"), "digits"), (None, "not a number")],
        *[(1j, "not a number"), ("10²", "not a"), ("1 000/3", "not a"), ("", "not a"), ("2**3", "not a")],
        (sympy.Symbol("r"), "symbols"),
    ],
)
def test_other_input_is_refused_with_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        exact(typed)


@given(st.integers(1, 10**5), st.data())
def test_typed_fractions_and_their_complements_come_back(bottom, data):
    top = data.draw(st.integers(0, bottom))
    assert F(exact(top / bottom)) == F(top, bottom)
    assert F(exact(1 - top / bottom)) == 1 - F(top, bottom)


@given(st.integers(1, 10**12 - 1), st.integers(-40, 20))
def test_short_decimals_come_back(digits, exponent):
    assert F(exact(float(f"{digits}e{exponent}"))) == digits * F(10) ** exponent


def test_numpy_integers_do_not_overflow():
    assert exact(np.int64(2**62)) * 4 == exact(F(np.int64(2**62))) * 4 == exact(4) * np.int64(2**62) == 2**64


def test_the_type_survives_exact_arithmetic():
    x = exact("2/3")
    results = [
        x + 1,
        1 - x,
        F(1, 2) * x,
        x / 2,
        2 / x,
        -x,
        abs(-x),
        x**2,
        x % F(1, 2),
        sum([x, x]),
        x * 0.5,
        round(x, 1),
    ]
    results += [np.int64(3) * x, pickle.loads(pickle.dumps(x)), copy.deepcopy(x)]
    assert {type(result) for result in results} == {Rational}
    assert list(map(str, results[:6])) == ["5/3", "1/3", "1/3", "1/3", "3", "-2/3"]
    assert type(x * math.pi) is type(x**0.5) is float


def test_comparison_with_a_float_means_what_it_says():
    assert exact("1/3") == 1 / 3 and exact("4/5") >= 0.8 and not exact("4/5") < 0.8
    assert np.float64(0.8) <= exact("4/5") == np.float32(0.8)
    assert exact("1/3") != 0.333 and exact(1) < math.inf and exact(1) != math.nan
    assert hash(exact("1/3")) == hash(F(1, 3))


def test_printing():
    assert exact("-5/6")._repr_latex_() == r"$\displaystyle -\frac{5}{6}$"
    assert f"{exact('5/6')} {exact('5/6'):>5} {exact('5/6'):.1%}" == "5/6   5/6 83.3%"
    assert exact("5/6").to_sympy() == sympy.Rational(5, 6)
    huge = exact(F(1, 7**6000))
    assert exact(str(huge)) == huge
