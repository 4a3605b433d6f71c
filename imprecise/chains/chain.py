"""A Markov chain with a model in place of each row of its transition matrix."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import Any, cast

from imprecise.arithmetic import NumberLike, Rational, Rounded, known_to, precision_of
from imprecise.chains.certificate import HittingCertificate, as_answer, sparse_row
from imprecise.chains.evolution import Trajectory, lower_expectation, read_steps
from imprecise.chains.hitting import HittingBounds, HittingQuery, TransitionGraph, solve_hitting
from imprecise.chains.rounding import (
    DoubtfulTransition,
    doubtful_exits,
    doubtful_successors,
    has_jumped,
    transition_without,
)
from imprecise.chains.rows import StateModel, idm_rows, precise_row, read_chain_rows, read_state_model
from imprecise.chains.summary import transition_table
from imprecise.chains.transition import Move, Transition
from imprecise.core import (
    SIDES,
    ConditioningRule,
    Interval,
    PolytopeModel,
    Side,
    Space,
    Value,
    polytope_of,
    read_space,
    small_beside,
    twin_of,
)
from imprecise.credal import CredalSet
from imprecise.display import Block, Reported, Sentence, markup
from imprecise.errors import InputError
from imprecise.inputs import read_choice
from imprecise.spaces import (
    ByOutcome,
    Event,
    EventLike,
    Gamble,
    GambleLike,
    Label,
    event_from_flags,
    flags_of,
    numeric,
    read_event,
    read_gamble,
    row_of,
    scale_of,
)
from imprecise.support import Cached, Memo, lazy, track

Observations = Iterable[GambleLike | None]


class MarkovChain(Cached, Rounded, Reported, Value):
    """An imprecise Markov chain: the next state follows some member of the present state's row.

    That member may be another at each step, and may depend on the whole past. Bounds come from the lower transition
    operator T: for a gamble f, (Tf)(x) is the lower prevision of f under the row of the state x. Each query takes
    `start`: a state, a set of states, or a model, written as a row is.

    Parameters
    ----------
    space : Space
        The states.
    rows : dict, list, 2-D array, sparse matrix, DataFrame or function
        A row for each state. It is any consistent model on the states; or a probability or a range for each next state,
        as a list, or as a dict that leaves out the impossible ones; or the one state that follows for sure; or a set of
        states, of which one follows.
    normalise : bool, default False
        Divide each row of probabilities by its total, as a table of counts needs.

    Raises
    ------
    InputError
        If a row is missing, or is on another space.
    SureLossError
        If a row is inconsistent.

    References
    ----------
    De Cooman, Hermans and Quaeghebeur (2009).

    Examples
    --------
    >>> X = Space(["works", "worn", "broken"])
    >>> chain = MarkovChain(X, {"works": ["80-90%", "10-20%", 0], "worn": [0, "1/2", "1/2"], "broken": "broken"})
    >>> chain.after(2, start="works").bounds("broken"), chain.hitting_time("broken", start="works")
    ([1/20, 1/10], [7, 12])
    >>> chain.rows["worn"]
    (0, 1/2, 1/2)
    """

    def __init__(self, space: Space, rows: ByOutcome[StateModel], *, normalise: bool = False) -> None:
        self.space = read_space(space)
        self._rows = tuple(read_chain_rows(space, rows, normalise))
        self._precision = precision_of(*self._rows)

    @classmethod
    def learn(
        cls, space: Space, sequences: Iterable[Label] | Iterable[Iterable[Label]], s: NumberLike = 2
    ) -> MarkovChain:
        """The chain whose rows are the imprecise Dirichlet models of the observed transitions.

        If a state was left N times, n of them for the state y, its row gives y the bounds n/(N + s) and
        (n + s)/(N + s).

        Parameters
        ----------
        space : Space
            The states. One that was never left gets a vacuous row.
        sequences : list or dict
            One observed sequence of states, or a list or dict of several.
        s : number, default 2
            The strength of the prior, as in `models.idm`.

        Returns
        -------
        MarkovChain

        Raises
        ------
        InputError
            If an observation is not a state.

        Examples
        --------
        >>> chain = MarkovChain.learn(Space(["dry", "wet"]), [["dry", "dry", "wet"], ["wet", "dry", "dry"]])
        >>> chain.rows["dry"].bounds("wet")
        [1/5, 3/5]
        """
        return cls(space, idm_rows(read_space(space), sequences, s))

    @property
    def rows(self) -> Mapping[Any, PolytopeModel]:
        """The model of the next state, for each state."""
        return MappingProxyType(dict(zip(self.space, self._rows, strict=True)))

    @lazy
    def _transition(self) -> Transition:
        return Transition(list(map(polytope_of, self._rows)))

    def _start(self, start: StateModel) -> PolytopeModel:
        return read_state_model(self.space, start, "The start")

    def after(self, steps: int, *, start: StateModel) -> CredalSet:
        """The credal set of the state after some steps.

        Its lower prevision of f is that of `T^steps f` at the start, where T is the lower transition operator.

        Parameters
        ----------
        steps : int
            How many transitions are made. With 0, it is the start.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.

        Returns
        -------
        CredalSet
            On the states.

        Raises
        ------
        TooLargeError
            If the numbers would pass `limits.chain_digits`.

        References
        ----------
        De Cooman, Hermans and Quaeghebeur (2009).

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), [["80-90%", "10-20%"], [0.5, 0.5]])
        >>> chain.after(2, start="up").bounds("up"), chain.after(1, start=[0.5, 0.5]).bounds("up")
        ([37/50, 43/50], [13/20, 7/10])
        """
        return self.trajectory(read_steps(steps, self._transition), start=start)[-1]

    def filtered(self, likelihoods: Observations, *, start: StateModel) -> CredalSet:
        """The credal set of the last state, given one noisy observation after each step.

        Each member of the chain is updated by Bayes's rule. As in `update`, the members under which the observations
        are impossible drop out.

        Parameters
        ----------
        likelihoods : list, 2-D array or DataFrame
            For each step, the probability of what was observed, in each state. A state or a set of states says that the
            chain was seen to be there, and None that nothing was observed.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.

        Returns
        -------
        CredalSet
            On the states.

        Raises
        ------
        ConflictError
            If no member allows the observations. It names the first impossible one.
        TooLargeError
            If the numbers would pass `limits.chain_digits`.

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), [["80-90%", "10-20%"], [0.5, 0.5]])
        >>> alarm = {"up": 0.1, "down": 0.9}
        >>> chain.filtered([None, alarm], start="up").bounds("down")
        [63/106, 117/154]
        """
        return self.trajectory(likelihoods=likelihoods, start=start)[-1]

    def trajectory(
        self, steps: int | None = None, *, start: StateModel, likelihoods: Observations | None = None
    ) -> Trajectory:
        """The credal set of the state at each step: those of `after`, or with `likelihoods` those of `filtered`.

        Each uses only the observations up to its own step. Steps beyond the last observation are a forecast.

        Parameters
        ----------
        steps : int, optional
            The last step. By default it is the number of observations.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.
        likelihoods : list, 2-D array or DataFrame, optional
            An observation for each step from 1, as in `filtered`.

        Returns
        -------
        Trajectory
            The credal sets of the steps from 0 to `steps`.

        Raises
        ------
        InputError
            If neither `steps` nor `likelihoods` is given, or there are more observations than steps.
        ConflictError
            If no member allows the observations.
        TooLargeError
            If the numbers would pass `limits.chain_digits`.

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), [["80-90%", "10-20%"], [0.5, 0.5]])
        >>> chain.trajectory(2, likelihoods=["down"], start="up").bounds("up")
        [[1, 1], [0, 0], [1/2, 1/2]]
        """
        if steps is None and likelihoods is None:
            raise InputError("Give a number of steps, or likelihoods=[...] with an observation for each step.")
        first = self._start(start)
        states = trajectory_of(self, first, steps, likelihoods)
        if states._rules_out_states:  # so that what is left may have come by a doubtful transition
            for event in twin_of(first).doubtful_outcomes:
                raise twin_of(first).refusal(event, "regular", f"A start in {event}")
            for doubt in self._doubtful_successors:
                raise doubt.refusal()
        return states

    def total(self, reward: GambleLike, steps: int, *, start: StateModel) -> Interval:
        """Bounds on the expected sum of the rewards of the first `steps` states, the start included.

        They can be narrower than the sum of the bounds for each step.

        Parameters
        ----------
        reward : gamble or event
            What each visit to a state pays, as a list or a dict. For an event, the sum is the number of visits to it.
        steps : int
            How many states count: those at the steps from 0 to `steps - 1`.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.

        Returns
        -------
        Interval

        Raises
        ------
        TooLargeError
            If the numbers would pass `limits.chain_digits`.

        References
        ----------
        Termine, Antonucci, Facchini and Primiero (2021).

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), [["80-90%", "10-20%"], [0.5, 0.5]])
        >>> chain.total({"up": 100, "down": -50}, 2, start="up"), chain.total("down", 3, start="up")
        ([170, 185], [6/25, 23/50])
        """
        gamble, first = numeric(read_gamble(self.space, reward)), self._start(start)
        count = read_steps(steps, self._transition)
        ends = self._least_total(gamble, count, first), -self._least_total(-gamble, count, first)
        return known_to(Interval(ends), precision_of(self, gamble, first))

    def _least_total(self, reward: Gamble, steps: int, start: PolytopeModel) -> Rational:
        rewards = row_of(reward)
        ahead, scale = list(rewards) if steps else [0] * len(rewards), 1
        for _ in track(range(steps - 1), "Steps"):
            expected, denominator = self._transition.apply(ahead)
            scale *= denominator
            ahead = [now * scale + later for now, later in zip(rewards, expected, strict=True)]
        return lower_expectation(polytope_of(start), ahead, scale * scale_of(reward))

    def hitting_probability(self, target: EventLike, *, start: StateModel) -> Interval:
        """Exact bounds on the probability of ever being in the target.

        As a function of the state, the lower bound is the least non-negative h with h = 1 in the target and h = Th
        outside it. T is the lower transition operator; the upper bound takes the upper one.

        Parameters
        ----------
        target : state or set of states
            Where the chain is to arrive.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.

        Returns
        -------
        Interval

        References
        ----------
        Krak, T'Joens and De Bock (2019).

        Examples
        --------
        >>> step = ("2/5", "3/5")
        >>> ruin = MarkovChain(Space(range(4)), {0: 0, 1: {0: step, 2: step}, 2: {1: step, 3: step}, 3: 3})
        >>> ruin.hitting_probability(3, start=1)
        [4/19, 9/19]
        """
        return self._hitting_bounds(target, start, is_time=False)

    def hitting_time(self, target: EventLike, *, start: StateModel) -> Interval:
        """Exact bounds on the expected number of steps until the chain is first in the target.

        As a function of the state, the lower bound is the least non-negative h with h = 0 in the target and h = 1 + Th
        outside it. T is the lower transition operator; the upper bound takes the upper one.

        Parameters
        ----------
        target : state or set of states
            Where the chain is to arrive.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.

        Returns
        -------
        Interval
            The time is 0 from within the target, and `math.inf` for a member that may never get there.

        References
        ----------
        Krak, T'Joens and De Bock (2019).

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), {"up": ["80-100%", "0-20%"], "down": "down"})
        >>> chain.hitting_time("down", start="up")
        [5, inf]
        """
        return self._hitting_bounds(target, start, is_time=True)

    def explain_hitting_probability(
        self, target: EventLike, *, start: StateModel, side: Side = "lower"
    ) -> HittingCertificate:
        """The certificate of one end of `hitting_probability`: the precise chain that attains it.

        Parameters
        ----------
        target : state or set of states
            Where the chain is to arrive.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.
        side : {"lower", "upper"}, default "lower"
            Which end to explain.

        Returns
        -------
        HittingCertificate
            It has the `value` and the `chain`, and `check()` verifies them.

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), {"up": ["80-100%", "0-20%"], "down": "down"})
        >>> why = chain.explain_hitting_probability("down", start="up")
        >>> why.value, why.chain.rows["up"], why.check()
        (0, (1, 0), True)
        """
        return self._certificate(target, start, False, side)

    def explain_hitting_time(self, target: EventLike, *, start: StateModel, side: Side = "lower") -> HittingCertificate:
        """The certificate of one end of `hitting_time`: the precise chain that attains it.

        Parameters
        ----------
        target : state or set of states
            Where the chain is to arrive.
        start : state, set of states, list, dict or model
            What is known of the state at step 0, written as a row is.
        side : {"lower", "upper"}, default "lower"
            Which end to explain.

        Returns
        -------
        HittingCertificate
            It has the `value` and the `chain`, and `check()` verifies them.

        Examples
        --------
        >>> chain = MarkovChain(Space(["up", "down"]), {"up": ["80-90%", "10-20%"], "down": "down"})
        >>> why = chain.explain_hitting_time("down", start="up", side="upper")
        >>> why.values, why.check()
        ({'up': 10, 'down': 0}, True)
        """
        return self._certificate(target, start, True, side)

    def _read_target(self, target: EventLike) -> Event:
        is_state = isinstance(target, Hashable) and not isinstance(target, Event | frozenset) and target in self.space
        if isinstance(target, int) and not is_state:
            self.space.index(target)  # which names the nearest state
        return read_event(self.space, {cast(Label, target)} if is_state else target)

    @lazy
    def _hittings(self) -> Memo[tuple[HittingBounds, list[DoubtfulTransition]]]:
        return Memo()

    @lazy
    def _doubtful_successors(self) -> list[DoubtfulTransition]:
        return list(doubtful_successors(self._rows))

    def _hitting(self, query: HittingQuery, start: PolytopeModel) -> tuple[HittingBounds, Fraction | float, Move]:
        """The hitting bounds from all states; and the bound from the start, with the member that attains it."""

        def solved() -> tuple[HittingBounds, list[DoubtfulTransition]]:
            graph = TransitionGraph(self._transition, small_beside(self._precision.error))
            hitting = solve_hitting(self._transition, query, graph.classify(query))
            return hitting, [*self._doubtful_successors, *doubtful_exits(self._rows, graph.exits)]

        hitting, doubts = self._hittings.recall(query, solved)
        value, move = hitting.from_start(sparse_row(start), query.is_lower)
        if value == math.inf:
            endless, twin = event_from_flags(self.space, hitting.infinite), twin_of(start)
            rule: ConditioningRule = "natural" if query.is_lower else "regular"
            if twin.is_possible_by_rounding_alone(endless, rule):
                raise twin.refusal(endless, rule, f"A start in {endless}")
        if doubts:
            other = transition_without(doubts, self._rows)
            otherwise = solve_hitting(other, query, TransitionGraph(other).classify(query))
            if has_jumped(value, otherwise.from_start(sparse_row(start), query.is_lower)[0], self._rows):
                raise doubts[0].refusal()
        return hitting, value, move

    def _hitting_bounds(self, target: EventLike, start: StateModel, is_time: bool) -> Interval:
        flags, first = tuple(flags_of(self._read_target(target))), self._start(start)
        queries = [HittingQuery(flags, is_time, is_lower) for is_lower in (True, False)]
        ends = [as_answer(self._hitting(query, first)[1]) for query in queries]
        return known_to(Interval(ends), precision_of(self, first))

    def _certificate(self, target: EventLike, start: StateModel, is_time: bool, side: Side) -> HittingCertificate:
        event, first = self._read_target(target), self._start(start)
        is_lower = read_choice(side, SIDES, "side") == "lower"
        hitting, value, move = self._hitting(HittingQuery(tuple(flags_of(event)), is_time, is_lower), first)
        transition, states = self._transition, range(len(self.space))
        moves = transition.matrix(transition.policy([0] * len(states))).moves(states) | hitting.moves
        return HittingCertificate(
            event,
            is_time,
            side,
            as_answer(value),
            dict(zip(self.space, map(as_answer, hitting.values()), strict=True)),
            MarkovChain(self.space, [precise_row(self.space, moves[state], self._rows[state]) for state in states]),
            precise_row(self.space, move, first),
            transition,
            first,
        )

    def _value(self) -> Hashable:
        return self.space, self._rows

    def _report(self) -> list[Block]:
        title = f"Markov chain on {markup.count(len(self.space), 'state')}, with the probability of each transition:"
        return [Sentence(title), transition_table(self.space, self._transition.rows)]


def trajectory_of(chain: MarkovChain, start: PolytopeModel, steps: int | None, likelihoods: object) -> Trajectory:
    """The states of a chain, with no regard to whether rounding alone makes a transition possible."""
    return Trajectory([chain._start(start), *chain._rows], chain._transition, steps, likelihoods)
