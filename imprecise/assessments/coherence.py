"""Which stated bounds can be improved, and the witnesses for either answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, cast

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
    assessment_on,
    attains,
    conjugate,
    describe_pmf,
    pmf_from_point,
    pmf_table,
    reason_of,
    typed_only,
)
from imprecise.display import Block, Reported, Sentence, Table
from imprecise.spaces.statements import Statement, price_of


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
        same = why.gamble == statement.gamble and why.given == statement.given and why.rule == "natural"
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
            *earlier, last = map(describe_pmf, self.layers[index])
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
    proof = _attainment(assessment)
    if isinstance(proof, Attainment):
        return Verdict(True, proof, "it is coherent, since every stated bound is attained.")
    if precision_of(*statements).is_computed:
        typed = assessment_on(space, typed_only(statements))
        if isinstance(flaw := _attainment(typed), int):
            return _incoherent(space, typed, flaw)
        stated, loose = assessment_on(space, statements), assessment_on(space, all_loosened(statements))
        # A bound may be missed by as much on the inside as it was loosened on the outside.
        margins = [
            2 * (price_of(bet)[1] - price_of(wide)[1]) for bet, wide in zip(stated.bets, loose.bets, strict=True)
        ]
        proof = _attainment(loose, margins)
        if isinstance(proof, Attainment):
            return Verdict(True, proof, "it is coherent, since every stated bound is attained up to its rounding.")
    return _incoherent(space, assessment, proof)


def _attainment(assessment: Assessment, margins: Sequence[Fraction] = ()) -> Attainment | int:
    """The pmfs that attain each bound, or else the place of a bet whose price can be improved."""

    def is_too_large(place: int, slack: Fraction) -> bool:
        return slack > (margins[place] if margins else 0)

    attained, sample = [], assessment.with_tight_bounds(is_too_large)
    for place, (slack, layers) in enumerate(sample.slacks()):
        if is_too_large(place, slack):
            return place
        attained.append(tuple(map(partial(pmf_from_point, cast(Space, sample.space)), layers)))
    return Attainment(sample.space, sample.bets, tuple(attained), tuple(margins))


def _incoherent(space: Space, assessment: Assessment, place: int) -> Verdict:
    bet = assessment.bets[place]
    why: Certificate[Pmf] = assessment.explain(
        price_of(bet)[0], Condition(bet.given, "natural"), partial(pmf_from_point, space)
    )
    if bet.upper is not None:
        why = conjugate(why)
    return Verdict(False, Incoherence(bet, why.value, why), "it avoids loss, but is incoherent.")
