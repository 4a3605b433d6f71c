"""Where the nodes of a directed acyclic graph stand in a picture: in layers, with parents above their children.

This is Sugiyama's layered drawing, with the barycentre heuristic to reduce crossings. A place is (column, layer).

>>> places, arcs = layered([[], [0], [0]])
>>> places
[(0.0, 0), (-0.5, 1), (0.5, 1)]
"""

import itertools
from collections.abc import Hashable, Sequence
from statistics import fmean

from imprecise.display import Place

SWEEPS = 4  # passes down and up the layers; further ones seldom remove a crossing


def layered(parents: Sequence[Sequence[int]]) -> tuple[list[Place], list[tuple[int, int, list[Place]]]]:
    """Each node's place; and for each arc its parent, its child, and its bends in the layers that it passes."""
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(range(len(parents)))
    arcs = [(parent, child) for child, own in enumerate(parents) for parent in own]
    graph.add_edges_from(arcs)
    depth = {node: k for k, nodes in enumerate(networkx.topological_generations(graph)) for node in nodes}
    for node in reversed(list(networkx.topological_sort(graph))):  # each sinks to just above its highest child
        depth[node] = min((depth[child] - 1 for child in graph[node]), default=depth[node])

    # A long arc gets a dummy node in each layer, so that it passes between the nodes.
    bends = {arc: [(*arc, k) for k in range(depth[arc[0]] + 1, depth[arc[1]])] for arc in arcs}
    graph.remove_edges_from(arcs)
    for (parent, child), own in bends.items():
        networkx.add_path(graph, [parent, *own, child])
        depth |= {bend: bend[2] for bend in own}
    layers: list[list[Hashable]] = [[] for _ in range(max(depth.values()) + 1)]
    for node in graph:
        layers[depth[node]].append(node)

    def columns() -> dict[Hashable, float]:
        places = networkx.multipartite_layout(graph, dict(enumerate(layers)), align="horizontal")
        widest = max(layers, key=len)
        unit = (places[widest[1]][0] - places[widest[0]][0]) if len(widest) > 1 else 1
        return {node: round(float(x / unit), 6) for node, (x, _) in places.items()}

    # Few arcs cross if each node stands near the mean of its neighbours.
    for neighbours, order in itertools.islice(itertools.cycle([(graph.pred, 1), (graph.succ, -1)]), 2 * SWEEPS):
        column = columns()
        for layer in layers[::order]:
            slots = [column[node] for node in layer]
            layer.sort(key=lambda node: fmean(column[other] for other in neighbours[node] or [node]))
            column |= dict(zip(layer, slots, strict=True))
    place = {node: (x, depth[node]) for node, x in columns().items()}
    return [place[node] for node in range(len(parents))], [(*arc, [place[x] for x in bends[arc]]) for arc in arcs]
