"""Statements made with computed floats, whose verdicts must not hang on the last bits."""

from collections.abc import Sequence
from fractions import Fraction

from imprecise.arithmetic import Rational, precision_of
from imprecise.core.assessment import Assessment
from imprecise.core.generation import assessment_on
from imprecise.geometry.linear import Row, dot, masked
from imprecise.spaces import Event, Outcomes, Statement, flags_of, loosened, row_of, scale_of, terms_of, with_bounds

USUAL_SHARE = Fraction(1, 1000)  # of its precision, by which a float is typically off


def typed_only(statements: Sequence[Statement]) -> list[Statement]:
    """A fault among these is no matter of rounding."""
    return [statement for statement in statements if not precision_of(statement).is_computed]


def all_loosened(statements: Sequence[Statement], further: Fraction = Fraction(0)) -> list[Statement]:
    """Each statement moved outwards by its precision, and by a `further` relative error.

    Beside computed floats, a typed one counts as computed too: 1.0 may be what rounding made of 1 - 1e-20.
    """
    error = precision_of(*statements).error
    return [loosened(each, further + error if precision_of(each).from_floats else further) for each in statements]


def assess(space: Outcomes, statements: Sequence[Statement]) -> Assessment:
    """The statements as they stand or, if they clash by rounding alone, moved a little so that they do not."""
    stated, error = assessment_on(space, statements), precision_of(*statements).error
    if not error:
        return stated
    if (rescaled := _rescaled_masses(space, statements, error)) is not None:
        return assessment_on(space, rescaled)
    if not stated.partial_loss:
        return stated
    widest = assessment_on(space, all_loosened(statements))
    if widest.partial_loss or assessment_on(space, typed_only(statements)).partial_loss:
        return stated
    # The least intrusive change comes first; typed numbers move only if they must.
    for moves_typed, share in ((False, USUAL_SHARE), (True, USUAL_SHARE), (False, Fraction(1, 4))):
        moved = [
            loosened(each, share * error)
            if precision_of(each).is_computed or (moves_typed and precision_of(each).from_floats)
            else each
            for each in statements
        ]
        if not (trial := assessment_on(space, moved)).partial_loss:
            return _with_equations(statements, trial)
    return _with_equations(statements, widest)


def _rescaled_masses(space: Outcomes, statements: Sequence[Statement], error: Fraction) -> list[Statement] | None:
    """If they are a computed pmf, one equation for each outcome: the same with a total of one.

    The general search would end alike, but needs exact pivots on a polytope that is thinner than floats can see.
    """
    masses = [each.lower for each in statements if each.lower is not None and each.lower == each.upper]
    if len(masses) != space.size or len(statements) != space.size or min(masses) < 0 or abs(sum(masses) - 1) > error:
        return None
    outcomes = {terms_of(each)[0].subject for each in statements if _is_one_outcome(each)}
    if len(outcomes) < space.size or typed_only(statements):
        return None
    total = sum(masses)
    return [with_bounds(each, mass / total, mass / total) for each, mass in zip(statements, masses, strict=True)]


def _is_one_outcome(statement: Statement) -> bool:
    (factor, subject, given), *others = terms_of(statement)
    return not others and factor == 1 and given is None and isinstance(subject, Event) and len(subject) == 1


def _with_equations(stated: Sequence[Statement], loose: Assessment) -> Assessment:
    """Loosened statements in which each equation is an equation again, so that a precise model stays precise."""
    layers = loose.on_sample.layered.descent.layers
    statements = []
    for original, moved, sampled in zip(stated, loose.statements, loose.on_sample.statements, strict=True):
        if original.lower == original.upper:
            value = _prevision(sampled, layers)
            moved = with_bounds(original, value, value)
        statements.append(moved)
    return assessment_on(loose.space, statements)


def _prevision(statement: Statement, layers: Sequence[Row]) -> Rational:
    """The value of a statement's gamble under the first layer that gives its condition any probability."""
    gamble = statement.gamble
    inside = [1] * len(gamble) if statement.given is None else flags_of(statement.given)
    point = next(masked(layer, inside) for layer in layers if dot(layer, inside))
    return Rational(dot(point, row_of(gamble)), sum(point) * scale_of(gamble))
