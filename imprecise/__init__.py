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
