"""Equality for objects that are what they were built from."""

from collections.abc import Hashable
from typing import Any


class Value:
    """Equal to another of its type on the same space that was built from the same things."""

    space: Any

    def _value(self) -> Hashable:
        raise NotImplementedError

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and self.space == other.space and self._value() == other._value()

    def __hash__(self) -> int:
        return hash((self.space, self._value()))
