"""Linear programs and polytopes whose numbers are polynomials in some symbols."""

from imprecise.geometry.parametric.conditions import (
    ALWAYS,
    ANY_SIGN,
    NEGATIVE,
    NEVER,
    POSITIVE,
    ZERO,
    All,
    Point,
    Region,
    Sign,
    Some,
    all_of,
    any_of,
    sign_bit,
    sign_of,
    sign_region,
)
from imprecise.geometry.parametric.polynomials import Polynomial, Quotient, combinations
from imprecise.geometry.parametric.projection import Projection, project
from imprecise.geometry.parametric.traces import ParametricRows, Trace

__all__ = [
    "ALWAYS",
    "ANY_SIGN",
    "NEGATIVE",
    "NEVER",
    "POSITIVE",
    "ZERO",
    "All",
    "ParametricRows",
    "Point",
    "Polynomial",
    "Projection",
    "Quotient",
    "Region",
    "Sign",
    "Some",
    "Trace",
    "all_of",
    "any_of",
    "combinations",
    "project",
    "sign_bit",
    "sign_of",
    "sign_region",
]
