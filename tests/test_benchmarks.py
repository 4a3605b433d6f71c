"""The benchmarks accept right answers, and reject wrong ones from either side. The instances here are tiny."""

import math
import random
from fractions import Fraction
from functools import partial

import pytest

pytest.importorskip("cdd.gmp")
pytest.importorskip("resource")  # the harness needs Unix

from benchmarks import engine, harness, instances, logic, markov, measures, networks, sampling, theories
from benchmarks.harness import Peer, Workload, agree
from imprecise import Space, models

EXACT, FLOATS = Peer("exact", list), Peer("floats", list, exact=False)
INNER = Peer("inner", list, exact=False, is_inner=True)


@pytest.mark.parametrize(
    ("peer", "theirs", "verdict"),
    [
        (INNER, [0.3, 0.4], True),
        (INNER, [0.25, 0.5 + 1e-15], True),
        (INNER, [1, 0], False),
        (INNER, [0.4, 0.3], False),
        (INNER, [0.2, 0.4], False),
        (INNER, [0.3, 0.6], False),
        (INNER, [math.nan] * 2, False),
        (FLOATS, [0.25, 0.5 + 1e-15], True),
        (FLOATS, [0.25, math.nan], False),
        (EXACT, [0.25, 0.5 + 1e-15], False),
        (EXACT._replace(share=0.5), [], False),
    ],
)
def test_agreement(peer, theirs, verdict):
    assert agree([Fraction(1, 4), Fraction(1, 2)], theirs, peer) == verdict


def test_tiny_masses_are_told_apart():
    assert not agree([Fraction(1, 10**7)], [2e-7], FLOATS)


def paired(ours, theirs, *job, exact=False):
    return Workload("", partial(ours, *job), (Peer("", partial(theirs, *job), exact=exact),))


def entropy_ranges(rng):
    jobs = [(Space(range(4)), *measures._intervals(rng, 4))]
    return paired(partial(measures._ranges, models.probability_intervals), measures._intervals_by_peers, jobs)._replace(
        digest=lambda ends: list(map(float, ends))
    )


WORKLOADS = {
    "bounds": lambda rng: engine.bounds("", instances.prices(rng, 6, 3), instances.gambles(rng, 3, 3), None, None),
    "coherence": lambda rng: engine.coherence("", instances.prices(rng, 20, 3), None),
    "envelope": lambda rng: engine.envelope(rng, 5, 25),
    "vertices": lambda rng: engine.vertices("", instances.prices(rng, 6, 3), None, None),
    "pooling": lambda rng: engine.pooling(instances.points(rng, 9, 3), "`cdd.gmp`", None),
    "dempster": lambda rng: theories.dempster(rng, 4, 40, None),
    "conditional": lambda rng: theories.conditional_coherence(rng, 6, 8, None),
    "intervals": lambda rng: theories.named_bound(rng, 5),
    "decisions": lambda rng: next(theories.decisions(rng, 20, 3)),
    "logic": lambda rng: paired(logic._ours, logic._linprog, 4, logic._knowledge(rng, 4, 5), logic._query),
    "chain": lambda rng: paired(markov._after, markov._after_in_floats, *markov._dense(rng, 3), [1, 5, 2], 3),
    "hitting": lambda rng: paired(markov._hitting, markov._hitting_by_hand, *markov._dense(rng, 3), exact=True),
    "entropy": entropy_ranges,
}


def changed(entry):
    if isinstance(entry, list | tuple):
        return type(entry)([changed(entry[0]), *entry[1:]])
    return not entry if isinstance(entry, bool) else entry + Fraction(1, 10**5) * (abs(entry) or 1)


def wrong_answers(answer):
    yield from ([], answer[1:], answer + answer[:1])
    yield from ([*answer[:place], changed(entry), *answer[place + 1 :]] for place, entry in enumerate(answer))


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_comparison_passes_and_notices_any_change(name):
    if name == "dempster":
        pytest.importorskip("pyds")
    workload = WORKLOADS[name](random.Random(1))
    ours, peer = workload.digest(workload.run()), workload.peers[name == "bounds"]
    theirs = workload.peer_digest(peer.run())
    assert ours and agree(ours, theirs, peer)
    assert not any(agree(wrong, theirs, peer) for wrong in wrong_answers(ours))
    assert not any(agree(ours, wrong, peer) for wrong in wrong_answers(theirs))


def test_network_bounds_that_are_too_wide_fail_their_check():
    workload = networks.conditional_queries("", [networks._like_crepo(random.Random(1), 2, 1)])
    bounds = workload.run()
    assert workload.check(bounds) and not workload.check([0, 1, 0, 1])
    assert not any(map(workload.check, wrong_answers(bounds)))


def test_pyagrum_is_asked_the_same_question():
    """On a precise network its sampling is exact. The target is the last of seven nodes."""
    pytest.importorskip("pyagrum")
    parents, sizes, tables, target, seen = networks._like_crepo(random.Random(41), 4, 0)
    query = parents, sizes, [{key: row[:1] * 2 for key, row in table.items()} for table in tables], target, seen
    assert target == 6 and agree(networks._ours(*query), networks._sampled(*query), FLOATS)


@pytest.mark.parametrize(
    ("theirs", "check", "words"), [(1, any, " 1x |"), (2, any, "ANSWERS DIFFER"), (1, lambda _: False, "CHECK FAILS")]
)
def test_a_wrong_answer_fails_the_run_and_gets_no_ratio(monkeypatch, capsys, theirs, check, words):
    monkeypatch.setattr(harness, "measure", lambda run, digest, *_, **__: harness.Measure(1, 0, digest(run())))
    workload = Workload("Job", lambda: [1], (Peer("peer", lambda: [theirs]),), check=check)
    is_sound, printed = harness.report(workload, 1, with_peers=True), capsys.readouterr().out
    assert words in printed and is_sound == ("1x" in words) == ("1x" in printed)


@pytest.mark.parametrize("value", [0.3, math.nan])
def test_an_estimate_that_stays_wrong_gets_no_time(value):
    with pytest.raises(AssertionError, match="do not come within"):
        sampling.time_to_error(lambda samples, seed: value, 0.001, 1)
