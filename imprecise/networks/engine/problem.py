"""The lower expectation of a cost in a credal network under strong independence, given evidence.

Each choice c of one vertex in every row of every potential gives a product p_c(x) of ordinary tables. The problem is

    minimise  (the sum of cost(x) * p_c(x)) / (the sum of p_c(x))  over the choices c with a positive denominator,

where the sums run over the joint values x that agree with the evidence. The cost has an axis for each variable of its
`scope`. Messages remove the tree-shaped parts (`propagation`), and branch and bound solves the rest (`search`). A first
attempt sends only small messages and searches briefly. If that fails, a second sends large ones and searches in full.

With P(X0 = 0) in [2/10, 3/10], and P(X1 = 0 | X0) in [5/10, 6/10] or [1/10, 2/10], the lower P(X0 = 0 | X1 = 0) is:

>>> smoker = Potential([], 0, np.array([[2, 8], [3, 7]]), node=0)
>>> cough = Potential([0], 1, np.array([[[5, 5], [6, 4]], [[1, 9], [2, 8]]]), node=1)
>>> problem = RatioProblem([2, 2], [smoker, cough], observed={1: 0}, scope=[0])
>>> value, choices = problem.minimum(np.array([1, 0]), describe=str)
>>> value, choices()[0].tolist(), choices()[1].tolist()
(Fraction(5, 13), 0, [0, 1])

The problem is NP-hard; see Cabañas and Antonucci (2021), who also give a benchmark.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from imprecise.errors import TooLargeError
from imprecise.geometry.linear import Indices, Matrix
from imprecise.networks.engine.potentials import Choices, Potential, choices_at_nodes
from imprecise.networks.engine.propagation import Propagation
from imprecise.networks.engine.search import ChoiceSearch, Gap, Unfinished
from imprecise.support import lazy, limits

SMALL_MESSAGE = 32  # candidates; the extreme rays of so few are always worth finding
LARGE_MESSAGE = 400_000  # candidates; so many take about a second, which pays only if a short search has failed
SHORT_SEARCH_BRANCHES = 200  # a short search visits at most this many subproblems
SHORT_SEARCH_CELLS = 4_000_000  # a short search computes about this many table entries at most

Attained = tuple[Fraction, Callable[[], Choices]]  # a minimum, and a function that finds choices which attain it


class _Attempt:
    """The product after its messages of up to `limit` candidates, with a search for each connected component."""

    def __init__(self, sizes: Sequence[int], potentials: Sequence[Potential], scope: Sequence[int], limit: int) -> None:
        self.propagation = Propagation(sizes, potentials, scope, limit)
        # A component that is not connected to the scope is a common factor, and matters only if it is zero.
        main, *others = _components(scope, self.propagation.remaining)
        self.searches = [ChoiceSearch(sizes, scope, main), *(ChoiceSearch(sizes, (), part) for part in others)]

    @lazy
    def positive_choices(self) -> list[Indices] | None:
        """For each search, a choice that makes its component positive; None if the product is always zero."""
        found = [choice for search in self.searches if (choice := search.positive_choice()) is not None]
        return None if self.propagation.must_vanish or len(found) < len(self.searches) else found

    def minimum(self, cost: Matrix, describe: Callable[[Gap], str], branch_limit: int) -> Attained:
        assert self.positive_choices is not None
        start, *elsewhere = self.positive_choices
        value, best = self.searches[0].least_ratio(cost, start, describe, branch_limit)

        def choices() -> Choices:
            pairs = zip(self.searches, [best, *elsewhere], strict=True)
            chosen = [each for search, choice in pairs for each in search.by_potential(choice)]
            return choices_at_nodes([*chosen, *self.propagation.constants])

        return value, choices


class RatioProblem:
    """A product of potentials with evidence, for costs on a `scope` that holds no `observed` variable."""

    def __init__(
        self, sizes: Sequence[int], potentials: Sequence[Potential], observed: Mapping[int, int], scope: Sequence[int]
    ) -> None:
        self._attempt = partial(_Attempt, sizes, [potential.given(observed) for potential in potentials], scope)

    @lazy
    def _first(self) -> _Attempt:
        try:
            return self._attempt(SMALL_MESSAGE)
        except TooLargeError:  # larger messages may leave less to eliminate
            return self._second

    @lazy
    def _second(self) -> _Attempt:
        return self._attempt(LARGE_MESSAGE)

    @property
    def can_be_positive(self) -> bool:
        """Whether the evidence has a positive upper probability."""
        return self._first.positive_choices is not None

    @lazy
    def can_vanish(self) -> bool:
        """Whether the evidence has lower probability zero."""
        return self._first.propagation.can_vanish or any(search.can_vanish() for search in self._first.searches)

    def minimum(self, cost: Matrix, describe: Callable[[Gap], str], short_only: bool = False) -> Attained:
        """The least expectation of a cost, given evidence that can be positive. `describe` words the progress bar.

        It raises `Unfinished` at `limits.branches`, on Ctrl-C, or with `short_only` when the first attempt fails.
        """
        cost, cells = np.asarray(cost, dtype=object), self._first.searches[0].relaxation.cells
        branch_limit = min(SHORT_SEARCH_BRANCHES, 1 + SHORT_SEARCH_CELLS // max(cells, 1), limits.branches)
        try:
            return self._first.minimum(cost, describe, branch_limit)
        except Unfinished as first:
            if first.is_interrupted or short_only or branch_limit == limits.branches:
                raise
            known = first.gap
        try:
            return self._second.minimum(cost, describe, limits.branches)
        except KeyboardInterrupt:
            raise Unfinished(known, is_interrupted=True) from None
        except Unfinished as second:
            both = known and second.gap and Gap(max(known.outer, second.gap.outer), min(known.inner, second.gap.inner))
            raise Unfinished(both, second.is_interrupted) from None


def _components(scope: Sequence[int], potentials: Sequence[Potential]) -> list[list[Potential]]:
    """The potentials that shared variables connect to the scope, and then each other connected component.

    The order within a list breaks the ties of the elimination order. It keeps the potentials of a variable together,
    which networkx's depth-first order does not; with that order, the benchmarks take up to a sixth more steps.
    """
    unvisited: dict[int, list[Potential]] = {}  # each variable's potentials
    for potential in potentials:
        for variable in potential.scope:
            unvisited.setdefault(variable, []).append(potential)

    def connected_to(variables: Sequence[int]) -> list[Potential]:
        found, waiting = [], list(variables)
        while waiting:
            for potential in unvisited.pop(waiting.pop(), ()):
                found.append(potential)
                waiting += potential.scope
        return list(dict.fromkeys(found))

    components = [connected_to(scope)]
    while unvisited:
        components.append(connected_to([next(iter(unvisited))]))
    return components
