import operator
import pickle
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
    SureLossError,
    TooLargeError,
    choose,
    exact,
    limits,
    load,
    models,
    plot,
    propositions,
    save,
)
from imprecise.formulas import solver_process
from imprecise.textbook import Result, verify

x, y, z = sympy.symbols("x y z")
A, B = propositions("A B")
X = Space(["a", "b"])
PONENS = ParametricModel(A.space, [P(A) == x, P(B, given=A) == y])
FRECHET = ParametricModel(A.space, [P(A) == x, P(B) == y])
RELATIONS = [operator.eq, operator.le, operator.lt, operator.ge, operator.gt]
QUARTERS = [{x: sympy.Rational(i, 4), y: sympy.Rational(j, 4)} for i in range(5) for j in range(5)]


def test_either_side_may_be_the_formula():
    lower = PONENS.lower(B)
    for claim in (
        lower == x * y,
        x * y == lower,
        lower <= x,
        x >= lower,
        lower >= 0,
        Fraction(1) >= lower,
        exact(2) > lower,
    ):
        assert isinstance(claim, Claim) and claim and claim.witness is None
    assert lower <= PONENS.upper(B) and lower != x and (lower != y * x) is False and lower != "1/2"
    assert PONENS.bounds(B) == (x * y, x * y + 1 - x) and x * y in PONENS.bounds(B) and y not in FRECHET.bounds(A & B)


@pytest.mark.parametrize("seed", range(30))
def test_claims_and_arithmetic_agree_with_the_numeric_models(seed):
    rng = random.Random(seed)
    queries = [(rng.choice([PONENS, FRECHET]), rng.choice([A & B, A ^ B, B]), rng.choice([None, A, B])) for _ in "ab"]
    combine = rng.choice(
        [operator.add, operator.sub, operator.mul, lambda f, g: abs(f - 2 * g), lambda f, g: f / (1 + g) ** 2]
    )
    other = rng.choice(
        [x, x * y, sympy.Rational(1, 2), sympy.Max(0, x + y - 1), sympy.Piecewise((x, y > 0.5), (y, True))]
    )
    relation = rng.choice(RELATIONS)
    formula = combine(*(model.lower(f, given=given) for model, f, given in queries))
    claim = relation(formula, other)

    def numeric(values):
        return combine(*(model.subs(values).lower(f, given=given) for model, f, given in queries))

    def holds(values):
        return relation(numeric(values), exact(other.subs(values)))

    assert claim or not holds(claim.witness)
    for values in rng.sample(QUARTERS, 10):
        assert formula.subs(values) == numeric(values) == exact(formula.to_sympy().subs(values))
        assert bool(claim.region.subs(values)) == holds(values) and (holds(values) or not claim)


def test_planted_errors_are_found_however_small():
    lower, third = FRECHET.lower(A & B), sympy.Rational(1, 3)
    true = sympy.Max(0, x + y - 1)
    assert lower == true and lower != true + x * y / 10**40
    claim = lower == sympy.Piecewise((1, sympy.Eq(x, third) & sympy.Eq(y, third / 7)), (true, True))
    assert claim.witness == {x: Fraction(1, 3), y: Fraction(1, 21)} and "the other side is 1" in repr(claim)
    assert not lower < 1 and (lower < 1).witness == {x: 1, y: 1}
    undefined = PONENS.lower(A) == (x * y + x) / (y + 1) + (x**2 - x * x * y) / (1 - y) - x**2
    assert undefined.witness[y] == 1 and "is not defined" in repr(undefined)


def test_regions_answer_for_which_values():
    lower = models.linear_vacuous(X, [0.5, 0.5], x).lower("a")
    assert (lower**2 > 0.125).region == sympy.Interval.Ropen(0, 1 - sympy.sqrt(2) / 2)
    assert (lower == 0.25).region == sympy.FiniteSet(sympy.Rational(1, 2)) and (lower > 1).region is sympy.S.EmptySet
    assert ((lower < 0.1) | ~(lower <= 0.4)).region == sympy.Interval.Ropen(0, exact(0.2)) | sympy.Interval.Lopen(
        exact(0.8), 1
    )
    assert (1 / lower).domain == sympy.And(x >= 0, x < 1)


def test_whole_numbers_stay_whole():
    n = sympy.Symbol("n", integer=True, nonnegative=True)
    lower = models.idm(X, [n, 10 - n], 2).lower("a")
    assert (lower <= 0.1) | (lower >= "1/6") and (lower < 0.8).witness == {n: 10}
    assert list((lower < 0.2).region) == [0, 1, 2]
    with pytest.raises(InputError, match="whole number"):
        lower.subs(n=0.5)


def test_what_is_undecided_is_never_true(monkeypatch):
    lower = PONENS.lower(B)
    monkeypatch.setattr(solver_process._Process, "ask", lambda *_: {"result": "unknown"})
    with pytest.raises(TooLargeError, match="nothing is proved"):
        _ = lower <= x


def test_limits(monkeypatch):
    with pytest.raises(TooLargeError, match="degree"):
        ParametricModel(X, [P("a") >= (x + y) ** 10**6])
    with pytest.raises(TooLargeError):
        models.total_variation(Space(range(40)), [1 / 40] * 40, x)
    monkeypatch.setattr(limits, "pieces", 2)
    with pytest.raises(TooLargeError, match=r"limits\.pieces"):
        ParametricModel(A.space, [P(A) == x, P(B, given=A) == y]).lower(A, given=B)


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: ParametricModel(X, [P("a") >= x + 1, P("a") <= x]).lower("a"), SureLossError, "domain is empty"),
        (lambda: ParametricModel(X, [P("a", given="a") <= x], x < 1).domain, SureLossError, "domain is empty"),
        (lambda: ParametricModel(X, [P("a") >= x], [x > 1, x < 0]).lower("a"), InputError, "domain is empty.*x > 1"),
        (
            lambda: ParametricModel(X, [P("a") >= sympy.sqrt(x)]),
            InputError,
            r"Statement 1: sqrt\(x\) is not a rational",
        ),
        (lambda: ParametricModel(X, [P("a") >= sympy.Max(x, y)]), InputError, "not a rational"),
        (lambda: ParametricModel(X, [P("a") >= sympy.pi * x]), InputError, "pi is irrational"),
        (lambda: PONENS.lower(sympy.exp(x) * A), InputError, r"exp\(x\) is not a rational"),
        (lambda: PONENS.lower(B) <= 2**x, InputError, "not a rational"),
        (lambda: ParametricModel(X, [P("a") >= x], x == 1), InputError, "sympy.Eq"),
        (lambda: ParametricModel(X, [P("a") >= x], "x > 0"), InputError, "conditions"),
        (lambda: PONENS.lower(B) == sympy.Symbol("x", positive=True), InputError, "Two symbols are called x"),
        (lambda: PONENS.lower(B).subs({x: 1}), InputError, "No value is given for y"),
        (lambda: PONENS.subs({x: 1, y: 1, z: 1}), InputError, "z is not one of the symbols, which are x, y"),
        (lambda: PONENS.lower(B).subs(x=2, y=0), InputError, "x = 2, y = 0 is outside the domain, which needs x <= 1"),
        (lambda: PONENS.subs(x=2, y=0), InputError, "outside the domain"),
        (lambda: PONENS.lower(B).subs(x=y, y=0), InputError, "The value of x"),
        (lambda: PONENS.lower(B).subs(x=1 / sympy.pi, y=0), InputError, "root of a polynomial"),
        (lambda: PONENS.lower(B) / (PONENS.lower(B) - x * y), InputError, "divides by zero"),
        (
            lambda: (PONENS.assuming(x < 0.3).lower(A) > 2) & (PONENS.assuming(x > 0.6).lower(A) > 2),
            InputError,
            "not meet",
        ),
        (lambda: ParametricModel(X, [P("a") >= sympy.Symbol("r", prime=True) / 9]), InputError, "assumed prime"),
        (lambda: ParametricModel(X, [P("a") >= x], [x != 1]), InputError, "sympy.Ne"),
        (
            lambda: models.linear_vacuous(X, [x, y], 0, normalise=True).lower("a").subs(x=-1, y=-1),
            InputError,
            "outside",
        ),
        (lambda: plot(models.idm(X, [1, 1], x).lower("a"), over=(-3, -2)), InputError, "outside the domain"),
        (lambda: bool(PONENS.lower(B)), InputError, "subs"),
        (lambda: LowerPrevision(X, [P("a") >= x]), InputError, "ParametricModel"),
        (lambda: CredalSet.of(PONENS), InputError, "subs"),
        (lambda: choose(PONENS, [A, B], "maximin"), InputError, "subs"),
        (lambda: models.linear_vacuous(X, [x, 1 - x], 2), InputError, "out of the range"),
        (lambda: models.linear_vacuous(X, [x, 2 - x], 0), InputError, "normalise"),
        (lambda: models.possibility(Space(["a", "b", "c"]), [1, x, y]), InputError, "order of"),
        (lambda: plot(PONENS.bounds(B)), InputError, "bounds.lower"),
        (lambda: plot(PONENS.lower(B) + z), InputError, "one symbol or two"),
    ],
)
def test_bad_input_names_the_cause(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


def test_names_of_symbols_stay_text(tmp_path):
    evil, greek = sympy.Symbol(r"\input{x}) (assert false", positive=True), sympy.Symbol(r"\alpha_1")
    lower = ParametricModel(X, [P("a") >= evil * greek]).lower("a")
    save(lower, tmp_path / "formula.json")
    assert load(tmp_path / "formula.json").symbols == lower.symbols and lower != 0
    assert r"\input" not in lower.to_latex() and r"\alpha_{1}" in lower.to_latex()
    plot(lower).figure.canvas.draw()
    assert pickle.loads(pickle.dumps(lower == 0)).witness == (lower == 0).witness


def test_a_users_result_can_expect_a_formula():
    lower = FRECHET.lower(A & B)
    right = [
        Result("", lambda: lower, sympy.Max(x + y - 1.0, 0)),
        Result("", lambda: FRECHET.domain, (abs(2 * x - 1) <= 1) & (y**2 <= y)),
    ]
    wrong = [
        Result("", lambda: lower, x + y - 1),
        Result("", lambda: FRECHET.domain, x >= 0),
        Result("", lambda: lower, "yes"),
    ]
    assert verify(right + wrong).mismatches == wrong


def test_curves_mark_their_breakpoints_and_jumps():
    model = ParametricModel(A.space, [P(A) == 2 * x**2 - 1, P(A & ~B) == 0], x >= 0)
    ax = plot(model.bounds(B, given=A))
    assert r"$\frac{\sqrt{2}}{2}$" in [label.get_text() for label in ax.get_xticklabels()]
    dots = {
        (*line.get_xydata()[0].round(3), line.get_markerfacecolor() == line.get_color())
        for line in ax.lines
        if line.get_marker() == "o"
    }
    assert {(0.707, 0, True), (0.707, 1, False), (1, 1, True)} <= dots
    unbounded = plot({"s": models.idm(X, [1, 5], x).upper("a")}, over=(0, 50))
    assert unbounded.lines[0].get_xydata()[-1] == pytest.approx((50, 51 / 56))


def test_regions_of_two_symbols_are_those_of_the_pieces():
    ax = plot(FRECHET.upper(A & B))
    names = [text.get_text() for text in ax.get_legend().get_texts()]
    holding = {
        name: shape.get_paths()[0].contains_point((0.2, 0.7)) for name, shape in zip(names, ax.collections, strict=True)
    }
    assert holding == {"$x$": True, "$y$": False} and ax.get_xlim() == (0, 1)


def test_a_pole_or_a_far_domain_does_not_flatten_a_picture():
    low, high = plot(1 / (ParametricModel(X, [P("a") == x]).lower("a") - "1/3")).get_ylim()
    assert -200 < low < -5 and 5 < high < 200
    assert plot(ParametricModel(A.space, [P(A) == x - 1000, P(B) == y]).lower(A & B)).get_xlim() == (1000, 1001)
