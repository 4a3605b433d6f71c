"""The progress bar of long work.

Loops nest, and there is one bar at most. It belongs to the outermost loop that has run for `QUIET_SECONDS`. A step of
any loop within that one redraws it, so it appears even if all the time passes in the outer loop's first step.
It is drawn in terminals and notebooks only, never into a pipe or a log.

`track` wraps hot loops. A step only counts and reads the clock; the rest happens a few times a second.
"""

import math
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from sys import _getframe  # `inspect.currentframe` is a slower wrapper of this
from time import monotonic
from types import CodeType, FrameType
from typing import TYPE_CHECKING, TypeVar

from imprecise.support.notebook import NotebookLine, is_in_kernel

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")

QUIET_SECONDS = 2.0  # shorter work shows nothing
REDRAW_SECONDS = 0.1

_WITHOUT_TOTAL = "{desc}: step {n:,} [{elapsed}{postfix}]"


@dataclass(slots=True, eq=False)
class _Loop:
    """A call of `track` that has started and not finished."""

    label: str
    steps: object
    stated_total: int | None
    start: float
    # The frame that runs the loop. To hold the frame itself would keep an abandoned iterator alive for ever.
    frame_id: int
    frame_code: CodeType
    note: Callable[[], str] | None
    done: int = 0

    @property
    def total(self) -> int | None:
        return len(self.steps) if isinstance(self.steps, Sized) else self.stated_total

    def summary(self) -> str:
        if self.note:
            return self.note()
        total = self.total
        return f"{self.label} step {self.done:,}" if total is None else f"{self.label} {self.done}/{total}"


_unfinished: dict[_Loop, None] = {}  # the loops of all threads, from the oldest


def _enclosing(innermost: _Loop) -> list[_Loop]:
    """The loops that this thread is inside, from the outermost.

    A loop can be unfinished and yet over: the traceback of a Ctrl-C, which a notebook keeps, holds its iterator.
    Only a loop whose frame is on the call stack is still running.
    """
    stack = set()
    frame: FrameType | None = _getframe(1)
    while frame is not None:
        stack.add((id(frame), id(frame.f_code)))
        frame = frame.f_back
    return [loop for loop in _unfinished.copy() if loop is innermost or (loop.frame_id, id(loop.frame_code)) in stack]


class _Display:
    """The one bar, which all threads share."""

    def __init__(self) -> None:
        self.due = -math.inf  # when a step should next call `redraw`
        self.owner: _Loop | None = None
        self._bar: tqdm | None = None
        self._line: NotebookLine | None = None
        self._drawn = -math.inf
        self._lock = threading.RLock()  # the garbage collector can finish a loop in the middle of a redraw

    def redraw(self, innermost: _Loop) -> None:
        now = monotonic()
        self.due = now + REDRAW_SECONDS
        long_loops = [loop for loop in _enclosing(innermost) if now - loop.start > QUIET_SECONDS]
        if not long_loops or not _has_screen() or _is_worker_process():
            return
        outermost = long_loops[0]
        with self._lock:
            if self.owner is not outermost:
                if self.owner is not None and now - self._drawn <= QUIET_SECONDS:
                    return  # another thread has the bar, and keeps it for as long as it draws
                self._open(outermost)
            if self._bar is not None:
                # If one step is itself long, the loop within it shows that the work is moving.
                detailed = [loop for loop in long_loops if loop.note] or long_loops[1:]
                self._bar.set_postfix_str(detailed[0].summary() if detailed else "", refresh=False)
                self._bar.update(outermost.done - self._bar.n)
                self._drawn = now

    def release(self, loop: _Loop) -> None:
        """Erase the bar, if it is this loop's."""
        with self._lock:
            if self.owner is loop:
                self._close()

    def _open(self, loop: _Loop) -> None:
        from tqdm import tqdm

        self._close()
        self.owner, self._line = loop, NotebookLine() if is_in_kernel() else None
        self._bar = tqdm(
            desc=loop.label,
            total=loop.total,
            initial=loop.done,
            bar_format=_WITHOUT_TOTAL if loop.total is None else None,
            file=self._line,
            leave=False,
            mininterval=0,  # `due` sets the pace
            miniters=0,
            smoothing=0,
        )

    def _close(self) -> None:
        bar, self._bar, self.owner = self._bar, None, None
        if bar is not None:
            bar.close()
            if self._line is not None:
                self._line.erase()


def _has_screen() -> bool:
    """Whether the output goes to a notebook or a terminal."""
    try:
        return is_in_kernel() or sys.stderr.isatty()
    except (AttributeError, ValueError):  # stderr is None under pythonw; it may also be a logger's stand-in, or closed
        return False


def _is_worker_process() -> bool:
    """The workers of a pool share their parent's terminal, so only the parent draws."""
    import multiprocessing

    return multiprocessing.parent_process() is not None


_display = _Display()


def track(
    steps: Iterable[T], label: str, total: int | None = None, note: Callable[[], str] | None = None
) -> Iterator[T]:
    """Yield `steps`, with a progress bar once they have taken a while.

    `total` is for steps that have no length. Without either, the bar is a count of steps and the time.
    A `note` says how things stand, beside the bar.
    """
    frame = _getframe(1)
    loop = _Loop(label, steps, total, monotonic(), id(frame), frame.f_code, note)
    del frame
    try:
        _unfinished[loop] = None
        for step in steps:
            if monotonic() >= _display.due:
                _display.redraw(loop)
            yield step
            loop.done += 1
    finally:
        # A loop that is left early ends inside a finaliser. A call here could take Ctrl-C there, where it is lost.
        if loop in _unfinished:
            del _unfinished[loop]  # noqa: RUF051
        if _display.owner is loop:
            _display.release(loop)
