"""What other packages see of a model with a polytope. These are functions, so that they stay out of tab completion."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from imprecise.arithmetic import precision_of
from imprecise.core.assessment import Assessment
from imprecise.core.model import Condition, ConditioningRule
from imprecise.core.pmf import Pmf, pmf_from_point
from imprecise.core.polytope_model import PolytopeModel, read_polytope_model
from imprecise.core.solver import Solver
from imprecise.core.twin import Twin
from imprecise.errors import InputError
from imprecise.geometry.linear import matrix
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import Event, flags_of, row_of, scale_of
from imprecise.spaces.logic import Coordinates
from imprecise.spaces.statements import Statement


def read_consistent(model: object, what: str = "The model") -> PolytopeModel:
    """A model that incurs no loss. Any other raises `SureLossError`, and never just drops out."""
    read = read_polytope_model(model, what)
    read._members(what)
    return read


def read_unconditional(model: object, target: str) -> PolytopeModel:
    """A model that says nothing beyond its polytope, for a `target` that can hold no more."""
    read = read_polytope_model(model)
    if read._is_conditional:
        raise InputError(
            f"{target} would forget what this model says inside events of probability zero. "
            "To keep only its unconditional pmfs, pass CredalSet.of(model)."
        )
    return read


def polytope_of(model: PolytopeModel) -> Polytope:
    """The model's unconditional pmfs; none if it incurs sure loss."""
    return model._polytope


def members_of(model: PolytopeModel, subject: str = "The model") -> Polytope:
    """The pmfs of a consistent model. Any other raises `SureLossError`, which calls it `subject`."""
    return model._members(subject)


def members_given(model: PolytopeModel, condition: Condition) -> Polytope:
    """The conditional pmfs, on the same space."""
    return model._given(condition)


def assessment_of(model: PolytopeModel) -> Assessment | None:
    """The bets that the model was given by, if it was."""
    return model._assessment


def own_statements(model: PolytopeModel) -> Sequence[Statement] | None:
    """Statements that say all that the model says, where it has a short list of them."""
    return model._statements()


def is_conditional(model: PolytopeModel) -> bool:
    """Whether it may say more than its unconditional pmfs do, inside events of probability zero."""
    return model._is_conditional


def loosened_model(model: PolytopeModel, further: Fraction) -> PolytopeModel:
    """The model with each bound moved outwards by its precision and a `further` error; itself if it has none."""
    return model._loosened(further) if further or precision_of(model).is_computed else model


def given_parts(model: PolytopeModel) -> Iterable[PolytopeModel]:
    """The models that were given as such, and that a model is made of."""
    return model._given_parts()


def twin_of(model: PolytopeModel) -> Twin:
    """A model's widened twin."""
    return model._twin


def solver_of(model: PolytopeModel) -> Solver:
    """What answers a model's queries."""
    return model._solver


def is_possible(model: PolytopeModel, event: Event, rule: ConditioningRule) -> bool:
    """Whether the event has a positive lower probability; under the regular rule, a positive upper one."""
    return model._solver.is_possible(event, rule)


def member_behind(model: PolytopeModel, conditional: Pmf, given: Event) -> Pmf:
    """One of the model's pmfs that has this conditional, which some has."""
    inside, size, total = flags_of(given), len(model.space), scale_of(conditional)
    # Inside the event, no outcome's conditional probability may exceed the one wanted.
    rows = [
        [mass * flag - total * (i == j) for i, flag in enumerate(inside)]
        for j, mass in enumerate(row_of(conditional))
        if inside[j]
    ]
    optimum = model._polytope.restricted_minimum(matrix(rows, size), [0] * size, inside)
    assert optimum is not None
    return pmf_from_point(model.space, optimum.point, precision_of(model))


def image_of(model: PolytopeModel, coordinates: Coordinates, condition: Condition) -> Polytope:
    """The joint distributions of some functions of the outcome, under the model's conditional pmfs."""
    return model._solver.image(coordinates, condition)


def require_consistent(model: PolytopeModel) -> None:
    """Raise `SureLossError` if it incurs a loss. Unlike `members_of`, this lists no outcomes."""
    model._require_consistent()


def is_unlisted(model: PolytopeModel) -> bool:
    """Whether a model answers from expressions in variables, and not from its polytope."""
    return not model._solver.is_listed
