"""Conditional belief functions: layers of masses, each speaking where the earlier ones are silent.

Given H, the pmfs are those of the first layer that believes in H, conditioned on it, mixed with any pmf on the part of
H that is *free* there: the outcomes whose odds that layer does not control, which include every focal set of the layers
before it.

Coletti, Petturiti and Vantaggi (2016), "Conditional belief functions as lower envelopes of conditional probabilities in
a finite setting".
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress

from imprecise.arithmetic import Rational, precision_of, read_row
from imprecise.core import (
    Certificate,
    Condition,
    ConditioningRule,
    Pmf,
    PolytopeModel,
    Space,
    Value,
    Vector,
    attained,
    expectation,
    indicator,
    plain,
    pmf_from_point,
)
from imprecise.display import Block, Reported, Sentence, Table
from imprecise.evidence import MassFunction, core_of
from imprecise.geometry.linear import Transfer, masked
from imprecise.geometry.polytopes import Image, IntervalCore, Polytope, pooled
from imprecise.spaces import (
    Event,
    EventLike,
    Gamble,
    event_from_mask,
    extent,
    flags_of,
    mask_of,
    read_condition,
    read_queried_mask,
    row_of,
)
from imprecise.support import explains_keywords, lazy


class ConditionalEnvelope(PolytopeModel, Reported, Value):
    """The lower envelope of all coherent extensions of a conditional probability, as `extend` gives it.

    >>> X = Space(["a", "b", "c"])
    >>> envelope = ConditionalProbability(X, [({"a", "b"}, [1/2, 1/2, 0])]).extend(lambda x: {x}, X)
    >>> envelope.bounds("a"), envelope.belief("a", given={"a", "b"})
    ([0, 1/2], 1/2)
    >>> envelope.plausibility("a", given={"a", "c"})
    1
    """

    _title = "Envelope of conditional probabilities"

    def __init__(self, space: Space, layers: Sequence[MassFunction], free: Sequence[int]) -> None:
        self.space, self._layers, self._free = space, tuple(layers), tuple(free[: len(layers)])
        self._precision = precision_of(*layers)

    def _value(self) -> Hashable:
        return self.space, self._layers, self._free

    @property
    def _is_conditional(self) -> bool:
        return len(self._layers) > 1 or any(self._free)

    @explains_keywords
    def belief(self, event: EventLike, *, given: EventLike | None = None) -> Rational:
        """The lower conditional probability of an event E given H, in closed form: the generalised Bayesian rule.

        It is 1 if H lies in E. Otherwise it is `Bel(E & H) / (Bel(E & H) + Pl(H - E))` in the first layer where that
        denominator is positive. For a conditional probability that is not full, it is 0 if the layers run out first, or
        if one up to there says nothing about some outcome of H - E.

        Parameters
        ----------
        event : set, label or Event
            The event E.
        given : set, label or Event, optional
            The event H, which may have probability zero; by default, the whole space.

        Returns
        -------
        Rational

        Raises
        ------
        InputError
            If `given` is empty.

        Examples
        --------
        >>> X = Space(["a", "b", "c"])
        >>> B = ConditionalBelief(X, [{"c": 1}, [("a", 1/2), (X, 1/2)]])
        >>> B.belief("a"), B.belief("a", given={"a", "b"})
        (0, 1/2)
        """
        condition = read_condition(self.space, self.space if given is None else given)
        queried = event_from_mask(self.space, read_queried_mask(self.space, event))
        wanted, against = condition & queried, condition - queried
        if against.is_empty:
            return Rational(1)
        for layer, free in zip(self._layers, self._free, strict=True):
            if mask_of(against) & free:
                break  # all the probability may sit on a free outcome that speaks against the event
            belief, doubt = layer.belief(wanted), layer.plausibility(against)
            if belief or doubt:
                return belief / (belief + doubt)
        return Rational(0)

    @explains_keywords
    def plausibility(self, event: EventLike, *, given: EventLike | None = None) -> Rational:
        """The upper conditional probability of an event E given H: `Pl(E | H) = 1 - Bel(not E | H)`.

        Parameters
        ----------
        event : set, label or Event
            The event E.
        given : set, label or Event, optional
            The event H, which may have probability zero; by default, the whole space.

        Returns
        -------
        Rational

        Raises
        ------
        InputError
            If `given` is empty.

        Examples
        --------
        >>> X = Space(["a", "b", "c"])
        >>> B = ConditionalBelief(X, [{"c": 1}, [("a", 1/2), (X, 1/2)]])
        >>> B.plausibility("b"), B.plausibility("b", given={"a", "b"})
        (0, 1/2)
        """
        return 1 - self.belief(~event_from_mask(self.space, read_queried_mask(self.space, event)), given=given)

    def _depth(self, event: Event) -> int:
        """The first layer that believes in the event; past the last if none does."""
        for depth, layer in enumerate(self._layers):
            if layer.belief(event):
                return depth
        return len(self._layers)

    def _deciding(self, event: Event) -> Polytope:
        """The pmfs whose conditionals on the event are its natural extension."""
        depth = self._depth(event)
        if depth == len(self._layers):
            return IntervalCore.vacuous(flags_of(event))
        core = core_of(self._layers[depth])
        free = event & event_from_mask(self.space, self._free[depth])
        return core if free.is_empty else pooled([core, IntervalCore.vacuous(flags_of(free))])

    @lazy
    def _polytope(self) -> Polytope:
        return self._deciding(self.space.event(self.space))

    def _is_regular(self, event: Event, rule: ConditioningRule) -> bool:
        return rule == "regular" and self.plausibility(event) > 0

    def _given_null(self, event: Event) -> Polytope:
        return Image(self._deciding(event), Transfer.scaling(flags_of(event)))

    def _certificate(self, gamble: Gamble, condition: Condition) -> Certificate[Pmf]:
        given, rule = condition
        event = self.space.event(self.space) if given is None else given
        if self._is_regular(event, rule):
            return super()._certificate(gamble, condition)
        inside, pmf = flags_of(event), partial(pmf_from_point, self.space)
        best = self._deciding(event).minimum(masked(row_of(gamble), inside), inside)
        assert best is not None
        # In each earlier layer, a pmf that leaves the event null.
        zero_layers = [pmf(core_of(layer).extreme(inside)) for layer in self._layers[: self._depth(event)]]
        return LayersCertificate(
            gamble,
            given,
            rule,
            *attained(gamble, inside, best.point, pmf),
            tuple(zero_layers),
            _is_beyond_zero=given is not None and not self.belief(event),
            _model=self,
        )

    def _report(self) -> list[Block]:
        rows = [(depth, *item) for depth, layer in enumerate(self._layers) for item in layer.items()]
        title = f"{self._title} on {extent(self.space)}"
        return [Sentence(title), Table.of(["layer", "focal set", "mass"], rows)]


def layers_of(model: ConditionalEnvelope) -> list[tuple[MassFunction, Event]]:
    """Each layer's masses, with the event whose odds it leaves free."""
    return [(layer, event_from_mask(model.space, free)) for layer, free in zip(model._layers, model._free, strict=True)]


@dataclass(frozen=True, repr=False)
class LayersCertificate(Certificate[Pmf]):
    """A certificate that is checked against the masses of each layer."""

    _model: ConditionalEnvelope = field(kw_only=True, compare=False)

    def _bounds(self, inside: Vector, excess: Vector) -> bool:
        model, depth = self._model, len(self.zero_layers)
        event = model.space.event(model.space) if self.given is None else self.given
        if self.stakes or depth != model._depth(event) or model._is_regular(event, self.rule):
            return False
        cores = [core_of(layer) for layer in model._layers]
        for core, pmf in zip(cores, self.zero_layers, strict=False):
            if not _holds(core, pmf):
                return False
        if depth == len(cores):
            return min(excess) >= 0  # no layer speaks, so the model is vacuous on the event

        # The bound is attained among the free outcomes or in the deciding layer, and neither gives less.
        free = indicator(self.space, event_from_mask(self.space, model._free[depth]))
        is_attained = expectation(plain(self.pmf), free) == 1 or _holds(cores[depth], self.member)
        holds_where_free = all(payoff >= 0 for payoff in compress(excess, free))
        payoffs = dict(zip(self.space, excess, strict=True))
        choquet = sum(mass * min(payoffs[x] for x in focal) for focal, mass in model._layers[depth].items())
        return is_attained and holds_where_free and choquet >= 0

    def _reason(self) -> list[Block]:
        return [Sentence("No pmf that the remaining layers allow gives less.")]


def _holds(core: Polytope, pmf: Pmf) -> bool:
    point, _ = read_row(plain(pmf))
    return core.contains(point)
