"""Where the shared sample falls, in normal scores: mostly where chance puts it, and partly in the far tails.

A member turns scores z into a draw by its quantile transform at Phi(z), so standard normal scores give the member
itself. Here the scores, of shape (draws, inputs), come from a defensive mixture: a block of n_k draws from each density
q_k, of which the first is the standard normal density phi. Each draw gets the importance weight

    phi(z) / sum_k (n_k / n) q_k(z),

which is at most n / n_1. "Ordinary" draws are those of the first block, and "far" draws are the rest.

>>> blocks = Allocation.exploring(width=1).blocks(80)
>>> [block.size for block in blocks]
[70, 10]
>>> mixture_weights(blocks, np.array([[0.0], [5.0]])).round(4).tolist()
[1.1429, 0.0001]
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from imprecise.montecarlo.distributions import interior
from imprecise.montecarlo.protocols import Array

FARTHEST = 2.0**-44  # the least tail probability, on each side, at which far draws are placed
WIDE = 3.5  # with this deviation, 3% of draws reach a half-space of probability 1e-11, in any dimension


class Component(Protocol):
    """A distribution of scores."""

    def scores(self, uniforms: Array, rng: np.random.Generator) -> Array: ...

    def log_ratio(self, scores: Array) -> Array:
        """The logarithm of its density over the standard normal one."""


@dataclass(frozen=True)
class Centred:
    """Independent normal scores."""

    deviation: float

    def scores(self, uniforms: Array, rng: np.random.Generator) -> Array:
        return self.deviation * special.ndtri(uniforms)

    def log_ratio(self, scores: Array) -> Array:
        squares = np.square(scores).sum(axis=1)
        return squares * (1 - self.deviation**-2) / 2 - scores.shape[1] * math.log(self.deviation)


@dataclass(frozen=True)
class OneTail:
    """One coordinate lies in either tail, with a log-uniform tail probability. The others are standard normal."""

    nearest: float = 2.0**-11  # short of this, ordinary draws are the better stratified

    def scores(self, uniforms: Array, rng: np.random.Generator) -> Array:
        scores = special.ndtri(uniforms)
        rows, axes = np.arange(len(scores)), rng.integers(scores.shape[1], size=len(scores))
        signed = 2 * uniforms[rows, axes] - 1
        tail = self.nearest * (FARTHEST / self.nearest) ** abs(signed)
        scores[rows, axes] = np.copysign(special.ndtri(tail), signed)
        return scores

    def log_ratio(self, scores: Array) -> Array:
        tail = special.ndtr(-abs(scores))
        is_reached = (tail >= FARTHEST) & (tail <= self.nearest)
        ratios = is_reached / (2 * math.log(self.nearest / FARTHEST) * np.maximum(tail, FARTHEST))
        with np.errstate(divide="ignore"):
            return np.log(ratios.mean(axis=1))


@dataclass(frozen=True)
class Shifted:
    """An even mixture of standard normals, moved to the rows of `centres`."""

    centres: Array

    def scores(self, uniforms: Array, rng: np.random.Generator) -> Array:
        return special.ndtri(uniforms) + rng.choice(self.centres, len(uniforms))

    def log_ratio(self, scores: Array) -> Array:
        total = np.full(len(scores), -np.inf)
        for centre in self.centres:
            total = np.logaddexp(total, scores @ centre - centre @ centre / 2)
        return total - math.log(len(self.centres))


class DrawBlock(NamedTuple):
    """The draws that one component gives to each replication."""

    component: Component
    size: int


@dataclass(frozen=True)
class Allocation:
    """The share of the sample that each far component gets. The rest are ordinary draws."""

    far: tuple[tuple[Component, float], ...] = ()

    @classmethod
    def exploring(cls, width: int) -> "Allocation":
        """The first allocation, with an eighth of the draws in the tails, where inputs can be extreme together."""
        if width == 1:
            return cls(((OneTail(), 1 / 8),))
        return cls(((OneTail(), 1 / 16), (Centred(WIDE), 1 / 16)))

    @classmethod
    def aimed(cls, width: int, centres: list[Array]) -> "Allocation":
        """The allocation for a function whose tails matter. With one input, `OneTail` stratifies both tails."""
        if width == 1:
            return cls(((OneTail(2.0**-7), 1 / 2),))
        return cls(((OneTail(2.0**-7), 1 / 8), (Centred(WIDE), 1 / 16), (Shifted(np.vstack(centres)), 3 / 8)))

    def blocks(self, size: int, on_top: bool = False) -> list[DrawBlock]:
        """The blocks of a replication, the ordinary one first. Far draws are among the `size`, or `on_top` of it."""
        far = [DrawBlock(component, max(int(share * size), 1)) for component, share in self.far]
        ordinary = size if on_top else size - sum(block.size for block in far)
        return [DrawBlock(Centred(1), ordinary), *far]


def mixture_weights(blocks: list[DrawBlock], scores: Array) -> Array:
    """The standard normal density over that of all the blocks together. The ordinary block bounds it."""
    size = sum(block.size for block in blocks)
    ratio = np.zeros(len(scores))
    with np.errstate(over="ignore"):
        for block in blocks:
            ratio += block.size / size * np.exp(block.component.log_ratio(scores))
    return 1 / ratio


def to_uniforms(scores: Array) -> Array:
    return interior(special.ndtr(scores))
