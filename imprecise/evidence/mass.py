"""Mass functions: belief committed to sets of outcomes."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.arithmetic import Precision, Rational, exact, precision_of, read_masses, read_probability, symbolic
from imprecise.assessments import LowerProbability
from imprecise.core import Pmf, PolytopeModel, Space, pmf_from_point, read_space
from imprecise.display import Block, Reported, Sentence, blocks_of, markup
from imprecise.errors import ConflictError, InputError
from imprecise.evidence import conditioning
from imprecise.evidence.convolution import Weighted, collect
from imprecise.geometry.linear import Row, integers, product
from imprecise.geometry.polytopes import BeliefCore
from imprecise.geometry.set_functions import subsets
from imprecise.spaces import (
    Event,
    Masses,
    event_from_mask,
    mask_of,
    named,
    read_choice,
    read_condition,
    read_map,
    read_mask,
    read_pairs,
    read_values,
    row_of,
    weights_by_mask,
)
from imprecise.support import explains_keywords, lazy

Map = Callable[[Any], Any] | Mapping[Any, Any] | list[Any]


class MassFunction(PolytopeModel, Reported):
    """Masses on focal sets, given as a dict or as (event, mass) pairs. `m[A]` is the mass of an event.

    Its lower and upper previsions are Choquet integrals, found by the greedy rule. With `normalise`, the masses are
    divided by their total.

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

    def __init__(self, space: Space, pairs: Any, *, normalise: bool = False) -> None:
        self.space = read_space(space)
        masks, masses = [], []
        for event, mass in pairs.items() if type(pairs) is dict else read_pairs(pairs):
            mask = read_mask(space, event)
            if not mask and not isinstance(event, Event) and exact(mass):
                raise InputError(
                    f"The empty set has mass {exact(mass)}; move it, or rescale the other masses. "
                    "To keep it there, as the conjunctive rule does, write X.event(set())."
                )
            masks.append(mask)
            masses.append(mass)
        weights, self._total, self._precision = read_masses(
            masses, lambda k: f"The mass of {event_from_mask(space, masks[k])}", "masses", normalise
        )
        self._masks, self._weights = collect(masks, weights)
        if len(self._masks) < len(masks):
            self._weights = self._of(space, self._masks, self._weights, self._precision)._weights
            self._total = sum(self._weights)

    @staticmethod
    def _of(space: Space, masks: Row, weights: Row, precision: Precision) -> "MassFunction":
        """From distinct masks with positive weights, up to scale."""
        made, divisor = MassFunction.__new__(MassFunction), math.gcd(*weights)
        made.space, made._masks, made._precision = space, masks, precision
        made._weights = weights if divisor == 1 else [weight // divisor for weight in weights]
        made._total = sum(made._weights)
        return made

    @classmethod
    def vacuous(cls, space: Space) -> "MassFunction":
        """All mass on the whole frame: no evidence."""
        return cls(space, [(space, 1)])

    @classmethod
    def simple_support(cls, space: Space, event: Any, support: Any) -> "MassFunction":
        """Evidence that points to one event with the given strength, and otherwise says nothing."""
        support, precision = read_probability(support, "The support")
        return cls._of(space, *cls(space, [(event, support), (space, 1 - support)])._weighted, precision)

    @classmethod
    def from_multivalued(cls, pmf: Pmf, mapping: Map, space: Space) -> "MassFunction":
        """Carry each outcome's probability to the event of `space` that it implies.

        As in Dempster's construction, outcomes that imply the empty set are conditioned away.

        >>> witness = Space(["reliable", "not"]).pmf([0.9, 0.1])
        >>> X = Space(["limb", "no limb"])
        >>> MassFunction.from_multivalued(witness, {"reliable": "limb", "not": X}, X).bounds("limb")
        [9/10, 1]
        """
        if not isinstance(pmf, Pmf):
            raise InputError(f"Expected a pmf, made by X.pmf(...), not a {type(pmf).__name__}.")
        images = zip(pmf.space, read_values(pmf.space, mapping, complete="image"), strict=True)
        masks = [named(f"The image of {x!r}", read_mask, read_space(space), image) for x, image in images]
        return cls._of(space, *collect(masks, row_of(pmf)), precision_of(pmf)).normalised()

    @classmethod
    def of(cls, model: Any) -> "MassFunction":
        """The masses of a model whose lower probability is a belief function."""
        if isinstance(model, MassFunction):
            return model
        if isinstance(model, Pmf):
            return cls.from_multivalued(model, lambda outcome: {outcome}, model.space)
        verdict = LowerProbability.of(model).is_belief_function()
        if not verdict:
            event, mass = verdict.witness
            raise InputError(f"This is no belief function: {event} has Möbius mass {mass}. Use LowerProbability.of.")
        return cls._of(model.space, verdict.witness._masks, verdict.witness._weights, precision_of(model))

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

    def __getitem__(self, event: Any) -> Rational:
        return Rational(weights_by_mask(self._masses).get(read_mask(self.space, event), 0), self._total)

    def __len__(self) -> int:
        return len(self._masks)

    def __iter__(self) -> Any:
        return iter(self._masses)

    def __contains__(self, event: Any) -> bool:
        return super().__contains__(event) if isinstance(event, Pmf) else self[event] > 0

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

    def belief(self, event: Any) -> Rational:
        """The mass of the non-empty subsets of the event."""
        outside = ~read_mask(self.space, event)
        return Rational(sum([w for m, w in zip(self._masks, self._weights) if m and not m & outside]), self._total)  # noqa: B905

    def plausibility(self, event: Any) -> Rational:
        """The mass of the sets that meet the event."""
        inside = read_mask(self.space, event)
        return Rational(sum([w for m, w in zip(self._masks, self._weights) if m & inside]), self._total)  # noqa: B905

    def commonality(self, event: Any) -> Rational:
        """The mass of the supersets of the event."""
        inside = read_mask(self.space, event)
        return Rational(sum([w for m, w in zip(*self._weighted, strict=True) if m & inside == inside]), self._total)

    def normalised(self) -> "MassFunction":
        """The masses without that of the empty set, rescaled."""
        return self._normalised(self.space, self._masks, self._weights, self._precision) if 0 in self._masks else self

    @staticmethod
    def _normalised(space: Space, masks: Row, weights: Row, precision: Precision) -> "MassFunction":
        if 0 in masks:
            if len(masks) == 1:
                raise ConflictError("The conflict is total: no outcome is compatible with all the evidence.")
            place, masks, weights = masks.index(0), list(masks), list(weights)
            del masks[place], weights[place]
        return MassFunction._of(space, masks, weights, precision)

    def _spread(self, weights: Row) -> Pmf:
        members = self.normalised()._polytope.members
        return pmf_from_point(self.space, product(integers(weights), members.view(np.uint8)).tolist(), self._precision)

    def pignistic(self) -> Pmf:
        """The pmf that shares each mass equally within its focal set."""
        masks, weights = self.normalised()._weighted
        common = math.lcm(*{mask.bit_count() for mask in masks})
        return self._spread([weight * common // mask.bit_count() for mask, weight in zip(masks, weights, strict=True)])

    def plausibility_transform(self) -> Pmf:
        """The pmf proportional to the plausibilities of the single outcomes."""
        return self._spread(self.normalised()._weights)

    def discount(self, rate: Any) -> "MassFunction":
        """Move the share `rate` of every mass to the whole frame; 0 changes nothing and 1 leaves no evidence."""
        share, precision = read_probability(rate, "The discount rate")
        lost, whole = share.as_integer_ratio()
        weights = [weight * (whole - lost) for weight in self._weights] + [lost * self._total]
        return self._of(
            self.space, *collect([*self._masks, (1 << len(self.space)) - 1], weights), max(precision, self._precision)
        )

    def map(self, function: Map, space: Space) -> "MassFunction":
        """The images of the focal sets under a function into `space`: a marginal or a coarsening."""
        targets = np.array(read_map(self.space, function, read_space(space)))
        focal, outcomes = np.nonzero(subsets.members(self._masks, len(self.space)))
        images = np.zeros((len(self), len(space)), dtype=bool)
        images[focal, targets[outcomes]] = True
        return self._of(space, *collect(subsets.masks_of(images), self._weights), self._precision)

    def extend(self, function: Map, space: Space) -> "MassFunction":
        """The vacuous extension to a finer `space`: the preimages under a function from it into this frame.

        >>> X = Space(["a", "b"])
        >>> m = MassFunction(X, {"a": 1}).extend(lambda pair: pair[0], Space.product(X, X))
        >>> m.items(), m.map(lambda pair: pair[1], X).items()
        ([({(a, a), (a, b)}, 1)], [({a, b}, 1)])
        """
        sources = read_map(read_space(space), function, self.space)
        masks = subsets.masks_of(subsets.members(self._masks, len(self.space))[:, sources])
        for old, new in zip(self._masks, masks, strict=True):
            if old and not new:
                raise InputError(
                    f"Nothing in {space} maps into the focal set {event_from_mask(self.space, old)}; condition first."
                )
        return self._of(space, *collect(masks, self._weights), self._precision)

    @explains_keywords
    def condition(self, event: Any, *, rule: str | None = None) -> "MassFunction":
        """Condition by the `"dempster"`, `"geometric"` or `"bayesian"` rule. They disagree, so there is no default.

        The Bayesian rule is vacuous on an event with no belief, and is exact for events only: for a gamble,
        `lower(f, given=B)` can be tighter.

        >>> m = MassFunction(Space(["a", "b", "c"]), [("a", 1/3), ({"b", "c"}, 2/3)])
        >>> [m.condition({"a", "b"}, rule=rule).bounds("a") for rule in ("dempster", "geometric", "bayesian")]
        [[1/3, 1/3], [1, 1], [1/3, 1]]
        """
        if rule is None:
            raise InputError("Name the rule, since they disagree: rule='dempster', 'geometric' or 'bayesian'.")
        apply = conditioning.RULES[read_choice(rule, conditioning.RULES, "rule")]
        event = read_condition(self.space, event)
        masks, weights = apply(self.normalised()._weighted, mask_of(event))
        if not masks:
            measure = "plausibility" if rule == "dempster" else "belief"
            raise ConflictError(f"{event} has {measure} zero, so the {rule} rule is undefined.")
        return self._of(self.space, masks, weights, self._precision)

    def nonspecificity(self) -> Any:
        """The sum of m(A) log2 |A|, in bits. Each measure is a fraction, or else an exact sympy number.

        >>> m = MassFunction(Space(["a", "b", "c"]), [("a", 1/2), ({"b", "c"}, 1/2)])
        >>> m.nonspecificity(), m.dissonance(), m.confusion(), m.discord(), m.strife()
        (1/2, 1, 1, 1, 1)
        """
        return -self._entropy(len)

    def dissonance(self) -> Any:
        """Minus the sum of m(A) log2 Pl(A)."""
        return self._entropy(self.plausibility)

    def confusion(self) -> Any:
        """Minus the sum of m(A) log2 Bel(A)."""
        return self._entropy(self.belief)

    def discord(self) -> Any:
        """Minus the sum of m(A) log2 of the sum over B of m(B) |A & B| / |B|."""
        return self._entropy(self.pignistic().expectation)

    def strife(self) -> Any:
        """Minus the sum of m(A) log2 of the sum over B of m(B) |A & B| / |A|."""
        contour = self.space.gamble(lambda outcome: self.plausibility({outcome}))
        return self._entropy(lambda event: sum(contour * event) / len(event))

    def _entropy(self, argument: Callable[[Event], Any]) -> Any:
        self._members()
        factors: dict[Fraction, Fraction] = defaultdict(Fraction)
        for event, mass in self.items():
            factors[argument(event)] -= mass
        bits = symbolic.log2_sum(factors.items())
        return exact(bits) if bits.is_Rational else bits

    def _report(self) -> list[Block]:
        title = (
            f"Mass function on {markup.count(len(self.space), 'outcome')} with {markup.count(len(self), 'focal set')}"
        )
        return [Sentence(title), *blocks_of(self._masses)]
