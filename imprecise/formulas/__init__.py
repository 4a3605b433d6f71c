"""Models with symbols, the formulas of their bounds, and claims that are proved for every value."""

from imprecise.formulas.claim import Claim
from imprecise.formulas.family import ParametricFamily
from imprecise.formulas.formula import Band, Formula
from imprecise.formulas.interface import Curve, Parts, areas_of, curves_of, formula_from, parts_of_formula, reach_of
from imprecise.formulas.model import ParametricModel, assumptions_of
from imprecise.formulas.reading import check_rational, implies
from imprecise.formulas.writing import in_lowest_terms

__all__ = [
    "Band",
    "Claim",
    "Curve",
    "Formula",
    "ParametricFamily",
    "ParametricModel",
    "Parts",
    "areas_of",
    "assumptions_of",
    "check_rational",
    "curves_of",
    "formula_from",
    "implies",
    "in_lowest_terms",
    "parts_of_formula",
    "reach_of",
]
