"""Choosing among options under an imprecise model. Dominance is strict, and ties are all returned."""

from collections.abc import Hashable
from itertools import compress
from typing import Literal, get_args

from imprecise.arithmetic import NumberLike, precision_of, read_probability
from imprecise.core import (
    ConditioningRule,
    Model,
    Pmf,
    PolytopeModel,
    condition_for,
    describe_pmf,
    is_possible,
    member_behind,
    members_given,
    members_of,
    pmf_from_point,
    read_model,
    read_polytope_model,
    require_consistent,
    vacuous_note,
)
from imprecise.decisions import scores
from imprecise.decisions.admissibility import member_favouring
from imprecise.decisions.maximality import Dominance, dominance_from_bounds, dominance_from_members
from imprecise.decisions.problem import Options, Problem, read_options
from imprecise.display import Block, Reported, Sentence, Table, markup
from imprecise.errors import InputError
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import EventLike, describe, flags_of, read_choice
from imprecise.support import Cached, explains_keywords, lazy, track

Criterion = Literal["maximin", "maximax", "hurwicz", "interval_dominance", "maximality", "e_admissibility"]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)


class DecisionTable(Cached, Reported):
    """The criteria side by side, with reasons. `table[criterion]` lists the options that it chooses.

    >>> M = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.3, 0.7)])
    >>> table = DecisionTable(M, {"heads": [4, 0], "tails": [0, 4], "safe": [1.5, 1.5], "poor": [1, 1]})
    >>> table["maximality"], table["e_admissibility"], table.dominated_by["poor"] in table["maximality"]
    (['heads', 'tails', 'safe'], ['heads', 'tails'], True)
    >>> table.optimal_under["heads"]
    (7/10, 3/10)
    """

    @explains_keywords
    def __init__(
        self,
        model: Model,
        options: Options,
        pessimism: NumberLike = "1/2",
        *,
        given: EventLike | None = None,
        rule: ConditioningRule | None = None,
    ) -> None:
        self.space = read_model(model).space
        gambles = read_options(self.space, options)
        self._pessimism, _ = read_probability(pessimism, "The pessimism")
        self._has_members = isinstance(model, PolytopeModel)
        if self._has_members:
            require_consistent(read_polytope_model(model))
        self._keys = list(gambles)
        self._asked = Problem(model, condition_for(model, given, rule), list(gambles.values()))
        self._problem = self._asked.on_its_variables()

    @property
    def _polytope_model(self) -> PolytopeModel:
        return read_polytope_model(self._problem.model, "E-admissibility looks for a pmf. The model")

    @lazy
    def _members(self) -> Polytope:
        return members_given(self._polytope_model, self._problem.condition)

    @lazy
    def _dominance(self) -> Dominance:
        if self._has_members:
            return dominance_from_members(self._problem, self._members)
        return dominance_from_bounds(self._problem)

    @lazy
    def _favouring_pmfs(self) -> dict[int, Pmf | None]:
        """The answers of `_pmf_favouring` so far. A display asks only about the rows that it shows."""
        return {}

    def _pmf_favouring(self, option: int) -> Pmf | None:
        if option not in self._favouring_pmfs:
            model = self._polytope_model
            point = member_favouring(option, self._problem, self._members, self._dominance)
            pmf = None if point is None else pmf_from_point(model.space, point, precision_of(model))
            self._favouring_pmfs[option] = pmf
        return self._favouring_pmfs[option]

    @property
    def dominated_by(self) -> dict[Hashable, Hashable]:
        """For each option that is not maximal, a maximal one that dominates it."""
        return {self._keys[option]: self._keys[rival] for option, rival in sorted(self._dominance.dominators.items())}

    @property
    def optimal_under(self) -> dict[Hashable, Pmf]:
        """For each E-admissible option, a pmf under which it is best."""
        pmfs = {self._keys[option]: self._pmf_favouring(option) for option in self._chosen("e_admissibility")}
        return {key: pmf for key, pmf in pmfs.items() if pmf is not None}

    def __getitem__(self, criterion: Criterion) -> list[Hashable]:
        return [self._keys[option] for option in self._chosen(read_choice(criterion, CRITERIA, "criterion"))]

    def _chosen(self, criterion: Criterion) -> list[int]:
        match criterion:
            case "maximin":
                return scores.maximin(self._problem)
            case "maximax":
                return scores.maximax(self._problem)
            case "hurwicz":
                return scores.hurwicz(self._problem, self._pessimism)
            case "interval_dominance":
                return scores.interval_dominance(self._problem)
            case "maximality":
                return self._dominance.maximal.tolist()
            case "e_admissibility":
                members_of(self._polytope_model)  # a model with bounds alone is refused before any work
                maximal = track(self._chosen("maximality"), "E-admissibility")
                return [option for option in maximal if self._pmf_favouring(option) is not None]

    def _reason(self, option: int) -> Sentence:
        if option in self._dominance.dominators:
            return Sentence(f"dominated by {markup.label(self._keys[self._dominance.dominators[option]])}")
        if not self._has_members:
            return Sentence("undominated")
        pmf = self._pmf_favouring(option)
        if pmf is None:
            return Sentence("undominated, but best under no pmf")
        model, (given, rule) = self._polytope_model, self._problem.condition
        if given is None or not is_possible(model, given, rule):
            return Sentence("best under ", describe_pmf(pmf))
        member = describe_pmf(member_behind(model, pmf, given))
        return Sentence("best under ", describe_pmf(pmf), ", the conditional of the member ", member)

    def _condition_note(self) -> list[Block]:
        model, (given, rule) = self._asked.model, self._asked.condition
        if given is None:
            return []
        note = Sentence("Given ", describe(given), f", by {rule} extension.")
        if not isinstance(model, PolytopeModel) or is_possible(model, given, rule):
            return [note]
        _, uppers = self._members.outcome_bounds()
        if self._problem is self._asked:
            is_vacuous = all(upper == 1 for upper in compress(uppers, flags_of(given)))
        else:  # the members are conditional already, and have no mass outside the event
            is_vacuous = set(uppers) <= {0, 1}
        if is_vacuous:
            return [vacuous_note(describe(given), rule)]
        return [Sentence(note, " It can have probability zero, so the model's conditional statements decide.")]

    def _report(self) -> list[Block]:
        chosen = [set(self._chosen(criterion)) for criterion in CRITERIA if criterion != "e_admissibility"]
        criteria = ["maximin", "maximax", f"Hurwicz {self._pessimism}", "interval dom.", "maximal"]
        if self._has_members:
            criteria.append("E-admissible")

        def row(option: int) -> list[object]:
            verdicts = [option in options for options in chosen]
            if self._has_members:
                verdicts.append(self._pmf_favouring(option) is not None)
            marks = ["yes" if is_chosen else "-" for is_chosen in verdicts]
            bounds = self._problem.lower[option], self._problem.upper[option]
            return [markup.label(self._keys[option]), *bounds, *marks, self._reason(option)]

        table = Table(["option", "lower", "upper", *criteria, "reason"], len(self._keys), row, most_rows=40)
        return [*self._condition_note(), table]


@explains_keywords
def choose(
    model: Model,
    options: Options,
    criterion: Criterion,
    pessimism: NumberLike | None = None,
    *,
    given: EventLike | None = None,
    rule: ConditioningRule | None = None,
) -> list[Hashable]:
    """The optimal options, in order: their indices, or their keys for a dict or a DataFrame. Higher payoffs are better.

    `"maximin"` and `"maximax"` take the best lower or upper prevision, and `"hurwicz"` the best mixture
    of the two, with weight `pessimism` on the lower. `"interval_dominance"` drops an option whose upper
    prevision is below another's lower; `"maximality"` one that another beats under every pmf; and
    `"e_admissibility"` one that is best under none. That last one needs a model with a polytope of pmfs.

    The criteria are compared in Troffaes (2007), "Decision making under uncertainty using imprecise probabilities".

    >>> M = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.3, 0.7)])
    >>> [choose(M, [[4, 0], [0, 4], [1.5, 1.5]], criterion) for criterion in ("maximin", "e_admissibility")]
    [[2], [0, 1]]
    """
    needs_pessimism = read_choice(criterion, CRITERIA, "criterion") == "hurwicz"
    if needs_pessimism != (pessimism is not None):
        raise InputError("pessimism=, between 0 and 1, goes with the 'hurwicz' criterion and with no other.")
    return DecisionTable(model, options, pessimism or 0, given=given, rule=rule)[criterion]
