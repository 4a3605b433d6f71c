"""The table by which a combination is worked out by hand."""

from __future__ import annotations

import math
from functools import partial, reduce
from operator import and_

from imprecise.arithmetic import Rational
from imprecise.display import Report, Table, markup
from imprecise.evidence.combination import Sources, read_sources
from imprecise.spaces import Event
from imprecise.support import check_focal_sets


def combination_table(*masses: Sources) -> Report:
    """The table by which a combination is worked out by hand.

    It has a row for each choice of one focal set from each source, with their intersection and the product of their
    masses. The rows with an empty intersection make up the conflict.

    Parameters
    ----------
    *masses : MassFunction
        The sources, on one frame: one by one, as one list, or as one dict by name.

    Returns
    -------
    Report
        It shows at most 64 rows; its `to_pandas()` has them all.

    Raises
    ------
    InputError
        If a source is no `MassFunction`, or the frames differ.
    TooLargeError
        If the work passes `limits.subsets`.

    See Also
    --------
    combine : Adds up the rows by a rule.

    References
    ----------
    Shafer (2016), slide 27.

    Examples
    --------
    >>> X = Space(["a", "b"])
    >>> combination_table(MassFunction(X, {"a": 1}), MassFunction.simple_support(X, "b", 0.25))
    source 1  source 2  intersection  product  mass
    {a}       {b}       {}            1 × 1/4  1/4
    {a}       frame     {a}           1 × 3/4  3/4
    """  # noqa: RUF002
    sources = [source.items() for source in read_sources(masses)]
    count = math.prod(map(len, sources))
    check_focal_sets(count, "rows")
    header = [*(f"source {number}" for number in range(1, len(sources) + 1)), "intersection", "product", "mass"]
    return Report(Table(header, count, partial(_row, sources), most_rows=64))


def _name(event: Event) -> Event | str:
    return "frame" if event.is_sure else event


def _row(sources: list[list[tuple[Event, Rational]]], index: int) -> list[object]:
    # The digits of the index choose the focal sets; the last source changes fastest.
    chosen = []
    for source in reversed(sources):
        index, place = divmod(index, len(source))
        chosen.append(source[place])
    events, factors = zip(*reversed(chosen), strict=True)
    pattern = ["%s"] * len(factors)
    written = markup.join(
        " \N{MULTIPLICATION SIGN} ".join(pattern), *map(markup.number, factors), latex=r" \times ".join(pattern)
    )
    return [*map(_name, events), _name(reduce(and_, events)), written, math.prod(factors)]
