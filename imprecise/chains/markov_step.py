"""The pmfs of the next state of an imprecise Markov chain.

The identity is the backward recursion of De Cooman, Hermans and Quaeghebeur (2009): the least expectation of f at the
next step is the least expectation now of T f, where (T f)(x) is the least expectation of f under the row of state x.
Costs and points have one entry for each state.

A machine that is up stays so with a probability from 8/10 to 9/10, and one that is down recovers with 1/2. If it starts
up, the least probability that it is up after two steps is 8/10 * 8/10 + 2/10 * 1/2:

>>> from imprecise.geometry.polytopes import IntervalCore
>>> transition = Transition([IntervalCore([8, 1], [1, 1], 1), IntervalCore([1, 1], [0, 0], 0)])
>>> up = IntervalCore.vacuous([1, 0])
>>> MarkovStep(MarkovStep(up, transition), transition).least_value([1, 0])
Fraction(37, 50)
"""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from imprecise.chains.filtering import Layer, guessed_member
from imprecise.chains.transition import Transition
from imprecise.geometry.linear import Flags, Matrix, Row, Transfer
from imprecise.geometry.polytopes import (
    UNKNOWN,
    BlockMixture,
    Derived,
    Image,
    Member,
    Mixture,
    Polytope,
    Query,
    Solution,
)
from imprecise.support import Task, thresholds, track


class MarkovStep(Mixture):
    """The mixture of a chain's rows by the pmfs of the present state. One pass of the operator serves all the rows."""

    dominant = None

    def __init__(self, present: Polytope, transition: Transition) -> None:
        # As `Mixture` would set them, but with no pass over the rows at each step.
        self.transition, self.size, self.parts = transition, transition.size, (present, *transition.polytopes)
        self.depth = 1 + max(present.depth, transition.depth)
        self.search_is_exact = present.search_is_exact
        self.is_beyond_listing = isinstance(present, Derived) and present.is_beyond_listing
        self.work = 1 + present.work + transition.work
        self.vertex_bound = min(present.vertex_bound * transition.choices, UNKNOWN) if self._is_shallow else UNKNOWN

    @property
    def _is_shallow(self) -> bool:
        return self.depth <= thresholds.SHALLOW

    @property
    def _lists_by_oracle(self) -> bool:
        return self.size <= thresholds.ORACLE_OUTCOMES and self.vertex_bound > thresholds.FEW_VERTICES

    def search(self, cost: Row, query: Query) -> Task[Member | None]:
        if query.keeps_origins:
            return (yield from super().search(cost, query))
        policy = self.transition.policy(cost)
        present: Member | None = yield query.search(self.shares, self.transition.matrix(policy).pull(cost))
        return present and Member(self.transition.matrix(policy).push(present.point))

    def solve(self, cost: Row, weight: Row | None, query: Query) -> Task[Solution | None]:
        is_plain = weight is None and self.search_is_exact
        if is_plain or query.keeps_origins or self._is_shallow:
            return (yield from super().solve(cost, weight, query))
        layers: list[Layer] = []
        start: Polytope = self
        while isinstance(start, MarkovStep | Image):
            layers.append(start.transition if isinstance(start, MarkovStep) else start.transfer)
            start = start.parts[0]
        weight = weight or [1] * self.size
        guess = None if start.depth > thresholds.SHALLOW else guessed_member(start, layers[::-1], cost, weight)
        return (yield query.iterate(self, cost, weight, guess))

    def least_value(self, cost: Row) -> Fraction | None:
        """The least expectation, by the backward recursion alone: with no member to find, there is no forward pass."""
        if not self.search_is_exact:
            return super().least_value(cost)
        steps: list[Transition] = []
        start: Polytope = self
        while isinstance(start, MarkovStep):
            steps.append(start.transition)
            start = start.shares
        scale = 1
        for transition in track(steps, "Steps"):
            cost, denominator = transition.apply(cost)
            scale *= denominator
        value = start.least_value(cost)
        return value and value / scale

    def minima(self, costs: Matrix) -> list[Fraction]:
        return [self.least_value(cost) or Fraction(0) for cost in track(costs.tolist(), "Bounds")]

    def combine_supports(self, allowed: Flags, query: Query) -> Task[Flags]:
        rows = self.transition.rows
        successors = self.transition.successors if allowed.all() else [row.successors(allowed) for row in rows]
        used: Flags = yield query.support(self.shares, np.array(list(map(len, successors)), dtype=bool))
        support = np.zeros(self.size, dtype=bool)
        for state in np.flatnonzero(used).tolist():
            support[successors[state]] = True
        return support


def evolved(start: Polytope, transition: Transition, steps: int, likelihoods: Mapping[int, Row]) -> Polytope:
    """The pmfs of the state after some steps, given a likelihood after each step that has one, counted from 1."""
    made: list[MarkovStep | Image] = []
    for step in track(range(1, steps + 1), "Steps"):
        made.append(MarkovStep(made[-1] if made else start, transition))
        if step in likelihoods:
            made.append(Image(made[-1], Transfer.scaling(likelihoods[step])))
    for inner in made[:-1]:
        inner.may_be_shared = False
    return made[-1] if made else start


def as_markov_step(joint: BlockMixture, transfer: Transfer) -> MarkovStep | None:
    """The image of a marginal extension as a step of a chain, if the map just forgets its first variable."""
    size = transfer.target_size
    is_square = len(joint.components) == size and joint.size == size**2
    if not is_square or any(row.parts for row in joint.components):
        return None
    forgets_first = transfer.entries() == [(place, place % size, 1) for place in range(size**2)]
    return MarkovStep(joint.shares, Transition(joint.components)) if forgets_first else None
