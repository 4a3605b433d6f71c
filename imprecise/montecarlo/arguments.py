"""Reading the arguments that the estimators and the studies share."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from imprecise.arithmetic import exact
from imprecise.errors import InputError, TooLargeError
from imprecise.montecarlo.evaluation import Function
from imprecise.montecarlo.members import IndexedFamily
from imprecise.montecarlo.protocols import Number, Seed
from imprecise.spaces import numeric

Integrand: TypeAlias = Function | Iterable[object]  # on a finite model, a gamble

MOST_SAMPLES = 20_000_000


def read_function(f: Integrand, family: IndexedFamily) -> Function:
    if family.model is not None:
        return np.array(numeric(family.model.space.gamble(f)), dtype=float).take
    if not callable(f):
        raise InputError(f"{f!r:.80} is not a function; give one that maps an array of draws to their values.")
    return f


def read_count(value: Number, name: str, least: int) -> int:
    count = exact(value)
    if count.denominator != 1 or count < least:
        raise InputError(f"{name} is {count}; it must be a whole number, at least {least}.")
    if count > MOST_SAMPLES:
        raise TooLargeError(f"{name} is {count}; the limit is {MOST_SAMPLES:,}.")
    return count.numerator


def read_seed(seed: Seed) -> np.random.SeedSequence:
    if isinstance(seed, np.random.Generator) or seed is None:
        seed = int(np.random.default_rng(seed).integers(2**32))
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed is {seed!r}; give a whole number that is not negative.")
    return np.random.SeedSequence(int(seed))
