"""Whether one model's credal set lies within another's, with a gamble that separates them if it does not.

M lies within N just if no gamble has a smaller lower prevision under M than under N. Given a member p of M outside N,
such a gamble g has p(g) < q(g) for all q in N. It is a statement of N that p breaks, if N has a list of those.
Otherwise cutting planes find it: Farkas's lemma separates p from the members of N that are known so far, and the
member of N that is worst for that gamble joins them, until the gamble separates p from all.

A point and a gamble are each a row of integers, with one entry for each outcome.

>>> from imprecise.geometry.polytopes import Hull
>>> segment = Hull(matrix([[1, 1, 0], [0, 1, 1]], 3))
>>> payoffs = separating_row([1, 0, 1], segment)
>>> dot(payoffs, [1, 0, 1]) < min(dot(payoffs, [1, 1, 0]), dot(payoffs, [0, 1, 1]))
True
"""

from __future__ import annotations

import itertools
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from imprecise.arithmetic import Rational
from imprecise.core.assessment import simpler_stakes
from imprecise.core.verdict import Verdict
from imprecise.display import Block, Sentence
from imprecise.geometry.linear import Row, coprime, dot, matrix
from imprecise.geometry.polytopes import (
    Polytope,
    point_outside,
)
from imprecise.geometry.programs import Program
from imprecise.spaces import (
    Gamble,
    gamble_from_row,
)
from imprecise.spaces.statements import bets_of, payoff_of
from imprecise.support import lazy, track

if TYPE_CHECKING:
    from imprecise.core.polytope_model import PolytopeModel


class Inclusion(Verdict):
    """The verdict `inner <= outer`. Its witness is worked out only on demand, since most callers need none."""

    def __init__(self, inner: PolytopeModel, outer: PolytopeModel) -> None:
        self._inner, self._outer = inner, outer
        # On a space that is not listed, the statements that the outer model was given by can be tried one by one.
        is_stated = not outer._solver.is_listed and outer._assessment is not None
        if not is_stated or inner._solver.loss():
            self._point = member_outside(inner, outer)
            self._holds = self._point is None
        else:
            error = inner._precision.error
            loose = (outer._loosened(error) if error else outer._twin.loose)._statements()
            assert loose is not None
            payoffs = (payoff_of(bet) for statement in loose for bet in bets_of(statement))
            self.witness = next((payoff for payoff in payoffs if inner.lower(payoff) < 0), None)
            self._holds = self.witness is None

    @lazy
    def witness(self) -> Gamble | None:
        """A gamble with a smaller lower prevision under the inner model than under the outer one, if there is one."""
        if self._point is None or self._outer.is_empty:
            return None
        outer, error = self._outer, self._inner._precision.error
        # With computed floats the gamble separates from the twin, so that its gap is more than rounding.
        polytope = outer._twin.polytope(error) if error or outer._twin.error else outer._polytope
        point, row = self._point, separating_row(self._point, polytope)
        least = min(row)
        # A strict gap survives rounding, and small payoffs are easier to read.
        for payoffs in simpler_stakes([Rational(payoff - least) for payoff in row]):
            if cast(Fraction, polytope.least_value(payoffs)) * sum(point) > dot(payoffs, point):
                break
        return gamble_from_row(outer.space, coprime(payoffs))

    def _report(self) -> list[Block]:
        if self:
            return [Sentence("Yes: every pmf of the inner model belongs to the outer one.")]
        if self._outer.is_empty:
            return [Sentence("No: the outer model has no pmf, and the inner one has.")]
        own, other = self._inner.lower(self.witness), self._outer.lower(self.witness)
        bounds = Sentence(own, " under the inner model, and ", other, " under the outer one.")
        return [Sentence("No: the gamble ", self.witness, " has lower prevision ", bounds)]


def member_outside(inner: PolytopeModel, outer: PolytopeModel) -> Row | None:
    """A member of one model's credal set that the other lacks, by more than rounding."""
    point = point_outside(inner._polytope, outer._polytope)
    if point is None or not outer._twin.contains(point, inner._precision):
        return point
    return point_outside(inner._polytope, outer._twin.polytope(inner._precision.error))


def separating_row(point: Row, polytope: Polytope) -> Row:
    """Payoffs whose expectation is less at a point than at any member of a polytope, which is not empty."""
    if polytope.has_rows:
        return next(row for row in polytope.rows.tolist() if dot(row, point) < 0)
    payoffs: Row = [0] * len(point)
    differences: list[list[int]] = []  # p - q for each member q that is known, each up to scale
    for _ in track(itertools.count(), "Separating"):
        worst = polytope.minimum(payoffs)
        assert worst is not None
        if worst.value * sum(point) > dot(payoffs, point):
            break
        differences.append([p * sum(worst.point) - q * sum(point) for p, q in zip(point, worst.point, strict=True)])
        # No mixture of these members lies below p in every outcome, and the multipliers that prove it are the payoffs.
        payoffs = Program(matrix(differences, len(point)).T).refute([1] * len(differences)) or payoffs
    return payoffs
