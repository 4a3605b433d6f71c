"""A product of potentials with evidence, ready for queries about a few of its variables."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from imprecise.errors import TooLargeError
from imprecise.geometry.linear import Matrix
from imprecise.networks.engine.peeling import Peeling
from imprecise.networks.engine.potentials import Choices, Potential, choices_behind
from imprecise.networks.engine.search import Gap, Search, Unfinished
from imprecise.support import lazy, limits

CHEAP_CANDIDATES = 32  # for the extreme rays of a message; so few always repay their hull
DEAR_CANDIDATES = 400_000  # so many take about a second, and repay it only if a short search has failed
QUICK_BRANCHES = 200  # make a search short
QUICK_CELLS = 4_000_000  # and so do so many in all their tables


class Minimum(NamedTuple):
    value: Fraction
    choices: Callable[[], Choices]  # gives some that attain it


class _Peeled:
    """A product with its messages of up to `most` candidates in place, and a search for each part that is left."""

    def __init__(self, sizes: Sequence[int], potentials: Sequence[Potential], scope: Sequence[int], most: int) -> None:
        self.peeling = Peeling(sizes, potentials, scope, most)
        # A part that is not connected to the scope is a common factor, and matters only if it is zero.
        main, *others = _components(scope, self.peeling.core)
        self.searches = [Search(sizes, scope, main), *(Search(sizes, (), part) for part in others)]

    @lazy
    def starts(self) -> list[Matrix] | None:
        """For each search a choice that makes its part positive, if all have one."""
        starts = [search.positive_choice() for search in self.searches]
        found = [start for start in starts if start is not None]
        return None if self.peeling.must_vanish or len(found) < len(starts) else found

    def minimum(self, cost: Matrix, describe: Callable[[Gap], str], patience: int) -> Minimum:
        assert self.starts is not None
        value, best = self.searches[0].least_ratio(cost, self.starts[0], describe, patience)

        def choices() -> Choices:
            pairs = zip(self.searches, [best, *(self.starts or [])[1:]], strict=True)
            return choices_behind(
                [*(pair for search, options in pairs for pair in search.choices(options)), *self.peeling.settled]
            )

        return Minimum(value, choices)


class Problem:
    """Queries are tables over the `scope`, which holds no `observed` variable.

    Most are settled by a short search after the cheap messages. Only the others get the dear ones, and a long search.
    """

    def __init__(
        self, sizes: Sequence[int], potentials: Sequence[Potential], observed: Mapping[int, int], scope: Sequence[int]
    ) -> None:
        self._peel = partial(_Peeled, sizes, [potential.given(observed) for potential in potentials], scope)

    @lazy
    def _thorough(self) -> _Peeled:
        return self._peel(DEAR_CANDIDATES)

    @lazy
    def _quick(self) -> _Peeled:
        try:
            return self._peel(CHEAP_CANDIDATES)
        except TooLargeError:  # more messages may leave less to eliminate
            return self._thorough

    @property
    def can_be_positive(self) -> bool:
        return self._quick.starts is not None

    @lazy
    def can_vanish(self) -> bool:
        return self._quick.peeling.can_vanish or any(search.can_vanish() for search in self._quick.searches)

    def minimum(self, cost: Matrix, describe: Callable[[Gap], str], is_hurried: bool = False) -> Minimum:
        """The least mean of a table under the product, which can be positive. In a hurry, only a short search."""
        cost, cells = np.asarray(cost, dtype=object), self._quick.searches[0].relaxation.cells
        patience = min(QUICK_BRANCHES, 1 + QUICK_CELLS // max(cells, 1), limits.branches)
        try:
            return self._quick.minimum(cost, describe, patience)
        except Unfinished as first:
            if first.is_interrupted or is_hurried or patience == limits.branches:
                raise
            known = first.gap
        try:
            return self._thorough.minimum(cost, describe, limits.branches)
        except KeyboardInterrupt:
            raise Unfinished(known, is_interrupted=True) from None
        except Unfinished as second:
            both = known and second.gap and Gap(max(known.outer, second.gap.outer), min(known.inner, second.gap.inner))
            raise Unfinished(both, second.is_interrupted) from None


def _components(scope: Sequence[int], potentials: Sequence[Potential]) -> list[list[Potential]]:
    """Those that are connected to the scope, and then each other connected part."""
    users: dict[int, list[Potential]] = {}
    for potential in potentials:
        for variable in potential.scope:
            users.setdefault(variable, []).append(potential)

    def reached(start: Sequence[int]) -> list[Potential]:
        part: dict[Potential, None] = {}
        waiting = list(start)
        while waiting:
            for potential in users.pop(waiting.pop(), ()):
                part[potential] = None
                waiting += potential.scope
        return list(part)

    parts = [reached(scope)]
    while users:
        parts.append(reached([next(iter(users))]))
    return parts
