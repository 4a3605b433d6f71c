"""How large and how uncertain a model's credal set is, and members that stand for it."""

from __future__ import annotations

import random
from abc import abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from numbers import Integral
from typing import Any, Generic, TypeVar, cast

import numpy as np

from imprecise.arithmetic import DOUBLE, EXACT, Expression, Precision, Rational, exact, formatting, symbolic
from imprecise.core.enclosure import Enclosure, enclosure_of
from imprecise.core.model import Model
from imprecise.core.verdict import Interval
from imprecise.display import Notation, markup, notation_of
from imprecise.errors import InputError, TooLargeError
from imprecise.geometry.linear import Row
from imprecise.geometry.measures import Triangulation, greatest_entropy, least_entropy, random_members
from imprecise.geometry.polytopes import Polytope
from imprecise.support import lazy, limits

Member = TypeVar("Member")  # `Pmf`, which cannot be named here since it is a model itself
Bits = Rational | Expression  # a fraction where the value is one, and otherwise an exact sympy number
Seed = int | np.integer | np.random.Generator | None


def in_bits(terms: Iterable[tuple[Fraction | int, Fraction]]) -> Bits:
    """The sum of factor times log2(argument), over (argument, factor) pairs."""
    total = symbolic.log2_sum(terms)
    return total if symbolic.is_expression(total) else exact(total)


def _entropy(point: Row) -> Bits:
    total = sum(point)
    return in_bits((Fraction(total, mass), Fraction(mass, total)) for mass in point if mass)


def read_seed(seed: Seed) -> random.Random:
    """Python's generator, whose stream does not change with numpy's version."""
    if isinstance(seed, np.random.Generator):
        return random.Random(int(seed.integers(2**63)))
    if seed is not None and not isinstance(seed, Integral | int):
        raise InputError(f"The seed is {seed!r:.60}; give a whole number, a numpy Generator, or None.")
    return random.Random(None if seed is None else int(seed))


def read_count(count: object, what: str, size: int, least: int = 0) -> int:
    """A number of pmfs to be made, on so many outcomes."""
    if isinstance(count, float) and count.is_integer():
        count = int(count)
    if not isinstance(count, Integral) or isinstance(count, bool) or int(count) < least:
        raise InputError(f"{what} is {count!r:.60}; it must be a whole number, at least {least}.")
    if int(count) * size > limits.enumeration:
        raise TooLargeError(
            f"{int(count):,} pmfs on {size:,} outcomes pass the limit of {limits.enumeration:,} numbers; "
            "take fewer, or raise imprecise.limits.enumeration."
        )
    return int(count)


class EntropyRange(Interval):
    """An interval whose ends may be sums of logarithms, which show as decimals, or an `Enclosure`."""

    def _notation(self) -> Notation:
        def shown(end: Any) -> Notation:
            if not symbolic.is_expression(end):
                return notation_of(end)
            digits = formatting.approximate(symbolic.bounds_on(end)[0])
            return Notation(f"~{digits}", rf"{{\approx}}{formatting.decimal_latex(digits)}")

        return markup.listing(list(map(shown, self)), "[]")

    def __contains__(self, value: object) -> bool:
        return bool(enclosure_of(self.lower) <= value and enclosure_of(self.upper) >= value)

    @property
    def width(self) -> Rational:
        """Upper minus lower."""
        return self.upper - self.lower

    def to_sympy(self) -> Expression:
        """The same `sympy.Interval`; it ends at the upper bound of an enclosure."""
        top = cast(object, self.upper)
        return symbolic.interval(self.lower, top.upper if isinstance(top, Enclosure) else self.upper)


class Measured(Model, Generic[Member]):
    """The measures of a model with a polytope of pmfs. Each is that of its unconditional credal set."""

    @property
    @abstractmethod
    def _polytope(self) -> Polytope:
        """The model's unconditional pmfs."""

    @abstractmethod
    def _members(self, subject: str = "The model") -> Polytope:
        """The polytope of a consistent model."""

    @abstractmethod
    def _pmf(self, point: Row, precision: Precision = EXACT) -> Member:
        """A member, known no better than the model is."""

    @lazy
    def _triangulation(self) -> Triangulation:
        return Triangulation(self._polytope)

    def entropy(self) -> EntropyRange:
        """The least and the greatest Shannon entropy of the members, in bits: minus the sum of p log2 p.

        Returns
        -------
        Interval
            An end is a fraction or an exact sympy number, and `float` works on it. Where no rational pmf is found to
            have the greatest entropy, the upper end is an `Enclosure` of at least 12 digits.

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If the least entropy needs more vertices than `limits.enumeration` allows.

        References
        ----------
        Bronevich and Rozenberg (2021).

        Examples
        --------
        >>> M = models.probability_intervals(Space(["a", "b", "c"]), ["25-50%", "0-25%", "25-50%"])
        >>> M.entropy(), M.entropy().upper
        ([1, ~1.56128], -3*log(3)/(4*log(2)) + 11/4)
        """
        polytope = self._members()
        lower, greatest = _entropy(least_entropy(polytope)), greatest_entropy(polytope)
        upper = _entropy(greatest.point) if greatest.enclosure is None else Enclosure(*greatest.enclosure)
        return EntropyRange(cast(tuple[Rational, Rational], (lower, upper)))

    def max_entropy(self) -> Member:
        """The member with the greatest Shannon entropy. It needs no list of the vertices.

        Returns
        -------
        Pmf
            It is exact for a 2-monotone model, and wherever `entropy` gives no `Enclosure`. Otherwise the true one is
            irrational as a rule. This is then an exact member whose entropy lies in that enclosure, and it counts as
            computed in floats.

        Raises
        ------
        SureLossError
            If there are no members.

        Examples
        --------
        >>> CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 0.6).max_entropy()
        (3/5, 1/5, 1/5)
        """
        point, enclosure = greatest_entropy(self._members())
        return self._pmf(point, EXACT if enclosure is None else DOUBLE)

    def hartley(self) -> Bits:
        """The generalised Hartley measure, in bits: the sum over events of the Möbius mass times log2 of the size.

        Returns
        -------
        Rational or sympy number

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If it needs a table of more events than `limits.subsets`.

        References
        ----------
        Bronevich and Rozenberg (2021).

        Examples
        --------
        >>> CredalSet.from_points(Space(range(4)), [[0, 1/2, 1/2, 0], [1/2, 0, 0, 1/2]]).hartley()
        -2*log(3)/log(2) + 4
        """
        masses, scale = self._members().masses_by_size()
        return in_bits((size, Fraction(mass, scale)) for size, mass in enumerate(masses) if size and mass)

    def volume(self) -> Rational:
        """The share of the simplex of all pmfs that the members fill.

        Returns
        -------
        Rational
            It is 0 for a set that is empty, or flat because it satisfies an equation.

        Raises
        ------
        TooLargeError
            If the vertices or the faces pass `limits.enumeration`.

        Examples
        --------
        >>> CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 1/2).volume()
        1/4
        """
        polytope = self._polytope
        return Rational(self._triangulation.volume if polytope.dimension == polytope.size - 1 else 0)

    def centroid(self) -> Member:
        """The centre of gravity of the credal set, within its own dimension: the mean of a uniformly drawn member.

        Returns
        -------
        Pmf
            In general it is not the mean of the vertices.

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If the vertices or the faces pass `limits.enumeration`.

        Examples
        --------
        >>> CredalSet.from_statements(Space(["a", "b", "c"]), P("a") <= 1/2).centroid()
        (2/9, 7/18, 7/18)
        """
        self._members()
        return self._pmf(self._triangulation.centroid())

    def sample(self, n: int, *, seed: Seed = None) -> list[Member]:
        """Random members from the relative interior of the credal set, as exact fractions.

        They are uniformly distributed, on a grid of a million steps, if the set has at most six dimensions or is a
        simplex. Otherwise they are random mixtures of vertices, which are not uniform.

        Parameters
        ----------
        n : int
            How many.
        seed : int or numpy.random.Generator, optional
            The same seed gives the same members.

        Returns
        -------
        list of Pmf

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If the members, or one vertex for each outcome, pass `limits.enumeration`.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 1/2)
        >>> [p in M for p in M.sample(3, seed=1)]
        [True, True, True]
        """
        count, generator = read_count(n, "The number of members", self.space.size), read_seed(seed)
        points = random_members(self._members(), lambda: self._triangulation, count, generator)
        return list(map(self._pmf, points))
