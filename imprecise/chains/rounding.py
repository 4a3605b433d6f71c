"""The transitions of a chain that are possible only by the rounding of the computed bounds in its rows."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import precision_of
from imprecise.chains.transition import Transition
from imprecise.core import ConditioningRule, PolytopeModel, polytope_of, small_beside, twin_of
from imprecise.errors import InputError
from imprecise.geometry.linear import Matrix
from imprecise.geometry.polytopes import IntervalCore, Polytope, intersection
from imprecise.spaces import Event, event_from_flags, flags_of


class DoubtfulTransition(NamedTuple):
    """A move from a `state` into an `event`, whose lower or upper probability (by `rule`) may truly be zero."""

    state: int
    row: PolytopeModel
    event: Event
    rule: ConditioningRule

    def refusal(self) -> InputError:
        subject = f"The transition from {self.row.space.outcomes[self.state]!r} to {self.event}"
        return twin_of(self.row).refusal(self.event, self.rule, subject)


def doubtful_successors(rows: Sequence[PolytopeModel]) -> Iterator[DoubtfulTransition]:
    """The single states that can come next by rounding alone."""
    for state, row in enumerate(rows):
        for event in twin_of(row).doubtful_outcomes:
            yield DoubtfulTransition(state, row, event, "regular")


def doubtful_exits(rows: Sequence[PolytopeModel], exits: Iterable[tuple[int, Matrix]]) -> Iterator[DoubtfulTransition]:
    """The exits that are forced by rounding alone. An exit is a state, with flags for a set that it cannot avoid."""
    for state, flags in exits:
        event = event_from_flags(rows[state].space, flags)
        if twin_of(rows[state]).is_possible_by_rounding_alone(event, "natural"):
            yield DoubtfulTransition(state, rows[state], event, "natural")


def transition_without(doubts: Sequence[DoubtfulTransition], rows: Sequence[PolytopeModel]) -> Transition:
    """The transition operator in which the doubtful successors are impossible, and doubtful exits may be avoided."""
    polytopes: list[Polytope] = list(map(polytope_of, rows))
    for state in {doubt.state for doubt in doubts}:
        kept = polytopes[state].support.copy()
        for doubt in doubts:
            if doubt.state == state and doubt.rule == "regular":
                kept &= ~np.array(flags_of(doubt.event), dtype=bool)
        face = IntervalCore.vacuous(kept.astype(int).tolist())
        polytopes[state] = intersection(polytope_of(twin_of(rows[state]).loose), face)
    return Transition(polytopes)


def has_jumped(first: Fraction | float, second: Fraction | float, rows: Sequence[PolytopeModel]) -> bool:
    """Whether two answers, which may be infinite, differ by far more than the rounding of the rows."""
    if first == second or np.inf in (first, second):
        return first != second
    least, greatest = sorted([Fraction(first), Fraction(second)])
    return greatest - least > small_beside(precision_of(*rows).error) * max(greatest, Fraction(1))
