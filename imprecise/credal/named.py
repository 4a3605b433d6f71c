"""The descriptions of a named model: by its statements alone, or by a closed form."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from imprecise.arithmetic import Precision, Rational
from imprecise.core import Assessment, Pmf, Space
from imprecise.credal.descriptions import Description, Stated, Statements
from imprecise.geometry.linear import Matrix
from imprecise.geometry.polytopes import ClosedForm, Polytope
from imprecise.support import lazy

Parameter = Rational | Pmf | tuple[Rational, ...]

SHORT_TABLE = 200_000  # up to here a named model's statements are worth writing out for a program


class Recipe(NamedTuple):
    """A function of `models` with its arguments, as they were read."""

    name: str
    parameters: Callable[[], dict[str, Parameter]]  # long ones take more time to list than the model does to build
    precision: Precision


class Named(Description):
    """A credal set that remembers the `recipe` that gave it."""

    recipe: Recipe


class NamedStatements(Named, Stated):
    """A named model with no closed form, whose bounds come from linear programs."""

    def __init__(self, space: Space, statements: Statements, recipe: Recipe) -> None:
        super().__init__(space, statements)
        self.recipe, self._precision = recipe, recipe.precision


class NamedClosedForm(Named):
    """A named model with a closed form for its bounds. Its statements are made only when they are asked for.

    `write` gives its statements, if it has any, and `count` says how many they are. `widen` gives the same model
    with its parameters moved outwards by their rounding, and by a further relative error.
    """

    def __init__(
        self,
        space: Space,
        polytope: ClosedForm,
        recipe: Recipe,
        write: Callable[[], Statements] | None = None,
        count: int = 0,
        widen: Callable[[Fraction], Named] | None = None,
        has_centre: bool = False,
    ) -> None:
        self.space, self.recipe, self._precision = space, recipe, recipe.precision
        self._closed_form, self._write, self._widen = polytope, write, widen
        # Around a centre, the rounding of each mass stays with that mass.
        self.is_given_by_bounds = widen is not None and not has_centre
        self._is_short = write is not None and count * len(space) <= SHORT_TABLE
        if write and self._is_short:
            polytope.describe = partial(_rows, space, write)

    def _build(self) -> Polytope:
        return self._closed_form

    def statements(self) -> Statements | None:
        return self._write and self._write()

    @lazy
    def assessment(self) -> Assessment | None:
        return Assessment(self.space, self.statements() or ()) if self._is_short else None

    def loosened(self, further: Fraction) -> Named:
        return self._widen(further) if self._widen else self


def _rows(space: Space, write: Callable[[], Statements]) -> Matrix:
    return Assessment(space, write()).layered.rows
