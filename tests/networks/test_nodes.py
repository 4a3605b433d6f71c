import operator
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest

from imprecise import CredalNetwork, CredalSet, InputError, Node, P, Space, SureLossError, TooLargeError, plot
from imprecise.networks.layout import layered

X = Space(["yes", "no"])
TRUTH = [False, True]
HALF = X.pmf([0.5, 0.5])
ROWS = {"yes": HALF, "no": CredalSet.vacuous(X)}
A = Node("a", HALF)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: [Node("a", ROWS, "b"), Node("b", ROWS, "a")], "'a' -> 'b' -> 'a' form a cycle"),
        (lambda: [Node("a", ROWS, "a")], "'a' -> 'a' form a cycle"),
        (lambda: [A, Node("b", ROWS, "c")], "Node 'b' has the parent 'c'"),
        (lambda: [A, Node("b", {"yes": HALF}, "a")], "Node 'b' has no row for a = 'no'"),
        (lambda: [A, Node("b", ROWS | {"maybe": HALF}, "a")], "Node 'b' has a row for a = 'maybe'"),
        (lambda: [A, Node("b", ROWS | {("no",): HALF}, "a")], "Node 'b': A row is given twice"),
        (
            lambda: [A, Node("b", ROWS | {"no": Space(["no", "yes"]).pmf([1, 0])}, "a")],
            "Node 'b': Its row for a = 'no'",
        ),
        (lambda: [A, Node("b", HALF, "a")], "Node 'b': It has parents"),
        (lambda: [A, Node("b", ROWS)], "Node 'b'.*name them in parents="),
        (lambda: [A, Node("b", ROWS, ["a", "a"])], "Node 'b': The parent 'a' is given twice"),
        (lambda: [A, Node("b", ROWS, {"a", "c"})], "Node 'b': The order of the parents"),
        (lambda: [A, Node("b", ROWS, ["a", "c"])], "Node 'b': The key 'yes' is not a tuple"),
        (lambda: [A, Node("b", lambda a: a, "a")], "Node 'b'.*values="),
        (lambda: [A, Node("b", lambda a: a, "a", TRUTH)], "Node 'b': Its row for a = 'yes' is 'yes'"),
        (lambda: [A, Node("b", lambda a, c: a, "a", X)], "Node 'b': Its function must take"),
        (lambda: [Node("b", [0.5, 0.6], values=X)], "Node 'b': Its model: The probabilities total"),
        (lambda: [A, A], "Two nodes have the name 'a'"),
        (lambda: [], "at least one node"),
        (lambda: [HALF], "is not a Node"),
    ],
)
def test_a_bad_network_is_refused_by_name(build, message):
    with pytest.raises(InputError, match=message):
        CredalNetwork(build())


def test_an_empty_local_set_is_refused_by_name():
    with pytest.raises(SureLossError, match="row for a = 'no' of node 'b'"):
        Node("b", ROWS | {"no": CredalSet.from_statements(X, [P("yes") >= 0.6, P("no") >= 0.6])}, "a")


def test_a_gate_with_too_many_inputs_is_refused_at_once():
    with pytest.raises(TooLargeError, match=r"Node 'top'.*Split"):
        CredalNetwork([*(Node(k, [0.5, 0.5], values=TRUTH) for k in range(60)), Node("top", any, range(60), TRUTH)])


def test_a_gate_can_be_written_in_many_ways():
    def network(table):
        return CredalNetwork(
            [Node("or", table, np.arange(2), TRUTH), *(Node(k, [0.5, 0.5], values=TRUTH) for k in (0, 1))]
        )

    truth_table = {(True, True): 1, (False, True): True, (True, False): np.True_, (False, False): False}
    for table in (
        max,
        np.any,
        np.max,
        lambda xs, k=1: sum(xs) >= k,
        operator.or_,
        lambda a, b: a or b,
        lambda *inputs: any(inputs),
        lambda xs: any(xs),
        truth_table,
    ):
        assert network(table) == network(any)
    assert network(any).lower(network(any)["or"]) == 0.75


def test_the_display_keeps_names_as_text_and_shows_the_bounds():
    name = "<b>$5 & $9</b>"
    net = CredalNetwork([Node(name, HALF), Node("b", ROWS, name)])
    page = net._repr_html_()
    svg = ET.fromstring(page[page.index("<svg") : page.index("</svg>") + len("</svg>")])
    assert {name, "1/2", "[1/4, 3/4]"} <= {each.text for each in svg}
    assert "<b>" not in page
    assert "1/4    3/4" in repr(net)


def test_a_plot_shows_the_bounds_given_evidence():
    net = CredalNetwork([A, Node("b", ROWS, "a")])
    assert {"[1/3, 1]", "[0, 2/3]", "1", "0"} <= {text.get_text() for text in plot(net, given=net["b"] == "yes").texts}
    with pytest.raises(InputError, match="for a network"):
        plot(HALF, given="yes")


def test_the_layout_puts_parents_above_and_nothing_in_one_place():
    parents = [[], [0], [0, 1], [], [0, 2, 3], [], [4]]
    places, arcs = layered(parents)
    everything = [*places, *(bend for _, _, bends in arcs for bend in bends)]
    assert all(abs(x - u) > 0.99 for k, (x, y) in enumerate(everything) for u, v in everything[:k] if y == v)
    for parent, child, bends in arcs:
        assert [layer for _, layer in bends] == list(range(places[parent][1] + 1, places[child][1]))
        assert places[parent][1] < places[child][1]


def test_a_frame_is_read_by_rows_and_by_the_names_of_its_levels():
    cyclic = pd.DataFrame([[1, 6, 3], [3, 1, 6], [6, 3, 1]])
    assert Node("c", cyclic, "s", normalise=True).table[0] == Space(range(3)).pmf([0.1, 0.6, 0.3])
    index = pd.MultiIndex.from_product([X, X], names=["b", "a"])
    node = Node("c", pd.DataFrame([[k / 4, 1 - k / 4] for k in range(4)], index, ["no", "yes"]), ["a", "b"], X)
    assert node.table["no", "yes"]["no"] == 0.25


def test_a_parent_may_have_tuples_as_values():
    net = CredalNetwork([Node("a", [0.25, 0.75], values=[(0,), (1,)]), Node("b", {(0,): "yes", (1,): "no"}, "a", X)])
    assert net.lower(net["b"] == "yes") == 0.25


def test_an_error_in_a_function_names_the_row():
    with pytest.raises(KeyError, match="row for a = 'no' of node 'b'"):
        CredalNetwork([A, Node("b", lambda a: {"yes": "no"}[a], "a", X)])
    with pytest.raises(AttributeError, match="row for a = 'no' of node 'b'"):
        CredalNetwork([A, Node("b", ROWS, "a")]).map_models(lambda p: X.pmf(p.values()))
