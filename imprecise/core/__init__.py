"""Models and their queries; spaces and pmfs; verdicts and certificates."""

from imprecise.core.assessment import Assessment
from imprecise.core.certificate import SIDES, Certificate, Side, attained, conjugate, reason_of, vacuous_note
from imprecise.core.checking import Bets, Vector, attains, expectation, indicator, plain
from imprecise.core.enclosure import Enclosure
from imprecise.core.envelope_certificate import EnvelopeCertificate
from imprecise.core.finite import JointSpace, Pmf, PolytopeModel, Space, pmf_from_point, read_space
from imprecise.core.generation import assessment_on
from imprecise.core.interface import (
    assessment_of,
    image_of,
    is_conditional,
    is_given_by_bounds,
    is_possible,
    is_unlisted,
    loosened_model,
    member_behind,
    members_given,
    members_of,
    own_statements,
    polytope_of,
    read_consistent,
    read_polytope_model,
    read_unconditional,
    require_consistent,
)
from imprecise.core.loss import Loss, loss_error, name_of_loss
from imprecise.core.measures import Bits, Seed, in_bits, read_count, read_seed
from imprecise.core.model import (
    RULES,
    UNCONDITIONAL,
    Condition,
    ConditioningRule,
    Model,
    NotConvex,
    condition_for,
    read_model,
    rounding_of,
)
from imprecise.core.pricing import total_of
from imprecise.core.rounding import all_loosened, assess, moved_to, nearest_previsions, shared_out, typed_only
from imprecise.core.tables import describe_pmf, pmf_table, stakes_table
from imprecise.core.unlisted import Unlisted
from imprecise.core.value import Value
from imprecise.core.variables import propositions, variables
from imprecise.core.verdict import Interval, Verdict

__all__ = [
    "RULES",
    "SIDES",
    "UNCONDITIONAL",
    "Assessment",
    "Bets",
    "Bits",
    "Certificate",
    "Condition",
    "ConditioningRule",
    "Enclosure",
    "EnvelopeCertificate",
    "Interval",
    "JointSpace",
    "Loss",
    "Model",
    "NotConvex",
    "Pmf",
    "PolytopeModel",
    "Seed",
    "Side",
    "Space",
    "Unlisted",
    "Value",
    "Vector",
    "Verdict",
    "all_loosened",
    "assess",
    "assessment_of",
    "assessment_on",
    "attained",
    "attains",
    "condition_for",
    "conjugate",
    "describe_pmf",
    "expectation",
    "image_of",
    "in_bits",
    "indicator",
    "is_conditional",
    "is_given_by_bounds",
    "is_possible",
    "is_unlisted",
    "loosened_model",
    "loss_error",
    "member_behind",
    "members_given",
    "members_of",
    "moved_to",
    "name_of_loss",
    "nearest_previsions",
    "own_statements",
    "plain",
    "pmf_from_point",
    "pmf_table",
    "polytope_of",
    "propositions",
    "read_consistent",
    "read_count",
    "read_model",
    "read_polytope_model",
    "read_seed",
    "read_space",
    "read_unconditional",
    "reason_of",
    "require_consistent",
    "rounding_of",
    "shared_out",
    "stakes_table",
    "total_of",
    "typed_only",
    "vacuous_note",
    "variables",
]
