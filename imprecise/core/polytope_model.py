"""The base of every model whose pmfs form a polytope, with the operations that all such models share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from imprecise.arithmetic import DOUBLE, EXACT, Precision, Rational, symbolic
from imprecise.core import facets
from imprecise.core.assessment import Assessment
from imprecise.core.certificate import SIDES, Certificate, Side, conjugate
from imprecise.core.enclosure import Enclosure
from imprecise.core.inclusion import Inclusion
from imprecise.core.loss import Loss, loss_error
from imprecise.core.measures import Bits, EntropyRange, Seed, entropy_of, in_bits, read_count, read_seed
from imprecise.core.model import Condition, ConditioningRule, Model, read_model
from imprecise.core.solver import ListedSolver, Solver
from imprecise.core.space import Space, read_space
from imprecise.core.tables import describe_pmf
from imprecise.core.twin import Twin
from imprecise.core.verdict import Interval, Verdict
from imprecise.core.vertices import Vertices
from imprecise.errors import InputError
from imprecise.geometry.linear import Row, Transfer
from imprecise.geometry.measures import Triangulation, edges, greatest_entropy, least_entropy, random_members
from imprecise.geometry.polytopes import Image, IntervalCore, Polytope, lower_variance, masses_by_size, upper_variance
from imprecise.inputs import read_choice
from imprecise.spaces import (
    ByOutcome,
    Event,
    EventLike,
    Gamble,
    GambleLike,
    Label,
    PmfLike,
    flags_of,
    has_symbols,
    mask_of,
    numeric,
    read_condition,
    read_gamble,
    read_map,
    read_point,
    row_of,
    same_space,
    scale_of,
)
from imprecise.spaces.logic import (
    Coordinates,
    VariableLike,
    read_variables,
)
from imprecise.spaces.statements import Statement, read_statements
from imprecise.support import Memo, explains_keywords, lazy

if TYPE_CHECKING:
    from imprecise.core.pmf import Pmf
    from imprecise.credal import CredalSet

# Pmfs and credal sets are polytope models themselves, so the methods that make one import it when they are called.


class PolytopeModel(Model):
    """A model whose pmfs form a polytope: the mixtures of finitely many pmfs. That polytope is its credal set.

    Whichever way a model was given, it has the same operations. Besides the bounds of any `Model`, it has `vertices`
    and `facets`; `condition`, `map` and `marginal`; `variance` and the proofs of `explain`; and measures such as
    `entropy`. Between any two models, `p in M`, `M <= N` and `M & N` speak of their credal sets.

    Attributes
    ----------
    space : Space
        The outcomes.

    See Also
    --------
    CredalSet.of : Gives the credal set alone, which forgets how the model was given.

    Notes
    -----
    A subclass supplies `_polytope`. One made of statements also gives its `_assessment`, whose stakes then prove bounds
    and losses. One that speaks inside events of probability zero says so in `_is_conditional`, and what it says there
    in `_given_null`. One that need not list its outcomes has its own `_solver`.

    Examples
    --------
    >>> X = Space(["a", "b", "c"])
    >>> m = MassFunction(X, [("a", 1/2), (X, 1/2)])
    >>> m.vertices, m.facets
    (((1/2, 0, 1/2), (1/2, 1/2, 0), (1, 0, 0)), (P(a) >= 1/2, P(b) >= 0, P(c) >= 0))
    >>> m.dimension, m.equalities, m.is_empty
    (2, (), False)
    >>> L = LowerPrevision(X, [P("a") >= 1/4])
    >>> bool(m <= L), (L <= m).witness, [1/2, 1/2, 0] in m & L, bool(m.avoids_sure_loss())
    (True, (1, 0, 0), True, True)
    """

    space: Space

    # What a subclass says of itself.

    @property
    @abstractmethod
    def _polytope(self) -> Polytope:
        """The model's unconditional pmfs."""

    @property
    def _assessment(self) -> Assessment | None:
        """The bets that the model was given by, where they are few enough for a linear program."""
        return None

    def _statements(self) -> Sequence[Statement] | None:
        """Statements that say all that the model says, where it has a short list of them."""
        return None

    @property
    def _solver(self) -> Solver:
        return ListedSolver(self)  # kept here, it would form a cycle that delays the release of large arrays

    @property
    def _is_conditional(self) -> bool:
        """Whether the model may say more than its unconditional pmfs do, inside events of probability zero."""
        return False

    def _given_null(self, event: Event) -> Polytope:
        """The conditional pmfs of natural extension, given an event that can have probability zero."""
        return IntervalCore.vacuous(flags_of(event))

    # Conditional statements can clash inside an event of probability zero, which leaves the polytope non-empty.
    _is_stated_conditionally = False

    def _losing_bets(self) -> Loss | None:
        """The bets that lose, for a model whose polytope is empty or whose statements are conditional."""
        assert self._assessment is not None
        return self._assessment.partial_loss

    _is_given_by_bounds = False  # so that the rounding of a large probability may fall on the small ones

    def _loosened(self, further: Fraction) -> PolytopeModel:
        return self

    def _given_parts(self) -> Iterable[PolytopeModel]:
        """The models that were given as such, and that this one is made of."""
        return [self]

    # What follows from that.

    @lazy
    def _twin(self) -> Twin:
        return Twin(self)

    def _pmf(self, point: Row, precision: Precision = EXACT, space: Space | None = None) -> Pmf:
        """The pmf proportional to some integers, known no better than the model is."""
        from imprecise.core.pmf import pmf_from_point

        return pmf_from_point(space or self.space, point, max(precision, self._precision))

    def _require_consistent(self, subject: str = "The model") -> None:
        if loss := self._solver.loss():
            raise loss_error(loss, subject)

    def _members(self, subject: str = "The model") -> Polytope:
        """The polytope of a consistent model."""
        self._require_consistent(subject)
        return self._polytope

    def _read_condition(self, given: EventLike | None, rule: ConditioningRule | None) -> Condition:
        condition = super()._read_condition(given, rule)
        if condition.event is not None and self._precision.is_computed and not self._solver.loss():
            self._twin.check_condition(condition.event, condition.rule)
        return condition

    @lazy
    def _conditionals(self) -> Memo[Polytope]:
        return Memo()

    def _given(self, condition: Condition) -> Polytope:
        """The pmfs over which a query ranges."""
        event, rule = condition
        if event is None:
            return self._members() if self._is_stated_conditionally else self._polytope

        def conditioned() -> Polytope:
            if self._solver.is_possible(event, rule):
                return Image(self._polytope, Transfer.scaling(flags_of(event)))
            return self._given_null(event)

        return self._conditionals.recall((mask_of(event), rule), conditioned)

    # Bounds and their proofs.

    def _lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational:
        if not has_symbols(gamble):
            return self._solver.lower_expectation(gamble, condition)
        self._require_consistent()
        gamble, polytope = self._solver.on_a_list(gamble, condition)
        return cast(Rational, symbolic.lower_envelope(gamble.values(), polytope.vertices.tolist()))

    def _lower_expectations(self, gambles: Sequence[Gamble], condition: Condition) -> list[Rational]:
        if any(map(has_symbols, gambles)):
            return super()._lower_expectations(gambles, condition)
        return self._solver.lower_expectations(gambles, condition)

    def _certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        return self._solver.certificate(gamble, condition)

    @explains_keywords
    def variance(
        self, x: GambleLike, *, given: EventLike | None = None, rule: ConditioningRule | None = None
    ) -> Interval:
        """The exact range of a gamble's variance, E(x^2) - E(x)^2, over the model's pmfs.

        The greatest variance need not be at a vertex.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or an expression in variables. A gamble is a
            list of payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric
            variable.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        Interval
            It runs from the least variance to the greatest.

        Raises
        ------
        InputError
            If the gamble holds symbols.
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> coin = CredalSet.from_statements(Space(["H", "T"]), P("H").between(1/4, 3/4))
        >>> coin.variance("H"), coin.variance([10, -10])
        ([3/16, 1/4], [75, 100])
        """
        gamble = read_gamble(self.space, x)
        self._require_consistent()
        gamble, polytope = self._solver.on_a_list(numeric(gamble), self._read_condition(given, rule))
        row, square = row_of(gamble), scale_of(gamble) ** 2
        return Interval(Rational(side(polytope, row) / square) for side in (lower_variance, upper_variance))

    @explains_keywords
    def explain(
        self,
        x: GambleLike,
        *,
        given: EventLike | None = None,
        rule: ConditioningRule | None = None,
        side: Side = "lower",
    ) -> Certificate[Pmf]:
        """Why a bound holds: the certificate of `lower`, or with `side="upper"` that of `upper`.

        It shows a pmf that attains the bound, and why no pmf of the model goes beyond it.

        Parameters
        ----------
        x : event-like or gamble-like
            An event is a set of outcomes, one label that is no number, or an expression in variables. A gamble is a
            list of payoffs in the order of the space, a dict by outcome, a function of the outcome, or a numeric
            variable.
        given : event-like, optional
            The event to condition on, such as `{"a", "b"}`. It must not be empty.
        rule : {"natural", "regular"}, optional
            They differ only if `given` has lower probability zero. Natural extension is then vacuous on it, unless the
            model has conditionals there. Regular extension drops the pmfs that give it probability zero, if any remain.
            The default is "natural", except for `AcceptableGambles`.
        side : {"lower", "upper"}, default "lower"
            Which bound to prove.

        Returns
        -------
        Certificate
            Display it to read the proof. Its `check` redoes the arithmetic with no solver.

        Raises
        ------
        InputError
            If the gamble holds symbols.
        SureLossError
            If the model is inconsistent.

        Examples
        --------
        >>> L = LowerPrevision(Space(["a", "b", "c"]), [P("a") >= 1/2, P("b") >= 1/4])
        >>> why = L.explain("c", side="upper")
        >>> why.value, why.pmf, why.stakes, why.check()
        (1/4, (1/2, 1/4, 1/4), (1, 1), True)
        """
        gamble = numeric(read_gamble(self.space, x))
        self._require_consistent()
        condition = self._read_condition(given, rule)
        if read_choice(side, SIDES, "side") == "upper":
            return conjugate(self._certificate(-gamble, condition))
        return self._certificate(gamble, condition)

    def avoids_sure_loss(self) -> Verdict:
        """Whether some pmf agrees with the model, so that no combination of its bets loses whatever happens.

        The witness is such a pmf, or else the `Loss`.
        """
        if self.is_empty:
            return Verdict(False, self._solver.loss(), "it incurs sure loss.")
        pmf = self._solver.member()
        return Verdict(
            True, pmf, "it avoids sure loss, since the pmf ", describe_pmf(pmf), " agrees with every assessment."
        )

    # The credal set.

    @property
    def vertices(self) -> Vertices:
        """The extreme points of the credal set, each once, sorted."""
        return Vertices(self)

    @property
    def edges(self) -> tuple[tuple[Pmf, Pmf], ...]:
        """The pairs of vertices that an edge joins, each once, sorted.

        Examples
        --------
        >>> len(models.total_variation(Space(["a", "b", "c"]), [1/3] * 3, 0.1).edges)
        6
        """
        vertices = list(self.vertices)
        return tuple((vertices[one], vertices[other]) for one, other in edges(self._polytope))

    @lazy
    def facets(self) -> tuple[Statement, ...]:
        """One inequality for each facet, in a form that depends on the set alone."""
        return facets.facets(self.space, self._polytope)

    @lazy
    def equalities(self) -> tuple[Statement, ...]:
        """Independent equations of the set's affine hull, besides the total of one."""
        return facets.equalities(self.space, self._polytope)

    @property
    def dimension(self) -> int:
        """The dimension of the credal set, which is 0 for a single pmf and -1 for the empty set."""
        return self._polytope.dimension

    @property
    def is_empty(self) -> bool:
        """Whether no pmf agrees with the model, which is to incur sure loss."""
        return self._solver.is_empty()

    def __contains__(self, pmf: PmfLike) -> bool:
        point, _, precision = read_point(self.space, pmf)
        return self._polytope.contains(point) or self._twin.contains(point, precision)

    def _comparable(self, other: object) -> PolytopeModel | None:
        """The other side of an operator; None if it holds symbols, so that its own method answers."""
        if isinstance(other, Model) and other._is_parametric:
            return None
        read = read_polytope_model(other, "The other side")
        same_space(self.space, read)
        return read

    def __le__(self, other: Model) -> Verdict:
        outer = self._comparable(other)
        return NotImplemented if outer is None else Inclusion(self, outer)

    def __ge__(self, other: Model) -> Verdict:
        inner = self._comparable(other)
        return NotImplemented if inner is None else Inclusion(inner, self)

    def __lt__(self, other: Model) -> bool:
        return bool(self <= other) and not self >= other

    def __gt__(self, other: Model) -> bool:
        return bool(self >= other) and not self <= other

    def __and__(self, other: Model | Statement | Iterable[Statement]) -> CredalSet:
        from imprecise.credal import intersected, restricted

        if isinstance(other, Statement | list | tuple):
            return restricted(self, read_statements(self.space, other))
        second = self._comparable(other)
        return NotImplemented if second is None else intersected(self, second)

    def __rand__(self, other: Model | Statement | Iterable[Statement]) -> CredalSet:
        return self & other

    # Models that are derived from it.

    def _require_derivable(self) -> None:
        """Refuse to derive a credal set from a model that is inconsistent."""
        self._require_consistent()

    @explains_keywords
    def condition(self, event: EventLike, *, rule: ConditioningRule | None = None) -> CredalSet:
        """The conditional pmfs given an event, on the same space, by natural or regular extension.

        Each member p becomes p(w) / p(B) on the event B, and 0 outside it.

        Parameters
        ----------
        event : event-like
            A set of outcomes, one label that is no number, a predicate on outcomes, or an expression in variables.
        rule : {"natural", "regular"}, optional
            They differ only if some member gives the event probability zero. Natural extension then gives all pmfs on
            the event, unless the model has conditionals there. Regular extension drops those members, if any remain.
            The default is "natural", except for `AcceptableGambles`.

        Returns
        -------
        CredalSet
            Its bounds are those of `bounds(x, given=event, rule=rule)`. An empty set stays empty.

        Raises
        ------
        InputError
            If the event is empty.
        SureLossError
            If the model is inconsistent, unless it is a `CredalSet`.

        References
        ----------
        Quaeghebeur (2022), section 3.5.

        Examples
        --------
        >>> M = CredalSet.from_points(Space(["a", "b", "c"]), [[1, 0, 0], [0, 1, 0], [1/3, 1/3, 1/3]])
        >>> M.condition({"b", "c"}).vertices
        ((0, 0, 1), (0, 1, 0))
        >>> M.condition({"b", "c"}, rule="regular").vertices
        ((0, 1/2, 1/2), (0, 1, 0))
        """
        from imprecise.credal import Conditioned, CredalSet

        self._require_derivable()
        condition = self._read_condition(read_condition(self.space, event), rule)
        return CredalSet.of(self) if self.is_empty else CredalSet(Conditioned(self, condition))

    def map(self, function: ByOutcome[Label], space: Space) -> CredalSet:
        """The distributions of a function of the outcome, with values in `space`: a marginal or a coarsening.

        Under each member, a new outcome gets the total probability of the outcomes that are sent to it.

        Parameters
        ----------
        function : function, dict or list
            The new outcome for each old one. A list follows the order of the model's own space.
        space : Space
            The new outcomes.

        Returns
        -------
        CredalSet
            It keeps nothing of what the model says inside events of probability zero; `marginal` does.

        Raises
        ------
        InputError
            If an outcome has no image, or its image is not in `space`.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["sun", "rain", "snow"]), [P("rain") >= 1/4, P("snow") >= 1/4])
        >>> M.map({"sun": "dry", "rain": "wet", "snow": "wet"}, Space(["dry", "wet"])).bounds("wet")
        [1/2, 1]
        """
        from imprecise.credal import CredalSet, Transformed

        self._require_derivable()
        moves = dict.fromkeys(enumerate(read_map(self.space, function, read_space(space))), 1)
        return CredalSet(Transformed(self, Transfer(moves, len(self.space), len(space)), space))

    def marginal(self, *variables: VariableLike) -> CredalSet:
        """The model of some variables or expressions: on their values, or on tuples for several.

        Its members are the distributions that the model's pmfs give to those variables.

        Parameters
        ----------
        *variables : Variable, Proposition or str
            Variables of the space, their names, or expressions in them such as `x + y`.

        Returns
        -------
        CredalSet
            It keeps their names, and takes the events and gambles that depend on them alone.

        Raises
        ------
        InputError
            If one is not a variable of the space.
        SureLossError
            If the model is inconsistent, unless it is a `CredalSet`.

        Examples
        --------
        >>> A, B = propositions("A B")
        >>> M = LowerPrevision(A.space, [P(A) >= 0.9, P(B, given=A) >= 0.8]).marginal(B)
        >>> M.space.outcomes, M.bounds(B)
        ((False, True), [18/25, 1])
        """
        from imprecise.credal import CredalSet, Marginal

        coordinates = Coordinates.of(read_variables(variables, self.space))
        self._require_derivable()
        return CredalSet(Marginal(self, coordinates))

    # Measures of the credal set.

    @lazy
    def _triangulation(self) -> Triangulation:
        return Triangulation(self._polytope)

    def entropy(self) -> EntropyRange:
        """The least and the greatest Shannon entropy of the members, in bits: minus the sum of p log2 p.

        Returns
        -------
        Interval
            An end is a fraction or an exact sympy number, and `float` works on it. Where no rational pmf is found to
            have the greatest entropy, the upper end is an `Enclosure` of at least 12 digits.

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If the least entropy needs more vertices than `limits.enumeration` allows.

        References
        ----------
        Bronevich and Rozenberg (2021).

        Examples
        --------
        >>> M = models.probability_intervals(Space(["a", "b", "c"]), ["25-50%", "0-25%", "25-50%"])
        >>> M.entropy(), M.entropy().upper
        ([1, ~1.56128], -3*log(3)/(4*log(2)) + 11/4)
        """
        polytope = self._members()
        lower, greatest = entropy_of(least_entropy(polytope)), greatest_entropy(polytope)
        upper = entropy_of(greatest.point) if greatest.enclosure is None else Enclosure(*greatest.enclosure)
        return EntropyRange(cast(tuple[Rational, Rational], (lower, upper)))

    def max_entropy(self) -> Pmf:
        """The member with the greatest Shannon entropy. It needs no list of the vertices.

        Returns
        -------
        Pmf
            It is exact for a 2-monotone model, and wherever `entropy` gives no `Enclosure`. Otherwise the true one is
            irrational as a rule. This is then an exact member whose entropy lies in that enclosure, and it counts as
            computed in floats.

        Raises
        ------
        SureLossError
            If there are no members.

        Examples
        --------
        >>> CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 0.6).max_entropy()
        (3/5, 1/5, 1/5)
        """
        point, enclosure = greatest_entropy(self._members())
        return self._pmf(point, EXACT if enclosure is None else DOUBLE)

    def hartley(self) -> Bits:
        """The generalised Hartley measure, in bits: the sum over events of the Möbius mass times log2 of the size.

        Returns
        -------
        Rational or sympy number

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If it needs a table of more events than `limits.subsets`.

        References
        ----------
        Bronevich and Rozenberg (2021).

        Examples
        --------
        >>> CredalSet.from_points(Space(range(4)), [[0, 1/2, 1/2, 0], [1/2, 0, 0, 1/2]]).hartley()
        -2*log(3)/log(2) + 4
        """
        masses, scale = masses_by_size(self._members())
        return in_bits((size, Fraction(mass, scale)) for size, mass in enumerate(masses) if size and mass)

    def volume(self) -> Rational:
        """The share of the simplex of all pmfs that the members fill.

        Returns
        -------
        Rational
            It is 0 for a set that is empty, or flat because it satisfies an equation.

        Raises
        ------
        TooLargeError
            If the vertices or the faces pass `limits.enumeration`.

        Examples
        --------
        >>> CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 1/2).volume()
        1/4
        """
        polytope = self._polytope
        return Rational(self._triangulation.volume if polytope.dimension == polytope.size - 1 else 0)

    def centroid(self) -> Pmf:
        """The centre of gravity of the credal set, within its own dimension: the mean of a uniformly drawn member.

        Returns
        -------
        Pmf
            In general it is not the mean of the vertices.

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If the vertices or the faces pass `limits.enumeration`.

        Examples
        --------
        >>> CredalSet.from_statements(Space(["a", "b", "c"]), P("a") <= 1/2).centroid()
        (2/9, 7/18, 7/18)
        """
        self._members()
        return self._pmf(self._triangulation.centroid())

    def sample(self, n: int, *, seed: Seed = None) -> list[Pmf]:
        """Random members from the relative interior of the credal set, as exact fractions.

        They are uniformly distributed, on a grid of a million steps, if the set has at most six dimensions or is a
        simplex. Otherwise they are random mixtures of vertices, which are not uniform.

        Parameters
        ----------
        n : int
            How many.
        seed : int or numpy.random.Generator, optional
            The same seed gives the same members.

        Returns
        -------
        list of Pmf

        Raises
        ------
        SureLossError
            If there are no members.
        TooLargeError
            If the members, or one vertex for each outcome, pass `limits.enumeration`.

        Examples
        --------
        >>> M = CredalSet.from_statements(Space(["a", "b", "c"]), P("a") >= 1/2)
        >>> [p in M for p in M.sample(3, seed=1)]
        [True, True, True]
        """
        count, generator = read_count(n, "The number of members", self.space.size), read_seed(seed)
        points = random_members(self._members(), lambda: self._triangulation, count, generator)
        return list(map(self._pmf, points))


def read_polytope_model(model: object, what: str = "The model") -> PolytopeModel:
    read = read_model(model, what)
    if not isinstance(read, PolytopeModel):
        raise InputError(
            f"{what} is a {type(model).__name__}, which has bounds but is no polytope model; give a credal set."
        )
    return read
