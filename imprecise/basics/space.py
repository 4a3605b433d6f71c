"""Finite possibility spaces."""

import difflib
import itertools
import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import Any

from imprecise import floats
from imprecise.basics import reading
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.labels import plain, read_labels, spelling
from imprecise.basics.pmf import Pmf
from imprecise.display import markup
from imprecise.errors import InputError, TooLargeError
from imprecise.geometry.lazy import Cached, lazy
from imprecise.geometry.rows import Row
from imprecise.precision import EXACT, Precision

MAX_OUTCOMES = 1_000_000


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
        self.outcomes: tuple[Hashable, ...] = tuple(outcomes) if is_plain else read_labels(outcomes, MAX_OUTCOMES + 1)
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
        return Gamble._of(self, gamble._row, gamble._scale, gamble._precision, gamble._has_symbols)

    def pmf(self, values: Any, *, normalise: bool = False) -> Pmf:
        """A pmf, from probabilities in order or by label, or from a function of the outcome.

        With `normalise`, they are divided by their total, as counts, percentages and rounded tables need.
        """
        if isinstance(values, Pmf):
            reading.same_space(self, values)
            return values
        return Pmf._of(self, *reading.read_point(self, values, normalise))

    def _pmf(self, point: Row, precision: Precision = EXACT) -> Pmf:
        return Pmf._of(self, point, sum(point), precision)

    def index(self, outcome: Hashable) -> int:
        """The position of an outcome."""
        if (place := self._find(outcome)) is not None:
            return place
        names = {markup.label(label).casefold(): label for label in self.outcomes[:2000]}
        nearest = difflib.get_close_matches(markup.label(outcome).casefold().strip()[:100], names, 1, 0)[0]
        raise InputError(f"{plain(outcome)!r:.80} is not an outcome of {self}. The nearest is {names[nearest]!r}.")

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
        for place, label in enumerate(map(spelling, self.outcomes)):
            places[label] = None if label in places else place
        return places

    def _find(self, outcome: Any) -> int | None:
        try:
            if outcome in self._index:
                return self._index[outcome]
            return self._spellings.get(0 if floats.is_residue(outcome, floats.PAYOFF_SIZE) else spelling(outcome))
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


def read_space(space: Any) -> Space:
    if not isinstance(space, Space):
        raise InputError(f"Expected a Space, not {space!r:.80}; write Space([...]) with the outcomes.")
    return space
