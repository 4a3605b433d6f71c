"""Full conditional probabilities and conditional belief functions, which speak given every non-empty event.

They stand together since each gives the other: the second is the envelope of the extensions of the first. Coletti,
Petturiti and Vantaggi (2016), "Conditional belief functions as lower envelopes of conditional probabilities in a finite
setting".
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial, reduce
from itertools import accumulate, pairwise
from operator import or_

from imprecise.arithmetic import NumberLike, Rational
from imprecise.conditioning import axioms
from imprecise.conditioning.axioms import ConditionalTable
from imprecise.conditioning.extension import PmfLayers
from imprecise.conditioning.layered import ConditionalEnvelope
from imprecise.core import Model, PolytopeModel, Space, Verdict, members_of, read_polytope_model, read_space
from imprecise.errors import InputError
from imprecise.evidence import MassFunction, focal_masks
from imprecise.inputs import read_each, read_list, read_table
from imprecise.spaces import (
    ByOutcome,
    Event,
    EventLike,
    Pairs,
    PmfLike,
    event_from_mask,
    mask_of,
    refusing_transposed,
    same_space,
)
from imprecise.support import check_subsets, explains_keywords, track

Layer = PolytopeModel | Pairs[NumberLike]  # a belief function, or its masses


def _cover(space: Space, supports: Iterable[int]) -> list[int]:
    """The union of the supports before each layer, and last of them all, which must be the whole space."""
    unions = list(accumulate(supports, or_, initial=0))
    if not (missing := ~event_from_mask(space, unions[-1])).is_empty:
        raise InputError(f"The layers do not cover {missing}; add a layer with mass there.")
    return unions


class ConditionalBelief(ConditionalEnvelope):
    """A full B-conditional belief function, which has bounds given every non-empty event.

    It is made from a C-class: a list of mass functions, the layers, whose focal sets together cover the space. The
    `belief` in E given H follows the generalised Bayesian rule. It is 1 if H lies in E, and otherwise
    `Bel(E & H) / (Bel(E & H) + Pl(H - E))` in the first layer where that denominator is positive. For a gamble, `lower`
    is the natural extension of these bounds.

    Parameters
    ----------
    space : Space
        The outcomes.
    layers : list
        The layers in order, or one model alone. Each is a `MassFunction`, another model whose lower probability is a
        belief function, or masses as a dict or as (event, mass) pairs. The attribute `layers` has them as mass
        functions.
    normalise : bool
        Divide the masses that are given as a dict or as pairs by their layer's total.

    Raises
    ------
    InputError
        If a layer is no belief function on the space, or the focal sets do not cover the space.
    ConflictError
        If a layer has mass on the empty set.

    See Also
    --------
    FullConditionalProbability : The precise case.

    References
    ----------
    Coletti, Petturiti and Vantaggi (2016), section 3.

    Examples
    --------
    >>> X = Space(["a", "b", "c"])
    >>> B = ConditionalBelief(X, [MassFunction(X, {"c": 1}), MassFunction.simple_support(X, "a", 1/2)])
    >>> B.bounds("a"), B.bounds("a", given={"a", "b"}), B.is_necessity
    ([0, 0], [1/2, 1], True)
    """

    _title = "Conditional belief function"

    def __init__(self, space: Space, layers: PolytopeModel | Iterable[Layer], *, normalise: bool = False) -> None:
        def read(layer: Layer) -> MassFunction:
            if isinstance(layer, Model):
                masses = MassFunction.of(read_polytope_model(layer))
            else:
                masses = MassFunction(space, layer, normalise=normalise)
            same_space(space, masses)
            members_of(masses)  # mass on the empty set is refused
            return masses

        listed = [layers] if isinstance(layers, Model) else read_list(layers, "layers", ordered=True)
        self.layers = tuple(read_each("Layer", read, listed))
        supports = [reduce(or_, focal_masks(layer)) for layer in self.layers]
        super().__init__(read_space(space), self.layers, _cover(space, supports))

    @property
    def is_necessity(self) -> bool:
        """Whether every layer's focal sets are nested, so that `belief` is a conditional necessity."""
        for layer in self.layers:
            for smaller, larger in pairwise(sorted(focal_masks(layer))):
                if smaller & ~larger:
                    return False
        return True

    def to_full_conditional(self) -> tuple[FullConditionalProbability, dict[tuple[int, int], Event]]:
        """A full conditional probability, and which outcomes its atoms allow, whose extensions have this envelope.

        Returns
        -------
        source : FullConditionalProbability
            Its atoms are (layer, number of a focal set), and each has that set's mass in its layer.
        compatible : dict
            The focal set of each atom, as `extend` takes it.

        Examples
        --------
        >>> X = Space(["a", "b"])
        >>> B = ConditionalBelief(X, [MassFunction.simple_support(X, "a", 1/2)])
        >>> source, compatible = B.to_full_conditional()
        >>> source.layers, compatible, source.extend(compatible, X).layers == B.layers
        (((1/2, 1/2),), {(0, 0): {a}, (0, 1): {a, b}}, True)
        """
        compatible, layers = {}, []
        for depth, layer in enumerate(self.layers):
            probabilities = {}
            for number, (focal, mass) in enumerate(layer.items()):
                compatible[depth, number] = focal
                probabilities[depth, number] = mass
            layers.append(probabilities)
        return FullConditionalProbability(Space(compatible), layers), compatible


class FullConditionalProbability(PmfLayers):
    """A probability `P(E | H)` for every non-empty H, even one of probability zero.

    It is made from layers: pmfs whose supports partition the space. The first layer p that gives H positive probability
    decides, and `P(E | H) = p(E & H) / p(H)`.

    Parameters
    ----------
    space : Space
        The outcomes.
    layers : list or table
        The pmfs in order, each a `Pmf`, a list or a dict by label. The attribute `layers` keeps them.
    normalise : bool
        Divide each layer by its total.

    Raises
    ------
    InputError
        If a layer is no pmf, the table is transposed, or the supports overlap or do not cover the space.

    See Also
    --------
    ConditionalProbability : Is given only some conditioning events.
    ConditionalBelief : Has mass functions as its layers.

    References
    ----------
    Coletti, Petturiti and Vantaggi (2016).

    Examples
    --------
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

    def __init__(self, space: Space, layers: Iterable[PmfLike], *, normalise: bool = False) -> None:
        read_pmf = partial(read_space(space).pmf, normalise=normalise)
        rows = read_table(layers, "layers", ordered=True)
        with refusing_transposed(space, rows):
            pmfs = read_each("Layer", read_pmf, rows)
        unions = _cover(space, (mask_of(pmf.support) for pmf in pmfs))
        for number, (pmf, earlier) in enumerate(zip(pmfs, unions, strict=False), 1):
            if not (shared := pmf.support & event_from_mask(space, earlier)).is_empty:
                raise InputError(f"The support of layer {number} overlaps an earlier one in {shared}; keep it in one.")
        super().__init__(space, pmfs, unions)

    @staticmethod
    def check_table(space: Space, table: ConditionalTable) -> Verdict:
        """Whether a table of conditional probabilities obeys the axioms.

        Given each H, the probabilities must be non-negative and additive, with `P(H | H) = 1` and
        `P(E | H) = P(E & H | H)`. The product rule asks that `P(E | H) = P(E | F) P(F | H)` when E lies in F and F
        in H.

        Parameters
        ----------
        space : Space
            The outcomes.
        table : dict or list of pairs
            The entries `{(E, H): P(E | H)}`, with an event as a label, a tuple of labels or an `Event`. It must hold
            each outcome of H given H, for every H of two outcomes or more.

        Returns
        -------
        Verdict
            The witness is the layers, or else the first violation, with its `axiom`, `event` and `given`.

        Raises
        ------
        InputError
            If an entry is missing, or has two values.

        Examples
        --------
        >>> table = {("a", ("a", "b")): 1/2, ("b", ("a", "b")): 1/3}
        >>> FullConditionalProbability.check_table(Space(["a", "b"]), table).witness.axiom
        'additivity'
        """
        return axioms.check(read_space(space), table)

    @classmethod
    def from_table(cls, space: Space, table: ConditionalTable) -> FullConditionalProbability:
        """From a table of conditional probabilities: the inverse of `to_table`.

        Parameters
        ----------
        space : Space
            The outcomes.
        table : dict or list of pairs
            The entries `{(E, H): P(E | H)}`, with an event as a label, a tuple of labels or an `Event`. It must hold
            each outcome of H given H, for every H of two outcomes or more.

        Returns
        -------
        FullConditionalProbability

        Raises
        ------
        InputError
            If an entry is missing or has two values, or an axiom of `check_table` fails. The error then names that
            axiom, and holds the violation as `witness`.

        Examples
        --------
        >>> X = Space(["a", "b"])
        >>> FullConditionalProbability.from_table(X, {("a", ("a", "b")): 1, ("b", ("a", "b")): 0}).layers
        ((1, 0), (0, 1))
        """
        verdict = cls.check_table(space, table)
        if not verdict:
            raise InputError(f"The table is no full conditional probability. {verdict.witness}", verdict.witness)
        return cls(space, verdict.witness)

    def to_table(self) -> dict[tuple[Event, Event], Rational]:
        """The probability of each outcome given each event that holds it, as the dict `{(E, H): P(E | H)}`."""
        check_subsets(len(self.space) + 6)  # an entry with its two events takes some 2^6 times a number's memory
        table = {}
        for mask in track(range(1, 1 << len(self.space)), "Conditioning events"):
            given = event_from_mask(self.space, mask)
            for outcome in given:
                event = self.space.event({outcome})
                table[event, given] = self.belief(event, given=given)
        return table

    @explains_keywords
    def probability(self, event: EventLike, *, given: EventLike | None = None) -> Rational:
        """The probability of an event E given H: `p(E & H) / p(H)`, for the first layer p with p(H) > 0.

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
        >>> F = FullConditionalProbability(Space(["a", "b", "c"]), [[0, 0, 1], [1/4, 3/4, 0]])
        >>> F.probability("a"), F.probability("a", given={"a", "b"})
        (0, 1/4)
        """
        return self.belief(event, given=given)

    def extend(self, compatible: ByOutcome[EventLike], space: Space) -> ConditionalBelief:
        """The envelope of all coherent extensions to another space.

        In each layer, an atom's probability becomes the mass of the set of outcomes that the atom allows.

        Parameters
        ----------
        compatible : dict, list or function
            For each atom, that is each outcome of this model's space, the event of `space` that it leaves possible.
        space : Space
            The new outcomes.

        Returns
        -------
        ConditionalBelief

        Raises
        ------
        InputError
            If an atom allows no outcome, or an outcome is allowed by no atom.

        References
        ----------
        Coletti, Petturiti and Vantaggi (2016), section 3.

        Examples
        --------
        >>> F = FullConditionalProbability(Space(["a", "b", "c"]), [[0, 0, 1], [1/4, 3/4, 0]])
        >>> B = F.extend({"a": "x", "b": {"x", "y"}, "c": "z"}, Space(["x", "y", "z"]))
        >>> B.bounds("x"), B.bounds("x", given={"x", "y"})
        ([0, 0], [1/4, 1])
        """
        layers, _ = self._extension(compatible, space)
        return ConditionalBelief(space, layers)
