"""Proposals for importance sampling, and which members they fail to cover."""

import math
from collections.abc import Sequence

import numpy as np

from imprecise.montecarlo.distributions import Distribution, Finite
from imprecise.montecarlo.members import IndexedFamily
from imprecise.montecarlo.protocols import Array, Vector

PROPOSAL_PARTS = 8  # few parts keep each finely stratified
LISTED_PARTS = 256
ADDED_PARTS = 96


def first_parts(family: IndexedFamily) -> list[Distribution]:
    """Members spread over the family, the extreme ones first."""
    parameters = family.parameters
    if family.model is not None:
        return [Finite(np.array(family.model.vertices, dtype=float).mean(axis=0))]
    count = LISTED_PARTS if parameters.is_listed else max(PROPOSAL_PARTS, 2 ** min(len(parameters.ranges), 6))
    return [family.member(vector) for vector in parameters.design[:count]]


def added_parts(family: IndexedFamily, failed: Sequence[Vector], with_design: bool) -> list[Distribution]:
    """Members where a proposal failed, and perhaps all over the family, thinned evenly if they are many."""
    wanted = [*family.parameters.design[:ADDED_PARTS], *failed] if with_design else failed
    distinct = list(dict.fromkeys(wanted))
    return [family.member(vector) for vector in distinct[:: math.ceil(len(distinct) / ADDED_PARTS)]]


def uncovered(family: IndexedFamily, parts: Sequence[Distribution]) -> list[Vector]:
    """The design points whose members visibly reach where no part does."""
    supports = np.array([part.support for part in parts])

    def is_covered(member: Distribution) -> bool:
        return member.has_the_kind_of(parts[0]) and _covers(supports, member)

    return [vector for vector in family.parameters.design if not is_covered(family.member(vector))]


def _covers(supports: Array, member: Distribution) -> bool:
    ends = member.support
    if ends.shape != supports.shape[1:]:
        return False
    if len(ends) != 1:
        holds = (supports[..., 0] <= ends[:, 0]) & (supports[..., 1] >= ends[:, 1])
        return bool(holds.all(axis=1).any())
    # On a line, several parts can cover a member together.
    step, reached = float(member.discrete[0]), ends[0, 0]
    for low, high in sorted(supports[:, 0].tolist()):
        if low <= reached:
            reached = max(reached, high + step)
    return bool(reached >= ends[0, 1] + step)
