"""Shafer's lecture on probability judgement, and Zadeh's two doctors."""

from fractions import Fraction
from functools import partial
from typing import cast

from imprecise import Event, MassFunction, Rational, Space, combine, conflict, plotting, propositions
from imprecise.arithmetic import Expression, NumberLike, symbolic
from imprecise.plotting import style
from imprecise.textbook.results import Result

SOURCE = "Shafer (2016), Probability judgement"
ZADEH = "Zadeh's example, as given in the vignette of the R package dst"

MISPRINTS = [
    "Slide 27: the row that omits only C gives {a, e}, not {a}.",
    "Slide 27: the row that shows {b, c} gives {a}, and its last factor is 0.92.",
]

car = Space(["limb", "no limb"])
betty = MassFunction.from_multivalued(Space(["reliable", "unreliable"]).pmf([0.9, 0.1]), ["limb", car], car)
sally_agrees = MassFunction.simple_support(car, "limb", 0.9)
sally_denies = MassFunction.simple_support(car, "no limb", 0.9)

house = Space(["a", "b", "c", "d", "e", "f", "g"])
concrete_first = house.event(list("abef"))
SUPPORTS = {"abc": 0.8, "ade": 0.98, "abcef": 0.5, "abe": 0.8, "abef": 0.08}
clues = [MassFunction.simple_support(house, list(letters), support) for letters, support in SUPPORTS.items()]


def house_posterior(r: NumberLike) -> Rational | Expression:
    """The Bayesian design's probability that the concrete came first; r is the likelihood ratio of item 2."""
    prior, likelihood = house.pmf([0.32] * 3 + [0.01] * 4), house.gamble([1] * 7)
    for letters, ratio in (("ade", r), ("abcef", 2), ("abe", 100), ("abef", 1.5)):
        likelihood *= house.gamble({x: ratio if x in letters else 1 for x in house})
    return prior.expectation(likelihood * concrete_first) / prior.expectation(likelihood)


intruder, dog = propositions("burglar dog")


def burglar(
    dog_support: Fraction | float = 0.2, no_dog_support: Fraction | float = 0.6, reliability: NumberLike = 0.9
) -> MassFunction:
    """Two witnesses heard a burglar, or else a dog. The lecture gives no numbers, so these are ours."""
    night, rest = dog.space, 1 - dog_support - no_dog_support
    about_dog = MassFunction(night, [(dog, dog_support), (~dog, no_dog_support), (night, rest)])
    heard = MassFunction.simple_support(night, intruder | dog, reliability)
    return combine(about_dog, heard, heard).marginal(intruder)


illness = Space(["meningitis", "tumour", "concussion"])
doctors = [MassFunction(illness, {x: 0.99, "tumour": 0.01}) for x in ("meningitis", "concussion")]

printed = partial(Result, source=SOURCE, status="printed")
derived = partial(Result, source=SOURCE, status="derived")
ours = partial(Result, source=SOURCE, status="ours")


def _intersection(*omitted: int) -> Event:
    """The focal set that is left if all clues hold but those at these places."""
    kept = [list(letters) for place, letters in enumerate(SUPPORTS) if place not in omitted]
    certain = [MassFunction(house, [(event, 1)]) for event in kept]
    return combine(certain).keys()[0]


def _posterior_gap() -> Expression:
    (r,) = symbolic.symbols("r", positive=True)
    closed_form = 99 * (100 * r + 97) / (9901 * r + 9668)
    return (cast(Expression, house_posterior(r)) - closed_form).simplify()


RESULTS = [
    printed("Betty: belief in a limb, and in none", lambda: (betty.belief("limb"), betty.belief("no limb")), (0.9, 0)),
    derived("Betty and Sally agree", lambda: combine(betty, sally_agrees).belief("limb"), "99/100"),
    printed("They contradict: the masses", lambda: combine(betty, sally_denies).values(), ["9/19", "9/19", "1/19"]),
    derived("They contradict: the conflict", partial(conflict, betty, sally_denies), "81/100"),
    printed("House: focal sets", lambda: len(combine(clues)), 9),
    derived("House: mass of {a}", lambda: combine(clues)["a"], "98/125"),
    derived("House: belief that concrete came first", lambda: combine(clues).belief(concrete_first), "61143/62500"),
    derived("House: the row that omits only C", partial(_intersection, 0), house.event("a", "e")),
    derived("House: the row with only C and B", partial(_intersection, 2, 3, 4), house.event("a")),
    derived("House, Bayesian: less 99(100r+97)/(9901r+9668)", _posterior_gap, 0),
    ours("Dog and burglar: belief in a burglar", lambda: burglar().belief(intruder), "297/500"),
    ours("The same, if surely there is no dog", lambda: burglar(0, 1).belief(intruder), "99/100"),
    Result("Dempster's rule: mass of tumour", lambda: combine(doctors)["tumour"], 1, ZADEH, "printed"),
    Result("The conflict", partial(conflict, doctors), "9999/10000", ZADEH, "derived"),
]


def figure_house() -> style.Panel:
    """Belief and plausibility in the house, after the first clue and after all five."""
    events = {
        "concrete first": concrete_first,
        "partition on the floor": list("ade"),
        "once an outside wall": list("abc"),
    }
    return plotting.bars(clues[0], combine(clues), events=events, labels=["first clue", "all five clues"])


def figure_core() -> style.Panel:
    """The core of a belief function of our own, with its pignistic pmf."""
    X = Space(["a", "b", "c"])
    m = MassFunction(X, [("a", 0.2), ("b", 0.1), ("c", 0.1), ({"a", "b"}, 0.2), ({"b", "c"}, 0.2), (X, 0.2)])
    return plotting.Simplex(X, plotting.panels(1, 5.4, 4.6)[0]).add(m, "core").points([m.pignistic()], "pignistic").ax


FIGURES = {"shafer-house": figure_house, "shafer-core": figure_core}
