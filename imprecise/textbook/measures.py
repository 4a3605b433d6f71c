"""Measures, centres and approximations of credal sets. Each source names where its numbers were read."""

from fractions import Fraction
from functools import partial

from imprecise import (
    CredalSet,
    LowerPrevision,
    LowerProbability,
    Math,
    P,
    Space,
    extreme_lower_probabilities,
    models,
    outer_approximation,
    plotting,
)
from imprecise.arithmetic import symbolic
from imprecise.assessments import ExtremeKind
from imprecise.plotting import style
from imprecise.textbook.results import Result

SOURCE = "Miranda and Montes (2017), PMLR 62:217-228"
MISPRINTS: list[str] = []

HARTLEY = "Bronevich and Rozenberg (2021), PMLR 147:32-41, Examples 1 and 2"
HALL = "Hall and Lawry's example, as in the documentation of improb"
IMPROB = "Extreme lower probabilities, as in improb"
EXACT_GAMES = "Studený and Kratochvíl (2017), PMLR 62:313-324"
SKULJ = "Škulj (2017), PMLR 62:289-300, Figure 2"

four = Space(["A", "B", "C", "D"])
segment = CredalSet.from_points(four, [[0, 0.5, 0.5, 0], [0.5, 0, 0, 0.5]])
comparisons = CredalSet.from_statements(four, [P(more) >= P(less) for more, less in ("AB", "BD", "AC", "CD")])
book = models.pari_mutuel(Space([1, 2, 3]), [0.1, 0.2, 0.7], 0.3)

HALL_LAWRY = "0 .0895 .2743 .2668 .1063 .3947 .4506 .2959 .5837 .4835 .4079 .7248 .6224 .6072 .7502 1"
hall_lawry = LowerProbability.from_vector(four, HALL_LAWRY.split(), "size")

GAMBLES = [[0, 1, 0.5], [0, 0.5, 1], [0.15, 0, 1], [1, 0, 0.6], [0.2, 1, 0]]
PRICES = [0.46, 0.4, 0.25, 0.44, 0.4]
X = Space(["x", "y", "z"])
pentagon = LowerPrevision(X, [P(f) >= price for f, price in zip(GAMBLES, PRICES, strict=True)])


def _over(denominator: int, *numerators: int) -> list[Fraction]:
    return [Fraction(numerator, denominator) for numerator in numerators]


def _mean_vertex() -> list[Fraction]:
    vertices = comparisons.vertices
    return [Fraction(sum(masses), len(vertices)) for masses in zip(*vertices, strict=True)]


def _extremes(size: int, kind: ExtremeKind) -> int:
    return len(extreme_lower_probabilities(Space(range(size)), kind))


def _imprecise_extremes() -> int:
    return sum(sum(L[x] for x in four) < 1 for L in extreme_lower_probabilities(four, "coherent"))


printed = partial(Result, source=SOURCE, status="printed")
skulj = partial(Result, source=SKULJ, status="printed")

RESULTS = [
    Result("Hartley measure of a segment", segment.hartley, 4 - 2 * symbolic.log2(3), HARTLEY, "printed"),
    printed("Vertices of four comparisons", lambda: len(comparisons.vertices), 5),
    printed("Their mean", _mean_vertex, _over(60, 31, 13, 13, 3)),
    printed("The Shapley value", lambda: LowerProbability.of(comparisons).shapley(), _over(72, 41, 13, 13, 5)),
    printed(
        "Normalised Banzhaf value of a pari-mutuel model",
        lambda: LowerProbability.of(book).banzhaf(normalise=True),
        _over(409, 35, 61, 313),
    ),
    Result(
        "Mean gap of the best belief function",
        lambda: outer_approximation(hall_lawry, "belief").mean_gap,
        "3173/320000",
        HALL,
        "derived",
    ),
    Result("2-monotone, on 3 outcomes", partial(_extremes, 3, "2-monotone"), 8, IMPROB, "printed"),
    Result("2-monotone, on 4 outcomes", partial(_extremes, 4, "2-monotone"), 41, IMPROB, "printed"),
    Result("Extreme coherent ones on 4 outcomes, other than pmfs", _imprecise_extremes, 398, EXACT_GAMES, "printed"),
    skulj("Five assessments give a pentagon", lambda: len(pentagon.edges), 5),
    skulj("It has the vertex (0.4, 0.32, 0.28)", lambda: X.pmf([0.4, 0.32, 0.28]) in pentagon.vertices, True),
]


def figure_pentagon() -> style.Panel:
    """Škulj's Figure 2: five assessments f_i, and the vertices E_i of their credal set."""
    lines = [P(f) == price for f, price in zip(GAMBLES, PRICES, strict=True)]
    corners = [(CredalSet.of(pentagon) & [lines[k - 1], lines[k]]).vertices[0] for k in range(len(lines))]
    canvas = plotting.Simplex(pentagon.space)
    canvas.add(pentagon, color="0.35", vertex_labels={p: Math(f"E_{k}") for k, p in enumerate(corners, 1)})
    for k, (f, price) in enumerate(zip(GAMBLES, PRICES, strict=True), 1):
        canvas.level(f, price, label=Math(f"f_{k}"), linestyle="-", linewidth=0.6)
    return canvas.ax


FIGURES = {"skulj-pentagon": figure_pentagon}
