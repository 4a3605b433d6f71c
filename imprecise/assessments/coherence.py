"""Which stated bounds can be improved, and the witnesses for either answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from imprecise.basics.arithmetic import Bets, attains, plain
from imprecise.basics.assessment import Assessment
from imprecise.basics.certificates import Certificate, pmf_table
from imprecise.basics.pmf import Pmf
from imprecise.basics.statement import Statement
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
        why, (gamble, price) = self.certificate, self.statement._price
        same = plain(why.gamble) == plain(gamble) and why.given == self.statement.given and why.rule == "natural"
        better = why.value == (self.value if self.statement.upper is None else -self.value) and why.value > price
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

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        if len(self.layers) != len(self.assessments) or not all(self.layers):
            return False
        bets = Bets(self.space, self.assessments)
        return all(map(bets.agree_with, set(self.layers))) and all(map(attains, self.layers, bets.events, bets.payoffs))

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
