"""Ways to pool several opinions into one."""

from collections.abc import Iterable, Mapping
from typing import Any

from imprecise.basics.model import Model, read_model
from imprecise.basics.reading import same_space
from imprecise.credal.credal_set import CredalSet
from imprecise.errors import InputError
from imprecise.geometry.derived import union


def read_opinions(opinions: Any, noun: str = "Opinion") -> dict[str, Any]:
    """Opinions on one space, by the names that errors use. One list or dict of them is unpacked."""
    if len(opinions) == 1 and not hasattr(opinions[0], "space") and isinstance(opinions[0], Iterable):
        opinions = opinions[0]
    pairs = opinions.items() if isinstance(opinions, Mapping) else enumerate(opinions, 1)
    by_name = {f"{noun} {key!r}": opinion for key, opinion in pairs}
    if not by_name:
        raise InputError(f"No {noun.lower()} is given; give at least one.")
    first = next(iter(by_name.values()))
    for name, opinion in by_name.items():
        same_space(read_model(first, next(iter(by_name))).space, read_model(opinion, name), name)
    return by_name


def pool(*opinions: Model | Iterable[Model]) -> CredalSet:
    """Convex pooling: the smallest credal set that holds every opinion.

    >>> X = Space(["a", "b"])
    >>> pool(X.pmf([0.2, 0.8]), X.pmf([0.5, 0.5]), X.pmf([0.3, 0.7])).vertices
    ((1/5, 4/5), (1/2, 1/2))
    """
    by_name = read_opinions(opinions)
    parts = [opinion._members(name) for name, opinion in by_name.items()]
    return CredalSet(next(iter(by_name.values())).space, union(parts))
