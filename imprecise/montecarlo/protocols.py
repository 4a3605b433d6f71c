"""What this package uses of scipy's distributions, and the types of the arguments that users give."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]  # draws are floats, or integers for some discrete distributions
Vector: TypeAlias = Sequence[float]  # one number for each range of a family
Number: TypeAlias = float | Fraction | str
Seed: TypeAlias = int | np.random.Generator | None
Constraint: TypeAlias = "Callable[[Array], ArrayLike] | Mapping[str, object] | Bounded"


class Bounded(Protocol):
    """The bounds and constraints of `scipy.optimize`."""

    lb: Array
    ub: Array


class Frozen(Protocol):
    """A multivariate distribution with all its parameters."""

    def rvs(self, size: int, random_state: np.random.Generator) -> Array: ...


class ScipyUnivariate(Protocol):
    """A classic distribution, frozen or not, or one of the newer classes. Their other methods differ by name."""

    def support(self, **arguments: object) -> tuple[float, float]: ...
