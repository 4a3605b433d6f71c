"""The mixture of some pmfs with the greatest entropy, by Newton's method. It only proposes; nothing here is proved.

Over all non-negative combinations x of the pmfs, the sum of x - x log x is greatest at a multiple of that mixture, so
the weights need not total one. A tiny mass is added to each outcome, which keeps the logarithms finite.

The pmfs have shape (pmfs, outcomes), with one weight for each. Two opposite coins are best mixed equally:

>>> _, weights, _ = best_mixture(np.array([[0.9, 0.1], [0.1, 0.9]]), np.array([0.8, 0.2]), FloatArithmetic())
>>> (weights / weights.sum()).round(6).tolist()
[0.5, 0.5]
"""

import math
from typing import Any

import numpy as np

from imprecise.geometry.entropy import logarithms
from imprecise.geometry.linear import Matrix, unit

MOST_STEPS = 100  # beyond one for each pmf that may have to be dropped


class FloatArithmetic:
    """The arithmetic of the first attempt, in arrays of floats."""

    bits = 52
    resolution: Any = 2.0**-52

    def pmfs(self, points: Matrix) -> Matrix:
        return unit(points)

    def solve(self, square: Matrix, right: Matrix) -> Matrix:
        return np.linalg.solve(square, right)

    def rounded(self, values: Matrix) -> Matrix:
        return values

    def integers(self, values: Matrix) -> list[int]:
        """The values times 2^bits, roughly."""
        return [int(math.ldexp(value, self.bits)) for value in values.tolist()]


class BallArithmetic(FloatArithmetic):
    """The arithmetic of later attempts, in arrays of FLINT's balls. Only their midpoints count."""

    def __init__(self, bits: int, ball: Any) -> None:
        self.bits, self.ball, self.resolution = bits, ball, ball(2) ** -bits

    def pmfs(self, points: Matrix) -> Matrix:
        return np.array([[self.ball(mass) / sum(point) for mass in point] for point in points.tolist()], dtype=object)

    def solve(self, square: Matrix, right: Matrix) -> Matrix:
        from flint import arb_mat

        solution = arb_mat(square.tolist()).solve(arb_mat(right[:, None].tolist()), algorithm="approx")
        return self.rounded(solution.entries())

    def rounded(self, values: Matrix) -> Matrix:
        return np.array([self.ball(value).mid() for value in values], dtype=object)

    def integers(self, values: Matrix) -> list[int]:
        return [int(logarithms.midpoint(value) * 2**self.bits) for value in values]


def best_mixture(pmfs: Matrix, weights: Matrix, numbers: FloatArithmetic) -> tuple[Matrix, Matrix, Matrix]:
    """The best mixture, starting from these weights: the positions of the pmfs that stay, their weights, and log x."""
    kept, floor, noise = np.arange(len(pmfs)), numbers.resolution / 2**16, numbers.resolution * 64
    masses = weights @ pmfs + floor
    weights = numbers.rounded(weights * np.exp(-(masses @ np.log(masses)) / masses.sum()))  # their best multiple
    masses = weights @ pmfs + floor
    logs = np.log(masses)
    height = masses.sum() - masses @ logs
    for _ in range(MOST_STEPS + len(pmfs)):
        slopes = -(pmfs @ logs)
        if not abs(slopes).max() > noise / 8:
            break
        curvature = (pmfs / masses) @ pmfs.T
        curvature.flat[:: len(pmfs) + 1] *= 1 + noise  # since the pmfs may be linearly dependent
        step = numbers.solve(curvature, slopes)
        # Go the whole step, or until a weight reaches zero; and less far while that loses height.
        falling = np.flatnonzero(weights + step < 0)
        reaches = weights[falling] / -step[falling]
        length, dropped = (reaches.min(), falling[reaches.argmin()]) if len(falling) else (1, None)
        while True:
            moved = numbers.rounded(abs(weights + length * step))
            masses = moved @ pmfs + floor
            logs = np.log(masses)
            new_height = masses.sum() - masses @ logs
            if not new_height < height * (1 - noise):
                break
            length, dropped = length / 2, None
        weights, height = moved, new_height
        if dropped is not None:
            stays = np.arange(len(kept)) != dropped
            kept, pmfs, weights = kept[stays], pmfs[stays], weights[stays]
    return kept, weights, logs
