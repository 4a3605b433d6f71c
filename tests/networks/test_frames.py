"""A node's table from pandas: its levels go by name, and pyAgrum's heading is understood."""

import itertools

import pandas as pd
import polars as pl
import pytest

from imprecise import CredalNetwork, InputError, Node, Space

X = Space(["y", "n"])


def table_with(names):
    """The row at position k gives "y" the probability k / 8."""
    index = pd.MultiIndex.from_product([X] * len(names), names=names)
    return pd.DataFrame([[k / 8, 1 - k / 8] for k in range(len(index))], index, list(X))


def as_series(table):
    return pd.Series([X.pmf(row) for row in table.to_numpy()], table.index)


@pytest.mark.parametrize("form", [pd.DataFrame, as_series])
@pytest.mark.parametrize("unnamed", [None, "a", "b", "c"])
@pytest.mark.parametrize("order", list(itertools.permutations("abc")), ids="".join)
def test_levels_go_to_the_parents_of_their_names(order, unnamed, form):
    node = Node("d", form(table_with([None if name == unnamed else name for name in order])), ["a", "b", "c"])
    assert node.table["n", "y", "y"]["y"] == [4 / 8, 2 / 8, 1 / 8][order.index("a")]
    assert node.table["y", "n", "y"]["y"] == [4 / 8, 2 / 8, 1 / 8][order.index("b")]


@pytest.mark.parametrize("form", [pd.DataFrame, as_series])
@pytest.mark.parametrize("names", [["b", "A", "c"], ["B", "A", "C"], ["a", "a", "c"], ["c", None, None], [*"abx"]])
def test_levels_that_match_in_part_or_not_at_all_are_refused(names, form):
    with pytest.raises(InputError, match="rename them"):
        Node("d", form(table_with(names)), ["a", "b", "c"])


def test_levels_without_names_go_by_position():
    for names in ([None] * 3, [None, "b", None]):
        assert Node("d", table_with(names), ["a", "b", "c"]).table["n", "y", "y"]["y"] == 0.5


@pytest.mark.parametrize("names", [[1, 0], ["1", "0"], ["X1", "X0"]])
def test_numbered_parents_are_matched_too(names):
    assert Node(2, table_with(names), [0, 1]).table["n", "y"]["y"] == 1 / 8


def test_a_single_level_may_have_any_name_but_another_nodes():
    def network(**names):
        table = pd.DataFrame([[0.25, 0.75], [0.5, 0.5]], list(X), list(X)).rename_axis(**names)
        return CredalNetwork([Node("a", "y", values=X), Node("b", "n", values=X), Node("c", table, "a")])

    assert network(index="given", columns="value") == network(index="a", columns="c")
    for names in ({"index": "b"}, {"columns": "b"}):
        with pytest.raises(InputError, match="'b', which is another node"):
            network(**names)


def test_counts_whose_names_show_them_to_be_transposed_are_refused():
    data = pd.DataFrame({"a": [*"yyyn"], "c": [*"ynnn"]})
    assert Node("c", pd.crosstab(data.a, data.c), "a", normalise=True).table["y"]["y"] == 1 / 3
    with pytest.raises(InputError, match="transposed"):
        Node("c", pd.crosstab(data.c, data.a), "a", normalise=True)
    with pytest.raises(InputError, match="transposed"):
        Node("c", table_with([None, None]).T, ["a", "b"], normalise=True)


def test_a_heading_above_the_values_is_the_nodes_name():
    values = pd.MultiIndex.from_product([["c"], X], names=[None, ""])
    plain = table_with(["b", "a"])
    headed = plain.set_axis(values, axis="columns")
    assert Node("c", headed, ["a", "b"]) == Node("c", headed, ["a", "b"], X) == Node("c", plain, ["a", "b"])
    assert Node("c", pd.Series([0.25, 0.75], values)) == Node("c", X.pmf([0.25, 0.75]))
    with pytest.raises(InputError, match="headed 'c'"):
        Node("d", headed, ["a", "b"])
    assert Node("d", headed, ["a", "b"], list(values)).values == (("c", "y"), ("c", "n"))


def test_a_frame_without_an_index_is_refused():
    with pytest.raises(InputError, match="no index"):
        Node("c", pl.DataFrame({"y": [1, 0], "n": [0, 1]}), "a")


def test_pyagrums_tables_give_its_posteriors():
    gum = pytest.importorskip("pyagrum", reason="pyAgrum is for development only")
    gum.initRandom(1)
    bn = gum.fastBN("a{x|y|z}->c{u|v}<-b{p|q};a->d[2];e[1,2]->c")
    net = CredalNetwork(Node(name, bn.cpt(name).topandas(), sorted(bn.cpt(name).names[1:])) for name in "abcde")
    expected = gum.getPosterior(bn, target="b", evs={"c": "u", "d": "1"}).tolist()[0]
    assert float(net.lower(net["b"] == "p", given=(net["c"] == "u") & (net["d"] == "1"))) == pytest.approx(expected)
