"""Variable elimination: the least value of a sum of factors, and the total of their product.

The problem is to find min_x sum_k f_k(x), or sum_x prod_k f_k(x), where each factor f_k depends on a few variables, its
*scope*. Variables are numbered, and so are the values of each; a factor is a table with one axis for each variable of
its scope. Eliminating a variable joins the factors that mention it into one table, its *bucket*, and minimises or sums
over its axis. That leaves a factor on the bucket's other variables. The work is the size of the buckets, which the
min-fill heuristic keeps small. An assignment is a row with a value for each variable.

For example, three bits of which neighbours differ. There are two such assignments, and 0, 1, 0 has the fewest ones:

>>> differ = [Factor(pair, ~np.eye(2, dtype=bool)) for pair in [(0, 1), (1, 2)]]
>>> plan = plan_for([2, 2, 2], [factor.scope for factor in differ])
>>> plan.total([factor.counting() for factor in differ]).item()
2
>>> plan.lowest([Factor((bit,), np.array([0, 1])) for bit in range(3)], differ, count=1).tolist()
[[0, 1, 0]]
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from imprecise.geometry.linear import Matrix, magnitude
from imprecise.support import track

Scope = tuple[int, ...]

ROUNDED_BITS = 48  # in a sum of rounded costs, which leaves int64 room for the penalties of many constraints

CROWDED_BUCKET = 60  # neighbours; with so many, a variable's table could not be built, so its fill is not counted


class Factor(NamedTuple):
    """A table with one axis for each variable of its scope, which is sorted."""

    scope: Scope
    table: Matrix

    @classmethod
    def of(cls, variables: Sequence[int], table: Matrix) -> "Factor":
        """The factor of a table whose axes are in any order."""
        return cls(tuple(sorted(variables)), table.transpose(np.argsort(variables).tolist()))

    def counting(self) -> "Factor":
        """A constraint in Python's integers, so that sums count the assignments that satisfy it."""
        return Factor(self.scope, self.table.astype(int).astype(object))

    def at(self, assignments: Matrix) -> Matrix:
        """The factor's entry at each assignment."""
        return np.broadcast_to(self.table[tuple(assignments[:, variable] for variable in self.scope)], len(assignments))


def aligned(factor: Factor, scope: Scope) -> Matrix:
    """The table, ready to broadcast over a larger scope."""
    lengths = dict(zip(factor.scope, factor.table.shape, strict=True))
    return factor.table.reshape([lengths.get(variable, 1) for variable in scope])


class EliminationOrder(NamedTuple):
    """An order in which to eliminate variables, and the `cells` of all its buckets together.

    It serves any factors whose scopes lie within those that it was made for. A *constraint* is a factor of booleans,
    and only assignments that satisfy every constraint count.
    """

    sizes: Sequence[int]
    order: Sequence[int]
    cells: int

    def _eliminate(
        self, factors: Iterable[Factor], join: np.ufunc, summarise: Callable[[Factor, int], Matrix]
    ) -> list[Factor]:
        """The factors that are left in the end. `summarise` takes a bucket and an axis, and keeps that axis."""
        rank = {variable: place for place, variable in enumerate(self.order)}
        waiting: dict[int, list[Factor]] = defaultdict(list)

        def put_in_bucket(factor: Factor) -> None:
            waiting[min((rank.get(each, len(rank)) for each in factor.scope), default=len(rank))].append(factor)

        for factor in factors:
            put_in_bucket(factor)
        for place, variable in enumerate(track(self.order, "Eliminating")):
            members = sorted(waiting.pop(place, []), key=lambda factor: factor.table.size)
            if members:
                scope = tuple(sorted({each for factor in members for each in factor.scope}))
                bucket = Factor(scope, reduce(join, (aligned(factor, scope) for factor in members)))
                axis = scope.index(variable)
                put_in_bucket(Factor(scope[:axis] + scope[axis + 1 :], summarise(bucket, axis).squeeze(axis)))
        return waiting[len(rank)]

    def total(self, factors: Sequence[Factor], kept: Scope = ()) -> Matrix:
        """The product of the factors, summed over the plan's variables. For booleans, whether it is ever true."""

        def summed(bucket: Factor, axis: int) -> Matrix:
            return np.add.reduce(bucket.table, axis, dtype=bucket.table.dtype, keepdims=True)

        # One more axis keeps numpy from unwrapping a table with a single entry.
        tables = [aligned(factor, kept)[None] for factor in self._eliminate(factors, np.multiply, summed)]
        return reduce(np.multiply, tables, np.ones((1, *(self.sizes[each] for each in kept)), dtype=bool))[0, ...]

    def lowest(
        self, costs: Sequence[Factor], constraints: Sequence[Factor], count: int, ceiling: int | None = None
    ) -> Matrix:
        """The `count` assignments with the least sum of integer costs, best first; only those below any `ceiling`.

        A variable that no factor mentions gets its first value.
        """
        bound = sum(magnitude(factor.table) for factor in costs)
        ceiling = bound + 1 if ceiling is None else min(max(ceiling, -bound), bound + 1)
        penalty = 2 * bound + 1  # so one violated constraint lifts any sum to the ceiling
        kind = np.int64 if (len(constraints) + 1) * penalty < 2**62 else object
        factors = [Factor(scope, table.astype(kind)) for scope, table in costs]
        factors += [Factor(scope, np.asarray((~table).astype(kind) * penalty, kind)) for scope, table in constraints]
        buckets: list[tuple[Factor, int]] = []

        def least(bucket: Factor, axis: int) -> Matrix:
            buckets.append((bucket, axis))
            return bucket.table.min(axis, keepdims=True)

        minimum = sum(factor.table.item() for factor in self._eliminate(factors, np.add, least))
        # Going back, each bucket tells exactly what a choice adds to the best completion. So no branch is a dead end.
        sums = np.array([minimum] if minimum < ceiling else [], dtype=kind)
        assignments = np.zeros((len(sums), len(self.sizes)), dtype=np.int32)
        for (scope, table), axis in reversed(buckets):
            variable, values = scope[axis], np.arange(table.shape[axis])
            options = table[tuple(values[None] if each == variable else assignments[:, [each]] for each in scope)]
            extended = (sums[:, None] + (options - options.min(axis=1, keepdims=True))).ravel()
            best = np.argsort(extended, kind="stable")[:count]
            best = best[extended[best] < ceiling]
            sums, assignments = extended[best], assignments[best // len(values)]
            assignments[:, variable] = best % len(values)
        return assignments

    def negative(self, costs: Sequence[Factor], constraints: Sequence[Factor], count: int) -> Matrix:
        """At most `count` assignments at which the sum is negative; none only if there is none."""
        shift = sum(magnitude(factor.table) for factor in costs).bit_length() - ROUNDED_BITS
        if shift > 0:
            # Rounded down, long costs fit int64, and every assignment that is negative stays so.
            suspects = self.lowest([Factor(s, np.asarray(table >> shift)) for s, table in costs], constraints, count, 0)
            sums = sum(factor.at(suspects).astype(object) for factor in costs)
            found = suspects[np.asarray(sums) < 0]
            if len(found) or len(suspects) < count:
                return found
        return self.lowest(costs, constraints, count, 0)


def plan_for(sizes: Sequence[int], scopes: Iterable[Scope], kept: Scope = ()) -> EliminationOrder:
    """A min-fill elimination order for the variables in these scopes, except the `kept` ones."""
    neighbours: dict[int, set[int]] = defaultdict(set)
    for scope in scopes:
        for variable in scope:
            neighbours[variable].update(each for each in scope if each != variable)
    steps = list(_min_fill_order(sizes, neighbours, kept))
    return EliminationOrder(sizes, [variable for variable, _ in steps], sum(cells for _, cells in steps))


def _min_fill_order(sizes: Sequence[int], neighbours: Mapping[int, set[int]], kept: Scope) -> Iterator[tuple[int, int]]:
    """Each variable in the order of elimination, with the cells of its bucket.

    Eliminating a variable joins all its neighbours to each other. Next comes the variable whose *fill*, the number of
    edges that this adds, is least; ties go to the smaller bucket. `neighbours` is changed in place.
    """

    def score(variable: int) -> tuple[float, int, int]:
        around = neighbours[variable]
        if len(around) > CROWDED_BUCKET:
            return math.inf, 2 ** len(around), variable
        fill = sum(other not in neighbours[one] for one, other in itertools.combinations(around, 2))
        return fill, sizes[variable] * math.prod(sizes[each] for each in around), variable

    scores = {variable: score(variable) for variable in neighbours if variable not in kept}
    queue = sorted(scores.values())
    while scores:
        fill, cells, variable = entry = heapq.heappop(queue)
        if scores.get(variable) != entry:  # it was scored again, or is gone
            continue
        yield variable, cells
        if fill == math.inf:  # no one could carry out this plan
            return
        del scores[variable]
        around = neighbours[variable]
        for each in around:
            neighbours[each].update(around - {each})
            neighbours[each].remove(variable)
        # New edges also lower the fill of those next to both their ends.
        affected = around.union(*(neighbours[each] for each in around)) if fill else around
        for each in affected & scores.keys():
            scores[each] = score(each)
            heapq.heappush(queue, scores[each])
