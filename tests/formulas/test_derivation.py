"""Formulas against the numeric models, at random values, on boundaries and at breakpoints."""

import itertools
import operator
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

from imprecise import (
    CredalSet,
    InputError,
    LowerPrevision,
    P,
    ParametricModel,
    Space,
    dilates,
    models,
    propositions,
    vacuous_extension,
)
from imprecise.textbook import observables

x, y, z = sympy.symbols("x y z")
A, B, C = propositions("A B C")
GRID = [Fraction(value) for value in ("-1/2", "0", "1/4", "1/3", "1/2", "3/4", "1", "3/2")]


def at(item, values):
    return sympy.sympify(item).subs(values)


def random_problem(rng, symbols, is_conditional):
    """A space, and the same statements and query as functions of how each expression is to be read."""
    X = Space(range(rng.randint(2, 4)))

    def event():
        return set(rng.sample(X.outcomes, rng.randint(1, len(X) - 1)))

    def number():
        one, other = rng.choice(symbols), rng.choice(symbols)
        return rng.choice([one, one, one, 1 - one, one * other, one / 2, 1 / (2 + one**2), sympy.Rational(1, 2), 0, 1])

    def subject():
        return event() if rng.random() < 0.7 else [rng.choice([-1, 0, 1, 2, number()]) for _ in X]

    def read(item, value):
        return item if isinstance(item, set) else list(map(value, item))

    relations = [operator.ge, operator.le, operator.eq]
    parts = [
        (rng.choice(relations), subject(), event() if is_conditional and rng.random() < 0.6 else None, number())
        for _ in range(rng.randint(1, 3))
    ]
    query, given, rule = subject(), event() if rng.random() < 0.6 else None, rng.choice(["natural", "regular"])
    return (
        X,
        lambda value: [relation(P(read(f, value), given=B), value(bound)) for relation, f, B, bound in parts],
        lambda model, value: model.bounds(read(query, value), given=given, rule=rule),
    )


def value_in_pieces(formula, values):
    def holds(region):
        return region.contains(*values.values()) if len(values) == 1 else at(region, values)

    return {at(value, values) for value, region in formula.pieces if holds(region)}


@pytest.mark.parametrize("is_conditional", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_a_formula_is_the_numeric_bound_throughout_its_domain(seed, is_conditional):
    rng = random.Random(seed)
    symbols = [x, y][: 1 + seed % 2]
    X, statements, ask = random_problem(rng, symbols, is_conditional)
    model = ParametricModel(X, statements(lambda item: item), [each >= -1 for each in symbols])
    consistent = model.avoids_partial_loss()
    band = ask(model, lambda item: item) if not ~consistent else None
    ends = [
        end for formula in band or () for _, region in formula.pieces if len(symbols) == 1 for end in region.boundary
    ]
    points = [[end] for end in ends if end.is_Rational] + list(itertools.product(GRID, repeat=len(symbols)))
    for point in points if len(points) < 24 else rng.sample(points, 24):
        values = dict(zip(symbols, map(sympy.Rational, point), strict=True))
        numeric = LowerPrevision(X, statements(lambda item, values=values: at(item, values)))
        if not numeric.avoids_partial_loss():
            assert band is None or not at(model.domain, values)
            with pytest.raises(InputError, match="outside the domain"):
                (band or model).subs(values)
            continue
        expected = ask(numeric, lambda item, values=values: at(item, values))
        assert at(model.domain, values) and model.subs(values) == numeric and band.subs(values) == expected
        for formula, bound in zip(band, expected, strict=True):
            assert value_in_pieces(formula, values) == {at(formula.to_sympy(), values)} == {bound.to_sympy()}


@pytest.mark.parametrize("seed", range(15))
def test_the_two_routes_agree(seed, monkeypatch):
    rng = random.Random(seed)
    X = Space(range(5))
    rows = [[rng.randint(-2, 2) for _ in X] for _ in range(4)]
    statements = [P(rows[0]) >= x, P(rows[1]).between(y, y + z), P(rows[2]) == x * rng.randint(0, 1)]
    projected = ParametricModel(X, statements)
    if ~projected.avoids_partial_loss():
        return
    first = projected.lower(rows[3])
    monkeypatch.setattr("imprecise.formulas.routes.SPARE_BOUNDS", -99)
    covered = ParametricModel(X, statements)
    assert first == covered.lower(rows[3]) == first.to_sympy() and covered._projection is None
    assert covered.assuming(projected.domain).avoids_partial_loss()
    assert projected.assuming(covered.domain).avoids_partial_loss()


def test_irrational_breakpoints_and_jumps_are_exact():
    root = sympy.sqrt(2) / 2
    kink = ParametricModel(A.space, [P(A) == x**2, P(B) >= 0.5], x >= 0).lower(A & B)
    assert [region for _, region in kink.pieces] == [sympy.Interval(0, root), sympy.Interval.Lopen(root, 1)]
    assert kink.subs(x, root) == 0 and kink.subs(x, sympy.sqrt(3) / 2) == 0.25
    # A is null at the root alone, and the bounds given A are vacuous just there.
    model = ParametricModel(A.space, [P(A) == (2 * x**2 - 1) ** 2, P(A & ~B) == 0], [x >= 0, x <= 1])
    jump = model.lower(B, given=A)
    assert [tuple(piece) for piece in jump.pieces][1] == (0, sympy.FiniteSet(root))
    assert (jump.subs(x, root), jump.subs(x, "0.70710678"), (jump == 1).witness) == (0, 1, {x: root})
    circle = ParametricModel(A.space, [P(A) == (x**2 + y**2 - 3) ** 2, P(A & ~B) == 0]).lower(B, given=A)
    assert (circle.subs(x=1, y=sympy.sqrt(2)), circle.subs(x=1, y=1.5)) == (0, 1) and circle != 1
    cubic = ParametricModel(A.space, [P(A) == x**3 + x]).lower(A)
    assert cubic.pieces[0].region.sup == sympy.CRootOf(x**3 + x - 1, 0)


def test_formulas_read_as_a_textbook_prints_them():
    both = ParametricModel(A.space, [P(A) == x, P(B) == y, P(C, given=A) >= 0])
    assert str(both.bounds(A & B)) == "[Max(0, x + y - 1), Min(x, y)]" and len(both.lower(A & B).pieces) == 2
    tollens = ParametricModel(A.space, [P(~B) == x, P(B, given=A) == y]).lower(~A)
    *edges, (main, _) = tollens.to_sympy().args
    assert set(map(tuple, edges)) == {(1 - x, sympy.Eq(y, 0)), (x, sympy.Eq(y, 1))} and isinstance(main, sympy.Max)
    dilated = models.linear_vacuous(Space(range(4)), [0.25] * 4, x).lower({0, 3}, given={0, 1})
    assert str(dilated) == "(1 - x)/(2*(x + 1))" and dilated.to_latex() == r"\frac{1 - x}{2 \left(x + 1\right)}"
    steps = models.total_variation(Space(range(3)), [0.2, 0.3, 0.5], x).lower([0, 1, 3])
    assert [region.sup for _, region in steps.pieces] == [sympy.Rational(1, 2), sympy.Rational(4, 5), 1]
    assert isinstance(CredalSet.vacuous(Space([1, 2])).lower([x, 1]), sympy.Min)


X = Space(["a", "b", "c"])
NAMED = {
    "linear_vacuous": ([x, "1/4", 0.75 - x], y),
    "pari_mutuel": ([x, "1/4", 0.75 - x], y),
    "total_variation": ([x, "1/4", 0.75 - x], y),
    "constant_odds_ratio": ([x, "1/4", 0.75 - x], y),
    "probability_intervals": ([x, 0, y], [1, y, 0.5]),
    "pbox": ([0, x, 1], [y, 0.75, 1]),
    "density_ratio": ([x, 0, y / 2], [1, x, y]),
    "possibility": ([x * y**2 / (1 + y**2), 1, x],),
    "idm": ([x, 0, 2 * x], y),
}


@pytest.mark.parametrize("name", NAMED)
def test_a_named_model_with_symbols_is_the_numeric_one_for_each_value(name):
    model = getattr(models, name)(X, *NAMED[name])
    queries = [([3, 0, 1], None, None), ("a", {"a", "b"}, "natural"), ([0, 1, 2], {"a", "c"}, "regular")]
    bands = [model.bounds(f, given=given, rule=rule) for f, given, rule in queries]
    points = [{x: one, y: other} for one, other in itertools.product(GRID, repeat=2)]
    inside = [values for values in points if at(model.domain, values)]
    assert len(inside) > 8
    for values in inside:
        arguments = [[at(x, values) for x in each] if type(each) is list else at(each, values) for each in NAMED[name]]
        numeric = getattr(models, name)(X, *arguments)
        assert model.subs(values).name == name and model.subs(values) == numeric
        assert [band.subs(values) for band in bands] == [numeric.bounds(f, given=B, rule=r) for f, B, r in queries]


def test_other_spellings_of_a_named_model():
    n, N = sympy.symbols("n N", integer=True, nonnegative=True)
    assert models.idm(X, {"a": n, "b": N - n}).bounds("a") == (n / (N + 2), (n + 2) / (N + 2))
    assert models.idm(X, observations=list("aab"), s=x).lower("a") == 2 / (3 + x)
    assert models.linear_vacuous(X, np.array([1, 1, x]), "1/2", normalise=True).lower("c") == x / (2 * x + 4)
    assert models.linear_vacuous(X, [x, y, z], 0).lower("a") == 1 - y - z
    assert models.linear_vacuous(X, lambda each: x if each == "a" else (1 - x) / 2, 0).lower("b") == (1 - x) / 2
    weighted = models.pari_mutuel(X, [x, 1, 2], 0.5, normalise=True)
    assert weighted.subs(x=1) == models.pari_mutuel(X, [1, 1, 2], 0.5, normalise=True)
    softmax = np.exp([0.1, 0.7, -0.4]) / np.exp([0.1, 0.7, -0.4]).sum()
    assert abs(models.linear_vacuous(X, softmax, x).lower("a").subs(x=0.5) - softmax[0] / 2) < 1e-12
    assert (
        abs(
            models.linear_vacuous(X, [x, y, z], 0).lower("a").subs(zip((x, y, z), softmax * (1 + 1e-15), strict=True))
            - softmax[0]
        )
        < 1e-11
    )


def test_coherence_and_dilation_are_claims():
    model = ParametricModel(A.space, [P(A) >= x, P(A & B) >= 0.3], [x >= 0])
    coherent = model.is_coherent()
    assert (
        coherent.region == sympy.Interval(sympy.Rational(3, 10), 1) and not model.subs(coherent.witness).is_coherent()
    )
    assert model.assuming(x > 0.3).is_coherent()
    coins = ParametricModel(A.space, [P(A) == 0.5, P(B) == 0.5, P(A & B).between(0.25 - x, 0.25 + y)], [x >= 0, y >= 0])
    for strict in (False, True):
        claim = dilates(coins, B, [A, ~A], strict=strict)
        for values in ({x: one, y: other} for one, other in itertools.product(GRID[1:4], repeat=2)):
            assert bool(at(claim.region, values)) == bool(dilates(coins.subs(values), B, [A, ~A], strict=strict))


def test_symbols_in_factors_and_in_formulas_of_variables():
    odds = ParametricModel(A.space, [P(A) >= x * P(~A), x - P(B) >= 0], x > 0)
    assert odds.lower(A) == x / (1 + x) and "P(A) >= x P(¬A)" in repr(odds)
    bets = ParametricModel(A.space, [P(y * A - 1) >= 0])
    assert bets.lower(z * A) == sympy.Min(z, z / y) and repr(bets.subs(y=2).statements) == "(P(2 * A - 1) >= 0,)"
    coin = models.linear_vacuous(Space([False, True]), [0.5, 0.5], x)
    joint = vacuous_extension(coin, A) & LowerPrevision(A.space, [P(B) == 1])
    assert joint.lower(A & B) == (1 - x) / 2


@pytest.mark.parametrize("levels", [2, 3, 4])
def test_balke_and_pearls_terms_give_the_numeric_bounds(levels):
    model, effect = observables.instrument(levels)
    band, rng = model.bounds(effect), random.Random(levels)
    assert [len(end.pieces) for end in band] == [{2: 8, 3: 39, 4: 112}[levels]] * 2
    for _ in range(4):
        hidden = model.space.pmf(
            [rng.choice([0, 0, 0, 1, 5]) + (w == 0) for w in range(model.space.size)], normalise=True
        )
        values = {statement.lower: hidden.expectation(statement.gamble) for statement in model.statements}
        assert band.subs(values) == model.subs(values).bounds(effect)
