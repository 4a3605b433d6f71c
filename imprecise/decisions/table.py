"""Choosing among options, or among the strategies of a tree; and the criteria side by side."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, compress
from typing import Any, overload

from imprecise.arithmetic import NumberLike, read_probability
from imprecise.core import (
    Condition,
    ConditioningRule,
    Model,
    Pmf,
    PolytopeModel,
    condition_for,
    describe_pmf,
    is_possible,
    member_behind,
    read_model,
    require_consistent,
    vacuous_note,
)
from imprecise.decisions.criteria import CRITERIA, PRUNED_BY, Criteria, Criterion
from imprecise.decisions.problem import DecisionProblem, Options, read_options
from imprecise.decisions.strategies import Strategy, strategies
from imprecise.decisions.tree import Tree
from imprecise.display import Block, Reported, Sentence, Table, markup
from imprecise.errors import InputError
from imprecise.inputs import read_choice
from imprecise.spaces import EventLike, Gamble, flags_of
from imprecise.spaces.statements import describe
from imprecise.support import explains_keywords

MOST_OPTIONS = 24  # on screen


def _read_condition(model: Model, given: EventLike | None, rule: ConditioningRule | None) -> Condition:
    if isinstance(read_model(model), PolytopeModel):
        require_consistent(model)  # type: ignore[arg-type]
    return condition_for(model, given, rule)


class DecisionTable(Reported):
    """The decision criteria side by side, with reasons. `table[criterion]` lists the options that it chooses.

    It shows a row for each option: its lower and upper prevision, which criteria keep it, and a rival that dominates it
    or a pmf under which it is best. `choose` defines the criteria.

    Parameters
    ----------
    model : Model
        Your beliefs. E-admissibility needs a model with a polytope of pmfs.
    options : list, dict or DataFrame of gambles; or Decision or Chance
        As in `choose`. The options of a tree are all its strategies.
    pessimism : number, default 1/2
        The weight of the lower prevision in Hurwicz's criterion, from 0 to 1.
    given : event, optional
        What to condition on: a set of outcomes, a label, or a proposition about variables.
    rule : {"natural", "regular"}, optional
        What to do where `given` may have probability zero. Natural extension is the default; see `Model.lower`.

    Raises
    ------
    InputError
        If there are no options, or one is no gamble on the model's space.
    SureLossError
        If the model is inconsistent.
    TooLargeError
        If a tree has more than `limits.strategies` strategies.

    See Also
    --------
    choose : Applies one criterion.

    References
    ----------
    Troffaes (2007).

    Examples
    --------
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
        options: Options | Tree,
        pessimism: NumberLike = "1/2",
        *,
        given: EventLike | None = None,
        rule: ConditioningRule | None = None,
    ) -> None:
        self.space = read_model(model).space
        gambles: dict[Hashable, Gamble]
        if isinstance(options, Tree):
            gambles = {strategy: strategy.gamble for strategy in strategies(options, self.space)}
        else:
            if isinstance(options, Mapping) and any(isinstance(option, Tree) for option in options.values()):
                raise InputError("These options hold further branches; write Decision({...}) around them.")
            gambles = read_options(self.space, options)
        weight, _ = read_probability(pessimism, "The pessimism")
        self._keys = list(gambles)
        self._criteria = Criteria(
            DecisionProblem(model, _read_condition(model, given, rule), list(gambles.values())), weight
        )

    @property
    def dominated_by(self) -> dict[Hashable, Hashable]:
        """For each option that is not maximal, a maximal one that dominates it."""
        pairs = sorted(self._criteria.dominance.dominators.items())
        return {self._keys[option]: self._keys[rival] for option, rival in pairs}

    @property
    def optimal_under(self) -> dict[Hashable, Pmf]:
        """For each E-admissible option, a pmf under which it is best."""
        pmfs = {self._keys[k]: self._criteria.pmf_favouring(k) for k in self._criteria.chosen("e_admissibility")}
        return {key: pmf for key, pmf in pmfs.items() if pmf is not None}

    def __getitem__(self, criterion: Criterion) -> list[Hashable]:
        return [self._keys[option] for option in self._criteria.chosen(read_choice(criterion, CRITERIA, "criterion"))]

    def _reason(self, option: int) -> Sentence:
        criteria = self._criteria
        if option in criteria.dominance.dominators:
            return Sentence("dominated by ", markup.label(self._keys[criteria.dominance.dominators[option]]))
        if not criteria.has_members:
            return Sentence("undominated")
        pmf = criteria.pmf_favouring(option)
        if pmf is None:
            return Sentence("undominated, but best under no pmf")
        model, (given, rule) = criteria.polytope_model, criteria.problem.condition
        if given is None or not is_possible(model, given, rule):
            return Sentence("best under ", describe_pmf(pmf))
        member = describe_pmf(member_behind(model, pmf, given))
        return Sentence("best under ", describe_pmf(pmf), ", the conditional of the member ", member)

    def _condition_note(self) -> list[Block]:
        criteria = self._criteria
        model, (given, rule) = criteria.asked.model, criteria.asked.condition
        if given is None:
            return []
        note = Sentence("Given ", describe(given), f", by {rule} extension.")
        if not isinstance(model, PolytopeModel) or is_possible(model, given, rule):
            return [note]
        _, uppers = criteria.members.outcome_bounds()
        if criteria.problem is criteria.asked:
            is_vacuous = all(upper == 1 for upper in compress(uppers, flags_of(given)))
        else:  # the members are conditional already, and have no mass outside the event
            is_vacuous = set(uppers) <= {0, 1}
        if is_vacuous:
            return [vacuous_note(describe(given), rule)]
        return [Sentence(note, " It can have probability zero, so the model's conditional statements decide.")]

    def _report(self) -> list[Block]:
        criteria, problem = self._criteria, self._criteria.problem
        headings: dict[Criterion, str] = {
            "maximin": "maximin",
            "maximax": "maximax",
            "hurwicz": f"Hurwicz {criteria.pessimism}",
            "admissibility": "admissible",
            "interval_dominance": "interval dom.",
            "maximality": "maximal",
        }
        chosen = {criterion: set(criteria.chosen(criterion)) for criterion in headings}

        def row(option: int) -> list[object]:
            verdicts = [option in options for options in chosen.values()]
            if criteria.has_members:
                verdicts.append(criteria.pmf_favouring(option) is not None)
            marks = ["yes" if is_chosen else "-" for is_chosen in verdicts]
            bounds = problem.lower[option], problem.upper[option]
            return [markup.label(self._keys[option]), *bounds, *marks, self._reason(option)]

        header = ["option", "lower", "upper", *headings.values(), *["E-admissible"] * criteria.has_members, "reason"]

        def winners_first() -> list[int]:
            """The options that the most selective criteria choose, each in turn, by decreasing lower prevision."""
            ranked = [sorted(options, key=lambda k: -problem.lower[k]) for options in chosen.values()]
            ranked.sort(key=len)
            return [*(options[0] for options in ranked), *chain.from_iterable(ranked)]

        return [*self._condition_note(), Table(header, len(self._keys), row, MOST_OPTIONS, winners_first)]


@overload
def choose(
    model: Model,
    options: Tree,
    criterion: Criterion,
    pessimism: NumberLike | None = None,
    *,
    given: EventLike | None = None,
    rule: ConditioningRule | None = None,
) -> list[Strategy]: ...


@overload
def choose(
    model: Model,
    options: Options,
    criterion: Criterion,
    pessimism: NumberLike | None = None,
    *,
    given: EventLike | None = None,
    rule: ConditioningRule | None = None,
) -> list[Hashable]: ...


@explains_keywords
def choose(
    model: Model,
    options: Options | Tree,
    criterion: Criterion,
    pessimism: NumberLike | None = None,
    *,
    given: EventLike | None = None,
    rule: ConditioningRule | None = None,
) -> list[Any]:
    """The optimal options, or the optimal strategies of a decision tree. Higher payoffs are better.

    With L and U for the lower and upper prevision, each criterion keeps an option f as follows.

    - `"maximin"`: L(f) is the greatest.
    - `"maximax"`: U(f) is the greatest.
    - `"hurwicz"`: `pessimism * L(f) + (1 - pessimism) * U(f)` is the greatest.
    - `"interval_dominance"`: no option g has L(g) > U(f).
    - `"maximality"`: no option g has L(g - f) > 0, that is, beats f under every pmf.
    - `"e_admissibility"`: f is best under some pmf of the model, which need not be a vertex.
    - `"admissibility"`: no option pays at least as much in every outcome, and more in some.

    Parameters
    ----------
    model : Model
        Your beliefs. E-admissibility needs a model with a polytope of pmfs.
    options : list, dict or DataFrame of gambles; or Decision or Chance
        A DataFrame has a row for each option. A tree's strategies are judged as they look from its root, each by the
        gamble that it leads to.
    criterion : str
        One of the seven above.
    pessimism : number, optional
        The weight of the lower prevision, from 0 to 1. `"hurwicz"` needs it, and the others refuse it.
    given : event, optional
        An event that is known to have occurred.
    rule : {"natural", "regular"}, optional
        How to condition on it, as in `Model.lower`.

    Returns
    -------
    list
        In order and with all ties: the options' indices, their keys for a dict or a DataFrame, or `Strategy` objects.

    Raises
    ------
    InputError
        If there are no options, one is no gamble on the model's space, or the events of a `Chance` overlap or leave an
        outcome out.
    SureLossError
        If the model is inconsistent.
    TooLargeError
        If a tree leaves more than `limits.strategies` to compare.

    See Also
    --------
    DecisionTable : All the criteria at once, with reasons.

    References
    ----------
    Troffaes (2007).

    Examples
    --------
    >>> M = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.3, 0.7)])
    >>> [choose(M, [[4, 0], [0, 4], [1.5, 1.5]], criterion) for criterion in ("maximin", "e_admissibility")]
    [[2], [0, 1]]
    """
    needs_pessimism = read_choice(criterion, CRITERIA, "criterion") == "hurwicz"
    if needs_pessimism != (pessimism is not None):
        raise InputError("pessimism=, between 0 and 1, goes with the 'hurwicz' criterion and with no other.")
    if isinstance(options, Tree) and criterion in PRUNED_BY:
        condition = _read_condition(model, given, rule)

        def keep(gambles: Sequence[Gamble]) -> list[int]:
            return Criteria(DecisionProblem(model, condition, gambles)).chosen(PRUNED_BY[criterion])

        options = {strategy: strategy.gamble for strategy in strategies(options, model.space, keep)}
    return DecisionTable(model, options, pessimism or 0, given=given, rule=rule)[criterion]
