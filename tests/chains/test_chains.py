import dataclasses
import itertools
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    ConflictError,
    CredalSet,
    InputError,
    Likelihood,
    LowerPrevision,
    MarkovChain,
    MassFunction,
    P,
    Space,
    SureLossError,
    TooLargeError,
    marginal_extension,
    models,
    pool,
    update,
)
from imprecise.geometry.linear import Multiplier
from tests import shapes
from tests.oracles import dot, normalised, plain


@st.composite
def rows(draw, size):
    """Of every kind, and mostly with edges that are absent or may vanish."""
    X, kind = shapes.space(size), draw(st.integers(0, 5))
    if kind == 0:
        return draw(shapes.credal_sets(size))
    if kind == 1:
        return MassFunction(X, draw(shapes.masses(size, 2)))
    points = draw(st.lists(shapes.pmfs(size, 1) | shapes.pmfs(size), min_size=1, max_size=2))
    if kind == 2:
        return models.total_variation(X, points[0], draw(st.sampled_from([0, 0.25])))
    hull = CredalSet.from_points(X, points)
    return [models.outer_intervals(hull), hull, X.pmf(points[0])][kind - 3]


@st.composite
def chains(draw, most=4):
    size = draw(st.integers(1, most))
    return MarkovChain(shapes.space(size), [draw(rows(size)) for _ in range(size)]), draw(rows(size))


def vertices(model):
    return plain(CredalSet.of(model).vertices)


def path_pmfs(chain, start, steps):
    """The explicit joint model: the extreme pmfs of whole paths, where each choice may depend on the whole past."""
    choices = [vertices(row) for row in chain.rows.values()]
    joints = [{(x,): mass for x, mass in enumerate(p) if mass} for p in vertices(start)]
    for _ in range(steps):
        joints = [
            {(*path, y): joint[path] * q for path, p in zip(joint, picks, strict=True) for y, q in enumerate(p) if q}
            for joint in joints
            for picks in itertools.product(*(choices[path[-1]] for path in joint))
        ]
    return joints


@given(chains(most=2), st.integers(0, 2), st.data())
def test_finite_horizons_agree_with_the_joint_model_of_the_paths(instance, steps, data):
    chain, start = instance
    size = len(chain.space)
    f, joints = data.draw(shapes.vectors(size)), path_pmfs(chain, start, steps)

    def extent(values):
        return min(values), max(values)

    def expectations(payoff):
        return [sum(mass * payoff(path) for path, mass in joint.items()) for joint in joints]

    assert chain.after(steps, start=start).bounds(f) == extent(expectations(lambda path: f[path[-1]]))
    assert chain.total(f, steps + 1, start=start) == extent(expectations(lambda path: sum(f[x] for x in path)))
    seen = [data.draw(shapes.vectors(size, 0, 2)) for _ in range(steps)]

    def likelihood(path):
        return math.prod(row[x] for row, x in zip(seen, path[1:], strict=True))

    pairs = zip(expectations(lambda path: f[path[-1]] * likelihood(path)), expectations(likelihood), strict=True)
    if ratios := [top / bottom for top, bottom in pairs if bottom]:
        assert chain.filtered(seen, start=start).bounds(f) == extent(ratios)
    else:
        with pytest.raises(ConflictError, match=r"Observation \d"):
            chain.filtered(seen, start=start)


@given(chains(), st.integers(0, 3), st.data())
def test_each_step_is_the_hull_of_the_products_of_vertices_and_has_proofs(instance, steps, data):
    chain, start = instance
    f, backwards = data.draw(shapes.vectors(len(chain.space))), None
    for _ in range(steps):
        backwards = [min(dot(p, backwards or f) for p in vertices(row)) for row in chain.rows.values()]
    model = chain.after(steps, start=start)
    why = model.explain(f)
    assert model.lower(f) == why.value == min(dot(p, backwards or f) for p in vertices(start)) and why.check()
    assert chain.trajectory(steps, start=start).bounds(f) == [
        chain.after(k, start=start).bounds(f) for k in range(steps + 1)
    ]
    if len(f) <= 3:
        assert min(dot(p, f) for p in model.vertices) == why.value and why.pmf in model


def precise_hitting(matrix, target):
    """Probabilities and times from each state, by sympy."""
    size = len(matrix)

    def reaching(goal):
        for _ in range(size):
            goal = goal | {x for x in range(size) if x not in target and any(matrix[x][y] for y in goal)}
        return goal

    def solved(states, constants):
        system = sympy.Matrix(len(states), len(states), [(x == y) - matrix[x][y] for x in states for y in states])
        values = system.LUsolve(sympy.Matrix(constants)) if states else []
        return {x: Fraction(value.p, value.q) for x, value in zip(states, values, strict=True)}

    live = sorted(reaching(target) - target)
    sure = sorted(set(live) - reaching(set(range(size)) - reaching(target)))
    chances, times = solved(live, [sum(matrix[x][y] for y in target) for x in live]), solved(sure, [1] * len(sure))
    return (
        [chances.get(x, int(x in target)) for x in range(size)],
        [times.get(x, 0 if x in target else math.inf) for x in range(size)],
    )


@pytest.mark.parametrize("guessed_states", [0, 99])
@given(instance=chains(), data=st.data())
def test_hitting_bounds_are_the_extremes_over_all_precise_chains(guessed_states, instance, data):
    chain, start = instance
    flags = data.draw(shapes.vectors(len(chain.space), 0, 1))
    target, choices = shapes.event(flags), [vertices(row) for row in chain.rows.values()]
    if math.prod(map(len, choices)) > 60:
        return
    solved = [precise_hitting(matrix, set(np.flatnonzero(flags))) for matrix in itertools.product(*choices)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("imprecise.chains.hitting.iteration.GUESSED_STATES", guessed_states)
        queries = [
            (chain.hitting_probability, chain.explain_hitting_probability),
            (chain.hitting_time, chain.explain_hitting_time),
        ]
        for kind, (bounds, explain) in enumerate(queries):
            for first in (start, *(chain.space.pmf({state: 1}) for state in chain.space)):
                values = [
                    sum(mass * value for mass, value in zip(p, each[kind], strict=True) if mass)
                    for each in solved
                    for p in vertices(first)
                ]
                assert bounds(target, start=first) == (min(values), max(values))
            for side, end in zip(("lower", "upper"), bounds(target, start=start), strict=True):
                why = explain(target, start=start, side=side)
                assert why.value == end and why.check()


WALK = MarkovChain(
    Space(["a", "b", "c", "goal", "pit"]),
    {
        "a": {"a": (0, 1), "b": (0, 1)},
        "b": {"a": "20-50%", "c": "0-50%", "goal": "10-60%"},
        "c": {"c": "50-60%", "goal": "10-50%", "pit": "0-10%"},
        "goal": "goal",
        "pit": "pit",
    },
)


@pytest.mark.parametrize("explain", [WALK.explain_hitting_probability, WALK.explain_hitting_time])
@pytest.mark.parametrize("start", ["a", "b", "c"])
def test_the_certificate_of_one_side_does_not_pass_for_the_other(explain, start):
    lower, upper = (explain("goal", start=start, side=side) for side in ("lower", "upper"))
    assert lower.check() and upper.check() and "attains" in repr(lower) and "<table" in upper._repr_html_()
    stranger = MarkovChain(WALK.space, dict.fromkeys(WALK.space, "goal"))
    forgeries = [
        dataclasses.replace(lower, side="upper"),
        dataclasses.replace(upper, side="lower"),
        dataclasses.replace(lower, value=lower.value + 1),
        dataclasses.replace(lower, values={**lower.values, "c": lower.values["c"] / 2}),
        dataclasses.replace(lower, chain=upper.chain),
        dataclasses.replace(lower, chain=stranger),
    ]
    assert not any(forgery.check() for forgery in forgeries)


def test_a_fixed_point_that_is_not_the_least_is_refused():
    """The chain may stay for ever, so 1 solves the equation of the lower probability and is not the bound."""
    chain = MarkovChain(Space(["wait", "goal"]), {"wait": {"wait", "goal"}, "goal": "goal"})
    assert not dataclasses.replace(
        chain.explain_hitting_probability("goal", start="wait", side="upper"), side="lower"
    ).check()
    assert not dataclasses.replace(chain.explain_hitting_time("goal", start="wait", side="upper"), side="lower").check()


def test_an_infinite_time_prints_and_converts():
    bounds = WALK.hitting_time("goal", start="c")
    assert (repr(bounds), f"{bounds:.1f}", bounds.width) == ("[2, inf]", "[2.0, inf]", math.inf)
    assert bounds.upper is math.inf and 10**400 in bounds and math.inf in bounds and 1 not in bounds
    assert bounds.to_sympy() == sympy.Interval(2, sympy.oo) and r"\infty" in bounds.to_latex()
    assert WALK.hitting_time("goal", start="pit").width == 0


def random_intervals(rng, size, successors):
    def row(state):
        later = {(state + 1) % size, *rng.sample(range(size), successors - 1)}
        return {
            y: (rng.randint(0, 90 // successors) / 100, rng.randint(-(-100 // len(later)), 100) / 100) for y in later
        }

    return MarkovChain(Space(range(size)), row)


@pytest.mark.parametrize(("size", "successors"), [(40, 3), (40, 40), (150, 4)])
def test_larger_chains_agree_with_their_rows_one_by_one(size, successors):
    rng = random.Random(size)
    chain = random_intervals(rng, size, successors)
    f = backwards = [rng.randint(-(10**25), 10**25) for _ in range(size)]
    for _ in range(4):
        backwards = [row.lower(backwards) for row in chain.rows.values()]
    model = chain.after(4, start=3)
    assert model.lower(f) == backwards[3] == model.lower(f, given=chain.space)
    assert all(chain.explain_hitting_time({0, 1}, start=5, side=side).check() for side in ("lower", "upper"))


@pytest.mark.parametrize("digits", [2, 7, 30])
def test_limbs_multiply_exactly(digits):
    rng = random.Random(digits)
    weights = np.array([[rng.choice([10**digits, rng.randrange(10**digits)]) for _ in range(40)] for _ in range(30)])
    for vector in ([0] * 40, [2**640 - 1] * 40, [rng.getrandbits(rng.randrange(900)) for _ in range(40)]):
        column = np.array(vector, dtype=object)
        assert Multiplier(weights).times(column).tolist() == weights.astype(object).dot(column).tolist()


def test_ruin_on_a_thousand_states_has_its_closed_form_and_stays_sparse():
    chain = MarkovChain(Space(range(1001)), lambda x: {x - 1: "40-60%", x + 1: "40-60%"} if 0 < x < 1000 else x)
    odds = Fraction(3, 2)
    assert chain.hitting_probability(1000, start=500) == (1 / (odds**500 + 1), 1 / (odds**-500 + 1))
    assert chain.hitting_time({0, 1000}, start=500).upper > odds**500
    assert len(pickle.dumps(chain)) < 2_000_000


@pytest.mark.parametrize("seed", range(4))
def test_a_long_filter_agrees_with_the_loop_that_users_would_write(seed):
    rng = random.Random(seed)
    chain = random_intervals(rng, 4, 2 + seed % 3)
    X, least = chain.space, [1, 1, 1, seed % 2]  # some observations rule out the last state
    seen = [[rng.randint(low, 5) for low in least] for _ in range(25)]
    by_hand = CredalSet.vacuous(X)
    for likelihood in seen:  # rows that are pools take the general route
        rows = [pool(row, CredalSet.of(row).vertices[0]) for row in chain.rows.values()]
        by_hand = update(marginal_extension(by_hand, rows).map(lambda pair: pair[1], X), Likelihood(likelihood))
    filtered = chain.filtered(seen, start=set(X))
    assert filtered.bounds([3, 0, 1, 7]) == by_hand.bounds([3, 0, 1, 7]) and filtered.explain({1}).check()


def test_a_marginal_extension_that_forgets_its_first_variable_is_a_step():
    joint = marginal_extension(WALK.after(2, start="b"), WALK.rows, names="now next")
    assert (
        joint.marginal("next").bounds("c")
        == joint.bounds(joint.space["next"] == "c")
        == WALK.after(3, start="b").bounds("c")
    )


def test_every_way_to_write_the_rows_gives_the_same_chain():
    X, matrix = Space(["dry", "wet"]), [[0.75, 0.25], [0, 1]]
    spellings = [
        matrix,
        np.array(matrix),
        sympy.Matrix([[sympy.Rational(3, 4), 0.25], [0, 1]]),
        pd.DataFrame(matrix, index=list(X), columns=list(X)).iloc[::-1, ::-1],
        {"wet": "wet", "dry": {"wet": "25%", "dry": "3/4"}},
        {"dry": LowerPrevision(X, [P("wet") == 0.25]), "wet": {"wet"}},
        [[(0.75, 0.75), "25-25%"], ["0", "[0, 1]"]],
        np.array([[[0.75, 0.75], [0.25, 0.25]], [[0, 0], [1, 1]]]),
    ]
    counted = MarkovChain(X, pd.crosstab(["dry"] * 4 + ["wet"], ["dry"] * 3 + ["wet"] * 2), normalise=True)
    for chain in (counted, *(MarkovChain(X, rows) for rows in spellings)):
        assert chain.hitting_time("wet", start="dry") == (4, 4) and chain.after(2, start="dry").lower("dry") == 0.5625


def test_a_chain_is_learnt_from_one_sequence_or_from_several():
    X, days = Space(["dry", "wet", "snow"]), ["dry", "dry", "wet", "dry"]
    for data in (days, [days], pd.Series(days), np.array([days]), {"a": days[:2], "b": days[1:]}, [days, [], ["snow"]]):
        rows = MarkovChain.learn(X, data, s=1).rows
        assert (rows["dry"], rows["snow"]) == (models.idm(X, [1, 1, 0], 1), CredalSet.vacuous(X))
    with pytest.raises(InputError, match=r"Sequence 2: Observation 1: 'wett'.*'wet'"):
        MarkovChain.learn(X, [days, ["wett"]])


def test_whether_an_edge_may_vanish_does_not_hang_on_the_last_bits():
    X, rng = Space(["a", "b", "out"]), np.random.default_rng(0)
    for weights in rng.random((30, 2)):
        row = models.probability_intervals(X, [0, 0, 0], [*(weights / weights.sum()), 0.1])
        chain = MarkovChain(X, [row, row, "out"])
        if row.lower("out") > 0:  # by the last digits of the other bounds
            with pytest.raises(InputError, match="less than the rounding"):
                chain.hitting_probability("out", start="a")
            continue
        assert chain.hitting_probability("out", start="a") == (0, 1)
        assert chain.hitting_time("out", start="a").upper == math.inf
        assert chain.explain_hitting_time("out", start="a", side="upper").check()
    rare = MarkovChain(X, [[1 - math.exp(-40), 0, math.exp(-40)], "a", "out"])
    assert rare.hitting_probability("out", start="a") == (1, 1)


X = Space(["a", "b"])
GOOD = MarkovChain(X, {"a": "b", "b": [0.5, 0.5]})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: MarkovChain(X, {"a": "b"}), InputError, "No row is given for 'b'"),
        (lambda: MarkovChain(X, {"a": "b", "b": Space([1, 2]).pmf([1, 0])}), InputError, "row of 'b' is on"),
        (lambda: MarkovChain(X, {"a": "b", "b": [0.5, 0.6]}), InputError, "row of 'b'.*total"),
        (lambda: MarkovChain(X, {"a": "c", "b": "a"}), InputError, "row of 'a'.*'c' is not an outcome"),
        (lambda: MarkovChain(X, ["a", ["60-70%", "50-60%"]]), SureLossError, "row of 'b'"),
        (lambda: MarkovChain(X, ["a", LowerPrevision(X, [P("a") >= 0.6, P("b") >= 0.6])]), SureLossError, "row of 'b'"),
        (lambda: MarkovChain(X, X.pmf([1, 0])), InputError, "a model for each state"),
        (lambda: GOOD.after(-1, start="a"), InputError, "-1; it cannot be negative"),
        (lambda: GOOD.total("a", 2.5, start="a"), InputError, "whole number"),
        (lambda: GOOD.after(math.inf, start="a"), InputError, "no horizon"),
        (lambda: GOOD.after(10**9, start="a"), TooLargeError, "chain_digits"),
        (lambda: GOOD.after(1, start="c"), InputError, "The start: 'c'"),
        (lambda: GOOD.filtered([None, "a", [1, 0]], start="a"), ConflictError, "Observation 3"),
        (lambda: GOOD.filtered([[1, 1], [1, -1]], start="a"), InputError, "Observation 2.*negative"),
        (lambda: GOOD.filtered([0.5, 0.5], start="a"), InputError, "for just one"),
        (lambda: GOOD.hitting_time("c", start="a"), InputError, "'c' is not an outcome"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_edges_of_the_horizon():
    assert GOOD.total("a", 0, start="a") == (0, 0) and GOOD.total("a", 1, start="a") == (1, 1)
    assert GOOD.after(0, start="b") == GOOD.filtered([], start="b") == CredalSet.of(X.pmf([0, 1]))
    assert GOOD.hitting_probability(set(), start="a") == (0, 0) and GOOD.hitting_time(X, start="a") == (0, 0)
    assert GOOD.after(3000, start="a").lower("a") == normalised([2**3000 + 2, 2**3001 - 2])[0]


@pytest.mark.parametrize("kind", [scipy.sparse.csr_matrix, scipy.sparse.coo_array, np.asmatrix])
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_sparse_and_numpy_matrices_are_read_by_their_rows(kind):
    X, matrix = Space(["a", "b", "c"]), np.array([[0.5, 0.5, 0], [0, 0.25, 0.75], [1, 0, 0]])
    assert MarkovChain(X, kind(matrix)) == MarkovChain(X, matrix)


def test_numeric_states_as_observations():
    chain = MarkovChain(Space([0, 1]), [[0.9, 0.1], [0.2, 0.8]])
    assert chain.filtered(pd.Series([0, 1, None]), start=0) == chain.after(1, start=1)
    with pytest.raises(InputError, match="Observation 3: 2 is not a state"):
        chain.filtered([0, 1, 2], start=0)
    with pytest.raises(InputError, match="no transition"):
        MarkovChain.learn(chain.space, np.array([[0], [1], [0]]))


def test_two_transition_matrices_are_not_taken_for_ranges():
    X, matrices = Space([0, 1]), [[[0.5, 0.5], [0.3, 0.7]], [[0.3, 0.7], [0.5, 0.5]]]
    for spelling in (matrices, np.array(matrices)):
        with pytest.raises(InputError, match="two ranges, or a transition matrix"):
            MarkovChain(X, spelling)
    assert MarkovChain(X, [[(0.4, 0.6)] * 2] * 2).after(1, start=0).bounds({0}) == (0.4, 0.6)
    first, second = (MarkovChain(X, matrix) for matrix in matrices)
    assert second.after(1, start=first.after(1, start=0)).bounds({0}) == (0.4, 0.4)
