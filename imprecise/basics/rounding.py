"""Statements made with computed floats, whose verdicts must not hang on the last bits."""

from collections.abc import Sequence
from fractions import Fraction

from imprecise import floats
from imprecise.basics.assessment import Assessment
from imprecise.basics.reading import read_each
from imprecise.basics.space import Space
from imprecise.basics.statement import Statement
from imprecise.basics.tables import read_list
from imprecise.errors import InputError
from imprecise.geometry.rows import Row, dot, masked
from imprecise.precision import EXACT, SINGLE, Precision
from imprecise.rational import Rational, exact

USUAL_SHARE = Fraction(1, 1000)  # of its precision, by which a float is typically off


def read_statements(space: Space, statements: object) -> tuple[Statement, ...]:
    """Read statements on a space. Their floats are judged together, as those of a vector are."""

    def read(statement: object) -> Statement:
        if not isinstance(statement, Statement):
            raise InputError(f"{statement!r:.80} is not a statement; write one like P(A) >= 1/3.")
        return statement._on(space)

    listed = [statements] if isinstance(statements, Statement) else read_list(statements, "statements")
    read_all = read_each("Statement", read, listed)
    bounds = [bound for statement in read_all for bound in statement._floats]
    precision = precision_of(read_all)
    if bounds and precision < SINGLE and floats.are_printed_singles([float(exact(bound)) for bound in bounds]):
        return tuple(statement._known_to(SINGLE) if statement._floats else statement for statement in read_all)
    if not precision.is_computed:
        return tuple(read_all)
    has_computed_gamble = any(statement.gamble._precision.is_computed for statement in read_all)
    for residue in [] if has_computed_gamble else floats.residue_among(bounds):
        raise floats.residue_error(residue)
    return tuple(map(_without_negative_residue, read_all))


def _without_negative_residue(statement: Statement) -> Statement:
    """A probability computed as one minus the rest can come out just below zero."""
    if not any(bound < 0 and floats.is_residue(bound) for bound in statement._floats) or min(statement.gamble) < 0:
        return statement
    lower, upper = (None if bound is None else max(bound, Rational(0)) for bound in (statement.lower, statement.upper))
    return statement._bounded(lower, upper)


def precision_of(statements: Sequence[Statement]) -> Precision:
    return max({statement._precision for statement in statements}, default=EXACT)


def typed_only(statements: Sequence[Statement]) -> list[Statement]:
    """A fault among these is no matter of rounding."""
    return [statement for statement in statements if not statement._precision.is_computed]


def loosened(statements: Sequence[Statement], further: Fraction = Fraction(0)) -> list[Statement]:
    """Each statement moved outwards by its precision, and by a `further` relative error.

    Beside computed floats, a typed one counts as computed too: 1.0 may be what rounding made of 1 - 1e-20.
    """
    error = precision_of(statements).error
    return [each._loosened(further + error if each._precision.from_floats else further) for each in statements]


def assess(space: Space, statements: Sequence[Statement]) -> Assessment:
    """The statements as they stand or, if they clash by rounding alone, moved a little so that they do not."""
    stated, error = Assessment(space, statements), precision_of(statements).error
    if not error or not stated.partial_loss:
        return stated
    widest = Assessment(space, loosened(statements))
    if widest.partial_loss or Assessment(space, typed_only(statements)).partial_loss:
        return stated
    # The least intrusive change comes first; typed numbers move only if they must.
    for moves_typed, share in ((False, USUAL_SHARE), (True, USUAL_SHARE), (False, Fraction(1, 4))):
        moved = [
            each._loosened(share * error)
            if each._precision.is_computed or (moves_typed and each._precision.from_floats)
            else each
            for each in statements
        ]
        if not (trial := Assessment(space, moved)).partial_loss:
            return _with_equations(statements, trial)
    return _with_equations(statements, widest)


def _with_equations(stated: Sequence[Statement], loose: Assessment) -> Assessment:
    """Loosened statements in which each equation is an equation again, so that a precise model stays precise."""
    layers = loose.layered.descent.layers
    statements = []
    for original, moved in zip(stated, loose.statements, strict=True):
        if original.lower == original.upper:
            value = _prevision(original, layers)
            moved = original._bounded(value, value)
        statements.append(moved)
    return Assessment(loose.space, statements)


def _prevision(statement: Statement, layers: Sequence[Row]) -> Rational:
    """The value of a statement's gamble under the first layer that gives its condition any probability."""
    gamble = statement.gamble
    inside = [1] * len(gamble) if statement.given is None else statement.given._flags
    point = next(masked(layer, inside) for layer in layers if dot(layer, inside))
    return Rational(dot(point, gamble._row), sum(point) * gamble._scale)
