"""Evidence about a real quantity, as masses on intervals."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from imprecise.arithmetic import NumberLike, Rational, exact
from imprecise.core import Space
from imprecise.errors import InputError
from imprecise.evidence import MassFunction
from imprecise.inputs import is_frame, read_each, read_list, read_pairs, read_table
from imprecise.spaces import event_from_mask

End = Rational | float


def _read_end(end: Any) -> End:
    is_infinite = not isinstance(end, str) and end in (math.inf, -math.inf)
    return float(end) if is_infinite else exact(end)


def _read_row(row: Any) -> tuple[End, End, Any]:
    *ends, mass = row.values() if isinstance(row, Mapping) else read_list(row, "an interval and its mass")
    if len(ends) == 1:
        (interval,) = ends
        ends = [interval.left, interval.right] if hasattr(interval, "left") else read_list(interval, "two ends", True)
    if len(ends) != 2:
        raise InputError(f"Expected ((left, right), mass), not {row!r:.80}.")
    left, right = map(_read_end, ends)
    if left > right or left == math.inf or right == -math.inf:
        raise InputError(f"No number lies between {left} and {right}; put the left end first.")
    return left, right, mass


def random_intervals(
    pairs: Mapping[Any, NumberLike] | Iterable[Any], cuts: Iterable[NumberLike] = (), *, normalise: bool = False
) -> MassFunction:
    """Masses on intervals of the real line, as a mass function on the pieces into which their ends cut it.

    Parameters
    ----------
    pairs : dict, list or table
        Each interval `(left, right)` with its mass; or rows of left, right and mass. An end may be infinite.
    cuts : list of numbers
        Further points at which to cut the line, so that you can ask about them.
    normalise : bool
        Divide the masses by their total.

    Returns
    -------
    MassFunction
        As for `npi`, its outcomes are the open intervals `(left, right)` between neighbouring points. An interval that
        is one point x adds the outcome `(x, x)`, which also belongs to every interval that reaches it.

    Raises
    ------
    InputError
        If an interval is empty, or the masses do not total 1.

    See Also
    --------
    npi : Equal masses on the gaps between observations.
    pbox : Bounds on a distribution function.

    Examples
    --------
    >>> m = models.random_intervals({(0, 4): 0.5, (2, 6): 0.3, (5, 8): 0.2}, cuts=[3])
    >>> m.space.outcomes[:3], m.bounds(m.space.event(lambda piece: piece[0] >= 3))
    (((-inf, 0), (0, 2), (2, 3)), [1/5, 1])
    """
    is_table = is_frame(pairs) or not hasattr(pairs, "items")
    rows = read_each("Interval", _read_row, read_table(pairs, "intervals") if is_table else read_pairs(pairs))
    points = {end for row in rows for end in row[:2]} | {*read_each("Cut", exact, read_list(cuts, "numbers"))}
    atoms = {(left, right) for left, right, _ in rows if left == right}
    space = Space(sorted([*pairwise(sorted({-math.inf, *points, math.inf})), *atoms]))
    first = {left: place for place, (left, _) in reversed(list(enumerate(space)))}
    last = {right: place for place, (_, right) in enumerate(space)}
    masses = [(event_from_mask(space, (2 << last[right]) - (1 << first[left])), mass) for left, right, mass in rows]
    return MassFunction(space, masses, normalise=normalise)
