"""Statements such as `P(A) >= 1/3`, and the bets that they stand for."""

from imprecise.spaces.statements.expression import P
from imprecise.spaces.statements.statement import (
    Statement,
    accepted,
    bets_of,
    event_bound,
    event_bounded_by,
    expressions_in,
    on_space,
    parts_of,
    payoff_of,
    price_of,
    read_statements,
    restated,
    substituted,
    terms_of,
    with_bounds,
    with_precision,
)
from imprecise.spaces.statements.terms import ONE, ZERO, Term, describe, prevision

__all__ = [
    "ONE",
    "ZERO",
    "P",
    "Statement",
    "Term",
    "accepted",
    "bets_of",
    "describe",
    "event_bound",
    "event_bounded_by",
    "expressions_in",
    "on_space",
    "parts_of",
    "payoff_of",
    "prevision",
    "price_of",
    "read_statements",
    "restated",
    "substituted",
    "terms_of",
    "with_bounds",
    "with_precision",
]
