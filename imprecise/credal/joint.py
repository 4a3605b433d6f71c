"""Joint models, which keep the conditionals that define them also on events of probability zero."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import cast

import numpy as np

from imprecise.arithmetic import precision_of
from imprecise.core import (
    Assessment,
    Condition,
    PolytopeModel,
    Space,
    assess,
    irredundant_statements,
    is_conditional,
    is_possible,
    members_given,
    polytope_of,
)
from imprecise.credal.derivations import Derivation
from imprecise.credal.descriptions import Statements, statements_of
from imprecise.geometry.linear import Matrix, Transfer
from imprecise.geometry.polytopes import (
    BlockMixture,
    Halfspaces,
    Image,
    Polytope,
    embedded,
    pooled,
    strong_product,
    without_blowup,
)
from imprecise.spaces import (
    Event,
    Gamble,
    GambleLike,
    check_outcomes,
    event_from_flags,
    flags_of,
    gamble_from_row,
    row_of,
    scale_of,
)
from imprecise.spaces.statements import Statement, Term, terms_of
from imprecise.support import check_table, lazy

Names = str | Iterable[str] | None


def _product(factors: Sequence[PolytopeModel], names: Names) -> Space:
    space = Space.product(*(factor.space for factor in factors), names=names)
    check_outcomes(space.size)
    return space


def _lifted(statement: Statement, space: Space, coordinates: Matrix, context: Matrix) -> Statement:
    """A statement about one variable, made on a product space and given a context.

    `coordinates` has the variable's place in each outcome of the product, and `context` marks an event there.
    """

    def cylinder(event: Event) -> Matrix:
        return np.array(flags_of(event), dtype=bool)[coordinates]

    def lift(subject: GambleLike) -> Event | Gamble:
        if isinstance(subject, Event):
            return event_from_flags(space, cylinder(subject))
        gamble = cast(Gamble, subject)
        row = row_of(gamble)
        return gamble_from_row(space, [row[place] for place in coordinates], scale_of(gamble), precision_of(gamble))

    inside = context if statement.given is None else context & cylinder(statement.given)
    given = None if inside.all() else event_from_flags(space, inside)
    terms = tuple(Term(term.factor, lift(term.subject), given) for term in terms_of(statement))
    return Statement(terms, statement.lower, statement.upper, space, precision_of(statement))


def _allows_zero(model: PolytopeModel) -> bool:
    """Whether some outcome has lower probability zero."""
    lower, _ = polytope_of(model).outcome_bounds()
    return not all(lower)


class IndependentNaturalExtension(Derivation):
    """Each variable keeps its model, given any values of the others (epistemic independence)."""

    has_conditionals = True

    def __init__(self, factors: Sequence[PolytopeModel], names: Names = None) -> None:
        super().__init__(factors)
        self.space = _product(factors, names)

    def _build(self) -> Polytope:
        parts, size = self._parts(), len(self.space)
        sizes = [part.size for part in parts]
        check_table(sum(len(part.rows) * size // part.size for part in parts), size)
        blocks = []
        for k, part in enumerate(parts):
            before, after = (np.eye(math.prod(others), dtype=np.int64) for others in (sizes[:k], sizes[k + 1 :]))
            blocks.append(np.kron(np.kron(before, part.rows), after).reshape(-1, size))
        return Halfspaces(np.vstack(blocks))

    @lazy
    def is_conditional(self) -> bool:
        has_null_context = len(self.sources) > 1 and any(map(_allows_zero, self.sources))
        return has_null_context or any(map(is_conditional, self.sources))

    @lazy
    def _irrelevance(self) -> Statements:
        """Each factor's statements, given each choice of values for the other variables."""
        size = len(self.space)
        sizes = [len(factor.space) for factor in self.sources]
        own = list(map(statements_of, self.sources))
        check_table(sum(len(each) * size // count for each, count in zip(own, sizes, strict=True)), size)
        statements = []
        for k, coordinates in enumerate(np.indices(sizes).reshape(len(sizes), size)):
            contexts = np.arange(size) - coordinates * math.prod(sizes[k + 1 :])  # the same for the same other values
            for context in np.unique(contexts):
                statements += [_lifted(each, self.space, coordinates, contexts == context) for each in own[k]]
        return tuple(statements)

    def conditional_statements(self) -> Statements | None:
        return self._irrelevance if self.is_conditional else None

    @lazy
    def _conditional_assessment(self) -> Assessment:
        return assess(self.space, self._irrelevance)

    def given_null(self, event: Event) -> Polytope:
        return self._conditional_assessment.given_null(event) if self.is_conditional else super().given_null(event)


class StrongProduct(IndependentNaturalExtension):
    """The hull of the products of members. Inside events of probability zero it says what irrelevance implies."""

    def _build(self) -> Polytope:
        return strong_product(self._parts())

    def conditional_statements(self) -> Statements | None:
        if not self.is_conditional:
            return None
        return irredundant_statements(self.space, self.polytope) + self._irrelevance


class MarginalExtension(Derivation):
    """A model for the first variable and, given each of its values, one for the second. The marginal comes first."""

    has_conditionals = True

    def __init__(self, sources: Sequence[PolytopeModel], names: Names = None) -> None:
        super().__init__(sources)
        self.space = _product(sources[:2], names)

    def _build(self) -> Polytope:
        marginal, *conditionals = self._parts()
        return without_blowup(BlockMixture(marginal, conditionals))

    @lazy
    def is_conditional(self) -> bool:
        return any(map(is_conditional, self.sources)) or _allows_zero(self.sources[0])

    def conditional_statements(self) -> Statements | None:
        if not self.is_conditional:
            return None
        size = len(self.space)
        first, second = np.divmod(np.arange(size), len(self.sources[1].space))
        marginal, *conditionals = map(statements_of, self.sources)
        check_table(len(marginal) + sum(map(len, conditionals)), size)
        statements = [_lifted(each, self.space, first, np.ones(size, dtype=bool)) for each in marginal]
        for cell, own in enumerate(conditionals):
            statements += [_lifted(each, self.space, second, first == cell) for each in own]
        return tuple(statements)

    def given_null(self, event: Event) -> Polytope:
        """The layered algorithm, cell by cell, so that it needs no facets.

        A cell is *free* if it can have probability while the event has none. Nothing then limits its odds against
        the other cells, and its own model decides inside it. Under an unconditional marginal every cell is free.
        """
        marginal, *models = self.sources
        rows = np.array(flags_of(event), dtype=bool).reshape(len(models), -1)
        sections = {cell: event_from_flags(models[cell].space, row) for cell, row in enumerate(rows) if row.any()}
        tied, shares = self._tied_cells(sections) if is_conditional(marginal) else (set(), None)
        parts = [
            embedded(members_given(models[cell], Condition(section, "natural")), cell, len(models))
            for cell, section in sections.items()
            if cell not in tied
        ]
        if shares is not None:
            parts.append(Image(BlockMixture(shares, self._parts()[1:]), Transfer.scaling(flags_of(event))))
        return pooled(parts)

    def _tied_cells(self, sections: Mapping[int, Event]) -> tuple[set[int], Polytope | None]:
        """The cells that are not free, given the event's section in each, and the marginal's pmfs given those."""
        marginal, *models = self.sources
        cells, tied = range(len(models)), set(sections)
        unavoidable = [int(cell in tied and is_possible(models[cell], sections[cell], "natural")) for cell in cells]
        while tied:
            given = event_from_flags(marginal.space, (cell in tied for cell in cells))
            shares = members_given(marginal, Condition(given, "natural"))
            rarest = shares.minimum(unavoidable)
            assert rarest is not None
            if rarest.value:
                return tied, shares
            tied -= set(compress(cells, rarest.point))
        return tied, None
