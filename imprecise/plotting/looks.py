"""Matplotlib's usual style words, applied to marks, so that TikZ follows them too."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TypedDict, cast

from matplotlib.colors import is_color_like, to_hex, to_rgba
from matplotlib.typing import ColorType

from imprecise.errors import InputError
from imprecise.inputs import read_choice
from imprecise.plotting import style
from imprecise.plotting.marks import Dash, Mark

_SHORT_WORDS = {"c": "color", "fc": "facecolor", "ec": "edgecolor", "lw": "linewidth", "ls": "linestyle"}
_DASHES: dict[str, Dash] = {"solid": "-", "dashed": "--", "dashdot": "-.", "dotted": ":"}
_DASHES |= {dash: dash for dash in _DASHES.values()}


class Look(TypedDict, total=False):
    """`alpha` is the opacity of a set's inside, and `marker` the shape of its vertices, or "" for none."""

    color: ColorType
    facecolor: ColorType
    edgecolor: ColorType
    fill: bool
    alpha: float
    linewidth: float
    linestyle: str
    hatch: str | None
    marker: str | None
    markersize: float


def _colour(look: Mapping[str, object], word: str) -> ColorType | None:
    colour = look.get(word, look.get("color"))
    if colour is not None and not is_color_like(colour):
        raise InputError(f"{colour!r:.60} is no colour; write one like 'red', 'C1', '0.5' or '#0072B2'.")
    return cast(ColorType | None, colour)


def read_colour(colour: object) -> str | None:
    """A colour in hexadecimal; None stays None."""
    read = _colour({"color": colour}, "color")
    return None if read is None else to_hex(read)


def _size(look: Mapping[str, object], word: str, most: float = 100) -> float:
    size = look[word]
    if not isinstance(size, Real) or not 0 <= float(size) <= most:
        raise InputError(f"{word} is {size!r:.60}; it must be a number from 0 to {most}.")
    return float(size)


def restyled(marks: Sequence[Mark], given: Look) -> list[Mark]:
    """The marks, in this look. An unknown word is an error."""
    look = {read_choice(_SHORT_WORDS.get(word, word), Look.__annotations__, "style"): x for word, x in given.items()}
    has_dots = "marker" not in look or look["marker"] not in (None, "", "none", "None")
    kept = [mark for place, mark in enumerate(marks) if has_dots or mark.kind != "dots" or not place]
    return [_restyled(mark, look) for mark in kept]


def _restyled(mark: Mark, look: Mapping[str, object]) -> Mark:
    edge, face = _colour(look, "edgecolor"), _colour(look, "facecolor")
    if edge is not None:
        mark = mark._replace(colour=to_hex(edge)) if to_rgba(edge)[3] or mark.kind != "area" else mark._replace(width=0)
    if mark.kind in ("dots", "ring"):
        if look.get("marker") not in (None, "", "none", "None"):
            mark = mark._replace(marker=read_choice(look["marker"], style.MARKERS, "marker"))
        return mark._replace(width=_size(look, "markersize")) if "markersize" in look else mark
    if "linewidth" in look and mark.width:
        mark = mark._replace(width=_size(look, "linewidth"))
    if "linestyle" in look and not mark.faint:
        mark = mark._replace(dash=_DASHES[read_choice(look["linestyle"], _DASHES, "linestyle")])
    if "alpha" in look:
        mark = mark._replace(opacity=_size(look, "alpha", 1))
    if face is not None:
        mark = mark._replace(fill=to_hex(face), opacity=mark.opacity * to_rgba(face)[3], hatch="")
    if not look.get("fill", True):
        mark = mark._replace(opacity=0, hatch="")
    if "hatch" in look:
        hatch = look["hatch"] or ""
        if not isinstance(hatch, str) or not set(hatch) <= set("/\\|-+xoO.*"):
            raise InputError(f"{hatch!r:.60} is no hatch; write one like '///', '..' or 'xx'.")
        mark = mark._replace(hatch=hatch)
    return mark
