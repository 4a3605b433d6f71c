"""Reading several numbers at once, as integers over one denominator."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from imprecise.arithmetic import floats
from imprecise.arithmetic.floats import FLOATS, Ratio
from imprecise.arithmetic.formatting import approximate
from imprecise.arithmetic.numerals import as_float, ratio
from imprecise.arithmetic.precision import (
    DOUBLE,
    EXACT,
    HALF,
    TYPED,
    Precision,
    power_of_two_above,
    precision_of,
)
from imprecise.arithmetic.rational import Rational, exact
from imprecise.errors import InputError

TOTAL_TOLERANCE = Fraction(1, 10**6)  # float masses this close to a total of one are rescaled
BILLION = 10**9
_EXACT_KINDS = {int, Fraction, Rational, str}


class Numbers(NamedTuple):
    """The fractions `row[k] / scale`."""

    row: list[int]
    scale: int
    precision: Precision = EXACT

    @property
    def size(self) -> float:
        """Roughly the greatest of them, by which to judge what counts as tiny."""
        return min(max(self.row), self.scale << 64) / self.scale

    def known_as(self, *sources: object) -> "Numbers":
        """The numbers with a precision no finer than that of what they were read from."""
        coarsest = precision_of(*sources)
        return self if coarsest is EXACT else self._replace(precision=max(self.precision, coarsest))

    def fractions(self) -> list[Rational]:
        return [Rational(x, self.scale) for x in self.row]


def _over_one_denominator(ratios: Sequence[Ratio]) -> tuple[list[int], int]:
    scale = math.lcm(*{bottom for _, bottom in ratios})
    return [top * (scale // bottom) for top, bottom in ratios], scale


def read_row(values: Sequence[Fraction | int]) -> tuple[list[int], int]:
    """Exact numbers as integers over their least common denominator."""
    return _over_one_denominator([value.as_integer_ratio() for value in values])


def read_numbers(values: Sequence[object]) -> Numbers:
    """Read any numbers. The floats among them are typed, or computed, as a whole."""
    kinds = set(map(type, values))
    if kinds == {int}:
        return Numbers(list(values), 1)  # type: ignore[arg-type]
    if kinds <= _EXACT_KINDS:
        return Numbers(*_over_one_denominator(list(map(ratio, values))))
    if kinds <= {float, int} and (row := _billionths(values)) is not None:
        divisor = math.gcd(BILLION, *row)
        return Numbers([x // divisor for x in row], BILLION // divisor, TYPED)
    as_floats = list(map(as_float, values))
    inexact = [value for value in as_floats if value is not None]
    readings, precision = floats.read_floats(inexact) if inexact else ([], EXACT)
    remaining = iter(readings)
    ratios = [ratio(value) if same is None else next(remaining) for value, same in zip(values, as_floats, strict=True)]
    return Numbers(*_over_one_denominator(ratios), precision)


def refuse_residue(payoffs: Sequence[object]) -> None:
    """Refuse a payoff such as `0.3 - 0.1 - 0.2`, whose sign would decide a verdict."""
    for value in floats.residue_among(payoffs, floats.PAYOFF_SIZE):
        raise floats.residue_error(value)


def read_amounts(values: Sequence[object], name: Callable[[int], str], what: str) -> Numbers:
    """Read numbers that cannot be negative; `name` describes a position. One that is so by rounding alone is zero."""
    try:
        numbers = read_numbers(values)
    except InputError:
        for place, value in enumerate(values):
            try:
                ratio(value)
            except InputError as error:
                raise InputError(f"{name(place)}: {error}") from None
        raise
    if not numbers.row or min(numbers.row) >= 0:
        return numbers
    cleaned = list(values)
    rounding = numbers.precision.error * max(numbers.row)
    for place, (value, amount) in enumerate(zip(values, numbers.row, strict=True)):
        if amount < 0:
            is_rounding = floats.is_residue(value) or (-amount <= rounding and isinstance(value, FLOATS))
            if not is_rounding:
                advice = numbers.precision.advice(Fraction(-amount, numbers.scale), Fraction(numbers.size))
                raise InputError(f"{name(place)} is {exact(value)}; {what} cannot be negative.{advice}")
            cleaned[place] = 0
    return read_numbers(cleaned)


def read_probabilities(values: Sequence[object], name: Callable[[int], str]) -> Numbers:
    """Read numbers between 0 and 1, where zero and rounding residue would give different models."""
    numbers = read_amounts(values, name, "it")
    if numbers.precision.is_computed:
        refuse_small_residue(values, name, 1.0)
    if max(numbers.row, default=0) <= numbers.scale:
        return numbers
    for place, value in enumerate(numbers.row):
        if value > numbers.scale * (1 + numbers.precision.error):
            advice = numbers.precision.advice(Fraction(value, numbers.scale) - 1)
            raise InputError(f"{name(place)} is {exact(values[place])}; it must lie between 0 and 1.{advice}")
    return numbers._replace(row=[min(x, numbers.scale) for x in numbers.row])


def refuse_small_residue(values: Sequence[object], name: Callable[[int], str], size: float) -> None:
    """Refuse a bound such as `1 - 0.7 - 0.3`. A negative one needs no refusal, as it can only have been zero."""
    for residue in floats.residue_among(values, size):
        if residue > 0:
            raise InputError(f"{name(values.index(residue))}: {floats.residue_error(residue)}")


def read_masses(
    values: Sequence[object], name: Callable[[int], str], what: str = "probabilities", normalise: bool = False
) -> Numbers:
    """Read non-negative numbers that total one, or are rescaled to, as coprime integers over their sum."""
    row, precision = _billionths(values) if values and type(values[0]) is float else None, TYPED
    if row is None and (computed := floats.computed_masses(values)) is not None:
        row, precision = computed, DOUBLE
    elif row is None or sum(row) != BILLION or min(row) < 0:
        numbers = read_amounts(values, name, what)
        if numbers.precision is EXACT and sum(numbers.row) == numbers.scale:
            return numbers  # coprime already, as the denominator is the least
        if sum(numbers.row) != numbers.scale and numbers.precision.is_computed:
            numbers = _without_residue(values) or numbers
        row, precision = numbers.row, total_precision(numbers, what, normalise, _are_rigid(values))
    divisor = math.gcd(*row)
    if divisor > 1:
        row = [x // divisor for x in row]
    return Numbers(row, sum(row), precision)


def _billionths(values: Sequence[Any]) -> list[int] | None:
    """A short route for decimals of up to nine places and twelve digits, which is how most numbers are typed."""
    row = []
    for value in values:
        if type(value) not in (float, int) or not -1000 < value < 1000 or (scaled := round(value * 1e9)) / 1e9 != value:
            return None
        row.append(scaled)
    return row


def _without_residue(values: Sequence[object]) -> Numbers | None:
    """The masses without what is plainly residue: the others are typed, and already total one."""
    if not floats.residue_among(values):
        return None
    numbers = read_numbers([0 if floats.is_residue(value) else value for value in values])
    return numbers if sum(numbers.row) == numbers.scale else None


def _are_rigid(values: Sequence[object]) -> Iterator[bool]:
    """Which are fractions or text. A whole number among floats is how people write 0.0 and 1.0."""
    return (as_float(value) is None and not isinstance(value, int | np.integer) for value in values)


def total_precision(masses: Numbers, what: str, normalise: bool, rigid: Iterable[bool] = ()) -> Precision:
    """The precision of masses once they are divided by their total; an error if they may not be."""
    total = sum(masses.row)
    if total <= 0:
        raise InputError(f"The {what} total {Rational(total, masses.scale)}, which cannot be rescaled to 1.")
    if normalise or total == masses.scale:
        return masses.precision
    # Only the floats can account for a wrong total. In a narrow format, the error of their sum grows with its length.
    share = Fraction(total - sum(compress(masses.row, rigid)), total)
    long_sum = masses.precision.error * max(math.isqrt(len(masses.row)) // 2, 1)
    precision = rescaled_precision(masses, total, share * max(TOTAL_TOLERANCE, min(long_sum, HALF.error)))
    if precision is None:
        raise InputError(_wrong_total(masses.fractions(), what))
    return precision


def rescaled_precision(numbers: Numbers, total: int, tolerance: Fraction) -> Precision | None:
    """The precision of numbers divided by a total that is one but for rounding; None if it is further from one."""
    gap = abs(total - numbers.scale)
    if not gap:
        return numbers.precision
    if not numbers.precision.from_floats or gap > numbers.scale * tolerance:
        return None
    change, precision = Fraction(gap, min(total, numbers.scale)), max(numbers.precision, DOUBLE)
    return precision if change <= precision.error else Precision(power_of_two_above(change))


def _wrong_total(masses: list[Rational], what: str) -> str:
    total = exact(sum(masses))
    decimal = approximate(total, 17)
    shown = decimal if total.denominator == 1 or total.denominator > 10**17 else f"{total} ({decimal})"
    guesses = [mass.limit_denominator(100) for mass in masses]
    closeness = Fraction(1, 1000 if sum(guesses) == 1 else 10**6)
    hints = {
        f"{guess} for {approximate(mass, 17)}": None
        for guess, mass in zip(guesses, masses, strict=True)
        if guess and 0 < abs(guess - mass) < closeness
    }
    question = f" Did you mean {', '.join(list(hints)[:3])}?" if hints else ""
    return f"The {what} total {shown}, not 1.{question} Correct them, or have them rescaled with normalise=True."
