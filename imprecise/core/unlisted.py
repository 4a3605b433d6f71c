"""What a model must answer in place of its polytope, on a space that is too large to list."""

from abc import ABC, abstractmethod
from typing import Generic

from imprecise.arithmetic import Rational
from imprecise.core.certificate import AnyPmf, Certificate
from imprecise.core.loss import Loss
from imprecise.core.model import Condition
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import Gamble
from imprecise.spaces.logic import Coordinates


class Unlisted(ABC, Generic[AnyPmf]):
    """A set of pmfs that is queried with formulas. Bounds and certificates are asked only if there is no loss."""

    @abstractmethod
    def loss(self) -> Loss | None: ...

    @abstractmethod
    def lower_expectation(self, gamble: Gamble, condition: Condition) -> Rational: ...

    @abstractmethod
    def certificate(self, gamble: Gamble, condition: Condition) -> Certificate[AnyPmf]: ...

    @abstractmethod
    def image(self, coordinates: Coordinates, condition: Condition) -> Polytope:
        """The joint distributions of some functions of the outcome."""
