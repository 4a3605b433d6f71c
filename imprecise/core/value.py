"""Equality for objects that are what they were built from."""

from collections.abc import Hashable


class Value:
    """Equal to another of its type that was built from the same things."""

    def _value(self) -> Hashable:
        """The object's space, and what it was built from there."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return (
            self._value() == other._value()
            if isinstance(other, Value) and type(other) is type(self)
            else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self._value())
