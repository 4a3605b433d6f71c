"""Message passing from the leaves inwards, which removes the tree-shaped parts of a product of potentials.

A potential is a *leaf* if at most one of its variables is queried or occurs in another potential on several variables.
Its other variables can then be summed out, which replaces it by a message to that one (see `messages`). This may turn
a neighbour into a leaf. In a polytree with one queried variable, a single message is left. In general the loops are
left, with the paths between queried variables and the potentials whose messages would have too many candidates.

In the chain X0 -> X1 with X1 queried, the two tables become one message, of shape (rays, values of X1):

>>> smoker = Potential([], 0, np.array([[2, 8], [3, 7]]))
>>> cough = Potential([0], 1, np.array([[[5, 5], [6, 4]], [[1, 9], [2, 8]]]))
>>> [left] = Propagation([2, 2], [smoker, cough], queried=[1], limit=100).remaining
>>> left.scope, left.vertices.tolist()
((1,), [[9, 41], [8, 17]])

This is the collect phase of Pearl's belief propagation, with sets of vectors as messages.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from imprecise.networks.engine.messages import message, product
from imprecise.networks.engine.potentials import Chosen, Potential
from imprecise.support import track


class Propagation:
    """A product of potentials after all messages of up to `limit` candidates are sent. `sizes` is by variable.

    A part that shares no variable with the rest ends as a constant factor, which cancels in a ratio unless it is zero.
    `constants` has each such part, with a choice that makes it positive if any does. `can_vanish` tells whether some
    choice makes one of them zero, and `must_vanish` whether every choice does.
    """

    def __init__(
        self, sizes: Sequence[int], potentials: Sequence[Potential], queried: Collection[int], limit: int
    ) -> None:
        self.sizes, self.queried, self.limit = sizes, queried, limit
        self.can_vanish = self.must_vanish = False
        self.constants: list[Chosen] = []
        # For each variable, the potentials on it alone, and those that link it to other variables.
        self._unary: dict[int, list[Potential]] = defaultdict(list)
        self._links: dict[int, list[Potential]] = defaultdict(list)
        for potential in potentials:
            if not potential.scope:
                self._add_constant(potential)
            for variable in potential.scope:
                (self._unary if len(potential.scope) == 1 else self._links)[variable].append(potential)
        waiting = [potential for potential in potentials if len(potential.scope) > 1]
        for potential in track(iter(waiting), "Messages"):  # the list grows as it is walked
            if potential in self._links[potential.scope[0]]:
                waiting += self._send_if_leaf(potential)
        for variable, unary in list(self._unary.items()):
            is_isolated = variable not in queried and not self._links[variable]
            if is_isolated and self._combine_unary(variable):
                self._add_constant(self._unary.pop(variable)[0])
            elif not is_isolated and len(unary) > 1:
                self._combine_unary(variable)

    @property
    def remaining(self) -> list[Potential]:
        """The potentials that are left for the search, the messages among them."""
        return list(dict.fromkeys(itertools.chain(*self._unary.values(), *self._links.values())))

    def _add_constant(self, potential: Potential) -> None:
        """Set aside a potential that has no parents, and shares its head with no other."""
        is_positive = (potential.vertices != 0).any(axis=1)
        self.can_vanish |= not is_positive.all()
        self.must_vanish |= not is_positive.any()
        self.constants.append((potential, np.asarray(is_positive.argmax())))

    def _send_if_leaf(self, potential: Potential) -> list[Potential]:
        """Replace a leaf by its message, and return the potentials that may have become leaves by that."""
        shared = [each for each in potential.scope if each in self.queried or len(self._links[each]) > 1]
        if len(shared) > 1:
            return []
        target, incoming = (shared or potential.scope)[0], {}
        for variable in potential.scope:
            if variable != target:
                if (combined := self._combine_unary(variable)) is None:
                    return []
                incoming[variable] = combined
        sent = message(potential, incoming, target, self.sizes[target], self.limit)
        if sent is None:
            return []
        for variable in potential.scope:
            self._links[variable].remove(potential)
        for variable in incoming:
            del self._unary[variable]
        self._unary[target].append(sent)
        return self._links[target] if len(self._links[target]) == 1 else []

    def _combine_unary(self, variable: int) -> Potential | None:
        """Replace the potentials on one variable alone by a single message, and return it; None past the limit."""
        unary, size = self._unary[variable], self.sizes[variable]
        if not unary:
            unary.append(Potential((), variable, np.ones((1, size), dtype=object)))
        while len(unary) > 1 or unary[0].parents:
            # Likelihoods, which have the variable as their parent, become messages first. Then the smallest multiply.
            unary.sort(key=lambda each: (not each.parents, each.vertex_count))
            if unary[0].parents:
                combined, used = message(unary[0], {}, variable, size, self.limit), 1
            else:
                combined, used = product(unary[0], unary[1], self.limit), 2
            if combined is None:
                return None
            unary[:used] = [combined]
        return unary[0]
