"""Formulas, and the escaping that keeps users' labels text."""

import re
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from imprecise.arithmetic import formatting, symbolic

MOST_ITEMS = 12  # in a set or a vector on screen
LONGEST_NUMBER = 30  # characters; past it a table on screen rounds, and says so


class Formula(NamedTuple):
    """A piece of mathematics: shortened for the screen, and whole for a paper."""

    text: str
    latex: str


def label(outcome: Hashable) -> str:
    return f"({', '.join(map(label, outcome))})" if isinstance(outcome, tuple) else str(outcome)


_MATH = {
    **{mark: "\\" + mark for mark in "_%$#&{}"},
    "\\": r"\backslash{}",
    "~": r"{\sim}",
    "^": r"\hat{\;}",
    **{mark: f"{{{mark}}}" for mark in "<>|"},
    **{
        letter: rf"\{name}{{}}"
        for letter, name in zip(
            "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥≠∞≈×∅−",  # noqa: RUF001
            "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "  # noqa: SIM905
            "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega "
            "le ge ne infty approx times emptyset".split(),
            strict=False,
        )
    },
    "\N{MINUS SIGN}": "{-}",
    **{glyph: f"{{}}_{digit}" for digit, glyph in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_SPECIAL = re.compile(f"([{re.escape(''.join(_MATH))}])")


def math_text(text: str) -> str:
    """Text for math mode. Specials stand outside `\\text`, where LaTeX and MathJax read them alike."""
    pieces = filter(None, _SPECIAL.split(" ".join(text.split())))
    return "".join(_MATH.get(piece) or rf"\text{{{piece}}}" for piece in pieces)


def latex_text(text: str) -> str:
    """Text for LaTeX's text mode."""
    # A row of a table must not start with a bracket or a star, which would join the line break before it.
    return re.sub(r"^\s*(?=[\[*])", "{}", _SPECIAL.sub(lambda match: f"${_MATH[match[0]]}$", re.sub(r"\s+", " ", text)))


def name(outcome: Any) -> Formula:
    return Formula(label(outcome), math_text(label(outcome)))


def number(value: Any, whole: bool = False) -> Formula:
    if symbolic.is_expression(value):
        return Formula(str(value), symbolic.latex(value))
    value = Fraction(value)
    text = formatting.text(value)
    short = text if whole or len(text) <= LONGEST_NUMBER else f"~{formatting.approximate(value)}"
    return Formula(short, formatting.latex(value))


def join(pattern: str, *parts: Formula, latex: str | None = None) -> Formula:
    """Fill the `%s` marks of a pattern with formulas."""
    return Formula(pattern % tuple(p.text for p in parts), (latex or pattern) % tuple(p.latex for p in parts))


def listing(items: Sequence[Formula], brackets: str, most: int = MOST_ITEMS) -> Formula:
    texts = [item.text for item in items]
    if len(texts) > most:
        texts[most - 2 : -1] = [f"... {len(texts) - most + 1:,} more ..."]
    left, right = (r"\{", r"\}") if brackets == "{}" else (rf"\left{brackets[0]}", rf"\right{brackets[1]}")
    return Formula(brackets[0] + ", ".join(texts) + brackets[1], left + ", ".join(i.latex for i in items) + right)


def event(outcomes: Iterable[Hashable], width: int = 1000) -> Formula:
    """A set of outcomes; on screen it takes about `width` characters at most."""
    names = [name(f"'{x}'" if isinstance(x, str) and "," in x else x) for x in outcomes]  # a comma would split it
    if not names:
        return Formula("{}", r"\emptyset")
    fitting = width // (max(len(each.text) for each in names) + 2)
    return listing(names, "{}", min(max(fitting, 3), MOST_ITEMS))


def vector(values: Iterable[Any], whole: bool = False) -> Formula:
    return listing([number(value, whole) for value in values], "()")


def interval(lower: Any, upper: Any, whole: bool = False) -> Formula:
    return listing([number(lower, whole), number(upper, whole)], "[]")


def formatted_number(value: Any, specification: str) -> str:
    """A format applied to a fraction, or to an exact sympy number; a formula in symbols stays as it is."""
    if symbolic.has_free_symbols(value):
        return str(value)
    if symbolic.is_expression(value):
        value = symbolic.close_fraction(value)
    return formatting.formatted(value, specification)


def formatted_vector(values: Iterable[Any], specification: str) -> str:
    return "(" + ", ".join(formatted_number(value, specification) for value in values) + ")"


def combination(terms: Iterable[tuple[Fraction, Formula]]) -> Formula:
    """A sum such as `2 P(a) - P(b)`."""
    parts = []
    for index, (factor, term) in enumerate(terms):
        sign = (" - " if index else "-") if factor < 0 else " + " * bool(index)
        scaled = term if abs(factor) == 1 else join("%s %s", number(abs(factor)), term, latex=r"%s\,%s")
        parts.append(join(sign + "%s", scaled))
    texts = [part.text for part in parts]
    if len(texts) > MOST_ITEMS:
        texts[MOST_ITEMS - 1 :] = [f" + ... {len(texts) - MOST_ITEMS + 1:,} more"]
    return Formula("".join(texts) or "0", "".join(part.latex for part in parts) or "0")


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


class Inline:
    """A value that shows as one formula."""

    __slots__ = ()

    def _formula(self) -> Formula:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._formula().text

    def to_latex(self) -> str:
        """The whole formula, for LaTeX's math mode.

        >>> print((P("a") >= 1/3).to_latex())
        P(\\text{a}) \\ge \\frac{1}{3}
        """
        return self._formula().latex

    def _repr_latex_(self) -> str | None:
        # Without LaTeX the notebook shows the shortened text.
        latex = self.to_latex()
        return rf"$\displaystyle {latex}$" if len(latex) < 600 else None
