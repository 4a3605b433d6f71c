"""Random small networks, and their bounds by brute force over every choice of vertices."""

import itertools
import math
from fractions import Fraction

from imprecise import CredalNetwork, CredalSet, Node, Space


def random_tables(rng, count, most_choices=600):
    """For each node its parents, its size, and the vertices of each row. Small weights make zeros and ties common."""
    tables, choices, largest = [], 1, rng.choice([1, 2, 9, 10**20])
    for node in range(count):
        parents = rng.sample(range(node), min(node, rng.choice([0, 1, 1, 2, 2])))
        size, rows, is_gate = rng.choice([1, 2, 2, 2, 3, 3]), {}, rng.random() < 0.15
        for key in itertools.product(*(range(tables[parent][1]) for parent in parents)):
            options = 1 if is_gate or choices * 3 > most_choices else rng.choice([1, 2, 2, 3])
            choices *= options
            rows[key] = [random_pmf(rng, size, 0 if is_gate else largest) for _ in range(options)]
        tables.append((parents, size, rows))
    return tables


def random_pmf(rng, size, largest):
    weights = [rng.randint(0, largest) for _ in range(size)]
    weights[rng.randrange(size)] += 1
    return [Fraction(weight, sum(weights)) for weight in weights]


def network_of(tables):
    nodes = []
    for name, (parents, size, rows) in enumerate(tables):
        table = {key: CredalSet.from_points(Space(range(size)), points) for key, points in rows.items()}
        nodes.append(Node(name, table if parents else table[()], parents))
    return CredalNetwork(nodes)


def joint_pmfs(tables):
    """Each as a dict from tuples of values."""
    cells = [(node, key) for node, (_, _, rows) in enumerate(tables) for key in rows]
    outcomes = list(itertools.product(*(range(size) for _, size, _ in tables)))
    for vertices in itertools.product(*(tables[node][2][key] for node, key in cells)):
        chosen = dict(zip(cells, vertices, strict=True))
        yield {
            x: math.prod(chosen[node, tuple(x[p] for p in own[0])][x[node]] for node, own in enumerate(tables))
            for x in outcomes
        }


def brute_bounds(pmfs, payoff, holds, rule):
    inside = [x for x in pmfs[0] if holds(x)]
    masses = [sum(p[x] for x in inside) for p in pmfs]
    if not (all(masses) if rule == "natural" else any(masses)):
        values = [payoff(x) for x in inside]
    else:
        values = [sum(p[x] * payoff(x) for x in inside) / mass for p, mass in zip(pmfs, masses, strict=True) if mass]
    return min(values), max(values)
