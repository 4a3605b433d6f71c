"""What a number meant to whoever typed it: floats, text and other libraries' numbers, as pairs of integers."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from imprecise import symbolic
from imprecise.errors import InputError

MAX_DIGITS = 100_000
FLOATS: tuple[Any, ...] = (float, np.floating)

Ratio = tuple[int, int]


def ratio(value: Any) -> Ratio:
    """Any number as a pair of Python integers in lowest terms."""
    if type(value) is int or Fraction in type(value).__mro__:
        top, bottom = value.as_integer_ratio()
        # A Fraction keeps the numpy integers it was made from, and those overflow.
        return int(top), int(bottom)
    if isinstance(value, FLOATS):
        if not math.isfinite(value):
            raise InputError(f"{value} is not a finite number; replace or remove it.")
        return as_typed(value) or Decimal(str(value)).as_integer_ratio()
    if isinstance(value, str):
        return _parse(value).as_integer_ratio()
    if isinstance(value, Decimal):
        return _decimal(value).as_integer_ratio()
    if isinstance(value, np.bool_):
        return int(value), 1
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return ratio(value[()])
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        return int(value.numerator), int(value.denominator)
    if symbolic.has_symbols(value):
        raise InputError(f"{value} holds symbols, which only a gamble in a query may do; substitute a number.")
    if symbolic.is_expression(value):
        if value.is_Float:
            return ratio(float(value) if value._prec <= 53 else str(value))
        cause = "irrational or not real" if value.is_finite else "not a finite number"
        raise InputError(f"{value} is {cause}; give a fraction.")
    raise InputError(f"{value!r:.60} is not a number; write one like 2, 0.25 or '1/3'.")


class _Precision(NamedTuple):
    digits: int  # up to this many, a float is its decimal
    absolute: Fraction  # rounding error that a few operations on numbers near 1 can leave
    relative: float
    denominator: int  # of the fractions that people type
    noise: float  # what is left of a sum that should have cancelled


_DOUBLE = _Precision(12, Fraction(1, 2**51), 1e-9, 10**5, 1e-15)
_NARROW = {
    np.float32: _Precision(6, Fraction(1, 2**22), 1e-5, 200, 3e-7),
    np.float16: _Precision(3, Fraction(1, 2**10), 1e-3, 12, 0.0),
}


def precision_of(value: Any) -> _Precision:
    return _NARROW.get(type(value), _DOUBLE)


def is_short(value: Any) -> bool:
    return len(str(value).partition("e")[0].replace(".", "").strip("-0")) <= precision_of(value).digits


def is_residue(value: Any) -> bool:
    """Cancellation leaves a tiny float with few bits; a true small mass, like exp(-40), has many."""
    if not isinstance(value, FLOATS) or not 0 < abs(value) < precision_of(value).noise:
        return False
    return abs(value.as_integer_ratio()[0]) < 2**10 and not is_short(value)


def residue_error(value: Any) -> InputError:
    return InputError(f"{value} looks like rounding residue; write 0, or '{value}' as text if you mean it.")


def as_typed(value: Any) -> Ratio | None:
    """The decimal or simple fraction that a finite float stands for, if there is one."""
    if is_short(value):
        return Decimal(str(value)).as_integer_ratio()
    precision = precision_of(value)
    value = float(value)
    size = abs(value)
    tolerance = min(max(1.0, size) / precision.absolute.denominator, precision.relative * size)
    slack, scale = tolerance.as_integer_ratio()
    top, bottom = value.as_integer_ratio()
    # Continued fractions: `rest` is |value - p/q| times q and `bottom`.
    whole, rest, p, q, earlier_p, earlier_q = top, bottom, 1, 0, 0, 1
    while True:
        step = whole // rest
        whole, rest = rest, whole - step * rest
        p, q, earlier_p, earlier_q = step * p + earlier_p, step * q + earlier_q, p, q
        if q > precision.denominator:
            break
        if rest * scale <= slack * q * bottom:
            return p, q
    p, q = Decimal(f"{value:.{precision.digits}g}").as_integer_ratio()
    return (p, q) if abs(p * bottom - top * q) * scale <= slack * q * bottom else None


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
