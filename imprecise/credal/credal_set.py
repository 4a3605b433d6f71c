"""Credal sets: closed convex sets of pmfs with finitely many extreme points."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn, SupportsIndex, cast

from imprecise.arithmetic import DOUBLE, EXACT, Numbers, precision_of
from imprecise.core import (
    Assessment,
    Loss,
    Model,
    Pmf,
    PolytopeModel,
    Seed,
    Solver,
    Space,
    assessment_of,
    given_parts,
    loosened_model,
    pmf_from_point,
    polytope_of,
    read_count,
    read_polytope_model,
    read_seed,
    read_space,
    readable_statement,
)
from imprecise.credal.derivations import Members
from imprecise.credal.descriptions import Description, Points, Stated, Statements, statements_of
from imprecise.credal.summary import summary
from imprecise.display import Block, Reported
from imprecise.errors import InputError
from imprecise.geometry.linear import coprime, matrix
from imprecise.geometry.measures import random_point
from imprecise.geometry.polytopes import Polytope, clash
from imprecise.inputs import read_each, read_table
from imprecise.spaces import (
    Event,
    PmfLike,
    read_point,
    refusing_transposed,
)
from imprecise.spaces.statements import Statement, read_statements
from imprecise.support import flat_pickle, lazy, numbered, post_order, thresholds, track


class CredalSet(PolytopeModel, Reported):
    """A polytope of pmfs: a closed convex set of them, with finitely many vertices.

    Build one with `from_statements`, `from_points`, `vacuous` or `of`, or take one from `models`. Its `lower` and
    `upper` are the least and the greatest expectation over its members. `==`, `<=`, `&` and `in` mean what they do for
    sets, whatever the description.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    LowerPrevision : For conditional statements.
    pool : The convex hull of several models.

    References
    ----------
    Quaeghebeur (2022), section 3.4.

    Examples
    --------
    >>> X = Space(["a", "b", "c"])
    >>> M = CredalSet.from_statements(X, [P("c") >= 1/4, P("a") >= P("b")])
    >>> M.bounds("a"), M.vertices
    ([0, 3/4], ((0, 0, 1), (3/8, 3/8, 1/4), (3/4, 0, 1/4)))
    >>> M == CredalSet.from_points(X, M.vertices), [1/2, 0, 1/2] in M, M.facets
    (True, True, (P(b) >= 0, P(c) >= 1/4, P(a) >= P(b)))
    >>> edge = M & (P("b") == 0)
    >>> edge.dimension, edge.equalities, edge.is_empty, bool(edge <= M)
    (1, (P(b) == 0,), False, True)
    """

    def __init__(self, description: Description, *misuse: NoReturn) -> None:
        if not isinstance(description, Description):
            raise InputError("Build a credal set with CredalSet.from_statements or CredalSet.from_points.")
        self.space, self._description, self._precision = description.space, description, precision_of(description)
        self._is_stated_conditionally = description.is_stated_conditionally
        self._is_given_by_bounds = description.is_given_by_bounds
        if not description.unlisted:
            _ = description.polytope  # left for later, a long chain of sets would have to be built by recursion

    @classmethod
    def from_statements(cls, space: Space, statements: Statement | Iterable[Statement]) -> CredalSet:
        """The pmfs that satisfy all the statements.

        Parameters
        ----------
        space : Space
            The outcomes.
        statements : Statement or list of Statement
            Comparisons of `P`, such as `P("a") >= 1/3`, `P("a") >= 2 * P("b")` or `P([1, 0, -1]).between(0, 0.5)`.

        Returns
        -------
        CredalSet
            It is empty if the statements contradict each other.

        Raises
        ------
        InputError
            If a statement does not fit the space. One that is conditional needs a `LowerPrevision`, and one that holds
            symbols a `ParametricModel`.

        References
        ----------
        Quaeghebeur (2022), section 3.4.1.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), [P("a") >= 1/2, P("b") >= P("c")])
        >>> M.bounds("c"), M.statements
        ([0, 1/4], (P(a) >= 1/2, P(b) >= P(c)))
        """
        read = read_statements(read_space(space), statements)
        for statement in read:
            if statement.given is not None:
                raise InputError(
                    f"{statement} is conditional, and a credal set would forget it where the condition has "
                    "probability zero. Use LowerPrevision."
                )
        return CredalSet(Stated(space, read))

    @classmethod
    def from_points(cls, space: Space, points: Iterable[PmfLike], *, normalise: bool = False) -> CredalSet:
        """The convex hull of pmfs: all their mixtures.

        Parameters
        ----------
        space : Space
            The outcomes.
        points : list, 2-D array or DataFrame
            A list of pmfs, each written as for `Space.pmf`, or a table with a row for each. They need not be vertices.
        normalise : bool, default False
            Divide each by its total.

        Returns
        -------
        CredalSet

        Raises
        ------
        InputError
            If a point is no pmf on the space.

        References
        ----------
        Quaeghebeur (2022), section 3.4.2.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b"]), [[0.2, 0.8], [0.5, 0.5], {"a": 0.6, "b": 0.4}])
        >>> M.vertices, M.bounds("a")
        (((1/5, 4/5), (3/5, 2/5)), [1/5, 3/5])
        """
        read = _read_points(read_space(space), read_table(points, "pmfs"), normalise)
        precision = max((point.precision for point in read), default=EXACT)
        return CredalSet(Points(space, matrix([point.row for point in read], len(space)), precision))

    @classmethod
    def vacuous(cls, space: Space) -> CredalSet:
        """All pmfs on the space: the model of knowing nothing. Its bounds are a gamble's least and greatest payoff.

        Parameters
        ----------
        space : Space
            The outcomes.

        Returns
        -------
        CredalSet

        Examples
        --------
        >>> M = CredalSet.vacuous(Space(["a", "b", "c"]))
        >>> M.bounds("a"), M.bounds([4, 2, -3])
        ([0, 1], [-3, 4])
        """
        return CredalSet(Stated(read_space(space), ()))

    @classmethod
    def random(cls, space: Space, points: int, *, seed: Seed = None, denominator: int | None = None) -> CredalSet:
        """The convex hull of some random pmfs, to test a conjecture on.

        Parameters
        ----------
        space : Space
            The outcomes.
        points : int
            How many pmfs to draw. Not all of them need be vertices.
        seed : int or numpy.random.Generator, optional
            The same seed gives the same set.
        denominator : int, optional
            All pmfs with this denominator are equally likely. A small one gives readable examples, and more of the
            degenerate ones. By default it is 1,000, or ten times the number of outcomes if that is more.

        Returns
        -------
        CredalSet

        Examples
        --------
        >>> CredalSet.random(Space(["a", "b", "c"]), 2, seed=1, denominator=10).vertices
        ((1/10, 1/5, 7/10), (1/5, 3/5, 1/5))
        """
        size, generator = len(read_space(space)), read_seed(seed)
        count = read_count(points, "The number of points", size, least=1)
        total = max(1000, 10 * size) if denominator is None else read_count(denominator, "The denominator", 0, least=1)
        drawn = [coprime(random_point(size, total, generator)) for _ in track(range(count), "Points")]
        return CredalSet(Points(space, matrix(drawn, size), EXACT))

    @classmethod
    def of(cls, model: Model) -> CredalSet:
        """The unconditional pmfs that any model allows; none if it incurs sure loss.

        Parameters
        ----------
        model : PolytopeModel
            A pmf, a `LowerPrevision`, a `MassFunction` or any other model with a polytope of pmfs.

        Returns
        -------
        CredalSet
            It forgets what the model says inside events of probability zero.

        Raises
        ------
        InputError
            If the model holds symbols, or has bounds but is no polytope model.

        References
        ----------
        Quaeghebeur (2022), section 3.4.1.

        Examples
        --------
        >>> CredalSet.of(AcceptableGambles(Space(["be", "jp"]), [[-4, 1]])).vertices
        ((0, 1), (1/5, 4/5))
        """
        if isinstance(model, CredalSet):
            own = model._description
            return CredalSet(own.without_conditionals() or Members([model])) if own.has_conditionals else model
        read = read_polytope_model(model)
        assessment = assessment_of(read)
        if assessment is None:
            return CredalSet(Members([read]))
        return CredalSet(Stated.of(read.space, statements_of(read), assessment))

    @property
    def _polytope(self) -> Polytope:
        return self._description.polytope

    @property
    def _assessment(self) -> Assessment | None:
        return self._description.assessment

    @property
    def _solver(self) -> Solver:
        return self._description.unlisted or super()._solver

    def _require_derivable(self) -> None:
        if not self.is_empty:  # the empty set is a value, and what is derived from it is empty too
            self._require_consistent()

    @property
    def _is_conditional(self) -> bool:
        return self._description.is_conditional

    def _given_null(self, event: Event) -> Polytope:
        return self._description.given_null(event)

    def _statements(self) -> Statements | None:
        return self._description.conditional_statements()

    def _loosened(self, further: Fraction) -> PolytopeModel:
        own = self._description
        if not own.sources:
            return self if (loose := own.loosened(further)) is own else CredalSet(loose)
        if (
            self._solver.is_listed and self._polytope.depth > thresholds.SHALLOW
        ):  # each step of a loop would redo them all
            return self
        rebuilt: list[PolytopeModel] = []
        for step, positions in numbered(cast(PolytopeModel, self), sources_of):
            sources = [rebuilt[position] for position in positions]
            if not sources:
                rebuilt.append(loosened_model(step, further))
            elif all(map(operator.is_, sources, sources_of(step))):
                rebuilt.append(step)
            else:
                rebuilt.append(CredalSet(description_of(step).with_sources(sources)))
        return rebuilt[-1]

    def _given_parts(self) -> Iterable[PolytopeModel]:
        steps = post_order(cast(PolytopeModel, self), sources_of)
        return (
            [self]
            if len(steps) == 1
            else [part for step in steps if not sources_of(step) for part in given_parts(step)]
        )

    def _losing_bets(self) -> Loss | None:
        if (loss := self._description.loss()) or not self.is_empty:
            return loss
        rows = clash(self._polytope)  # its facets may be countless, and a few bounds then show the clash
        if rows is None:
            return Assessment(self.space, self.statements).sure_loss()
        bounds = [readable_statement(self.space, row, is_equation=False) for row in rows.tolist() if min(row) < 0]
        return Assessment(self.space, bounds).sure_loss()

    @lazy
    def statements(self) -> Statements:
        """The statements that the set was given by; failing those, its equalities and facets."""
        stated = self._description.statements()
        return self.equalities + self.facets if stated is None else stated

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CredalSet):
            return NotImplemented
        if self is other:
            return True
        # The direction that needs no enumeration goes first, since it may settle the matter.
        first, second = (self, other) if other._polytope.has_rows else (other, self)
        return self.space == other.space and bool(first <= second and second <= first)

    def __hash__(self) -> int:
        optimum = self._polytope.minimum(range(len(self.space)))
        return hash((self.space, optimum and optimum.value))

    def to_pandas(self) -> Any:
        """The set's vertices, as a pandas `DataFrame` with a column for each outcome."""
        return self.vertices.to_pandas()

    def _report(self) -> list[Block]:
        return summary(self, self._description)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        def maker(model: PolytopeModel) -> Callable[..., PolytopeModel]:
            return partial(_restored, description_of(model).with_sources(()) if sources_of(model) else model)

        if not self._description.sources:
            return super().__reduce_ex__(protocol)
        return flat_pickle(cast(PolytopeModel, self), sources_of, maker)


def _read_points(space: Space, rows: Sequence[object], normalise: bool) -> list[Numbers]:
    """The rows of a table as pmfs. Rows that total 1 as they stand need no test of whether the table is transposed."""
    read_all = partial(read_each, "Point", partial(read_point, space, normalise=normalise), rows)
    points: list[Numbers] = []
    if not normalise:
        with suppress(InputError):
            points = read_all()
            if all(point.precision <= DOUBLE for point in points):
                return points
    with refusing_transposed(space, rows):
        return points or read_all()


def _restored(step: PolytopeModel | Description, *sources: PolytopeModel) -> PolytopeModel:
    return CredalSet(step.with_sources(sources)) if isinstance(step, Description) else step


# What other packages see of a credal set. These are functions, so that they stay out of users' tab completion.


def description_of(model: PolytopeModel) -> Description:
    """How a model's credal set was given."""
    return (model if isinstance(model, CredalSet) else CredalSet.of(model))._description


def sources_of(model: PolytopeModel) -> Sequence[PolytopeModel]:
    """The models that one was derived from in its last step."""
    return model._description.sources if isinstance(model, CredalSet) else ()


def as_pmf(model: PolytopeModel) -> Pmf | None:
    """The one pmf of a precise model."""
    if isinstance(model, Pmf):
        return model
    optimum = polytope_of(model).minimum([0] * len(model.space))
    if optimum is None:
        return None
    pmf = pmf_from_point(model.space, optimum.point, precision_of(model))
    return pmf if model <= pmf else None
