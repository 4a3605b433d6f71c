"""A named model with symbols among its parameters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from imprecise.arithmetic import Expression, Precision, exact
from imprecise.assessments import LowerPrevision
from imprecise.core import Model, Space
from imprecise.errors import InputError
from imprecise.formulas.model import ParametricModel
from imprecise.spaces.statements import Statement


class ParametricFamily(ParametricModel):
    """A parametric model that remembers its `name` in `models` and its `parameters`.

    The `conditions` give the range of the parameters. `subs` passes numeric ones to `build`, with their precision.
    """

    def __init__(
        self,
        name: str,
        space: Space,
        parameters: Mapping[str, Any],
        conditions: Sequence[Expression | bool],
        statements: Iterable[Statement],
        build: Callable[[Space, Mapping[str, Any], Precision], Model],
    ) -> None:
        self.name, self.parameters, self._build = name, dict(parameters), build
        if not all(getattr(each, "free_symbols", None) or each for each in conditions):
            raise InputError(f"The parameters {self.parameters} are out of the range of {self.name} for all values.")
        assumed = [each for each in conditions if not isinstance(each, bool) and each.free_symbols]
        super().__init__(space, list(statements), assumed)

    def _other_expressions(self) -> list[Expression]:
        return [x for value in self.parameters.values() for x in (value if isinstance(value, tuple) else [value])]

    def _numeric(
        self, statements: LowerPrevision, values: Mapping[Expression, Expression], precision: Precision
    ) -> Model:
        def number(value: Any) -> object:
            if isinstance(value, tuple):
                return list(map(number, value))
            return value if isinstance(value, bool) else exact(value.xreplace(values))

        return self._build(self.space, {name: number(value) for name, value in self.parameters.items()}, precision)
