"""Conditional probabilities that speak inside events of probability zero, and their extensions."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from itertools import accumulate, combinations, pairwise
from operator import or_
from typing import Any

from imprecise.arithmetic import Rational, precision_of
from imprecise.conditioning import axioms
from imprecise.conditioning.layered import ConditionalEnvelope
from imprecise.core import Model, Pmf, Space, Verdict, members_of, read_space
from imprecise.errors import InputError
from imprecise.evidence import Map, MassFunction
from imprecise.spaces import (
    Event,
    P,
    Statement,
    event_from_mask,
    mask_of,
    named,
    read_condition,
    read_each,
    read_list,
    read_mask,
    read_pairs,
    read_table,
    read_values,
    same_space,
    with_precision,
)
from imprecise.support import check_subsets, explains_keywords


def _cover(space: Space, supports: Iterable[int]) -> list[int]:
    """The union of the supports before each layer, and last of them all, which must be the whole space."""
    unions = list(accumulate(supports, or_, initial=0))
    if not (missing := ~event_from_mask(space, unions[-1])).is_empty:
        raise InputError(f"The layers do not cover {missing}; add a layer with mass there.")
    return unions


class ConditionalBelief(ConditionalEnvelope):
    """The full B-conditional belief function of a C-class: mass functions whose focal sets cover the space.

    `belief` is the generalised Bayesian rule, and `lower` for a gamble is its natural extension.

    >>> X = Space(["a", "b", "c"])
    >>> B = ConditionalBelief(X, [MassFunction(X, {"c": 1}), MassFunction.simple_support(X, "a", 1/2)])
    >>> B.bounds("a"), B.bounds("a", given={"a", "b"}), B.is_necessity
    ([0, 0], [1/2, 1], True)
    """

    _title = "Conditional belief function"

    def __init__(self, space: Space, layers: Any, *, normalise: bool = False) -> None:
        def read(layer: Any) -> MassFunction:
            masses = (
                MassFunction.of(layer) if isinstance(layer, Model) else MassFunction(space, layer, normalise=normalise)
            )
            same_space(space, masses)
            members_of(masses)
            return masses

        self.layers = tuple(
            read_each(
                "Layer", read, read_list([layers] if isinstance(layers, Model) else layers, "layers", ordered=True)
            )
        )
        supports = (reduce(or_, layer._masks) for layer in self.layers)
        super().__init__(read_space(space), self.layers, _cover(space, supports))

    @property
    def is_necessity(self) -> bool:
        """Whether every layer's focal sets are nested, so that `belief` is a conditional necessity."""
        chains = (sorted(layer._masks) for layer in self.layers)
        return all(small & large == small for chain in chains for small, large in pairwise(chain))

    def to_full_conditional(self) -> tuple["FullConditionalProbability", dict[Any, Event]]:
        """A full conditional probability, and which outcomes its atoms allow, whose extensions have this envelope.

        Its atoms are (layer, number of a focal set).

        >>> X = Space(["a", "b"])
        >>> B = ConditionalBelief(X, [MassFunction.simple_support(X, "a", 1/2)])
        >>> source, compatible = B.to_full_conditional()
        >>> source.layers, compatible, source.extend(compatible, X).layers == B.layers
        (((1/2, 1/2),), {(0, 0): {a}, (0, 1): {a, b}}, True)
        """
        items = [{(depth, k): item for k, item in enumerate(layer.items())} for depth, layer in enumerate(self.layers)]
        compatible = {atom: focal for layer in items for atom, (focal, _) in layer.items()}
        layers = [{atom: mass for atom, (_, mass) in layer.items()} for layer in items]
        return FullConditionalProbability(Space(compatible), layers), compatible


class _Precise(ConditionalEnvelope):
    """Layers that are pmfs."""

    def __init__(self, space: Space, layers: Sequence[Pmf], free: Sequence[int]) -> None:
        self.layers = tuple(layers)
        super().__init__(space, list(map(MassFunction.of, layers)), free)

    def _statements(self) -> list[Statement]:
        conditions = (~event_from_mask(self.space, free) for free in self._free)
        pairs = zip(self.layers, conditions, strict=True)
        return [
            with_precision(P({x}, given=given) >= layer[x], precision_of(layer))
            for layer, given in pairs
            for x in layer.support
        ]

    def _extension(self, compatible: Map, space: Space) -> tuple[list[MassFunction], list[int]]:
        read_space(space)
        pairs = zip(self.space, read_values(self.space, compatible, complete="set of compatible outcomes"), strict=True)
        images = {
            atom: event_from_mask(space, named(f"The atom {atom!r}", read_mask, space, image)) for atom, image in pairs
        }
        for atom, image in images.items():
            if image.is_empty:
                raise InputError(f"The atom {atom!r} is compatible with nothing; remove it, or give it an outcome.")
        if not (missing := ~space.event(set()).union(*images.values())).is_empty:
            raise InputError(f"{missing} is compatible with no atom of {self.space}; remove it, or give it one.")
        free = [
            space.event(set()).union(*(images[atom] for atom in event_from_mask(self.space, mask)))
            for mask in self._free
        ]
        return [MassFunction.from_multivalued(p, images, space) for p in self.layers], [
            mask_of(event) for event in free
        ]


class FullConditionalProbability(_Precise):
    """P(E | H) for every non-empty H, from `layers`: pmfs whose supports partition the space.

    The first layer that gives H positive probability decides.

    >>> X = Space(["a", "b", "c"])
    >>> F = FullConditionalProbability(X, [[0, 0, 1], [1/4, 3/4, 0]])
    >>> F.probability({"a", "b"}), F.probability("a", given={"a", "b"})
    (0, 1/4)
    >>> FullConditionalProbability.from_table(X, F.to_table()).layers
    ((0, 0, 1), (1/4, 3/4, 0))
    >>> F.extend({"a": "x", "b": {"x", "y"}, "c": "y"}, Space(["x", "y"])).bounds("x")
    [0, 0]
    """

    _title = "Full conditional probability"

    def __init__(self, space: Space, layers: Any, *, normalise: bool = False) -> None:
        pmfs = read_each(
            "Layer", partial(read_space(space).pmf, normalise=normalise), read_table(layers, "layers", ordered=True)
        )
        unions = _cover(space, (mask_of(pmf.support) for pmf in pmfs))
        for number, (pmf, earlier) in enumerate(zip(pmfs, unions, strict=False), 1):
            if not (shared := pmf.support & event_from_mask(space, earlier)).is_empty:
                raise InputError(f"The support of layer {number} overlaps an earlier one in {shared}; keep it in one.")
        super().__init__(space, pmfs, unions)

    @staticmethod
    def check_table(space: Space, table: Any) -> Verdict:
        """Whether a table `{(E, H): P(E | H)}` obeys the axioms. The witness is the layers, or the `Violation`.

        The table must hold each outcome of H given H, for every H of two outcomes or more.

        >>> table = {("a", ("a", "b")): 1/2, ("b", ("a", "b")): 1/3}
        >>> FullConditionalProbability.check_table(Space(["a", "b"]), table).witness.axiom
        'additivity'
        """
        return axioms.check(read_space(space), table)

    @classmethod
    def from_table(cls, space: Space, table: Any) -> "FullConditionalProbability":
        """The inverse of `to_table`. An `InputError` names the axiom that fails, and holds it as `witness`."""
        verdict = cls.check_table(space, table)
        if not verdict:
            raise InputError(f"The table is no full conditional probability. {verdict.witness}", verdict.witness)
        return cls(space, verdict.witness)

    def to_table(self) -> dict[tuple[Event, Event], Rational]:
        """The probability of each outcome given each event that holds it."""
        check_subsets(len(self.space) + 6)
        events = [event_from_mask(self.space, mask) for mask in range(1, 1 << len(self.space))]
        return {(self.space.event({x}), given): self.belief({x}, given=given) for given in events for x in given}

    @explains_keywords
    def probability(self, event: Any, *, given: Any = None) -> Rational:
        """The probability of an event given another."""
        return self.belief(event, given=given)

    def extend(self, compatible: Map, space: Space) -> ConditionalBelief:
        """The envelope of all coherent extensions to `space`; `compatible` gives each atom's possible outcomes."""
        return ConditionalBelief(space, self._extension(compatible, space)[0])


class ConditionalProbability(_Precise):
    """A conditional probability that need not be full: (event, pmf given it) pairs, the events closed under union.

    Its bounds are the envelope of its coherent extensions.

    >>> C = ConditionalProbability(Space(["a", "b", "c"]), [({"a", "b"}, {"a": 1/2, "b": 1/2})])
    >>> C.bounds("a", given={"a", "b"}), C.bounds("a", given={"a", "c"})
    ([1/2, 1/2], [0, 1])
    """

    _title = "Conditional probability"

    def __init__(self, space: Space, conditionals: Any, *, normalise: bool = False) -> None:
        self._table: dict[Event, Pmf] = {}
        for item, values in read_pairs(conditionals, "(event, pmf)"):
            given = read_condition(read_space(space), item)
            pmf = named(f"The pmf given {given}", partial(space.pmf, normalise=normalise), values)
            if not (outside := pmf.support - given).is_empty:
                raise InputError(f"The pmf given {given} has mass on {outside}, outside that event.")
            if self._table.setdefault(given, pmf) != pmf:
                raise InputError(f"There are two pmfs given {given}; keep one.")
        masks = {mask_of(given): given for given in self._table}
        for first, second in combinations(masks, 2):
            if first | second not in masks:
                raise InputError(
                    f"The conditioning events must be closed under union, and that of {masks[first]} and "
                    f"{masks[second]} is missing; add it, or use LowerPrevision."
                )
        layers, free, null = [], [], list(self._table)
        while null:
            top = null[0].union(*null)
            layer = self._table[top]
            for given in null:
                mass = layer.expectation(given)
                precision = max(precision_of(layer), precision_of(self._table[given]))
                if not all(map(precision.agree, self._table[given] * mass, layer * given)):
                    raise InputError(f"The pmfs given {given} and given {top} break the product rule; correct one.")
            layers.append(layer)
            free.append((~top)._mask)
            null = [given for given in null if (given & layer.support).is_empty]
        super().__init__(read_space(space), layers, free)

    def extend(self, compatible: Map, space: Space) -> ConditionalEnvelope:
        """The envelope of all coherent extensions to `space`; `compatible` gives each atom's possible outcomes."""
        return ConditionalEnvelope(space, *self._extension(compatible, space))


def conditionals_of(model: ConditionalProbability) -> Mapping[Event, Pmf]:
    """The pmf given each conditioning event, as they were stated."""
    return model._table
