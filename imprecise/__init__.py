"""Exact imprecise probability on finite spaces."""

import importlib
from typing import TYPE_CHECKING, Any

from imprecise import models
from imprecise.assessments.acceptable import AcceptableGambles
from imprecise.assessments.lower_prevision import LowerPrevision
from imprecise.assessments.lower_probability import LowerProbability
from imprecise.basics.certificates import Certificate, Loss
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.model import Model
from imprecise.basics.pmf import Pmf
from imprecise.basics.space import Space
from imprecise.basics.statement import P, Statement
from imprecise.basics.verdict import Interval, Verdict
from imprecise.credal.commutation import commutes
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.dilation import dilates
from imprecise.credal.jeffrey import JeffreyImage
from imprecise.credal.pooling import geometric_pool, linear_pool, pool
from imprecise.credal.products import independent_natural_extension, marginal_extension, strong_product
from imprecise.credal.radical import RadicalPmf
from imprecise.credal.rules import Bayes, BayesFactors, Imaging, Jeffrey, Likelihood
from imprecise.credal.updating import update
from imprecise.decision import DecisionTable, choose
from imprecise.errors import ConflictError, ImpreciseError, InputError, SureLossError, TooLargeError
from imprecise.evidence.combination import combination_table, combine, conflict
from imprecise.evidence.comparison import compare_conditioning, conditioning_is_coherent
from imprecise.evidence.conditional import ConditionalBelief, ConditionalProbability, FullConditionalProbability
from imprecise.evidence.mass import MassFunction
from imprecise.geometry.effort import limits
from imprecise.rational import Rational, exact

if TYPE_CHECKING:
    from imprecise import montecarlo, plotting, textbook
    from imprecise.plotting import plot
    from imprecise.storage import load, save

__all__ = [
    "AcceptableGambles",
    "Bayes",
    "BayesFactors",
    "Certificate",
    "ConditionalBelief",
    "ConditionalProbability",
    "ConflictError",
    "CredalSet",
    "DecisionTable",
    "Event",
    "FullConditionalProbability",
    "Gamble",
    "Imaging",
    "ImpreciseError",
    "InputError",
    "Interval",
    "Jeffrey",
    "JeffreyImage",
    "Likelihood",
    "Loss",
    "LowerPrevision",
    "LowerProbability",
    "MassFunction",
    "Model",
    "P",
    "Pmf",
    "RadicalPmf",
    "Rational",
    "Space",
    "Statement",
    "SureLossError",
    "TooLargeError",
    "Verdict",
    "choose",
    "combination_table",
    "combine",
    "commutes",
    "compare_conditioning",
    "conditioning_is_coherent",
    "conflict",
    "dilates",
    "exact",
    "geometric_pool",
    "independent_natural_extension",
    "limits",
    "linear_pool",
    "load",
    "marginal_extension",
    "models",
    "montecarlo",
    "plot",
    "plotting",
    "pool",
    "save",
    "strong_product",
    "textbook",
    "update",
]


_HOMES = {"plot": "plotting", "load": "storage", "save": "storage"}


def __getattr__(name: str) -> Any:
    """Serve what is slow to import, such as all that needs matplotlib or scipy."""
    if name in _HOMES:
        return getattr(importlib.import_module(f"imprecise.{_HOMES[name]}"), name)
    if name in ("montecarlo", "plotting", "textbook"):
        return importlib.import_module(f"imprecise.{name}")
    raise AttributeError(f"module 'imprecise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
