"""Dilation: learning which cell of a partition occurred widens the bounds, whichever it is."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import and_

from imprecise.arithmetic import Rational
from imprecise.core import ConditioningRule, Interval, Model, Verdict, read_model, rounding_of
from imprecise.display import Block, Reported, Table
from imprecise.formulas import Claim, ParametricModel
from imprecise.inputs import read_list
from imprecise.spaces import Event, EventLike, GambleLike, numeric, read_gamble, read_partition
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
def dilates(
    model: Model,
    x: GambleLike,
    partition: Iterable[EventLike],
    *,
    rule: ConditioningRule | None = None,
    strict: bool = False,
) -> Verdict:
    """Whether learning which cell of a partition occurred widens the bounds on `x`, whichever cell it is.

    That is, the bounds given each cell B properly contain the unconditional ones: `L(x | B) <= L(x)` and
    `U(x) <= U(x | B)`, and at least one of the two is strict.

    Parameters
    ----------
    model : Model or ParametricModel
        The beliefs before conditioning.
    x : gamble or event
        A list or a dict of payoffs, or a `Gamble`; or else a set of outcomes, one label or an `Event`.
    partition : list of events
        The cells, each a set of outcomes, one label or an `Event`.
    rule : {"natural", "regular"}, optional
        How to condition; by default, as the model's `bounds` does.
    strict : bool
        Ask that both ends move, for every cell.

    Returns
    -------
    Verdict
        Its witness holds the bounds `before` conditioning, and those `after` it by cell. For a model with symbols it is
        a `Claim`, whose `region` has the values at which the bounds dilate.

    Raises
    ------
    InputError
        If the cells do not partition the space.
    SureLossError
        If the model incurs a loss.

    References
    ----------
    Seidenfeld and Wasserman (1993).

    Caprio and Seidenfeld (2023), for the two coins.

    Examples
    --------
    >>> H1, H2 = propositions("H1 H2")
    >>> dilates(LowerPrevision(H1.space, [P(H1) == 1/2, P(H2) == 1/2]), H2, [H1, ~H1])
    Yes: conditioning on any cell widens the bounds.
    given    lower  upper
    nothing  1/2    1/2
    H1       0      1
    ¬H1      0      1
    """
    if isinstance(model, ParametricModel):
        return _dilates_for_all_values(
            model, x, read_partition(model.space, read_list(partition, "cells")), rule, strict
        )
    space = read_model(model).space
    gamble, cells = numeric(read_gamble(space, x)), read_partition(space, read_list(partition, "cells"))
    witness = Dilation(model.bounds(gamble), {cell: model.bounds(gamble, given=cell, rule=rule) for cell in cells})

    def rise(before: Rational, after: Rational) -> Rational:
        """By how much a bound rose, unless rounding accounts for it."""
        rounding = rounding_of(model, gamble, before) + rounding_of(model, gamble, after)
        return after - before if abs(after - before) > rounding else Rational(0)

    for cell, bounds in witness.after.items():
        outward_moves = -rise(witness.before.lower, bounds.lower), rise(witness.before.upper, bounds.upper)
        least, most = sorted(outward_moves)
        widens = least > 0 if strict else least >= 0 and most > 0
        if not widens:
            where = " at both ends" if strict else ""
            return Verdict(False, witness, "conditioning on ", cell, f" does not widen the bounds{where}.")
    return Verdict(True, witness, "conditioning on any cell widens the bounds.")


def _dilates_for_all_values(
    model: ParametricModel, x: GambleLike, cells: list[Event], rule: ConditioningRule | None, strict: bool
) -> Claim:
    lower, upper = model.lower(x), model.upper(x)

    def widens(cell: Event) -> Claim:
        low, high = model.lower(x, given=cell, rule=rule), model.upper(x, given=cell, rule=rule)
        if strict:
            return (low < lower) & (high > upper)
        return (low <= lower) & (high >= upper) & ((low < lower) | (high > upper))

    return reduce(and_, map(widens, cells))
