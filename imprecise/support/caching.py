"""Attributes that are computed once, and left out of copies and pickles."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")

MEMO_ENTRIES = 32  # results that one object remembers; each may hold a live solver


class lazy(Generic[T]):
    """Like `functools.cached_property`, whose locks in Python 3.11 can deadlock two threads."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self.compute(instance)
        instance.__dict__[self.compute.__name__] = value  # from now on this hides the descriptor
        return value


def is_computed(instance: object, name: str) -> bool:
    """Whether a `lazy` attribute has its value already."""
    return name in vars(instance)


class Cached:
    """A base for objects with `lazy` attributes."""

    def __getstate__(self) -> dict[str, object]:
        return {name: x for name, x in vars(self).items() if not isinstance(getattr(type(self), name, None), lazy)}


class Memo(dict[Hashable, T]):
    """A cache that forgets everything when full, which threads can share without a lock."""

    def recall(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value at `key`, which is computed if it is not there."""
        value = self.get(key)
        if value is None:
            if len(self) >= MEMO_ENTRIES:
                self.clear()
            value = compute()
            self[key] = value
        return value
