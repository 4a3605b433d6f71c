"""Events: sets of outcomes."""

from collections.abc import Hashable, Iterator
from itertools import compress
from typing import TYPE_CHECKING, Any, NoReturn

from imprecise.basics.gamble import Gamble
from imprecise.display import markup
from imprecise.display.markup import Formula, Inline
from imprecise.errors import InputError

if TYPE_CHECKING:
    from imprecise.basics.space import Space

_BITS = bytes.maketrans(b"01", b"\0\1")


class Event(Inline):
    """A set of outcomes, made by `Space.event`. It equals and hashes as their frozenset.

    >>> X = Space(["be", "jp", "p"])
    >>> A = X.event({"be", "jp"})
    >>> ~A, A & {"jp", "p"}, A.union("p"), A.indicator
    ({p}, {jp}, {be, jp, p}, (1, 1, 0))
    >>> (A & "p").is_empty, A.union("p").is_sure
    (True, True)
    """

    __slots__ = ("_mask", "space")

    space: "Space"
    _mask: int  # bit j stands for outcome j

    def __init__(self, space: "Space", outcomes: Any) -> None:
        self.space, self._mask = space, space.event(outcomes)._mask

    @staticmethod
    def _of(space: "Space", mask: int) -> "Event":
        made = Event.__new__(Event)
        made.space, made._mask = space, mask
        return made

    @property
    def _flags(self) -> list[int]:
        return list(format(self._mask, f"0{len(self.space)}b").encode().translate(_BITS)[::-1])

    @property
    def indicator(self) -> Gamble:
        """The gamble that pays one on the event and zero elsewhere."""
        return Gamble._of(self.space, self._flags)

    @property
    def is_empty(self) -> bool:
        """Whether it is the impossible event."""
        return not self._mask

    @property
    def is_sure(self) -> bool:
        """Whether it holds every outcome."""
        return len(self) == len(self.space)

    def __bool__(self) -> NoReturn:
        raise InputError(
            "An event has no truth value, and `and`, `or` and `not` would lose part of it. "
            "Write A & B, A.union(B) or ~A; to ask whether it is impossible, A.is_empty."
        )

    def __iter__(self) -> Iterator[Any]:
        return compress(self.space.outcomes, self._flags)

    def __len__(self) -> int:
        return self._mask.bit_count()

    def __contains__(self, outcome: Hashable) -> bool:
        return outcome in self.space and bool(self._mask >> self.space.index(outcome) & 1)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Event) and self.space == other.space:
            return self._mask == other._mask
        return frozenset(self) == frozenset(other) if isinstance(other, Event | set | frozenset) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __and__(self, other: Any) -> "Event":
        return Event._of(self.space, self._mask & self.space.event(other)._mask)

    __rand__ = __and__

    def __invert__(self) -> "Event":
        return Event._of(self.space, self._mask ^ ((1 << len(self.space)) - 1))

    def __sub__(self, other: Any) -> "Event":
        return self & ~self.space.event(other)

    def __rsub__(self, other: Any) -> "Event":
        return ~self & other

    def union(self, *others: Any) -> "Event":
        """The event that this one or any of the others occurs."""
        mask = self._mask
        for other in others:
            mask |= self.space.event(other)._mask
        return Event._of(self.space, mask)

    def __or__(self, other: Any) -> NoReturn:
        raise InputError("A | B could mean 'given' or 'or'; write given=B, or A.union(B).")

    __ror__ = __or__

    def __le__(self, other: Any) -> bool:
        return (self - other).is_empty

    def __ge__(self, other: Any) -> bool:
        return (~self & other).is_empty

    def __lt__(self, other: Any) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: Any) -> bool:
        return self >= other and not self <= other

    def _formula(self) -> Formula:
        return markup.event(self)
