"""Estimates of lower expectations over continuous families: the one part of the package that is not exact."""

from imprecise.montecarlo.estimate import Estimate
from imprecise.montecarlo.estimators import lower_expectation, upper_expectation
from imprecise.montecarlo.family import Family
from imprecise.montecarlo.studies import BiasStudy, bias_study, sample_means

__all__ = ["BiasStudy", "Estimate", "Family", "bias_study", "lower_expectation", "sample_means", "upper_expectation"]


def __dir__() -> list[str]:
    return __all__
