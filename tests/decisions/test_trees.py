import itertools
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    Chance,
    CredalNetwork,
    CredalSet,
    Decision,
    DecisionTable,
    InputError,
    Node,
    Space,
    TooLargeError,
    choose,
    load,
    models,
    plot,
    save,
)
from imprecise.decisions.criteria import CRITERIA
from tests import shapes


@st.composite
def trees(draw, size, possible, depth):
    """A tree, and all its strategies' payoffs on the possible outcomes, by brute force."""
    kind = draw(st.integers(0, 4)) if depth else 0
    if kind == 0 and depth < 3:
        payoffs = draw(shapes.vectors(size, -2, 2))
        leaf = payoffs[0] if len(set(payoffs)) == 1 else payoffs
        return leaf, [{x: payoffs[x] for x in possible}]
    if kind < 3:
        below = [draw(trees(size, possible, depth - 1)) for _ in range(2)]
        return Decision(dict(enumerate(tree for tree, _ in below))), [plan for _, plans in below for plan in plans]
    cell = draw(st.sets(st.integers(0, size - 1)))
    cells = [cell, set(range(size)) - cell]
    below = [draw(trees(size, possible & each, depth - 1)) for each in cells]
    tree = Chance([({f"x{x}" for x in each}, tree) for each, (tree, _) in zip(cells, below, strict=True)])
    plans = [own for each, (_, own) in zip(cells, below, strict=True) if each & possible]
    return tree, [{x: y for part in parts for x, y in part.items()} for parts in itertools.product(*plans)]


@pytest.mark.parametrize("criterion", CRITERIA)
@given(size=st.integers(1, 4), data=st.data())
def test_backward_induction_keeps_just_what_the_list_of_all_strategies_does(criterion, size, data):
    model, (tree, plans) = data.draw(shapes.credal_sets(size)), data.draw(trees(size, set(range(size)), 3))
    options, event = [[plan[x] for x in range(size)] for plan in plans], data.draw(st.none() | shapes.flags(size))
    arguments = {"pessimism": 0.25 if criterion == "hurwicz" else None, "given": event and shapes.event(event)}
    expected = [options[k] for k in choose(model, options, criterion, **arguments)]
    assert [list(strategy.gamble) for strategy in choose(model, tree, criterion, **arguments)] == expected


@given(st.integers(1, 4), st.data())
def test_admissibility_is_the_absence_of_pointwise_dominance(size, data):
    options = data.draw(st.lists(shapes.vectors(size, -1, 1), min_size=1, max_size=12))
    options = [[Fraction(x, 1 + k % 2) for x in option] for k, option in enumerate(options)]
    flags = data.draw(shapes.flags(size))
    seen = [np.array(option)[np.flatnonzero(flags)] for option in options]
    expected = [k for k, f in enumerate(seen) if not any((g >= f).all() and (g > f).any() for g in seen)]
    model = CredalSet.vacuous(shapes.space(size))
    assert choose(model, options, "admissibility", given=shapes.event(flags)) == expected


def test_rounding_neither_makes_nor_hides_pointwise_dominance():
    model, x = CredalSet.vacuous(Space(["a", "b"])), np.sqrt(2)
    assert choose(model, [[x, 1], [np.nextafter(x, 2), 1]], "admissibility") == [0, 1]
    assert choose(model, [[x, 2], [np.nextafter(x, 2), 1]], "admissibility") == [0]


def test_maximin_is_not_found_by_taking_each_subtrees_maximin():
    """Alone, each subtree prefers its sure 0.9; together, the two gambles hedge each other."""
    X = Space(["a1", "a2", "b1", "b2"])
    model = CredalSet.from_points(X, [[0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5]])
    left, right = (Decision({"sure": 0.9, "bet": bet}) for bet in ([2, 0, 0, 0], [0, 0, 0, 2]))
    (best,) = choose(model, Chance([({"a1", "a2"}, left), ({"b1", "b2"}, right)]), "maximin")
    assert best.gamble == [2, 0, 0, 2] and best.actions("a2") == ["bet"]
    assert best.choices[(frozenset({"b1", "b2"}),)] == "bet"


def wide_tree(count):
    X = Space(range(count))
    return X, Chance([(x, Decision({"take": 1, "leave": 0})) for x in X])


def test_pruning_copes_with_far_more_strategies_than_could_be_listed():
    X, tree = wide_tree(60)
    model = models.linear_vacuous(X, [1 / 60] * 60, 0.1)
    for criterion in ("maximin", "maximality", "e_admissibility", "admissibility"):
        assert [set(each.choices.values()) for each in choose(model, tree, criterion)] == [{"take"}]


def test_too_many_strategies_or_leaves_are_refused(monkeypatch):
    monkeypatch.setattr("imprecise.limits.strategies", 500)
    X, tree = wide_tree(60)
    with pytest.raises(TooLargeError, match=r"500 strategies.*another criterion"):
        choose(CredalSet.vacuous(X), tree, "interval_dominance")
    for _ in range(200):
        tree = Decision({"left": tree, "right": tree})
    with pytest.raises(TooLargeError, match="leaves"):
        choose(CredalSet.vacuous(X), tree, "maximin")
    assert repr(tree).startswith("Decision tree with") and pickle.loads(pickle.dumps(tree)) == tree


def test_a_deep_tree_needs_no_recursion(tmp_path):
    tree = 0
    for step in range(1200):
        tree = Decision({"stop": step % 1000, "go": tree})
    save(tree, tmp_path / "tree.json")
    (best,) = choose(CredalSet.vacuous(Space(["a"])), load(tmp_path / "tree.json"), "maximin")
    assert best.gamble == 999


def test_a_tree_on_a_network_that_is_never_listed():
    coin = models.probability_intervals(Space([False, True]), ["30-40%", "60-70%"])
    net = CredalNetwork([Node(f"c{k}", coin) for k in range(40)])
    first, last = net["c0"] == True, net["c39"] == True  # noqa: E712
    bet = Decision({"bet": 2 * last - 1, "pass": 0, "burn": -1})
    tree = Chance([(first, bet), (~first, bet)])
    assert [list(each.choices.values()) for each in choose(net, tree, "maximality")] == [["bet", "bet"]]
    assert len(choose(net, tree, "admissibility")) == 4


M = CredalSet.vacuous(Space(["a", "b", "c"]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: Decision({"go": Chance([({"a", "b"}, 1), ({"b", "c"}, 2)])}),
            r"After go: .*{a, b} and {b, c} overlap in {b}",
        ),
        (lambda: Chance({"a": 1, "b": 2}), r"At the root: .*leave out {c}"),
        (lambda: Chance({"a": 1, "bb": 2}), r"Branch 2: 'bb' is not an outcome"),
        (lambda: Decision({"go": [1, 2]}), "After go: .*2 values"),
        (lambda: Decision({"go": None}), "'go': None is no payoff"),
        (lambda: Decision({"go": float("nan")}), "'go': nan"),
        (lambda: Decision({"go": {"on": Decision({"x": 1})}}), "further branches"),
        (lambda: Decision([("go", 1), ("go", 2)]), "distinct labels"),
        (lambda: Decision({}), "at least one"),
        (lambda: Chance([(0.5, 1), (0.5, 2)]), "the model has the probabilities"),
    ],
)
def test_bad_trees_are_named(make, message):
    with pytest.raises(InputError, match=message):
        choose(M, make(), "maximality")


def test_tables_and_pictures_keep_labels_as_text_and_mark_the_chosen_branches():
    tree = Decision({"<b>$x$": Chance([("a", 3), ({"b", "c"}, Decision({"on": 2, "off": 0}))]), "wait": 1})
    assert "<b>" not in tree._repr_html_() and "<b>" not in DecisionTable(M, tree)._repr_html_()
    ax = plot(choose(M, tree, "maximin"))
    assert {text.get_text() for text in ax.texts if text.get_fontweight() == "normal"} == {"wait", "1", "off", "0"}
    assert all(text.get_fontweight() == "normal" for text in plot(tree).texts)


def test_a_table_gives_a_decision_its_rows():
    payoffs, M = pd.DataFrame([[5, 5], [0, 9]]), CredalSet.vacuous(Space([0, 1]))
    assert [each.choices[()] for each in choose(M, Decision(payoffs), "maximin")] == choose(M, payoffs, "maximin")
    with pytest.raises(InputError, match="write Decision"):
        choose(M, {"x": Decision({"y": 1})}, "maximin")


@pytest.mark.parametrize(
    "leaves",
    [(np.float32(1) / 3, Fraction(1, 3)), (np.float32([1, 2]) / 7 * 1.1, [0, 1]), ([0.1] * 2, [Fraction(0.1)] * 2)],
)
def test_a_saved_tree_keeps_how_well_its_payoffs_are_known(leaves, tmp_path):
    tree, M = Decision(dict(enumerate(leaves))), CredalSet.vacuous(Space(["a", "b"]))
    save(tree, tmp_path / "tree.json")
    for criterion in ("maximin", "admissibility"):
        assert choose(M, load(tmp_path / "tree.json"), criterion) == choose(M, tree, criterion)


@pytest.mark.parametrize(
    "branches",
    [
        [(0.3, 340), (0.7, -60)],
        [(340, 0.3), (-60, 0.7)],
        [[0.3, 340], [0.7, -60]],
        np.array([[0.3, 340], [0.7, -60]]),
        [("30%", 340), ("70%", -60)],
        [(30, 340), (70, -60)],
        [(1, 340), (0, -60)],
        [(0.3, 340), -60],
        [(0.3, Decision({"stop": 0})), (0.7, -60)],
    ],
)
def test_a_probability_beside_a_payoff_is_no_gamble(branches):
    with pytest.raises(InputError, match="carries no probability"):
        Chance(list(zip(["ok", "fail"], branches, strict=True)))


def test_gambles_on_two_outcomes_are_still_leaves():
    Y = Space(["ok", "fail"])
    for ok, fail, wanted in [
        ({"ok": 0.3, "fail": 340}, Y.gamble([0.7, -60]), [0.3, -60]),
        ([0.5, 2], [0.25, 3], [0.5, 3]),
        ([1, 0], [0, 1], [1, 1]),
        ((4, 2), (5, 3), [4, 3]),
        (Decision({"go": (0.3, 340)}), 0, [0.3, 0]),
    ]:
        (only,) = choose(Y.pmf([0.5, 0.5]), Chance({"ok": ok, "fail": fail}), "maximin")
        assert list(only.gamble) == wanted


def test_a_saved_tree_with_such_pairs_still_opens(tmp_path):
    save(Chance({"ok": [7.5, 340], "fail": [0.5, -60]}), tmp_path / "tree.json")
    (tmp_path / "tree.json").write_text((tmp_path / "tree.json").read_text().replace("7.5", "0.5"))
    assert load(tmp_path / "tree.json").branches[0] == ("ok", [0.5, 340])


def test_leaves_whose_levels_have_other_names_differ():
    leaf = pd.Series([1, 2, 3, 4], pd.MultiIndex.from_product([[0, 1]] * 2, names=["a", "b"]))
    assert Decision({"go": leaf}) == Decision({"go": leaf.copy()}) != Decision({"go": leaf.rename_axis(["b", "a"])})
