"""The core of a belief function: the pmfs that share out each focal set's mass among its outcomes.

The lower expectation of f is the sum, over the focal sets F, of m(F) times the minimum of f on F (Shafer, 1976).

With masses 1 on {0} and 2 on {1, 2}:

>>> BeliefCore(np.array([[True, False, False], [False, True, True]]), [1, 2]).extreme([0, 5, 3])
[1, 0, 2]
"""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

import numpy as np

from imprecise.geometry.enumeration import pack
from imprecise.geometry.linear import Flags, Indices, Matrix, Row, product, scatter
from imprecise.geometry.polytopes.allocation import overfull_event
from imprecise.geometry.polytopes.greedy import Core, summable
from imprecise.geometry.polytopes.mobius import masses_by_size
from imprecise.geometry.programs import Coordinates, LiftedProgram
from imprecise.geometry.set_functions import subsets
from imprecise.support import check_enumeration, check_subsets, lazy

FLOW_COLUMNS = 2000  # outcomes of all focal sets together; past it, cutting planes keep a lifted program smaller
UNSPLIT_OUTCOMES = 8  # on so few, trying a belief function's orders is cheaper than finding its independent groups


class BeliefCore(Core):
    """The core whose U(A) is the mass of the focal sets that meet A. `members` is flags, (focal sets, outcomes)."""

    def __init__(self, members: Matrix, masses: Row) -> None:
        self.members, self.size = members, members.shape[1]
        self.masses = summable(masses, self.size * max(masses))

    @property
    def dimension(self) -> int:
        """Mass moves freely within each group of outcomes that overlapping focal sets join."""
        groups: list[int] = []  # as bit masks, which join over ten times faster than components in networkx
        for mask in subsets.masks_of(self.members):
            joined, apart = mask, []
            for group in groups:
                if group & mask:
                    joined |= group
                else:
                    apart.append(group)
            groups = [*apart, joined]
        return sum(group.bit_count() - 1 for group in groups)

    def widened(self, error: Fraction) -> "BeliefCore":
        frame = np.ones((1, self.size), dtype=bool)
        return BeliefCore(np.vstack([self.members, frame]), discounted(self.masses, error))

    def greedy(self, order: Indices) -> Matrix:
        """Each focal set gives all its mass to the first of its outcomes in the order."""
        first_ranks = self.members[:, order].argmax(axis=1)
        return scatter(order[first_ranks], self.masses, self.size)

    @lazy
    def _flags(self) -> Matrix:
        return self.members.astype(np.float32)  # for counting, which is exact

    def marginal_contributions(self, sets: Flags) -> Matrix:
        _, first, group = np.unique(pack(sets), axis=0, return_index=True, return_inverse=True)
        sets = sets[first]  # many orders share a set, so each is worked out once
        members = self.members.astype(np.int64)
        check_enumeration(len(sets) * len(members) // (16 * self.size), self.size)
        # An outcome contributes the mass of its focal sets that meet S in no other outcome.
        overlaps = sets @ self._flags.T
        if_inside = product((overlaps == 1) * self.masses, members)
        if_outside = product((overlaps == 0) * self.masses, members)
        return np.where(sets, if_inside, if_outside).astype(self.masses.dtype)[group.ravel()]

    def competing_outcomes(self, top: Flags, free: Flags) -> Flags:
        """The first free outcome, and all that focal sets with mass still to give connect to it."""
        if self.size <= UNSPLIT_OUTCOMES:
            return free
        unspent = top @ self._flags.T == 0
        reached = free & (np.cumsum(free, axis=1) == 1)
        while True:
            touched = (reached @ self._flags.T > 0) & unspent
            wider = reached | (free & (touched @ self._flags > 0))
            if np.array_equal(wider, reached):
                return np.asarray(reached)
            reached = wider

    def lower_table(self) -> tuple[Matrix, int]:
        check_subsets(self.size)
        masks = self.members @ (1 << np.arange(self.size))
        belief = subsets.zeta(subsets.dense(masks, self.masses.tolist(), self.size))
        return belief, int(self.masses.sum())

    def _add_extended_form(self, program: LiftedProgram, x: Coordinates) -> bool:
        """Each focal set sends its mass to its own outcomes, and no outcome gets more than it has."""
        focal_sets, outcomes = np.nonzero(self.members)
        if len(outcomes) > FLOW_COLUMNS:
            return False
        flows = np.ravel(program.fresh(len(outcomes)))
        whole, total = [column for entry in x for column in entry], int(self.masses.sum())
        for k, mass in enumerate(self.masses.tolist()):
            program.add_row((total, flows[focal_sets == k].tolist()), (-mass, whole))
        for j, entry in enumerate(x):
            program.add_row((1, entry), (-1, flows[outcomes == j].tolist()))
        return True

    def signature(self) -> Hashable:
        pairs = zip(subsets.masks_of(self.members), self.masses.tolist(), strict=True)
        return frozenset(Counter(pairs).items())  # in any order, and a focal set may be listed twice

    def violated_events(self, point: Row) -> Flags:
        """The point is a member just if the masses can be shared out within their focal sets to give it."""
        total, scale = int(self.masses.sum()), sum(point)
        focal_sets = [np.flatnonzero(row).tolist() for row in self.members]
        masses = [mass * scale for mass in self.masses.tolist()]
        event = overfull_event(focal_sets, masses, [x * total for x in point])
        if event is None:
            return np.zeros((0, self.size), dtype=bool)
        return np.isin(np.arange(self.size), event)[None]


def discounted(masses: Matrix, share: Fraction) -> list[int]:
    """The masses, and after them that share of their total, to go on the whole frame."""
    return [*(mass * share.denominator for mass in masses.tolist()), int(masses.sum()) * share.numerator]


@masses_by_size.register
def _masses_by_size(core: BeliefCore) -> tuple[Row, int]:
    return scatter(core.members.sum(axis=1), core.masses, core.size + 1).tolist(), int(core.masses.sum())
