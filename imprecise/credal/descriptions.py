"""The ways in which a credal set can be given. A description builds the polytope, and is what a file holds."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Self

from imprecise.arithmetic import Precision, Rounded, precision_of
from imprecise.core import (
    Assessment,
    Loss,
    PolytopeModel,
    Space,
    UnlistedSolver,
    all_loosened,
    assess,
    irredundant_statements,
    own_statements,
    polytope_of,
    read_unconditional,
)
from imprecise.geometry.linear import Matrix
from imprecise.geometry.polytopes import Hull, IntervalCore, Polytope
from imprecise.spaces import Event, flags_of, is_large
from imprecise.spaces.statements import Statement, accepted, bets_of, on_space, payoff_of
from imprecise.support import Cached, lazy

Statements = tuple[Statement, ...]


def unconditional(statements: Sequence[Statement]) -> Statements:
    """What statements say of the first layer: a conditional one becomes its called-off bets."""
    groups = ([each] if each.given is None else map(accepted, map(payoff_of, bets_of(each))) for each in statements)
    return tuple(statement for group in groups for statement in group)


class Description(Cached, Rounded, ABC):
    """How a credal set on `space` was given. One that was derived from other models has them as its `sources`."""

    space: Space
    sources: Sequence[PolytopeModel] = ()
    is_given_by_bounds = False  # so that the rounding of a large mass may fall on the small ones

    @abstractmethod
    def _build(self) -> Polytope: ...

    @lazy
    def polytope(self) -> Polytope:
        return self._build()

    def statements(self) -> Statements | None:
        """Unconditional statements with the same pmfs, where it has some of its own."""
        return None

    @property
    def stated(self) -> Statements | None:
        """The statements that the user wrote, if that is how it was given."""
        return None

    @property
    def assessment(self) -> Assessment | None:
        return None

    @property
    def unlisted(self) -> UnlistedSolver | None:
        """What answers in place of the polytope, if the space is too large to list."""
        return None

    def loss(self) -> Loss | None:
        """Why it is inconsistent, if it knows better than its statements would tell."""
        return None

    def title(self) -> str:
        return "Credal set"

    def shown_statements(self) -> Statements:
        """The statements that a display shows when it cannot list anything."""
        return self.stated or ()

    def restricted(self, statements: Statements) -> "Description | None":
        """The description with further statements, if it has a way of its own to hold them."""
        return None

    def loosened(self, further: Fraction) -> "Description":
        """For one that is given by bounds: each moved outwards by its precision, and by a `further` relative error."""
        return self

    def operands(self) -> Sequence[PolytopeModel] | None:
        """The sets that it is the intersection of, if it is one."""
        return None

    def with_sources(self, sources: Sequence[PolytopeModel]) -> Self:
        copied = copy.copy(self)
        copied.sources = tuple(sources)
        return copied

    # A joint model also speaks inside events of probability zero; see `PolytopeModel`.

    has_conditionals = False
    is_stated_conditionally = False  # so that it may incur partial loss

    def without_conditionals(self) -> "Description | None":
        """A description of the unconditional pmfs alone, if it has one of its own."""
        return None

    @property
    def is_conditional(self) -> bool:
        return False

    def given_null(self, event: Event) -> Polytope:
        return IntervalCore.vacuous(flags_of(event))

    def conditional_statements(self) -> Statements | None:
        return self.statements()


class Stated(Description):
    """The pmfs that satisfy unconditional statements."""

    is_given_by_bounds = True

    def __init__(self, space: Space, statements: Sequence[Statement]) -> None:
        self.space, self._given, self._precision = space, tuple(statements), precision_of(*statements)

    def _build(self) -> Polytope:
        return self._assessment.polytope if self._given else IntervalCore.vacuous([1] * len(self.space))

    def statements(self) -> Statements:
        return self._given

    @property
    def stated(self) -> Statements:
        return self._given

    @lazy
    def _assessment(self) -> Assessment:
        return assess(self.space, self._given)

    @property
    def assessment(self) -> Assessment:
        return self._assessment

    @property
    def unlisted(self) -> UnlistedSolver | None:
        return self._assessment.unlisted if is_large(self.space) else None

    def restricted(self, statements: Statements) -> Description | None:
        return Stated(self.space, self._given + unconditional(statements)) if self.unlisted else None

    @classmethod
    def of(cls, space: Space, statements: Sequence[Statement], assessment: Assessment) -> "Stated":
        """Statements that another model has assessed already, so that the two share their rows and their solver."""
        if assessment.is_conditional:
            made = cls(space, unconditional(assessment.bets))
            if not assessment.unlisted:
                made.polytope = assessment.polytope
        else:
            made = cls(space, statements)
            made._assessment = assessment
        return made

    def loosened(self, further: Fraction) -> "Stated":
        return Stated(self.space, all_loosened(self._given, further))


class Points(Description):
    """The convex hull of some pmfs."""

    def __init__(self, space: Space, points: Matrix, precision: Precision) -> None:
        self.space, self.points, self._precision = space, points, precision

    def _build(self) -> Polytope:
        return Hull(self.points)


def statements_of(model: PolytopeModel) -> Statements:
    """Statements that say all that a model says: its own, or else those that describe its polytope."""
    stated = own_statements(model)
    if stated is not None:
        return tuple(on_space(statement, model.space) for statement in stated)
    polytope = polytope_of(read_unconditional(model, "A list of its facets"))
    return irredundant_statements(model.space, polytope)
