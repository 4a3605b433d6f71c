"""Statements whose computed floats clash by rounding alone, and the least moves that end the clash.

A float with a short reading, such as 0.1, is *typed* and exact. Any other is *computed*, and known to a relative error.

A computed bound may move by a *margin* m. Among the pmfs p, a linear program finds one that
needs the least total share of those margins:

    minimise sum(u)  subject to  p(g_i) + m_i u_i >= 0  and  0 <= u_i <= p(B_i),

where g_i is the bet of bound i, and B_i its condition. Each bound that p breaks moves to its value under p. The
statements whose conditions p leaves null form the next layer, and are treated in the same way.

These two floats total 1, and their decimals 1 + 6e-17. The larger has more room, so it alone moves.

>>> L = LowerPrevision(Space(["a", "b", "c"]), [P("a") >= 0.7767230365237853, P("b") >= 0.22327696347621476])
>>> f"{L.lower('a'):.17f}", f"{L.lower('b'):.17f}", L.upper("c")
('0.77672303652378524', '0.22327696347621476', 0)
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from imprecise.arithmetic import DOUBLE, Rational, precision_of
from imprecise.core.assessment import Assessment
from imprecise.core.generation import assessment_on
from imprecise.core.model import margin
from imprecise.geometry.linear import Row, dot, matrix
from imprecise.geometry.programs import Program
from imprecise.spaces import Event, Gamble, Outcomes, row_of, scale_of
from imprecise.spaces.statements import Statement, bets_of, event_bounded_by, payoff_of, price_of, with_bounds

Expectations = Callable[[Gamble], tuple[Row, int]]  # of a gamble under each of some pmfs, over one denominator

Amount = TypeVar("Amount", int, Fraction)

SHARE_COST = 2**30  # each bet's position is added to it, so that equal margins leave no choice to the solver
NEARLY = 1 - Fraction(1, 2**20)


def typed_only(statements: Sequence[Statement]) -> list[Statement]:
    """The statements without computed floats. A fault among these is no matter of rounding."""
    return [statement for statement in statements if not precision_of(statement).is_computed]


def _loosened(statement: Statement, error: Fraction, further: Fraction = Fraction(0)) -> Statement:
    """A statement with room for a relative `error` in its own numbers, and a `further` one in the masses of a pmf."""
    if not (error or further):
        return statement
    gamble, lower, upper = statement.gamble, statement.lower, statement.upper
    lower = None if lower is None else lower - margin(gamble, lower, further, error)
    upper = None if upper is None else upper + margin(gamble, upper, further, error)
    return with_bounds(statement, lower, upper)


def all_loosened(statements: Sequence[Statement], further: Fraction = Fraction(0)) -> list[Statement]:
    """Each statement moved outwards by its precision, and for a `further` relative error in the masses of a pmf.

    Beside computed floats, a typed probability counts as computed too: 1.0 may be what rounding made of 1 - 1e-20.
    """
    coarsest = precision_of(*statements).error

    def error(statement: Statement) -> Fraction:
        own = precision_of(statement)
        if own.is_computed or not own.from_floats or event_bounded_by(statement) is None:
            return own.error
        return coarsest if 1 in (statement.lower, statement.upper) else min(coarsest, DOUBLE.error)

    return [_loosened(each, error(each), further) for each in statements]


def assess(space: Outcomes, statements: Sequence[Statement]) -> Assessment:
    """The statements as they stand or, if they clash by rounding alone, moved as little as ends the clash."""
    stated = assessment_on(space, statements)
    if not precision_of(*statements).is_computed:
        return stated
    if (masses := _fitted_masses(space, statements)) is not None:
        return assessment_on(space, masses)
    if not stated.partial_loss or assessment_on(space, typed_only(statements)).partial_loss:
        return stated
    # Typed floats move only if the computed ones cannot end the clash by themselves.
    computed_loosened = [_loosened(each, precision_of(each).error) for each in statements]
    for loose in (computed_loosened, all_loosened(statements)):
        if not (room := assessment_on(space, loose)).partial_loss:
            return assessment_on(space, _least_moved(statements, room))
    return stated


def shared_out(gap: Amount, margins: Sequence[Amount]) -> list[Amount] | None:
    """Moves within some margins that add up to a gap, the largest margin first; None if the margins fall short."""
    moves = [gap - gap] * len(margins)
    for place in sorted(range(len(margins)), key=margins.__getitem__, reverse=True):
        moves[place] = min(gap, margins[place])
        gap -= moves[place]
    return None if gap else moves


def _fitted_masses(space: Outcomes, statements: Sequence[Statement]) -> list[Statement] | None:
    """For a computed pmf, written as one equation for each outcome: the nearest such equations that total one.

    The linear program has the same answer, but needs exact pivots on a polytope that is thinner than floats can see.
    """
    masses = [each.lower for each in statements if each.lower is not None and each.lower == each.upper]
    if not len(masses) == len(statements) == space.size or min(masses) < 0:
        return None
    events = {event_bounded_by(each) for each in statements if each.given is None}
    if len(events) < space.size or any(event is None or len(event) != 1 for event in events):
        return None
    excess = Fraction(sum(masses) - 1)
    margins = [mass * precision_of(each).error for mass, each in zip(masses, statements, strict=True)]
    moves = shared_out(abs(excess), margins)
    if moves is None:
        return None
    fitted = (mass - move if excess > 0 else mass + move for mass, move in zip(masses, moves, strict=True))
    return list(map(moved_to, statements, fitted))


def _least_moved(statements: Sequence[Statement], room: Assessment) -> list[Statement]:
    """The consistent statements that are nearest to these, and no looser than those of `room`.

    A space that is not listed is solved on a sample of its outcomes (see `generation`); any other is its own sample.
    """
    while True:
        moved, unreached = list(statements), list(range(len(statements)))
        loose = room.on_sample.statements
        while unreached:
            exact = [with_bounds(loose[k], statements[k].lower, statements[k].upper) for k in unreached]
            values = nearest_previsions(room.on_sample.space, exact, [loose[k] for k in unreached], _payoffs)
            for k, value in zip(unreached, values, strict=True):
                moved[k] = moved_to(statements[k], value)
            unreached = [k for k, value in zip(unreached, values, strict=True) if value is None]
        if not room.unlisted:
            return moved
        # The moves are the least on a sample of the outcomes. If shorter ones do, another sample shows them.
        # That ends, since each round gives the least moves on another sample, and there are finitely many.
        room = assessment_on(room.space, list(map(_nearly, statements, moved)))
        if room.partial_loss:
            return moved


def _payoffs(gamble: Gamble) -> tuple[Row, int]:
    return row_of(gamble), scale_of(gamble)


def _nearly(stated: Statement, moved: Statement) -> Statement:
    """A statement loosened by a little less than it was moved."""
    lower, upper = stated.lower, stated.upper
    if lower is not None and moved.lower is not None:
        lower -= NEARLY * max(lower - moved.lower, Rational(0))
    if upper is not None and moved.upper is not None:
        upper += NEARLY * max(moved.upper - upper, Rational(0))
    return with_bounds(stated, lower, upper)


def moved_to(statement: Statement, value: Rational | None) -> Statement:
    """A statement moved just far enough to allow a prevision, if there is one. An equation stays an equation."""
    lower, upper = statement.lower, statement.upper
    if value is None:
        return statement
    if lower == upper:
        return with_bounds(statement, value, value)
    return with_bounds(
        statement, None if lower is None else min(lower, value), None if upper is None else max(upper, value)
    )


def nearest_previsions(
    space: Outcomes, statements: Sequence[Statement], loose: Sequence[Statement], expectations: Expectations
) -> list[Rational | None]:
    """The statements' previsions under the mixture that breaks them least; None where it leaves a condition null.

    It satisfies the `loose` statements, and mixes the pmfs that `expectations` speaks of: outcomes, or urns.
    """
    conditions = [(Event(space, space) if each.given is None else each.given).indicator for each in statements]
    chances = list(map(expectations, conditions))
    # The margin of a bet is its price less that of the loosened bet.
    bets = [
        _Bet(*expectations(payoff_of(bet)), *chance, price_of(bet)[1] - price_of(loose_bet)[1])
        for statement, loose_statement, chance in zip(statements, loose, chances, strict=True)
        for bet, loose_bet in zip(bets_of(statement), bets_of(loose_statement), strict=True)
    ]
    is_reached = [int(any(column)) for column in zip(*(row for row, _ in chances), strict=True)]
    mixture = _least_broken(bets, is_reached, precision_of(*statements).error or DOUBLE.error)

    def expectation(gamble: Gamble) -> Rational:
        row, scale = expectations(gamble)
        return Rational(dot(mixture, row), scale)

    return [
        expectation(condition * statement.gamble) / mass if (mass := expectation(condition)) else None
        for statement, condition in zip(statements, conditions, strict=True)
    ]


class _Bet(NamedTuple):
    """A bet's expected `payoffs` and the `chances` of its condition under each pmf, and the `margin` of its price."""

    payoffs: Row
    scale: int
    chances: Row
    chance_scale: int
    margin: Fraction

    def loosened(self) -> Row:
        """The expected payoffs at the price that uses the whole margin, up to scale."""
        gain, unit = (self.margin * self.scale / self.chance_scale).as_integer_ratio()
        return [payoff * unit + chance * gain for payoff, chance in zip(self.payoffs, self.chances, strict=True)]


def _least_broken(bets: Sequence[_Bet], weight: Row, error: Fraction) -> Row:
    """The mixture p that solves the linear program of this module, up to scale. It lies where `weight` is 1.

    Floats cannot see margins as small as the `error`. So the program is written around a point c of the loosened bets,
    and magnified: p = t c + e - f. The columns are t, the steps e and f from that point, and the shares u.
    """
    size, zoom = len(weight), int(1 / error)
    start = Program(matrix([bet.loosened() for bet in bets], size)).minimise([0] * size, weight)
    assert start is not None
    centre = [mass * zoom // dot(weight, start.point) for mass in start.point]

    def row(on_pmfs: Row, place: int | None = None, on_share: int = 0) -> list[int]:
        shares = [on_share * (other == place) for other in range(len(bets))]
        return [dot(on_pmfs, centre), *on_pmfs, *(-x for x in on_pmfs), *shares]

    # The masses are non-negative, and the step keeps their total. Then come the two constraints of each bet.
    rows = [row([int(j == k) for j in range(size)]) for k in range(size)]
    rows += [[0, *row([sign * flag for flag in weight])[1:]] for sign in (1, -1)]
    for place, bet in enumerate(bets):
        gain, unit = (bet.margin * bet.scale * zoom).as_integer_ratio()
        rows += [
            row([payoff * unit for payoff in bet.payoffs], place, gain),
            row(bet.chances, place, -bet.chance_scale * zoom),
        ]
    cost = [0] * (1 + 2 * size) + [SHARE_COST + place for place in range(len(bets))]
    optimum = Program(matrix(rows, len(cost))).minimise(cost, [1] + [0] * (len(cost) - 1))
    assert optimum is not None
    scale, *steps = optimum.point
    return [scale * mass + steps[k] - steps[size + k] for k, mass in enumerate(centre)]
