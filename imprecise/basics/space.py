"""Finite possibility spaces."""

import difflib
import itertools
import math
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import Any

import numpy as np

from imprecise.basics import reading
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.pmf import Pmf
from imprecise.display import markup
from imprecise.errors import InputError, TooLargeError
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.rows import Row
from imprecise.rational import exact

MAX_OUTCOMES = 1_000_000


def _plain(label: Any) -> Any:
    if isinstance(label, np.number | np.str_ | np.bool_):
        return label.item()
    return tuple(map(_plain, label)) if type(label) is tuple else label


def _as_typed(label: Any) -> Any:
    """One form for labels that look the same: 0.3 and 3 * 0.1, or an accent stored as one character or two."""
    if isinstance(label, tuple):
        return tuple(map(_as_typed, label))
    if isinstance(label, float | np.floating) and math.isfinite(label):
        return exact(label)
    return unicodedata.normalize("NFC", label) if isinstance(label, str) else label


def _check_size(count: int) -> None:
    if count > MAX_OUTCOMES:
        raise TooLargeError(f"A space has at most {MAX_OUTCOMES:,} outcomes; merge some.")


class Space(Cached):
    """The possible outcomes: ordered, distinct, hashable labels.

    >>> X = Space(["sun", "rain", "snow"])
    >>> X.event({"rain", "snow"}), X.gamble({"sun": 2}), X.pmf(lambda outcome: 1 / 3)
    ({rain, snow}, (2, 0, 0), (1/3, 1/3, 1/3))
    >>> X.index("rain")
    1
    """

    def __init__(self, outcomes: Iterable[Hashable]) -> None:
        is_plain = type(outcomes) is list and {str, int}.issuperset(map(type, outcomes))
        self.outcomes: tuple[Hashable, ...] = tuple(outcomes) if is_plain else _read_labels(outcomes)
        _check_size(len(self.outcomes))
        self._index = {label: place for place, label in enumerate(self.outcomes)}
        if len(self._index) < len(self.outcomes):
            raise InputError(f"The outcome {Counter(self.outcomes).most_common(1)[0][0]!r} is listed twice; keep one.")
        if not self.outcomes:
            raise InputError("A space needs at least one outcome.")

    @classmethod
    def product(cls, *spaces: "Space") -> "Space":
        """The space of tuples with one outcome of each space.

        >>> Space.product(Space(["H", "T"]), Space([1, 2])).outcomes
        (('H', 1), ('H', 2), ('T', 1), ('T', 2))
        """
        _check_size(math.prod(len(read_space(space)) for space in spaces))
        return cls(itertools.product(*spaces))

    def event(self, *outcomes: Any) -> Event:
        """An event, from a set or list of outcomes, a boolean mask, or a predicate on outcomes."""
        return reading.read_event(self, outcomes[0] if len(outcomes) == 1 else list(outcomes))

    def gamble(self, values: Any) -> Gamble:
        """A gamble, from payoffs in order or by label, or from a function of the outcome."""
        if isinstance(values, tuple) and len(values) == len(self) and values not in self:
            values = list(values)
        gamble = reading.as_gamble(reading.read_subject(self, values))
        return Gamble._of(self, gamble._row, gamble._scale, gamble._has_symbols)

    def pmf(self, values: Any) -> Pmf:
        """A pmf, from probabilities in order or by label, or from a function of the outcome."""
        if isinstance(values, Pmf):
            reading.same_space(self, values)
            return values
        return self._pmf(reading.read_point(self, values))

    def _pmf(self, point: Row) -> Pmf:
        return Pmf._of(self, point, sum(point))

    def index(self, outcome: Hashable) -> int:
        """The position of an outcome."""
        if (place := self._find(outcome)) is not None:
            return place
        names = {markup.label(label).casefold(): label for label in self.outcomes[:2000]}
        nearest = difflib.get_close_matches(markup.label(outcome).casefold().strip()[:100], names, 1, 0)[0]
        raise InputError(f"{_plain(outcome)!r:.80} is not an outcome of {self}. The nearest is {names[nearest]!r}.")

    def _mask(self, outcomes: Collection[Hashable]) -> int:
        index, mask = self._index, 0
        try:
            for outcome in outcomes:
                mask |= 1 << index[outcome]
        except (KeyError, TypeError):
            return self._mask([self.outcomes[self.index(outcome)] for outcome in outcomes])
        return mask

    @lazy
    def _spellings(self) -> dict[Hashable, int | None]:
        places: dict[Hashable, int | None] = {}
        for place, label in enumerate(map(_as_typed, self.outcomes)):
            places[label] = None if label in places else place
        return places

    def _find(self, outcome: Any) -> int | None:
        try:
            return self._index[outcome] if outcome in self._index else self._spellings.get(_as_typed(outcome))
        except TypeError:
            return None

    def __contains__(self, outcome: object) -> bool:
        return self._find(outcome) is not None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.outcomes)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Space) and self.outcomes == other.outcomes)

    def __hash__(self) -> int:
        return hash(self.outcomes)

    def __repr__(self) -> str:
        shown = [*map(repr, self.outcomes[: markup.MOST_ITEMS]), *["..."] * (len(self) > markup.MOST_ITEMS)]
        return f"Space([{', '.join(shown)}])"


def _read_labels(outcomes: Any) -> tuple[Hashable, ...]:
    if isinstance(outcomes, str):
        raise InputError(f"The text {outcomes!r} is ambiguous; write {[outcomes]} or {list(outcomes)}.")
    if isinstance(outcomes, set | frozenset):
        raise InputError("A set has no order; give the outcomes as a list, such as sorted(outcomes).")
    if not isinstance(outcomes, Iterable):
        raise InputError(f"Expected the outcomes, not {outcomes!r}; write Space(['a', 'b']) or Space(range(3)).")
    labels = tuple(map(_plain, itertools.islice(outcomes, MAX_OUTCOMES + 1)))
    for label in itertools.filterfalse(_is_label, labels):
        raise InputError(f"{label!r} cannot label an outcome; use text, a number or a tuple of them.")
    return labels


def _is_label(label: Any) -> bool:
    try:
        return label in {label} and bool(label == label)  # NaN could never be looked up
    except TypeError:
        return False


def read_space(space: Any) -> Space:
    if not isinstance(space, Space):
        raise InputError(f"Expected a Space, not {space!r:.80}; write Space([...]) with the outcomes.")
    return space
