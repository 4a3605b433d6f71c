"""The pmfs that two models have in common."""

from collections.abc import Sequence
from fractions import Fraction

from imprecise.arithmetic import EXACT, precision_of
from imprecise.core import PolytopeModel, assessment_of, polytope_of, twin_of
from imprecise.credal.credal_set import CredalSet, description_of
from imprecise.credal.derivations import Intersected
from imprecise.credal.descriptions import Description, Stated, Statements, statements_of
from imprecise.geometry.polytopes import intersection
from imprecise.spaces.statements import with_precision


def restricted(model: PolytopeModel, statements: Statements) -> CredalSet:
    """The pmfs of a model that satisfy further statements."""
    common = description_of(model).restricted(statements)
    return CredalSet(common) if common else intersected(model, CredalSet.from_statements(model.space, statements))


def intersected(one: PolytopeModel, another: PolytopeModel) -> CredalSet:
    """The pmfs that two models on the same space have in common."""
    for model, other in ((one, another), (another, one)) if one.space.names else ():
        stated = _as_written(other)
        if stated is not None and (common := description_of(model).restricted(stated)):
            return CredalSet(common)
    first, second = CredalSet.of(one), CredalSet.of(another)
    polytope = intersection(polytope_of(first), polytope_of(second))
    may_miss_by_rounding = precision_of(first, second).is_computed and polytope.is_empty
    own, theirs = description_of(first).stated, description_of(second).stated
    description: Description
    if own is not None and theirs is not None:
        description = Stated(first.space, own + theirs)
        if may_miss_by_rounding or not (own and theirs):
            return CredalSet(description)
    elif may_miss_by_rounding and (touching := _touching(first, second)) is not None:
        return touching
    else:
        description = Intersected([*_operands(first), *_operands(second)])
    description.polytope = polytope
    return CredalSet(description)


def _operands(model: CredalSet) -> Sequence[PolytopeModel]:
    return description_of(model).operands() or [model]


def _as_written(model: PolytopeModel) -> Statements | None:
    """The statements of a model that was given by a list of them."""
    if isinstance(model, CredalSet):
        return model._description.stated
    assessment = assessment_of(model)
    return None if assessment is None else statements_of(model)


def _touching(first: CredalSet, second: CredalSet) -> CredalSet | None:
    """What two sets have in common if they miss each other by rounding alone, once they are moved to touch."""
    # Bounds move more readily than points, and exact numbers never do.
    fixed, moved = sorted(
        [first, second],
        key=lambda side: (
            side._precision.is_computed,
            description_of(side).is_given_by_bounds,
            side._polytope.vertex_bound,
        ),
    )
    precision = precision_of(first, second)
    room = twin_of(moved).polytope(fixed._precision.error)
    if not intersection(polytope_of(fixed), room).is_empty:
        if fixed.dimension == 0 and fixed._precision.is_computed:
            return fixed
        own_precision = EXACT
    elif fixed._precision.is_computed and not intersection(twin_of(fixed).polytope(Fraction(0)), room).is_empty:
        own_precision = precision
    else:
        return None
    own = [with_precision(each, own_precision) for each in fixed.statements]
    return CredalSet(Stated(first.space, [*own, *(with_precision(each, precision) for each in moved.statements)]))
