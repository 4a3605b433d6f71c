"""The members of a polytope with the least and the greatest entropy.

Entropy is concave, so the least is at a vertex. The greatest is sought among mixtures of the vertices met so far, and a
linear minimum names the next vertex. That minimum also bounds the optimum from above: by Gibbs's inequality, for any
gamble c, no pmf has an entropy above its expectation of c plus the logarithm of the sum of exp(-c).

This is the fully corrective Frank-Wolfe method. It runs in floats and then in ever finer ball arithmetic, until a
rational member is proved optimal or the two bounds are close. Points have one entry for each outcome.

>>> from imprecise.geometry.polytopes import Hull
>>> segment = Hull(integers([[1, 3], [2, 1]]))
>>> least_entropy(segment), greatest_entropy(segment).point
([1, 3], [1, 1])
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import coprime_base, without
from imprecise.geometry.entropy import BallArithmetic, FloatArithmetic, best_mixture, logarithms
from imprecise.geometry.linear import Row, algebra, coprime, distinct, dot, integers, product, totals, unit
from imprecise.geometry.measures.core_entropy import candidate_minimisers, known_maximiser
from imprecise.geometry.polytopes import Polytope, given_points
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_entropy_digits, track

RELATIVE_WIDTH = Fraction(1, 10**13)  # of an enclosure
MARGIN = 2.0**-24  # far above the rounding of an entropy in floats, which is under 1e-8 on a million outcomes
SHORT_DENOMINATOR = 10**5  # up to here, a rational mass is recognised from its digits
ROUNDS_PER_OUTCOME = 30  # in one arithmetic, whose noise could make the search go round in circles


def least_entropy(polytope: Polytope) -> Row:
    """A member with the least entropy. The polytope is not empty."""
    points = candidate_minimisers(polytope)
    floats = unit(points)
    estimates = -(floats * np.log(np.where(floats, floats, 1))).sum(axis=1)
    rivals = points[estimates <= estimates.min() + MARGIN]
    best, *others = rivals[distinct(np.sort(rivals, axis=1))].tolist()
    for point in track(others, "Least entropy"):
        gain = logarithms.combined((sum(point), logarithms.entropy(best)), (-sum(best), logarithms.entropy(point)))
        if logarithms.sign(gain) > 0:
            best = point
    return list(best)


class Greatest(NamedTuple):
    """The member with the greatest entropy; or one near it, with bounds in bits on that entropy."""

    point: Row
    enclosure: tuple[Fraction, Fraction] | None = None


def greatest_entropy(polytope: Polytope) -> Greatest:
    """The member with the greatest entropy, or an enclosure of that entropy. The polytope is not empty."""
    if (maximiser := known_maximiser(polytope)) is not None:
        return Greatest(maximiser)
    search = _FrankWolfe(polytope)
    found, bits = search.attempt(FloatArithmetic()), 64
    while found is None:
        bits *= 2
        check_entropy_digits(bits)
        with logarithms.balls(bits + 8) as ball:
            found = search.attempt(BallArithmetic(bits, ball))
    return found


class _FrankWolfe:
    """The search for the greatest entropy: the vertices in use, one to a row of `points`, and their `weights`."""

    def __init__(self, polytope: Polytope) -> None:
        self.polytope = polytope
        self.points = given_points(polytope)
        if not 0 < len(self.points) <= 2 * polytope.size:
            self.points = integers([self._cheapest(range(polytope.size))])
        self.weights = np.ones(len(self.points))

    def _cheapest(self, cost: Row) -> Row:
        optimum = self.polytope.minimum(cost)
        assert optimum is not None
        return list(map(int, optimum.point))

    def attempt(self, numbers: FloatArithmetic) -> Greatest | None:
        """Continue the search in this arithmetic; None if it is too coarse."""
        pmfs, weights = numbers.pmfs(self.points), numbers.rounded(self.weights)
        rounds = ROUNDS_PER_OUTCOME * self.polytope.size
        for count in track(itertools.count(), "Greatest entropy"):
            kept, weights, logs = best_mixture(pmfs, weights, numbers)
            self.points, pmfs, cost = self.points[kept], pmfs[kept], numbers.integers(logs)
            vertex = self._cheapest(cost)
            gain = -dot(cost, vertex) // sum(vertex)  # in units of the resolution
            if gain < 32 or count > rounds or vertex in self.points.tolist():
                break
            self.points = np.vstack([self.points, integers([vertex])])
            pmfs = np.vstack([pmfs, numbers.pmfs(self.points[-1:])])
            weights = numbers.rounded(np.append(weights, 0))
        self.weights = weights

        sums = totals(self.points).tolist()
        room = max(sums).bit_length()
        factors = [(weight << room) // total for weight, total in zip(numbers.integers(weights), sums, strict=True)]
        member = product(integers(factors), self.points).tolist()
        for guess in self._rational_guesses(member):
            if _is_greatest(self.polytope, guess):
                return Greatest(guess)
        lower, upper = _enclosure(member, cost, vertex, numbers.bits)
        return Greatest(coprime(member), (lower, upper)) if upper - lower <= lower * RELATIVE_WIDTH else None

    def _rational_guesses(self, member: Row) -> Iterator[Row]:
        """Members near this one: that nearest to the uniform pmf on its face, and one with short fractions."""
        total = sum(member)
        masses = np.array([mass / total for mass in member])
        if np.ptp(unit(self.points) @ masses) < 1e-9:
            basis = self.points[algebra.pivots(algebra.echelon(self.points.T))]
            factors, _ = algebra.solve(algebra.to_flint(product(basis, basis.T)), totals(basis).tolist())
            nearest = coprime(product(integers(factors), basis).tolist())
            if min(factors) >= 0 or (min(nearest) >= 0 and self.polytope.contains(nearest)):
                yield nearest
        fractions = []
        for mass in masses.tolist():
            fractions.append(Fraction(mass).limit_denominator(SHORT_DENOMINATOR))
            if abs(float(fractions[-1]) - mass) > 1e-13:
                return
        short, scale = subsets.common_denominator(fractions)
        if sum(short) == scale and self.polytope.contains(short):
            yield short


def _enclosure(member: Row, cost: Row, cheapest: Row, bits: int) -> tuple[Fraction, Fraction]:
    """In bits, the entropy of a member, and Gibbs's bound for the gamble -cost / 2^bits."""
    with logarithms.balls(bits + 32) as ball:
        step, log_two = ball(2) ** -bits, ball(2).log()
        lower = logarithms.value(logarithms.entropy(member), ball) / sum(member)
        partition = sum(((step * entry).exp() for entry in cost), ball(0))
        upper = partition.log() - step * dot(cost, cheapest) / sum(cheapest)
        return logarithms.ends(lower / log_two)[0], logarithms.ends(upper / log_two)[1]


def _is_greatest(polytope: Polytope, point: Row) -> bool:
    """Whether a member is proved to have the greatest entropy: no other gives its logarithm a lower expectation."""
    if not all(point) and polytope.support[np.array(point) == 0].any():
        return False  # towards a new outcome, the entropy rises with infinite slope
    numbers, total = [mass or 1 for mass in point], sum(point)
    if len(given := given_points(polytope)):
        for other in track(given.tolist(), "Greatest entropy"):
            scale = sum(other)
            difference = [theirs * total - own * scale for own, theirs in zip(point, other, strict=True)]
            if logarithms.sign(logarithms.weighted(difference, numbers)) < 0:
                return False
        return True
    costs = track(list(_costs_around_logarithm(numbers)), "Greatest entropy")
    return all(polytope.least_value(cost) == Fraction(dot(cost, point), total) for cost in costs)


def _costs_around_logarithm(numbers: Row) -> Iterator[Row]:
    """Integer gambles with log(numbers) in their cone, very near it, and in each rational subspace that holds it."""
    exponents = [[without(x, factor)[1] for x in numbers] for factor in coprime_base(numbers)]
    if not exponents:
        return
    basis, bits = algebra.echelon(integers(exponents)), 64 + 2 * max(numbers).bit_length()
    # In an echelon basis, the coordinates of a vector are its entries at the pivots.
    below = [logarithms.scaled_logarithm(numbers[pivot], bits) - 1 for pivot in algebra.pivots(basis)]
    corner = product(integers(below), basis).astype(object)
    yield corner.tolist()
    yield from (corner + 2 * len(basis) * basis.astype(object)).tolist()
