"""Limits on long work, and its progress bar."""

import time
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from typing import TypeVar

from imprecise.errors import TooLargeError

T = TypeVar("T")

QUIET_SECONDS = 2.0


@dataclass(slots=True)
class Limits:
    """The sizes past which work is refused. Assign to an attribute to change it.

    `enumeration` caps the numbers in a list of vertices or facets: its length times the outcomes.
    `subsets` caps the events in a table of a set function, and the focal sets of a combination.

    >>> limits
    Limits(enumeration=5000000, subsets=4194304)
    """

    enumeration: int = 5_000_000
    subsets: int = 2**22


limits = Limits()


def check_enumeration(count: int, size: int) -> None:
    if count * size > limits.enumeration:
        raise TooLargeError(
            f"Listing the vertices or facets passed the limit of {limits.enumeration // size:,} on {size} outcomes. "
            "Bounds need no vertices: lower, upper and bounds still answer for numeric gambles. "
            "To list them all the same, raise imprecise.limits.enumeration."
        )


def check_table(count: int, size: int) -> None:
    if count * size > 4 * limits.enumeration:
        raise TooLargeError(
            f"{count:,} statements on {size:,} outcomes pass the limit of {4 * limits.enumeration:,} coefficients. "
            "A named model needs no such table; to build it all the same, raise imprecise.limits.enumeration."
        )


def check_subsets(size: int, bits: int = 64) -> None:
    """Refuse a table over all events of `size` outcomes whose entries have so many bits."""
    if (1 << size) * max(bits, 512) > 512 * limits.subsets:
        long = f", of numbers with {bits:,} bits," if bits > 512 else ""
        raise TooLargeError(
            f"A table over all 2^{size} events{long} passes the limit of {limits.subsets:,} entries. Bounds on single "
            "events and gambles need no table; to build it all the same, raise imprecise.limits.subsets."
        )


def check_focal_sets(count: int, what: str = "focal sets") -> None:
    if count > limits.subsets:
        raise TooLargeError(f"The work passes the limit of {limits.subsets:,} {what}; raise imprecise.limits.subsets.")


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
