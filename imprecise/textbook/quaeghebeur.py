"""Quaeghebeur's introductory chapter: Wiske and Yoko Tsuno bet on Belgium against Japan."""

from collections.abc import Callable
from functools import partial
from itertools import product

from imprecise import AcceptableGambles, CredalSet, Gamble, LowerPrevision, P, Rational, Space, exact, plotting, pool
from imprecise.core import RULES
from imprecise.plotting import style
from imprecise.textbook.results import Result

SOURCE = "Quaeghebeur (2022), Introduction to the Theory of Imprecise Probability"

MISPRINTS = [
    "Section 3.4.1 asks for one prevision that attains every bound. Coherence needs one for each bound.",
    "Section 3.4.2 gives the upper probability 1/3 of penalties to the empty pool; it is the empty-uniform pool's.",
    "Section 3.5 misplaces a bracket: the rule solves L(1_B (f - m)) = 0 for m, with L the lower prevision.",
    "Section 3.5 calls the right-hand picture natural extension; it shows regular extension.",
]

match = Space(["be", "jp"])
wiske = AcceptableGambles(match, [[1, -5]])
yoko = AcceptableGambles(match, [[-4, 1]])
simple_pool = AcceptableGambles(match, [*wiske.gambles, *yoko.gambles])
empty_pool = AcceptableGambles(match, [])

with_penalties = Space(["be", "jp", "p"])
embedded = empty_pool.map(lambda outcome: outcome, with_penalties)
empty_uniform = pool(embedded, with_penalties.pmf([1 / 3, 1 / 3, 1 / 3]))
not_belgium = with_penalties.event({"jp", "p"})

lower, upper = empty_uniform.lower, empty_uniform.upper
PROPERTIES: dict[str, Callable[[Gamble, Gamble], bool]] = {
    "L(f) >= min f": lambda f, g: lower(f) >= min(f),
    "L(cf) = c L(f)": lambda f, g: lower(f * "5/2") == lower(f) * exact("5/2"),
    "L(f+g) >= L(f) + L(g)": lambda f, g: lower(f + g) >= lower(f) + lower(g),
    "U(f) <= max f": lambda f, g: upper(f) <= max(f),
    "U(cf) = c U(f)": lambda f, g: upper(f * "5/2") == upper(f) * exact("5/2"),
    "U(f+g) <= U(f) + U(g)": lambda f, g: upper(f + g) <= upper(f) + upper(g),
    "U(f) = -L(-f)": lambda f, g: upper(f) == -lower(-f),
    "L(f+c) = L(f) + c": lambda f, g: (lower(f + 7), upper(f + 7)) == (lower(f) + 7, upper(f) + 7),
    "f >= g gives L(f) >= L(g)": lambda f, g: not f >= g or (lower(f) >= lower(g) and upper(f) >= upper(g)),
    "L(f+g) <= L(f)+U(g) <= U(f+g)": lambda f, g: lower(f + g) <= lower(f) + upper(g) <= upper(f + g),
}


def _pairs_with(rule: Callable[[Gamble, Gamble], bool]) -> int:
    """How many of the 27 * 27 pairs of gambles with payoffs -1, 0 and 2 have the property."""
    gambles = [with_penalties.gamble(list(payoffs)) for payoffs in product([-1, 0, 2], repeat=3)]
    return sum(rule(f, g) for f, g in product(gambles, repeat=2))


def _root_of_bayes_rule() -> Rational:
    """The lower prevision of 1_B (f - m), at the conditional lower prevision m."""
    model = CredalSet.from_statements(with_penalties, [P(x) >= 0.2 for x in with_penalties])
    f = with_penalties.gamble([0, 3, 1])
    m = model.lower(f, given=not_belgium)
    return model.lower(not_belgium.indicator * (f - m))


_yoko_price = LowerPrevision(match, [P("jp") >= "4/5"])
_interval = LowerPrevision(match, [P("be").between("1/5", "1/2")])
printed = partial(Result, source=SOURCE, status="printed")
derived = partial(Result, source=SOURCE, status="derived")
ours = partial(Result, source=SOURCE, status="ours")

RESULTS = [
    printed("3.2.2 Wiske avoids sure loss", wiske.avoids_sure_loss, True),
    printed("3.2.2 Yoko Tsuno avoids sure loss", yoko.avoids_sure_loss, True),
    printed("3.2.2 the empty pool avoids sure loss", empty_pool.avoids_sure_loss, True),
    printed("3.2.2 the simple pool avoids sure loss", simple_pool.avoids_sure_loss, False),
    printed("3.2.2 stakes at which it loses", lambda: simple_pool.avoids_sure_loss().witness.stakes, (1, 1)),
    derived("3.2.2 its payoff at those stakes", lambda: simple_pool.avoids_sure_loss().witness.payoff, (-3, -4)),
    derived("3.2.2 Wiske accepts (2, -9), (1, -6)", lambda: ([2, -9] in wiske, [1, -6] in wiske), (True, False)),
    derived("3.2.2 all accept (0, 1), not (-1, -1)", lambda: ([0, 1] in empty_pool, [-1, -1] in wiske), (True, False)),
    printed("3.3.2 Wiske, lower be", partial(wiske.lower, "be"), "5/6"),
    derived("3.3.2 the stake that proves it", lambda: wiske.explain("be").stakes, ["1/6"]),
    derived("3.3.2 Wiske, be", partial(wiske.bounds, "be"), ("5/6", 1)),
    derived("3.3.2 Wiske, jp", partial(wiske.bounds, "jp"), (0, "1/6")),
    derived("3.3.2 Yoko Tsuno, be", partial(yoko.bounds, "be"), (0, "1/5")),
    derived("3.3.2 Yoko Tsuno, jp", partial(yoko.bounds, "jp"), ("4/5", 1)),
    derived("3.3.2 empty pool, be", partial(empty_pool.bounds, "be"), (0, 1)),
    derived("3.3.2 empty pool, jp", partial(empty_pool.bounds, "jp"), (0, 1)),
    derived("3.3.3 L(jp) = 4/5 is coherent", _yoko_price.is_coherent, True),
    derived("3.3.3 its natural extension to (-4, 1)", partial(_yoko_price.lower, [-4, 1]), 0),
    *(ours(f"3.3.4 {name}, of 729 pairs", partial(_pairs_with, rule), 729) for name, rule in PROPERTIES.items()),
    printed("3.4.1 Yoko Tsuno, lower jp", partial(yoko.lower, "jp"), "4/5"),
    printed("3.4.1 her extreme points", lambda: _yoko_price.vertices, [(0, 1), ("1/5", "4/5")]),
    derived("3.4.1 the simple pool's set is empty", lambda: simple_pool.is_empty, True),
    ours(
        "3.4.1 coherent, no pmf tight for all",
        lambda: (_interval.is_coherent(), len(set(_interval.is_coherent().witness.layers))),
        (True, 2),
    ),
    printed(
        "3.4.2 the empty pool's set is trivial", lambda: CredalSet.of(empty_pool) == CredalSet.vacuous(match), True
    ),
    printed("3.4.2 empty-uniform, extreme points", lambda: empty_uniform.vertices, [(0, 1, 0), ["1/3"] * 3, (1, 0, 0)]),
    printed("3.4.2 its upper p", partial(empty_uniform.upper, "p"), "1/3"),
    derived("3.5 its lower {jp, p}", partial(empty_uniform.lower, not_belgium), 0),
    derived("3.5 natural extension", lambda: empty_uniform.condition(not_belgium).vertices, [(0, 0, 1), (0, 1, 0)]),
    derived(
        "3.5 regular extension",
        lambda: empty_uniform.condition(not_belgium, rule="regular").vertices,
        [(0, "1/2", "1/2"), (0, 1, 0)],
    ),
    derived(
        "3.5 p given {jp, p}, regular",
        partial(empty_uniform.bounds, "p", given=not_belgium, rule="regular"),
        (0, "1/2"),
    ),
    ours("3.5 L(1_B (f - L(f|B)))", _root_of_bayes_rule, 0),
]


def figure_g() -> style.Panel:
    """The simplex of two outcomes, and how a bound on Japan cuts out Yoko Tsuno's credal set."""
    left, right = plotting.panels(2, height=2.6)
    plotting.Simplex(match, left).add(match.pmf([1 / 2, 1 / 2]))
    plotting.Simplex(match, right).add(yoko).graph("jp")
    left.set_ylim(right.get_ylim())
    plotting.caption(left, "The simplex, with one pmf")
    plotting.caption(right, "P(jp) over it, and Yoko Tsuno\N{RIGHT SINGLE QUOTATION MARK}s credal set")
    return left


def figure_h() -> style.Panel:
    """The empty pool in the larger simplex, and its hull with the uniform pmf."""
    left, right = plotting.panels(2)
    plotting.Simplex(with_penalties, left).add(embedded)
    plotting.Simplex(with_penalties, right).add(empty_uniform).level("p", empty_uniform.upper("p"))
    plotting.caption(left, "The empty pool")
    plotting.caption(right, "The empty-uniform pool")
    return left


def figure_i() -> style.Panel:
    """The empty-uniform pool given that Belgium does not win, by natural and by regular extension."""
    for ax, rule in zip(plotting.panels(2), RULES, strict=True):
        canvas = plotting.Simplex(with_penalties, ax).add(empty_uniform, coordinates=False)
        canvas.add(empty_uniform.condition(not_belgium, rule=rule)).rays(empty_uniform, not_belgium, rule=rule)
        plotting.caption(ax, f"Given {not_belgium}, by {rule} extension")
    return ax


def figure_cones() -> style.Panel:
    """The gambles that Wiske, Yoko Tsuno and their pool accept, above their credal sets. The picture is ours."""
    panels = plotting.panels(3, 3.5, 5.0, rows=(4, 1))
    agents = {"Wiske": (wiske, [4, 1]), "Yoko Tsuno": (yoko, [2, 5]), "Their pool": (simple_pool, None)}
    for above, below, (name, (agent, gamble)) in zip(panels[:3], panels[3:], agents.items(), strict=True):
        plotting.caption(plotting.cone(agent, gamble, ax=above), name)
        canvas = plotting.Simplex(match, below)
        if agent.avoids_sure_loss():
            canvas.add(agent)
        else:
            canvas.annotate([1 / 2, 1 / 2], "no pmf is left")
    return panels[0]


FIGURES = {"cones": figure_cones, "quaeghebeur-g": figure_g, "quaeghebeur-h": figure_h, "quaeghebeur-i": figure_i}
