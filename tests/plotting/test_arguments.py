import numpy as np
import pytest
import sympy
from matplotlib import pyplot

from imprecise import CredalSet, InputError, Model, P, Space, models, plot, plotting

X = Space(["a", "b", "c"])
M = CredalSet.from_statements(X, [P("a").between(0.2, 0.5), P("c") >= 0.1])


class BoundsOnly(Model):
    """The bounds of a credal set, without its polytope."""

    def __init__(self, credal):
        self.space, self.credal = credal.space, credal

    def _lower_expectation(self, gamble, condition):
        return self.credal.lower(gamble, given=condition.event, rule=condition.rule)


@pytest.fixture(autouse=True)
def closed():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("events", [None, ["a", {"b", "c"}], {"first": "a"}])
def test_bars_need_only_bounds(events):
    drawn, expected = (plotting.bars(model, events=events) for model in (BoundsOnly(M), M))
    assert [text.get_text() for text in drawn.texts] == [text.get_text() for text in expected.texts] != []


def test_steps_need_only_bounds():
    lower, upper = plotting.steps(BoundsOnly(M)).lines
    assert np.allclose(lower.get_ydata(), [0, 0.2, 0.2, 1, 1]) and np.allclose(upper.get_ydata(), [0, 0.5, 0.9, 1, 1])


def test_plot_gives_bars_for_bounds_on_many_outcomes():
    assert [text.get_text() for text in plot(BoundsOnly(CredalSet.vacuous(Space(range(5))))).texts] == ["[0, 1]"] * 5


@pytest.mark.parametrize(
    "draw",
    [
        lambda model: plot(model, grid=4),
        lambda model: plot(model, events=["a"]),
        lambda model: plotting.Simplex(X).add(model),
        lambda model: plotting.Simplex(X).constraints(model),
        lambda model: plotting.Simplex(X).rays(model, {"a", "b"}),
        plotting.explore,
    ],
)
def test_a_simplex_needs_a_polytope(draw):
    with pytest.raises(InputError, match="BoundsOnly, which has bounds but"):
        draw(BoundsOnly(M))


def test_a_model_with_bounds_alone_is_drawn_as_bars():
    pictures = []
    for draw in (plot, plotting.bars):
        canvas = draw(BoundsOnly(M)).figure.canvas
        canvas.draw()
        pictures.append(np.array(canvas.buffer_rgba()))
    assert np.array_equal(*pictures)


def test_a_model_with_a_symbol_is_drawn_as_the_bands_of_its_events():
    model = models.linear_vacuous(X, [0.5, 0.3, 0.2], sympy.Symbol("e"))
    assert len(plot(model).get_legend().get_texts()) == 3
    drawn, wanted = plot(model, events={"A": {"a", "b"}}), plot({"A": model.bounds({"a", "b"})})
    assert drawn.lines
    for line, other in zip(drawn.lines, wanted.lines, strict=True):
        assert np.array_equal(line.get_xydata(), other.get_xydata())
    with pytest.raises(InputError, match="drawn alone"):
        plot(model, M)


def test_formulas_may_come_from_a_generator_but_not_mixed_with_models():
    model = models.linear_vacuous(X, [0.5, 0.3, 0.2], sympy.Symbol("e"))
    assert len(plot(model.lower({x}) for x in X).get_legend().get_texts()) == 3
    with pytest.raises(InputError, match="formulas alone"):
        plot([model.lower("a"), M])
