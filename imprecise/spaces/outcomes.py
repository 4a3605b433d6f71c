"""The ordered outcomes of a finite space, and what lives on them."""

from __future__ import annotations

import difflib
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress
from numbers import Real
from typing import Any, Protocol, TypeVar

from imprecise.arithmetic import floats
from imprecise.display import Notation, markup
from imprecise.errors import InputError, TooLargeError
from imprecise.spaces.labels import GRID_SIZE, Label, read_labels, spelling, split_event, squeezed, without_numpy
from imprecise.support import Cached, lazy

MAX_OUTCOMES = 1_000_000

T = TypeVar("T")


def check_outcomes(count: int) -> None:
    if count > MAX_OUTCOMES:
        raise TooLargeError(f"A space has at most {MAX_OUTCOMES:,} outcomes; merge some.")


def _as_number(label: object) -> float | None:
    """A numeric label, or one typed as text."""
    try:
        number = float(label) if isinstance(label, Real | str) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


class Outcomes(Cached):
    """Ordered, distinct, hashable labels: the part of a `Space` that events and gambles need."""

    _relatives: Sequence[Outcomes] = ()
    _is_large = False  # whether questions about it are better answered from expressions than from a list

    def __init__(self, outcomes: Iterable[Label]) -> None:
        is_short_range = type(outcomes) is range and not outcomes[MAX_OUTCOMES:]
        is_plain = is_short_range or (type(outcomes) is list and {str, int}.issuperset(map(type, outcomes)))
        self.outcomes: tuple[Label, ...] = tuple(outcomes) if is_plain else read_labels(outcomes, MAX_OUTCOMES + 1)
        check_outcomes(len(self.outcomes))
        self._index = {label: place for place, label in enumerate(self.outcomes)}
        if len(self._index) < len(self.outcomes):
            raise InputError(f"The outcome {Counter(self.outcomes).most_common(1)[0][0]!r} is listed twice; keep one.")
        if not self.outcomes:
            raise InputError("A space needs at least one outcome.")

    def index(self, outcome: Label) -> int:
        """The position of an outcome, counted from zero.

        Parameters
        ----------
        outcome : label
            One of the outcomes. On a space of several variables it is a tuple with a value for each.

        Returns
        -------
        int

        Raises
        ------
        InputError
            If it is no outcome. The message names the nearest one.

        Examples
        --------
        >>> Space(["sun", "rain", "snow"]).index("rain")
        1
        """
        place = self._find(outcome)
        if place is None:
            raise self._unknown(outcome)
        return place

    @property
    def size(self) -> int:
        """The number of outcomes, also where it is too large for `len`."""
        return len(self.outcomes)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its variables; none if it was made from a list of outcomes."""
        return ()

    def _nearest(self, outcome: object) -> Label:
        if (typed_number := _as_number(outcome)) is not None:
            numbers = [(number, label) for label in self.outcomes if (number := _as_number(label)) is not None]
            if numbers:
                return min(numbers, key=lambda pair: abs(pair[0] - typed_number))[1]
        names = {markup.label(label).casefold(): label for label in self.outcomes[:2000]}
        typed = markup.label(outcome).casefold().strip()[:100]
        (nearest,) = difflib.get_close_matches(typed, names, n=1, cutoff=0)
        return names[nearest]

    def _unknown(self, outcome: object) -> InputError:
        typed = without_numpy(outcome)
        return InputError(f"{typed!r:.80} is not an outcome of {self}. The nearest is {self._nearest(outcome)!r}.")

    def _mask(self, outcomes: Collection[Label]) -> int:
        """The integer whose bit j is set if outcome j is among these."""
        index, mask = self._index, 0
        try:
            for outcome in outcomes:
                mask |= 1 << index[outcome]
        except (KeyError, TypeError):  # one is spelt another way, or is no outcome
            pass
        else:
            return mask
        return self._mask([self.outcomes[self.index(outcome)] for outcome in outcomes])

    def _mask_of_text(self, text: str) -> int:
        """An outcome, or else an event as it prints: "{a, b}"."""
        inside = text.strip()
        if not (inside.startswith("{") and inside.endswith("}")) or text in self:
            return self._mask([text])
        return self._mask([self._printed_as(name) for name in split_event(inside[1:-1], self._printed)])

    @lazy
    def _printed(self) -> dict[str, list[Label]]:
        """The outcomes by how they print, without the spaces after commas."""
        printed = defaultdict(list)
        for outcome in self.outcomes:
            printed[squeezed(markup.label(outcome))].append(outcome)
        return dict(printed)

    def _printed_as(self, name: str) -> Label:
        outcome, *others = self._printed.get(name, [name])
        if others:
            raise InputError(f"Both {outcome!r} and {others[0]!r} print as {name}; give the event as a set.")
        return outcome

    @lazy
    def _spellings(self) -> dict[Label, int | None]:
        """The place of each spelling; None where two outcomes share one."""
        places: dict[Label, int | None] = {}
        for place, label in enumerate(map(spelling, self.outcomes)):
            places[label] = None if label in places else place
        return places

    def _find(self, outcome: object) -> int | None:
        try:
            if outcome in self._index:
                return self._index[outcome]
            return self._spellings.get(0 if floats.is_residue(outcome, GRID_SIZE) else spelling(outcome))
        except TypeError:  # it is not hashable
            return None

    def _is_sample_of(self, space: Outcomes) -> bool:
        return False

    def _as_expression(self, item: T) -> T:
        """What a user wrote for an event or a gamble, as an expression if that spares listing the space."""
        return item

    def _name(self, outcome: Label) -> str | Notation:
        return markup.label(outcome)

    def _describe(self, flags: Sequence[int]) -> Notation:
        """The event with these flags."""
        return markup.event(compress(self.outcomes, flags))

    def __contains__(self, outcome: object) -> bool:
        return self._find(outcome) is not None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.outcomes)

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        return isinstance(other, Outcomes) and len(self.outcomes) == other.size and self.outcomes == other.outcomes

    def __hash__(self) -> int:
        return hash(self.outcomes)

    def __repr__(self) -> str:
        shown = list(map(repr, self.outcomes[: markup.MOST_ITEMS]))
        if len(self) > len(shown):
            shown.append("...")
        return f"Space([{', '.join(shown)}])"


class OnSpace(Protocol):
    """Anything that belongs to a space."""

    @property
    def space(self) -> Outcomes | None: ...


def same_space(space: Outcomes, item: OnSpace, what: str | None = None) -> None:
    if item.space is not space and item.space != space:
        what = what or f"This {type(item).__name__}"
        raise InputError(f"{what} is on {item.space}, not on {space}. Rebuild it there, or use map.")


def is_large(space: Outcomes) -> bool:
    """Whether a space is made of variables, and is better not listed."""
    return space._is_large


def name_of(space: Outcomes, outcome: Label) -> str | Notation:
    """An outcome as tables and figures show it: its label, or what it says of each variable."""
    return space._name(outcome)


def names_of(space: Outcomes) -> list[str | Notation]:
    return list(map(space._name, space))


def extent(space: Outcomes) -> str:
    """A space within a title: its variables, or else the number of its outcomes."""
    if not space.names:
        return markup.count(space.size, "outcome")
    return markup.listing(list(map(markup.name, space.names)), "()").text[1:-1]
