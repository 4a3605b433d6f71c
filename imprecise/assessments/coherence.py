"""Which stated bounds can be improved, and the witnesses for either answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from imprecise.arithmetic import Rational, precision_of
from imprecise.core import (
    Assessment,
    Bets,
    Certificate,
    Condition,
    Pmf,
    Space,
    Verdict,
    all_loosened,
    attains,
    conjugate,
    plain,
    pmf_from_point,
    pmf_table,
    reason_of,
    typed_only,
)
from imprecise.display import Block, Reported, Sentence, Table
from imprecise.geometry.linear import Matrix, Row, integers, signs, unit
from imprecise.spaces import Statement, payoff_of, price_of, scale_of
from imprecise.support import track


@dataclass(frozen=True, repr=False)
class Incoherence(Reported):
    """A stated bound that the other statements improve to `value`; `certificate` shows by which `stakes`.

    >>> X = Space(["a", "b", "c"])
    >>> witness = LowerPrevision(X, [P("a") >= 1/2, P({"a", "b"}) >= 1/4]).is_coherent().witness
    >>> witness.statement, witness.value, witness.stakes, witness.check()
    (P({a, b}) >= 1/4, 1/2, (1, 0), True)
    """

    statement: Statement
    value: Rational
    certificate: Certificate[Pmf]

    @property
    def stakes(self) -> tuple[Rational, ...]:
        """The combination of the certificate's assessments that gives the better price."""
        return self.certificate.stakes

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        why, statement = self.certificate, self.statement
        same = plain(why.gamble) == plain(statement.gamble) and why.given == statement.given and why.rule == "natural"
        if statement.upper is None:
            better = why.side == "lower" and why.value == self.value > price_of(statement)[1]
        else:
            better = why.side == "upper" and why.value == self.value < statement.upper
        return same and better and self.statement in why.assessments and why.check()

    def _report(self) -> list[Block]:
        verb = "raised" if self.statement.upper is None else "lowered"
        return [
            Sentence("The price in ", self.statement, f" can be {verb} to ", self.value, "."),
            *reason_of(self.certificate),
        ]


@dataclass(frozen=True, repr=False)
class Attainment(Reported):
    """For each assessment, pmfs that agree with all of them; the last meets its bound, after any zero layers.

    >>> witness = LowerPrevision(Space(["a", "b"]), [P("a").between(0.2, 0.5)]).is_coherent().witness
    >>> witness.layers, witness.check()
    ((((1/5, 4/5),), ((1/2, 1/2),)), True)
    """

    space: Any
    assessments: tuple[Statement, ...]
    layers: tuple[tuple[Pmf, ...], ...]
    margins: tuple[Fraction, ...] = ()  # by how much each bound may be missed, if it was computed in floats

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        if len(self.layers) != len(self.assessments) or not all(self.layers):
            return False
        bets = Bets(self.space, self.assessments)
        margins = self.margins or [Fraction(0)] * len(self.layers)
        reached = map(attains, self.layers, bets.events, bets.payoffs, margins)
        return all(map(bets.agree_with, set(self.layers))) and all(reached)

    def _report(self) -> list[Block]:
        def row(index: int) -> list[Any]:
            *earlier, last = self.layers[index]
            return [self.assessments[index], Sentence(*(part for pmf in earlier for part in (pmf, ", then ")), last)]

        return [Table(["assessment", "attained at"], len(self.assessments), row)] if self.assessments else []


@dataclass(frozen=True, repr=False)
class Layers(Reported):
    """Pmfs that agree with the assessments, each speaking where the earlier ones give probability zero.

    >>> X = Space(["a", "b"])
    >>> witness = LowerPrevision(X, [P("a") == 1, P("b", given="b") >= 1]).avoids_partial_loss().witness
    >>> witness.layers, witness.check()
    (((1, 0), (0, 1)), True)
    """

    assessments: tuple[Statement, ...]
    layers: tuple[Pmf, ...]

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        if not self.layers:
            return False
        bets = Bets(self.layers[0].space, self.assessments)
        reached = (
            any(p and flag for pmf in self.layers for p, flag in zip(pmf, event, strict=True)) for event in bets.events
        )
        return bets.agree_with(self.layers) and all(reached)

    def _report(self) -> list[Block]:
        return [pmf_table(self.layers[0].space, [(f"layer {depth}", pmf) for depth, pmf in enumerate(self.layers)])]


def coherence(space: Space, statements: Sequence[Statement], assessment: Assessment) -> Verdict:
    """Whether every stated bound is attained, up to any rounding. Their `assessment` avoids partial loss."""
    proof = _attainment(space, assessment)
    if isinstance(proof, Attainment):
        return Verdict(True, proof, "it is coherent, since every stated bound is attained.")
    if precision_of(*statements).is_computed:
        typed = Assessment(space, typed_only(statements))
        if isinstance(flaw := _attainment(space, typed), int):
            return _incoherent(space, typed, flaw)
        stated, loose = Assessment(space, statements), Assessment(space, all_loosened(statements))
        # A bound may be missed by as much on the inside as it was loosened on the outside.
        margins = [
            2 * (price_of(bet)[1] - price_of(wide)[1]) for bet, wide in zip(stated.bets, loose.bets, strict=True)
        ]
        proof = _attainment(space, loose, margins)
        if isinstance(proof, Attainment):
            return Verdict(True, proof, "it is coherent, since every stated bound is attained up to its rounding.")
    return _incoherent(space, assessment, proof)


def _attainment(space: Space, assessment: Assessment, margins: Sequence[Fraction] = ()) -> Attainment | int:
    """The pmfs that attain each bound, or else the place of a bet whose price can be improved."""
    attained = []
    for place, (slack, layers) in enumerate(slacks(assessment)):
        if slack > (margins[place] if margins else 0):
            return place
        attained.append(tuple(map(partial(pmf_from_point, space), layers)))
    return Attainment(assessment.space, assessment.bets, tuple(attained), tuple(margins))


def _incoherent(space: Space, assessment: Assessment, place: int) -> Verdict:
    bet = assessment.bets[place]
    why: Certificate[Pmf] = assessment.explain(
        price_of(bet)[0], Condition(bet.given, "natural"), partial(pmf_from_point, space)
    )
    if bet.upper is not None:
        why = conjugate(why)
    return Verdict(False, Incoherence(bet, why.value, why), "it avoids loss, but is incoherent.")


def slacks(assessment: Assessment) -> Iterator[tuple[Rational, list[Row]]]:
    """For each bet, how far its price can be raised, and layers that attain the raised price."""
    layered = assessment.layered
    rows, events, floats = layered.rows, layered.events, unit(layered.rows)
    above, levels = layered.descent if assessment.is_conditional else ([], [np.arange(len(rows))])
    depths = np.zeros(len(rows), dtype=int)
    for depth, live in enumerate(levels):
        depths[live] = depth
    attained: dict[int, list[Row]] = {}

    def solve(index: int, earlier: list[Row], live: Matrix) -> tuple[Rational, list[Row]]:
        inside = None if events[index].all() else events[index].astype(int).tolist()
        optimum = layered.part(live).minimum(rows[index].tolist(), inside)
        assert optimum is not None
        # This optimum also attains every other bound that is tight there, inside an event that it reaches.
        point = integers(optimum.point)
        reached = live[events[live][:, point != 0].any(axis=1)]
        for other in reached[signs(rows[reached], floats[reached], point) == 0].tolist():
            attained.setdefault(other, [*earlier, optimum.point])
        return Rational(optimum.value / scale_of(payoff_of(assessment.bets[index]))), [*earlier, optimum.point]

    for index in track(range(len(rows)), "Coherence"):
        if index in attained:
            yield Rational(0), attained[index]
            continue
        slack, layers = solve(index, above[: depths[index]], levels[depths[index]])
        if slack and not events[index].all():
            # The event may be null in more layers than it has to be, which frees it from more rows.
            deeper = layered.descend(events[index])
            if not np.array_equal(deeper.levels[-1], levels[depths[index]]):
                slack, layers = solve(index, deeper.layers, deeper.levels[-1])
        yield slack, layers
