"""Why a bound holds, in a form that can be rechecked by hand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, TypeVar

from imprecise.arithmetic import Rational
from imprecise.core.checking import Bets, Vector, attains, expectation, indicator, is_pmf, net, plain
from imprecise.core.model import ConditioningRule
from imprecise.core.tables import describe_pmf, layers_table, pmf_table, stakes_table
from imprecise.display import Block, Notation, Reported, Sentence, markup
from imprecise.geometry.linear import Row, dot, masked
from imprecise.spaces import Event, Gamble, Outcomes, event_from_flags, row_of, scale_of
from imprecise.spaces.logic import has_expressions
from imprecise.spaces.statements import ONE, Statement, Term, describe, prevision

Side = Literal["lower", "upper"]
SIDES: tuple[Side, ...] = ("lower", "upper")
SYMBOLS = {"lower": Notation("lower", r"\underline{P}"), "upper": Notation("upper", r"\overline{P}")}

# Always `Pmf`, which cannot be named here: a pmf is a model, and a model gives certificates.
AnyPmf = TypeVar("AnyPmf", bound=Gamble)


def vacuous_note(given: Notation, rule: ConditioningRule) -> Sentence:
    """Why an answer says nothing, given an event that can have probability zero."""
    if rule == "regular":
        return Sentence("Every pmf gives ", given, " probability zero, so even the regular rule is vacuous here.")
    advice = 'To leave out the pmfs that make it impossible, pass rule="regular".'
    return Sentence("Since ", given, f" may have probability zero, natural extension is vacuous here. {advice}")


def attained(
    gamble: Gamble, inside: Row, point: Row, to_pmf: Callable[[Row], AnyPmf]
) -> tuple[Rational, AnyPmf, AnyPmf]:
    """A certificate's value, pmf and member, from the point at which the gamble is least inside an event."""
    conditional = masked(point, inside)
    value = Rational(dot(conditional, row_of(gamble)), sum(conditional) * scale_of(gamble))
    return value, to_pmf(conditional), to_pmf(point)


@dataclass(frozen=True, repr=False)
class Certificate(Reported, Generic[AnyPmf]):
    """The proof that `value` is the lower prevision of `gamble`, or its upper prevision if `side` says so.

    Display it to read the proof, and call `check` to redo its arithmetic.

    Attributes
    ----------
    gamble : Gamble
        What was asked about. An event appears as its indicator.
    given : Event or None
        The condition.
    rule : {"natural", "regular"}
        The rule of conditioning.
    side : {"lower", "upper"}
        Which bound it proves.
    value : Rational
        The bound.
    pmf : Pmf
        It attains the value, and is `member` conditioned on `given`.
    member : Pmf
        The same pmf before conditioning.
    zero_layers : tuple of Pmf
        If `given` can have probability zero, these pmfs show it.
    assessments : tuple of Statement
        The bets that the model accepts, where it has such assessments.
    stakes : tuple of Rational
        One for each assessment. They prove that no pmf goes beyond the value.

    See Also
    --------
    PolytopeModel.explain : Makes one.

    Examples
    --------
    >>> why = AcceptableGambles(Space(["be", "jp"]), [[1, -5]]).explain("be")
    >>> why.value, why.pmf, why.stakes, why.check()
    (5/6, (5/6, 1/6), (1/6,), True)
    >>> why.assessments, why.space
    ((P((1, -5)) >= 0,), Space(['be', 'jp']))
    """

    gamble: Gamble
    given: Event | None
    rule: ConditioningRule
    value: Rational
    pmf: AnyPmf
    member: AnyPmf
    zero_layers: tuple[AnyPmf, ...]
    assessments: tuple[Statement, ...] = ()
    stakes: tuple[Rational, ...] = ()
    side: Side = field(default="lower", kw_only=True)
    # Whether `member` lies behind the zero layers, and so need not be one of the model's unconditional pmfs.
    _is_beyond_zero: bool = field(default=False, kw_only=True)

    @property
    def space(self) -> Outcomes:
        """The space of outcomes."""
        return self.gamble.space

    def _deal(self) -> Vector:
        """What buying or selling the gamble at the value pays."""
        bought = net(self.gamble, self.value, indicator(self.space, self.given))
        return bought if self.side == "lower" else [-payoff for payoff in bought]

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions, with no solver."""
        if not all(is_pmf(self.space, plain(pmf)) for pmf in (self.pmf, self.member, *self.zero_layers)):
            return False
        inside, member, excess = indicator(self.space, self.given), plain(self.member), self._deal()
        mass = expectation(member, inside)
        return (
            attains([*self.zero_layers, self.member], inside, excess)
            and plain(self.pmf) == [p * flag / mass for p, flag in zip(member, inside, strict=True)]
            and self._bounds(inside, excess)
        )

    def _bounds(self, inside: Vector, excess: Vector) -> bool:
        """Whether the pmfs belong to the model, and `excess` has no negative expectation in it."""
        raise NotImplementedError

    def _reason(self) -> list[Block]:
        raise NotImplementedError

    def _bet(self) -> Statement:
        """That the gamble may be bought or sold at the value."""
        lower, upper = (self.value, None) if self.side == "lower" else (None, self.value)
        return Statement((Term(ONE, self.gamble, self.given),), lower, upper, self.space)

    def _is_vacuous(self) -> bool:
        return min(self._deal()) >= 0

    def _equation(self, subject: Event | Gamble) -> Notation:
        return markup.join("%s = %s", prevision(subject, self.given, SYMBOLS[self.side]), markup.number(self.value))

    def _attainment(self) -> list[Block]:
        """The claim, and the pmf that attains it."""
        is_event = not has_expressions([self.gamble]) and set(self.gamble) <= {0, 1}
        subject = event_from_flags(self.space, self.gamble) if is_event else self.gamble
        equation = self._equation(subject)
        is_conditioned = self.given is not None and not self._is_beyond_zero
        origin = Sentence(", the conditional on ", describe(self.given), " of ") if is_conditioned else Sentence()
        if not self.space.names:
            member = Sentence("the model's member ", describe_pmf(self.member)) if is_conditioned else ""
            return [Sentence(equation, ", attained at ", describe_pmf(self.pmf), origin, member, ".")]
        pmfs = [("pmf", self.pmf), ("member", self.member)][: 2 if is_conditioned else 1]
        claim = Sentence(equation, ", attained at this pmf", origin, "this member of the model" * is_conditioned, ":")
        return [claim, pmf_table(self.pmf.space, pmfs)]

    def _report(self) -> list[Block]:
        blocks = self._attainment()
        if self.given is None:
            return blocks + self._reason()
        given = describe(self.given)
        if self.zero_layers:
            blocks += [Sentence(given, " can have probability zero:"), layers_table(self.zero_layers)]
        if self._is_beyond_zero and self._is_vacuous():
            return [*blocks, vacuous_note(given, self.rule)]
        if self._is_beyond_zero:
            after = "The model's conditional statements then decide. The pmf is the conditional of "
            member = "one that" if self.space.names else Sentence(self.member, ", which")
            blocks.append(Sentence(after, member, " agrees with those that still apply."))
        elif self.zero_layers:
            blocks.append(Sentence("The regular rule leaves such pmfs out."))
        return blocks + self._reason()


def conjugate(certificate: Certificate[AnyPmf]) -> Certificate[AnyPmf]:
    """The proof of the lower prevision of -f, read as that of the upper prevision of f."""
    return replace(certificate, gamble=-certificate.gamble, value=-certificate.value, side="upper")


def reason_of(certificate: Certificate[AnyPmf]) -> list[Block]:
    """The part of its display that says why no pmf goes beyond the value."""
    return certificate._reason()


@dataclass(frozen=True, repr=False)
class StakesCertificate(Certificate[AnyPmf]):
    """A certificate for a model made of assessments.

    Under natural extension, `guard` stakes lose wherever the bets are on and `given` fails, so those bets
    cannot be dodged by giving it probability zero. If regular extension falls back on natural extension,
    `exclusion` stakes lose throughout `given` and never win, so its upper probability is zero.
    """

    guard: tuple[Rational, ...] = ()
    exclusion: tuple[Rational, ...] = ()

    def _bounds(self, inside: Vector, excess: Vector) -> bool:
        bets = Bets(self.space, self.assessments)
        if not bets.accept(self.stakes, self.guard, self.exclusion) or not bets.agree_with(self.zero_layers):
            return False
        if any(x < total for x, total in zip(excess, bets.total(self.stakes), strict=True)):
            return False
        if self.rule == "regular":
            if bets.agree_with([self.member]):
                return True
            if any(x > 0 or (flag and not x) for x, flag in zip(bets.total(self.exclusion), inside, strict=True)):
                return False
        outcomes = zip(bets.total(self.guard), bets.reach(self.stakes, self.guard), inside, strict=True)
        is_guarded = all(x < 0 for x, is_on, flag in outcomes if is_on and not flag)
        return is_guarded and bets.agree_with([*self.zero_layers, self.member])

    def _reason(self) -> list[Block]:
        extreme, deal = ("least", "buying") if self.side == "lower" else ("greatest", "selling")
        if not any(self.stakes):
            return [Sentence(f"That is the {extreme} payoff, so no assessment is needed.")]
        return [
            Sentence(f"{deal.capitalize()} at that price pays at least as much as these acceptable bets:"),
            stakes_table(self.space, self.assessments, self.stakes, (f"{deal} at that price", self._bet())),
        ]
