"""Joint credal sets that keep the conditionals which define them, also on events of probability zero."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from imprecise.basics.assessment import Assessment
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.model import Model
from imprecise.basics.rounding import assess
from imprecise.basics.space import Space
from imprecise.basics.statement import Statement, Term
from imprecise.credal.credal_set import CredalSet, Statements, statements_of
from imprecise.geometry import subsets
from imprecise.geometry.derived import Image, embedded, union
from imprecise.geometry.described import Halfspaces
from imprecise.geometry.effort import check_table
from imprecise.geometry.lazy import lazy
from imprecise.geometry.mixture import Mixture, Product, mixture
from imprecise.geometry.polytope import Polytope
from imprecise.geometry.rows import Matrix
from imprecise.geometry.transfer import Transfer


def _event(space: Space, flags: Matrix) -> Event:
    return Event._of(space, subsets.masks_of(flags[None])[0])


def _lifted(statement: Statement, space: Space, coordinates: Matrix, context: Matrix) -> Statement:
    """A statement about one variable, made on a product space and given a context.

    `coordinates` has the variable's place in each outcome of the product, and `context` marks an event there.
    """

    def cylinder(event: Event) -> Matrix:
        return np.array(event._flags, dtype=bool)[coordinates]

    def lift(subject: Event | Gamble) -> Event | Gamble:
        if isinstance(subject, Event):
            return _event(space, cylinder(subject))
        return Gamble._of(space, [subject._row[place] for place in coordinates], subject._scale, subject._precision)

    given = _event(space, context if statement.given is None else context & cylinder(statement.given))
    terms = tuple(Term(term.factor, lift(term.subject), None if given.is_sure else given) for term in statement._terms)
    return Statement(terms, statement.lower, statement.upper, space, statement._precision)


def _allows_zero(model: Model) -> bool:
    """Whether some outcome has lower probability zero."""
    return not all(model._polytope.outcome_bounds()[0])


class IndependentNaturalExtension(CredalSet):
    """Each variable keeps its model, given any values of the others (epistemic independence)."""

    _keeps_conditionals = True

    def __init__(self, factors: Sequence[Model]) -> None:
        self._factors = tuple(factors)
        space = Space.product(*(factor.space for factor in factors))
        precision = max(factor._precision for factor in factors)
        super().__init__(space, self._combine([factor._polytope for factor in factors]), None, precision)

    @staticmethod
    def _combine(parts: Sequence[Polytope]) -> Polytope:
        sizes = [part.size for part in parts]
        size = math.prod(sizes)
        check_table(sum(len(part.rows) * size // part.size for part in parts), size)
        blocks = []
        for k, part in enumerate(parts):
            before, after = (np.eye(math.prod(others), dtype=np.int64) for others in (sizes[:k], sizes[k + 1 :]))
            blocks.append(np.kron(np.kron(before, part.rows), after).reshape(-1, size))
        return Halfspaces(np.vstack(blocks))

    @lazy
    def _is_conditional(self) -> bool:
        has_null_context = len(self._factors) > 1 and any(map(_allows_zero, self._factors))
        return has_null_context or any(factor._is_conditional for factor in self._factors)

    @lazy
    def _irrelevance(self) -> Statements:
        """Each factor's statements, given each choice of values for the other variables."""
        size = len(self.space)
        sizes = [len(factor.space) for factor in self._factors]
        own = list(map(statements_of, self._factors))
        check_table(sum(len(each) * size // count for each, count in zip(own, sizes, strict=True)), size)
        statements = []
        for k, coordinates in enumerate(np.indices(sizes).reshape(len(sizes), size)):
            contexts = np.arange(size) - coordinates * math.prod(sizes[k + 1 :])  # the same for the same other values
            for context in np.unique(contexts):
                statements += [_lifted(each, self.space, coordinates, contexts == context) for each in own[k]]
        return tuple(statements)

    def _conditional_statements(self) -> Statements | None:
        return self._irrelevance if self._is_conditional else None

    @lazy
    def _conditional_assessment(self) -> Assessment:
        return assess(self.space, self._irrelevance)

    def _given_null(self, event: Event) -> Polytope:
        return self._conditional_assessment.given_null(event) if self._is_conditional else super()._given_null(event)


class StrongProduct(IndependentNaturalExtension):
    """The hull of the products of members. Inside events of probability zero it says what irrelevance implies."""

    @staticmethod
    def _combine(parts: Sequence[Polytope]) -> Polytope:
        return reduce(Product, parts)

    def _conditional_statements(self) -> Statements | None:
        return self.statements + self._irrelevance if self._is_conditional else None


class MarginalExtension(CredalSet):
    """A model for the first variable and, given each of its values, one for the second."""

    _keeps_conditionals = True

    def __init__(self, marginal: Model, conditionals: Sequence[Model]) -> None:
        self._marginal, self._cell_models = marginal, tuple(conditionals)
        space = Space.product(marginal.space, conditionals[0].space)
        precision = max(model._precision for model in (marginal, *conditionals))
        super().__init__(space, mixture(marginal._polytope, self._cells(), disjoint=True), None, precision)

    def _cells(self) -> list[Polytope]:
        count = len(self._cell_models)
        return [embedded(model._polytope, cell, count) for cell, model in enumerate(self._cell_models)]

    @lazy
    def _is_conditional(self) -> bool:
        parts = (self._marginal, *self._cell_models)
        return any(part._is_conditional for part in parts) or _allows_zero(self._marginal)

    def _conditional_statements(self) -> Statements | None:
        if not self._is_conditional:
            return None
        size = len(self.space)
        first, second = np.divmod(np.arange(size), size // len(self._cell_models))
        marginal, *conditionals = map(statements_of, (self._marginal, *self._cell_models))
        check_table(len(marginal) + sum(map(len, conditionals)), size)
        statements = [_lifted(each, self.space, first, np.ones(size, dtype=bool)) for each in marginal]
        for cell, own in enumerate(conditionals):
            statements += [_lifted(each, self.space, second, first == cell) for each in own]
        return tuple(statements)

    def _given_null(self, event: Event) -> Polytope:
        """The layered algorithm, cell by cell, so that it needs no facets.

        A cell is *free* if it can have probability while the event has none. Nothing then limits its odds against
        the other cells, and its own model decides inside it.
        """
        marginal, models = self._marginal, self._cell_models
        flags = np.array(event._flags, dtype=bool).reshape(len(models), -1)
        sections = {cell: _event(models[cell].space, row) for cell, row in enumerate(flags) if row.any()}
        bound = np.array(
            [cell in sections for cell in range(len(models))]
        )  # the cells whose odds the marginal may still limit
        parts: list[Polytope] = []
        if marginal._is_conditional:
            unavoidable = [
                int(cell in sections and model._is_possible(sections[cell], "natural"))
                for cell, model in enumerate(models)
            ]
            while bound.any():
                shares = marginal._given(_event(marginal.space, bound), "natural")
                rarest = shares.minimum(unavoidable)
                assert rarest is not None
                if rarest.value:
                    parts.append(Image(Mixture(shares, self._cells(), True), Transfer.scaling(event._flags)))
                    break
                bound &= [not share for share in rarest.point]
        else:
            bound[:] = False
        for cell, section in sections.items():
            if not bound[cell]:
                parts.append(embedded(models[cell]._given(section, "natural"), cell, len(models)))
        return union(parts)
