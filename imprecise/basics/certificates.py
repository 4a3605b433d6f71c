"""Why a bound holds, or why a model loses, in a form that can be rechecked by hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Self

from imprecise.basics.arithmetic import Bets, Vector, attains, expectation, indicator, is_pmf, net, plain
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.statement import Statement, describe, prevision
from imprecise.display import markup
from imprecise.display.markup import Formula
from imprecise.display.report import Block, Reported, Sentence, Table
from imprecise.geometry.greedy import ClosedForm
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.rows import Optimum, masked, primitive
from imprecise.rational import Rational
from imprecise.vectors import read_row

if TYPE_CHECKING:
    from imprecise.basics.pmf import Pmf

Side = Literal["lower", "upper"]

SYMBOLS = {"lower": Formula("lower", r"\underline{P}"), "upper": Formula("upper", r"\overline{P}")}


def stakes_table(space: Any, assessments: Sequence[Statement], stakes: Sequence[Any], *last: Sequence[Any]) -> Table:
    """What each bet with a stake pays in each outcome, above some last rows."""
    used = [(statement, stake) for statement, stake in zip(assessments, stakes, strict=True) if stake]

    def row(index: int) -> Sequence[Any]:
        if index >= len(used):
            return last[index - len(used)]
        statement, stake = used[index]
        return [statement, stake, *statement._payoff * stake]

    return Table(["assessment", "stake", *map(markup.label, space)], len(used) + len(last), row)


def attained(gamble: Gamble, inside: Sequence[int], optimum: Optimum) -> tuple[Rational, "Pmf", "Pmf"]:
    """A certificate's value, pmf and member, from the optimum of the gamble's row inside an event."""
    conditional = masked(optimum.point, inside)
    return Rational(optimum.value / gamble._scale), gamble.space._pmf(conditional), gamble.space._pmf(optimum.point)


def pmf_table(space: Any, rows: Sequence[tuple[Any, Any]]) -> Table:
    return Table(["", *map(markup.label, space)], len(rows), lambda index: [rows[index][0], *rows[index][1]])


@dataclass(frozen=True, repr=False)
class Loss(Reported):
    """Stakes on the assessments whose total `payoff` is negative throughout `event`, and zero elsewhere.

    The loss is sure when the event is the whole space, and partial otherwise.

    >>> loss = LowerPrevision(Space(["a", "b"]), [P("a") >= 0.6, P("b") >= 0.6]).avoids_sure_loss().witness
    >>> loss.stakes, loss.payoff, loss.check()
    ((1, 1), (-1/5, -1/5), True)
    >>> loss.event, loss.space
    ({a, b}, Space(['a', 'b']))
    """

    assessments: tuple[Statement, ...]
    stakes: tuple[Rational, ...]
    payoff: Gamble
    event: Event

    @property
    def space(self) -> Any:
        """The space of outcomes."""
        return self.event.space

    @property
    def _kind(self) -> str:
        return "sure" if self.event.is_sure else "partial"

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        bets, inside = Bets(self.space, self.assessments), indicator(self.space, self.event)
        if not bets.accept(self.stakes) or not any(inside) or bets.total(self.stakes) != plain(self.payoff):
            return False
        outcomes = zip(plain(self.payoff), inside, bets.reach(self.stakes), strict=True)
        return all(payoff < 0 if flag else self._is_neutral(payoff, on) for payoff, flag, on in outcomes)

    _otherwise = "are called off"

    @staticmethod
    def _is_neutral(payoff: Fraction, is_on: bool) -> bool:
        return not is_on

    def _report(self) -> list[Block]:
        where = Sentence("whenever ", self.event, f" occurs, and {self._otherwise} otherwise.")
        return [
            Sentence("These bets together lose ", "whatever happens." if self.event.is_sure else where),
            stakes_table(self.space, self.assessments, self.stakes, ["total", "", *self.payoff]),
        ]


@dataclass(frozen=True, repr=False)
class PartialLoss(Loss):
    """A loss of acceptable gambles, which are never called off: outside `event` they merely break even."""

    _otherwise = "break even"

    @staticmethod
    def _is_neutral(payoff: Fraction, is_on: bool) -> bool:
        return not payoff


@dataclass(frozen=True, repr=False)
class Certificate(Reported):
    """The proof that `value` is the lower prevision of `gamble`, or its upper prevision if `side` says so.

    `pmf` attains the value; it is `member` conditioned on `given`. If `given` can have probability
    zero, the pmfs in `zero_layers` show it. Where the model has `assessments`, `stakes` on them prove
    that no pmf goes beyond the value.

    >>> why = AcceptableGambles(Space(["be", "jp"]), [[1, -5]]).explain("be")
    >>> why.value, why.pmf, why.stakes, why.check()
    (5/6, (5/6, 1/6), (1/6,), True)
    >>> why.assessments, why.space
    ((P((1, -5)) >= 0,), Space(['be', 'jp']))
    """

    gamble: Gamble
    given: Event | None
    rule: str
    value: Rational
    pmf: "Pmf"
    member: "Pmf"
    zero_layers: tuple["Pmf", ...]
    assessments: tuple[Statement, ...] = ()
    stakes: tuple[Rational, ...] = ()
    side: Side = field(default="lower", kw_only=True)
    # Whether `member` lies behind the zero layers, and so need not be one of the model's unconditional pmfs.
    _is_beyond_zero: bool = field(default=False, kw_only=True)

    def _conjugate(self) -> Self:
        """The proof of the lower prevision of -f, read as that of the upper prevision of f."""
        return replace(self, gamble=-self.gamble, value=-self.value, side="upper")

    def _deal(self) -> Vector:
        """What buying or selling the gamble at the value pays."""
        bought = net(self.gamble, self.value, indicator(self.space, self.given))
        return bought if self.side == "lower" else [-payoff for payoff in bought]

    @property
    def space(self) -> Any:
        """The space of outcomes."""
        return self.gamble.space

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions, with no solver."""
        if not all(is_pmf(self.space, plain(pmf)) for pmf in (self.pmf, self.member, *self.zero_layers)):
            return False
        inside, member = indicator(self.space, self.given), plain(self.member)
        excess, mass = self._deal(), expectation(member, inside)
        return (
            attains([*self.zero_layers, member], inside, excess)
            and plain(self.pmf) == [p * flag / mass for p, flag in zip(member, inside, strict=True)]
            and self._bounds(inside, excess)
        )

    def _bounds(self, inside: Vector, excess: Vector) -> bool:
        """Whether the pmfs belong to the model, and `excess` has no negative expectation in it."""
        raise NotImplementedError

    def _reason(self) -> list[Block]:
        raise NotImplementedError

    def _subject(self) -> Any:
        is_event = set(self.gamble) <= {0, 1}
        return self.space.event(lambda outcome: self.gamble[outcome]) if is_event else self.gamble

    def _report(self) -> list[Block]:
        subject = prevision(self._subject(), self.given, SYMBOLS[self.side])
        claim = Sentence(markup.join("%s = %s", subject, markup.number(self.value)), ", attained at ", self.pmf)
        if self.given is None:
            return [Sentence(claim, "."), *self._reason()]
        given = describe(self.given)
        if not self._is_beyond_zero:
            claim = Sentence(claim, ", the conditional on ", given, " of the model's member ", self.member)
        blocks: list[Block] = [Sentence(claim, ".")]
        if self.zero_layers:
            rows = [(f"layer {depth}", pmf) for depth, pmf in enumerate(self.zero_layers)]
            blocks += [Sentence(given, " can have probability zero:"), pmf_table(self.space, rows)]
        if self._is_beyond_zero and min(self._deal()) >= 0:
            return [*blocks, vacuous_note(given, self.rule)]
        if self._is_beyond_zero:
            after = "The model's conditional statements then decide. The pmf is the conditional of "
            blocks.append(Sentence(after, self.member, ", which agrees with those that still apply."))
        elif self.zero_layers:
            blocks.append(Sentence("The regular rule leaves such pmfs out."))
        return blocks + self._reason()


def vacuous_note(given: Formula, rule: str) -> Sentence:
    """Why an answer says nothing, given an event that can have probability zero."""
    if rule == "regular":
        return Sentence("Every pmf gives ", given, " probability zero, so even the regular rule is vacuous here.")
    advice = 'To leave out the pmfs that make it impossible, pass rule="regular".'
    return Sentence("Since ", given, f" may have probability zero, natural extension is vacuous here. {advice}")


@dataclass(frozen=True, repr=False)
class StakesCertificate(Certificate):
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
        guarded = all(x < 0 for x, on, flag in outcomes if on and not flag)
        return guarded and bets.agree_with([*self.zero_layers, self.member])

    def _reason(self) -> list[Block]:
        extreme, deal = ("least", "buying") if self.side == "lower" else ("greatest", "selling")
        if not any(self.stakes):
            return [Sentence(f"That is the {extreme} payoff, so no assessment is needed.")]
        payoffs = (bet._payoff * stake for bet, stake in zip(self.assessments, self.stakes, strict=True) if stake)
        total = ["total", "", *sum(payoffs, self.space.gamble({}))]
        dealt = [f"{deal} at that price", "", *self._deal()]
        return [
            Sentence(f"{deal.capitalize()} at that price pays at least as much as these acceptable bets:"),
            stakes_table(self.space, self.assessments, self.stakes, total, dealt),
        ]


@dataclass(frozen=True, repr=False)
class EnvelopeCertificate(Certificate):
    """A certificate for a model given by points or by a formula, against which it is checked.

    A derived set with too many points to list has neither, and is checked by asking its parts again.
    """

    _polytope: Polytope = field(kw_only=True, compare=False)
    _beyond_zero: Polytope | None = field(kw_only=True, compare=False)  # the conditional pmfs, behind the zero layers

    def _bounds(self, inside: Vector, excess: Vector) -> bool:
        polytope = self._polytope
        if self.stakes or not all(_admits(polytope, layer) for layer in self.zero_layers):
            return False
        if self.zero_layers and (self.rule == "natural" or not _least(polytope, [-flag for flag in inside])):
            deeper = self._beyond_zero
            return deeper is not None and _least(deeper, excess) >= 0 and _admits(deeper, self.member)
        possible = self.rule == "regular" or _least(polytope, inside) > 0
        return possible and _least(polytope, excess) >= 0 and _admits(polytope, self.member)

    def _reason(self) -> list[Block]:
        return [Sentence(f"No pmf that the model allows gives {'less' if self.side == 'lower' else 'more'}.")]


def _is_listed(polytope: Polytope) -> bool:
    return polytope.is_listable and not isinstance(polytope, ClosedForm)


def _least(polytope: Polytope, gamble: Vector) -> Fraction:
    """A number with the sign of the lower prevision."""
    if _is_listed(polytope):
        return min(expectation(plain(point), gamble) for point in polytope.points.tolist())
    best = polytope.minimum(read_row(gamble)[0])
    assert best is not None
    return expectation(plain(best.point), gamble)


def _admits(polytope: Polytope, pmf: "Pmf") -> bool:
    point = read_row(plain(pmf))[0]
    return (_is_listed(polytope) and point in primitive(polytope.points).tolist()) or polytope.contains(point)
