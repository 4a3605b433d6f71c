"""Well-known examples of the field. Each source names where its numbers were read."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import cast

from imprecise import (
    CredalSet,
    LowerPrevision,
    LowerProbability,
    MassFunction,
    P,
    Space,
    Verdict,
    choose,
    dilates,
    models,
    plotting,
    propositions,
    variables,
)
from imprecise.arithmetic import NumberLike
from imprecise.decisions import Criterion
from imprecise.plotting import style
from imprecise.spaces import PmfLike
from imprecise.textbook.results import Result

SOURCE = "Miranda, Pelessoni and Vicig (2023), Vertical barrier models as unified distortions"
MISPRINTS = [
    "The table on page 342 gives the most vertices of a pari-mutuel model with the factor ceil(n/2 + 1)!, where "
    "ceil(n/2 - 1)! is meant; on four outcomes that makes 2 in place of 12."
]

ELLSBERG = "Ellsberg's urn, as in PMLR 103 (2019), paper denoeux19a, Example 1"
MONTY = "Monty Hall, as in the tests of Troffaes's library improb"
COINS = "Dilation with two coins, as in Caprio and Seidenfeld (2023), PMLR 215:84-95, Example 2"
MARBLES = "Walley's (1996) bag of marbles, as in the vignette of the R package imprecise101"
TROFFAES = "Troffaes's (2007) comparison of decision criteria, as in the documentation of improb"
REDUX = "Troffaes's (2007) comparison of decision criteria, as in the tests of improb-redux"
COUNTS = "Most vertices: Montes, Miranda and Destercke (2017), PMLR 62:229-240; PMLR 103 (2019), paper miranda19a"

urn = MassFunction(Space(["red", "black", "yellow"]), [("red", 1 / 3), ({"black", "yellow"}, 2 / 3)])

# You hold door 1. The host opens another, and never the one with the car.
car, opened = variables(car=[1, 2, 3], opened=[2, 3], such_that=lambda car, opened: car != opened)
monty = LowerPrevision(car.space, [P(car == door) >= 1 / 3 for door in car.values])

H1, H2 = propositions("H1 H2")
coins = LowerPrevision(H1.space, [P(H1) == 1 / 2, P(H2) == 1 / 2])

coin = LowerPrevision(Space(["H", "T"]), [P("H").between(0.28, 0.7)])
options = dict(enumerate([[4, 0], [0, 4], [3, 2], [0.5, 3], [2.35, 2.35], [4.1, -0.3]], 1))


def _vertices(distortion: Callable[[Space, PmfLike, NumberLike], CredalSet], size: int, amount: float) -> int:
    """The number of vertices of a neighbourhood of the uniform pmf."""
    return len(distortion(Space(range(size)), [1 / size] * size, amount).vertices)


def _belief_vertices() -> tuple[Verdict, int]:
    """Whether a constant odds ratio model is a belief function on events, and how many vertices its core has."""
    X = Space(range(4))
    odds = models.constant_odds_ratio(X, [1 / 4] * 4, 0.1)
    events = [set(event) for size in (1, 2, 3) for event in combinations(X, size)]
    on_events = LowerProbability(X, [(event, odds.lower(event)) for event in events])
    return on_events.is_belief_function(), len(on_events.vertices)


RESULTS = [
    Result("Red", partial(urn.bounds, "red"), ("1/3", "1/3"), ELLSBERG, "derived"),
    Result("Black", partial(urn.bounds, "black"), (0, "2/3"), ELLSBERG, "derived"),
    # The source prints these two choices as the ones that people make. That maximin makes them is computed here.
    Result(
        "Maximin, as observed: red or black",
        partial(choose, urn, {"red": [100, 0, 0], "black": [0, 100, 0]}, "maximin"),
        ["red"],
        ELLSBERG,
        "derived",
    ),
    Result(
        "Maximin, as observed: the same, with yellow added",
        partial(choose, urn, {"red": [100, 0, 100], "black": [0, 100, 100]}, "maximin"),
        ["black"],
        ELLSBERG,
        "derived",
    ),
    Result("Staying wins, at least", partial(monty.lower, car == 1, given=opened == 2), 0, MONTY, "printed"),
    Result("Switching wins, at least", partial(monty.lower, car != 1, given=opened == 2), "1/2", MONTY, "printed"),
    Result("Second coin heads", partial(coins.bounds, H2), ("1/2", "1/2"), COINS, "printed"),
    Result("The same, given the first", partial(coins.bounds, H2, given=H1), (0, 1), COINS, "printed"),
    Result("It dilates", partial(dilates, coins, H2, [H1, ~H1]), True, COINS, "printed"),
    Result(
        "Red, after one in six, s = 2",
        lambda: models.idm(Space(["red", "other"]), [1, 5], 2).bounds("red"),
        ("1/8", "3/8"),
        MARBLES,
        "printed",
    ),
    *(
        Result(criterion, partial(choose, coin, options, cast(Criterion, criterion)), chosen, TROFFAES, "printed")
        for criterion, chosen in {
            "maximin": [5],
            "maximax": [2],
            "interval_dominance": [1, 2, 3, 5, 6],
            "maximality": [1, 2, 3, 5],
        }.items()
    ),
    Result("e_admissibility", partial(choose, coin, options, "e_admissibility"), [1, 2, 3], REDUX, "printed"),
    Result("Intervals on 4 outcomes", partial(_vertices, models.pari_mutuel, 4, 1 / 2), 12, COUNTS, "derived"),
    Result("Intervals on 5 outcomes", partial(_vertices, models.pari_mutuel, 5, 1), 30, COUNTS, "derived"),
    Result(
        "Total variation on 4 outcomes", partial(_vertices, models.total_variation, 4, 3 / 8), 24, COUNTS, "derived"
    ),
    Result("A belief function on 4 outcomes: 4!", _belief_vertices, (True, 24), COUNTS, "printed"),
    Result(
        "A possibility measure on 4 outcomes: 2^3",
        lambda: len(models.possibility(Space(range(4)), [1, 0.75, 0.5, 0.25]).vertices),
        8,
        "The most vertices of a possibility measure, 2^(n-1), on an instance of ours",
        "ours",
    ),
]


def figure_idm() -> style.Panel:
    """The imprecise Dirichlet model shrinks as invented data arrive."""
    X, samples = Space(["red", "green", "blue"]), [[1, 1, 0], [3, 2, 1], [9, 4, 3], [30, 12, 8]]
    canvas = plotting.Simplex(X, plotting.panels(1, 5.6, 4.4)[0])
    for counts in samples:
        canvas.add(models.idm(X, counts, 2), f"after {sum(counts)} draws", coordinates=False)
    return canvas.ax


def figure_regions() -> style.Panel:
    """Where each of four invented options is best, and a credal set that meets three of the regions."""
    X = Space(["sun", "cloud", "rain"])
    choices = {"beach": [10, 3, -4], "hike": [5, 7, -1], "museum": [1, 3, 5], "cinema": [-3, 0, 7]}
    forecast = models.probability_intervals(X, [0.2, 0.2, 0.15], [0.55, 0.5, 0.5])
    canvas = plotting.Simplex(X, plotting.panels(1, 5.6, 4.4)[0])
    return canvas.add(forecast, "forecast", coordinates=False).regions(choices).ax


FIGURES = {"idm": figure_idm, "decision-regions": figure_regions}
