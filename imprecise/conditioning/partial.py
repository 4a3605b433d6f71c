"""Conditional probabilities that are given only some conditioning events."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import combinations

from imprecise.arithmetic import precision_of
from imprecise.conditioning.extension import PmfLayers
from imprecise.conditioning.layered import ConditionalEnvelope
from imprecise.core import Pmf, Space, read_space
from imprecise.errors import InputError
from imprecise.inputs import named, read_pairs
from imprecise.spaces import ByOutcome, Event, EventLike, Pairs, PmfLike, mask_of, read_condition


class ConditionalProbability(PmfLayers):
    """A conditional probability that need not be full: a pmf given each of some events.

    The events must be closed under union, and the pmfs must obey the product rule: `P(x | H) = P(x | F) P(F | H)` when
    x is in F and F lies in H. Its bounds are the envelope of its coherent extensions.

    Parameters
    ----------
    space : Space
        The outcomes.
    conditionals : dict or list of (event, pmf)
        Each conditioning event, with the pmf given it: a `Pmf`, a list over the whole space, or a dict by label.
    normalise : bool
        Divide each pmf by its total.

    Raises
    ------
    InputError
        If an event is empty or has two pmfs, a pmf has mass outside its event, the events are not closed under union,
        or the product rule fails.

    See Also
    --------
    FullConditionalProbability : Has a pmf given every non-empty event.
    LowerPrevision : Takes statements given any events.

    References
    ----------
    Coletti, Petturiti and Vantaggi (2016), section 4.

    Examples
    --------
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
        """The envelope of all coherent extensions to another space.

        Parameters
        ----------
        compatible : dict, list or function
            For each atom, that is each outcome of this model's space, the event of `space` that it leaves possible.
        space : Space
            The new outcomes.

        Returns
        -------
        Model
            It has `belief` and `plausibility` in closed form, but need not be a conditional belief function.

        Raises
        ------
        InputError
            If an atom allows no outcome, or an outcome is allowed by no atom.

        References
        ----------
        Coletti, Petturiti and Vantaggi (2016), section 4.

        Examples
        --------
        >>> C = ConditionalProbability(Space(["a", "b", "c"]), [({"a", "b"}, [1/2, 1/2, 0])])
        >>> envelope = C.extend({"a": "x", "b": {"x", "y"}, "c": "z"}, Space(["x", "y", "z"]))
        >>> envelope.bounds("x"), envelope.bounds("x", given={"x", "y"})
        ([0, 1], [1/2, 1])
        """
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
