"""Runs each contender in a process of its own, so that its peak memory is its own."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple


class Peer(NamedTuple):
    name: str
    run: Callable[[], Any]
    target: float | None = None  # how many times faster we aim to be
    share: float = 1  # the part of the job that it does; its time is scaled up to the whole
    exact: bool = True
    is_inner: bool = False  # its answers are pairs of bounds that may be too narrow


class Workload(NamedTuple):
    name: str
    run: Callable[[], Any]
    peers: tuple[Peer, ...] = ()
    digest: Callable[[Any], Any] = list  # puts an answer in comparable form, outside the timing
    peer_digest: Callable[[Any], Any] = list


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


def agree(ours: Any, theirs: Any, peer: Peer) -> bool:
    if peer.share < 1:
        ours = ours[: len(theirs)]
    if peer.is_inner:
        return all((b - a) * (-1) ** place > -1e-6 for place, (a, b) in enumerate(zip(ours, theirs, strict=True)))
    if peer.exact:
        return bool(ours == theirs)
    return len(ours) == len(theirs) and all(abs(float(a) - b) < 1e-6 for a, b in zip(ours, theirs, strict=True))


def show(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


HEADER = "| Workload | Ours | Peak | Peer | Its time | Its peak | Ratio | Target |\n" + "|---" * 8 + "|"


def report(workload: Workload, patience: float, with_peers: bool) -> bool:
    """Print the workload's rows; false if an answer differs or ours is not done in time."""
    ours = measure(workload.run, workload.digest, 10 * patience)
    if ours is None:
        print(f"| {workload.name} | over {show(10 * patience)} | | | | | | |", flush=True)
        return False
    name = workload.name.replace("{found}", f"{len(ours.answer):,}")
    start, sound = f"| {name} | {show(ours.seconds)} | {ours.megabytes:.0f} MB |", True
    for peer in workload.peers if with_peers else ():
        theirs = measure(peer.run, workload.peer_digest, patience)
        seconds = (theirs.seconds if theirs else patience) / peer.share
        ratio, over = seconds / ours.seconds, "" if theirs else "over "
        target = "" if peer.target is None else f"{peer.target:g}x" + ("" if ratio >= peer.target else ", missed")
        if theirs and not agree(ours.answer, theirs.answer, peer):
            target, sound = "ANSWERS DIFFER", False
        memory = f"{theirs.megabytes:.0f} MB" if theirs else ""
        print(f"{start} {peer.name} | {over}{show(seconds)} | {memory} | {over}{times(ratio)} | {target} |", flush=True)
        start = "| | | |"
    if start != "| | | |":
        print(f"{start} | | | | |", flush=True)
    return sound
