"""How a named model is defined: its record, and the kinds of its parameters."""

from imprecise.models.definitions.definition import BUILDERS, Definition, Requirements, rebuild
from imprecise.models.definitions.kinds import (
    Amounts,
    Centre,
    NonNegative,
    Number,
    ParameterKind,
    Probability,
    Real,
    SymbolicReading,
    Vector,
    read_expressions,
    rising,
)
from imprecise.models.definitions.model import NamedModel

__all__ = [
    "BUILDERS",
    "Amounts",
    "Centre",
    "Definition",
    "NamedModel",
    "NonNegative",
    "Number",
    "ParameterKind",
    "Probability",
    "Real",
    "Requirements",
    "SymbolicReading",
    "Vector",
    "read_expressions",
    "rebuild",
    "rising",
]
