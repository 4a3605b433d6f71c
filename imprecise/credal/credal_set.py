"""Credal sets: closed convex sets of pmfs with finitely many extreme points."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from imprecise.basics.assessment import Assessment, loss_error
from imprecise.basics.certificates import Certificate
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.keywords import explains_keywords
from imprecise.basics.model import Model, read_model, read_unconditional
from imprecise.basics.pmf import Pmf
from imprecise.basics.reading import named, read_condition, read_each, read_point, read_values, same_space
from imprecise.basics.rounding import assess, loosened, precision_of, read_statements
from imprecise.basics.space import Space, read_space
from imprecise.basics.statement import Statement
from imprecise.basics.tables import read_table
from imprecise.credal import readable
from imprecise.credal.vertices import Vertices
from imprecise.display import markup
from imprecise.display.projection import thumbnail
from imprecise.display.report import Block, Reported, Sentence, Table
from imprecise.errors import InputError, SureLossError
from imprecise.geometry.cores import Capped
from imprecise.geometry.derived import Image, Intersection, intersection
from imprecise.geometry.described import Hull
from imprecise.geometry.lazy import Memo, lazy
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.rows import Row, matrix
from imprecise.geometry.transfer import Transfer
from imprecise.precision import EXACT, Precision

Statements = tuple[Statement, ...]

SHOWN_VERTICES = 300  # a display lists the vertices only if there cannot be many more


class CredalSet(Model, Reported):
    """A polytope of pmfs. `==`, `<=`, `&` and `in` mean what they do for sets, whatever the description.

    >>> X = Space(["a", "b", "c"])
    >>> M = CredalSet.from_statements(X, [P("c") >= 1/4, P("a") >= P("b")])
    >>> M.vertices
    ((0, 0, 1), (3/8, 3/8, 1/4), (3/4, 0, 1/4))
    >>> M == CredalSet.from_points(X, M.vertices), [1/2, 0, 1/2] in M, M.facets
    (True, True, (P(b) >= 0, P(c) >= 1/4, P(a) >= P(b)))
    >>> after = M.condition({"a", "b"}, rule="regular")
    >>> after.dimension, after.equalities, after.is_empty, after <= CredalSet.vacuous(X)
    (1, (P(c) == 0,), False, True)
    >>> M.map(lambda x: x == "c", Space([True, False])).vertices, CredalSet.of(LowerPrevision(X, M.statements)) == M
    (((1/4, 3/4), (1, 0)), True)
    """

    _keeps_conditionals = False  # as the joint models do

    def __init__(
        self,
        space: Space,
        polytope: Polytope,
        statements: Statements | Callable[[], Statements] | None = None,
        precision: Precision = EXACT,
    ) -> None:
        if not isinstance(polytope, Polytope):
            raise InputError("Build a credal set with CredalSet.from_statements or CredalSet.from_points.")
        self.space, self._set, self._source, self._precision = space, polytope, statements, precision

    @classmethod
    def from_statements(cls, space: Space, statements: Any) -> "CredalSet":
        """The pmfs that satisfy all the statements."""
        read = read_statements(read_space(space), statements)
        for statement in read:
            if statement.given is not None:
                raise InputError(
                    f"{statement} is conditional, and a credal set would forget it where the condition has "
                    "probability zero. Use LowerPrevision."
                )
        if not read:
            return cls.vacuous(space)
        assessment = assess(space, read)
        made = CredalSet(space, assessment.layered.whole, read, precision_of(read))
        made._assessment = assessment  # so that certificates use the same rows and solver as the bounds
        return made

    @classmethod
    def from_points(cls, space: Space, points: Any, *, normalise: bool = False) -> "CredalSet":
        """The convex hull of pmfs: a list of them, or the rows of a 2-D array or DataFrame.

        With `normalise`, each is divided by its total.
        """
        read = read_each(
            "Point", partial(read_point, read_space(space), normalise=normalise), read_table(points, "pmfs")
        )
        precision = max({point.precision for point in read}, default=EXACT)
        return CredalSet(space, Hull(matrix([point.row for point in read], len(space))), None, precision)

    @classmethod
    def vacuous(cls, space: Space) -> "CredalSet":
        """All pmfs on the space."""
        return CredalSet(space, Capped.face([1] * len(read_space(space))), ())

    @classmethod
    def of(cls, model: Any) -> "CredalSet":
        """The unconditional pmfs that any model allows; none if it incurs sure loss."""
        if isinstance(model, CredalSet) and not model._keeps_conditionals:
            return model
        return CredalSet(read_model(model).space, model._polytope, model._linear_statements(), model._precision)

    @property
    def _polytope(self) -> Polytope:
        return self._set

    @lazy
    def statements(self) -> Statements:
        """The statements that the set was given by; failing those, its equalities and facets."""
        if self._source is None:
            return self.equalities + self.facets
        return self._source if isinstance(self._source, tuple) else self._source()

    @lazy
    def _assessment(self) -> Assessment:
        return assess(self.space, self.statements)

    def _widened(self, error: Fraction) -> Polytope:
        if isinstance(self._source, tuple):
            return Assessment(self.space, loosened(self._source, error)).layered.whole
        return super()._widened(error)

    @lazy
    def _widenings(self) -> Memo:
        return Memo()

    def _allowing_for(self, precision: Precision) -> Polytope | None:
        """The polytope to compare with something of that precision; None if neither was computed in floats."""
        if not (precision.is_computed or self._precision.is_computed):
            return None
        return self._widenings.recall(precision.error, lambda: self._widened(precision.error))

    def _loss(self, subject: str = "The model") -> SureLossError:
        if isinstance(self._set, Intersection):  # its facets may be countless, and a few bounds show the clash
            rows = [row for row in self._set.clash().tolist() if min(row) < 0]
            loss = Assessment(
                self.space, [readable.readable_statement(self.space, row, False) for row in rows]
            ).sure_loss()
        else:
            loss = Assessment(self.space, self.statements).sure_loss()
        assert loss is not None
        return loss_error(loss, subject)

    def _certificate(self, gamble: Gamble, given: Event | None, rule: str) -> Certificate:
        if isinstance(self._source, tuple):
            return self._assessment.explain(gamble, given, rule)
        return super()._certificate(gamble, given, rule)

    @property
    def vertices(self) -> Vertices:
        """The extreme points, each once, sorted."""
        return Vertices(self.space, self._set, self._precision)

    @lazy
    def facets(self) -> Statements:
        """One inequality for each facet, in a form that depends on the set alone."""
        return readable.facets(self.space, self._set)

    @lazy
    def equalities(self) -> Statements:
        """Independent equations of the set's affine hull, besides the total of one."""
        return readable.equalities(self.space, self._set)

    @property
    def dimension(self) -> int:
        """The dimension: 0 for a single pmf, -1 for the empty set."""
        return self._set.dimension

    @property
    def is_empty(self) -> bool:
        """Whether no pmf is left, which is to incur sure loss."""
        return self._set.is_empty

    def __contains__(self, pmf: Any) -> bool:
        point, _, precision = read_point(self.space, pmf)
        if self._set.contains(point):
            return True
        wider = self._allowing_for(precision)
        return wider is not None and wider.contains(point)

    def _point_outside(self, other: "CredalSet") -> Row | None:
        """A member that the other set lacks, by more than rounding."""
        point = self._set.point_outside(other._set)
        wider = None if point is None else other._allowing_for(self._precision)
        if point is None or wider is None or not wider.contains(point):
            return point
        return self._set.point_outside(wider)

    def _other(self, other: Any) -> "CredalSet":
        same_space(self.space, read_model(other, "The other side"))
        return CredalSet.of(other)

    def __le__(self, other: Any) -> bool:
        return self._point_outside(self._other(other)) is None

    def __ge__(self, other: Any) -> bool:
        return self._other(other)._point_outside(self) is None

    def __lt__(self, other: Any) -> bool:
        return self.__le__(other) and not self.__ge__(other)

    def __gt__(self, other: Any) -> bool:
        return self.__ge__(other) and not self.__le__(other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CredalSet):
            return NotImplemented
        # The direction that needs no enumeration goes first, since it may settle the matter.
        first, second = (self, other) if other._set.has_rows else (other, self)
        return self.space == other.space and first <= second and second <= first

    def __hash__(self) -> int:
        optimum = self._set.minimum(range(len(self.space)))
        return hash((self.space, optimum and optimum.value))

    def __and__(self, other: Any) -> "CredalSet":
        other = self._other(other)
        polytope, precision = intersection(self._set, other._set), max(self._precision, other._precision)
        may_miss_by_rounding = precision.is_computed and polytope.is_empty
        if isinstance(self._source, tuple) and isinstance(other._source, tuple):
            if may_miss_by_rounding:
                return CredalSet.from_statements(self.space, self._source + other._source)
            return CredalSet(self.space, polytope, self._source + other._source, precision)
        if may_miss_by_rounding:
            simpler, richer = sorted([self, other], key=lambda side: side._set.vertex_bound)
            touching = intersection(simpler._set, richer._widened(simpler._precision.error))
            if not touching.is_empty:
                return CredalSet(self.space, touching, None, precision)
        return CredalSet(self.space, polytope, partial(_joined, *self._operands(), *other._operands()), precision)

    def _operands(self) -> tuple["CredalSet", ...]:
        """The sets that `&` made this one from, in a flat list however long the chain."""
        return self._source.args if isinstance(self._source, partial) and self._source.func is _joined else (self,)

    @explains_keywords
    def condition(self, event: Any, *, rule: str = "natural") -> "CredalSet":
        """The conditional pmfs given an event, on the same space, by natural or regular extension."""
        event = read_condition(self.space, event)
        return self if self.is_empty else CredalSet(self.space, self._given(event, rule), None, self._precision)

    def map(self, function: Callable[[Any], Any] | Mapping[Any, Any], space: Space) -> "CredalSet":
        """The distributions of a function of the outcome, with values in `space`: a marginal or a coarsening."""
        transfer = Transfer(
            dict.fromkeys(enumerate(read_map(self.space, function, space)), 1), len(self.space), len(space)
        )
        return CredalSet(space, Image(self._set, transfer), None, self._precision)

    def _report(self) -> list[Block]:
        polytope, size = self._set, len(self.space)
        outcomes = markup.count(size, "outcome")
        most = SHOWN_VERTICES * (30 if size <= 3 else 1)
        if polytope._knows("vertices") or max(polytope.vertex_bound, size) <= most:
            vertices = self.vertices
            if not vertices:
                return [Sentence(f"The empty credal set on {outcomes}")]
            title = Sentence(f"Credal set on {outcomes} with {markup.count(len(vertices), 'vertex', 'vertices')}")
            picture = (
                [thumbnail([markup.label(x) for x in self.space], [p.values() for p in vertices])]
                if size in (2, 3)
                else []
            )
            return [title, *vertices._report(), *picture]
        if isinstance(self._source, tuple):
            title = Sentence(f"Credal set on {outcomes}, given by {markup.count(len(self._source), 'statement')}")
            return [title, statements_table(self._source)]
        if self.is_empty:
            return [Sentence(f"The empty credal set on {outcomes}")]
        return [Sentence(f"Credal set on {outcomes}"), bounds_table(self)]


def _joined(*operands: CredalSet) -> Statements:
    return tuple(statement for operand in operands for statement in operand.statements)


def statements_of(model: Model) -> Statements:
    """Statements that say all that a model says: its own, or else those that describe its credal set."""
    stated = model._conditional_statements()
    if stated is None:
        return CredalSet.of(read_unconditional(model, "A list of its facets")).statements
    return tuple(statement._on(model.space) for statement in stated)


def as_pmf(model: Model) -> Pmf | None:
    """The one pmf of a precise model."""
    if isinstance(model, Pmf):
        return model
    credal = CredalSet.of(model)
    point = credal._set.minimum([0] * len(model.space))
    pmf = point and model.space._pmf(point.point, model._precision)
    return pmf if pmf and credal <= pmf else None


def read_map(space: Space, function: Any, target: Space) -> list[int]:
    """The place in `target` of each outcome's image."""
    read_space(target)
    images = read_values(space, function, complete="image")
    return [named(f"The image of {x!r}", target.index, image) for x, image in zip(space, images, strict=True)]


def statements_table(statements: Statements) -> Table:
    return Table(["statement"], len(statements), lambda index: [statements[index]])


def bounds_table(model: Model) -> Table:
    def row(index: int) -> list[Any]:
        outcome = model.space.outcomes[index]
        return [markup.label(outcome), *model.bounds({outcome})]

    return Table(["outcome", "lower", "upper"], len(model.space), row, most_rows=10)
