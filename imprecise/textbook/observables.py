"""What observed frequencies imply for hidden quantities: causal effects, and Bell's experiment."""

import itertools
from collections.abc import Callable
from functools import cache
from typing import Any

from imprecise import Interval, P, ParametricModel, exact, variables
from imprecise.arithmetic import Expression, symbolic
from imprecise.plotting import style
from imprecise.textbook.results import Result

BALKE_PEARL = "Balke and Pearl (1997), JASA 92:1171-1176, as in the tests of the R packages causaloptim and bpbounds"
BELL = "Bell's inequalities as facets, as in Pitowsky and Svozil, New optimal tests of quantum nonlocality"
MISPRINTS: list[str] = []
FIGURES: dict[str, Callable[[], style.Panel]] = {}

CELLS = list(itertools.product([0, 1], repeat=2))  # the treatment, and the result
VITAMIN_A = [[74, 11514, 0, 0], [34, 2385, 12, 9665]]  # children in each cell, for each assignment


def _chance(cell: tuple[int, ...], level: int) -> Any:
    (symbol,) = symbolic.symbols(f"p{cell[0]}{cell[1]}_{level}")
    return symbol


@cache
def instrument(levels: int) -> tuple[ParametricModel, Any]:
    """The model of an instrument with so many levels, and the causal effect of the treatment on the result.

    A hidden outcome says which treatment each level would bring, and which result each treatment would.
    """
    responses: dict[str, Any] = {f"x{level}": [0, 1] for level in range(levels)}
    *treatments, untreated, treated = variables(**responses, y0=[0, 1], y1=[0, 1])
    statements = [
        P((treatment == x) & ((treated if x else untreated) == y)) == _chance((x, y), level)
        for level, treatment in enumerate(treatments)
        for x, y in CELLS
    ]
    return ParametricModel(treated.space, statements), treated - untreated


def _effect(levels: int) -> Any:
    model, effect = instrument(levels)
    return model.bounds(effect)


def _vitamin_a() -> list[object]:
    frequencies = {
        _chance(cell, level): exact(count) / sum(counts)
        for level, counts in enumerate(VITAMIN_A)
        for cell, count in zip(CELLS, counts, strict=True)
    }
    bounds: Interval = _effect(2).subs(frequencies)
    return [round(end, 4) for end in bounds]


def _instrumental_inequality() -> Expression:
    """With the conditions that the frequencies at each level are a pmf."""
    masses = [[_chance(cell, level) for cell in CELLS] for level in (0, 1)]
    pmfs: list[Any] = [
        condition for pmf in masses for condition in (*(x >= 0 for x in pmf), sum(pmf) >= 1, sum(pmf) <= 1)
    ]
    pearl: list[Any] = [_chance((x, 0), z) + _chance((x, 1), 1 - z) <= 1 for x, z in CELLS]
    return symbolic.conjunction(pmfs + pearl)


CORRELATIONS = symbolic.symbols("E11 E12 E21 E22")


def _local_correlations() -> Expression:
    """The correlations that can arise if the results of all four measurements exist at once."""
    a1, a2, b1, b2 = variables(a1=[-1, 1], a2=[-1, 1], b1=[-1, 1], b2=[-1, 1])
    products = [a1 * b1, a1 * b2, a2 * b1, a2 * b2]
    return ParametricModel(a1.space, [P(x) == E for x, E in zip(products, CORRELATIONS, strict=True)]).domain


def _chsh() -> Expression:
    limits = [(1, E) for E in CORRELATIONS] + [(2, sum(CORRELATIONS) - 2 * E) for E in CORRELATIONS]
    return symbolic.conjunction(sign * value <= limit for limit, value in limits for sign in (1, -1))


RESULTS = [
    Result(
        "Terms a side, binary instrument",
        lambda: [len(end.pieces) for end in _effect(2)],
        (8, 8),
        BALKE_PEARL,
        "printed",
    ),
    Result(
        "The same, with three levels", lambda: [len(end.pieces) for end in _effect(3)], (39, 39), BALKE_PEARL, "derived"
    ),
    Result("The effect of vitamin A, to four places", _vitamin_a, (-0.1946, 0.0054), BALKE_PEARL, "printed"),
    Result(
        "The instrumental inequality",
        lambda: instrument(2)[0].domain,
        _instrumental_inequality(),
        BALKE_PEARL,
        "derived",
    ),
    Result("CHSH: the correlations that hidden variables allow", _local_correlations, _chsh(), BELL, "derived"),
]
