"""A named model with symbols among its parameters."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from imprecise.arithmetic import Expression, Precision, exact, known_to
from imprecise.assessments import LowerPrevision
from imprecise.core import Model, Space
from imprecise.errors import InputError
from imprecise.formulas.model import ParametricModel
from imprecise.spaces.statements import Statement


class ParametricFamily(ParametricModel):
    """It remembers its `name` in `models` and its `parameters`, and `subs` gives the numeric named model.

    Its `definition` has statements, and the conditions that give the range of the parameters.
    """

    def __init__(
        self,
        build: Callable[..., Model],
        space: Space,
        parameters: Mapping[str, Any],
        definition: Iterable[Statement | Expression],
    ) -> None:
        self.name, self.parameters, self._build = build.__name__, dict(parameters), build
        parts = list(definition)
        conditions = [part for part in parts if not isinstance(part, Statement)]
        if not all(each.free_symbols or each for each in conditions):
            raise InputError(f"The parameters {self.parameters} are out of the range of {self.name} for all values.")
        statements = [part for part in parts if isinstance(part, Statement)]
        super().__init__(space, statements, [each for each in conditions if each.free_symbols])

    def _other_expressions(self) -> list[Expression]:
        return [x for value in self.parameters.values() for x in (value if isinstance(value, tuple) else [value])]

    def _numeric(
        self, statements: LowerPrevision, values: Mapping[Expression, Expression], precision: Precision
    ) -> Model:
        def number(value: Any) -> object:
            if isinstance(value, tuple):
                return known_to(self.space.gamble(list(map(number, value))), precision)
            return value if isinstance(value, bool) else exact(value.xreplace(values))

        return self._build(self.space, **{name: number(value) for name, value in self.parameters.items()})
