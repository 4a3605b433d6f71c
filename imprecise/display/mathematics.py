"""Labels that are marked as mathematics. They take a small part of LaTeX, in which nothing can be run or read in."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from imprecise.errors import InputError

LONGEST = 200  # characters

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK_COMMANDS = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
COMMANDS = {
    **dict(zip(_GREEK, _GREEK_COMMANDS.split(), strict=True)),
    "≤": "le",
    "≥": "ge",
    "≠": "ne",
    "∞": "infty",
    "≈": "approx",
    "\N{MULTIPLICATION SIGN}": "times",
    "∅": "emptyset",
    "¬": "neg",
    "∧": "wedge",
    "\N{LOGICAL OR}": "vee",
    "⊕": "oplus",
    "→": "rightarrow",
    "↔": "leftrightarrow",
    "∈": "in",
    "\N{DOWN TACK}": "top",
    "⊥": "bot",
}
VARIANTS = {
    "ϵ": "epsilon",
    "ϕ": "phi",
    "ϑ": "vartheta",
    "ϖ": "varpi",
    "\N{GREEK RHO SYMBOL}": "varrho",
    "ς": "varsigma",
}
VARIANTS |= {"\N{GREEK CAPITAL LETTER UPSILON}": "Upsilon", "\N{SCRIPT SMALL L}": "ell", "ℏ": "hbar", "ℵ": "aleph"}
_GLYPHS = {command: glyph for glyph, command in (COMMANDS | VARIANTS).items()}
_GLYPHS |= {"leq": "≤", "geq": "≥", "neq": "≠", "mid": "|"}
_GLYPHS |= {"cap": "∩", "cup": "\N{UNION}", "cdot": "·", "pm": "±", "{": "{", "}": "}", ",": " ", " ": " "}
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0305", "underline": "\u0332"}
_FONTS = ("mathrm", "mathit", "mathbf", "mathcal", "text")
_SHARED_NAMES = {"le": "leq", "ge": "geq", "ne": "neq"}  # that matplotlib knows too
_SCRIPTS = {
    "_": ("sub", dict(zip("0123456789+-ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₜ", strict=True))),
    "^": ("sup", dict(zip("0123456789+-cin", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᶜⁱⁿ", strict=True))),
}
_TOKEN = re.compile(r"\\[A-Za-z]+ *|\\.|.", re.DOTALL)


class _Piece(NamedTuple):
    text: str
    html: str
    latex: str  # with every argument in braces, and no spaces that LaTeX would ignore

    @classmethod
    def joined(cls, pieces: Sequence[_Piece]) -> _Piece:
        return cls(*("".join(piece[part] for piece in pieces) for part in range(3)))


def _command(name: str, tokens: Iterator[str]) -> _Piece:
    if name in _GLYPHS:
        return _Piece(_GLYPHS[name], _GLYPHS[name], "\\" + _SHARED_NAMES.get(name, name) + " " * name.isalpha())
    if name in ("left", "right"):  # a label needs no large brackets
        return _Piece("", "", "")
    if name not in (*_ACCENTS, *_FONTS, "frac"):
        raise InputError(f"it cannot hold \\{name}")
    text, html, latex = _argument(tokens)
    if name == "frac":
        below = _argument(tokens)
        top, bottom = (part if part.isalnum() else f"({part})" for part in (text, below.text))
        return _Piece(f"{top}/{bottom}", escape(f"{top}/{bottom}"), rf"\frac{{{latex}}}{{{below.latex}}}")
    if name in _ACCENTS:
        marked = unicodedata.normalize("NFC", "".join(letter + _ACCENTS[name] for letter in text))
        return _Piece(marked, f"<i>{escape(marked)}</i>", rf"\{name}{{{latex}}}")
    if name in ("mathrm", "text"):
        return _Piece(text, escape(text), rf"\mathrm{{{latex}}}".replace(" ", r"\ " if name == "text" else " "))
    return _Piece(text, f"<b>{escape(text)}</b>" if name == "mathbf" else html, rf"\{name}{{{latex}}}")


def _piece(token: str, tokens: Iterator[str]) -> _Piece:
    if token == "{":
        group = _group(tokens, closing="}")
        return group._replace(latex=f"{{{group.latex}}}")
    if token in _SCRIPTS:
        (tag, small), (text, html, latex) = _SCRIPTS[token], _argument(tokens)
        plain = "".join(map(small.__getitem__, text)) if set(text) <= small.keys() else token + text
        return _Piece(plain, f"<{tag}>{html}</{tag}>", f"{token}{{{latex}}}")
    if token.startswith("\\") or token in COMMANDS:
        return _command(COMMANDS.get(token) or token[1:].strip() or token[1:], tokens)
    if not re.fullmatch(r"[A-Za-z0-9 +\-*/=<>()\[\]|,.:;!']", token):
        raise InputError(f"it cannot hold {token!r}")
    return _Piece(token, f"<i>{token}</i>" if token.isalpha() else escape(token), token)


def _argument(tokens: Iterator[str]) -> _Piece:
    token = next((token for token in tokens if token != " "), None)
    if token is None or token in _SCRIPTS:
        raise InputError("an argument is missing")
    piece = _group(tokens, closing="}") if token == "{" else _piece(token, tokens)
    if not piece.text.strip():
        raise InputError("an argument is empty")
    return piece


def _group(tokens: Iterator[str], closing: str | None) -> _Piece:
    pieces, scripts = [], ""
    while (token := next(tokens, None)) != closing:
        if token is None:
            raise InputError("a brace is not closed")
        if token in scripts:
            raise InputError(f"it has {token} twice on one symbol")
        scripts = scripts + token if token in _SCRIPTS else scripts if token == " " else ""
        pieces.append(_piece(token, tokens))
    return _Piece.joined(pieces)


class Math(str):
    r"""A label that is typeset as mathematics in figures, tables and LaTeX. Any other text stays as it is written.

    It is a string, with the nearest plain text as its value. A sympy symbol is typeset too, and needs no marking.

    Parameters
    ----------
    latex : str
        Letters, digits and signs; Greek letters and common relations; `_`, `^` and `\frac`; accents such as `\hat` and
        `\underline`; and `\mathrm`, `\mathbf` and `\mathcal`. Dollar signs around it do no harm.

    Raises
    ------
    InputError
        If it holds anything else.

    See Also
    --------
    Space : Takes such labels as its outcomes.

    Examples
    --------
    >>> X = Space([Math(r"\omega_1"), Math(r"\omega_2")])
    >>> X.event("ω₁"), X.outcomes[0].to_latex()
    ({ω₁}, '\\omega _{1}')
    """

    _html: str
    _latex: str

    def __new__(cls, latex: str) -> Math:
        if isinstance(latex, Math):
            return latex
        try:
            if not isinstance(latex, str) or len(latex) > LONGEST:
                raise InputError(f"it must be text of at most {LONGEST} characters")
            piece = _group(iter(_TOKEN.findall(latex.strip().strip("$"))), closing=None)
            if not piece.text.strip():
                raise InputError("it is empty")
        except InputError as error:
            raise InputError(f"{latex!r:.80} is no mathematical label: {error}.") from None
        made = super().__new__(cls, piece.text)
        made._html, made._latex = piece.html, piece.latex.strip(" ") if piece.latex[-2:] != "\\ " else piece.latex
        return made

    def __getnewargs__(self) -> tuple[str]:
        return (self._latex,)

    def to_latex(self) -> str:
        """The label for LaTeX's math mode."""
        return self._latex
