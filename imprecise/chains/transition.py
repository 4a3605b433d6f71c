"""The lower transition operator of an imprecise Markov chain.

Each state x has a *row*: a polytope of pmfs for the next state. The operator takes a gamble f on the states to

    (T f)(x) = the least, over the members p of the row of x, of the sum of p(y) * f(y).

The members that attain these minima form a stochastic matrix, which *pulls* f back by one step, and *pushes* a pmf
forwards. A gamble, here called a cost, has one integer for each state. Rows of probability intervals are stacked into
arrays of the shape (rows, successors) and minimised together, by one sort of the cost. Other rows are minimised singly.

The lower probability of moving to state 1 is 1/10 from state 0, and 1/2 from state 1:

>>> transition = MarkovChain(Space([0, 1]), [["80-90%", "10-20%"], [0.5, 0.5]])._transition
>>> transition.apply([0, 1])
([1, 5], 10)

De Cooman, Hermans and Quaeghebeur (2009), Imprecise Markov chains and their limit behaviour.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.geometry.linear import Flags, Indices, Matrix, Multiplier, Optimum, Row, integers, with_headroom
from imprecise.geometry.polytopes import UNKNOWN, IntervalCore, Polytope, shared_out
from imprecise.support import Cached, check_chain_digits, lazy

ENTRIES_PER_WORK = 300  # so many intervals cost about as much as a small polytope's minimum

Move = dict[int, int]  # a member of one row: the positive weight of each next state, up to scale


class SparseRow(NamedTuple):
    """A polytope of pmfs on some of the states, its `places`."""

    places: Indices
    polytope: Polytope

    def least(self, cost: Matrix) -> Optimum:
        """The least expectation of a cost on all the states. Its point is on the row's places."""
        optimum = self.polytope.minimum(cost[self.places].tolist())
        assert optimum is not None
        return optimum

    def least_within(self, cost: Matrix, allowed: Flags) -> tuple[Optimum, list[int]]:
        """The least expectation over the members that keep to the allowed states, of which there must be some.

        The second result is a cost on the row's places that has this minimum over all members, as it puts a penalty on
        the other states.
        """
        pairs = list(zip(cost[self.places].tolist(), allowed[self.places].tolist(), strict=True))
        # This penalty is enough for intervals, and some larger one is for any polytope.
        penalty = 2 * max(abs(x) for x, _ in pairs) + 1
        while True:
            penalised = [x if is_allowed else penalty for x, is_allowed in pairs]
            optimum = self.polytope.minimum(penalised)
            assert optimum is not None
            if all(is_allowed for _, is_allowed in compress(pairs, optimum.point)):
                return optimum, penalised
            penalty <<= 32

    def move(self, point: Row) -> Move:
        """A point on the row's places as the weights of the next states."""
        return {place: weight for place, weight in zip(self.places.tolist(), point, strict=True) if weight}

    def successors(self, allowed: Flags) -> Indices:
        """The states that can come next, under the members that keep to the allowed ones."""
        return np.asarray(self.places[self.polytope.support_within(allowed[self.places])])


class RowBlock(Cached):
    """The rows of some `states`, of about the same length, for work on arrays of the shape (rows, length).

    A dense block has a column for every state. In a sparse one, `places` has each entry's state, and zeros pad a row.
    """

    def __init__(self, states: Sequence[int], all_rows: Sequence[SparseRow]) -> None:
        rows, size = [all_rows[state] for state in states], len(all_rows)
        self.states, self.rows = np.array(states), rows
        self.length = max(len(row.places) for row in rows)
        self.is_dense = 2 * self.length > size
        if self.is_dense:
            self.length = size
        self.places = np.arange(size)[None] if self.is_dense else self.stacked([row.places for row in rows])

    def stacked(self, vectors: Sequence[Matrix]) -> Matrix:
        """One vector on the places of each row, as an array of the shape (rows, length)."""
        kind = object if any(vector.dtype == object for vector in vectors) else np.int64
        table = np.zeros((len(vectors), self.length), dtype=kind)
        for line, row, vector in zip(table, self.rows, vectors, strict=True):
            line[row.places if self.is_dense else slice(len(vector))] = vector
        return table

    def minimisers(self, cost: Matrix) -> Matrix:
        """A member of each row that has the least expectation of the cost."""
        return self.stacked([np.array(row.least(cost).point, dtype=object) for row in self.rows])


class IntervalBlock(RowBlock):
    """Rows of probability intervals, whose minimisers depend only on the order of the costs."""

    def __init__(
        self, states: Sequence[int], all_rows: Sequence[SparseRow], all_cores: Sequence[IntervalCore | None]
    ) -> None:
        super().__init__(states, all_rows)
        cores, size = [core for state in states if (core := all_cores[state])], len(all_rows)
        self.base = with_headroom(self.stacked([core.base for core in cores]), max(core.total for core in cores) * size)
        self.width = self.stacked([core.width for core in cores])
        self.cap, self.bonus = integers([[core.cap] for core in cores]), integers([[core.bonus] for core in cores])

    def minimisers(self, ranks: Indices) -> Matrix:
        """The greedy members: each row starts at its lower bounds, and gives the rest to the cheapest states."""
        cheapest_first = np.argsort(ranks[self.places], axis=1)
        shares = shared_out(self._reordered(self.width, cheapest_first), self.cap, self.bonus)
        return np.asarray(self.base + self._reordered(shares, np.argsort(cheapest_first, axis=1)))

    def _reordered(self, table: Matrix, orders: Indices) -> Matrix:
        """Each row of a table in its own order. Dense rows share one order, which is far quicker to apply."""
        return table.take(orders[0], axis=1) if self.is_dense else np.take_along_axis(table, orders, axis=1)


class BlockMembers(Cached):
    """One member of each row of a block, as integer weights of the shape (rows, length)."""

    def __init__(self, block: RowBlock, weights: Matrix) -> None:
        self.block, self.weights = block, weights

    @lazy
    def _forwards(self) -> Multiplier:
        return Multiplier(self.weights.T)

    @lazy
    def _backwards(self) -> Multiplier:
        return Multiplier(self.weights)

    def pulled(self, cost: Matrix) -> Matrix:
        """Each row's weighted sum of a cost on the states."""
        if self.block.is_dense:
            return self._backwards.times(cost)
        return np.asarray((self.weights * cost[self.block.places]).sum(axis=1))

    def push(self, masses: Matrix, arrived: Matrix) -> None:
        """Add to `arrived` what the block's states send on from their masses."""
        leaving = masses[self.block.states]
        if self.block.is_dense:
            arrived += self._forwards.times(leaving)
        else:
            np.add.at(arrived, self.block.places, self.weights * leaving[:, None])


class StochasticMatrix:
    """A transition matrix with one member of each row, kept by blocks. `scale` is their common denominator."""

    def __init__(self, parts: Sequence[BlockMembers], size: int) -> None:
        self._parts = parts
        totals = np.empty(size, dtype=object)
        for part in parts:
            totals[part.block.states] = part.weights.sum(axis=1).tolist()
        self.scale = math.lcm(*set(totals))
        self._factors = self.scale // totals

    def pull(self, cost: Row) -> list[int]:
        """Each row's expectation of the cost, times `scale`."""
        floor = min(cost)  # as a chain forgets its start, what lies above this is much shorter
        excess, expected = np.array(cost, dtype=object) - floor, np.empty(len(cost), dtype=object)
        for part in self._parts:
            expected[part.block.states] = part.pulled(excess)
        return list(expected * self._factors + floor * self.scale)

    def push(self, point: Row) -> list[int]:
        """The masses after one step, times `scale`."""
        masses, arrived = np.array(point, dtype=object) * self._factors, np.zeros(len(point), dtype=object)
        for part in self._parts:
            part.push(masses, arrived)
        return list(arrived)

    def moves(self, states: Sequence[int]) -> dict[int, Move]:
        """The rows of some states."""
        wanted, moves = set(states), {}
        for part in self._parts:
            places = np.broadcast_to(part.block.places, part.weights.shape)
            for line, state in enumerate(part.block.states.tolist()):
                if state in wanted:
                    used = part.weights[line].nonzero()
                    successors, weights = places[line][used].tolist(), part.weights[line][used].tolist()
                    moves[state] = dict(zip(successors, weights, strict=True))
        return moves


class Policy(NamedTuple):
    """What determines the matrix that minimises a cost, in far less room than the matrix."""

    order: tuple[int, ...]  # the states from the cheapest up, which settles the members of the interval rows
    others: list[BlockMembers]  # the members of the rows that are no intervals


class Transition(Cached):
    """A non-empty polytope of pmfs on the states, for each state."""

    def __init__(self, polytopes: Sequence[Polytope]) -> None:
        self.polytopes, self.size = tuple(polytopes), len(polytopes)
        self.depth = max(polytope.depth for polytope in polytopes)

    @lazy
    def rows(self) -> list[SparseRow]:
        return [SparseRow(*polytope.compact()) for polytope in self.polytopes]

    @lazy
    def _cores(self) -> list[IntervalCore | None]:
        return [_as_intervals(row.polytope) for row in self.rows]

    def _by_length(self, are_intervals: bool) -> list[list[int]]:
        """The states whose rows are intervals, or are not, in groups whose rows have about the same length."""
        groups = defaultdict(list)
        for state, (row, core) in enumerate(zip(self.rows, self._cores, strict=True)):
            if (core is not None) == are_intervals:
                groups[(len(row.places) // 4).bit_length()].append(state)
        return list(groups.values())

    @lazy
    def _interval_blocks(self) -> list[IntervalBlock]:
        return [IntervalBlock(states, self.rows, self._cores) for states in self._by_length(are_intervals=True)]

    @lazy
    def _other_blocks(self) -> list[RowBlock]:
        return [RowBlock(states, self.rows) for states in self._by_length(are_intervals=False)]

    @lazy
    def work(self) -> int:
        """An estimate of the cost of one step, in the units of `Polytope.work`."""
        entries = sum(block.base.size for block in self._interval_blocks)
        return entries // ENTRIES_PER_WORK + sum(row.polytope.work for b in self._other_blocks for row in b.rows)

    @lazy
    def choices(self) -> int:
        """A bound on the ways to take one vertex from each row."""
        count = 1
        for row in self.rows:
            count = min(count * row.polytope.vertex_bound, UNKNOWN)
        return count

    @lazy
    def bits_per_step(self) -> float:
        """By how much each step lengthens the numbers, as far as that is known in advance."""
        return math.log2(math.lcm(*{core.total for core in self._cores if core}))

    def policy(self, cost: Row) -> Policy:
        """The members that minimise the expectation of a cost, one for each row."""
        order = tuple(sorted(range(self.size), key=cost.__getitem__))
        check_chain_digits(max(cost[order[-1]], -cost[order[0]]).bit_length())
        blocks = self._other_blocks
        return Policy(order, [BlockMembers(block, block.minimisers(np.array(cost, dtype=object))) for block in blocks])

    @lazy
    def _latest(self) -> tuple[tuple[int, ...], list[BlockMembers], StochasticMatrix] | None:
        """A cache of the last policy's order, interval members and matrix. The order often stays from step to step."""
        return None

    def matrix(self, policy: Policy) -> StochasticMatrix:
        """The transition matrix of a policy."""
        if self._latest is not None:
            order, parts, matrix = self._latest
            if order == policy.order:
                return StochasticMatrix(parts + policy.others, self.size) if policy.others else matrix
        ranks = np.argsort(policy.order)
        parts = [BlockMembers(block, block.minimisers(ranks)) for block in self._interval_blocks]
        matrix = StochasticMatrix(parts + policy.others, self.size)
        self._latest = policy.order, parts, matrix
        return matrix

    def apply(self, cost: Row) -> tuple[list[int], int]:
        """The lower transition operator applied to a cost, as integers and their denominator."""
        matrix = self.matrix(self.policy(cost))
        return matrix.pull(cost), matrix.scale

    @lazy
    def successors(self) -> list[Indices]:
        """For each state, the states that can come next."""
        everywhere = np.ones(self.size, dtype=bool)
        return [row.successors(everywhere) for row in self.rows]


def _as_intervals(polytope: Polytope) -> IntervalCore | None:
    """A polytope as probability intervals, where that is plain: one pmf, or any set on two outcomes."""
    if isinstance(polytope, IntervalCore):
        return polytope
    if polytope.has_points and len(polytope.points) == 1:
        return IntervalCore(polytope.points[0].tolist(), [0] * polytope.size, 0)
    if polytope.size > 2:
        return None
    lower, scale = read_row(polytope.outcome_bounds()[0])
    return IntervalCore(lower, [scale - sum(lower)] * polytope.size, scale - sum(lower))
