import math
import pickle
import random
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imprecise import (
    ConflictError,
    InputError,
    MassFunction,
    Space,
    TooLargeError,
    combination_table,
    combine,
    conflict,
    limits,
)
from imprecise.evidence import convolution
from tests import shapes
from tests.oracles import normalised, subsets


def by_definition(sources, rule, frame):
    if rule == "murphy":
        average = {A: sum(m.get(A, 0) for m in sources) / len(sources) for source in sources for A in source}
        return by_definition([average] * len(sources), "dempster", frame)
    result = Counter()
    for choice in product(*(source.items() for source in sources)):
        sets, masses = zip(*choice, strict=True)
        meet, join = frozenset.intersection(*sets), frozenset.union(*sets)
        if rule == "pcr6" and not meet:
            for A, mass in choice:
                result[A] += math.prod(masses) * mass / sum(masses)
        else:
            result[{"disjunctive": join, "yager": meet or frame, "dubois_prade": meet or join}.get(rule, meet)] += (
                math.prod(masses)
            )
    if rule == "dempster":
        result.pop(frozenset(), None)
    total = sum(result.values())
    return {A: mass / total for A, mass in result.items()}


@pytest.mark.parametrize("path", ["loop", "dense", "sorted"])
@pytest.mark.parametrize("rule", ["dempster", "conjunctive", "disjunctive", "yager", "dubois_prade", "pcr6", "murphy"])
@given(data=st.data(), size=st.integers(1, 4))
def test_rules_follow_their_definitions(monkeypatch, path, rule, data, size):
    monkeypatch.setattr("imprecise.evidence.convolution.LOOP_PAIRS", 200 if path == "loop" else 0)
    monkeypatch.setattr(convolution, "limits", type(limits)(subsets=0 if path == "sorted" else 2**22))
    X, sources = shapes.space(size), data.draw(st.lists(shapes.masses(size), min_size=1, max_size=3))
    if expected := by_definition(sources, rule, frozenset(X)):
        assert dict(combine([MassFunction(X, m) for m in sources], rule=rule).items()) == expected
    else:
        with pytest.raises(ConflictError):
            combine([MassFunction(X, m) for m in sources], rule=rule)


@pytest.mark.parametrize(("size", "top"), [(7, 9), (7, 10**12), (40, 9), (62, 10**12), (63, 9), (200, 10**30)])
def test_larger_combinations(size, top):
    rng, X = random.Random(size), shapes.space(size)
    sets = [list({frozenset(rng.sample(X.outcomes, rng.randint(1, size))) for _ in range(40)}) for _ in range(2)]
    sources = [dict(zip(focal, normalised([rng.randint(1, top) for _ in focal]), strict=True)) for focal in sets]
    for rule in ("dempster", "dubois_prade"):
        assert dict(combine([MassFunction(X, m) for m in sources], rule=rule).items()) == by_definition(
            sources, rule, X
        )


def weights(m):
    sets = subsets(m.space)
    return {A: math.prod(F(m.commonality(B)) ** (-1) ** (len(B - A) + 1) for B in sets if A <= B) for A in sets[1:-1]}


@given(st.data(), st.integers(1, 4))
def test_the_cautious_rule_takes_the_least_weights(data, size):
    m, n = (MassFunction(shapes.space(size), data.draw(shapes.masses(size))).discount(0.2) for _ in range(2))
    assert weights(combine(m, n, rule="cautious")) == {A: min(w, weights(n)[A]) for A, w in weights(m).items()}
    assert combine(m, m, rule="cautious") == m


X = Space(["M", "T", "C"])
DOCTORS = MassFunction(X, {"M": 0.99, "T": 0.01}), MassFunction(X, {"C": 0.99, "T": 0.01})


def test_near_total_and_total_conflict():
    assert combine(*DOCTORS).items() == [({"T"}, 1)] and conflict(*DOCTORS) == F(9999, 10000)
    with pytest.raises(ConflictError, match="total"):
        combine(MassFunction(X, {"M": 1}), MassFunction(X, {"C": 1}))


def test_mass_on_the_empty_set_is_never_ignored():
    raw = combine(*DOCTORS, rule="conjunctive")
    assert raw.belief(X) == F(1, 10000) and raw.normalised() == combine(*DOCTORS) == combine(raw)
    for call in (lambda: raw.lower("T"), lambda: raw.explain("T"), lambda: combine(raw, raw, rule="yager")):
        with pytest.raises(ConflictError, match="normalised"):
            call()


def test_a_chain_of_fifty_stays_exact():
    m = MassFunction.vacuous(X)
    for _ in range(50):
        m = combine(m, MassFunction.simple_support(X, "M", F(1, 97)))
    assert m["M"] == 1 - F(96, 97) ** 50


def test_the_table_lists_every_intersection():
    lines = repr(pickle.loads(pickle.dumps(combination_table(*DOCTORS)))).splitlines()
    assert len(lines) == 5 and lines[1].split()[:3] == ["{M}", "{T}", "{}"] and lines[2].endswith("9801/10000")


def test_refusals():
    with pytest.raises(InputError, match="Source 1 has no mass on the whole frame"):
        combine(*DOCTORS, rule="cautious")
    with pytest.raises(InputError, match="Source 2 is on"):
        combine(DOCTORS[0], MassFunction.vacuous(shapes.space(3)))
    with pytest.raises(InputError, match=r"MassFunction\.of"):
        combine(DOCTORS[0], X.pmf([1, 0, 0]))
    with pytest.raises(TooLargeError):
        combine(DOCTORS * 20, rule="pcr6")


@pytest.mark.parametrize("rule", ["pcr6", "murphy", "cautious", "bayesian"])
def test_a_loop_is_refused_once_its_numbers_are_too_long(monkeypatch, rule):
    monkeypatch.setattr(limits, "mass_digits", 300)
    rng, Y = random.Random(0), shapes.space(4)

    def source():
        return MassFunction(Y, [(A, rng.randint(1, 99)) for A in subsets(Y) if A], normalise=True)

    m = source()
    with pytest.raises(TooLargeError, match="over 300 digits"):
        for _ in range(200):
            if rule == "bayesian":
                m = m.discount(0.1).condition(set(Y.outcomes[:3]), rule=rule)
                m = combine(m, source(), rule="disjunctive")
            else:
                m = combine(m, source().discount(0.5) if rule != "cautious" else combine(m, source()), rule=rule)
            assert max(mass.denominator for mass in m.values()) < 10**1000


def test_dempsters_rule_has_no_limit_on_digits(monkeypatch):
    monkeypatch.setattr(limits, "mass_digits", 10)
    assert combine([MassFunction.simple_support(X, "M", F(1, 97))] * 50)["M"] == 1 - F(96, 97) ** 50


@pytest.mark.parametrize("query", ["belief", "plausibility", "commonality"])
def test_two_outcomes_are_offered_as_one_event(query):
    with pytest.raises(InputError, match=r"write \{'M', 'T'\}"):
        getattr(DOCTORS[0], query)("M", "T")
