r"""Which names of symbols are mathematics, and how those are typeset.

A name is mathematics if it is a word or a Greek letter, perhaps with subscripts: x, alpha, p1, p_01, θ_a or \mu_{a,b}.
sympy's own printer is not asked, since it reads the endings of words as accents, and passes on what LaTeX refuses.
"""

import re
from collections import Counter
from collections.abc import Callable

from imprecise.arithmetic import Expression, symbolic
from imprecise.display.mathematics import COMMANDS, VARIANTS

_GREEK = {glyph: command for glyph, command in (COMMANDS | VARIANTS).items() if glyph.isalpha()}
_LETTERS = {command: command for command in _GREEK.values()} | _GREEK | {"lamda": "lambda"}  # as Python must spell it

_GLYPHS = "".join(_GREEK)
_NAME = re.compile(
    rf"(?P<slash>\\?)(?P<head>[A-Za-z]+|[{_GLYPHS}])"
    rf"(?:(?P<digits>[0-9]*)(?P<subscripts>(?:_(?:[A-Za-z0-9]+|[{_GLYPHS}]))*)"
    r"|_\{(?P<braced>[A-Za-z0-9][A-Za-z0-9,.| ]*)\})"
)


def _word(word: str) -> str:
    return "\\" + _LETTERS[word] if word in _LETTERS else word


def _typeset(name: str) -> str | None:
    """A name for LaTeX's math mode; None if it is no mathematics."""
    match = _NAME.fullmatch(name)
    if not match or (match["slash"] and match["head"] not in _LETTERS):
        return None
    parts = [match["digits"], *(match["subscripts"] or "").split("_")]
    subscript = match["braced"] or " ".join(map(_word, filter(None, parts)))
    return _word(match["head"]) + (f"_{{{subscript}}}" if subscript else "")


def _names(item: Expression) -> dict[Expression, str | None]:
    """Each symbol of a sympy object, typeset. Those that would look alike, as p1 and p_1 would, stay text."""
    typeset = {symbol: _typeset(symbol.name) for symbol in symbolic.symbols_of(item)}
    counts = Counter(typeset.values())
    return {symbol: latex if counts[latex] == 1 else None for symbol, latex in typeset.items()}


def is_mathematics(item: Expression) -> bool:
    """Whether every symbol of a sympy object has a name that is typeset as mathematics."""
    return all(_names(item).values())


def symbolic_latex(item: Expression, as_text: Callable[[str], str]) -> str:
    """A sympy object for LaTeX's math mode. A name that is no mathematics is written `as_text`."""
    return symbolic.latex(item, {x: typeset or f"{{{as_text(x.name)}}}" for x, typeset in _names(item).items()})
