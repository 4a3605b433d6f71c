"""The two ways to derive a lower prevision for all values of some symbols, and the values that avoid loss."""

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
from imprecise.formulas.solver import Search
from imprecise.geometry.linear import Matrix, algebra, integers, matrix
from imprecise.geometry.parametric import (
    ALWAYS,
    NEGATIVE,
    POSITIVE,
    ZERO,
    ParametricRows,
    Point,
    Polynomial,
    Quotient,
    Region,
    Shadow,
    Sign,
    Trace,
    all_of,
    combinations,
    shadow,
    sign_of,
)
from imprecise.spaces import Event, Gamble, Outcomes, Subject, flags_of, gamble_of, has_symbols, row_of, scale_of
from imprecise.spaces.statements import Statement, bets_of, terms_of
from imprecise.support import Cached, Memo, check_pieces, check_table, lazy, track

T = TypeVar("T")

MOST_ENTRIES = 200_000  # polynomials in a program

SPARE_BOUNDS = 4  # beyond two for each symbol, up to which a projection is the quicker route
SIMPLIFIED_CONDITIONS = 30  # of a projection's domain; with more, the assumptions just stand beside them


def _bounds_of(statements: Sequence[Statement]) -> list[Statement]:
    """Equations whole, and the others as one-sided bets."""
    return [bet for each in statements for bet in ([each] if each.lower == each.upper else bets_of(each))]


def _bound(bet: Statement) -> object:
    return bet.upper if bet.lower is None else bet.lower


def covering(search: Search, within: Region, run: Callable[[Point], tuple[T, Region]]) -> list[tuple[T, Region]]:
    """Results with their regions, which are proved to cover all `within`. Each run covers its own point, at least."""
    found: list[tuple[T, Region]] = []

    def uncovered(find: Callable[[Region], Point | None]) -> Iterator[Point]:
        while point := find(all_of([within, *(~region for _, region in found)])):
            yield point

    # Open regions come first: they hold rational points, and often their own boundaries too.
    for find in (search.find_inside, search.find):
        for point in track(uncovered(find), "Pieces"):  # with no `break`, after which Python can drop a Ctrl-C
            check_pieces(len(found) + 1)
            found.append(run(point))
            assert found[-1][1].holds(point)
    return found


class ByCovering(Cached):
    """Any statements: the numeric algorithm is traced at one point after another, until z3 finds none that is left."""

    def __init__(self, space: Outcomes, statements: Sequence[Statement], assumed: Domain) -> None:
        self.space, self.bets, self.assumed = space, _bounds_of(statements), assumed
        if (len(self.bets) + 1) * space.size > MOST_ENTRIES:
            raise TooLargeError(
                f"{len(self.bets):,} bounds on {space.size:,} outcomes pass the limit of {MOST_ENTRIES:,} "
                "coefficients for a formula. State the problem on just the variables that it is about."
            )

    def _flags(self, event: Event | None) -> list[int]:
        return [1] * self.space.size if event is None else flags_of(event)

    def _payoff(self, reader: Reader, bet: Statement) -> list[Quotient]:
        factors, price = [reader.rational(term.factor) for term in terms_of(bet)], reader.rational(_bound(bet))
        columns = [gamble_of(self.space, cast(Subject, term.subject)).values() for term in terms_of(bet)]
        known = {}
        for key in set(keys := list(zip(self._flags(bet.given), *columns, strict=True))):
            net = sum((factor * reader.rational(x) for factor, x in zip(factors, key[1:], strict=True)), -price)
            known[key] = reader.rational(0) if not key[0] else -net if bet.lower is None else net
        return [known[key] for key in keys]

    @lazy
    def _payoffs(self) -> list[list[Quotient]]:
        reader = Reader(self.assumed.symbols)
        return [self._payoff(reader, bet) for bet in track(self.bets, "Statements")]

    def _rows(self, domain: Domain, search: Search, cost: list[Quotient], given: Event | None) -> ParametricRows:
        def sign(denominator: Polynomial) -> int:
            if denominator.is_constant:
                return 1
            negative, positive = (
                not search.is_empty(domain.region & Sign(denominator, s)) for s in (NEGATIVE, POSITIVE)
            )
            return positive - negative

        events = np.array([*(self._flags(bet.given) for bet in self.bets), self._flags(given)], dtype=bool)
        are_equations = [*(bet.lower == bet.upper for bet in self.bets), False]
        return ParametricRows([*self._payoffs, cost], events, are_equations, domain.names, sign)

    @lazy
    def domain(self) -> Domain:
        search = self.assumed.search()
        rows = self._rows(self.assumed, search, [Quotient.constant(0)] * self.space.size, None)

        def run(point: Point) -> tuple[bool, Region]:
            trace = Trace(rows, point)
            return trace.avoids_partial_loss(), trace.region

        # Most losses are of one bet by itself, as for a probability above one. Those need no program.
        within = all_of(dict.fromkeys([self.assumed.region, *self._alone()]))
        losses = [region for is_consistent, region in covering(search, within, run) if not is_consistent]
        return Domain(self.assumed.symbols, all_of([within, *dict.fromkeys(~region for region in losses)]))

    def _alone(self) -> Iterator[Region]:
        """For each bet whose best payoff is plain, where that is no loss."""
        for bet, payoffs in zip(self.bets, self._payoffs, strict=True):
            kinds = list(dict.fromkeys(itertools.compress(payoffs, self._flags(bet.given))))
            for side in [kinds, [-payoff for payoff in kinds]][: 1 + (bet.lower == bet.upper)]:
                gaps = [payoff - side[0] for payoff in side]
                if all(gap.is_constant for gap in gaps):
                    yield sign_of(side[0] + max(gaps, key=lambda gap: gap.value({})), ZERO | POSITIVE)

    def lower(self, domain: Domain, cost: list[Quotient], condition: Condition) -> Formula:
        """On a domain where the statements avoid partial loss, and the cost is defined."""
        search, zero = domain.search(), Quotient.constant(0)
        called_off = [x if flag else zero for x, flag in zip(cost, self._flags(condition.event), strict=True)]
        rows = self._rows(domain, search, called_off, condition.event)

        def run(point: Point) -> tuple[Quotient, Region]:
            trace = Trace(rows, point)
            return trace.lower_prevision(condition.event is not None, condition.rule == "regular"), trace.region

        return Formula(Cases(covering(search, domain.region, run)), domain)


class ByProjection(Cached):
    """Unconditional statements with symbols in their bounds alone: one convex hull has the answer."""

    def __init__(self, space: Outcomes, statements: Sequence[Statement], assumed: Domain) -> None:
        self.space, self.bets, self.assumed = space, _bounds_of(statements), assumed

    @staticmethod
    def suits(statements: Sequence[Statement], assumed: Domain) -> bool:
        """With many more bounds than symbols, the hull would describe mostly bounds that cannot occur."""
        if len(_bounds_of(statements)) > 2 * len(assumed.names) + SPARE_BOUNDS:
            return False
        return all(each.given is None and not has_symbols(each.gamble) for each in statements)

    @lazy
    def _bounds(self) -> list[Quotient]:
        """One, and then each bound on its gamble's row of integers."""
        reader = Reader(self.assumed.symbols)
        return [
            reader.rational(1),
            *(reader.rational(_bound(bet)) * reader.rational(scale_of(bet.gamble)) for bet in self.bets),
        ]

    @lazy
    def _shadows(self) -> Memo[Shadow]:
        return Memo()

    def _shadow(self, query: Sequence[int]) -> Shadow:
        check_table(len(self.bets), self.space.size)
        gambles = matrix([row_of(bet.gamble) for bet in self.bets], self.space.size)
        slack = [(bet.upper is not None) - (bet.lower is not None) for bet in self.bets]
        return self._shadows.recall(tuple(query), lambda: shadow(gambles, slack, query))

    def _reaches_every_bound(self, equations: Matrix) -> bool:
        """Whether the bounds are affine in the symbols, and take all values that meet the equations."""
        if not all(bound.top.degree <= 1 and bound.bottom.is_constant for bound in self._bounds):
            return False
        monomials: list[tuple[tuple[str, int], ...]] = [(), *(((name, 1),) for name in self.assumed.names)]
        coefficients = [{m: Fraction(c, bound.bottom.leading) for c, m in bound.top.terms} for bound in self._bounds]
        image = integers([read_row([own.get(m, 0) for own in coefficients])[0] for m in monomials])
        return len(algebra.echelon(np.vstack([image, algebra.kernel(equations)]))) == len(algebra.echelon(image))

    def _domain_from(self, hull: Shadow) -> tuple[Domain, bool]:
        """The domain, and whether it has all the bounds that the hull has, but for its boundary."""
        conditions = [
            sign_of(value, signs)
            for rows, signs in ((hull.equations, ZERO), (hull.inequalities, ZERO | POSITIVE))
            for value in combinations(sorted(rows.tolist()), self._bounds)
        ]
        region, assumed = all_of(dict.fromkeys(conditions)), self.assumed.region
        is_whole = self._reaches_every_bound(hull.equations)
        if is_whole and assumed != ALWAYS:
            is_whole = self.assumed.search().is_empty(region & ~assumed.relaxed())
        is_short = is_whole and (assumed == ALWAYS or len(conditions) > SIMPLIFIED_CONDITIONS)
        return Domain(self.assumed.symbols, assumed & region, is_short), is_whole

    @lazy
    def _settled(self) -> tuple[Domain, bool]:
        """Every hull has the same conditions, so one that is at hand will do."""
        return self._domain_from(next(iter(self._shadows.values()), None) or self._shadow([0] * self.space.size))

    @property
    def domain(self) -> Domain:
        return self._settled[0]

    @property
    def is_plainly_consistent(self) -> bool:
        return self._settled[1] and self.assumed.region == ALWAYS and not self.assumed.integers

    def lower(self, gamble: Gamble) -> Formula:
        hull = self._shadow(row_of(gamble))
        rows = [
            [Fraction(x, bottom * scale_of(gamble)) for x in row]
            for row, bottom in zip(hull.terms.tolist(), hull.denominators, strict=True)
        ]
        return Formula(Extremum(combinations(sorted(rows), self._bounds)), *self._settled)
