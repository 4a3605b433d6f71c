import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

from imprecise import (
    CredalSet,
    DecisionTable,
    InputError,
    Jeffrey,
    LowerPrevision,
    MassFunction,
    P,
    Space,
    SureLossError,
    combination_table,
    models,
    plot,
    plotting,
    update,
)
from imprecise.display.projection import around
from tests import shapes
from tests.storage.examples import EXAMPLES

X = Space(["a", "b", "c"])
HEXAGON = models.probability_intervals(X, [0.2] * 3, [0.45] * 3)
NASTY = Space(["_$5 & $9", r"\input{x} 50%#", "<b>é~^ω₁"])


@pytest.fixture(autouse=True)
def closed():
    yield
    pyplot.close("all")


@pytest.mark.parametrize(
    "name", [name for name in EXAMPLES if name not in ("space", "event", "gamble", "mass_function")]
)
def test_plot_takes_every_model_and_leaves_the_settings_alone(tmp_path, name):
    pyplot.figure()  # which settles the backend
    before, ax = dict(matplotlib.rcParams), plot(EXAMPLES[name], labels=["it"])
    plotting.save_figure(ax, tmp_path / "figure.svg")
    assert dict(matplotlib.rcParams) == before and ax.get_legend().get_texts()[0].get_text() == "it"


@pytest.mark.parametrize("name", shapes.DEGENERATE)
def test_degenerate_shapes(name):
    M = shapes.from_rows(*shapes.DEGENERATE[name])
    if M.is_empty:
        with pytest.raises(SureLossError):
            plot(M)
    else:
        ax = plot(M, constraints=2 <= len(M.space) <= 4)
        ax.figure.draw_without_rendering()
        assert ax.patches or ax.collections


def test_a_polygon_is_drawn_at_its_vertices_in_order():
    drawn = plot(HEXAGON).patches[0].get_xy()[:-1]
    expected = np.array(HEXAGON.vertices, dtype=float) @ [[0, 0], [1, 0], [0.5, 3**0.5 / 2]]
    assert np.allclose(sorted(drawn.round(9).tolist()), sorted(expected.round(9).tolist()))
    ring = around([p.values() for p in HEXAGON.vertices])
    assert all(sum(x == y for x, y in zip(p, ring[k - 1], strict=True)) == 1 for k, p in enumerate(ring))


@pytest.mark.parametrize("width", [0.25, 0.02])
def test_labels_do_not_collide(width):
    ax = plot(
        models.probability_intervals(X, [1 / 3 - width / 3] * 3, [1 / 3 + width / 3] * 3), constraints=width > 0.1
    )
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) >= 9 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_overlays_differ_in_more_than_colour():
    ax = plot(*(models.linear_vacuous(X, [1 / 3] * 3, d) for d in (0.9, 0.6, 0.3)))
    assert len({patch.get_hatch() for patch in ax.patches}) == len(ax.get_legend().get_texts()) == 3


def test_a_tetrahedron_hides_the_edges_behind_it():
    def dashed(view):
        return sum(line.get_linestyle() == "--" for line in plotting.Simplex(shapes.space(4), view=view).ax.lines)

    assert (dashed((20, -44)), dashed((90, 0)), dashed((-90, 0))) == (1, 0, 3)


def test_many_outcomes_give_bars_steps_or_a_projection():
    Y = Space(range(6))
    M = models.linear_vacuous(Y, [1 / 6] * 6, 0.4)
    assert np.allclose(plot(M).collections[0].get_paths()[0].vertices[:2, 0], [0.1, 0.5])
    assert plot(models.pbox(Y, [0, 0, 0, 0.5, 0.5, 1], [0.5] * 5 + [1])).get_ylabel() == "cumulative probability"
    ax = plot(M, events={"low": {0}, "middle": {1, 2}, "high": {3, 4, 5}})
    assert ax.imprecise_scene.sets[0].bounds("middle") == (0.2, 0.6)
    assert plot(M, events=[{0}, {1}, {2}]).imprecise_scene.sets[0].bounds("otherwise") == (0.3, 0.7)
    with pytest.raises(InputError, match="overlaps"):
        plot(M, events=[{0, 1}, {1}, {2}])


def test_labels_stay_text(tmp_path):
    M = models.linear_vacuous(NASTY, [1 / 3] * 3, 0.5)
    for ax in (
        plot(M, labels=["_$x$"], constraints=True),
        plotting.bars(M, labels=["_$x$"]),
        plotting.steps(M, labels=["_$x$"]),
    ):
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            plotting.save_figure(ax, tmp_path / "figure.svg")
        assert {*NASTY, "_$x$"} <= set(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())


def test_sliders_redraw_the_set_and_the_verdict():
    view = plotting.explore(LowerPrevision(X, [P("a") >= 1 / 3, P("b").between(0, 0.5)]))
    (_, image), verdict = view.children[0].children, view.children[1]
    before = bytes(image.value)
    assert "Yes" in verdict.value and view.model.lower("a") == 1 / 3
    view.sliders[0].index, view.sliders[1].index = 19, (5, 10)
    assert "sure loss" in verdict.value and bytes(image.value) != before


def latex_samples():
    M, Y = models.linear_vacuous(NASTY, [1 / 3] * 3, "1/30011"), shapes.space(4)
    L, m = (
        LowerPrevision(NASTY, [P(x) >= 0.5 for x in NASTY]),
        MassFunction.simple_support(NASTY, NASTY.outcomes[0], 0.5),
    )
    blocks = [M, M.vertices, L, L.is_coherent(), M.explain([1, 2, 3]), m, combination_table(m, m)]
    blocks.append(DecisionTable(M, {"[x]": [1, 0, 0], "*y": [0, 1, 0]}))
    inline = [M.facets[0], M.bounds([1, 2, 3]), M.vertices[0], NASTY.event(NASTY), M.lower([1, 2, 3])]
    pictures = [
        plot(M, m, labels=list(NASTY)[:2]),
        plot(HEXAGON, grid=5),
        plotting.Simplex(X)
        .add(HEXAGON, "forecast", False)
        .rays(HEXAGON, {"a", "b"})
        .regions({"$x": [1, 0, 0], "y": [0, 1, 1]}),
        plotting.Simplex(Space(["a", "b"])).add(Space(["a", "b"]).pmf([0.2, 0.8])).graph([-1, 3]),
        plot(
            models.pari_mutuel(Y, [0.25] * 4, 0.5),
            update(
                CredalSet.from_points(Y, [[0.1, 0.6, 0.2, 0.1], [0.3, 0, 0, 0.7]]),
                Jeffrey([({"x0", "x1"}, 0.5), ({"x2", "x3"}, 0.5)]),
            ),
        ),
    ]
    return (
        [block.to_latex() for block in blocks]
        + [f"${x.to_latex()}$" for x in inline]
        + list(map(plotting.to_tikz, pictures))
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_and_tikz_compile(tmp_path):
    preamble = (
        r"\documentclass{article}\usepackage{amsmath,tikz,xfp}\usetikzlibrary{patterns,plotmarks}\begin{document}"
    )
    (tmp_path / "all.tex").write_text("\n\n".join([preamble, *latex_samples(), r"\end{document}"]), encoding="utf-8")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all"], cwd=tmp_path, capture_output=True
    )
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
