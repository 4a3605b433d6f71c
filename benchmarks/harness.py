"""Runs each contender in a process of its own, so that its peak memory is its own."""

import itertools
import math
import multiprocessing
import operator
import resource
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Peer(NamedTuple):
    name: str
    run: Callable[[], Any]
    target: float | None = None  # how many times faster we aim to be
    share: float = 1  # the part of the job that it does; its time is scaled up, and our digest keeps that part
    exact: bool = True
    is_inner: bool = False  # its answers are pairs of bounds that may be too narrow


class Workload(NamedTuple):
    name: str
    run: Callable[[], Any]
    peers: tuple[Peer, ...] = ()
    digest: Callable[[Any], Any] = list  # puts an answer in comparable form, outside the timing
    peer_digest: Callable[[Any], Any] = list
    check: Callable[[Any], bool] | None = None  # of our digested answer, where the peers cannot confirm all of it


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    answer: Any


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _work(run: Callable[[], Any], digest: Callable[[Any], Any], repeats: int, pipe: Any) -> None:
    before, laps = _peak(), []
    while len(laps) < repeats and sum(laps) < 2:
        answer = None
        start = time.perf_counter()
        answer = run()
        laps.append(time.perf_counter() - start)
        if len(laps) == 1:
            grown = _peak() - before
            pipe.send(None)
    pipe.send(Measure(min(laps), grown, digest(answer)))


def measure(run: Callable[[], Any], digest: Callable[[Any], Any], patience: float, repeats: int = 7) -> Measure | None:
    """The best of a few runs and the memory that the first one added; None if that one takes too long."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(run, digest, repeats, theirs))
    process.start()
    theirs.close()
    try:
        return (ours.recv() or ours.recv()) if ours.poll(patience) else None
    finally:
        process.kill()
        process.join()


def agree(ours: Sequence[Any], theirs: Sequence[Any], peer: Peer) -> bool:
    """Whether two digested answers match in full. The tolerance for floats is relative, since masses can be tiny."""
    if len(ours) != len(theirs):
        return False
    if peer.is_inner:
        intervals = zip(ours[::2], theirs[::2], theirs[1::2], ours[1::2], strict=True)
        return all(a <= b or _is_close(a, b) for ends in intervals for a, b in itertools.pairwise(ends))
    return all(map(operator.eq if peer.exact else _is_close, ours, theirs))


def _is_close(first: Any, second: Any) -> bool:
    return math.isclose(first, second, rel_tol=1e-7, abs_tol=1e-12)


def show(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


HEADER = "| Workload | Ours | Peak | Peer | Its time | Its peak | Ratio | Target |\n" + "|---" * 8 + "|"


def report(workload: Workload, patience: float, with_peers: bool) -> bool:
    """Print the workload's rows; false if an answer is wrong or ours is not done in time. A wrong one gets no ratio."""
    ours = measure(workload.run, workload.digest, 10 * patience)
    if ours is None:
        print(f"| {workload.name} | over {show(10 * patience)} | | | | | | |", flush=True)
        return False
    name = workload.name.replace("{found}", f"{len(ours.answer):,}")
    if workload.check:  # in a process of its own too, so that it warms no cache for later workloads
        verdict = measure(lambda: workload.check(ours.answer), bool, 10 * patience, repeats=1)
        if not (verdict and verdict.answer):
            print(f"| {name} | CHECK FAILS | | | | | | |", flush=True)
            return False
    start, sound = f"| {name} | {show(ours.seconds)} | {ours.megabytes:.0f} MB |", True
    for peer in workload.peers if with_peers else ():
        theirs = measure(peer.run, workload.peer_digest, patience)
        seconds = (theirs.seconds if theirs else patience) / peer.share
        ratio, over = seconds / ours.seconds, "" if theirs else "over "
        target = "" if peer.target is None else f"{peer.target:g}x" + ("" if ratio >= peer.target else ", missed")
        shown = f"{over}{times(ratio)}"
        if theirs and not agree(ours.answer, theirs.answer, peer):
            shown, target, sound = "ANSWERS DIFFER", "", False
        memory = f"{theirs.megabytes:.0f} MB" if theirs else ""
        print(f"{start} {peer.name} | {over}{show(seconds)} | {memory} | {shown} | {target} |", flush=True)
        start = "| | | |"
    if start != "| | | |":
        print(f"{start} | | | | |", flush=True)
    return sound
