"""Choosing among options under an imprecise model. Dominance is strict, and ties are all returned."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from imprecise.arithmetic import Rational, precision_of, read_probability, read_row
from imprecise.core import (
    ConditioningRule,
    Pmf,
    Space,
    condition_for,
    is_possible,
    member_behind,
    members_given,
    members_of,
    pmf_from_point,
    read_polytope_model,
    rounding_of,
    vacuous_note,
)
from imprecise.display import Block, Reported, Sentence, Table, markup
from imprecise.errors import InputError
from imprecise.geometry.linear import Matrix, Row, integers, product
from imprecise.spaces import Gamble, describe, flags_of, named, read_choice, read_gamble, read_table, row_labels, stack
from imprecise.support import Cached, explains_keywords, lazy, track

CRITERIA = ("maximin", "maximax", "hurwicz", "interval_dominance", "maximality", "e_admissibility")


def read_options(space: Space, options: Any) -> dict[Hashable, Gamble]:
    """Gambles by their key in a dict, their label in a DataFrame, or their index in a list."""
    if isinstance(options, Mapping):
        keys, rows = list(options), list(options.values())
    else:
        rows = read_table(options, "options", ordered=True)
        keys = row_labels(options, len(rows))
    if not keys or len(set(keys)) < len(keys):
        raise InputError(
            "Two options have the same name; rename one." if keys else "There are no options to choose from."
        )
    return {key: named(f"Option {key!r}", read_gamble, space, row, True) for key, row in zip(keys, rows, strict=True)}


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
        model: Any,
        options: Any,
        pessimism: Any = "1/2",
        *,
        given: Any = None,
        rule: ConditioningRule | None = None,
    ) -> None:
        self._model, self.space = read_polytope_model(model), model.space
        gambles = read_options(self.space, options)
        self._pessimism, _ = read_probability(pessimism, "The pessimism")
        members_of(model)
        self._given, self._rule = condition = condition_for(model, given, rule)
        self._set: Any = members_given(model, condition)
        self._keys, self._gambles = list(gambles), list(gambles.values())
        self._payoffs, self._scale = stack(self.space, self._gambles)
        self._payoff_error = max({precision_of(gamble) for gamble in self._gambles}).error

    def _advantages(self, rivals: list[int], option: int) -> Matrix:
        """What each rival pays more than the option, up to scale, less what rounding can account for."""
        theirs, own = self._payoffs[rivals], self._payoffs[option]
        model_error = precision_of(self._model).error
        if not (model_error or self._payoff_error):
            return theirs - own
        theirs, own = theirs.astype(object), own.astype(object)
        (on_gap, on_payoffs), scale = read_row([model_error, self._payoff_error])
        return integers(scale * (theirs - own) - on_gap * abs(theirs - own) - on_payoffs * (abs(theirs) + abs(own)))

    def _reaching(self, scores: list[Rational], rival_scores: list[Rational]) -> list[Hashable]:
        """The options whose score is, but for rounding, at least every rival score."""
        if self._payoff_error or precision_of(self._model).is_computed:
            rounding = partial(rounding_of, self._model)
            scores = [score + rounding(f, score) for f, score in zip(self._gambles, scores, strict=True)]
            rival_scores = [score - rounding(f, score) for f, score in zip(self._gambles, rival_scores, strict=True)]
        best = max(rival_scores)
        return [key for key, score in zip(self._keys, scores, strict=True) if score >= best]

    @lazy
    def _lower(self) -> list[Rational]:
        return [Rational(value / self._scale) for value in self._set.minima(self._payoffs)]

    @lazy
    def _upper(self) -> list[Rational]:
        return [Rational(-value / self._scale) for value in self._set.minima(-self._payoffs)]

    @lazy
    def _search(self) -> tuple[dict[int, int], dict[int, Row]]:
        """Who dominates whom, and members met on the way under which an option is best."""
        payoffs, dominators, best_under = self._payoffs, {}, {}
        # Each member met rules out at once every dominance that fails under it.
        possible = np.ones((len(payoffs), len(payoffs)), dtype=bool)

        def meet(point: Row) -> Matrix:
            ranks = np.unique(product(payoffs, integers(point)), return_inverse=True)[1]
            np.logical_and(possible, ranks[:, None] < ranks, out=possible)
            best_under.update(dict.fromkeys(np.flatnonzero(ranks == ranks.max()).tolist(), point))
            return ranks

        maximal: list[int] = []
        # In this order an option comes after all that dominate it, so the maximal ones so far suffice.
        for option in track(np.argsort(-meet(self._set.minimum([0] * len(self.space)).point)).tolist(), "Maximality"):
            for rival in maximal:
                if possible[option, rival]:
                    worst = self._set.minimum(self._advantages([rival], option)[0].tolist())
                    if worst.value > 0:
                        dominators[option] = rival
                        break
                    meet(worst.point)
            else:
                maximal.append(option)
        return dominators, best_under

    @property
    def dominated_by(self) -> dict[Hashable, Hashable]:
        """For each option that is not maximal, a maximal one that dominates it."""
        return {self._keys[option]: self._keys[rival] for option, rival in sorted(self._search[0].items())}

    @property
    def optimal_under(self) -> dict[Hashable, Pmf]:
        """For each E-admissible option, a pmf under which it is best."""
        return {self._keys[option]: pmf for option, pmf in self._admissible.items()}

    @lazy
    def _admissible(self) -> dict[int, Pmf]:
        dominators, points = self._search[0], dict(self._search[1])
        maximal = [option for option in range(len(self._keys)) if option not in dominators]
        nothing, everything = [0] * len(self.space), [1] * len(self.space)
        # An option can be best only inside the set, so the vertices do not settle this.
        for option in track([option for option in maximal if option not in points], "E-admissibility"):
            if optimum := self._set.restricted_minimum(-self._advantages(maximal, option), nothing, everything):
                points[option] = optimum.point
        return {
            option: pmf_from_point(self.space, points[option], precision_of(self._model)) for option in sorted(points)
        }

    def __getitem__(self, criterion: str) -> list[Any]:
        def hurwicz() -> list[Hashable]:
            scores = [high + self._pessimism * (low - high) for low, high in zip(self._lower, self._upper, strict=True)]
            return self._reaching(scores, scores)

        criteria: dict[str, Callable[[], list[Hashable]]] = {
            "maximin": lambda: self._reaching(self._lower, self._lower),
            "maximax": lambda: self._reaching(self._upper, self._upper),
            "hurwicz": hurwicz,
            "interval_dominance": lambda: self._reaching(self._upper, self._lower),
            "maximality": lambda: [key for k, key in enumerate(self._keys) if k not in self._search[0]],
            "e_admissibility": lambda: list(self.optimal_under),
        }
        return criteria[read_choice(criterion, CRITERIA, "criterion")]()

    def _best_under(self, pmf: Pmf) -> Sentence:
        if self._given is None or not is_possible(self._model, self._given, self._rule):
            return Sentence("best under ", pmf)
        member = member_behind(self._model, pmf, self._given)
        return Sentence("best under ", pmf, ", the conditional of the member ", member)

    def _condition_note(self) -> list[Block]:
        if self._given is None:
            return []
        given = describe(self._given)
        note = Sentence("Given ", given, f", by {self._rule} extension.")
        if is_possible(self._model, self._given, self._rule):
            return [note]
        if all(upper == 1 for upper in compress(self._set.outcome_bounds()[1], flags_of(self._given))):
            return [vacuous_note(given, self._rule)]
        return [Sentence(note, " It can have probability zero, so the model's conditional statements decide.")]

    def _report(self) -> list[Block]:
        chosen, dominators = [set(self[criterion]) for criterion in CRITERIA], self._search[0]

        def row(index: int) -> list[Any]:
            key = self._keys[index]
            if index in dominators:
                reason = Sentence(f"dominated by {markup.label(self._keys[dominators[index]])}")
            elif index in self._admissible:
                reason = self._best_under(self._admissible[index])
            else:
                reason = Sentence("undominated, but best under no pmf")
            marks = ["yes" if key in keys else "-" for keys in chosen]
            return [markup.label(key), self._lower[index], self._upper[index], *marks, reason]

        criteria = ["maximin", "maximax", f"Hurwicz {self._pessimism}", "interval dom.", "maximal", "E-admissible"]
        table = Table(["option", "lower", "upper", *criteria, "reason"], len(self._keys), row, most_rows=40)
        return [*self._condition_note(), table]


@explains_keywords
def choose(
    model: Any,
    options: Any,
    criterion: str,
    pessimism: Any = None,
    *,
    given: Any = None,
    rule: ConditioningRule | None = None,
) -> list[Any]:
    """The optimal options, in order: their indices, or their keys for a dict or a DataFrame. Higher payoffs are better.

    `"maximin"` and `"maximax"` take the best lower or upper prevision, and `"hurwicz"` the best mixture
    of the two, with weight `pessimism` on the lower. `"interval_dominance"` drops an option whose upper
    prevision is below another's lower; `"maximality"` one that another beats under every pmf; and
    `"e_admissibility"` one that is best under none.

    >>> M = CredalSet.from_statements(Space(["H", "T"]), [P("H").between(0.3, 0.7)])
    >>> [choose(M, [[4, 0], [0, 4], [1.5, 1.5]], criterion) for criterion in ("maximin", "e_admissibility")]
    [[2], [0, 1]]
    """
    if (read_choice(criterion, CRITERIA, "criterion") == "hurwicz") == (pessimism is None):
        raise InputError("pessimism=, between 0 and 1, goes with the 'hurwicz' criterion and with no other.")
    return DecisionTable(model, options, pessimism or 0, given=given, rule=rule)[criterion]
