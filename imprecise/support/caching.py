"""Attributes that are computed once, and left out of copies and pickles."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """Like `functools.cached_property`, whose locks in Python 3.11 can deadlock two threads."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


class Cached:
    """A base for objects with `lazy` attributes."""

    def _knows(self, name: str) -> bool:
        return name in self.__dict__

    def __getstate__(self) -> dict[str, Any]:
        kind = type(self)
        return {name: value for name, value in vars(self).items() if not isinstance(getattr(kind, name, None), lazy)}


class Memo(dict[Hashable, T]):
    """A cache that forgets everything when full, which threads can share without a lock."""

    def recall(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self.get(key)
        if value is None:
            if len(self) >= 32:
                self.clear()
            value = self[key] = compute()
        return value
