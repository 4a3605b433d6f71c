"""Several models on one space, given one by one, as a list, or as a dict."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from imprecise.core import Model
from imprecise.display import Inline
from imprecise.errors import InputError
from imprecise.inputs import is_series, read_pairs
from imprecise.spaces import OnSpace, Outcomes, same_space

Opinions = Model | Iterable[Model] | Mapping[Any, Model]

T = TypeVar("T", bound=OnSpace)


class LabelledName(str):
    """A name that comes from the user's label, and not from counting."""


def read_opinions(given: Sequence[object], read: Callable[[object, str], T], noun: str = "Opinion") -> dict[str, T]:
    """Each opinion as `read` gives it, by the name that errors use. One list or dict of them is unpacked."""
    opinions: Iterable[object] = given
    if len(given) == 1 and isinstance(given[0], Iterable) and not isinstance(given[0], Model | Inline):
        opinions = given[0]
        if isinstance(opinions, set | frozenset):
            raise InputError(f"A set has no order, and merges equal {noun.lower()}s; give a list.")
    pairs: list[tuple[str, object]]
    if isinstance(opinions, Mapping) or is_series(opinions):
        pairs = [(LabelledName(f"{noun} {key!r}"), opinion) for key, opinion in read_pairs(opinions)]
    else:
        pairs = [(f"{noun} {number}", opinion) for number, opinion in enumerate(opinions, 1)]
    if not pairs:
        raise InputError(f"No {noun.lower()} is given; give at least one.")
    by_name = {name: read(opinion, name) for name, opinion in pairs}
    space = cast(Outcomes, by_name[pairs[0][0]].space)
    for name, opinion in by_name.items():
        same_space(space, opinion, name)
    return by_name
