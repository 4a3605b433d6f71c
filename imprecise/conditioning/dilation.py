"""Dilation: learning which cell of a partition occurred widens the bounds, whichever it is."""

from dataclasses import dataclass
from typing import Any

from imprecise.arithmetic import Rational
from imprecise.core import Interval, Verdict, read_model, rounding_of
from imprecise.display import Block, Reported, Table
from imprecise.spaces import Event, numeric, read_gamble, read_list, read_partition
from imprecise.support import explains_keywords


@dataclass(frozen=True, repr=False)
class Dilation(Reported):
    """The bounds `before` conditioning, and those `after` it for each cell.

    >>> witness = dilates(CredalSet.vacuous(Space(["a", "b"])), "a", ["a", "b"]).witness
    >>> witness.before, witness.after
    ([0, 1], {{a}: [1, 1], {b}: [0, 0]})
    """

    before: Interval
    after: dict[Event, Interval]

    def _report(self) -> list[Block]:
        rows = [["nothing", *self.before], *([cell, *bounds] for cell, bounds in self.after.items())]
        return [Table.of(["given", "lower", "upper"], rows)]


@explains_keywords
def dilates(model: Any, x: Any, partition: Any, *, rule: str | None = None, strict: bool = False) -> Verdict:
    """Whether each cell's conditional bounds on `x` properly contain its bounds; if `strict`, at both ends.

    >>> X = Space(["HH", "HT", "TH", "TT"])
    >>> coins = CredalSet.from_statements(X, [P({"HH", "HT"}) == 1/2, P({"HH", "TH"}) == 1/2])
    >>> dilates(coins, {"HH", "TH"}, [{"HH", "HT"}, {"TH", "TT"}])
    Yes: conditioning on any cell widens the bounds.
    given     lower  upper
    nothing   1/2    1/2
    {HH, HT}  0      1
    {TH, TT}  0      1
    """
    space = read_model(model).space
    gamble, cells = numeric(read_gamble(space, x)), read_partition(space, read_list(partition, "cells"))
    witness = Dilation(model.bounds(gamble), {cell: model.bounds(gamble, given=cell, rule=rule) for cell in cells})

    def gain(before: Rational, after: Rational) -> Rational:
        """By how much a bound fell, unless rounding accounts for it."""
        rounding = rounding_of(model, gamble, before) + rounding_of(model, gamble, after)
        return before - after if abs(before - after) > rounding else Rational(0)

    for cell, bounds in witness.after.items():
        gains = gain(witness.before.lower, bounds.lower), -gain(witness.before.upper, bounds.upper)
        if min(gains) < 0 or not (all(gains) if strict else any(gains)):
            return Verdict(
                False, witness, "conditioning on ", cell, f" does not widen the bounds{' at both ends' * strict}."
            )
    return Verdict(True, witness, "conditioning on any cell widens the bounds.")
