"""The state of a chain as time passes, with or without noisy observations of it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from numbers import Integral, Number
from typing import overload

import numpy as np

from imprecise.arithmetic import EXACT, Precision, Rational, Rounded, known_to, precision_of
from imprecise.chains.markov_step import evolved
from imprecise.chains.transition import Transition
from imprecise.core import Interval, PolytopeModel, Space, polytope_of
from imprecise.credal import CredalSet, Derivation
from imprecise.display import Block, Reported, Sentence, Table, markup
from imprecise.errors import ConflictError, InputError
from imprecise.geometry.linear import Row
from imprecise.geometry.polytopes import Polytope
from imprecise.inputs import is_frame, named, read_list, read_table
from imprecise.learning import Bayes, Likelihood, linear_map_of
from imprecise.spaces import Event, Gamble, GambleLike, names_of, numeric, read_gamble, row_of, scale_of
from imprecise.support import check_horizon, lazy, thresholds, track


def read_steps(steps: object, transition: Transition) -> int:
    if isinstance(steps, float | np.floating) and float(steps).is_integer():
        steps = int(steps)
    if not isinstance(steps, Integral) or isinstance(steps, bool):
        advice = "; hitting_probability and hitting_time have no horizon" if steps == np.inf else ""
        raise InputError(f"The number of steps is {steps!r:.60}, and must be a whole number{advice}.")
    if int(steps) < 0:
        raise InputError(f"The number of steps is {steps}; it cannot be negative.")
    check_horizon(int(steps), transition.bits_per_step, transition.size)
    return int(steps)


def _read_observations(space: Space, likelihoods: object) -> list[object]:
    """The observations, one for each step. A list of numbers is read as a list of states, if it can be."""
    if is_frame(likelihoods) or getattr(likelihoods, "ndim", 1) > 1:
        return read_table(likelihoods, "likelihoods", ordered=True)
    listed = read_list(likelihoods, "likelihoods", ordered=True)
    if not any(isinstance(item, Number) and item in space for item in listed):
        return read_table(listed, "likelihoods")
    return [None if isinstance(item, float) and math.isnan(item) else item for item in listed]  # as pandas has None


class Evolved(Derivation):
    """The state after some steps. The sources are the start and then the rows; `likelihoods` are by step, from 1."""

    def __init__(
        self, sources: Sequence[PolytopeModel], steps: int, likelihoods: Mapping[int, Row], precision: Precision = EXACT
    ) -> None:
        super().__init__(sources, precision)
        self.space, self.steps, self.likelihoods = sources[1].space, steps, likelihoods

    @lazy
    def transition(self) -> Transition:
        return Transition(self._parts()[1:])

    def _build(self) -> Polytope:
        return evolved(polytope_of(self.sources[0]), self.transition, self.steps, self.likelihoods)

    def title(self) -> str:
        return f"The state after {markup.count(self.steps, 'step')}: a credal set"


class Trajectory(Rounded, Reported, Sequence[CredalSet]):
    """The credal set of a chain's state at each step, from step 0.

    It is a sequence: `steps[k]` is the `CredalSet` after k steps, and a slice gives a list of them.

    Attributes
    ----------
    space : Space
        The states.

    See Also
    --------
    MarkovChain.trajectory : Makes it.
    plot, plotting.bands : These draw it.

    Examples
    --------
    >>> chain = MarkovChain(Space(["up", "down"]), {"up": ["80-90%", "10-20%"], "down": "down"})
    >>> steps = chain.trajectory(2, start="up")
    >>> steps.bounds("up"), steps[2].lower("up")
    ([[1, 1], [4/5, 9/10], [16/25, 81/100]], 16/25)
    """

    def __init__(
        self, sources: Sequence[PolytopeModel], transition: Transition, steps: object, likelihoods: object = None
    ) -> None:
        self.space, self._sources, self._transition = sources[1].space, sources, transition
        observations = [] if likelihoods is None else _read_observations(self.space, likelihoods)
        self._steps = read_steps(len(observations) if steps is None else steps, transition)
        if self._steps < len(observations):
            raise InputError(f"Got {len(observations)} observations for {markup.count(self._steps, 'step')}.")
        self._likelihoods: dict[int, Row] = {}
        self._precision = EXACT
        if observations:
            self._observe(observations)

    def _observe(self, observations: Sequence[object]) -> None:
        """Read one observation for each step, while following the states that are still possible."""
        possible = polytope_of(self._sources[0]).support
        for step, observation in enumerate(track(observations, "Observations"), 1):
            successors = [self._transition.successors[state] for state in np.flatnonzero(possible)]
            possible = np.bincount(np.concatenate(successors), minlength=len(self.space)) > 0
            if observation is not None:
                self._likelihoods[step] = named(f"Observation {step}", self._read_likelihood, observation, step)
                possible &= np.array(list(map(bool, self._likelihoods[step])))
            if not possible.any():
                raise ConflictError(
                    f"Observation {step}, {observation!r:.80}, has probability zero under every member of the chain, "
                    "given the start and the observations before it."
                )

    @property
    def _rules_out_states(self) -> bool:
        """Whether some observation has likelihood zero in some state."""
        return not all(map(all, self._likelihoods.values()))

    def _read_likelihood(self, observation: object, step: int) -> Row:
        rule: Bayes | Likelihood
        if isinstance(observation, Bayes | Likelihood):
            rule = observation
        elif isinstance(observation, Set | Event | str) or observation in self.space:
            is_state = not isinstance(observation, Event) and observation in self.space
            rule = Bayes({observation} if is_state else observation)
        elif isinstance(observation, Number):
            raise InputError(f"{observation} is not a state of {self.space}, nor a likelihood for each state.")
        else:
            rule = Likelihood(observation)  # type: ignore[arg-type]
        linear = linear_map_of(rule, self.space)
        if linear.residue:
            linear.refuse_residue(self[step])
        self._precision = max(self._precision, linear.precision)
        return linear.transfer.pull_row([1] * len(self.space))

    def __len__(self) -> int:
        return self._steps + 1

    @overload
    def __getitem__(self, index: int) -> CredalSet: ...

    @overload
    def __getitem__(self, index: slice) -> list[CredalSet]: ...

    def __getitem__(self, index: int | slice) -> CredalSet | list[CredalSet]:
        if isinstance(index, slice):
            return [self[step] for step in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"There is no step {index}; this trajectory ends at step {self._steps}.")
        steps = range(len(self))[index]
        seen = {step: row for step, row in self._likelihoods.items() if step <= steps}
        description = Evolved(self._sources, steps, seen, self._precision)
        description.transition = self._transition
        return CredalSet(description)

    def bounds(self, x: GambleLike) -> list[Interval]:
        """The lower and upper prevision of a gamble, or probability of an event, at each step.

        Parameters
        ----------
        x : gamble or event
            A list or dict with a payoff for each state, or a set of states. A state that is no number may stand alone.

        Returns
        -------
        list of Interval
            One for each step, from step 0.

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), {"up": ["80-90%", "10-20%"], "down": "down"})
        >>> chain.trajectory(2, start="up").bounds({"up": 100, "down": 0})
        [[100, 100], [80, 90], [64, 81]]
        """
        gamble = numeric(read_gamble(self.space, x))
        if self._likelihoods:
            return [self[step].bounds(gamble) for step in track(range(len(self)), "Steps")]
        precision = precision_of(gamble, *self._sources)
        pairs = zip(self._lower_previsions(gamble), self._lower_previsions(-gamble), strict=True)
        return [known_to(Interval((lower, -against)), precision) for lower, against in pairs]

    def _lower_previsions(self, gamble: Gamble) -> Iterator[Rational]:
        """The lower prevision at each step, with nothing observed: one backward recursion serves every horizon."""
        start, row, scale = polytope_of(self._sources[0]), row_of(gamble), scale_of(gamble)
        for step in track(range(len(self)), "Steps"):
            if step:
                row, denominator = self._transition.apply(row)
                scale *= denominator
            yield lower_expectation(start, row, scale)

    def _report(self) -> list[Block]:
        title = f"The states of a chain on {markup.count(len(self.space), 'state')}, over "
        title += markup.count(self._steps, "step")
        repeats = 5 if self._likelihoods else 1  # of the recursion, in the search for a conditional bound
        if len(self.space) > markup.MOST_ITEMS or self._steps * repeats * len(self.space) > thresholds.SHOWN_WORK:
            return [Sentence(f"{title}; ask for its .bounds(event), or plot it.")]

        def row(step: int) -> list[object]:
            model = self[step]
            return [str(step), *(model.bounds({state}) for state in self.space)]

        return [Sentence(title), Table(["step", *names_of(self.space)], len(self), row, most_rows=8)]


def lower_expectation(start: Polytope, row: Row, scale: int) -> Rational:
    """The lower expectation, under the start, of the gamble `row / scale`."""
    value = start.least_value(row)
    assert value is not None
    return Rational(value.numerator, value.denominator * scale)
