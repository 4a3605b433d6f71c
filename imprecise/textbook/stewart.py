"""Stewart and Ojea Quintana: which ways of learning commute with which ways of pooling.

Every check here is on an instance. An instance can refute a general claim, but does not prove one.
"""

from collections.abc import Callable
from functools import partial

from imprecise import (
    Bayes,
    BayesFactors,
    CredalSet,
    Imaging,
    Jeffrey,
    Likelihood,
    Pmf,
    RadicalPmf,
    Rational,
    Space,
    commutes,
    geometric_pool,
    linear_pool,
    plotting,
    pool,
    update,
)
from imprecise.display import Report, Sentence, Table
from imprecise.plotting import style
from imprecise.textbook.results import Result

SOURCE = "Stewart and Ojea Quintana (2018), Learning and Pooling, Pooling and Learning"
MISPRINTS: list[str] = []

worlds = Space(["w1", "w2", "w3", "w4"])
cells = [{"w1", "w2"}, {"w3", "w4"}]
# Tables 2 and 3 are derived, as the only priors and posteriors that give the appendix's numbers.
p1, p2 = worlds.pmf([1 / 4, 1 / 4, 1 / 4, 1 / 4]), worlds.pmf([1 / 8, 1 / 2, 1 / 4, 1 / 8])
jeffrey = Jeffrey(list(zip(cells, [2 / 3, 1 / 3], strict=True)))
q1, q2 = update(p1, jeffrey), update(p2, jeffrey)
q_star = update(linear_pool(p1, p2), jeffrey)
bayes_factors = BayesFactors.from_posterior(p1, q1, cells)

RULES = {
    "Bayes": Bayes({"w1", "w2", "w3"}),
    "likelihood": Likelihood([1, 2, 3, 4]),
    "Bayes factors": bayes_factors,
    "imaging": Imaging({"w1": {"w1": 1}, "w2": {"w2": 1}, "w3": {"w1": 1 / 3, "w2": 2 / 3}, "w4": {"w2": 1}}),
    "Jeffrey": jeffrey,
}
POOLS: dict[str, Callable[..., Pmf | RadicalPmf | CredalSet]] = {
    "convex": pool,
    "linear": linear_pool,
    "geometric": geometric_pool,
}


def _commuting(rule: str) -> list[bool]:
    return [bool(commutes(RULES[rule], [p1, p2], pooling)) for pooling in POOLS.values()]


def commutation_table() -> Report:
    """The three pools against the five rules, on the two opinions of Proposition 5."""
    rows = [[rule, *("commutes" if holds else "differs" for holds in _commuting(rule))] for rule in RULES]
    caution = Sentence("On one instance: 'differs' is a counterexample, but 'commutes' is no general proof.")
    return Report(Table.of(["rule", *POOLS], rows), caution)


def _alpha() -> Rational:
    """The weight on q1 of the only mixture that matches q* at w1."""
    return (q_star["w1"] - q2["w1"]) / (q1["w1"] - q2["w1"])


def _factors_are_a_likelihood() -> bool:
    first, second = bayes_factors.factors
    opinions = pool(p1, p2)
    return bool(update(opinions, bayes_factors) == update(opinions, Likelihood([first, first, second, second])))


printed = partial(Result, source=SOURCE, status="printed")
derived = partial(Result, source=SOURCE, status="derived")
ours = partial(Result, source=SOURCE, status="ours")

RESULTS = [
    ours("Prop. 2, an instance: factors are a likelihood", _factors_are_a_likelihood, True),
    ours("Prop. 2, an instance: factors commute", partial(commutes, bayes_factors, [p1, p2]), True),
    derived("Prop. 5, q1", partial(update, p1, jeffrey), ["1/3", "1/3", "1/6", "1/6"]),
    derived("Prop. 5, q2", partial(update, p2, jeffrey), ["2/15", "8/15", "2/9", "1/9"]),
    printed("Prop. 5, q*(w1)", lambda: q_star["w1"], "2/9"),
    printed("Prop. 5, q*(w3)", lambda: q_star["w3"], "4/21"),
    printed("Prop. 5, the weight that matches w1", _alpha, "4/9"),
    printed(
        "Prop. 5, that mixture at w3", lambda: linear_pool(q1, q2, weights=[_alpha(), 1 - _alpha()])["w3"], "16/81"
    ),
    printed("Prop. 5, q* in the updated pool", lambda: q_star in update(pool(p1, p2), jeffrey), True),
    printed("Prop. 5, q* in the pooled updates", lambda: q_star in pool(q1, q2), False),
    printed("Prop. 5, Jeffrey commutes", partial(commutes, jeffrey, [p1, p2]), False),
    ours("Prop. 6, an instance: imaging commutes", partial(commutes, RULES["imaging"], [p1, p2]), True),
    *(
        ours(f"Convex, linear, geometric on an instance: {rule}", partial(_commuting, rule), expected)
        for rule, expected in {
            "Bayes": (True, False, True),
            "likelihood": (True, False, True),
            "Bayes factors": (True, False, True),
            "imaging": (True, True, False),
            "Jeffrey": (False, False, False),
        }.items()
    ),
]


def figure_orders() -> style.Panel:
    """Pool-then-update beside update-then-pool, for a likelihood and three opinions of our own."""
    opinions = [worlds.pmf(p) for p in ([0.7, 0.1, 0.1, 0.1], [0.25, 0.6, 0.05, 0.1], [0.1, 0.1, 0.7, 0.1])]
    rule = Likelihood([1, 1, 1, 8])
    left, right = plotting.panels(2, 4.4, 4.0)
    first = plotting.Simplex(worlds, left).add(pool(opinions), "pool", coordinates=False)
    first.add(update(pool(opinions), rule), "its update", coordinates=False)
    updates = [update(p, rule) for p in opinions]
    second = plotting.Simplex(worlds, right).points(opinions, "opinions")
    second.add(pool(updates), "pool of updates", coordinates=False)
    for before, after in zip(opinions, updates, strict=True):
        second.arrow(before, after)
    plotting.caption(left, "Pool, then update")
    plotting.caption(right, "Update, then pool")
    return left


def figure_bend() -> style.Panel:
    """Proposition 5: the Jeffrey image of the pool leaves the segment between the two updates."""
    canvas = plotting.Simplex(worlds, plotting.panels(1, 6.0, 4.6)[0])
    canvas.add(pool(q1, q2), "update, then pool", coordinates=False)
    canvas.add(update(pool(p1, p2), jeffrey), "pool, then update").points([q_star], "q*")
    canvas.zoom(q_star, 12, corner=(1.02, 0.2))
    return canvas.ax


FIGURES = {"stewart-orders": figure_orders, "stewart-bend": figure_bend}
