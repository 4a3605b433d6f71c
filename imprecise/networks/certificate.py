"""The Bayesian network that attains a bound."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from imprecise.core import Certificate, JointSpace, Pmf, PolytopeModel, polytope_of, vacuous_note
from imprecise.display import Block, Sentence, Table, markup
from imprecise.networks.inference import Inference
from imprecise.networks.node import Entry, Node
from imprecise.networks.tables import Tables
from imprecise.spaces import flags_of, row_of
from imprecise.spaces.logic import Coordinates, function_of
from imprecise.spaces.statements import describe

if TYPE_CHECKING:
    from imprecise.networks.network import CredalNetwork


@dataclass(frozen=True, repr=False)
class NetworkCertificate(Certificate[Pmf]):
    """`network` is a Bayesian network, made of members of the local models, that attains the value.

    `member` is its joint pmf; on a large space, that of the query's own variables. Where the rule is vacuous, it is a
    network that gives `given` probability zero.

    >>> net = CredalNetwork([Node("a", CredalSet.from_points(Space([0, 1]), [[0.4, 0.6], [0.7, 0.3]]))])
    >>> why = net.explain(net["a"] == 1)
    >>> why.value, why.network.nodes[0].table, why.check()
    (3/10, (7/10, 3/10), True)
    """

    network: "CredalNetwork" = field(kw_only=True)
    _nodes: Sequence[Node] = field(kw_only=True)  # the model's

    def check(self) -> bool:
        """Whether the network belongs to the model and has this value, by plain variable elimination with no search.

        That proves one half: the bound is at least this wide. That no other network goes beyond it rests on the search.
        """
        nodes, space = self.network.nodes, cast(JointSpace, self.space)
        if len(nodes) != len(self._nodes) or not all(map(_is_instance, nodes, self._nodes)):
            return False
        inference = Inference(space, Tables(nodes))
        coordinates, gamble, given = Coordinates.for_query(space, self.gamble, self.given)
        weights = inference.distribution({}, coordinates)
        inside = weights if given is None else [x * flag for x, flag in zip(weights, flags_of(given), strict=True)]
        if any(inside):
            total = sum(weight * Fraction(payoff) for weight, payoff in zip(inside, gamble, strict=True))
            return not self.zero_layers and total == self.value * sum(inside)
        sign = 1 if self.side == "lower" else -1
        least = inference.least_payoff(function_of(space, sign * self.gamble), self.given)
        return bool(self.zero_layers) and least == sign * self.value

    def _report(self) -> list[Block]:
        equation = self._equation(self.gamble)
        if self.given is not None and self.zero_layers:
            given = describe(self.given)
            claim = [Sentence(equation, ". ", vacuous_note(given, self.rule))]
            claim.append(Sentence("In this Bayesian network, ", given, " has probability zero:"))
        else:
            claim = [Sentence(equation, ", attained by this Bayesian network:")]
        rows = [
            [markup.name(node.name), markup.label(key if len(key) > 1 else "".join(map(markup.label, key))), entry]
            for node in self.network.nodes
            for key, entry in node._rows.items()
            if isinstance(entry, Pmf)
        ]
        scope = "check() proves that it belongs to the model and "
        rest = "gives this value. That no other does better rests on the exact search, which check() does not repeat."
        if self.zero_layers:
            rest = "does so, and that this is the extreme payoff."
        return [*claim, Table.of(["node", "parents", "pmf"], rows), Sentence(scope + rest)]


def _is_instance(precise: Node, node: Node) -> bool:
    has_same_rows = list(precise._rows) == list(node._rows)
    if (precise.name, precise.parents, precise.space) != (node.name, node.parents, node.space) or not has_same_rows:
        return False
    return all(map(_is_member, precise._rows.values(), node._rows.values()))


def _is_member(member: Entry, entry: Entry) -> bool:
    if isinstance(entry, PolytopeModel):
        return isinstance(member, Pmf) and polytope_of(entry).contains(row_of(member))
    return not isinstance(member, PolytopeModel) and member == entry
