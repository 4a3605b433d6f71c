"""Any name of a symbol can be typeset and plotted."""

import html
import shutil
import subprocess

import pytest
import sympy
from matplotlib import pyplot

from imprecise import CredalSet, P, ParametricModel, Space, plot, plotting
from imprecise.display import markup, mathematics

X = Space(["a", "b", "c"])
y = sympy.Symbol("y")
TYPESET = {
    "x": "x",
    "local": "local",
    "what": "what",
    "p_norm": "p_{norm}",
    "Alpha": "Alpha",
    "BETA": "BETA",
    "Omega": r"\Omega",
    "p12": "p_{12}",
    "p_0_alpha": r"p_{0 \alpha}",
    "θ_1": r"\theta_{1}",
    r"\mu_{a,b}": r"\mu_{a,b}",
    r"\varrho": r"\varrho",
}
TEXT = ["x_{a}_{b}", r"\Alpha", r"\varalpha", "P(A & B)", "$", "$x$", "\\", "50% #1", "{", "x^2^3", "x_", "_x", "x__y"]
TEXT += ["<b>", "", " ", "a\nb\0", "x_{ }", "p'", "~1", "größe", "φως", "x²"]
NOT_LATIN = ["вероятность", "概率"]  # which need a LaTeX with a font for them


def model_of(name):
    return ParametricModel(X, [P("a") >= sympy.Symbol(name) ** 2 / 2, P("b") >= y / (1 + y)], y >= 0)


@pytest.mark.parametrize(("name", "latex"), TYPESET.items())
def test_a_name_is_typeset_letter_for_letter(name, latex):
    assert markup.expression(sympy.Symbol(name)).latex == latex


def test_distinct_names_look_distinct():
    assert markup.expression(sympy.Symbol("p1") + sympy.Symbol("p_1")).latex == r"{\text{p1}} + {\text{p}\_\text{1}}"


@pytest.mark.filterwarnings("ignore:Glyph")  # the default fonts have no Chinese
def test_matplotlib_draws_every_name():
    figure = pyplot.figure()
    ax = figure.add_subplot()
    for name in [*TYPESET, *TEXT, *NOT_LATIN]:
        ax.clear()
        plot(ParametricModel(X, [P("a") == sympy.Symbol(name)]).lower("a"), ax=ax)
        assert ax.xaxis.label.get_window_extent().width >= 0  # which parses it
        assert (ax.get_xlabel(), ax.xaxis.label.get_parse_math()) == (
            (f"${TYPESET[name]}$", True) if name in TYPESET else (name, False)
        )
    pyplot.close(figure)


@pytest.mark.parametrize("name", ["P(A & B)", "$", "вероятность первого события"])
def test_a_legend_keeps_a_name_as_it_is(name):
    ax = plot(ParametricModel(X, [P("a") == sympy.Symbol(name), P("b") >= y]).lower({"a", "b"}))
    ax.figure.draw_without_rendering()
    assert name in [text.get_text() for text in ax.get_legend().texts]
    assert all(ax.figure.bbox_inches.contains(*corner) for corner in ax.figure.get_tightbbox().get_points())
    pyplot.close(ax.figure)


def test_a_name_stays_text_in_html():
    page = model_of("<script>&")._repr_html_()
    assert "<script>" not in page and html.escape("<script>&") in page


@pytest.mark.filterwarnings("ignore:Glyph", "ignore:constrained_layout")  # the legend is very long
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_every_name(tmp_path):
    names = [*TYPESET, *TEXT, *mathematics.COMMANDS, *mathematics.VARIANTS]
    canvas = plotting.Simplex(X)
    for name in [*TYPESET, *TEXT]:
        canvas.add(CredalSet.vacuous(X), sympy.Symbol(name))
    body = "\n\n".join([*(model_of(name).to_latex() for name in names), plotting.to_tikz(canvas)])
    packages = r"\usepackage{amsmath,booktabs,tikz,xfp}\usetikzlibrary{patterns,plotmarks}"
    document = rf"\documentclass{{article}}{packages}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(document, encoding="utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-500:]
