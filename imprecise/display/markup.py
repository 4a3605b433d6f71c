"""Mathematical notation, and the escaping that keeps users' labels text."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from imprecise.arithmetic import Expression, formatting, symbolic
from imprecise.display.mathematics import COMMANDS, VARIANTS, Math
from imprecise.display.symbols import is_mathematics as is_mathematics
from imprecise.display.symbols import symbolic_latex
from imprecise.errors import InputError

MOST_ITEMS = 12  # in a set or a vector on screen
LONGEST_LATEX = 600  # characters; a notebook shows a longer formula as shortened text

Numeric = Fraction | int | float | Expression
Brackets = Literal["()", "[]", "{}"]


class Notation(NamedTuple):
    """A piece of mathematics: shortened for the screen, and whole for a paper."""

    text: str
    latex: str


def label(outcome: object) -> str:
    """An outcome as text, without the quotes that `str` leaves inside a tuple."""
    if isinstance(outcome, tuple):
        return "(" + ", ".join(map(label, outcome)) + ")"
    if symbolic.has_free_symbols(outcome) and is_mathematics(outcome):
        with suppress(InputError):  # it is then too rich for a label, and stays text
            return Math(expression(outcome).latex)
    return outcome if isinstance(outcome, Math) else str(outcome)


def shortened(labels: Sequence[str], most: int) -> list[str]:
    """Labels of at most so many characters, with an ellipsis where they are cut. Distinct ones stay distinct."""

    def cut(text: str, head: int) -> str:
        return text if len(text) <= most else f"{text[:head]}…{text[len(text) - (most - 1 - head) :]}"

    for head in (2 * most // 3, most // 3):
        short = [cut(text, head) for text in labels]
        if len(set(short)) == len(set(labels)):
            return short
    numbered = enumerate(labels, 1)
    return [text if len(text) <= most else f"{text[: most - 2 - len(str(k))]}… {k}" for k, text in numbered]


# How math mode writes each character that LaTeX's text mode would obey, garble or refuse.
_MATH = {
    **{mark: "\\" + mark for mark in "_%$#&{}"},
    **{mark: "{" + mark + "}" for mark in "<>|"},
    **{glyph: "\\" + command + "{}" for glyph, command in COMMANDS.items()},
    **{glyph: "{}_" + str(digit) for digit, glyph in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{glyph: "\\" + command + "{}" for glyph, command in VARIANTS.items()},
    **{glyph: "{}^" + str(digit) for digit, glyph in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "\\": r"\backslash{}",
    "~": r"{\sim}",
    "^": r"\hat{\;}",
    "\N{MINUS SIGN}": "{-}",
}
_SPECIAL = re.compile(f"([{re.escape(''.join(_MATH))}])")


def _on_one_line(text: str) -> str:
    """Text with single spaces, and with its control characters, which LaTeX refuses, spelt as Python does."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], re.sub(r"\s+", " ", text))


def math_text(text: str) -> str:
    """Text for math mode. Specials stand outside `\\text`, where LaTeX and MathJax read them alike."""
    if isinstance(text, Math):
        return f"{{{text.to_latex()}}}"
    pieces = filter(None, _SPECIAL.split(_on_one_line(text).strip()))
    return "".join(_MATH.get(piece) or rf"\text{{{piece}}}" for piece in pieces)


def latex_text(text: str) -> str:
    """Text for LaTeX's text mode."""
    if isinstance(text, Math):
        return f"${text.to_latex()}$"
    escaped = _SPECIAL.sub(lambda match: f"${_MATH[match[0]]}$", _on_one_line(text))
    # A row of a table must not start with a bracket or a star, which would join the line break before it.
    return re.sub(r"^\s*(?=[\[*])", "{}", escaped)


def name(outcome: object) -> Notation:
    return Notation(label(outcome), math_text(label(outcome)))


def expression(item: Expression) -> Notation:
    """Any sympy object."""
    return Notation(str(item), symbolic_latex(item, math_text))


def number(value: Numeric) -> Notation:
    """A number. A long one is rounded on screen."""
    if symbolic.is_expression(value):
        return expression(value)
    if isinstance(value, float) and math.isinf(value):
        return Notation(str(value), r"\infty" if value > 0 else r"-\infty")
    fraction = Fraction(cast(Fraction | float, value))
    return Notation(formatting.brief(fraction), formatting.latex(fraction))


def join(pattern: str, *parts: Notation, latex: str | None = None) -> Notation:
    """Fill the `%s` marks of a pattern with formulas."""
    return Notation(pattern % tuple(p.text for p in parts), (latex or pattern) % tuple(p.latex for p in parts))


def listing(items: Sequence[Notation], brackets: Brackets, most: int = MOST_ITEMS) -> Notation:
    """Items between brackets. Of too many, the screen shows the first few and the last."""
    texts = [item.text for item in items]
    if len(texts) > most:
        texts[most - 2 : -1] = [f"... {len(texts) - most + 1:,} more ..."]
    opening, closing = brackets[0], brackets[1]
    left, right = (r"\{", r"\}") if brackets == "{}" else (rf"\left{opening}", rf"\right{closing}")
    return Notation(opening + ", ".join(texts) + closing, left + ", ".join(item.latex for item in items) + right)


def event(outcomes: Iterable[Hashable], width: int = 1000) -> Notation:
    """A set of outcomes; on screen it takes about `width` characters at most."""
    names = []
    for outcome in outcomes:
        needs_quotes = type(outcome) is str and "," in outcome  # or it would read as two
        names.append(name(f"'{outcome}'" if needs_quotes else outcome))
    if not names:
        return Notation("{}", r"\emptyset")
    fitting = width // (max(len(each.text) for each in names) + len(", "))
    return listing(names, "{}", min(max(fitting, 3), MOST_ITEMS))


def vector(values: Iterable[Numeric]) -> Notation:
    return listing([number(value) for value in values], "()")


def interval(lower: Numeric, upper: Numeric) -> Notation:
    return listing([number(lower), number(upper)], "[]")


def formatted_number(value: Fraction | Expression, specification: str) -> str:
    """A format applied to a fraction, or to an exact sympy number; a formula in symbols stays as it is."""
    if isinstance(cast(object, value), Inline):
        return format(value, specification)
    if symbolic.has_free_symbols(value) or (isinstance(value, float) and math.isinf(value)):
        return str(value)
    if symbolic.is_expression(value):
        value = symbolic.close_fraction(value)
    return formatting.formatted(cast(Fraction, value), specification)


def formatted_vector(values: Iterable[Fraction | Expression], specification: str) -> str:
    return "(" + ", ".join(formatted_number(value, specification) for value in values) + ")"


def is_negative(factor: Fraction) -> bool:
    """Whether a number, or an expression in symbols, is written with a minus in front."""
    return bool(str(factor).startswith("-") if symbolic.is_expression(factor) else factor < 0)


def combination(terms: Iterable[tuple[Fraction, Notation]]) -> Notation:
    """A sum such as `2 P(a) - P(b)`."""
    parts: list[Notation] = []
    for factor, term in terms:
        plus, minus = (" + ", " - ") if parts else ("", "-")
        sign, size = (minus, -factor) if is_negative(factor) else (plus, factor)
        amount = join("(%s)", number(size)) if getattr(size, "is_Add", False) else number(size)
        scaled = term if size == 1 else join("%s %s", amount, term, latex=r"%s\,%s")
        parts.append(join(sign + "%s", scaled))
    texts = [part.text for part in parts]
    if len(texts) > MOST_ITEMS:
        texts[MOST_ITEMS - 1 :] = [f" + ... {len(texts) - MOST_ITEMS + 1:,} more"]
    return Notation("".join(texts) or "0", "".join(part.latex for part in parts) or "0")


def count(amount: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 vertex" or "1,024 vertices"."""
    if amount != 1:
        noun = plural or noun + "s"
    return f"{amount:,} {noun}"


class Inline:
    """A value that shows as one formula."""

    __slots__ = ()

    def _notation(self) -> Notation:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._notation().text

    def to_latex(self) -> str:
        r"""The whole formula, for LaTeX's math mode.

        Examples
        --------
        >>> print((P("a") >= 1/3).to_latex())
        P(\text{a}) \ge \frac{1}{3}
        """
        return self._notation().latex

    def _repr_latex_(self) -> str | None:
        latex, is_rounded = self.to_latex(), re.search(r"~-?\d", repr(self))
        return None if is_rounded or len(latex) >= LONGEST_LATEX else rf"$\displaystyle {latex}$"
