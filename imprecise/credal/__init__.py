"""Credal sets, the ways to describe one, and joint models."""

from imprecise.credal.conditional import Conditioned
from imprecise.credal.credal_set import CredalSet, as_pmf, description_of, sources_of
from imprecise.credal.derivations import Averaged, Derivation, Intersected, Members, Pool, Transformed, Widened
from imprecise.credal.descriptions import Description, Points, Stated, Statements, statements_of
from imprecise.credal.distance import distance
from imprecise.credal.exchangeable import Exchangeable, ExchangeableCounts
from imprecise.credal.intersection import intersected, restricted
from imprecise.credal.joint import IndependentNaturalExtension, MarginalExtension, StrongProduct
from imprecise.credal.marginals import ConditionalMarginal, Marginal
from imprecise.credal.named import Named, NamedClosedForm, NamedStatements, Parameter, Recipe
from imprecise.credal.opinions import LabelledName, Opinions, read_opinions
from imprecise.credal.products import independent_natural_extension, marginal_extension, strong_product
from imprecise.credal.summary import bounds_table, statements_table

__all__ = [
    "Averaged",
    "ConditionalMarginal",
    "Conditioned",
    "CredalSet",
    "Derivation",
    "Description",
    "Exchangeable",
    "ExchangeableCounts",
    "IndependentNaturalExtension",
    "Intersected",
    "LabelledName",
    "Marginal",
    "MarginalExtension",
    "Members",
    "Named",
    "NamedClosedForm",
    "NamedStatements",
    "Opinions",
    "Parameter",
    "Points",
    "Pool",
    "Recipe",
    "Stated",
    "Statements",
    "StrongProduct",
    "Transformed",
    "Widened",
    "as_pmf",
    "bounds_table",
    "description_of",
    "distance",
    "independent_natural_extension",
    "intersected",
    "marginal_extension",
    "read_opinions",
    "restricted",
    "sources_of",
    "statements_of",
    "statements_table",
    "strong_product",
]
