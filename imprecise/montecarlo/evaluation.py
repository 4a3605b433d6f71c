"""Calling the user's function, on ordinary draws and on those placed in the far tails."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from imprecise.errors import InputError
from imprecise.montecarlo.protocols import Array
from imprecise.support import track

Function = Callable[[Array], ArrayLike]
Item = TypeVar("Item")
Result = TypeVar("Result")

HUGE = 1e150  # far values beyond this count as infinite, since their squares would overflow


def evaluate(f: Function, sample: Array) -> Array:
    """The values at ordinary draws, where the function must be finite."""
    values = _call(f, sample)
    _require_finite(values, sample)
    return values


def evaluate_far(f: Function, sample: Array) -> Array:
    """The values at far draws, with NaN where the function is undefined.

    Chance would hardly have produced these draws, so a formula or a table that ends before them is no error.
    """
    return _overflow(where_defined(partial(_call, f), sample, (Exception,)).astype(float))


def where_defined(function: Function, points: Array, failures: tuple[type[Exception], ...]) -> Array:
    """The values of a function, with NaN at the points where it fails in one of these ways. Halving finds them."""
    try:
        with np.errstate(all="ignore"):
            return np.asarray(function(points))
    except failures:
        if len(points) <= 1:
            return np.full(len(points), np.nan)
        return np.concatenate([where_defined(function, half, failures) for half in np.array_split(points, 2)])


def evaluate_mixed(f: Function, ordinary: int, sample: Array) -> Array:
    """The values on a sample whose first `ordinary` draws are followed by far ones."""
    try:
        with np.errstate(all="ignore"):
            values = _call(f, sample)
    except Exception:
        return np.concatenate([evaluate(f, sample[:ordinary]), evaluate_far(f, sample[ordinary:])])
    if values.dtype != bool:
        _require_finite(values[:ordinary], sample)
        values[ordinary:] = _overflow(values[ordinary:])
    return values


def _overflow(values: Array) -> Array:
    return np.where(abs(values) > HUGE, np.copysign(np.inf, values), values)


def _call(f: Function, sample: Array) -> Array:
    need = (
        f"It gets an array of shape {sample.shape}, one row for each draw, and must return {len(sample)} real numbers."
    )
    try:
        values = np.asarray(f(sample.copy()))
        if values.dtype.kind not in "bc":
            values = values.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The function failed: {error}. {need} For a scalar function, use numpy.vectorize.") from error
    if values.shape != (len(sample),) or np.iscomplexobj(values):
        raise InputError(f"The function returned {values.dtype} values of shape {values.shape}. {need}")
    return values


def _require_finite(values: Array, sample: Array) -> None:
    is_finite = np.isfinite(values)
    if not is_finite.all():
        place = is_finite.argmin()
        found = "NaN" if np.isnan(values[place]) else values[place]
        raise InputError(f"The function returned {found} at {sample[place]}; it must be finite.")


def replicate(
    task: Callable[[Item], Result], items: Sequence[Item], executor: Executor | None, label: str
) -> list[Result]:
    """Each item carries its own draws or seed, so where the tasks run makes no difference."""
    if executor is None:
        return [task(item) for item in track(items, label)]
    futures = [executor.submit(task, item) for item in items]
    try:
        return [future.result() for future in track(futures, label)]
    finally:
        for future in futures:
            future.cancel()
