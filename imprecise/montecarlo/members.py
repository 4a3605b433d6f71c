"""A family as the algorithms see it: a set of parameter vectors, and the member at each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from imprecise.credal import CredalSet
from imprecise.errors import InputError
from imprecise.montecarlo.distributions import Distribution, Independent, Univariate, read_distribution
from imprecise.montecarlo.parameters import Parameters
from imprecise.montecarlo.protocols import Array, Vector
from imprecise.montecarlo.templates import Template

REMEMBERED = 1024  # members at design points, which a run visits several times


class Parametrisation(Protocol):
    """A map from parameter vectors to distributions. There is one kind for each way to give a family."""

    def describe(self, vector: Vector) -> object:
        """The parameters, as the user wrote them."""

    def build(self, vector: Vector) -> Distribution: ...


@dataclass(frozen=True)
class ByArguments:
    source: Callable[..., object]
    template: Template

    def describe(self, vector: Vector) -> object:
        return self.template.fill(vector)

    def build(self, vector: Vector) -> Distribution:
        arguments: dict[str, Any] = self.template.fill(vector)
        if hasattr(self.source, "ppf") and hasattr(self.source, "support"):
            return Univariate(self.source, **arguments)
        return read_distribution(self.source(**arguments))


@dataclass(frozen=True)
class ByFunction:
    function: Callable[[Array], object]

    def describe(self, vector: Vector) -> object:
        return np.array(vector)

    def build(self, vector: Vector) -> Distribution:
        return read_distribution(self.function(np.array(vector)))


@dataclass(frozen=True)
class ByList:
    labels: Sequence[object]
    distributions: Sequence[Distribution]

    def describe(self, vector: Vector) -> object:
        return self.labels[int(vector[0])]

    def build(self, vector: Vector) -> Distribution:
        return self.distributions[int(vector[0])]


@dataclass(frozen=True)
class ByInputs:
    """Independent inputs, each with its slice of the vector."""

    inputs: Sequence[tuple[Parametrisation, slice]]

    def describe(self, vector: Vector) -> object:
        return tuple(form.describe(vector[share]) for form, share in self.inputs)

    def build(self, vector: Vector) -> Distribution:
        return Independent([form.build(vector[share]) for form, share in self.inputs])


class IndexedFamily:
    """The members of a family, by parameter vector. `model` is the credal set whose vertices they are, if any."""

    def __init__(self, form: Parametrisation, parameters: Parameters, model: CredalSet | None = None) -> None:
        self.form, self.parameters, self.model = form, parameters, model
        self._at_design: dict[Vector, Distribution | None] = dict.fromkeys(parameters.design[:REMEMBERED])
        for vector in parameters.design[:16]:  # so that bad arguments fail where they are given
            self.member(vector)

    def describe(self, vector: Vector) -> object:
        return self.form.describe(vector)

    def member(self, vector: Vector) -> Distribution:
        vector = tuple(vector)
        if known := self._at_design.get(vector):
            return known
        try:
            member = self.form.build(vector)
            if np.isnan(member.support).any():
                raise ValueError("they lie outside its domain")
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            cure = "Check their names and ranges; for whole numbers write range(low, high + 1)."
            message = f"The distribution rejects the parameters {self.describe(vector)}: {error}. {cure}"
            raise InputError(message) from error
        if vector in self._at_design:
            self._at_design[vector] = member
        return member
