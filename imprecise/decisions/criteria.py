"""The criteria, applied to one problem. Dominance is strict, and ties are all returned."""

from fractions import Fraction
from typing import Literal, get_args

import numpy as np

from imprecise.arithmetic import precision_of
from imprecise.core import Pmf, PolytopeModel, members_given, members_of, pmf_from_point, read_polytope_model
from imprecise.decisions import scores
from imprecise.decisions.e_admissibility import admissible_together, member_favouring
from imprecise.decisions.maximality import Dominance, dominance_from_bounds, dominance_from_members, maximal_among_few
from imprecise.decisions.pointwise import admissible
from imprecise.decisions.problem import DecisionProblem
from imprecise.geometry.polytopes import Polytope
from imprecise.support import Cached, lazy, track

Criterion = Literal[
    "maximin", "maximax", "hurwicz", "interval_dominance", "maximality", "e_admissibility", "admissibility"
]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)

# What may prune the subtrees of a tree. An option that a rival beats under every pmf has the lower score too, but it
# can still be chosen by interval dominance.
PRUNED_BY: dict[Criterion, Criterion] = {
    "maximin": "maximality",
    "maximax": "maximality",
    "hurwicz": "maximality",
    "maximality": "maximality",
    "e_admissibility": "e_admissibility",
    "admissibility": "admissibility",
}

UNSORTED_RIVALS = 400  # up to here, that program is quicker than first dropping those that are not maximal


class Criteria(Cached):
    """What each criterion makes of the problem that was `asked`. An option is known by its position."""

    def __init__(self, asked: DecisionProblem, pessimism: Fraction = Fraction(0)) -> None:
        self.asked, self.pessimism = asked, pessimism
        self.problem = asked.on_its_variables()
        self.has_members = isinstance(asked.model, PolytopeModel)

    @property
    def polytope_model(self) -> PolytopeModel:
        return read_polytope_model(self.problem.model, "E-admissibility looks for a pmf. The model")

    @lazy
    def members(self) -> Polytope:
        return members_given(self.polytope_model, self.problem.condition)

    @lazy
    def dominance(self) -> Dominance:
        if self.has_members:
            return dominance_from_members(self.problem, self.members)
        return dominance_from_bounds(self.problem)

    @lazy
    def _favouring_pmfs(self) -> dict[int, Pmf | None]:
        """The answers of `pmf_favouring` so far. A display asks only about the rows that it shows."""
        return {}

    def pmf_favouring(self, option: int) -> Pmf | None:
        if option not in self._favouring_pmfs:
            model = self.polytope_model
            point = member_favouring(option, self.problem, self.members, self.dominance)
            pmf = None if point is None else pmf_from_point(model.space, point, precision_of(model))
            self._favouring_pmfs[option] = pmf
        return self._favouring_pmfs[option]

    @lazy
    def maximal(self) -> list[int]:
        few = maximal_among_few(self.problem, self.members) if self.has_members else None
        return few or self.dominance.maximal.tolist()

    @lazy
    def _e_admissible(self) -> list[int]:
        members_of(self.polytope_model)  # a model with bounds alone is refused before any work
        count = len(self.problem)
        rivals = np.arange(count) if count <= UNSORTED_RIVALS else self.dominance.maximal
        if together := admissible_together(self.problem, self.members, rivals):
            return together
        return [option for option in track(self.maximal, "E-admissibility") if self.pmf_favouring(option) is not None]

    def chosen(self, criterion: Criterion) -> list[int]:
        match criterion:
            case "maximin":
                return scores.maximin(self.problem)
            case "maximax":
                return scores.maximax(self.problem)
            case "hurwicz":
                return scores.hurwicz(self.problem, self.pessimism)
            case "interval_dominance":
                return scores.interval_dominance(self.problem)
            case "maximality":
                return self.maximal
            case "e_admissibility":
                return self._e_admissible
            case "admissibility":
                return admissible(self.asked)
