"""The three rules for floats: precision comes from the type, slack changes no number, and a jump is refused."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    Bayes,
    CredalNetwork,
    CredalSet,
    ImpreciseError,
    InputError,
    Jeffrey,
    Likelihood,
    LowerPrevision,
    LowerProbability,
    MarkovChain,
    Node,
    P,
    ParametricModel,
    Space,
    SureLossError,
    choose,
    exact,
    load,
    models,
    pool,
    propositions,
    save,
    update,
    variables,
)

X, Y, Z = Space(["a", "b", "c"]), Space(["ok", "fail"]), Space(["a", "b", "c", "d"])
OVER = 0.7767230365237853, 0.22327696347621476  # their decimals total 1 + 6e-17
UNDER = 0.7767230365237853, 0.22327696347621465  # and these 1 - 5e-17
DISTORTIONS = models.linear_vacuous, models.pari_mutuel, models.total_variation
generators = st.integers(0, 2**32).map(np.random.default_rng)


def attempt(query, *arguments):
    try:
        return query(*arguments)
    except ImpreciseError as error:
        return type(error)


def statements(lower, upper):
    return [each for x, low, high in zip(X, lower, upper, strict=True) for each in (P(x) >= low, P(x) <= high)]


BUILDERS = {
    "intervals": lambda lower, upper: models.probability_intervals(X, lower, upper),
    "statements": lambda lower, upper: CredalSet.from_statements(X, statements(lower, upper)),
    "prevision": lambda lower, upper: LowerPrevision(
        X, [*statements(lower, upper)[:4], P("c", given={"b", "c"}) >= lower[2]]
    ),
    "lower probability": lambda lower, upper: LowerProbability(X, {"a": lower[0], "b": lower[1], "c": lower[2]}),
    "pbox": lambda lower, upper: models.pbox(X, [lower[0], lower[0], 1], [upper[0], 1, 1]),
    "ratio": lambda lower, upper: models.density_ratio(X, lower, upper),
    "possibility": lambda lower, upper: models.possibility(X, [1, upper[0], lower[1]]),
}
NUMBERS = {
    "bounds": lambda M: [tuple(M.bounds(x)) for x in ("a", "b", "c", [3, -1, 2])],
    "natural": lambda M: tuple(M.bounds("b", given={"b", "c"})),
    "regular": lambda M: tuple(M.bounds("b", given={"b", "c"}, rule="regular")),
    "vertices": lambda M: [tuple(p) for p in CredalSet.of(M).vertices],
    "certificate": lambda M: (tuple((why := M.explain("c")).pmf), why.value, why.stakes),
    "update": lambda M: tuple(update(M, Likelihood([0, 1, 2])).bounds("b")),
    "hitting": lambda M: tuple(MarkovChain(X, [CredalSet.of(M), "a", "c"]).hitting_time("c", start="a")),
}
VERDICTS = {
    "coherent": lambda M: bool(LowerPrevision.of(M).is_coherent()),
    "member": lambda M: [p in CredalSet.of(M) for p in ([1, 0, 0], [0.5, 0.5, 0], [0.25, 0.25, 0.5])],
    "inclusion": lambda M: bool(CredalSet.of(M) <= models.probability_intervals(X, [0, 0, 0], [0.5, 1, 1])),
    "choice": lambda M: choose(M, [[1, 0, 0], [0, 1, 1], [0.5] * 3], "maximality"),
}


def answers(builder, queries, lower, upper):
    model = attempt(BUILDERS[builder], lower, upper)
    return model if isinstance(model, type) else {name: attempt(query, model) for name, query in queries.items()}


# Typed numbers that once passed for single precision, and that clash or tie in their last digits.
typed = st.one_of(
    st.sampled_from(["0", "0.25", "0.5", "1", "1.234e-8", "1e-18", "0.9999995", "0.49999997", "0.500000000001"]),
    st.sampled_from(["524289/1048576", "1048575/2097152", "1/3", "9999998/9999999", "1/10000000"]),
    st.integers(0, 10**8).map(lambda k: f"{k}e-8"),
)


@pytest.mark.parametrize("builder", BUILDERS)
@given(st.lists(st.tuples(typed, typed).map(lambda pair: sorted(pair, key=F)), min_size=3, max_size=3), st.booleans())
def test_typed_floats_give_the_answers_of_text(builder, pairs, is_open):
    lower, upper = zip(*pairs, strict=True)
    texts = list(lower), ["1"] * 3 if is_open else list(upper)
    floats = [[float(F(x)) for x in side] for side in texts]
    assert answers(builder, NUMBERS | VERDICTS, *floats) == answers(builder, NUMBERS | VERDICTS, *texts)


@pytest.mark.parametrize("builder", BUILDERS)
@given(generators, st.sampled_from([np.float64, np.float32]), st.sampled_from([1, 20]))
def test_computed_floats_that_fit_give_the_numbers_of_their_decimals(builder, rng, dtype, spread):
    centre = np.exp(rng.normal(size=3) * spread)
    centre /= centre.sum()
    sides = [
        side.astype(dtype)
        for side in (centre * rng.uniform(0.2, 0.9, 3), centre + (1 - centre) * rng.uniform(0.1, 0.9, 3))
    ]
    texts = [list(map(str, side)) for side in sides]
    found, wanted = answers(builder, NUMBERS, *sides), answers(builder, NUMBERS, *texts)
    if spread > 1 and not isinstance(found, type):  # an upper bound may then be 1 but for its last digits
        refused = {name for name in ("natural", "regular", "update", "hitting") if found[name] is InputError}
        wanted |= dict.fromkeys(refused, InputError)
    assert found == wanted


def test_a_typed_rare_probability_changes_no_other_bound():
    assert models.probability_intervals(Y, [0.99, 1.234e-8], [0.9999995, 0.01]).lower("fail") == F(5, 10**7)
    assert models.probability_intervals(Y, [1 / math.e, 0], [math.exp(-5e-13), 1]).lower("fail") == F(5, 10**13)


def test_a_double_that_was_a_single_is_a_double():
    masses = np.float32([0.6652409, 0.24472848, 0.09003057])
    for unmarked in (masses.tolist(), [float(str(x)) for x in masses]):
        stated = LowerPrevision(X, [P(x) == mass for x, mass in zip(X, unmarked, strict=True)])
        for build in (lambda: models.probability_intervals(X, unmarked, unmarked), lambda: stated.lower("a")):  # noqa: B023
            with pytest.raises(SureLossError, match=r'under 10\^-6.*astype\("float32"\)'):
                build()
        marked = np.array(unmarked).astype("float32")
        assert masses in models.probability_intervals(X, marked, marked)


def test_only_a_small_clash_of_floats_suggests_single_precision():
    for lower in ([0.5, 0.5, 0.01], ["0.5", "0.5", "1e-8"], np.float32([0.5, 0.5, 1e-5])):
        with pytest.raises(SureLossError) as refusal:
            models.probability_intervals(X, lower, [1, 1, 1])
        assert "float32" not in str(refusal.value)
    for build in (
        lambda: P("a").between(0.50000003, 0.5),
        lambda: models.probability_intervals(Y, [0.50000003, 0], [0.5, 1]),
        lambda: models.probability_intervals(Y, [0, 0], [1.0000001, 1]),
        lambda: models.pbox(X, [0.50000003, 0.5, 1], [1, 1, 1]),
        lambda: models.possibility(Y, [0.99999994, 0.5]),
    ):
        with pytest.raises(InputError, match="float32"):
            build()


def test_a_rescaled_pmf_is_known_to_its_rescaling():
    p = np.float32([0.6652409, 0.24472848, 0.09003057]).tolist()
    assert p in models.probability_intervals(X, [0, 0, 0], [p[0], 1, 1])
    assert p not in models.probability_intervals(X, [0, 0, 0], [p[0] - 1e-6, 1, 1])


def test_whole_numbers_and_declared_values_stay_distinct():
    stamp = 1700000000123.0
    for values in ([stamp, stamp + 1, stamp + 2], [stamp, stamp + 1, math.pi], [stamp + 0.123, stamp + 0.456, 0]):
        (time,) = variables(time=values)
        assert len(time == values[0]) == 1 and len(time > values[0]) == sum(x > values[0] for x in values)
    options = [[stamp, math.pi], [stamp + 1, math.pi]]
    assert choose(Y.pmf([1, 0]), options, "maximality") == choose(Y.pmf([1, 0]), options, "admissibility") == [1]


@pytest.mark.parametrize("builder", ["intervals", "statements", "lower probability"])
@given(generators, st.sampled_from([np.float64, np.float32]))
def test_a_clash_ends_by_the_least_move(builder, rng, dtype):
    lower = rng.dirichlet([1, 1, 1]).astype(dtype) * (1 + 2 * np.finfo(dtype).eps)
    (vertex,) = CredalSet.of(BUILDERS[builder](lower, [1, 1, 1])).vertices
    # The largest bound has the most room, and takes all of the move. A single may have a short reading by chance.
    others = [(F(mass), bound) for mass, bound in zip(vertex, lower, strict=True) if bound < lower.max()]
    assert all(mass in (F(str(bound)), F(exact(bound))) for mass, bound in others)


def test_rounding_is_no_probability(listing):
    A, B, C = propositions("A B C")
    apart = [P(A & B) == 0, P(C & A) == 0, P(C & B) == 0]
    for stated in ([P(A) == OVER[0], P(B) == OVER[1]], [P(A) >= OVER[0], P(B) >= OVER[1]]):
        assert LowerPrevision(A.space, stated + apart).bounds(C) == (0, 0)
    conditional = [P(A, given=C) == OVER[0], P(~A & B, given=C) == OVER[1]]
    assert LowerPrevision(A.space, conditional).upper(~A & ~B, given=C) == 0
    counts = models.exchangeable([A, B, C]) & [P(A & B & C) >= OVER[0], P(~A & ~B & ~C) >= OVER[1]]
    assert counts.upper(A & ~B) == 0 and counts.lower(~A) == F(str(OVER[1]))


def test_bounds_and_sets_that_miss_by_rounding_meet_in_a_face():
    x, above = math.pi / 10, math.nextafter(math.pi / 10, 1)
    left, right = (models.probability_intervals(X, [a, 0, 0], [b, 1, 1]) for a, b in ((0, x), (above, 1)))
    triangle = CredalSet.from_points(X, [[above, 1 - above, 0], [above, 0, 1 - above], [1, 0, 0]])
    crossed = models.probability_intervals(X, [above, 0, 0], [x, 1, 1])
    for model in (left & right, crossed, CredalSet.from_statements(X, P("a").between(above, x))):
        assert model.bounds("a").width == 0 and model.dimension == 1
    assert (left & triangle).bounds("a").width < 1e-16


def test_mobius_masses_come_from_the_numbers_as_given():
    values = {
        "a": OVER[0],
        "b": OVER[1],
        "c": 0,
        frozenset("ab"): 1,
        frozenset("ac"): OVER[0],
        frozenset("bc"): OVER[1],
    }
    L = LowerProbability(X, values)
    assert L.mobius()[{"a", "b"}] == F(-6, 10**17) and L.is_belief_function()


def nearly_null(spelling):
    """Models in which {c, d} has just the probability that the last digits of other numbers leave."""
    p, q, most = map(spelling, (*UNDER, 1 - 5e-14))
    stated = [P("a") == p, P("b") == q, P("c") >= P("d")]
    box = models.probability_intervals(Z, [p, q, 0, 0], [p, q, 1, 0])
    return [
        LowerPrevision(Z, stated),
        CredalSet.from_statements(Z, stated),
        box,
        pool(box, box),
        update(box, Likelihood([1, 2, 3, 4])),
        CredalSet.from_statements(Z, stated).map(lambda x: x, Z),
        models.pbox(Z, [p, most, 1, 1], [p, most, 1, 1]),
    ]


@pytest.mark.parametrize("rule", ["natural", "regular"])
def test_a_condition_that_rounding_alone_makes_possible_is_refused(rule):
    B = {"c", "d"}
    for model, as_text in zip(nearly_null(float), nearly_null(str), strict=True):
        for query in (
            lambda M: M.lower("c", given=B, rule=rule),
            lambda M: M.explain("c", given=B, rule=rule).value,
            lambda M: CredalSet.of(M).condition(B, rule=rule).lower("c"),
            lambda M: update(M, Bayes(B)).lower("c"),
            lambda M: update(M, Jeffrey([(B, 0.5), ({"a", "b"}, 0.5)])).outer.lower("c"),
        ):
            with pytest.raises(
                InputError, match=r"\{c, d\} has .* probability \d.*e-1\d.*If it is 0.*If it is positive"
            ):
                query(model)
            assert query(as_text) >= F(1, 4)


def test_a_condition_inside_another_is_refused_too():
    W = Space(["a", "b", "c", "d", "e"])
    B = {"a", "b", "c", "d"}
    stated = [P("a", given=B) == UNDER[0], P("b", given=B) == UNDER[1], P("c", given=B) >= P("d", given=B)]
    with pytest.raises(InputError, match="given another condition"):
        LowerPrevision(W, stated).lower("c", given={"c", "d"})


def test_a_tiny_probability_that_was_given_is_positive():
    tiny, B = math.exp(-40), {"c", "d"}
    for model in (
        LowerPrevision(Z, [P("a") >= 1 / math.e, P("c") >= tiny, P("d") <= tiny]),
        models.probability_intervals(Z, [1 / math.e, 0, tiny, 0], [1, 1, tiny, tiny]),
        models.probability_intervals(Z, [1 / math.e, 0, 1e-18, 0], [1, 1, 1e-18, 1e-18]),
        *(distortion(Z, [*OVER, tiny, tiny], 0) for distortion in DISTORTIONS),
    ):
        assert model.lower("c", given=B) == model.lower("c", given=B, rule="regular") == F(1, 2)
    for distortion in (models.linear_vacuous, models.total_variation):
        assert distortion(Z, [*OVER, 0, 0], tiny).upper("c", given=B, rule="regular") == 1
    with pytest.raises(InputError, match="less than the rounding"):  # the radius takes all of B's probability but 1e-16
        models.total_variation(Z, [OVER[0], 0, OVER[1], 0], 0.2232769634762146).lower("c", given=B)


def test_evidence_in_a_network_that_rounding_alone_makes_possible_is_refused():
    def bound(p, q):
        root = Node("root", models.probability_intervals(X, [p, q, 0], [p, q, 1]))
        net = CredalNetwork(
            [root, Node("alarm", lambda x: x == "c", ["root"], [False, True]), Node("coin", Y.pmf([0.5, 0.5]))]
        )
        return net.lower(net["coin"] == "ok", given=net["alarm"] == 1)

    with pytest.raises(InputError, match="less than the rounding"):
        bound(*UNDER)
    assert bound(*map(str, UNDER)) == F(1, 2) and bound(*OVER) == 0


def test_a_transition_that_rounding_alone_makes_possible_is_refused():
    def chain(row):
        return MarkovChain(X, {"a": row, "b": "a", "c": "c"})

    may_leave = models.probability_intervals(X, [*UNDER, 0], [1, 1, 1])
    must_leave = CredalSet.from_statements(X, P({"a", "b"}) <= math.exp(-3.3e-13))
    for row in (may_leave, must_leave):
        for query in (chain(row).hitting_probability, chain(row).hitting_time):
            with pytest.raises(InputError, match=r"transition from 'a' to \{c\}"):
                query("c", start="a")
        assert chain(row).hitting_probability("c", start="c") == (1, 1)
    with pytest.raises(InputError, match="transition from"):
        chain(may_leave).filtered(["c"], start="a")
    assert chain(may_leave).hitting_probability("b", start="a").upper == 1  # which does not hang on it
    assert chain(models.probability_intervals(X, [*OVER, 0], [1, 1, 1])).hitting_probability("c", start="a") == (0, 0)
    given_as_such = models.probability_intervals(X, [1 / math.e, 0, math.exp(-40)], [1, 1, 1])
    assert chain(given_as_such).hitting_probability("c", start="a") == (1, 1)


def test_a_start_that_rounding_alone_makes_endless_is_refused():
    chain = MarkovChain(X, {"a": "b", "b": "b", "c": "c"})
    with pytest.raises(InputError, match=r"A start in \{c\}"):
        chain.hitting_time("b", start=models.probability_intervals(X, [*UNDER, 0], [1, 1, 1]))


def test_a_saved_model_keeps_its_numbers(tmp_path):
    for model in (
        models.probability_intervals(X, [str(OVER[0]), OVER[1], 0], [1, 1, 1]),
        CredalSet.from_statements(X, [P("a") >= OVER[0], P("b") >= OVER[1]]),
    ):
        save(model, tmp_path / "model.json")
        assert list(map(tuple, load(tmp_path / "model.json").vertices)) == list(map(tuple, model.vertices))


def test_values_outside_a_domain_by_rounding_move_to_its_boundary():
    x, y = sympy.symbols("x y")
    M = ParametricModel(X, [P("a") >= x, P("b") >= y], assuming=[x >= 0, y >= 0])
    assert M.upper("c").subs(x=OVER[0], y=OVER[1]) == M.subs(x=OVER[0], y=OVER[1]).upper("c") == 0
    assert M.lower("b").subs(x=OVER[0], y=OVER[1]) == F(str(OVER[1]))
    assert LowerPrevision(X, []) == ParametricModel(X, [P("a") >= x], assuming=x <= 0)


@given(generators, st.sampled_from([np.float64, np.float32]))
def test_sets_that_share_a_computed_pmf_meet_in_either_order(rng, dtype):
    weights = np.exp(rng.normal(size=3) * 8).astype(dtype)
    row = weights / weights.sum()
    first, second = (models.probability_intervals(X, row * dtype(mask), [1, 1, 1]) for mask in ([1, 0, 0], [0, 1, 1]))
    assert row in first & second and row in second & first


def test_whole_numbers_get_no_slack_from_their_neighbours_or_their_size():
    for offset, company in ((1700000000123.0, 1 / math.pi), (1e6, np.float32(0.3))):
        best = P([offset, offset + 1, offset + 2]) >= offset + 2
        assert not LowerPrevision(X, [best, P("a") >= company]).avoids_sure_loss()
        assert np.array([company, 0.05, 0.95 - company], type(company)) not in CredalSet.from_statements(X, best)
    assert LowerPrevision(X, [P("a") == 0.9999995, P("b") <= np.float32(0.3)]).bounds("b", given={"b", "c"}) == (0, 1)


def test_regular_extension_does_not_magnify_rounding_inside_its_condition():
    def built(p, q):
        M = CredalSet.from_statements(Z, [P({"a", "d"}) >= p, P("b") >= q])
        net = CredalNetwork([Node("x", M)])
        return [
            lambda: M.upper("c", given={"c", "d"}, rule="regular"),
            lambda: update(pool(M, Z.pmf([0, 0, 0, 1])), Bayes({"c", "d"})).upper("c"),
            lambda: net.upper(net["x"] == "c", given=net["x"].isin(["c", "d"]), rule="regular"),
        ]

    for query in built(*UNDER):
        with pytest.raises(InputError, match=r"the outcome \{c\} has upper probability 5e-17"):
            query()
    assert [query() for query in built(*OVER)] == [0] * 3 and [query() for query in built(*map(str, UNDER))] == [1] * 3


def test_many_sums_of_one_computed_pmf_fit():
    masses, W = np.random.default_rng(0).dirichlet([1] * 7), Space(range(7))
    events = [[k for k in W if mask >> k & 1] for mask in range(1, 2**7 - 1)]
    (vertex,) = LowerProbability(W, [(set(A), masses[A].sum()) for A in events]).vertices
    assert list(map(float, vertex)) == pytest.approx(masses, abs=1e-15)


def test_an_inclusion_allows_for_the_rounding_of_the_inner_model(listing):
    A, _ = propositions("A B")
    inner = LowerPrevision(A.space, [P(A) >= math.pi / 10])
    assert inner <= LowerPrevision(A.space, [P(A) >= "0.31415926535897932"])
    assert not inner <= LowerPrevision(A.space, [P(A) >= "0.3141592654"])
