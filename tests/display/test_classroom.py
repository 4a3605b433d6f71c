"""What a student sees: errors, hints, shortened tables and long numbers."""

import pickle
import random
from fractions import Fraction

import nbformat
import pytest
import sympy
from nbclient import NotebookClient

from imprecise import (
    CredalSet,
    DecisionTable,
    InputError,
    LowerPrevision,
    MassFunction,
    Math,
    P,
    Space,
    SureLossError,
    exact,
    load,
    models,
    save,
)
from imprecise.display import Report, Sentence, markup

X = Space(["a", "b", "c"])

CELLS = {
    "setup": "from imprecise import *\nX = Space(['rain', 'sun', 'snow'])\nM = CredalSet.vacuous(X)",
    "misspelt": "def ask(name):\n    return M.lower(name)\n\nask('rian')",
    "chain": "0.3 <= P('sun') <= 0.65",
    "canvas": "canvas = plotting.Simplex(X)\ncanvas.add(M)",
    "later": "canvas.level('sun', 0.5)",
    "plot": "plot(M)",
    "silent": "plot(M);",
    "bar": "import time\nfrom imprecise.support import progress\nprogress.QUIET_SECONDS = 0\n"
    "for _ in progress.track(range(3), 'Work'):\n    time.sleep(0.12)\nprogress.QUIET_SECONDS = 60",
    "sliders": "plotting.explore(X)",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    place = {"metadata": {"path": tmp_path_factory.mktemp("notebook")}}
    NotebookClient(notebook, allow_errors=True, resources=place).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def test_in_a_notebook_an_error_shows_the_users_lines_and_the_message(outputs):
    *lines, message = outputs["misspelt"][0].traceback
    assert lines == ["Line 4:  ask('rian')", "Line 2, in ask:  return M.lower(name)"]
    assert "InputError" in message and message.endswith("The nearest is 'rain'.")
    assert "Write P('sun').between(0.3, 0.65)" in outputs["chain"][0].evalue


@pytest.mark.parametrize("cell", ["canvas", "later", "plot", "silent"])
def test_in_a_notebook_a_picture_shows_once_and_alone(outputs, cell):
    assert [(out.output_type, "image/png" in out.data) for out in outputs[cell]] == [("display_data", True)]


def test_in_a_notebook_a_finished_bar_leaves_nothing_and_sliders_leave_a_picture(outputs):
    assert [out.data["text/plain"] for out in outputs["bar"]] == [""]
    still, widget = outputs["sliders"]
    assert "data:image/png" in still.data["text/html"] and "application/vnd.jupyter.widget-view+json" in widget.data


def test_a_misspelt_outcome_has_no_internal_cause():
    with pytest.raises(InputError) as caught:
        CredalSet.vacuous(X).lower({"a", "d"})
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("statements", "ending"),
    [
        ([P("a") >= 0.6, P("c") <= 0.9, P("a") <= P("b")], "P(a) >= 3/5 and P(a) <= P(b) cannot both hold. Weaken"),
        ([P("a") == 0.5, P("b") == 0.3, P("c") == 0.3], "exclude each other, and get a total of 11/10, more than 1."),
        ([P("a") == 0.5, P({"b", "c"}) == 0.4], "One of these events must occur, and they get a total of 9/10, less"),
        ([P(x, given={"a", "b"}) >= 0.6 for x in "ab"], "get a total of 6/5"),
        ([P("a") >= 30], "a probability is at most 1. For a percentage, write '30%' or 3/10."),
        ([P("a").between(20, 50), P("b") == 12.5], "For a percentage, write '"),
        ([P([1, 2, 3]) >= 30], ">= 30 cannot hold; weaken it or drop it."),
    ],
)
def test_a_contradiction_ends_by_naming_the_statements(statements, ending):
    with pytest.raises(SureLossError) as caught:
        LowerPrevision(X, statements).lower("a")
    assert ending in str(caught.value).splitlines()[-1]


def test_hints_fit_what_was_typed():
    with pytest.raises(InputError, match=r"Write P\('b'\).between\(1 / 8, 0.7\)"):
        0.7 >= P("b") >= 1 / 8  # noqa: B015
    with pytest.raises(InputError, match=r"write P\(b\).between\(1/10, 7/10\)"):
        (P("b") <= 0.7) & (P("b") >= 0.1)
    for typed, nearest in [(19, 20), (101, 100), ("9", 10), (1.4, 1)]:
        with pytest.raises(InputError, match=f"The nearest is {nearest}\\."):
            Space([1, 10, 20, 100, "other"]).index(typed)
    assert not hasattr(MassFunction.vacuous(X), "anything")


def test_a_shortened_table_of_decisions_keeps_the_winners():
    rng = random.Random(1)
    options = {f"option {k}": [rng.randint(0, 50) for _ in X] for k in range(200)}
    options["option 117"], options["option 61"] = [60, 60, 60], [0, 0, 99]
    table = DecisionTable(CredalSet.vacuous(X), options)
    for shown in (repr(table), table._repr_html_()):
        assert "option 117" in shown and "option 61" in shown and "Not shown: 177 rows" in shown
    assert table.to_pandas().loc["option 117", "lower"] == 60 and len(table.to_pandas()) == 200


def test_a_shortened_certificate_keeps_the_outcomes_that_it_is_about():
    Y = Space([f"x{k}" for k in range(100)])
    why = LowerPrevision(Y, [P("x41") >= 0.2, P({"x57", "x58"}) >= 0.3]).explain({"x41": 1, "x57": 2, "x58": 3})
    claim, _, header, *_, note = repr(why).splitlines()
    assert {"stake", "x41", "x57", "x58"} <= set(header.split()) and "x41: 1/5" in claim and "91 columns" in note
    assert why.to_pandas().loc["total", "x57"] == sum(why.to_pandas()["x57"].iloc[:2])


def test_vertices_show_their_count_and_go_to_pandas_by_outcome():
    M = models.total_variation(Space([1, 2, (3, 4), 5, 6]), [0.2] * 5, 0.1)
    assert "20 vertices" in M.vertices._repr_html_() and CredalSet.from_points(M.space, M.to_pandas()) == M
    assert LowerPrevision(X, []).to_pandas().empty
    with pytest.raises(InputError, match="no table"):
        Report(Sentence("Words alone")).to_pandas()


def test_a_long_fraction_shows_as_a_marked_decimal_and_is_still_exact():
    long = Fraction(3**4000, 2 * 3**4000 + 1)
    p = X.pmf([long, 1 - long, 0])
    bounds = p.bounds("a")
    assert (repr(bounds), str(bounds), repr(p)) == ("[~0.500000, ~0.500000]",) * 2 + ("(~0.500000, ~0.500000, 0)",)
    assert repr(bounds.lower) == "~0.500000" and r"\approx" in bounds.lower._repr_latex_()
    assert exact(str(bounds.lower)) == long and bounds.in_full() == f"[{exact(long)}, {exact(long)}]"
    assert X.pmf(p.in_full()[1:-1].split(",")) == p and len(bounds.to_latex()) > 7000


@pytest.mark.parametrize(
    ("label", "text", "html", "latex"),
    [
        (sympy.Symbol("omega_1"), "ω₁", "ω<sub>1</sub>", r"$\omega _{1}$"),
        (Math("$E_{ab}^c$"), "E_abᶜ", "<i>E</i><sub><i>a</i><i>b</i></sub><sup><i>c</i></sup>", "$E_{ab}^{c}$"),
        (Math(r"\frac{1}{2} < x"), "1/2 < x", "1/2 &lt; <i>x</i>", r"$\frac{1}{2} < x$"),
        ("$x_1$", "$x_1$", "<span>$</span>x_1<span>$</span>", r"$\$$x$\_$1$\$$"),
    ],
)
def test_mathematics_is_typeset_only_where_it_is_asked_for(label, text, html, latex, tmp_path):
    M = CredalSet.from_statements(Space([label, "b"]), P({label}) >= 0.5)
    save(M, tmp_path / "model.json")
    for found in (M, load(tmp_path / "model.json"), pickle.loads(pickle.dumps(M))):
        assert text in repr(found) and f">{html}</th>" in found._repr_html_() and latex in found.to_latex()
        assert found.lower(label) == 0.5


@pytest.mark.parametrize(
    "latex", [r"\input{a}", "{x", "x}", "x_", "a_1_2", "5%", "a$b", "a & b", "", r"\\", 3, "x" * 999]
)
def test_a_mathematical_label_holds_nothing_that_could_run_or_break(latex):
    with pytest.raises(InputError, match="no mathematical label"):
        Math(latex)


@pytest.mark.parametrize("pattern", ["{} of the long season", "the long season {}", "the very long {} and dull season"])
def test_shortened_labels_stay_distinct_and_say_that_they_are_cut(pattern):
    short = markup.shortened([pattern.format(k) for k in "abc"], 13)
    assert len(set(short)) == 3 and all("…" in label and len(label) <= 13 for label in short)
