"""Lower previsions: prices for gambles, conditional or not."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any, cast

from imprecise.arithmetic import Precision, precision_of
from imprecise.assessments.coherence import Layers, coherence
from imprecise.core import (
    Assessment,
    Model,
    PolytopeModel,
    Solver,
    Space,
    Value,
    Verdict,
    all_loosened,
    assess,
    name_of_loss,
    pmf_from_point,
    read_polytope_model,
    read_space,
)
from imprecise.credal import statements_of, statements_table
from imprecise.display import Block, Reported, Sentence, markup
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import Event, extent, same_space
from imprecise.spaces.statements import Statement, read_statements, with_bounds
from imprecise.support import lazy


class Assessed(PolytopeModel, Reported, Value):
    """A model made of statements. Its bounds are their natural extension.

    >>> D = AcceptableGambles(Space(["be", "jp"]), [[1, -5]])
    >>> bool(D.avoids_sure_loss()), bool(D.is_coherent())
    (True, True)
    """

    statements: tuple[Statement, ...]
    _is_given_by_bounds = True

    @lazy
    def _stated(self) -> Assessment:
        return assess(self.space, self.statements)

    @property
    def _assessment(self) -> Assessment | None:
        return self._stated

    @property
    def _solver(self) -> Solver:
        return self._stated.unlisted or super()._solver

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

    def _loosened(self, further: Fraction) -> PolytopeModel:
        return LowerPrevision(self.space, all_loosened(self.statements, further))

    def _value(self) -> Hashable:
        return self.space, self.statements

    def to_pandas(self) -> Any:
        """The table of its statements, as a pandas `DataFrame`."""
        import pandas

        return super().to_pandas() if self.statements else pandas.DataFrame(columns=["statement"])

    def is_coherent(self) -> Verdict:
        """Whether it avoids partial loss, and every stated bound equals its natural extension.

        So no bound can be tightened by combining the others.

        Returns
        -------
        Verdict
            The witness is an `Attainment`, or else an `Incoherence` or a `Loss`. Display the verdict to read it.

        References
        ----------
        Quaeghebeur (2022), section 3.3.3.

        Examples
        --------
        >>> L = LowerPrevision(Space(["a", "b", "c"]), [P("a") >= 1/2, P({"a", "b"}) >= 1/4])
        >>> bool(L.is_coherent()), L.lower({"a", "b"})
        (False, 1/2)
        """
        if loss := self._stated.partial_loss:
            return Verdict(False, loss, f"it is incoherent, since it incurs {name_of_loss(loss)}.")
        return coherence(self.space, self.statements, self._stated)


class LowerPrevision(Assessed):
    """Bounds on previsions and probabilities, which may be conditional on events of probability zero.

    `P(f, given=B) >= c` offers to buy f for c, in a bet that is called off unless B occurs. The model's `lower` and
    `upper` are the natural extension of its statements: the tightest bounds that follow from them. `&` joins the
    statements of two lower previsions.

    Parameters
    ----------
    space : Space
        The outcomes.
    statements : Statement or list of Statement
        Comparisons of `P`, such as `P("a") >= 1/3` or `P("a", given={"a", "b"}).between(0.2, 0.5)`. They need not be
        consistent or coherent, and the model keeps them as `statements`.

    Raises
    ------
    InputError
        If a statement does not fit the space. One that holds symbols needs a `ParametricModel`.

    See Also
    --------
    P : Writes the statements.
    CredalSet.of : Gives the pmfs that satisfy them.

    References
    ----------
    Quaeghebeur (2022), section 3.3.3.

    Examples
    --------
    >>> X = Space(["a", "b", "c"])
    >>> L = LowerPrevision(X, [P("a") >= 1/2, P({"a", "b"}) >= 1/4])
    >>> L.bounds("b"), bool(L.is_coherent()), L.corrected().statements
    ([0, 1/2], False, (P(a) >= 1/2, P({a, b}) >= 1/2))

    A conditional statement keeps its force where the condition has probability zero:

    >>> L = LowerPrevision(X, [P("c") == 1, P("a", given={"a", "b"}) >= 1/2])
    >>> L.lower("a", given={"a", "b"}), bool(L.avoids_partial_loss())
    (1/2, True)
    """

    def __init__(self, space: Space, statements: Statement | Iterable[Statement]) -> None:
        self.space = read_space(space)
        self.statements = read_statements(space, statements)

    @classmethod
    def of(cls, model: PolytopeModel) -> LowerPrevision:
        """The statements of any model, or those that describe its credal set.

        Parameters
        ----------
        model : PolytopeModel
            A credal set, a pmf or any other model with a polytope of pmfs. Its conditionals are kept.

        Returns
        -------
        LowerPrevision

        Raises
        ------
        InputError
            If the model holds symbols, or has bounds but is no polytope model.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["a", "b"]), [P("a") >= 1/2, P("a") >= 1/4])
        >>> LowerPrevision.of(M).statements, bool(LowerPrevision.of(M).is_coherent())
        ((P(a) >= 1/2, P(a) >= 1/4), False)
        """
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

    def corrected(self) -> LowerPrevision:
        """The lower prevision with every stated bound moved to its natural extension, which is coherent.

        Returns
        -------
        LowerPrevision

        Raises
        ------
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> LowerPrevision(Space(["a", "b"]), [P("a") >= 1/2, P("b") <= 3/4]).corrected().statements
        (P(a) >= 1/2, P(b) <= 1/2)
        """
        self._require_consistent()
        # There is one slack for each bet: a statement's lower bound first, and then its upper one.
        gains = (slack for slack, _ in self._stated.with_tight_bounds().slacks())
        statements = []
        for statement in self._stated.statements:
            lower = None if statement.lower is None else statement.lower + next(gains)
            upper = None if statement.upper is None else statement.upper - next(gains)
            statements.append(with_bounds(statement, lower, upper))
        return LowerPrevision(self.space, statements)

    def __and__(self, other: Model | Statement | Iterable[Statement]) -> Any:
        """With further statements, or with another lower prevision, it is the lower prevision of all the statements."""
        if isinstance(other, LowerPrevision):
            same_space(self.space, other)
            other = other.statements
        if isinstance(other, Model):
            return super().__and__(other)
        return LowerPrevision(self.space, self.statements + read_statements(self.space, other))

    def _report(self) -> list[Block]:
        title = f"Lower prevision on {extent(self.space)}"
        table = [statements_table(self.statements)] if self.statements else []
        return [Sentence(f"{title} with {markup.count(len(self.statements), 'statement')}"), *table]
