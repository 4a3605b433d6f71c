"""The strategies of a decision tree, by backward induction from the leaves to the root.

A substrategy is a strategy for one subtree, with the gamble that it pays: zero where the subtree is not reached.

- A leaf has one substrategy, which pays the leaf's gamble times the indicator of what is known there.
- A decision node has the substrategies of all its branches.
- A chance node has one for each way to pick a substrategy in every branch, and it pays the sum of their gambles.

Their number multiplies at chance nodes, so they are pruned there. Two strategies that differ only in one subtree differ
by the difference of those gambles. So a substrategy that is dominated, or is best under no pmf, can be part of no
strategy that is maximal, or E-admissible. This needs no assumption on probability zero: an event that may have it just
leaves no substrategy dominated. Pruning by the substrategies' own lower previsions would not be valid.

>>> dress = Decision({"coat": [10, 15], "no coat": [5, 20]})
>>> [each.gamble for each in strategies(Chance([("rain", dress), ("sun", dress)]), Space(["rain", "sun"]))]
[(10, 15), (10, 20), (5, 15), (5, 20)]
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from numbers import Number
from typing import NamedTuple

from imprecise.arithmetic import precision_of, symbolic
from imprecise.decisions.tree import Route, Tree, caption_of, diagram_of_tree, leaves_of
from imprecise.display import Inline, Notation, TreeDiagram, markup
from imprecise.errors import InputError, TooLargeError
from imprecise.inputs import named
from imprecise.spaces import (
    Event,
    Gamble,
    Label,
    Outcomes,
    gamble_from_row,
    is_large,
    read_event,
    read_gamble,
    row_of,
    scale_of,
)
from imprecise.support import Task, check_strategies, lazy, limits, run

Keep = Callable[[Sequence[Gamble]], Sequence[int]]  # the positions of the gambles that may still be optimal


class Place(NamedTuple):
    """A node of the tree, by the way that leads to it."""

    route: Route
    path: tuple[Hashable, ...]  # the actions and the events on the way
    captions: tuple[str, ...]
    conditions: tuple[str, ...]  # the captions of the events alone
    known: Event  # all of them together

    def __str__(self) -> str:
        return "After " + ", ".join(self.captions) if self.route else "At the root"

    def then(self, position: int, caption: str, step: Hashable, event: Event | None = None) -> Place:
        conditions, known = (self.conditions, self.known) if event is None else ((*self.conditions, caption), event)
        return Place((*self.route, position), (*self.path, step), (*self.captions, caption), conditions, known)


class Substrategy(NamedTuple):
    """A strategy for one subtree: the place to which its first choice leads, if any, and the substrategies after it."""

    gamble: Gamble  # what it pays where the subtree is reached
    chosen: Place | None = None
    parts: tuple[Substrategy, ...] = ()
    code: int = 0  # a hash of all its choices


def _joined(one: Substrategy, other: Substrategy) -> Substrategy:
    """The substrategy that follows two others, in different branches of a chance node."""
    return Substrategy(one.gamble + other.gamble, None, (one, other), hash((one.code, other.code)))


class Strategy(Inline):
    """A plan for a decision tree: one action at each decision that it can lead to.

    Attributes
    ----------
    gamble : Gamble
        What the strategy pays in each outcome.

    See Also
    --------
    choose : Gives the optimal strategies of a tree.
    plot : Marks strategies on their tree.

    Examples
    --------
    >>> M = CredalSet.vacuous(Space(["rain", "sun"]))
    >>> dress = Decision({"coat": [10, 15], "no coat": [5, 20]})
    >>> (best,) = choose(M, Decision({"look out": Chance([("rain", dress), ("sun", dress)])}), "maximax")[:1]
    >>> best
    (look out; if rain: coat; if sun: no coat)
    >>> best.choices, best.gamble, best.actions("sun")
    ({(): 'look out', ('look out', {rain}): 'coat', ('look out', {sun}): 'no coat'}, (10, 20), ['look out', 'no coat'])
    """

    def __init__(self, tree: Tree, plan: Substrategy) -> None:
        self._tree, self._plan, self.gamble = tree, plan, plan.gamble

    @lazy
    def _taken(self) -> list[Place]:
        taken, waiting = [], [self._plan]
        while waiting:
            plan = waiting.pop()
            taken += [plan.chosen] if plan.chosen else []
            waiting += reversed(plan.parts)
        return taken

    @property
    def choices(self) -> dict[tuple[Hashable, ...], Hashable]:
        """The action at each of those decisions. The key is the path from the root: a tuple of actions and events."""
        return {place.path[:-1]: place.path[-1] for place in self._taken}

    def actions(self, outcome: Label) -> list[Hashable]:
        """The actions that it takes if this outcome is the true one.

        Parameters
        ----------
        outcome : label
            One outcome of the model's space.

        Returns
        -------
        list
            The labels of the actions, in order from the root.

        Raises
        ------
        InputError
            If the space has no such outcome.

        Examples
        --------
        >>> dress = Decision({"coat": [10, 15], "no coat": [5, 20]})
        >>> tree = Chance([("rain", dress), ("sun", dress)])
        >>> (best,) = choose(Space(["rain", "sun"]).pmf([0.5, 0.5]), tree, "maximin")
        >>> best.actions("rain"), best.actions("sun")
        (['coat'], ['no coat'])
        """
        self.gamble.space.index(outcome)
        return [place.path[-1] for place in self._taken if outcome in place.known]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and self.gamble == other.gamble and self.choices == other.choices

    def __hash__(self) -> int:
        return hash(self._plan.code)

    def _notation(self) -> Notation:
        parts = []
        for place in self._taken:
            condition = f"if {' and '.join(place.conditions)}: " if place.conditions else ""
            parts.append(condition + place.captions[-1])
        return markup.name(f"({'; '.join(parts)})" if len(parts) > 1 else "".join(parts) or "no choice")

    def _repr_latex_(self) -> None:
        return None  # it is words, and no formula


class _Induction:
    def __init__(self, space: Outcomes, keep: Keep | None) -> None:
        self.space, self.keep = space, keep

    def _check(self, count: int) -> None:
        pruned = "Simplify it, narrow the model, try the criterion 'admissibility'"
        unpruned = "A table and interval dominance need them all; use choose with another criterion"
        check_strategies(count, pruned if self.keep else unpruned)

    def _pruned(self, plans: list[Substrategy]) -> list[Substrategy]:
        if self.keep is None or len(plans) == 1:
            return plans
        return [plans[position] for position in self.keep([plan.gamble for plan in plans])]

    def plans(self, node: object, place: Place) -> Task[list[Substrategy]]:
        """The substrategies of a subtree. The choices nearest its root are not yet pruned."""
        if not isinstance(node, Tree):
            return [Substrategy(named(place, self._leaf, node, place.known))]
        plans: list[Substrategy] = []
        if node.is_decision:
            for position, (action, subtree) in enumerate(node.branches):
                after = place.then(position, caption_of(node, position), action)
                own: list[Substrategy] = yield self.plans(subtree, after)
                plans += [Substrategy(plan.gamble, after, (plan,), hash((action, plan.code))) for plan in own]
                self._check(len(plans))
            return plans
        for position, event in named(place, self._cells, node, place.known):
            after = place.then(position, caption_of(node, position), event, place.known & event)
            own = self._pruned((yield self.plans(node.branches[position][1], after)))
            if plans:
                plans = self._pruned(plans) if len(own) > 1 else plans
                self._check(len(plans) * len(own))
                own = [_joined(one, other) for one in plans for other in own]
            plans = own
        return plans

    def _cells(self, node: Tree, known: Event) -> list[tuple[int, Event]]:
        """The branches that are still possible. They must partition what is known."""
        cells: list[tuple[int, Event]] = []
        left = known
        for position, (written, _) in enumerate(node.branches):
            is_outcome = isinstance(written, Number) and written in self.space
            event = named(f"Branch {position + 1}", read_event, self.space, {written} if is_outcome else written)
            if not (shared := event & known & ~left).is_empty:
                other = next(k for k, earlier in cells if not (earlier & shared).is_empty)
                names = f"{caption_of(node, other)} and {caption_of(node, position)}"
                raise InputError(f"The branches {names} overlap in {shared}; keep each outcome in one.")
            if not (event & known).is_empty:
                cells.append((position, event))
                left = left & ~event
        if not left.is_empty:
            raise InputError(f"The branches leave out {left}; put every outcome that is still possible in one.")
        return cells

    def _leaf(self, leaf: object, known: Event) -> Gamble:
        is_text = isinstance(leaf, str) and leaf not in self.space
        is_number = is_text or isinstance(leaf, Number) or symbolic.is_expression(leaf)
        gamble = read_gamble(
            self.space, known.indicator * (leaf if is_number else read_gamble(self.space, leaf, True)), True
        )
        if is_large(self.space):
            return gamble
        return gamble_from_row(self.space, row_of(gamble), scale_of(gamble), precision_of(gamble))


def strategies(tree: Tree, space: Outcomes, keep: Keep | None = None) -> list[Strategy]:
    """The strategies in the order of the branches: all, or those whose substrategies `keep` has kept."""
    if leaves_of(tree) > limits.strategies:
        raise TooLargeError(
            f"The tree has over {limits.strategies:,} leaves, with each use of a subtree counted. Simplify it, "
            "or raise imprecise.limits.strategies."
        )
    root = Place((), (), (), (), ~read_event(space, set()))
    return [Strategy(tree, plan) for plan in run(_Induction(space, keep).plans(tree, root), "Strategies")]


def diagram_of_strategies(chosen: Sequence[Strategy]) -> TreeDiagram:
    """The diagram of some strategies: their tree, with the branches marked that any of them can follow."""
    tree = chosen[0]._tree
    if any(strategy._tree is not tree and strategy._tree != tree for strategy in chosen):
        raise InputError("These strategies belong to different trees; draw those of one at a time.")
    return diagram_of_tree(tree, {place.route for strategy in chosen for place in strategy._taken})
