"""Formulas that are derived from statements with symbols, and proved equal to the known ones for all their values."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, cast

from imprecise import (
    Formula,
    P,
    ParametricModel,
    Space,
    dilates,
    models,
    plot,
    plotting,
    propositions,
    vacuous_extension,
    variables,
)
from imprecise.arithmetic import symbolic
from imprecise.plotting import style
from imprecise.textbook import classics, logic, quaeghebeur
from imprecise.textbook.results import Result

RULES = "Rules of inference, for all probabilities x and y of their premises"
CONTAMINATION = "Zhang, Liu and Seidenfeld (2017), PMLR 62:370-381, Example 3"
CLOSED_FORMS = "Closed forms of the named models, on three outcomes with centre (p, q, 1 - p - q)"
MISPRINTS: list[str] = []

x, y, z, d, e, p, q = symbolic.symbols("x y z d e p q")
n, N, s, a, b, c = symbolic.symbols("n N s a b c", positive=True)
Max, Min = symbolic.maximum, symbolic.minimum

A, B, C = propositions("A B C")
INSIDE = [x > 0, x < 1, y > 0, y < 1]
model = partial(ParametricModel, A.space)
frechet = model([P(A) == x, P(B) == y, P(C) == z])
ponens = model([P(A) == x, P(B, given=A) == y])
tollens = model([P(~B) == x, P(B, given=A) == y], INSIDE)
cautious = model([P(C, given=A) == x, P(B, given=A) == y], INSIDE)
either = model([P(C, given=A) == x, P(C, given=B) == y], INSIDE)
chain = model([P(B, given=A) == x, P(C, given=B) == y])


def _both_second() -> Formula:
    values = Space(["first", "second"])
    one, other = variables(one=values, other=values)
    around: Any = [models.total_variation(values, centre, d) for centre in ([0.3, 0.7], [0.5, 0.5])]
    joint = cast(ParametricModel, vacuous_extension(around[0], one) & vacuous_extension(around[1], other))
    return joint.lower((one == "second") & (other == "second"))


@cache
def _contaminated() -> ParametricModel:
    return cast(ParametricModel, models.linear_vacuous(Space([1, 2, 3, 4]), [1 / 4] * 4, e))


def _dilation_region() -> object:
    return cast(Any, dilates(_contaminated(), {1, 4}, [{1, 2}, {3, 4}], strict=True)).region


def _distorted(distortion: Callable[..., Any], *conditions: Any) -> object:
    return distortion(Space(["a", "b", "c"]), [p, q, 1 - p - q], d).assuming(*conditions).bounds("a")


match = quaeghebeur.match
wiske, yoko = (ParametricModel(match, [P(gamble) >= 0]) for gamble in ([a, -b], [-c, 1]))

rule = partial(Result, source=RULES, status="derived")
closed = partial(Result, source=CLOSED_FORMS, status="derived")
contamination = partial(Result, source=CONTAMINATION)
stakes = partial(Result, source=f"{quaeghebeur.SOURCE}, with the stakes as symbols", status="derived")

RESULTS = [
    Result(
        "A ∧ B ∧ C, from x, y and z",
        partial(frechet.bounds, A & B & C),
        (Max(0, x + y + z - 2), Min(x, y, z)),
        logic.FRECHET,
        "printed",
    ),
    Result(
        "C given A, whatever B given A and C given B",
        partial(chain.bounds, C, given=A),
        (0, 1),
        logic.TRANSITIVITY,
        "derived",
    ),
    Result("Both second, at least, at any radius d", _both_second, Max(0, 0.2 - 2 * d), logic.MARGINALS, "printed"),
    rule("Modus ponens", partial(ponens.bounds, B), (x * y, x * y + 1 - x)),
    rule("Modus tollens, for 0 < x, y < 1", partial(tollens.lower, ~A), Max((1 - x - y) / (1 - y), (x + y - 1) / y)),
    rule("Cautious monotonicity, for 0 < x, y < 1", partial(cautious.lower, C, given=A & B), Max(0, (x + y - 1) / y)),
    rule(
        "Or, for 0 < x, y < 1",
        partial(either.bounds, C, given=A | B),
        (x * y / (x + y - x * y), (x + y - 2 * x * y) / (1 - x * y)),
    ),
    contamination(
        "At contamination 0.2",
        lambda: _contaminated().subs(e=0.2).bounds({1, 4}, given={1, 2}),
        ("1/3", "2/3"),
        status="printed",
    ),
    contamination(
        "At any contamination e",
        lambda: _contaminated().lower({1, 4}, given={1, 2}),
        (1 - e) / (2 * (1 + e)),
        status="derived",
    ),
    contamination("Where it dilates", _dilation_region, symbolic.interval(0, 1, is_open=True), status="derived"),
    closed("Linear-vacuous", partial(_distorted, models.linear_vacuous), ((1 - d) * p, (1 - d) * p + d)),
    closed("Pari-mutuel", partial(_distorted, models.pari_mutuel), (Max(0, (1 + d) * p - d), Min(1, (1 + d) * p))),
    closed("Total variation", partial(_distorted, models.total_variation), (Max(0, p - d), Min(1, p + d))),
    closed(
        "Constant odds ratio, for d < 1",
        partial(_distorted, models.constant_odds_ratio, d < 1),
        ((1 - d) * p / (1 - d * p), p / (1 - d + d * p)),
    ),
    Result(
        "Red, after n in N, for any s",
        lambda: models.idm(Space(["red", "other"]), [n, N - n], s).bounds("red"),
        (n / (N + s), (n + s) / (N + s)),
        classics.MARBLES,
        "derived",
    ),
    stakes("Wiske accepts (a, -b): be", partial(wiske.bounds, "be"), (b / (a + b), 1)),
    stakes("Yoko Tsuno accepts (-c, 1): be", partial(yoko.bounds, "be"), (0, 1 / (c + 1))),
    stakes("Their pool avoids sure loss if", lambda: (wiske & yoko).domain, b * c <= a),
]


def figure_dilation() -> style.Panel:
    """Conditioning widens the bounds of a contaminated uniform pmf, at every contamination but the two extremes."""
    bands = {"before": _contaminated().bounds({1, 4}), "given {1, 2}": _contaminated().bounds({1, 4}, given={1, 2})}
    return plot(bands, ax=plotting.panels(1, 6.0, 3.6)[0])


FIGURES = {"formula-dilation": figure_dilation}
