"""The member of greatest entropy in the core of a 2-monotone lower probability, which is rational.

Spread the mass evenly. If that gives some events too little, the one that lacks most gets exactly its lower probability
at the optimum, and the problem splits into one inside it and one outside. This is the decomposition algorithm for
separable concave functions. It is water filling for probability intervals, and the taut string for a p-box.

A table has 2^n entries, by mask. Here the first of two outcomes has at least 3 of 4 units:

>>> most_even_member(np.array([0, 3, 0, 4])), taut_string([0, 3, 4], [0, 4, 4])
([3, 1], [3, 1])
"""

from fractions import Fraction

import numpy as np

from imprecise.geometry.linear import Matrix, Row, coprime, with_headroom
from imprecise.geometry.set_functions import subsets


def _point(masses: list[Fraction]) -> Row:
    return coprime(subsets.common_denominator(masses)[0])


def most_even_member(lower: Matrix) -> Row:
    """The member of greatest entropy, given the lower probability of every event by its mask."""
    size = subsets.size_of(lower)
    masses = [Fraction(0)] * size
    waiting = [(list(range(size)), with_headroom(lower, 2 * size * int(lower[-1])))]
    while waiting:
        outcomes, table = waiting.pop()
        count, total = len(outcomes), int(table[-1])
        shortfall = table * count - subsets.additive([1] * count).astype(table.dtype) * total
        event = int(shortfall.argmax())
        if shortfall[event] <= 0:
            for outcome in outcomes:
                masses[outcome] = Fraction(total, count)
            continue
        masks = np.arange(len(table))
        inside = [outcome for bit, outcome in enumerate(outcomes) if event >> bit & 1]
        waiting.append((inside, table[masks | event == event]))
        waiting.append(([x for x in outcomes if x not in inside], table[masks & event == event] - table[event]))
    return _point(masses)


def taut_string(lower: Row, upper: Row) -> Row:
    """The member of greatest entropy, given bounds on the mass of the first k outcomes, for k from 0 to n."""
    masses = [Fraction(0)] * (len(lower) - 1)
    waiting = [(0, 0, len(masses), lower[-1])]  # two places at which the string is pinned, each with its height
    while waiting:
        start, bottom, stop, top = waiting.pop()
        length, worst, pin = stop - start, 0, None
        for place in range(start + 1, stop):
            straight = bottom * length + (top - bottom) * (place - start)
            for bound, side in ((lower[place], 1), (upper[place], -1)):
                if (excess := side * (bound * length - straight)) > worst:
                    worst, pin = excess, (place, bound)
        if pin is None:
            masses[start:stop] = [Fraction(top - bottom, length)] * length
        else:
            waiting += [(start, bottom, *pin), (*pin, stop, top)]
    return _point(masses)


def water_level(lower: Row, upper: Row, total: int) -> Fraction:
    """The level at which the masses, each as near to it as its bounds allow, add up to the total."""
    filled, level, rising = sum(lower), 0, 0
    for mark, change in sorted([(low, 1) for low in lower] + [(high, -1) for high in upper]):
        if rising > 0 and filled + rising * (mark - level) >= total:
            return level + Fraction(total - filled, rising)
        filled, level, rising = filled + rising * (mark - level), mark, rising + change
    return Fraction(level)


def clipped(level: Fraction, lower: Row, upper: Row) -> list[int]:
    """The masses that are as near to the level as their bounds allow, times the level's denominator."""
    top, bottom = level.as_integer_ratio()
    return [min(max(top, low * bottom), high * bottom) for low, high in zip(lower, upper, strict=True)]
