"""Probability mass functions."""

from typing import TYPE_CHECKING, Any

from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.keywords import explains_keywords
from imprecise.basics.model import Model
from imprecise.basics.reading import read_condition
from imprecise.errors import ConflictError
from imprecise.geometry.described import Hull
from imprecise.geometry.lazy import lazy
from imprecise.geometry.rows import integers

if TYPE_CHECKING:
    from imprecise.basics.space import Space


class Pmf(Gamble, Model):
    """A probability mass function, made by `Space.pmf`. It is indexed like a gamble, and is a precise model.

    >>> p = Space(["a", "b", "c"]).pmf({"a": "1/4", "b": 0.75})
    >>> p, p["b"], p.support, p.expectation([4, 8, 1])
    ((1/4, 3/4, 0), 3/4, {a, b}, 7)
    """

    def __init__(self, space: "Space", values: Any, *, normalise: bool = False) -> None:
        vars(self).update(vars(space.pmf(values, normalise=normalise)))

    @lazy
    def _polytope(self) -> Hull:
        return Hull(integers([self._row]))

    @property
    def support(self) -> Event:
        """The outcomes with positive probability."""
        return self.space.event({outcome for outcome, mass in zip(self.space, self._row, strict=True) if mass})

    @explains_keywords
    def expectation(self, x: Any, *, given: Any = None) -> Any:
        """The expectation of a gamble, or the probability of an event."""
        if given is not None:
            given = read_condition(self.space, given)
            if (self.support & given).is_empty:
                raise ConflictError(
                    f"{given} has probability zero, so the expectation given it is undefined; use bounds."
                )
        return self.lower(x, given=given)
