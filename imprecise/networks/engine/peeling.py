"""Peeling the trees off a network: each part that hangs on one variable becomes one message to it."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from imprecise.geometry.linear import Matrix
from imprecise.networks.engine.messages import message, product
from imprecise.networks.engine.potentials import Potential
from imprecise.support import track


class Peeling:
    """The `core` is what is left: loops, paths between `kept` variables, and messages of over `most` candidates.

    `can_vanish` tells whether a peeled part can be zero throughout, and `must_vanish` whether it always is.
    """

    def __init__(self, sizes: Sequence[int], potentials: Sequence[Potential], kept: Collection[int], most: int) -> None:
        self.sizes, self.kept, self.most = sizes, kept, most
        self.can_vanish = self.must_vanish = False
        self.settled: list[tuple[Potential, Matrix]] = []  # a positive choice in each part that is only a factor
        self._unary: dict[int, list[Potential]] = defaultdict(list)
        self._joining: dict[int, list[Potential]] = defaultdict(list)
        for potential in potentials:
            if not potential.scope:
                self._settle(potential)
            for variable in potential.scope:
                (self._unary if len(potential.scope) == 1 else self._joining)[variable].append(potential)
        waiting = [potential for potential in potentials if len(potential.scope) > 1]
        for potential in track(iter(waiting), "Messages"):  # the list grows as it is walked
            if potential in self._joining[potential.scope[0]]:
                waiting += self._peel(potential)
        for variable, own in list(self._unary.items()):
            is_alone = variable not in kept and not self._joining[variable]
            if (is_alone or len(own) > 1) and self._merged(variable) and is_alone:
                self._settle(self._unary.pop(variable)[0])

    @property
    def core(self) -> list[Potential]:
        return list(dict.fromkeys(itertools.chain(*self._unary.values(), *self._joining.values())))

    def _settle(self, potential: Potential) -> None:
        """Take out a potential that has no context, and that nothing else depends on."""
        is_positive = (potential.vertices != 0).any(axis=1)
        self.can_vanish |= not is_positive.all()
        self.must_vanish |= not is_positive.any()
        self.settled.append((potential, np.asarray(is_positive.argmax())))

    def _peel(self, potential: Potential) -> list[Potential]:
        """Replace a potential by its message, if it hangs on one variable. Returns those that may do so next."""
        shared = [each for each in potential.scope if each in self.kept or len(self._joining[each]) > 1]
        if len(shared) > 1:
            return []
        target, sources = (shared or potential.scope)[0], {}
        for variable in potential.scope:
            if variable != target:
                if (source := self._merged(variable)) is None:
                    return []
                sources[variable] = source
        sent = message(potential, sources, target, self.sizes[target], self.most)
        if sent is None:
            return []
        for variable in potential.scope:
            self._joining[variable].remove(potential)
        for variable in sources:
            del self._unary[variable]
        self._unary[target].append(sent)
        return self._joining[target] if len(self._joining[target]) == 1 else []

    def _merged(self, variable: int) -> Potential | None:
        """One potential with no context for all those on a variable alone; None if that takes too long."""
        waiting, size = self._unary[variable], self.sizes[variable]
        if not waiting:
            waiting.append(Potential((), variable, np.ones((1, size), dtype=object)))
        while len(waiting) > 1 or waiting[0].context:
            waiting.sort(key=lambda each: (not each.context, each.options))
            if waiting[0].context:
                merged, used = message(waiting[0], {}, variable, size, self.most), 1
            else:
                merged, used = product(waiting[0], waiting[1], self.most), 2
            if merged is None:
                return None
            waiting[:used] = [merged]
        return waiting[0]
