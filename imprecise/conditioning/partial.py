"""Conditional probabilities that are given only some conditioning events."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import combinations

from imprecise.arithmetic import precision_of
from imprecise.conditioning.extension import PmfLayers
from imprecise.conditioning.layered import ConditionalEnvelope
from imprecise.core import Pmf, Space, read_space
from imprecise.errors import InputError
from imprecise.spaces import ByOutcome, Event, EventLike, Pairs, PmfLike, mask_of, named, read_condition, read_pairs


class ConditionalProbability(PmfLayers):
    """A conditional probability that need not be full: (event, pmf given it) pairs, the events closed under union.

    Its bounds are the envelope of its coherent extensions.

    >>> C = ConditionalProbability(Space(["a", "b", "c"]), [({"a", "b"}, {"a": 1/2, "b": 1/2})])
    >>> C.bounds("a", given={"a", "b"}), C.bounds("a", given={"a", "c"})
    ([1/2, 1/2], [0, 1])
    """

    _title = "Conditional probability"

    def __init__(self, space: Space, conditionals: Pairs[PmfLike], *, normalise: bool = False) -> None:
        self._table: dict[Event, Pmf] = {}
        for item, values in read_pairs(conditionals, "(event, pmf)"):
            given = read_condition(read_space(space), item)
            pmf = named(f"The pmf given {given}", partial(space.pmf, normalise=normalise), values)
            if not (outside := pmf.support - given).is_empty:
                raise InputError(f"The pmf given {given} has mass on {outside}, outside that event.")
            if self._table.setdefault(given, pmf) != pmf:
                raise InputError(f"There are two pmfs given {given}; keep one.")
        _check_closed_under_union(self._table)
        # Each layer is the pmf given the union of the events that the earlier layers leave null.
        layers, free, null = [], [], list(self._table)
        while null:
            union = null[0].union(*null)
            layer = self._table[union]
            for given in null:
                if not _obeys_product_rule(layer, given, self._table[given]):
                    raise InputError(f"The pmfs given {given} and given {union} break the product rule; correct one.")
            layers.append(layer)
            free.append(mask_of(~union))
            null = [given for given in null if (given & layer.support).is_empty]
        super().__init__(read_space(space), layers, free)

    def extend(self, compatible: ByOutcome[EventLike], space: Space) -> ConditionalEnvelope:
        """The envelope of all coherent extensions to `space`; `compatible` gives each atom's possible outcomes."""
        return ConditionalEnvelope(space, *self._extension(compatible, space))


def _check_closed_under_union(events: Iterable[Event]) -> None:
    by_mask = {mask_of(event): event for event in events}
    for first, second in combinations(by_mask, 2):
        if first | second not in by_mask:
            raise InputError(
                f"The conditioning events must be closed under union, and that of {by_mask[first]} and "
                f"{by_mask[second]} is missing; add it, or use LowerPrevision."
            )


def _obeys_product_rule(pmf: Pmf, given: Event, conditional: Pmf) -> bool:
    """Whether P(x | given) P(given) = P(x) for each outcome x of the event."""
    precision = precision_of(pmf, conditional)
    return all(map(precision.agree, conditional * pmf.expectation(given), pmf * given))


def conditionals_of(model: ConditionalProbability) -> Mapping[Event, Pmf]:
    """The pmf given each conditioning event, as they were stated."""
    return model._table
