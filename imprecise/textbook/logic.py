"""Probability logic: what the probabilities of some propositions imply for others."""

from collections.abc import Callable
from functools import partial

from imprecise import Interval, LowerPrevision, P, models, propositions, vacuous_extension, variables
from imprecise.core import Space
from imprecise.plotting import style
from imprecise.textbook.results import Result

FRECHET = "Fréchet's bounds, as in Wagner, Modus Tollens Probabilized, equation 2"
TRANSITIVITY = "Gilio, Pfeifer and Sanfilippo (2015), arXiv:1503.04135, section 1"
RULES = "Rules of inference, with probabilities of our own"
LINDA = "The Linda problem, as in Veloz and Sobetska (2024), arXiv:2402.13615, with probabilities of our own"
MARGINALS = "Destercke, Montes and Miranda (2021), PMLR 147:122-131, Example 14"

A, B, C = propositions("A B C")
three = LowerPrevision(A.space, [P(A) == 0.9, P(B) == 0.8, P(C) == 0.7])
ponens = LowerPrevision(A.space, [P(A) == 0.9, P(B, given=A) == 0.8])
chain = LowerPrevision(A.space, [P(B, given=A) == 1, P(C, given=B) == 1])

teller, feminist = propositions("teller feminist")
linda = LowerPrevision(teller.space, [P(teller) <= 0.1, P(teller & feminist) >= 0.3])


def _dutch_book() -> tuple[object, ...]:
    """The stakes, and what they pay at best."""
    book = linda.avoids_sure_loss().witness
    return book.stakes, max(book.payoff)


def _both_second(radius: float) -> Interval:
    values = Space(["first", "second"])
    x, y = variables(x=values, y=values)
    around_x, around_y = (models.total_variation(values, centre, radius) for centre in ([0.3, 0.7], [0.5, 0.5]))
    return (vacuous_extension(around_x, x) & vacuous_extension(around_y, y)).bounds((x == "second") & (y == "second"))


RESULTS = [
    Result("A ∧ B ∧ C, from 0.9, 0.8 and 0.7", partial(three.bounds, A & B & C), (0.4, 0.7), FRECHET, "derived"),
    Result("Modus ponens: B, from 0.9 and 0.8", partial(ponens.bounds, B), (0.72, 0.82), RULES, "ours"),
    Result("Transitivity fails: C given A", partial(chain.bounds, C, given=A), (0, 1), TRANSITIVITY, "printed"),
    Result("0.1 for teller, 0.3 for feminist teller: avoids sure loss", linda.avoids_sure_loss, False, LINDA, "ours"),
    Result("The Dutch book's stakes, and its best payoff", _dutch_book, ((1, 1), -0.2), LINDA, "ours"),
    Result("Both second, at least, at radius 0.05", lambda: _both_second(0.05).lower, 0.1, MARGINALS, "derived"),
]
MISPRINTS: list[str] = []
FIGURES: dict[str, Callable[[], style.Panel]] = {}
