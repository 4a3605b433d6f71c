"""Joint models inside events of probability zero, against the same statements in a lower prevision."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    AcceptableGambles,
    CredalSet,
    InputError,
    LowerPrevision,
    P,
    Space,
    choose,
    dilates,
    independent_natural_extension,
    load,
    marginal_extension,
    models,
    save,
    strong_product,
)
from tests import shapes

UNKNOWN, FAIR = CredalSet.vacuous(Space(["b", "n"])), Space(["H", "T"]).pmf([0.5, 0.5])
JOINTS = {
    "marginal extension": marginal_extension(UNKNOWN, [FAIR, FAIR]),
    "independent natural extension": independent_natural_extension(UNKNOWN, FAIR),
    "strong product": strong_product(UNKNOWN, FAIR),
}
HEADS, CELLS = {("b", "H"), ("n", "H")}, [{("b", "H"), ("b", "T")}, {("n", "H"), ("n", "T")}]


@pytest.mark.parametrize("name", JOINTS)
def test_the_defining_conditionals_are_kept(name, tmp_path):
    save(JOINTS[name], tmp_path / "joint.json")
    for J in (JOINTS[name], load(tmp_path / "joint.json"), pickle.loads(pickle.dumps(JOINTS[name]))):
        assert J.bounds(HEADS, given=CELLS[0]) == J.condition(CELLS[0]).bounds(HEADS) == (0.5, 0.5)
        assert LowerPrevision.of(J).bounds(HEADS, given=CELLS[0]) == (0.5, 0.5) and not dilates(J, HEADS, CELLS)
        assert choose(J, {"bet": HEADS, "keep": [0.4] * 4}, "maximin", given=CELLS[0]) == ["bet"]


@pytest.mark.parametrize("J", JOINTS.values(), ids=JOINTS)
def test_it_is_still_a_credal_set(J):
    plain = CredalSet.from_points(J.space, [[0, 0, 0.5, 0.5], [0.5, 0.5, 0, 0]])
    assert J.vertices == plain.vertices and J == plain == J & plain and [0.25] * 4 in J
    assert CredalSet.of(J).bounds(HEADS, given=CELLS[0]) == (0, 1)
    with pytest.raises(InputError, match=r"would forget.*CredalSet\.of"):
        AcceptableGambles.of(J)


def lifted(model, joint, axis, cell=None):
    """A model's statements about one coordinate of the pairs, given a value of the other."""
    for statement in LowerPrevision.of(model).statements:
        gamble = [statement.gamble[pair[axis]] for pair in joint]
        given = {pair for pair in joint if statement.given is None or pair[axis] in statement.given}
        term = P(gamble, given={pair for pair in given if cell is None or pair[1 - axis] == cell})
        yield from [term >= statement.lower] if statement.lower is not None else []
        yield from [term <= statement.upper] if statement.upper is not None else []


def parts(size):
    """Credal sets, and models that have conditional statements of their own."""
    statement = st.builds(
        lambda row, flags: P(row, given=shapes.event(flags)) >= 0, shapes.vectors(size, -2, 3), shapes.flags(size)
    )
    conditional = st.lists(statement, max_size=3).map(lambda items: LowerPrevision(shapes.space(size), items))
    return shapes.credal_sets(size) | conditional.filter(lambda model: model.avoids_partial_loss())


def assert_agree(joint, oracle, data):
    size = len(joint.space)
    for _ in range(4):
        gamble, inside = data.draw(shapes.vectors(size)), list(map(bool, data.draw(shapes.flags(size))))
        for rule in ("natural", "regular"):
            why = joint.explain(gamble, given=inside, rule=rule)
            assert why.value == joint.lower(gamble, given=inside, rule=rule) and why.check() and repr(why)
            assert why.value == oracle.lower(gamble, given=inside, rule=rule)


@given(parts(3), st.lists(parts(2), min_size=3, max_size=3), st.data())
def test_marginal_extension(marginal, conditionals, data):
    joint = marginal_extension(marginal, conditionals)
    statements = list(lifted(marginal, joint.space, 0))
    for cell, model in zip(marginal.space, conditionals, strict=True):
        statements += lifted(model, joint.space, 1, cell)
    assert_agree(joint, LowerPrevision(joint.space, statements), data)
    assert_agree(joint, LowerPrevision.of(joint), data)


@given(parts(3), parts(2), st.data())
def test_independent_products(first, second, data):
    joint, strong = independent_natural_extension(first, second), strong_product(first, second)
    statements = [each for cell in second.space for each in lifted(first, joint.space, 0, cell)]
    statements += [each for cell in first.space for each in lifted(second, joint.space, 1, cell)]
    assert_agree(joint, LowerPrevision(joint.space, statements), data)
    assert_agree(strong, LowerPrevision(joint.space, [*statements, *strong.statements]), data)


def test_a_wide_marginal_extension_needs_no_facets():
    Y = Space(range(40))
    ball = models.total_variation(Y, [1 / 40] * 40, 0.01)
    joint = marginal_extension(CredalSet.vacuous(Y), [ball] * 40)
    assert joint.bounds(lambda pair: pair[1] < 20, given=lambda pair: pair[0] < 3) == (0.49, 0.51)
