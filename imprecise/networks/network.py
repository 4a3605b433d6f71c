"""The credal network, as users meet it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any, cast

from imprecise.arithmetic import precision_of
from imprecise.core import (
    UNCONDITIONAL,
    Condition,
    ConditioningRule,
    JointSpace,
    Model,
    Pmf,
    PolytopeModel,
    Side,
    Value,
    condition_for,
    given_parts,
    loosened_model,
    pmf_from_point,
)
from imprecise.credal import CredalSet
from imprecise.display import Block, Diagram, Reported
from imprecise.errors import InputError
from imprecise.geometry.linear import coprime
from imprecise.geometry.polytopes import Polytope
from imprecise.networks import summary
from imprecise.networks.certificate import NetworkCertificate
from imprecise.networks.engine import Choices
from imprecise.networks.extension import StrongExtension
from imprecise.networks.inference import Inference
from imprecise.networks.node import Entry, Name, Node, variable_name
from imprecise.networks.tables import Tables, read_nodes
from imprecise.spaces import EventLike, Gamble, GambleLike, is_large, row_of
from imprecise.spaces.logic import Coordinate, Coordinates, Variable, VariableLike, function_of
from imprecise.support import lazy


class CredalNetwork(PolytopeModel, Reported, Value):
    """All the Bayesian networks that take any one member of each local model: strong independence.

    Each of them gives an outcome the product, over the nodes, of the probability of the node's value given its parents'
    values. A lower prevision is the least expectation among them.

    It is a model on the space of its variables, and `net[name]` is one of them. Every bound is exact. Finding one is
    NP-hard, so a search that passes `limits.branches`, or is stopped, raises an error that says where the bound lies.

    Parameters
    ----------
    nodes : list of Node
        One for each variable. A parent may come before or after its children.

    Attributes
    ----------
    nodes : tuple of Node
        The nodes, each with its full table.
    space : Space
        The combinations of the variables' values.

    Raises
    ------
    InputError
        If two nodes have one name, a parent is unknown, the arrows form a cycle, or a table lacks a row or has a spare
        one.
    TooLargeError
        If a table that is given as a function has over 65,536 rows.

    See Also
    --------
    Node : A variable with its local models.
    marginal_extension : Lets the member of a row depend on the whole past.
    load : Reads a network from a UAI file.

    Examples
    --------
    >>> B = Space([True, False])
    >>> def between(low, high):
    ...     return CredalSet.from_statements(B, P({True}).between(low, high))
    >>> net = CredalNetwork([
    ...     Node("smoker", between(0.2, 0.3)),
    ...     Node("cough", {True: between(0.5, 0.6), False: between(0.1, 0.2)}, parents=["smoker"]),
    ... ])
    >>> net.bounds(net["smoker"] == True, given=net["cough"] == True)
    [5/13, 18/25]
    >>> net.nodes, net.marginal("cough").vertices, len(net.joint().vertices)
    ((Node(smoker), Node(cough | smoker)), ((9/50, 41/50), (8/25, 17/25)), 8)
    >>> net.map_models(lambda M: M.vertices[0]).explain(net["cough"] == True).value
    9/50
    """

    space: JointSpace

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = read_nodes(nodes)
        self.space = JointSpace([Coordinate(variable_name(node.name), node.space) for node in self.nodes])
        self._precision = precision_of(*(entry for node in self.nodes for entry in node._rows.values()))

    def __getitem__(self, name: Name) -> Variable:
        """The variable of a node."""
        return cast(Variable, self.space[_as_variable(name)])

    __iter__ = None  # Python would otherwise count through net[0], net[1], ...

    def marginal(self, *variables: VariableLike | int) -> CredalSet:
        """The credal set of some variables or expressions.

        Parameters
        ----------
        *variables : name, Variable or expression
            The names of nodes, variables such as `net["cough"]`, or expressions in them. They may also come in one
            list.

        Returns
        -------
        CredalSet
            On the values of one variable, or on tuples of values for several.

        Raises
        ------
        InputError
            If a name is none of the nodes'.

        Examples
        --------
        >>> coin = CredalSet.from_statements(Space(["H", "T"]), P("H").between(0.25, 0.75))
        >>> net = CredalNetwork([Node("first", coin), Node("second", coin)])
        >>> net.marginal("first").vertices, net.marginal("first", "second").bounds(("H", "H"))
        (((1/4, 3/4), (3/4, 1/4)), [1/16, 9/16])
        """
        if len(variables) == 1 and isinstance(variables[0], list | tuple | range):
            variables = tuple(variables[0])
        return super().marginal(*map(_as_variable, variables))

    def joint(self) -> CredalSet:
        """The credal set on all the variables, for a network that is small enough to list its outcomes."""
        return CredalSet.of(self)

    def map_models(self, function: Callable[[Any], Model]) -> CredalNetwork:
        """The network with `function(model)` in place of each local model. The rows of a gate stay as they are.

        Use it to widen a Bayesian network, and see how far its answers can move.

        Parameters
        ----------
        function : callable
            It takes a local model, and returns a consistent model on the same space.

        Returns
        -------
        CredalNetwork
            It has the same graph.

        Raises
        ------
        InputError
            If it is no function, or returns a model on another space.

        Examples
        --------
        >>> net = CredalNetwork([Node("coin", [0.5, 0.5], values=["H", "T"])])
        >>> robust = net.map_models(lambda p: models.linear_vacuous(p.space, p, 0.1))
        >>> robust.bounds(robust["coin"] == "H")
        [9/20, 11/20]
        """
        if not callable(function):
            raise InputError("map_models takes a function of a model, as in lambda p: models.linear_vacuous(...).")

        def mapped(node: Node) -> Node:
            results = node._computed(
                lambda key: function(x) if isinstance(x := node._rows[key], Model) else x, node._rows
            )
            return node._with_rows(results)

        return CredalNetwork(map(mapped, self.nodes))

    def explain(
        self,
        x: GambleLike,
        *,
        given: EventLike | None = None,
        rule: ConditioningRule | None = None,
        side: Side = "lower",
    ) -> NetworkCertificate:
        """The Bayesian network that attains `lower`, or with `side="upper"` that attains `upper`.

        Parameters
        ----------
        x : gamble or event
            Usually an expression in the variables, such as `net["cough"] == True`.
        given : event, optional
            The evidence, written in the same way.
        rule : {"natural", "regular"}, optional
            How to condition on it, as in `Model.lower`.
        side : {"lower", "upper"}, default "lower"
            Which end to explain.

        Returns
        -------
        Certificate
            It has the `value` and the `network`. Its `check()` proves that this network belongs to the model and gives
            the value; that no other does better rests on the search.

        Raises
        ------
        TooLargeError
            If the search passes `limits.branches`. Its `witness` is an interval that holds the bound.

        Examples
        --------
        >>> coin = CredalSet.from_statements(Space(["H", "T"]), P("H").between(0.25, 0.75))
        >>> net = CredalNetwork([Node("first", coin), Node("second", coin)])
        >>> why = net.explain(net["first"] == net["second"])
        >>> why.value, sorted(node.table["H"] for node in why.network.nodes), why.check()
        (3/8, [1/4, 3/4], True)
        """
        return cast(NetworkCertificate, super().explain(x, given=given, rule=rule, side=side))

    @lazy
    def _inference(self) -> Inference:
        return Inference(self.space, Tables(self.nodes))

    @lazy
    def _solver(self) -> StrongExtension:
        return StrongExtension(self._inference, self._attaining)

    @lazy
    def _polytope(self) -> Polytope:
        return self._solver.joint()

    def _local_models(self) -> list[PolytopeModel]:
        return [row for node in self.nodes for row in node._rows.values() if isinstance(row, PolytopeModel)]

    def _given_parts(self) -> Iterable[PolytopeModel]:
        return [part for row in self._local_models() for part in given_parts(row)]

    def _loosened(self, further: Fraction) -> PolytopeModel:
        rows = self._local_models()
        loose = {id(row): loosened_model(row, further) for row in rows}
        return self if all(loose[id(row)] is row for row in rows) else self.map_models(lambda row: loose[id(row)])

    def _attaining(self, gamble: Gamble, condition: Condition) -> NetworkCertificate:
        inference, given = self._inference, condition.event
        value, choose = inference.least(function_of(self.space, gamble), condition)
        is_vacuous = choose is None
        if given is not None and is_vacuous:
            _, choose = inference.least(function_of(self.space, given), UNCONDITIONAL)
        assert choose is not None
        if is_large(self.space):
            coordinates, payoffs, _ = Coordinates.for_query(self.space, gamble, given)
            space = cast(JointSpace, payoffs.space)
        else:
            coordinates, payoffs, space = Coordinates.named(self.space, self.space.names), gamble, self.space
        choices = choose()
        point = inference.distribution(choices, coordinates)
        member = pmf_from_point(space, point, self._precision)
        if is_vacuous:
            point = inference.worst_case(coordinates, row_of(payoffs), given)
        elif given is not None:
            point = inference.distribution(choices, coordinates, given)
        pmf, zero_layers = pmf_from_point(space, point, self._precision), (member,) * is_vacuous
        network = self._precise(choices)
        return NetworkCertificate(
            gamble, given, condition.rule, value, pmf, member, zero_layers, network=network, _nodes=self.nodes
        )

    def _precise(self, choices: Choices) -> CredalNetwork:
        def chosen(node: Node, entry: Entry, vertex: Sequence[int]) -> Entry:
            if isinstance(entry, Pmf) or not isinstance(entry, PolytopeModel):
                return entry
            return pmf_from_point(node.space, coprime(vertex), precision_of(entry))

        nodes = []
        for place, node in enumerate(self.nodes):
            vertices = self._inference.tables.chosen(place, choices).reshape(-1, len(node.space)).tolist()
            rows = zip(node._rows.items(), vertices, strict=True)
            nodes.append(node._with_rows((key, chosen(node, entry, vertex)) for (key, entry), vertex in rows))
        return CredalNetwork(nodes)

    def _value(self) -> Hashable:
        return self.nodes

    def _report(self) -> list[Block]:
        return summary.report(self._inference)


def _as_variable(name: VariableLike | int) -> Any:
    return variable_name(int(name)) if isinstance(name, Integral) and not isinstance(name, bool) else name


def diagram_of(network: CredalNetwork, given: EventLike | None, rule: ConditioningRule | None) -> Diagram:
    """A network's graph, with each variable's bounds given an event."""
    return summary.diagram(network._inference, condition_for(network, given, rule), short_only=False)


def rows_of(node: Node) -> list[Entry]:
    """The entries of a node of a network, the last parent's value changing fastest."""
    return list(node._rows.values())
