"""What a rule of learning does to each kind of prior."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import EXACT, Float, Precision, Surd, floats, precision_of, surds
from imprecise.core import Model, Pmf, PolytopeModel, Space, pmf_from_point, twin_of
from imprecise.credal import CredalSet, Transformed
from imprecise.errors import ConflictError
from imprecise.geometry.linear import Transfer, coprime
from imprecise.learning.jeffrey import JeffreyImage
from imprecise.learning.radical import RadicalPmf, normalised, radical_masses
from imprecise.spaces import event_from_flags, row_of

Updated = Pmf | RadicalPmf | CredalSet | JeffreyImage


def impossible(what: str = "The evidence") -> ConflictError:
    return ConflictError(f"{what} has probability zero under every pmf, so there is nothing left to update.")


class Rule(ABC):
    """A piece of evidence, with the way to learn from it. It is read on the space of what it updates."""

    _evidence: object

    @abstractmethod
    def _update_pmf(self, pmf: Pmf) -> Pmf: ...

    @abstractmethod
    def _update_radicals(self, pmf: RadicalPmf) -> Pmf | RadicalPmf: ...

    @abstractmethod
    def _update_set(self, model: PolytopeModel) -> CredalSet | JeffreyImage: ...

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._evidence!r:.300})"


class LinearMap(NamedTuple):
    """What a linear rule does to unnormalised pmfs."""

    transfer: Transfer
    precision: Precision = EXACT
    residue: Mapping[int, Float] = {}  # by outcome, the weights that may be zero but for rounding

    def refuse_residue(self, model: Model) -> None:
        """Whether a tiny weight is truly zero decides the answer just if some pmf has no mass anywhere else."""
        for residue in self.residue.values():
            certain = set(self.transfer.sources.tolist()) - self.residue.keys()
            if model.lower({model.space.outcomes[place] for place in certain}):
                return
            raise floats.residue_error(residue)


class LinearRule(Rule):
    """A non-negative linear map, followed by normalisation. It keeps a credal set convex."""

    @abstractmethod
    def _map(self, space: Space) -> LinearMap: ...

    def _update_pmf(self, pmf: Pmf) -> Pmf:
        linear = self._map(pmf.space)
        linear.refuse_residue(pmf)
        point = linear.transfer.push_point(row_of(pmf))
        if not any(point):
            raise impossible()
        return pmf_from_point(pmf.space, coprime(point), max(linear.precision, precision_of(pmf)))

    def _update_radicals(self, pmf: RadicalPmf) -> Pmf | RadicalPmf:
        before = radical_masses(pmf)
        arriving: list[list[tuple[Surd, int]]] = [[] for _ in before]
        for source, target, weight in self._map(pmf.space).transfer.entries():
            arriving[target].append((before[source], weight))
        after = list(map(surds.combine, arriving))
        if not any(after):
            raise impossible()
        return normalised(pmf.space, after)

    def _update_set(self, model: PolytopeModel) -> CredalSet:
        linear = self._map(model.space)
        linear.refuse_residue(model)
        if precision_of(model).is_computed:
            evidence = np.isin(np.arange(len(model.space)), linear.transfer.sources)
            if evidence.any() and not evidence.all():
                twin_of(model).check_condition(event_from_flags(model.space, evidence), "regular")
        updated = CredalSet(Transformed(model, linear.transfer, model.space, linear.precision))
        if updated.is_empty:
            raise impossible()
        return updated


def linear_map_of(rule: LinearRule, space: Space) -> LinearMap:
    return rule._map(space)
