"""Models and their queries; spaces and pmfs; verdicts and certificates."""

from imprecise.core.assessment import Assessment
from imprecise.core.certificate import SIDES, Certificate, Side, attained, conjugate, reason_of, vacuous_note
from imprecise.core.checking import Bets, Vector, attains, expectation, indicator, plain
from imprecise.core.enclosure import Enclosure
from imprecise.core.envelope_certificate import EnvelopeCertificate
from imprecise.core.facets import irredundant_statements, readable_statement
from imprecise.core.generation import GeneratedAssessment, assessment_on
from imprecise.core.inclusion import member_outside
from imprecise.core.interface import (
    assessment_of,
    given_parts,
    image_of,
    is_conditional,
    is_possible,
    is_unlisted,
    loosened_model,
    member_behind,
    members_given,
    members_of,
    own_statements,
    polytope_of,
    read_consistent,
    read_unconditional,
    require_consistent,
    solver_of,
    twin_of,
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
from imprecise.core.pmf import Pmf, pmf_from_point
from imprecise.core.polytope_model import PolytopeModel, read_polytope_model
from imprecise.core.pricing import total_of
from imprecise.core.rounding import all_loosened, assess, moved_to, nearest_previsions, shared_out, typed_only
from imprecise.core.solver import Solver, UnlistedSolver, image_under
from imprecise.core.space import JointSpace, Space, read_space
from imprecise.core.tables import describe_pmf, pmf_table, stakes_table
from imprecise.core.twin import small_beside
from imprecise.core.value import Value
from imprecise.core.variables import propositions, variables
from imprecise.core.verdict import Interval, Verdict
from imprecise.core.vertices import Vertices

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
    "GeneratedAssessment",
    "Interval",
    "JointSpace",
    "Loss",
    "Model",
    "NotConvex",
    "Pmf",
    "PolytopeModel",
    "Seed",
    "Side",
    "Solver",
    "Space",
    "UnlistedSolver",
    "Value",
    "Vector",
    "Verdict",
    "Vertices",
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
    "given_parts",
    "image_of",
    "image_under",
    "in_bits",
    "indicator",
    "irredundant_statements",
    "is_conditional",
    "is_possible",
    "is_unlisted",
    "loosened_model",
    "loss_error",
    "member_behind",
    "member_outside",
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
    "readable_statement",
    "reason_of",
    "require_consistent",
    "rounding_of",
    "shared_out",
    "small_beside",
    "solver_of",
    "stakes_table",
    "total_of",
    "twin_of",
    "typed_only",
    "vacuous_note",
    "variables",
]
