"""What a float stands for.

A *typed* float has a short reading, such as 1/10 or 98/99, and is exactly that number. Any other float was
*computed*: it is read as the decimal that it prints as, and is known to the precision of its type.
"""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from imprecise.arithmetic.precision import DOUBLE, HALF, SINGLE, TYPED, Precision
from imprecise.errors import InputError

Float = float | np.floating
Ratio = tuple[int, int]

FLOATS = (float, np.floating)
PAYOFF_SIZE = 2.0**22  # of the amounts that a payoff may be the difference of
LARGEST_ROUNDING = 2.0**-33  # that a price is forgiven: the error of a difference of amounts up to a million
LARGEST_TERM = 10**7  # of a ratio that must round to the very float; two such ratios are further apart than floats are


class _Format(NamedTuple):
    precision: Precision
    digits: int  # up to this many, a float is its decimal
    noise: float  # what a few operations on numbers near 1 can leave
    largest_share: float  # of a small float that the noise may be
    denominator: int  # of the fractions that people type
    residue: float  # below this, a float with few bits may be what is left of numbers near 1


_DOUBLE = _Format(DOUBLE, 12, 2.0**-51, 1e-9, 10**5, 2.0**-46)
_NARROW: dict[type, _Format] = {
    np.float32: _Format(SINGLE, 6, 2.0**-22, 5e-7, 200, 2.0**-21),
    np.float16: _Format(HALF, 3, 2.0**-10, 1e-3, 12, 0.0),
}


def _format_of(value: Float) -> _Format:
    return _NARROW.get(type(value), _DOUBLE)


def _digits(value: Float) -> str:
    """The significant digits that a float prints with."""
    return str(value).partition("e")[0].replace(".", "").strip("-0")


def _is_long(value: Float) -> bool:
    return len(_digits(value)) > _format_of(value).digits


def _bits(value: Float) -> int:
    """The length of a float's mantissa, without its trailing zeros."""
    top = abs(float(value).as_integer_ratio()[0]) if math.isfinite(value) else 0
    return (top // (top & -top)).bit_length() if top else 0


def _printed(value: Float) -> Ratio:
    decimal = Decimal(str(value))
    if not decimal.is_finite():
        raise InputError(f"{value} is not a finite number; replace or remove it.")
    return decimal.as_integer_ratio()


def _is_simple(ratio: Ratio, form: _Format) -> bool:
    """Whether such fractions lie so far apart that a float is hardly ever near one by chance."""
    top, bottom = ratio
    return bottom * max(abs(top), bottom) <= form.denominator**2


def _tolerance(value: float, form: _Format) -> float:
    return min(max(1.0, abs(value)) * form.noise, abs(value) * form.largest_share)


def _as_fraction(value: float, form: _Format) -> Ratio | None:
    """A simple fraction near the float, or a longer one that rounds to it, by continued fractions."""
    tolerance = _tolerance(value, form)
    dividend, divisor = value.as_integer_ratio()
    top, bottom, earlier_top, earlier_bottom = 1, 0, 0, 1
    while divisor:
        quotient, remainder = divmod(dividend, divisor)
        dividend, divisor = divisor, remainder
        top, earlier_top = quotient * top + earlier_top, top
        bottom, earlier_bottom = quotient * bottom + earlier_bottom, bottom
        if bottom > LARGEST_TERM:
            break
        distance = abs(top / bottom - value)
        if distance <= tolerance:
            is_short = form is _DOUBLE and not distance and abs(top) <= LARGEST_TERM
            if is_short or _is_simple((top, bottom), form):
                return top, bottom
    return None


_RUN = re.compile("0{5}|9{5}")


def _before_a_run(value: float) -> Ratio | None:
    """The short decimal in a float like 0.7800000000000011, if rounding can account for what follows the run."""
    run = _RUN.search(_digits(value))
    if run is None:
        return None
    nearest = float(f"{value:.{max(run.start(), 1)}g}")
    # A difference of larger numbers keeps their error, and shows its size in trailing zero bits.
    last_bit = math.ldexp(1, math.frexp(value)[1] - _bits(value))
    allowed = min(max(4 * last_bit, abs(value) * 1e-13), LARGEST_ROUNDING + abs(value) * 2e-15)
    return _printed(nearest) if abs(nearest - value) <= allowed else None


def short_reading(value: Float, prefer_ratio: bool = False) -> Ratio | None:
    """The shortest decimal or fraction that a float stands for, if there is one."""
    reading = _shortest(value, prefer_ratio)
    # To round 1 - 2**-40 up would turn a probability into a certainty.
    return None if reading == (1, 1) and 1 - float(value) > _DOUBLE.noise else reading


def _shortest(value: Float, prefer_ratio: bool) -> Ratio | None:
    form, length = _format_of(value), len(_digits(value))
    if length <= min(form.digits, 9):  # no ratio of short integers rounds to such a decimal by chance
        return _printed(value)
    number = float(value)
    if length > form.digits and number.is_integer() and number == value:
        return int(number), 1
    if type(value) is np.longdouble and (number == 0 or math.isinf(number)):
        return None
    fraction = _as_fraction(number, form)
    if length <= form.digits:
        is_shorter = fraction is not None and (prefer_ratio or len(f"{abs(fraction[0])}{fraction[1]}") < length)
        return fraction if is_shorter else _printed(value)
    if fraction is not None:
        return fraction
    # A narrow float lies near a decimal of its full length more often than not.
    nearest = float(f"{number:.{form.digits if form is _DOUBLE else form.digits - 2}g}")
    if abs(nearest - number) <= abs(number) * form.noise:
        return _printed(nearest)
    return _before_a_run(number) if form is _DOUBLE else None


def float_ratio(value: Float) -> Ratio:
    """The number that one float is read as."""
    return short_reading(value) or _printed(value)


def is_plainly_typed(value: Float, reading: Ratio) -> bool:
    """Whether a short reading is too short to have come about by chance."""
    form = _format_of(value)
    return _is_simple(reading, form) or (len(_digits(value)) <= form.digits and reading == _printed(value))


def is_typed(value: Float) -> bool:
    reading = short_reading(value)
    return reading is not None and is_plainly_typed(value, reading)


def _typed_precision(value: Float) -> Precision:
    """The precision of a float with a short reading. A narrow float often has one by chance, so it shows nothing."""
    return _NARROW[type(value)].precision if type(value) in _NARROW and not float(value).is_integer() else TYPED


def read_float(value: Float) -> tuple[Ratio, Precision]:
    reading = short_reading(value)
    if reading is None:
        return _printed(value), _format_of(value).precision
    return reading, _typed_precision(value)


def read_floats(values: Sequence[Float]) -> tuple[list[Ratio], Precision]:
    """Read floats as a whole: if one of them was computed, all were, and no chance reading adds a denominator."""
    precision = max(map(_typed_precision, values))
    if not any(map(_is_long, values)):
        return list(map(_printed, values)), precision
    readings = []
    for value in values:
        reading = short_reading(value, prefer_ratio=True)
        if reading is None:
            return list(map(_printed, values)), max(precision, DOUBLE)
        readings.append(reading)
    return readings, precision


def read_among_computed(value: Float) -> tuple[Ratio, Precision]:
    """Read a float that stands beside computed ones. Only a double that is plainly typed keeps its short reading."""
    if _format_of(value) is _DOUBLE and is_typed(value):
        return read_float(value)
    return _printed(value), TYPED if float(value).is_integer() else _format_of(value).precision


def computed_masses(values: Sequence[Any]) -> list[int] | None:
    """A short route for a row such as softmax gives in double precision: the decimals that it prints as, up to scale.

    It is None unless one mass has no short reading, none could be residue, and they total one but for rounding.
    """
    if set(map(type, values)) != {float} or not min(values) >= 0 or not abs(sum(values) - 1) < 2.0**-42:
        return None
    if any(value < _DOUBLE.residue and is_residue(value) for value in values):
        return None
    if all(short_reading(value, prefer_ratio=True) for value in values):
        return None
    decimals = []
    for text in map(repr, values):
        mantissa, _, exponent = text.partition("e")
        whole, _, places = mantissa.partition(".")
        decimals.append((int(whole + places), len(places) - int(exponent or 0)))
    most = max(places for _, places in decimals)
    return [digits * 10 ** (most - places) for digits, places in decimals]


def is_residue(value: object, size: float = 1.0) -> bool:
    """Whether a float may be what is left of numbers of this size that should have cancelled.

    Cancellation leaves a tiny float with few bits, and a true small number such as exp(-40) has many.
    But 0.5**54 is true, and is the same float as 1 - 0.7 - 0.3.
    """
    if not isinstance(value, FLOATS):
        return False
    form = _format_of(value)
    is_tiny = 1e-30 < abs(float(value)) < min(form.residue * size, 2.0**-17)
    return is_tiny and _bits(value) <= 10 and _is_long(value)


def residue_among(values: Sequence[object], size: float = 1.0) -> list[Float]:
    """The floats that look like residue, if the others are typed. Among computed floats a tiny one is no surprise."""
    floats = [value for value in values if isinstance(value, FLOATS)]
    suspects = [value for value in floats if is_residue(value, size)]
    if suspects and all(is_residue(value, size) or is_typed(value) for value in floats):
        return suspects
    return []


def residue_error(value: Float) -> InputError:
    return InputError(f"{value} looks like rounding residue; write 0, or '{value}' as text if you mean it.")
