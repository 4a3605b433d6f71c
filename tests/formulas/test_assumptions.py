"""A symbol's own assumptions, what `assuming` takes, and the equality of models."""

import operator
import random
from fractions import Fraction

import pytest
import sympy

from imprecise import (
    Claim,
    CredalSet,
    InputError,
    LowerPrevision,
    P,
    ParametricModel,
    Space,
    load,
    models,
    propositions,
    save,
)

x, y, p, d = sympy.symbols("x y p d")
X, X3 = Space(["a", "b"]), Space(["a", "b", "c"])
A, B = propositions("A B")
HALF = sympy.Rational(1, 2)
TRIALS = [-1, -HALF, 0, HALF, 1]


def centred(symbol):
    """A model whose domain would be [-1, 1], but for the symbol's assumptions."""
    return ParametricModel(X, [P("a") == (1 + symbol) / 2])


HONOURED = {
    "positive extended_positive": ([HALF, 1], [-1, -HALF, 0]),
    "negative extended_negative": ([-1, -HALF], [0, HALF, 1]),
    "nonnegative extended_nonnegative": ([0, HALF, 1], [-1, -HALF]),
    "nonpositive extended_nonpositive": ([-1, -HALF, 0], [HALF, 1]),
    "nonzero extended_nonzero": ([-1, -HALF, HALF, 1], [0]),
    "zero": ([0], [-1, -HALF, HALF, 1]),
    "integer": ([-1, 0, 1], None),
    "real extended_real finite complex commutative hermitian": (TRIALS, None),
    "imaginary infinite": (None, TRIALS),
    "rational irrational algebraic transcendental noninteger even odd prime composite polar postive": (None, None),
}


@pytest.mark.parametrize(
    ("word", "value", "allowed"),
    [
        (word, value, allowed)
        for words, pair in HONOURED.items()
        for word in words.split()
        for value, allowed in zip((True, False), pair, strict=True)
    ],
)
def test_each_assumption_is_honoured_or_refused(word, value, allowed):
    symbol = sympy.Symbol("t", **{word: value})
    if allowed is None:
        for attempt in (
            centred,
            lambda t: models.linear_vacuous(X, [t, 1 - t], 0),
            lambda t: centred(x).lower("a") < t,
        ):
            with pytest.raises(InputError, match=r"t is (assumed|not a real)"):
                attempt(symbol)
        return
    lower = centred(symbol).lower("a")
    assert [t for t in TRIALS if not ~(lower == (1 + t) * HALF)] == allowed


def test_assumptions_combine_and_are_saved(tmp_path):
    n = sympy.Symbol("n", integer=True, extended_negative=False, zero=False)
    save(centred(n), tmp_path / "model.json")
    assert load(tmp_path / "model.json").lower("a") == 1


def test_a_numeric_model_refuses_a_payoff_that_is_not_real():
    with pytest.raises(InputError, match="not a real symbol"):
        CredalSet.vacuous(X).lower([sympy.Symbol("i", imaginary=True), 0])


@pytest.mark.parametrize("twin", [sympy.Symbol("x", positive=True), sympy.Dummy("x")])
def test_two_symbols_of_one_name_are_refused_wherever_they_meet(twin):
    for attempt in (
        lambda: centred(x) & centred(twin),
        lambda: centred(x) == centred(twin),
        lambda: centred(x).assuming(twin < 1),
        lambda: centred(x).lower([twin, 0]),
        lambda: centred(x).lower("a") + centred(twin).lower("a"),
        lambda: models.linear_vacuous(X, [x, 1 - x], twin),
    ):
        with pytest.raises(InputError, match="Two symbols are called x"):
            attempt()


def test_assuming_takes_lists():
    model = ParametricModel(A.space, [P(A) == x, P(B) == y])
    for given in ([[x <= y, y < 0.5]], [(x <= y, y < 0.5)], [[x <= y], y < 0.5], [sympy.Tuple(x <= y, y < 0.5)]):
        upper = model.assuming(*given).upper(A & B)
        assert upper == x and upper < 0.5


@pytest.mark.parametrize(
    "model",
    [
        ParametricModel(X, [P("a") == 2 * x**2 - 1]),
        ParametricModel(X, [P("a") == x**3 + x]),
        ParametricModel(X, [P("a") == 1 / (x**2 - 2)]),
        ParametricModel(X, [P("a") == x / 2], sympy.Eq(x**2, 2)),
        ParametricModel(X, [P("a") >= x * y / (x + y)]),
        ParametricModel(X, [P("a") >= 0.5]),
        models.idm(X, [sympy.Symbol("n", integer=True), 3], 2),
    ],
)
def test_a_model_takes_back_its_domain(model, tmp_path):
    again = model.assuming(model.domain)
    assert again.domain == model.domain and again.avoids_partial_loss() and again.lower("a") == model.lower("a")
    save(again, tmp_path / "model.json")
    assert load(tmp_path / "model.json").domain == model.domain


@pytest.mark.parametrize("symbol", [x, sympy.Symbol("n", integer=True)])
@pytest.mark.parametrize("relation", [operator.lt, operator.le, operator.eq, operator.ge])
def test_a_model_takes_back_the_region_of_a_claim(symbol, relation):
    model = ParametricModel(X, [P("a") == 1 / (1 + symbol**2)])
    claim = relation(model.lower("a"), 0.2 if symbol.is_integer else 0.25)
    narrowed = relation(model.assuming(claim.region).lower("a"), 0.2 if symbol.is_integer else 0.25)
    assert narrowed and not claim
    assert all(narrowed.domain.subs(symbol, t) == claim.region.contains(t) for t in (-3, -2, -1, 0, 2, 7))


@pytest.mark.parametrize("relation", ["<", "<=", "==", "!=", ">=", ">"])
@pytest.mark.parametrize("root", [sympy.sqrt(2) / 2, 1 - sympy.sqrt(3), sympy.CRootOf(x**3 + x - 1, 0)])
def test_a_condition_may_compare_with_a_root(relation, root):
    for condition in (sympy.Rel(x, root, relation), sympy.Rel(root, x, relation)):
        domain = centred(x).assuming(condition).domain
        assert all(domain.subs(x, t) == condition.subs(x, t) for t in (*TRIALS, root, sympy.Rational(7, 10)))


def test_a_formula_equals_its_own_sympy_form_with_irrational_breakpoints():
    jump = ParametricModel(A.space, [P(A) == (2 * x**2 - 1) ** 2, P(A & ~B) == 0]).lower(B, given=A)
    assert jump.to_sympy().has(sympy.sqrt(2)) and jump == jump.to_sympy()


def test_what_cannot_be_assumed_is_refused():
    with pytest.raises(InputError, match=r"its \.region"):
        centred(x).assuming(centred(x).lower("a") > 0)
    with pytest.raises(InputError, match="which symbol"):
        centred(x + y).assuming(sympy.Interval(0, 1))
    with pytest.raises(InputError, match="integer=True"):
        centred(x).assuming(sympy.S.Integers)
    with pytest.raises(InputError, match="domain is empty"):
        centred(x).assuming(sympy.S.EmptySet).lower("a")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            models.linear_vacuous(X, [p, 1 - p], d),
            models.probability_intervals(X, [(1 - d) * p, (1 - d) * (1 - p)], [1, 1]),
        ),
        (ParametricModel(X, [P("a") >= x]), ParametricModel(X, [P("b") <= 1 - x, P("a") >= x - 1])),
        (ParametricModel(A.space, [P(B, given=A) >= x]), ParametricModel(A.space, [P(A & B) >= x * P(A)])),
        (ParametricModel(A.space, [P(A) == 0, P(B, given=A) == x]), ParametricModel(A.space, [P(~A) == 1])),
        (centred(x), centred(x).assuming(x > 0)),
        (ParametricModel(X, [P("a") >= x], x <= 0), CredalSet.vacuous(X)),
        (ParametricModel(X, [P("a") == x], sympy.Eq(2 * x, 1)), CredalSet.of(X.pmf([0.5, 0.5]))),
        (ParametricModel(X, [P("a") >= x**2 + 2]), ParametricModel(X, [P("b") >= x**2 + 3])),
    ],
)
def test_equal_sets_are_equal_however_they_are_stated(one, other):
    for claim in (one == other, other == one):
        assert isinstance(claim, Claim) and claim
    assert (one != other) is False and (other != one) is False


def test_a_failed_equality_says_where_and_why():
    model = ParametricModel(X, [P("a") >= x], x >= 0)
    claim = model == ParametricModel(X, [P("a") >= x**2])
    assert claim.region == sympy.FiniteSet(0, 1) and "only the right side has a pmf that breaks P(a) >= x" in repr(
        claim
    )
    assert (model == LowerPrevision(X, [P("a") >= 0.5])).region == sympy.FiniteSet(HALF)
    assert (model == X.pmf([1, 0])).region == sympy.FiniteSet(1)
    assert (centred(x) == centred(x) & LowerPrevision(X, [P("a") <= 0.5])).region == sympy.Interval(-1, 0)
    assert model != ParametricModel(X3, [P("a") >= x]) and model != "a" and model != centred(y)
    with pytest.raises(InputError, match="do not meet"):
        _ = model == model.assuming(x < 0)
    with pytest.raises(TypeError, match="unhashable"):
        hash(model)


@pytest.mark.parametrize("seed", range(12))
def test_equality_agrees_with_the_numeric_credal_sets(seed):
    rng = random.Random(seed)

    def statement():
        relation, given = rng.choice([operator.ge, operator.le]), rng.choice([None, None, {"a", "b"}])
        return relation, rng.choice(["a", "b", {"a", "c"}]), given, rng.choice([x, 1 - x, x / 2, x * x])

    def stated(parts):
        return [relation(P(event, given=given), bound) for relation, event, given, bound in parts]

    def numeric(parts, value):
        rows = [
            relation(P(X3.event(event) & X3.event(given or X3)), bound.subs(x, value) * P(given or X3))
            for relation, event, given, bound in parts
        ]
        return CredalSet.from_statements(X3, rows)

    first = [statement(), statement()]
    second = [*first[: 1 + seed % 2], statement()]
    claim = ParametricModel(X3, stated(first)) == ParametricModel(X3, stated(second))
    values = [Fraction(k, 6) for k in range(-1, 8)] + ([] if claim else [claim.witness[x]])
    for value in [value for value in values if claim.domain.subs(x, value)]:
        one, other = (numeric(parts, value) for parts in (first, second))
        assert bool(claim.region.contains(value)) == (one == other)
