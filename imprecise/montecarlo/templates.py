"""A distribution's arguments, with a slot in the place of each range."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from imprecise.arithmetic import exact
from imprecise.errors import InputError
from imprecise.montecarlo.parameters import Range, read_range
from imprecise.montecarlo.protocols import Vector


@dataclass(frozen=True)
class Slot:
    """The coordinate of the parameter vector that goes here."""

    index: int
    is_whole: bool


class Template:
    def __init__(self, arguments: Mapping[str, object], is_univariate: bool) -> None:
        self.ranges: list[Range] = []
        self._is_univariate = is_univariate
        self._arguments = {name: self._read(value, name) for name, value in arguments.items()}

    def fill(self, vector: Vector) -> dict[str, object]:
        """The arguments of the member at `vector`."""
        return {name: _fill(value, vector) for name, value in self._arguments.items()}

    def _read(self, value: object, name: str, is_nested: bool = False) -> object:
        if isinstance(value, range) or (self._is_univariate and isinstance(value, tuple | list | np.ndarray)):
            return self._add(read_range(value, name))
        if isinstance(value, tuple) and len(value) == 2 and not any(isinstance(end, tuple | list) for end in value):
            if not is_nested:
                raise InputError(
                    f"{name}={value} could be a vector or a range; "
                    f"write {list(value)}, or [{value}] in a list of ranges."
                )
            return self._add(read_range(value, name))
        if isinstance(value, tuple | list):
            return [self._read(item, name, is_nested=True) for item in value]
        return float(exact(value)) if isinstance(value, str | Fraction) else value

    def _add(self, ends: Range) -> Slot:
        self.ranges.append(ends)
        return Slot(len(self.ranges) - 1, ends.is_whole)


def _fill(argument: object, vector: Vector) -> object:
    if isinstance(argument, Slot):
        value = vector[argument.index]
        return int(value) if argument.is_whole else float(value)
    if isinstance(argument, list):
        return [_fill(item, vector) for item in argument]
    return argument
