"""Credal networks: random ones of the kind in the CREPO benchmark, binary polytrees, and fault trees."""

import functools
import itertools
import operator
import random
from collections.abc import Iterator
from fractions import Fraction

from benchmarks.harness import Peer, Workload
from imprecise import CredalNetwork, CredalSet, Node, Space

TRUTH = Space([False, True])


def _thousandths(rng: random.Random, size: int) -> list[int]:
    cuts = [0, *sorted(rng.sample(range(1, 1000), size - 1)), 1000]
    return [high - low for low, high in itertools.pairwise(cuts)]


def _polytree(rng: random.Random, count: int, reach: int) -> list[list[int]]:
    """Each node is joined to one of the few before it, either way; none gets over three parents."""
    parents = [[] for _ in range(count)]
    for node in range(1, count):
        other = rng.randrange(max(0, node - reach), node)
        child, parent = (other, node) if len(parents[other]) < 3 and rng.random() < 0.4 else (node, other)
        parents[child].append(parent)
    return parents


def _ancestors(parents, node) -> set[int]:
    return {node}.union(*(_ancestors(parents, parent) for parent in parents[node]))


def _tables(rng, parents, sizes, vertices):
    def row(size):
        return [_thousandths(rng, size) for _ in range(2 if size == 2 else vertices)]

    keys = [itertools.product(*(range(sizes[parent]) for parent in own)) for own in parents]
    return [{key: row(size) for key in own} for own, size in zip(keys, sizes, strict=True)]


def _network(parents, sizes, tables) -> CredalNetwork:
    nodes = []
    for name, (own, size, table) in enumerate(zip(parents, sizes, tables, strict=True)):
        space = Space(range(size))
        rows = {key: CredalSet.from_points(space, points, normalise=True) for key, points in table.items()}
        nodes.append(Node(name, rows if own else rows[()], own))
    return CredalNetwork(nodes)


def _like_crepo(rng: random.Random, most_values: int, further_arcs: int):
    """Four to ten nodes, in a polytree or with loops; a root is the target, and a leaf below it is observed."""
    count = rng.randint(4, 10)
    parents, sizes = _polytree(rng, count, count), [rng.randint(2, most_values) for _ in range(count)]
    for _ in range(further_arcs):
        parent, child = rng.sample(range(count), 2)
        if child not in _ancestors(parents, parent) and parent not in parents[child] and len(parents[child]) < 3:
            parents[child].append(parent)
    seen = max(range(count), key=lambda node: len(_ancestors(parents, node)))
    target = rng.choice([node for node in sorted(_ancestors(parents, seen)) if not parents[node]])
    return parents, sizes, _tables(rng, parents, sizes, rng.choice([2, 4, 6])), target, [seen]


def _query(parents, sizes, tables, target, seen):
    net = _network(parents, sizes, tables)
    given = functools.reduce(operator.and_, (net[node] == 0 for node in seen))
    return net, [net[target] == value for value in range(sizes[target])], given


def _ours(*query):
    net, events, given = _query(*query)
    return [end for event in events for end in net.bounds(event, given=given)]


def _attained(*query):
    """The same bounds, each from a Bayesian network that is checked to be a member and to attain it."""
    net, events, given = _query(*query)
    proofs = [net.explain(event, given=given, side=side) for event in events for side in ("lower", "upper")]
    return [proof.value if proof.check() else None for proof in proofs]


def _sampled(parents, sizes, tables, target, seen):
    import pyagrum

    net = pyagrum.CredalNet()
    # The sampler fills in the marginals of its first few nodes only, and leaves the others at lower 1 and upper 0.
    order = sorted(range(len(sizes)), key=lambda node: node != target)
    ids = {node: net.addVariable(str(node), sizes[node]) for node in order}
    for child, own in enumerate(parents):
        for parent in reversed(own):  # its first parent changes fastest
            net.addArc(ids[parent], ids[child])
    for node, table in enumerate(tables):
        net.setCPTs(ids[node], [[[mass / 1000 for mass in point] for point in row] for row in table.values()])
    engine = pyagrum.CNMonteCarloSampling(net)
    engine.setRepetitiveInd(False)
    for node in seen:
        engine.addEvidence(ids[node], 0)
    engine.makeInference()
    pairs = zip(engine.marginalMin(ids[target]).tolist(), engine.marginalMax(ids[target]).tolist(), strict=True)
    return [end for pair in pairs for end in pair]


def _fault_tree(rng: random.Random, count: int):
    """Gates of two to four inputs, over basic events with an interval each."""
    lows = [Fraction(rng.randint(1, 50), 1000) for _ in range(count)]
    gates, waiting = [], list(range(count))
    while len(waiting) > 1:
        inputs, waiting = waiting[: (width := rng.randint(2, 4))], [*waiting[width:], count + len(gates)]
        gates.append((waiting[-1], rng.choice([any, any, all]), inputs, TRUTH))

    def run():
        basics = [CredalSet.from_points(TRUTH, [[1 - p, p] for p in (low, 2 * low)]) for low in lows]
        net = CredalNetwork([*itertools.starmap(Node, enumerate(basics)), *itertools.starmap(Node, gates)])
        top = net[waiting[0]]
        return [*net.bounds(top), *net.bounds(net[0], given=top == 1)]

    return run


def conditional_queries(kind: str, queries) -> Workload:
    """The sampled bounds show that ours are not too narrow, and the attaining networks that they are not too wide."""

    def answers(solver):
        return [end for query in queries for end in solver(*query)]

    return Workload(
        f"{kind}; {len(queries)} conditional queries",
        functools.partial(answers, _ours),
        (Peer("pyAgrum's sampling", functools.partial(answers, _sampled), exact=False, is_inner=True),),
        check=lambda bounds: bounds == answers(_attained),
    )


def usual(rng: random.Random) -> Iterator[Workload]:
    for kind, most_values, further_arcs in [("Polytrees, up to 4 values", 4, 0), ("Binary networks with loops", 2, 3)]:
        yield conditional_queries(kind, [_like_crepo(rng, most_values, further_arcs) for _ in range(20)])
    for count in (100, 1000):
        parents, sizes = _polytree(rng, count, reach=3), [2] * count
        query = parents, sizes, _tables(rng, parents, sizes, 2), 0
        leaves = sorted(set(range(1, count)).difference(*parents))
        name = f"Binary polytree; {count:,} nodes, every leaf observed"
        yield Workload(name, functools.partial(_ours, *query, leaves))
    for count in (20, 200):
        yield Workload(f"Fault tree; {count} basic events", _fault_tree(rng, count))
