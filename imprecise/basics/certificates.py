"""Why a bound holds, or why a model loses, in a form that can be rechecked by hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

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
from imprecise.rational import Rational, read_row

if TYPE_CHECKING:
    from imprecise.basics.pmf import Pmf

LOWER = Formula("lower", r"\underline{P}")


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

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions."""
        bets, inside = Bets(self.space, self.assessments), indicator(self.space, self.event)
        if not bets.accept(self.stakes) or not any(inside) or bets.total(self.stakes) != plain(self.payoff):
            return False
        outcomes = zip(plain(self.payoff), inside, bets.reach(self.stakes), strict=True)
        return all(payoff < 0 if flag else not on for payoff, flag, on in outcomes)

    def _report(self) -> list[Block]:
        where = (
            ("whenever ", self.event, " occurs, and are called off otherwise.")
            if ~self.event
            else ("whatever happens.",)
        )
        return [
            Sentence("These bets together lose ", *where),
            stakes_table(self.space, self.assessments, self.stakes, ["total", "", *self.payoff]),
        ]


@dataclass(frozen=True, repr=False)
class Certificate(Reported):
    """The proof that `value` is the lower prevision of `gamble`.

    `pmf` attains the value; it is `member` conditioned on `given`. If `given` can have probability
    zero, the pmfs in `zero_layers` show it. Where the model has `assessments`, `stakes` on them prove
    that no lower value is possible.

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

    @property
    def space(self) -> Any:
        """The space of outcomes."""
        return self.gamble.space

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions, with no solver."""
        if not all(is_pmf(self.space, plain(pmf)) for pmf in (self.pmf, self.member, *self.zero_layers)):
            return False
        inside, member = indicator(self.space, self.given), plain(self.member)
        excess, mass = net(self.gamble, self.value, inside), expectation(member, inside)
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
        claim = markup.join("%s = %s", prevision(self._subject(), self.given, LOWER), markup.number(self.value))
        blocks: list[Block] = [Sentence(claim, ", attained at ", self.pmf, ".")]
        if self.zero_layers:
            rows = [(f"layer {depth}", pmf) for depth, pmf in enumerate(self.zero_layers)]
            blocks += [Sentence(describe(self.given), " can have probability zero:"), pmf_table(self.space, rows)]
        return blocks + self._reason()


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
        if not any(self.stakes):
            return [Sentence("That is the least payoff, so no assessment is needed.")]
        payoffs = (bet._payoff * stake for bet, stake in zip(self.assessments, self.stakes, strict=True) if stake)
        total = ["total", "", *sum(payoffs, self.space.gamble({}))]
        bought = ["buying at that price", "", *net(self.gamble, self.value, indicator(self.space, self.given))]
        return [
            Sentence("Buying at that price pays at least as much as these acceptable bets:"),
            stakes_table(self.space, self.assessments, self.stakes, total, bought),
        ]


@dataclass(frozen=True, repr=False)
class EnvelopeCertificate(Certificate):
    """A certificate for a model given by points or by a formula, against which it is checked.

    A derived set with too many points to list has neither, and is checked by asking its parts again.
    """

    _polytope: Polytope = field(kw_only=True, compare=False)

    def _least(self, gamble: Vector) -> Fraction:
        """A number with the sign of the lower prevision."""
        polytope = self._polytope
        if self._is_listed:
            return min(expectation(plain(point), gamble) for point in polytope.points.tolist())
        best = polytope.minimum(read_row(gamble)[0])
        assert best is not None
        return expectation(plain(best.point), gamble)

    @property
    def _is_listed(self) -> bool:
        return self._polytope.is_listable and not isinstance(self._polytope, ClosedForm)

    def _admits(self, pmf: Any) -> bool:
        point = read_row(plain(pmf))[0]
        return (self._is_listed and point in primitive(self._polytope.points).tolist()) or self._polytope.contains(
            point
        )

    def _bounds(self, inside: Vector, excess: Vector) -> bool:
        if self.stakes or not all(map(self._admits, self.zero_layers)):
            return False
        if self.zero_layers and (self.rule == "natural" or not self._least([-flag for flag in inside])):
            return min(excess) >= 0
        possible = self.rule == "regular" or self._least(inside) > 0
        return possible and self._least(excess) >= 0 and self._admits(self.member)

    def _reason(self) -> list[Block]:
        return [Sentence("No pmf that the model allows gives less.")]
