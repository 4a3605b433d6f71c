"""The one reader of each kind of input: events, gambles, labelled values and tables."""

import copy
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from functools import partial
from numbers import Number
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from imprecise import symbolic
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.errors import InputError
from imprecise.geometry.rows import Matrix, integers, matrix, times
from imprecise.rational import Rational, read_bound, read_masses, refuse_residue

if TYPE_CHECKING:
    from imprecise.basics.space import Space

T = TypeVar("T")

_BOOLEANS = (bool, np.bool_)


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
    return list(item) if isinstance(item, Iterator) else copy.copy(item)


def read_choice(value: Any, options: Iterable[str], what: str) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"Unknown {what} {value!r}; choose one of {', '.join(map(repr, options))}.")
    return value


def is_series(item: Any) -> bool:
    return hasattr(item, "to_numpy") and hasattr(item, "index") and getattr(item, "ndim", 0) == 1


def is_frame(item: Any) -> bool:
    return hasattr(item, "to_numpy") and hasattr(item, "columns")


def entries(array: Any) -> list[Any]:
    """An array's entries. Narrow floats keep their type, which tells how they were rounded."""
    return list(array) if array.dtype in (np.float32, np.float16) else list(array.tolist())


def read_list(items: Any, what: str, ordered: bool = False) -> list[Any]:
    if is_frame(items):
        raise InputError(f"Expected a list of {what}, not a DataFrame; give one of its columns.")
    if ordered and isinstance(items, set | frozenset):
        raise InputError(f"The order of the {what} matters, and a set has none; give a list.")
    if is_series(items):
        items = items.to_numpy()
    if isinstance(items, np.ndarray):
        if items.ndim:
            return entries(items) if items.ndim == 1 else list(items)
    elif not isinstance(items, str | bytes | Mapping) and (hasattr(items, "__iter__") or hasattr(items, "__len__")):
        return list(items)
    raise InputError(f"Expected a list of {what}, not {items!r:.80}.")


def read_pairs(pairs: Any, what: str = "(event, number)") -> list[tuple[Any, Any]]:
    if is_series(pairs):
        return list(zip(pairs.index, entries(pairs.to_numpy()), strict=True))
    listed = list(pairs.items()) if hasattr(pairs, "items") else read_list(pairs, f"{what} pairs")
    for pair in listed:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"Expected a pair {what}, not {pair!r:.80}.")
    return listed


def read_values(space: "Space", values: Any, complete: str | None = None) -> Sequence[Any]:
    """One raw value for each outcome. A label left out is 0, or an error if `complete` names the values."""
    if type(values) is list:
        listed: Sequence[Any] = values
    elif isinstance(values, Gamble):
        same_space(space, values)
        listed = values.values()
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


def read_amounts(
    space: "Space", values: Any, what: str, read: Callable[[Any], Rational] = read_bound, complete: bool = True
) -> list[Rational]:
    """A non-negative number for each outcome, such as a bound or a likelihood."""
    amounts: list[Rational] = []
    listed = read_values(space, values, what if complete else None)
    try:
        for value in listed:
            amount = read(value)
            if amount.numerator < 0:
                raise InputError(f"{amount} is negative, which it cannot be.")
            amounts.append(amount)
    except InputError as error:
        raise InputError(f"The {what} of {space.outcomes[len(amounts)]!r}: {error}") from None
    return amounts


def read_point(space: "Space", values: Any) -> list[int]:
    """A pmf, as coprime integers."""
    return read_masses(read_values(space, values), lambda place: f"The probability of {space.outcomes[place]!r}")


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
    if not event:
        raise InputError("Cannot condition on the empty event; give at least one outcome.")
    return event


def read_partition(space: "Space", cells: Iterable[Any]) -> list[Event]:
    events, covered = read_each("Cell", partial(read_event, space), cells), Event._of(space, 0)
    for number, event in enumerate(events, 1):
        if not event:
            raise InputError(f"Cell {number} is empty; leave it out.")
        if event & covered:
            raise InputError(
                f"Cell {number}, {event}, overlaps an earlier cell in {event & covered}; keep those in one."
            )
        covered = covered.union(event)
    if ~covered:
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
    if assessed:
        refuse_residue(values)
        gamble._numeric()
    return gamble


def as_gamble(subject: Event | Gamble) -> Gamble:
    return subject.indicator if isinstance(subject, Event) else subject


def read_table(table: Any, what: str, ordered: bool = False) -> list[Any]:
    """The rows of a list, a 2-D array or a DataFrame, each still to be read."""
    if is_frame(table):
        if len(set(table.columns)) < len(table.columns):
            raise InputError(f"The column {Counter(table.columns).most_common(1)[0][0]!r} is given twice; keep one.")
        columns = [entries(table[label].to_numpy()) for label in table.columns]
        return [dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True)]
    if getattr(table, "is_Matrix", False):  # sympy's, which iterates over its cells
        return list(table.tolist())
    rows = read_list(table, what, ordered)
    if rows and all(isinstance(row, Number) for row in rows):
        raise InputError(f"Expected a list of {what}, not of numbers; for just one, write [{table!r:.80}].")
    return rows


def read_gambles(space: "Space", table: Any) -> list[Gamble]:
    return read_each(
        "Gamble", lambda item: as_gamble(read_subject(space, item)), read_table(table, "gambles", ordered=True)
    )


def stack(space: "Space", gambles: Sequence[Gamble]) -> tuple[Matrix, int]:
    """Numeric gambles as the rows of a matrix, over one denominator."""
    scale = math.lcm(*(gamble._numeric()._scale for gamble in gambles))
    factors = integers([scale // gamble._scale for gamble in gambles])
    return times(matrix([gamble._row for gamble in gambles], len(space)), factors[:, None], 4), scale
