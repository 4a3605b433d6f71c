"""Mass functions: belief committed to sets of outcomes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from fractions import Fraction
from itertools import compress
from typing import cast

import numpy as np

from imprecise.arithmetic import NumberLike, Precision, Rational, exact, precision_of, read_masses, read_probability
from imprecise.assessments import LowerProbability
from imprecise.core import (
    RULES,
    Bits,
    ConditioningRule,
    JointSpace,
    Pmf,
    PolytopeModel,
    Space,
    pmf_from_point,
    read_space,
)
from imprecise.credal import CredalSet
from imprecise.display import Block, Reported, Sentence, blocks_of, markup
from imprecise.errors import ConflictError, InputError
from imprecise.evidence import conditioning
from imprecise.evidence.conditioning import MassConditioningRule
from imprecise.evidence.entropy import entropy
from imprecise.evidence.focal_sets import Weighted, collect, mapped, spread, without_empty_set
from imprecise.geometry.linear import Row, coprime
from imprecise.geometry.polytopes import BeliefCore
from imprecise.geometry.set_functions import subsets
from imprecise.inputs import named, read_choice, read_list
from imprecise.spaces import (
    ByOutcome,
    Event,
    EventLike,
    EventOrder,
    Label,
    Masses,
    Pairs,
    PmfLike,
    event_from_mask,
    events_in_order,
    extent,
    mask_of,
    read_condition,
    read_event_vector,
    read_map,
    read_mask,
    read_pairs_on,
    read_queried_mask,
    read_values,
    row_of,
    weights_by_mask,
)
from imprecise.spaces.logic import Coordinates, VariableLike, read_variables
from imprecise.support import explains_keywords, lazy


class MassFunction(PolytopeModel, Reported):
    """A mass function: belief committed to sets of outcomes.

    The masses m(A) are non-negative and total 1, and the events with positive mass are the focal sets. `m[A]` is the
    mass of an event. The lower prevision of a gamble is its Choquet integral, found by the greedy rule: the sum of m(A)
    times the least payoff in A. The upper prevision takes the greatest payoff.

    Parameters
    ----------
    space : Space
        The frame of outcomes.
    pairs : dict or list of (event, mass)
        An event is a set of outcomes, one label, an `Event`, or the space itself for the whole frame. One that is
        listed twice gets the sum. To put mass on the empty set, write it as `space.event(set())`.
    normalise : bool
        Divide the masses by their total.

    Raises
    ------
    InputError
        If a mass is negative, the masses do not total 1, or a plain empty set has mass.

    See Also
    --------
    combine : Combines the mass functions of several sources.

    References
    ----------
    Shafer (1976), for the terms.

    Shafer (2016).

    Examples
    --------
    >>> X = Space(["sun", "rain", "snow"])
    >>> m = MassFunction(X, [("rain", 0.5), ({"rain", "snow"}, 0.3), (X, 0.2)])
    >>> m.belief({"rain", "snow"}), m.plausibility("snow"), m.lower([3, 1, 0]), m.pignistic()
    (4/5, 1/2, 1/2, (1/15, 43/60, 13/60))
    >>> m.keys(), m.values(), m.commonality("snow"), m.plausibility_transform()
    ([{rain}, {rain, snow}, {sun, rain, snow}], [1/2, 3/10, 1/5], 1/2, (2/17, 10/17, 5/17))
    >>> m.discount(1) == MassFunction.vacuous(X) == MassFunction.simple_support(X, "sun", 0)
    True
    >>> MassFunction.of(LowerProbability.of(m)) == m.normalised()
    True
    """

    # The mass of the focal set `_masks[k]` is `_weights[k] / _total`, and the weights have no common divisor.
    _masks: Row
    _weights: Row

    def __init__(self, space: Space, pairs: Pairs[NumberLike], *, normalise: bool = False) -> None:
        self.space = read_space(space)
        masks, masses = [], []
        for event, mass in pairs.items() if type(pairs) is dict else read_pairs_on(space, pairs):
            mask = read_mask(space, event)
            if not mask and not isinstance(event, Event) and exact(mass):
                raise InputError(
                    f"The empty set has mass {exact(mass)}; move it, or rescale the other masses. "
                    "To keep it there, as the conjunctive rule does, write X.event(set())."
                )
            masks.append(mask)
            masses.append(mass)
        read = read_masses(masses, lambda k: f"The mass of {event_from_mask(space, masks[k])}", "masses", normalise)
        self._set_masses(collect(masks, read.row), read.precision)

    def _set_masses(self, masses: Weighted, precision: Precision) -> None:
        self._masks, self._weights, self._precision = *masses, precision
        if math.gcd(*self._weights[:64]) > 1:  # a few weights mostly show that there is no common divisor
            self._weights = coprime(self._weights)
        self._total = sum(self._weights)

    @staticmethod
    def _of(space: Space, masses: Weighted, precision: Precision) -> MassFunction:
        made = MassFunction.__new__(MassFunction)
        made.space = space
        made._set_masses(masses, precision)
        return made

    @classmethod
    def vacuous(cls, space: Space) -> MassFunction:
        """All mass on the whole frame: no evidence.

        Parameters
        ----------
        space : Space
            The frame.

        Returns
        -------
        MassFunction

        Examples
        --------
        >>> MassFunction.vacuous(Space(["a", "b", "c"])).bounds("a")
        [0, 1]
        """
        return cls(space, [(space, 1)])

    @classmethod
    def simple_support(cls, space: Space, event: EventLike, support: NumberLike) -> MassFunction:
        """Evidence that points to one event with the given strength, and otherwise says nothing.

        The event gets the mass `support`, and the whole frame gets the rest.

        Parameters
        ----------
        space : Space
            The frame.
        event : set, label or Event
            A set of outcomes; one label that is no number stands for its own event.
        support : number
            The strength of the evidence, from 0 to 1.

        Returns
        -------
        MassFunction

        Raises
        ------
        InputError
            If the support is outside [0, 1].

        References
        ----------
        Shafer (2016).

        Examples
        --------
        >>> MassFunction.simple_support(Space(["limb", "no limb"]), "limb", 0.9).items()
        [({limb}, 9/10), ({limb, no limb}, 1/10)]
        """
        strength, precision = read_probability(support, "The support")
        masses = cls(space, [(event, strength), (space, 1 - strength)])
        return cls._of(space, masses._weighted, precision)

    @classmethod
    def from_multivalued(cls, pmf: Pmf, mapping: ByOutcome[EventLike], space: Space) -> MassFunction:
        """Carry each outcome's probability to the event of `space` that it implies.

        So m(A) is the probability of the outcomes whose image is A. Those with an empty image are conditioned away.

        Parameters
        ----------
        pmf : Pmf
            The probabilities, on a space of their own.
        mapping : dict, list or function
            The event of `space` that each outcome of the pmf implies.
        space : Space
            The frame of the result.

        Returns
        -------
        MassFunction

        Raises
        ------
        InputError
            If `pmf` is no `Pmf`, or an outcome has no image in `space`.
        ConflictError
            If all the probability goes to the empty set.

        References
        ----------
        Dempster (1967).

        Examples
        --------
        >>> witness = Space(["reliable", "not"]).pmf([0.9, 0.1])
        >>> X = Space(["limb", "no limb"])
        >>> MassFunction.from_multivalued(witness, {"reliable": "limb", "not": X}, X).bounds("limb")
        [9/10, 1]
        """
        if not isinstance(pmf, Pmf):
            raise InputError(f"Expected a pmf, made by X.pmf(...), not a {type(pmf).__name__}.")
        images = zip(pmf.space, read_values(pmf.space, mapping, complete="image"), strict=True)
        masks = [named(f"The image of {x!r}", read_mask, read_space(space), image) for x, image in images]
        return cls._of(space, collect(masks, row_of(pmf)), precision_of(pmf)).normalised()

    @classmethod
    def of(cls, model: PolytopeModel) -> MassFunction:
        """The masses of a model whose lower probability is a belief function.

        They are the Möbius transform of that lower probability L: m(A) is the sum of `(-1)^|A - B| L(B)` over the
        subsets B of A.

        Parameters
        ----------
        model : PolytopeModel
            A pmf, a credal set, a lower probability or the like.

        Returns
        -------
        MassFunction
            It has the model's bounds on events. On gambles its bounds can be wider.

        Raises
        ------
        InputError
            If some event has a negative Möbius mass.
        SureLossError
            If a credal set has no members.
        TooLargeError
            If it needs a table of more events than `limits.subsets`.

        Examples
        --------
        >>> MassFunction.of(models.possibility(Space(["a", "b", "c"]), [1, 0.6, 0.4])).items()
        [({a}, 2/5), ({a, b}, 1/5), ({a, b, c}, 2/5)]
        """
        if isinstance(model, MassFunction):
            return model
        if isinstance(model, Pmf):
            return cls.from_multivalued(model, lambda outcome: {outcome}, model.space)
        verdict = LowerProbability.of(model).is_belief_function()
        if not verdict:
            event, mass = verdict.witness
            raise InputError(f"This is no belief function: {event} has Möbius mass {mass}. Use LowerProbability.of.")
        weights = weights_by_mask(verdict.witness)
        return cls._of(model.space, (list(weights), list(weights.values())), precision_of(model))

    @classmethod
    def from_vector(
        cls, space: Space, values: Iterable[NumberLike], order: EventOrder, *, normalise: bool = False
    ) -> MassFunction:
        """From one mass for each of the 2^n events, as other packages keep them.

        Parameters
        ----------
        space : Space
            The frame.
        values : list or array
            The first is the mass of the empty set, which is kept.
        order : {"binary", "size"}
            On outcomes a, b, c the first is {}, a, b, ab, c, ac, bc, abc. The second is {}, a, b, c, ab, ac, bc, abc.
        normalise : bool
            Divide the masses by their total.

        Returns
        -------
        MassFunction

        Raises
        ------
        InputError
            If there are not 2^n values, one is negative, or they do not total 1.
        TooLargeError
            If there are more events than `limits.subsets`.

        Examples
        --------
        >>> m = MassFunction.from_vector(Space(["a", "b", "c"]), [0, 0.5, 0, 0.3, 0, 0, 0, 0.2], "binary")
        >>> m[{"a", "b"}], m.to_vector("size")
        (3/10, [0, 1/2, 0, 0, 3/10, 0, 0, 1/5])
        """
        return cls(space, read_event_vector(read_space(space), values, order), normalise=normalise)

    def to_vector(self, order: EventOrder) -> list[Rational]:
        """The mass of each of the 2^n events, as `from_vector` takes them.

        Parameters
        ----------
        order : {"binary", "size"}
            On outcomes a, b, c the first is {}, a, b, ab, c, ac, bc, abc. The second is {}, a, b, c, ab, ac, bc, abc.

        Returns
        -------
        list of Rational

        Raises
        ------
        TooLargeError
            If there are more events than `limits.subsets`.

        Examples
        --------
        >>> MassFunction.simple_support(Space(["a", "b"]), "b", 0.25).to_vector("binary")
        [0, 0, 1/4, 3/4]
        """
        weights = weights_by_mask(self._masses)
        return [Rational(weights.get(mask, 0), self._total) for mask in events_in_order(self.space, order)]

    @property
    def _weighted(self) -> Weighted:
        return self._masks, self._weights

    @lazy
    def _masses(self) -> Masses:
        return Masses(self.space, self._masks, self._weights, self._total)

    @lazy
    def _polytope(self) -> BeliefCore:
        if 0 in self._masks:
            raise ConflictError(f"The empty set has mass {self[set()]}, which no pmf can match; use .normalised().")
        return BeliefCore(subsets.members(self._masks, len(self.space)), self._weights)

    def __getitem__(self, event: EventLike) -> Rational:
        return Rational(weights_by_mask(self._masses).get(read_mask(self.space, event), 0), self._total)

    def __len__(self) -> int:
        return len(self._masks)

    def __iter__(self) -> Iterator[Event]:
        return iter(self._masses)

    def __contains__(self, item: object) -> bool:
        """Whether an event is a focal set, or whether a pmf belongs to the credal set."""
        try:
            is_focal = None if isinstance(item, Pmf) else self[item] > 0
        except InputError:
            if isinstance(item, Set | str):
                raise
            is_focal = None
        if is_focal is None:
            return super().__contains__(cast(PmfLike, item))
        values = read_list(item, "values") if isinstance(item, list | tuple | np.ndarray) else []
        is_corner = len(values) == len(self.space) and Counter(values) <= Counter({0: len(values) - 1, 1: 1})
        if is_corner and is_focal != super().__contains__(values):
            raise InputError(f"{item!r:.80} could be an event or a pmf; write X.event(...) or X.pmf(...).")
        return is_focal

    def values(self) -> list[Rational]:
        """The masses, in the order of `keys`."""
        return [mass for _, mass in self.items()]

    def keys(self) -> list[Event]:
        """The focal sets, smallest first."""
        return list(self)

    def items(self) -> list[tuple[Event, Rational]]:
        """Each focal set with its mass."""
        return list(self._masses.items())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MassFunction):
            return NotImplemented
        return self.space == other.space and weights_by_mask(self._masses) == weights_by_mask(other._masses)

    def __hash__(self) -> int:
        return hash((self.space, frozenset(weights_by_mask(self._masses).items())))

    @explains_keywords
    def belief(self, event: EventLike) -> Rational:
        """The belief Bel(A): the total mass of the non-empty subsets of the event A.

        Parameters
        ----------
        event : set, label or Event
            A set of outcomes; one label that is no number stands for its own event.

        Returns
        -------
        Rational
            It is the event's lower probability, if the empty set has no mass.

        Examples
        --------
        >>> X = Space(["a", "b", "c"])
        >>> m = MassFunction(X, [("a", 0.5), ({"b", "c"}, 0.3), (X, 0.2)])
        >>> m.belief("b"), m.belief({"b", "c"})
        (0, 3/10)
        """
        outside = ~read_queried_mask(self.space, event)
        return self._mass_of(mask != 0 and not mask & outside for mask in self._masks)

    @explains_keywords
    def plausibility(self, event: EventLike) -> Rational:
        """The plausibility Pl(A): the total mass of the sets that meet the event A.

        Parameters
        ----------
        event : set, label or Event
            A set of outcomes; one label that is no number stands for its own event.

        Returns
        -------
        Rational
            It is the event's upper probability, 1 - Bel(not A), if the empty set has no mass.

        Examples
        --------
        >>> X = Space(["a", "b", "c"])
        >>> m = MassFunction(X, [("a", 0.5), ({"b", "c"}, 0.3), (X, 0.2)])
        >>> m.plausibility("a"), m.plausibility("b")
        (7/10, 1/2)
        """
        inside = read_queried_mask(self.space, event)
        return self._mass_of(mask & inside != 0 for mask in self._masks)

    @explains_keywords
    def commonality(self, event: EventLike) -> Rational:
        """The commonality Q(A): the total mass of the supersets of the event A.

        The conjunctive rule of combination multiplies the commonalities of its sources.

        Parameters
        ----------
        event : set, label or Event
            A set of outcomes; one label that is no number stands for its own event.

        Returns
        -------
        Rational

        Examples
        --------
        >>> X = Space(["a", "b", "c"])
        >>> m = MassFunction(X, [("a", 0.5), ({"b", "c"}, 0.3), (X, 0.2)])
        >>> m.commonality({"b", "c"}), m.commonality({"a", "b"})
        (1/2, 1/5)
        """
        inside = read_queried_mask(self.space, event)
        return self._mass_of(mask & inside == inside for mask in self._masks)

    def _mass_of(self, flags: Iterable[bool]) -> Rational:
        """The total mass of the focal sets that are flagged."""
        return Rational(sum(compress(self._weights, flags)), self._total)

    def normalised(self) -> MassFunction:
        """The masses without that of the empty set, rescaled: m(A) / (1 - m({})).

        Returns
        -------
        MassFunction

        Raises
        ------
        ConflictError
            If all the mass is on the empty set.

        Examples
        --------
        >>> X = Space(["a", "b"])
        >>> MassFunction(X, [(X.event(set()), 0.2), ("a", 0.6), (X, 0.2)]).normalised().items()
        [({a}, 3/4), ({a, b}, 1/4)]
        """
        return self._of(self.space, without_empty_set(self._weighted), self._precision) if 0 in self._masks else self

    def pignistic(self) -> Pmf:
        """The pmf that shares each mass equally within its focal set.

        An outcome gets the sum of `m(A) / |A|` over the focal sets A that hold it. Mass on the empty set is first
        rescaled away.

        Returns
        -------
        Pmf

        Raises
        ------
        ConflictError
            If all the mass is on the empty set.

        References
        ----------
        Smets and Kennes (1994).

        Examples
        --------
        >>> MassFunction.simple_support(Space(["a", "b"]), "a", 0.5).pignistic()
        (3/4, 1/4)
        """
        masks, weights = without_empty_set(self._weighted)
        common = math.lcm(*{mask.bit_count() for mask in masks})
        shares = [weight * common // mask.bit_count() for mask, weight in zip(masks, weights, strict=True)]
        return pmf_from_point(self.space, spread((masks, shares), len(self.space)), self._precision)

    def plausibility_transform(self) -> Pmf:
        """The pmf proportional to the plausibilities of the single outcomes.

        Returns
        -------
        Pmf

        Raises
        ------
        ConflictError
            If all the mass is on the empty set.

        References
        ----------
        Cobb and Shenoy (2006).

        Examples
        --------
        >>> MassFunction.simple_support(Space(["a", "b"]), "a", 0.5).plausibility_transform()
        (2/3, 1/3)
        """
        return pmf_from_point(self.space, spread(without_empty_set(self._weighted), len(self.space)), self._precision)

    def discount(self, rate: NumberLike) -> MassFunction:
        """Weaken the evidence: move the share `rate` of every mass to the whole frame.

        Each mass becomes (1 - rate) m(A), and the frame gets `rate` on top.

        Parameters
        ----------
        rate : number
            From 0, which changes nothing, to 1, which leaves no evidence.

        Returns
        -------
        MassFunction

        Raises
        ------
        InputError
            If the rate is outside [0, 1].

        Examples
        --------
        >>> MassFunction(Space(["a", "b"]), {"a": 1}).discount(0.1).items()
        [({a}, 9/10), ({a, b}, 1/10)]
        """
        share, precision = read_probability(rate, "The discount rate")
        lost, whole = share.as_integer_ratio()
        frame = (1 << len(self.space)) - 1
        kept = [weight * (whole - lost) for weight in self._weights]
        discounted = collect([*self._masks, frame], [*kept, lost * self._total])
        return self._of(self.space, discounted, max(precision, self._precision))

    def map(self, function: ByOutcome[Label], space: Space) -> MassFunction:  # type: ignore[override]
        """Move each mass to the image of its focal set under a function into `space`: a marginal or a coarsening.

        Parameters
        ----------
        function : dict, list, function or Variable
            The outcome of `space` to which each outcome of this frame goes.
        space : Space
            The frame of the result.

        Returns
        -------
        MassFunction

        Raises
        ------
        InputError
            If an outcome has no image in `space`.

        Examples
        --------
        >>> m = MassFunction(Space(["sun", "rain", "snow"]), [("sun", 0.4), ({"rain", "snow"}, 0.6)])
        >>> m.map({"sun": "dry", "rain": "wet", "snow": "wet"}, Space(["dry", "wet"])).items()
        [({dry}, 2/5), ({wet}, 3/5)]
        """
        targets = read_map(self.space, function, read_space(space))
        return self._of(space, mapped(self._weighted, targets, len(space)), self._precision)

    def marginal(self, *variables: VariableLike) -> MassFunction:  # type: ignore[override]
        """Move each mass to the projection of its focal set on some variables or expressions.

        Parameters
        ----------
        *variables : Variable, Proposition or str
            Variables of the frame, their names, or expressions in them; one by one or as one list.

        Returns
        -------
        MassFunction
            Its frame holds the joint values of those variables.

        Raises
        ------
        InputError
            If no variable is given, or one is not of this frame.

        Examples
        --------
        >>> A, B = propositions("A B")
        >>> MassFunction(A.space, {A & B: 0.7, A ^ B: 0.3}).marginal(A).items()
        [(A, 7/10), (\N{DOWN TACK}, 3/10)]
        """
        coordinates = Coordinates.of(read_variables(variables, self.space))
        space = coordinates.own_space(JointSpace)
        return self._of(space, mapped(self._weighted, coordinates.places(), len(space)), self._precision)

    def extend(self, function: ByOutcome[Label], space: Space) -> MassFunction:
        """The vacuous extension to a finer `space`: each mass moves to the preimage of its focal set.

        Parameters
        ----------
        function : dict, list, function or Variable
            The outcome of this frame to which each outcome of `space` belongs.
        space : Space
            The finer frame.

        Returns
        -------
        MassFunction

        Raises
        ------
        InputError
            If an outcome of `space` has no image in this frame, or nothing maps into some focal set.

        Examples
        --------
        >>> X = Space(["a", "b"])
        >>> x, y = variables(x=X, y=X)
        >>> m = MassFunction(X, {"a": 1}).extend(x, x.space)
        >>> m.items(), m.map(y, X).items()
        ([(x = a, 1)], [({a, b}, 1)])
        """
        sources = read_map(read_space(space), function, self.space)
        masks = subsets.masks_of(subsets.members(self._masks, len(self.space))[:, sources])
        for old, new in zip(self._masks, masks, strict=True):
            if old and not new:
                raise InputError(
                    f"Nothing in {space} maps into the focal set {event_from_mask(self.space, old)}; condition first."
                )
        return self._of(space, collect(masks, self._weights), self._precision)

    @explains_keywords
    def condition(  # type: ignore[override]
        self, event: EventLike, *, rule: MassConditioningRule | ConditioningRule | None = None
    ) -> MassFunction | CredalSet:
        """Condition on an event B by Dempster's, the geometric or the Bayesian rule, or as any other model.

        - `"natural"` and `"regular"` condition the credal set, whose bounds are those of `given=B`.
        - `"dempster"` cuts each focal set down to B: `Pl(A | B) = Pl(A & B) / Pl(B)`.
        - `"geometric"` keeps only the focal sets inside B: `Bel(A | B) = Bel(A & B) / Bel(B)`.
        - `"bayesian"` takes the lower envelope of the conditional probabilities:
          `Bel(A | B) = Bel(A & B) / (Bel(A & B) + Pl(B - A))`.

        The Bayesian rule is vacuous on an event with no belief, and is exact for events only: for a gamble,
        `lower(f, given=B)` can be tighter.

        Parameters
        ----------
        event : set, label or Event
            A set of outcomes; one label that is no number stands for its own event.
        rule : {"natural", "regular", "dempster", "geometric", "bayesian"}
            The rules disagree, so there is no default.

        Returns
        -------
        MassFunction or CredalSet
            Natural and regular extension give a credal set, which need be the core of no belief function. The other
            rules give masses on the same frame, whose focal sets lie inside B.

        Raises
        ------
        InputError
            If no rule is named, or the event is empty.
        ConflictError
            If B has plausibility zero under Dempster's rule, or belief zero under the geometric rule.
        TooLargeError
            If the Bayesian rule passes `limits.subsets` or `limits.mass_digits`.

        See Also
        --------
        compare_conditioning : Shows the rules side by side.

        References
        ----------
        Dempster (1967), for Dempster's rule.

        Fagin and Halpern (1991), for the Bayesian rule.

        Examples
        --------
        >>> m = MassFunction(Space(["a", "b", "c"]), [("a", 1/3), ({"b", "c"}, 2/3)])
        >>> [m.condition({"a", "b"}, rule=rule).bounds("a") for rule in ("dempster", "geometric", "bayesian")]
        [[1/3, 1/3], [1, 1], [1/3, 1]]
        """
        if rule is None:
            raise InputError(
                "Name the rule, since they disagree: rule='natural', 'regular', 'dempster', 'geometric' or 'bayesian'."
            )
        if read_choice(rule, [*RULES, *conditioning.RULES], "rule") in RULES:
            return super().condition(event, rule=cast(ConditioningRule, rule))
        apply = conditioning.RULES[cast(MassConditioningRule, rule)]
        given = read_condition(self.space, event)
        masks, weights = apply(without_empty_set(self._weighted), mask_of(given))
        if not masks:
            measure = "plausibility" if rule == "dempster" else "belief"
            raise ConflictError(f"{given} has {measure} zero, so the {rule} rule is undefined.")
        return self._of(self.space, (masks, weights), self._precision)

    def nonspecificity(self) -> Bits:
        """How large the focal sets are: the sum of `m(A) log2 |A|`, in bits.

        Returns
        -------
        Rational or sympy number
            It is a fraction, or else an exact sympy number. So are `dissonance`, `confusion`, `discord` and `strife`.

        Raises
        ------
        ConflictError
            If the empty set has mass. The other four measures refuse that too.

        Examples
        --------
        >>> m = MassFunction(Space(["a", "b", "c"]), [("a", 1/2), ({"b", "c"}, 1/2)])
        >>> m.nonspecificity(), m.dissonance(), m.confusion(), m.discord(), m.strife()
        (1/2, 1, 1, 1, 1)
        """
        return entropy(self, lambda event: Fraction(1, len(event)))

    def dissonance(self) -> Bits:
        """Minus the sum of `m(A) log2 Pl(A)` over the focal sets, in bits."""
        return entropy(self, self.plausibility)

    def confusion(self) -> Bits:
        """Minus the sum of `m(A) log2 Bel(A)` over the focal sets, in bits."""
        return entropy(self, self.belief)

    def discord(self) -> Bits:
        """Minus the sum of `m(A) log2 d(A)`, in bits, where d(A) is the sum over B of `m(B) |A & B| / |B|`."""
        return entropy(self, self.pignistic().expectation)

    def strife(self) -> Bits:
        """Minus the sum of `m(A) log2 s(A)`, in bits, where s(A) is the sum over B of `m(B) |A & B| / |A|`."""
        contour = self.space.gamble(lambda outcome: self.plausibility({outcome}))
        return entropy(self, lambda event: Fraction(sum(contour * event), len(event)))

    def _report(self) -> list[Block]:
        title = f"Mass function on {extent(self.space)} with {markup.count(len(self), 'focal set')}"
        return [Sentence(title), *blocks_of(self._masses)]


# What other packages see of a mass function. These are functions, so that they stay out of users' tab completion.


def core_of(masses: MassFunction) -> BeliefCore:
    """The pmfs that dominate the belief function."""
    return masses._polytope


def focal_masks(masses: MassFunction) -> Row:
    """The focal sets as bit masks, in no particular order."""
    return masses._masks
