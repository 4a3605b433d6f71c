"""Non-negative linear maps. With normalisation they give conditioning, updating, imaging and marginals.

A map T of shape (size, target_size) *pushes* a point x to x @ T, and *pulls* a gamble f back to T @ f, so that both
give the same expectation up to scale. For example, the map that merges the first two of three outcomes:

>>> merge = Transfer({(0, 0): 1, (1, 0): 1, (2, 1): 1}, size=3, target_size=2)
>>> merge.push_point([1, 2, 4]), merge.pull_row([5, 7])
([3, 4], [5, 5, 7])
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from imprecise.geometry.linear.matrices import Indices, Matrix, Row, integers, scatter, times
from imprecise.support import Cached, lazy


class Transfer(Cached):
    """A sparse map that sends `weights[k]` times the mass at `sources[k]` to `targets[k]`."""

    def __init__(self, weights: Mapping[tuple[int, int], int], size: int, target_size: int) -> None:
        used = {pair: weight for pair, weight in weights.items() if weight}
        divisor = math.gcd(*used.values())
        self.sources, self.targets = np.array(list(used), dtype=np.intp).reshape(-1, 2).T
        self.weights = integers([weight // divisor for weight in used.values()])
        self.size, self.target_size = size, target_size

    @classmethod
    def scaling(cls, weights: Row) -> "Transfer":
        return cls({(j, j): weight for j, weight in enumerate(weights)}, len(weights), len(weights))

    @lazy
    def keeps_all(self) -> bool:
        """Whether no point is sent to zero."""
        return len(set(self.sources.tolist())) == self.size

    @lazy
    def is_injective(self) -> bool:
        """A sufficient test: every source has targets of its own."""
        return self.keeps_all and len(set(self.targets.tolist())) == len(self.targets)

    @property
    def is_invertible(self) -> bool:
        """Whether the map only rescales and reorders the outcomes."""
        return self.size == self.target_size and self.is_injective

    @property
    def is_uniform(self) -> bool:
        """Whether the map multiplies the total of every point by the same positive number."""
        factors = self.pull_row([1] * self.target_size)
        return min(factors) == max(factors) > 0

    def inverse(self) -> "Transfer":
        """The inverse of an invertible map, up to scale."""
        common = math.lcm(*self.weights.tolist())
        return Transfer({(target, source): common // w for source, target, w in self.entries()}, self.size, self.size)

    def push_point(self, point: Row) -> list[int]:
        image = [0] * self.target_size
        for source, target, weight in self._entries:
            image[target] += weight * point[source]
        return image

    def pull_row(self, row: Row) -> list[int]:
        """The row whose value at a point is that of `row` at its image."""
        pulled = [0] * self.size
        for source, target, weight in self._entries:
            pulled[source] += weight * row[target]
        return pulled

    def push(self, points: Matrix) -> Matrix:
        return self._move(points, self.sources, self.targets, self.target_size)

    def pull(self, rows: Matrix) -> Matrix:
        """The rows whose value at a point is that of `rows` at its image."""
        return self._move(rows, self.targets, self.sources, self.size)

    def _move(self, vectors: Matrix, starts: Indices, ends: Indices, size: int) -> Matrix:
        amounts = times(vectors[:, starts], self.weights, max(self.size, self.target_size))
        return np.ascontiguousarray(scatter(ends, amounts.T, size).T)

    def entries(self) -> list[tuple[int, int, int]]:
        """Each source with its target and its weight."""
        return self._entries

    @lazy
    def _entries(self) -> list[tuple[int, int, int]]:
        return list(zip(self.sources.tolist(), self.targets.tolist(), self.weights.tolist(), strict=True))

    def then(self, other: "Transfer") -> "Transfer":
        """The composition that applies this map first."""
        onward = defaultdict(list)
        for middle, target, weight in other.entries():
            onward[middle].append((target, weight))
        weights: dict[tuple[int, int], int] = defaultdict(int)
        for source, middle, first in self.entries():
            for target, second in onward[middle]:
                weights[source, target] += first * second
        return Transfer(weights, self.size, other.target_size)
