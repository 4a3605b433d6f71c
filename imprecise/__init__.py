"""Exact imprecise probability on finite spaces."""

import importlib
from typing import TYPE_CHECKING

from imprecise.arithmetic import Rational, exact
from imprecise.assessments import (
    AcceptableGambles,
    Approximation,
    LowerPrevision,
    LowerProbability,
    extreme_lower_probabilities,
    inner_approximation,
    outer_approximation,
    vacuous_extension,
)
from imprecise.core import (
    Certificate,
    Enclosure,
    Interval,
    Loss,
    Model,
    Pmf,
    PolytopeModel,
    Space,
    Verdict,
    propositions,
    variables,
)
from imprecise.credal import CredalSet, distance, independent_natural_extension, marginal_extension, strong_product
from imprecise.display import Math
from imprecise.errors import ConflictError, ImpreciseError, InputError, SureLossError, TooLargeError
from imprecise.spaces import Event, Gamble
from imprecise.spaces.logic import Proposition, Variable
from imprecise.spaces.statements import P, Statement
from imprecise.support import __version__ as __version__
from imprecise.support import limits

if TYPE_CHECKING:
    from imprecise import models, montecarlo, plotting, textbook
    from imprecise.chains import HittingCertificate, MarkovChain, Trajectory
    from imprecise.conditioning import (
        ConditionalBelief,
        ConditionalProbability,
        FullConditionalProbability,
        compare_conditioning,
        conditioning_is_coherent,
        dilates,
    )
    from imprecise.decisions import Chance, Decision, DecisionTable, Strategy, choose
    from imprecise.evidence import MassFunction, combination_table, combine, conflict
    from imprecise.formulas import Band, Claim, Formula, ParametricModel
    from imprecise.learning import (
        Bayes,
        BayesFactors,
        Imaging,
        Jeffrey,
        JeffreyImage,
        Likelihood,
        RadicalPmf,
        commutes,
        geometric_pool,
        linear_pool,
        pool,
        update,
    )
    from imprecise.networks import CredalNetwork, Node
    from imprecise.plotting import plot
    from imprecise.storage import load, save

__all__ = [
    "AcceptableGambles",
    "Approximation",
    "Band",
    "Bayes",
    "BayesFactors",
    "Certificate",
    "Chance",
    "Claim",
    "ConditionalBelief",
    "ConditionalProbability",
    "ConflictError",
    "CredalNetwork",
    "CredalSet",
    "Decision",
    "DecisionTable",
    "Enclosure",
    "Event",
    "Formula",
    "FullConditionalProbability",
    "Gamble",
    "HittingCertificate",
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
    "MarkovChain",
    "MassFunction",
    "Math",
    "Model",
    "Node",
    "P",
    "ParametricModel",
    "Pmf",
    "PolytopeModel",
    "Proposition",
    "RadicalPmf",
    "Rational",
    "Space",
    "Statement",
    "Strategy",
    "SureLossError",
    "TooLargeError",
    "Trajectory",
    "Variable",
    "Verdict",
    "choose",
    "combination_table",
    "combine",
    "commutes",
    "compare_conditioning",
    "conditioning_is_coherent",
    "conflict",
    "dilates",
    "distance",
    "exact",
    "extreme_lower_probabilities",
    "geometric_pool",
    "independent_natural_extension",
    "inner_approximation",
    "limits",
    "linear_pool",
    "load",
    "marginal_extension",
    "models",
    "montecarlo",
    "outer_approximation",
    "plot",
    "plotting",
    "pool",
    "propositions",
    "save",
    "strong_product",
    "textbook",
    "update",
    "vacuous_extension",
    "variables",
]


_UPPER_LAYERS = (
    "learning",
    "evidence",
    "formulas",
    "conditioning",
    "decisions",
    "chains",
    "networks",
    "storage",
    "plotting",
)


def __getattr__(name: str) -> object:
    """Load the upper layers on first use. Some are slow to import, such as those that need matplotlib or scipy."""
    if name in ("models", "montecarlo", "plotting", "textbook"):
        return importlib.import_module(f"imprecise.{name}")
    for layer in _UPPER_LAYERS if name in __all__ else ():
        package = importlib.import_module(f"imprecise.{layer}")
        if name in package.__all__:
            return globals().setdefault(name, getattr(package, name))
    raise AttributeError(f"module 'imprecise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
