"""The descriptions of exchangeable models: by equations between sequences, or by counts."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Self, cast

from imprecise.arithmetic import precision_of
from imprecise.core import (
    UNCONDITIONAL,
    Assessment,
    JointSpace,
    Loss,
    UnlistedSolver,
    all_loosened,
    assess,
    moved_to,
    nearest_previsions,
)
from imprecise.credal.descriptions import Description, Statements, unconditional
from imprecise.credal.urns import Urns
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import Event, is_large
from imprecise.spaces.logic import Assignments, Coordinates
from imprecise.spaces.statements import ONE, ZERO, Statement, Term, accepted
from imprecise.support import check_table, lazy


def _symmetries(coordinates: Coordinates) -> Statements:
    """That each sequence of values is as probable as the first sequence with the same counts."""
    sequences = Assignments(coordinates.variables)
    check_table(2 * sequences.size, min(coordinates.space.size, sequences.size))
    order, statements = coordinates.variables[0].domain.index, []
    first: dict[tuple[int, ...], Event] = {}
    for sequence in sequences if len(coordinates.variables) > 1 else ():
        event = coordinates.taking(sequence)
        representative = first.setdefault(tuple(sorted(map(order, sequence))), event)
        if representative is not event:
            terms = Term(ONE, event, None), Term(-ONE, representative, None)
            statements.append(Statement(terms, ZERO, ZERO, coordinates.space))
    return tuple(statements)


class Exchangeable(Description):
    """The pmfs under which some coordinates are exchangeable, and that satisfy `further` statements."""

    space: JointSpace

    def __init__(self, coordinates: Coordinates, further: Sequence[Statement] = ()) -> None:
        self.coordinates, self.space = coordinates, cast(JointSpace, coordinates.space)
        self.further, self._precision = tuple(further), precision_of(*further)
        self.has_conditionals = self.is_stated_conditionally = any(each.given is not None for each in further)

    @lazy
    def _assessment(self) -> Assessment:
        return assess(self.space, self.conditional_statements())

    def _build(self) -> Polytope:
        return self._assessment.polytope

    @property
    def assessment(self) -> Assessment | None:
        return self._assessment

    @property
    def unlisted(self) -> UnlistedSolver | None:
        return self._assessment.unlisted if is_large(self.space) else None

    def loss(self) -> Loss | None:
        return self._assessment.partial_loss

    @property
    def is_conditional(self) -> bool:
        return self.has_conditionals

    def given_null(self, event: Event) -> Polytope:
        return self._assessment.given_null(event)

    def conditional_statements(self) -> Statements:
        return _symmetries(self.coordinates) + self.further

    def statements(self) -> Statements:
        return _symmetries(self.coordinates) + unconditional(self.further)

    def without_conditionals(self) -> Self:
        return type(self)(self.coordinates, unconditional(self.further))

    def restricted(self, statements: Statements) -> Self:
        return type(self)(self.coordinates, self.further + statements)

    def loosened(self, further: Fraction) -> Self:
        return type(self)(self.coordinates, all_loosened(self.further, further)) if self.further else self

    def title(self) -> str:
        return "Exchangeable credal set"

    def shown_statements(self) -> Statements:
        return self.further


class ExchangeableCounts(Exchangeable):
    """An exchangeable model of all the variables of a space without constraints, as mixtures of urns."""

    @lazy
    def _urns(self) -> Urns:
        stated = Urns(self.space, self.further)
        if not (self._precision.is_computed and stated.loss()):
            return stated
        loose = all_loosened(self.further)
        if Urns(self.space, loose).loss():
            return stated
        # They clash by rounding alone. Exchangeability binds the first layer only; the others are assessed as usual.
        exact, wider = ([*each, accepted(self.space.event(self.space).indicator)] for each in (self.further, loose))
        values = nearest_previsions(self.space, exact, wider, stated.expectations)[:-1]
        pairs = list(zip(self.further, values, strict=True))
        deeper = iter(assess(self.space, [each for each, value in pairs if value is None]).statements)
        return Urns(self.space, [next(deeper) if value is None else moved_to(each, value) for each, value in pairs])

    def _build(self) -> Polytope:
        return self._urns.image(Coordinates.named(self.space, self.space.names), UNCONDITIONAL)

    @property
    def assessment(self) -> None:
        return None

    @property
    def unlisted(self) -> UnlistedSolver | None:
        return self._urns if is_large(self.space) else None

    def loss(self) -> Loss | None:
        return self._urns.loss()

    def given_null(self, event: Event) -> Polytope:
        return self._urns.behind(event).given_null(event)
