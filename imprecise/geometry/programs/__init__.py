"""Certified linear programs."""

from imprecise.geometry.programs import cddlib
from imprecise.geometry.programs.lifted import Coordinates, LiftedProgram, value_at
from imprecise.geometry.programs.pivoting import Basis, System, corner, optimal_basis
from imprecise.geometry.programs.program import Program

__all__ = [
    "Basis",
    "Coordinates",
    "LiftedProgram",
    "Program",
    "System",
    "cddlib",
    "corner",
    "optimal_basis",
    "value_at",
]
