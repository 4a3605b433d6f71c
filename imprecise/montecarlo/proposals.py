"""Which samples to try: a proposal spread over the family, then one moved to where it failed, then quantiles."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from imprecise.errors import InputError
from imprecise.montecarlo.distributions import Distribution, Finite, read_distribution
from imprecise.montecarlo.family import Family
from imprecise.montecarlo.sampling import Transformed, Weighted

PROPOSAL_PARTS = 8  # few parts keep each finely stratified
ADDED_PARTS = 96


def samplers(
    family: Family, method: str | None, proposal: Any, failed: list[Any], pilot: Callable[[Any], Any]
) -> Iterator[Callable[..., Any]]:
    """The ways to try, in turn. After each, `failed` holds the members whose weights degenerated.

    `pilot` runs a sampler on a few draws, and gives the member that looks best, if it can tell.
    """
    design = family._parameters.design
    members = list(map(family._member, design))
    if proposal is not None:
        if method == "quantile" or family.model:
            raise InputError("A proposal goes with importance sampling on scipy distributions; leave it out here.")
        parts: list[Distribution] = [read_distribution(proposal)]
        for vector in compress(design, _uncovered(parts, members)):
            raise InputError(
                f"The proposal misses part of the support at {family._describe(vector)}; widen it or leave it out."
            )
        yield partial(Weighted, parts=parts, dilution=200)
        return
    if method != "quantile":
        parts = members[: 256 if family._parameters.is_listed else max(PROPOSAL_PARTS, 2 ** min(len(design[0]), 6))]
        if family.model:
            parts = [Finite(np.mean([member.masses for member in members], axis=0))]  # type: ignore[attr-defined]
        for attempt in range(3):
            failed[:] = compress(design, _uncovered(parts, members))
            if not failed:
                even = partial(Weighted, parts=parts, dilution=max(25, 2 * len(parts)))
                yield partial(even, favourite=None if attempt else pilot(even))
            wanted = failed if attempt or family._parameters.is_listed else [*design[:ADDED_PARTS], *failed]
            wanted = list(dict.fromkeys(wanted))
            parts = parts + list(map(family._member, wanted[:: math.ceil(len(wanted) / ADDED_PARTS)]))
    if method != "importance" and all(member.width == members[0].width > 0 for member in members):
        yield Transformed
    elif method == "quantile":
        raise InputError("These distributions have no common quantile transform; use method='importance'.")


def _uncovered(parts: Sequence[Distribution], members: Iterable[Distribution]) -> Iterable[bool]:
    """For each member, whether it visibly reaches where no part does."""
    supports = np.array([part.support for part in parts])
    for member in members:
        ends = member.support
        if member.is_discrete != parts[0].is_discrete or ends.shape != supports.shape[1:]:
            yield True
        elif len(ends) == 1:
            step, reached = float(bool(member.is_discrete)), ends[0, 0]
            for low, high in sorted(supports[:, 0].tolist()):
                reached = max(reached, high + step) if low <= reached else reached
            yield reached < ends[0, 1] + step
        else:
            yield not ((supports[..., 0] <= ends[:, 0]) & (supports[..., 1] >= ends[:, 1])).all(axis=1).any()
