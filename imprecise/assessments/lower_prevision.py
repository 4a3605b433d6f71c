"""Lower previsions: prices for gambles, conditional or not."""

from typing import Any

from imprecise.assessments.coherence import Layers, coherence, slacks
from imprecise.basics.assessment import Assessment, loss_error
from imprecise.basics.certificates import Certificate
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.model import Model, read_model
from imprecise.basics.rounding import assess, precision_of, read_statements
from imprecise.basics.space import Space, read_space
from imprecise.basics.statement import P, Statement
from imprecise.basics.value import Value
from imprecise.basics.verdict import Verdict
from imprecise.credal.credal_set import statements_of, statements_table
from imprecise.display import markup
from imprecise.display.report import Block, Reported, Sentence
from imprecise.errors import SureLossError
from imprecise.geometry.lazy import lazy
from imprecise.geometry.polytope import Polytope
from imprecise.precision import Precision


class Assessed(Model, Reported, Value):
    """A model made of statements. Its bounds are their natural extension.

    >>> D = AcceptableGambles(Space(["be", "jp"]), [[1, -5]])
    >>> bool(D.avoids_sure_loss()), bool(D.is_coherent())
    (True, True)
    """

    statements: tuple[Statement, ...]

    @lazy
    def _assessment(self) -> Assessment:
        return assess(self.space, self.statements)

    @lazy
    def _precision(self) -> Precision:
        return precision_of(self.statements)

    @property
    def _polytope(self) -> Polytope:
        return self._assessment.layered.whole

    @property
    def _is_conditional(self) -> bool:
        return self._assessment.is_conditional

    def _conditional_statements(self) -> tuple[Statement, ...]:
        return self.statements

    def _value(self) -> Any:
        return self.statements

    def _linear_statements(self) -> tuple[Statement, ...]:
        return tuple(
            linear
            for statement in (self._assessment.statements if self._is_conditional else self.statements)
            for linear in (
                [statement]
                if statement.given is None
                else [(P(side._payoff) >= 0)._on(self.space) for side in statement._sides()]
            )
        )

    def _loss(self, subject: str = "The model") -> SureLossError:
        loss = self._assessment.partial_loss
        assert loss is not None
        return loss_error(loss, subject)

    def _members(self, subject: str = "The model") -> Polytope:
        if self._is_conditional and self._assessment.partial_loss:
            raise self._loss(subject)
        return super()._members(subject)

    def _certificate(self, gamble: Gamble, given: Event | None, rule: str) -> Certificate:
        return self._assessment.explain(gamble, given, rule)

    def avoids_sure_loss(self) -> Verdict:
        """Whether no combination of the accepted bets loses whatever happens.

        The witness is a pmf that agrees with all of them, or else the `Loss`.
        """
        optimum = self._polytope.minimum([0] * len(self.space))
        if optimum is None:
            return Verdict(False, self._assessment.partial_loss, "it incurs sure loss.")
        pmf = self.space._pmf(optimum.point)
        return Verdict(True, pmf, "it avoids sure loss, since the pmf ", pmf, " agrees with every assessment.")

    def is_coherent(self) -> Verdict:
        """Whether it avoids partial loss, and every stated bound equals its natural extension.

        The witness is an `Attainment`, or else an `Incoherence` or a `Loss`.
        """
        if loss := self._assessment.partial_loss:
            return Verdict(False, loss, f"it is incoherent, since it incurs {loss._kind} loss.")
        return coherence(self.statements, self._assessment)


class LowerPrevision(Assessed):
    """Bounds on previsions and probabilities, which may be conditional on events of probability zero.

    >>> X = Space(["a", "b", "c"])
    >>> L = LowerPrevision(X, [P("a") >= 1/2, P({"a", "b"}) >= 1/4])
    >>> bool(L.is_coherent()), L.corrected().statements
    (False, (P(a) >= 1/2, P({a, b}) >= 1/2))
    >>> LowerPrevision(X, [P("c") == 1, P("a", given={"a", "b"}) >= 1/2]).lower("a", given={"a", "b"})
    1/2
    >>> bool(LowerPrevision.of(CredalSet.vacuous(X)).avoids_partial_loss())
    True
    """

    def __init__(self, space: Space, statements: Any) -> None:
        self.space = read_space(space)
        self.statements = read_statements(space, statements)

    @classmethod
    def of(cls, model: Any) -> "LowerPrevision":
        """The statements of any model, or those that describe its credal set."""
        return cls(read_model(model).space, statements_of(model))

    def _unconditioned(self) -> Polytope:
        return self._members() if self._is_conditional else self._polytope

    def _given_null(self, event: Event) -> Polytope:
        return self._assessment.given_null(event) if self._is_conditional else super()._given_null(event)

    def avoids_partial_loss(self) -> Verdict:
        """Whether no combination of the bets loses whenever any of them is on.

        The witness is the `Layers` that agree with all of them, or else the `Loss`.
        """
        assessment = self._assessment
        if loss := assessment.partial_loss:
            return Verdict(False, loss, f"it incurs {loss._kind} loss.")
        points = assessment.layered.descent.layers or [[1] * len(self.space)]
        witness = Layers(assessment.bets, tuple(map(self.space._pmf, points)))
        return Verdict(True, witness, "it avoids partial loss, since these pmfs agree with every assessment.")

    def corrected(self) -> "LowerPrevision":
        """The same statements, with every bound moved to its natural extension; that is coherent."""
        self._members()
        gains = (slack for slack, _ in slacks(self._assessment))
        statements = [
            statement._bounded(
                None if statement.lower is None else statement.lower + next(gains),
                None if statement.upper is None else statement.upper - next(gains),
            )
            for statement in self._assessment.statements
        ]
        return LowerPrevision(self.space, statements)

    def _report(self) -> list[Block]:
        title = f"Lower prevision on {markup.count(len(self.space), 'outcome')}"
        table = [statements_table(self.statements)] if self.statements else []
        return [Sentence(f"{title} with {markup.count(len(self.statements), 'statement')}"), *table]
