from dataclasses import replace
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    AcceptableGambles,
    ConditionalBelief,
    ConditionalProbability,
    FullConditionalProbability,
    InputError,
    LowerPrevision,
    MassFunction,
    P,
    Space,
    TooLargeError,
    compare_conditioning,
    conditioning_is_coherent,
    models,
    save,
)
from tests import shapes
from tests.oracles import belief, normalised, plausibility, subsets


@st.composite
def full_conditionals(draw, size):
    depths, weights = draw(shapes.vectors(size, 0, 2)), draw(shapes.vectors(size, 1, 4))
    layers = [
        normalised([w * (d == depth) for w, d in zip(weights, depths, strict=True)]) for depth in sorted(set(depths))
    ]
    return FullConditionalProbability(shapes.space(size), layers)


@st.composite
def classes(draw, size):
    layers = draw(st.lists(shapes.masses(size, 3), min_size=1, max_size=3))
    rest = frozenset(shapes.space(size)).difference(*(focal for layer in layers for focal in layer))
    return layers + [{rest: F(1)}] * bool(rest)


@given(st.data(), st.integers(1, 4), st.integers(1, 4), st.booleans())
def test_closed_forms_equal_the_linear_programs_over_all_extensions(data, size, target_size, is_full):
    source, Y = data.draw(full_conditionals(size)), shapes.space(target_size)
    compatible = {x: shapes.event(data.draw(shapes.flags(target_size))) for x in source.space}
    compatible["x0"] |= set(Y).difference(*compatible.values())
    conditions = subsets(source.space, 1)
    if not is_full:
        seeds = data.draw(st.lists(st.sampled_from(conditions), max_size=3))
        conditions = list({frozenset().union(*group) for group in subsets(seeds, 1)})
    table = {H: {x: source.probability(x, given=H) for x in H} for H in conditions}
    envelope = (source if is_full else ConditionalProbability(source.space, table)).extend(compatible, Y)
    joint = Space([(x, y) for x in source.space for y in sorted(compatible[x])])

    def of(side, event):
        return {pair for pair in joint if pair[side] in event}

    programs = LowerPrevision(joint, [P(of(0, {x}), given=of(0, H)) == p for H in table for x, p in table[H].items()])
    f = Y.gamble(data.draw(shapes.vectors(target_size)))
    for H in subsets(Y, 1):
        for E in subsets(H):
            assert (envelope.belief(E, given=H), envelope.plausibility(E, given=H)) == programs.bounds(
                of(1, E), given=of(1, H)
            )
        for rule in ("natural", "regular"):
            why = envelope.explain(f, given=H, rule=rule)
            assert (
                envelope.lower(f, given=H, rule=rule)
                == programs.lower(lambda z: f[z[1]], given=of(1, H), rule=rule)
                == why.value
            )
            assert why.check() and not replace(why, value=why.value - 1).check()


@given(st.data(), st.integers(1, 4))
def test_a_conditional_belief_is_the_natural_extension_of_its_rule(data, size):
    layers, X, f = data.draw(classes(size)), shapes.space(size), data.draw(shapes.vectors(size))

    def rule(E, H):
        sides = ((belief(m, E), plausibility(m, H - E)) for m in layers)
        return 1 if E == H else next(sure / (sure + doubt) for sure, doubt in sides if sure + doubt)

    B, pairs = ConditionalBelief(X, layers), [(E, H) for H in subsets(X, 1) for E in subsets(H)]
    stated = LowerPrevision(X, [P(E, given=H) >= rule(E, H) for E, H in pairs])
    assert stated.is_coherent() and all(B.belief(E, given=H) == B.lower(E, given=H) == rule(E, H) for E, H in pairs)
    assert all(B.lower(f, given=H) == stated.lower(f, given=H) for H in subsets(X, 1))
    source, compatible = B.to_full_conditional()
    assert source.extend(compatible, X).layers == B.layers


@given(st.data(), st.integers(1, 4))
def test_tables_lead_back_to_layers_and_no_changed_entry_passes(data, size):
    source = data.draw(full_conditionals(size))
    X, table = (
        source.space,
        {(E, H): source.probability(E, given=H) for H in subsets(source.space, 1) for E in subsets(source.space)},
    )
    for complete in (table, source.to_table()):
        assert FullConditionalProbability.from_table(X, complete).layers == source.layers
    key = data.draw(st.sampled_from(list(table)))
    verdict = FullConditionalProbability.check_table(X, table | {key: table[key] + F(1, 7)})
    assert not verdict and verdict.witness.value != verdict.witness.required and "fails" in repr(verdict)


X = Space(["a", "b", "c"])


def test_the_product_rule_is_named():
    table = FullConditionalProbability(X, [[1 / 3] * 3]).to_table()
    table[X.event("a"), X.event("a", "b")], table[X.event("b"), X.event("a", "b")] = 0.25, 0.75
    with pytest.raises(InputError, match="Product rule fails") as error:
        FullConditionalProbability.from_table(X, table)
    assert error.value.witness.through == {"a", "b"}


def test_conditional_possibility():
    B = ConditionalBelief(X, [models.possibility(X, [1, 0, 0]), models.possibility(X, [0, 1, 0.25])])
    assert B.is_necessity and (B.belief("b", given={"b", "c"}), B.plausibility("c", given={"b", "c"})) == (0.75, 0.25)
    assert not ConditionalBelief(X, [X.pmf([0.5, 0.25, 0.25])]).is_necessity


def test_closed_forms_do_not_enumerate_events():
    atoms = Space(range(600))
    source = FullConditionalProbability(atoms, [{j: F(1, 200) for j in range(k, 600, 3)} for k in range(3)])
    B = source.extend(lambda j: {j // 2}, Space(range(300)))
    assert B.bounds({2}, given={2, 5}) == (0.5, 0.5) == (B.belief({2}, given={2, 5}), B.plausibility({2}, given={2, 5}))


@given(st.data(), st.integers(1, 4))
def test_the_table_of_rules_agrees_with_conditioned_masses(data, size):
    m = MassFunction(shapes.space(size), data.draw(shapes.masses(size)))
    E, H = (shapes.event(data.draw(shapes.flags(size))) for _ in range(2))
    table = compare_conditioning(m, E, given=H)
    for rule, defined in (("bayesian", True), ("dempster", m.plausibility(H)), ("geometric", m.belief(H))):
        assert table[rule] == (m.condition(H, rule=rule).bounds(E) if defined else None)
    assert conditioning_is_coherent(m, "natural") and conditioning_is_coherent(m, "bayesian")
    assert conditioning_is_coherent(m, "dempster", [H]).witness.check() and repr(table)


FULL = FullConditionalProbability(X, [[1, 0, 0], [0, 0.5, 0.5]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FullConditionalProbability(X, [[0.5, 0.5, 0]]), r"do not cover \{c\}"),
        (lambda: ConditionalBelief(X, [{"a": 1}, {"b": 1}]), r"do not cover \{c\}"),
        (lambda: FullConditionalProbability(X, [[0.5, 0.5, 0], [0, 0.5, 0.5]]), r"layer 2 overlaps.*\{b\}"),
        (lambda: FULL.extend({"a": X, "b": set(), "c": X}, X), "'b' is compatible with nothing"),
        (lambda: FULL.extend(lambda _: {"a", "b"}, X), r"\{c\} is compatible with no atom"),
        (lambda: FULL.probability("a", given=set()), "empty event"),
        (lambda: LowerPrevision(X, [P("a", given=set()) >= 0]), "empty event"),
        (lambda: FullConditionalProbability.from_table(X, {}), r"lacks P\(a \| \{a, b\}\)"),
        (lambda: ConditionalProbability(X, {"a": [1, 0, 0], "b": [0, 1, 0]}), "closed under union"),
        (lambda: ConditionalProbability(X, {"a": [0, 1, 0]}), "outside"),
        (lambda: ConditionalProbability(X, [(X, [1 / 3] * 3), ({"a", "b"}, [1, 0, 0])]), "product rule"),
    ],
)
def test_bad_input_names_the_culprit(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_too_many_conditional_events_are_refused():
    with pytest.raises(TooLargeError):
        conditioning_is_coherent(MassFunction.vacuous(shapes.space(12)), "dempster")


def test_conversions_keep_what_is_said_inside_null_events_or_refuse(tmp_path):
    stated = LowerPrevision.of(FULL)
    assert all(stated.bounds("b", given=H) == FULL.bounds("b", given=H) for H in subsets(X, 1))
    layered = ConditionalBelief(X, FULL.layers)
    for call in (
        lambda: LowerPrevision.of(layered),
        lambda: AcceptableGambles.of(stated),
        lambda: save(stated, tmp_path / "m.ine"),
    ):
        with pytest.raises(InputError, match="would forget"):
            call()
