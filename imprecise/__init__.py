"""Exact imprecise probability on finite spaces."""

import importlib
from typing import TYPE_CHECKING, Any

from imprecise.assessments.acceptable import AcceptableGambles
from imprecise.assessments.lower_prevision import LowerPrevision
from imprecise.basics.certificates import Certificate, Loss
from imprecise.basics.event import Event
from imprecise.basics.gamble import Gamble
from imprecise.basics.model import Model
from imprecise.basics.pmf import Pmf
from imprecise.basics.space import Space
from imprecise.basics.statement import P, Statement
from imprecise.basics.verdict import Interval, Verdict
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.pooling import pool
from imprecise.errors import ConflictError, ImpreciseError, InputError, SureLossError, TooLargeError
from imprecise.geometry.effort import limits
from imprecise.rational import Rational, exact

if TYPE_CHECKING:
    from imprecise import plotting
    from imprecise.plotting import plot

__all__ = [
    "AcceptableGambles",
    "Certificate",
    "ConflictError",
    "CredalSet",
    "Event",
    "Gamble",
    "ImpreciseError",
    "InputError",
    "Interval",
    "Loss",
    "LowerPrevision",
    "Model",
    "P",
    "Pmf",
    "Rational",
    "Space",
    "Statement",
    "SureLossError",
    "TooLargeError",
    "Verdict",
    "exact",
    "limits",
    "plot",
    "plotting",
    "pool",
]


def __getattr__(name: str) -> Any:
    """Serve what needs matplotlib or scipy, which are slow to import."""
    if name == "plot":
        return importlib.import_module("imprecise.plotting").plot
    if name in ("montecarlo", "plotting", "textbook"):
        return importlib.import_module(f"imprecise.{name}")
    raise AttributeError(f"module 'imprecise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "textbook"]
