"""The labels of outcomes, as their author would have typed them."""

import itertools
import math
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Sequence

import numpy as np

from imprecise.arithmetic import exact, floats
from imprecise.errors import InputError
from imprecise.inputs import read_list

Label = Hashable

GRID_SIZE = 256.0  # of the numbers in a grid, whose rounding may leave residue where it has zero


def without_numpy(label: Label) -> Label:
    """The label without numpy's types."""
    if isinstance(label, np.number | np.str_ | np.bool_):
        return label.item()
    return tuple(map(without_numpy, label)) if type(label) is tuple else label


def _as_typed(label: Label) -> Label:
    """A plain label in which 3 * 0.1 has become 0.3, so that `x <= 0.3` holds of it."""
    if isinstance(label, floats.FLOATS) and math.isfinite(label):
        reading = floats.short_reading(label)
        if reading is not None and floats.is_plainly_typed(label, reading):
            return reading[0] / reading[1]
    return tuple(map(_as_typed, label)) if type(label) is tuple else without_numpy(label)


def spelling(label: Label) -> Label:
    """One form for labels that look the same: 0.3 and 3 * 0.1, or an accent stored as one character or two."""
    if isinstance(label, tuple):
        return tuple(map(spelling, label))
    if isinstance(label, floats.FLOATS) and math.isfinite(label):
        return exact(label)
    return unicodedata.normalize("NFC", label) if isinstance(label, str) else label


def read_labels(outcomes: Iterable[Label], most: int) -> tuple[Label, ...]:
    """At most so many labels, from any iterable of them."""
    if isinstance(outcomes, str):
        raise InputError(f"The text {outcomes!r} is ambiguous; write {[outcomes]} or {list(outcomes)}.")
    if isinstance(outcomes, set | frozenset):
        raise InputError("A set has no order; give the outcomes as a list, such as sorted(outcomes).")
    if not isinstance(outcomes, Iterable):
        raise InputError(f"Expected the outcomes, not {outcomes!r}; write Space(['a', 'b']) or Space(range(3)).")
    if str(getattr(outcomes, "dtype", "")).lower() == "float32":  # a column would widen them as it is iterated
        outcomes = read_list(outcomes, "outcomes")
    given = list(itertools.islice(outcomes, most))
    labels = list(map(_as_typed, given))
    for label in itertools.filterfalse(_is_label, labels):
        raise InputError(f"{label!r} cannot label an outcome; use text, a number or a tuple of them.")
    if given and isinstance(given[0], floats.FLOATS) and (place := _place_of_zero(given)) is not None:
        labels[place] = 0.0
    # Labels that differ only in their last bits stay as they are, and distinct.
    return tuple(labels if len(set(labels)) == len(labels) else map(without_numpy, given))


def _place_of_zero(labels: Sequence[Label]) -> int | None:
    """Where a grid such as `np.arange(-1, 1, 0.1)` has rounding residue for zero."""
    for place in range(1, len(labels) - 1):
        if floats.is_residue(labels[place], GRID_SIZE):
            before, after = labels[place - 1], labels[place + 1]
            if isinstance(after, floats.FLOATS) and spelling(before) == spelling(-after):
                return place
    return None


def _is_label(label: object) -> bool:
    try:
        return label in {label} and bool(label == label)  # NaN could never be looked up
    except TypeError:
        return False


def squeezed(text: str) -> str:
    return ",".join(piece.strip() for piece in unicodedata.normalize("NFC", text).split(","))


def split_event(text: str, names: Collection[str]) -> list[str]:
    """The names between the commas of a printed event. A tuple, or a name in quotes, may hold commas itself."""
    found: list[str] = []
    pieces, longest = squeezed(text).split(",") if text.strip() else [], 1 + max(name.count(",") for name in names)
    start = 0
    while start < len(pieces):
        joined = [",".join(pieces[start : start + count]) for count in range(1, longest + 1)]
        readings = ((k, name) for k, each in enumerate(joined, 1) for name in (each, _unquoted(each)) if name in names)
        count, name = next(readings, (1, _unquoted(pieces[start])))
        found.append(name)
        start += count
    return found


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
