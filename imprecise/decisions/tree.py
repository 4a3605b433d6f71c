"""Decision trees as they are written down. They meet a space only when a model is given."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from functools import partial
from numbers import Number
from typing import Any, cast

import numpy as np

from imprecise.arithmetic import Rational, exact, read_number
from imprecise.core import Value
from imprecise.display import Block, Branch, Inline, Picture, Reported, Sentence, TreeDiagram, markup, text_of
from imprecise.errors import InputError, TooLargeError
from imprecise.inputs import is_frame, is_series, level_names, named, read_pairs, read_table, row_labels
from imprecise.spaces import Event, EventLike, GambleLike, Label, Pairs, Subject, gamble_of, snapshot
from imprecise.spaces.statements import describe
from imprecise.support import flat_pickle, post_order

Route = tuple[int, ...]  # from the root, the position of each branch that is taken

SHOWN_LEAVES = 40  # of a tree that is drawn unasked
DRAWN_LEAVES = 300  # past it, the picture would be metres high


class Tree(Reported, Value, ABC):
    """A node with its `branches`: pairs of a label or an event, and a subtree or a leaf.

    >>> Decision({"stay": 0, "go": Chance([("win", 5), ("lose", -2)])}).branches[0]
    ('stay', 0)
    """

    is_decision: bool

    def __init__(self, pairs: Sequence[tuple[Any, Any]]) -> None:
        if not pairs:
            raise InputError(f"A {type(self).__name__} needs at least one branch.")
        self.branches = tuple((key, named(f"The branch {key!r:.80}", _read_subtree, then)) for key, then in pairs)
        self._leaves: int = sum(then._leaves if isinstance(then, Tree) else 1 for _, then in self.branches)

    @abstractmethod
    def _caption(self, key: Any) -> str:
        """A branch in words."""

    def _value(self) -> Hashable:
        return _frozen(flattened(self))

    def _report(self) -> list[Block]:
        kind = "Decision" if self.is_decision else "Chance"
        title = Sentence(f"{kind} tree with {markup.count(self._leaves, 'leaf', 'leaves')}")
        if self._leaves > SHOWN_LEAVES:
            return [title]
        drawn = diagram_of_tree(self)
        return [title, Picture(drawn.svg, drawn.outline)]

    def __reduce__(self) -> tuple[object, ...]:
        return flat_pickle(cast(object, self), _subtrees, _maker)


class Decision(Tree):
    """A node of a decision tree at which you choose one branch.

    Parameters
    ----------
    branches : dict, list of pairs or DataFrame
        Each action's label, with what follows: a `Decision`, a `Chance`, or a leaf. A leaf is a number or a gamble, and
        is the whole payoff of its path. The rows of a DataFrame are leaves.

    Raises
    ------
    InputError
        If there are no branches, or two have one label.

    See Also
    --------
    Chance : A node at which you learn something.
    choose : Finds the optimal strategies.

    Examples
    --------
    >>> M = CredalSet.from_statements(Space(["win", "lose"]), P("win").between(0.3, 0.5))
    >>> tree = Decision({"stay": 0, "go": Chance([("win", 5), ("lose", -2)])})
    >>> choose(M, tree, "maximin")
    [go]
    """

    is_decision = True

    def __init__(self, branches: Mapping[Any, Tree | GambleLike]) -> None:
        if is_frame(branches):  # its rows are the options, as in `choose`
            rows = read_table(branches, "options")
            pairs = list(zip(row_labels(branches, len(rows)), rows, strict=True))
        else:
            pairs = read_pairs(branches, "(label, subtree)")
        labels = [label for label, _ in pairs]
        if not all(isinstance(label, Hashable) for label in labels) or len(set(labels)) < len(labels):
            raise InputError(f"The actions {labels!r:.200} need distinct labels, such as text.")
        super().__init__(pairs)

    def _caption(self, key: Label) -> str:
        return markup.label(key)


class Chance(Tree):
    """A node of a decision tree at which you learn which of some events has occurred.

    Parameters
    ----------
    branches : list of pairs, or dict
        Each event, with what follows it: a `Decision`, a `Chance`, or a number or a gamble as a leaf. An event is a
        label, a set of outcomes or a proposition about variables. Within what is known by then, the events must neither
        overlap nor leave an outcome out; that is checked when the tree meets a model. They carry no probabilities:
        those are the model's.

    Raises
    ------
    InputError
        If there are no branches, one starts with a float in place of an event, or what follows could be a pair of a
        probability and a payoff.

    See Also
    --------
    Decision : A node at which you act.
    choose : Finds the optimal strategies.

    Examples
    --------
    >>> Chance([("win", 5), ({"lose", "draw"}, Decision({"stop": -2, "again": [4, -7, -2]}))])
    Chance tree with 3 leaves
    if win: 5
    if {draw, lose}:
      stop: -2
      again: (4, -7, -2)
    """

    is_decision = False

    def __init__(self, branches: Pairs[Tree | GambleLike]) -> None:
        pairs = read_pairs(branches, "(event, subtree)")
        for event, _ in pairs:
            if isinstance(event, float):
                raise InputError(
                    f"A branch starts with an event, not with {event}; the model has the probabilities. "
                    f"If that is an outcome, write ({{{event}}}, subtree)."
                )
        _refuse_probabilities([then for _, then in pairs])
        super().__init__([(snapshot(event), then) for event, then in pairs])

    def _caption(self, key: EventLike) -> str:
        if isinstance(key, Event):
            return describe(key).text
        if isinstance(key, Set):
            return markup.event(sorted(key, key=markup.label)).text
        return markup.event(key).text if isinstance(key, list) else markup.label(key)


def _refuse_probabilities(subtrees: Sequence[Any]) -> None:
    """Refuse `(0.3, 340)` after an event, as textbooks write it: on two outcomes it would pass for a gamble."""
    pairs: list[Any] = [
        then
        for then in subtrees
        if (isinstance(then, tuple | list) or (isinstance(then, np.ndarray) and then.ndim == 1)) and len(then) == 2
    ]
    for side in (0, 1):
        numbers = [_number_in(pair[side]) for pair in pairs]
        # A list is the usual way to write a gamble, so it takes more to doubt one: a whole pmf across the branches.
        doubted = [pair for pair, x in zip(pairs, numbers, strict=True) if isinstance(pair, tuple) and 0 < x < 1]
        if len(pairs) == len(subtrees) > 1 and min(numbers) >= 0:
            are_tuples = all(isinstance(pair, tuple) for pair in pairs)
            is_pmf = abs(sum(numbers) - 1) <= 0.02 and (are_tuples or max(numbers) < 1)
            if is_pmf or (are_tuples and sum(numbers) == 100):
                doubted = pairs
        if doubted:
            raise InputError(
                f"{doubted[0]!r:.80} could be a probability with what follows, or a gamble. A branch carries no "
                "probability, since the model has those: give the payoff or the subtree alone. For a gamble, write "
                "{outcome: payoff, ...} or X.gamble([...])."
            )


def _number_in(item: object) -> Rational:
    """The item as a number, or -1, which is no probability, if it is none."""
    try:
        return exact(item)
    except InputError:
        return exact(-1)


def _read_subtree(then: object) -> object:
    if isinstance(then, Tree):
        return then
    if then is None:
        raise InputError("None is no payoff; give a number, a gamble, a Decision or a Chance.")
    entries = then.values() if isinstance(then, Mapping) else then if isinstance(then, list | tuple) else ()
    if any(isinstance(entry, Tree) for entry in entries):
        raise InputError("It holds further branches; write Decision({...}) or Chance([...]) around them.")
    if isinstance(then, Number):
        read_number(then)
    return snapshot(then)


def _frozen(item: Any) -> Hashable:
    """An event or a leaf as it was written, in a form that can be compared."""
    if isinstance(item, Set):
        return frozenset(item)
    if isinstance(item, Subject) and not isinstance(item, Event):
        return gamble_of(item.space, item)  # since == on a variable gives an event
    if isinstance(item, float | np.floating | bool):  # Python calls these equal to numbers that are read otherwise
        return np.asarray(item).dtype.name, item
    if isinstance(item, Inline | str) or not isinstance(item, Iterable):
        return item
    if is_series(item):
        levels = level_names(item.index)  # the names of several levels say in which order the labels' parts stand
        return _frozen(read_pairs(item) if len(levels) == 1 or not any(levels) else [levels, read_pairs(item)])
    return tuple(map(_frozen, item.items() if hasattr(item, "items") else item))


def _subtrees(node: object) -> list[object]:
    return [then for _, then in node.branches] if isinstance(node, Tree) else []


def _maker(node: object) -> Callable[..., object]:
    """A picklable function that builds a node or a leaf from its subtrees."""
    if isinstance(node, Tree):
        return partial(_restored, node.is_decision, [key for key, _ in node.branches])
    return partial(_restored, None, node)


def _restored(is_decision: bool | None, content: Any, *subtrees: object) -> object:
    """A saved node, whose `content` is the keys of its branches; or, if `is_decision` is None, the leaf `content`."""
    if is_decision is None:
        return content
    branches = list(zip(content, subtrees, strict=True))
    if is_decision:
        return Decision(branches)  # type: ignore[arg-type]
    node = Chance.__new__(Chance)  # its leaves are known to be gambles, which Chance() could doubt
    Tree.__init__(node, branches)
    return node


FlatNode = tuple[bool | None, Any]  # whether it is a decision, and its keys with positions; or None, and a leaf


def flattened(tree: Tree) -> list[FlatNode]:
    """Each node after its subtrees, which it names by their positions. Equal ones stand once, and the root last."""
    nodes: list[FlatNode] = []
    by_content: dict[Hashable, int] = {}
    positions: dict[int, int] = {}
    for node in post_order(cast(object, tree), _subtrees):
        flat: FlatNode = None, node
        if isinstance(node, Tree):
            flat = node.is_decision, [(key, positions[id(then)]) for key, then in node.branches]
        positions[id(node)] = by_content.setdefault(
            _frozen((isinstance(node, Subject) or type(node).__name__, flat)), len(nodes)
        )
        if positions[id(node)] == len(nodes):
            nodes.append(flat)
    return nodes


def assembled(nodes: Iterable[FlatNode]) -> Tree:
    """The tree whose nodes `flattened` listed."""
    built: list[Any] = []
    for is_decision, content in nodes:
        if is_decision is not None:
            content = _restored(is_decision, [key for key, _ in content], *(built[position] for _, position in content))
        built.append(content)
    if not isinstance(built[-1], Tree):
        raise InputError("Its last node is a leaf, and must be the root.")
    return built[-1]


def _payoff(leaf: Any) -> str:
    if isinstance(leaf, Inline | str):
        return text_of(leaf)
    if isinstance(leaf, Set):
        return markup.event(sorted(leaf, key=markup.label)).text
    if hasattr(leaf, "items"):
        return markup.listing([markup.name(f"{markup.label(x)}: {_payoff(y)}") for x, y in leaf.items()], "{}").text
    if isinstance(leaf, Iterable):
        return markup.listing([markup.name(_payoff(payoff)) for payoff in leaf], "()").text
    if isinstance(leaf, float):
        return f"{leaf:.12g}"
    return text_of(exact(leaf)) if isinstance(leaf, Number) else str(leaf)


def diagram_of_tree(tree: Tree, taken: Set[Route] | None = None) -> TreeDiagram:
    """The diagram of a tree. It marks the actions that end the routes `taken`, and the events that can follow them."""
    if tree._leaves > DRAWN_LEAVES:
        raise TooLargeError(f"A tree is drawn with up to {DRAWN_LEAVES} leaves, and this has {tree._leaves:,}.")
    branches: list[Branch] = []
    waiting: list[tuple[Route, str, object, bool]] = [((), "", tree, taken is not None)]
    while waiting:
        route, caption, node, is_marked = waiting.pop()
        if not isinstance(node, Tree):
            branches.append(Branch(len(route), caption, "leaf", _payoff(node), is_marked))
            continue
        branches.append(Branch(len(route), caption, "decision" if node.is_decision else "chance", "", is_marked))
        for position, (key, then) in reversed(list(enumerate(node.branches))):
            is_followed = is_marked and (not node.is_decision or (*route, position) in (taken or ()))
            waiting.append(((*route, position), node._caption(key), then, is_followed))
    return TreeDiagram(branches)


def caption_of(node: Tree, position: int) -> str:
    return node._caption(node.branches[position][0])


def leaves_of(tree: Tree) -> int:
    """The number of leaves, where a subtree that stands twice counts twice."""
    return tree._leaves
