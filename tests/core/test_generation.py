"""Probability logic on spaces that are not listed, against the same problem on a flat space."""

import itertools
import random
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import and_

import numpy as np
import pytest

from imprecise import (
    AcceptableGambles,
    CredalSet,
    LowerPrevision,
    P,
    SureLossError,
    TooLargeError,
    choose,
    limits,
    propositions,
)
from tests.logic import Twins


def models_of(seed):
    twins = Twins(random.Random(seed))
    named, flat = twins.statements(twins.rng.randint(0, 4))
    return twins, LowerPrevision(twins.named, named), LowerPrevision(twins.flat, flat)


@pytest.mark.parametrize("seed", range(60))
def test_verdicts_and_their_witnesses(seed, listing):
    _, named, flat = models_of(seed)
    assert bool(named.avoids_sure_loss()) == bool(flat.avoids_sure_loss())
    for question in ("avoids_partial_loss", "is_coherent"):
        verdict = getattr(named, question)()
        assert bool(verdict) == bool(getattr(flat, question)()) and verdict.witness.check() and repr(verdict)
    if flat.avoids_partial_loss():
        found, expected = ([(s.lower, s.upper) for s in model.corrected().statements] for model in (named, flat))
        assert found == expected
    else:
        with pytest.raises(SureLossError):
            named.lower(named.space)


@pytest.mark.parametrize("seed", range(60))
def test_bounds_and_their_certificates(seed, listing):
    twins, named, flat = models_of(seed)
    for rule in ("natural", "regular") if flat.avoids_partial_loss() else ():
        (x, y), (B, C) = twins.subject(), twins.condition(0.8)
        expected = flat.bounds(y, given=C, rule=rule)
        assert named.bounds(x, given=B, rule=rule) == expected
        assert CredalSet.of(named).lower(x, given=B, rule=rule) == CredalSet.of(flat).lower(y, given=C, rule=rule)
        assert named.variance(x, given=B, rule=rule) == flat.variance(y, given=C, rule=rule)
        for side, value in zip(("lower", "upper"), expected, strict=True):
            why = named.explain(x, given=B, rule=rule, side=side)
            assert why.value == value == why.pmf.expectation(x) and why.check() and "True" not in repr(why)
        assert named.explain(x).pmf in CredalSet.of(named)


@pytest.mark.parametrize("seed", range(15))
def test_decisions_and_acceptable_gambles(seed, listing):
    twins, named, flat = models_of(seed)
    options, twin_options = zip(*(twins.gamble() for _ in range(4)), strict=True)
    for criterion in ("maximin", "maximality", "e_admissibility") if flat.avoids_partial_loss() else ():
        assert choose(named, options, criterion) == choose(flat, twin_options, criterion)
    cones = AcceptableGambles(twins.named, options[:2]), AcceptableGambles(twins.flat, twin_options[:2])
    assert (options[2] in cones[0]) == (twin_options[2] in cones[1])


EVENTS = propositions([f"A{n}" for n in range(20)])
SPACE = EVENTS[0].space


def test_frechets_bounds_on_fifty_events():
    events = propositions([f"A{n}" for n in range(50)])
    chances = [1 - Fraction(n % 3 + 1, 200) for n in range(50)]
    model = LowerPrevision(events[0].space, [P(A) == x for A, x in zip(events, chances, strict=True)])
    assert model.bounds(reduce(and_, events)) == (sum(chances) - 49, min(chances))
    assert model.bounds(sum(n * A for n, A in enumerate(events))).width == 0


def test_a_chain_of_conditionals_on_twenty_propositions_also_behind_probability_zero():
    first, *chain = EVENTS
    steps = [P(B, given=A & first) >= 0.9 for A, B in itertools.pairwise(chain)]
    model = LowerPrevision(SPACE, [P(first) == 0, P(chain[0], given=first) >= 0.9, *steps])
    why = model.explain(chain[-1], given=first)
    assert why.value == Fraction(9, 10) ** 19 and why.zero_layers and why.check() and model.is_coherent()
    assert "outcomes" not in vars(SPACE)


def test_a_certificate_must_hold_in_the_outcomes_that_it_does_not_list():
    A, B, *_ = EVENTS
    why = LowerPrevision(SPACE, [P(A) >= 0.9, P(B) >= 0.9]).explain(A & B)
    unseen = next(w for w in itertools.product([True, False], repeat=20) if w not in why.pmf.space)
    assert why.check() and not replace(why, gamble=why.gamble - SPACE.event(unseen) / 10**30).check()
    loss = LowerPrevision(SPACE, [P(A, given=B) >= 0.6, P(~A, given=B) >= 0.6]).avoids_partial_loss().witness
    assert loss.check() and loss.event == B and loss.stakes == (1, 1)
    for wrong in (
        {"stakes": (1, 2)},
        {"stakes": (0, 0)},
        {"event": A & B},
        {"event": ~~A},
        {"payoff": loss.payoff * 2},
    ):
        assert not replace(loss, **wrong).check()


def test_computed_floats_do_not_clash_on_a_large_space():
    rng = np.random.default_rng(1)
    joint = rng.dirichlet(np.ones(8)).reshape(2, 2, 2)
    A, B, C, *_ = EVENTS
    statements = [P(A) == joint[1].sum(), P(~A) == joint[0].sum(), P(A & B) == joint[1, 1].sum()]
    statements += [P(B, given=A) == joint[1, 1].sum() / joint[1].sum(), P(C, given=~A) >= joint[0, :, 1].sum()]
    model = LowerPrevision(SPACE, statements)
    assert model.is_coherent() and abs(model.lower(A & ~B) - Fraction(joint[1, 0].sum())) < 1e-11


def test_a_certificate_does_not_depend_on_earlier_queries():
    def model():
        return LowerPrevision(SPACE, [P(A ^ B) >= 0.6 for A, B in itertools.pairwise(EVENTS)])

    used = model()
    used.bounds(EVENTS[3] & EVENTS[9], given=EVENTS[4])
    assert repr(used.explain(EVENTS[0] ^ EVENTS[2])) == repr(model().explain(EVENTS[0] ^ EVENTS[2]))


def test_tangled_formulas_are_refused_and_the_limit_can_be_raised(monkeypatch):
    events = propositions([f"A{n}" for n in range(40)])
    tangled = LowerPrevision(events[0].space, [P(A & B) >= 0.1 for A, B in itertools.combinations(events, 2)])
    with pytest.raises(TooLargeError, match=r"limits\.assignments"):
        tangled.lower(events[0])
    clique = [P(A & B) >= 0.1 for A, B in itertools.combinations(EVENTS[:8], 2)]
    assert LowerPrevision(SPACE, clique).lower(EVENTS[0]) == 0.1
    monkeypatch.setattr(limits, "assignments", 100)
    with pytest.raises(TooLargeError):
        LowerPrevision(SPACE, clique).lower(EVENTS[0])
