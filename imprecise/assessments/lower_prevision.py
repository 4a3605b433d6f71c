"""Lower previsions: prices for gambles, conditional or not."""

from collections.abc import Hashable, Iterable
from typing import cast

from imprecise.arithmetic import Precision, precision_of
from imprecise.assessments.coherence import Layers, coherence
from imprecise.core import (
    Assessment,
    Pmf,
    PolytopeModel,
    Space,
    Unlisted,
    Value,
    Verdict,
    assess,
    describe_pmf,
    name_of_loss,
    pmf_from_point,
    read_polytope_model,
    read_space,
)
from imprecise.credal import HasMarginals, statements_of, statements_table
from imprecise.display import Block, Reported, Sentence, markup
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import Event, Statement, extent, is_large, read_statements, same_space, with_bounds
from imprecise.support import lazy


class Assessed(HasMarginals, Reported, Value):
    """A model made of statements. Its bounds are their natural extension.

    >>> D = AcceptableGambles(Space(["be", "jp"]), [[1, -5]])
    >>> bool(D.avoids_sure_loss()), bool(D.is_coherent())
    (True, True)
    """

    statements: tuple[Statement, ...]

    @lazy
    def _stated(self) -> Assessment:
        return assess(self.space, self.statements)

    @property
    def _assessment(self) -> Assessment | None:
        return self._stated

    @lazy
    def _unlisted(self) -> Unlisted[Pmf] | None:
        return self._stated.unlisted if is_large(self.space) else None

    @lazy
    def _precision(self) -> Precision:
        return precision_of(*self.statements)

    @property
    def _polytope(self) -> Polytope:
        return self._stated.layered.whole

    @property
    def _is_conditional(self) -> bool:
        return self._stated.is_conditional

    def _statements(self) -> tuple[Statement, ...]:
        return self.statements

    def _value(self) -> Hashable:
        return self.space, self.statements

    def avoids_sure_loss(self) -> Verdict:
        """Whether no combination of the accepted bets loses whatever happens.

        The witness is a pmf that agrees with all of them, or else the `Loss`.
        """
        sample = self._stated.on_sample if self._unlisted else None
        space, polytope = (cast(Space, sample.space), sample.polytope) if sample else (self.space, self._polytope)
        optimum = polytope.minimum([0] * len(space))
        if optimum is None:
            return Verdict(False, self._loss(), "it incurs sure loss.")
        pmf = pmf_from_point(space, optimum.point)
        return Verdict(
            True, pmf, "it avoids sure loss, since the pmf ", describe_pmf(pmf), " agrees with every assessment."
        )

    def is_coherent(self) -> Verdict:
        """Whether it avoids partial loss, and every stated bound equals its natural extension.

        The witness is an `Attainment`, or else an `Incoherence` or a `Loss`.
        """
        if loss := self._stated.partial_loss:
            return Verdict(False, loss, f"it is incoherent, since it incurs {name_of_loss(loss)}.")
        return coherence(self.space, self.statements, self._stated)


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

    def __init__(self, space: Space, statements: Statement | Iterable[Statement]) -> None:
        self.space = read_space(space)
        self.statements = read_statements(space, statements)

    @classmethod
    def of(cls, model: PolytopeModel) -> "LowerPrevision":
        """The statements of any model, or those that describe its credal set."""
        return cls(read_polytope_model(model).space, statements_of(model))

    @lazy
    def _is_stated_conditionally(self) -> bool:
        return self._is_conditional

    def _given_null(self, event: Event) -> Polytope:
        return self._stated.given_null(event) if self._is_conditional else super()._given_null(event)

    def avoids_partial_loss(self) -> Verdict:
        """Whether no combination of the bets loses whenever any of them is on.

        The witness is the `Layers` that agree with all of them, or else the `Loss`.
        """
        assessment = self._stated
        if loss := assessment.partial_loss:
            return Verdict(False, loss, f"it incurs {name_of_loss(loss)}.")
        sample = assessment.on_sample
        points = sample.layered.descent.layers or [[1] * len(sample.space)]
        witness = Layers(sample.bets, tuple(pmf_from_point(cast(Space, sample.space), point) for point in points))
        return Verdict(True, witness, "it avoids partial loss, since these pmfs agree with every assessment.")

    def corrected(self) -> "LowerPrevision":
        """The same statements, with every bound moved to its natural extension; that is coherent."""
        self._require_consistent()
        # There is one slack for each bet: a statement's lower bound first, and then its upper one.
        gains = (slack for slack, _ in self._stated.with_tight_bounds().slacks())
        statements = []
        for statement in self._stated.statements:
            lower = None if statement.lower is None else statement.lower + next(gains)
            upper = None if statement.upper is None else statement.upper - next(gains)
            statements.append(with_bounds(statement, lower, upper))
        return LowerPrevision(self.space, statements)

    def __and__(self, other: "LowerPrevision") -> "LowerPrevision":
        """The statements of both."""
        if not isinstance(other, LowerPrevision):
            return NotImplemented
        same_space(self.space, other)
        return LowerPrevision(self.space, self.statements + other.statements)

    def _report(self) -> list[Block]:
        title = f"Lower prevision on {extent(self.space)}"
        table = [statements_table(self.statements)] if self.statements else []
        return [Sentence(f"{title} with {markup.count(len(self.statements), 'statement')}"), *table]
