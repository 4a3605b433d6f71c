"""The one reader of each kind of input: events, gambles, labelled values and tables."""

import copy
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from functools import partial
from numbers import Number
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from imprecise import symbolic, vectors
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.tables import Unlabelled, is_default_index, is_frame, is_series, read_list, read_pairs, read_table
from imprecise.errors import InputError
from imprecise.geometry.rows import Matrix, integers, matrix, times
from imprecise.vectors import Numbers

if TYPE_CHECKING:
    from imprecise.basics.space import Space

T = TypeVar("T")

_BOOLEANS = (bool, np.bool_)


class Generated(list[Any]):
    """What an iterator gave. Unlike a list, which is a gamble, it could be payoffs or outcomes."""


def same_space(space: "Space", item: Any, what: str | None = None) -> None:
    if item.space is not space and item.space != space:
        what = what or f"This {type(item).__name__}"
        raise InputError(f"{what} is on {item.space}, not on {space}. Rebuild it there, or use map.")


def named(name: str, read: Callable[..., T], *arguments: Any) -> T:
    """Read one of several items, and say in an error which it was."""
    try:
        return read(*arguments)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_each(noun: str, read: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    """Read several items; an error counts to the culprit from one."""
    results: list[T] = []
    try:
        for item in items:
            results.append(read(item))
    except InputError as error:
        raise InputError(f"{noun} {len(results) + 1}: {error}") from None
    return results


def snapshot(item: Any) -> Any:
    """A copy of input that will be read later, when the space is known."""
    if isinstance(item, Event | Gamble):
        return item
    if callable(item) and not symbolic.is_expression(item):
        # Called later, a lambda made in a loop would see only the loop's last value.
        raise InputError("A function cannot stand here, with no space yet; write X.event(...) or X.gamble(...).")
    if isinstance(item, Set):
        return item if isinstance(item, frozenset) else set(item)
    return Generated(item) if isinstance(item, Iterator) else copy.copy(item)


def read_choice(value: Any, options: Iterable[str], what: str) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"Unknown {what} {value!r}; choose one of {', '.join(map(repr, options))}.")
    return value


def read_values(space: "Space", values: Any, complete: str | None = None) -> Sequence[Any]:
    """One raw value for each outcome. A label left out is 0, or an error if `complete` names the values."""
    if type(values) is list:
        listed: Sequence[Any] = values
    elif isinstance(values, Gamble):
        same_space(space, values)
        listed = values.values()
    elif isinstance(values, Unlabelled) or (is_series(values) and is_default_index(values.index)):
        listed = read_list(values, "one value for each outcome")
        _check_default_index(space, len(listed))
    elif isinstance(values, Mapping) or is_series(values):
        return _by_label(space, read_pairs(values), complete)
    elif callable(values) and not symbolic.is_expression(values):
        listed = list(map(values, space))
    elif isinstance(values, Set | Event) or is_frame(values) or getattr(values, "ndim", 1) > 1:
        raise InputError(f"Expected one value for each outcome, as a list or a dict, not a {type(values).__name__}.")
    else:
        listed = read_list(values, "one value for each outcome")
    if len(listed) != len(space):
        raise InputError(f"Got {len(listed)} values for the {len(space)} outcomes of {space}; give one for each.")
    return listed


def _check_default_index(space: "Space", length: int) -> None:
    is_own = space.outcomes == tuple(range(length)) and not any(isinstance(label, bool) for label in space)
    if not is_own:
        raise InputError(
            f"The default index 0, 1, ... of {length} values is not the outcomes of {space}. "
            "Use .to_numpy() to go by position, or .to_dict() if the index does name outcomes."
        )


def _by_label(space: "Space", pairs: Sequence[tuple[Hashable, Any]], complete: str | None) -> list[Any]:
    if [label for label, _ in pairs] == list(range(len(pairs))) and not all(label in space for label, _ in pairs):
        raise InputError(
            f"The labels 0, 1, ... are not the outcomes of {space}; relabel, or use .to_numpy() to go by position."
        )
    found = {space.index(label): value for label, value in pairs}
    if len(found) < len(pairs):
        twice = Counter(space.index(label) for label, _ in pairs).most_common(1)[0][0]
        raise InputError(f"The outcome {space.outcomes[twice]!r} is given twice; keep one.")
    if complete and len(found) < len(space):
        missing = next(label for place, label in enumerate(space) if place not in found)
        raise InputError(f"No {complete} is given for {missing!r}; give one for each outcome.")
    return [found.get(place, 0) for place in range(len(space))]


def read_bounds(space: "Space", lists: Mapping[str, Any], are_probabilities: bool = True) -> Numbers:
    """Named lists with a non-negative number for each outcome, one after another. Their floats are read as a whole."""
    names, size = list(lists), len(space)
    values = [value for what, given in lists.items() for value in read_values(space, given, complete=what)]

    def describe(place: int) -> str:
        return f"The {names[place // size]} of {space.outcomes[place % size]!r}"

    if are_probabilities:
        bounds = vectors.read_probabilities(values, describe)
    else:
        bounds = vectors.read_amounts(values, describe, "it")
        if bounds.precision.is_computed:
            vectors.refuse_small_residue(values, describe, bounds.size)
    precisions = [given._precision for given in lists.values() if isinstance(given, Gamble)]
    return bounds._replace(precision=max([bounds.precision, *precisions]))


def read_point(space: "Space", values: Any, normalise: bool = False) -> Numbers:
    """A pmf, as coprime integers."""
    point = vectors.read_masses(
        read_values(space, values), lambda place: f"The probability of {space.outcomes[place]!r}", normalise=normalise
    )
    return point._replace(precision=values._precision) if isinstance(values, Gamble) else point


def _from_labels(space: "Space", labels: Any) -> Event:
    return Event._of(space, space._mask(labels))


def _plain_event(space: "Space", item: Any) -> Event | None:
    """The event, if `item` is one wherever it stands."""
    if isinstance(item, Event):
        same_space(space, item)
        return item
    if isinstance(item, set | frozenset | Set):
        is_label = isinstance(item, frozenset) and item in space
        if is_label and all(label in space for label in item):
            raise InputError(f"{item!r} is both an outcome and a set of outcomes; write {{{item!r}}} or set({item!r}).")
        return _from_labels(space, [item] if is_label else item)
    if type(item) is type(space):
        if item != space:
            raise InputError(f"{item} is not {space}; give a set of outcomes.")
        return ~Event._of(space, 0)
    if isinstance(item, Number) or symbolic.is_expression(item):
        raise InputError(
            f"The bare number {item} is ambiguous; for the event write {{{item}}}, or ({item},) as a key of a dict."
        )
    if isinstance(item, tuple) and item not in space:
        return None
    if isinstance(item, str | bytes | tuple) or not (isinstance(item, Iterable | Sized) or callable(item)):
        return _from_labels(space, [item])
    return None


def read_mask(space: "Space", item: Any) -> int:
    """`read_event` as a bit mask, by a short route for the usual spellings."""
    kind = type(item)
    if kind is set or (kind is frozenset and item not in space._index):
        return space._mask(item)
    return space._mask((item,)) if kind is str else read_event(space, item)._mask


def read_event(space: "Space", item: Any) -> Event:
    """Read `item` where only an event can stand."""
    event = _plain_event(space, item)
    if event is not None:
        return event
    if callable(item):
        return _from_labels(space, list(filter(item, space)))
    is_array = is_series(item) or isinstance(item, np.ndarray)
    listed = [] if isinstance(item, Gamble | Mapping) else read_list(item, "outcomes")
    if is_series(item) and any(isinstance(flag, _BOOLEANS) for flag in listed):
        for label, flag in read_pairs(item):
            if not isinstance(flag, _BOOLEANS):
                raise InputError(f"The mask has {flag!r} at {label!r}; make it True or False.")
        return _from_flags(space, read_values(space, item))
    if isinstance(item, Gamble | Mapping) or (is_array and any(map(_is_payoff, listed))):
        raise InputError(f"Only an event can stand here, and {item!r:.80} is a gamble; give a set of outcomes.")
    if listed and all(isinstance(flag, _BOOLEANS) for flag in listed):
        if not isinstance(item, np.ndarray) and any(isinstance(label, _BOOLEANS) for label in space):
            raise InputError(f"{listed} could be outcomes or a mask; write a set, or a numpy array.")
        return _from_flags(space, read_values(space, listed))
    event = _from_labels(space, listed)
    if len(event) < len(listed):
        raise InputError(f"{item!r:.80} repeats an outcome, as a gamble might; give the event as a set.")
    return event


def _is_payoff(value: Any) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def _from_flags(space: "Space", flags: Sequence[Any]) -> Event:
    return Event._of(space, int("".join("1" if flag else "0" for flag in reversed(flags)), 2))


def read_condition(space: "Space", item: Any) -> Event:
    event = read_event(space, item)
    if event.is_empty:
        raise InputError("Cannot condition on the empty event; give at least one outcome.")
    return event


def read_partition(space: "Space", cells: Iterable[Any]) -> list[Event]:
    events, covered = read_each("Cell", partial(read_event, space), cells), Event._of(space, 0)
    for number, event in enumerate(events, 1):
        if event.is_empty:
            raise InputError(f"Cell {number} is empty; leave it out.")
        if not (event & covered).is_empty:
            raise InputError(
                f"Cell {number}, {event}, overlaps an earlier cell in {event & covered}; keep those in one."
            )
        covered = covered.union(event)
    if not covered.is_sure:
        raise InputError(f"The cells do not cover {~covered}; put every outcome in one.")
    return events


def read_subject(space: "Space", item: Any, assessed: bool = False) -> Event | Gamble:
    """An event or a gamble. The payoffs of an `assessed` gamble decide verdicts, and must be numbers."""
    if type(item) is not list and type(item) is not np.ndarray:
        if isinstance(item, Gamble):
            same_space(space, item)
            return item._numeric() if assessed else item
        event = _plain_event(space, item)
        if event is not None:
            return event
        if isinstance(item, Iterator | Generated):
            item = list(item)
            if item and all(label in space for label in item) and len(set(item)) == len(item):
                raise InputError(
                    f"The generated values {item!r:.80} are outcomes; write set(...) for the event, "
                    "or list(...) for the gamble."
                )
        if isinstance(item, tuple):
            if item and all(label in space for label in item):
                raise InputError(f"{item!r} is ambiguous; write {set(item)!r} for the event, or {list(item)!r}.")
            if any(isinstance(label, tuple) and len(label) == len(item) for label in space):
                space.index(item)  # a misspelt outcome of a product
    try:
        values = read_values(space, item)
        gamble = Gamble._read(space, values)
    except InputError as error:
        if isinstance(item, list) and all(label in space for label in item):
            raise InputError(f"A list is a gamble. {error} For the event, write set({item!r:.80}).") from None
        raise
    if assessed and gamble._numeric()._precision.is_computed:
        vectors.refuse_residue(values)
    return gamble


def as_gamble(subject: Event | Gamble) -> Gamble:
    return subject.indicator if isinstance(subject, Event) else subject


def read_gambles(space: "Space", table: Any) -> list[Gamble]:
    return read_each(
        "Gamble", lambda item: as_gamble(read_subject(space, item)), read_table(table, "gambles", ordered=True)
    )


def stack(space: "Space", gambles: Sequence[Gamble]) -> tuple[Matrix, int]:
    """Numeric gambles as the rows of a matrix, over one denominator."""
    scale = math.lcm(*(gamble._numeric()._scale for gamble in gambles))
    factors = integers([scale // gamble._scale for gamble in gambles])
    return times(matrix([gamble._row for gamble in gambles], len(space)), factors[:, None], 4), scale
