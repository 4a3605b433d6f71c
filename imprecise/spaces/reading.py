"""What users write for an event or for one value per outcome, read as a bit mask or as a list."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from numbers import Number
from typing import Any, TypeVar, cast

import numpy as np

from imprecise.arithmetic import Numbers, as_float, symbolic, vectors
from imprecise.errors import InputError
from imprecise.inputs import (
    Unlabelled,
    is_default_index,
    is_frame,
    is_series,
    level_names,
    level_order,
    named,
    read_each,
    read_list,
    read_pairs,
)
from imprecise.spaces.labels import Label
from imprecise.spaces.outcomes import Outcomes
from imprecise.spaces.subject import Alone, ByOutcome, EventLike, GambleLike, PmfLike, Subject

T = TypeVar("T")

_BOOLEANS = (bool, np.bool_)


class Generated(list[object]):
    """What an iterator gave. Unlike a list, which is a gamble, it could be payoffs or outcomes."""


def snapshot(item: T) -> T:
    """A copy of input that will be read later, when the space is known."""
    if isinstance(item, Subject):
        return item
    if isinstance(item, Alone):
        raise InputError(item.advice())
    if callable(item) and not symbolic.is_expression(item):
        # Called later, a lambda made in a loop would see only the loop's last value.
        raise InputError("A function cannot stand here, with no space yet; write X.event(...) or X.gamble(...).")
    if isinstance(item, Set):
        return item if isinstance(item, frozenset) else cast(T, set(item))
    return cast(T, Generated(item)) if isinstance(item, Iterator) else copy.copy(item)


def read_values(space: Outcomes, values: object, complete: str | None = None) -> Sequence[Any]:
    """One raw value for each outcome. A label left out is 0, or an error if `complete` names the values."""
    listed: Sequence[object]
    if type(values) is list:
        listed = values
    elif isinstance(values, Subject) and (payoffs := values._on(space)._as_values()) is not None:
        listed = payoffs
    elif isinstance(values, Unlabelled) or (is_series(values) and is_default_index(values.index)):
        listed = read_list(values, "one value for each outcome")
        _check_default_index(space, len(listed))
    elif isinstance(values, Mapping) or is_series(values):
        if is_series(values):
            _check_boolean_labels(space, values.index)
        return _by_label(space, read_pairs_on(space, values), complete)
    elif callable(values) and not symbolic.is_expression(values):
        listed = list(map(values, space))
    elif isinstance(values, Set | Subject) or is_frame(values) or getattr(values, "ndim", 1) > 1:
        raise InputError(f"Expected one value for each outcome, as a list or a dict, not a {type(values).__name__}.")
    else:
        listed = read_list(values, "one value for each outcome")
    if len(listed) != space.size:
        raise InputError(f"Got {len(listed)} values for the {space.size} outcomes of {space}; give one for each.")
    return listed


def read_pairs_on(space: Outcomes, items: object) -> list[tuple[Any, Any]]:
    """Pairs whose keys are outcomes or events. The named levels of a Series are matched to the variables by name."""
    pairs, levels = read_pairs(items), level_names(items.index) if is_series(items) else []
    if len(levels) < 2 or len(space.names) < 2 or set(levels) == {None}:
        return pairs
    order = level_order(levels, space.names, "variables")
    return [(tuple(key[place] for place in order), value) for key, value in pairs]


def _check_default_index(space: Outcomes, length: int) -> None:
    is_own = space.outcomes == tuple(range(length)) and not any(isinstance(label, bool) for label in space)
    if not is_own:
        raise InputError(
            f"The default index 0, 1, ... of {length} values is not the outcomes of {space}. "
            "Use .to_numpy() to go by position, or .to_dict() if the index does name outcomes."
        )


def _check_boolean_labels(space: Outcomes, index: Iterable[Label]) -> None:
    """A default index stays one when it is sorted or filtered, though its 0 and 1 equal False and True."""
    for label in index:
        if type(label) is int and label in space and isinstance(space.outcomes[space.index(label)], bool):
            _check_default_index(space, len(list(index)))


def _by_label(space: Outcomes, pairs: Sequence[tuple[Label, object]], complete: str | None) -> list[object]:
    labels = [label for label, _ in pairs]
    if labels == list(range(len(pairs))) and not all(label in space for label in labels):
        raise InputError(
            f"The labels 0, 1, ... are not the outcomes of {space}; relabel, or use .to_numpy() to go by position."
        )
    found = {space.index(label): value for label, value in pairs}
    if len(found) < len(pairs):
        twice = Counter(map(space.index, labels)).most_common(1)[0][0]
        raise InputError(f"The outcome {space.outcomes[twice]!r} is given twice; keep one.")
    if complete and len(found) < len(space):
        missing = next(label for place, label in enumerate(space) if place not in found)
        raise InputError(f"No {complete} is given for {missing!r}; give one for each outcome.")
    return [found.get(place, 0) for place in range(len(space))]


def read_map(space: Outcomes, function: ByOutcome[Label], target: Outcomes) -> list[int]:
    """The place in `target` of each outcome's image."""
    images = read_values(space, function, complete="image")
    return [named(f"The image of {x!r}", target.index, image) for x, image in zip(space, images, strict=True)]


def read_bounds(
    space: Outcomes, lists: Mapping[str, PmfLike], are_probabilities: bool = True
) -> tuple[Numbers, Set[int]]:
    """Named lists with a non-negative number for each outcome, one after another. Their floats are read as a whole.

    Where they were computed, also the places of the integers, fractions and text among them, which get no slack.
    """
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
    rigid = {place for place, x in enumerate(values) if as_float(x) is None} if bounds.precision.is_computed else set()
    return bounds.known_as(*lists.values()), rigid


def read_point(space: Outcomes, values: PmfLike, normalise: bool = False) -> Numbers:
    """A pmf, as coprime integers."""

    def describe(place: int) -> str:
        return f"The probability of {space.outcomes[place]!r}"

    if isinstance(values, Subject) and values.space._is_sample_of(space):  # as in a proof on a large space
        masses = dict(zip(values.space, values._as_values() or (), strict=True))
        return read_point(space, masses, normalise).known_as(values)
    return vectors.read_masses(read_values(space, values), describe, normalise=normalise).known_as(values)


def _unambiguous_mask(space: Outcomes, item: object) -> int | None:
    """The event, if `item` is one wherever it stands."""
    if isinstance(item, Subject):
        return item._on(space)._as_mask()
    if isinstance(item, Set):
        is_label = isinstance(item, frozenset) and item in space
        if is_label and all(label in space for label in item):
            raise InputError(f"{item!r} is both an outcome and a set of outcomes; write {{{item!r}}} or set({item!r}).")
        return space._mask([item] if is_label else item)
    if isinstance(item, Outcomes):
        if item != space:
            raise InputError(f"{item} is not {space}; give a set of outcomes.")
        return (1 << len(space.outcomes)) - 1
    if isinstance(item, _BOOLEANS) and len(space.names) > 1:
        raise InputError(
            f"{item} is a truth value, and no event. Between events, == and <= ask whether they are equal or nested; "
            "for the events, write A.iff(B) or A.implies(B)."
        )
    if symbolic.has_free_symbols(item) and item in space:
        return space._mask([cast(Label, item)])
    if isinstance(item, Number) or symbolic.is_expression(item):
        raise InputError(
            f"The bare number {item} is ambiguous; for the event write {{{item}}}, or ({item},) as a key of a dict."
        )
    if isinstance(item, tuple) and item not in space:
        return None
    if isinstance(item, str):
        return space._mask_of_text(item)
    is_label = isinstance(item, bytes | tuple) or not (isinstance(item, Iterable | Sized) or callable(item))
    return space._mask([item]) if is_label else None


def read_mask(space: Outcomes, item: EventLike) -> int:
    """Read `item` where only an event can stand."""
    if type(item) is set or (type(item) is frozenset and item not in space._index):  # the usual spellings come first
        return space._mask(item)
    mask = _unambiguous_mask(space, item)
    if mask is not None:
        return mask
    if callable(item):
        return space._mask(list(filter(item, space)))
    return _listed_mask(space, item)


def read_queried_mask(space: Outcomes, item: EventLike) -> int:
    """Read the event that a query is about, where `A | B` could be misread."""
    if isinstance(item, Subject):
        item._check_is_plain_subject()
    return read_mask(space, item)


def _listed_mask(space: Outcomes, item: object) -> int:
    """An event given as a list of outcomes, or as a truth value for each."""
    is_gamble = isinstance(item, Subject | Mapping)
    listed = [] if is_gamble else read_list(item, "outcomes")
    if is_series(item) and any(isinstance(flag, _BOOLEANS) for flag in listed):
        for label, flag in read_pairs(item):
            if not isinstance(flag, _BOOLEANS):
                raise InputError(f"The mask has {flag!r} at {label!r}; make it True or False.")
        return mask_from_flags(read_values(space, item))
    if _is_indicator(space, item, listed):
        return mask_from_flags(read_values(space, item if is_series(item) else listed))
    if is_gamble or ((is_series(item) or isinstance(item, np.ndarray)) and any(map(_is_payoff, listed))):
        advice = "give a set of outcomes."
        if isinstance(item, Subject) and item._has_expression:
            advice = f"compare it, as in {item!r:.40} == ..."
        elif isinstance(item, Mapping) and item and set(item) <= set(space.names):
            equations = " & ".join(f"(X[{name!r}] == {x!r})" for name, x in item.items())
            advice = f"write {equations}, with X the space."
        raise InputError(f"Only an event can stand here, and {item!r:.80} is a gamble; {advice}")
    if listed and all(isinstance(flag, _BOOLEANS) for flag in listed):
        if not isinstance(item, np.ndarray) and any(isinstance(label, _BOOLEANS) for label in space):
            raise InputError(f"{listed} could be outcomes or a mask; write a set, or a numpy array.")
        return mask_from_flags(read_values(space, listed))
    mask = space._mask(listed)
    if mask.bit_count() < len(listed):
        raise InputError(f"{item!r:.80} repeats an outcome, as a gamble might; give the event as a set.")
    return mask


def _is_indicator(space: Outcomes, item: object, listed: Sequence[object]) -> bool:
    """Whether an item is a 0 or a 1 for each outcome, and cannot be meant as outcomes."""
    if len(listed) != space.size or not all(_is_payoff(flag) and flag in (0, 1) for flag in listed):
        return False
    if isinstance(item, tuple) and any(isinstance(label, tuple) and len(label) == len(item) for label in space):
        return False
    return not (0 in space and 1 in space) and not (len(listed) == 1 and listed[0] in space)


def _is_payoff(value: object) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def mask_from_flags(flags: Iterable[object]) -> int:
    return int("".join("1" if flag else "0" for flag in flags)[::-1], 2)


_BITS = bytes.maketrans(b"01", b"\0\1")


def flags_from_mask(mask: int, size: int) -> list[int]:
    return list(format(mask, f"0{size}b").encode().translate(_BITS)[::-1])


def mask_if_event(space: Outcomes, item: GambleLike) -> int | None:
    """Read `item` where an event or a gamble can stand: the mask of an event, or None for a gamble."""
    if type(item) is list or type(item) is np.ndarray:
        return None
    mask = _unambiguous_mask(space, item)
    if mask is None and isinstance(item, tuple):
        if item and all(label in space for label in item):
            raise InputError(f"{item!r} is ambiguous; write {set(item)!r} for the event, or {list(item)!r}.")
        if any(isinstance(label, tuple) and len(label) == len(item) for label in space):
            space.index(item)  # a misspelt outcome of a product
    return mask


def read_generated(space: Outcomes, items: Iterable[object]) -> list[object]:
    """The payoffs that an iterator gives, unless they could as well be the outcomes of an event."""
    listed = list(items)
    if listed and all(label in space for label in listed) and len(set(listed)) == len(listed):
        raise InputError(
            f"The generated values {listed!r:.80} are outcomes; write set(...) for the event, "
            "or list(...) for the gamble."
        )
    return listed


def tally(space: Outcomes, observations: object) -> list[int]:
    """How often each outcome was observed."""
    counts = Counter(read_each("Observation", space.index, read_list(observations, "outcomes")))
    return [counts[place] for place in range(len(space))]
