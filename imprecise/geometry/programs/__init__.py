"""Certified linear programs."""

from imprecise.geometry.programs import cddlib
from imprecise.geometry.programs.lifted import Coordinates, LiftedProgram, value_at
from imprecise.geometry.programs.program import Program

__all__ = ["Coordinates", "LiftedProgram", "Program", "cddlib", "value_at"]
