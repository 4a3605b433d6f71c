"""A network in integers: its variables are numbered, and each row of a table is a list of vertices."""

from __future__ import annotations

import graphlib
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from imprecise.core import PolytopeModel, polytope_of
from imprecise.display import markup
from imprecise.errors import InputError
from imprecise.geometry.factors import Factor, aligned, plan_for
from imprecise.geometry.linear import Matrix, integers
from imprecise.inputs import read_list
from imprecise.networks.engine import Choices, Potential
from imprecise.networks.node import Name, Node, spellings
from imprecise.spaces import Outcomes
from imprecise.support import check_assignments, lazy

if TYPE_CHECKING:
    import networkx


def read_nodes(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """Nodes that form a directed acyclic graph, each with its full table."""
    listed = [nodes] if isinstance(nodes, Node) else read_list(nodes, "nodes", ordered=True)
    by_name: dict[Name, Node] = {}
    for node in listed:
        if not isinstance(node, Node):
            raise InputError(f"{node!r:.80} is not a Node; write CredalNetwork([Node(name, table, parents), ...]).")
        if node.name in by_name:
            raise InputError(f"Two nodes have the name {node.name!r}.")
        by_name[node.name] = node
    if not listed:
        raise InputError("A network needs at least one node.")
    for node in listed:
        for parent in node.parents:
            if parent not in by_name:
                known = markup.event(list(by_name)).text
                raise InputError(f"Node {node.name!r} has the parent {parent!r}, which is none of the nodes {known}.")
    _check_level_names(listed)
    try:
        graphlib.TopologicalSorter({node.name: node.parents for node in listed}).prepare()
    except graphlib.CycleError as error:
        cycle = " -> ".join(map(repr, error.args[1]))
        raise InputError(f"The nodes {cycle} form a cycle, and a network can have none.") from None
    return tuple(node._completed([by_name[parent].space for parent in node.parents]) for node in listed)


def _check_level_names(nodes: Sequence[Node]) -> None:
    """A table's only index level, or its columns, may have any name but that of another node."""
    taken = {spelling for node in nodes for spelling in spellings(node.name)}
    for node in nodes:
        for level, owner in node._labelled.items():
            if level in taken and level not in spellings(owner):
                raise InputError(
                    f"Node {node.name!r}: its table has a level named {level!r}, which is another node, where the "
                    f"values of {owner!r} belong. Correct the table or the parents, or rename the level."
                )


class Tables:
    """The nodes' tables as potentials, each made when it is first needed."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes, self.sizes = nodes, [len(node.space) for node in nodes]
        places = {node.name: place for place, node in enumerate(nodes)}
        self.parents = [[places[parent] for parent in node.parents] for node in nodes]
        self._potentials: dict[int, Potential] = {}

    @lazy
    def _to_parents(self) -> networkx.DiGraph:
        import networkx

        return networkx.from_dict_of_lists(dict(enumerate(self.parents)), networkx.DiGraph)

    def ancestors(self, variables: Iterable[int]) -> list[int]:
        """The nodes among some variables, with their ancestors. The other nodes are barren: their tables sum to one."""
        import networkx

        nodes = [variable for variable in variables if variable < len(self.nodes)]
        return sorted(itertools.chain(*networkx.bfs_layers(self._to_parents, nodes)))

    def potential(self, place: int) -> Potential:
        """The table of the node with this number, with all its vertices over one denominator."""
        if place not in self._potentials:
            node, parents = self.nodes[place], self.parents[place]
            rows = [vertices_of(entry, node.space) for entry in node._rows.values()]
            most, denominator = max(map(len, rows)), math.lcm(*{sum(vertex) for row in rows for vertex in row})
            table = np.empty((len(rows), most, len(node.space)), dtype=object)
            for own, row in zip(table, rows, strict=True):
                scaled = [[mass * (denominator // sum(vertex)) for mass in vertex] for vertex in row]
                own[:] = scaled + scaled[-1:] * (most - len(row))
            shape = [self.sizes[parent] for parent in parents]
            self._potentials[place] = Potential(parents, place, table.reshape(*shape, most, -1), node=place)
        return self._potentials[place]

    def chosen(self, place: int, choices: Choices) -> Matrix:
        """A node's table with one vertex in each row: the chosen one, or the first where that does not matter."""
        potential = self.potential(place)
        choice = np.asarray(choices.get(place, potential.first_choice))
        return np.take_along_axis(potential.vertices, choice[..., None, None], axis=-2)[..., 0, :]

    def distribution(
        self, choices: Choices, sizes: Sequence[int], constraints: Sequence[Factor], kept: Sequence[int]
    ) -> Matrix:
        """The weights of some variables' values in one Bayesian network, by plain variable elimination."""
        mentioned = [*kept, *(variable for factor in constraints for variable in factor.scope)]
        factors = [factor.counting() for factor in constraints]
        factors += [self._factor(place, choices) for place in self.ancestors(mentioned)]
        plan = plan_for(sizes, [factor.scope for factor in factors], tuple(kept))
        check_assignments(plan.cells)
        return np.asarray(plan.total(factors, tuple(kept)), dtype=object)

    def _factor(self, place: int, choices: Choices) -> Factor:
        return Factor.of(self.potential(place).scope, self.chosen(place, choices))

    def _vertex_indices(self, place: int) -> list[range]:
        """The indices of the vertices in each row of a node's table."""
        return [range(len(vertices_of(entry, self.nodes[place].space))) for entry in self.nodes[place]._rows.values()]

    def count_products(self) -> int:
        return math.prod(len(row) for place in range(len(self.nodes)) for row in self._vertex_indices(place))

    def products(self) -> Matrix:
        """The joint pmf for each choice of vertices, in the shape (choices, joint values)."""
        everything = tuple(range(len(self.nodes)))
        points = np.ones((1, *self.sizes), dtype=object)
        for place in everything:
            shape = self.potential(place).first_choice.shape
            choices = (
                {place: np.reshape(options, shape)} for options in itertools.product(*self._vertex_indices(place))
            )
            tables = [aligned(self._factor(place, each), everything) for each in choices]
            points = np.concatenate([points * table for table in tables])
        return integers(points.reshape(len(points), -1))


def vertices_of(entry: object, values: Outcomes) -> list[list[int]]:
    """Pmfs whose hull is the local model, each as integers over their sum."""
    if isinstance(entry, PolytopeModel):
        polytope = polytope_of(entry)
        points = polytope.points
        return (points if len(points) <= 2 * len(values) else polytope.vertices).tolist()
    sure = values.index(entry)
    return [[int(place == sure) for place in range(len(values))]]
