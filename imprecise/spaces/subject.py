"""The ways to write an event, a gamble or a table, as types. docs/input.md says how each is read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any, Self, TypeVar

from imprecise.arithmetic import NumberLike, Rounded
from imprecise.display import Inline
from imprecise.spaces.labels import Label
from imprecise.spaces.outcomes import Outcomes, same_space

T = TypeVar("T")


class Subject(Inline, Rounded, ABC):
    """What has a probability or a prevision, once it has been read: an `Event`, a `Gamble` or a `Variable`."""

    __slots__ = ()
    __array_ufunc__ = None  # numpy scalars then leave the arithmetic to this class
    _op_priority = 100.0  # and so do sympy's

    space: Outcomes
    _has_expression = False

    def _on(self, space: Outcomes) -> Self:
        """The subject on a space that is its own or, for an expression, was made from its own."""
        same_space(space, self)
        return self

    def _check_is_plain_subject(self) -> None:
        """Refuse a spelling that could be misread as the subject of a probability."""

    def _check_is_plain_operand(self) -> None:
        """Refuse a spelling that could be misread in arithmetic."""

    @abstractmethod
    def _as_gamble(self) -> "Subject":
        """The `Gamble` that it stands for."""

    def _as_mask(self) -> int | None:
        """The bit mask of an event; None for a gamble."""
        return None

    def _as_values(self) -> Sequence[NumberLike] | None:
        """The payoffs of a gamble; None for an event."""
        return None


# One value for each outcome: in order, by label, or as a function of the outcome. A Series or an array will do too.
ByOutcome = Iterable[T] | Mapping[Any, T] | Callable[[Any], T]

# An event is a set of labels or one label that is no number; where no gamble can stand, also a list, mask or predicate.
EventLike = Subject | Outcomes | Set[Label] | Label | ByOutcome[bool] | Iterable[Label]
GambleLike = EventLike | ByOutcome[NumberLike]
PmfLike = ByOutcome[NumberLike]

# Events with a value each, such as masses: a dict, or a list of pairs.
Pairs = Mapping[Any, T] | Iterable[tuple[EventLike, T]]


class Alone(tuple[Subject]):
    """One variable in a tuple, which says so if it is taken for the variable itself."""

    def advice(self) -> str:
        return f"This is a tuple that holds {self[0]}; unpack it with a comma, as in `{self[0]}, = variables(...)`."

    def __getattr__(self, name: str) -> object:
        raise AttributeError(self.advice())
