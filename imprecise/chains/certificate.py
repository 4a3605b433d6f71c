"""Why a hitting probability or time is the bound."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, cast

from imprecise.arithmetic import Rational
from imprecise.chains.hitting import HittingProof, HittingQuery
from imprecise.chains.summary import transition_table
from imprecise.chains.transition import Move, SparseRow, Transition
from imprecise.core import PolytopeModel, Side, polytope_of
from imprecise.display import Block, Reported, Sentence, Table
from imprecise.spaces import Event, flags_of
from imprecise.spaces.statements import describe

if TYPE_CHECKING:
    from imprecise.chains.chain import MarkovChain


def sparse_row(model: PolytopeModel) -> SparseRow:
    return SparseRow(*polytope_of(model).compact())


def _only_member(model: PolytopeModel) -> Move:
    row = sparse_row(model)
    return row.move(row.polytope.points[0].tolist()) if row.polytope.dimension == 0 else {}


def as_answer(value: Fraction | float) -> Rational:
    return cast(Rational, math.inf) if isinstance(value, float) else Rational(value)


@dataclass(frozen=True, repr=False)
class HittingCertificate(Reported):
    """The proof that `value` is the lower or upper hitting probability or time of the `target`.

    Attributes
    ----------
    target : Event
        The states to be reached.
    is_time : bool
        Whether it is about an expected time, and not a probability.
    side : {"lower", "upper"}
        Which bound it proves.
    value : Rational
        The bound from the start. A time may be `math.inf`.
    values : dict
        The bound from each state.
    chain : MarkovChain
        A precise chain, with one member of each row, that attains the bound from every state at once.
    start : Model
        The one pmf of the start that attains `value`.

    See Also
    --------
    MarkovChain.explain_hitting_probability, MarkovChain.explain_hitting_time : These make it.

    References
    ----------
    Krak, T'Joens and De Bock (2019).

    Examples
    --------
    >>> chain = MarkovChain(Space(["up", "down"]), {"up": ["80-90%", "10-20%"], "down": "down"})
    >>> why = chain.explain_hitting_time("down", start="up")
    >>> why.chain.hitting_time("down", start=why.start), why.check()
    ([5, 5], True)
    """

    target: Event
    is_time: bool
    side: Side
    value: Rational
    values: Mapping[Any, Rational]
    chain: MarkovChain
    start: PolytopeModel
    _transition: Transition = field(compare=False)
    _start: PolytopeModel = field(compare=False)

    def check(self) -> bool:
        """Redo the arithmetic in plain fractions.

        The values must solve the precise chain's equations, and its graph must agree on which are zero or infinite.
        No member of any row may do better in one step, and the values must be the least such fixed point.
        """
        query = HittingQuery(tuple(flags_of(self.target)), self.is_time, self.side == "lower")
        values = [self.values[state] for state in self.chain.space]
        proof = HittingProof(self._transition, query, values, list(map(_only_member, self.chain.rows.values())))
        return proof.holds(sparse_row(self._start), _only_member(self.start), self.value)

    def _report(self) -> list[Block]:
        space, subject = self.chain.space, "expected time until" if self.is_time else "probability of ever reaching"
        claim = Sentence(f"The {self.side} {subject} ", describe(self.target), " is ", self.value, ".")
        rows = transition_table(space, list(map(sparse_row, self.chain.rows.values())))
        table = Table(
            [*rows.header, "time" if self.is_time else "probability"],
            rows.length,
            lambda state: [*rows.row(state), self.values[space.outcomes[state]]],
            rows.most_rows,
        )
        equation = "1 plus the expectation" if self.is_time else "the expectation"
        return [
            Sentence(claim, " This precise chain attains it, and the bound from every other state too:"),
            table,
            Sentence(
                f"Outside the target, each of these values is {equation} of the next one, "
                f"and no member of any row gives {'less' if self.side == 'lower' else 'more'}."
            ),
        ]
