"""Which stated bounds can be improved, and the witnesses for either answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.basics.arithmetic import Bets, attains, plain
from imprecise.basics.assessment import Assessment
from imprecise.basics.certificates import Certificate, pmf_table
from imprecise.basics.pmf import Pmf
from imprecise.basics.rounding import loosened, precision_of, typed_only
from imprecise.basics.statement import Statement
from imprecise.basics.verdict import Verdict
from imprecise.display.report import Block, Reported, Sentence, Table
from imprecise.geometry.effort import track
from imprecise.geometry.rows import Matrix, Row, integers, signs, unit
from imprecise.rational import Rational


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
    certificate: Certificate

    @property
    def stakes(self) -> tuple[Rational, ...]:
        """The combination of the certificate's assessments that gives the better price."""
        return self.certificate.stakes

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        why, statement = self.certificate, self.statement
        same = plain(why.gamble) == plain(statement.gamble) and why.given == statement.given and why.rule == "natural"
        if statement.upper is None:
            better = why.side == "lower" and why.value == self.value > statement._price[1]
        else:
            better = why.side == "upper" and why.value == self.value < statement.upper
        return same and better and self.statement in why.assessments and why.check()

    def _report(self) -> list[Block]:
        verb = "raised" if self.statement.upper is None else "lowered"
        return [
            Sentence("The price in ", self.statement, f" can be {verb} to ", self.value, "."),
            *self.certificate._reason(),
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


def coherence(statements: Sequence[Statement], assessment: Assessment) -> Verdict:
    """Whether every stated bound is attained, up to any rounding. Their `assessment` avoids partial loss."""
    space = assessment.space
    proof = _attainment(assessment)
    if isinstance(proof, Attainment):
        return Verdict(True, proof, "it is coherent, since every stated bound is attained.")
    if precision_of(statements).is_computed:
        typed = Assessment(space, typed_only(statements))
        if isinstance(flaw := _attainment(typed), int):
            return _incoherent(typed, flaw)
        stated, loose = Assessment(space, statements), Assessment(space, loosened(statements))
        # A bound may be missed by as much on the inside as it was loosened on the outside.
        margins = [2 * (bet._price[1] - wide._price[1]) for bet, wide in zip(stated.bets, loose.bets, strict=True)]
        proof = _attainment(loose, margins)
        if isinstance(proof, Attainment):
            return Verdict(True, proof, "it is coherent, since every stated bound is attained up to its rounding.")
    return _incoherent(assessment, proof)


def _attainment(assessment: Assessment, margins: Sequence[Fraction] = ()) -> Attainment | int:
    """The pmfs that attain each bound, or else the place of a bet whose price can be improved."""
    attained = []
    for place, (slack, layers) in enumerate(slacks(assessment)):
        if slack > (margins[place] if margins else 0):
            return place
        attained.append(tuple(map(assessment.space._pmf, layers)))
    return Attainment(assessment.space, assessment.bets, tuple(attained), tuple(margins))


def _incoherent(assessment: Assessment, place: int) -> Verdict:
    bet = assessment.bets[place]
    why = assessment.explain(bet._price[0], bet.given, "natural")
    if bet.upper is not None:
        why = why._conjugate()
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
        return Rational(optimum.value / assessment.bets[index]._payoff._scale), [*earlier, optimum.point]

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
