"""Every reader of rows refuses a transposed table, in every form, and takes the others."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import sympy

from imprecise import (
    CredalSet,
    FullConditionalProbability,
    Imaging,
    InputError,
    MarkovChain,
    Node,
    Space,
    SureLossError,
    plotting,
    update,
    variables,
)

X, Y = Space(["a", "b", "c"]), Space(["ok", "fail"])
UPRIGHT = np.array([[0.5, 0.25, 0.25], [0.125, 0.125, 0.75], [0, 0.5, 0.5]])

ROWS = {
    "lists": lambda table: table.tolist(),
    "tuples": lambda table: list(map(tuple, table)),
    "arrays": list,
    "singles": lambda table: list(table.astype("float32")),
    "fractions": lambda table: [list(map(Fraction, row)) for row in table],
    "text": lambda table: [[f"{100 * x}%" for x in row] for row in table],
    "dicts": lambda table: [{x: p for x, p in zip(X, row, strict=True) if p} for row in table],
    "series": lambda table: [pd.Series(row, list(X))[::-1] for row in table],
    "mixed": lambda table: [table[0], dict(zip(X, table[1], strict=True)), list(table[2])],
}
TABLES = ROWS | {
    "array": np.array,
    "pandas": lambda table: pd.DataFrame(table, list(X), list(X)),
    "polars": lambda table: pl.DataFrame(table, schema=list(X), orient="row"),
    "sympy": lambda table: sympy.Matrix(ROWS["fractions"](table)),
}


def chain(table, normalise):
    return MarkovChain(X, table, normalise=normalise).rows["b"]


def imaging(table, normalise):
    return update(X.pmf({"b": 1}), Imaging(table, normalise=normalise))


def node(table, normalise):
    table = table if isinstance(table, pd.DataFrame) else dict(zip(X, table, strict=True))
    return Node("n", table, "parent", X, normalise=normalise).table["b"]


CASES = [
    *((read, TABLES[form]) for read in (chain, imaging) for form in TABLES if form != "polars"),
    *((node, TABLES[form]) for form in [*ROWS, "pandas"]),
    (chain, scipy.sparse.csr_array),
    (chain, lambda table: lambda state: table[X.index(state)]),
]


@pytest.mark.parametrize("normalise", [False, True])
@pytest.mark.parametrize(("read", "form"), CASES)
def test_a_transposed_table_is_refused_and_its_transpose_is_read(read, form, normalise):
    assert list(read(form(UPRIGHT), normalise)) == [0.125, 0.125, 0.75]
    with pytest.raises(InputError, match="transposed") as refusal:
        read(form(UPRIGHT.T), normalise)
    assert "normalise" not in str(refusal.value)


@pytest.mark.parametrize("form", TABLES)
def test_transposed_layers_are_refused(form):
    with pytest.raises(InputError, match="transposed"):
        FullConditionalProbability(X, TABLES[form](UPRIGHT.T), normalise=True)
    with pytest.raises(InputError, match="transposed"):
        FullConditionalProbability(X, np.array([[0, 0, 1], [0.25, 0.75, 0]]).T)


@pytest.mark.parametrize(
    "table",
    [
        [[0.33, 0.1, 0.6], [0.33, 0.2, 0.3], [0.33, 0.7, 0.1]],
        100 * UPRIGHT.T,
        [[1 - 1e-8, 2e-8, 0], [1e-8, 1 - 2e-8, 0], [0, 0, 1]],
        scipy.sparse.csr_array([[0, 0, 0], [1, 0.5, 0], [0, 0.5, 1]]),
    ],
    ids=["rounded", "percentages", "rare transitions", "a state that is never entered"],
)
def test_the_columns_need_not_total_exactly_one_nor_the_rows_be_far_from_it(table):
    with pytest.raises(InputError, match="transposed"):
        chain(table, normalise=True)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_computed_tables_are_refused_just_if_they_are_transposed(dtype):
    rng = np.random.default_rng(0)
    for _ in range(30):
        table = rng.dirichlet([1, 1, 1], 3)
        with pytest.raises(InputError, match="transposed"):
            chain(table.T.astype(dtype), normalise=True)
        for _ in range(500):  # until it is doubly stochastic, with the columns the closer to 1
            table /= table.sum(axis=0)
            if abs(table.sum(axis=1) - 1).max() < 1e-8:
                break
            table /= table.sum(axis=1, keepdims=True)
        assert float(chain(table.astype(dtype), normalise=True)["a"]) == pytest.approx(table[1, 0], rel=1e-5)


def test_weights_are_still_rescaled():
    assert chain([[0.33] * 3] * 3, normalise=True)["a"] == Fraction(1, 3)
    assert MarkovChain(Y, [[60, 41], [40, 59]], normalise=True).rows["ok"]["ok"] == Fraction(60, 101)
    assert FullConditionalProbability(X, [[1, 1, 0], [0, 0, 1]], normalise=True).probability("a") == 0.5
    assert FullConditionalProbability(X, [[1, 1, 1]], normalise=True).probability("a") == Fraction(1, 3)
    assert chain([{"a": 0.5}, {"a": 0.25}, {"a": 0.25}], normalise=True)["a"] == 1


def test_ranges_that_fit_only_by_columns_are_a_sure_loss_with_its_likely_cause():
    with pytest.raises(SureLossError, match="may be transposed") as refusal:
        MarkovChain(Y, [["80-90%", "30-40%"], ["10-20%", "60-70%"]])
    assert refusal.value.witness is not None
    assert MarkovChain(Y, [["80-90%", "10-20%"], ["30-40%", "60-70%"]]).rows["fail"].lower("ok") == 0.3


def test_a_cell_that_is_no_number_is_reported_with_its_place():
    for cell in ("half", None, float("nan"), float("inf"), 10**400):
        with pytest.raises(InputError, match="The row of 'ok'"):
            MarkovChain(Y, [[0.5, cell], [0.5, 0.5]])


def test_the_levels_of_a_matrix_on_a_joint_space_go_by_name():
    space = variables(a=[0, 1], b=[0, 1])[0].space
    swapped = pd.MultiIndex.from_product([[0, 1]] * 2, names=["b", "a"])
    table = pd.DataFrame(np.eye(4)[[0, 3, 1, 2]], swapped, swapped)  # from b=1, a=0 to b=0, a=1
    assert MarkovChain(space, table).rows[0, 1][1, 0] == 1 and MarkovChain(space, table).rows[1, 0][1, 1] == 1
    assert update(space.pmf({(1, 0): 1}), Imaging(table))[1, 1] == 1
    with pytest.raises(InputError, match="levels"):
        MarkovChain(space, table.rename_axis(columns={"a": "A"}))


def test_points_are_refused_when_transposed():
    two, table = Space(["a", "b"]), np.array([[0.9, 0.4], [0.1, 0.6]])
    for read in (
        lambda: CredalSet.from_points(two, table),
        lambda: CredalSet.from_points(two, table, normalise=True),
        lambda: plotting.Simplex(two).points(table),
    ):
        with pytest.raises(InputError, match="transposed"):
            read()
