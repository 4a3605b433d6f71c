"""Rules that combine mass functions from several sources. Each takes all the sources at once."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from operator import and_
from typing import Any, cast

from imprecise.arithmetic import Rational, precision_of
from imprecise.core import read_model
from imprecise.credal import read_opinions
from imprecise.display import Report, Table, markup
from imprecise.errors import ConflictError, InputError
from imprecise.evidence.cautious import cautious
from imprecise.evidence.convolution import Weighted, collect, conjoin
from imprecise.evidence.mass import MassFunction
from imprecise.geometry.set_functions import subsets
from imprecise.spaces import Event, read_choice
from imprecise.support import check_focal_sets, track


def _relabelled(source: Weighted, change: Callable[[int], int]) -> Weighted:
    return collect(list(map(change, source[0])), source[1])


def _disjunctive(sources: Sequence[Weighted], size: int) -> Weighted:
    complement = ((1 << size) - 1).__xor__
    return _relabelled(conjoin([_relabelled(source, complement) for source in sources], size), complement)


def _yager(sources: Sequence[Weighted], size: int) -> Weighted:
    return _relabelled(conjoin(sources, size), lambda mask: mask or (1 << size) - 1)


def _dubois_prade(sources: Sequence[Weighted], size: int) -> Weighted:
    # A set beside its complement: one intersection then yields both the intersection and the union.
    whole = (1 << size) - 1
    doubled = [_relabelled(source, lambda mask: mask | (whole ^ mask) << size) for source in sources]
    return _relabelled(conjoin(doubled, 2 * size), lambda both: both & whole or whole ^ both >> size)


def _equal_totals(sources: Sequence[Weighted]) -> list[list[tuple[int, int]]]:
    """Each source as (mask, weight) pairs, scaled so that weights of different sources can be added."""
    totals = [sum(weights) for _, weights in sources]
    common = math.lcm(*totals)
    return [
        [(mask, weight * common // total) for mask, weight in zip(*source, strict=True)]
        for source, total in zip(sources, totals, strict=True)
    ]


def _pcr6(sources: Sequence[Weighted], size: int) -> Weighted:
    count = math.prod(len(masks) for masks, _ in sources)
    check_focal_sets(count, "choices of one focal set from each source")
    shares: dict[tuple[int, int], int] = defaultdict(int)  # by focal set and denominator
    for choice in track(product(*_equal_totals(sources)), "Combining", count):
        masks, weights = zip(*choice, strict=True)
        joint, meet = math.prod(weights), reduce(and_, masks)
        for mask, weight in [(meet, 1)] if meet else choice:
            shares[mask, 1 if meet else sum(weights)] += joint * weight
    return collect(
        [mask for mask, _ in shares], subsets.common_denominator([Fraction(x, key[1]) for key, x in shares.items()])[0]
    )


def _murphy(sources: Sequence[Weighted], size: int) -> Weighted:
    pairs = [pair for source in _equal_totals(sources) for pair in source]
    average = collect([mask for mask, _ in pairs], [weight for _, weight in pairs])
    return conjoin([average] * len(sources), size)


RULES: dict[str, Callable[[Sequence[Weighted], int], Weighted]] = {
    "dempster": conjoin,
    "conjunctive": conjoin,
    "disjunctive": _disjunctive,
    "yager": _yager,
    "dubois_prade": _dubois_prade,
    "pcr6": _pcr6,
    "cautious": cautious,
    "murphy": _murphy,
}


def _read_sources(masses: Sequence[Any]) -> Sequence[MassFunction]:
    if masses and set(map(type, masses)) == {MassFunction} and len({id(m.space) for m in masses}) == 1:
        return masses
    by_name = read_opinions(masses, read_model, "Source")
    for name, source in by_name.items():
        if not isinstance(source, MassFunction):
            raise InputError(f"{name} is a {type(source).__name__}; convert it with MassFunction.of.")
    return cast(list[MassFunction], list(by_name.values()))


def combine(*masses: MassFunction | Iterable[MassFunction], rule: str = "dempster") -> MassFunction:
    """Combine independent sources. The rules differ in what they do with the mass on empty intersections.

    `"dempster"` rescales it away, `"conjunctive"` keeps it on the empty set, `"yager"` moves it to the frame,
    `"dubois_prade"` to the union, and `"pcr6"` back to the clashing sets in proportion to their masses.
    `"disjunctive"` takes unions throughout, `"murphy"` combines copies of the average by Dempster's rule,
    and `"cautious"`, for sources that may overlap, takes the least of their weight functions, normalised.

    >>> X = Space(["limb", "no limb"])
    >>> betty, sally = (MassFunction.simple_support(X, report, 0.9) for report in X)
    >>> combine(betty, sally).items()
    [({limb}, 9/19), ({no limb}, 9/19), ({limb, no limb}, 1/19)]
    """
    sources, apply = _read_sources(masses), RULES[read_choice(rule, RULES, "rule")]
    if apply is not conjoin:
        for number, source in enumerate(sources, 1):
            if 0 in source._masks:
                raise ConflictError(f"Source {number} has mass on the empty set; use its .normalised().")
    space = sources[0].space
    build = MassFunction._of if rule == "conjunctive" else MassFunction._normalised
    masks, weights = apply([(source._masks, source._weights) for source in sources], len(space.outcomes))
    return build(space, masks, weights, max([precision_of(source) for source in sources]))


def conflict(*masses: MassFunction | Iterable[MassFunction]) -> Rational:
    """The mass that the conjunctive combination puts on the empty set.

    >>> X = Space(["limb", "no limb"])
    >>> conflict(MassFunction.simple_support(X, report, 0.9) for report in X)
    81/100
    """
    return combine(*masses, rule="conjunctive")[set()]


def combination_table(*masses: MassFunction | Iterable[MassFunction]) -> Report:
    """A row for each choice of one focal set from each source, with its intersection and its mass.

    >>> X = Space(["a", "b"])
    >>> combination_table(MassFunction(X, {"a": 1}), MassFunction.simple_support(X, "b", 0.25))
    source 1  source 2  intersection  product  mass
    {a}       {b}       {}            1 × 1/4  1/4
    {a}       frame     {a}           1 × 3/4  3/4
    """  # noqa: RUF002
    sources = [source.items() for source in _read_sources(masses)]
    count = math.prod(map(len, sources))
    check_focal_sets(count, "rows")

    header = [*(f"source {number}" for number in range(1, len(sources) + 1)), "intersection", "product", "mass"]
    return Report(Table(header, count, partial(_row, sources), most_rows=64))


def _name(event: Event) -> Any:
    return "frame" if event.is_sure else event


def _row(sources: list[list[tuple[Event, Rational]]], index: int) -> list[Any]:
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
