import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import CredalSet, DecisionTable, InputError, MassFunction, Space, SureLossError, choose
from tests import shapes
from tests.oracles import cdd_minimum, conditioned, dot, plain


@given(st.data(), st.integers(1, 4), st.sampled_from(["natural", "regular"]))
def test_criteria_follow_their_definitions(data, size, rule):
    model = data.draw(shapes.credal_sets(size) | shapes.masses(size).map(lambda m: MassFunction(shapes.space(size), m)))
    options, inside = (
        data.draw(st.lists(shapes.vectors(size), min_size=1, max_size=6)),
        data.draw(st.none() | shapes.flags(size)),
    )
    table = DecisionTable(model, options, 0.25, given=inside and shapes.event(inside), rule=rule)
    chosen = {criterion: table[criterion] for criterion in ("maximality", "e_admissibility")}
    points = conditioned(plain(CredalSet.of(model).vertices), inside or [1] * size, rule)
    values = [[dot(p, f) for p in points] for f in options]

    def gaps(first, second):
        return [x - y for x, y in zip(first, second, strict=True)]

    def where(test):
        return [k for k, own in enumerate(values) if test(own)]

    def best(score):
        return where(lambda own: score(own) == max(map(score, values)))

    assert table["maximin"] == best(min) and table["maximax"] == best(max)
    assert table["hurwicz"] == best(lambda own: min(own) + 3 * max(own))
    assert table["interval_dominance"] == where(lambda own: max(own) >= max(map(min, values)))
    assert chosen["maximality"] == where(lambda own: all(min(gaps(other, own)) <= 0 for other in values))
    mixtures = where(lambda own: cdd_minimum([gaps(own, other) for other in values], [0] * len(points)) is not None)
    assert chosen["e_admissibility"] == mixtures and repr(table)
    assert all(min(gaps(values[better], values[worse])) > 0 for worse, better in table.dominated_by.items())
    for option, pmf in table.optimal_under.items():
        assert pmf in CredalSet.from_points(model.space, points) and dot(pmf, options[option]) == max(
            dot(pmf, f) for f in options
        )


X = Space(["a", "b"])
M = CredalSet.from_points(X, [[0.5, 0.5], [0.8, 0.2]])


def test_an_option_can_be_best_at_no_vertex_and_keys_come_back():
    frame = pd.DataFrame({"b": [260, 300, 370], "a": [440, 420, 370]}, index=["bold", "middle", "safe"])
    assert choose(M, frame, "e_admissibility") == ["bold", "middle", "safe"]
    assert choose(M, {"x": [1, 1], "y": [1, 1]}, "hurwicz", pessimism=0) == ["x", "y"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2]], "best"), "'maximin'"),
        (([[1, 2]], "hurwicz"), "pessimism"),
        (([[1, 2]], "maximin", 0.5), "pessimism"),
        (([[1, 2]], "hurwicz", 2), "between 0 and 1"),
        (([], "maximin"), "no options"),
        (({"x": [1, 2, 3]}, "maximin"), "Option 'x'"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        choose(M, *arguments)


def test_an_inconsistent_model_chooses_nothing():
    with pytest.raises(SureLossError):
        choose(CredalSet.from_points(X, []), [[1, 2]], "maximality")
