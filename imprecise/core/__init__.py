"""Models and their queries; spaces and pmfs; verdicts and certificates."""

from imprecise.core.assessment import Assessment
from imprecise.core.certificate import Certificate, attained, conjugate, pmf_table, reason_of, vacuous_note
from imprecise.core.checking import Bets, Vector, attains, expectation, indicator, plain
from imprecise.core.finite import Pmf, PolytopeModel, Space, pmf_from_point, read_space
from imprecise.core.interface import (
    assessment_of,
    is_conditional,
    is_possible,
    member_behind,
    members_given,
    members_of,
    own_statements,
    polytope_of,
    read_consistent,
    read_polytope_model,
    read_unconditional,
)
from imprecise.core.loss import Loss, loss_error, name_of_loss
from imprecise.core.model import (
    RULES,
    Condition,
    ConditioningRule,
    Model,
    NotConvex,
    condition_for,
    read_model,
    rounding_of,
)
from imprecise.core.rounding import all_loosened, assess, typed_only
from imprecise.core.value import Value
from imprecise.core.verdict import Interval, Verdict

__all__ = [
    "RULES",
    "Assessment",
    "Bets",
    "Certificate",
    "Condition",
    "ConditioningRule",
    "Interval",
    "Loss",
    "Model",
    "NotConvex",
    "Pmf",
    "PolytopeModel",
    "Space",
    "Value",
    "Vector",
    "Verdict",
    "all_loosened",
    "assess",
    "assessment_of",
    "attained",
    "attains",
    "condition_for",
    "conjugate",
    "expectation",
    "indicator",
    "is_conditional",
    "is_possible",
    "loss_error",
    "member_behind",
    "members_given",
    "members_of",
    "name_of_loss",
    "own_statements",
    "plain",
    "pmf_from_point",
    "pmf_table",
    "polytope_of",
    "read_consistent",
    "read_model",
    "read_polytope_model",
    "read_space",
    "read_unconditional",
    "reason_of",
    "rounding_of",
    "typed_only",
    "vacuous_note",
]
