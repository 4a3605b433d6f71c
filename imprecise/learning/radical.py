"""Pmfs with radicals in them, which geometric pooling can give.

Such a pmf is held as one mass for each outcome, up to scale. A mass is a `Surd`: a sum of rational multiples of
radicals. Nothing is ever divided by a sum of radicals: two pmfs p and q are equal if p(x) q(y) = q(x) p(y) for every
outcome x and one possible outcome y.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction

from imprecise.arithmetic import EXACT, Expression, Precision, Surd, read_row, surds, symbolic
from imprecise.core import Pmf, Space, pmf_from_point
from imprecise.display import Inline, Notation, markup
from imprecise.spaces import GambleLike, numeric
from imprecise.support import Cached, lazy

MOST_TERMS_SHOWN = 6  # in the total, if each value is to be shown divided by it


class RadicalPmf(Cached, Inline):
    """An irrational pmf, as `geometric_pool` can give.

    Its values are exact sympy numbers: `p[x]` is that of an outcome, and `==` is exact. `update` accepts it, and
    `commutes` can compare it as the result of a pooling. It cannot be pooled again.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    geometric_pool : Makes it.

    Examples
    --------
    >>> X = Space(["a", "b"])
    >>> p = geometric_pool(X.pmf([0.5, 0.5]), X.pmf([2/3, 1/3]))
    >>> p["b"], p.expectation([0, 2]), round(float(p["b"]), 4)
    (1/(1 + sqrt(2)), 2/(1 + sqrt(2)), 0.4142)
    >>> p.keys(), p.items()[1], p.to_sympy().shape
    (('a', 'b'), ('b', 1/(1 + sqrt(2))), (2, 1))
    """

    def __init__(self, space: Space, masses: Sequence[Surd]) -> None:
        self.space, self._masses = space, masses

    @lazy
    def _total(self) -> Expression:
        return symbolic.radicals(surds.combine((mass, 1) for mass in self._masses).items())

    def _share(self, mass: Surd) -> Expression:
        return symbolic.quotient(symbolic.radicals(mass.items()), self._total)

    def __iter__(self) -> Iterator[Expression]:
        return map(self._share, self._masses)

    def __len__(self) -> int:
        return len(self.space)

    def __getitem__(self, outcome: Hashable) -> Expression:
        return self._share(self._masses[self.space.index(outcome)])

    def keys(self) -> tuple[Hashable, ...]:
        """The outcomes."""
        return self.space.outcomes

    def items(self) -> list[tuple[Hashable, Expression]]:
        """Each outcome with its probability."""
        return list(zip(self.space, self, strict=True))

    def expectation(self, x: GambleLike) -> Expression:
        """The expectation of a gamble f, which is the sum of p(x) f(x), or the probability of an event.

        Parameters
        ----------
        x : gamble or event
            A list or a dict of payoffs, or a `Gamble`; or else a set of outcomes, one label or an `Event`.

        Returns
        -------
        sympy number
            It is exact, and `float` works on it.

        Examples
        --------
        >>> X = Space(["a", "b"])
        >>> geometric_pool(X.pmf([0.5, 0.5]), X.pmf([2/3, 1/3])).expectation([0, 2])
        2/(1 + sqrt(2))
        """
        payoffs = map(Fraction, numeric(self.space.gamble(x)))
        return self._share(surds.combine(zip(self._masses, payoffs, strict=True)))

    def to_sympy(self) -> Expression:
        """The probabilities as a sympy column vector."""
        return symbolic.matrix([self], 1)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RadicalPmf) or self.space != other.space:
            return False
        both = surds.canonical([*self._masses, *other._masses])
        pairs = list(zip(both[: len(self)], both[len(self) :], strict=True))
        # The masses are proportional if they cross-multiply with those of one outcome; the shortest cost least.
        possible = [(a, b) for a, b in pairs if a or b]
        mine, theirs = min(possible, key=lambda pair: len(pair[0]) + len(pair[1]))
        if not mine or not theirs:
            return False
        return all(surds.multiply(a, theirs) == surds.multiply(b, mine) for a, b in pairs)

    def __hash__(self) -> int:
        # Equal pmfs can have different masses, but not different supports.
        return hash((self.space, tuple(map(bool, self._masses))))

    def __format__(self, specification: str) -> str:
        return markup.formatted_vector(self, specification) if specification else repr(self)

    def _notation(self) -> Notation:
        if sum(map(len, self._masses)) <= MOST_TERMS_SHOWN:
            return markup.vector(self)
        # Each value would repeat the long total.
        masses = markup.vector(symbolic.radicals(mass.items()) for mass in self._masses)
        return markup.join("proportional to %s", masses, latex=r"\propto %s")


def normalised(space: Space, masses: Sequence[Surd], precision: Precision = EXACT) -> Pmf | RadicalPmf:
    """The pmf proportional to masses that are not all zero."""
    masses = surds.canonical(masses)
    # The pmf is rational if each mass is a rational multiple of one of them. One radical tells which multiple.
    simplest = min((mass for mass in masses if mass), key=_complexity)
    radical, coefficient = next(iter(simplest.items()))
    ratios = [mass.get(radical, 0) / coefficient for mass in masses]
    if all(mass == surds.combine([(simplest, ratio)]) for mass, ratio in zip(masses, ratios, strict=True)):
        return pmf_from_point(space, read_row(ratios)[0], precision)
    return RadicalPmf(space, [surds.combine([(mass, 1 / coefficient)]) for mass in masses])


def _complexity(mass: Surd) -> tuple[int, int]:
    """The number of its terms, and then of the roots in them."""
    return len(mass), sum(len(radical) for radical in mass)


def radical_masses(pmf: RadicalPmf) -> Sequence[Surd]:
    """The probabilities of the pmf, up to scale."""
    return pmf._masses
