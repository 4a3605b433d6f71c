"""The progress bar of long work."""

import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 2.0


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `steps`, with a progress bar once they have taken a while."""
    start = time.monotonic()
    remaining = iter(steps)
    for done, step in enumerate(remaining, 1):
        yield step
        if time.monotonic() - start > QUIET_SECONDS:
            # The text bar works in notebooks too, and needs no widgets there.
            from tqdm import tqdm

            total = len(steps) if isinstance(steps, Sized) else total
            yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)
            return
