"""What a number meant to whoever typed it: text and other libraries' numbers, as pairs of integers."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.arithmetic import symbolic
from imprecise.arithmetic.floats import FLOATS, Float, Ratio, float_ratio
from imprecise.arithmetic.symbolic import Expression
from imprecise.errors import InputError

MAX_DIGITS = 100_000

# Also text such as "1/3" or "25%", and numbers of numpy and sympy. In the gamble of a query, any sympy expression.
NumberLike = int | float | Fraction | Decimal | str | np.integer | np.floating | np.bool_ | Expression


def as_float(value: object) -> Float | None:
    """The float that a value is or wraps; None for an exact number."""
    if isinstance(value, FLOATS):
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return as_float(value[()])
    return symbolic.as_double(value)


def ratio(value: Any) -> Ratio:
    """Any number as a pair of Python integers in lowest terms."""
    if type(value) is int or Fraction in type(value).__mro__:
        top, bottom = pair = value.as_integer_ratio()
        # A Fraction keeps the numpy integers it was made from, and those overflow.
        return pair if type(top) is type(bottom) is int else (int(top), int(bottom))
    if isinstance(value, str):
        return _parse(value).as_integer_ratio()
    if (inexact := as_float(value)) is not None:
        return float_ratio(inexact)
    if isinstance(value, Decimal):
        return _decimal(value).as_integer_ratio()
    if isinstance(value, np.bool_):
        return int(value), 1
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return ratio(value[()])
    if hasattr(type(value), "numerator") and hasattr(type(value), "denominator"):
        return int(value.numerator), int(value.denominator)
    if symbolic.has_free_symbols(value):
        raise InputError(
            f"{value} holds symbols, and only a number can stand here; substitute one, or use ParametricModel."
        )
    if symbolic.is_expression(value):
        if value.is_Float:  # too long, too small or too large for a double
            return ratio(str(value))
        cause = "irrational or not real" if value.is_finite else "not a finite number"
        raise InputError(f"{value} is {cause}; give a fraction.")
    raise InputError(f"{value!r:.60} is not a number; write one like 2, 0.25 or '1/3'.")


_DECIMAL = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,9})?"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?)\s*(?:(?P<whole>\d+)\s+(?=\d{{1,2}}/))?(?P<top>{_DECIMAL})"
    rf"(?:\s*/\s*(?P<bottom>-?{_DECIMAL}))?\s*(?P<percent>%?)"
)
_PLAIN = re.compile(r"(-?[0-9]{1,600})(?:/([1-9][0-9]{0,600}))?")
_TYPOGRAPHY = {
    **dict.fromkeys(map(ord, "\N{MINUS SIGN}\N{EN DASH}\N{NON-BREAKING HYPHEN}"), "-"),
    **dict.fromkeys(map(ord, "\N{FRACTION SLASH}\N{DIVISION SLASH}"), "/"),
    **dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"), ""),
    **{
        ord(glyph): " " + unicodedata.normalize("NFKC", glyph).replace("\N{FRACTION SLASH}", "/")
        for glyph in "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
    },
}


def _parse(typed: str) -> Fraction:
    if plain := _PLAIN.fullmatch(typed):  # as files hold them, by the hundred thousand
        return Fraction(int(plain[1]), int(plain[2] or 1))
    shown = repr(str(typed) if len(typed) <= 60 else typed[:57] + "...")
    if len(typed) > 2 * MAX_DIGITS + 2:
        raise InputError(f"{shown} has more than {MAX_DIGITS:,} digits.")
    cleaned = " ".join(typed.translate(_TYPOGRAPHY).split())
    match = _NUMBER.fullmatch(cleaned)
    if not match:
        if "," in cleaned and _NUMBER.fullmatch(cleaned.replace(",", "")):
            point, joined = cleaned.replace(",", "."), cleaned.replace(",", "")
            raise InputError(f"The comma in {shown} is ambiguous; write {point!r} or {joined!r}.")
        raise InputError(f"{shown} is not a finite rational number; write one like '1/3', '0.25' or '25%'.")
    top, bottom, whole = (
        _decimal(Decimal(match[part] or default)) for part, default in (("top", 0), ("bottom", 1), ("whole", 0))
    )
    if not bottom:
        raise InputError(f"{shown} divides by zero.")
    return (whole + top / bottom) / (100 if match["percent"] else 1) * (-1 if match["sign"] == "-" else 1)


def _decimal(value: Decimal) -> Fraction:
    if not value.is_finite():
        raise InputError(f"{value} is not a finite number; replace or remove it.")
    if abs(value.adjusted()) >= MAX_DIGITS:
        raise InputError(f"{value:.3e} has more than {MAX_DIGITS:,} digits.")
    return Fraction(value)
