"""Two ways to derive a lower prevision for all values of some symbols t, and to find the values that avoid loss.

The statements make a parametric linear program, whose value E(t) = min {p.g : p is a pmf with A(t) p >= 0} is rational
piece by piece. Each row of A is a bet, and each column an outcome.

`ByCovering` serves any statements. It solves the program at one point, which gives one piece with its critical region
(`parametric.traces`). It then asks the solver for a point outside all the regions so far, and repeats. When there is
none, the regions are proved to cover the domain. They may overlap, and their values then agree.

`ByProjection` serves unconditional statements with symbols in their bounds alone. Then E is the greatest of some affine
functions of the bounds, and one convex hull gives them all (`parametric.projection`).

Both give the same function. For example, P(a) >= t gives a the lower probability max(0, t):

>>> import sympy
>>> t, X = sympy.Symbol("t"), Space(["a", "b"])
>>> statements, everywhere = ParametricModel(X, [P({"a"}) >= t]).statements, Domain({"t": t}, ALWAYS)
>>> print(ByProjection(X, statements, everywhere).lower(X.gamble([1, 0])))
Max(0, t)
>>> route, cost = ByCovering(X, statements, everywhere), [Quotient.constant(1), Quotient.constant(0)]
>>> print(route.lower(route.domain, cost, Condition(None, "natural")))
Max(0, t)
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TypeVar, cast

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.core import Condition
from imprecise.errors import TooLargeError
from imprecise.formulas.domain import Domain
from imprecise.formulas.formula import Formula
from imprecise.formulas.reading import Reader
from imprecise.formulas.shapes import Cases, Extremum
from imprecise.formulas.solver import RegionSolver
from imprecise.geometry.linear import Matrix, algebra, integers, matrix
from imprecise.geometry.parametric import (
    ALWAYS,
    NEGATIVE,
    POSITIVE,
    ZERO,
    ParametricRows,
    Point,
    Polynomial,
    Projection,
    Quotient,
    Region,
    Sign,
    Trace,
    all_of,
    combinations,
    project,
    sign_of,
)
from imprecise.spaces import Event, Gamble, Outcomes, Subject, flags_of, gamble_of, has_symbols, row_of, scale_of
from imprecise.spaces.statements import Statement, bets_of, terms_of
from imprecise.support import Cached, Memo, check_pieces, check_table, lazy, track

T = TypeVar("T")

MOST_ENTRIES = 200_000  # the most polynomial coefficients in a parametric program

SPARE_BOUNDS = 4  # beyond two for each symbol, up to which a projection is the quicker route
SIMPLIFIED_CONDITIONS = 30  # in a projection's domain; with more, it is shown without simplifying


def _bounds_of(statements: Sequence[Statement]) -> list[Statement]:
    """The statements with one bound each: an equation stays whole, and an interval becomes two bets."""
    return [bet for each in statements for bet in ([each] if each.lower == each.upper else bets_of(each))]


def _bound(bet: Statement) -> object:
    return bet.upper if bet.lower is None else bet.lower


def covering(solver: RegionSolver, within: Region, run: Callable[[Point], tuple[T, Region]]) -> list[tuple[T, Region]]:
    """Results with regions that are proved to cover all of `within`.

    `run` gives the result at a point, with a region around that point throughout which the result holds.
    """
    found: list[tuple[T, Region]] = []

    def uncovered(find: Callable[[Region], Point | None]) -> Iterator[Point]:
        while point := find(all_of([within, *(~region for _, region in found)])):
            yield point

    # Open regions come first: they hold rational points, and often their own boundaries too.
    for find in (solver.find_inside, solver.find):
        for point in track(uncovered(find), "Pieces"):  # with no `break`, after which Python can drop a Ctrl-C
            check_pieces(len(found) + 1)
            found.append(run(point))
            assert found[-1][1].holds(point)
    return found


class ByCovering(Cached):
    """The derivation for any statements: one critical region after another, until they cover the `assumed` domain."""

    def __init__(self, space: Outcomes, statements: Sequence[Statement], assumed: Domain) -> None:
        self.space, self.bets, self.assumed = space, _bounds_of(statements), assumed
        if (len(self.bets) + 1) * space.size > MOST_ENTRIES:
            raise TooLargeError(
                f"{len(self.bets):,} bounds on {space.size:,} outcomes pass the limit of {MOST_ENTRIES:,} "
                "coefficients for a formula. State the problem on just the variables that it is about."
            )

    def _flags(self, event: Event | None) -> list[int]:
        """The indicator of a conditioning event; None stands for the sure event."""
        return [1] * self.space.size if event is None else flags_of(event)

    def _payoff(self, reader: Reader, bet: Statement) -> list[Quotient]:
        """The net gain from a bet in each outcome, which is zero outside its conditioning event."""
        factors, price = [reader.rational(term.factor) for term in terms_of(bet)], reader.rational(_bound(bet))
        gambles = [gamble_of(self.space, cast(Subject, term.subject)).values() for term in terms_of(bet)]

        @functools.cache  # many outcomes share their values
        def gain(is_on: int, *values: object) -> Quotient:
            net = sum((factor * reader.rational(x) for factor, x in zip(factors, values, strict=True)), -price)
            if not is_on:
                return reader.rational(0)
            return -net if bet.lower is None else net

        return list(map(gain, self._flags(bet.given), *gambles))

    @lazy
    def _payoffs(self) -> list[list[Quotient]]:
        reader = Reader(self.assumed.symbols)
        return [self._payoff(reader, bet) for bet in track(self.bets, "Statements")]

    def _rows(self, domain: Domain, solver: RegionSolver, cost: list[Quotient], given: Event | None) -> ParametricRows:
        """The bets and a cost as rows of polynomials, with denominators cleared by their signs on the domain."""

        def sign(denominator: Polynomial) -> int:
            if denominator.is_constant:
                return 1
            can_be_negative = not solver.is_empty(domain.region & Sign(denominator, NEGATIVE))
            can_be_positive = not solver.is_empty(domain.region & Sign(denominator, POSITIVE))
            return can_be_positive - can_be_negative

        events = np.array([*(self._flags(bet.given) for bet in self.bets), self._flags(given)], dtype=bool)
        are_equations = [*(bet.lower == bet.upper for bet in self.bets), False]
        return ParametricRows([*self._payoffs, cost], events, are_equations, domain.names, sign)

    @lazy
    def domain(self) -> Domain:
        """The assumed values of the symbols at which the statements avoid partial loss."""
        solver = self.assumed.search()
        rows = self._rows(self.assumed, solver, [Quotient.constant(0)] * self.space.size, None)

        def run(point: Point) -> tuple[bool, Region]:
            trace = Trace(rows, point)
            return trace.avoids_partial_loss(), trace.region

        # Most losses are of one bet by itself, as for a probability above one. Those need no program.
        within = all_of(dict.fromkeys([self.assumed.region, *self._single_bet_conditions()]))
        losses = [region for is_consistent, region in covering(solver, within, run) if not is_consistent]
        return Domain(self.assumed.symbols, all_of([within, *dict.fromkeys(~region for region in losses)]))

    def _single_bet_conditions(self) -> Iterator[Region]:
        """The conditions that single bets can gain at least zero, for those whose payoffs differ by constants."""
        for bet, payoffs in zip(self.bets, self._payoffs, strict=True):
            distinct = list(dict.fromkeys(itertools.compress(payoffs, self._flags(bet.given))))
            for side in [distinct, [-payoff for payoff in distinct]] if bet.lower == bet.upper else [distinct]:
                gaps = [payoff - side[0] for payoff in side]
                if all(gap.is_constant for gap in gaps):
                    yield sign_of(side[0] + max(gaps, key=lambda gap: gap.value({})), ZERO | POSITIVE)

    def lower(self, domain: Domain, cost: list[Quotient], condition: Condition) -> Formula:
        """The lower prevision of a cost, on a domain where it is defined and the statements avoid partial loss."""
        solver, zero = domain.search(), Quotient.constant(0)
        called_off = [x if flag else zero for x, flag in zip(cost, self._flags(condition.event), strict=True)]
        rows = self._rows(domain, solver, called_off, condition.event)

        def run(point: Point) -> tuple[Quotient, Region]:
            trace = Trace(rows, point)
            return trace.lower_prevision(condition.event is not None, condition.rule == "regular"), trace.region

        return Formula(Cases(covering(solver, domain.region, run)), domain)


class ByProjection(Cached):
    """The derivation for unconditional statements with symbols in their bounds alone, by one convex hull."""

    def __init__(self, space: Outcomes, statements: Sequence[Statement], assumed: Domain) -> None:
        self.space, self.bets, self.assumed = space, _bounds_of(statements), assumed

    @staticmethod
    def suits(statements: Sequence[Statement], assumed: Domain) -> bool:
        """Whether a projection applies and pays. With far more bounds than symbols, most of its facets are idle."""
        if len(_bounds_of(statements)) > 2 * len(assumed.names) + SPARE_BOUNDS:
            return False
        return all(each.given is None and not has_symbols(each.gamble) for each in statements)

    @lazy
    def _bounds(self) -> list[Quotient]:
        """The vector (1, b) that a projection's rows multiply, with each bound scaled as its gamble's integers are."""
        reader = Reader(self.assumed.symbols)
        return [
            reader.rational(1),
            *(reader.rational(_bound(bet)) * reader.rational(scale_of(bet.gamble)) for bet in self.bets),
        ]

    @lazy
    def _projections(self) -> Memo[Projection]:
        return Memo()

    def _projection(self, query: Sequence[int]) -> Projection:
        check_table(len(self.bets), self.space.size)
        gambles = matrix([row_of(bet.gamble) for bet in self.bets], self.space.size)
        slack = [(bet.upper is not None) - (bet.lower is not None) for bet in self.bets]
        return self._projections.recall(tuple(query), lambda: project(gambles, slack, query))

    def _reaches_every_bound(self, equations: Matrix) -> bool:
        """Whether the bounds are affine in the symbols, and take all values that meet the equations."""
        if not all(bound.top.degree <= 1 and bound.bottom.is_constant for bound in self._bounds):
            return False
        monomials: list[tuple[tuple[str, int], ...]] = [()] + [((name, 1),) for name in self.assumed.names]
        coefficients = [{m: Fraction(c, bound.bottom.leading) for c, m in bound.top.terms} for bound in self._bounds]
        image = integers([read_row([own.get(m, 0) for own in coefficients])[0] for m in monomials])
        return len(algebra.echelon(np.vstack([image, algebra.kernel(equations)]))) == len(algebra.echelon(image))

    def _domain_from(self, hull: Projection) -> tuple[Domain, bool]:
        """The domain, and whether it is full: whether its closure reaches all bounds that avoid sure loss.

        On a full domain every facet is the value somewhere, so a formula needs no search for terms to drop.
        """
        conditions = [
            sign_of(value, signs)
            for rows, signs in ((hull.equations, ZERO), (hull.inequalities, ZERO | POSITIVE))
            for value in combinations(sorted(rows.tolist()), self._bounds)
        ]
        region, assumed = all_of(dict.fromkeys(conditions)), self.assumed.region
        is_full = self._reaches_every_bound(hull.equations)
        if is_full and assumed != ALWAYS:
            is_full = self.assumed.search().is_empty(region & ~assumed.relaxed())
        is_short = is_full and (assumed == ALWAYS or len(conditions) > SIMPLIFIED_CONDITIONS)
        return Domain(self.assumed.symbols, assumed & region, is_short), is_full

    @lazy
    def _domain_and_fullness(self) -> tuple[Domain, bool]:
        """The result of `_domain_from`. Every projection has the same conditions, so one that is at hand will do."""
        return self._domain_from(
            next(iter(self._projections.values()), None) or self._projection([0] * self.space.size)
        )

    @property
    def domain(self) -> Domain:
        return self._domain_and_fullness[0]

    @property
    def is_plainly_consistent(self) -> bool:
        """Whether some values of the symbols are known to avoid sure loss, with no need to ask the solver."""
        return self._domain_and_fullness[1] and self.assumed.region == ALWAYS and not self.assumed.integers

    def lower(self, gamble: Gamble) -> Formula:
        """The lower prevision of a gamble without symbols."""
        hull = self._projection(row_of(gamble))
        rows = [
            [Fraction(x, bottom * scale_of(gamble)) for x in row]
            for row, bottom in zip(hull.terms.tolist(), hull.denominators, strict=True)
        ]
        return Formula(Extremum(combinations(sorted(rows), self._bounds)), *self._domain_and_fullness)
