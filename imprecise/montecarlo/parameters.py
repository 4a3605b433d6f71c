"""The set of parameter vectors: a box, with whole-number coordinates and constraints."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize
from scipy.stats import qmc

from imprecise.arithmetic import exact
from imprecise.errors import InputError
from imprecise.montecarlo.protocols import Array, Constraint, Number
from imprecise.support import Cached, lazy

ALL_MEMBERS = 20_000  # a finite family up to this size is searched completely
TOLERANCE = 1e-9


class Range(NamedTuple):
    low: float
    high: float
    is_whole: bool = False


def read_range(pair: Iterable[Number], name: str) -> Range:
    if isinstance(pair, range) and pair.step == 1:
        ends = Range(pair.start, pair.stop - 1, True)
    else:
        try:
            low, high = pair
            ends = Range(float(exact(low)), float(exact(high)))
        except (TypeError, ValueError):
            raise InputError(f"The range of {name} is {pair!r}; give two finite numbers, as (low, high).") from None
    if ends.low > ends.high:
        raise InputError(f"The range of {name}, {pair!r}, is empty; give the low end first.")
    return ends


Margin = Callable[[Array], Array]  # non-negative just where a constraint holds


def _between(
    function: Callable[[Array], ArrayLike], low: Array | float, high: Array | float, parameters: Array
) -> Array:
    values = np.atleast_1d(function(parameters))
    if values.dtype == bool:
        raise InputError("A constraint gave true or false; return a number that is at least 0 where it holds.")
    margins = np.concatenate([values - low, high - values])
    return margins[np.isfinite(np.concatenate(np.broadcast_arrays(low, high, values)[:2]))]


def _call(function: Callable[..., ArrayLike], extra: Sequence[object], parameters: Array) -> ArrayLike:
    return function(parameters, *extra)


def read_constraints(constraints: "Constraint | Sequence[Constraint]") -> list[Margin]:
    """Functions that must not be negative, or constraints in any of `scipy.optimize`'s forms."""
    margins: list[Margin] = []
    for item in constraints if isinstance(constraints, list | tuple) else [constraints]:
        if isinstance(item, optimize.LinearConstraint):
            margins.append(partial(_between, item.A.dot, item.lb, item.ub))
        elif isinstance(item, optimize.NonlinearConstraint):
            margins.append(partial(_between, item.fun, np.asarray(item.lb), np.asarray(item.ub)))
        elif isinstance(item, dict) and item.get("type") in ("eq", "ineq") and "fun" in item:
            function = partial(_call, item["fun"], item.get("args", ()))
            margins.append(partial(_between, function, 0, 0 if item["type"] == "eq" else np.inf))
        elif callable(item):
            margins.append(partial(_between, item, 0, np.inf))
        else:
            raise InputError(f"{item!r:.80} is not a constraint; give a function that is at least 0 where it holds.")
    return margins


class Parameters(Cached):
    def __init__(self, ranges: Sequence[Range], margins: Sequence[Margin] = ()) -> None:
        self.ranges, self.margins = list(ranges), list(margins)
        self.low, self.high, whole = np.array(self.ranges, dtype=float).reshape(-1, 3).T
        self.is_whole, self.span = whole.astype(bool), self.high - self.low

    def _margin(self, parameters: Array) -> Array:
        return np.concatenate([[1.0], *(margin(parameters) for margin in self.margins)])

    def nearest(self, point: Array) -> Array | None:
        """An allowed vector near `point`; None if none is found."""
        point = np.clip(np.where(self.is_whole, np.rint(point), point), self.low, self.high)
        if not self.margins or self._margin(point).min() >= -TOLERANCE:
            return point
        scale = np.where(self.is_whole, 0, self.span)
        reach = np.column_stack([self.low - point, self.high - point]) / np.where(scale, scale, np.inf)[:, None]
        step = optimize.minimize(
            lambda move: (move @ move / 2, move),
            np.zeros(len(point)),
            jac=True,
            method="SLSQP",
            bounds=reach,
            constraints={"type": "ineq", "fun": lambda move: self._margin(point + scale * move) + TOLERANCE / 10},
            options={"ftol": 1e-12},
        )
        point = np.clip(point + scale * step.get("x", 0), self.low, self.high)
        return point if self._margin(point).min() >= -TOLERANCE else None

    def allowed(self, points: Iterable[ArrayLike]) -> list[tuple[float, ...]]:
        found = (self.nearest(np.asarray(point, dtype=float)) for point in points)
        return list(dict.fromkeys(tuple(point.tolist()) for point in found if point is not None))

    @lazy
    def is_listed(self) -> bool:
        """Whether `design` is the whole set."""
        return bool((self.is_whole | (self.span == 0)).all()) and math.prod(self.span + 1) <= ALL_MEMBERS

    @lazy
    def design(self) -> list[tuple[float, ...]]:
        """Vectors spread over the set, the extreme ones first, where optima so often lie."""
        if self.is_listed:
            design = self.allowed(itertools.product(*(np.arange(low, high + 0.5) for low, high, _ in self.ranges)))
        else:
            design = self.spread(min(max(4 + len(self.ranges), 6), 8))
        if not design:
            raise InputError("No parameter vector within the bounds meets the constraints; loosen them.")
        return design

    def spread(self, power: int) -> list[tuple[float, ...]]:
        """About 2^power corners at most, and as many Sobol points; wide ranges get a second set, by magnitude."""
        size = len(self.ranges)
        sobol = qmc.Sobol(size, scramble=False).random_base2(power)
        corners = list(itertools.product((0, 1), repeat=size)) if size <= power else np.rint(sobol)
        # From the ends of the axes, constraints lead to the far vertices of the set.
        axes = np.eye(size)[: size * bool(self.margins)]
        points = self.low + self.span * np.vstack([axes, corners, sobol])
        unit = np.where(self.low > 0, self.low, 1)
        wide = self.span > 100 * unit
        if wide.any():
            # The inverse hyperbolic sine is a logarithm that also passes through zero.
            low, high = np.arcsinh([self.low / unit, self.high / unit])
            by_magnitude = unit * np.sinh(low + (high - low) * sobol)
            points = np.vstack([points, np.where(wide, by_magnitude, points[-len(sobol) :])])
        return self.allowed(points)
