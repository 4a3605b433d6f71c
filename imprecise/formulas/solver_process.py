"""Deciding a script in the language SMT-LIB, with z3 in a process of its own.

Within Python's process, z3 can swallow a Ctrl-C, or run on for minutes past its timeout. A process can always be
killed. It holds nothing but the present question, so no object is the worse for that.

The process is a fresh interpreter that runs `z3_server`, and never the user's script. It is kept for later questions,
and threads that ask at the same time get one each.
"""

import _thread
import atexit
import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from io import FileIO
from pathlib import Path
from typing import Any, NamedTuple, cast

from imprecise.errors import ImpreciseError, TooLargeError
from imprecise.support import limits, track

SERVER = Path(__file__).with_name("z3_server.py")
START_SECONDS = 120  # for a new process to load z3, which takes a fraction of one on an idle machine
GRACE_SECONDS = 0.5  # past its timeout, for z3 to stop by itself
WAKE_SECONDS = 0.1  # on Windows, a Ctrl-C is noticed only between waits

Reply = Mapping[str, Any]
_UNKNOWN: Reply = {"result": "unknown"}

FIRST_ATTEMPT_SECONDS = 0.3  # z3 answers nearly all questions far sooner, or is lost and should start again
MOST_ATTEMPTS = 40  # for when it gives up at once each time


class Root(NamedTuple):
    """An irrational number: the only root of a polynomial `between` two close fractions."""

    coefficients: list[int]  # from the constant up
    place: int  # among the real roots, from the least
    between: list[Fraction]


class _Process:
    """One running `z3_server`."""

    def __init__(self) -> None:
        self._popen = subprocess.Popen(
            [sys.executable, "-P", str(SERVER), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,  # a buffer has a lock, which a fork could copy while it is held
            # Each of these keeps the terminal's Ctrl-C from the process: the first on POSIX, the second on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests, self._replies = cast(FileIO, self._popen.stdin), cast(FileIO, self._popen.stdout)
        self._pipes_in_use = _thread.allocate_lock()
        _running.add(self)

    @property
    def is_alive(self) -> bool:
        return self._popen.poll() is None

    def _exchange(self, request: bytes, line: bytearray, done: _thread.LockType) -> None:
        """Write a request, and read the reply into `line`. It is cut short if the process ends."""
        with self._pipes_in_use, suppress(OSError, ValueError):  # the pipes are broken, or closed
            while request:
                request = request[self._requests.write(request) :]
            while not line.endswith(b"\n") and (part := self._replies.read(2**16)):
                line += part
        done.release()

    def ask(self, request: bytes, seconds: float) -> Reply:
        """The reply to a request. If none comes in time, the process is stopped and the result is unknown."""
        line, done, deadline = bytearray(), _thread.allocate_lock(), time.monotonic() + seconds

        def is_over() -> bool:
            return done.acquire(timeout=WAKE_SECONDS) or time.monotonic() > deadline

        # A wait on a pipe has no timeout on Windows, so a thread does it. Python drops a Ctrl-C that comes during a
        # finaliser, so there is none here: not that of a `threading.Thread`, nor that of a loop that is left early.
        done.acquire()
        _thread.start_new_thread(self._exchange, (request, line, done))
        for _ in track(iter(is_over, True), "Proving"):
            pass
        if not line.endswith(b"\n"):
            self.stop()
            return _UNKNOWN
        reply = json.loads(line)
        if reply["result"] == "error":
            raise ImpreciseError(f"The solver z3 failed, so nothing is proved either way. {reply['reason']:.500}")
        return reply

    def stop(self) -> None:
        self._popen.kill()
        self._popen.wait()
        self._pipes_in_use.acquire(timeout=GRACE_SECONDS)  # until the thread has seen the end of the output
        self.disown()

    def disown(self) -> None:
        self._requests.close()
        self._replies.close()
        self._popen.poll()  # after a fork, this tells `Popen` that the process is not its child
        _running.discard(self)


_running: set[_Process] = set()
_idle: list[_Process] = []


@atexit.register
def _stop_all() -> None:
    for process in _running.copy():
        process.stop()


def _disown_all() -> None:
    """A forked child must not talk to its parent's processes, nor keep their input open."""
    _idle.clear()
    for process in _running.copy():
        process.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)


def _idle_process() -> _Process | None:
    with suppress(IndexError):  # to look first would race with other threads
        while not (process := _idle.pop()).is_alive:
            process.stop()
        return process
    return None


def _attempt(script: str, is_general: bool, attempt: int, seconds: float) -> tuple[Reply, float]:
    """z3's reply, and the seconds that it took. The start of a new process is not counted."""
    request = json.dumps({"script": script, "is_general": is_general, "attempt": attempt, "seconds": seconds})
    idle = _idle_process()
    process = idle or _Process()
    try:
        if not idle and process.ask(b"", START_SECONDS)["result"] != "ready":
            raise ImpreciseError(f"The solver z3 did not start. It runs in a new process of {sys.executable}.")
        start = time.monotonic()
        reply = process.ask(f"{request}\n".encode(), seconds + GRACE_SECONDS)
    except BaseException:
        process.stop()
        raise
    if process.is_alive:
        _idle.append(process)
    return reply, time.monotonic() - start


def _fraction(text: str) -> Fraction:
    top, _, bottom = text.partition("/")
    return Fraction(int(Decimal(top)), int(Decimal(bottom or 1)))  # `int` refuses very long text


def _number(written: str | Reply) -> Fraction | Root:
    if isinstance(written, str):
        return _fraction(written)
    coefficients = [int(_fraction(text)) for text in written["coefficients"]]
    return Root(coefficients, written["place"], list(map(_fraction, written["between"])))


def solve(script: str, is_general: bool = False) -> dict[str, Fraction | Root] | None:
    """Values that satisfy a script about numbers; None if it is proved that there are none.

    A constant whose value does not matter may be left out. `is_general` chooses z3's general solver, which suits linear
    conditions and whole numbers, over its solver for real polynomials.

    Examples
    --------
    >>> from imprecise.formulas.solver_process import solve
    >>> solve("(declare-const x Real) (assert (= (* 2 x) 1))")
    {'x': Fraction(1, 2)}
    """
    left = limits.proof_seconds
    for attempt in range(MOST_ATTEMPTS + 1):
        if left <= 0:
            break
        reply, seconds = _attempt(script, is_general, attempt, min(FIRST_ATTEMPT_SECONDS * 1.5**attempt, left))
        if reply["result"] == "unsat":
            return None
        if reply["result"] == "sat":
            return {name: _number(written) for name, written in reply["values"].items()}
        left -= seconds
    raise TooLargeError(
        f"A question about the symbols was not decided within {limits.proof_seconds:g} seconds, so nothing is "
        "proved either way. Use fewer symbols or narrower assumptions, or raise imprecise.limits.proof_seconds."
    )
